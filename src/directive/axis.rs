//! The points that a chart or table runs over.

use std::ops::Range;

use super::selection::Selection;
use super::variable::Variable;
use super::{Context, Line, number};
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::{Domain, Uses, Value};

const MOST_POINTS: u64 = 100_000;

pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) variable: String,
    domain: Domain,
    /// The places in the domain that `where` and `sort` leave, in their order.
    kept: Option<Vec<usize>>,
    sorted: bool,
}

impl Axis {
    /// `place` is the variable's among those of `lines`, and each point has `results` results.
    pub(super) fn of(
        variable: Variable,
        context: &mut Context,
        lines: &[Line],
        place: usize,
        results: usize,
        uses: &mut Vec<Uses>,
    ) -> Option<Self> {
        let domain = variable.domain(context, lines, place, uses)?;
        let help = format!("narrow the range or give it a `step`, as in `{} = 0..1000000 step 1000`", variable.name);
        context
            .report(check_points(domain.count(), results, variable.span).map_err(|diagnostic| diagnostic.help(help)))?;
        Some(Self { label: variable.label, variable: variable.name, domain, kept: None, sorted: false })
    }

    pub(crate) fn len(&self) -> usize {
        self.kept.as_ref().map_or(self.domain.count() as usize, Vec::len)
    }

    pub(crate) fn value(&self, point: usize) -> Value {
        self.domain.nth(self.kept.as_ref().map_or(point, |kept| kept[point]) as u64)
    }

    /// Whether the points are ascending numbers. Otherwise they are categories.
    pub(crate) fn is_range(&self) -> bool {
        matches!(self.domain, Domain::Range(_)) && !self.sorted
    }

    /// Whether a point follows the one before it in a range, with none left out between.
    pub(crate) fn continues(&self, point: usize) -> bool {
        point > 0 && self.is_range() && self.kept.as_ref().is_none_or(|kept| kept[point - 1] + 1 == kept[point])
    }

    /// Some neighbouring points in words: `5`, `0–199`, `−200 to −1`.
    pub(crate) fn format_number(&self, points: Range<usize>) -> String {
        let first = number::format_number(&self.value(points.start));
        if points.len() > 1 {
            number::range(&first, &number::format_number(&self.value(points.end - 1)))
        } else {
            first
        }
    }

    pub(super) fn select(&mut self, context: &mut Context, selection: &Selection) -> Option<()> {
        if selection.condition.is_some() || selection.order.is_some() {
            self.kept = Some(selection.apply(context, &[&self.variable], self.len(), |point| vec![self.value(point)])?);
            self.sorted = selection.order.is_some();
        }
        Some(())
    }
}

pub(super) fn check_points(points: u64, results: usize, span: Span) -> Result<(), Diagnostic> {
    match points.saturating_mul(results.max(1) as u64) {
        ..=MOST_POINTS => Ok(()),
        total => Err(Diagnostic::error(span, format!("this makes {total} points, past the limit of {MOST_POINTS}"))),
    }
}
