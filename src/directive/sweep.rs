//! A line's results along an axis. Every point is computed, so no breakpoint is missed.

use std::ops::Range;

use super::formatted::charge;
use super::line::blame;
use super::{Axis, Formatted, Line};
use crate::diagnostic::Diagnostic;
use crate::formula::{Evaluator, Odds, Plateaus, Value};

/// Covers the points whose expression is so plain that the evaluator charges next to nothing.
const STEPS_PER_POINT: u64 = 40;
/// With fewer points, looking for plateaus could cost more than it saves.
const LONG_SWEEP: usize = 64;

pub(crate) struct Series {
    pub(crate) line: Line,
    /// In order, and covering every point of the axis.
    pub(crate) runs: Vec<Run>,
}

/// Neighbouring points with one result. On an axis of labels each run is one point.
pub(crate) struct Run {
    pub(crate) points: Range<usize>,
    pub(crate) formatted: Formatted,
}

impl Series {
    pub(crate) fn at(&self, point: usize) -> &Formatted {
        &self.runs[self.runs.partition_point(|run| run.points.end <= point)].formatted
    }

    pub(super) fn compute(line: Line, x: &Axis, evaluator: &mut Evaluator) -> Result<Self, Diagnostic> {
        Ok(Self { runs: runs(&line, x, None, evaluator)?, line })
    }
}

/// One result for each point of `x`, row after row.
pub(super) fn cells(
    line: &Line,
    x: &Axis,
    rows: &Axis,
    evaluator: &mut Evaluator,
) -> Result<Vec<Formatted>, Diagnostic> {
    let mut cells = Vec::with_capacity(x.len() * rows.len());
    for row in 0..rows.len() {
        for run in runs(line, x, Some((&rows.variable, rows.value(row))), evaluator)? {
            for _ in run.points {
                cells.push(run.formatted.clone().charged(line.expression.text.whole(), evaluator)?);
            }
        }
    }
    Ok(cells)
}

fn runs(line: &Line, x: &Axis, row: Option<(&str, Value)>, evaluator: &mut Evaluator) -> Result<Vec<Run>, Diagnostic> {
    let (variables, mut values): (Vec<&str>, Vec<Value>) = [(&*x.variable, x.value(0))].into_iter().chain(row).unzip();
    let mut plateaus =
        (x.len() >= LONG_SWEEP).then(|| Plateaus::of(evaluator.program(), &line.expression, &values)).flatten();
    let steps = STEPS_PER_POINT + plateaus.as_ref().map_or(0, Plateaus::cost);
    charge(x.len() as u64 * steps, line.expression.text.whole(), evaluator)?;
    let mut runs: Vec<Run> = Vec::new();
    let mut previous: Option<Odds> = None;
    for point in 0..x.len() {
        values[0] = x.value(point);
        let mut open = runs.last_mut().filter(|_| x.continues(point));
        let is_level = plateaus.as_mut().is_some_and(|plateaus| plateaus.continues(&values[0]));
        if let Some(run) = open.as_mut().filter(|_| is_level) {
            run.points.end += 1;
            continue;
        }
        let blame = |diagnostic| blame(diagnostic, &line.expression, &variables, &values);
        let odds = evaluator.eval(&line.expression, &values).map_err(blame)?;
        if let Some(run) = open.as_mut().filter(|_| previous.as_ref() == Some(&odds)) {
            run.points.end += 1;
            continue;
        }
        let formatted = line.show(&odds, evaluator).map_err(blame)?;
        // Under `as range` the fingerprint leaves out the mean, which a chart still draws.
        match open
            .filter(|run| run.formatted.fingerprint == formatted.fingerprint && run.formatted.value == formatted.value)
        {
            Some(run) => run.points.end += 1,
            None => runs.push(Run { points: point..point + 1, formatted }),
        }
        previous = Some(odds);
    }
    Ok(runs)
}
