//! Cells, rows and lists as words: what a `data` table, `as list`, `as link` and `as image` show.

use std::sync::Arc;

use crate::directive::format::{Format, Formatted, Link, Markup, Name, grouped_phrase, number};
use crate::formula::{Program, Table, Value};
use crate::words::Phrase;

impl Formatted {
    pub fn of_cell(table: &Table, row: usize, column: usize) -> Self {
        let value = table.cell(row, column).clone();
        match table.typed(row, column) {
            Some(typed) => Self::cell(typed, value),
            None if matches!(value, Value::Label(_)) => {
                let markup = (table.columns[column] == "source").then(|| Arc::new(Markup::Source));
                Self { markup, ..Self::new(Phrase::typed(value.to_string()), value) }
            }
            None => Self::words(spell(&value)),
        }
    }
}

/// What a JSON cell holds, with the fields of its records.
fn spell(value: &Value) -> Phrase {
    let inner = |value: &Value| match value {
        Value::List(_) | Value::Record(_) => Phrase::word("result.bracketed", [("items", spell(value))]),
        _ => spell(value),
    };
    match value {
        Value::List(list) => Phrase::list(list.items().iter().map(inner).collect()),
        Value::Record(record) => {
            let filled = record.fields().filter(|(_, value)| !value.is_blank());
            Phrase::list(filled.map(|(name, value)| Phrase::named(Phrase::typed(name), inner(value))).collect())
        }
        Value::Bool(holds) => number::yes_or_no(*holds),
        _ => grouped_phrase(value, None),
    }
}

/// What names an item of a `for`: a row's key, another record's first label, or the item itself.
pub(super) fn key(item: &Value, program: &Program, thousands: Option<char>) -> (Value, Name) {
    let Value::Record(record) = item else {
        let is_list = matches!(item, Value::List(_));
        let text = if is_list { spell(item) } else { grouped_phrase(item, thousands) };
        return (if is_list { Value::label(&text) } else { item.clone() }, Name { text, link: None });
    };
    match record.row() {
        Some(row) => key_of_row(&program.tables()[row.table], row.position),
        None => {
            let mut labels = record.fields().filter(|(_, value)| matches!(value, Value::Label(_)) && !value.is_blank());
            let text = labels.next().map_or_else(|| spell(item), |(_, label)| Phrase::typed(label.to_string()));
            (Value::label(&text), Name { text, link: None })
        }
    }
}

/// For a message, where a whole row would be too long.
pub(super) fn rows_by_key(values: &[Value], program: &Program) -> Vec<Value> {
    let is_row = |value: &Value| matches!(value, Value::Record(record) if record.row().is_some());
    values.iter().map(|value| if is_row(value) { key(value, program, None).0 } else { value.clone() }).collect()
}

pub(super) fn key_of_row(table: &Table, row: usize) -> (Value, Name) {
    let Formatted { value, text, wording, .. } = Formatted::of_cell(table, row, 0);
    (value, Name { text: Phrase { text, wording }, link: Some(Link::Key { table: table.id, row }) })
}

/// A value, or each item of a list, as `format` shows it. Blanks are left out.
pub(super) fn names(
    value: &Value,
    format: Format,
    program: &Program,
    thousands: Option<char>,
) -> Result<Vec<Name>, String> {
    let items = match value {
        Value::List(list) => list.items(),
        Value::Table(table) => table.rows(),
        _ => std::slice::from_ref(value),
    };
    let name = |item: &Value| match (item, format) {
        (Value::Record(record), Format::Link) => {
            let row = record.row().ok_or("`as link` takes a label or a data table's row, and this is a record")?;
            Ok(Name { link: Some(Link::Row { table: row.table, row: row.position }), ..key(item, program, None).1 })
        }
        (Value::List(_) | Value::Table(_), Format::Link) => Err("`as link` takes no list of lists".to_owned()),
        (_, Format::Link) => {
            let label = item.to_string();
            let (page, text) = label.split_once('|').unwrap_or((&label, &label));
            Ok(Name { text: Phrase::typed(text.trim()), link: Some(Link::Page(page.trim().to_owned())) })
        }
        (Value::Label(_), Format::Image) => {
            Ok(Name { text: Phrase::typed(item.to_string()), link: Some(Link::Image(item.to_string())) })
        }
        (_, Format::Image) => Err("`as image` takes a label, the name of an image's file".to_owned()),
        (Value::Record(_) | Value::List(_), _) => Ok(Name { link: None, ..key(item, program, None).1 }),
        (Value::Bool(_), _) => Ok(Name { text: number::format(item, Format::YesNo)?, link: None }),
        _ => {
            Ok(Name { text: Formatted::constant(item.clone(), Format::Auto)?.grouped(thousands).phrase(), link: None })
        }
    };
    items.iter().filter(|item| !item.is_blank()).map(name).collect()
}
