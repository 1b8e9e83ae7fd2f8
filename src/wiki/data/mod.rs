//! Data tables, from files as spreadsheets save them and from JSON and YAML.

mod cell;
mod sheet;
mod structured;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use rayon::prelude::*;

use self::cell::Locale;
use self::sheet::{Sheet, SheetRow};
use super::page::game_of;
use crate::diagnostic::{Diagnostic, FileId, Span, abridge};
use crate::formula::{Cell, TableData, Value, identifier};

/// A file that is wrong throughout is explained by its first few rows.
const MOST_DIAGNOSTICS: usize = 20;
const MOST_CELLS: usize = 1_000_000;

/// A table with mistakes keeps its other rows, so that the formulas that read it are still checked.
pub(super) fn parse(file: FileId, path: &str, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<TableData> {
    let sheet = Sheet::read(file, text).map_err(|diagnostic| diagnostics.push(diagnostic)).ok()?;
    let Some((header, body)) = sheet.rows.split_first() else {
        diagnostics.push(Diagnostic::warning(Span::new(file, 0..0), "this data table is empty"));
        return None;
    };
    let mut found = Vec::new();
    check_header(header, &mut found);
    let locale = Locale::of(sheet.separator, body.iter().flat_map(|row| &row.cells).map(String::as_str));
    let read_row = |row: &SheetRow| {
        let (spans, mut found) = (row.cell_spans(text, sheet.separator), Vec::new());
        let mut cells: Vec<_> =
            row.cells.iter().zip(spans).map(|(cell, span)| read_cell(&locale, cell, span, &mut found)).collect();
        if let Some(diagnostic) = misshapen(header, row) {
            found.push(diagnostic);
            cells.resize(header.cells.len(), Cell::new(Value::label_at("", row.span)));
        }
        ((row.span, cells), found)
    };
    let (rows, in_rows): (Vec<_>, Vec<_>) = body.par_iter().map(read_row).unzip();
    found.extend(in_rows.into_iter().flatten());
    found.extend(row_of_units(&rows));
    found.sort_by_key(|diagnostic| diagnostic.severity);
    diagnostics.extend(found.into_iter().take(MOST_DIAGNOSTICS));
    Some(TableData { span: header.span, columns: header.cells.clone(), rows, ..named_for(path) })
}

/// A JSON or YAML file is no table until something names it, so its mistakes wait in the table.
pub(super) fn parse_structured(file: FileId, path: &str, text: Result<&str, Diagnostic>) -> TableData {
    let is_json = super::walk::extension(path) == "json";
    let document = text.map(|text| structured::Document { file, text });
    let table = TableData { is_optional: true, span: Span::new(file, 0..0), ..named_for(path) };
    match document.and_then(|document| if is_json { document.json() } else { document.yaml() }) {
        Ok((columns, rows)) => TableData { columns, rows, ..table },
        Err(error) => TableData { error: Some(error), ..table },
    }
}

/// An empty table with the name, the version and the game that a path such as `ivan/weapons@0.59.csv` gives.
fn named_for(path: &str) -> TableData {
    let file = super::path::file_name(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let (name, since) = stem.split_once('@').map_or((stem, None), |(name, since)| (name, Some(since.to_owned())));
    TableData { name: identifier(name), since, game: game_of(path), ..TableData::default() }
}

fn check_header(header: &SheetRow, diagnostics: &mut Vec<Diagnostic>) {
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

fn misshapen(header: &SheetRow, row: &SheetRow) -> Option<Diagnostic> {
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
    } else if row.cells == header.cells {
        Some(Diagnostic::error(row.span, "this row repeats the header").help("remove it"))
    } else if ["total", "totals", "sum"].iter().any(|word| row.cells[0].eq_ignore_ascii_case(word)) {
        Some(
            Diagnostic::warning(row.span, "this row looks like a total, and is read as data")
                .help("remove or rename it"),
        )
    } else if columns > 2 && row.filled() == 1 && !row.cells[0].is_empty() {
        Some(
            Diagnostic::warning(row.span, "this row has a key and no values")
                .help("if it is a note or a heading, remove it"),
        )
    } else {
        None
    }
}

/// A key may be blank, so such a row would be counted and drawn like any other.
fn row_of_units(rows: &[(Span, Vec<Cell>)]) -> Option<Diagnostic> {
    let [(span, first), (_, second), ..] = rows else { return None };
    let is_number = |cell: &Cell| cell.value.to_f64().is_some();
    let names_unit = |(above, below): (&Cell, &Cell)| is_number(below) && !above.value.is_blank();
    (first[0].value.is_blank() && !first.iter().any(is_number) && first.iter().zip(second).any(names_unit)).then(|| {
        Diagnostic::warning(*span, "this row looks like the units of the columns, and is read as data")
            .help("remove it, and put the units into the columns' names")
    })
}

fn read_cell(locale: &Locale, text: &str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> Cell {
    let Ok(cell) = locale.cell(text, span) else {
        let message = format!("the mark in `{}` could stand for thousands or for decimals", abridge(text));
        diagnostics.push(
            Diagnostic::error(span, message).help("leave out a thousands separator, or add a zero to the decimals"),
        );
        return Cell::new(Value::Int(1));
    };
    if cell.value.as_label().is_some_and(cell::looks_numeric) {
        let message = format!("`{}` is read as a label, not as a number", abridge(text));
        diagnostics
            .push(Diagnostic::warning(span, message).help("write it as `-1234.5`, without thousands separators"));
    }
    cell
}
