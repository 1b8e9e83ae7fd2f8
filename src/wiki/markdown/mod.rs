//! A page's text, read as GitHub reads it.
//!
//! Markdown and raw HTML become one balanced list of [`Piece`]s. The list is made twice, for the outline and for
//! rendering, because keeping it for every page would take many times the memory of the text.

mod allowlist;
mod autolink;
mod code;
mod events;
mod footnotes;
mod headings;
mod html;
mod lookalikes;
mod math;
mod outline;
mod size;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, FileId};

pub(crate) use allowlist::{ATTRIBUTES, ELEMENTS, SCHEMES, scheme};
pub(crate) use headings::slug;
pub(crate) use math::Math;
pub(crate) use outline::{Directive, DirectiveKind, Link, LinkKind, Outline};
pub(crate) use tree::{Attribute, Element, Piece, is_inline, is_void};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Syntax {
    #[default]
    Markdown,
    Html,
}

/// The text of a page, after its front matter.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub(crate) outline: Outline,
    /// Whether the page has raw HTML, and so needs sanitizing.
    pub(crate) has_html: bool,
    file: FileId,
    text: Arc<str>,
    body_start: usize,
    syntax: Syntax,
    /// The body as the parser gets it, where that differs: see [`lookalikes`].
    masked: Option<String>,
}

impl Document {
    /// `text` is the whole file, so that spans count from its top.
    pub(crate) fn scan(
        file: FileId,
        text: Arc<str>,
        body_start: usize,
        syntax: Syntax,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        if let Err(diagnostic) = size::check(file, &text) {
            diagnostics.push(diagnostic);
            return Self::default();
        }
        let masked = lookalikes::mask(&text[body_start..]);
        let mut document = Self { file, text, body_start, syntax, masked, ..Self::default() };
        let mut tree = document.parse();
        diagnostics.append(&mut tree.diagnostics);
        (document.has_html, document.outline) = (tree.has_html, Outline::of(tree.pieces, diagnostics));
        document
    }

    pub(crate) fn pieces(&self) -> Vec<Piece<'_>> {
        self.parse().pieces
    }

    fn parse(&self) -> tree::Tree<'_> {
        let mut tree = tree::Tree::default();
        match self.syntax {
            Syntax::Markdown => events::read(self, &mut tree),
            Syntax::Html => html::read_page(self, &mut tree),
        }
        tree.close_all();
        footnotes::gather(&mut tree);
        headings::name(&mut tree.pieces);
        tree
    }

    fn body(&self) -> &str {
        &self.text[self.body_start..]
    }
}
