//! What one page shows of its file, and of the files that it embeds.

mod anchors;
mod walk;
mod window;

use std::ops::Range;

use self::anchors::Anchors;
pub(crate) use self::anchors::{note_id, reference_id, slug};
pub(super) use self::window::EmbedIndex;
use super::{Document, Link};
use crate::diagnostic::{FileId, Span};
use crate::wiki::page_id::PageId;

/// Answers what only formulas can tell, in the order of the page. Each `number` is a place in a list of the file's outline.
pub(crate) trait Evaluate<'w> {
    /// The names that an expression can read.
    type Scope;
    type Result;

    fn directive(&mut self, file: FileId, number: usize, scope: &Self::Scope) -> Self::Result;
    /// After an error, neither branch shows.
    fn condition(&mut self, file: FileId, section: usize, scope: &Self::Scope) -> Option<bool>;
    fn repeat(&mut self, file: FileId, section: usize, scope: &Self::Scope) -> Vec<Self::Scope>;
    fn fill(&mut self, file: FileId, number: usize, scope: &Self::Scope) -> String;
    /// Gives nothing where `![[…]]` names no page. It is then an image, which may be dead.
    fn embed(&mut self, file: FileId, link: &Link) -> Option<Embedded<'w, Self::Scope>>;
    fn include(&mut self, file: FileId, number: usize, scope: &Self::Scope) -> Option<Embedded<'w, Self::Scope>>;
    /// What a message calls the file.
    fn path(&self, file: FileId) -> &str;
}

pub(crate) struct Embedded<'w, Scope> {
    pub(crate) document: &'w Document,
    /// The page that has this text as its own. A file that is only ever included has none.
    pub(crate) page: Option<PageId>,
    /// What follows the `#`, as written.
    pub(crate) heading: Option<String>,
    pub(crate) scope: Scope,
}

/// Each list is in the order in which `runs` meet its items.
pub(crate) struct Layout<R> {
    pub(crate) file: FileId,
    pub(crate) runs: Vec<Run>,
    pub(crate) directives: Vec<Placed<R>>,
    pub(crate) links: Vec<PlacedLink>,
    pub(crate) fills: Vec<String>,
    pub(crate) anchors: Anchors,
    /// The links whose pages it embeds, which are not among `links`.
    pub(crate) embeds: Vec<PlacedLink>,
    pub(crate) dead_embeds: Vec<DeadEmbed>,
    /// How many rounds of `:::for`, embeds and includes it has.
    pub(crate) rounds: usize,
    /// Roughly the bytes of HTML that those make.
    pub(crate) copied_bytes: usize,
}

/// An embed of a heading or block that its file does not show.
pub(crate) struct DeadEmbed {
    pub(crate) span: Span,
    pub(crate) file: FileId,
    pub(crate) heading: String,
}

pub(crate) enum Run {
    Pieces {
        file: FileId,
        pieces: Range<usize>,
        is_embedded: bool,
        is_spoiler: bool,
    },
    /// Before a list's item that is embedded alone.
    ListStart,
    /// After that item, and after a list of footnotes within the text.
    ListEnd,
    /// The `nth` reference to the footnote of this `number`. Both count from 1.
    Reference {
        number: usize,
        nth: usize,
    },
    /// Around the text of a footnote, which is the `nth` of its list. The list at the foot comes after all else.
    NoteStart {
        number: usize,
        nth: usize,
        is_at_foot: bool,
    },
    NoteEnd {
        number: usize,
        references: usize,
    },
}

/// A directive as one page shows it.
pub(crate) struct Placed<R> {
    pub(crate) file: FileId,
    /// Its place in the file's outline.
    pub(crate) directive: usize,
    /// Whether it is embedded, or shown for a second time. A `formula` block then has no anchors.
    pub(crate) is_copy: bool,
    /// Whether it is embedded from a spoiler.
    pub(crate) is_spoiler: bool,
    pub(crate) result: R,
}

#[derive(Clone, Copy)]
pub(crate) struct PlacedLink {
    pub(crate) file: FileId,
    /// Its place in the file's outline.
    pub(crate) link: usize,
    /// The page that it was embedded from.
    pub(crate) origin: Option<PageId>,
}
