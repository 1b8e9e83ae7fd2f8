//! A file's text once it is read: one balanced list of pieces, small enough to keep for every file of a wiki.

use std::borrow::Cow;
use std::sync::Arc;

use super::footnotes::Note;
use super::{Math, Outline};
use crate::diagnostic::Span;

/// Starts the anchor of a block that `^id` names. No heading's anchor can hold the dot.
pub(crate) const BLOCK_PREFIX: &str = "block.";

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub(crate) pieces: Vec<Piece>,
    /// Pieces share those that are alike.
    pub(crate) elements: Vec<Element>,
    pub(crate) code: Vec<Code>,
    pub(crate) math: Vec<Math>,
    /// Whether it has raw HTML, and so needs sanitizing.
    pub(crate) has_html: bool,
    /// Each `[label]: address`, with its address. They have no order.
    pub(crate) link_definitions: Vec<(String, Span)>,
    pub(super) notes: Vec<Note>,
    pub(super) file_text: Arc<str>,
    /// Text that the file does not hold as it shows. Its offsets continue those of the file.
    pub(super) other_text: String,
}

/// Takes eight bytes. Each number is a place in the list of that name, in the tree or in the [`Outline`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Open(u32),
    /// Follows every `Open`, that of a void element too.
    Close,
    Text {
        start: u32,
        length: u16,
    },
    /// The text of a code such as `:smile:`, which a heading's anchor is made from.
    Emoji {
        start: u32,
        length: u16,
    },
    Code(u32),
    Math(u32),
    Directive(u32),
    Fill(u32),
    /// Nothing shows from here up to the piece of this number: a hidden element, or the text of a footnote.
    Skip(u32),
    /// Stands before each branch of a section. This and the cases below are gone once a page is laid out.
    Section(u32),
    Include(u32),
    /// A reference to a note.
    Footnote(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Element {
    pub(crate) name: &'static str,
    pub(crate) attributes: Vec<(&'static str, Attribute)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Attribute {
    Text(Cow<'static, str>),
    /// One of the outline's links.
    Link(usize),
    /// An id that the author wrote. The page's layout makes it unique.
    Anchor(Box<str>),
    /// The id that a heading's text gives.
    HeadingAnchor,
}

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) language: Box<str>,
    pub(crate) text: Box<str>,
}

impl Tree {
    /// Of its file, in bytes.
    pub(crate) fn size(&self) -> usize {
        self.file_text.len()
    }

    pub(crate) fn text(&self, start: u32, length: u16) -> &str {
        let (text, start) = match (start as usize).checked_sub(self.file_text.len()) {
            Some(start) => (&*self.other_text, start),
            None => (&*self.file_text, start as usize),
        };
        &text[start..start + usize::from(length)]
    }

    /// The element that the piece `at` opens.
    pub(crate) fn element(&self, at: usize) -> Option<&Element> {
        if let &Piece::Open(element) = self.pieces.get(at)? { Some(&self.elements[element as usize]) } else { None }
    }

    /// The places from `at` on that are neither skipped nor within a section.
    pub(super) fn always_shown<'t>(&'t self, at: usize, outline: &'t Outline) -> impl Iterator<Item = usize> + 't {
        let next = |&at: &usize| match *self.pieces.get(at)? {
            Piece::Skip(end) => Some(end as usize),
            Piece::Section(section) => Some(outline.sections[section as usize].pieces.end),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(at), next).take_while(|&at| at < self.pieces.len())
    }

    /// The pieces within the element that opens at `at`.
    pub(super) fn contents<'t>(&'t self, at: usize, outline: &'t Outline) -> impl Iterator<Item = Piece> + 't {
        self.always_shown(at + 1, outline).map(|at| self.pieces[at]).scan(0_usize, |depth, piece| {
            match piece {
                Piece::Open(_) => *depth += 1,
                Piece::Close => *depth = depth.checked_sub(1)?,
                _ => {}
            }
            Some(piece)
        })
    }

    /// The text of the heading at `at` as its author wrote it, without markup. `fill` gives that of an `{expression}`.
    pub(super) fn heading_text(&self, at: usize, outline: &Outline, mut fill: impl FnMut(usize) -> String) -> String {
        let mut text = String::new();
        for piece in self.contents(at, outline) {
            match piece {
                Piece::Text { start, length } | Piece::Emoji { start, length } => {
                    text.push_str(self.text(start, length))
                }
                Piece::Math(math) => text.push_str(&self.math[math as usize].latex),
                Piece::Directive(number) => text.extend(["= ", outline.directives[number as usize].text.text()]),
                Piece::Fill(number) => text.push_str(&fill(number as usize)),
                Piece::Open(_) | Piece::Close | Piece::Code(_) | Piece::Skip(_) => {}
                Piece::Section(_) | Piece::Include(_) | Piece::Footnote(_) => {}
            }
        }
        text
    }
}

impl Element {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new() }
    }

    pub(crate) fn with(mut self, name: &'static str, value: impl Into<Cow<'static, str>>) -> Self {
        self.attributes.push((name, Attribute::Text(value.into())));
        self
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.attributes.iter().find_map(|(name, value)| match value {
            Attribute::Text(text) if *name == wanted => Some(&**text),
            Attribute::Text(_) | Attribute::Link(_) | Attribute::Anchor(_) | Attribute::HeadingAnchor => None,
        })
    }

    pub(crate) fn link(&self) -> Option<usize> {
        self.attributes.iter().find_map(|(_, value)| if let &Attribute::Link(link) = value { Some(link) } else { None })
    }

    pub(super) fn written_id(&self) -> Option<&str> {
        self.attributes.iter().find_map(|attribute| match attribute {
            ("id", Attribute::Anchor(id)) => Some(&**id),
            _ => None,
        })
    }

    pub(crate) fn heading_level(&self) -> Option<u8> {
        match self.name.as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        }
    }
}

pub(crate) fn is_void(name: &str) -> bool {
    matches!(name, "br" | "col" | "hr" | "img" | "input" | "source" | "wbr")
}

/// Whether the element may stand within a paragraph.
#[rustfmt::skip]
pub(crate) fn is_inline(name: &str) -> bool {
    matches!(
        name,
        "a" | "abbr" | "audio" | "b" | "bdi" | "bdo" | "br" | "cite" | "code" | "del" | "dfn" | "em" | "i" | "img"
            | "input" | "ins" | "kbd" | "label" | "mark" | "meter" | "picture" | "progress" | "q" | "rp" | "rt" | "ruby"
            | "s" | "samp" | "small" | "source" | "span" | "strike" | "strong" | "sub" | "sup" | "time" | "tt" | "u"
            | "var" | "video" | "wbr"
    )
}
