//! The part of a wiki's formulas and data that is sent to the browser.

use serde::{Deserialize, Serialize};

use super::answer::Failure;
use crate::diagnostic::{Excerpt, FileId, Span};
use crate::formula::{Block, Cell, Definition, Program, Table, TableData, Uses, Value};

const BUNDLED: FileId = FileId(1);

#[derive(Serialize, Deserialize)]
pub(crate) struct Bundle {
    /// The game and the text of each.
    definitions: Vec<(String, String)>,
    tables: Vec<BundledTable>,
}

#[derive(Serialize, Deserialize)]
struct BundledTable {
    game: String,
    name: String,
    columns: Vec<String>,
    rows: Vec<Vec<Datum>>,
}

impl Bundle {
    pub(crate) fn whole(program: &Program) -> Self {
        Self::of(program.definitions().iter(), program.tables().iter().map(|table| &**table))
    }

    pub(super) fn reached<'a>(program: &'a Program, uses: impl Iterator<Item = &'a Uses>) -> Self {
        let (definitions, tables) = program.reach(uses);
        let definitions = definitions.into_iter().map(|id| program.definition(id));
        Self::of(definitions, tables.into_iter().map(|place| &*program.tables()[place]))
    }

    fn of<'a>(definitions: impl Iterator<Item = &'a Definition>, tables: impl Iterator<Item = &'a Table>) -> Self {
        let table = |table: &Table| BundledTable {
            game: table.game.clone(),
            name: table.name.clone(),
            columns: table.columns.clone(),
            rows: (0..table.rows().len())
                .map(|row| table.cells(row).map(|cell| Datum::of(&cell.value)).collect())
                .collect(),
        };
        Self {
            definitions: definitions.map(|def| (def.game.clone(), def.text.text().to_owned())).collect(),
            tables: tables.map(table).collect(),
        }
    }

    /// The script that hands the bundle to the playground.
    pub(crate) fn script(&self) -> String {
        let json = serde_json::to_string(self).expect("strings can be written to memory");
        format!("sourcedive.playgroundBundle = {json};\n")
    }

    pub(super) fn program(&self) -> Result<Program, Failure> {
        let diagnostics = &mut Vec::new();
        let mut offset = 0;
        let blocks = self.definitions.iter().map(|(game, text)| {
            let excerpt = Excerpt::new(BUNDLED, offset, text);
            offset += text.len() + 1;
            Block::parse(game, excerpt, diagnostics)
        });
        let blocks = blocks.collect();
        let tables =
            self.tables.iter().map(BundledTable::table).collect::<Option<_>>().ok_or_else(Failure::outdated)?;
        let program = Program::new(blocks, tables, diagnostics);
        // The build has checked these formulas, so an error means that another engine did.
        if diagnostics.iter().any(|diagnostic| diagnostic.is_error()) { Err(Failure::outdated()) } else { Ok(program) }
    }
}

impl BundledTable {
    fn table(&self) -> Option<TableData> {
        Some(TableData {
            name: self.name.clone(),
            game: self.game.clone(),
            span: Span::new(BUNDLED, 0..0),
            columns: self.columns.clone(),
            rows: self
                .rows
                .iter()
                .map(|row| {
                    Some((
                        Span::default(),
                        row.iter().map(|datum| datum.value().map(Cell::new)).collect::<Option<_>>()?,
                    ))
                })
                .collect::<Option<_>>()?,
            ..TableData::default()
        })
    }
}

/// A value as a letter for its type and then its text. As a JSON number it would lose its type,
/// and JavaScript would round a large int. Floats go as bits, which spares the module a parser.
#[derive(Serialize, Deserialize)]
pub(super) struct Datum(String);

impl Datum {
    pub(super) fn of(value: &Value) -> Self {
        let kind = match value {
            Value::Bool(_) => 'b',
            Value::Int(_) => 'i',
            Value::Ratio(_) => 'r',
            Value::Chance(_) => 'c',
            Value::Float(_) => 'f',
            Value::Double(_) => 'd',
            Value::Label(_) => 'l',
            Value::List(_) | Value::Table(_) | Value::Record(_) => '?',
        };
        match value {
            Value::Float(float) => Self(format!("{kind}{}", float.to_bits())),
            Value::Double(double) => Self(format!("{kind}{}", double.to_bits())),
            _ => Self(format!("{kind}{value}")),
        }
    }

    pub(super) fn value(&self) -> Option<Value> {
        match self.0.split_at_checked(1)? {
            ("b", text) => text.parse().ok().map(Value::Bool),
            ("i", text) => text.parse().ok().map(Value::Int),
            ("r", text) => text.parse().ok().map(Value::ratio),
            ("c", text) => text.parse().ok().map(Value::chance),
            ("f", text) => text.parse().ok().map(f32::from_bits).map(Value::Float),
            ("d", text) => text.parse().ok().map(f64::from_bits).map(Value::Double),
            ("l", text) => Some(Value::label(text)),
            _ => None,
        }
    }
}
