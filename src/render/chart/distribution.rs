//! The chance of each outcome: bars, or their outline where bars would be too thin to tell apart.

use super::axis::{Axis, Scale};
use super::canvas::{Point, rectangle};
use super::measure::{extent, height, input_scale, place, spacing};
use super::panel::{Mark, Panel, stops};
use super::{bars, listed};
use crate::directive::{Bars, Grid};
use crate::formula::Value;

/// Bars side by side that are still four pixels wide on a phone.
const MOST_BARS: f64 = 64.0;
/// Of an outcome's width, what its bars fill.
const FILLED: f64 = 0.84;

pub(super) fn draw(outcomes: &[Value], series: &[Bars], grid: &Grid) -> Panel {
    let all_at_least = series.iter().all(|bars| bars.at_least);
    let label = |bars: &Bars| if all_at_least { bars.line.label.clone() } else { bars.heading() };
    let labels: Vec<_> = series.iter().map(label).enumerate().collect();
    let (_, highest) = extent(series.iter().flat_map(|bars| &bars.chances).map(height));
    let title = if all_at_least { "Chance of this or more" } else { "Chance" };
    let chances = Axis::result(title, 0.0, highest, Scale::Percent);
    if outcomes.iter().any(|outcome| matches!(outcome, Value::Bool(_) | Value::Label(_))) {
        return bars::draw(chances, labels, grid);
    }

    let points: Vec<f64> = outcomes.iter().map(place).collect();
    let scale = input_scale(&outcomes[0], &points);
    // Where there is room, a bar does not cover the whole numbers beside its outcome.
    let roomy = (points[points.len() - 1] - points[0] + 1.0) * series.len() as f64 <= MOST_BARS;
    let width = if scale == Scale::Whole && roomy { 1.0 } else { spacing(&points) };
    let (low, high) = (points[0] - width / 2.0, points[points.len() - 1] + width / 2.0);
    let across = Axis::input(&grid.corner, low, high, scale);
    let mut panel = Panel::new(across, chances, format!("{title} for each outcome of {}", listed(&labels)));
    panel.across = stops(&panel.x, points.iter().map(|x| (x - width / 2.0, x + width / 2.0)));
    panel.rule();

    let canvas = panel.canvas();
    let curves_to_compare = all_at_least && series.len() > 1;
    let as_bars = !curves_to_compare && (high - low) / width * series.len() as f64 <= MOST_BARS;
    for (order, bars) in series.iter().enumerate() {
        if as_bars {
            let share = width * FILLED / series.len() as f64;
            let offset = order as f64 * share - width * FILLED / 2.0;
            let possible = points.iter().zip(bars.chances.iter().map(height)).filter(|&(_, chance)| chance > 0.0);
            let shapes = possible.map(|(x, chance)| rectangle(x + offset..x + offset + share, 0.0..chance));
            panel.add(Mark::Bars, Some(order), canvas.shapes(shapes));
        } else {
            let outline = outline(&points, width, bars);
            // Falling curves lie over each other, so that their fills would only mix.
            if !bars.at_least || series.len() == 1 {
                panel.add(Mark::Band, Some(order), canvas.shapes([outline.clone()]));
            }
            // Such a curve starts at 100%, and does not rise to it.
            let start = usize::from(bars.at_least);
            panel.add(Mark::Line, Some(order), canvas.lines([outline.into_iter().skip(start).collect()]));
        }
    }
    panel.name_series(if as_bars { Mark::Bars } else { Mark::Line }, labels);
    panel
}

/// Between outcomes there is no chance, but the chance of that or more is the next outcome's.
fn outline(points: &[f64], width: f64, bars: &Bars) -> Vec<Point> {
    let mut outline: Vec<Point> = Vec::new();
    for (x, chance) in points.iter().zip(bars.chances.iter().map(height)).filter(|&(_, chance)| chance > 0.0) {
        let (left, right) = (x - width / 2.0, x + width / 2.0);
        match outline.last() {
            Some(&(edge, _)) if bars.at_least || left - edge < width / 100.0 => outline.push((edge, chance)),
            Some(&(edge, _)) => outline.extend([(edge, 0.0), (left, 0.0), (left, chance)]),
            None => outline.extend([(left, 0.0), (left, chance)]),
        }
        outline.push((right, chance));
    }
    outline.extend(outline.last().map(|&(edge, _)| (edge, 0.0)));
    outline
}
