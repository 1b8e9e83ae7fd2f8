//! Carries a place between two spellings of one text: as it is saved or typed, and as it is read.

use std::ops::Range;

use unicode_normalization::char::decompose_canonical;

/// The lines of a text, whatever ends them, and without its byte order mark.
pub(crate) struct TextLines<'t> {
    pub(crate) text: &'t str,
    lines: Vec<Range<usize>>,
}

impl<'t> TextLines<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let (mut lines, mut start) = (Vec::new(), text.len() - text.trim_start_matches('\u{feff}').len());
        while let Some(length) = text[start..].find(['\r', '\n']) {
            lines.push(start..start + length);
            start += length + if text[start + length..].starts_with("\r\n") { 2 } else { 1 };
        }
        lines.push(start..text.len());
        Self { text, lines }
    }

    /// The bytes of a line, counted from 0. Past the last one lies an empty line at the end.
    pub(crate) fn line(&self, number: usize) -> Range<usize> {
        self.lines.get(number).cloned().unwrap_or(self.text.len()..self.text.len())
    }

    pub(crate) fn number_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset).saturating_sub(1)
    }

    /// That of the first line.
    pub(crate) fn line_ending(&self) -> &'t str {
        self.lines.get(1).map_or("\n", |second| &self.text[self.lines[0].end..second.start])
    }

    /// The same place in `other`, which may differ in its line endings and in how its accents are composed.
    pub(crate) fn carry(&self, offset: usize, other: &TextLines) -> usize {
        let number = self.number_at(offset);
        let (own, line) = (self.line(number), other.line(number));
        let before = &self.text[own.start..self.text.floor_char_boundary(offset.clamp(own.start, own.end))];
        if other.text[line.clone()].starts_with(before) {
            return line.start + before.len();
        }
        let mut left: usize = before.chars().map(decomposed_length).sum();
        let passed = other.text[line.clone()]
            .chars()
            .take_while(|&letter| left.checked_sub(decomposed_length(letter)).map(|rest| left = rest).is_some());
        line.start + passed.map(char::len_utf8).sum::<usize>()
    }
}

/// Composing a text does not change the sum of these.
fn decomposed_length(letter: char) -> usize {
    let mut length = 0;
    decompose_canonical(letter, |_| length += 1);
    length
}
