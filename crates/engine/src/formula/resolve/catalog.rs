//! Which definition or data table a name means, from within a game.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin;
use super::definition::{Declaration, FormulaFile};
use super::mentions::MentionLog;
use super::tables::Tables;
use super::tree::DefId;
use super::versions::GameVersions;
use crate::diagnostic::{Diagnostic, Suggestion};
use crate::formula::syntax::{Name, foreign};
use crate::formula::value::{Table, TableId};

/// Bounds the search of other games for a name that this one lacks.
const MOST_GAMES_SEARCHED: usize = 200;

#[derive(Debug, Default)]
struct Namespace {
    /// Places in [`Catalog::files`].
    files: Vec<usize>,
    /// Each name has a table for each version that replaces it.
    tables: FxHashMap<String, Vec<TableId>>,
}

#[derive(Debug, Default)]
pub(super) struct Catalog {
    games: FxHashMap<String, Namespace>,
    pub(super) files: Vec<Arc<FormulaFile>>,
    /// The place of each formula's file in `files`, and its own in that file.
    pub(super) places: FxHashMap<DefId, (usize, usize)>,
    pub(super) tables: Tables,
    pub(super) versions: Vec<GameVersions>,
    pub(super) mention_log: Option<MentionLog>,
}

impl Catalog {
    pub(super) fn new(
        files: Vec<Arc<FormulaFile>>,
        tables: impl IntoIterator<Item = Arc<Table>>,
        versions: Vec<GameVersions>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut catalog = Self { versions, ..Self::default() };
        for table in tables {
            if catalog.tables.add(table.clone()) {
                let space = catalog.games.entry(table.game.clone()).or_default();
                space.tables.entry(table.name.clone()).or_default().push(table.id);
            }
        }
        catalog.places.reserve(files.iter().map(|file| file.declarations.len()).sum());
        for (at, file) in files.iter().enumerate().filter(|(_, file)| !file.declarations.is_empty()) {
            let space = catalog.games.entry(file.game.clone()).or_default();
            space.files.push(at);
            for (nth, Declaration { id, name, is_constant, .. }) in file.declarations.iter().enumerate() {
                if let Some(tables) = space.tables.get(&name.text).filter(|_| *is_constant) {
                    let clash =
                        Diagnostic::error(name.span, format!("`{}` is also the name of a data table", name.text));
                    diagnostics
                        .push(clash.related(catalog.tables[tables[0]].span, "this one").help("rename one of them"));
                }
                let first = *catalog.places.entry(*id).or_insert((at, nth));
                if first != (at, nth) {
                    let twice = Diagnostic::error(name.span, format!("`{}` is defined twice", name.text));
                    diagnostics
                        .push(twice.related(files[first.0].declarations[first.1].name.span, "first defined here"));
                }
            }
        }
        Self { files, ..catalog }
    }

    pub(super) fn declaration(&self, id: DefId) -> &Declaration {
        let (file, nth) = self.places[&id];
        &self.files[file].declarations[nth]
    }

    /// A game's versions, and their place in the program.
    pub(super) fn versions_of(&self, game: &str) -> Option<(usize, &GameVersions)> {
        self.versions.iter().enumerate().find(|(_, versions)| versions.game == game)
    }

    /// The game's own names come before those directly in `content/`.
    fn visible<'a>(&'a self, game: &'a str, is_qualified: bool) -> impl Iterator<Item = &'a Namespace> {
        [game, ""].into_iter().take(if is_qualified { 1 } else { 2 }).filter_map(|game| self.games.get(game))
    }

    /// The formulas and constants of one name, the nearest first.
    pub(super) fn definitions(&self, game: &str, is_qualified: bool, name: &str) -> impl Iterator<Item = &Declaration> {
        let ids = [game, ""].map(|game| DefId::of(game, name)).into_iter().take(if is_qualified { 1 } else { 2 });
        ids.filter(|id| self.places.contains_key(id)).map(|id| self.declaration(id))
    }

    /// A game's own table hides a constant that is directly in `content/`.
    pub(super) fn constant(&self, game: &str, is_qualified: bool, name: &str) -> Option<DefId> {
        let has_table = self.games.get(game).is_some_and(|space| space.tables.contains_key(name));
        self.definitions(game, is_qualified || has_table, name).find(|it| it.is_constant).map(|it| it.id)
    }

    /// The formula or constant that a name means in the text of `within`, perhaps after the name of a game.
    pub(super) fn formula(&self, own: &str, game: Option<&Name>, name: &Name) -> Result<DefId, Diagnostic> {
        let (within, is_qualified) = game.map_or((own, false), |game| (&game.text, true));
        self.definitions(within, is_qualified, &name.text).next().map(|it| it.id).ok_or_else(|| match game {
            Some(game) if !self.is_game(&game.text) => self.unknown_game(own, game, name),
            _ => self.unknown_formula(within, is_qualified, name),
        })
    }

    fn declarations<'a>(&'a self, game: &'a str, is_qualified: bool) -> impl Iterator<Item = &'a Declaration> {
        let files = self.visible(game, is_qualified).flat_map(|space| &space.files);
        files.flat_map(|&file| &self.files[file].declarations)
    }

    /// All the versions of the table that a name means.
    pub(super) fn table(&self, game: &str, is_qualified: bool, name: &str) -> Vec<&Arc<Table>> {
        let ids = self.visible(game, is_qualified).find_map(|space| space.tables.get(name));
        ids.into_iter().flatten().map(|&id| &self.tables[id]).collect()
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

    /// For `game.name(…)` in the text of `own`. What is no game may be a library or an object of the game's code.
    fn unknown_game(&self, own: &str, game: &Name, name: &Name) -> Diagnostic {
        let near = Suggestion::nearest(&game.text, self.games.keys().map(String::as_str));
        let is_defined = |game: &str, is_qualified| self.definitions(game, is_qualified, &name.text).next().is_some();
        let written = format!("{}.{}", game.text, name.text);
        let foreign = Diagnostic::error(
            game.span.to(name.span),
            format!("the language has no libraries or methods, so there is no `{written}`"),
        );
        let alone = |name: &str| Some(Suggestion::new(&written, name));
        if near.as_ref().is_none_or(|near| !is_defined(&near.meant, true)) {
            if is_defined(own, false) {
                return foreign.suggest(alone(&name.text));
            } else if let Some(translation) = foreign::translation(&game.text, &name.text) {
                return foreign.help(translation);
            } else if let Some(builtin) = builtin::find(&name.text.to_ascii_lowercase()) {
                return foreign.suggest(alone(builtin.name)).help(builtin.usage());
            }
        }
        if near.is_some() {
            return Diagnostic::error(game.span, format!("no game named `{}` has formulas or data", game.text))
                .suggest(near);
        }
        foreign
            .note(format!("only a game's folder stands before a dot, and none named `{}` has formulas", game.text))
            .help(format!(
                "if `{}` is a function of the game's code, define it with `def` and call it without `{}.`",
                name.text, game.text
            ))
    }

    fn unknown_formula(&self, game: &str, is_qualified: bool, name: &Name) -> Diagnostic {
        let builtins = builtin::all().map(|signature| signature.name).filter(|_| !is_qualified);
        let defined = self.declarations(game, is_qualified).map(|it| it.name.text.as_str());
        let error = Diagnostic::error(name.span, format!("unknown formula `{}`", name.text));
        let elsewhere = self.elsewhere(&name.text, |game, _| self.places.contains_key(&DefId::of(game, &name.text)));
        match foreign::translation("", &name.text).filter(|_| !is_qualified && elsewhere.is_none()) {
            Some(translation) => error.help(translation),
            None => {
                // Lua's programs keep `math.max` under a name such as `m_max`.
                let alias = || Some(Suggestion::new(&name.text, builtin::find(name.text.strip_prefix("m_")?)?.name));
                error.suggest(
                    elsewhere.or_else(|| Suggestion::nearest(&name.text, builtins.chain(defined))).or_else(alias),
                )
            }
        }
    }

    pub(super) fn unknown_name<'a>(
        &'a self,
        game: &'a str,
        is_qualified: bool,
        name: &Name,
        locals: impl Iterator<Item = &'a str>,
    ) -> Diagnostic {
        let tables = self.visible(game, is_qualified).flat_map(|space| space.tables.keys().map(String::as_str));
        let constants = self.declarations(game, is_qualified).filter(|it| it.is_constant).map(|it| &*it.name.text);
        let error = Diagnostic::error(name.span, format!("unknown name `{}`", name.text));
        if self.definitions(game, is_qualified, &name.text).next().is_some() {
            return error.help(format!("it is a formula: call it as `{}(…)`", name.text));
        } else if name.text == "version" {
            return error.help("only a game with `versions` under `[games.NAME]` in sourcedive.toml has a version");
        }
        let has = |game: &str, space: &Namespace| {
            space.tables.contains_key(&name.text) || self.constant(game, true, &name.text).is_some()
        };
        let near = || Suggestion::nearest(&name.text, locals.chain(["true", "false"]).chain(tables).chain(constants));
        let error = error.maybe_help(builtin::find(&name.text).map(builtin::Signature::usage));
        let hint = foreign::name_hint(&name.text);
        let near = || hint.is_none().then(near).flatten();
        error.maybe_help(hint.clone()).suggest(self.elsewhere(&name.text, has).or_else(near))
    }

    fn elsewhere(&self, name: &str, has: impl Fn(&str, &Namespace) -> bool) -> Option<Suggestion> {
        let games = self.games.iter().take(MOST_GAMES_SEARCHED);
        let game = games.filter(|(game, space)| !game.is_empty() && has(game, space)).map(|(game, _)| game).min()?;
        Some(Suggestion::new(name, format!("{game}.{name}")))
    }
}
