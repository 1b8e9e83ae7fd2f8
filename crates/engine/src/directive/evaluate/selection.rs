//! What decides which rows there are and in what order: `for`, `where`, `sort`, `limit`, and a section's condition.

use std::sync::Arc;

use super::cost::{self, charge};
use super::line::{blame, certain, joined, setting, unless_blank};
use super::names::{key, rows_by_key};
use crate::diagnostic::{Diagnostic, abridge};
use crate::directive::format::SortOrder;
use crate::directive::resolve::{Bindings, Condition, Each, LabelledLine, Line, Lookup, Repeat, Selection};
use crate::formula::{Evaluator, Expression, FieldName, Odds, Program, Query, Table, Value};

const MOST_REPEATED_LINES: usize = 1000;

impl Selection {
    pub(super) fn is_empty(&self) -> bool {
        self.condition.is_none() && self.order.is_none() && self.limit.is_none()
    }

    /// The rows that are kept, in order. Ties stay as they were. `own` gives a row's values for `variables`.
    /// `table` is the one that has these rows, if any does.
    pub(super) fn apply(
        &self,
        variables: &[&str],
        rows: usize,
        table: Option<&Table>,
        own: impl Fn(usize) -> Vec<Value>,
        evaluator: &mut Evaluator,
        outer: &[Value],
    ) -> Result<Vec<usize>, Diagnostic> {
        let limit = self.limit.as_ref().map_or(Ok(usize::MAX), |limit| row_limit(limit, evaluator, outer))?;
        let Some(first) = self.condition.as_ref().or(self.order.as_ref()) else {
            return Ok((0..rows.min(limit)).collect());
        };
        let found = self.lookup.as_ref().zip(table).and_then(|(lookup, table)| lookup.rows(table, evaluator, outer));
        let mut kept = Vec::new();
        for row in found.unwrap_or_else(|| (0..rows).collect()) {
            let mut values = own(row);
            values.extend_from_slice(outer);
            charge(cost::SELECTED_VALUE * variables.len() as u64, first.span(), evaluator)?;
            if let Some(condition) = &self.condition {
                let holds = unless_blank(holds(condition, "`where`", evaluator, &values));
                if holds.map_err(|error| note_row(error, variables, &values, evaluator.program()))? != Some(true) {
                    continue;
                }
            }
            let key = match &self.order {
                Some(order) => unless_blank(sort_key(order, evaluator, &values)).map_err(|diagnostic| {
                    blame(diagnostic, order.span(), variables, &rows_by_key(&values, evaluator.program()))
                })?,
                None => None,
            };
            kept.push((row, key.unwrap_or_else(|| Value::label(""))));
        }
        if let Some(order) = &self.order {
            let sorting = SortOrder::of(kept.iter().map(|(_, key)| key)).map_err(|date| {
                let message = format!("the day and the month of dates such as `{}` could be swapped", abridge(date));
                Diagnostic::error(order.span(), message).help("write them with the year first, as in 2024-12-31")
            })?;
            kept.sort_by_cached_key(|(_, key)| sorting.key(key));
        }
        Ok(kept.into_iter().take(limit).map(|(row, _)| row).collect())
    }

    /// On a page of its own, a `where` that keeps nothing is a mistake. Among many rows' pages it is to be expected.
    pub(super) fn check_kept(&self, kept: &[usize], outer: &[Value]) -> Result<(), Diagnostic> {
        match self.condition.as_ref().filter(|_| kept.is_empty() && outer.is_empty() && self.limit.is_none()) {
            Some(condition) => Err(Diagnostic::error(condition.span(), "`where` keeps no row")),
            None => Ok(()),
        }
    }
}

impl Lookup {
    /// The only rows that can pass the condition, where the index can tell. An error is left for the condition to meet.
    fn rows(&self, table: &Table, evaluator: &mut Evaluator, outer: &[Value]) -> Option<Vec<usize>> {
        let wanted = evaluator.eval_value(&self.wanted, outer).ok()?;
        let (wanted, places) = (wanted.constant()?, |rows: &[u32]| rows.iter().map(|&row| row as usize).collect());
        let column = FieldName::new(&self.column.clone().unwrap_or_else(|| table.column_names().swap_remove(0)));
        table.check_comparable(&column, wanted, self.wanted.span()).ok()?;
        let rows = table.rows_where(&column, wanted)?;
        // A key may also be a number that is known by how it was typed.
        Some(if self.column.is_some() { places(rows) } else { places(&table.rows_of_key(wanted)) })
    }
}

/// Says at which row an error came up.
fn note_row(error: Diagnostic, variables: &[&str], values: &[Value], program: &Program) -> Diagnostic {
    error.note(setting(variables, &rows_by_key(values, program)))
}

fn row_limit(limit: &Expression, evaluator: &mut Evaluator, outer: &[Value]) -> Result<usize, Diagnostic> {
    match certain(limit, "`limit`", evaluator, outer)? {
        Value::Int(count @ 0..) => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        _ => Err(Diagnostic::error(limit.span(), "`limit` takes a whole number of rows, as in `limit: 10`")),
    }
}

fn holds(
    condition: &Expression,
    subject: &str,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<bool, Diagnostic> {
    let (value, span) = (certain(condition, subject, evaluator, values)?, condition.span());
    if value.is_blank() {
        evaluator.query(Query::Mean, &Odds::Constant(value.clone()), span)?;
    }
    value.truth().ok_or_else(|| Diagnostic::error(span, format!("{subject} takes a condition")))
}

/// A random number sorts by its mean, and a bool by its chance.
fn sort_key(order: &Expression, evaluator: &mut Evaluator, values: &[Value]) -> Result<Value, Diagnostic> {
    let odds = evaluator.eval_value(order, values)?;
    Ok(match odds.constant() {
        Some(value @ (Value::Label(_) | Value::List(_))) => value.clone(),
        _ => evaluator.query(Query::Mean, &odds, order.span())?.canonical(),
    })
}

impl Condition {
    pub fn holds(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<bool, Diagnostic> {
        holds(&self.0, "a section's `if`", evaluator, values)
    }
}

impl Bindings {
    pub fn values(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        self.0.iter().map(|value| certain(value, "the `let` of an include", evaluator, values)).collect()
    }
}

impl Each {
    pub fn values(&self, evaluator: &mut Evaluator, outer: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        evaluator.rows(&self.source, outer).map_err(|diagnostic| blame(diagnostic, self.span, &[], &[]))
    }
}

impl Repeat {
    pub(super) fn items(&self, evaluator: &mut Evaluator, outer: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        let items = self.each.values(evaluator, outer)?;
        let own = |row: usize| vec![items[row].clone()];
        let kept = self.selection.apply(&[&self.each.name], items.len(), None, own, evaluator, outer)?;
        Ok(kept.into_iter().map(|row| items[row].clone()).collect())
    }
}

/// One of a block's lines, for one item of its `for` if it has one.
pub(super) struct Instance<'a> {
    /// Among the lines as written.
    pub(super) place: usize,
    pub(super) line: Arc<Line>,
    /// The variable of the `for`, or none.
    pub(super) variables: Vec<&'a str>,
    /// Its value, and then the outer ones.
    pub(super) values: Vec<Value>,
}

impl Instance<'_> {
    pub(super) fn blame(&self, diagnostic: Diagnostic, program: &Program) -> Diagnostic {
        blame(diagnostic, self.line.span(), &self.variables, &rows_by_key(&self.values, program))
    }
}

pub(super) fn instances<'a>(
    lines: &[LabelledLine],
    repeat: Option<&'a Repeat>,
    evaluator: &mut Evaluator,
    outer: &[Value],
) -> Result<Vec<Instance<'a>>, Diagnostic> {
    let Some(repeat) = repeat else {
        let once = |(place, line): (usize, &LabelledLine)| {
            Ok(Instance { place, line: line.filled(evaluator, outer)?, variables: Vec::new(), values: outer.to_vec() })
        };
        return lines.iter().enumerate().map(once).collect();
    };
    let items = repeat.items(evaluator, outer)?;
    let count = items.len().saturating_mul(lines.len());
    if count > MOST_REPEATED_LINES {
        let message = format!("this makes {count} lines, past the limit of {MOST_REPEATED_LINES}");
        return Err(Diagnostic::error(repeat.each.span, message).help("keep fewer with an `if`"));
    }
    let mut instances = Vec::with_capacity(count);
    for item in &items {
        let (variables, values) = (vec![&*repeat.each.name], joined([item], outer));
        for (place, line) in lines.iter().enumerate() {
            // A label that would be the same for every item gets the item's name.
            let name = key(item, evaluator.program(), line.line.thousands).1.text;
            let name = evaluator.words.as_ref().map_or(name.text.as_str().into(), |it| name.shown(it)).into_owned();
            let line = match line.label.as_ref().map(|label| label.constant()) {
                Some(None) => line
                    .filled(evaluator, &values)
                    .map_err(|error| note_row(error, &variables, &values, evaluator.program()))?,
                None if lines.len() == 1 => line.relabelled(name),
                Some(Some(label)) => line.relabelled(format!("{label} ({name})")),
                None => line.relabelled(format!("{} ({name})", line.line.text.label)),
            };
            instances.push(Instance { place, line, variables: variables.clone(), values: values.clone() });
        }
    }
    Ok(instances)
}
