//! Finds the part of a loop's state that gives it too many states.

use rustc_hash::FxHashSet;

use crate::formula::Value;
use crate::formula::value::error::quote;

pub(super) const HELP: &str = "hold it to a limit with `min` or `max`, or leave it out of the state: \
    `steps` counts the steps, and `mean_cost` adds up what they cost";

const MOST_FIELDS: usize = 24;

/// One field of the state, or the state itself.
struct StateField<'a> {
    name: String,
    /// Its values that the last quarter of the states were the first to have, and the last of those.
    late_values: usize,
    latest: Option<&'a Value>,
}

/// `states` are in the order of their discovery.
pub(super) fn describe(variable: &str, states: &[Value]) -> String {
    let mut paths = Vec::new();
    states.last().into_iter().for_each(|last| collect_paths(last, &mut Vec::new(), &mut paths));
    let mut parts: Vec<_> = paths.iter().map(|path| survey(variable, path, states)).collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.late_values));
    let most = parts.first().map_or(0, |part| part.late_values);
    let growing = parts.iter().filter(|part| part.late_values > 0 && 2 * part.late_values >= most).take(3);
    let clauses: Vec<_> = growing
        .filter_map(|part| Some(format!("`{}` keeps growing, and has reached {}", part.name, size_of(part.latest?))))
        .collect();
    if clauses.is_empty() {
        format!("the fields of `{variable}` have too many combinations")
    } else {
        clauses.join("; ")
    }
}

fn collect_paths<'a>(value: &'a Value, path: &mut Vec<&'a str>, paths: &mut Vec<Vec<&'a str>>) {
    if let Value::Record(record) = value {
        for (name, field) in record.fields() {
            path.push(name);
            collect_paths(field, path, paths);
            path.pop();
        }
    } else if paths.len() < MOST_FIELDS {
        paths.push(path.clone());
    }
}

fn survey<'a>(variable: &str, path: &[&str], states: &'a [Value]) -> StateField<'a> {
    let field = |state: &'a Value| {
        path.iter()
            .try_fold(state, |value, name| if let Value::Record(record) = value { record.get(name) } else { None })
    };
    let mut part = StateField { name: [&[variable], path].concat().join("."), late_values: 0, latest: None };
    let mut seen = FxHashSet::default();
    for (position, value) in states.iter().map(field).enumerate() {
        if seen.insert(value) && 4 * position >= 3 * states.len() {
            part.late_values += 1;
            part.latest = value;
        }
    }
    part
}

fn size_of(value: &Value) -> String {
    if let Value::List(list) = value { format!("{} items", list.items().len()) } else { quote(value) }
}
