//! Changes to a wiki's own files, which keep every byte that they do not name.

mod address;
mod bytes;
mod character;
mod disk;
mod lines;
mod move_page;
mod moves;
mod old_addresses;
mod rename;
mod survey;
mod views;

use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) use self::address::relative_address;
pub(crate) use self::character::character_block;
pub(crate) use self::disk::{on_disk, saved_text};
pub(crate) use self::lines::TextLines;
pub(crate) use self::move_page::move_page;
pub(crate) use self::rename::{formula_at, rename};
pub(crate) use self::survey::WikiSurvey;
pub(crate) use self::views::Views;
use crate::diagnostic::{LocatedDiagnostic, Sources, Span};
use crate::site::Error;
use crate::wiki::Files;

/// Paths are from the wiki's root, and are those from before the moves.
#[derive(Clone, Default)]
pub(crate) struct Edits {
    pub(crate) files: BTreeMap<String, FileEdit>,
    /// Of files or folders.
    pub(crate) moves: Vec<(String, String)>,
}

#[derive(Clone, Default)]
pub(crate) struct FileEdit {
    /// The text as it was read. A new file has none.
    pub(crate) read: Option<String>,
    /// By the start and the end of what each replaces.
    replacements: BTreeMap<(usize, usize), String>,
}

impl Edits {
    /// `text` has line feeds. Two spans must not overlap, but the same one may be given again.
    pub(crate) fn replace(&mut self, sources: &Sources, span: Span, text: impl Into<String>) {
        let file = self.files.entry(sources.path(span.file).to_owned()).or_default();
        file.read.get_or_insert_with(|| sources.text(span.file).to_owned());
        file.replacements.insert((span.start as usize, span.end as usize), text.into());
    }

    fn create(&mut self, path: String, text: String) {
        self.files.insert(path, FileEdit { read: None, replacements: [((0, 0), text)].into() });
    }

    /// `files` as they would be afterwards.
    fn preview(&self, files: &Files) -> Files {
        let mut files = files.clone().moved(self.moves.clone());
        self.files.iter().for_each(|(path, edit)| files.set_unsaved(path, &edit.edited()));
        files
    }
}

/// Why a rename or a move is not made.
pub(crate) struct Refusal {
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) diagnostics: Vec<LocatedDiagnostic>,
}

impl Refusal {
    fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, diagnostics: Vec::new() }
    }

    fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn showing(self, diagnostics: Vec<LocatedDiagnostic>) -> Self {
        Self { diagnostics, ..self }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

impl FileEdit {
    /// In the order of the text.
    pub(crate) fn replacements(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        self.replacements.iter().map(|(&(start, end), text)| (start..end, text.as_str()))
    }

    /// The text as it will be read.
    pub(crate) fn edited(&self) -> String {
        let (read, mut edited, mut copied) = (self.read.as_deref().unwrap_or_default(), String::new(), 0);
        for (bytes, text) in self.replacements() {
            edited.extend([&read[copied..bytes.start], text]);
            copied = bytes.end;
        }
        edited + &read[copied..]
    }
}

pub(crate) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
