//! Cells, rows and lists as words: what a `data` table, `as list`, `as link` and `as image` show.

use crate::directive::format::{Format, Formatted, Name, format_grouped};
use crate::formula::{Program, Table, Value};

pub(super) fn cell(table: &Table, row: usize, column: usize) -> Formatted {
    let value = table.cell(row, column).clone();
    Formatted::cell(format_grouped(&value, None), value)
}

pub(super) fn key(item: &Value, _: &Program, thousands: Option<char>) -> (Value, Name) {
    (item.clone(), Name { text: format_grouped(item, thousands), link: None })
}

pub(super) fn key_of_row(table: &Table, row: usize) -> (Value, Name) {
    let Formatted { value, text, .. } = cell(table, row, 0);
    (value, Name { text, link: None })
}

pub(super) fn names(value: &Value, _: Format, program: &Program, thousands: Option<char>) -> Result<Vec<Name>, String> {
    Ok(vec![key(value, program, thousands).1])
}
