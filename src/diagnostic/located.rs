//! The files that a run has read, and diagnostics with their lines looked up.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::content_hash;

use super::{Cause, Diagnostic, FileId, Severity, Span};

/// The path and decoded text of every file that a span can point into.
#[derive(Debug, Default)]
pub(crate) struct Sources {
    files: FxHashMap<FileId, File>,
}

#[derive(Debug)]
struct File {
    path: String,
    text: Arc<str>,
    line_starts: OnceLock<Vec<usize>>,
    /// The characters before each stretch of bytes, so that a column costs the same on a line of any length.
    counted: OnceLock<Vec<usize>>,
}

impl File {
    /// The number of the line that holds `offset`, from 1, and that line's bytes.
    fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let number = starts.partition_point(|&start| start <= offset);
        (number, starts[number - 1]..starts.get(number).map_or(self.text.len(), |next| next - 1))
    }

    /// From 1, on the line that starts at `line_start`.
    fn column(&self, line_start: usize, offset: usize) -> usize {
        self.characters_before(offset) - self.characters_before(line_start) + 1
    }

    fn characters_before(&self, offset: usize) -> usize {
        const STRETCH: usize = 256;
        let count = |bytes: Range<usize>| bytes.filter(|&at| self.text.is_char_boundary(at)).count();
        let counted = self.counted.get_or_init(|| {
            let mut counted = vec![0];
            for nth in 0..self.text.len() / STRETCH {
                counted.push(counted[nth] + count(nth * STRETCH..(nth + 1) * STRETCH));
            }
            counted
        });
        counted[offset / STRETCH] + count(offset - offset % STRETCH..offset)
    }
}

impl Sources {
    /// Adds a file under its path from the wiki's root.
    pub(crate) fn add(&mut self, path: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        let path = path.into();
        // Of two paths with one hash, the later takes the next id that is free.
        let mut id = FileId(content_hash(path.as_bytes()) as u32);
        while self.files.contains_key(&id) {
            id.0 = id.0.wrapping_add(1);
        }
        self.files.insert(id, File { path, text: text.into(), line_starts: OnceLock::new(), counted: OnceLock::new() });
        id
    }

    /// For a file that was added before it was read.
    pub(crate) fn set_text(&mut self, file: FileId, text: Arc<str>) {
        self.files.entry(file).and_modify(|file| file.text = text);
    }

    /// The file at a path from the wiki's root.
    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        let ids = (0..).map(|later| FileId((content_hash(path.as_bytes()) as u32).wrapping_add(later)));
        ids.map_while(|id| Some((id, self.files.get(&id)?))).find(|(_, file)| file.path == path).map(|(id, _)| id)
    }

    pub(crate) fn path(&self, file: FileId) -> &str {
        &self.files[&file].path
    }

    pub(crate) fn text(&self, file: FileId) -> &str {
        &self.files[&file].text
    }

    /// Of a file's text, unless the file is gone.
    pub(crate) fn hash(&self, file: FileId) -> Option<u64> {
        self.files.get(&file).map(|file| content_hash(file.text.as_bytes()))
    }

    /// The line on which a span starts, from 1.
    pub(crate) fn line(&self, span: Span) -> usize {
        self.files[&span.file].line_at(span.start as usize).0
    }

    /// Sorts diagnostics by place, drops repeats, and looks up their lines.
    pub(crate) fn diagnose(&self, mut diagnostics: Vec<Diagnostic>) -> Vec<LocatedDiagnostic> {
        diagnostics.sort_by_cached_key(|diagnostic| {
            (self.path(diagnostic.span.file), diagnostic.span, diagnostic.message.clone())
        });
        diagnostics.dedup();
        diagnostics.iter().map(|diagnostic| self.locate(diagnostic)).collect()
    }

    pub(crate) fn locate(&self, diagnostic: &Diagnostic) -> LocatedDiagnostic {
        LocatedDiagnostic {
            severity: diagnostic.severity,
            cause: diagnostic.cause,
            message: diagnostic.message.clone(),
            place: self.place(diagnostic.span),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
            related: diagnostic.related.as_ref().map(|(span, label)| (self.place(*span), label.clone())),
            found: diagnostic.clone(),
        }
    }

    fn place(&self, span: Span) -> Place {
        /// A line of generated text can be megabytes long, and hold a diagnostic every few bytes.
        const CONTEXT: usize = 160;
        let file = &self.files[&span.file];
        let text = &*file.text;
        let start = text.floor_char_boundary(span.start as usize);
        let end = text.ceil_char_boundary(span.end as usize).max(start);
        let end = start + text[start..end].trim_end_matches('\n').len();
        let ((line, first), (end_line, last)) = (file.line_at(start), file.line_at(end));
        let marked_end = text.floor_char_boundary(end.min(first.end).min(start + CONTEXT));
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT).max(first.start));
        let to = text.floor_char_boundary((marked_end + CONTEXT).min(first.end));
        let ellipsis = if from > first.start { "…" } else { "" };
        let shift = |offset: usize| offset - from + ellipsis.len();
        Place {
            path: file.path.clone(),
            line,
            column: file.column(first.start, start),
            end_line,
            end_column: file.column(last.start, end),
            quote: format!("{ellipsis}{}", &text[from..to]),
            marked: shift(start)..shift(marked_end),
        }
    }
}

/// Lines and columns count characters from 1. The end lies just past the last character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) path: String,
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) end_line: usize,
    pub(super) end_column: usize,
    /// The first line, or the part of it that matters, and the bytes of that to underline.
    pub(super) quote: String,
    pub(super) marked: Range<usize>,
}

/// An error or a warning about a place in a wiki's files. `Display` shows the line, underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LocatedDiagnostic {
    pub(super) severity: Severity,
    pub(super) cause: Cause,
    pub(super) message: String,
    pub(super) place: Place,
    pub(super) notes: Vec<String>,
    pub(super) help: Option<String>,
    pub(super) related: Option<(Place, String)>,
    found: Diagnostic,
}

impl LocatedDiagnostic {
    /// Whether this stops the build.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, with `/` between its folders.
    pub fn path(&self) -> &str {
        &self.place.path
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// The column, counted in characters from 1.
    pub fn column(&self) -> usize {
        self.place.column
    }

    /// What to do about it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// With its spans and its fix.
    pub(crate) fn found(&self) -> &Diagnostic {
        &self.found
    }

    pub(crate) fn cause(&self) -> Cause {
        self.cause
    }

    pub(crate) fn level(&self) -> &'static str {
        match self.severity {
            Severity::Error => "error",
            Severity::Note => "note",
            _ => "warning",
        }
    }

    /// Puts the wiki's folder before each path, so that an editor or GitHub finds the file.
    pub(crate) fn under(mut self, folder: &str) -> Self {
        let folder = folder.strip_prefix("./").unwrap_or(folder).trim_end_matches('/');
        if !matches!(folder, "" | ".") {
            for place in [&mut self.place].into_iter().chain(self.related.as_mut().map(|(place, _)| place)) {
                place.path = format!("{folder}/{}", place.path);
            }
        }
        self
    }
}
