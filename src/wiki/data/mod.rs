//! Data tables, from files as spreadsheets save them.

mod cell;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use self::cell::{Ambiguous, Locale};
use self::sheet::{Row, Sheet};
use super::page::game_of;
use crate::diagnostic::{Diagnostic, FileId, Span, abridge};
use crate::formula::{Table, Value, identifier};

/// A file that is wrong throughout is explained by its first few rows.
const MOST_DIAGNOSTICS: usize = 20;

/// A table with mistakes keeps its other rows, so that the formulas that read it are still checked.
pub(super) fn parse(file: FileId, path: &str, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<Table> {
    let sheet = Sheet::read(file, text).map_err(|diagnostic| diagnostics.push(diagnostic)).ok()?;
    let Some((header, body)) = sheet.rows.split_first() else {
        diagnostics.push(Diagnostic::warning(Span::new(file, 0..0), "this data table is empty"));
        return None;
    };
    let mut found = Vec::new();
    check_header(header, &mut found);
    let locale = Locale::of(sheet.separator, body.iter().flat_map(|row| &row.cells).map(String::as_str));
    let mut keys = HashMap::new();
    let mut rows = Vec::new();
    for row in body {
        let mut values: Vec<Value> = row.cells.iter().map(|cell| value(&locale, cell, row, text, &mut found)).collect();
        if let Some(diagnostic) = misshapen(header, row) {
            found.push(diagnostic);
            values.resize(header.cells.len(), Value::label(""));
        }
        match keys.insert(values[0].canonical(), row.span) {
            None => rows.push(values),
            Some(_) if row.cells[0].is_empty() => {}
            Some(first) => found.push(
                Diagnostic::error(row.span, format!("the key `{}` is repeated", abridge(&row.cells[0])))
                    .related(first, "it is also the key of this row"),
            ),
        }
    }
    found.sort_by_key(|diagnostic| diagnostic.severity);
    diagnostics.extend(found.into_iter().take(MOST_DIAGNOSTICS));
    let name = identifier(&std::path::Path::new(path).file_stem()?.to_string_lossy());
    Some(Table { name, game: game_of(path), span: header.span, columns: header.cells.clone(), rows })
}

fn check_header(header: &Row, diagnostics: &mut Vec<Diagnostic>) {
    let mut names = HashSet::new();
    for (index, name) in header.cells.iter().enumerate() {
        if name.is_empty() && index > 0 {
            let diagnostic = Diagnostic::error(header.span, format!("column {} has no name", index + 1));
            diagnostics
                .push(diagnostic.note("this row is read as the header; leave a blank row between it and any title"));
        } else if !names.insert(identifier(name)) {
            diagnostics.push(Diagnostic::error(header.span, format!("two columns are named `{}`", abridge(name))));
        }
    }
}

fn misshapen(header: &Row, row: &Row) -> Option<Diagnostic> {
    let (columns, cells) = (header.cells.len(), row.cells.len());
    if cells != columns {
        let help = if cells > columns {
            "put quotes around a cell that holds the separator"
        } else {
            "fill the row, or remove it"
        };
        Some(
            Diagnostic::error(row.span, format!("the header has {columns} cells, and this row has {cells}")).help(help),
        )
    } else if row.cells[0].is_empty() {
        Some(Diagnostic::error(row.span, "this row has no key in its first column"))
    } else if row.cells == header.cells {
        Some(Diagnostic::error(row.span, "this row repeats the header").help("remove it"))
    } else if ["total", "totals", "sum"].iter().any(|word| row.cells[0].eq_ignore_ascii_case(word)) {
        Some(
            Diagnostic::warning(row.span, "this row looks like a total, and is read as data")
                .help("remove or rename it"),
        )
    } else if columns > 2 && row.filled() == 1 {
        Some(
            Diagnostic::warning(row.span, "this row has a key and no values")
                .help("if it is a note or a heading, remove it"),
        )
    } else {
        None
    }
}

fn value(locale: &Locale, cell: &str, row: &Row, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Value {
    let (value, diagnostic): (_, fn(Span, &str) -> Diagnostic) = match locale.value(cell) {
        Ok(Value::Label(label)) if cell::looks_numeric(&label) => (Value::Label(label), |span, cell| {
            Diagnostic::warning(span, format!("`{cell}` is read as a label, not as a number"))
                .help("write it as `-1234.5`, without thousands separators")
        }),
        Ok(value) => return value,
        Err(Ambiguous) => (Value::Int(1), |span, cell| {
            Diagnostic::error(span, format!("the mark in `{cell}` could stand for thousands or for decimals"))
                .help("leave out a thousands separator, or add a zero to the decimals")
        }),
    };
    // Searching the row for each of thousands of cells would take quadratic time.
    let start = row.span.start as usize;
    let within =
        (diagnostics.len() < MOST_DIAGNOSTICS).then(|| text[start..row.span.end as usize].find(cell)).flatten();
    let span = within.map_or(row.span, |at| Span::new(row.span.file, start + at..start + at + cell.len()));
    diagnostics.push(diagnostic(span, &abridge(cell)));
    value
}
