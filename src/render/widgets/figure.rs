//! Tables, and charts with the table of their data.

use serde::Serialize;
use tera::Context;

use super::markup::Piece;
use super::{FormulaLink, Widgets};
use crate::chart::Chart;
use crate::directive::{Body, Figure, Formatted, Grid, GridRow, SortOrder};
use crate::formula::Value;

const LONGEST_IN_NARROW_COLUMN: usize = 40;

/// The first cell of each row heads it.
#[derive(Serialize)]
struct TableView<'a> {
    columns: Vec<Heading<'a>>,
    rows: Vec<Vec<Cell<'a>>>,
}

#[derive(Default, Serialize)]
struct Heading<'a> {
    label: &'a str,
    expression: Option<&'a str>,
    /// Words are set flush left, and numbers flush right.
    words: bool,
    /// Whether it holds sentences, which a narrow column would make very tall.
    is_wide: bool,
    /// Whether it holds dates whose day and month could be swapped, so that no order is sure to be right.
    is_unsortable: bool,
}

#[derive(Default, Serialize)]
struct Cell<'a> {
    text: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pieces: Vec<Piece>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<String>,
    /// What a cell sorts by, where neither `exact` nor its text is a plain number.
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<f64>,
    /// Its value, unless that is a number.
    #[serde(skip)]
    label: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    words: bool,
}

impl Widgets<'_> {
    pub(super) fn table(&self, figure: &Figure, formulas: &[FormulaLink]) -> Context {
        let grid = figure.grid();
        let mut table = view(figure, &grid, figure.has_heads.then_some(&|row| self.head(row, figure)), |formatted| {
            let exact = formatted.number().map(|_| formatted.exact());
            // A script cannot divide numbers of hundreds of digits.
            let unreadable = formatted.is_random_number() || exact.as_ref().is_some_and(|exact| exact.len() > 300);
            let (pieces, order) = (self.pieces(formatted, false), formatted.number().filter(|_| unreadable));
            let label = formatted.number().is_none().then(|| formatted.value.clone());
            Cell { text: &formatted.text, pieces, exact, order, label, ..Cell::default() }
        });
        table.order_labels();
        context(figure, &table, formulas)
    }

    fn head<'a>(&self, GridRow { head, link, order, .. }: &'a GridRow, figure: &Figure) -> Cell<'a> {
        let pieces = link.and_then(self.place.link).map(|href| Piece::link(head.clone(), href)).into_iter().collect();
        let label = order.is_none().then(|| Value::label(head));
        Cell { text: head, pieces, order: order.filter(|_| figure.thousands.is_some()), label, ..Cell::default() }
    }
}

impl TableView<'_> {
    /// Tells the browser what number or date each label is, so that it sorts them as `sort` does.
    fn order_labels(&mut self) {
        for (place, column) in self.columns.iter_mut().enumerate() {
            let order = SortOrder::of(self.rows.iter().filter_map(|row| row[place].label.as_ref())).ok();
            column.is_unsortable = order.is_none();
            for cell in self.rows.iter_mut().map(|row| &mut row[place]) {
                cell.order = cell.order.or_else(|| order?.number_of_label(cell.label.as_ref()?));
            }
        }
    }
}

/// A chart's table is often long, so it leaves out the exact values. It adds the means that are drawn.
pub(super) fn chart(figure: &Figure, formulas: &[FormulaLink]) -> Context {
    let grid = figure.grid();
    let with_means = figure.rows_have_one_mean();
    let table = view(figure, &grid, Some(&|row| Cell { text: &row.head, ..Cell::default() }), |formatted| Cell {
        text: &formatted.text,
        mean: formatted.mean().filter(|_| with_means),
        ..Cell::default()
    });
    let mut context = context(figure, &table, formulas);
    context.insert("chart", &Chart::draw(figure, &grid));
    context
}

/// Without `head`, the first column heads the rows.
fn view<'a>(
    figure: &Figure,
    grid: &'a Grid,
    head: Option<&dyn Fn(&'a GridRow) -> Cell<'a>>,
    cell: impl Fn(&'a Formatted) -> Cell<'a>,
) -> TableView<'a> {
    let mut columns: Vec<Heading> = (grid.columns.iter().enumerate())
        .map(|(place, column)| Heading {
            label: &column.label,
            expression: column.line.filter(|_| measure(figure).is_none()).map(|line| line.source.as_str()),
            words: grid.rows.iter().all(|row| matches!(row.cells[place].value, Value::Label(_) | Value::Bool(_))),
            is_wide: grid.rows.iter().any(|row| row.cells[place].text.len() > LONGEST_IN_NARROW_COLUMN),
            is_unsortable: false,
        })
        .collect();
    let cells = |row: &'a GridRow| {
        let cells = row.cells.iter().zip(&columns).map(|(result, column)| Cell { words: column.words, ..cell(result) });
        head.map(|head| head(row)).into_iter().chain(cells).collect()
    };
    let rows = grid.rows.iter().map(cells).collect();
    if head.is_some() {
        columns.insert(0, Heading { label: &grid.corner, words: true, ..Heading::default() });
    }
    TableView { columns, rows }
}

/// The columns of a heat table are inputs, so they do not say what its cells are.
fn measure(figure: &Figure) -> Option<&str> {
    if let Body::Heat { line, .. } = &figure.body { Some(&line.label) } else { None }
}

fn context(figure: &Figure, table: &TableView, formulas: &[FormulaLink]) -> Context {
    let mut context = Context::new();
    context.insert("title", &figure.title);
    context.insert("measure", &measure(figure));
    context.insert("table", table);
    context.insert("notes", &figure.notes);
    context.insert("formulas", formulas);
    context
}
