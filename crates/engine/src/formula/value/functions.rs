//! Functions of single values, which draw nothing.

use std::hash::{Hash, Hasher};

use dashu_int::ops::{SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::arithmetic::{self, Operator, binary, compare, convert, division_by_zero, handling_cost, overflow};
use super::error::{EvalError, quote};
use super::{Numeric, Value, lists, operand};
use crate::distribution::Budget;
use crate::distribution::budget::{bits, check_size, gcd_cost, power, product_cost, words};
use crate::distribution::cost::values as cost;
use crate::distribution::fraction::round_even;

type Applied = Result<Value, EvalError>;

/// Reads one outcome of each argument. Only a function that the evaluator must know has a case of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Not,
    Negate,
    Index,
    List,
    Clamp,
    Int,
    Float,
    Double,
    Floor,
    Ceil,
    Round,
    RoundEven,
    Pure(&'static Pure),
}

/// A function that is all in its entry. Its name is its identity.
#[derive(Debug)]
pub struct Pure {
    pub name: &'static str,
    pub gives: Gives,
    pub apply: fn(&[Value], &mut Budget) -> Applied,
}

/// What a function's result would be in C, which decides how a division of it rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    Float,
    ItsArgumentsType,
    Ratio,
    NoFloat,
}

impl PartialEq for Pure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Pure {}

impl Hash for Pure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Function {
    /// How a message names it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Not => "!",
            Self::Negate => "-",
            Self::Index | Self::List => "[…]",
            Self::Clamp => "clamp",
            Self::Int => "int",
            Self::Float => "float",
            Self::Double => "double",
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::RoundEven => "round_even",
            Self::Pure(pure) => pure.name,
        }
    }

    pub fn gives(self) -> Gives {
        match self {
            Self::Float | Self::Double | Self::Floor | Self::Ceil | Self::Round | Self::RoundEven => Gives::Float,
            Self::Negate | Self::Clamp => Gives::ItsArgumentsType,
            Self::Not | Self::Index | Self::List | Self::Int => Gives::NoFloat,
            Self::Pure(pure) => pure.gives,
        }
    }

    pub fn is_rounding(self) -> bool {
        matches!(self, Self::Floor | Self::Ceil | Self::Round | Self::RoundEven)
    }
}

/// The resolver has checked the number of arguments.
pub fn apply(function: Function, arguments: &[Value], budget: &mut Budget) -> Applied {
    // A function that goes through a list or a record pays for that itself.
    let plain = arguments.iter().filter(|argument| argument.is_plain());
    budget.spend(cost::ARGUMENT * arguments.len() as u64 + plain.map(handling_cost).sum::<u64>())?;
    let x = || &arguments[0];
    match function {
        Function::List => lists::make(arguments.to_vec(), budget),
        Function::Not => Ok(Value::Bool(!operand::truth(x())?)),
        Function::Negate => negate(x()),
        Function::Index => lists::index(x(), &arguments[1]),
        Function::Clamp => clamp(x(), &arguments[1], &arguments[2], budget),
        Function::Int => truncate(x()),
        Function::Float => convert(x(), Numeric::Float),
        Function::Double => convert(x(), Numeric::Double),
        Function::Floor => round(x(), libm::floor, RBig::floor),
        Function::Ceil => round(x(), libm::ceil, RBig::ceil),
        Function::Round => round(x(), libm::round, RBig::round),
        Function::RoundEven => round(x(), libm::rint, round_even),
        Function::Pure(pure) => (pure.apply)(arguments, budget),
    }
}

pub fn abs(arguments: &[Value], _: &mut Budget) -> Applied {
    let x = &arguments[0];
    if compare(x, &Value::Int(0))?.is_lt() { negate(x) } else { convert(x, operand::numeric(x)?) }
}

pub fn ratio(arguments: &[Value], budget: &mut Budget) -> Applied {
    let exact = |value: &Value| value.decimal().map_or_else(|| operand::exact(value), Ok).map(Value::ratio);
    binary(Operator::Divide, &exact(&arguments[0])?, &exact(&arguments[1])?, budget)
}

/// A function of the mathematics library, on a float or else on a double.
pub fn on_real(x: &Value, function: fn(f64) -> f64) -> Applied {
    real(operand::numeric(x)?, function(operand::double(x)?))
}

pub fn sign(arguments: &[Value], _: &mut Budget) -> Applied {
    Ok(Value::Int(compare(&arguments[0], &Value::Int(0))? as i64))
}

pub fn xor(arguments: &[Value], _: &mut Budget) -> Applied {
    let int = |value: &Value| value.int().ok_or_else(|| operand::unexpected(value, "an int"));
    Ok(Value::Int(int(&arguments[0])? ^ int(&arguments[1])?))
}

pub fn isqrt(arguments: &[Value], budget: &mut Budget) -> Applied {
    let exact = operand::exact(&arguments[0])?;
    if exact < RBig::ZERO {
        return Err(EvalError::new(format!("{} is negative, so it has no square root", quote(&arguments[0]))));
    }
    let whole = exact.floor().unsigned_abs();
    budget.spend(gcd_cost(words(&whole), words(&whole)))?;
    int(&whole.sqrt().into())
}

pub fn choose(arguments: &[Value], budget: &mut Budget) -> Applied {
    let (n, k) = (operand::count(&arguments[0])?, operand::whole(&arguments[1], "the number to choose")?);
    let Some(k) = u64::try_from(k).ok().filter(|&k| k <= n) else { return Ok(Value::ratio(RBig::ZERO)) };
    let mut ways = UBig::ONE;
    for taken in 0..k.min(n - k) {
        budget.spend(4 * product_cost(words(&ways), 1))?;
        ways = ways * (n - taken) / (taken + 1);
        check_size(1, bits(&ways))?;
    }
    Ok(Value::ratio(ways.into()))
}

pub fn negate(x: &Value) -> Applied {
    match operand::numeric(x)? {
        Numeric::Int => x.int().and_then(i64::checked_neg).map(Value::Int).ok_or_else(overflow),
        Numeric::Ratio => arithmetic::ratio(-operand::exact(x)?, matches!(x, Value::Chance(_))),
        Numeric::Float => arithmetic::float(-operand::float(x)?),
        Numeric::Double => arithmetic::double(-operand::double(x)?),
    }
}

fn clamp(x: &Value, low: &Value, high: &Value, budget: &mut Budget) -> Applied {
    if compare(low, high)?.is_gt() {
        return Err(EvalError::new(format!("the low end {} is above the high end {}", quote(low), quote(high))));
    }
    let raised = binary(Operator::Max, x, low, budget)?;
    binary(Operator::Min, &raised, high, budget)
}

fn int(whole: &IBig) -> Applied {
    i64::try_from(whole).map(Value::Int).map_err(|_| overflow())
}

fn truncate(x: &Value) -> Applied {
    const BOUND: f64 = -(i64::MIN as f64);
    if operand::numeric(x)? <= Numeric::Ratio {
        return int(&operand::exact(x)?.trunc());
    }
    let double = operand::double(x)?;
    if (-BOUND..BOUND).contains(&double) { Ok(Value::Int(double as i64)) } else { Err(overflow()) }
}

fn round(x: &Value, inexact: fn(f64) -> f64, exact: fn(&RBig) -> IBig) -> Applied {
    match operand::numeric(x)? {
        Numeric::Int | Numeric::Ratio => int(&exact(&operand::exact(x)?)),
        kind @ (Numeric::Float | Numeric::Double) => real(kind, inexact(operand::double(x)?)),
    }
}

/// A float from floats, else a double.
fn real(from: Numeric, result: f64) -> Applied {
    if from == Numeric::Float { arithmetic::float(result as f32) } else { arithmetic::double(result) }
}

pub fn pow(arguments: &[Value], budget: &mut Budget) -> Applied {
    let (base, exponent) = (&arguments[0], &arguments[1]);
    let mix = operand::numeric(base)?.max(operand::numeric(exponent)?);
    let Some(exponent) = exponent.int().filter(|_| mix <= Numeric::Ratio) else {
        budget.spend(cost::REAL_FUNCTION)?;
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
    budget.spend(gcd_cost(words(&above), words(&below)) + cost::POWER_WORD * (words(&above) + words(&below)))?;
    let size = RBig::from_parts(above.into(), below);
    let is_negative = exact < RBig::ZERO && exponent % 2 != 0;
    arithmetic::ratio(if is_negative { -size } else { size }, matches!(base, Value::Chance(_)))
}
