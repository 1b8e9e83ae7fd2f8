//! What a result shows of its page. Several pages share a file, since a file costs time to write.

use serde::Serialize;

use super::{SearchDocument, runs};

/// A query shows eight results at first, which must fit in 300 KB along with the terms.
const CHUNK_BYTES: usize = 20_000;
/// All of a page is indexed, but snippets come from this much of it.
const TEXT_BYTES: usize = 14_000;
const HEADING_BYTES: usize = 3_000;
const FORMULA_BYTES: usize = 2_000;
/// The keys and punctuation of a record, and of an item in one of its lists.
const RECORD_OVERHEAD: usize = 96;
const ITEM_OVERHEAD: usize = 8;

#[derive(Serialize)]
pub(super) struct Record<'a> {
    url: &'a str,
    title: &'a str,
    section: &'a str,
    /// Ids and texts.
    headings: Vec<(&'a str, &'a str)>,
    formulas: &'a [String],
    /// A spoiler has its description here.
    text: &'a str,
    spoiler: bool,
}

pub(super) fn chunks(documents: &[SearchDocument]) -> Vec<&[SearchDocument]> {
    runs(documents, CHUNK_BYTES, |document| Record::of(document).size())
}

pub(super) fn records(documents: &[SearchDocument]) -> Vec<Record<'_>> {
    documents.iter().map(Record::of).collect()
}

impl<'a> Record<'a> {
    fn of(document: &'a SearchDocument) -> Self {
        let SearchDocument { url, title, section, description, headings, formulas, text, spoiler, .. } = document;
        let (text, headings, formulas) =
            if *spoiler { (description, &[][..], &[][..]) } else { (text, &headings[..], &formulas[..]) };
        let headings = leading(headings, HEADING_BYTES, |(id, text)| id.len() + text.len() + ITEM_OVERHEAD);
        Self {
            url,
            title,
            section,
            headings: headings.iter().map(|(id, text)| (id.as_str(), text.as_str())).collect(),
            formulas: leading(formulas, FORMULA_BYTES, |name| name.len() + ITEM_OVERHEAD),
            text: &text[..text.floor_char_boundary(TEXT_BYTES)],
            spoiler: *spoiler,
        }
    }

    fn size(&self) -> usize {
        let strings = [self.url, self.title, self.section, self.text].map(str::len);
        let headings = self.headings.iter().map(|(id, text)| id.len() + text.len() + ITEM_OVERHEAD);
        let formulas = self.formulas.iter().map(|name| name.len() + ITEM_OVERHEAD);
        RECORD_OVERHEAD + headings.chain(formulas).chain(strings).sum::<usize>()
    }
}

/// The first items, as many as fit in `limit` bytes.
fn leading<T>(items: &[T], limit: usize, size: impl Fn(&T) -> usize) -> &[T] {
    let mut filled = 0;
    let fitting = items.iter().take_while(|item| {
        filled += size(item);
        filled <= limit
    });
    &items[..fitting.count()]
}
