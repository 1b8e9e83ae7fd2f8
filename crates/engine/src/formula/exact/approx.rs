//! `approx`: weights are rounded from where it is met to the end of the evaluation.
//!
//! Rounding leaves every outcome possible and every chance within 2^-222 of the truth. Only a
//! step that magnifies a tiny chance can make that show. It fails, and the evaluation starts over
//! with more bits.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::{Evaluated, Evaluator, Odds, Stop, Store};
use crate::diagnostic::{Cause, Diagnostic};
use crate::distribution::Limit;
use crate::distribution::budget::{MAX_BITS, bits};
use crate::distribution::rounding::{self, NOISE_BITS, PRECISION, SURE_BITS};
use crate::formula::resolve::tree::Body;
use crate::formula::value::Value;
use crate::formula::value::error::EvalError;

/// Results that agree to this many bits count as the same.
const TIE_BITS: u64 = 100;
/// For the attempt that takes a tiny chance as it comes. It differs from the first precision, so
/// that the cache keeps their results apart.
const CONTENT_PRECISION: u64 = PRECISION - 1;

/// How far rounding may be trusted in the evaluation under way.
pub(crate) struct Accuracy {
    /// The bits that `approx` keeps.
    precision: u64,
    /// The bits that conditions have magnified so far.
    lost_bits: u64,
    /// Whether the evaluation has failed for lack of bits.
    is_short: bool,
}

impl Accuracy {
    fn new(precision: u64) -> Self {
        Self { precision, lost_bits: 0, is_short: false }
    }

    /// Whether it is as it was when the first attempt began.
    pub(super) fn is_fresh(&self) -> bool {
        self.precision == PRECISION && self.lost_bits == 0 && !self.is_short
    }
}

impl Default for Accuracy {
    fn default() -> Self {
        Self::new(PRECISION)
    }
}

pub(super) fn too_few_bits() -> EvalError {
    EvalError::new("this hangs on chances that are too small for `approx` to tell apart")
        .help("ask about likelier outcomes, or use fewer draws")
        .with_cause(Cause::SizeLimit)
}

impl Evaluator<'_> {
    /// Whether the last evaluation met an `approx`.
    pub fn is_approximate(&self) -> bool {
        self.store.budget.precision().is_some()
    }

    /// For the sampler, which evaluates parts of a formula on their own.
    pub(in crate::formula) fn run_alone(&mut self, body: &Body, variables: &[Value]) -> Result<Odds, Diagnostic> {
        self.precisely(|this| this.run(body, variables))
    }

    /// Evaluates exactly up to the first `approx`, and with as many bits as it takes from there.
    pub(super) fn precisely(&mut self, evaluate: impl Fn(&mut Self) -> Evaluated) -> Result<Odds, Diagnostic> {
        let attempt = |this: &mut Self, precision| {
            this.store.budget.set_precision(None);
            this.store.accuracy = Accuracy::new(precision);
            evaluate(this)
        };
        let (mut precision, mut result) = (PRECISION, attempt(self, PRECISION));
        // More digits of a tiny chance are welcome, but not worth a failure.
        if let Err(Stop::TinyChance(_)) = result {
            let reserve = self.store.budget.left() / 2;
            self.store.budget.spend(reserve).expect("half of what is left");
            (precision, result) = (4 * precision, attempt(self, 4 * precision));
            self.store.budget.refund(reserve);
            if !self.store.accuracy.is_short
                && matches!(&result, Err(Stop::Failed(error)) if error.cause.is_too_costly())
            {
                result = attempt(self, CONTENT_PRECISION);
            }
        }
        while result.is_err() && self.store.accuracy.is_short && precision <= MAX_BITS / 8 {
            precision *= 4;
            result = attempt(self, precision);
        }
        result.map_err(Stop::into_error)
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
        self.accuracy.is_short = true;
        Err(too_few_bits())
    }

    /// For a chance that becomes a number. The next precision covers all that a double can hold.
    pub(super) fn is_tiny(&self, chance: &RBig) -> bool {
        let zeros = || bits(chance.denominator()) - bits(&chance.numerator().unsigned_abs());
        self.budget.precision() == Some(PRECISION) && zeros() + NOISE_BITS + SURE_BITS > PRECISION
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
