//! A result with the small chart of its chances that a calculator and the playground show beside it.

use std::sync::Arc;

use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use super::bars::{self, Grouping, Weights};
use super::computed::{Figure, LineResult};
use super::line::MOST_LISTED_OUTCOMES;
use crate::diagnostic::{Cause, Diagnostic};
use crate::directive::format::{Format, Formatted};
use crate::directive::parse::Tally;
use crate::directive::resolve::Line;
use crate::formula::{Evaluator, Odds, Value};
use crate::hash::fingerprint;
use crate::words::Phrase;

const MOST_BARS: usize = 120;

/// A bool gets bars only `with_bools`, since its chance says it all.
pub(super) fn with_spread(
    line: Arc<Line>,
    with_bools: bool,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<LineResult, Diagnostic> {
    let (odds, formatted) = without_spread(&line, evaluator, values)?;
    let is_wanted = with_bools || formatted.is_random_number() || matches!(formatted.value, Value::Label(_));
    let spread = match (is_wanted && odds.constant().is_none() && (odds.can_list() || odds.is_endless()))
        .then(|| spread(&line, &odds, evaluator))
    {
        // The result stands without its bars, where its outcomes are too many to list.
        Some(Err(diagnostic)) if diagnostic.cause == Cause::WorkLimit => return Err(diagnostic),
        spread => spread.and_then(Result::ok).flatten().map(Box::new),
    };
    Ok(LineResult { line: line.text.clone(), formatted, spread })
}

pub(super) fn without_spread(
    line: &Line,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<(Odds, Formatted), Diagnostic> {
    let odds = line.odds(evaluator, values)?;
    let formatted = many_labels(line, &odds, evaluator)?.map_or_else(|| line.format(&odds, evaluator, values), Ok)?;
    Ok((odds, formatted))
}

/// There may be too many labels for a line of text, but not for bars.
fn many_labels(line: &Line, odds: &Odds, evaluator: &mut Evaluator) -> Result<Option<Formatted>, Diagnostic> {
    if line.format != Format::Auto || !matches!(odds, Odds::Many(_) | Odds::Deferred(_)) {
        return Ok(None);
    }
    let held = evaluator.distribution(odds, line.span())?;
    if held.len() <= MOST_LISTED_OUTCOMES || !matches!(held.highest(), Value::Label(_)) {
        return Ok(None);
    }
    let outcomes = evaluator.outcomes(odds, line.span())?;
    Ok(Some(Formatted {
        fingerprint: fingerprint(&outcomes),
        ..Formatted::words(Phrase::word("result.outcomes", [("count", Phrase::number(outcomes.len().to_string()))]))
    }))
}

fn spread(line: &Arc<Line>, odds: &Odds, evaluator: &mut Evaluator) -> Result<Option<Figure>, Diagnostic> {
    // The suffix is for the result, and the bars are plain chances.
    let plain = match line.format {
        Format::Auto => line.clone(),
        _ => Arc::new(Line { format: Format::Auto, ..Line::clone(line) }),
    };
    let mut weights = Weights::of(plain, Tally::Exactly, odds, evaluator)?;
    let mut grouping = Grouping::default();
    if weights.outcomes().nth(MOST_BARS).is_some() {
        let ends = (weights.outcomes().next(), weights.outcomes().last());
        match ends.0.and_then(Value::decimal).zip(ends.1.and_then(Value::decimal)) {
            Some((low, high)) => {
                let gap = RBig::from(common_gap(&weights));
                grouping.bin = Some(round_size((high - low) / &gap / RBig::from(MOST_BARS - 1)) * gap);
            }
            None => weights.gather_from(MOST_BARS - 1),
        }
    }
    bars::figure(None, vec![weights], grouping, line.span(), line.thousands, evaluator).map(Some)
}

/// Bins are a whole number of gaps wide, or outcomes such as 3, 6, 9 would look jagged in them.
fn common_gap(weights: &Weights) -> u64 {
    let mut pairs = weights.outcomes().zip(weights.outcomes().skip(1));
    let gap = pairs.try_fold(0, |gap: u64, pair| match pair {
        (Value::Int(a), Value::Int(b)) => Some(a.abs_diff(*b).gcd(gap)),
        _ => None,
    });
    gap.unwrap_or(1)
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`, which is above 0.
fn round_size(least: RBig) -> RBig {
    let (mut power, ten) = (RBig::ONE, RBig::from(10u8));
    while power > least {
        power /= &ten;
    }
    while &power * &ten <= least {
        power *= &ten;
    }
    let sizes = [1u8, 2, 5].map(|factor| &power * RBig::from(factor));
    sizes.into_iter().find(|size| *size >= least).unwrap_or(power * ten)
}
