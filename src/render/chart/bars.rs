//! Results by name, as level bars, which leave room for the names on a phone.

use super::axis::Axis;
use super::canvas::rectangle;
use super::listed;
use super::measure::height;
use super::panel::{Mark, Panel, stops};
use crate::directive::Grid;

/// Of a row's height, what its bars fill.
const FILLED: f64 = 0.7;
/// Past this many rows the plot stops growing, and names only some.
const MOST_NAMED: usize = 200;

/// Draws the grid's columns that `labels` lists, with its first row on top.
pub(super) fn draw(results: Axis, labels: Vec<(usize, String)>, grid: &Grid) -> Panel {
    let names: Vec<&str> = grid.rows.iter().rev().map(|row| row.head.as_str()).collect();
    let description = format!("Bar chart of {} by {}", listed(&labels), grid.corner);
    let mut panel = Panel::new(results, Axis::names(&grid.corner, &names, MOST_NAMED), description);
    let tops = || (1..=names.len()).rev().map(|top| top as f64);
    panel.down = stops(&panel.y, tops().map(|top| (top - 1.0, top)));
    panel.height = Some((names.len().min(MOST_NAMED) * (1 + labels.len())) as f64 + 0.1);
    panel.rule();

    let canvas = panel.canvas();
    let thickness = FILLED / labels.len() as f64;
    let mut whiskers = Vec::new();
    for (order, &(column, _)) in labels.iter().enumerate() {
        let mut bars = Vec::new();
        for (row, top) in grid.rows.iter().zip(tops()) {
            let middle = top - (1.0 - FILLED) / 2.0 - (order as f64 + 0.5) * thickness;
            bars.push(rectangle(0.0..height(row.cells[column]), middle - 0.46 * thickness..middle + 0.46 * thickness));
            if let Some((low, high)) = row.cells[column].band() {
                let cap = |end| vec![(end, middle - thickness / 4.0), (end, middle + thickness / 4.0)];
                whiskers.extend([vec![(low, middle), (high, middle)], cap(low), cap(high)]);
            }
        }
        panel.add(Mark::Bars, Some(column), canvas.shapes(bars));
    }
    if !whiskers.is_empty() {
        panel.hint = Some("A bar is the mean, and its line runs from the lowest outcome to the highest.");
    }
    panel.add(Mark::Whiskers, None, canvas.lines(whiskers));
    panel.name_series(Mark::Bars, labels);
    panel
}
