//! The `where` and `sort` lines, which keep some rows and order them.

use super::Context;
use super::entries::Entries;
use super::formatted::charge;
use super::line::blame;
use crate::diagnostic::Diagnostic;
use crate::formula::{Expression, Odds, Query, Uses, Value};

const STEPS_PER_SELECTED_VALUE: u64 = 100;

pub(super) struct Selection {
    pub(super) condition: Option<Expression>,
    pub(super) order: Option<Expression>,
}

impl Selection {
    pub(super) fn compile(
        context: &mut Context,
        entries: &Entries,
        variables: &[&str],
        uses: &mut Vec<Uses>,
    ) -> Option<Self> {
        let [condition, order] = ["where", "sort"].map(|key| {
            let Some(entry) = entries.get(key) else { return Some(None) };
            let expression = context.program.compile(context.game, &entry.value, variables, context.diagnostics)?;
            uses.push(expression.uses.clone());
            Some(Some(expression))
        });
        Some(Self { condition: condition?, order: order? })
    }

    /// The rows that are kept, in order. Ties stay as they were.
    pub(super) fn apply(
        &self,
        context: &mut Context,
        variables: &[&str],
        rows: usize,
        values_of: impl Fn(usize) -> Vec<Value>,
    ) -> Option<Vec<usize>> {
        let mut kept = Vec::new();
        for row in 0..rows {
            let values = values_of(row);
            let point = &values;
            let blamed = |expression| move |diagnostic| blame(diagnostic, expression, variables, point);
            if let Some(condition) = &self.condition {
                let holds = holds(context, condition, &values).map_err(blamed(condition));
                if !context.report(holds)? {
                    continue;
                }
            }
            let key = self.order.as_ref().map(|order| sort_key(context, order, &values).map_err(blamed(order)));
            kept.push((context.report(key.transpose())?, row));
        }
        if let Some(condition) = self.condition.as_ref().filter(|_| kept.is_empty()) {
            return context.fail(Diagnostic::error(condition.text.whole(), "`where` keeps no row"));
        }
        kept.sort();
        Some(kept.into_iter().map(|(_, row)| row).collect())
    }
}

fn evaluate(context: &mut Context, expression: &Expression, values: &[Value]) -> Result<Odds, Diagnostic> {
    charge(STEPS_PER_SELECTED_VALUE * values.len() as u64, expression.text.whole(), context.evaluator)?;
    context.evaluator.eval(expression, values)
}

fn holds(context: &mut Context, condition: &Expression, values: &[Value]) -> Result<bool, Diagnostic> {
    let span = condition.text.whole();
    match evaluate(context, condition, values)? {
        Odds::Constant(value) => value.truth().ok_or_else(|| Diagnostic::error(span, "`where` takes a condition")),
        _ => Err(Diagnostic::error(span, "`where` cannot be random").help("ask about its chance, as in `p(…) > 0`")),
    }
}

/// A random number sorts by its mean, and a bool by its chance.
fn sort_key(context: &mut Context, order: &Expression, values: &[Value]) -> Result<Value, Diagnostic> {
    Ok(match evaluate(context, order, values)? {
        Odds::Constant(label @ Value::Label(_)) => label,
        odds => context.evaluator.query(Query::Mean, &odds, order.text.whole())?.canonical(),
    })
}
