//! Results along a line of numbers: a staircase where they step, a curve where they change at every point.

use super::axis::Axis;
use super::backend::Mark;
use super::labels::Side;
use super::measure::{axis_unit, band, height, is_drawn, place, point};
use super::panel::{Panel, needs_markers, stops};
use super::plot::{Plot, Point};
use super::{Current, Subject, names, results};
use crate::directive::{self, Formatted, Run, Series};

/// Up to this many points, each of a curve's is marked.
const MOST_DOTS: usize = 24;
/// A change this many times those beside it is a breakpoint, and not a steep part of a curve.
const JUMP: f64 = 5.0;

pub(super) fn draw(subject: &Subject, x: &directive::Axis, upright: Axis, group: &[(usize, &Series)]) -> Panel {
    let names = names(group);
    let across =
        Axis::input(&subject.grid.corner, point(x, 0), point(x, x.len() - 1), axis_unit(x), subject.figure.log_x);
    let mut plot = subject.plot(across, upright, Side::Left, false);

    let traces: Vec<_> = group.iter().map(|&(place, series)| (place, series, Trace::new(x, series))).collect();
    let is_endless = group.iter().flat_map(|(_, series)| results(series)).any(|formatted| formatted.endless);
    let mut note = is_endless.then_some("chart.line_endless");
    for (place, series, trace) in &traces {
        if results(series).any(|formatted| formatted.range.is_some()) {
            trace.stretches.iter().for_each(|runs| plot.polygon(Mark::Band.of(*place), trace.band(runs)));
            note = Some("chart.line_band");
        }
    }
    for (place, _, trace) in &traces {
        let lines: Vec<_> = trace.stretches.iter().map(|runs| trace.follow(runs, height)).collect();
        if needs_markers(&names) {
            plot.markers(*place, &lines);
        }
        lines.into_iter().for_each(|line| plot.line(Mark::Line.of(*place), line));
        trace.dots(!needs_markers(&names)).for_each(|dot| plot.dot(Mark::Dots.of(*place), dot));
    }
    if let Some(current) = subject.current {
        mark_current(&mut plot, current, group);
    }

    let values = [("names", &*subject.listed(&names)), ("input", &*subject.grid.corner)];
    let mut panel = Panel::new(plot, subject.words.fill("chart.line_chart", &values));
    let rows = subject.grid.rows.iter().map(|row| (point(x, row.points.start), point(x, row.points.end - 1)));
    panel.across = stops(panel.plot.x(), rows);
    panel.note = note;
    panel.add_legend(Mark::Line, &names);
    panel
}

fn mark_current(plot: &mut Plot, current: Current, group: &[(usize, &Series)]) {
    let (x, y) = (place(current.input), plot.y().range.clone());
    plot.line(Mark::Current.plain(), vec![(x, y.start), (x, y.end)]);
    for (place, series) in group {
        let result = current.results.iter().find(|result| result.line.source == series.line.source);
        // Between the points that were computed, a result may lie off the chart.
        if let Some(at) =
            result.and_then(|result| result.formatted.number()).filter(|at| y.start <= *at && *at <= y.end)
        {
            plot.dot(Mark::CurrentDot.of(*place), (x, at));
        }
    }
}

/// Whether a curve changes far more after this run than just before and just after.
fn jumps(runs: &[Run], index: usize) -> bool {
    let change = |from: usize| Some((height(&runs.get(from + 1)?.formatted) - height(&runs[from].formatted)).abs());
    let before = if runs[index].points.len() > 1 { Some(0.0) } else { index.checked_sub(1).and_then(change) };
    let after = if runs[index + 1].points.len() > 1 { Some(0.0) } else { change(index + 1) };
    matches!((before, change(index), after), (Some(before), Some(here), Some(after)) if here >= JUMP * before.max(after))
}

struct Trace<'a> {
    x: &'a directive::Axis,
    /// Nothing is drawn between these, where points are left out.
    stretches: Vec<&'a [Run]>,
    staircase: bool,
}

impl<'a> Trace<'a> {
    fn new(x: &'a directive::Axis, series: &'a Series) -> Self {
        let joins = |_: &Run, next: &Run| !x.is_range() || x.continues(next.points.start);
        let stretches = series.runs.split(|run| !is_drawn(&run.formatted)).flat_map(|runs| runs.chunk_by(joins));
        // A curve may have level ends, and a staircase some treads of a single point.
        let treads = series.runs.iter().filter(|run| run.points.len() > 1).count();
        Self { x, stretches: stretches.collect(), staircase: 3 * treads > series.runs.len() }
    }

    /// A step rises at the first input that has the new value. Where inputs were skipped, its place
    /// is not known, so the line slopes from the last that has the old value.
    fn follow(&self, runs: &[Run], level: fn(&Formatted) -> f64) -> Vec<Point> {
        let mut line = Vec::with_capacity(2 * runs.len());
        for (index, run) in runs.iter().enumerate() {
            let steps = index + 1 < runs.len()
                && (self.staircase || jumps(runs, index))
                && self.x.is_next_to_previous(run.points.end);
            let last = if steps { run.points.end } else { run.points.end - 1 };
            let level = level(&run.formatted);
            line.extend([(point(self.x, run.points.start), level), (point(self.x, last), level)]);
        }
        line
    }

    fn band(&self, runs: &[Run]) -> Vec<Point> {
        let mut outline = self.follow(runs, |formatted| band(formatted).1);
        outline.extend(self.follow(runs, |formatted| band(formatted).0).into_iter().rev());
        outline
    }

    /// The points that have no line of their own to show them, and where there is room, all of a short curve.
    fn dots(&self, has_room: bool) -> impl Iterator<Item = Point> {
        let every = has_room && !self.staircase && self.x.len() <= MOST_DOTS;
        let marked = self.stretches.iter().flat_map(move |&runs| {
            let last = &runs[runs.len() - 1..];
            let hidden = last[0].points.len() == 1 && (runs.len() == 1 || self.staircase && runs.len() <= MOST_DOTS);
            match (every, hidden) {
                (true, _) => runs,
                (false, true) => last,
                (false, false) => &[],
            }
        });
        marked.flat_map(|run| run.points.clone().map(|at| (point(self.x, at), height(&run.formatted))))
    }
}
