//! The part of a wiki's formulas and data that is sent to the browser.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::datum;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span};
use crate::directive::SentSheet;
use crate::formula::{Evaluator, FormulaFile, GameVersions, Program, TableData};
use crate::words::Words;

/// The file of all that a bundle holds. What is typed into the playground is in another.
pub const BUNDLED: FileId = FileId(1);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bundle {
    /// The game and the text of each.
    pub definitions: Vec<(String, String)>,
    pub tables: Vec<BundledTable>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub games: Vec<GameVersions>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thousands: Option<char>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calculator: Option<BundledCalculator>,
}

#[derive(Serialize, Deserialize)]
pub struct BundledCalculator {
    pub game: String,
    /// The block as written.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<SentSheet>,
    /// The page's variables that it reads, such as a row.
    pub outer: Vec<(String, Vec<String>)>,
    /// The place of the page's version of each of the bundle's games.
    pub versions: Vec<usize>,
    /// The input that its curve runs along.
    pub x: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct BundledTable {
    pub game: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    pub columns: Vec<String>,
    /// The words of all cells, row after row.
    pub rows: Vec<String>,
    /// The shared file that has the rows, which a script puts in their place.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Bundle {
    /// `own` are a reader's formulas and their game, where they take the place of those with the same names.
    pub fn program(&self, own: Option<(&str, Excerpt)>, diagnostics: &mut Vec<Diagnostic>) -> Option<Program> {
        let own = own.map(|(game, text)| (game, FormulaFile::parse(game, vec![text], diagnostics)));
        let is_replaced = |game: &str, file: &FormulaFile| {
            let has =
                |own: &FormulaFile| file.defined_names().any(|it| own.defined_names().any(|own| own.text == it.text));
            own.as_ref().is_some_and(|own| own.0 == game && has(&own.1))
        };
        let mut offset = 0;
        let blocks = self.definitions.iter().filter_map(|(game, text)| {
            let excerpt = Excerpt::new(BUNDLED, offset, text);
            offset += text.len() + 1;
            Some(FormulaFile::parse(game, vec![excerpt], diagnostics)).filter(|file| !is_replaced(game, file))
        });
        let mut blocks: Vec<FormulaFile> = blocks.collect();
        blocks.extend(own.map(|own| own.1));
        let tables = self.tables.iter().map(BundledTable::read).collect::<Option<_>>()?;
        Some(Program::with_versions(blocks, tables, self.games.clone(), diagnostics))
    }
}

/// `versions` has a place among its versions for each game that has some.
pub fn evaluator<'p>(program: &'p Program, versions: &[usize], words: &Arc<Words>) -> Evaluator<'p> {
    let mut evaluator = Evaluator::new(program);
    evaluator.words = Some(words.clone());
    for (game, &version) in program.versions().iter().zip(versions).filter(|(game, at)| **at < game.versions.len()) {
        evaluator.set_version(&game.game, version);
    }
    evaluator
}

impl BundledTable {
    fn read(&self) -> Option<TableData> {
        let (span, words) = (Span::new(BUNDLED, 0..0), &mut self.rows.iter());
        let mut rows = Vec::new();
        while words.len() > 0 && !self.columns.is_empty() {
            rows.push((span, self.columns.iter().map(|_| datum::read(words, &[])).collect::<Option<_>>()?));
        }
        Some(TableData {
            name: self.name.clone(),
            game: self.game.clone(),
            since: self.since.clone(),
            error: None,
            span,
            columns: self.columns.clone(),
            rows,
        })
    }
}
