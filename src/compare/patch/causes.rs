//! Which rules and rows may have moved a number.
//!
//! That is read from the text: the formulas that the number's expression reaches, and the rows whose keys are among
//! the labels at hand. So a number that reaches two causes is put down to both.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Patch;
use crate::formula::{DefId, RowId, Uses, Value};
use crate::wiki::columns::{Column, columns_of};

/// Of the labels and rows that are followed from one number to the rows that they name.
const MOST_FOLLOWED: usize = 500;

/// Tables and keys are given by their places in the [`Patch`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum NoteCause {
    Rule(DefId),
    Key {
        table: usize,
        key: usize,
    },
    /// Rows that the text does not name, as in a sum over all of them.
    Table(usize),
    /// The page's own `since` or `version`.
    Page,
}

/// What a result was computed from.
#[derive(Default)]
pub(super) struct NoteInputs<'r> {
    pub(super) uses: Vec<&'r Uses>,
    /// Of the names around it, in both versions.
    pub(super) values: Vec<Value>,
    /// What moves it apart from those, such as the page's own `since`.
    pub(super) known: Vec<NoteCause>,
}

/// A table, a key and a column, by their places in the [`Patch`].
pub(crate) type ChangedCell = (usize, usize, usize);

impl Patch<'_> {
    /// Adds the cells that it is seen to read to `cells`.
    pub(super) fn causes(&self, read_from: &NoteInputs, cells: &mut FxHashSet<ChangedCell>) -> Vec<NoteCause> {
        let mut causes = Vec::from_iter(self.rules_behind(&read_from.uses).into_iter().map(NoteCause::Rule));
        for &cause in &read_from.known {
            causes.extend((!causes.contains(&cause)).then_some(cause));
        }
        if self.tables.is_empty() {
            return causes;
        }
        let (tables, read) = (self.index.program.tables(), self.index.columns(&read_from.uses, &read_from.values));
        let named = self.named_rows(read_from, &read);
        let mut unnamed = Vec::new();
        for (place, table) in self.tables.iter().enumerate() {
            let own = read.iter().filter(|(id, _)| table.is_version(*id));
            let columns = Vec::from_iter(own.filter_map(|&(id, column)| table.column(&tables[id], column)));
            if columns.is_empty() {
                continue;
            }
            let rows = Vec::from_iter(named.iter().filter(|row| table.is_version(row.table)));
            let mut keys =
                Vec::from_iter(rows.iter().filter_map(|row| table.place_of(&tables[row.table].key_text(row.position))));
            keys.sort_unstable();
            keys.dedup();
            for key in keys.into_iter().filter(|&key| table.keys[key].differs_in(&columns)) {
                causes.push(NoteCause::Key { table: place, key });
                cells.extend(columns.iter().map(|&column| (place, key, column)));
            }
            if table.keys.iter().any(|key| key.differs_in(&columns)) {
                if rows.is_empty() { &mut causes } else { &mut unnamed }.push(NoteCause::Table(place));
            }
        }
        if causes.is_empty() { unnamed } else { causes }
    }

    /// The rows of the values at hand and of the labels in the code, and then of the labels in those rows.
    fn named_rows(&self, read_from: &NoteInputs, read: &BTreeSet<Column>) -> FxHashSet<RowId> {
        let program = self.index.program;
        let formulas = program.reach(read_from.uses.iter().copied()).0;
        let all_uses = read_from.uses.iter().copied().chain(formulas.iter().map(|&it| &program.definition(it).uses));
        let mut pending = Vec::from_iter(all_uses.flat_map(|uses| &uses.reads.labels).chain(&read_from.values));
        let tables =
            Vec::from_iter(read.iter().filter(|(_, column)| *column == 0).map(|&(id, _)| &program.tables()[id]));
        let (mut rows, mut keys, most) = (FxHashSet::default(), FxHashSet::default(), pending.len() + MOST_FOLLOWED);
        while let Some(value) = pending.pop().filter(|_| keys.len() < most) {
            if let Some(row) = value.row() {
                let table = &program.tables()[row.table];
                let columns = if rows.insert(row) { columns_of(read, row.table) } else { Vec::new() };
                let cells = columns.into_iter().map(|column| table.cell(row.position, column));
                pending.extend(cells.filter(|cell| cell.numeric().is_none()));
            } else if let Some(contents) = value.contents() {
                pending.extend(contents.values());
            } else if value.is_plain() && !value.is_blank() && keys.insert(value) {
                for table in &tables {
                    pending.extend(table.rows_of_key(value).into_iter().map(|row| &table.rows()[row as usize]));
                }
            }
        }
        rows
    }
}
