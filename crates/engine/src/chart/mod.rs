//! Charts: a computed figure becomes SVG that plotters draws, in the build and in the browser alike.
//!
//! `lines`, `bars`, `distribution` and `heat` choose a figure's axes and shapes, `plot` hands them
//! to plotters, and `backend` writes what plotters draws.

mod axis;
mod backend;
mod bars;
mod distribution;
mod heat;
mod labels;
mod lines;
mod measure;
mod panel;
mod plot;
mod table;
mod text;

use serde::Serialize;

use self::axis::{Axis, Unit};
use self::labels::Side;
use self::measure::{band, extent, height, is_drawn, is_numbered, unit_of};
use self::panel::{Panel, SeriesName, write_note};
use self::plot::Plot;
use self::text::escape;
use crate::directive::{Body, Figure, Formatted, Grid, LineResult, Series};
use crate::formula::Value;
use crate::words::Words;

#[derive(Serialize)]
pub struct Chart {
    kind: &'static str,
    /// The legends, plots and notes.
    html: String,
    /// The data, in HTML too.
    table: String,
}

/// Where a calculator stands on its curve.
#[derive(Clone, Copy)]
pub struct Current<'a> {
    pub input: &'a Value,
    pub results: &'a [LineResult],
}

/// What every kind of chart is drawn from.
struct Subject<'a> {
    figure: &'a Figure,
    /// The figure's own, whose rows the reader's pointer reads out.
    grid: &'a Grid<'a>,
    current: Option<Current<'a>>,
    /// Whether it is the chances of one result, which a calculator names above it.
    is_spread: bool,
    words: &'a Words,
}

impl Chart {
    /// `None` for a figure that only a table can show.
    pub fn draw(figure: &Figure, words: &Words) -> Option<Self> {
        Subject { figure, grid: &figure.grid(words), current: None, is_spread: false, words }.draw()
    }
}

/// A calculator's curve, or the distribution of one result. A script has no template, so this is the whole figure.
pub fn live(figure: &Figure, current: Option<Current>, words: &Words) -> String {
    let (grid, is_spread) = (&figure.grid(words), matches!(figure.body, Body::Distributions { .. }));
    let Some(Chart { kind, html, table }) = (Subject { figure, grid, current, is_spread, words }).draw() else {
        return String::new();
    };
    let summary = escape(words.get("chart.as_table"));
    format!(
        "<figure class=\"chart chart-{kind}\" data-chart>{html}\
         <div class=\"chart-foot\"><details><summary>{summary}</summary>{table}</details></div></figure>"
    )
}

impl Subject<'_> {
    fn draw(&self) -> Option<Chart> {
        let (kind, panels): (_, Vec<Panel>) = match &self.figure.body {
            Body::Lines { x, series } => {
                let as_lines = is_numbered(x, self.figure.log_x);
                // The author's title is for the unit of the first line.
                let mut title = self.figure.axis.as_deref();
                let panels = by_unit(series).map(|group| {
                    let results = self.result_axis(title.take(), &group);
                    if as_lines {
                        lines::draw(self, x, results, &group)
                    } else {
                        bars::draw(self, results, &names(&group))
                    }
                });
                (if as_lines { "lines" } else { "bars" }, panels.collect())
            }
            Body::Distributions { outcomes, series, .. } => {
                ("distribution", vec![distribution::draw(self, outcomes, series)])
            }
            Body::Heat { x, rows, line, cells } => ("heat", vec![heat::draw(self, x, rows, &line.label, cells)]),
            Body::Data { .. } => return None,
        };
        let mut html = String::new();
        for mut panel in panels {
            if self.is_spread {
                panel.legend.clear();
            }
            panel.write(&mut html, self.figure.title.as_deref(), self.words);
        }
        self.figure.notes.iter().for_each(|note| write_note(&mut html, &note.shown(self.words)));
        Some(Chart { kind, html, table: table::table(self) })
    }

    fn listed(&self, names: &[SeriesName]) -> String {
        self.words.list(&Vec::from_iter(names.iter().map(|(_, name)| name)))
    }

    fn plot(&self, x: Axis, y: Axis, side: Side, covered: bool) -> Plot {
        let [x, y] = [x, y].map(|axis| axis.worded(self.figure.thousands, self.words));
        Plot::new(x, y, side, covered)
    }

    /// The axis for some series' results. Without a title it is named after the only one, or after their unit.
    fn result_axis(&self, title: Option<&str>, group: &[(usize, &Series)]) -> Axis {
        let all = || group.iter().flat_map(|(_, series)| results(series));
        let ends = all().flat_map(|formatted| [band(formatted).0, height(formatted), band(formatted).1]);
        let (unit, (low, high)) = (unit_of(all()), extent(ends.filter(|&end| !self.figure.log_y || end > 0.0)));
        let title = match (title, group) {
            (Some(title), _) => title,
            (None, [(_, only)]) => &only.line.label,
            _ if unit == Unit::Percent => self.words.get("chart.percent"),
            _ => self.words.get("chart.value"),
        };
        Axis::result(title, low, high, unit, self.figure.log_y)
    }
}

/// Chances and plain numbers cannot share an axis, so each get a panel. A series keeps its place.
fn by_unit(series: &[Series]) -> impl Iterator<Item = Vec<(usize, &Series)>> {
    let is_percent = |series: &Series| unit_of(results(series)) == Unit::Percent;
    let first = series.first().map(is_percent);
    let groups: (Vec<_>, Vec<_>) = series.iter().enumerate().partition(|(_, series)| Some(is_percent(series)) == first);
    [groups.0, groups.1].into_iter().filter(|group| !group.is_empty())
}

fn results(series: &Series) -> impl Iterator<Item = &Formatted> + Clone {
    series.runs.iter().map(|run| &run.formatted).filter(|formatted| is_drawn(formatted))
}

fn names(group: &[(usize, &Series)]) -> Vec<SeriesName> {
    group.iter().map(|&(place, series)| (place, series.line.label.clone())).collect()
}
