//! A Markdown or HTML file: its front matter and its outline. It makes any number of pages.

use std::sync::Arc;

use super::Dialect;
use super::front_matter::FrontMatter;
use super::markdown::{Document, Syntax};
use super::path::{file_name, folder_and_name, folder_of, stem};
use crate::diagnostic::{Diagnostic, FileId};
use crate::formula::identifier;

pub(crate) struct PageFile {
    pub(crate) file: FileId,
    /// Under `content/`: `ivan/whips.md`.
    pub(crate) path: String,
    /// Under the output, where the file makes one page: `ivan/whips.html`.
    pub(crate) output: String,
    /// The namespace of its definitions, which is empty directly in `content/`.
    pub(crate) game: String,
    /// From the front matter, the first heading or the file's name. Empty only for a front page without any.
    pub(crate) title: String,
    pub(crate) front: FrontMatter,
    pub(crate) document: Document,
}

impl PageFile {
    /// Gives nothing for a draft, whose text is not even checked.
    pub(super) fn parse(
        file: FileId,
        path: &str,
        text: Arc<str>,
        dialect: Dialect,
        has_home: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let mut found = Vec::new();
        let (front, body_start) = FrontMatter::parse(file, &text, &mut found);
        if front.draft {
            return None;
        }
        diagnostics.append(&mut found);
        let document = Document::read(file, text, body_start, syntax_of(path, dialect)?, dialect, diagnostics);
        let (folder, name) = folder_and_name(path);
        let stem = stem(name);
        let is_index = match folder {
            "" if has_home => is_home(path, dialect) || stem.eq_ignore_ascii_case("index"),
            _ => ["index", "readme", "_index"].iter().any(|index| stem.eq_ignore_ascii_case(index)),
        };
        let named = if is_index { file_name(folder) } else { stem };
        // GitHub's wiki keeps a title in its file's name, with hyphens for spaces.
        let named = if dialect == Dialect::GithubWiki { &named.replace('-', " ") } else { named };
        let title = front.title.as_deref().or(document.outline.title.as_deref()).unwrap_or(named).to_owned();
        let output = format!("{}{}.html", &path[..path.len() - name.len()], if is_index { "index" } else { stem });
        Some(Self { file, path: path.to_owned(), output, game: game_of(path), title, front, document })
    }

    /// The folder that holds the page, without a final `/`.
    pub(crate) fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    /// Whether this is its folder's `index.html`.
    pub(crate) fn is_index(&self) -> bool {
        file_name(&self.output) == "index.html"
    }
}

/// An HTML file is a page like any other, so that it passes the same allowlist.
pub(super) fn syntax_of(path: &str, dialect: Dialect) -> Option<Syntax> {
    match super::walk::extension(path).as_str() {
        "md" | "markdown" => Some(Syntax::Markdown),
        "mdx" if dialect == Dialect::Docusaurus => Some(Syntax::Markdown),
        "html" | "htm" => Some(Syntax::Html),
        _ => None,
    }
}

/// Whether this is the front page of a wiki from GitHub.
pub(super) fn is_home(path: &str, dialect: Dialect) -> bool {
    dialect == Dialect::GithubWiki && stem(path).eq_ignore_ascii_case("home") && syntax_of(path, dialect).is_some()
}

/// Whether GitHub shows this file around each page of a wiki, as the theme does here.
pub(super) fn is_sidebar_or_footer(path: &str, dialect: Dialect) -> bool {
    let name = stem(file_name(path));
    dialect == Dialect::GithubWiki && ["_Sidebar", "_Footer"].iter().any(|part| name.eq_ignore_ascii_case(part))
}

pub(super) fn game_of(path: &str) -> String {
    path.split_once('/').map_or_else(String::new, |(folder, _)| identifier(folder))
}
