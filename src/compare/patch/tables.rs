//! The rows and cells in which two versions of a data table differ.

use rustc_hash::{FxHashMap, FxHashSet};
use sourcedive_engine::hash::fingerprint;

use super::{NoteForm, NotePart, PatchNote, is_citation};
use crate::compare::ChangeStatus;
use crate::compare::rows::{self, RowCell, RowPair};
use crate::directive::{Formatted, Input};
use crate::formula::{Program, RowId, Table, TableId, VersionPair};
use crate::wiki::Loaded;
use crate::words::Phrase;

pub(crate) struct ChangedTable<'a> {
    /// A version may have no such table.
    pub(crate) sides: [Option<&'a Table>; 2],
    pub(crate) name: &'a str,
    /// As formulas name them. The key is the first.
    columns: Vec<String>,
    /// In the order of the newer table, and then of the older.
    pub(crate) keys: Vec<ChangedKey>,
    places: FxHashMap<String, usize>,
}

/// The rows of one key that differ.
pub(crate) struct ChangedKey {
    pub(crate) key: String,
    /// Whether a version has several rows with it.
    pub(crate) is_repeated: bool,
    rows: Vec<ChangedRow>,
}

struct ChangedRow {
    ids: [Option<RowId>; 2],
    /// The cells that tell it from the other rows with its key. Each of these has its place among the table's columns.
    told_by: Vec<(usize, Phrase)>,
    cells: Vec<(usize, [Option<Phrase>; 2])>,
}

/// In the order of their files.
pub(super) fn changed<'a>(wiki: &Loaded, program: &'a Program, pair: VersionPair) -> Vec<ChangedTable<'a>> {
    let (game, mut seen) = (&program.versions()[pair.game].game, FxHashSet::default());
    let named = program.tables().iter().filter(|table| table.game == *game && seen.insert(&table.name));
    let sides = named.map(|table| {
        (&*table.name, pair.versions.map(|version| program.table_in(game, &table.name, |_| version).map(|it| &**it)))
    });
    let differ = sides.filter(|(_, [old, new])| old.map(|table| table.id) != new.map(|table| table.id));
    differ.map(|(name, sides)| ChangedTable::new(wiki, name, sides)).collect()
}

impl<'a> ChangedTable<'a> {
    fn new(wiki: &Loaded, name: &'a str, sides: [Option<&'a Table>; 2]) -> Self {
        let names = sides.map(|table| table.map(Table::column_names).unwrap_or_default());
        let mut columns = Vec::from_iter(names[1].iter().chain(&names[0]).cloned());
        let mut seen = FxHashSet::default();
        columns.retain(|column| seen.insert(column.clone()));
        let places = names.each_ref().map(|own| {
            let place = |(nth, column): (usize, &String)| {
                if nth == 0 { Some(0) } else { (1..own.len()).find(|&at| own[at] == *column) }
            };
            Vec::from_iter(columns.iter().enumerate().map(place))
        });
        let cell = |side: usize, row: usize, column: usize| {
            let (table, at) = (sides[side]?, places[side][column]?);
            let value = table.cell(row, at);
            let is_cited = column > 0 && value.as_label().is_some_and(|text| is_citation(wiki, text));
            (!is_cited && !value.is_blank()).then_some((table, at, value))
        };
        let cells = [0, 1].map(|side| {
            let of_row = |row| {
                let row_cell = |column| {
                    let value = cell(side, row, column).map(|(_, _, value)| value.canonical());
                    let is_label = value.as_ref().is_none_or(|value| value.as_label().is_some());
                    let is_shared = places[1 - side][column].is_some() || sides[1 - side].is_none();
                    RowCell { fingerprint: fingerprint(value), is_label: is_label && is_shared }
                };
                let key = RowCell::key(sides[side].map(|it| it.key_text(row)));
                [key].into_iter().chain((1..columns.len()).map(row_cell)).collect::<Vec<_>>()
            };
            Vec::from_iter((0..sides[side].map_or(0, |table| table.rows().len())).map(of_row))
        });

        let (mut keys, mut key_places) = (Vec::<ChangedKey>::new(), FxHashMap::default());
        for RowPair { rows, told_by } in rows::pair([&cells[0], &cells[1]]) {
            let text = |side: usize, column| {
                cell(side, rows[side]?, column)
                    .and_then(|(table, at, _)| Some(Formatted::of_cell(table, rows[side]?, at).phrase()))
            };
            let is_other = |&column: &usize| match rows {
                [Some(old), Some(new)] => cells[0][old][column].fingerprint != cells[1][new][column].fingerprint,
                _ => !told_by.contains(&column),
            };
            let differing =
                (1..columns.len()).filter(is_other).map(|column| (column, [0, 1].map(|side| text(side, column))));
            let differing = Vec::from_iter(differing.filter(|(_, [old, new])| old.as_deref() != new.as_deref()));
            if differing.is_empty() && rows.iter().all(Option::is_some) {
                continue;
            }
            let ids = [0, 1].map(|side| Some(RowId { table: sides[side]?.id, position: rows[side]? }));
            let side = usize::from(rows[1].is_some());
            let Some((table, row)) = sides[side].zip(rows[side]) else { continue };
            let key = table.key_text(row);
            let told_by = told_by.iter().filter_map(|&column| Some((column, text(side, column)?))).collect();
            let place = *key_places.entry(key.clone()).or_insert(keys.len());
            let is_repeated = sides.iter().flatten().any(|side| side.rows_of_key(table.cell(row, 0)).len() > 1);
            keys.extend((place == keys.len()).then(|| ChangedKey { key, is_repeated, rows: Vec::new() }));
            keys[place].rows.push(ChangedRow { ids, told_by, cells: differing });
        }
        Self { sides, name, columns, keys, places: key_places }
    }

    pub(crate) fn is_version(&self, table: TableId) -> bool {
        self.sides.iter().flatten().any(|side| side.id == table)
    }

    /// Its place among this one's columns, for a column of one of its versions.
    pub(crate) fn column(&self, table: &Table, column: usize) -> Option<usize> {
        let name = &table.column_names()[column];
        if column == 0 { Some(0) } else { self.columns.iter().position(|own| own == name) }
    }

    pub(super) fn place_of(&self, key: &str) -> Option<usize> {
        self.places.get(key).copied()
    }

    /// A note for each row of a key, with the cells of those columns that may be shown.
    pub(crate) fn notes(&self, key: &ChangedKey, is_shown: impl Fn(usize) -> bool) -> Vec<PatchNote> {
        let note = |row: &ChangedRow| {
            let cells = row.cells.iter().filter(|(column, _)| is_shown(*column));
            let value = |(column, sides): &(usize, _)| NotePart::Value {
                label: Phrase::typed(Input::readable(&self.columns[*column])),
                sides: Clone::clone(sides),
            };
            let told_by = row.told_by.iter().filter(|(column, _)| is_shown(*column)).map(|(_, cell)| cell.clone());
            let name = Phrase::list([Phrase::typed(&key.key)].into_iter().chain(told_by).collect());
            PatchNote {
                status: ChangeStatus::of(&row.ids),
                form: NoteForm::Row,
                name,
                parts: cells.map(value).collect(),
            }
        };
        key.rows
            .iter()
            .map(note)
            .filter(|note| note.status != ChangeStatus::Changed || !note.parts.is_empty())
            .collect()
    }
}

impl ChangedKey {
    /// In both versions, the newer first.
    pub(crate) fn rows(&self) -> impl Iterator<Item = RowId> {
        self.rows.iter().flat_map(|row| row.ids.into_iter().rev().flatten())
    }

    /// Whether one who reads these columns can tell.
    pub(super) fn differs_in(&self, columns: &[usize]) -> bool {
        let differs = |row: &ChangedRow| row.cells.iter().any(|(column, _)| columns.contains(column));
        self.rows.iter().any(|row| row.ids.contains(&None) || differs(row))
    }
}
