//! Between the core's files and spans, and the editor's addresses, lines and UTF-16 columns.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use lsp_types::{Location, Position, Range, TextEdit, Uri};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::snapshot::Snapshot;
use crate::diagnostic::{FileId, Span};
use crate::edit::{TextLines, on_disk, saved_text};
use crate::wiki::links::encode;

/// One file as the editor shows it and as the core has read it, which differ in line endings and accents.
pub(super) struct Positions<'t> {
    typed: TextLines<'t>,
    read: TextLines<'t>,
}

impl Positions<'_> {
    pub(super) fn position(&self, offset: usize) -> Position {
        let offset = self.read.carry(offset, &self.typed);
        let line = self.typed.number_at(offset);
        Position::new(line as u32, self.typed.text[self.start(line)..offset].encode_utf16().count() as u32)
    }

    pub(super) fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start as usize), self.position(span.end as usize))
    }

    /// `text` has line feeds.
    pub(super) fn edit(&self, span: Span, text: &str) -> TextEdit {
        TextEdit::new(self.range(span), text.replace('\n', self.typed.line_ending()))
    }

    fn offset(&self, Position { line, character }: Position) -> usize {
        let (start, mut left) = (self.start(line as usize), character as usize);
        let letters = self.typed.text[start..self.typed.line(line as usize).end].chars();
        let passed =
            letters.take_while(|letter| left.checked_sub(letter.len_utf16()).map(|rest| left = rest).is_some());
        self.typed.carry(start + passed.map(char::len_utf8).sum::<usize>(), &self.read)
    }

    /// An editor that sends a byte order mark counts it.
    fn start(&self, line: usize) -> usize {
        if line == 0 { 0 } else { self.typed.line(line).start }
    }
}

impl Snapshot {
    pub(super) fn with_positions<T>(&self, file: FileId, work: impl FnOnce(&Positions) -> T) -> T {
        let (path, read) = (self.wiki().sources.path(file), self.read(file).1);
        let open = self.open.get(path).map(|open| &*open.text);
        let saved = (open.is_none() && !read.is_ascii()).then(|| saved_text(&self.wiki().root, path)).flatten();
        work(&Positions {
            typed: TextLines::new(open.or(saved.as_deref()).unwrap_or(read)),
            read: TextLines::new(read),
        })
    }

    pub(super) fn offset(&self, file: FileId, position: Position) -> usize {
        self.with_positions(file, |positions| positions.offset(position))
    }

    pub(super) fn range(&self, span: Span) -> Range {
        self.with_positions(span.file, |positions| positions.range(span))
    }

    /// Spans of one file should stand together.
    pub(super) fn locations(&self, spans: &[Span]) -> Vec<Location> {
        let of_file = |spans: &[Span]| {
            let uri = self.uri(self.wiki().sources.path(spans[0].file));
            let location = |positions: &Positions, span| Location::new(uri.clone(), positions.range(span));
            self.with_positions(spans[0].file, |positions| {
                Vec::from_iter(spans.iter().map(|&span| location(positions, span)))
            })
        };
        spans.chunk_by(|a, b| a.file == b.file).flat_map(of_file).collect()
    }

    /// `path` is from the wiki's root.
    pub(super) fn uri(&self, path: &str) -> Uri {
        self.open.get(path).map_or_else(|| uri_of(&on_disk(&self.wiki().root, path)), |open| open.uri.clone())
    }
}

/// Some editors leave signs such as `[` bare in a file's address, and a message with one could not be read.
pub(super) fn encode_uris(message: &mut Value) {
    const BARE: &AsciiSet = &CONTROLS.add(b' ').add(b'[').add(b']').add(b'^').add(b'|').add(b'\\');
    match message {
        Value::Array(items) => items.iter_mut().for_each(encode_uris),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| match value {
            Value::String(uri) if name == "uri" => *uri = utf8_percent_encode(uri, BARE).to_string(),
            other => encode_uris(other),
        }),
        _ => {}
    }
}

/// Nothing for an address that is no file's.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file:")?).decode_utf8().ok()?;
    let path = path.strip_prefix("//").filter(|local| local.starts_with('/')).unwrap_or(&path);
    // On Windows that leaves `/C:/wiki`, or `//server/wiki`.
    Some(path.strip_prefix('/').filter(|rest| cfg!(windows) && !rest.starts_with('/')).unwrap_or(path).into())
}

pub(super) fn uri_of(path: &Path) -> Uri {
    let path = encode(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
    let slashes = if path.starts_with("//") { "//" } else { "///" };
    format!("file:{slashes}{}", path.trim_start_matches('/')).parse().expect("it is encoded")
}
