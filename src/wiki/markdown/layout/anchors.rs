//! The ids of one page, each made unique.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::char::is_combining_mark;

/// The anchor that GitHub makes of a heading's text.
pub(crate) fn slug(text: &str) -> String {
    // Superscripts, fractions and circled numbers are numeric, but no digits.
    let is_digit = |c: char| c.is_numeric() && !matches!(c, '²'..='¾' | '\u{2070}'..='\u{2bff}');
    let is_kept = |&c: &char| c.is_alphabetic() || is_digit(c) || is_combining_mark(c) || matches!(c, ' ' | '-' | '_');
    text.to_lowercase().chars().filter(is_kept).map(|c| if c == ' ' { '-' } else { c }).collect()
}

pub(crate) fn note_id(number: usize) -> String {
    format!("fn.{number}")
}

/// Of the `nth` reference to a note, from 1.
pub(crate) fn reference_id(number: usize, nth: usize) -> String {
    format!("fnref.{number}.{nth}")
}

#[derive(Debug, Default)]
pub(crate) struct Anchors {
    /// One for each anchor among the attributes that the page shows, in their order, and then those of its footnotes.
    ids: Vec<String>,
    /// Indices into `ids`, in the order of what they index.
    sorted: Vec<u32>,
    /// The written ids of headings, by the anchor that their text alone would give.
    by_text: FxHashMap<String, String>,
}

/// An id that a page asks for.
pub(super) struct Wanted {
    /// The id itself, or else the text of a heading.
    pub(super) text: String,
    pub(super) is_written: bool,
    /// Whether it stands in embedded text or in a second round of a `:::for`, or an earlier heading has it.
    pub(super) is_copy: bool,
}

impl Anchors {
    /// The page's own text chooses first, so that its anchors do not depend on what it embeds.
    pub(super) fn new(wanted: Vec<Wanted>, of_footnotes: Vec<String>, by_text: FxHashMap<String, String>) -> Self {
        let mut ids = vec![String::new(); wanted.len()];
        let mut taken = Taken { ids: by_text.values().cloned().collect(), ..Taken::default() };
        for (id, wanted) in ids.iter_mut().zip(&wanted).filter(|(_, wanted)| !wanted.is_copy) {
            *id = if wanted.is_written { wanted.text.clone() } else { taken.heading(&wanted.text) };
        }
        if wanted.iter().any(|wanted| wanted.is_copy) {
            taken.ids.extend(ids.iter().cloned());
        }
        for (id, wanted) in ids.iter_mut().zip(&wanted).filter(|(_, wanted)| wanted.is_copy) {
            *id =
                if wanted.is_written { taken.unique(&wanted.text, &wanted.text) } else { taken.heading(&wanted.text) };
        }
        ids.extend(of_footnotes);
        let mut sorted: Vec<u32> = (0..ids.len() as u32).collect();
        sorted.sort_unstable_by_key(|&at| &ids[at as usize]);
        Self { ids, sorted, by_text }
    }

    pub(crate) fn in_order(&self) -> &[String] {
        &self.ids
    }

    /// The id of the heading whose text gives `slug`.
    pub(crate) fn of_text(&self, slug: String) -> Option<String> {
        if self.contains(&slug) { Some(slug) } else { self.by_text.get(&slug).cloned() }
    }

    pub(crate) fn contains(&self, id: &str) -> bool {
        self.sorted.binary_search_by_key(&id, |&at| &self.ids[at as usize]).is_ok()
    }
}

#[derive(Default)]
pub(super) struct Taken {
    ids: FxHashSet<String>,
    /// The last number that each stem got.
    counts: FxHashMap<String, usize>,
}

impl Taken {
    pub(super) fn heading(&mut self, text: &str) -> String {
        let stem = slug(text);
        self.unique(if stem.is_empty() { "section" } else { &stem }, &stem)
    }

    fn unique(&mut self, first: &str, stem: &str) -> String {
        let mut id = first.to_owned();
        while !self.ids.insert(id.clone()) {
            let count = self.counts.entry(stem.to_owned()).or_default();
            *count += 1;
            id = format!("{stem}-{count}");
        }
        id
    }
}
