//! Arithmetic modulo a prime, numbers in that base, and the way back to a fraction.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use super::elimination::Arithmetic;
use crate::distribution::budget::words;
use crate::distribution::cost::chain::euclid_round;
use crate::distribution::{Budget, Limit};

/// Products of two digits have 104 bits, so millions of them add up in an `i128`.
pub(super) const DIGIT_BITS: u32 = 52;
/// A quotient this long in Euclid's algorithm is hardly an accident.
const TELLING_BITS: usize = 40;

/// The prime `2^52 - gap`, by which two multiplications divide.
#[derive(Clone, Copy)]
pub(super) struct Prime {
    gap: u64,
}

impl Prime {
    /// A prime fails only where it divides a pivot, so the later ones are hardly ever used.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        [47, 143, 173, 183, 197, 209, 269, 285, 335, 395].into_iter().map(|gap| Self { gap })
    }

    #[inline]
    pub(super) fn get(self) -> u64 {
        (1 << DIGIT_BITS) - self.gap
    }

    #[inline]
    fn div_rem(self, number: u128) -> (u128, u64) {
        const LOW: u64 = (1 << DIGIT_BITS) - 1;
        let first = number >> DIGIT_BITS;
        let folded = first * u128::from(self.gap) + u128::from(number as u64 & LOW);
        let second = (folded >> DIGIT_BITS) as u64;
        let rest = second * self.gap + (folded as u64 & LOW);
        let is_over = rest >= self.get();
        (first + u128::from(second + u64::from(is_over)), if is_over { rest - self.get() } else { rest })
    }

    #[inline]
    pub(super) fn reduce(self, number: u128) -> u64 {
        self.div_rem(number).1
    }

    /// Rounds down, so the remainder is never negative.
    #[inline]
    pub(super) fn signed_div_rem(self, number: i128) -> (i128, u64) {
        const SHIFT: i128 = 1 << 74;
        let (quotient, remainder) = self.div_rem((number + SHIFT * i128::from(self.get())) as u128);
        (quotient as i128 - SHIFT, remainder)
    }

    /// The residue nearest to 0. With such digits, a negative number too has a last one.
    #[inline]
    pub(super) fn balanced(self, residue: u64) -> i64 {
        residue as i64 - if residue > self.get() / 2 { self.get() as i64 } else { 0 }
    }

    /// The lowest first, each with the number's sign.
    pub(super) fn digits(self, number: &IBig) -> Vec<i64> {
        let sign = if number.sign() == Sign::Negative { -1 } else { 1 };
        let (mut rest, mut digits) = (number.unsigned_abs(), Vec::new());
        while !rest.is_zero() {
            let (higher, digit) = rest.div_rem(self.get());
            digits.push(sign * digit as i64);
            rest = higher;
        }
        digits
    }

    pub(super) fn number(self, digits: &[i64]) -> IBig {
        digits.iter().rev().fold(IBig::ZERO, |higher, &digit| higher * self.get() + digit)
    }
}

impl Arithmetic for Prime {
    type Number = u64;
    const ZERO: u64 = 0;

    #[inline]
    fn add(&self, a: u64, b: u64) -> u64 {
        (a + b).checked_sub(self.get()).unwrap_or(a + b)
    }

    #[inline]
    fn add_product(&self, sum: u64, a: u64, b: u64) -> u64 {
        self.reduce(u128::from(a) * u128::from(b) + u128::from(sum))
    }

    fn inverse(&self, number: u64) -> Option<u64> {
        let (mut remainders, mut factors) = ((self.get() as i64, number as i64), (0, 1));
        while remainders.1 != 0 {
            let quotient = remainders.0 / remainders.1;
            remainders = (remainders.1, remainders.0 - quotient * remainders.1);
            factors = (factors.1, factors.0 - quotient * factors.1);
        }
        (remainders.0 == 1).then(|| factors.0.rem_euclid(self.get() as i64) as u64)
    }
}

/// The denominator of a fraction that is `residue` modulo `modulus`, if one is far shorter than
/// chance would have it. This is a guess, for the caller to prove.
pub(super) fn likely_denominator(residue: IBig, modulus: &IBig, budget: &mut Budget) -> Result<Option<UBig>, Limit> {
    let mut remainders = (modulus.clone(), (residue % modulus + modulus) % modulus);
    let mut factors = (IBig::ZERO, IBig::ONE);
    while remainders.0.bit_len() < remainders.1.bit_len() + TELLING_BITS {
        if remainders.1.is_zero() {
            return Ok(None);
        }
        budget.spend(euclid_round(words(modulus)))?;
        if let Some([a, b, c, d]) = leading_steps(&remainders.0, &remainders.1) {
            for pair in [&mut remainders, &mut factors] {
                *pair = (&pair.0 * a + &pair.1 * b, &pair.0 * c + &pair.1 * d);
            }
        } else {
            let quotient = &remainders.0 / &remainders.1;
            for pair in [&mut remainders, &mut factors] {
                pair.0 -= &quotient * &pair.1;
                std::mem::swap(&mut pair.0, &mut pair.1);
            }
        }
    }
    Ok(Some(factors.1.unsigned_abs()))
}

/// As many of Euclid's steps as the leading bits settle, as one matrix. This is Lehmer's method.
fn leading_steps(larger: &IBig, smaller: &IBig) -> Option<[i64; 4]> {
    let shift = larger.bit_len().checked_sub(62)?;
    let (mut x, mut y) = (i64::try_from(larger >> shift).ok()?, i64::try_from(smaller >> shift).ok()?);
    let [mut a, mut b, mut c, mut d] = [1, 0, 0, 1];
    while y + c > 0 && y + d > 0 {
        let quotient = (x + a) / (y + c);
        if quotient != (x + b) / (y + d) || quotient >> 30 > 0 {
            break;
        }
        (a, b, c, d) = (c, d, a - quotient * c, b - quotient * d);
        (x, y) = (y, x - quotient * y);
    }
    (b != 0).then_some([a, b, c, d])
}
