//! Data tables, from files as spreadsheets save them and from JSON and YAML.
//!
//! A file may be only a download, so its errors wait in the table until something names it.

mod cell;
mod leftovers;
mod sheet;
mod structured;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::cell::number;
use self::cell::{Locale, WidestNumber};
use self::sheet::{Sheet, SheetRow};
use super::page::game_of;
use crate::diagnostic::{Diagnostic, FileId, Span, abridge};
use crate::formula::{Cell, Table, TableData, Value, identifier};

/// A file that is wrong throughout is explained by its first few rows.
const MOST_DIAGNOSTICS: usize = 20;
const MOST_CELLS: usize = 1_000_000;
const WORKBOOKS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

type Row = (Span, Vec<Cell>);

/// Reads CSV or TSV.
pub(super) fn parse(file: FileId, path: &str, text: &str, warnings: &mut Vec<Diagnostic>) -> Option<TableData> {
    let table = named_for(file, path);
    let sheet = match Sheet::read(file, text) {
        Ok(sheet) => sheet,
        Err(error) => return Some(TableData { error: Some(error), ..table }),
    };
    let (header, body) = (&sheet.rows[0], &sheet.rows[1..]);
    let locale = Locale::of(sheet.separator, header.cells.len(), body);
    let read_row = |row: &SheetRow| {
        let mut found = Vec::from_iter(misshapen(header, row));
        let mut cells = vec![Cell::new(Value::label_at("", row.span)); header.cells.len()];
        let placed = row.cells.iter().zip(row.cell_spans.iter().copied());
        for (column, (cell, (text, span))) in cells.iter_mut().zip(placed).enumerate() {
            match locale.cell(column, text, span) {
                Ok(read) => *cell = read,
                Err(error) => found.push(error),
            }
            found.extend(unread_number(cell, span));
        }
        ((row.span, cells), found)
    };
    let (mut rows, in_rows): (Vec<Row>, Vec<_>) = body.par_iter().map(read_row).unzip();
    for column in 0..header.cells.len() {
        let mut widest = WidestNumber::default();
        rows.iter().for_each(|(_, cells)| widest.note(&cells[column].value));
        rows.iter_mut().for_each(|(_, cells)| widest.widen(&mut cells[column]));
    }
    let (errors, doubts): (Vec<_>, Vec<_>) = in_rows.into_iter().flatten().partition(Diagnostic::is_error);
    warnings.extend(doubts.into_iter().take(MOST_DIAGNOSTICS));
    let in_headers = header_errors(header).chain(leftovers::second_header(&rows));
    let error = as_one(text, in_headers.chain(errors).chain(leftovers::errors(&rows)));
    Some(TableData { span: header.span, columns: header.cells.clone(), rows, error, ..table })
}

/// Reads JSON or YAML.
pub(super) fn parse_structured(file: FileId, path: &str, text: Result<&str, Diagnostic>) -> TableData {
    let table = named_for(file, path);
    let read = |text| {
        let document = structured::Document { file, text };
        let (columns, rows) = if super::walk::extension(path) == "json" { document.json() } else { document.yaml() }?;
        Ok((as_one(text, leftovers::errors(&rows)), columns, rows))
    };
    match text.and_then(read) {
        Ok((error, columns, rows)) => TableData { error, columns, rows, ..table },
        Err(error) => TableData { error: Some(error), ..table },
    }
}

/// A workbook cannot be read. Where no table has its name, it stands for one, whose error says what to do.
pub(super) fn workbooks<'a>(files: impl Iterator<Item = (FileId, &'a str)>, tables: &[Arc<Table>]) -> Vec<TableData> {
    let mut found: Vec<TableData> = Vec::new();
    for (file, path) in files.filter(|(_, path)| WORKBOOKS.contains(&&*super::walk::extension(path))) {
        let own = named_for(file, path);
        let has_name = |(name, game, since): (&String, &String, &Option<String>)| {
            *name == own.name && (*game == own.game || game.is_empty()) && (*since == own.since || own.since.is_none())
        };
        let names = tables.iter().map(|it| (&it.name, &it.game, &it.since));
        if !names.chain(found.iter().map(|it| (&it.name, &it.game, &it.since))).any(has_name) {
            let message = format!("`{}` is a workbook, which formulas cannot read", super::path::file_name(path));
            let error = Diagnostic::error(own.span, message).help("save its sheet as CSV, under the same name");
            found.push(TableData { error: Some(error), ..own });
        }
    }
    found
}

/// The first error, with a note for each of the next.
fn as_one(text: &str, mut errors: impl Iterator<Item = Diagnostic>) -> Option<Diagnostic> {
    let first = errors.next()?;
    Some(errors.take(MOST_DIAGNOSTICS - 1).fold(first, |first, next| {
        let line = 1 + text.bytes().take(next.span.start as usize).filter(|&byte| byte == b'\n').count();
        first.note(format!("also in line {line}: {}", next.message))
    }))
}

/// An empty table with the name, the version and the game that a path such as `ivan/weapons@0.59.csv` gives.
fn named_for(file: FileId, path: &str) -> TableData {
    let file_name = super::path::file_name(path);
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let (name, since) = stem.split_once('@').map_or((stem, None), |(name, since)| (name, Some(since.to_owned())));
    TableData {
        name: identifier(name),
        since,
        game: game_of(path),
        span: Span::new(file, 0..0),
        ..TableData::default()
    }
}

fn header_errors(header: &SheetRow) -> impl Iterator<Item = Diagnostic> {
    let mut names = HashSet::new();
    header.cells.iter().zip(&header.cell_spans).enumerate().filter_map(move |(index, (name, &span))| {
        if name.is_empty() && index > 0 {
            let error = Diagnostic::error(span, format!("column {} has no name", index + 1));
            return Some(error.note("this row is read as the header; leave a blank row between it and any title"));
        }
        let is_repeated = !names.insert(identifier(name));
        is_repeated.then(|| Diagnostic::error(span, format!("two columns are named `{}`", abridge(name))))
    })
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
    } else if columns > 2 && row.filled() == 1 && !row.cells[0].is_empty() {
        Some(
            Diagnostic::warning(row.span, "this row has a key and no values")
                .help("if it is a note or a heading, remove it"),
        )
    } else {
        None
    }
}

/// For a label that may be meant as a number: `(0.5)`, `3-`, `1,25,000` or `１２`.
fn unread_number(cell: &Cell, span: Span) -> Option<Diagnostic> {
    let label = cell.value.as_label()?;
    let digits = label.trim_matches(['-', '−', '(', ')', '%']);
    // `0.50.1` is a version.
    let is_version = label.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_digit = |c: char| c.is_ascii_digit() || ('０'..='９').contains(&c);
    let is_numeric = digits.chars().all(|c| is_digit(c) || c.is_whitespace() || ".,'’．".contains(c));
    (digits.starts_with(is_digit) && is_numeric && !is_version).then(|| {
        Diagnostic::warning(span, format!("`{}` is read as a label, not as a number", abridge(label)))
            .help("if it is a number, write it as `-1234.5`")
    })
}
