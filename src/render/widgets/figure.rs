//! Tables, and charts with the table of their data.

use std::borrow::Cow;

use serde::Serialize;
use tera::Context;

use super::markup::Piece;
use super::{FormulaLink, Widgets};
use crate::chart::Chart;
use crate::directive::{Body, Figure, Formatted, GridRow, SortOrder};
use crate::formula::Value;

const LONGEST_IN_NARROW_COLUMN: usize = 40;

#[derive(Default, Serialize)]
struct ColumnHeading<'a> {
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
struct TableCell<'a> {
    text: Cow<'a, str>,
    /// What it sorts by in place of `text`, so that the order is the same in every language.
    #[serde(skip_serializing_if = "Option::is_none")]
    plain: Option<&'a str>,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    words: bool,
}

impl Widgets<'_> {
    /// The first cell of each row heads it, which without `has_heads` is that of the first line.
    pub(super) fn table(&self, figure: &Figure, formulas: &[FormulaLink]) -> Context {
        let grid = figure.grid(&self.theme.words);
        // The columns of a heat table are inputs, so they do not say what its cells are.
        let measure = if let Body::Heat { line, .. } = &figure.body { Some(&line.label) } else { None };
        let mut columns: Vec<ColumnHeading> = (grid.columns.iter().enumerate())
            .map(|(place, column)| ColumnHeading {
                label: &column.label,
                expression: column.line.filter(|_| measure.is_none()).map(|line| line.source.as_str()),
                words: grid.rows.iter().all(|row| matches!(row.cells[place].value, Value::Label(_) | Value::Bool(_))),
                is_wide: grid.rows.iter().any(|row| row.cells[place].text.len() > LONGEST_IN_NARROW_COLUMN),
                is_unsortable: false,
            })
            .collect();
        let mut rows: Vec<Vec<TableCell>> = (grid.rows.iter())
            .map(|row| {
                let cells = row.cells.iter().zip(&columns).map(|(result, column)| self.cell(result, column.words));
                figure.has_heads.then(|| self.head(row, figure)).into_iter().chain(cells).collect()
            })
            .collect();
        if figure.has_heads {
            columns.insert(0, ColumnHeading { label: &grid.corner, ..ColumnHeading::default() });
        }
        order_labels(&mut columns, &mut rows);
        let mut context = context(figure, formulas);
        context.insert("measure", &measure);
        context.insert("columns", &columns);
        context.insert("rows", &rows);
        context.insert("notes", &Vec::from_iter(figure.notes.iter().map(|note| note.shown(&self.theme.words))));
        context
    }

    pub(super) fn chart(&self, figure: &Figure, formulas: &[FormulaLink]) -> Context {
        let mut context = context(figure, formulas);
        context.insert("chart", &Chart::draw(figure, &self.theme.words));
        context
    }

    fn cell<'a>(&self, formatted: &'a Formatted, words: bool) -> TableCell<'a> {
        let number = formatted.number();
        let exact = number.map(|_| formatted.exact());
        // A script cannot divide numbers of hundreds of digits.
        let unreadable = formatted.is_random_number() || exact.as_ref().is_some_and(|exact| exact.len() > 300);
        let (order, label) = (number.filter(|_| unreadable), number.is_none().then(|| formatted.value.clone()));
        let (text, sorts_by_text) =
            (formatted.shown(&self.theme.words), matches!(formatted.value, Value::Label(_) | Value::Bool(_)));
        let plain = Some(&*formatted.text).filter(|plain| sorts_by_text && *plain != text);
        TableCell { text, plain, pieces: self.pieces(formatted, false), exact, order, label, words }
    }

    fn head<'a>(&self, GridRow { head, link, order, .. }: &'a GridRow, figure: &Figure) -> TableCell<'a> {
        let text = head.shown(&self.theme.words);
        let pieces =
            link.and_then(self.place.link).map(|href| Piece::link(text.to_string(), href)).into_iter().collect();
        let label = order.is_none().then(|| Value::label(head));
        let order = order.filter(|_| figure.thousands.is_some());
        TableCell {
            plain: Some(&**head).filter(|plain| *plain != text),
            text,
            pieces,
            order,
            label,
            ..TableCell::default()
        }
    }
}

/// Tells the browser what number or date each label is, so that it sorts them as `sort` does.
fn order_labels(columns: &mut [ColumnHeading], rows: &mut [Vec<TableCell>]) {
    for (place, column) in columns.iter_mut().enumerate() {
        let order = SortOrder::of(rows.iter().filter_map(|row| row[place].label.as_ref())).ok();
        column.is_unsortable = order.is_none();
        for cell in rows.iter_mut().map(|row| &mut row[place]) {
            cell.order = cell.order.or_else(|| order?.number_of_label(cell.label.as_ref()?));
        }
    }
}

fn context(figure: &Figure, formulas: &[FormulaLink]) -> Context {
    let mut context = Context::new();
    context.insert("title", &figure.title);
    context.insert("formulas", formulas);
    context
}
