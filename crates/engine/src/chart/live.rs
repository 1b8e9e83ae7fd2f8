//! A chart in a calculator or the playground. A script has no template to fill, so this is the whole figure.

use std::fmt::Write;

use super::text::escape;
use super::{Chart, Current, Subject};
use crate::directive::{Body, Figure, Formatted, Grid};

/// A longer fraction is left out of a table, where it would say nothing to a reader.
const LONGEST_FRACTION: usize = 40;

/// `figure` is a calculator's curve, or the distribution of one result.
pub fn live_chart(figure: &Figure, current: Option<Current>) -> String {
    let (grid, is_spread) = (&figure.grid(), matches!(figure.body, Body::Distributions { .. }));
    let subject = Subject { figure, grid, current, is_named: is_spread };
    let Some(Chart { kind, html: drawing }) = subject.draw() else { return String::new() };
    let mut html = format!("<figure class=\"chart chart-{kind}\" data-chart>{drawing}");
    html.push_str("<div class=\"chart-foot\"><details><summary>As a table</summary>");
    write_table(&mut html, grid, is_spread, figure.rows_have_one_mean());
    html + "</details></div></figure>"
}

fn write_table(html: &mut String, grid: &Grid, is_spread: bool, with_means: bool) {
    let fraction =
        |cell: &Formatted| (!cell.approximate).then(|| cell.exact()).filter(|text| text.len() <= LONGEST_FRACTION);
    // The fractions of one distribution are all about as long, and long ones are slow to write.
    let has_fractions =
        is_spread && grid.rows.get(grid.rows.len() / 2).is_some_and(|row| fraction(row.cells[0]).is_some());
    html.push_str("<div class=\"scroll\" tabindex=\"0\"><table class=\"results\"><thead><tr>");
    let labels = grid.columns.iter().map(|column| if is_spread { "Chance" } else { &column.label });
    for label in [&*grid.corner].into_iter().chain(labels).chain(has_fractions.then_some("Exactly")) {
        let _ = write!(html, "<th scope=\"col\">{}</th>", escape(label));
    }
    html.push_str("</tr></thead><tbody>");
    for row in &grid.rows {
        let _ = write!(html, "<tr><th>{}</th>", escape(&row.head));
        for cell in &row.cells {
            let mean = cell.mean().filter(|_| with_means).map(|mean| format!(", mean {mean}")).unwrap_or_default();
            let _ = write!(html, "<td>{}{mean}</td>", escape(&cell.text));
        }
        if has_fractions {
            let _ = write!(html, "<td>{}</td>", fraction(row.cells[0]).unwrap_or_default());
        }
        html.push_str("</tr>");
    }
    html.push_str("</tbody></table></div>");
}
