//! Tables, and charts with the table of their data.

use serde::Serialize;
use tera::Context;

use super::Link;
use crate::chart::Chart;
use crate::directive::{Body, Figure, Formatted, Grid};
use crate::formula::Value;

#[derive(Serialize)]
struct Table<'a> {
    corner: &'a str,
    columns: Vec<Column<'a>>,
    rows: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Column<'a> {
    label: &'a str,
    expression: Option<&'a str>,
    /// Words are set flush left, and numbers flush right.
    words: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    head: &'a str,
    cells: Vec<Cell<'a>>,
}

#[derive(Serialize)]
struct Cell<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<String>,
    /// What a cell sorts by, where `exact` is no plain number.
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    words: bool,
}

pub(super) fn table(figure: &Figure, formulas: &[Link]) -> Context {
    context(figure, &figure.grid(), formulas, |formatted| {
        let exact = formatted.number().map(|_| formatted.exact());
        // A script cannot divide numbers of hundreds of digits.
        let unreadable = formatted.range.is_some() || exact.as_ref().is_some_and(|exact| exact.len() > 300);
        Cell { exact, order: formatted.number().filter(|_| unreadable), ..Cell::plain(formatted) }
    })
}

/// A chart's table is often long, so it leaves out the exact values. It adds the means that are drawn.
pub(super) fn chart(figure: &Figure, formulas: &[Link]) -> Context {
    let grid = figure.grid();
    let with_means = figure.rows_have_one_mean();
    let cell = |formatted| Cell { mean: Formatted::mean(formatted).filter(|_| with_means), ..Cell::plain(formatted) };
    let mut context = context(figure, &grid, formulas, cell);
    context.insert("chart", &Chart::draw(figure, &grid));
    context
}

fn context<'a>(
    figure: &Figure,
    grid: &'a Grid,
    formulas: &[Link],
    cell: impl Fn(&'a Formatted) -> Cell<'a>,
) -> Context {
    // The columns of a heat table are inputs, so they do not say what its cells are.
    let measure = match &figure.body {
        Body::Heat { line, .. } => Some(&line.label),
        _ => None,
    };
    let columns: Vec<Column> = (grid.columns.iter().enumerate())
        .map(|(place, column)| Column {
            label: &column.label,
            expression: column.line.filter(|_| measure.is_none()).map(|line| line.source.as_str()),
            words: grid.rows.iter().all(|row| matches!(row.cells[place].value, Value::Label(_) | Value::Bool(_))),
        })
        .collect();
    let rows = grid.rows.iter().map(|row| Row {
        head: &row.head,
        cells: row
            .cells
            .iter()
            .zip(&columns)
            .map(|(formatted, column)| Cell { words: column.words, ..cell(formatted) })
            .collect(),
    });
    let mut context = Context::new();
    context.insert("title", &figure.title);
    context.insert("measure", &measure);
    context.insert("table", &Table { corner: &grid.corner, rows: rows.collect(), columns });
    context.insert("formulas", formulas);
    context
}

impl<'a> Cell<'a> {
    fn plain(formatted: &'a Formatted) -> Self {
        Self { text: &formatted.text, exact: None, order: None, mean: None, words: false }
    }
}
