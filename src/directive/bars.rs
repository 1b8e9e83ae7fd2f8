//! A `distribution` or `at_least` line: a chance for each outcome.

use dashu_ratio::RBig;

use super::line::blame;
use super::number::Format;
use super::{Context, Formatted, Line};
use crate::diagnostic::Diagnostic;
use crate::formula::Value;

pub(crate) struct Bars {
    pub(crate) line: Line,
    /// Whether a chance is that of its outcome or more.
    pub(crate) at_least: bool,
    /// One for each of the figure's outcomes.
    pub(crate) chances: Vec<Formatted>,
}

impl Bars {
    pub(crate) fn heading(&self) -> String {
        if self.at_least { format!("{} (at least)", self.line.label) } else { self.line.label.clone() }
    }
}

pub(super) fn outcomes(context: &mut Context, line: &Line, at_least: bool) -> Result<Vec<(Value, RBig)>, Diagnostic> {
    let span = line.expression.text.whole();
    if matches!(line.format, Format::Mean | Format::Range | Format::Signed) {
        return Err(Diagnostic::error(span, "a suffix here sets how the chances show")
            .help("use `as percent`, `as decimal`, `as odds` or `as fraction`, or none"));
    }
    let odds = context.evaluator.eval(&line.expression, &[]);
    let outcomes = odds.and_then(|odds| context.evaluator.outcomes(&odds, span));
    let outcomes = outcomes.map_err(|diagnostic| blame(diagnostic, &line.expression, &[], &[]))?;
    if at_least && outcomes.iter().any(|(outcome, _)| matches!(outcome, Value::Label(_))) {
        return Err(Diagnostic::error(span, "labels have no order for `at_least`").help("use `distribution`"));
    }
    Ok(outcomes)
}

/// Spreads a line's own outcomes over those of the whole figure.
pub(super) fn spread(
    context: &mut Context,
    line: Line,
    at_least: bool,
    own: Vec<(Value, RBig)>,
    outcomes: &[Value],
) -> Result<Bars, Diagnostic> {
    let span = line.expression.text.whole();
    let mut own = own.into_iter().peekable();
    let mut left = RBig::ONE;
    let mut chances = Vec::with_capacity(outcomes.len());
    for outcome in outcomes {
        let here = own.next_if(|next| next.0.canonical() == outcome.canonical());
        let mut chance = here.map_or(RBig::ZERO, |(_, chance)| chance);
        if at_least {
            let after = &left - chance;
            chance = std::mem::replace(&mut left, after);
        }
        chances.push(
            Formatted::constant(Value::Chance(chance.into()), line.format, span)?.charged(span, context.evaluator)?,
        );
    }
    Ok(Bars { line, at_least, chances })
}
