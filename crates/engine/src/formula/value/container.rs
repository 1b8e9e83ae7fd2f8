//! Values that hold other values: lists and records.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Value;
use super::arithmetic::handling_cost;
use super::columns::ColumnValues;
use super::error::EvalError;
use super::table::TableId;
use crate::diagnostic::{Cause, Suggestion, abridge};
use crate::distribution::cost::values as cost;

/// With the values of the lists and records inside it.
pub const MAX_ITEMS: usize = 100_000;
const MAX_DEPTH: u32 = 32;

/// A value of a data file, with its text where that is not how the value prints.
#[derive(Clone, Debug)]
pub struct Cell {
    pub value: Value,
    pub typed: Option<Box<str>>,
}

impl Cell {
    pub fn new(value: Value) -> Self {
        Self { value, typed: None }
    }

    pub fn typed(value: Value, text: &str) -> Self {
        let is_plain = matches!(value, Value::Int(_)) && !text.starts_with(['+', '0']) && !text.starts_with("-0");
        Self { typed: (!is_plain && text != "0").then(|| text.into()), value }
    }
}

/// Where a row stands: its table, and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId {
    pub table: TableId,
    pub position: usize,
}

/// What a list or record from a data file knows beyond its values. It plays no part in equality.
#[derive(Debug)]
struct DataOrigin {
    row: Option<RowId>,
    /// By ascending position.
    typed: Box<[(usize, Box<str>)]>,
}

/// What lists and records have in common.
#[derive(Debug)]
pub struct Contents {
    values: SmallVec<[Value; 3]>,
    hash: u64,
    size: u32,
    /// The steps that long labels and numbers inside it add to a comparison.
    bulk: u32,
    depth: u32,
    origin: Option<Box<DataOrigin>>,
}

impl Contents {
    #[inline]
    fn new(values: SmallVec<[Value; 3]>) -> Self {
        let (mut size, mut depth) = (u32::try_from(values.len()).unwrap_or(u32::MAX), 1);
        // What a data file holds is shared, and is bounded by the file's own limits.
        for inner in values.iter().filter_map(Value::contents).filter(|inner| inner.origin.is_none()) {
            size = size.saturating_add(inner.size);
            depth = depth.max(inner.depth + 1);
        }
        let bulk = u32::try_from(values.iter().map(bulk).sum::<u64>()).unwrap_or(u32::MAX);
        Self { hash: FxBuildHasher.hash_one(&values[..]), values, size, bulk, depth, origin: None }
    }

    fn of_cells(cells: Vec<Cell>, row: Option<RowId>) -> Self {
        let (mut values, mut typed) = (SmallVec::with_capacity(cells.len()), Vec::new());
        for (position, cell) in cells.into_iter().enumerate() {
            values.push(cell.value);
            typed.extend(cell.typed.map(|text| (position, text)));
        }
        Self { origin: Some(Box::new(DataOrigin { row, typed: typed.into() })), bulk: 0, ..Self::new(values) }
    }

    #[inline]
    fn within_limits(self) -> Result<Self, EvalError> {
        if self.size as usize > MAX_ITEMS || self.depth > MAX_DEPTH { Err(too_large()) } else { Ok(self) }
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The number of values, with those of the lists and records inside.
    pub fn size(&self) -> u64 {
        self.size.into()
    }

    /// The steps to compare or to hash it.
    pub fn handling_cost(&self) -> u64 {
        cost::INNER_VALUE * self.size() + u64::from(self.bulk)
    }

    /// The memory that a distribution keeps alive by holding this.
    pub fn bytes(&self) -> u64 {
        if self.origin.is_some() { 0 } else { 64 + 16 * self.values.len() as u64 }
    }

    /// The cell at a position, as it was read.
    pub fn cell(&self, position: usize) -> Cell {
        let typed = self.origin.as_ref().and_then(|origin| {
            let at = origin.typed.binary_search_by_key(&position, |entry| entry.0).ok()?;
            Some(origin.typed[at].1.clone())
        });
        Cell { value: self.values[position].clone(), typed }
    }

    /// How a number or a bool of a data file shows.
    pub fn typed(&self, position: usize) -> Option<String> {
        self.origin.as_ref()?;
        match self.cell(position) {
            Cell { value: Value::Bool(truth), .. } => Some(if truth { "Yes" } else { "No" }.to_owned()),
            Cell { typed: Some(text), .. } => Some(text.into()),
            Cell { value, typed: None } => value.numeric().map(|_| value.to_string()),
        }
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.hash == other.hash && self.values == other.values)
    }
}

/// What a value costs a container beyond its place there.
#[inline]
fn bulk(value: &Value) -> u64 {
    /// An ordinary label or ratio is paid for by its place.
    const ORDINARY: u64 = 250;
    value.contents().map_or_else(|| handling_cost(value).saturating_sub(ORDINARY), |inner| inner.bulk.into())
}

/// The steps to make a list or a record.
#[inline]
pub fn making_cost(values: &[Value]) -> u64 {
    cost::container(values.len()) + values.iter().filter(|value| value.is_plain()).map(bulk).sum::<u64>()
}

pub fn too_large() -> EvalError {
    EvalError::new(format!("this list passes the limit of {MAX_ITEMS} items, {MAX_DEPTH} deep"))
        .with_cause(Cause::SizeLimit)
}

#[derive(Debug)]
pub struct List(pub(super) Contents);

impl List {
    pub fn items(&self) -> &[Value] {
        &self.0.values
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }
}

/// A field's name, with a hash that makes it quick to find.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldName {
    hash: u64,
    text: Arc<str>,
}

impl FieldName {
    pub fn new(text: &str) -> Self {
        Self { hash: FxBuildHasher.hash_one(text), text: text.into() }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

/// The names of a record's fields, in alphabetical order. Many records share one.
#[derive(Debug)]
pub struct Shape {
    names: Box<[FieldName]>,
    /// The data table whose rows have this shape.
    table: Option<String>,
    /// For each of that table's fields, made when it is first compared.
    summaries: Box<[OnceLock<ColumnValues>]>,
}

impl PartialEq for Shape {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other)
    }
}

impl Shape {
    /// Also gives, for each name as it was listed, its position in the shape. No name may repeat.
    pub fn new(names: &[&str], table: Option<&str>) -> (Arc<Self>, Vec<usize>) {
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by_cached_key(|&listed| (names[listed].to_lowercase(), names[listed]));
        let mut positions = vec![0; names.len()];
        for (position, &listed) in order.iter().enumerate() {
            positions[listed] = position;
        }
        let summaries = names.iter().filter(|_| table.is_some()).map(|_| OnceLock::new()).collect();
        let names = order.into_iter().map(|listed| FieldName::new(names[listed])).collect();
        (Arc::new(Self { names, table: table.map(str::to_owned), summaries }), positions)
    }

    pub(super) fn summary(&self, field: usize) -> &OnceLock<ColumnValues> {
        &self.summaries[field]
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names.iter().map(FieldName::as_str)
    }

    #[inline]
    pub fn find(&self, name: &FieldName) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    #[inline]
    pub fn position(&self, name: &FieldName) -> Result<usize, EvalError> {
        self.find(name).or_else(|| self.find_column(name.as_str())).ok_or_else(|| self.missing(name.as_str()))
    }

    /// The one column that has a name in another letter case, as a spreadsheet's header often does.
    #[cold]
    fn find_column(&self, name: &str) -> Option<usize> {
        let lower = self.table.as_ref().map(|_| name.to_lowercase())?;
        let mut found = self.names().enumerate().filter(|(_, own)| own.to_lowercase() == lower);
        found.next().filter(|_| found.next().is_none()).map(|(position, _)| position)
    }

    #[cold]
    fn missing(&self, name: &str) -> EvalError {
        let (message, noun) = match &self.table {
            Some(table) => (format!("the table `{table}` has no column `{}`", abridge(name)), "columns"),
            None => (format!("this record has no field `{}`", abridge(name)), "fields"),
        };
        let listed = format!("its {noun} are {}", self.names().take(20).collect::<Vec<_>>().join(", "));
        EvalError::new(message).help(listed).suggest(Suggestion::nearest(name, self.names()))
    }

    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.names == other.names
    }

    pub(super) fn order(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self, other) { Ordering::Equal } else { self.names().cmp(other.names()) }
    }
}

#[derive(Debug)]
pub struct Record {
    shape: Arc<Shape>,
    pub(super) contents: Contents,
}

impl Record {
    pub fn shape(&self) -> &Arc<Shape> {
        &self.shape
    }

    /// In the order of the shape.
    pub fn values(&self) -> &[Value] {
        &self.contents.values
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.shape.names().zip(self.values())
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.fields().find(|field| field.0 == name).map(|field| field.1)
    }

    /// Whether a field is a cell that was typed with `%`.
    pub fn is_percentage(&self, field: usize) -> bool {
        self.contents.cell(field).typed.is_some_and(|text| text.ends_with('%'))
    }

    /// Where it stands, if it is a row of a data table.
    pub fn row(&self) -> Option<RowId> {
        self.contents.origin.as_ref()?.row
    }

    #[inline]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.contents.is_same(&other.contents) && self.shape.is_same(&other.shape)
    }
}

impl Value {
    pub fn list(items: impl IntoIterator<Item = Self>) -> Result<Self, EvalError> {
        Self::list_of(items.into_iter().collect())
    }

    /// As `list`, without copying the items.
    pub fn list_of(items: Vec<Self>) -> Result<Self, EvalError> {
        Ok(Self::List(Arc::new(List(Contents::new(SmallVec::from_vec(items)).within_limits()?))))
    }

    /// `values` are in the order of the shape.
    #[inline]
    pub fn record(shape: &Arc<Shape>, values: impl IntoIterator<Item = Self>) -> Result<Self, EvalError> {
        let contents = Contents::new(values.into_iter().collect()).within_limits()?;
        Ok(Self::Record(Arc::new(Record { shape: shape.clone(), contents })))
    }

    /// A list in a data file.
    pub fn list_of_cells(cells: Vec<Cell>) -> Self {
        Self::List(Arc::new(List(Contents::of_cells(cells, None))))
    }

    /// A record in a data file. `positions` came with the shape, and the cells are in the order of its names.
    pub fn record_of_cells(
        (shape, positions): &(Arc<Shape>, Vec<usize>),
        cells: Vec<Cell>,
        row: Option<RowId>,
    ) -> Self {
        let mut placed = vec![Cell::new(Self::Int(0)); positions.len()];
        for (&position, cell) in positions.iter().zip(cells) {
            placed[position] = cell;
        }
        Self::Record(Arc::new(Record { shape: shape.clone(), contents: Contents::of_cells(placed, row) }))
    }

    #[inline]
    pub fn contents(&self) -> Option<&Contents> {
        match self {
            Self::List(list) => Some(&list.0),
            Self::Record(record) => Some(&record.contents),
            Self::Bool(_) | Self::Int(_) | Self::Ratio(_) | Self::Chance(_) | Self::Float(_) | Self::Double(_) => None,
            Self::Label(_) | Self::Table(_) => None,
        }
    }
}
