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
mod text;

use std::fmt::Write;

use serde::Serialize;

use self::axis::{Axis, Unit};
use self::measure::{band, extent, height, is_drawn, is_numbered, unit_of};
use self::panel::{Panel, SeriesName};
use self::text::escape;
use crate::directive::{Body, Figure, Formatted, Grid, LineResult, Series};
use crate::formula::Value;

#[derive(Serialize)]
pub(crate) struct Chart {
    kind: &'static str,
    /// The legends, plots and notes.
    html: String,
}

/// Where a calculator stands on its curve.
#[derive(Clone, Copy)]
pub(crate) struct Current<'a> {
    pub(crate) input: &'a Value,
    pub(crate) results: &'a [LineResult],
}

/// What every kind of chart is drawn from.
struct Subject<'a> {
    figure: &'a Figure,
    /// The figure's own, whose rows the reader's pointer reads out.
    grid: &'a Grid<'a>,
    current: Option<Current<'a>>,
    log_x: bool,
    log_y: bool,
}

impl Chart {
    /// `None` for a figure that only a table can show.
    pub(crate) fn draw(figure: &Figure, grid: &Grid) -> Option<Self> {
        Subject { figure, grid, current: None, log_x: false, log_y: false }.draw()
    }
}

/// A whole `<figure>` with its table, for a calculator, where a script has no template to fill.
pub(crate) fn live_chart(figure: &Figure, current: Option<Current>) -> String {
    let grid = &figure.grid();
    let Some(Chart { kind, mut html }) = Subject { figure, grid, current, log_x: false, log_y: false }.draw() else {
        return String::new();
    };
    html.insert_str(0, &format!("<figure class=\"chart chart-{kind}\" data-chart>"));
    html.push_str("<div class=\"chart-foot\"><details><summary>As a table</summary>");
    write_table(&mut html, grid, matches!(figure.body, Body::Distributions { .. }));
    html + "</details></div></figure>"
}

/// A longer fraction is left out of a table, where it would say nothing to a reader.
const LONGEST_FRACTION: usize = 40;

fn write_table(html: &mut String, grid: &Grid, with_fractions: bool) {
    let fraction = |cell: &Formatted| Some(cell.exact()).filter(|exact| exact.len() <= LONGEST_FRACTION);
    let fractions = with_fractions.then(|| grid.rows.iter().map(|row| fraction(row.cells[0])).collect::<Vec<_>>());
    let fractions = fractions.filter(|fractions| fractions.iter().any(Option::is_some));
    html.push_str("<div class=\"scroll\" tabindex=\"0\"><table class=\"results\"><thead><tr>");
    let labels = grid.columns.iter().map(|column| if with_fractions { "Chance" } else { &column.label });
    for label in [&*grid.corner].into_iter().chain(labels).chain(fractions.as_ref().map(|_| "Exactly")) {
        let _ = write!(html, "<th scope=\"col\">{}</th>", escape(label));
    }
    html.push_str("</tr></thead><tbody>");
    for (place, row) in grid.rows.iter().enumerate() {
        let _ = write!(html, "<tr><th>{}</th>", escape(&row.head));
        for cell in &row.cells {
            let mean = cell.mean().map(|mean| format!(", mean {mean}")).unwrap_or_default();
            let _ = write!(html, "<td>{}{mean}</td>", escape(&cell.text));
        }
        if let Some(fractions) = &fractions {
            let _ = write!(html, "<td>{}</td>", fractions[place].as_deref().unwrap_or_default());
        }
        html.push_str("</tr>");
    }
    html.push_str("</tbody></table></div>");
}

impl Subject<'_> {
    fn draw(&self) -> Option<Chart> {
        let (kind, panels): (_, Vec<Panel>) = match &self.figure.body {
            Body::Lines { x, series } => {
                let as_lines = is_numbered(x, self.log_x);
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
        for panel in panels {
            panel.write(&mut html, self.figure.title.as_deref());
        }
        Some(Chart { kind, html })
    }

    /// The axis for some series' results. Without a title it is named after the only one, or after their unit.
    fn result_axis(&self, title: Option<&str>, group: &[(usize, &Series)]) -> Axis {
        let all = || group.iter().flat_map(|(_, series)| results(series));
        let ends = all().flat_map(|formatted| [band(formatted).0, height(formatted), band(formatted).1]);
        let (unit, (low, high)) = (unit_of(all()), extent(ends.filter(|&end| !self.log_y || end > 0.0)));
        let title = match (title, group) {
            (Some(title), _) => title,
            (None, [(_, only)]) => &only.line.label,
            _ if unit == Unit::Percent => "Percent",
            _ => "Value",
        };
        Axis::result(title, low, high, unit, self.log_y)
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
