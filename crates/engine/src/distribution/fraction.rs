//! Arithmetic on fractions that pays for its work and keeps to the limit on size.

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::budget::{bits, check_size, gcd_cost, power_bits, product_cost, words};
use super::cost::weights as cost;
use super::{Budget, Limit};

/// The least one.
pub fn common_multiple(so_far: UBig, total: &UBig, budget: &mut Budget) -> Result<UBig, Limit> {
    if so_far.is_one() {
        return Ok(total.clone());
    }
    budget.spend(4 * product_cost(words(&so_far), words(total)))?;
    let remainder = &so_far % total;
    if remainder.is_zero() {
        return Ok(so_far);
    }
    budget.spend(gcd_cost(words(total), words(total)))?;
    check_size(1, bits(&so_far))?;
    Ok(so_far * (total / remainder.gcd(total)))
}

/// The least number that makes every one of some fractions whole.
pub fn common_denominator<'a>(
    fractions: impl IntoIterator<Item = &'a RBig>,
    budget: &mut Budget,
) -> Result<UBig, Limit> {
    let mut common = UBig::ONE;
    for denominator in fractions.into_iter().map(RBig::denominator) {
        budget.spend(cost::fraction(words(&common), words(denominator)))?;
        common = &common / (&common).gcd(denominator) * denominator;
        check_size(1, bits(&common))?;
    }
    Ok(common)
}

/// A fraction times a multiple of its denominator.
pub fn scaled(fraction: &RBig, scale: &UBig) -> IBig {
    fraction.numerator() * (scale / fraction.denominator())
}

/// Halves go to the even neighbour.
pub fn round_even(exact: &RBig) -> IBig {
    if *exact.denominator() != 2u8.into() {
        return exact.round();
    }
    let below = exact.floor();
    if below.bit(0) { below + IBig::ONE } else { below }
}

/// In words.
pub fn size(fraction: &RBig) -> u64 {
    words(fraction.numerator()).max(words(fraction.denominator()))
}

fn pay_for(left: &RBig, right: &RBig, budget: &mut Budget) -> Result<(), Limit> {
    check_size(1, 64 * (size(left) + size(right)))?;
    budget.spend(cost::fraction(size(left), size(right)))
}

pub fn sum(left: &RBig, right: &RBig, budget: &mut Budget) -> Result<RBig, Limit> {
    pay_for(left, right, budget).map(|()| left + right)
}

pub fn product(left: &RBig, right: &RBig, budget: &mut Budget) -> Result<RBig, Limit> {
    pay_for(left, right, budget).map(|()| left * right)
}

pub fn power(base: &RBig, exponent: usize, budget: &mut Budget) -> Result<RBig, Limit> {
    let length = power_bits(&base.numerator().unsigned_abs().max(base.denominator().clone()), exponent as u64);
    check_size(1, length)?;
    budget.spend(2 * product_cost(length / 64 + 1, length / 128 + 1))?;
    Ok(base.pow(exponent as isize))
}

/// Whole numbers in the proportions of some fractions, none of which is negative.
pub fn whole_weights<'a>(shares: impl IntoIterator<Item = &'a RBig>, budget: &mut Budget) -> Result<Vec<UBig>, Limit> {
    let shares: Vec<_> = shares.into_iter().collect();
    let scale = common_denominator(shares.iter().copied(), budget)?;
    Ok(shares.into_iter().map(|share| scaled(share, &scale).unsigned_abs()).collect())
}
