//! Moves footnotes to the end of the page, numbered in the order in which the text refers to them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::tree::{Opened, Tree};
use super::{Element, Piece};
use crate::diagnostic::{Diagnostic, Span};

/// Elements that stand in for footnotes until they are gathered. Each has a `label`.
pub(super) const REFERENCE: &str = "footnote-reference";
pub(super) const DEFINITION: &str = "footnote-definition";

pub(super) fn define<'a>(label: Cow<'a, str>, span: Span, tree: &mut Tree<'a>) -> Opened {
    tree.footnotes.push(Span { end: span.end.min(span.start + (label.len() + "[^]".len()) as u32), ..span });
    tree.open(Element::new(DEFINITION).with("label", label), span)
}

#[derive(Default)]
struct Note<'a> {
    pieces: Vec<Piece<'a>>,
    number: usize,
    references: usize,
}

#[derive(Default)]
struct Notes<'a> {
    defined: Vec<Note<'a>>,
    by_label: FxHashMap<String, usize>,
    /// Indices into `defined`, by number.
    used: Vec<usize>,
}

pub(super) fn gather(tree: &mut Tree) {
    if tree.footnotes.is_empty() {
        return;
    }
    let mut notes = Notes::default();
    let text = notes.take_definitions(std::mem::take(&mut tree.pieces));
    tree.pieces = notes.number_references(text);
    // A note may refer to another, which makes the list longer.
    let mut texts = Vec::new();
    while let Some(&index) = notes.used.get(texts.len()) {
        let text = std::mem::take(&mut notes.defined[index].pieces);
        texts.push(notes.number_references(text));
    }
    if !texts.is_empty() {
        let section = Element::new("section").with("class", "footnotes").with("aria-label", "Footnotes");
        tree.pieces.extend([Piece::Open(section), Piece::Open(Element::new("ol"))]);
        for (text, &index) in texts.into_iter().zip(&notes.used) {
            write_note(&notes.defined[index], text, &mut tree.pieces);
        }
        tree.pieces.extend([Piece::Close("ol"), Piece::Close("section")]);
    }
    for (_, &span) in notes.defined.iter().zip(&tree.footnotes).filter(|(note, _)| note.references == 0) {
        tree.diagnostics.push(Diagnostic::warning(span, "nothing refers to this footnote, so it is left out"));
    }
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

    fn number_references(&mut self, pieces: Vec<Piece<'a>>) -> Vec<Piece<'a>> {
        let mut numbered = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match piece {
                Piece::Open(element) if element.name == REFERENCE => self.refer(&element, &mut numbered),
                Piece::Close(REFERENCE) => {}
                piece => numbered.push(piece),
            }
        }
        numbered
    }

    fn refer(&mut self, reference: &Element, pieces: &mut Vec<Piece<'a>>) {
        let Some(&index) = self.by_label.get(&label(reference)) else {
            return pieces.push(Piece::Text(format!("[^{}]", reference.get("label").unwrap_or_default()).into()));
        };
        let note = &mut self.defined[index];
        if note.references == 0 {
            self.used.push(index);
            note.number = self.used.len();
        }
        note.references += 1;
        let number = note.number;
        let link = Element::new("a").with("href", format!("#fn.{number}"));
        pieces.extend([
            Piece::Open(Element::new("sup").with("class", "footnote-ref")),
            Piece::Open(link.with("id", format!("fnref.{number}.{}", note.references))),
            Piece::Label(number.to_string().into()),
            Piece::Close("a"),
            Piece::Close("sup"),
        ]);
    }
}

fn write_note<'a>(note: &Note, mut text: Vec<Piece<'a>>, pieces: &mut Vec<Piece<'a>>) {
    let number = note.number;
    let paragraph_end = text.pop_if(|last| matches!(last, Piece::Close("p")));
    pieces.push(Piece::Open(Element::new("li").with("id", format!("fn.{number}"))));
    pieces.append(&mut text);
    for reference in 1..=note.references {
        let back = Element::new("a").with("class", "footnote-back").with("aria-label", "Back to the text");
        let back = back.with("href", format!("#fnref.{number}.{reference}"));
        pieces.extend([
            Piece::Text(" ".into()),
            Piece::Open(back),
            Piece::Label("↩\u{fe0e}".into()),
            Piece::Close("a"),
        ]);
    }
    pieces.extend(paragraph_end);
    pieces.push(Piece::Close("li"));
}

/// The parser matches labels whatever their letter case.
fn label(element: &Element) -> String {
    element.get("label").unwrap_or_default().to_uppercase()
}
