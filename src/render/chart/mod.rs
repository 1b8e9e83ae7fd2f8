//! Charts: a figure becomes axes and layers of SVG paths, which `widgets/chart.html` sets.

mod axis;
mod bars;
mod canvas;
mod distribution;
mod heat;
mod lines;
mod measure;
mod panel;

use serde::Serialize;

use self::axis::{Axis, Scale};
use self::measure::{band, extent, scale_of};
use self::panel::Panel;
use crate::directive::{Body, Figure, Formatted, Grid, Series};

#[derive(Serialize)]
pub(super) struct Chart {
    kind: &'static str,
    size: i32,
    panels: Vec<Panel>,
}

impl Chart {
    /// `grid` is the figure's own, whose rows the reader's pointer reads out.
    pub(super) fn draw(figure: &Figure, grid: &Grid) -> Option<Self> {
        let (kind, panels) = match &figure.body {
            Body::Lines { x, series } => {
                // The author's title is for the unit of the first line.
                let mut title = figure.axis.as_deref();
                let panels = by_unit(series).map(|group| {
                    let results = result_axis(title.take(), &group);
                    if x.is_range() {
                        lines::draw(x, results, &group, grid)
                    } else {
                        bars::draw(results, labels(&group), grid)
                    }
                });
                (if x.is_range() { "lines" } else { "bars" }, panels.collect())
            }
            Body::Distributions { outcomes, series, .. } => {
                ("distribution", vec![distribution::draw(outcomes, series, grid)])
            }
            Body::Heat { x, rows, line, cells } => ("heat", vec![heat::draw(x, rows, &line.label, cells, grid)]),
            Body::Data { .. } => return None,
        };
        Some(Self { kind, size: canvas::SIZE, panels })
    }
}

/// Chances and plain numbers cannot share an axis, so each get a panel. A series keeps its place.
fn by_unit(series: &[Series]) -> impl Iterator<Item = Vec<(usize, &Series)>> {
    let is_percent = |series: &Series| scale_of(results(series)) == Scale::Percent;
    let first = series.first().map(is_percent);
    let groups: (Vec<_>, Vec<_>) = series.iter().enumerate().partition(|(_, series)| Some(is_percent(series)) == first);
    [groups.0, groups.1].into_iter().filter(|group| !group.is_empty())
}

fn results(series: &Series) -> impl Iterator<Item = &Formatted> + Clone {
    series.runs.iter().map(|run| &run.formatted)
}

/// The axis for some series' results. Without a title it is named after the only one, or after their unit.
fn result_axis(title: Option<&str>, group: &[(usize, &Series)]) -> Axis {
    let all = || group.iter().flat_map(|(_, series)| results(series));
    let (scale, (low, high)) = (scale_of(all()), extent(all().flat_map(|formatted| <[f64; 2]>::from(band(formatted)))));
    let title = match (title, group) {
        (Some(title), _) => title,
        (None, [(_, only)]) => &only.line.label,
        _ if scale == Scale::Percent => "Percent",
        _ => "Value",
    };
    Axis::result(title, low, high, scale)
}

fn labels(group: &[(usize, &Series)]) -> Vec<(usize, String)> {
    group.iter().map(|&(place, series)| (place, series.line.label.clone())).collect()
}

fn listed(labels: &[(usize, String)]) -> String {
    labels.iter().map(|(_, label)| label.as_str()).collect::<Vec<_>>().join(", ")
}
