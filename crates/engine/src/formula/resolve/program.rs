//! All of a wiki's definitions and data tables. Making it costs little, since a file's formulas are resolved when
//! one of them is first asked for.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::define::{self, DefinedFile};
use super::definition::{Definition, FormulaFile, Uses};
use super::resolver::Findings;
use super::tables::Tables;
use super::traps;
use super::tree::DefId;
use super::versions::GameVersions;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::formula::value::{Table, TableData, TableId};
use crate::hash::fingerprint;

#[derive(Debug, Default)]
pub struct Program {
    pub(super) catalog: Catalog,
    /// One for each file of the catalog.
    defined: Vec<OnceLock<DefinedFile>>,
    places: FxHashMap<FileId, usize>,
}

impl Program {
    pub fn new(files: Vec<FormulaFile>, tables: Vec<TableData>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        Self::with_versions(files, tables, Vec::new(), diagnostics)
    }

    /// Resolves every formula at once, and reports all their mistakes.
    pub fn with_versions(
        files: Vec<FormulaFile>,
        tables: Vec<TableData>,
        versions: Vec<GameVersions>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let tables = tables.into_iter().map(|table| Arc::new(Table::new(table)));
        let program = Self::lazy(files.into_iter().map(Arc::new), tables, versions, diagnostics);
        diagnostics.extend((0..program.defined.len()).flat_map(|file| program.mistakes(file)));
        program
    }

    /// Reports only the names that are defined twice. [`mistakes_in`](Self::mistakes_in) has the rest.
    pub fn lazy(
        files: impl IntoIterator<Item = Arc<FormulaFile>>,
        tables: impl IntoIterator<Item = Arc<Table>>,
        versions: Vec<GameVersions>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let files: Vec<_> = files.into_iter().filter(|file| !file.is_empty()).collect();
        let places = files.iter().map(|file| file.blocks[0].whole().file).zip(0..).collect();
        let defined = files.iter().map(|_| OnceLock::new()).collect();
        Self { catalog: Catalog::new(files, tables, versions, diagnostics), defined, places }
    }

    #[inline]
    fn file(&self, at: usize) -> &DefinedFile {
        self.defined[at].get().unwrap_or_else(|| self.define(at))
    }

    /// Two threads may both get here for one file, and make the same trees.
    #[cold]
    fn define(&self, at: usize) -> &DefinedFile {
        for (place, file) in define::with_callees(&self.catalog, at, |place| self.defined[place].get()) {
            self.defined[place].get_or_init(|| file);
        }
        self.file(at)
    }

    fn mistakes(&self, at: usize) -> impl Iterator<Item = Diagnostic> {
        let file = self.file(at);
        file.diagnostics.iter().cloned().chain(self.idle_queries(&file.idle_queries))
    }

    pub fn mistakes_in(&self, file: FileId) -> impl Iterator<Item = Diagnostic> {
        self.places.get(&file).into_iter().flat_map(|&at| self.mistakes(at))
    }

    pub fn has_definitions(&self) -> bool {
        !self.defined.is_empty()
    }

    /// In the order of the files, and of their text.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        (0..self.defined.len()).flat_map(|at| &self.file(at).definitions)
    }

    pub fn definition(&self, id: DefId) -> &Definition {
        let (file, nth) = self.catalog.places[&id];
        &self.file(file).definitions[nth]
    }

    pub fn definitions_of(&self, file: FileId) -> &[Definition] {
        self.places.get(&file).map_or(&[], |&at| &self.file(at).definitions)
    }

    pub fn defined_in(&self, within: Span) -> impl Iterator<Item = &Definition> {
        let all = self.definitions_of(within.file);
        let before = |offset| all.partition_point(|definition| definition.span.start < offset);
        all[before(within.start)..before(within.end)].iter()
    }

    /// The formulas that a file's `show:` lines name, as if it called them.
    pub fn shown_by(&self, file: FileId) -> Option<&Uses> {
        self.places.get(&file).map(|&at| &self.file(at).shown)
    }

    /// What a `formula` block shows, in its order, and whether each is defined there.
    pub fn shown_in(&self, block: Span) -> Vec<(&Definition, bool)> {
        let named = self.shown_by(block.file).map_or(&[][..], |uses| &uses.calls);
        let before = |offset| named.partition_point(|(span, _)| span.start < offset);
        let named = named[before(block.start)..before(block.end)].iter().map(|&(at, id)| (at, self.definition(id)));
        let mut shown = Vec::from_iter(self.defined_in(block).map(|it| (it.span, it)).chain(named));
        shown.sort_by_key(|(at, _)| at.start);
        shown.into_iter().map(|(at, definition)| (definition, at == definition.span)).collect()
    }

    pub fn tables(&self) -> &Tables {
        &self.catalog.tables
    }

    /// Of all the code and data that some text reaches, wherever in its file that code stands.
    pub fn fingerprint<'a>(&'a self, roots: impl IntoIterator<Item = &'a Uses>) -> u64 {
        let (formulas, tables) = self.reach(roots);
        let formulas = formulas.into_iter().map(|id| self.definition(id));
        let formulas = formulas.map(|it| (it.id, it.text.text(), it.broken, it.uses.names()));
        let tables = tables.into_iter().map(|id| self.tables()[id].fingerprint_as_read(None));
        fingerprint((Vec::from_iter(formulas), Vec::from_iter(tables)))
    }

    /// The games that have versions.
    pub fn versions(&self) -> &[GameVersions] {
        &self.catalog.versions
    }

    /// Each version of a table as a formula in `game` would name it: `weapons` or `ivan.weapons`.
    pub fn table_versions(&self, game: &str, name: &str) -> Vec<&Arc<Table>> {
        match name.split_once('.') {
            Some((game, name)) => self.catalog.table(game, true, name),
            None => self.catalog.table(game, false, name),
        }
    }

    /// A table in the version that `choose` takes for its game, which it gets by its place in `versions`.
    pub fn table_in(&self, game: &str, name: &str, choose: impl Fn(usize) -> usize) -> Option<&Arc<Table>> {
        let tables = self.table_versions(game, name);
        let version = self.catalog.versions_of(&tables.first()?.game).map_or(0, |found| choose(found.0));
        self.catalog.table_in_version(&tables, version)
    }

    /// A table in its game's default version.
    pub fn table(&self, game: &str, name: &str) -> Option<&Arc<Table>> {
        self.table_in(game, name, |game| self.versions()[game].default)
    }

    /// Whether what some text computes may differ between versions.
    pub fn is_versioned(&self, uses: &Uses) -> bool {
        uses.version || uses.calls.iter().any(|(_, id)| self.definition(*id).versioned)
    }

    /// The definitions and tables that are needed, directly or not, in the order of their ids.
    pub fn reach<'a>(&'a self, roots: impl IntoIterator<Item = &'a Uses>) -> (Vec<DefId>, Vec<TableId>) {
        let (mut definitions, mut tables) = (BTreeSet::new(), BTreeSet::<TableId>::new());
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(uses) = pending.pop() {
            tables.extend(&uses.tables);
            let unseen = uses.calls.iter().filter(|(_, id)| definitions.insert(*id));
            pending.extend(unseen.map(|(_, id)| &self.definition(*id).uses));
        }
        (definitions.into_iter().collect(), tables.into_iter().collect())
    }

    /// Gives nothing after an error, which may be one that was reported for a definition that is called.
    pub(super) fn accept(&self, mut findings: Findings, diagnostics: &mut Vec<Diagnostic>) -> Option<Findings> {
        findings.diagnostics.extend(self.idle_queries(&findings.idle_queries));
        let is_sound =
            findings.diagnostics.is_empty() && findings.uses.calls.iter().all(|(_, id)| !self.definition(*id).broken);
        diagnostics.append(&mut findings.diagnostics);
        is_sound.then_some(findings)
    }

    fn idle_queries(&self, queries: &[(Span, Vec<DefId>)]) -> impl Iterator<Item = Diagnostic> {
        let may_draw = |id: &DefId| self.definition(*id).random || self.definition(*id).broken;
        queries.iter().filter(move |(_, calls)| !calls.iter().any(may_draw)).map(|(span, _)| traps::idle_query(*span))
    }
}
