//! Builds a text's pieces, and keeps its elements balanced whatever raw HTML does.

use std::borrow::Cow;

use super::piece::BRANCH;
use super::{Anchor, Attribute, BLOCK_PREFIX, Element, Piece, Section, SectionKind, footnotes, is_inline, is_void};
use crate::diagnostic::{Diagnostic, Span};

pub(super) const DEEPEST_NESTING: usize = 100;

/// Identifies an element by the place of its `Open` among the pieces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Opened(usize);

#[derive(Default)]
pub(super) struct Tree<'a> {
    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) has_html: bool,
    /// Where each footnote's definition is written, in the order of the text.
    pub(super) footnotes: Vec<footnotes::Definition>,
    pub(super) sections: Vec<Section>,
    /// Hidden elements that are not on the allowlist, by their names as written, and what stands in for each.
    pub(super) stand_ins: Vec<(String, Opened)>,
    open: Vec<(&'static str, Opened)>,
    too_deep: bool,
}

impl<'a> Tree<'a> {
    pub(super) fn open(&mut self, element: Element<'a>, span: Span) -> Opened {
        let needs_anchor = element.heading_level().is_some() && element.written_id().is_none();
        let element = if needs_anchor { element.with_anchor("id", Anchor::OfHeading(String::new())) } else { element };
        self.open_piece(element.name, Piece::Open(element), span)
    }

    pub(super) fn open_branch(&mut self, section: usize, span: Span) -> Opened {
        self.open_piece(BRANCH, Piece::Branch(section), span)
    }

    fn open_piece(&mut self, name: &'static str, piece: Piece<'a>, span: Span) -> Opened {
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
        self.pieces.push(piece);
        if is_void(name) {
            self.pieces.push(Piece::Close(name));
        } else {
            self.open.push((name, opened));
        }
        opened
    }

    /// Takes back the `Close` of `opened`, which must be the last piece.
    pub(super) fn reopen(&mut self, opened: Opened) -> Opened {
        if let Some(Piece::Close(name)) = self.pieces.pop() {
            self.open.push((name, opened));
        }
        opened
    }

    /// The innermost section that is open.
    pub(super) fn section(&self) -> Option<usize> {
        self.open_sections().next()
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.open_sections().any(|section| self.sections[section].kind == SectionKind::For)
    }

    fn open_sections(&self) -> impl Iterator<Item = usize> {
        let branches = self.open.iter().rev().filter(|(name, _)| *name == BRANCH);
        branches.filter_map(|(_, at)| if let Piece::Branch(section) = self.pieces[at.0] { Some(section) } else { None })
    }

    /// Whether the innermost open element is a heading.
    pub(super) fn is_in_heading(&self) -> bool {
        let innermost = self.open.last().map(|(_, opened)| &self.pieces[opened.0]);
        matches!(innermost, Some(Piece::Open(element)) if element.heading_level().is_some())
    }

    /// Gives the open heading the id that its author chose. `written` is that choice, which its usual anchor ends in.
    pub(super) fn name_heading(&mut self, id: &str, written: &str, span: Span) {
        let Some(&(_, opened)) = self.open.last() else { return };
        if let Piece::Open(heading) = &mut self.pieces[opened.0] {
            heading.attributes = vec![("id", Attribute::Anchor(Anchor::Written(id.to_owned())))];
            self.leaf(Element::new("span").with_anchor("id", Anchor::OfHeading(written.to_owned())), "", span);
        }
    }

    /// Gives `^id` to the paragraph or list item that is open.
    pub(super) fn name_open_block(&mut self, id: &str) {
        if let Some(&(_, opened)) = self.open.iter().rfind(|(name, _)| matches!(*name, "p" | "li"))
            && let Piece::Open(block) = &mut self.pieces[opened.0]
            && block.written_id().is_none()
        {
            block.attributes.push(("id", Attribute::Anchor(Anchor::Written(format!("{BLOCK_PREFIX}{id}")))));
        }
    }

    /// Gives `^id` to the block that has just ended, through an element around it.
    pub(super) fn name_last_block(&mut self, id: &str) {
        let first = self.open.last().map_or(0, |(_, parent)| parent.0 + 1);
        let mut depth = 0_usize;
        let last = self.pieces[first..].iter().rposition(|piece| {
            depth += usize::from(matches!(piece, Piece::Close(_)));
            depth -= usize::from(matches!(piece, Piece::Open(_) | Piece::Branch(_)));
            depth == 0
        });
        let mut start = last.map_or(self.pieces.len(), |last| first + last);
        // A section keeps its branches together, and a second id gets an element of its own.
        if matches!(self.pieces.get(start), Some(Piece::Branch(_)))
            || matches!(self.pieces.get(start), Some(Piece::Open(block)) if block.name == "div" && block.block_id().is_some())
        {
            start = self.pieces.len();
        }
        let frame = Element::new("div").with_anchor("id", Anchor::Written(format!("{BLOCK_PREFIX}{id}")));
        self.pieces.insert(start, Piece::Open(frame));
        self.pieces.push(Piece::Close("div"));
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

    /// What is nested too deeply was never opened, and has its own error.
    pub(super) fn is_open(&self, opened: Opened) -> bool {
        self.too_deep || self.open.iter().any(|open| open.1 == opened)
    }

    /// Closes the innermost of `names`, unless one of `barriers` or a section lies within it.
    pub(super) fn close_named(&mut self, names: &[&str], barriers: &[&str]) {
        let stops = |name| names.contains(&name) || barriers.contains(&name) || name == BRANCH;
        let found = self.open.iter().rposition(|&(name, _)| stops(name));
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
        if let Some(depth) = self.open.iter().rposition(|(name, _)| names.contains(name) || *name == BRANCH) {
            self.close_to(depth + 1);
        }
    }

    fn close_to(&mut self, depth: usize) {
        self.pieces.extend(self.open.drain(depth..).rev().map(|(name, _)| Piece::Close(name)));
    }
}
