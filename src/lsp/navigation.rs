//! Go to definition, find references, and rename.

use std::sync::Arc;

use lsp_server::ErrorCode;
use lsp_types::{
    DocumentChanges, GotoDefinitionParams, GotoDefinitionResponse, Location, OneOf,
    OptionalVersionedTextDocumentIdentifier, PrepareRenameResponse, ReferenceParams, RenameParams, TextDocumentEdit,
    TextDocumentPositionParams, WorkspaceEdit,
};

use super::LspResult;
use super::snapshot::Snapshot;
use super::symbol::{Symbol, rows_of_label};
use crate::diagnostic::{FileId, Span};
use crate::edit::{self, Refusal, Views, WikiSurvey, formula_at};
use crate::formula::{Definition, RowId, Table};
use crate::wiki::links::{Lead, LinkedPlace};
use crate::wiki::markdown::slug;

pub(super) fn definition(
    snapshot: &Arc<Snapshot>,
    file: FileId,
    asked: GotoDefinitionParams,
) -> LspResult<Option<GotoDefinitionResponse>> {
    let found = snapshot.symbol_at(file, snapshot.offset(file, asked.text_document_position_params.position));
    Ok(found.map(|(_, symbol)| snapshot.locations(&snapshot.definitions(file, &symbol)).into()))
}

/// Away from any name or link, they are the links to the file itself.
pub(super) fn references(
    snapshot: &Arc<Snapshot>,
    file: FileId,
    asked: ReferenceParams,
) -> LspResult<Option<Vec<Location>>> {
    let symbol = snapshot.symbol_at(file, snapshot.offset(file, asked.text_document_position.position)).map(|it| it.1);
    let (survey, whole) = (WikiSurvey::of(&snapshot.views), snapshot.views.with_drafts());
    let original = |file| snapshot.views.page_file(file).map_or(file, |(_, file)| file.original);
    let row_pages = match &symbol {
        Some(Symbol::Rows(rows)) => snapshot.with_site(whole, |site| {
            let is_own = |id: RowId| rows.iter().any(|&(table, row)| (table.id, row) == (id.table, id.position));
            let pages = site.context().routes.pages().iter();
            pages.filter(|page| page.row.as_ref().is_some_and(|row| is_own(row.id))).map(LinkedPlace::of).collect()
        }),
        _ => Vec::new(),
    };
    let is_linked = |lead: &Lead| match &symbol {
        Some(Symbol::Formula(own)) => formula_at(lead, &snapshot.views).is_some_and(|it| it.id == own.id),
        Some(Symbol::Rows(_)) => row_pages.iter().any(|it| (&it.path, &it.row) == (&lead.place.path, &lead.place.row)),
        Some(Symbol::Link(Lead { file: None, place, .. })) => *place == lead.place,
        Some(Symbol::Link(own)) => own.file.map(original) == lead.file.map(original) && own.place.row == lead.place.row,
        Some(Symbol::Table(_) | Symbol::Builtin(_)) => false,
        None => lead.file.map(original) == Some(original(file)),
    };
    let named = match &symbol {
        Some(Symbol::Formula(it)) => Some((false, &it.game, &it.name)),
        Some(Symbol::Table(tables)) => tables.first().map(|it| (true, &it.game, &it.name)),
        _ => None,
    };
    let mut spans = Vec::new();
    for own in survey.0.values() {
        let names = own.names.iter().filter(|(_, it)| Some((it.is_table, &it.game, &it.name)) == named);
        spans.extend(names.map(|(span, _)| *span));
        spans.extend(own.links.iter().filter(|(_, lead)| lead.as_ref().is_some_and(is_linked)).map(|it| it.0.span));
        if let Some(Symbol::Rows(rows)) = &symbol {
            let is_own = |row: &(&Arc<Table>, usize)| rows.iter().any(|own| (own.0.id, own.1) == (row.0.id, row.1));
            let is_key = |&&span: &&Span| rows_of_label(whole, &own.file.game, span).iter().any(is_own);
            spans.extend(own.labels.iter().filter(is_key));
        }
    }
    let definitions = symbol.map(|symbol| snapshot.definitions(file, &symbol)).unwrap_or_default();
    spans.retain(|span| !definitions.contains(span));
    spans.extend(definitions.iter().filter(|_| asked.context.include_declaration));
    spans.sort_by_key(|&span| (whole.loaded.sources.path(span.file), span));
    Ok(Some(snapshot.locations(&spans)))
}

pub(super) fn prepare_rename(
    snapshot: &Arc<Snapshot>,
    file: FileId,
    asked: TextDocumentPositionParams,
) -> LspResult<Option<PrepareRenameResponse>> {
    Ok(Some(PrepareRenameResponse::Range(snapshot.range(formula(snapshot, file, &asked)?.0))))
}

pub(super) fn rename(snapshot: &Arc<Snapshot>, file: FileId, asked: RenameParams) -> LspResult<Option<WorkspaceEdit>> {
    let old = formula(snapshot, file, &asked.text_document_position)?.1.qualified_name();
    // An editor that does not watch the disk may have missed a change there.
    let views = Views::read(snapshot.views.files.clone(), Some(&snapshot.views)).map_err(|it| failed(it.into()))?;
    let fresh = snapshot.with_views(views);
    let edits = edit::rename(&fresh.views, &old, &asked.new_name, &snapshot.state.memo).map_err(failed)?;
    let of_file = |(path, edit): (&String, &edit::FileEdit)| {
        let file = fresh.wiki().sources.find(path)?;
        let edits = fresh.with_positions(file, |positions| {
            Vec::from_iter(edit.replacements().map(|(bytes, text)| positions.edit(Span::new(file, bytes), text)))
        });
        Some((fresh.uri(path), fresh.open.get(path).map(|open| open.version), edits))
    };
    let all = edits.files.iter().filter_map(of_file);
    if !snapshot.state.client.can("/workspace/workspaceEdit/documentChanges") {
        return Ok(Some(WorkspaceEdit::new(all.map(|(uri, _, edits)| (uri, edits)).collect())));
    }
    // With its version, an editor refuses the edit of a text that has changed meanwhile.
    let all = all.map(|(uri, version, edits)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    });
    Ok(Some(WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(all.collect())), ..Default::default() }))
}

fn formula<'s>(
    snapshot: &'s Snapshot,
    file: FileId,
    at: &TextDocumentPositionParams,
) -> LspResult<(Span, &'s Definition)> {
    match snapshot.name_at(file, snapshot.offset(file, at.position)) {
        Some((span, Symbol::Formula(definition))) => Ok((span, definition)),
        _ => Err((
            ErrorCode::RequestFailed,
            "only a formula or a character can be renamed; `sourcedive move` moves a file".into(),
        )),
    }
}

fn failed(Refusal { message, help, diagnostics }: Refusal) -> (ErrorCode, String) {
    let first = diagnostics.first().map(|it| format!("{}:{}: {}", it.path(), it.line(), it.message()));
    (ErrorCode::RequestFailed, Vec::from_iter([message].into_iter().chain(first).chain(help)).join("; "))
}

impl Snapshot {
    /// `file` is where the symbol was found.
    fn definitions(&self, file: FileId, symbol: &Symbol) -> Vec<Span> {
        match symbol {
            Symbol::Formula(definition) => vec![definition.span],
            Symbol::Builtin(_) => Vec::new(),
            Symbol::Table(versions) => versions.iter().map(|table| table.span).collect(),
            Symbol::Rows(rows) => rows.iter().map(|&(table, row)| table.row_span(row)).collect(),
            Symbol::Link(lead) => {
                let view = self.read(file).0;
                let of_row = lead.target.filter(|_| lead.place.row.is_some()).and_then(|target| {
                    let row =
                        self.with_site(view, |site| Some(site.context().routes.page(target)?.row.as_ref()?.id))?;
                    Some(view.program.tables()[row.table].row_span(row.position))
                });
                let at = |file| anchor_offset(view.loaded.sources.text(file), &lead.anchor).unwrap_or(0);
                of_row.into_iter().chain(lead.file.map(|file| Span::new(file, at(file)..at(file)))).collect()
            }
        }
    }
}

/// The start of the line that has the heading, the id or the named block.
fn anchor_offset(text: &str, anchor: &str) -> Option<usize> {
    let (wanted, ids) = (slug(anchor), [format!("=\"{anchor}\""), format!("='{anchor}'")]);
    let has_anchor = |line: &&str| {
        let heading = line.starts_with('#').then(|| slug(line.trim_matches(['#', ' '])));
        let is_block = anchor.starts_with('^') && line.ends_with(anchor);
        let mut attributes =
            line.split('{').skip(1).filter_map(|it| it.split_once('}')).flat_map(|it| it.0.split([' ', ':']));
        let is_listed = attributes.any(|attribute| attribute.strip_prefix('#') == Some(anchor));
        heading.as_ref() == Some(&wanted) || is_block || is_listed || ids.iter().any(|id| line.contains(id))
    };
    text.lines().filter(|_| !anchor.is_empty()).find(has_anchor).map(|line| line.as_ptr().addr() - text.as_ptr().addr())
}
