//! The third step: a resolved directive and the values of its outer variables give the data that a page shows.

mod axis;
mod bars;
mod binomial;
mod calculator;
mod choices;
mod claim;
mod computed;
mod corners;
mod cost;
mod figure;
mod grid;
mod line;
mod names;
mod selection;
mod spread;
mod stated;
mod sweep;
mod template;
mod variable;

use std::convert::Infallible;
use std::sync::Arc;

pub use axis::Axis;
pub use choices::MOST_REPEATED_CHOICES;
pub use computed::{Bars, Body, Calculator, Claim, Computed, Figure, Infobox, Input, LineResult};
pub use corners::PassedSettings;
use figure::Drawing;
pub use grid::{Grid, GridRow};
use line::{blame, unless_blank};
use selection::instances;
pub use sweep::{Run, Series};
use template::optional_text;
pub use variable::nearest_in;

use super::errors::{Checked, all, report};
use super::format::Formatted;
use super::resolve::{Compiled, Content, Line, Scope};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::{Evaluator, Value};

impl Compiled {
    /// `values` are those of the scope's variables. `None` comes with an error.
    /// An overturned claim is an error and still a result, which `diff` lists.
    pub fn evaluate(
        &self,
        evaluator: &mut Evaluator,
        values: &[Value],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Computed> {
        self.evaluate_again(evaluator, values, &mut PassedSettings::default(), diagnostics)
    }

    /// The same, but sooner for a calculator that has `passed` settings with the same code and values before.
    pub fn evaluate_again(
        &self,
        evaluator: &mut Evaluator,
        values: &[Value],
        passed: &mut PassedSettings,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Computed> {
        let computed = report(self.compute(evaluator, values), diagnostics);
        if let Some(Computed::Calculator(calculator)) = &computed {
            // What the check finds is told once, and not for each language.
            let Ok(()) = evaluator.recorded(|evaluator| {
                diagnostics.extend(calculator.try_corners(evaluator, passed));
                Ok::<_, Infallible>(())
            });
        }
        diagnostics.extend(computed.as_ref().and_then(Computed::overturned).cloned());
        computed
    }

    fn compute(&self, evaluator: &mut Evaluator, outer: &[Value]) -> Checked<Computed> {
        let title = optional_text(self.title.as_ref(), evaluator, outer)?;
        let drawing = |resolved, is_chart| Drawing { resolved, is_chart, thousands: self.thousands, outer };
        Ok(match &self.content {
            Content::Inline(line) => {
                let formatted = evaluator
                    .recorded(|evaluator| line.evaluate(evaluator, outer))
                    .map_err(|error| blame(error, line.span(), &[], &[]))?;
                Computed::Inline(LineResult { line: line.text.clone(), formatted, spread: None })
            }
            Content::Table(figure) => Computed::Table(drawing(figure, false).evaluate(title, evaluator)?),
            Content::Chart(figure) => Computed::Chart(drawing(figure, true).evaluate(title, evaluator)?),
            Content::Infobox { repeat, lines } => {
                let results = all(instances(lines, repeat.as_deref(), evaluator, outer)?.into_iter().map(|each| {
                    let evaluate =
                        |evaluator: &mut Evaluator| unless_blank(each.line.evaluate(evaluator, &each.values));
                    let formatted =
                        if each.line.prose.is_some() { evaluate(evaluator) } else { evaluator.recorded(evaluate) };
                    let formatted = formatted
                        .map_err(|error| each.blame(error, evaluator.program()))?
                        .unwrap_or_else(Formatted::missing);
                    Ok::<_, Diagnostic>(LineResult { line: each.line.text.clone(), formatted, spread: None })
                }))?;
                Computed::Infobox(Infobox { title, results })
            }
            Content::Calculator(form) => Computed::Calculator(Box::new(form.evaluate(title, evaluator, outer)?)),
            Content::Claim(claim) => Computed::Claim(Box::new(claim.evaluate(evaluator, outer)?)),
        })
    }
}

/// What the playground shows for an expression with its suffix. `scope` has no variables.
pub fn answer(
    text: &Excerpt,
    scope: Scope,
    evaluator: &mut Evaluator,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<LineResult> {
    let line = Arc::new(Line::new(text, scope, diagnostics)?);
    report(spread::with_spread(line, true, evaluator, &[]), diagnostics)
}
