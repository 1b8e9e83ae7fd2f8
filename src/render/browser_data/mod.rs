//! What the build writes for the browser: the engine, each calculator's bundle, and shared data files.
//!
//! All files are scripts, since a site that is opened from a folder can fetch nothing else.

mod names;
mod rows;

use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use self::rows::{Carried, Reach};
use crate::browser::bundle::{Bundle, BundledCalculator, BundledTable};
use crate::browser::datum;
use crate::directive::Calculator;
use crate::formula::{Program, Table};

/// A whole table that is larger goes into a file of its own, which all pages share.
const MOST_INLINE_BYTES: usize = 2_000;

/// `templates/scripts/site/engine.js` loads this, and starts `worker` with `module`.
pub(crate) fn module_script(worker: &str, module: &[u8]) -> String {
    format!("sourcedive.engineFiles = {{ worker: {}, module: \"{}\" }};\n", json(&worker), STANDARD.encode(module))
}

pub(crate) struct Publisher<'a> {
    program: &'a Program,
    thousands: Option<char>,
    /// By table, each packed when it is first needed. A small table has no file.
    files: Vec<OnceLock<Option<DataFile>>>,
    /// By table, whether all its keys are labels.
    label_keys: Vec<OnceLock<bool>>,
}

/// Its name follows from what it holds, so a browser never has a stale one.
struct DataFile {
    name: String,
    json: String,
}

impl<'a> Publisher<'a> {
    pub(crate) fn new(program: &'a Program, thousands: Option<char>) -> Self {
        let files = program.tables().iter().map(|_| OnceLock::new()).collect();
        Self { program, thousands, files, label_keys: vec![OnceLock::new(); program.tables().len()] }
    }

    /// The JSON of all that a calculator needs, which is safe in an attribute between single quotes.
    pub(crate) fn calculator(&self, calculator: &Calculator) -> String {
        let reach = Reach::of(self, calculator);
        let table = |(table, carried): &(&Table, Carried)| match carried {
            Carried::Whole => self.whole(table),
            Carried::Rows(rows) => bundled(table, rows.iter().copied()),
        };
        let bundle = Bundle {
            definitions: reach.definitions.iter().map(|def| (def.game.clone(), def.text.text().to_owned())).collect(),
            tables: reach.tables.iter().map(table).collect(),
            calculator: Some(BundledCalculator {
                game: calculator.game.clone(),
                text: calculator.form.text.clone(),
                outer: calculator.outer.iter().map(|(name, value)| (name.clone(), reach.outer(name, value))).collect(),
                versions: calculator.versions.clone(),
                x: calculator.x,
            }),
            ..self.settings()
        };
        json(&bundle).replace('\'', "\\u0027").replace('&', "\\u0026").replace('<', "\\u003c")
    }

    /// Writes the playground's index, and the files that it and the calculators name.
    pub(crate) fn write(&self, sink: &dyn Fn(&str, Vec<u8>)) {
        let (index, parts) = names::index(self);
        sink("special/playground.js", format!("sourcedive.playgroundIndex = {index};\n").into_bytes());
        let mut files: Vec<&DataFile> =
            self.files.iter().filter_map(|file| file.get()?.as_ref()).chain(&parts).collect();
        files.sort_by_key(|file| &file.name);
        files.dedup_by_key(|file| &file.name);
        for DataFile { name, json } in files {
            let script = format!("sourcedive.dataFiles[\"{name}\"] = {json};\n");
            sink(&format!("special/theme/data/{name}.js"), script.into_bytes());
        }
    }

    /// A bundle without formulas and tables.
    fn settings(&self) -> Bundle {
        Bundle { games: self.program.versions().to_vec(), thousands: self.thousands, ..Bundle::default() }
    }

    fn whole(&self, table: &Table) -> BundledTable {
        match self.file(table) {
            Some(file) => BundledTable { file: Some(file.name.clone()), ..bundled(table, 0..0) },
            None => bundled(table, 0..table.rows().len()),
        }
    }

    fn has_only_label_keys(&self, table: &Table) -> bool {
        let look = || (0..table.rows().len()).all(|row| table.cell(row, 0).as_label().is_some());
        *self.label_keys[table.index].get_or_init(look)
    }

    fn file(&self, table: &Table) -> Option<&DataFile> {
        let pack = || {
            let json = json(&bundled(table, 0..table.rows().len()).rows);
            (json.len() > MOST_INLINE_BYTES).then(|| DataFile::new(json))
        };
        self.files[table.index].get_or_init(pack).as_ref()
    }
}

impl DataFile {
    fn new(json: String) -> Self {
        // FNV-1a, which is the same on every platform.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Self { name: format!("{:016x}", json.bytes().fold(0xcbf2_9ce4_8422_2325, mix)), json }
    }
}

fn bundled(table: &Table, positions: impl Iterator<Item = usize>) -> BundledTable {
    let mut rows = Vec::new();
    positions.flat_map(|row| table.cells(row)).for_each(|cell| datum::write(&cell, &mut rows));
    BundledTable {
        game: table.game.clone(),
        name: table.name.clone(),
        since: table.since.clone(),
        is_optional: table.is_optional,
        columns: table.columns.clone(),
        rows,
        file: None,
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers can be written to memory")
}
