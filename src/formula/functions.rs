//! Functions of single values, which draw nothing.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::arithmetic::{self, Operator, binary, compare, convert, division_by_zero, handling_cost, overflow};
use super::builtin::Function;
use super::error::{EvalError, quote};
use super::value::Numeric;
use super::{Value, data, operand};
use crate::distribution::Budget;
use crate::distribution::budget::{gcd_cost, power, words};

/// The resolver has checked the number of arguments.
pub(super) fn apply(function: Function, arguments: &[Value], budget: &mut Budget) -> Result<Value, EvalError> {
    budget.spend(arguments.iter().map(|argument| 30 + handling_cost(argument)).sum())?;
    if function == Function::List {
        budget.spend(150)?;
        return data::list(arguments.to_vec());
    }
    let x = &arguments[0];
    match function {
        Function::Not => Ok(Value::Bool(!operand::truth(x)?)),
        Function::Negate => negate(x),
        Function::Abs if compare(x, &Value::Int(0))?.is_lt() => negate(x),
        Function::Abs => convert(x, operand::numeric(x)?),
        Function::Index => data::index(x, &arguments[1]),
        Function::Clamp => clamp(x, &arguments[1], &arguments[2], budget),
        Function::Ratio => {
            let exact = |value: &Value| value.decimal().map_or_else(|| operand::exact(value), Ok).map(Value::ratio);
            binary(Operator::Divide, &exact(x)?, &exact(&arguments[1])?, budget)
        }
        Function::Len | Function::List => match x {
            Value::List(list) => Ok(Value::Int(list.items.len() as i64)),
            Value::Table(table) => Ok(Value::Int(table.keys.len() as i64)),
            _ => Err(EvalError::new(format!("`len` takes a list or a data table, but {} is {}", quote(x), x.kind()))),
        },
        Function::Int => truncate(x),
        Function::Float => convert(x, Numeric::Float),
        Function::Double => convert(x, Numeric::Double),
        Function::Floor => round(x, libm::floor, RBig::floor),
        Function::Ceil => round(x, libm::ceil, RBig::ceil),
        Function::Round => round(x, libm::round, RBig::round),
        Function::RoundEven => round(x, libm::rint, round_even),
        Function::Sqrt => real(operand::numeric(x)?, libm::sqrt(operand::double(x)?)),
        Function::Log => real(operand::numeric(x)?, libm::log(operand::double(x)?)),
        Function::Exp => real(operand::numeric(x)?, libm::exp(operand::double(x)?)),
        Function::Pow => pow(x, &arguments[1], budget),
        Function::Quotient if matches!(x, Value::Int(_)) => {
            Err(EvalError::new(format!("dividing ints drops the remainder, so this chance is {x}"))
                .help("for an exact fraction, write `ratio(1, 3)` in place of `1 / 3`"))
        }
        Function::Quotient => Ok(x.clone()),
    }
}

pub(super) fn negate(x: &Value) -> Result<Value, EvalError> {
    match x {
        Value::Float(float) => arithmetic::float(-float),
        Value::Double(double) => arithmetic::double(-double),
        _ => match x.int() {
            Some(int) => int.checked_neg().map(Value::Int).ok_or_else(overflow),
            None => arithmetic::ratio(-operand::exact(x)?, matches!(x, Value::Chance(_))),
        },
    }
}

fn clamp(x: &Value, low: &Value, high: &Value, budget: &mut Budget) -> Result<Value, EvalError> {
    if compare(low, high)?.is_gt() {
        return Err(EvalError::new(format!("the low end {} is above the high end {}", quote(low), quote(high))));
    }
    let raised = binary(Operator::Max, x, low, budget)?;
    binary(Operator::Min, &raised, high, budget)
}

fn int(whole: &IBig) -> Result<Value, EvalError> {
    i64::try_from(whole).map(Value::Int).map_err(|_| overflow())
}

fn truncate(x: &Value) -> Result<Value, EvalError> {
    const BOUND: f64 = -(i64::MIN as f64);
    if operand::numeric(x)? <= Numeric::Ratio {
        return int(&operand::exact(x)?.trunc());
    }
    let double = operand::double(x)?;
    if (-BOUND..BOUND).contains(&double) { Ok(Value::Int(double as i64)) } else { Err(overflow()) }
}

fn round(x: &Value, inexact: fn(f64) -> f64, exact: fn(&RBig) -> IBig) -> Result<Value, EvalError> {
    match operand::numeric(x)? {
        Numeric::Int | Numeric::Ratio => int(&exact(&operand::exact(x)?)),
        kind => real(kind, inexact(operand::double(x)?)),
    }
}

fn round_even(exact: &RBig) -> IBig {
    if *exact.denominator() != 2u8.into() {
        return exact.round();
    }
    let below = exact.floor();
    if below.bit(0) { below + IBig::ONE } else { below }
}

/// A float from floats, else a double.
fn real(from: Numeric, result: f64) -> Result<Value, EvalError> {
    if from == Numeric::Float { arithmetic::float(result as f32) } else { arithmetic::double(result) }
}

fn pow(base: &Value, exponent: &Value, budget: &mut Budget) -> Result<Value, EvalError> {
    let mix = operand::numeric(base)?.max(operand::numeric(exponent)?);
    let Some(exponent) = exponent.int().filter(|_| mix <= Numeric::Ratio) else {
        budget.spend(80)?;
        let read = |value| operand::double(&convert(value, mix)?);
        return real(mix, libm::pow(read(base)?, read(exponent)?));
    };
    let exact = operand::exact(base)?;
    if exact.is_zero() && exponent < 0 {
        return Err(division_by_zero());
    }
    let mut above = power(&exact.numerator().unsigned_abs(), exponent.unsigned_abs(), budget)?;
    let mut below = power(exact.denominator(), exponent.unsigned_abs(), budget)?;
    if exponent < 0 {
        std::mem::swap(&mut above, &mut below);
    }
    budget.spend(gcd_cost(words(&above), words(&below)) + 16 * (words(&above) + words(&below)))?;
    let size = RBig::from_parts(above.into(), below);
    let is_negative = exact < RBig::ZERO && exponent % 2 != 0;
    arithmetic::ratio(if is_negative { -size } else { size }, matches!(base, Value::Chance(_)))
}
