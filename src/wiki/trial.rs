//! What a build would make of a file, for a caller that is about to write one.

pub(crate) use super::data::number;
use super::markdown::{Document, Syntax};
use super::{Asset, Config, Dialect, data, decode, svg, walk};
use crate::diagnostic::{Diagnostic, FileId};
use crate::formula::TableData;

pub(crate) const LARGEST_FILE: u64 = walk::LARGEST_ASSET;

/// Whether `sourcedive.toml` would have no error.
pub(crate) fn are_settings(text: &str) -> bool {
    let mut found = Vec::new();
    Config::parse(FileId::default(), text, &mut found);
    !found.iter().any(Diagnostic::is_error)
}

/// Nothing if the CSV has an error.
pub(crate) fn table(text: &str) -> Option<TableData> {
    let table = data::parse(FileId::default(), "table.csv", text, &mut Vec::new());
    table.filter(|table| table.error.is_none() && text.len() as u64 <= walk::LARGEST_TEXT)
}

/// Nothing if the Markdown has an error.
pub(crate) fn page(text: &str) -> Option<Document> {
    let mut found = Vec::new();
    let document = Document::read(FileId::default(), text.into(), 0, Syntax::Markdown, Dialect::Plain, &mut found);
    (text.len() as u64 <= walk::LARGEST_TEXT && !found.iter().any(Diagnostic::is_error)).then_some(document)
}

/// Whether a file that is no page could be published.
pub(crate) fn is_publishable(path: &str, bytes: &[u8]) -> bool {
    let extension = walk::extension(path);
    let is_clean = |text: String| svg::clean(FileId::default(), &text, &mut Vec::new()).is_ok();
    let is_checked = || bytes.len() as u64 <= walk::LARGEST_TEXT && decode::unicode(bytes).is_ok_and(is_clean);
    !svg::cannot_be_cleaned(&extension) && !Asset::is_lfs_pointer(bytes) && (!svg::is_xml(&extension) || is_checked())
}
