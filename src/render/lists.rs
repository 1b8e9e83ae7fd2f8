//! Long lists, cut into parts that a phone can load.

use std::ops::Range;

use tera::Value;

use super::Renderer;
use super::variables::{list, object};
use crate::wiki::links::encode;
use crate::wiki::routes::Target;

/// The entries of one part.
const LONGEST_LIST: usize = 500;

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

impl Renderer<'_> {
    /// `entries` gives the title of each entry, and how much of the page it takes. The first part is at `output`.
    pub(super) fn parts<'t>(
        &self,
        output: &str,
        templates: &[&str],
        entries: impl Iterator<Item = (&'t str, usize)>,
    ) -> Parts {
        let (titles, sizes): (Vec<_>, Vec<_>) = entries.unzip();
        let ranges = cut(&sizes, if self.shows_parts(templates) { LONGEST_LIST } else { usize::MAX });
        let part = |(nth, entries)| Part { output: self.part_output(output, nth), entries };
        let parts: Vec<Part> = ranges.into_iter().enumerate().map(part).collect();
        let link = |Part { output, entries }: &Part| {
            let (first, last) = (titles[entries.start], titles[entries.end - 1]);
            object([("first", first.into()), ("last", last.into()), ("url", encode(output).into())])
        };
        Parts { links: list(parts.iter().filter(|_| parts.len() > 1).map(link)), parts }
    }

    /// `template` shows the pages through `cards.html`.
    pub(super) fn parts_of_pages(&self, output: &str, template: &str, pages: &[Target]) -> Parts {
        let entries = pages.iter().map(|&page| (self.navigation.title(page), 1));
        self.parts(output, &[template, "cards.html"], entries)
    }

    /// A wiki's own template that knows nothing of parts gets the whole list, or the rest could not be reached.
    pub(super) fn shows_parts(&self, templates: &[&str]) -> bool {
        let own = templates.iter().filter_map(|&name| self.input.wiki.templates.get(name));
        own.map(|file| String::from_utf8_lossy(&file.bytes))
            .all(|text| text.contains("parts") || text.contains("cards.html"))
    }

    fn part_output(&self, first: &str, nth: usize) -> String {
        if nth == 0 {
            return first.to_owned();
        }
        self.input.routes.free_output(format!("{}.{}", first.trim_end_matches(".html"), nth + 1), "html")
    }
}

/// There is always a range, and none is empty unless the list is.
fn cut(sizes: &[usize], limit: usize) -> Vec<Range<usize>> {
    let (mut ranges, mut start, mut filled) = (Vec::new(), 0, 0);
    for (at, size) in sizes.iter().enumerate() {
        if at > start && filled + size > limit {
            ranges.push(start..at);
            (start, filled) = (at, 0);
        }
        filled += size;
    }
    ranges.push(start..sizes.len());
    ranges
}
