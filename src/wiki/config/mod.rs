//! `sourcedive.toml`.

mod forge;
mod patterns;
mod read;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use self::forge::Forge;
use self::patterns::Patterns;
pub(super) use self::read::toml_error;
use super::Languages;
use super::path::{folder_of, within};
use crate::diagnostic::{Severity, Span};
use crate::formula::GameVersions;

#[derive(Clone, Debug)]
pub(crate) struct Config {
    pub(crate) title: String,
    /// A path in the folder of pages, and where it is set.
    pub(crate) logo: Option<(String, Span)>,
    /// Red, green and blue.
    pub(crate) accent: Option<[u8; 3]>,
    /// Where `history = true` stands.
    pub(crate) history: Option<Span>,
    /// Ends with `/`.
    pub(crate) base_url: Option<String>,
    /// Where another tool published the wiki. Ends with `/`.
    pub(crate) old_url: Option<String>,
    /// The web address of the wiki's repository, without a final `/` or `.git`.
    pub(crate) repository: Option<String>,
    forge: Forge,
    pub(crate) branch: String,
    /// The original's tag.
    pub(crate) language: String,
    pub(crate) languages: Languages,
    pub(crate) dead_links: Severity,
    /// The folder of pages, from the wiki's root. Empty where it is the root itself.
    pub(crate) content: String,
    pub(crate) dialect: Dialect,
    /// `None` until the wiki's owner has chosen, which a page with a mark forces them to.
    pub(crate) pages: Option<PageChoice>,
    /// The files that are published though nothing uses them.
    pub(crate) copy: Patterns,
    /// The files and folders that are never read.
    pub(crate) exclude: Patterns,
    /// Multiplies the limits on a whole wiki's work and memory.
    pub(crate) effort: u32,
    /// What groups the digits of large numbers.
    pub(crate) thousands: Option<char>,
    /// By the name that a citation uses: `ivan`, or `ivan@0.59` for the code of one version.
    pub(crate) sources: BTreeMap<String, GameSource>,
    /// The games that have versions, by the name that formulas use.
    pub(crate) games: BTreeMap<String, Game>,
}

/// Whether a page needs `publish: true` to be published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PageChoice {
    All,
    Marked,
}

/// The tool that the pages were written for, where it reads Markdown in its own way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Plain,
    Obsidian,
    GithubWiki,
    Docusaurus,
    Starlight,
    MkDocs,
}

/// A game's code, pinned by `[sources.NAME]`.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameSource {
    /// A web address, without a final `/` or `.git`.
    pub(crate) repository: String,
    forge: Forge,
    pub(crate) commit: String,
    /// With its quotes.
    pub(crate) commit_span: Span,
    /// The name that players know, or else the start of the commit.
    pub(crate) version: String,
    /// The name and the version in `[sources."ivan@0.59"]`.
    pub(crate) of_version: Option<(String, String)>,
}

/// `[games.NAME]`.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    /// Oldest first. There is at least one, and each can be part of a folder's name.
    pub(crate) versions: Vec<String>,
    /// An index into `versions`.
    pub(crate) default: usize,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            title: "Wiki".into(),
            logo: None,
            accent: None,
            history: None,
            base_url: None,
            old_url: None,
            repository: None,
            forge: Forge::default(),
            branch: "main".into(),
            language: "en".into(),
            languages: Languages::new(&["en".into()]),
            dead_links: Severity::Error,
            content: "content".into(),
            dialect: Dialect::Plain,
            pages: None,
            copy: Patterns::default(),
            exclude: Patterns::default(),
            effort: 1,
            thousands: None,
            sources: BTreeMap::new(),
            games: BTreeMap::new(),
        }
    }
}

impl Config {
    pub(crate) fn game_versions(&self) -> Vec<GameVersions> {
        let of = |(name, game): (&String, &Game)| GameVersions {
            game: name.clone(),
            versions: game.versions.clone(),
            default: game.default,
        };
        self.games.iter().map(of).collect()
    }

    /// The path from the wiki's root of a file in the folder of pages.
    pub(crate) fn content_path(&self, path: &str) -> String {
        within(&self.content, path)
    }

    /// The folder that the dialect's tool runs in, from the wiki's root.
    pub(crate) fn project(&self) -> &str {
        match self.dialect {
            Dialect::Plain | Dialect::Obsidian | Dialect::GithubWiki | Dialect::MkDocs => "",
            Dialect::Docusaurus => folder_of(&self.content),
            Dialect::Starlight => folder_of(folder_of(folder_of(&self.content))),
        }
    }

    /// The folders beside the pages in which that tool keeps images, from the wiki's root.
    pub(crate) fn image_folders(&self) -> Vec<String> {
        let mut folders = match self.dialect {
            Dialect::Plain | Dialect::Obsidian | Dialect::GithubWiki | Dialect::MkDocs => Vec::new(),
            Dialect::Docusaurus => vec![within(self.project(), "static"), "static".into()],
            Dialect::Starlight => ["public", "src/assets"].map(|name| within(self.project(), name)).into(),
        };
        folders.dedup();
        folders
    }

    /// The path in the folder of pages of a file that is named from the wiki's root.
    pub(crate) fn within_content<'a>(&self, path: &'a str) -> Option<&'a str> {
        if self.content.is_empty() { Some(path) } else { path.strip_prefix(&self.content)?.strip_prefix('/') }
    }

    /// Those of a formula's citations that a page shows in `version`. Citations of `ivan@0.59` show only in
    /// version 0.59, where they take the place of those of `ivan`.
    pub(crate) fn citations_in<'a, C>(
        &self,
        version: Option<&str>,
        citations: &'a [C],
        source: impl Fn(&C) -> &String,
    ) -> Vec<&'a C> {
        let of_version = |citation: &C| self.sources.get(source(citation))?.of_version.as_ref();
        let is_shown = |label: &str| Some(label) == version;
        let is_replaced =
            |plain: &str| citations.iter().filter_map(of_version).any(|(name, label)| name == plain && is_shown(label));
        let applies = |citation: &&C| match of_version(citation) {
            Some((_, label)) => is_shown(label),
            None => !is_replaced(source(citation)),
        };
        citations.iter().filter(applies).collect()
    }
}
