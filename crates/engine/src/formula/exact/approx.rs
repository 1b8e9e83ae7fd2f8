//! `approx`: weights are rounded from where it is met to the end of the evaluation.
//!
//! Rounding leaves every outcome possible and every chance within 2^-222 of the truth. Only a
//! step that magnifies a tiny chance can make that show. It fails, and the evaluation starts over
//! with more bits.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::store::Store;
use super::{Evaluated, Evaluator};
use crate::diagnostic::{Cause, Diagnostic};
use crate::distribution::Limit;
use crate::distribution::budget::{MAX_BITS, bits};
use crate::distribution::rounding::{self, NOISE_BITS, PRECISION, SURE_BITS};
use crate::formula::value::error::EvalError;

/// Results that agree to this many bits count as the same.
const TIE_BITS: u64 = 100;
/// For the attempt that takes a tiny chance as it comes. It differs from the first precision, so
/// that the cache keeps their results apart.
const CONTENT_PRECISION: u64 = PRECISION - 1;

/// How far rounding may be trusted in the evaluation under way.
#[derive(PartialEq)]
pub(super) struct Accuracy {
    /// The bits that `approx` keeps.
    precision: u64,
    /// The bits that conditions have magnified so far.
    lost_bits: u64,
    shortfall: Option<Shortfall>,
    /// Whether the evaluation is over, so that a query of its result cannot make it start again.
    is_final: bool,
}

/// Why an evaluation stopped to ask for more bits.
#[derive(Clone, Copy, PartialEq)]
enum Shortfall {
    /// The result would be wrong.
    Magnified,
    /// A chance is near enough to the truth, but its logarithm or its inverse would not be.
    TinyChance,
}

impl Default for Accuracy {
    fn default() -> Self {
        Self { precision: PRECISION, lost_bits: 0, shortfall: None, is_final: false }
    }
}

impl Evaluator<'_> {
    /// Whether the last evaluation met an `approx`.
    pub fn is_approximate(&self) -> bool {
        self.store.budget.precision().is_some()
    }

    /// For the sampler, which evaluates parts of a formula on their own.
    #[cfg(feature = "native")]
    pub(in crate::formula) fn run_alone(
        &mut self,
        body: &crate::formula::resolve::tree::Body,
        variables: &[crate::formula::Value],
    ) -> Evaluated {
        self.precisely(|this| this.run(body, variables))
    }

    /// Evaluates exactly up to the first `approx`, and with as many bits as it takes from there.
    pub(super) fn precisely(&mut self, mut evaluate: impl FnMut(&mut Self) -> Evaluated) -> Evaluated {
        let mut attempt = |this: &mut Self, precision| {
            this.store.budget.set_precision(None);
            this.store.accuracy = Accuracy { precision, ..Accuracy::default() };
            evaluate(this)
        };
        let (mut precision, mut result) = (PRECISION, attempt(self, PRECISION));
        while result.is_err() && precision <= MAX_BITS / 8 {
            result = match self.store.accuracy.shortfall {
                None => break,
                Some(Shortfall::Magnified) => attempt(self, 4 * precision),
                // More digits of a tiny chance are welcome, but not worth a failure.
                Some(Shortfall::TinyChance) => {
                    let reserve = self.store.budget.left() / 2;
                    let finer = self.store.budget.spend(reserve).map(|()| attempt(self, 4 * precision));
                    self.store.budget.refund(reserve);
                    let is_too_costly = |error: &Diagnostic| error.cause.is_too_costly();
                    let is_settled = |finer: &Evaluated| {
                        self.store.accuracy.shortfall.is_some() || !finer.as_ref().is_err_and(is_too_costly)
                    };
                    finer.ok().filter(is_settled).unwrap_or_else(|| attempt(self, CONTENT_PRECISION))
                }
            };
            precision *= 4;
        }
        self.store.accuracy.is_final = true;
        result
    }
}

impl Store {
    pub(super) fn approximate(&mut self) {
        self.budget.set_precision(Some(self.accuracy.precision));
    }

    /// For a step that keeps only the share `kept / whole` of a distribution, and scales it up to 1.
    pub(super) fn check_condition(&mut self, kept: &UBig, whole: &UBig) -> Result<(), EvalError> {
        if self.budget.precision().is_some() && bits(whole) > SURE_BITS {
            self.accuracy.lost_bits += bits(whole).saturating_sub(bits(kept));
        }
        self.check_magnified(0)
    }

    /// For a result in which the error of a chance counts 2^`lost_bits` times.
    pub(super) fn check_magnified(&mut self, lost_bits: u64) -> Result<(), EvalError> {
        let needed = NOISE_BITS + SURE_BITS + self.accuracy.lost_bits + lost_bits;
        if self.budget.precision().is_none_or(|precision| precision >= needed) {
            return Ok(());
        }
        Err(self.fall_short(Shortfall::Magnified))
    }

    /// For a chance that becomes a number. The next precision covers all that a double can hold.
    pub(super) fn check_chance(&mut self, chance: &RBig) -> Result<(), EvalError> {
        let zeros = bits(chance.denominator()) - bits(&chance.numerator().unsigned_abs());
        let is_tiny = self.budget.precision() == Some(PRECISION) && zeros + NOISE_BITS + SURE_BITS > PRECISION;
        if is_tiny && !self.accuracy.is_final { Err(self.fall_short(Shortfall::TinyChance)) } else { Ok(()) }
    }

    fn fall_short(&mut self, shortfall: Shortfall) -> EvalError {
        self.accuracy.shortfall = Some(shortfall);
        EvalError::new("this hangs on chances that are too small for `approx` to tell apart")
            .help("ask about likelier outcomes, or use fewer draws")
            .with_cause(Cause::SizeLimit)
    }

    /// The result of a query, without the digits that are only rounding.
    pub(super) fn tidy(&mut self, number: RBig) -> Result<RBig, Limit> {
        if self.budget.precision().is_none() {
            return Ok(number);
        }
        rounding::simplest(number, TIE_BITS, &mut self.budget)
    }

    /// As `tidy`, for a mean of terms of so many bits. Where they cancel, only rounding is left.
    pub(super) fn tidy_mean(&mut self, mean: RBig, term_bits: u64) -> Result<RBig, Limit> {
        let Some(precision) = self.budget.precision() else { return Ok(mean) };
        let is_noise =
            bits(&mean.numerator().unsigned_abs()) + precision < bits(mean.denominator()) + NOISE_BITS + term_bits;
        if is_noise && bits(mean.denominator()) > precision / 2 { Ok(RBig::ZERO) } else { self.tidy(mean) }
    }

    /// Keeps a fraction that is worked on again and again from growing, where that is allowed.
    pub(super) fn shorten(&self, number: RBig) -> RBig {
        let Some(precision) = self.budget.rounding_for(bits(number.denominator())) else { return number };
        let unit = rounding::unit(precision);
        RBig::from_parts(number.numerator() * &unit / number.denominator(), unit)
    }

    /// As `tidy`, but what is not certain stays below 1.
    pub(super) fn tidy_chance(&mut self, chance: RBig) -> Result<RBig, Limit> {
        if self.budget.precision().is_some() && chance.numerator().unsigned_abs() * 2u8 > *chance.denominator() {
            return Ok(RBig::ONE - self.tidy(RBig::ONE - chance)?);
        }
        self.tidy(chance)
    }

    /// The share at which to look for a quantile, so that rounding does not break an exact tie.
    pub(super) fn quantile_share(&self, share: RBig) -> RBig {
        if self.budget.precision().is_none() {
            return share;
        }
        let slack = (RBig::ONE - &share).min(share.clone()) / RBig::from(rounding::unit(TIE_BITS));
        share - slack
    }
}
