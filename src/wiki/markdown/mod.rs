//! A file's text, read as GitHub reads it, with sections, embeds, and the asides of other tools.
//!
//! A file is read once, in three steps. `scan` finds what the CommonMark parser does not know, such as `:::if`, and
//! gives it stand-ins. `events` and `html` transform what the parser then reports into a [`Tree`] and an [`Outline`].
//! A page's [`Layout`] says which runs of which trees it shows, and `render/body` writes those.

mod attributes;
mod builder;
mod dialect;
mod events;
mod footnotes;
mod html;
mod layout;
mod math;
mod outline;
mod scan;
mod size;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::{Arc, OnceLock};

use self::builder::TreeBuilder;
pub(crate) use self::dialect::github_wiki::emoji;
pub(crate) use self::dialect::mdx::unknown_components;
pub(crate) use self::events::containers::title_of;
pub(crate) use self::events::fenced_directive;
pub(crate) use self::html::allowlist::{ASIDE_KIND, ATTRIBUTES, ELEMENTS, SCHEMES, scheme};
pub(crate) use self::html::style::kept_style;
use self::layout::EmbedIndex;
pub(crate) use self::layout::{
    DeadEmbed, Embedded, Evaluate, Layout, Placed, PlacedLink, Run, note_id, reference_id, slug,
};
pub(crate) use self::math::Math;
pub(crate) use self::outline::{
    Directive, DirectiveKind, Fill, Include, Link, LinkKind, Outline, Section, SectionKind,
};
pub(crate) use self::tree::{Attribute, BLOCK_PREFIX, Code, Element, Piece, Tree, is_inline, is_void};
use super::config::Dialect;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Syntax {
    #[default]
    Markdown,
    Html,
}

/// The text of a file, after its front matter. It depends on nothing but that file and the dialect.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub(crate) outline: Outline,
    pub(crate) tree: Tree,
    /// Set from the front matter. A page that embeds this text keeps it out of its excerpt and of search.
    pub(crate) is_spoiler: bool,
    file: FileId,
    /// The first use of each JSX component that is left out.
    components: Vec<(String, Span)>,
    /// Made when a page first embeds a part of the text.
    embed_index: OnceLock<EmbedIndex>,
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
        let (options, mut builder) = (dialect::Options::of(dialect), TreeBuilder::new(text.clone()));
        let mut components = Vec::new();
        match (size::check(file, &text), syntax) {
            (Err(error), _) => diagnostics.push(error),
            (Ok(()), Syntax::Markdown) => {
                let scanned = scan::scan(file, &text, body_start, options);
                events::read(&scanned, options, &mut builder);
                components = scanned.components;
            }
            (Ok(()), Syntax::Html) => {
                html::HtmlReader::new(options).block(&Excerpt::new(file, body_start, &text[body_start..]), &mut builder)
            }
        }
        let (tree, mut outline) = builder.finish(diagnostics);
        outline.find_title(&tree, options.title);
        Self { outline, tree, file, components, ..Self::default() }
    }

    pub(crate) fn file(&self) -> FileId {
        self.file
    }
}
