//! The engine as one script, since a site that is opened from a folder can fetch nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// `templates/scripts/site/engine.js` loads this, and starts `worker` with `module`.
pub(crate) fn module_script(worker: &str, module: &[u8]) -> String {
    let worker = serde_json::Value::from(worker);
    format!("sourcedive.engineFiles = {{ worker: {worker}, module: \"{}\" }};\n", STANDARD.encode(module))
}
