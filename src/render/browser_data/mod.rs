//! What the build writes for the browser: the engine, each calculator's bundle, and shared data files.
//!
//! All files are scripts, since a site that is opened from a folder can fetch nothing else.

mod names;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sourcedive_engine::hash::content_hash;

use super::Sink;
use crate::browser::bundle::{Bundle, BundledCalculator, BundledTable};
use crate::browser::datum;
use crate::directive::Calculator;
use crate::formula::syntax::without_comments;
use crate::formula::{Cell, Program, Table, TableId, Value};
use crate::wiki::Publication;
use crate::wiki::columns::{TableIndex, table_of};
use crate::wiki::reach::{Reach, ReachedTable};

/// A whole table that is larger goes into a file of its own, which all pages share.
const MOST_INLINE_BYTES: usize = 2_000;

/// `templates/scripts/site/engine.js` loads this, and starts `worker` with `module`.
pub(crate) fn module_script(worker: &str, module: &[u8]) -> String {
    format!("sourcedive.engineFiles = {{ worker: {}, module: \"{}\" }};\n", json(&worker), STANDARD.encode(module))
}

pub(crate) struct Publisher<'a> {
    tables: TableIndex<'a>,
    thousands: Option<char>,
    /// By table and columns, each packed when it is first needed. A small table has no file.
    files: Mutex<FxHashMap<(TableId, Vec<usize>), LazyFile>>,
}

type LazyFile = Arc<OnceLock<Option<DataFile>>>;

/// Its name follows from what it holds, so a browser never has a stale one.
struct DataFile {
    name: String,
    json: String,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(program: &'a Program, thousands: Option<char>) -> Self {
        Self { tables: TableIndex::new(program), thousands, files: Mutex::default() }
    }

    /// The JSON of all that a calculator needs, which is safe in an attribute between single quotes.
    pub(crate) fn calculator(&self, calculator: &Calculator) -> String {
        let Reach { definitions, tables } = Reach::of(&self.tables, calculator);
        let table = |ReachedTable { table, columns, rows }: &ReachedTable| match rows {
            Some(rows) => bundled(table, columns, rows.iter().copied()),
            None => self.whole(table, columns),
        };
        let variable = |(name, value): &(String, Value)| {
            let mut words = Vec::new();
            write_outer(&Cell::new(value.clone()), &tables, &mut words);
            (name.clone(), words)
        };
        let bundle = Bundle {
            definitions: definitions.iter().map(|def| (def.game.clone(), without_comments(&def.text))).collect(),
            tables: tables.iter().map(table).collect(),
            calculator: Some(BundledCalculator {
                game: calculator.game.clone(),
                text: calculator.form.text.clone(),
                sheet: calculator.form.character.as_ref().map(|character| character.sheet.clone()),
                outer: calculator.outer.iter().map(variable).collect(),
                versions: calculator.versions.clone(),
                x: calculator.x,
            }),
            ..self.settings()
        };
        json(&bundle).replace('\'', "\\u0027").replace('&', "\\u0026").replace('<', "\\u003c")
    }

    /// Writes the playground's index, and the files that it and the calculators name. Gives the index's address from
    /// the playground.
    pub(crate) fn write(&self, publication: &Publication, sink: Sink) -> String {
        let (index, parts) = names::index(self, publication);
        sink("special/playground.js", format!("sourcedive.playgroundIndex = {index};\n").into_bytes());
        let packed = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let mut files: Vec<&DataFile> = packed.values().filter_map(|file| file.get()?.as_ref()).chain(&parts).collect();
        files.sort_by_key(|file| &file.name);
        files.dedup_by_key(|file| &file.name);
        for DataFile { name, json } in files {
            let script = format!("sourcedive.dataFiles[\"{name}\"] = {json};\n");
            sink(&format!("special/theme/data/{name}.js"), script.into_bytes());
        }
        format!("playground.js?v={:016x}", content_hash(index.as_bytes()))
    }

    /// A bundle without formulas and tables.
    fn settings(&self) -> Bundle {
        Bundle { games: self.tables.program.versions().to_vec(), thousands: self.thousands, ..Bundle::default() }
    }

    /// Every row of some columns.
    fn whole(&self, table: &Table, columns: &[usize]) -> BundledTable {
        let all_rows = || bundled(table, columns, 0..table.rows().len());
        let pack = || Some(json(&all_rows().rows)).filter(|json| json.len() > MOST_INLINE_BYTES).map(DataFile::new);
        let key = (table.id, columns.to_vec());
        let file = self.files.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        match file.get_or_init(pack) {
            Some(file) => BundledTable { file: Some(file.name.clone()), ..bundled(table, columns, 0..0) },
            None => all_rows(),
        }
    }
}

impl DataFile {
    fn new(json: String) -> Self {
        Self { name: format!("{:016x}", content_hash(json.as_bytes())), json }
    }
}

fn bundled(table: &Table, columns: &[usize], positions: impl Iterator<Item = usize>) -> BundledTable {
    // Rows that share a key may differ only in what stays behind, so a number keeps them unequal.
    let is_numbered = columns.len() < table.columns.len() && table.keys().is_err();
    let (mut rows, mut numbers) = (Vec::new(), FxHashMap::default());
    for row in positions {
        let cells = table.cells(row).enumerate().filter(|(column, _)| columns.binary_search(column).is_ok());
        cells.for_each(|(_, cell)| datum::write(&cell, &mut rows));
        if is_numbered {
            let next = numbers.len() as i64;
            datum::write(&Cell::new(Value::Int(*numbers.entry(&table.rows()[row]).or_insert(next))), &mut rows);
        }
    }
    let names = columns.iter().map(|&column| table.columns[column].clone());
    BundledTable {
        game: table.game.clone(),
        name: table.name.clone(),
        since: table.since.clone(),
        columns: names.chain(is_numbered.then(|| "(row)".to_owned())).collect(),
        rows,
        file: None,
    }
}

/// A variable of the page, in which each table and row is named by its place in the bundle.
fn write_outer(cell: &Cell, tables: &[ReachedTable], words: &mut Vec<String>) {
    let value = &cell.value;
    let place = table_of(value).and_then(|table| tables.iter().position(|it| it.table.id == table));
    match (place, value.row(), value.contents()) {
        (Some(place), Some(row), _) => {
            let rows = tables[place].rows.as_ref();
            let position = rows.map_or(row.position, |rows| rows.partition_point(|&other| other < row.position));
            words.push(format!("R{place} {position}"));
        }
        (Some(place), None, _) => words.push(format!("T{place}")),
        (None, _, Some(contents)) => {
            let count = contents.values().len();
            if let Value::Record(record) = value {
                words.push(format!("{{{count}"));
                words.extend(record.fields().map(|(name, _)| name.to_owned()));
            } else {
                words.push(format!("[{count}"));
            }
            (0..count).for_each(|place| write_outer(&contents.cell(place), tables, words));
        }
        (None, _, None) => datum::write(cell, words),
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers can be written to memory")
}
