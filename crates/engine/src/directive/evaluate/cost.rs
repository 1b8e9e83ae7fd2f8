//! What directives charge to a page's budget, beside the work of their formulas.

use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::directive::format::Formatted;
use crate::directive::resolve::Line;
use crate::distribution::budget::{gcd_cost, words};
use crate::formula::{Evaluator, Value};

/// Every result is held in memory and written to the page, which is work too.
const RESULT: u64 = 4000;
const BYTE_OF_RESULT: u64 = 50;
/// For each word of a fraction: to round it, or to write it out in full as well.
const ROUNDED_WORD: u64 = 100;
const SPELLED_WORD: u64 = 1000;
/// Covers the points whose expression is so plain that the evaluator charges next to nothing.
pub(super) const POINT: u64 = 40;
/// For each variable that `where` or `sort` is given.
pub(super) const SELECTED_VALUE: u64 = 100;
/// To put one outcome of a distribution into its row.
pub(super) const TALLIED_OUTCOME: u64 = 200;

const MOST_POINTS: u64 = 100_000;

pub(super) fn charge(steps: u64, span: Span, evaluator: &mut Evaluator) -> Result<(), Diagnostic> {
    evaluator.budget().spend(steps).map_err(|limit| {
        Diagnostic::error(span, limit.to_string())
            .with_cause(Cause::WorkLimit)
            .help("the limit is for a whole page: show fewer points with a `step`, or split the page")
    })
}

impl Line {
    pub(super) fn charged(&self, formatted: Formatted, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        let per_word = if self.is_drawn { ROUNDED_WORD } else { SPELLED_WORD };
        charge(result(&formatted, per_word), self.span(), evaluator).map(|()| formatted)
    }
}

pub(super) fn cell(formatted: &Formatted) -> u64 {
    result(formatted, SPELLED_WORD)
}

fn result(formatted: &Formatted, per_word: u64) -> u64 {
    let size = match &formatted.value {
        Value::Ratio(ratio) | Value::Chance(ratio) => words(ratio.numerator()) + words(ratio.denominator()),
        _ => 0,
    };
    RESULT + BYTE_OF_RESULT * formatted.text.len() as u64 + per_word * size
}

/// To put a weight over a total of `size` words in lowest terms.
pub(super) fn reduction(size: u64) -> u64 {
    gcd_cost(size, size)
}

pub(super) fn check_points(points: u64, results: usize, span: Span) -> Result<(), Diagnostic> {
    match points.saturating_mul(results.max(1) as u64) {
        ..=MOST_POINTS => Ok(()),
        total => Err(Diagnostic::error(span, format!("this makes {total} points, past the limit of {MOST_POINTS}"))),
    }
}
