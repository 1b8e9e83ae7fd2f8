//! A result over two inputs, as shaded cells. All the cells of one shade are one path.

use std::ops::Range;

use serde::Serialize;

use super::axis::{Axis, Scale};
use super::canvas::rectangle;
use super::measure::{extent, height, input_scale, points, row_ends, scale_of, spacing};
use super::panel::{Layer, Mark, Panel, stops};
use crate::directive::{self, Formatted, Grid};

const SHADES_PER_TICK: usize = 4;
const MOST_NAMED_COLUMNS: usize = 12;
const MOST_NAMED_ROWS: usize = 200;
/// Up to this many named rows fit the usual height.
const FEW_ROWS: usize = 7;

/// The key to the shades.
#[derive(Serialize)]
pub(super) struct Shades {
    axis: Axis,
    shades: Vec<usize>,
}

pub(super) fn draw(
    x: &directive::Axis,
    rows: &directive::Axis,
    label: &str,
    cells: &[Formatted],
    grid: &Grid,
) -> Panel {
    let (across, columns) = side(x, false);
    let (down, lanes) = side(rows, true);
    let mut panel = Panel::new(across, down, format!("Heat map of {label} by {} and {}", x.label, rows.label));
    let ends = |slots: &[Range<f64>]| slots.iter().map(|slot| (slot.start, slot.end)).collect::<Vec<_>>();
    panel.across = stops(&panel.x, ends(&columns));
    panel.down = if rows.is_range() {
        let points = points(rows);
        let half = spacing(&points) / 2.0;
        stops(&panel.y, row_ends(grid, &points).into_iter().map(|(first, last)| (first - half, last + half)))
    } else {
        panel.height = (rows.len() > FEW_ROWS).then(|| 2.0 * rows.len().min(MOST_NAMED_ROWS) as f64);
        stops(&panel.y, ends(&lanes))
    };
    if cells.iter().any(|cell| cell.range.is_some()) {
        panel.hint = Some("A cell is shaded by its mean.");
    }

    let (low, high) = extent(cells.iter().map(height));
    let axis = match scale_of(cells.iter()) {
        scale if scale == Scale::Percent || low == high => Axis::result(label, low, high, scale),
        scale => Axis::around(label, low, high, scale),
    };
    let count = SHADES_PER_TICK * (axis.ticks.len().max(2) - 1);
    let shade_of = |cell: &Formatted| ((axis.position(height(cell)) * count as f64 / 100.0) as usize).min(count - 1);
    let mut shapes = vec![Vec::new(); count];
    for (row, lane) in cells.chunks(x.len()).zip(&lanes) {
        let shaded: Vec<_> = row.iter().map(shade_of).zip(&columns).collect();
        for run in shaded.chunk_by(|a, b| a.0 == b.0) {
            shapes[run[0].0].push(rectangle(run[0].1.start..run[run.len() - 1].1.end, lane.clone()));
        }
    }
    let shades: Vec<usize> = (0..count).map(|shade| 100 * shade / (count - 1)).collect();
    let canvas = panel.canvas();
    for (shapes, &shade) in shapes.into_iter().zip(&shades).filter(|(shapes, _)| !shapes.is_empty()) {
        panel.layers.push(Layer { mark: Mark::Cells, series: None, shade: Some(shade), path: canvas.shapes(shapes) });
    }
    panel.scale = Some(Shades { axis, shades });
    panel
}

/// An axis, and the slot of each input on it. Numbers go up the side, and names down it.
fn side(inputs: &directive::Axis, upright: bool) -> (Axis, Vec<Range<f64>>) {
    if inputs.is_range() {
        let points = points(inputs);
        let half = spacing(&points) / 2.0;
        let scale = input_scale(&inputs.value(0), &points);
        let axis = Axis::input(&inputs.label, points[0] - half, points[points.len() - 1] + half, scale);
        return (axis, points.iter().map(|point| point - half..point + half).collect());
    }
    let names: Vec<String> = (0..inputs.len()).map(|point| inputs.format_number(point..point + 1)).collect();
    let mut names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut slots: Vec<_> = (0..names.len()).map(|slot| slot as f64..slot as f64 + 1.0).collect();
    if upright {
        names.reverse();
        slots.reverse();
    }
    (Axis::names(&inputs.label, &names, if upright { MOST_NAMED_ROWS } else { MOST_NAMED_COLUMNS }), slots)
}
