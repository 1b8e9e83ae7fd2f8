//! The engine as one script, since a site that is opened from a folder can fetch nothing else.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// `templates/scripts/site/engine.js` loads this, and starts `worker` with `module`.
pub(crate) fn module_script(worker: &str, module: &[u8]) -> String {
    let worker = serde_json::Value::from(worker);
    format!("sourcedive.engineFiles = {{ worker: {worker}, module: \"{}\" }};\n", STANDARD.encode(module))
}

/// Packs the formulas and rows that the browser gets, once for a build.
pub(crate) struct Publisher<'a> {
    program: &'a crate::formula::Program,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(program: &'a crate::formula::Program, _thousands: Option<char>) -> Self {
        Self { program }
    }

    pub(crate) fn write(&self, sink: &dyn Fn(&str, Vec<u8>)) {
        sink("special/playground.js", super::Bundle::whole(self.program).script().into_bytes());
    }
}
