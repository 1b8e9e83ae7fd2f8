//! The modules of each crate depend one way, and each outside effect has one owner.
//! Clippy keeps the engine from all such effects, with the lists in its `clippy.toml`.

use crate::support::{files_under, project_root};

/// A module uses only those before it.
const ENGINE: &[&str] = &["hash", "diagnostic", "words", "distribution", "formula", "directive", "chart", "browser"];
const PROGRAM: &[&str] =
    &["diagnostic", "wiki", "history", "page", "compare", "render", "site", "edit", "lsp", "import", "cli"];

/// Each file's path, its layer, and its code without comments and unit tests.
fn modules(folder: &str, layers: &[&str]) -> Vec<(String, usize, String)> {
    let mut modules = Vec::new();
    for (path, bytes) in files_under(&project_root().join(folder)) {
        if !path.ends_with(".rs") || ["lib.rs", "main.rs"].contains(&path.as_str()) || path.contains("tests") {
            continue;
        }
        let top = path.split(['/', '.']).next().unwrap();
        let layer = layers.iter().position(|name| *name == top).unwrap_or_else(|| panic!("{path} is in no layer"));
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        modules.push((path, layer, lines.filter(|line| !line.trim_start().starts_with("//")).collect()));
    }
    modules
}

#[test]
fn a_module_uses_only_the_layers_before_it() {
    for (folder, layers) in [("crates/engine/src", ENGINE), ("src", PROGRAM)] {
        for (path, layer, code) in modules(folder, layers) {
            assert!(!code.contains("crate::{"), "{folder}/{path} must import each layer on a line of its own");
            for later in &layers[layer + 1..] {
                assert!(!code.contains(&format!("crate::{later}")), "{folder}/{path} uses {later}");
            }
        }
    }
}

#[test]
fn only_the_outer_layers_touch_the_disk_and_only_history_runs_programs() {
    for (path, layer, code) in modules("src", PROGRAM) {
        let layer = PROGRAM[layer];
        assert!(
            ["wiki", "site", "history", "edit", "import", "cli"].contains(&layer) || !code.contains("std::fs"),
            "{path} uses the disk"
        );
        assert!(layer == "history" || !code.contains("Command::new("), "{path} runs a program");
    }
}
