//! Writes a page's text as HTML, and as plain text for search.

mod prepared;
mod writer;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::prepared::{Prepared, SharedFile};
use self::writer::Writer;
use super::highlight::Highlighter;
use crate::diagnostic::FileId;
use crate::wiki::Loaded;
use crate::wiki::links::Destination;
use crate::wiki::markdown::{Layout, Placed, Run};

#[derive(Default)]
pub(crate) struct Body {
    pub(crate) html: String,
    /// Without markup, and with a line for each block.
    pub(crate) text: String,
    /// The first paragraph, as plain text.
    pub(crate) summary: String,
    pub(crate) headings: Vec<Heading>,
    /// The heading that opens the page, where it is the title. It is then in none of the other fields.
    pub(crate) title: Option<Title>,
}

#[derive(serde::Serialize)]
pub(crate) struct Heading {
    pub(crate) level: u8,
    pub(crate) id: String,
    pub(crate) text: String,
}

#[derive(serde::Serialize)]
pub(crate) struct Title {
    pub(crate) id: String,
    pub(crate) html: String,
}

/// What a directive shows.
#[derive(Default)]
pub(crate) struct Fragment {
    pub(crate) html: String,
    pub(crate) text: String,
}

/// Renders the bodies of a wiki, and keeps what the pages of one file have in common.
pub(crate) struct Bodies<'w> {
    files: FxHashMap<FileId, SharedFile<'w>>,
    highlighter: Highlighter,
}

impl<'w> Bodies<'w> {
    pub(crate) fn new(wiki: &'w Loaded) -> Self {
        let files = wiki.files.iter().map(|file| (file.file, SharedFile::new(&file.document)));
        Self { files: files.collect(), highlighter: Highlighter::default() }
    }

    /// `destinations` are those of the layout's links. `directive` is also told whether it stands within a link.
    pub(crate) fn render<R>(
        &self,
        layout: &Layout<R>,
        title: &str,
        destinations: &[Destination],
        directive: &mut dyn FnMut(&Placed<R>, bool) -> Fragment,
    ) -> Body {
        let mut texts = FxHashMap::<FileId, Arc<Prepared>>::default();
        for run in &layout.runs {
            if let Run::Pieces { file, .. } = run {
                texts.entry(*file).or_insert_with(|| self.files[file].prepared(&self.highlighter));
            }
        }
        let own = &self.files[&layout.file];
        let has_html = texts.keys().any(|file| self.files[file].document.has_html);
        let mut placed = layout.directives.iter();
        let mut next = |in_link| placed.next().map(|placed| directive(placed, in_link)).unwrap_or_default();
        let mut writer = Writer::new(layout, own.document, title, destinations, has_html, &mut next);
        for run in &layout.runs {
            match run {
                Run::Pieces { file, pieces, is_embedded } => writer.run(&texts[file], pieces.clone(), *is_embedded),
                Run::Added(pieces) => pieces.iter().for_each(|piece| writer.piece(piece, None)),
            }
        }
        writer.finish(|html| own.sanitized(html))
    }
}
