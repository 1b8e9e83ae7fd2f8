//! An expression that gives a list of records, for `export`.

use rustc_hash::FxHashMap;

use super::eval::TypedExpression;
use super::{Error, Wiki, with_stack};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::syntax::words;
use crate::formula::{TableId, Value};

const EXAMPLE: &str = "write a list such as `[{name = m.name, hp = m.hp} for m in monsters]`, or name a data table";

pub(crate) struct Records {
    /// Each is a record, or a row of a data table.
    pub(crate) rows: Vec<Value>,
    /// A record does not know the order of its fields, so that is taken from the text, and for a row from its table.
    written: Vec<String>,
    columns: FxHashMap<TableId, Vec<String>>,
}

impl Records {
    /// With every game that lists `version` set to it.
    pub(crate) fn of(wiki: Option<&Wiki>, text: &str, version: Option<&str>) -> Result<Self, Error> {
        with_stack(|| {
            let typed = TypedExpression::new(wiki, text, version)?;
            typed.run(|expression, evaluator| {
                let refuse = |message: &str, help| Err(Diagnostic::error(typed.text.whole(), message).help(help));
                if typed.line.is_some() {
                    return refuse(
                        "`export` writes plain numbers, so it takes no suffix",
                        "leave out `as` and what follows it",
                    );
                }
                let odds = evaluator.eval_value(expression, &[])?;
                let rows = match odds.constant() {
                    Some(Value::List(list)) => list.items(),
                    Some(Value::Table(table)) => table.rows(),
                    Some(other) => {
                        return refuse(
                            &format!("`export` takes a list of records, and this is {}", other.kind()),
                            EXAMPLE,
                        );
                    }
                    None => {
                        return refuse(
                            "this is random, so it is no one list",
                            "put `mean(…)` or `p(…)` around each field that is drawn",
                        );
                    }
                };
                if let Some(other) = rows.iter().find(|row| !matches!(row, Value::Record(_))) {
                    return refuse(
                        &format!("`export` takes a list of records, and this list has {}", other.kind()),
                        EXAMPLE,
                    );
                }
                let program = &typed.resolved.program;
                let (formulas, tables) = program.reach([&expression.uses]);
                let mut formulas = Vec::from_iter(formulas.into_iter().map(|id| program.definition(id)));
                formulas.sort_by_key(|formula| (&formula.game, &formula.name));
                let texts = [&typed.text].into_iter().chain(formulas.iter().map(|formula| &formula.text));
                let columns = tables.into_iter().map(|id| (id, program.tables()[id].column_names())).collect();
                Ok(Self { rows: rows.to_vec(), written: texts.flat_map(field_names).collect(), columns })
            })
        })
    }

    /// In the order in which they are written.
    pub(crate) fn fields<'v>(&self, record: &'v Value) -> Vec<(&'v str, &'v Value)> {
        let Value::Record(record) = record else { return Vec::new() };
        let order = record.row().and_then(|row| self.columns.get(&row.table)).unwrap_or(&self.written);
        let mut fields = Vec::from_iter(record.fields());
        fields.sort_by_cached_key(|(name, _)| order.iter().position(|written| written == name).unwrap_or(usize::MAX));
        fields
    }
}

/// Those that stand before an `=` in braces.
fn field_names(text: &Excerpt) -> Vec<String> {
    let (words, mut open, mut names) = (words(text), Vec::new(), Vec::new());
    for pair in words.windows(2) {
        match (pair[0].0, pair[1].0) {
            (bracket @ ("{" | "(" | "["), _) => open.push(bracket),
            ("}" | ")" | "]", _) => _ = open.pop(),
            (name, "=") if open.last() == Some(&"{") => names.push(name.to_owned()),
            _ => {}
        }
    }
    names
}
