//! The versions of a wiki's games, and which of them are in force.

use crate::distribution::Budget;
use crate::formula::value::error::{EvalError, unknown_version};
use crate::formula::value::functions::{Function, Gives, Pure};
use crate::formula::value::{Value, lists};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct GameVersions {
    /// As formulas name it.
    pub game: String,
    /// The oldest first. There is one at least.
    pub versions: Vec<String>,
    pub default: usize,
}

/// For each game, the place of its version among `GameVersions::versions`.
pub type VersionChoice = smallvec::SmallVec<[u32; 4]>;

impl GameVersions {
    pub fn position(&self, version: &str) -> Option<usize> {
        self.versions.iter().position(|listed| listed == version)
    }

    pub fn labels(&self) -> impl Iterator<Item = Value> {
        let all = std::sync::Arc::new(self.versions.clone());
        self.versions.iter().map(move |version| Value::version(version, &all))
    }
}

/// Takes a version and the list of them, and gives its place.
pub const POSITION: Function = Function::Pure(&Pure { name: "since", gives: Gives::NoFloat, apply: position });

/// Takes what `version` is compared with and the list of versions, and passes it on if it is listed.
pub const LISTED: Function = Function::Pure(&Pure { name: "version", gives: Gives::NoFloat, apply: listed });

/// Takes the names of a table and a version, and stands for the table in a version that has none.
pub fn missing_table(arguments: &[Value], _: &mut Budget) -> Result<Value, EvalError> {
    Err(EvalError::new(format!("version {} has no table `{}`", arguments[1], arguments[0]))
        .help("add a file without a version in its name, or read the table only where `since` holds"))
}

fn position(arguments: &[Value], _: &mut Budget) -> Result<Value, EvalError> {
    let versions = lists::items(&arguments[1])?;
    let found = versions.iter().position(|version| *version == arguments[0]);
    found
        .map(|at| Value::Int(at as i64))
        .ok_or_else(|| unknown_version(&arguments[0], versions.iter().filter_map(Value::as_label)))
}

fn listed(arguments: &[Value], budget: &mut Budget) -> Result<Value, EvalError> {
    let compared = &arguments[0];
    let several = if let Value::List(list) = compared { list.items() } else { std::slice::from_ref(compared) };
    for version in several.iter().filter(|version| !version.is_blank()) {
        position(&[version.clone(), arguments[1].clone()], budget)?;
    }
    Ok(compared.clone())
}
