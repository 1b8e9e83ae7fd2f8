//! Connects the references to footnotes with their texts, which stay where they are written.
//!
//! Only a page's layout can number them, since a section may hide a reference.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::builder::{Holds, Opened, TreeBuilder, add};
use super::{Element, Piece, Tree};
use crate::diagnostic::{Diagnostic, Span};

#[derive(Debug)]
pub(super) struct Note {
    pub(super) pieces: Range<usize>,
    /// The innermost that holds it.
    pub(super) section: Option<usize>,
    /// The place of the element that it is written in, if that is a list of notes.
    pub(super) list: Option<usize>,
}

impl Element {
    /// Whether the notes that are written in it show there, and not at the foot of the page.
    pub(super) fn lists_notes(&self) -> bool {
        self.name == "div" && self.get("class").is_some_and(|names| names.split(' ').any(|name| name == "footnotes"))
    }
}

#[derive(Default)]
pub(super) struct Footnotes {
    /// The first note of each label, by the innermost branch or hidden element that holds it.
    by_home: FxHashMap<(String, Option<Opened>), usize>,
    by_label: FxHashMap<String, usize>,
    /// Where each note is written, as long as its author should hear that nothing uses it.
    unused: Vec<Option<Span>>,
    references: Vec<NoteReference>,
}

struct NoteReference {
    piece: usize,
    /// In upper case, since the parser matches labels whatever their letter case.
    label: String,
    span: Span,
    conditions: Vec<(Opened, Holds)>,
}

impl TreeBuilder {
    pub(super) fn define_note(&mut self, label: &str, span: Span) -> Opened {
        let (home, section) = (self.conditions().next(), self.section());
        let list = self.parent().map(|it| it.0).filter(|&at| self.tree.element(at).is_some_and(Element::lists_notes));
        let note = add(&mut self.tree.notes, Note { pieces: 0..0, section, list }) as usize;
        let Footnotes { by_home, by_label, unused, .. } = &mut self.footnotes;
        by_home.entry((label.to_uppercase(), home.map(|(home, _)| home))).or_insert(note);
        by_label.entry(label.to_uppercase()).or_insert(note);
        unused.push(Some(span).filter(|_| home.is_none_or(|(_, holds)| holds != Holds::Hidden)));
        self.open_piece("", Piece::Skip(0), Holds::Note(note), span)
    }

    pub(super) fn refer_to_note(&mut self, label: &str, span: Span) {
        let (piece, label, conditions) = (self.place(), label.to_uppercase(), self.conditions().collect());
        self.footnotes.references.push(NoteReference { piece, label, span, conditions });
        self.push(Piece::Skip(piece as u32 + 1));
    }
}

impl Footnotes {
    /// A note is computed and shown with what it is written in. From the other branch, or from outside a hidden
    /// element, a reference to it does not show.
    pub(super) fn connect(mut self, tree: &mut Tree, diagnostics: &mut Vec<Diagnostic>) {
        for NoteReference { piece, label, span, conditions } in self.references {
            let mut homes = conditions.iter().map(|&(home, _)| Some(home)).chain([None]);
            if let Some(&note) = homes.find_map(|home| self.by_home.get(&(label.clone(), home))) {
                tree.pieces[piece] = Piece::Footnote(note as u32);
                self.unused[note] = None;
            } else if let Some(&note) = self.by_label.get(&label) {
                let written = self.unused[note].take();
                let is_within = |section| conditions.iter().any(|&(_, holds)| holds == Holds::Branch(section));
                if let Some(written) = written.filter(|_| !tree.notes[note].section.is_none_or(is_within)) {
                    let message = "this footnote is written within a section, and used outside it";
                    let error = Diagnostic::error(written, message).related(span, "used here");
                    diagnostics.push(error.help("move it below the `:::`"));
                }
            }
        }
        let warning = |span| Diagnostic::warning(span, "nothing refers to this footnote, so it is left out");
        diagnostics.extend(self.unused.into_iter().flatten().map(warning));
    }
}
