//! A page is a file, its bindings (a row and a version), and an address. Its file gives it a language.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::formula::{RowId, Value};
use crate::wiki::front_matter::Alias;
use crate::wiki::page::game_of;
use crate::wiki::page_id::PageId;
use crate::wiki::path::{file_name, folder_of};
use crate::wiki::{Config, Language, PageFile};

#[derive(Clone)]
pub(crate) struct Page {
    pub(crate) id: PageId,
    pub(crate) file: Arc<PageFile>,
    /// Every page of a game that has versions is in one of them.
    pub(crate) version: Option<Arc<Version>>,
    pub(crate) row: Option<PageRow>,
    /// The rows whose place a written page takes.
    pub(crate) stands_for: Vec<RowId>,
    /// Under `content/`, as a link names it, and the same in every language. A row's page has the path that a written
    /// one would: `moss/items/whip.md`.
    pub(crate) path: String,
    /// Under the output: `de/moss@1.0/items/whip.html`.
    pub(crate) output: String,
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) order: Option<f64>,
    pub(crate) categories: Vec<String>,
    pub(crate) aliases: Vec<PageAlias>,
}

/// The row that a file with `each` made a page for.
#[derive(Clone)]
pub(crate) struct PageRow {
    /// As it is typed in the table.
    pub(crate) key: String,
    pub(crate) id: RowId,
    pub(crate) value: Value,
}

/// Another name of a page, and mostly an old address too.
#[derive(Clone)]
pub(crate) struct PageAlias {
    /// As it is written, for `[[Old Name]]`.
    pub(crate) name: String,
    /// Where its redirect is written. An alias without one is only a name.
    pub(crate) output: Option<String>,
    /// Where on the page that leads, or nothing.
    pub(crate) anchor: String,
    pub(crate) span: Span,
}

impl PageAlias {
    pub(crate) fn new(name: &str, span: Span) -> Result<Self, Diagnostic> {
        let (output, anchor) = Alias::parse(name, span)?.map(|alias| (alias.output, alias.anchor)).unzip();
        Ok(Self { name: name.to_owned(), output, anchor: anchor.unwrap_or_default(), span })
    }
}

/// One of the versions that the configuration lists for a game.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Version {
    /// As formulas name it.
    pub(crate) game: String,
    pub(crate) label: String,
    /// From 0 for the oldest.
    pub(crate) number: usize,
    pub(crate) is_default: bool,
}

/// The versions of each game that has any, oldest first.
pub(crate) struct Versions(BTreeMap<String, Vec<Arc<Version>>>);

impl Versions {
    pub(crate) fn new(config: &Config) -> Self {
        let games = config.games.iter().map(|(game, listed)| {
            let version = |(number, label): (usize, &String)| {
                Arc::new(Version {
                    game: game.clone(),
                    label: label.clone(),
                    number,
                    is_default: number == listed.default,
                })
            };
            (game.clone(), listed.versions.iter().enumerate().map(version).collect())
        });
        Self(games.collect())
    }

    /// Those that a file is built in: `None` alone, if its game has none.
    pub(crate) fn of(&self, file: &PageFile) -> impl Iterator<Item = Option<&Arc<Version>>> + use<'_> {
        let versions = self.0.get(&file.game);
        versions.into_iter().flatten().map(Some).chain(versions.is_none().then_some(None))
    }
}

impl Version {
    /// The label of the version in which a page computes a game's formulas. `reading` is the page's own.
    pub(crate) fn label_for<'a>(game: &str, reading: Option<&'a Self>, config: &'a Config) -> Option<&'a str> {
        match config.games.get(game).filter(|_| reading.is_none_or(|reading| reading.game != game)) {
            Some(other) => Some(&other.versions[other.default]),
            None => reading.map(|reading| reading.label.as_str()),
        }
    }

    /// Where a path within the game is written in this version.
    pub(crate) fn output(&self, path: &str) -> String {
        if self.is_default { path.to_owned() } else { self.labelled(path) }
    }

    pub(super) fn labelled(&self, path: &str) -> String {
        let (game, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        format!("{game}@{}{rest}", self.label)
    }

    /// The same, if the path lies within the game.
    pub(super) fn labelled_within(&self, path: &str) -> Option<String> {
        (game_of(path) == self.game).then(|| self.labelled(path))
    }
}

impl Page {
    /// The page that a file makes where it has no `each`. It gets its id from [`Routes`](super::Routes).
    pub(crate) fn of(file: &Arc<PageFile>, version: Option<&Arc<Version>>) -> Self {
        Self {
            id: PageId::default(),
            file: file.clone(),
            version: version.cloned(),
            row: None,
            stands_for: Vec::new(),
            path: file.shared_path.clone(),
            output: Self::output(&file.output, version, &file.language),
            title: file.title.clone(),
            description: file.front.description.as_deref().map(str::to_owned),
            order: file.front.order,
            categories: file.front.categories.iter().map(|name| name[..].to_owned()).collect(),
            // Reading the front matter has reported those with a mistake.
            aliases: file.front.names.iter().filter_map(|name| PageAlias::new(name, name.whole()).ok()).collect(),
        }
    }

    /// Where `plain`, the output of an original in the default version, is written in another version and language.
    pub(crate) fn output(plain: &str, version: Option<&Arc<Version>>, language: &Language) -> String {
        language.output(version.map(|version| version.output(plain)).as_deref().unwrap_or(plain))
    }

    /// As a message names it.
    pub(crate) fn source(&self) -> &str {
        if self.row.is_some() { &self.path } else { &self.file.path }
    }

    pub(crate) fn language(&self) -> &Language {
        &self.file.language
    }

    /// Whether the generated pages may repeat its text and numbers.
    pub(crate) fn is_quotable(&self) -> bool {
        !self.file.front.unlisted && self.file.front.spoiler.is_none()
    }

    /// The folder of `content/` that holds the page, without a final `/`.
    pub(crate) fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    /// Whether this is its folder's `index.html`.
    pub(crate) fn is_index(&self) -> bool {
        file_name(&self.output) == "index.html"
    }
}
