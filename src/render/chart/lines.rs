//! Results along a range: a staircase where they step, a curve where they change at every point.

use super::axis::Axis;
use super::canvas::Point;
use super::measure::{band, height, input_scale, points, row_ends};
use super::panel::{Mark, Panel, stops};
use super::{labels, listed, results};
use crate::directive::{self, Formatted, Grid, Run, Series};

/// Up to this many points, each of a curve's is marked.
const MOST_DOTS: usize = 24;
/// A change this many times those beside it is a breakpoint, and not a steep part of a curve.
const JUMP: f64 = 5.0;

pub(super) fn draw(x: &directive::Axis, upright: Axis, group: &[(usize, &Series)], grid: &Grid) -> Panel {
    let points = points(x);
    let labels = labels(group);
    let across = Axis::input(&x.label, points[0], points[points.len() - 1], input_scale(&x.value(0), &points));
    let description = format!("Line chart of {} against {}", listed(&labels), x.label);
    let mut panel = Panel::new(across, upright, description);
    panel.across = stops(&panel.x, row_ends(grid, &points));
    panel.name_series(Mark::Line, labels);
    panel.rule();

    let canvas = panel.canvas();
    let traces: Vec<_> = group.iter().map(|&(place, series)| (place, series, Trace::new(x, &points, series))).collect();
    for (place, series, trace) in &traces {
        if results(series).any(|formatted| formatted.range.is_some()) {
            panel.add(Mark::Band, Some(*place), canvas.shapes(trace.stretches.iter().map(|runs| trace.band(runs))));
            panel.hint = Some("A line is the mean, and its band runs from the lowest outcome to the highest.");
        }
    }
    for (place, _, trace) in &traces {
        panel.add(
            Mark::Line,
            Some(*place),
            canvas.lines(trace.stretches.iter().map(|runs| trace.follow(runs, height))),
        );
        panel.add(Mark::Dots, Some(*place), canvas.lines(trace.dots().map(|dot| vec![dot])));
    }
    panel
}

/// Whether a curve changes far more after this run than just before and just after.
fn jumps(runs: &[Run], index: usize) -> bool {
    let change = |from: usize| Some((height(&runs.get(from + 1)?.formatted) - height(&runs[from].formatted)).abs());
    let before = if runs[index].points.len() > 1 { Some(0.0) } else { index.checked_sub(1).and_then(change) };
    let after = if runs[index + 1].points.len() > 1 { Some(0.0) } else { change(index + 1) };
    matches!((before, change(index), after), (Some(before), Some(here), Some(after)) if here >= JUMP * before.max(after))
}

struct Trace<'a> {
    points: &'a [f64],
    /// Nothing is drawn between these, where `where` left points out.
    stretches: Vec<&'a [Run]>,
    staircase: bool,
}

impl<'a> Trace<'a> {
    fn new(x: &directive::Axis, points: &'a [f64], series: &'a Series) -> Self {
        let stretches = series.runs.chunk_by(|_, next| x.continues(next.points.start)).collect();
        // A curve may have level ends, and a staircase some treads of a single point.
        let treads = series.runs.iter().filter(|run| run.points.len() > 1).count();
        Self { points, stretches, staircase: 3 * treads > series.runs.len() }
    }

    /// A step rises at the first input that has the new value.
    fn follow(&self, runs: &[Run], level: impl Fn(&Formatted) -> f64) -> Vec<Point> {
        let mut line = Vec::with_capacity(2 * runs.len());
        for (index, run) in runs.iter().enumerate() {
            let steps = index + 1 < runs.len() && (self.staircase || jumps(runs, index));
            let last = if steps { run.points.end } else { run.points.end - 1 };
            let level = level(&run.formatted);
            line.extend([(self.points[run.points.start], level), (self.points[last], level)]);
        }
        line
    }

    fn band(&self, runs: &[Run]) -> Vec<Point> {
        let mut outline = self.follow(runs, |formatted| band(formatted).1);
        outline.extend(self.follow(runs, |formatted| band(formatted).0).into_iter().rev());
        outline
    }

    /// Besides the points of a short curve, those that have no line of their own to show them.
    fn dots(&self) -> impl Iterator<Item = Point> {
        let every = !self.staircase && self.points.len() <= MOST_DOTS;
        let marked = self.stretches.iter().flat_map(move |&runs| {
            let last = &runs[runs.len() - 1..];
            let hidden = last[0].points.len() == 1 && (runs.len() == 1 || self.staircase && runs.len() <= MOST_DOTS);
            match (every, hidden) {
                (true, _) => runs,
                (false, true) => last,
                (false, false) => &[],
            }
        });
        marked.flat_map(|run| self.points[run.points.clone()].iter().map(|&x| (x, height(&run.formatted))))
    }
}
