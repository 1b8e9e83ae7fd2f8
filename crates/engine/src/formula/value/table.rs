//! Data tables as formulas read them: rows by position, by key, and by the value in a column.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Value;
use super::container::{Cell, FieldName, RowId, Shape};
use super::error::{EvalError, nearest_label, quote};
use crate::diagnostic::{Diagnostic, Span};
use crate::hash::{fingerprint, id_of};

/// A data table as it was read. Column 0 holds the keys, and every row has a cell for each column.
#[derive(Clone, Debug, Default)]
pub struct TableData {
    pub name: String,
    pub game: String,
    /// The version of the game from which it replaces the table of the same name.
    pub since: Option<String>,
    /// What is wrong with it, to be reported when something names it.
    pub error: Option<Diagnostic>,
    pub span: Span,
    pub columns: Vec<String>,
    pub rows: Vec<(Span, Vec<Cell>)>,
}

/// Follows from a table's game, name and version, so it outlasts an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(u64);

/// The name under which formulas know a folder, a file or a column.
pub fn identifier(name: &str) -> String {
    name.replace(|c: char| c == '-' || c.is_whitespace(), "_")
}

/// The positions of the rows that have each value.
type Index = FxHashMap<Value, SmallVec<[u32; 2]>>;

/// What takes a look at a whole column to know.
#[derive(Clone, Debug)]
struct ColumnSummary {
    fingerprint: u64,
    has_only_labels: bool,
    has_words: bool,
}

#[derive(Debug)]
pub struct Table {
    pub id: TableId,
    pub name: String,
    pub game: String,
    pub since: Option<String>,
    pub error: Option<Diagnostic>,
    pub span: Span,
    /// As they were written, in the file's order.
    pub columns: Vec<String>,
    shape: Arc<Shape>,
    /// The field of each column.
    fields: Vec<usize>,
    rows: Vec<Value>,
    row_spans: Vec<Span>,
    /// By field, each made when it is first asked.
    indexes: Vec<OnceLock<Index>>,
    /// By column, likewise.
    summaries: Vec<OnceLock<ColumnSummary>>,
    keys: OnceLock<Result<Arc<[Value]>, EvalError>>,
}

impl Table {
    pub fn new(data: TableData) -> Self {
        let TableData { name, game, since, error, span, mut columns, rows } = data;
        let id = TableId(id_of(&[&game, &name, since.as_deref().unwrap_or_default()]));
        columns.resize(columns.len().max(1), String::new());
        let names = field_names(&columns);
        let layout = Shape::new(&names.iter().map(String::as_str).collect::<Vec<_>>(), Some(&name));
        let (row_spans, rows) = (rows.into_iter().enumerate())
            .map(|(position, (span, cells))| {
                (span, Value::record_of_cells(&layout, cells, Some(RowId { table: id, position })))
            })
            .unzip();
        let (shape, fields) = layout;
        let (indexes, keys) = (vec![OnceLock::new(); fields.len()], OnceLock::new());
        Self {
            summaries: vec![OnceLock::new(); fields.len()],
            id,
            name,
            game,
            since,
            error,
            span,
            columns,
            shape,
            fields,
            rows,
            row_spans,
            indexes,
            keys,
        }
    }

    /// Records, in the file's order.
    pub fn rows(&self) -> &[Value] {
        &self.rows
    }

    pub fn row_span(&self, row: usize) -> Span {
        self.row_spans[row]
    }

    /// What formulas call the columns, in the file's order.
    pub fn column_names(&self) -> Vec<String> {
        field_names(&self.columns)
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The place of the key column in the shape.
    pub fn key_field(&self) -> usize {
        self.fields[0]
    }

    fn contents(&self, row: usize) -> &super::container::Contents {
        self.rows[row].contents().expect("a row is a record")
    }

    pub fn cell(&self, row: usize, column: usize) -> &Value {
        &self.contents(row).values()[self.fields[column]]
    }

    /// A number as it was typed, or a bool as Yes or No.
    pub fn typed(&self, row: usize, column: usize) -> Option<String> {
        self.contents(row).typed(self.fields[column])
    }

    /// A row's cells as they were read.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = Cell> {
        self.fields.iter().map(move |&field| self.contents(row).cell(field))
    }

    /// Of a column's cells in some rows, or in all: their values, types and spelling.
    pub fn fingerprint(&self, column: usize, rows: Option<&[usize]>) -> u64 {
        rows.map_or_else(|| self.summary(column).fingerprint, |rows| self.hash_cells(column, rows.iter().copied()))
    }

    /// Of all that a formula can learn from the table, or from one of its rows. A comparison with a row's cell is
    /// checked against the words of its whole column.
    pub fn fingerprint_as_read(&self, row: Option<usize>) -> u64 {
        let rows = |column| row.as_ref().filter(|_| !self.summary(column).has_words).map(std::slice::from_ref);
        let columns: Vec<_> = (0..self.columns.len()).map(|column| self.fingerprint(column, rows(column))).collect();
        fingerprint((self.id, &self.columns, row, columns))
    }

    pub fn has_only_label_keys(&self) -> bool {
        self.summary(0).has_only_labels
    }

    fn summary(&self, column: usize) -> &ColumnSummary {
        let cells = || (0..self.rows.len()).map(|row| self.cell(row, column));
        self.summaries[column].get_or_init(|| ColumnSummary {
            fingerprint: self.hash_cells(column, 0..self.rows.len()),
            has_words: cells().any(|cell| cell.as_label().is_some() && !cell.is_blank()),
            has_only_labels: cells().all(|cell| cell.as_label().is_some()),
        })
    }

    fn hash_cells(&self, column: usize, rows: impl Iterator<Item = usize>) -> u64 {
        let cells = rows.map(|row| self.contents(row).cell(self.fields[column]));
        cells.fold(0, |earlier, Cell { value, typed }| fingerprint((earlier, value.kind(), value, typed)))
    }

    /// Whether it is a column whose cells may cite a game's code.
    pub fn is_source(&self, column: usize) -> bool {
        self.columns[column].eq_ignore_ascii_case("source")
    }

    /// A row's key as a page shows it.
    pub fn key_text(&self, row: usize) -> String {
        self.typed(row, 0).unwrap_or_else(|| self.cell(row, 0).to_string())
    }

    fn rows_with(&self, field: usize, value: &Value) -> &[u32] {
        let index = self.indexes[field].get_or_init(|| {
            let mut index = Index::default();
            for row in 0..self.rows.len() {
                index.entry(self.contents(row).values()[field].canonical_number()).or_default().push(row as u32);
            }
            index
        });
        index.get(&value.canonical_number()).map_or(&[], |rows| rows)
    }

    /// The rows whose `column` equals `value`, or nothing where only a look at each row can tell.
    pub fn rows_where(&self, column: &FieldName, value: &Value) -> Option<&[u32]> {
        // A larger int may equal a float by rounding.
        let is_exact = matches!(value, Value::Label(_)) || value.int().is_some_and(|int| int.unsigned_abs() < 1 << 24);
        Some(self.rows_with(self.shape.position(column).ok().filter(|_| is_exact)?, value))
    }

    /// The rows with a key. A label also finds the number that was typed so, which tells `1.1` from `1.10`.
    pub fn rows_of_key(&self, key: &Value) -> SmallVec<[u32; 2]> {
        let rows = self.rows_with(self.fields[0], key);
        if let (Value::Label(text), []) = (key, rows)
            && let Some(number) = Value::literal(text)
        {
            let equal = self.rows_with(self.fields[0], &number).iter().copied();
            return equal.filter(|&row| self.typed(row as usize, 0).as_deref() == Some(text)).collect();
        }
        rows.into()
    }

    /// The position of the one row that has a key.
    pub fn position(&self, key: &Value) -> Result<usize, EvalError> {
        match self.rows_of_key(key)[..] {
            _ if key.is_blank() => Err(super::operand::unexpected(key, "a key")),
            [row] => Ok(row as usize),
            [] => Err(EvalError::new(format!("the table `{}` has no row {}", self.name, quote(key)))
                .suggest(nearest_label(key, (0..self.rows.len()).map(|row| self.cell(row, 0))))),
            [first, second, ..] => Err(self.repeated_key(first as usize, second as usize)),
        }
    }

    fn repeated_key(&self, first: usize, second: usize) -> EvalError {
        let (key, other) = (self.key_text(first), self.key_text(second));
        let error = if key == other {
            let column = &self.column_names()[0];
            EvalError::new(format!("the key {} is repeated in the table `{}`", quote(self.cell(first, 0)), self.name))
                .help(format!("take all its rows with `for row in {} if row.{column} == …`", self.name))
        } else {
            EvalError::new(format!("this number fits the keys `{key}` and `{other}` of the table `{}`", self.name))
                .help(format!("write the key as a label, as in `{}[\"{other}\"]`", self.name))
        };
        error.related(self.row_spans[second], "the second row with this key")
    }

    /// For each row, a value that finds it and no other.
    pub fn keys(&self) -> Result<Arc<[Value]>, EvalError> {
        let key = |row: usize| {
            let mut key = self.cell(row, 0).clone();
            if key.is_blank() {
                let message = format!("the table `{}` has a row without a key", self.name);
                return Err(EvalError::new(message).related(self.row_spans[row], "this row"));
            } else if key.numeric().is_some() && self.rows_of_key(&key).len() > 1 {
                key = self
                    .typed(row, 0)
                    .filter(|_| !matches!(key, Value::Bool(_)))
                    .map_or(key, |text| Value::label(&text));
            }
            self.position(&key).map(|_| key)
        };
        self.keys.get_or_init(|| (0..self.rows.len()).map(key).collect()).clone()
    }
}

/// An unnamed key column is `key`, unless another is.
fn field_names(columns: &[String]) -> Vec<String> {
    let mut names: Vec<_> = columns.iter().map(|column| identifier(column)).collect();
    if names[0].is_empty() && !names.iter().any(|name| name == "key") {
        names[0] = "key".to_owned();
    }
    names
}
