//! The values that a parameter, an axis or an input ranges over.

use std::ops::Deref;
use std::sync::Arc;

use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use super::arithmetic::{compare, convert};
use super::container::FieldName;
use super::error::{EvalError, nearest_label, quote};
use super::{Numeric, Table, Value, lists, operand};
use crate::distribution::Budget;
use crate::distribution::cost::values as cost;

#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    Range(Range),
    Bool,
    Choices(Choices),
}

/// The items of a list, or the keys of a table in the order of its rows.
#[derive(Clone, Debug)]
pub struct Choices {
    values: Arc<[Value]>,
    table: Option<Arc<Table>>,
}

impl Choices {
    pub fn table(&self) -> Option<&Arc<Table>> {
        self.table.as_ref()
    }

    /// The steps to look a value up.
    pub fn search_cost(&self) -> u64 {
        cost::LOOKUP + if self.table.is_some() { 0 } else { cost::INNER_VALUE * self.len() as u64 }
    }

    fn has(&self, value: &Value) -> bool {
        self.table.as_ref().map_or_else(|| self.contains(value), |table| !table.rows_of_key(value).is_empty())
    }
}

impl From<Vec<Value>> for Choices {
    fn from(values: Vec<Value>) -> Self {
        Self { values: values.into(), table: None }
    }
}

impl Deref for Choices {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}

impl PartialEq for Choices {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.values, &other.values) || self.values == other.values
    }
}

/// `low`, `low + step` and so on, and last `high`, even where the steps miss it.
/// All three have one type.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub low: Value,
    pub high: Value,
    pub step: Value,
}

impl Domain {
    pub fn choices(values: &Value) -> Result<Self, EvalError> {
        let choices = if let Value::List(list) = values {
            list.items().to_vec().into()
        } else if let Value::Table(table) = values {
            Choices { values: table.keys()?, table: Some(table.clone()) }
        } else {
            return Err(EvalError::new(format!("{} is not a domain", quote(values)))
                .help("write a range `a..b`, `bool`, a list, or a data table's name"));
        };
        if choices.is_empty() {
            return Err(EvalError::new("this domain is empty"));
        }
        Ok(Self::Choices(choices))
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Range(range) => range.count(),
            Self::Bool => 2,
            Self::Choices(choices) => choices.len() as u64,
        }
    }

    /// A position past the end gives the last value.
    pub fn nth(&self, position: u64) -> Value {
        match self {
            Self::Range(range) => range.nth(position),
            Self::Bool => Value::Bool(position > 0),
            Self::Choices(choices) => choices[position.min(choices.len() as u64 - 1) as usize].clone(),
        }
    }

    /// The domain's own form of a value, so that the page and the browser compute with the same type.
    pub fn member(&self, value: &Value) -> Option<Value> {
        if let Self::Choices(Choices { table: Some(table), .. }) = self
            && let [row] = table.rows_of_key(value)[..]
        {
            return Some(self.nth(row.into()));
        }
        let Self::Range(range) = self else {
            let same = |choice: &Value| choice == value || choice.decimal().is_some_and(|n| Some(n) == value.decimal());
            return (0..self.count()).map(|place| self.nth(place)).find(same);
        };
        let (number, low) = (value.decimal()?, range.low.decimal()?);
        if number < low || number > range.high.decimal()? {
            return None;
        }
        let steps = (number - low) / range.step.decimal()?;
        let place = u64::try_from(steps.numerator()).ok().filter(|_| steps.denominator().is_one());
        Some(place.map_or_else(|| value.clone(), |place| self.nth(place)))
    }

    /// Only labels restrict: a label must be listed, and a list of labels takes nothing else.
    pub fn admit(&self, value: &Value, parameter: &str) -> Result<(), EvalError> {
        let is_label = |value: &Value| matches!(value, Value::Label(_));
        let mut nearest = None;
        let help = match self {
            Self::Choices(choices) if choices.has(value) => return Ok(()),
            _ if value.is_blank() => return Err(operand::unexpected(value, &format!("a value for `{parameter}`"))),
            Self::Choices(choices) if is_label(value) || choices.iter().all(is_label) => {
                let listed: Vec<_> = choices.iter().take(12).map(quote).collect();
                let more = if choices.len() > listed.len() { ", …" } else { "" };
                nearest = nearest_label(value, choices.iter());
                format!("it takes {}{more}", listed.join(", "))
            }
            Self::Range(_) if is_label(value) => "it takes a number".to_owned(),
            Self::Bool if is_label(value) => "it takes `true` or `false`".to_owned(),
            Self::Choices(_) | Self::Range(_) | Self::Bool => return Ok(()),
        };
        Err(EvalError::new(format!("{} is outside the domain of `{parameter}`", quote(value)))
            .help(help)
            .suggest(nearest)
            .in_cell(value))
    }
}

/// The value at which an input starts. A range is given as the record `{low, high, step}`.
pub fn input_start(arguments: &[Value], budget: &mut Budget) -> Result<Value, EvalError> {
    let part = |name| lists::field(&arguments[0], &FieldName::new(name));
    let domain = if let Value::Record(record) = &arguments[0]
        && arguments[0].row().is_none()
    {
        let step = record.fields().find(|(name, _)| *name == "step").map(|(_, step)| step);
        Domain::Range(Range::new(part("low")?, part("high")?, step)?)
    } else {
        Domain::choices(&arguments[0])?
    };
    budget.spend(if let Domain::Choices(choices) = &domain {
        choices.search_cost()
    } else {
        cost::FRACTIONAL_ELEMENT
    })?;
    let Some(wanted) = arguments.get(1) else { return Ok(domain.nth(0)) };
    domain.member(wanted).ok_or_else(|| EvalError::new("an input starts at one value of its domain"))
}

impl Range {
    pub fn new(low: &Value, high: &Value, step: Option<&Value>) -> Result<Self, EvalError> {
        let parts = || [low, high].into_iter().chain(step);
        let kind = parts().try_fold(Numeric::Int, |kind, part| operand::numeric(part).map(|own| own.max(kind)))?;
        let is_chance = parts().any(|part| matches!(part, Value::Chance(_)));
        let (from, to) = (decimal(low), decimal(high));
        let stride = step.map_or_else(|| default_step(kind, &from, &to), decimal);
        if from > to {
            return Err(EvalError::new(format!("the range from {} to {} is empty", quote(low), quote(high))));
        } else if stride <= RBig::ZERO {
            return Err(EvalError::new("a step must be above 0"));
        }
        let typed = |exact| convert(&if is_chance { Value::chance(exact) } else { Value::ratio(exact) }, kind);
        let range = Self { low: typed(from)?, high: typed(to)?, step: typed(stride)? };
        if operand::truth(&range.step)? { Ok(range) } else { Err(EvalError::new("this step is too small")) }
    }

    fn count(&self) -> u64 {
        let steps = ((decimal(&self.high) - decimal(&self.low)) / decimal(&self.step)).ceil();
        u64::try_from(steps).map_or(u64::MAX, |steps| steps.saturating_add(1))
    }

    /// Counts in decimal, so that the steps of `0.1` gather no error.
    fn nth(&self, position: u64) -> Value {
        if let (&Value::Int(low), &Value::Int(high), &Value::Int(step)) = (&self.low, &self.high, &self.step) {
            let reached = i128::from(low) + i128::from(step) * i128::from(position);
            return Value::Int(reached.min(high.into()) as i64);
        }
        let exact = (decimal(&self.low) + decimal(&self.step) * RBig::from(position)).min(decimal(&self.high));
        Value::like(&self.low, exact)
    }
}

/// The range that a `for` or an `in` goes through. Unlike a domain it may be empty, and stops at or before its end.
pub enum Progression {
    Ints { low: i64, high: i64, step: u64 },
    Fractions { range: Range, count: u64 },
}

impl Progression {
    pub fn new(low: &Value, high: &Value, step: Option<&Value>) -> Result<Self, EvalError> {
        let Some(step) = step else {
            let end = |end: &Value| match operand::whole(end, "an end of a range") {
                Ok(int) if !matches!(end, Value::Chance(_)) => Ok(int),
                Err(error) if end.numeric().is_none() => Err(error),
                Ok(_) | Err(_) => Err(EvalError::new(format!("a range that ends at {} needs a step", quote(end)))
                    .help("write it as `0..1 step 0.25`, or use whole numbers")),
            };
            return Ok(Self::Ints { low: end(low)?, high: end(high)?, step: 1 });
        };
        if let (Some(low), Some(high), Some(step @ 1..)) = (low.int(), high.int(), step.int()) {
            return Ok(Self::Ints { low, high, step: step.unsigned_abs() });
        }
        let is_empty = compare(low, high)?.is_gt();
        let range = if is_empty { Range::new(high, low, Some(step))? } else { Range::new(low, high, Some(step))? };
        let steps = ((decimal(&range.high) - decimal(&range.low)) / decimal(&range.step)).floor();
        let count = if is_empty { 0 } else { u64::try_from(steps).map_or(u64::MAX, |steps| steps.saturating_add(1)) };
        Ok(Self::Fractions { range, count })
    }

    pub fn count(&self) -> u64 {
        match *self {
            Self::Ints { low, high, .. } if low > high => 0,
            Self::Ints { low, high, step } => (high.abs_diff(low) / step).saturating_add(1),
            Self::Fractions { count, .. } => count,
        }
    }

    pub fn nth(&self, position: u64) -> Value {
        match self {
            Self::Ints { low, step, .. } => Value::Int(low.wrapping_add_unsigned(step * position)),
            Self::Fractions { range, .. } => range.nth(position),
        }
    }

    pub fn element_cost(&self) -> u64 {
        match self {
            Self::Ints { .. } => cost::ELEMENT,
            Self::Fractions { .. } => cost::FRACTIONAL_ELEMENT,
        }
    }

    pub fn contains(&self, value: &Value) -> Result<bool, EvalError> {
        if value.as_label().is_some_and(|label| !label.is_empty()) {
            return Ok(false);
        }
        operand::numeric(value)?;
        let position = match self {
            Self::Ints { low, step, .. } => match value.canonical().int() {
                Some(int) if int >= *low => int.abs_diff(*low) / step,
                Some(_) | None => return Ok(false),
            },
            Self::Fractions { range, .. } => {
                u64::try_from(((decimal(value) - decimal(&range.low)) / decimal(&range.step)).round())
                    .unwrap_or(u64::MAX)
            }
        };
        Ok(position < self.count() && compare(&self.nth(position), value)?.is_eq())
    }
}

fn decimal(number: &Value) -> RBig {
    number.decimal().unwrap_or_default()
}

/// 1 for ints. Otherwise the largest round step that meets both ends in 20 steps or more.
fn default_step(kind: Numeric, from: &RBig, to: &RBig) -> RBig {
    if kind == Numeric::Int || from >= to {
        return RBig::ONE;
    }
    let width = to - from;
    let common = from.denominator() / from.denominator().gcd(to.denominator()) * to.denominator();
    let mut step = RBig::from_parts(1.into(), common);
    while &width / &step < RBig::from(20) {
        step /= RBig::from(10);
    }
    step
}
