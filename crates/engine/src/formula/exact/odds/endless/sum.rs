//! The sum of independent endless counts, which is one more count.
//!
//! Its mean and variance are those of its terms, added up. For any other question it needs a chain, which is made
//! only then: the terms' chains, one after another. A step of that chain is the largest unit that divides every term.

use std::rc::Rc;

use dashu_ratio::RBig;

use super::queries::moment;
use super::{Endless, Tail};
use crate::diagnostic::Cause;
use crate::distribution::budget::gcd_cost;
use crate::distribution::chain::{Chain, ChainSeries, Onward, Start};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::{Limit, fraction};
use crate::formula::Value;
use crate::formula::exact::{Odds, Store};
use crate::formula::value::arithmetic::{Operator, convert};
use crate::formula::value::error::EvalError;
use crate::formula::value::{Numeric, operand};

/// A sum that is scaled, or is one branch of a condition, lies inside the next sum. That takes native stack.
const MOST_NESTED: usize = 128;

#[derive(Debug)]
pub(super) struct CountSum {
    /// Each with the number of times that it is drawn.
    terms: Vec<(Rc<Endless>, u64)>,
    /// A number that is added to them.
    shift: RBig,
    pub(super) ladder: Ladder,
}

/// Where the outcomes of a count lie: at `base`, and at whole numbers of `unit` beyond it.
#[derive(Clone, Debug)]
pub(super) struct Ladder {
    base: RBig,
    unit: RBig,
    /// The narrowest and the widest type of an outcome.
    pub(super) types: (Numeric, Numeric),
    /// Not where the outcomes go on in both directions, nor where each addition is rounded.
    pub(super) is_climbed: bool,
    nesting: usize,
}

impl Ladder {
    fn of(store: &mut Store, count: &Endless) -> Result<Self, EvalError> {
        let mut ladder = Self::of_tail(store, &count.tails[0].0)?;
        for (tail, _) in &count.tails[1..] {
            let other = Self::of_tail(store, tail)?;
            ladder.share_unit(store, &other)?;
            ladder.add_rung(store, other.base, other.types)?;
        }
        if let Some((listed, _)) = &count.listed {
            for outcome in store.list(listed)?.outcomes() {
                let kind = operand::numeric(outcome)?;
                ladder.add_rung(store, operand::exact(outcome)?, (kind, kind))?;
            }
        }
        Ok(ladder)
    }

    fn of_tail(store: &mut Store, tail: &Tail) -> Result<Self, EvalError> {
        let (unit, base) = tail.factor_and_shift(store)?;
        let kind = operand::numeric(&tail.value(store, 0)?)?;
        let nesting = tail.sum().map_or(0, |sum| sum.ladder.nesting);
        let narrowest = if tail.may_be_int { Numeric::Int } else { kind };
        Ok(Self { base, unit, types: (narrowest, kind), is_climbed: tail.is_ordered(), nesting })
    }

    fn share_unit(&mut self, store: &mut Store, other: &Self) -> Result<(), Limit> {
        self.is_climbed &= other.is_climbed && self.unit.sign() == other.unit.sign();
        self.nesting = self.nesting.max(other.nesting);
        self.divide(store, &other.unit)
    }

    fn add_rung(&mut self, store: &mut Store, at: RBig, types: (Numeric, Numeric)) -> Result<(), Limit> {
        self.types = (self.types.0.min(types.0), self.types.1.max(types.1));
        let distance = fraction::sum(&at, &-&self.base, &mut store.budget)?;
        if !distance.is_zero() && distance.sign() != self.unit.sign() {
            self.base = at;
        }
        self.divide(store, &distance)
    }

    /// Makes the unit one that also divides a distance.
    fn divide(&mut self, store: &mut Store, distance: &RBig) -> Result<(), Limit> {
        store.budget.spend(3 * gcd_cost(fraction::size(&self.unit), fraction::size(distance)))?;
        let times = distance / &self.unit;
        self.unit /= RBig::from(times.denominator().clone());
        Ok(())
    }

    /// How many units lie in a distance.
    fn steps(&self, distance: RBig) -> Result<u64, Limit> {
        u64::try_from((distance / &self.unit).numerator()).map_err(|_| Limit::Memory)
    }
}

/// The sum of some counts, each drawn a number of times above 0.
pub(super) fn add(store: &mut Store, counts: &[(&Rc<Endless>, u64)]) -> Result<Odds, EvalError> {
    let (mut terms, mut shift, mut whole) = (Vec::new(), RBig::ZERO, None::<Ladder>);
    for &(count, draws) in counts {
        let mut ladder = Ladder::of(store, count)?;
        let inner = if let ([(tail, _)], None) = (&count.tails[..], &count.listed) { tail.sum() } else { None };
        match inner.filter(|inner| draws == 1 && inner.ladder.unit == ladder.unit) {
            Some(inner) => {
                terms.extend(inner.terms.iter().cloned());
                shift = fraction::sum(&shift, &(&inner.shift + &ladder.base - &inner.ladder.base), &mut store.budget)?;
            }
            None => {
                ladder.nesting += 1;
                terms.push((count.clone(), draws));
            }
        }
        ladder.base = fraction::product(&ladder.base, &draws.into(), &mut store.budget)?;
        if let Some(before) = &whole {
            ladder.share_unit(store, before)?;
            ladder.base = fraction::sum(&ladder.base, &before.base, &mut store.budget)?;
            ladder.types = (ladder.types.0.max(before.types.0), ladder.types.1.max(before.types.1));
        }
        whole = Some(ladder);
    }
    let Some(mut ladder) = whole else { return Ok(Odds::ZERO) };
    if ladder.nesting > MOST_NESTED {
        return Err(EvalError::new(format!("this passes the limit of {MOST_NESTED} sums of counts inside each other"))
            .help("add them in one `sum`, with any condition inside its term: `sum(c ? count : 0 for …)`")
            .with_cause(Cause::SizeLimit));
    }
    store.budget.spend_each(terms.len(), cost::COMPARE_TAILS)?;
    let kind = ladder.types.1;
    ladder.is_climbed &= kind <= Numeric::Ratio;
    if !ladder.is_climbed {
        (ladder.base, ladder.unit) = (RBig::ZERO, RBig::ONE);
    }
    let typed = |number: &RBig| convert(&Value::ratio(number.clone()), kind);
    let changes = vec![(Operator::Multiply, typed(&ladder.unit)?), (Operator::Add, typed(&ladder.base)?)];
    let tail = Tail::of_sum(store, CountSum { terms, shift, ladder }, changes)?;
    Endless::of(store, tail).map(Odds::Endless)
}

impl CountSum {
    pub(super) fn bytes(&self) -> u64 {
        200 + 16 * self.terms.len() as u64
    }

    /// The mean of the number of steps, or of its square.
    pub(super) fn moment(&self, store: &mut Store, is_squared: bool) -> Result<RBig, EvalError> {
        let (mut mean, mut variance) = (&self.shift - &self.ladder.base, RBig::ZERO);
        for (count, draws) in &self.terms {
            let (own, draws) = (moment(store, count, false)?, RBig::from(*draws));
            let square = is_squared.then(|| moment(store, count, true)).transpose()?;
            let budget = &mut store.budget;
            mean = fraction::sum(&mean, &fraction::product(&own, &draws, budget)?, budget)?;
            if let Some(square) = square {
                let spread = fraction::sum(&square, &-fraction::product(&own, &own, budget)?, budget)?;
                variance = fraction::sum(&variance, &fraction::product(&spread, &draws, budget)?, budget)?;
            }
        }
        let (budget, per_unit) = (&mut store.budget, RBig::ONE / &self.ladder.unit);
        if !is_squared {
            return Ok(fraction::product(&mean, &per_unit, budget)?);
        }
        let square = fraction::sum(&variance, &fraction::product(&mean, &mean, budget)?, budget)?;
        Ok(fraction::product(&square, &per_unit.sqr(), budget)?)
    }

    pub(super) fn chain(&self, store: &mut Store) -> Result<(Chain, Start), EvalError> {
        let (mut series, mut onward) = (ChainSeries::default(), Onward::end());
        for (count, draws) in &self.terms {
            let base = Ladder::of(store, count)?.base;
            for _ in 0..*draws {
                onward = self.put_before(store, &mut series, (count, &base), &onward)?;
            }
        }
        Ok(series.finish(&onward, &mut store.budget)?)
    }

    /// One draw of a term, less its own `base`.
    fn put_before(
        &self,
        store: &mut Store,
        series: &mut ChainSeries,
        (count, base): (&Endless, &RBig),
        after: &Onward,
    ) -> Result<Onward, EvalError> {
        let (mut first, total) = (Onward::default(), count.total());
        for (tail, weight) in &count.tails {
            let (factor, shift) = tail.factor_and_shift(store)?;
            let stretch = self.ladder.steps(factor)?;
            let run = tail
                .ask(store, |steps, chain, budget| series.put_before((chain, steps.start()), stretch, after, budget))?;
            let run = series.wait(self.ladder.steps(shift - base)?, run, &mut store.budget)?;
            first.include(&run, &RBig::from_parts(weight.clone().into(), total.clone()), &mut store.budget)?;
        }
        let Some((listed, share)) = &count.listed else { return Ok(first) };
        let outcomes = store.list(listed)?;
        let (mut entries, whole) = (Vec::from_iter(outcomes.entries()), outcomes.total() * total);
        if self.ladder.unit < RBig::ZERO {
            entries.reverse();
        }
        // Each outcome waits for as long as it lies beyond the one before, and then as that one does.
        let (mut run, mut reached) = (after.clone(), base.clone());
        for (outcome, weight) in entries {
            let at = operand::exact(outcome)?;
            run = series.wait(self.ladder.steps(&at - reached)?, run, &mut store.budget)?;
            first.include(&run, &RBig::from_parts((weight * share).into(), whole.clone()), &mut store.budget)?;
            reached = at;
        }
        Ok(first)
    }
}
