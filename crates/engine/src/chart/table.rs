//! The table under a chart, which is its text alternative and what `chart.js` reads out.

use super::Subject;
use super::text::push_escaped;
use crate::directive::{Body, Formatted};

/// A longer fraction is left out of a table, where it would say nothing to a reader.
const LONGEST_FRACTION: usize = 40;

/// It adds the means that are drawn. Only the chances of one result, a spread, also get their exact values.
pub(super) fn table(&Subject { figure, grid, is_spread, words, .. }: &Subject) -> String {
    let fraction =
        |cell: &Formatted| (!cell.approximate).then(|| cell.exact()).filter(|text| text.len() <= LONGEST_FRACTION);
    // The fractions of one distribution are all about as long, and long ones are slow to write.
    let has_fractions =
        is_spread && grid.rows.get(grid.rows.len() / 2).is_some_and(|row| fraction(row.cells[0]).is_some());
    let with_means = figure.rows_have_one_mean();
    let mut html = String::from("<div class=\"scroll\" tabindex=\"0\"><table class=\"results\">");
    // The columns of a heat map are inputs, so they do not say what its cells are.
    if let Body::Heat { line, .. } = &figure.body {
        push_element(&mut html, "<caption>", &line.label, "</caption>");
    }
    html.push_str("<thead><tr>");
    let labels = grid.columns.iter().map(|column| if is_spread { words.get("chart.chance") } else { &column.label });
    for label in [&*grid.corner].into_iter().chain(labels).chain(has_fractions.then(|| words.get("working.exactly"))) {
        push_element(&mut html, "<th scope=\"col\">", label, "</th>");
    }
    html.push_str("</tr></thead><tbody>");
    for row in &grid.rows {
        push_element(&mut html, "<tr><th>", &row.head.shown(words), "</th>");
        for cell in &row.cells {
            let text = cell.shown(words);
            let with_mean =
                |mean: String| words.fill("chart.with_mean", &[("range", &text), ("mean", &words.number(&mean))]);
            let mean = cell.mean().filter(|_| with_means).map(with_mean);
            push_element(&mut html, "<td>", mean.as_deref().unwrap_or(&text), "</td>");
        }
        if has_fractions {
            push_element(&mut html, "<td>", &fraction(row.cells[0]).unwrap_or_default(), "</td>");
        }
        html.push_str("</tr>");
    }
    html + "</tbody></table></div>"
}

fn push_element(html: &mut String, open: &str, text: &str, close: &str) {
    html.push_str(open);
    push_escaped(html, text);
    html.push_str(close);
}
