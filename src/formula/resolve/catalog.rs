//! Which definition or data table a name means, from within a game.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Span, did_you_mean};
use crate::formula::builtin::{self, BUILTINS};
use crate::formula::data::KeyedTable;
use crate::formula::syntax::{DefinitionSyntax, Name};
use crate::formula::{DefId, Table};

/// Bounds the search of other games for a name that this one lacks.
const MOST_GAMES_SEARCHED: usize = 200;

#[derive(Debug, Default)]
struct Namespace {
    definitions: FxHashMap<String, DefId>,
    tables: FxHashMap<String, usize>,
}

#[derive(Debug)]
pub(super) struct Signature {
    span: Span,
    /// Names, and whether each has a default. Unknown for a definition that did not parse.
    pub(super) parameters: Option<Vec<(String, bool)>>,
}

#[derive(Debug, Default)]
pub(in crate::formula) struct Catalog {
    games: FxHashMap<String, Namespace>,
    pub(super) signatures: Vec<Signature>,
    pub(super) tables: Vec<Arc<KeyedTable>>,
}

impl Catalog {
    pub(in crate::formula) fn add_table(&mut self, table: &Table, earlier: &[Table]) -> Result<(), Diagnostic> {
        let index = self.tables.len();
        self.tables.push(Arc::new(KeyedTable::new(index, table)));
        match *self.games.entry(table.game.clone()).or_default().tables.entry(table.name.clone()).or_insert(index) {
            first if first == index => Ok(()),
            first => Err(Diagnostic::error(table.span, format!("two data tables are named `{}`", table.name))
                .related(earlier[first].span, "the other one")),
        }
    }

    pub(in crate::formula) fn add_definition(
        &mut self,
        game: &str,
        syntax: &DefinitionSyntax,
    ) -> Result<(), Diagnostic> {
        let (id, name) = (DefId(self.signatures.len() as u32), &syntax.name);
        let parameters = syntax.parts.as_ref().map(|(parameters, _)| {
            parameters.iter().map(|parameter| (parameter.name.text.clone(), parameter.default.is_some())).collect()
        });
        self.signatures.push(Signature { span: name.span, parameters });
        if builtin::find(&name.text).is_some() {
            return Err(
                Diagnostic::error(name.span, format!("`{}` is built in", name.text)).help("choose another name")
            );
        }
        match *self.games.entry(game.to_owned()).or_default().definitions.entry(name.text.clone()).or_insert(id) {
            first if first == id => Ok(()),
            first => Err(Diagnostic::error(name.span, format!("`{}` is defined twice", name.text))
                .related(self.signatures[first.0 as usize].span, "first defined here")),
        }
    }

    /// The game's own names come before those directly in `content/`.
    fn visible<'a>(&'a self, game: &'a str, is_qualified: bool) -> impl Iterator<Item = &'a Namespace> {
        [game, ""].into_iter().take(if is_qualified { 1 } else { 2 }).filter_map(|game| self.games.get(game))
    }

    pub(super) fn definition(&self, game: &str, is_qualified: bool, name: &str) -> Option<DefId> {
        self.visible(game, is_qualified).find_map(|space| space.definitions.get(name).copied())
    }

    pub(in crate::formula) fn table(&self, game: &str, is_qualified: bool, name: &str) -> Option<usize> {
        self.visible(game, is_qualified).find_map(|space| space.tables.get(name).copied())
    }

    pub(super) fn is_game(&self, name: &str) -> bool {
        self.games.contains_key(name)
    }

    pub(super) fn unknown_game(&self, game: &Name) -> Diagnostic {
        Diagnostic::error(game.span, format!("no game named `{}` has formulas or data", game.text))
            .maybe_help(did_you_mean(&game.text, self.games.keys().map(String::as_str)))
    }

    pub(super) fn unknown_formula(&self, game: &str, is_qualified: bool, name: &Name) -> Diagnostic {
        let builtins = BUILTINS.iter().map(|entry| entry.name).filter(|_| !is_qualified);
        let defined = self.visible(game, is_qualified).flat_map(|space| space.definitions.keys());
        let help = self
            .elsewhere(&name.text, |space| space.definitions.contains_key(&name.text))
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
        } else {
            self.elsewhere(&name.text, |space| space.tables.contains_key(&name.text))
                .or_else(|| did_you_mean(&name.text, locals.chain(["true", "false"]).chain(tables)))
                .or_else(|| builtin::find(&name.text).map(|entry| entry.usage()))
        };
        Diagnostic::error(name.span, format!("unknown name `{}`", name.text)).maybe_help(help)
    }

    fn elsewhere(&self, name: &str, has: impl Fn(&Namespace) -> bool) -> Option<String> {
        let games = self.games.iter().take(MOST_GAMES_SEARCHED);
        let game = games.filter(|(game, space)| !game.is_empty() && has(space)).map(|(game, _)| game).min()?;
        Some(format!("did you mean `{game}.{name}`?"))
    }
}
