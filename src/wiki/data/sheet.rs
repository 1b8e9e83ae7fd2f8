//! The rows of a spreadsheet's export, without its title, blank rows and empty columns.

use std::collections::HashMap;

use super::MOST_CELLS;
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::formula::Value;

pub(super) struct SheetRow {
    pub(super) span: Span,
    pub(super) cells: Vec<String>,
    /// Where each cell stands in the file.
    pub(super) cell_spans: Vec<Span>,
    after_gap: bool,
}

impl SheetRow {
    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub(super) struct Sheet {
    pub(super) separator: u8,
    /// The header, which is always there, and then the data.
    pub(super) rows: Vec<SheetRow>,
}

impl Sheet {
    pub(super) fn read(file: FileId, text: &str) -> Result<Self, Diagnostic> {
        if text.bytes().filter(|byte| b",;\t\n".contains(byte)).count() > MOST_CELLS {
            let message = format!("this table has more than the limit of {MOST_CELLS} cells");
            return Err(Diagnostic::error(Span::new(file, 0..0), message));
        }
        let (separator, start) = match text.as_bytes() {
            [b's', b'e', b'p', b'=', separator, b'\n', ..] => (*separator, 6),
            _ => (likely_separator(file, text), 0),
        };
        let mut rows = split(file, text, start, separator);
        let raw = |row: &SheetRow| &text[row.span.start as usize..row.span.end as usize];
        if let Some(row) = rows.iter().find(|row| raw(row).contains('\n') && raw(row).matches('"').count() % 2 == 1) {
            return Err(Diagnostic::error(row.span, "a quote in this row is never closed")
                .help("write `\"\"` for a quote in a cell"));
        }
        rows.drain(..header_index(&rows));
        if rows.is_empty() {
            return Err(Diagnostic::error(Span::new(file, 0..0), "this data table is empty"));
        }
        drop_empty_columns(&mut rows);
        Ok(Self { separator, rows })
    }
}

/// The one that splits most rows, and most of them alike. Commas come last, since they also mark decimals.
fn likely_separator(file: FileId, text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(1 << 16)];
    let score = |separator: u8| {
        let mut rows_by_width = HashMap::new();
        for row in split(file, sample, 0, separator).iter().filter(|row| row.cells.len() > 1) {
            *rows_by_width.entry(row.cells.len()).or_insert(0) += 1;
        }
        rows_by_width.values().sum::<usize>() + rows_by_width.values().max().unwrap_or(&0)
    };
    let scored = [b',', b';', b'\t'].map(|separator| (score(separator), separator));
    scored
        .into_iter()
        .filter(|&(score, _)| score > 0)
        .max_by_key(|&(score, _)| score)
        .map_or(b',', |(_, separator)| separator)
}

fn split(file: FileId, text: &str, offset: usize, separator: u8) -> Vec<SheetRow> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(separator).has_headers(false).flexible(true).from_reader(&text.as_bytes()[offset..]);
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut start, mut after_gap) = (offset, false);
    // Reading cannot fail: the text is UTF-8 in memory, and rows may differ in length.
    while reader.read_record(&mut record).unwrap_or(false) {
        let end = offset + reader.position().byte() as usize;
        let blank_lines = text[start..end].bytes().take_while(|&byte| byte == b'\n').count();
        let span = Span::new(file, start + blank_lines..start + text[start..end].trim_end_matches('\n').len());
        let (cells, cell_spans) = (record.iter().map(tidy).collect(), cell_spans(text, span, &record, separator));
        let row = SheetRow { span, cells, cell_spans, after_gap: after_gap || blank_lines > 0 };
        after_gap = row.filled() == 0;
        if !after_gap {
            rows.push(row);
        }
        start = end;
    }
    rows
}

/// Each cell of a row, without the spaces and quotes around it.
fn cell_spans(text: &str, row: Span, cells: &csv::StringRecord, separator: u8) -> Vec<Span> {
    let (mut start, separator) = (row.start as usize, char::from(separator));
    let span = |cell: &str| {
        // As typed, a cell may have more quotes than it was read with, but has as many separators.
        let rest = text.get(start..row.end as usize).unwrap_or_default();
        let end = rest.match_indices(separator).nth(cell.matches(separator).count());
        let typed = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        let is_around = |c: char| c == '"' || c.is_whitespace();
        let (own, inside) = (typed.trim_start_matches(is_around), typed.trim_matches(is_around));
        let first = (start + if inside.is_empty() { 0 } else { typed.len() - own.len() }).min(row.end as usize);
        start += typed.len() + separator.len_utf8();
        Span::new(row.file, first..first + inside.len())
    };
    cells.iter().map(span).collect()
}

/// Quotes after a stray space are still quotes.
fn tidy(cell: &str) -> String {
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}' || c == '\u{feff}');
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|_| cell.starts_with(' '));
    quoted.unwrap_or(trimmed).to_owned()
}

/// The header is the first row that names every column, the key's perhaps excepted.
///
/// Only a title may stand above it: rows of one cell, or rows that a blank one sets apart. Where
/// others do, the first of them is taken for the header, and the checks of the rows say what is amiss.
fn header_index(rows: &[SheetRow]) -> usize {
    let columns = rows.iter().map(SheetRow::filled).max().unwrap_or(0);
    let is_filled = |row: &SheetRow, column: usize| row.cells.get(column).is_some_and(|cell| !cell.is_empty());
    let fullest = rows.iter().find(|row| row.filled() == columns);
    let key = fullest.and_then(|row| row.cells.iter().position(|cell| !cell.is_empty())).unwrap_or(0);
    let names_all = |row: &SheetRow| row.filled() == columns || (row.filled() + 1 == columns && !is_filled(row, key));
    let Some(header) = rows.iter().position(names_all) else { return 0 };
    let is_number = |cell: &String| Value::literal(cell).is_some_and(|value| value.to_f64().is_some());
    if rows[header].after_gap && !rows[header].cells.iter().any(is_number) {
        return header;
    }
    rows[..header].iter().take_while(|row| row.filled() == 1).count()
}

fn drop_empty_columns(rows: &mut [SheetRow]) {
    let mut used = vec![false; rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
    for (column, cell) in rows.iter().flat_map(|row| row.cells.iter().enumerate()) {
        used[column] |= !cell.is_empty();
    }
    for row in rows {
        let (mut cells, mut spans) = (used.iter(), used.iter());
        row.cells.retain(|_| cells.next() == Some(&true));
        row.cell_spans.retain(|_| spans.next() == Some(&true));
    }
}
