//! The chance of each outcome: bars, or their outline where bars would be too thin to tell apart.

use std::ops::Range;

use super::axis::{Axis, Unit};
use super::backend::Mark;
use super::labels::Side;
use super::measure::{extent, height, input_unit, place, spacing};
use super::panel::{Panel, needs_markers, stops};
use super::plot::Point;
use super::{Subject, bars};
use crate::directive::{Bars, Figure, Tally};
use crate::formula::Value;

/// Bars side by side that are still four pixels wide on a phone.
const MOST_BARS: f64 = 64.0;
/// Up to this many outcomes whose bars would be too thin on a line of numbers are drawn by name.
const MOST_NAMED: usize = 12;
/// Of an outcome's width, what its bars fill.
const FILLED: f64 = 0.84;

pub(super) fn draw(subject: &Subject, outcomes: &[Value], series: &[Bars]) -> Panel {
    let tally = Some(series[0].tally).filter(|first| series.iter().all(|bars| bars.tally == *first));
    let name = |bars: &Bars| if tally.is_some() { bars.line.label.clone() } else { bars.heading(subject.words) };
    let names: Vec<_> = series.iter().map(name).enumerate().collect();
    let title = subject.words.get(match tally {
        Some(Tally::AtLeast) => "chart.chance_or_more",
        Some(Tally::AtMost) => "chart.chance_or_less",
        Some(Tally::Exactly) | None => "chart.chance",
    });
    let (low, high) = extent(series.iter().flat_map(|bars| &bars.chances).map(height).filter(|&chance| chance > 0.0));
    let chances = Axis::result(title, low, high, Unit::Percent, subject.figure.log_y);
    if outcomes.is_empty() || outcomes.iter().any(|outcome| matches!(outcome, Value::Bool(_) | Value::Label(_))) {
        return bars::draw(subject, chances, &names);
    }

    let points: Vec<f64> = outcomes.iter().map(place).collect();
    let unit = input_unit(&outcomes[0], points.iter().copied());
    let slots = slots(subject.figure, &points, unit, series.len());
    let (mut low, mut high) = (slots[0].start, slots[slots.len() - 1].end);
    if let Some((from, to)) = &subject.figure.window {
        let from = Some(place(from)).filter(|&from| from > 0.0 || !subject.figure.log_x);
        (low, high) = (low.min(from.unwrap_or(low)), high.max(place(to)));
    }
    let across = Axis::input(&subject.grid.corner, low, high, unit, subject.figure.log_x);
    let narrowest = slots.iter().map(|slot| across.share(slot.end) - across.share(slot.start)).fold(1.0, f64::min);
    let has_room = narrowest * MOST_BARS * (1.0 + 1e-9) >= series.len() as f64;
    if !has_room
        && outcomes.len() <= MOST_NAMED
        && tally == Some(Tally::Exactly)
        && !subject.figure.log_x
        && series.len() == 1
    {
        return bars::draw(subject, chances, &names);
    }

    let as_bars = has_room && (series.len() == 1 || series.iter().all(|bars| bars.tally == Tally::Exactly));
    let mut plot = subject.plot(across, chances, Side::Left, false);
    for (order, bars) in series.iter().enumerate() {
        let chances = slots.iter().cloned().zip(bars.chances.iter().map(height));
        let possible: Vec<_> = chances.filter(|&(_, chance)| chance > 0.0).collect();
        if as_bars {
            let own = |(slot, chance): (Range<f64>, f64)| {
                let [start, end] = [slot.start, slot.end].map(|edge| plot.x().share(edge));
                let edge = |bar: usize| (1.0 - FILLED) / 2.0 + FILLED * bar as f64 / series.len() as f64;
                let at = |bar: usize| plot.x().value_at(start + (end - start) * edge(bar));
                (at(order)..at(order + 1), chance)
            };
            plot.bars(order, &possible.into_iter().map(own).collect::<Vec<_>>(), Side::Left);
        } else {
            let outline = outline(&possible, bars.tally);
            // Curves that only fall or rise lie over each other, so that their fills would only mix.
            if bars.tally == Tally::Exactly || series.len() == 1 {
                plot.area(Mark::Band.of(order), outline.clone());
            }
            if needs_markers(&names) {
                plot.markers(order, std::slice::from_ref(&outline));
            }
            plot.line(Mark::Line.of(order), outline);
        }
    }
    let values = [("measure", title), ("names", &*subject.listed(&names))];
    let mut panel = Panel::new(plot, subject.words.fill("chart.distribution", &values));
    panel.across = stops(panel.plot.x(), slots.iter().map(|slot| (slot.start, slot.end)));
    panel.add_legend(if as_bars { Mark::Bars } else { Mark::Line }, &names);
    panel
}

/// The part of the axis that each outcome or bin takes.
fn slots(figure: &Figure, points: &[f64], unit: Unit, series: usize) -> Vec<Range<f64>> {
    let slot = |start: f64, end: f64| if figure.log_x { start.max(end / 4.0)..end } else { start..end };
    let bin = |(low, high): &(Value, Value)| {
        let margin = if matches!(high, Value::Int(_)) { 0.5 } else { 0.0 };
        let start = place(low) - margin;
        (if figure.log_x && start <= 0.0 { margin.max(place(high) / 100.0) } else { start })..place(high) + margin
    };
    if !figure.bins.is_empty() {
        return figure.bins.iter().map(bin).collect();
    }
    // Where there is room, a bar does not cover the whole numbers beside its outcome.
    let is_roomy = (points[points.len() - 1] - points[0] + 1.0) * series as f64 <= MOST_BARS;
    let half = if unit == Unit::Whole && is_roomy { 0.5 } else { spacing(points) / 2.0 };
    points.iter().map(|&point| slot(point - half, point + half)).collect()
}

/// Between two outcomes there is no chance. The chance of that or more is the next outcome's, and
/// the chance of that or less is the last one's.
fn outline(possible: &[(Range<f64>, f64)], tally: Tally) -> Vec<Point> {
    let mut outline: Vec<Point> = Vec::new();
    for &(Range { start, end }, chance) in possible {
        match (outline.last().copied(), tally) {
            (None, Tally::AtLeast) => outline.push((start, chance)),
            (None, Tally::Exactly | Tally::AtMost) => outline.extend([(start, 0.0), (start, chance)]),
            (Some((edge, _)), Tally::Exactly) if start - edge >= (end - start) / 100.0 => {
                outline.extend([(edge, 0.0), (start, 0.0), (start, chance)]);
            }
            (Some((edge, _)), Tally::Exactly | Tally::AtLeast) => outline.push((edge, chance)),
            (Some((_, before)), Tally::AtMost) => outline.extend([(start, before), (start, chance)]),
        }
        outline.push((end, chance));
    }
    outline.extend(outline.last().filter(|_| tally != Tally::AtMost).map(|&(edge, _)| (edge, 0.0)));
    outline
}
