//! What a spreadsheet leaves among its data: totals, a second header and the marks of failed formulas.

use std::collections::HashSet;

use super::Row;
use super::cell::is_number;
use crate::diagnostic::{Diagnostic, abridge};
use crate::formula::{Cell, Value};

/// A row with one of these words is a total only if its numbers agree, so the lists can be generous.
const SUMS: &str = "total totals subtotal sum sums overall altogether gesamt summe insgesamt somme totale totaal \
    suma soma razem celkem итого всего сумма 合計 合计 总计 總計 計 합계";
const MEANS: &str = "average averages avg mean durchschnitt mittelwert moyenne media média promedio среднее 平均 평균";
/// Those that end in no `!` or `?`.
const NOT_AVAILABLE: [&str; 5] = ["#N/A", "#NV", "#N/D", "#N/B", "#Н/Д"];

/// Those that any format can have, since JSON is often made from a sheet.
pub(super) fn errors(rows: &[Row]) -> impl Iterator<Item = Diagnostic> {
    let failures = rows.iter().flat_map(|(_, cells)| cells.iter().filter_map(failed_formula));
    failures.chain(total(rows))
}

fn failed_formula(cell: &Cell) -> Option<Diagnostic> {
    let Value::Label(label) = &cell.value else { return None };
    let is_shouted = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_uppercase() || "/0¡¿".contains(c));
    let is_failure = NOT_AVAILABLE.contains(&label.as_str())
        || label.strip_prefix('#').and_then(|name| name.strip_suffix(['!', '?'])).is_some_and(is_shouted)
        || label.strip_prefix("Err:5").is_some_and(|code| code.parse::<u8>().is_ok());
    let span = label.cell.filter(|_| is_failure)?;
    let message = format!("`{}` is a spreadsheet's mark for a formula that failed", abridge(label));
    Some(Diagnostic::error(span, message).help("give the cell its value, or leave it blank"))
}

/// A first row that has words, and no number, above the columns of numbers.
pub(super) fn second_header(rows: &[Row]) -> Option<Diagnostic> {
    let ((span, first), below) = rows.split_first()?;
    let mut words = HashSet::new();
    for (column, Cell { value, .. }) in first.iter().enumerate().skip(1) {
        let filled = || below.iter().map(|(_, cells)| &cells[column].value).filter(|value| !value.is_blank());
        if is_number(value) {
            return None;
        }
        let is_of_numbers = 2 * filled().filter(|value| is_number(value)).count() > filled().count();
        // A word that comes again, as `none` does, is data.
        if is_of_numbers && !filled().any(|other| other == value) {
            words.extend(value.as_label().filter(|label| is_word(label)).map(str::to_lowercase));
        }
    }
    (words.len() > usize::from(!first[0].value.is_blank())).then(|| {
        Diagnostic::error(*span, "this row has words above the columns of numbers, as a second header has")
            .help("keep one header, with any units in the columns' names; if this row is data, move it down")
    })
}

/// `kg` or `%`, but not `?`, or a figure such as `2d6` or `1 in 8`.
fn is_word(label: &str) -> bool {
    let is_figure = label.trim_start_matches(['d', 'D', '~', '<', '>', '-']).starts_with(|c: char| c.is_ascii_digit());
    !is_figure && label.contains(|c: char| c.is_alphabetic() || "%$€£¥°".contains(c))
}

/// Several totals may end a table, and notes may follow them.
fn total(rows: &[Row]) -> Option<Diagnostic> {
    let is_named = |row: &Row| has_word(row, SUMS) || has_word(row, MEANS);
    let is_note = |(_, cells): &Row| cells.iter().skip(1).all(|cell| cell.value.is_blank());
    let (above, last) = rows.split_at(rows.iter().rposition(|row| !is_named(row) && !is_note(row))? + 1);
    let row = last.iter().rev().filter(|row| is_named(row)).take(4).find(|row| {
        sums_up(row, &above.iter().collect::<Vec<_>>())
            || sums_up(row, &above.iter().filter(|row| !is_named(row)).collect::<Vec<_>>())
    })?;
    let message = "this row is the sum or mean of those above, and would be counted as one of them";
    Some(Diagnostic::error(row.0, message).help("remove it, and let the page compute it with `sum`"))
}

/// In the row's first label, since a column of ids may come before the names.
fn has_word((_, cells): &Row, words: &str) -> bool {
    let name = cells.iter().find_map(|cell| cell.value.as_label().filter(|label| !label.is_empty()));
    let name = name.unwrap_or_default().to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| words.split_whitespace().any(|known| known == word))
}

/// Whether half or more of a row's numbers are their column's sum or mean.
fn sums_up(row: &Row, above: &[&Row]) -> bool {
    let number = |cell: &Cell| cell.value.to_f64().filter(|_| is_number(&cell.value));
    let (mut agree, mut differ, mut constant) = (0, 0, 0);
    for (column, cell) in row.1.iter().enumerate() {
        let Some(own) = number(cell) else { continue };
        let numbers: Vec<f64> = above.iter().filter_map(|(_, cells)| number(&cells[column])).collect();
        let (sum, count) = (numbers.iter().sum::<f64>(), numbers.len() as f64);
        // A spreadsheet saves its numbers as it shows them, rounded.
        let slack = half_of_last_digit(cell).unwrap_or(if has_word(row, MEANS) { 0.5 } else { 0.0 }) + own.abs() * 1e-9;
        if !numbers.is_empty() && numbers.iter().all(|&other| other == own) {
            constant += 1;
        } else if (own - sum).abs() <= slack * count.min(3.0) || (own - sum / count).abs() <= slack {
            agree += 1;
        } else {
            differ += 1;
        }
    }
    agree >= differ && agree + constant > 0
}

fn half_of_last_digit(cell: &Cell) -> Option<f64> {
    let (_, decimals) = cell.typed.as_ref()?.split_once('.')?;
    let places = decimals.bytes().take_while(u8::is_ascii_digit).count() + 2 * usize::from(decimals.ends_with('%'));
    Some((0..places).fold(0.5, |half, _| half / 10.0))
}
