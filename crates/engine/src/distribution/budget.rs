//! Limits on work and size. Work is counted, not timed, so that every machine agrees.

use std::fmt;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

/// A step is about a nanosecond of a desktop processor.
pub const MAX_STEPS: u64 = 2_000_000_000;
pub const MAX_OUTCOMES: u64 = 1_000_000;
pub const MAX_BITS: u64 = 1 << 18;
/// For all the distributions that are held at once. Any one of them may take half.
pub const MAX_BYTES: u64 = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Work,
    Outcomes,
    NumberSize,
    Memory,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Work => write!(f, "this passes the work limit of {MAX_STEPS} steps"),
            Self::Outcomes => write!(f, "this passes the limit of {MAX_OUTCOMES} outcomes"),
            Self::NumberSize => write!(f, "this passes the limit of {MAX_BITS} bits for an exact number"),
            Self::Memory => write!(f, "this passes the memory limit of {} MB", MAX_BYTES >> 20),
        }
    }
}

/// The work that is left, and how much of each weight that work must keep.
#[derive(Debug)]
pub struct Budget {
    left: u64,
    precision: Option<u64>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(MAX_STEPS)
    }
}

impl Budget {
    pub fn new(steps: u64) -> Self {
        Self { left: steps, precision: None }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    /// The bits to which weights are rounded. `None` keeps them exact.
    pub fn precision(&self) -> Option<u64> {
        self.precision
    }

    pub fn set_precision(&mut self, precision: Option<u64>) {
        self.precision = precision;
    }

    /// The precision, if a denominator of so many bits is to be rounded.
    #[inline]
    pub fn rounding_for(&self, bits: u64) -> Option<u64> {
        self.precision.filter(|&precision| bits > precision + 1)
    }

    /// Refused work costs nothing, so cheap formulas after a refused one still get their answer.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Limit> {
        self.left = self.left.checked_sub(steps).ok_or(Limit::Work)?;
        Ok(())
    }

    /// Gives back steps that were spent only to keep them in reserve.
    pub fn refund(&mut self, steps: u64) {
        self.left += steps;
    }

    pub fn spend_each(&mut self, count: usize, steps: u64) -> Result<(), Limit> {
        self.spend((count as u64).saturating_mul(steps))
    }
}

/// A number's size in 64-bit words, whatever the machine's own word is.
pub fn words(number: &impl BitTest) -> u64 {
    number.bit_len() as u64 / 64 + 1
}

/// The steps to multiply numbers of `a` and `b` words and add the product to a third.
/// The three bounds are those of long multiplication, Toom's method and a transform.
#[inline]
pub fn product_cost(a: u64, b: u64) -> u64 {
    let (short, long) = (a.min(b), a.max(b));
    match long {
        0 | 1 => 12,
        _ => 45 + long.saturating_mul(1 + short.min(6 * short.isqrt()).min(400)),
    }
}

/// The steps to put a fraction in lowest terms.
pub fn gcd_cost(a: u64, b: u64) -> u64 {
    60 + 300 * a.min(b) + 2 * a * b
}

pub fn bytes(outcomes: u64, words: u64) -> u64 {
    outcomes.saturating_mul(if words > 2 { 56 + 9 * words } else { 40 })
}

/// Refuses a distribution before it is made, from its outcomes and the bits of its denominator.
#[inline]
pub fn check_size(outcomes: u64, bits: u64) -> Result<(), Limit> {
    if outcomes > MAX_OUTCOMES {
        Err(Limit::Outcomes)
    } else if bits > MAX_BITS {
        Err(Limit::NumberSize)
    } else if bytes(outcomes, bits / 64 + 1) > MAX_BYTES / 2 {
        Err(Limit::Memory)
    } else {
        Ok(())
    }
}

pub fn bits(number: &UBig) -> u64 {
    number.bit_len() as u64
}

/// At least the bits of `base` to the power `exponent`, and within an eighth of a bit per factor.
pub fn power_bits(base: &UBig, exponent: u64) -> u64 {
    let eighths = if base.is_one() {
        0
    } else if bits(base) <= 64 {
        bits(&(base.pow(8) - UBig::ONE))
    } else {
        8 * bits(base)
    };
    eighths.saturating_mul(exponent) / 8 + 2
}

pub fn power(base: &UBig, exponent: u64, budget: &mut Budget) -> Result<UBig, Limit> {
    if base.is_one() || (base.is_zero() && exponent > 0) {
        return Ok(base.clone());
    } else if exponent == 0 {
        return Ok(UBig::ONE);
    }
    let bits = power_bits(base, exponent);
    check_size(1, bits)?;
    budget.spend(60 + product_cost(bits / 64 + 1, bits / 128 + 1))?;
    Ok(base.pow(exponent as usize))
}
