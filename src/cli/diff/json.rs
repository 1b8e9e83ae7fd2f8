//! Writes the list of changes for a program. It leaves nothing out.

use serde_json::{Value, json};

use crate::compare::{Change, Comparison};

pub(super) fn json(Comparison { changes, moved_defaults, lost_addresses }: &Comparison) -> String {
    let defaults = moved_defaults.iter().map(|it| json!({"game": it.game, "old": it.old, "new": it.new}));
    let all = json!({
        "changes": Value::from_iter(changes.iter().map(change)),
        "moved_defaults": Value::from_iter(defaults),
        "lost_addresses": lost_addresses,
    });
    format!("{all}\n")
}

fn change(change: &Change) -> Value {
    let differences = change.differences.iter().map(|it| json!({"inputs": it.inputs, "old": it.old, "new": it.new}));
    json!({
        "page": change.page.output,
        "path": change.path,
        "line": change.line,
        "kind": change.kind,
        "label": change.label,
        "expression": change.expression,
        "for": Some(&change.scope).filter(|scope| !scope.is_empty()),
        "status": change.status.name(),
        "differences": Value::from_iter(differences),
    })
}
