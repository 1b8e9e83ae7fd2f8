//! A file's text, read as GitHub reads it, with sections, embeds, and the asides of other tools.
//!
//! Markdown and raw HTML become one balanced list of [`Piece`]s. The list is made twice, for the [`Outline`] and for
//! rendering, because keeping it for every file would take many times the memory of the text. A page's [`Layout`]
//! says which runs of which files' pieces it shows.

mod allowlist;
mod attributes;
mod dialects;
mod events;
mod footnotes;
mod headings;
mod html;
mod layout;
mod lookalikes;
mod markers;
mod math;
mod outline;
mod piece;
mod size;
mod source;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

pub(crate) use self::allowlist::{ATTRIBUTES, ELEMENTS, SCHEMES, scheme};
pub(crate) use self::dialects::mdx::unknown_components;
use self::dialects::{github_wiki, mdx, obsidian};
pub(crate) use self::headings::slug;
pub(crate) use self::layout::{DeadEmbed, Embedded, Evaluate, Layout, Placed, PlacedLink, Run};
use self::markers::Marker;
pub(crate) use self::math::Math;
pub(crate) use self::outline::Outline;
pub(crate) use self::piece::{
    Anchor, Attribute, BLOCK_PREFIX, Directive, DirectiveKind, Element, Fill, Include, Link, LinkKind, Piece, Section,
    SectionKind, is_inline, is_void,
};
use self::source::Source;
use super::config::Dialect;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Syntax {
    #[default]
    Markdown,
    Html,
}

/// The text of a file, after its front matter.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub(crate) outline: Outline,
    /// Whether it has raw HTML, and so needs sanitizing.
    pub(crate) has_html: bool,
    source: Source,
    markers: Vec<Marker>,
    /// The first use of each JSX component that is left out.
    components: Vec<(String, Span)>,
    syntax: Syntax,
    dialect: Dialect,
}

impl Document {
    /// `text` is the whole file, so that spans count from its top.
    pub(crate) fn read(
        file: FileId,
        text: Arc<str>,
        body_start: usize,
        syntax: Syntax,
        dialect: Dialect,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let source = match size::check(file, &text) {
            Ok(()) => Source::new(file, text, body_start),
            Err(diagnostic) => {
                diagnostics.push(diagnostic);
                Source::new(file, "".into(), 0)
            }
        };
        let mut document = Self { source, syntax, dialect, ..Self::default() };
        if syntax == Syntax::Markdown {
            document.rewrite(diagnostics);
        }
        let mut tree = document.parse(true);
        diagnostics.append(&mut tree.diagnostics);
        let title_level = if dialect == Dialect::Plain { 6 } else { 1 };
        (document.has_html, document.outline) = (tree.has_html, Outline::of(tree, title_level, diagnostics));
        document
    }

    pub(crate) fn file(&self) -> FileId {
        self.source.file()
    }

    /// In bytes.
    pub(crate) fn size(&self) -> usize {
        self.source.text().len()
    }

    pub(crate) fn pieces(&self) -> Vec<Piece<'_>> {
        self.parse(false).pieces
    }

    /// Blocks come first, since they decide what is code.
    fn rewrite(&mut self, diagnostics: &mut Vec<Diagnostic>) {
        let source = &mut self.source;
        lookalikes::rewrite_end_tags(source);
        lookalikes::rewrite_table_tabs(source);
        attributes::rewrite_markdown_in_html(source);
        match self.dialect {
            Dialect::Obsidian => {
                obsidian::remove_comments(source, diagnostics);
                obsidian::rewrite_admonitions(source);
            }
            Dialect::Docusaurus => self.components = mdx::rewrite(source),
            Dialect::Plain | Dialect::GithubWiki => {}
        }
        self.markers = markers::rewrite(source, diagnostics);
        headings::rewrite_fills(source, &self.markers);
        lookalikes::rewrite_prices_and_brackets(source);
        match self.dialect {
            Dialect::Obsidian => obsidian::rewrite_highlights(source),
            Dialect::GithubWiki => github_wiki::rewrite_links(source),
            Dialect::Plain | Dialect::Docusaurus => {}
        }
        lookalikes::rewrite_cjk_emphasis(source);
    }

    fn parse(&self, check: bool) -> tree::Tree<'_> {
        let mut tree = tree::Tree::default();
        match self.syntax {
            Syntax::Markdown => events::read(self, check, &mut tree),
            Syntax::Html => {
                _ = html::read(&Excerpt::new(self.file(), self.source.offset(0), self.source.text()), &mut tree)
            }
        }
        tree.close_all();
        footnotes::gather(&mut tree);
        tree
    }
}
