//! What a name means, and the values of inline expressions: on hover and as inlay hints.

use std::sync::Arc;
use std::time::Duration;

use lsp_server::ErrorCode;
use lsp_types::{Hover, HoverContents, HoverParams, InlayHint, InlayHintParams, MarkupContent, MarkupKind};

use super::LspResult;
use super::snapshot::Snapshot;
use super::symbol::Symbol;
use crate::diagnostic::{FileId, abridge};
use crate::directive::Kind;
use crate::edit::character_block;
use crate::formula::{Citation, Definition, Table};
use crate::site::{InlineValue, Resolved};
use crate::wiki::markdown::DirectiveKind;
use crate::wiki::text::one_line;

/// For a value, before the hover goes without.
const PATIENCE: Duration = Duration::from_millis(300);
/// Of a formula's lines beside its parameters, a row's cells, or the values of one expression.
const MOST_LINES: usize = 12;
/// Of the values of an expression within a `:::for`.
const MOST_IN_HINT: usize = 3;

pub(super) fn hover(snapshot: &Arc<Snapshot>, file: FileId, asked: HoverParams) -> LspResult<Option<Hover>> {
    let offset = snapshot.offset(file, asked.text_document_position_params.position);
    let page_file = snapshot.views.page_file(file).map(|(_, file)| file);
    let inline = page_file.and_then(|file| {
        let mut all =
            file.document.outline.directives.iter().filter(|it| it.kind == DirectiveKind::Computed(Kind::Inline));
        all.find(|directive| (directive.span.start..directive.span.end).contains(&(offset as u32))).map(|it| it.span)
    });
    let value = inline.map(|span| match snapshot.check_file(file).recv_timeout(PATIENCE) {
        Ok(checked) => values(&Vec::from_iter(checked.values.iter().filter(|value| value.span == span))),
        Err(_) => "The value is still being computed.".to_owned(),
    });
    let (span, symbol) = snapshot.name_at(file, offset).unzip();
    let view = snapshot.read(file).0;
    let is_default = |table: &Table| view.program.table(&table.game, &table.name).is_some_and(|it| it.id == table.id);
    let meaning = symbol.map(|symbol| match symbol {
        Symbol::Formula(definition) => formula(definition, view),
        Symbol::Builtin(usage) => format!("{usage} is built in."),
        Symbol::Table(versions) => {
            versions.iter().min_by_key(|table| !is_default(table)).map(|table| table_summary(table)).unwrap_or_default()
        }
        Symbol::Rows(rows) => {
            rows.iter().min_by_key(|it| !is_default(it.0)).map(|it| row(it.0, it.1)).unwrap_or_default()
        }
        Symbol::Link(_) => String::new(),
    });
    let parts = Vec::from_iter(value.into_iter().chain(meaning).filter(|part| !part.is_empty()));
    let contents =
        HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value: parts.join("\n\n---\n\n") });
    Ok((!parts.is_empty()).then(|| Hover { contents, range: span.or(inline).map(|span| snapshot.range(span)) }))
}

/// In the default version, and for the first row.
pub(super) fn inlay_hints(
    snapshot: &Arc<Snapshot>,
    file: FileId,
    asked: InlayHintParams,
) -> LspResult<Option<Vec<InlayHint>>> {
    let checked =
        snapshot.check_file(file).recv().map_err(|_| (ErrorCode::ContentModified, "the text has changed".into()))?;
    let mut values = Vec::from_iter(checked.values.iter().filter(|it| it.version == checked.values[0].version));
    values.sort_by_key(|value| value.span);
    let hints = snapshot.with_positions(file, |positions| {
        let hint = |values: &[&InlineValue]| {
            let texts = values.iter().take(MOST_IN_HINT).map(|value| abridge(&one_line(&value.text)));
            let label = Vec::from_iter(texts.chain((values.len() > MOST_IN_HINT).then(|| "…".to_owned()))).join(", ");
            let position = positions.position(values[0].span.end as usize);
            let (kind, text_edits, tooltip, padding_right, data) = Default::default();
            let is_wanted = !label.is_empty() && (asked.range.start..=asked.range.end).contains(&position);
            let (label, padding_left) = (label.into(), Some(true));
            is_wanted.then_some(InlayHint {
                position,
                label,
                kind,
                text_edits,
                tooltip,
                padding_left,
                padding_right,
                data,
            })
        };
        values.chunk_by(|a, b| a.span == b.span).filter_map(hint).collect()
    });
    Ok(Some(hints))
}

fn values(all: &[&InlineValue]) -> String {
    let is_same = all.iter().all(|value| value.text == all[0].text);
    let line = |value: &&InlineValue| {
        let row = value.row.as_ref().map(|row| format!(" for {}", plain(row)));
        let version = value.version.as_ref().filter(|_| !is_same).map(|label| format!(" in version {}", plain(label)));
        format!("= {}{}{}", plain(&value.text), row.unwrap_or_default(), version.unwrap_or_default())
    };
    Vec::from_iter(all.iter().take(if is_same { 1 } else { MOST_LINES }).map(line)).join("\n\n")
}

fn formula(definition: &Definition, view: &Resolved) -> String {
    let (config, text) = (&view.loaded.config, character_block(view, definition).unwrap_or(&definition.text));
    let mut lines = Vec::from_iter(text.lines());
    let most = MOST_LINES + definition.parameters.len();
    if lines.len() > most {
        lines.splice(most.., ["  …"]);
    }
    // No run of backticks in a label or a comment can end it.
    let fence = "`".repeat(3 + text.matches("```").count() * 3);
    let cited = |citation: &Citation| {
        let lines = citation.lines.iter().map(|&(a, b)| if a == b { a.to_string() } else { format!("{a}–{b}") });
        let place = format!("{} {}:{}", citation.source, citation.path, Vec::from_iter(lines).join(", "));
        let place = plain(place.trim_end_matches(':'));
        match config.sources.get(&citation.source) {
            Some(source) => {
                format!("Source: [{place}](<{}>)", source.url(&citation.path, citation.lines.first().copied()))
            }
            None => format!("Source: {place}"),
        }
    };
    let parts = [format!("{fence}formula\n{}\n{fence}", lines.join("\n")), plain(&definition.doc)].into_iter();
    Vec::from_iter(parts.chain(definition.citations.iter().map(cited)).filter(|it| !it.is_empty())).join("\n\n")
}

fn table_summary(table: &Table) -> String {
    let (rows, columns) = (table.rows().len(), plain(&table.column_names().join(", ")));
    format!("A table of {rows} {}. Its columns are {columns}.", if rows == 1 { "row" } else { "rows" })
}

fn row(table: &Table, row: usize) -> String {
    let cell = |(column, name): (usize, &String)| {
        let text = table.typed(row, column).unwrap_or_else(|| table.cell(row, column).to_string());
        format!("- {}: {}", plain(name), plain(&abridge(&text)))
    };
    Vec::from_iter(table.column_names().iter().enumerate().take(MOST_LINES).map(cell)).join("\n")
}

/// A wiki's text stays text: it makes no link, image or markup in the editor.
fn plain(text: &str) -> String {
    let (text, mut escaped) = (one_line(text), String::new());
    for (at, letter) in text.char_indices() {
        let is_within_word = letter == '_'
            && text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric);
        escaped.extend(
            ("\\`*_[]<&~".contains(letter) && !is_within_word || at == 0 && "#>".contains(letter)).then_some('\\'),
        );
        escaped.push(letter);
    }
    escaped
}
