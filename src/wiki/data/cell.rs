//! A cell's value, however a spreadsheet's locale spells its numbers.

use super::sheet::SheetRow;
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::formula::{Cell, Value};

/// What some cells show of their marks, in numbers that can be read only one way.
#[derive(Clone, Copy, Default)]
struct Marks {
    has_decimal_point: bool,
    has_decimal_comma: bool,
    /// Such as `1,2,3`, which makes a list of `1,2` too.
    has_list: bool,
}

impl Marks {
    fn of<'a>(cells: impl Iterator<Item = &'a String>) -> Self {
        let mut marks = Self::default();
        for cell in cells.filter(|cell| cell.trim_end_matches('.').contains(['.', ','])) {
            match (number(cell, '.'), number(cell, ',')) {
                (Some(_), None) => marks.has_decimal_point = true,
                (None, Some(_)) => marks.has_decimal_comma = true,
                (None, None) => marks.has_list |= cell.split(',').all(|item| item.trim().parse::<i64>().is_ok()),
                (Some(_), Some(_)) => {}
            }
        }
        Self { has_decimal_comma: marks.has_decimal_comma && !marks.has_list, ..marks }
    }

    fn decimal(self) -> Option<char> {
        (self.has_decimal_point != self.has_decimal_comma).then_some(if self.has_decimal_point { '.' } else { ',' })
    }
}

/// How one table writes its numbers.
pub(super) struct Locale {
    is_comma_separated: bool,
    columns: Vec<Marks>,
    table: Marks,
}

impl Locale {
    pub(super) fn of(separator: u8, width: usize, rows: &[SheetRow]) -> Self {
        let columns: Vec<_> = (0..width).map(|at| Marks::of(rows.iter().filter_map(|row| row.cells.get(at)))).collect();
        let table = Marks {
            has_decimal_point: columns.iter().any(|column| column.has_decimal_point),
            has_decimal_comma: columns.iter().any(|column| column.has_decimal_comma),
            has_list: false,
        };
        Self { is_comma_separated: separator == b',', columns, table }
    }

    /// Fails for a number such as `1.234`, where the table does not settle what its mark means.
    pub(super) fn cell(&self, column: usize, text: &str, span: Span) -> Result<Cell, Diagnostic> {
        if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
            return Ok(Cell::new(Value::Bool(text.eq_ignore_ascii_case("true"))));
        }
        let (own, has_comma) = (self.columns[column], text.contains(','));
        let with_comma = text.contains(['.', ',']).then(|| number(text, ',')).flatten();
        Ok(match (number(text, '.'), with_comma) {
            _ if has_comma && own.has_list => Cell::new(Value::label_at(text, span)),
            (Some(with_point), Some(with_comma)) => {
                let usual = (self.is_comma_separated && !(has_comma && self.table.has_decimal_comma)).then_some('.');
                let decimal = own.decimal().or(self.table.decimal()).or(usual).ok_or_else(|| ambiguous(text, span))?;
                if decimal == '.' { typed(with_point, text) } else { typed(with_comma, &with_marks_swapped(text)) }
            }
            (Some(value), None) => typed(value, text),
            // Beside decimal points, a `1,2` that needs quotes is a list.
            (None, Some(value)) if !(self.is_comma_separated && self.table.has_decimal_point) => {
                typed(value, &with_marks_swapped(text))
            }
            (None, _) => Cell::new(Value::label_at(text, span)),
        })
    }
}

fn ambiguous(text: &str, span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("the mark in `{}` could stand for thousands or for decimals", abridge(text)))
        .help("leave out a thousands separator, or add a zero to the decimals")
}

/// Only an int that reads as it prints goes without its text.
fn typed(value: Value, text: &str) -> Cell {
    let is_grouped = text.contains(is_group_mark);
    if is_grouped { Cell { value, typed: Some(text.into()) } } else { Cell::typed(value, text) }
}

fn with_marks_swapped(text: &str) -> String {
    let swap = |mark| match mark {
        ',' => '.',
        '.' => ',',
        other => other,
    };
    text.chars().map(swap).collect()
}

fn is_group_mark(mark: char) -> bool {
    mark.is_whitespace() || matches!(mark, ',' | '.' | '\'' | '’')
}

/// The number that a cell is if `decimal` is its decimal mark.
pub(crate) fn number(cell: &str, decimal: char) -> Option<Value> {
    let (sign, digits) = match cell.strip_prefix(['-', '−']) {
        Some(digits) => ("-", digits),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    if !digits.trim_start_matches(decimal).starts_with(|c: char| c.is_ascii_digit()) || digits.ends_with(',') {
        return None;
    }
    let (digits, percent) = digits.strip_suffix('%').map_or((digits, ""), |digits| (digits.trim_end(), "%"));
    let (whole, point, fraction) = digits.split_once(decimal).map_or((digits, "", ""), |(a, b)| (a, ".", b));
    Value::literal(&[sign, &ungrouped(whole)?, point, fraction, percent].concat())
}

/// Nothing where its marks are not all alike, with three digits after each.
fn ungrouped(whole: &str) -> Option<String> {
    let Some(mark) = whole.chars().find(|&c| is_group_mark(c)) else { return Some(whole.to_owned()) };
    let groups: Vec<&str> = whole.split(mark).collect();
    let digits = groups.concat();
    let is_in_threes = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    (is_in_threes && !digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// A bool counts as no number here, so that it stays a bool.
pub(super) fn is_number(value: &Value) -> bool {
    value.numeric().is_some() && !matches!(value, Value::Bool(_))
}

/// The widest type of number in a column or a field, which all its numbers get. So `7 / row.delay` divides
/// alike in every row.
#[derive(Default)]
pub(super) struct WidestNumber(Option<Value>);

impl WidestNumber {
    pub(super) fn note(&mut self, value: &Value) {
        if value.numeric() > self.0.as_ref().and_then(Value::numeric) {
            // A ratio is as wide as a chance, and a `5` beside a `10%` must not come to show as 500%.
            self.0 = Some(if let Value::Chance(exact) = value { Value::Ratio(exact.clone()) } else { value.clone() });
        }
    }

    pub(super) fn widen(&self, cell: &mut Cell) {
        if let Some(widest) = self.0.as_ref().filter(|it| is_number(&cell.value) && cell.value.numeric() < it.numeric())
            && let Some(exact) = cell.value.exact()
        {
            cell.typed.get_or_insert_with(|| cell.value.to_string().into());
            cell.value = Value::like(widest, exact);
        }
    }
}
