//! Writes a page's text as HTML, and as plain text for search.

mod footnotes;
mod snippets;
mod writer;

use self::snippets::Snippets;
use self::writer::BodyWriter;
use crate::wiki::Loaded;
use crate::wiki::links::Destination;
use crate::wiki::markdown::{Element, Layout, Placed, Run};
use crate::words::Words;

/// What the page embeds from a spoiler is in `html`, and in none of the other fields.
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

/// Renders the bodies of a wiki, and keeps what its pages have in common.
pub(crate) struct Bodies<'w> {
    wiki: &'w Loaded,
    snippets: Snippets,
}

impl<'w> Bodies<'w> {
    pub(crate) fn new(wiki: &'w Loaded) -> Self {
        Self { wiki, snippets: Snippets::default() }
    }

    /// `destinations` are those of the layout's links. `directive` is also told whether it stands within a link.
    pub(crate) fn render<R>(
        &self,
        layout: &Layout<R>,
        title: &str,
        words: &Words,
        destinations: &[Destination],
        directive: &mut dyn FnMut(&Placed<R>, bool) -> Fragment,
    ) -> Body {
        let document = |file| &self.wiki.file(file).document;
        let has_html = |run: &Run| matches!(*run, Run::Pieces { file, .. } if document(file).tree.has_html);
        let mut placed = layout.directives.iter();
        let mut next = |in_link| placed.next().map(|placed| directive(placed, in_link)).unwrap_or_default();
        let mut writer =
            BodyWriter::new(layout, document(layout.file), title, destinations, &self.snippets, words, &mut next);
        if layout.runs.iter().any(has_html) {
            writer.sanitize();
        }
        for run in &layout.runs {
            match *run {
                Run::Pieces { file, ref pieces, is_embedded, is_spoiler } => {
                    writer.run(document(file), pieces.clone(), is_embedded, is_spoiler);
                }
                Run::ListStart => writer.open(&Element::new("ul"), None),
                Run::ListEnd => writer.close(),
                Run::Reference { number, nth } => footnotes::reference(number, nth, &mut writer),
                Run::NoteStart { number, nth, is_at_foot } => footnotes::start(number, nth, is_at_foot, &mut writer),
                Run::NoteEnd { number, references } => footnotes::end(number, references, &mut writer),
            }
        }
        writer.finish()
    }
}
