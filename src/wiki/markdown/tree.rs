//! The pieces of a page, and the builder that keeps its elements balanced whatever raw HTML does.

use std::borrow::Cow;

use super::{Directive, Link, Math};
use crate::diagnostic::{Diagnostic, Span};

const DEEPEST_NESTING: usize = 100;

#[derive(Debug)]
pub(crate) enum Piece<'a> {
    Open(Element<'a>),
    /// Follows every `Open`, that of a void element too.
    Close(&'static str),
    Text(Cow<'a, str>),
    /// Text that the author did not write, which stays out of anchors and search.
    Label(Box<str>),
    Code {
        language: Box<str>,
        text: Box<str>,
    },
    Math(Box<Math>),
    Directive(Box<Directive>),
}

#[derive(Debug)]
pub(crate) struct Element<'a> {
    pub(crate) name: &'static str,
    pub(crate) attributes: Vec<(&'static str, Attribute<'a>)>,
}

#[derive(Debug)]
pub(crate) enum Attribute<'a> {
    Text(Cow<'a, str>),
    Link(Link),
}

impl<'a> Element<'a> {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new() }
    }

    pub(super) fn with(mut self, name: &'static str, value: impl Into<Cow<'a, str>>) -> Self {
        self.attributes.push((name, Attribute::Text(value.into())));
        self
    }

    pub(crate) fn get(&self, wanted: &str) -> Option<&str> {
        self.attributes.iter().find_map(|(name, value)| match value {
            Attribute::Text(text) if *name == wanted => Some(&**text),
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
            | "input" | "ins" | "kbd" | "mark" | "picture" | "q" | "rp" | "rt" | "ruby" | "s" | "samp" | "small"
            | "source" | "span" | "strike" | "strong" | "sub" | "sup" | "time" | "tt" | "u" | "var" | "video" | "wbr"
            | super::footnotes::REFERENCE
    )
}

/// Identifies an element by the place of its `Open` among the pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Opened(usize);

#[derive(Default)]
pub(super) struct Tree<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) has_html: bool,
    /// Where each footnote's definition is written, in the order of the text.
    pub(super) footnotes: Vec<Span>,
    open: Vec<(&'static str, Opened)>,
    too_deep: bool,
}

impl<'a> Tree<'a> {
    pub(super) fn open(&mut self, element: Element<'a>, span: Span) -> Opened {
        let name = element.name;
        if self.has_html {
            self.close_implied_by(name);
        }
        if self.open.len() >= DEEPEST_NESTING {
            if !std::mem::replace(&mut self.too_deep, true) {
                let message = format!("the page is nested more than {DEEPEST_NESTING} levels deep here");
                self.diagnostics
                    .push(Diagnostic::error(span, message).help("close the HTML tags above, or flatten the lists"));
            }
            return Opened(usize::MAX);
        }
        let opened = Opened(self.pieces.len());
        self.pieces.push(Piece::Open(element));
        if is_void(name) {
            self.pieces.push(Piece::Close(name));
        } else {
            self.open.push((name, opened));
        }
        opened
    }

    /// An element that holds only text.
    pub(super) fn leaf(&mut self, element: Element<'a>, text: impl Into<Cow<'a, str>>, span: Span) {
        let opened = self.open(element, span);
        self.text(text);
        self.close(opened);
    }

    pub(super) fn text(&mut self, text: impl Into<Cow<'a, str>>) {
        self.pieces.push(Piece::Text(text.into()));
    }

    /// Closes the element and all within it, unless raw HTML has done so.
    pub(super) fn close(&mut self, opened: Opened) {
        if let Some(depth) = self.open.iter().rposition(|open| open.1 == opened) {
            self.close_to(depth);
        }
    }

    /// Closes the innermost of `names`, unless one of `barriers` lies within it.
    pub(super) fn close_named(&mut self, names: &[&str], barriers: &[&str]) {
        let found = self.open.iter().rposition(|(name, _)| names.contains(name) || barriers.contains(name));
        if let Some(depth) = found.filter(|&depth| names.contains(&self.open[depth].0)) {
            self.close_to(depth);
        }
    }

    pub(super) fn close_all(&mut self) {
        self.close_to(0);
    }

    pub(super) fn is_within(&self, names: &[&str]) -> bool {
        self.open.iter().any(|(name, _)| names.contains(name))
    }

    /// HTML lets authors leave these end tags out. Left to the sanitizer, each would reopen the `<b>` or `<a>` that it
    /// cuts short, again and again, and a small page could grow without bound.
    fn close_implied_by(&mut self, name: &str) {
        match name {
            "a" => self.close_named(&["a"], &[]),
            "li" => self.close_named(&["li"], &["ul", "ol"]),
            "dd" | "dt" => self.close_named(&["dd", "dt"], &["dl"]),
            "td" | "th" => self.close_within(&["tr", "thead", "tbody", "tfoot", "table"]),
            "tr" => self.close_within(&["thead", "tbody", "tfoot", "table"]),
            "col" => self.close_within(&["colgroup", "table"]),
            "caption" | "colgroup" | "thead" | "tbody" | "tfoot" => self.close_within(&["table"]),
            "table" => self.close_named(&["table"], &["td", "th", "caption"]),
            _ => {}
        }
        if !is_inline(name) {
            self.close_named(&["p"], &[]);
        }
    }

    fn close_within(&mut self, names: &[&str]) {
        if let Some(depth) = self.open.iter().rposition(|(name, _)| names.contains(name)) {
            self.close_to(depth + 1);
        }
    }

    fn close_to(&mut self, depth: usize) {
        self.pieces.extend(self.open.drain(depth..).rev().map(|(name, _)| Piece::Close(name)));
    }
}

/// The pieces within the element that `pieces` opens with.
pub(super) fn contents<'p, 'a>(pieces: &'p [Piece<'a>]) -> &'p [Piece<'a>] {
    let mut depth = 0_usize;
    let end = pieces.iter().position(|piece| {
        match piece {
            Piece::Open(_) => depth += 1,
            Piece::Close(_) => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    &pieces[1..end.unwrap_or(pieces.len())]
}

/// The text as the author wrote it, without markup.
pub(super) fn source_text(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(part) => text.push_str(part),
            Piece::Math(math) => text.push_str(&math.latex),
            Piece::Directive(directive) => text.extend(["= ", directive.text.text()]),
            _ => {}
        }
    }
    text
}
