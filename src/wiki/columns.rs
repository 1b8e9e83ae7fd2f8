//! Which columns of which data tables some expressions may read.
//!
//! Where it is not plain from the text which table a row is from, a field counts for each table that they reach.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formula::{Program, TableId, Uses, Value, identifier};

/// A table, and a column's place in it.
pub(crate) type Column = (TableId, usize);

/// What takes a look at a whole table to know, each found when it is first needed.
pub(crate) struct TableIndex<'p> {
    pub(crate) program: &'p Program,
    tables: FxHashMap<TableId, TableFacts>,
}

#[derive(Default)]
struct TableFacts {
    /// By the names that formulas use.
    columns: OnceLock<FxHashMap<String, usize>>,
    /// The labels in its cells, as such names.
    labels: OnceLock<FxHashSet<String>>,
}

impl<'p> TableIndex<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        Self { program, tables: program.tables().iter().map(|table| (table.id, TableFacts::default())).collect() }
    }

    /// `values` are those of the names around the expressions. Each table that is reached has its key column.
    pub(crate) fn columns(&self, uses: &[&Uses], values: &[Value]) -> BTreeSet<Column> {
        if self.tables.is_empty() {
            return BTreeSet::new();
        }
        let (formulas, mut tables) = self.program.reach(uses.iter().copied());
        let formulas = formulas.into_iter().map(|formula| &self.program.definition(formula).uses);
        let reads: Vec<_> = uses.iter().copied().chain(formulas).map(|uses| &uses.reads).collect();
        let mut labels: Vec<&Value> = Vec::new();
        for value in leaves(values) {
            match table_of(value) {
                Some(table) if !tables.contains(&table) => tables.push(table),
                Some(_) => {}
                None => labels.push(value),
            }
        }

        let mut columns = BTreeSet::from_iter(tables.iter().map(|&table| (table, 0)));
        for (known, name) in reads.iter().flat_map(|reads| &reads.fields) {
            let tables = if known.is_some() { known.as_slice() } else { &tables };
            columns.extend(tables.iter().filter_map(|&table| Some((table, *self.names(table).get(name)?))));
        }
        // `row[stat]` can read each column whose name is among the labels at hand.
        if !tables.is_empty() && reads.iter().any(|reads| reads.has_computed_field) {
            let written = names_of(reads.iter().flat_map(|reads| &reads.labels).chain(labels));
            let makes_labels = reads.iter().any(|reads| reads.makes_labels);
            let is_at_hand = |name: &String| {
                makes_labels || written.contains(name) || tables.iter().any(|&table| self.labels(table).contains(name))
            };
            for &table in &tables {
                let named = self.names(table).iter().filter(|(name, _)| is_at_hand(name));
                columns.extend(named.map(|(_, &column)| (table, column)));
            }
        }
        columns
    }

    fn names(&self, table: TableId) -> &FxHashMap<String, usize> {
        let names = || self.program.tables()[table].column_names().into_iter().zip(0..).collect();
        self.tables[&table].columns.get_or_init(names)
    }

    fn labels(&self, table: TableId) -> &FxHashSet<String> {
        let rows = self.program.tables()[table].rows().iter().filter_map(Value::contents);
        self.tables[&table].labels.get_or_init(|| names_of(rows.flat_map(|row| leaves(row.values()))))
    }
}

/// The columns of one table, in its order.
pub(crate) fn columns_of(columns: &BTreeSet<Column>, table: TableId) -> Vec<usize> {
    columns.range((table, 0)..(table, usize::MAX)).map(|&(_, column)| column).collect()
}

/// What lists and records hold, down to single values, tables and rows.
pub(super) fn leaves(values: &[Value]) -> impl Iterator<Item = &Value> {
    let mut pending = Vec::from_iter(values);
    std::iter::from_fn(move || {
        loop {
            let value = pending.pop()?;
            match value.contents().filter(|_| value.row().is_none()) {
                Some(contents) => pending.extend(contents.values()),
                None => return Some(value),
            }
        }
    })
}

/// Of a table, or of one of its rows.
pub(crate) fn table_of(value: &Value) -> Option<TableId> {
    if let Value::Table(table) = value { Some(table.id) } else { value.row().map(|row| row.table) }
}

fn names_of<'v>(values: impl Iterator<Item = &'v Value>) -> FxHashSet<String> {
    values.filter_map(Value::as_label).map(identifier).collect()
}
