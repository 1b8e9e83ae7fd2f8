//! Which part of an embedded file shows. Finding it costs no more in a long file than in a short one.

use rustc_hash::FxHashMap;

use super::anchors::{Taken, slug};
use crate::wiki::markdown::{BLOCK_PREFIX, Document, Element, Outline, Piece};

/// The key of the headings whose text is known only once it is filled in. No anchor has a brace.
const FILLED: &str = "{";

/// Where a file's headings and named blocks are, by their anchors in lower case.
#[derive(Debug)]
pub(crate) struct EmbedIndex(FxHashMap<String, Vec<Spot>>);

#[derive(Clone, Copy, Debug)]
struct Spot {
    piece: usize,
    /// The innermost that holds it.
    section: Option<usize>,
}

pub(super) enum Window<'w> {
    Whole,
    Before(Search<'w>),
    /// `depth` counts the elements that were opened within it. A block has no `level`.
    Within {
        level: Option<u8>,
        depth: usize,
        is_item: bool,
    },
    After {
        was_item: bool,
    },
}

pub(super) struct Search<'w> {
    index: &'w EmbedIndex,
    /// Obsidian names a subsection by the way to it, as in `Page#Combat#Misses`. The next step is the last here.
    steps: Vec<String>,
    /// The lists of the index that may hold that step.
    spots: Vec<&'w [Spot]>,
    seen: Taken,
}

impl EmbedIndex {
    fn new(Document { tree, outline, .. }: &Document) -> Self {
        let (mut index, mut at, mut section) = (FxHashMap::<_, Vec<_>>::default(), 0, None);
        while let Some(&piece) = tree.pieces.get(at) {
            section = match piece {
                Piece::Section(section) => Some(section as usize),
                _ => outline.sections_around(section).find(|&section| at < outline.sections[section].pieces.end),
            };
            if let Some(element) = tree.element(at) {
                let of_text = element.heading_level().map(|_| {
                    let is_filled = tree.contents(at, outline).any(|piece| matches!(piece, Piece::Fill(_)));
                    let text = tree.heading_text(at, outline, |_| String::new());
                    if is_filled { FILLED.to_owned() } else { Taken::default().heading(&text) }
                });
                for key in of_text.into_iter().chain(element.written_id().map(str::to_lowercase)) {
                    index.entry(key).or_default().push(Spot { piece: at, section });
                }
            }
            at = if let Piece::Skip(end) = piece { end as usize } else { at + 1 };
        }
        Self(index)
    }
}

impl<'w> Window<'w> {
    /// `wanted` is what follows the `#` of an embed.
    pub(super) fn new(document: &'w Document, wanted: Option<&str>) -> Self {
        let steps = wanted.unwrap_or_default().rsplit('#').map(str::trim).filter(|step| !step.is_empty());
        let id = |step: &str| step.strip_prefix('^').map_or_else(|| step.to_owned(), |id| [BLOCK_PREFIX, id].concat());
        let steps: Vec<String> = steps.map(id).collect();
        if steps.is_empty() {
            return Self::Whole;
        }
        Self::Before(Search::new(document.embed_index.get_or_init(|| EmbedIndex::new(document)), steps))
    }

    /// A heading's part ends at the next one of its level or above, in the same element.
    pub(super) fn ends_before(&self, element: &Element) -> bool {
        matches!(*self, Self::Within { level: Some(own), depth: 0, .. } if element.heading_level().is_some_and(|it| it <= own))
    }

    /// Whether the element that starts here shows. `heading` is its text, if it is one.
    pub(super) fn enter(&mut self, element: &Element, heading: Option<&str>) -> bool {
        match self {
            Self::Whole | Self::After { .. } => {}
            _ if self.ends_before(element) => *self = Self::After { was_item: false },
            Self::Within { depth, .. } => *depth += 1,
            Self::Before(search) => {
                if search.is_next_step(element, heading) {
                    search.steps.pop();
                    *self = match std::mem::take(&mut search.steps) {
                        steps if steps.is_empty() => {
                            Self::Within { level: element.heading_level(), depth: 1, is_item: element.name == "li" }
                        }
                        steps => Self::Before(Search::new(search.index, steps)),
                    };
                }
            }
        }
        matches!(self, Self::Whole | Self::Within { .. })
    }

    /// Whether the end of an element that comes here shows.
    pub(super) fn leave(&mut self) -> bool {
        let Self::Within { level, depth, is_item } = *self else { return true };
        *self = match (level, depth) {
            (_, 0) | (None, 1) => Self::After { was_item: is_item },
            _ => Self::Within { level, depth: depth - 1, is_item },
        };
        depth > 0
    }
}

impl<'w> Search<'w> {
    fn new(index: &'w EmbedIndex, steps: Vec<String>) -> Self {
        let step = steps.last().map_or("", String::as_str);
        let (anchor, id) = (slug(step), step.to_lowercase());
        // `drops-1` may be the second heading with the text `Drops`.
        let stems = std::iter::successors(Some(anchor.as_str()), |anchor| {
            anchor.rsplit_once('-').filter(|(_, count)| count.parse::<usize>().is_ok()).map(|(stem, _)| stem)
        });
        let keys = stems.chain([FILLED]).filter(|_| !step.starts_with(BLOCK_PREFIX)).chain([id.as_str()]);
        let spots = keys.filter_map(|key| Some(index.0.get(key)?.as_slice())).collect();
        Self { index, steps, spots, seen: Taken::default() }
    }

    /// The first piece from `at` on that may be the next step, or that starts a section around such a piece.
    pub(super) fn next_place(&self, at: usize, outline: &Outline) -> Option<usize> {
        let next = self.spots.iter().filter_map(|spots| spots.get(spots.partition_point(|spot| spot.piece < at)));
        let next = next.min_by_key(|spot| spot.piece)?;
        let starts = outline.sections_around(next.section).map(|section| outline.sections[section].pieces.start);
        Some(starts.take_while(|&start| start >= at).last().unwrap_or(next.piece))
    }

    fn is_next_step(&mut self, element: &Element, heading: Option<&str>) -> bool {
        let step = self.steps.last().map_or("", String::as_str);
        let has_id = element.written_id().is_some_and(|id| id.eq_ignore_ascii_case(step));
        match heading {
            Some(text) => self.seen.heading(text) == slug(step) || has_id,
            None => has_id && step.starts_with(BLOCK_PREFIX),
        }
    }
}
