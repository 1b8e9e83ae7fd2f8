//! The versions of a wiki's games, and which of them are in force.

use crate::diagnostic::did_you_mean;
use crate::distribution::Budget;
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::functions::{Function, Gives, Pure};
use crate::formula::value::{Value, lists};

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct GameVersions {
    /// As formulas name it.
    pub(crate) game: String,
    /// The oldest first. There is one at least.
    pub(crate) versions: Vec<String>,
    pub(crate) default: usize,
}

/// For each game, the place of its version among `GameVersions::versions`.
pub(crate) type VersionChoice = smallvec::SmallVec<[u32; 4]>;

impl GameVersions {
    pub(crate) fn position(&self, version: &str) -> Option<usize> {
        self.versions.iter().position(|listed| listed == version)
    }

    pub(crate) fn labels(&self) -> impl Iterator<Item = Value> {
        self.versions.iter().map(|version| Value::label(version))
    }
}

pub(crate) fn unlisted<'v>(version: &Value, listed: impl Iterator<Item = &'v str> + Clone) -> EvalError {
    let all: Vec<_> = listed.clone().take(20).map(|listed| format!("\"{listed}\"")).collect();
    let help = match version.as_label() {
        _ if all.is_empty() => "list a game's versions in sourcedive.toml, under `[games.NAME]`".to_owned(),
        Some(label) if all.len() == 20 => did_you_mean(label, listed).unwrap_or_default(),
        Some(_) => format!("the versions are {}", all.join(", ")),
        None => format!("a version is a label, such as {}", all[0]),
    };
    EvalError::new(format!("{} is not a listed version", quote(version))).help(help).in_cell(version)
}

/// Takes a version and the list of them, and gives its place.
pub(crate) const POSITION: Function = Function::Pure(&Pure { name: "since", gives: Gives::NoFloat, apply: position });

/// Takes what `version` is compared with and the list of versions, and passes it on if it is listed.
pub(crate) const LISTED: Function = Function::Pure(&Pure { name: "version", gives: Gives::NoFloat, apply: listed });

/// Takes the names of a table and a version, and stands for the table in a version that has none.
pub(crate) fn missing_table(arguments: &[Value], _: &mut Budget) -> Result<Value, EvalError> {
    Err(EvalError::new(format!("version {} has no table `{}`", arguments[1], arguments[0]))
        .help("add a file without a version in its name, or read the table only where `since` holds"))
}

fn position(arguments: &[Value], _: &mut Budget) -> Result<Value, EvalError> {
    let versions = lists::items(&arguments[1])?;
    let found = versions.iter().position(|version| *version == arguments[0]);
    found
        .map(|at| Value::Int(at as i64))
        .ok_or_else(|| unlisted(&arguments[0], versions.iter().filter_map(Value::as_label)))
}

fn listed(arguments: &[Value], budget: &mut Budget) -> Result<Value, EvalError> {
    let compared = &arguments[0];
    let several = if let Value::List(list) = compared { list.items() } else { std::slice::from_ref(compared) };
    for version in several.iter().filter(|version| !version.is_blank()) {
        position(&[version.clone(), arguments[1].clone()], budget)?;
    }
    Ok(compared.clone())
}
