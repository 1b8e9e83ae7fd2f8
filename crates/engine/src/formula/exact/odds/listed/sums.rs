//! Sums of draws. Ints that lie close on a grid go through polynomials; the rest add in order.

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};

use super::common_type;
use crate::distribution::budget::{MAX_OUTCOMES, check_size, power_bits};
use crate::distribution::cost::store as cost;
use crate::distribution::{Dist, Extreme, Mixture, Polynomial, kept_bits, kept_counts};
use crate::formula::Value;
use crate::formula::exact::{Odds, Operation, Store};
use crate::formula::value::arithmetic::{self, Operator, overflow};
use crate::formula::value::error::EvalError;
use crate::formula::value::{Numeric, operand};

/// A grid is worth its gaps while this share of its places, or more, is an outcome.
const SPARSEST: u64 = 32;

/// Where the ints of a distribution lie: `low`, `low + stride` and so on, to `high`.
#[derive(Clone, Copy)]
struct IntGrid {
    low: i64,
    high: i64,
    stride: u64,
}

impl IntGrid {
    fn of(dist: &Dist<Value>) -> Option<Self> {
        let (low, high) = (dist.lowest().int()?, dist.highest().int()?);
        let mut stride = 0u64;
        for outcome in dist.outcomes() {
            let offset = outcome.int()?.abs_diff(low);
            if offset > 0 && stride != 1 {
                stride = stride.gcd(offset);
            }
        }
        (stride > 0).then_some(Self { low, high, stride })
    }

    /// The weights from `low` up, or from `high` down.
    fn polynomial(self, dist: &Dist<Value>, is_reversed: bool) -> Option<Polynomial> {
        let places = (self.high.abs_diff(self.low) / self.stride).checked_add(1)?;
        if places > (SPARSEST * dist.len() as u64).min(MAX_OUTCOMES) {
            return None;
        }
        let mut weights = vec![UBig::ZERO; places as usize];
        let origin = if is_reversed { self.high } else { self.low };
        for (outcome, weight) in dist.entries() {
            weights[(outcome.int()?.abs_diff(origin) / self.stride) as usize] += weight;
        }
        Some(Polynomial(weights))
    }
}

impl Store {
    /// Weights at `low`, `low + stride` and so on, as ints.
    pub(crate) fn hold_polynomial(
        &mut self,
        polynomial: Polynomial,
        low: i128,
        stride: u64,
    ) -> Result<Odds, EvalError> {
        let terms = (0..).zip(polynomial.0).filter(|(_, weight)| !weight.is_zero());
        let entries = terms.map(|(place, weight): (i128, _)| {
            let int = low.checked_add(place * i128::from(stride)).and_then(|int| i64::try_from(int).ok());
            Ok((Value::Int(int.ok_or_else(overflow)?), weight))
        });
        let entries = entries.collect::<Result<_, EvalError>>()?;
        self.hold_entries(entries)
    }

    /// `None` where the outcomes are not ints on a close grid.
    pub(crate) fn convolve(
        &mut self,
        left: &Dist<Value>,
        right: &Dist<Value>,
        subtracts: bool,
    ) -> Result<Option<Odds>, EvalError> {
        let Some((a, b)) = IntGrid::of(left).zip(IntGrid::of(right)) else { return Ok(None) };
        let stride = a.stride.gcd(b.stride);
        let polynomials =
            IntGrid { stride, ..a }.polynomial(left, false).zip(IntGrid { stride, ..b }.polynomial(right, subtracts));
        let Some((ours, theirs)) = polynomials else { return Ok(None) };
        let low = i128::from(a.low) + if subtracts { -i128::from(b.high) } else { b.low.into() };
        let product = ours.add_draw(&theirs, &mut self.budget)?;
        self.hold_polynomial(product, low, stride).map(Some)
    }

    /// `odds` is the sum of `count` draws of `source`. Where `bound` is low, one outcome above it stands for all the higher ones.
    pub(crate) fn repeat_up_to(
        &mut self,
        odds: &Odds,
        (source, count): (&Odds, u64),
        bound: &Value,
    ) -> Result<Odds, EvalError> {
        let dist = self.list(source)?;
        self.budget.spend(2 * dist.pass_cost())?;
        let Some((grid, polynomial)) = IntGrid::of(&dist).and_then(|grid| Some((grid, grid.polynomial(&dist, false)?)))
        else {
            return Ok(odds.clone());
        };
        let low = i128::from(grid.low) * i128::from(count);
        let reached = (operand::exact(bound)?.floor() - low).max(IBig::ZERO) / grid.stride;
        // A sweep over the bound shares a few lists.
        let places = u64::try_from(reached).ok().and_then(|last| last.checked_add(2)?.checked_next_power_of_two());
        let whole = (polynomial.0.len() as u64 - 1).saturating_mul(count);
        let Some(places) = places.filter(|&places| places < whole / 2) else { return Ok(odds.clone()) };
        self.remember(Operation::Capped(places), std::slice::from_ref(odds), |store, _| {
            let power = polynomial.pow(count, places, &mut store.budget)?;
            store.hold_polynomial(power, low, grid.stride)
        })
    }

    /// `count` is 1 or more.
    pub(crate) fn list_repeat(&mut self, source: &Odds, count: u64) -> Result<Odds, EvalError> {
        let source = &self.listed(source)?;
        let dist = self.list(source)?;
        self.budget.spend(2 * dist.pass_cost())?;
        if let Some(grid) = IntGrid::of(&dist)
            && let Some(polynomial) = grid.polynomial(&dist, false)
        {
            let power = polynomial.pow(count, u64::MAX, &mut self.budget)?;
            return self.hold_polynomial(power, i128::from(grid.low) * i128::from(count), grid.stride);
        }
        if let Some(int) = source.constant().and_then(Value::int) {
            return Ok(Odds::Constant(Value::Int(int.checked_mul(count as i64).ok_or_else(overflow)?)));
        }
        check_size(1, self.budget.precision().unwrap_or_else(|| power_bits(dist.total(), count)))?;
        self.budget.spend(count.saturating_mul(cost::ADD_DRAW))?;
        let mut total = self.as_number(source)?;
        for _ in 1..count {
            total = self.combine(Operator::Add, &total, source)?;
        }
        Ok(total)
    }

    /// The kept draws are added from the extreme inward.
    pub(crate) fn keep_extreme(
        &mut self,
        source: &Odds,
        extreme: Extreme,
        kept: u64,
        draws: u64,
    ) -> Result<Odds, EvalError> {
        let numbers = self.as_number(source)?;
        let dist = self.list(&numbers)?;
        let kept = kept.min(draws);
        if kept == 0 {
            return Ok(Odds::ZERO);
        } else if dist.len() == 1 || (kept == draws && common_type(&dist).is_some_and(|kind| kind <= Numeric::Ratio)) {
            return self.repeat(&numbers, kept);
        }
        let is_reversed = extreme == Extreme::Lowest;
        let Some((grid, polynomial)) =
            IntGrid::of(&dist).and_then(|grid| Some((grid, grid.polynomial(&dist, is_reversed)?)))
        else {
            let listed = self.list(source)?;
            return self.keep_in_order(&listed, extreme, kept, draws);
        };
        let mut sums = polynomial.keep_highest(kept, draws, &mut self.budget)?;
        if is_reversed {
            sums.0.reverse();
        }
        self.hold_polynomial(sums, i128::from(grid.low) * i128::from(kept), grid.stride)
    }

    /// Walks the outcomes from the extreme. `partial[j]` holds the sums of j better draws, weighted
    /// by the ways to roll them in order.
    fn keep_in_order(
        &mut self,
        dist: &Dist<Value>,
        extreme: Extreme,
        kept: u64,
        draws: u64,
    ) -> Result<Odds, EvalError> {
        check_size(kept, kept_bits(kept, draws, dist.total(), &self.budget))?;
        let mut outcomes: Vec<_> = dist.entries().iter().collect();
        if extreme == Extreme::Highest {
            outcomes.reverse();
        }
        let mut partial: Vec<Vec<(Option<Value>, UBig)>> = vec![Vec::new(); kept as usize];
        partial[0].push((None, UBig::ONE));
        let (mut result, mut worse) = (Mixture::new(), dist.total().clone());
        for (outcome, equal) in outcomes {
            worse -= equal;
            let counts = kept_counts(kept, draws, [equal, &worse, dist.total()], &mut self.budget)?;
            let mut next: Vec<_> = partial.iter().map(|_| Mixture::new()).collect();
            for (better, sums) in partial.iter().enumerate() {
                for (sum, weight) in sums {
                    let (mut sum, mut ways) = (sum.clone(), weight.clone());
                    for (taken, mixture) in next.iter_mut().enumerate().skip(better) {
                        mixture.add(sum.clone(), &ways, &mut self.budget)?;
                        self.budget.spend(cost::KEEP_DRAW)?;
                        ways = ways * equal * (taken + 1) / (taken + 1 - better);
                        sum = Some(match &sum {
                            Some(sum) => arithmetic::binary(Operator::Add, sum, outcome, &mut self.budget)?,
                            None => outcome.int().map_or_else(|| outcome.clone(), Value::Int),
                        });
                    }
                    result.add(sum.unwrap_or(Value::Int(0)), &(weight * &counts[better]), &mut self.budget)?;
                }
            }
            partial = next.into_iter().map(Mixture::into_weights).collect();
            check_size(partial.iter().map(|sums| sums.len() as u64).sum(), power_bits(dist.total(), kept))?;
            for sums in &mut partial {
                sums.sort_by(|a, b| a.0.cmp(&b.0));
            }
        }
        self.finish(result)
    }
}
