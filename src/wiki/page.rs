//! A Markdown or HTML file: its front matter and its outline. It makes any number of pages.

use std::sync::Arc;

use super::config::PageChoice;
use super::front_matter::FrontMatter;
use super::markdown::{DirectiveKind, Document, Syntax, title_of};
use super::path::{file_name, folder_and_name, folder_of, stem, within};
use super::routes::NOT_FOUND_OUTPUT;
use super::walk::extension;
use super::{Config, Dialect, Language};
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span, abridge};
use crate::directive::{CharacterSheet, Kind};
use crate::formula::{FormulaFile, identifier};

pub(crate) struct PageFile {
    pub(crate) file: FileId,
    /// Under `content/`: `ivan/whips.md`.
    pub(crate) path: String,
    /// The same without its language, so that an original and its translations have one.
    pub(crate) shared_path: String,
    pub(crate) language: Arc<Language>,
    /// The file that it translates, or else its own.
    pub(crate) original: FileId,
    /// Under the output, where the file makes one page, before its version and its language: `ivan/whips.html`.
    pub(crate) output: String,
    /// The namespace of its definitions, which is empty directly in `content/`.
    pub(crate) game: String,
    /// From the front matter, the first heading or the file's name. Empty only for a front page without any.
    pub(crate) title: String,
    pub(crate) front: FrontMatter,
    pub(crate) document: Document,
    pub(crate) formulas: Arc<FormulaFile>,
    /// Its `character` blocks. Each that declares one has its constant among the `formulas`.
    pub(crate) characters: Vec<Arc<CharacterSheet>>,
}

/// What decides how pages are read, beside the settings.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct PageReading {
    /// Whether a `Home.md` is the front page.
    pub(super) has_home: bool,
    pub(super) shows_drafts: bool,
}

impl PageFile {
    /// Gives nothing for a draft or a page that lacks its mark, whose text is not even checked.
    pub(super) fn parse(
        file: FileId,
        path: &str,
        text: Arc<str>,
        config: &Config,
        (PageReading { has_home, shows_drafts }, original): (PageReading, Option<&Self>),
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let mut found = Vec::new();
        let (mut front, body_start) = FrontMatter::parse(file, &text, &mut found);
        let (source, (language, path)) = (path, config.languages.split(path));
        let path = original.map_or(&*path, |original| &original.shared_path);
        let needs_mark = config.pages == Some(PageChoice::Marked) && !is_part(path);
        if !shows_drafts && (front.draft || needs_mark && front.mark.is_none() && !front.is_mark_in_doubt) {
            return None;
        }
        let (syntax, dialect) = (syntax_of(source)?, config.dialect);
        if !matches!(dialect, Dialect::Docusaurus | Dialect::Starlight) && extension(source) == "mdx" {
            let left_out =
                Diagnostic::warning(Span::new(file, 0..0), "this `.mdx` file makes no page, and is left out");
            diagnostics.push(left_out.help("set `dialect = \"docusaurus\"` in sourcedive.toml to read it as one"));
            return None;
        }
        diagnostics.append(&mut found);
        if let Some(each) = front.each.as_ref().filter(|_| is_part(path) && !is_part(folder_of(path))) {
            let idle = Diagnostic::warning(each.whole(), "a file whose name starts with `_` makes no pages");
            diagnostics.push(idle.help("rename it, to give each row a page"));
        }
        if let Some(original) = original {
            front.inherit(&original.front, diagnostics);
        }
        let mut document = Document::read(file, text, body_start, syntax, dialect, diagnostics);
        document.is_spoiler = front.spoiler.is_some();
        let (folder, name) = folder_and_name(path);
        let stem = stem(name);
        let output = output_of(path, has_home, dialect);
        let is_index = file_name(&output) == "index.html";
        let named = if is_index { file_name(folder) } else { stem };
        // GitHub's wiki keeps a title in its file's name, with hyphens for spaces, and MkDocs makes one of it.
        let named = match dialect {
            Dialect::GithubWiki => &named.replace('-', " "),
            Dialect::MkDocs => &title_of(&named.replace(['-', '_'], " ")),
            Dialect::Plain | Dialect::Obsidian | Dialect::Docusaurus | Dialect::Starlight => named,
        };
        let named = original.map_or(named, |original| &original.title);
        let title = front.title.as_deref().or(document.outline.title.as_deref()).unwrap_or(named).to_owned();
        front.unlisted |= output == NOT_FOUND_OUTPUT;
        let game = game_of(path);
        let (formulas, characters) = declarations(&game, &document, language.is_original(), diagnostics);
        Some(Self {
            file,
            path: source.to_owned(),
            shared_path: path.to_owned(),
            language: language.clone(),
            original: original.map_or(file, |original| original.file),
            formulas: Arc::new(formulas),
            characters,
            output,
            game,
            title,
            front,
            document,
        })
    }

    /// The folder that holds the file, without a final `/`.
    pub(crate) fn folder(&self) -> &str {
        folder_of(&self.path)
    }

    /// A file in another language is none where the original lacks it.
    pub(crate) fn is_translation(&self) -> bool {
        self.original != self.file
    }

    /// Whether it makes no page, and only holds formulas and text for pages to include.
    pub(crate) fn is_part(&self) -> bool {
        is_part(&self.shared_path)
    }

    /// Whether this is its folder's `index.html`.
    pub(crate) fn is_index(&self) -> bool {
        file_name(&self.output) == "index.html"
    }
}

/// What a file's `formula` and `character` blocks declare.
fn declarations(
    game: &str,
    document: &Document,
    is_original: bool,
    diagnostics: &mut Vec<Diagnostic>,
) -> (FormulaFile, Vec<Arc<CharacterSheet>>) {
    let directives = || document.outline.directives.iter();
    let mut blocks = Vec::from_iter(directives().filter(|it| it.is_formula()).map(|it| it.text.clone()));
    let sheets = directives().filter(|it| it.kind == DirectiveKind::Computed(Kind::Character));
    let mut sheets = Vec::from_iter(sheets.map(|it| &it.text));
    if !is_original {
        blocks.retain(|block| refuse_definitions(block, diagnostics));
        sheets.retain(|block| refuse_character(block, diagnostics));
    }
    blocks.extend(sheets.iter().copied().filter_map(CharacterSheet::definition));
    let mut found = Vec::new();
    let formulas = FormulaFile::parse(game, blocks, &mut found);
    // A mistake in a `character` block's text is told when it is compiled, in that block's own terms.
    let is_in_sheet = |at: u32| sheets.iter().any(|sheet| (sheet.whole().start..=sheet.whole().end).contains(&at));
    diagnostics.extend(found.into_iter().filter(|it| !is_in_sheet(it.span.start)));
    (formulas, sheets.iter().filter_map(|text| CharacterSheet::parse(game, text)).map(Arc::new).collect())
}

/// Whether a `character` block of a translation only shows one.
fn refuse_character(block: &Excerpt, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let Some((name, _)) = CharacterSheet::declared_name(block) else { return true };
    let help = format!("write `show: {}`, and give each input only its label: `input \"Label\": level`", name.text());
    diagnostics.push(Diagnostic::error(name.whole(), "a translation cannot declare a character").help(help));
    false
}

/// Whether a `formula` block of a translation is free of them.
fn refuse_definitions(block: &Excerpt, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let before = diagnostics.len();
    for name in FormulaFile::parse("", vec![block.clone()], &mut Vec::new()).defined_names() {
        let error = Diagnostic::error(name.span, "a translation cannot define a formula")
            .note("every language uses the original's, so that one correction reaches them all");
        diagnostics.push(error.help(format!("write `show: {}` to show it here", abridge(&name.text))));
    }
    diagnostics.len() == before
}

/// Where the page of a file is written, before its version and its language. With `has_home`, that is the front page.
pub(super) fn output_of(path: &str, has_home: bool, dialect: Dialect) -> String {
    let (folder, name) = folder_and_name(stem(path));
    let is_index = match folder {
        "" if has_home => is_home(path, dialect) || name.eq_ignore_ascii_case("index"),
        _ => ["index", "readme", "_index"].iter().any(|index| name.eq_ignore_ascii_case(index)),
    };
    within(folder, &format!("{}.html", if is_index { "index" } else { name }))
}

/// An HTML file is a page like any other, so that it passes the same allowlist.
pub(super) fn syntax_of(path: &str) -> Option<Syntax> {
    match extension(path).as_str() {
        "md" | "markdown" | "mdown" | "mkd" | "mkdn" | "mdx" => Some(Syntax::Markdown),
        "html" | "htm" => Some(Syntax::Html),
        _ => None,
    }
}

pub(crate) fn is_markdown(path: &str) -> bool {
    syntax_of(path) == Some(Syntax::Markdown)
}

/// Whether a page's file says `publish: true`.
pub(crate) fn is_marked(bytes: &[u8]) -> bool {
    let text = super::decode::unicode(bytes).unwrap_or_default();
    let (front, _) = FrontMatter::parse(FileId::default(), &text, &mut Vec::new());
    front.mark.is_some() && !front.draft
}

/// Whether this is the front page of a wiki from GitHub.
pub(super) fn is_home(path: &str, dialect: Dialect) -> bool {
    dialect == Dialect::GithubWiki && stem(path).eq_ignore_ascii_case("home") && syntax_of(path).is_some()
}

pub(super) fn is_part(path: &str) -> bool {
    let (folder, name) = folder_and_name(path);
    folder.split('/').any(|name| name.starts_with('_'))
        || name == super::menu::SUMMARY
        || name.starts_with('_') && !stem(name).eq_ignore_ascii_case("_index")
}

pub(super) fn game_of(path: &str) -> String {
    path.split_once('/').map_or_else(String::new, |(folder, _)| identifier(folder))
}
