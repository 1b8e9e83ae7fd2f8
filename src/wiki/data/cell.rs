//! A cell's value, however a spreadsheet's locale spells it.

use crate::diagnostic::Span;
use crate::formula::{Cell, Value};

/// Which decimal marks a table is seen to use, in numbers that can be read only one way.
pub(super) struct Locale {
    separator: u8,
    has_point: bool,
    has_comma: bool,
}

impl Locale {
    pub(super) fn of<'a>(separator: u8, cells: impl Iterator<Item = &'a str>) -> Self {
        let mut locale = Self { separator, has_point: false, has_comma: false };
        for number in cells.filter_map(compact).filter(|number| !may_be_grouped(number)) {
            if Value::literal(&number.replace(',', ".")).is_some() {
                locale.has_point |= number.contains('.');
                locale.has_comma |= number.contains(',');
            }
        }
        locale
    }

    /// Fails for a number such as `1.234`, where the table does not settle what its mark means.
    pub(super) fn cell(&self, cell: &str, span: Span) -> Result<Cell, Ambiguous> {
        let label = || Cell::new(Value::label_at(cell, span));
        if cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false") {
            return Ok(Cell::new(Value::Bool(cell.eq_ignore_ascii_case("true"))));
        }
        let Some(mut number) = compact(cell) else { return Ok(label()) };
        if self.separator != b',' {
            let is_decimal = if number.contains(',') {
                !self.has_point && (self.has_comma || self.separator == b';')
            } else {
                !self.has_comma && (self.has_point || self.separator != b';')
            };
            if may_be_grouped(&number) && !is_decimal {
                return Err(Ambiguous);
            }
            number = number.replace(',', ".");
        }
        Ok(Value::literal(&number).map_or_else(label, |value| Cell::typed(value, &cell.replace(',', "."))))
    }
}

pub(super) struct Ambiguous;

/// Whether a label is a number as a spreadsheet may format it: `12,500`, `1 200`, `(0.5)`, `3-` or `１２`.
pub(super) fn looks_numeric(label: &str) -> bool {
    let digits = label.trim_matches(['-', '−', '(', ')', '%']);
    // `0.50.1` is a version.
    let is_version = label.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_digit = |c: char| c.is_ascii_digit() || ('０'..='９').contains(&c);
    !is_version
        && digits.starts_with(is_digit)
        && digits.chars().all(|c| is_digit(c) || c.is_whitespace() || ".,'’．".contains(c))
}

/// What may be a number, with a plain sign and no space before its `%`.
fn compact(cell: &str) -> Option<String> {
    let (sign, digits) = match cell.strip_prefix(['-', '−']) {
        Some(digits) => ("-", digits),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (digits, percent) = digits.strip_suffix('%').map_or((digits, ""), |digits| (digits.trim_end(), "%"));
    let zero = if digits.starts_with(['.', ',']) { "0" } else { "" };
    let is_number = digits.trim_start_matches(['.', ',']).starts_with(|c: char| c.is_ascii_digit());
    is_number.then(|| format!("{sign}{zero}{digits}{percent}"))
}

/// Whether the number's one mark could be a thousands separator.
fn may_be_grouped(number: &str) -> bool {
    number.trim_start_matches('-').split_once(['.', ',']).is_some_and(|(whole, rest)| {
        let all_digits = whole.bytes().chain(rest.bytes()).all(|byte| byte.is_ascii_digit());
        all_digits && whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3
    })
}
