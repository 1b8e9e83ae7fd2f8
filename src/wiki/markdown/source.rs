//! The text that the parser gets, and where each of its bytes stands in the file.
//!
//! The parser knows CommonMark and no more. What it does not know, or would misread, is first rewritten into Markdown
//! that it reads rightly. Most pages need no edit, and are then not copied.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, OffsetIter, Options, Parser, Tag};

use crate::diagnostic::{FileId, Span};

/// Counts as a letter for the parser, and is then dropped. Unicode keeps this code point for a program's own use.
pub(super) const JOINER: &str = "\u{fdd0}";

#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    file: FileId,
    /// The whole file.
    original: Arc<str>,
    rewritten: Option<String>,
    /// In ascending order.
    stretches: Vec<Stretch>,
}

/// Text that was copied from the file, or that was inserted at one place in it.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    start: usize,
    in_file: usize,
    is_inserted: bool,
}

#[derive(Clone)]
pub(super) struct Edit {
    pub(super) bytes: Range<usize>,
    text: Cow<'static, str>,
}

impl Edit {
    pub(super) fn replace(bytes: Range<usize>, text: impl Into<Cow<'static, str>>) -> Self {
        Self { bytes, text: text.into() }
    }

    pub(super) fn insert(at: usize, text: impl Into<Cow<'static, str>>) -> Self {
        Self::replace(at..at, text)
    }
}

impl Source {
    pub(super) fn new(file: FileId, original: Arc<str>, body_start: usize) -> Self {
        let stretches = vec![Stretch { start: 0, in_file: body_start, is_inserted: false }];
        Self { file, original, rewritten: None, stretches }
    }

    pub(super) fn file(&self) -> FileId {
        self.file
    }

    pub(super) fn text(&self) -> &str {
        let body = || &self.original[self.stretches.first().map_or(0, |body| body.in_file)..];
        self.rewritten.as_deref().unwrap_or_else(body)
    }

    pub(super) fn is_rewritten(&self) -> bool {
        self.rewritten.is_some()
    }

    pub(super) fn events(&self) -> OffsetIter<'_> {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_MATH
            | Options::ENABLE_GFM
            | Options::ENABLE_WIKILINKS;
        Parser::new_ext(self.text(), options).into_offset_iter()
    }

    /// Where the byte at `at` stands in the file.
    pub(super) fn offset(&self, at: usize) -> usize {
        self.stretches[self.stretch_at(at)].offset(at)
    }

    pub(super) fn span(&self, bytes: &Range<usize>) -> Span {
        let start = self.offset(bytes.start);
        let end = self.stretches[self.stretch_at(bytes.end.saturating_sub(1))].offset(bytes.end);
        Span::new(self.file, start..end.max(start))
    }

    fn stretch_at(&self, at: usize) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= at) - 1
    }

    /// An edit that overlaps an earlier one is skipped.
    pub(super) fn apply(&mut self, mut edits: Vec<Edit>) {
        if edits.is_empty() {
            return;
        }
        edits.sort_by_key(|edit| edit.bytes.start);
        let (mut text, mut stretches, mut done) = (String::with_capacity(self.text().len()), Vec::new(), 0);
        for edit in edits.into_iter().chain([Edit::insert(self.text().len(), "")]) {
            if edit.bytes.start < done {
                continue;
            }
            let kept = self.stretches[self.stretch_at(done)..].iter();
            for stretch in kept.take_while(|stretch| stretch.start <= edit.bytes.start) {
                let from = stretch.start.max(done);
                stretches.push(Stretch { start: text.len() + from - done, in_file: stretch.offset(from), ..*stretch });
            }
            text.push_str(&self.text()[done..edit.bytes.start]);
            stretches.push(Stretch { start: text.len(), in_file: self.offset(edit.bytes.start), is_inserted: true });
            text.push_str(&edit.text);
            done = edit.bytes.end;
        }
        (self.rewritten, self.stretches) = (Some(text), stretches);
    }

    /// Where Markdown's marks mean nothing: in code, mathematics and the tags of raw HTML.
    pub(super) fn verbatim(&self) -> Ranges {
        let is_verbatim = |event: &Event| {
            matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) | Event::Code(_) | Event::InlineHtml(_))
                || matches!(event, Event::InlineMath(_) | Event::DisplayMath(_))
        };
        self.ranges(is_verbatim)
    }

    /// The events that are `wanted` must not lie within each other.
    pub(super) fn ranges(&self, wanted: impl Fn(&Event) -> bool) -> Ranges {
        Ranges(self.events().filter(|(event, _)| wanted(event)).map(|(_, bytes)| bytes).collect())
    }
}

impl Stretch {
    fn offset(self, at: usize) -> usize {
        if self.is_inserted { self.in_file } else { self.in_file + at - self.start }
    }
}

/// Parts of a text, in ascending order.
pub(super) struct Ranges(pub(super) Vec<Range<usize>>);

impl Ranges {
    pub(super) fn contains(&self, at: usize) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
    }
}

/// Each line without its line feed, and where it starts.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len() + 1), line)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_points_back_into_its_file_after_several_edits() {
        let file = "--- one two three";
        let mut source = Source::new(FileId(0), file.into(), 4);
        source.apply(vec![Edit::replace(4..8, ""), Edit::insert(0, "é ")]);
        source.apply(vec![Edit::replace(0..2, "zero"), Edit::insert(7, "*")]);
        assert_eq!(source.text(), "zero one *three");
        for (bytes, written) in [(5..8, "one"), (10..15, "three"), (0..4, "")] {
            let span = source.span(&bytes);
            assert_eq!(&file[span.start as usize..span.end as usize], written);
        }
    }
}
