//! Values as words for JSON. A word is a letter for the type and then the text, since a JSON number
//! would lose its type and JavaScript would round a large int. Floats go as their bits.
//!
//! | word | is |
//! |---|---|
//! | `t1.10` | how the next value was typed |
//! | `[3` | a list of the next three values |
//! | `{2` | a record of the next two names and then two values |
//! | `T0` | the bundle's first table |
//! | `R0 5` | that table's sixth row |

use std::slice::Iter;
use std::sync::Arc;

use crate::formula::{Cell, Shape, Table, Value};

/// Tables and their rows are written as what they hold, which a caller that knows their places avoids.
pub fn write(cell: &Cell, words: &mut Vec<String>) {
    words.extend(cell.typed.as_ref().map(|typed| format!("t{typed}")));
    let value = &cell.value;
    words.push(match value {
        Value::Bool(_) => format!("b{value}"),
        Value::Int(_) => format!("i{value}"),
        Value::Ratio(_) => format!("r{value}"),
        Value::Chance(_) => format!("c{value}"),
        Value::Float(float) => format!("f{}", float.to_bits()),
        Value::Double(double) => format!("d{}", double.to_bits()),
        Value::Label(text) => format!("l{text}"),
        Value::List(list) => format!("[{}", list.items().len()),
        Value::Table(table) => format!("[{}", table.rows().len()),
        Value::Record(_) => return write_fields(value, |_| true, words),
    });
    if let Value::Table(table) = value {
        table.rows().iter().for_each(|row| write_fields(row, |_| true, words));
    } else if let Some(contents) = value.contents() {
        (0..contents.values().len()).for_each(|place| write(&contents.cell(place), words));
    }
}

/// A record with only some of its fields.
pub fn write_fields(value: &Value, is_kept: impl Fn(&str) -> bool, words: &mut Vec<String>) {
    let (Value::Record(record), Some(contents)) = (value, value.contents()) else { return };
    let kept: Vec<(usize, &str)> =
        record.fields().map(|(name, _)| name).enumerate().filter(|(_, name)| is_kept(name)).collect();
    words.push(format!("{{{}", kept.len()));
    words.extend(kept.iter().map(|(_, name)| (*name).to_owned()));
    kept.iter().for_each(|&(place, _)| write(&contents.cell(place), words));
}

pub fn read(words: &mut Iter<String>, tables: &[Arc<Table>]) -> Option<Cell> {
    let (kind, text) = words.next()?.split_at_checked(1)?;
    let cells =
        |words: &mut Iter<String>, count: usize| (0..count).map(|_| read(words, tables)).collect::<Option<Vec<_>>>();
    let table = |place: &str| tables.get(place.parse::<usize>().ok()?);
    Some(Cell::new(match kind {
        "t" => return Some(Cell { typed: Some(text.into()), ..read(words, tables)? }),
        "b" => Value::Bool(text == "true"),
        "i" => Value::Int(text.parse().ok()?),
        "r" => Value::ratio(text.parse().ok()?),
        "c" => Value::chance(text.parse().ok()?),
        "f" => Value::Float(f32::from_bits(text.parse().ok()?)),
        "d" => Value::Double(f64::from_bits(text.parse().ok()?)),
        "l" => Value::label(text),
        "[" => Value::list_of_cells(cells(words, text.parse().ok()?)?),
        "{" => {
            let names: Vec<&str> = words.take(text.parse().ok()?).map(String::as_str).collect();
            Value::record_of_cells(&Shape::new(&names, None), cells(words, names.len())?, None)
        }
        "T" => Value::Table(table(text)?.clone()),
        "R" => {
            let (place, row) = text.split_once(' ')?;
            table(place)?.rows().get(row.parse::<usize>().ok()?)?.clone()
        }
        _ => return None,
    }))
}
