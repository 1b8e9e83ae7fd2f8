//! What draws, queries and operators demand of their arguments.

use dashu_int::Sign;
use dashu_ratio::RBig;

use super::error::{EvalError, quote};
use super::literal::ParsedLabel;
use super::{Numeric, Value};
use crate::diagnostic::Cause;

/// The error for a value that is not what is `needed`.
#[cold]
pub fn unexpected(value: &Value, needed: &str) -> EvalError {
    if matches!(value, Value::Label(label) if label.is_empty() && label.cell.is_some()) {
        let error = EvalError::new(format!("{needed} is needed here, but the cell is blank"));
        return error.help("fill the cell, or test for it with `== \"\"`").with_cause(Cause::BlankCell).in_cell(value);
    }
    EvalError::new(format!("{needed} is needed here, but {} is {}", quote(value), value.kind())).in_cell(value)
}

#[cold]
fn not_a_number(value: &Value) -> EvalError {
    let error = unexpected(value, "a number");
    match value.as_label() {
        None | Some("") => error,
        Some(_) if ParsedLabel::read(value).is_ok() => error.help("to read this label as a figure, give it to `parse`"),
        Some(_) => error.help("labels take only `==` and `!=`"),
    }
}

#[inline]
pub fn numeric(value: &Value) -> Result<Numeric, EvalError> {
    value.numeric().ok_or_else(|| not_a_number(value))
}

#[inline]
pub fn truth(value: &Value) -> Result<bool, EvalError> {
    value.truth().ok_or_else(|| not_a_number(value))
}

pub fn exact(value: &Value) -> Result<RBig, EvalError> {
    value.exact().ok_or_else(|| not_a_number(value))
}

/// As `exact`, but a float or double counts as its shortest decimal.
pub fn decimal(value: &Value) -> Result<RBig, EvalError> {
    value.decimal().ok_or_else(|| not_a_number(value))
}

pub fn double(value: &Value) -> Result<f64, EvalError> {
    let double = value.to_f64().ok_or_else(|| not_a_number(value))?;
    if double.is_finite() { Ok(double) } else { Err(EvalError::new("this number is too large for a double")) }
}

pub fn float(value: &Value) -> Result<f32, EvalError> {
    let float = value.to_f32().ok_or_else(|| not_a_number(value))?;
    if float.is_finite() { Ok(float) } else { Err(EvalError::new("this number is too large for a float")) }
}

#[inline]
pub fn whole(value: &Value, role: &str) -> Result<i64, EvalError> {
    value.int().or_else(|| value.canonical().int()).ok_or_else(|| {
        if value.is_blank() {
            return not_a_number(value);
        }
        let message = format!("{role} must be a whole number of 64 bits, but it is {}", quote(value));
        EvalError::new(message).in_cell(value)
    })
}

pub fn at_least(least: u8, value: &Value, role: &str) -> Result<u64, EvalError> {
    match whole(value, role)? {
        int if int >= least.into() => Ok(int.unsigned_abs()),
        int => Err(EvalError::new(format!("{role} must be {least} or more, but it is {int}"))),
    }
}

pub fn count(value: &Value) -> Result<u64, EvalError> {
    at_least(0, value, "a count")
}

/// The ends of `rand(n)`.
pub fn rand_range(size: &Value) -> Result<(i64, i64), EvalError> {
    let size = at_least(1, size, "the size of a draw").map_err(|error| match size.canonical().int() {
        _ if size.numeric().is_none() => error,
        Some(_) => error.help("where the game's draw then gives 0, write `rand(max(1, n))`"),
        None => error.help(
            "`uniform(0, n)` draws a real number, `int(n)` drops the fraction as C does, and `chance(ratio(1, n))` is true once in n",
        ),
    })?;
    Ok((0, size as i64 - 1))
}

pub fn between_range(low: &Value, high: &Value) -> Result<(i64, i64), EvalError> {
    match (whole(low, "the low end of a draw")?, whole(high, "the high end of a draw")?) {
        (low, high) if low <= high => Ok((low, high)),
        (low, high) => Err(EvalError::new(format!("there is nothing between {low} and {high} to draw"))),
    }
}

/// The count and sides of `dice`. No dice need no sides.
pub fn dice(dice: &Value, sides: &Value) -> Result<(u64, u64), EvalError> {
    let dice = count(dice)?;
    Ok((dice, at_least(u8::from(dice > 0), sides, "a die's sides")?))
}

pub fn weight(value: &Value) -> Result<RBig, EvalError> {
    match value.decimal().ok_or_else(|| not_a_number(value))? {
        weight if weight.sign() == Sign::Positive => Ok(weight),
        _ => Err(EvalError::new(format!("a weight cannot be negative, but this is {}", quote(value)))),
    }
}

pub fn no_weight() -> EvalError {
    EvalError::new("every branch of this `pick` has weight 0")
}

pub fn chance(value: &Value) -> Result<RBig, EvalError> {
    match value.decimal().ok_or_else(|| not_a_number(value))? {
        chance if chance.sign() == Sign::Positive && chance <= RBig::ONE => Ok(chance),
        _ => Err(EvalError::new(format!("a chance lies between 0 and 1, but this is {}", quote(value))).help(
            "if it is a percentage, write `20%` or `ratio(x, 100)`; if more than 1 means certain, write `min(q, 1)`",
        )),
    }
}

/// Whether `tries` and `mean_tries` have anything to reach.
pub fn is_goal(total: &Value) -> Result<bool, EvalError> {
    Ok(exact(total)? >= RBig::ONE)
}
