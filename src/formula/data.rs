//! Values that hold other values: lists, data tables and their rows.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::error::{EvalError, quote};
use super::{Value, operand};
use crate::diagnostic::{Span, did_you_mean};

/// With the items of the lists inside it.
const MAX_LIST_ITEMS: usize = 100_000;
const MAX_LIST_DEPTH: usize = 32;

/// A data table as it was read. Column 0 holds the keys.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) name: String,
    pub(crate) game: String,
    pub(crate) span: Span,
    pub(crate) columns: Vec<String>,
    pub(crate) rows: Vec<Vec<Value>>,
}

/// The name under which formulas know a folder, a file or a column.
pub(crate) fn identifier(name: &str) -> String {
    name.replace(['-', ' '], "_")
}

#[derive(Debug)]
pub(crate) struct List {
    pub(super) items: Vec<Value>,
    pub(super) hash: u64,
    size: usize,
    depth: usize,
}

pub(super) fn list(items: Vec<Value>) -> Result<Value, EvalError> {
    let (mut size, mut depth) = (items.len(), 1);
    for item in &items {
        if let Value::List(inner) = item {
            size = size.saturating_add(inner.size);
            depth = depth.max(inner.depth + 1);
        }
    }
    if size > MAX_LIST_ITEMS || depth > MAX_LIST_DEPTH {
        return Err(EvalError::new(format!(
            "this list passes the limit of {MAX_LIST_ITEMS} items, {MAX_LIST_DEPTH} deep"
        )));
    }
    Ok(Value::List(Arc::new(List { hash: FxBuildHasher.hash_one(&items), items, size, depth })))
}

#[derive(Debug)]
pub(super) struct Header {
    /// The table's place in the program.
    pub(super) index: usize,
    pub(super) name: String,
    columns: Vec<String>,
    positions: FxHashMap<String, usize>,
}

impl Header {
    pub(super) fn column(&self, name: &str) -> Result<usize, EvalError> {
        let position = self.positions.get(name).or_else(|| self.positions.get(&identifier(name)));
        position.copied().ok_or_else(|| {
            let listed = || format!("its columns are {}", self.columns[..self.columns.len().min(20)].join(", "));
            EvalError::new(format!("the table `{}` has no column `{name}`", self.name))
                .help(did_you_mean(name, self.columns.iter().map(String::as_str)).unwrap_or_else(listed))
        })
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    pub(super) header: Arc<Header>,
    position: usize,
    pub(super) cells: Vec<Value>,
}

impl Row {
    pub(super) fn place(&self) -> (usize, usize) {
        (self.header.index, self.position)
    }
}

/// A data table as formulas read it.
#[derive(Debug)]
pub(crate) struct KeyedTable {
    pub(super) header: Arc<Header>,
    pub(super) keys: Vec<Value>,
    rows: FxHashMap<Value, Arc<Row>>,
}

impl KeyedTable {
    pub(super) fn new(index: usize, table: &Table) -> Self {
        let columns: Vec<_> = table.columns.iter().map(|name| identifier(name)).collect();
        let positions = columns.iter().cloned().zip(0..).collect();
        let header = Arc::new(Header { index, name: table.name.clone(), columns, positions });
        let (mut keys, mut rows) = (Vec::new(), FxHashMap::default());
        for (position, cells) in table.rows.iter().enumerate() {
            let mut cells = cells.clone();
            cells.resize_with(table.columns.len().max(1), || Value::label(""));
            keys.push(cells[0].clone());
            rows.insert(cells[0].canonical(), Arc::new(Row { header: header.clone(), position, cells }));
        }
        Self { header, keys, rows }
    }

    pub(super) fn row(&self, key: &Value) -> Result<&Arc<Row>, EvalError> {
        self.rows.get(&key.canonical()).ok_or_else(|| {
            EvalError::new(format!("the table `{}` has no row {}", self.header.name, quote(key)))
                .maybe_help(nearest_label(key, &self.keys))
        })
    }
}

pub(super) fn nearest_label(typed: &Value, choices: &[Value]) -> Option<String> {
    let labels = choices.iter().filter_map(|choice| match choice {
        Value::Label(text) => Some(text.as_str()),
        _ => None,
    });
    did_you_mean(&typed.to_string(), labels)
}

/// A list's item, a table's row or a row's cell.
pub(super) fn index(container: &Value, key: &Value) -> Result<Value, EvalError> {
    match (container, key) {
        (Value::Table(table), _) => Ok(Value::Row(table.row(key)?.clone())),
        (Value::Row(row), Value::Label(column)) => Ok(row.cells[row.header.column(column)?].clone()),
        (Value::List(list), _) => Ok(list.items[position(key, list.items.len())?].clone()),
        _ => Err(EvalError::new(format!("{} is {}, so it has no {}", quote(container), container.kind(), quote(key)))),
    }
}

pub(super) fn position(index: &Value, length: usize) -> Result<usize, EvalError> {
    let index = operand::whole(index, "an index")?;
    usize::try_from(index).ok().filter(|&at| at < length).ok_or_else(|| {
        EvalError::new(format!("the index {index} is outside this list of {length}")).help("a list starts at 0")
    })
}
