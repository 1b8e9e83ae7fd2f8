//! What decides which rows there are and in what order: `for`, `where`, `sort`, `limit`, and a section's condition.

use std::sync::Arc;

use super::cost::{self, charge};
use super::line::{blame, certain, joined, setting, unless_blank};
use super::names::{key, rows_by_key};
use crate::diagnostic::Diagnostic;
use crate::directive::resolve::{Bindings, Condition, Each, LabelledLine, Line, Repeat, Selection};
use crate::formula::{Evaluator, Expression, Odds, Program, Query, Value};

const MOST_REPEATED_LINES: usize = 1000;

impl Selection {
    pub(super) fn is_empty(&self) -> bool {
        self.condition.is_none() && self.order.is_none() && self.limit.is_none()
    }

    /// The rows that are kept, in order. Ties stay as they were. `own` gives a row's values for `variables`.
    pub(super) fn apply(
        &self,
        variables: &[&str],
        rows: usize,
        own: impl Fn(usize) -> Vec<Value>,
        evaluator: &mut Evaluator,
        outer: &[Value],
    ) -> Result<Vec<usize>, Diagnostic> {
        let limit = self.limit.as_ref().map_or(Ok(usize::MAX), |limit| row_limit(limit, evaluator, outer))?;
        let Some(first) = self.condition.as_ref().or(self.order.as_ref()) else {
            return Ok((0..rows.min(limit)).collect());
        };
        let mut kept = Vec::new();
        for row in 0..rows {
            let mut values = own(row);
            values.extend_from_slice(outer);
            charge(cost::SELECTED_VALUE * variables.len() as u64, first.text.whole(), evaluator)?;
            if let Some(condition) = &self.condition {
                let holds = unless_blank(holds(condition, "`where`", evaluator, &values));
                if holds.map_err(|error| note_row(error, variables, &values, evaluator.program()))? != Some(true) {
                    continue;
                }
            }
            let key = match &self.order {
                Some(order) => unless_blank(sort_key(order, evaluator, &values)).map_err(|diagnostic| {
                    blame(diagnostic, order.text.whole(), variables, &rows_by_key(&values, evaluator.program()))
                })?,
                None => None,
            };
            let key = key.filter(|key| !key.is_blank());
            kept.push((key.is_none(), key, row));
        }
        kept.sort();
        Ok(kept.into_iter().take(limit).map(|(_, _, row)| row).collect())
    }

    /// On a page of its own, a `where` that keeps nothing is a mistake. Among many rows' pages it is to be expected.
    pub(super) fn check_kept(&self, kept: &[usize], outer: &[Value]) -> Result<(), Diagnostic> {
        match self.condition.as_ref().filter(|_| kept.is_empty() && outer.is_empty() && self.limit.is_none()) {
            Some(condition) => Err(Diagnostic::error(condition.text.whole(), "`where` keeps no row")),
            None => Ok(()),
        }
    }
}

/// Says at which row an error came up.
fn note_row(error: Diagnostic, variables: &[&str], values: &[Value], program: &Program) -> Diagnostic {
    error.note(setting(variables, &rows_by_key(values, program)))
}

fn row_limit(limit: &Expression, evaluator: &mut Evaluator, outer: &[Value]) -> Result<usize, Diagnostic> {
    match certain(limit, "`limit`", evaluator, outer)? {
        Value::Int(count @ 0..) => Ok(usize::try_from(count).unwrap_or(usize::MAX)),
        _ => Err(Diagnostic::error(limit.text.whole(), "`limit` takes a whole number of rows, as in `limit: 10`")),
    }
}

fn holds(
    condition: &Expression,
    subject: &str,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<bool, Diagnostic> {
    let (value, span) = (certain(condition, subject, evaluator, values)?, condition.text.whole());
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
        _ => evaluator.query(Query::Mean, &odds, order.text.whole())?.canonical(),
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
        let items = evaluator.rows(&self.source, outer);
        let items = items.map_err(|diagnostic| blame(diagnostic, self.source.text.whole(), &[], &[]))?;
        let Some(filter) = &self.filter else { return Ok(items) };
        let mut kept = Vec::new();
        for item in items {
            charge(cost::SELECTED_VALUE, self.span, evaluator)?;
            let values = joined([&item], outer);
            let holds = unless_blank(holds(filter, "the `if` of a `for`", evaluator, &values));
            let holds = holds.map_err(|error| note_row(error, &[&self.name], &values, evaluator.program()))?;
            kept.extend(holds.is_some_and(|holds| holds).then_some(item));
        }
        Ok(kept)
    }
}

impl Repeat {
    pub(super) fn items(&self, evaluator: &mut Evaluator, outer: &[Value]) -> Result<Vec<Value>, Diagnostic> {
        let items = self.each.values(evaluator, outer)?;
        let own = |row: usize| vec![items[row].clone()];
        let kept = self.selection.apply(&[&self.each.name], items.len(), own, evaluator, outer)?;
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
