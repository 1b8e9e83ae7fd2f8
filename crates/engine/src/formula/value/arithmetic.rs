//! Operators on single values, with C's rules.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::error::{EvalError, quote, unknown_version};
use super::{Numeric, Value, operand};
use crate::diagnostic::Cause;
use crate::distribution::Budget;
use crate::distribution::budget::{bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::cost::values as cost;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    BitAnd,
    BitOr,
    And,
    Or,
    Min,
    Max,
}

impl Operator {
    /// How a message names it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Or => "||",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast | Self::Equal | Self::Unequal)
    }

    /// Whether it makes a number of any type from two of that type.
    pub fn keeps_type(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Min | Self::Max)
    }

    /// Whether a comparison holds for operands in this order.
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Multiply | Self::Divide | Self::Remainder | Self::Add | Self::Subtract | Self::Min | Self::Max => {
                false
            }
            Self::ShiftLeft | Self::ShiftRight | Self::BitAnd | Self::BitOr | Self::And | Self::Or => false,
        }
    }
}

#[inline]
pub fn binary(operator: Operator, left: &Value, right: &Value, budget: &mut Budget) -> Result<Value, EvalError> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => on_ints(operator, *a, *b).ok_or_else(|| int_error(operator, *b)),
        _ => on_any(operator, left, right, budget),
    }
}

#[inline]
pub fn on_ints(operator: Operator, a: i64, b: i64) -> Option<Value> {
    let shift = || u32::try_from(b).ok().filter(|&count| count < 64);
    let int = match operator {
        Operator::Multiply => a.checked_mul(b)?,
        Operator::Divide => a.checked_div(b)?,
        Operator::Remainder => (b != 0).then(|| a.wrapping_rem(b))?,
        Operator::Add => a.checked_add(b)?,
        Operator::Subtract => a.checked_sub(b)?,
        Operator::ShiftLeft => i64::try_from(i128::from(a) << shift()?).ok()?,
        Operator::ShiftRight => a >> shift()?,
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::Min => a.min(b),
        Operator::Max => a.max(b),
        Operator::And => return Some(Value::Bool(a != 0 && b != 0)),
        Operator::Or => return Some(Value::Bool(a != 0 || b != 0)),
        Operator::Less
        | Operator::AtMost
        | Operator::Greater
        | Operator::AtLeast
        | Operator::Equal
        | Operator::Unequal => {
            return Some(Value::Bool(operator.holds(a.cmp(&b))));
        }
    };
    Some(Value::Int(int))
}

fn int_error(operator: Operator, right: i64) -> EvalError {
    if matches!(operator, Operator::Divide | Operator::Remainder) && right == 0 {
        division_by_zero()
    } else if matches!(operator, Operator::ShiftLeft | Operator::ShiftRight) && !(0..64).contains(&right) {
        EvalError::new(format!("a shift count is 0 to 63, but this is {right}"))
    } else {
        overflow()
    }
}

pub fn overflow() -> EvalError {
    EvalError::new("this overflows an int of 64 bits")
        .help("a ratio has room, but divides without dropping remainders: start from `ratio(x, 1)`")
}

pub fn division_by_zero() -> EvalError {
    EvalError::new("division by zero").with_cause(Cause::DivisionByZero)
}

fn on_any(operator: Operator, left: &Value, right: &Value, budget: &mut Budget) -> Result<Value, EvalError> {
    if let (Some(a), Some(b)) = (left.int(), right.int()) {
        return on_ints(operator, a, b).ok_or_else(|| int_error(operator, b));
    }
    budget.spend(cost::MIXED_OPERATOR + handling_cost(left) + handling_cost(right))?;
    if matches!(operator, Operator::Equal | Operator::Unequal) {
        return Ok(Value::Bool(equals(left, right, budget)? == (operator == Operator::Equal)));
    }
    let mix = operand::numeric(left)?.max(operand::numeric(right)?);
    match operator {
        Operator::And => Ok(Value::Bool(operand::truth(left)? && operand::truth(right)?)),
        Operator::Or => Ok(Value::Bool(operand::truth(left)? || operand::truth(right)?)),
        Operator::Remainder | Operator::ShiftLeft | Operator::ShiftRight | Operator::BitAnd | Operator::BitOr => {
            let culprit = if left.int().is_none() { left } else { right };
            Err(EvalError::new(format!("this operator takes only ints, but {} is {}", quote(culprit), culprit.kind())))
        }
        Operator::Less
        | Operator::AtMost
        | Operator::Greater
        | Operator::AtLeast
        | Operator::Equal
        | Operator::Unequal => Ok(Value::Bool(operator.holds(compare(left, right)?))),
        Operator::Divide if !operand::truth(right)? => Err(division_by_zero()),
        Operator::Divide => on_numbers(Calculation::Divide, mix, left, right, budget),
        Operator::Multiply => on_numbers(Calculation::Multiply, mix, left, right, budget),
        Operator::Add => on_numbers(Calculation::Add, mix, left, right, budget),
        Operator::Subtract => on_numbers(Calculation::Subtract, mix, left, right, budget),
        Operator::Min => on_numbers(Calculation::Min, mix, left, right, budget),
        Operator::Max => on_numbers(Calculation::Max, mix, left, right, budget),
    }
}

/// The operators that make a number of any type from two of that type.
#[derive(Clone, Copy)]
enum Calculation {
    Multiply,
    Divide,
    Add,
    Subtract,
    Min,
    Max,
}

fn on_numbers(
    calculation: Calculation,
    mix: Numeric,
    left: &Value,
    right: &Value,
    budget: &mut Budget,
) -> Result<Value, EvalError> {
    match mix {
        Numeric::Int | Numeric::Ratio => on_ratios(calculation, left, right, budget),
        Numeric::Float => float(calculate(calculation, operand::float(left)?, operand::float(right)?)),
        Numeric::Double => double(calculate(calculation, operand::double(left)?, operand::double(right)?)),
    }
}

/// A label equals only the same label. Lists and records are equal where all that they hold is.
fn equals(left: &Value, right: &Value, budget: &mut Budget) -> Result<bool, EvalError> {
    if matches!(left, Value::Label(_)) || matches!(right, Value::Label(_)) {
        check_version(left, right)?;
        check_version(right, left)?;
        Ok(left == right)
    } else if left.numeric().is_some() && right.numeric().is_some() {
        Ok(compare(left, right)?.is_eq())
    } else if left == right {
        Ok(true)
    } else if let (Value::List(a), Value::List(b)) = (left, right) {
        all_equal(a.items(), b.items(), budget)
    } else if let (Value::Record(a), Value::Record(b)) = (left, right) {
        Ok(a.shape().is_same(b.shape()) && all_equal(a.values(), b.values(), budget)?)
    } else {
        Err(EvalError::new(format!("{} cannot be compared with {}", left.kind(), right.kind())))
    }
}

/// A misspelt version would otherwise just never be the one that is built.
fn check_version(version: &Value, other: &Value) -> Result<(), EvalError> {
    let Value::Label(label) = version else { return Ok(()) };
    let Some(listed) = label.versions.as_ref().map(|versions| versions.iter().map(String::as_str)) else {
        return Ok(());
    };
    let is_listed = other.as_label().is_some_and(|text| text.is_empty() || listed.clone().any(|known| known == text));
    if is_listed { Ok(()) } else { Err(unknown_version(other, listed)) }
}

fn all_equal(left: &[Value], right: &[Value], budget: &mut Budget) -> Result<bool, EvalError> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (a, b) in left.iter().zip(right) {
        budget.spend(cost::LOOKUP + handling_cost(a) + handling_cost(b))?;
        match equals(a, b, budget) {
            Ok(true) => {}
            Err(error) if error.cause().is_limit() => return Err(error),
            Ok(false) | Err(_) => return Ok(false),
        }
    }
    Ok(true)
}

/// The steps to copy, hash, compare or convert a value.
#[inline]
pub fn handling_cost(value: &Value) -> u64 {
    match value {
        Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Double(_) | Value::Table(_) => 0,
        Value::Ratio(exact) | Value::Chance(exact) => cost::ratio(words(exact.numerator()), words(exact.denominator())),
        Value::Label(text) => text.len() as u64 / cost::LABEL_BYTES,
        Value::List(list) => list.0.handling_cost(),
        Value::Record(record) => record.contents.handling_cost(),
    }
}

fn on_ratios(calculation: Calculation, left: &Value, right: &Value, budget: &mut Budget) -> Result<Value, EvalError> {
    let (a, b) = (operand::exact(left)?, operand::exact(right)?);
    let size = |exact: &RBig| words(exact.numerator()).max(words(exact.denominator()));
    budget.spend(gcd_cost(size(&a), size(&b)) + 2 * product_cost(size(&a), size(&b)))?;
    let chances = (matches!(left, Value::Chance(_)), matches!(right, Value::Chance(_)));
    let is_chance = match calculation {
        Calculation::Subtract => chances.1 && (chances.0 || a.is_one()),
        Calculation::Min | Calculation::Max => chances.0 || chances.1,
        Calculation::Divide => false,
        Calculation::Add | Calculation::Multiply => chances.0 && chances.1,
    };
    ratio(calculate(calculation, a, b), is_chance)
}

fn calculate<N>(calculation: Calculation, a: N, b: N) -> N
where
    N: PartialOrd + std::ops::Add<Output = N> + std::ops::Sub<Output = N>,
    N: std::ops::Mul<Output = N> + std::ops::Div<Output = N>,
{
    match calculation {
        Calculation::Multiply => a * b,
        Calculation::Divide => a / b,
        Calculation::Add => a + b,
        Calculation::Subtract => a - b,
        Calculation::Min => {
            if a < b {
                a
            } else {
                b
            }
        }
        Calculation::Max => {
            if a < b {
                b
            } else {
                a
            }
        }
    }
}

/// Orders two numbers after converting them as arithmetic does.
pub fn compare(left: &Value, right: &Value) -> Result<Ordering, EvalError> {
    let mix = operand::numeric(left)?.max(operand::numeric(right)?);
    Ok(if mix <= Numeric::Ratio { left.cmp_size(right) } else { convert(left, mix)?.cmp_size(&convert(right, mix)?) })
}

/// A number as a type that is no earlier than its own.
pub fn convert(value: &Value, to: Numeric) -> Result<Value, EvalError> {
    match (to, value) {
        (Numeric::Int, _) => Ok(Value::Int(operand::whole(value, "this")?)),
        (Numeric::Ratio, Value::Ratio(_) | Value::Chance(_)) => Ok(value.clone()),
        (Numeric::Ratio, _) => Ok(Value::ratio(operand::exact(value)?)),
        (Numeric::Float, _) => float(operand::float(value)?),
        (Numeric::Double, _) => double(operand::double(value)?),
    }
}

pub fn ratio(exact: RBig, is_chance: bool) -> Result<Value, EvalError> {
    check_size(1, (64 * (words(exact.numerator()) - 1)).max(bits(exact.denominator())))?;
    Ok(if is_chance { Value::chance(exact) } else { Value::ratio(exact) })
}

pub fn float(float: f32) -> Result<Value, EvalError> {
    // Adding 0 turns -0 into 0.
    if float.is_finite() { Ok(Value::Float(float + 0.0)) } else { Err(not_finite(float.is_nan())) }
}

pub fn double(double: f64) -> Result<Value, EvalError> {
    if double.is_finite() { Ok(Value::Double(double + 0.0)) } else { Err(not_finite(double.is_nan())) }
}

fn not_finite(is_nan: bool) -> EvalError {
    EvalError::new(if is_nan { "the result is not a number (NaN)" } else { "the result is infinite" })
}
