//! Results by name, as level bars. Each name stands above its bars, so a phone has room for it.

use super::Subject;
use super::axis::Axis;
use super::backend::Mark;
use super::labels::{LINE, Side};
use super::measure::{height, is_drawn};
use super::panel::{Panel, SeriesName, stops};
use crate::directive::{Body, Formatted};

/// In pixels: a name with the room around it, a bar with the gap below it, and the end of a row.
const NAME: usize = LINE + 3;
const BAR: usize = 12;
const END: usize = 3;
/// Past this many rows the plot stops growing, and names only some.
const MOST_NAMED: usize = 200;

/// Draws the grid's columns that `series` lists, with its first row on top.
pub(super) fn draw(subject: &Subject, results: Axis, series: &[SeriesName]) -> Panel {
    let grid = subject.grid;
    let names = Vec::from_iter(grid.rows.iter().rev().map(|row| row.head.shown(subject.words)));
    let mut plot = subject.plot(results, Axis::names(&grid.corner, &names, 1.0, MOST_NAMED), Side::Above, false);
    let tops = || (1..=names.len()).rev().map(|top| top as f64);
    let row_height = NAME + BAR * series.len() + END;
    let pixel = 1.0 / row_height as f64;

    if let (Some(current), Body::Lines { x, .. }) = (subject.current, &subject.figure.body)
        && let Some((_, top)) = tops().enumerate().find(|(point, _)| x.value(*point) == *current.input)
    {
        plot.rectangle(Mark::Current.plain(), plot.x().range.clone(), top - 1.0..top);
    }
    let mut whiskers = Vec::new();
    for (order, &(column, _)) in series.iter().enumerate() {
        let cells: Vec<(&Formatted, f64)> = grid.rows.iter().map(|row| row.cells[column]).zip(tops()).collect();
        let mut bars = Vec::new();
        for (cell, top) in cells.into_iter().filter(|(cell, _)| is_drawn(cell)) {
            let middle = top - (NAME + BAR * order + BAR / 2) as f64 * pixel;
            let half = (BAR / 2 - 1) as f64 * pixel;
            bars.push((middle - half..middle + half, height(cell)));
            if let Some((low, high)) = cell.band() {
                let cap = |end| vec![(end, middle - half), (end, middle + half)];
                whiskers.extend([vec![(low, middle), (high, middle)], cap(low), cap(high)]);
            }
        }
        plot.bars(column, &bars, Side::Above);
    }
    let note = "chart.bar_range";
    let is_endless = grid.rows.iter().any(|row| series.iter().any(|(column, _)| row.cells[*column].endless));
    let endless = is_endless.then_some("chart.bar_endless");
    let note = (!whiskers.is_empty()).then_some(note).or(endless);
    whiskers.into_iter().for_each(|line| plot.line(Mark::Whiskers.plain(), line));

    let values = [("names", &*subject.listed(series)), ("input", &*grid.corner)];
    let mut panel = Panel::new(plot, subject.words.fill("chart.bar_chart", &values));
    panel.down = stops(panel.plot.y(), tops().map(|top| (top - 1.0, top)));
    panel.height = Some(names.len().min(MOST_NAMED) * row_height);
    panel.note = note;
    panel.add_legend(Mark::Bars, series);
    panel
}
