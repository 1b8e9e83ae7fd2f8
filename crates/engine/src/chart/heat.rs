//! A result over two inputs, as shaded cells. All the cells of one shade are one path.

use std::ops::Range;

use super::Subject;
use super::axis::{Axis, Unit};
use super::backend::Ink;
use super::labels::{LINE, Side};
use super::measure::{axis_unit, extent, height, is_drawn, is_numbered, points, spacing, unit_of};
use super::panel::{Panel, stops};
use crate::directive::{self, Formatted};
use crate::words::Words;

const SHADES_PER_TICK: usize = 4;
const MOST_NAMED_COLUMNS: usize = 12;
const MOST_NAMED_ROWS: usize = 200;
/// Up to this many named rows fit the usual height.
const FEW_ROWS: usize = 7;

pub(super) fn draw(
    subject: &Subject,
    x: &directive::Axis,
    rows: &directive::Axis,
    label: &str,
    cells: &[Formatted],
) -> Panel {
    let (across, columns) = side(x, subject.figure.log_x, false, subject.words);
    let (down, lanes) = side(rows, subject.figure.log_y, true, subject.words);
    let mut plot = subject.plot(across, down, Side::Left, true);

    let drawn = || cells.iter().filter(|cell| is_drawn(cell));
    let (low, high) = extent(drawn().map(height));
    let scale = match unit_of(drawn()) {
        unit if unit == Unit::Percent || low == high => Axis::result("", low, high, unit, false),
        unit => Axis::around("", low, high, unit),
    };
    let count = SHADES_PER_TICK * (scale.ticks.len().max(2) - 1);
    let ink = |shade: usize| Ink::shaded((100 * shade / (count - 1)) as u8);
    let shade_of = |cell: &Formatted| {
        is_drawn(cell).then(|| ((scale.share(height(cell)) * count as f64 + 1e-9) as usize).min(count - 1))
    };
    let mut shapes = vec![Vec::new(); count];
    for (row, lane) in cells.chunks(x.len()).zip(&lanes) {
        let shaded: Vec<_> = row.iter().map(shade_of).zip(&columns).collect();
        for run in shaded.chunk_by(|a, b| a.0 == b.0) {
            let Some(shade) = run[0].0 else { continue };
            shapes[shade].push((run[0].1.start..run[run.len() - 1].1.end, lane.clone()));
        }
    }
    for (shade, shapes) in shapes.into_iter().enumerate() {
        shapes.into_iter().for_each(|(x, y)| plot.rectangle(ink(shade), x, y));
    }

    let mut key = subject.plot(scale, Axis::names(label, &[], 0.0, 1), Side::Above, true);
    for shade in 0..count {
        let [from, to] = [shade, shade + 1].map(|edge| key.x().value_at(edge as f64 / count as f64));
        key.rectangle(ink(shade), from..to, 0.0..1.0);
    }

    let values = [("name", label), ("across", &*x.label), ("down", &*rows.label)];
    let mut panel = Panel::new(plot, subject.words.fill("chart.heat_map", &values));
    panel.key = Some(key);
    panel.across = stops(panel.plot.x(), columns.iter().map(|slot| (slot.start, slot.end)));
    panel.down = if rows.is_range() {
        let ends = subject.grid.rows.iter().map(|row| (lanes[row.points.start].start, lanes[row.points.end - 1].end));
        stops(panel.plot.y(), ends)
    } else {
        panel.height = (rows.len() > FEW_ROWS).then(|| 2 * LINE * rows.len().min(MOST_NAMED_ROWS));
        stops(panel.plot.y(), lanes.iter().map(|slot| (slot.start, slot.end)))
    };
    panel.note = cells.iter().any(|cell| cell.range.is_some()).then_some("chart.cell_mean");
    panel
}

/// An axis, and the slot of each input on it. Numbers go up the side, and names down it.
fn side(inputs: &directive::Axis, is_log: bool, is_upright: bool, words: &Words) -> (Axis, Vec<Range<f64>>) {
    if is_numbered(inputs, is_log) {
        let points: Vec<f64> = points(inputs).collect();
        let slots: Vec<_> = if is_log {
            let ratios = points.windows(2).map(|pair| (pair[1] / pair[0]).sqrt()).collect::<Vec<_>>();
            let ratio = |gap: usize| ratios.get(gap).or(ratios.last()).copied().unwrap_or(2.0);
            points.iter().enumerate().map(|(n, point)| point / ratio(n.saturating_sub(1))..point * ratio(n)).collect()
        } else {
            let half = spacing(&points) / 2.0;
            points.iter().map(|point| point - half..point + half).collect()
        };
        let unit = axis_unit(inputs);
        return (Axis::input(&inputs.label, slots[0].start, slots[slots.len() - 1].end, unit, is_log), slots);
    }
    let names = Vec::from_iter((0..inputs.len()).map(|point| inputs.phrase(point)));
    let mut names = Vec::from_iter(names.iter().map(|name| name.shown(words)));
    let mut slots: Vec<_> = (0..names.len()).map(|slot| slot as f64..slot as f64 + 1.0).collect();
    if is_upright {
        names.reverse();
        slots.reverse();
    }
    (Axis::names(&inputs.label, &names, 0.5, if is_upright { MOST_NAMED_ROWS } else { MOST_NAMED_COLUMNS }), slots)
}
