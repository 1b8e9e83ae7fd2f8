//! Weights of bounded length, for `approx`.
//!
//! A rounded weight is a share of 2^precision, off by a few units at most. It is never rounded
//! to 0, so the outcomes are those of the exact distribution.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::budget::{bits, check_size, product_cost, words};
use super::{Budget, Limit};

/// The bits that `approx` keeps at first. The product of two such weights fills ten words.
pub const PRECISION: u64 = 318;
/// The low bits of a rounded weight that may be wrong: the work limit allows 2^32 errors of a
/// unit, and a count of draws multiplies them by less than 2^64.
pub const NOISE_BITS: u64 = 96;
/// The leading bits of a result that must be right: 15 digits.
pub const SURE_BITS: u64 = 50;

pub fn unit(precision: u64) -> UBig {
    UBig::ONE << precision as usize
}

/// Scales weights to a sum of 2^precision, unless their sum is short already. Gives the sum.
pub fn shorten(weights: &mut [UBig], precision: u64) -> UBig {
    let total = weights.iter().fold(UBig::ZERO, |sum, weight| sum + weight);
    shorten_each(weights.iter_mut(), total, precision)
}

pub(super) fn shorten_each<'a>(weights: impl Iterator<Item = &'a mut UBig>, total: UBig, precision: u64) -> UBig {
    if bits(&total) <= precision + 1 {
        return total;
    }
    // Only the leading bits of the total and of each weight have a say in their quotient.
    let excess = (bits(&total) - precision - 1) as usize;
    let divisor = &total >> excess;
    let is_shift = divisor == unit(precision);
    let mut sum = UBig::ZERO;
    let mut largest: Option<&mut UBig> = None;
    for weight in weights.filter(|weight| !weight.is_zero()) {
        let leading = &*weight >> excess;
        let share = if is_shift || leading.is_zero() { leading } else { (leading << precision as usize) / &divisor };
        *weight = share.max(UBig::ONE);
        sum += &*weight;
        if largest.as_ref().is_none_or(|largest| **largest < *weight) {
            largest = Some(weight);
        }
    }
    // Distributions with one denominator mix without growing, so the largest weight takes up the slack.
    if let Some(largest) = largest {
        *largest = &*largest + unit(precision) - sum;
    }
    unit(precision)
}

/// `(part / whole)^exponent` as a share of 2^precision, rounded down.
pub fn power(part: &UBig, whole: &UBig, exponent: u64, precision: u64, budget: &mut Budget) -> Result<UBig, Limit> {
    check_size(1, precision)?;
    let size = precision / 64 + 1;
    budget.spend_each(2 * exponent.bit_len() + 3, product_cost(size, size))?;
    let base = (part << precision as usize) / whole;
    let mut result = unit(precision);
    for bit in (0..exponent.bit_len()).rev() {
        result = result.sqr() >> precision as usize;
        if exponent.bit(bit) {
            result = (result * &base) >> precision as usize;
        }
    }
    Ok(result)
}

/// The simplest fraction that differs from `number` by less than `number / 2^sure_bits`. A mean
/// of 1000 that rounding has left a hair short is 1000 again, so `floor` and `==` do not see the hair.
pub fn simplest(number: RBig, sure_bits: u64, budget: &mut Budget) -> Result<RBig, Limit> {
    if 2 * bits(number.denominator()) <= sure_bits {
        return Ok(number);
    }
    budget.spend(sure_bits * product_cost(words(number.denominator()), 1))?;
    let (sign, above) = (number.numerator().sign(), number.numerator().unsigned_abs());
    // Convergents of the continued fraction: p/q is off by `rest / (q * denominator)`.
    let (mut dividend, mut rest) = (above.clone(), number.denominator().clone());
    let (mut before, mut now) = ((UBig::ZERO, UBig::ONE), (UBig::ONE, UBig::ZERO));
    loop {
        let quotient = &dividend / &rest;
        (rest, dividend) = (dividend - &quotient * &rest, rest);
        (now, before) = ((&quotient * &now.0 + before.0, &quotient * &now.1 + before.1), now);
        if rest.is_zero() || bits(&rest) + sure_bits + 2 <= bits(&above) + bits(&now.1) {
            return Ok(RBig::from_parts(IBig::from_parts(sign, now.0), now.1));
        }
    }
}
