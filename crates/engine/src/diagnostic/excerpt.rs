//! Text lifted out of a file, which still knows where each byte came from.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{FileId, Span};

/// Quote marks, indentation and `\|` lie between the pieces of a formula in its page.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    text: String,
    file: FileId,
    /// Where each piece starts, in `text` and in the file.
    pieces: SmallVec<[(usize, usize); 1]>,
}

impl Excerpt {
    pub fn new(file: FileId, offset: usize, text: &str) -> Self {
        Self { text: text.to_owned(), file, pieces: smallvec![(0, offset)] }
    }

    /// Finds `text` in `written`, which starts at `offset` and may hold quotes, escapes and line breaks besides.
    pub fn locate(file: FileId, offset: usize, written: &str, text: &str) -> Self {
        if let Some(start) = written.find(text) {
            return Self::new(file, offset + start, text);
        }
        let (mut excerpt, mut next) = (Self::new(file, offset, ""), 0);
        for c in text.chars() {
            let found = written[next..].find(|other: char| other == c || c == ' ' && other.is_ascii_whitespace());
            let start = next + found.unwrap_or(0);
            excerpt.push(offset + start, c.encode_utf8(&mut [0; 4]));
            next = start + found.map_or(0, |_| c.len_utf8());
        }
        excerpt
    }

    pub fn push(&mut self, offset: usize, text: &str) {
        if self.offset_in_file(self.text.len()) != offset {
            self.pieces.push((self.text.len(), offset));
        }
        self.text.push_str(text);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        let start = self.offset_in_file(bytes.start);
        let end = if bytes.is_empty() { start } else { self.offset_in_file(bytes.end - 1) + 1 };
        Span::new(self.file, start..end.max(start))
    }

    pub fn whole(&self) -> Span {
        self.span(0..self.text.trim_end().len())
    }

    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let later = &self.pieces[self.pieces.partition_point(|piece| piece.0 <= bytes.start)..];
        let inside = later.iter().take_while(|piece| piece.0 < bytes.end);
        let mut slice = Self::new(self.file, self.offset_in_file(bytes.start), &self.text[bytes.clone()]);
        slice.pieces.extend(inside.map(|&(at, offset)| (at - bytes.start, offset)));
        slice
    }

    pub fn trimmed(&self) -> Self {
        let start = self.text.len() - self.text.trim_start().len();
        self.slice(start..start + self.text.trim().len())
    }

    fn offset_in_file(&self, at: usize) -> usize {
        if let [(0, offset)] = self.pieces[..] {
            return offset + at;
        }
        let before = &self.pieces[..self.pieces.partition_point(|piece| piece.0 <= at)];
        before.last().map_or(at, |&(start, offset)| offset + at - start)
    }
}

impl std::ops::Deref for Excerpt {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_of_a_quoted_block_points_into_the_file() {
        let file = "> one\n> two three\n";
        let mut block = Excerpt::new(FileId(0), 2, "one\n");
        block.push(8, "two three\n");
        let span = block.slice(2..14).span(6..11);
        assert_eq!(&file[span.start as usize..span.end as usize], "three");
    }
}
