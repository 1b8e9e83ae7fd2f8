//! Changes to a wiki's own files, which keep every byte that they do not name.

mod bytes;
mod disk;
mod lines;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::diagnostic::{Sources, Span};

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
