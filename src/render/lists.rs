//! Long lists, cut into parts that a phone can load.

use std::ops::Range;

use tera::Value;

use super::Renderer;
use super::variables::{Frame, list, object};
use crate::wiki::links::encode;
use crate::wiki::routes::Target;

/// The entries of one part.
pub(super) const LONGEST_LIST: usize = 500;

/// One page of a list.
pub(super) struct Part {
    pub(super) output: String,
    pub(super) entries: Range<usize>,
}

/// A list that is not long has one part.
pub(super) struct Parts {
    pub(super) parts: Vec<Part>,
    /// The template variable `parts`, which is empty for such a list.
    pub(super) links: Value,
}

impl Parts {
    /// `entries` gives the title of each entry, and how much of the page it takes. The first part is at `first`.
    pub(super) fn new<'t>(first: &str, entries: impl Iterator<Item = (&'t str, usize)>) -> Self {
        let (titles, sizes): (Vec<_>, Vec<_>) = entries.unzip();
        let output = |nth| match nth {
            0 => first.to_owned(),
            _ => format!("{}.{}.html", first.trim_end_matches(".html"), nth + 1),
        };
        let part = |(nth, entries)| Part { output: output(nth), entries };
        let parts: Vec<Part> = cut(&sizes).into_iter().enumerate().map(part).collect();
        let link = |Part { output, entries }: &Part| {
            let (first, last) = (titles[entries.start], titles[entries.end - 1]);
            object([("first", first.into()), ("last", last.into()), ("url", encode(output).into())])
        };
        Self { links: list(parts.iter().filter(|_| parts.len() > 1).map(link)), parts }
    }

    /// That of one part, from that of the whole list.
    pub(super) fn frame<'a>(&'a self, nth: usize, whole: Frame<'a>) -> Frame<'a> {
        let other = self.parts.get(nth + 1).or_else(|| self.parts.get(nth.checked_sub(1)?));
        Frame { output: &self.parts[nth].output, other_part: other.map(|part| part.output.as_str()), ..whole }
    }
}

impl Renderer<'_> {
    pub(super) fn parts_of_pages(&self, first: &str, pages: &[Target]) -> Parts {
        Parts::new(first, pages.iter().map(|&page| (self.navigation.title(page), 1)))
    }
}

/// There is always a range, and none is empty unless the list is.
fn cut(sizes: &[usize]) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut filled) = (Vec::new(), 0, 0);
    for (at, size) in sizes.iter().enumerate() {
        if at > start && filled + size > LONGEST_LIST {
            ranges.push(start..at);
            (start, filled) = (at, 0);
        }
        filled += size;
    }
    ranges.push(start..sizes.len());
    ranges
}
