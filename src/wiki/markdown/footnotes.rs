//! Footnotes, which move to the end of the page and are numbered in the order in which the text refers to them.
//!
//! Reading a file sets them aside. Only a page's layout can number them, since a section may hide a reference.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::tree::{Opened, Tree};
use super::{Element, Piece};
use crate::diagnostic::{Diagnostic, Span};

/// Stands in for a reference until the notes are gathered.
pub(super) const REFERENCE: &str = "footnote-reference";
/// Holds a note's text. No page shows it.
pub(super) const DEFINITION: &str = "footnote-definition";

/// Where a footnote is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Definition {
    pub(super) span: Span,
    pub(super) section: Option<usize>,
}

pub(super) fn define<'a>(label: Cow<'a, str>, span: Span, tree: &mut Tree<'a>) -> Opened {
    let span = Span { end: span.end.min(span.start + (label.len() + "[^]".len()) as u32), ..span };
    tree.footnotes.push(Definition { span, section: tree.section() });
    tree.open(Element::new(DEFINITION).with("label", label), span)
}

#[derive(Default)]
struct Note<'a> {
    pieces: Vec<Piece<'a>>,
    /// Its place among those that are used.
    place: Option<usize>,
}

#[derive(Default)]
struct Notes<'a> {
    defined: Vec<Note<'a>>,
    by_label: FxHashMap<String, usize>,
    /// Indices into `defined`, in the order of first use.
    used: Vec<usize>,
}

/// Moves the notes that are used behind the text, and leaves only those in `tree.footnotes`.
pub(super) fn gather(tree: &mut Tree) {
    if tree.footnotes.is_empty() {
        return;
    }
    let mut notes = Notes::default();
    let text = notes.take_definitions(std::mem::take(&mut tree.pieces));
    notes.find_references(text, &mut tree.pieces);
    // A note may refer to another, which makes the list longer.
    let mut done = 0;
    while let Some(&index) = notes.used.get(done) {
        tree.pieces.push(Piece::Open(Element::new(DEFINITION)));
        let text = std::mem::take(&mut notes.defined[index].pieces);
        notes.find_references(text, &mut tree.pieces);
        tree.pieces.push(Piece::Close(DEFINITION));
        done += 1;
    }
    for (_, unused) in notes.defined.iter().zip(&tree.footnotes).filter(|(note, _)| note.place.is_none()) {
        tree.diagnostics.push(Diagnostic::warning(unused.span, "nothing refers to this footnote, so it is left out"));
    }
    tree.footnotes = notes.used.iter().map(|&index| tree.footnotes[index]).collect();
}

impl<'a> Notes<'a> {
    fn take_definitions(&mut self, pieces: Vec<Piece<'a>>) -> Vec<Piece<'a>> {
        let (mut text, mut within) = (Vec::new(), Vec::new());
        for piece in pieces {
            match (piece, within.last()) {
                (Piece::Open(element), _) if element.name == DEFINITION => {
                    self.by_label.entry(label(&element)).or_insert(self.defined.len());
                    within.push(self.defined.len());
                    self.defined.push(Note::default());
                }
                (Piece::Close(DEFINITION), _) => _ = within.pop(),
                (piece, Some(&index)) => self.defined[index].pieces.push(piece),
                (piece, None) => text.push(piece),
            }
        }
        text
    }

    fn find_references(&mut self, text: Vec<Piece<'a>>, pieces: &mut Vec<Piece<'a>>) {
        for piece in text {
            match piece {
                Piece::Open(element) if element.name == REFERENCE => pieces.push(self.refer(&element)),
                Piece::Close(REFERENCE) => {}
                piece => pieces.push(piece),
            }
        }
    }

    fn refer(&mut self, reference: &Element) -> Piece<'a> {
        let Some(&index) = self.by_label.get(&label(reference)) else {
            return Piece::Text(format!("[^{}]", reference.get("label").unwrap_or_default()).into());
        };
        Piece::Footnote(*self.defined[index].place.get_or_insert_with(|| {
            self.used.push(index);
            self.used.len() - 1
        }))
    }
}

/// The parser matches labels whatever their letter case.
fn label(element: &Element) -> String {
    element.get("label").unwrap_or_default().to_uppercase()
}

pub(super) fn note_id(number: usize) -> String {
    format!("fn.{number}")
}

/// Of the `nth` reference to a note, from 1.
pub(super) fn reference_id(number: usize, nth: usize) -> String {
    format!("fnref.{number}.{nth}")
}

pub(super) fn reference(number: usize, nth: usize) -> Vec<Piece<'static>> {
    let link = Element::new("a").with("href", format!("#{}", note_id(number)));
    vec![
        Piece::Open(Element::new("sup").with("class", "footnote-ref")),
        Piece::Open(link.with("id", reference_id(number, nth))),
        Piece::Label(number.to_string().into()),
        Piece::Close("a"),
        Piece::Close("sup"),
    ]
}

pub(super) fn list_start() -> Vec<Piece<'static>> {
    let section = Element::new("section").with("class", "footnotes").with("aria-label", "Footnotes");
    vec![Piece::Open(section), Piece::Open(Element::new("ol"))]
}

pub(super) fn list_end() -> Vec<Piece<'static>> {
    vec![Piece::Close("ol"), Piece::Close("section")]
}

pub(super) fn note_start(number: usize) -> Vec<Piece<'static>> {
    vec![Piece::Open(Element::new("li").with("id", note_id(number)))]
}

/// The links back to the text, which stand within the note's last paragraph if it ends with one.
pub(super) fn note_end(number: usize, references: usize, in_paragraph: bool) -> Vec<Piece<'static>> {
    let link = |nth| {
        let back = Element::new("a").with("class", "footnote-back").with("aria-label", "Back to the text");
        let back = back.with("href", format!("#{}", reference_id(number, nth)));
        [Piece::Text(" ".into()), Piece::Open(back), Piece::Label("↩\u{fe0e}".into()), Piece::Close("a")]
    };
    (1..=references)
        .flat_map(link)
        .chain(in_paragraph.then_some(Piece::Close("p")))
        .chain([Piece::Close("li")])
        .collect()
}
