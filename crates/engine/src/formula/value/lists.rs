//! Functions on lists, records and tables.

use rustc_hash::FxHashSet;

use super::arithmetic::{self, Operator, handling_cost};
use super::container::{FieldName, making_cost};
use super::domain::Progression;
use super::error::{EvalError, quote};
use super::{Value, columns, identifier, operand};
use crate::distribution::Budget;
use crate::distribution::cost::values as cost;

type Applied = Result<Value, EvalError>;

pub fn make(items: Vec<Value>, budget: &mut Budget) -> Applied {
    budget.spend(making_cost(&items))?;
    Value::list_of(items)
}

/// The items of a list, or the rows of a table.
pub fn items(value: &Value) -> Result<&[Value], EvalError> {
    if let Value::List(list) = value {
        Ok(list.items())
    } else if let Value::Table(table) = value {
        Ok(table.rows())
    } else {
        Err(operand::unexpected(value, "a list or a data table"))
    }
}

#[inline]
pub fn field<'v>(record: &'v Value, name: &FieldName) -> Result<&'v Value, EvalError> {
    let Value::Record(record) = record else { return Err(has_no_fields(record)) };
    Ok(&record.values()[record.shape().position(name)?])
}

#[cold]
fn has_no_fields(value: &Value) -> EvalError {
    let error = operand::unexpected(value, "a record");
    if items(value).is_ok() {
        error.help("take one of its items with `[…]`, or their number with `len(…)`")
    } else {
        error
    }
}

/// `{...record, name = value}`: takes the record, and then a value for each name.
pub fn replace(names: &[FieldName], values: &[Value], budget: &mut Budget) -> Applied {
    let Value::Record(record) = &values[0] else { return Err(operand::unexpected(&values[0], "a record")) };
    let mut fields = smallvec::SmallVec::<[Value; 8]>::from(record.values());
    for (name, value) in names.iter().zip(&values[1..]) {
        fields[record.shape().position(name)?] = value.clone();
    }
    budget.spend(making_cost(&fields))?;
    Value::record(record.shape(), fields)
}

/// A list's item, a table's row or a record's field.
pub fn index(container: &Value, key: &Value) -> Applied {
    if let Value::Table(table) = container {
        return Ok(table.rows()[table.position(key)?].clone());
    }
    let at = inner_position(container, key)?;
    Ok(container.contents().map_or(container, |contents| &contents.values()[at]).clone())
}

/// `table[1.10]`: takes the container, the number and its text, which tells it from the key `1.1`.
pub fn numbered_row(arguments: &[Value], _: &mut Budget) -> Applied {
    let is_ambiguous = matches!(&arguments[0], Value::Table(table) if table.rows_of_key(&arguments[1]).len() > 1);
    index(&arguments[0], &arguments[if is_ambiguous { 2 } else { 1 }])
}

/// What `index` finds, as a label of how it was typed. It is blank for what shows as any other value does.
pub fn typed(arguments: &[Value], _: &mut Budget) -> Applied {
    let at = inner_position(&arguments[0], &arguments[1])?;
    Ok(Value::label(&arguments[0].contents().and_then(|contents| contents.typed(at)).unwrap_or_default()))
}

fn inner_position(container: &Value, key: &Value) -> Result<usize, EvalError> {
    if let Value::List(list) = container {
        position(key, list.items().len())
    } else if let (Value::Record(record), Value::Label(name)) = (container, key) {
        record.shape().position(&FieldName::new(&identifier(name)))
    } else if container.is_blank() {
        Err(operand::unexpected(container, "a list or a record"))
    } else {
        Err(EvalError::new(format!("{} is {}, so it has no {}", quote(container), container.kind(), quote(key))))
    }
}

pub fn position(index: &Value, length: usize) -> Result<usize, EvalError> {
    let index = operand::whole(index, "an index")?;
    usize::try_from(index).ok().filter(|&at| at < length).ok_or_else(|| {
        EvalError::new(format!("the index {index} is outside this list of {length}")).help("a list starts at 0")
    })
}

pub fn len(arguments: &[Value], _: &mut Budget) -> Applied {
    Ok(Value::Int(items(&arguments[0])?.len() as i64))
}

/// `x in list` and `key in table`.
pub fn contains(arguments: &[Value], budget: &mut Budget) -> Applied {
    let (wanted, container) = (&arguments[0], &arguments[1]);
    if let Value::Table(table) = container {
        budget.spend(cost::LOOKUP)?;
        if wanted.is_plain() {
            let is_found = !wanted.is_blank() && !table.rows_of_key(wanted).is_empty();
            if !is_found {
                columns::check(table, table.key_field(), wanted, budget)?;
            }
            return Ok(Value::Bool(is_found));
        }
        return Err(operand::unexpected(wanted, "a key"));
    }
    for item in items(container)? {
        budget.spend(4 * cost::INNER_VALUE)?;
        let is_equal = match (wanted, item) {
            (Value::Int(wanted), Value::Int(item)) => wanted == item,
            _ => arithmetic::binary(Operator::Equal, wanted, item, budget)? == Value::Bool(true),
        };
        if is_equal {
            return Ok(Value::Bool(true));
        }
    }
    Ok(Value::Bool(false))
}

/// `x in low..high`, perhaps with a step.
pub fn range_contains(arguments: &[Value], budget: &mut Budget) -> Applied {
    let range = Progression::new(&arguments[1], &arguments[2], arguments.get(3))?;
    budget.spend(range.element_cost())?;
    range.contains(&arguments[0]).map(Value::Bool)
}

/// Such a list can be the result of a function that changes nothing. One from a data file also knows how it was typed.
fn is_made_list(value: &Value) -> bool {
    matches!(value, Value::List(list) if list.0.bytes() > 0)
}

pub fn sorted(arguments: &[Value], budget: &mut Budget) -> Applied {
    let items = items(&arguments[0])?;
    budget.spend(cost::sorting(items.len(), items.iter().map(handling_cost).max().unwrap_or(0)))?;
    if is_made_list(&arguments[0]) && items.is_sorted_by(|a, b| a.cmp_as_outcomes(b).is_le()) {
        return Ok(arguments[0].clone());
    }
    let mut items = items.to_vec();
    items.sort_by(Value::cmp_as_outcomes);
    make(items, budget)
}

pub fn unique(arguments: &[Value], budget: &mut Budget) -> Applied {
    const FEW: usize = 16;
    let items = items(&arguments[0])?;
    budget.spend(items.iter().map(|item| cost::LOOKUP + 8 * handling_cost(item)).sum())?;
    // A few ints or labels are equal only where they are the same, and a scan finds that sooner.
    let is_simple = |item: &Value| matches!(item, Value::Int(_) | Value::Label(_));
    if items.len() <= FEW && items.iter().all(is_simple) {
        let is_new = |at: &usize| !items[..*at].contains(&items[*at]);
        let Some(repeat) = (0..items.len()).find(|at| !is_new(at)) else {
            return if is_made_list(&arguments[0]) { Ok(arguments[0].clone()) } else { make(items.to_vec(), budget) };
        };
        let mut kept = items[..repeat].to_vec();
        kept.extend((repeat + 1..items.len()).filter(is_new).map(|at| items[at].clone()));
        return make(kept, budget);
    }
    let mut seen = FxHashSet::with_capacity_and_hasher(items.len(), Default::default());
    let mut kept = Vec::new();
    for item in items {
        let canonical = item.canonical_number();
        // A float becomes an exact number, which may be long.
        budget.spend(cost::LOOKUP * item.contents().map_or(0, |inner| inner.size()) + 2 * handling_cost(&canonical))?;
        kept.extend(seen.insert(canonical).then(|| item.clone()));
    }
    make(kept, budget)
}

pub fn append(arguments: &[Value], budget: &mut Budget) -> Applied {
    make([items(&arguments[0])?, &arguments[1..]].concat(), budget)
}

pub fn concat(arguments: &[Value], budget: &mut Budget) -> Applied {
    const LONGEST: usize = 100_000;
    let mut text = String::new();
    for part in arguments {
        if !matches!(part, Value::Label(_) | Value::Int(_)) {
            return Err(operand::unexpected(part, "a label or an int"));
        }
        text += &part.to_string();
        if text.len() > LONGEST {
            return Err(EvalError::new(format!("this label passes the limit of {LONGEST} bytes")));
        }
    }
    budget.spend(cost::container(text.len() / 8))?;
    Ok(Value::label(&text))
}
