//! A line's results along an axis. Each point is computed or proved equal to the one before, so no breakpoint is missed.

use std::ops::Range;
use std::sync::Arc;

use super::axis::Axis;
use super::cost::{self, charge};
use super::line::{blame, joined, unless_blank};
use super::names::rows_by_key;
use crate::diagnostic::Diagnostic;
use crate::directive::format::Formatted;
use crate::directive::resolve::{Line, LineText};
use crate::formula::{Evaluator, Odds, Plateaus, Value};

/// With fewer points, looking for plateaus could cost more than it saves.
const LONG_SWEEP: usize = 64;

pub struct Series {
    pub line: Arc<LineText>,
    /// In order, and covering every point of the axis.
    pub runs: Vec<Run>,
}

/// Neighbouring points with one result. On an axis of labels each run is one point.
/// A chart leaves out a result that has no number, which comes from a blank cell.
#[derive(Clone)]
pub struct Run {
    pub points: Range<usize>,
    pub formatted: Formatted,
}

impl Series {
    pub fn at(&self, point: usize) -> &Formatted {
        &self.runs[self.runs.partition_point(|run| run.points.end <= point)].formatted
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &Formatted> {
        self.runs.iter().map(|run| &run.formatted)
    }
}

/// One result for each point of `x`, row after row.
pub(super) fn cells(
    line: &Line,
    x: &Axis,
    rows: &Axis,
    evaluator: &mut Evaluator,
    outer: &[Value],
) -> Result<Vec<Formatted>, Diagnostic> {
    let mut cells = Vec::with_capacity(x.len() * rows.len());
    for row in 0..rows.len() {
        for run in runs(line, x, &[&rows.variable], &joined([&rows.item(row)], outer), evaluator)? {
            for _ in run.points {
                cells.push(line.charged(run.formatted.clone(), evaluator)?);
            }
        }
    }
    Ok(cells)
}

/// The line reads `x` and then `held`. Errors name `x`, and those of `held` that `variables` names.
pub(super) fn runs(
    line: &Line,
    x: &Axis,
    variables: &[&str],
    held: &[Value],
    evaluator: &mut Evaluator,
) -> Result<Vec<Run>, Diagnostic> {
    evaluator.recorded(|evaluator| sweep(line, x, variables, held, evaluator))
}

fn sweep(
    line: &Line,
    x: &Axis,
    variables: &[&str],
    held: &[Value],
    evaluator: &mut Evaluator,
) -> Result<Vec<Run>, Diagnostic> {
    let mut runs: Vec<Run> = Vec::with_capacity(if x.is_range() { 0 } else { x.len() });
    if x.is_empty() {
        return Ok(runs);
    }
    let (variables, mut values) = ([&[&*x.variable], variables].concat(), joined([&x.item(0)], held));
    let program = evaluator.program();
    let is_long = x.len() >= LONG_SWEEP && x.is_range();
    let mut plateaus = is_long.then(|| Plateaus::of(program, &line.expression, &values)).flatten();
    let steps = cost::POINT + plateaus.as_ref().map_or(0, Plateaus::cost);
    charge(x.len() as u64 * steps, line.span(), evaluator)?;
    let mut previous: Option<Odds> = None;
    let mut points = 0..x.len();
    while let Some(point) = points.next() {
        values[0] = x.item(point);
        let usual = runs.len().checked_sub(2).map_or(0, |before| runs[before].points.len());
        let mut open = runs.last_mut().filter(|_| x.continues(point));
        let is_level = plateaus.as_mut().is_some_and(|plateaus| plateaus.continues(&values[0]));
        if let Some((run, plateaus)) = open.as_mut().zip(plateaus.as_mut()).filter(|_| is_level) {
            run.points.end = match x.is_whole_range() {
                true => plateau_end(plateaus, x, point, run.points.start + usual),
                false => point + 1,
            };
            points.start = run.points.end;
            continue;
        }
        let blame = |diagnostic| blame(diagnostic, line.span(), &variables, &rows_by_key(&values, program));
        let odds = unless_blank(line.odds(evaluator, &values)).map_err(blame)?;
        plateaus.take_if(|_| evaluator.hangs_on_remainders());
        // Equal cells may be typed differently.
        if let Some(run) = open.as_mut().filter(|run| odds == previous && !run.formatted.typed) {
            run.points.end += 1;
            continue;
        }
        let formatted = odds.as_ref().map_or(Ok(None), |odds| unless_blank(line.format(odds, evaluator, &values)));
        let formatted = formatted.map_err(blame)?.unwrap_or_else(Formatted::missing);
        extend(&mut runs, x, point, formatted);
        previous = odds;
    }
    if !x.merges_rows() {
        // Each point of a run is written out as a row of its own.
        let repeats = runs.iter().map(|run| (run.points.len() as u64 - 1) * cost::cell(&run.formatted));
        charge(repeats.sum(), line.span(), evaluator)?;
    }
    // A build holds all the runs of a wiki, and an allocator may keep the room that `shrink_to_fit` gives back.
    let mut exact = Vec::with_capacity(runs.len());
    exact.append(&mut runs);
    Ok(exact)
}

/// The first point after `last` that may have another result.
///
/// The stairs of a division are all as long, so `likely` is tried first. Otherwise the strides double and then halve.
fn plateau_end(plateaus: &mut Plateaus, x: &Axis, mut last: usize, likely: usize) -> usize {
    let likely = likely.min(x.len());
    if likely > last && plateaus.reaches(&x.value(likely - 1)) {
        return likely;
    }
    let (mut stride, mut is_growing) = (1, true);
    while stride > 0 {
        let is_level = last + stride < x.len() && plateaus.reaches(&x.value(last + stride));
        last += if is_level { stride } else { 0 };
        is_growing &= is_level;
        stride = if is_growing { stride * 2 } else { stride / 2 };
    }
    last + 1
}

pub(super) fn extend(runs: &mut Vec<Run>, x: &Axis, point: usize, formatted: Formatted) {
    // Under `as range` the fingerprint leaves out the mean, which a chart still draws.
    let is_same = |run: &&mut Run| {
        x.continues(point)
            && run.formatted.fingerprint == formatted.fingerprint
            && run.formatted.value == formatted.value
    };
    match runs.last_mut().filter(is_same) {
        Some(run) => run.points.end += 1,
        None => runs.push(Run { points: point..point + 1, formatted }),
    }
}
