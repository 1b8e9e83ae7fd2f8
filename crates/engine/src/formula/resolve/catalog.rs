//! Which definition or data table a name means, from within a game.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin;
use super::tree::DefId;
use super::versions::GameVersions;
use crate::diagnostic::{Diagnostic, Span, did_you_mean};
use crate::formula::syntax::{DefinitionSyntax, Name};
use crate::formula::value::{Table, TableData, identifier};

/// Bounds the search of other games for a name that this one lacks.
const MOST_GAMES_SEARCHED: usize = 200;

#[derive(Debug, Default)]
struct Namespace {
    definitions: FxHashMap<String, DefId>,
    /// Each name has a table for each version that replaces it.
    tables: FxHashMap<String, Vec<usize>>,
}

#[derive(Debug)]
pub(super) struct Declaration {
    span: Span,
    /// Names, and whether each has a default. Unknown for a definition that did not parse.
    pub(super) parameters: Option<Vec<(String, bool)>>,
}

#[derive(Debug, Default)]
pub(super) struct Catalog {
    games: FxHashMap<String, Namespace>,
    pub(super) declarations: Vec<Declaration>,
    pub(super) tables: Vec<Arc<Table>>,
    pub(super) versions: Vec<GameVersions>,
}

impl Catalog {
    pub(super) fn new(versions: Vec<GameVersions>) -> Self {
        Self { versions, ..Self::default() }
    }

    /// A table's errors wait until something names it, but one for no version would never be named.
    pub(super) fn add_table(&mut self, mut data: TableData) -> Result<(), Diagnostic> {
        let mut unlisted = None;
        match (&data.since, self.versions_of(&data.game)) {
            (Some(suffix), None) => (data.name, data.since) = (format!("{}@{}", data.name, identifier(suffix)), None),
            (Some(suffix), Some((_, game))) if game.position(suffix).is_none() && data.error.is_none() => {
                let message =
                    format!("this table is named for version `{suffix}`, which `{}` does not have", game.game);
                let help = format!("rename the file; the versions are {}", game.versions.join(", "));
                unlisted = Some(Diagnostic::error(data.span, message).help(help));
            }
            _ => {}
        }
        let namesakes = self.games.entry(data.game.clone()).or_default().tables.entry(data.name.clone()).or_default();
        if let Some(twin) = namesakes.iter().map(|&other| &self.tables[other]).find(|other| other.since == data.since) {
            let clash = Diagnostic::error(data.span, format!("two data tables are named `{}`", data.name));
            data.error = Some(clash.related(twin.span, "the other one").help("rename one of the files"));
        }
        namesakes.push(self.tables.len());
        self.tables.push(Arc::new(Table::new(self.tables.len(), data)));
        unlisted.map_or(Ok(()), Err)
    }

    /// A game's versions, and their place in the program.
    pub(super) fn versions_of(&self, game: &str) -> Option<(usize, &GameVersions)> {
        self.versions.iter().enumerate().find(|(_, versions)| versions.game == game)
    }

    pub(super) fn add_definition(&mut self, game: &str, syntax: &DefinitionSyntax) -> Result<(), Diagnostic> {
        let (id, name) = (DefId(self.declarations.len() as u32), &syntax.name);
        let parameters = syntax.parts.as_ref().map(|(parameters, _)| {
            parameters.iter().map(|parameter| (parameter.name.text.clone(), parameter.default.is_some())).collect()
        });
        self.declarations.push(Declaration { span: name.span, parameters });
        match *self.games.entry(game.to_owned()).or_default().definitions.entry(name.text.clone()).or_insert(id) {
            first if first == id => Ok(()),
            first => Err(Diagnostic::error(name.span, format!("`{}` is defined twice", name.text))
                .related(self.declarations[first.0 as usize].span, "first defined here")),
        }
    }

    /// The game's own names come before those directly in `content/`.
    fn visible<'a>(&'a self, game: &'a str, is_qualified: bool) -> impl Iterator<Item = &'a Namespace> {
        [game, ""].into_iter().take(if is_qualified { 1 } else { 2 }).filter_map(|game| self.games.get(game))
    }

    pub(super) fn definition(&self, game: &str, is_qualified: bool, name: &str) -> Option<DefId> {
        self.visible(game, is_qualified).find_map(|space| space.definitions.get(name).copied())
    }

    /// All the versions of the table that a name means.
    pub(super) fn table(&self, game: &str, is_qualified: bool, name: &str) -> Vec<&Arc<Table>> {
        let indexes = self.visible(game, is_qualified).find_map(|space| space.tables.get(name));
        indexes.into_iter().flatten().map(|&index| &self.tables[index]).collect()
    }

    /// Of the versions of a table, the one that holds in a version of its game.
    pub(super) fn table_in_version<'t>(&self, tables: &[&'t Arc<Table>], version: usize) -> Option<&'t Arc<Table>> {
        let start = |table: &Table| self.versions_of(&table.game)?.1.position(table.since.as_ref()?);
        let begun = tables.iter().filter(|table| start(table).is_none_or(|start| start <= version));
        begun.max_by_key(|table| start(table)).copied()
    }

    pub(super) fn is_game(&self, name: &str) -> bool {
        self.games.contains_key(name)
    }

    pub(super) fn unknown_game(&self, game: &Name) -> Diagnostic {
        Diagnostic::error(game.span, format!("no game named `{}` has formulas or data", game.text))
            .maybe_help(did_you_mean(&game.text, self.games.keys().map(String::as_str)))
    }

    pub(super) fn unknown_formula(&self, game: &str, is_qualified: bool, name: &Name) -> Diagnostic {
        let builtins = builtin::all().map(|signature| signature.name).filter(|_| !is_qualified);
        let defined = self.visible(game, is_qualified).flat_map(|space| space.definitions.keys());
        let help = self
            .elsewhere(&name.text, |space| space.definitions.contains_key(&name.text))
            .or_else(|| builtin::translation(&name.text).filter(|_| !is_qualified))
            .or_else(|| did_you_mean(&name.text, builtins.chain(defined.map(String::as_str))));
        Diagnostic::error(name.span, format!("unknown formula `{}`", name.text)).maybe_help(help)
    }

    pub(super) fn unknown_name<'a>(
        &'a self,
        game: &'a str,
        is_qualified: bool,
        name: &Name,
        locals: impl Iterator<Item = &'a str>,
    ) -> Diagnostic {
        let tables = self.visible(game, is_qualified).flat_map(|space| space.tables.keys().map(String::as_str));
        let help = if self.definition(game, is_qualified, &name.text).is_some() {
            Some(format!("it is a formula: call it as `{}(…)`", name.text))
        } else if name.text == "version" {
            Some("only a game with `versions` under `[games.NAME]` in sourcedive.toml has a version".to_owned())
        } else {
            self.elsewhere(&name.text, |space| space.tables.contains_key(&name.text))
                .or_else(|| did_you_mean(&name.text, locals.chain(["true", "false"]).chain(tables)))
                .or_else(|| builtin::find(&name.text).map(builtin::Signature::usage))
        };
        Diagnostic::error(name.span, format!("unknown name `{}`", name.text)).maybe_help(help)
    }

    fn elsewhere(&self, name: &str, has: impl Fn(&Namespace) -> bool) -> Option<String> {
        let games = self.games.iter().take(MOST_GAMES_SEARCHED);
        let game = games.filter(|(game, space)| !game.is_empty() && has(space)).map(|(game, _)| game).min()?;
        Some(format!("did you mean `{game}.{name}`?"))
    }
}
