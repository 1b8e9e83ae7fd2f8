//! The text that the parser gets, and where each of its bytes stands in the file.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use crate::diagnostic::{Excerpt, FileId, Span};

/// A mask is this code point plus that of an ASCII mark. These are for private use, and letters to the parser.
const MASKS: u32 = 0x10_ff00;
/// The mask of nothing.
pub(super) const JOINER: char = mask(0);

pub(crate) const fn mask(mark: u8) -> char {
    char::from_u32(MASKS + mark as u32).expect("the masks are code points")
}

/// What the parser gets in place of some bytes of the file.
pub(super) struct StandIn {
    pub(super) bytes: Range<usize>,
    pub(super) text: Cow<'static, str>,
    pub(super) undo: Undo,
}

/// Where the file's own bytes count again. The parser, and not the scan, has the last word on what is code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Undo {
    Everywhere,
    InCode,
    Nowhere,
}

pub(crate) struct Source<'a> {
    pub(crate) file: FileId,
    /// The whole file.
    pub(crate) original: &'a str,
    /// Most pages need no stand-in, and are then not copied.
    pub(crate) text: Cow<'a, str>,
    body_start: usize,
    /// In ascending order.
    replacements: Vec<Replacement>,
}

struct Replacement {
    in_text: Range<usize>,
    in_file: Range<usize>,
    undo: Undo,
}

impl<'a> Source<'a> {
    /// A stand-in that starts within an earlier one only lengthens it.
    pub(super) fn new(file: FileId, original: &'a str, body_start: usize, mut stand_ins: Vec<StandIn>) -> Self {
        stand_ins.sort_by_key(|it| (it.bytes.start, !it.bytes.is_empty(), Reverse(it.bytes.end)));
        let (mut text, mut replacements, mut done) = (String::new(), Vec::<Replacement>::new(), body_start);
        for StandIn { bytes, text: stand_in, undo } in stand_ins {
            if let Some(earlier) = replacements.last_mut().filter(|_| bytes.start < done) {
                earlier.in_file.end = done.max(bytes.end);
            } else {
                text.extend([&original[done..bytes.start], &stand_in]);
                let in_text = text.len() - stand_in.len()..text.len();
                replacements.push(Replacement { in_text, in_file: bytes.clone(), undo });
            }
            done = done.max(bytes.end);
        }
        let text = if replacements.is_empty() { original[done..].into() } else { (text + &original[done..]).into() };
        Self { file, original, text, body_start, replacements }
    }

    /// Where the byte at `at` stands in the file.
    pub(crate) fn offset(&self, at: usize) -> usize {
        self.offset_after(self.replacements.partition_point(|it| it.in_text.start <= at), at)
    }

    pub(crate) fn span(&self, bytes: &Range<usize>) -> Span {
        let start = self.offset(bytes.start);
        let end = self.offset_after(self.replacements.partition_point(|it| it.in_text.start < bytes.end), bytes.end);
        Span::new(self.file, start..end.max(start))
    }

    fn offset_after(&self, replacements: usize, at: usize) -> usize {
        match self.replacements[..replacements].last() {
            None => self.body_start + at,
            Some(last) if at < last.in_text.end => last.in_file.start,
            Some(last) => last.in_file.end + at - last.in_text.end,
        }
    }

    /// Adds some bytes of raw HTML or of code to `excerpt`.
    pub(crate) fn copy(&self, bytes: Range<usize>, is_code: bool, excerpt: &mut Excerpt) {
        let is_before = |it: &Replacement| it.in_text.start < bytes.start && it.in_text.end <= bytes.start;
        let (later, mut done) = (&self.replacements[self.replacements.partition_point(is_before)..], bytes.start);
        for Replacement { in_text, in_file, undo } in later.iter().take_while(|it| it.in_text.start < bytes.end) {
            let part = in_text.start.max(done)..in_text.end.min(bytes.end);
            if done < part.start {
                excerpt.push(self.offset(done), &self.text[done..part.start]);
            }
            if *undo == Undo::Nowhere || *undo == Undo::InCode && !is_code {
                excerpt.push(in_file.start, &self.text[part.clone()]);
            } else if part.start == in_text.start {
                excerpt.push(in_file.start, &self.original[in_file.clone()]);
            }
            done = part.end;
        }
        excerpt.push(self.offset(done), &self.text[done..bytes.end]);
    }

    /// Takes any text that the parser reports.
    pub(crate) fn unmask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let mark = |c: char| u8::try_from(u32::from(c).checked_sub(MASKS)?).ok().filter(u8::is_ascii_punctuation);
        if self.replacements.is_empty() || text.is_ascii() {
            return text.into();
        }
        text.chars().filter(|&c| c != JOINER).map(|c| mark(c).map_or(c, char::from)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_points_back_into_its_file_and_code_is_as_written() {
        let file = "--- one two three";
        let stand_in = |bytes, text: &'static str| StandIn { bytes, text: text.into(), undo: Undo::InCode };
        let source = Source::new(FileId(0), file, 4, vec![stand_in(8..12, "*"), stand_in(4..4, "zero ")]);
        assert_eq!(source.text, "zero one *three");
        for (bytes, written) in [(5..8, "one"), (10..15, "three"), (0..4, "")] {
            let span = source.span(&bytes);
            assert_eq!(&file[span.start as usize..span.end as usize], written);
        }
        let mut code = Excerpt::default();
        source.copy(0..15, true, &mut code);
        assert_eq!(code.text(), "one two three");
    }
}
