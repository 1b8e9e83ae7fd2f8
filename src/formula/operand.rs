//! What draws, queries and operators demand of their arguments.

use dashu_int::Sign;
use dashu_ratio::RBig;

use super::Value;
use super::flaw::{Flaw, quote};
use super::value::Numeric;

fn not_a_number(value: &Value) -> Flaw {
    let flaw = Flaw::new(format!("a number is needed here, but {} is {}", quote(value), value.kind()));
    flaw.maybe_help(matches!(value, Value::Label(_)).then(|| "labels take only `==` and `!=`".to_owned()))
}

#[inline]
pub(super) fn numeric(value: &Value) -> Result<Numeric, Flaw> {
    value.numeric().ok_or_else(|| not_a_number(value))
}

#[inline]
pub(super) fn truth(value: &Value) -> Result<bool, Flaw> {
    value.truth().ok_or_else(|| not_a_number(value))
}

pub(super) fn exact(value: &Value) -> Result<RBig, Flaw> {
    value.exact().ok_or_else(|| not_a_number(value))
}

pub(super) fn double(value: &Value) -> Result<f64, Flaw> {
    let double = value.to_f64().ok_or_else(|| not_a_number(value))?;
    if double.is_finite() { Ok(double) } else { Err(Flaw::new("this number is too large for a double")) }
}

pub(super) fn float(value: &Value) -> Result<f32, Flaw> {
    let float = value.to_f32().ok_or_else(|| not_a_number(value))?;
    if float.is_finite() { Ok(float) } else { Err(Flaw::new("this number is too large for a float")) }
}

#[inline]
pub(super) fn whole(value: &Value, role: &str) -> Result<i64, Flaw> {
    value
        .int()
        .or_else(|| value.canonical().int())
        .ok_or_else(|| Flaw::new(format!("{role} must be a whole number of 64 bits, but it is {}", quote(value))))
}

pub(super) fn at_least(least: u8, value: &Value, role: &str) -> Result<u64, Flaw> {
    match whole(value, role)? {
        int if int >= least.into() => Ok(int.unsigned_abs()),
        int => Err(Flaw::new(format!("{role} must be {least} or more, but it is {int}"))),
    }
}

pub(super) fn count(value: &Value) -> Result<u64, Flaw> {
    at_least(0, value, "a count")
}

/// The ends of `rand(n)`.
pub(super) fn rand_range(size: &Value) -> Result<(i64, i64), Flaw> {
    Ok((0, at_least(1, size, "the size of a draw")? as i64 - 1))
}

pub(super) fn between_range(low: &Value, high: &Value) -> Result<(i64, i64), Flaw> {
    match (whole(low, "the low end of a draw")?, whole(high, "the high end of a draw")?) {
        (low, high) if low <= high => Ok((low, high)),
        (low, high) => Err(Flaw::new(format!("there is nothing between {low} and {high} to draw"))),
    }
}

/// The count and sides of `dice`. No dice need no sides.
pub(super) fn dice(dice: &Value, sides: &Value) -> Result<(u64, u64), Flaw> {
    let dice = count(dice)?;
    Ok((dice, at_least(u8::from(dice > 0), sides, "a die's sides")?))
}

pub(super) fn weight(value: &Value) -> Result<RBig, Flaw> {
    match value.decimal().ok_or_else(|| not_a_number(value))? {
        weight if weight.sign() == Sign::Positive => Ok(weight),
        _ => Err(Flaw::new(format!("a weight cannot be negative, but this is {}", quote(value)))),
    }
}

pub(super) fn no_weight() -> Flaw {
    Flaw::new("every branch of this `pick` has weight 0")
}

pub(super) fn chance(value: &Value) -> Result<RBig, Flaw> {
    match value.decimal().ok_or_else(|| not_a_number(value))? {
        chance if chance.sign() == Sign::Positive && chance <= RBig::ONE => Ok(chance),
        _ => Err(Flaw::new(format!("a chance lies between 0 and 1, but this is {}", quote(value)))
            .help("write a percentage with its sign, as in `20%`")),
    }
}

/// Whether `tries` and `mean_tries` have anything to reach.
pub(super) fn is_goal(total: &Value) -> Result<bool, Flaw> {
    Ok(exact(total)? >= RBig::ONE)
}
