//! Refuses to compare a column with a value that no row can equal, for its type or only its letter case.

use rustc_hash::{FxHashMap, FxHashSet};

use super::container::FieldName;
use super::error::{At, EvalError, quote};
use super::{Table, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::Budget;
use crate::distribution::cost::values as cost;

/// What the cells of one column are, blanks aside.
#[derive(Debug, Default)]
pub(super) struct ColumnValues {
    labels: FxHashSet<Box<str>>,
    /// The first label with each spelling in lower case.
    by_lower_case: FxHashMap<String, Value>,
    /// The numbers and bools, as `Value::canonical_number` has them.
    numbers: FxHashSet<Value>,
    first: Option<Value>,
}

impl ColumnValues {
    fn new(table: &Table, field: usize) -> Self {
        let mut summary = Self::default();
        let cells = table.rows().iter().filter_map(|row| Some(&row.contents()?.values()[field]));
        for cell in cells.filter(|cell| !cell.is_blank()) {
            summary.first.get_or_insert_with(|| cell.clone());
            if let Some(text) = cell.as_label() {
                summary.labels.insert(text.into());
                summary.by_lower_case.entry(text.to_lowercase()).or_insert_with(|| cell.clone());
            } else if cell.numeric().is_some() {
                summary.numbers.insert(cell.canonical_number());
            }
        }
        summary
    }
}

impl Table {
    /// For a comparison of a column that no formula makes.
    pub fn check_comparable(&self, column: &FieldName, value: &Value, span: Span) -> Result<(), Diagnostic> {
        self.shape().position(column).map_or(Ok(()), |field| check(self, field, value, &mut Budget::default())).at(span)
    }
}

/// `field` is the column's place in the table's shape.
pub fn check(table: &Table, field: usize, value: &Value, budget: &mut Budget) -> Result<(), EvalError> {
    budget.spend(cost::LOOKUP)?;
    let column = table.shape().summary(field).get_or_init(|| ColumnValues::new(table, field));
    let Some(first) = column.first.as_ref().filter(|_| value.is_plain() && !value.is_blank()) else { return Ok(()) };
    let no_row = |reason: String| {
        let name = table.shape().names().nth(field).unwrap_or_default();
        EvalError::trap(format!("no `{name}` of the table `{}` can equal {}: {reason}", table.name, quote(value)))
    };
    let Some(text) = value.as_label() else {
        if !column.numbers.is_empty() {
            return Ok(());
        }
        let help = format!("compare with what the cells say, such as {}, or change the cells", quote(first));
        return Err(no_row(format!("it is {}, and the column has none", value.kind())).help(help).in_cell(first));
    };
    if column.labels.contains(text) {
        return Ok(());
    }
    budget.spend(cost::LOOKUP + text.len() as u64)?;
    let unquoted = Value::literal(text).filter(|number| column.numbers.contains(&number.canonical_number()));
    if let Some(cell) = column.by_lower_case.get(&text.to_lowercase()) {
        let help = format!("write {} as the table does, or change the table", quote(cell));
        Err(no_row("the letter case differs".to_owned()).help(help).in_cell(cell))
    } else if let Some(number) = unquoted {
        let help = format!("write `{}` without quotes; a blank cell is `\"\"`", quote(&number));
        Err(no_row(format!("it is a label, and that cell is {}", number.kind())).help(help))
    } else if column.labels.is_empty() {
        let help = format!("compare with {}, such as `{}`; a blank cell is `\"\"`", first.kind(), quote(first));
        Err(no_row("it is a label, and the column has none".to_owned()).help(help))
    } else {
        Ok(())
    }
}
