//! Builds a text's tree and outline, and keeps its elements balanced whatever raw HTML does.

use std::sync::Arc;

use super::footnotes::Footnotes;
use super::html::allowlist::{SCHEMES, scheme};
use super::{Attribute, BLOCK_PREFIX, Element, Link, LinkKind, Math, Outline, Piece, SectionKind, Tree};
use super::{is_inline, is_void};
use crate::diagnostic::{Diagnostic, Span, abridge};

pub(super) const DEEPEST_NESTING: usize = 100;
pub(super) const HEADINGS: [&str; 6] = ["h1", "h2", "h3", "h4", "h5", "h6"];
/// How many kinds of element a text's pieces share. Each new element is compared with all of them.
const MOST_SHARED: usize = 48;

/// Identifies an element by the place of its first piece.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Opened(pub(super) usize);

#[derive(Default)]
pub(super) struct TreeBuilder {
    pub(super) tree: Tree,
    pub(super) outline: Outline,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) footnotes: Footnotes,
    open: Vec<Unclosed>,
    shared: Vec<u32>,
    /// The element that was closed last, and how many pieces there were then.
    last_closed: Option<(Opened, usize)>,
    too_deep: bool,
}

struct Unclosed {
    /// Empty for a branch and a note.
    name: &'static str,
    opened: Opened,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Shown,
    Hidden,
    Branch(usize),
    Note(usize),
}

/// Adds to one of the lists that pieces point into.
pub(super) fn add<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    (list.len() - 1) as u32
}

/// Moves a list to a block of its own size. Asked to shrink one, the allocator keeps up to twice that.
fn fit<T>(list: &mut Vec<T>) {
    let mut exact = Vec::with_capacity(list.len());
    exact.append(list);
    *list = exact;
}

impl TreeBuilder {
    pub(super) fn new(file_text: Arc<str>) -> Self {
        let pieces = Vec::with_capacity(file_text.len() / 12);
        Self { tree: Tree { pieces, file_text, ..Tree::default() }, ..Self::default() }
    }

    pub(super) fn finish(mut self, diagnostics: &mut Vec<Diagnostic>) -> (Tree, Outline) {
        self.close_to(0);
        let Self { mut tree, mut outline, footnotes, .. } = self;
        diagnostics.append(&mut self.diagnostics);
        footnotes.connect(&mut tree, diagnostics);
        fit(&mut tree.pieces);
        fit(&mut tree.elements);
        fit(&mut outline.links);
        fit(&mut outline.directives);
        (tree, outline)
    }

    pub(super) fn warn(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.diagnostics.push(Diagnostic::warning(span, message).help(help));
    }

    pub(super) fn refuse(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.diagnostics.push(Diagnostic::error(span, message).help(help));
    }

    /// Where the next piece will stand.
    pub(super) fn place(&self) -> usize {
        self.tree.pieces.len()
    }

    pub(super) fn push(&mut self, piece: Piece) {
        self.tree.pieces.push(piece);
    }

    /// Text that is a slice of the file is not copied.
    pub(super) fn text(&mut self, mut text: &str) {
        while !text.is_empty() {
            let Tree { file_text, other_text, .. } = &mut self.tree;
            let (part, rest) = text.split_at(text.floor_char_boundary(u16::MAX.into()));
            let mut start = part.as_ptr().addr().wrapping_sub(file_text.as_ptr().addr());
            if start >= file_text.len() {
                start = file_text.len() + other_text.len();
                other_text.push_str(part);
            }
            self.push(Piece::Text { start: start as u32, length: part.len() as u16 });
            text = rest;
        }
    }

    pub(super) fn math(&mut self, latex: &str, display: bool, span: Span) {
        let math = Math::new(latex, display, span);
        self.diagnostics.extend(math.to_mathml().err());
        let number = add(&mut self.tree.math, math);
        self.push(Piece::Math(number));
    }

    /// Gives `element` an attribute that holds an address, unless that could run a script.
    pub(super) fn link(&mut self, element: &mut Element, attribute: &'static str, link: Link) {
        let is_address = matches!(link.kind, LinkKind::Address | LinkKind::Image);
        match scheme(&link.target).filter(|scheme| is_address && !SCHEMES.contains(&scheme.as_str())) {
            Some(scheme) => {
                let message = format!("a `{}:` address is not allowed, and is left out", abridge(&scheme));
                self.warn(link.span, message, "link to a file in `content/`, or to an `https:` address");
            }
            None => element.attributes.push((attribute, Attribute::Link(add(&mut self.outline.links, link) as usize))),
        }
    }

    pub(super) fn open(&mut self, element: Element, span: Span) -> Opened {
        self.open_element(element, Holds::Shown, span)
    }

    pub(super) fn open_element(&mut self, mut element: Element, holds: Holds, span: Span) -> Opened {
        if element.heading_level().is_some() && element.written_id().is_none() {
            element.attributes.push(("id", Attribute::HeadingAnchor));
        }
        let (name, piece) = (element.name, self.store(element));
        let opened = self.open_piece(name, piece, holds, span);
        if is_void(name) {
            self.close(opened);
        }
        opened
    }

    fn store(&mut self, mut element: Element) -> Piece {
        let elements = &mut self.tree.elements;
        let is_unique = element.link().is_some() || element.written_id().is_some();
        if !is_unique && let Some(&same) = self.shared.iter().rfind(|&&number| elements[number as usize] == element) {
            return Piece::Open(same);
        }
        element.attributes.shrink_to_fit();
        let number = add(elements, element);
        if !is_unique && self.shared.len() < MOST_SHARED {
            self.shared.push(number);
        }
        Piece::Open(number)
    }

    pub(super) fn open_piece(&mut self, name: &'static str, piece: Piece, holds: Holds, span: Span) -> Opened {
        if self.tree.has_html {
            self.close_implied_by(name);
        }
        if self.open.len() >= DEEPEST_NESTING {
            if !std::mem::replace(&mut self.too_deep, true) {
                let message = format!("the page is nested more than {DEEPEST_NESTING} levels deep here");
                self.refuse(span, message, "close the HTML tags above, or flatten the lists");
            }
            return Opened(usize::MAX);
        }
        let opened = Opened(self.place());
        self.push(piece);
        self.open.push(Unclosed { name, opened, holds });
        opened
    }

    /// An element that holds only text.
    pub(super) fn leaf(&mut self, element: Element, text: &str, span: Span) {
        let opened = self.open(element, span);
        self.text(text);
        self.close(opened);
    }

    /// Takes back the end of an element, if nothing has come since.
    pub(super) fn reopen(&mut self, opened: Opened) -> Option<Opened> {
        let name = self.tree.element(opened.0).filter(|_| self.last_closed == Some((opened, self.place())))?.name;
        self.tree.pieces.pop();
        self.open.push(Unclosed { name, opened, holds: Holds::Shown });
        Some(opened)
    }

    /// Makes the piece of text at `start` the start of an element that ends here. Both must have the same parent.
    pub(super) fn wrap(&mut self, start: usize, element: Element) {
        self.tree.pieces[start] = self.store(element);
        self.push(Piece::Close);
    }

    /// Adds an attribute that is written after the element's start, or replaces it.
    pub(super) fn set(&mut self, opened: Opened, name: &'static str, value: Attribute) {
        let Some(mut element) = self.tree.element(opened.0).cloned() else { return };
        element.attributes.retain(|(key, _)| *key != name);
        element.attributes.push((name, value));
        self.tree.pieces[opened.0] = self.store(element);
    }

    /// Gives `^id` to an element, unless that has an id.
    pub(super) fn name_block(&mut self, block: Opened, id: &str) -> bool {
        let is_free = self.tree.element(block.0).is_some_and(|it| it.attributes.iter().all(|(key, _)| *key != "id"));
        if is_free {
            self.set(block, "id", Attribute::Anchor(format!("{BLOCK_PREFIX}{id}").into()));
        }
        is_free
    }

    /// Gives `^id` to the block that has just ended. Where that is no element, a new one takes it.
    pub(super) fn name_last_block(&mut self, id: &str, span: Span) {
        if self.last_closed.is_some_and(|(block, end)| end == self.place() && self.name_block(block, id)) {
            return;
        }
        let is_block = |piece: &mut _| matches!(piece, Piece::Code(_) | Piece::Math(_) | Piece::Directive(_));
        let ends_here = self.last_closed.is_some_and(|(_, end)| end == self.place());
        let block = self.tree.pieces.pop_if(|piece| !ends_here && is_block(piece));
        let frame = self.open(Element::new("div"), span);
        self.name_block(frame, id);
        self.tree.pieces.extend(block);
        self.close(frame);
    }

    pub(super) fn parent(&self) -> Option<Opened> {
        self.open.last().map(|open| open.opened)
    }

    pub(super) fn innermost(&self, names: &[&str]) -> Option<Opened> {
        self.open.iter().rfind(|open| names.contains(&open.name)).map(|open| open.opened)
    }

    /// What is open and may keep its text from showing, the innermost first.
    pub(super) fn conditions(&self) -> impl Iterator<Item = (Opened, Holds)> {
        let open = self.open.iter().rev().map(|open| (open.opened, open.holds));
        open.filter(|(_, holds)| matches!(holds, Holds::Hidden | Holds::Branch(_)))
    }

    /// The innermost that is open.
    pub(super) fn section(&self) -> Option<usize> {
        self.conditions().find_map(|(_, holds)| if let Holds::Branch(section) = holds { Some(section) } else { None })
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.outline.sections_around(self.section()).any(|it| self.outline.sections[it].kind == SectionKind::For)
    }

    /// What is nested too deeply was never opened, and has its own error.
    pub(super) fn is_open(&self, opened: Opened) -> bool {
        self.too_deep || self.open.iter().any(|open| open.opened == opened)
    }

    /// Closes the element and all within it, unless raw HTML has done so.
    pub(super) fn close(&mut self, opened: Opened) {
        if let Some(depth) = self.open.iter().rposition(|open| open.opened == opened) {
            self.close_to(depth);
        }
    }

    /// Closes the innermost of `names`, unless one of `barriers`, a section or a note lies within it.
    pub(super) fn close_named(&mut self, names: &[&str], barriers: &[&str]) {
        let stops = |name: &str| names.contains(&name) || barriers.contains(&name) || name.is_empty();
        let found = self.open.iter().rposition(|open| stops(open.name));
        if let Some(depth) = found.filter(|&depth| names.contains(&self.open[depth].name)) {
            self.close_to(depth);
        }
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
            _ if HEADINGS.contains(&name) => self.close_named(&HEADINGS, &[]),
            _ => {}
        }
        if !is_inline(name) {
            self.close_named(&["p"], &[]);
        }
    }

    fn close_within(&mut self, names: &[&str]) {
        if let Some(depth) = self.open.iter().rposition(|open| names.contains(&open.name) || open.name.is_empty()) {
            self.close_to(depth + 1);
        }
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let Some(Unclosed { opened, holds, .. }) = self.open.pop() else { return };
            let end = self.place();
            match holds {
                Holds::Shown => self.push(Piece::Close),
                Holds::Hidden if end == opened.0 + 1 && self.is_bare_anchor(opened) => self.push(Piece::Close),
                Holds::Hidden => self.tree.pieces[opened.0] = Piece::Skip(end as u32),
                Holds::Branch(section) => self.outline.sections[section].pieces.end = end,
                Holds::Note(note) => {
                    self.tree.pieces[opened.0] = Piece::Skip(end as u32);
                    self.tree.notes[note].pieces = opened.0 + 1..end;
                }
            }
            self.last_closed = Some((opened, self.place()));
        }
    }

    /// `<a id="old-name" hidden></a>` hides nothing, and links lead to it.
    fn is_bare_anchor(&self, opened: Opened) -> bool {
        let is_bare = |it: &Element| matches!(it.attributes[..], [(_, Attribute::Anchor(_))]);
        self.tree.element(opened.0).is_some_and(|it| matches!(it.name, "a" | "span" | "div") && is_bare(it))
    }
}
