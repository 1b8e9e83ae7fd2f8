//! Completion, within a directive and within a link.

mod code;
mod links;

use std::sync::Arc;

use lsp_types::{CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse, TextEdit};
use rustc_hash::FxHashSet;

use super::LspResult;
use super::before_cursor::{OpenDirective, code_before, last_line};
use super::snapshot::Snapshot;
use crate::diagnostic::{FileId, Span};

/// With more, those that hold the typed text are kept, and the editor asks again after the next letter.
const MOST_ITEMS: usize = 1000;

/// Each of `items` replaces `typed`, which ends at the cursor. The likeliest come first.
struct Offer<'t> {
    typed: &'t str,
    items: Vec<CompletionItem>,
}

pub(super) fn complete(
    snapshot: &Arc<Snapshot>,
    file: FileId,
    asked: CompletionParams,
) -> LspResult<Option<CompletionResponse>> {
    let Some((view, page_file)) = snapshot.views.page_file(file) else { return Ok(None) };
    let text = view.loaded.sources.text(file);
    let before = &text[..snapshot.offset(file, asked.text_document_position.position)];
    let offer = match code_before(before) {
        Some(code) => match code.line().strip_prefix("page:").filter(|_| code.block == Some(None)) {
            Some(path) => links::included(snapshot, view, page_file, path.trim_start()),
            None => code::offer(view, page_file, before, &code),
        },
        None => links::offer(snapshot, view, page_file, last_line(before)),
    };
    let Some(Offer { typed, mut items }) = offer else { return Ok(None) };
    let (mut seen, lower) = (FxHashSet::default(), typed.to_lowercase());
    items.retain(|item| seen.insert(item.label.clone()));
    let is_incomplete = items.len() > MOST_ITEMS;
    items.retain(|item| !is_incomplete || item.label.to_lowercase().contains(&lower));
    items.truncate(MOST_ITEMS);
    let range = snapshot.range(Span::new(file, before.len() - typed.len()..before.len()));
    for (nth, item) in items.iter_mut().enumerate() {
        let new_text = item.insert_text.take().unwrap_or_else(|| item.label.clone());
        (item.text_edit, item.sort_text) = (Some(TextEdit { range, new_text }.into()), Some(format!("{nth:04}")));
    }
    Ok(Some(CompletionList { is_incomplete, items }.into()))
}

fn item(label: impl Into<String>, kind: CompletionItemKind, detail: impl Into<String>) -> CompletionItem {
    let detail = Some(detail.into()).filter(|detail| !detail.is_empty());
    CompletionItem { label: label.into(), kind: Some(kind), detail, ..CompletionItem::default() }
}
