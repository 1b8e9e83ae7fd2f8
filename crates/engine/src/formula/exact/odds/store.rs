//! Where distributions are made, counted, and remembered by what they were made from.

use std::rc::Rc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::memory::Meter;
use super::{Blend, Lease, MeteredDist, Odds};
use crate::distribution::budget::{MAX_BYTES, product_cost, words};
use crate::distribution::cost::store as cost;
use crate::distribution::{Budget, Dist, Limit, Mixture};
use crate::formula::exact::approx::Accuracy;
use crate::formula::exact::call_log::CallRecorder;
use crate::formula::resolve::tree::{Draw, Query, Redraw};
use crate::formula::value::arithmetic::{Operator, handling_cost};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::Function;
use crate::formula::{DefId, Value};

/// The cache is emptied when it holds this many operands.
const MAX_CACHED: usize = 1 << 20;

/// What was done to the operands of a cached result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    List,
    /// A long sum, listed up to so many places.
    Capped(u64),
    Truth,
    Branch,
    Binary(Operator),
    Apply(Function),
    Draw(Draw),
    Redraw(Redraw),
    Query(Query),
    /// With the id of the `World`, or 0 where the result is the same in all.
    Call(DefId, u32),
    /// A part of a tree, by its fingerprint, with the id of the `World`.
    Part(u64, u32),
}

/// By operands.
type Results = FxHashMap<Box<[Odds]>, Odds>;

pub(crate) struct Store {
    pub(crate) budget: Budget,
    pub(crate) accuracy: Accuracy,
    pub(crate) recorder: Option<Box<CallRecorder>>,
    /// By operation and precision. A result that met an `approx` is kept under its precision, so
    /// an exact evaluation never finds it.
    cache: FxHashMap<(Operation, Option<u64>), Results>,
    cached_operands: usize,
    meter: Rc<Meter>,
}

impl Store {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            budget,
            accuracy: Accuracy::default(),
            recorder: None,
            cache: FxHashMap::default(),
            cached_operands: 0,
            meter: Rc::default(),
        }
    }

    #[inline]
    pub(crate) fn recall(&mut self, operation: Operation, key: &[Odds]) -> Result<Option<Odds>, Limit> {
        let size: u64 = key.iter().filter_map(Odds::constant).map(handling_cost).sum();
        self.budget.spend(cost::recall(self.cached_operands) + size + cost::KEY_OPERAND * key.len() as u64)?;
        Ok(self.cache.get(&(operation, self.budget.precision())).and_then(|results| results.get(key)).cloned())
    }

    pub(crate) fn keep(&mut self, operation: Operation, key: &[Odds], result: &Odds) -> Result<(), Limit> {
        self.budget.spend(cost::KEEP + cost::KEEP_OPERAND * key.len() as u64)?;
        if self.cached_operands > MAX_CACHED {
            self.forget();
        }
        self.cached_operands += 1 + key.len();
        self.cache.entry((operation, self.budget.precision())).or_default().insert(key.into(), result.clone());
        Ok(())
    }

    #[inline]
    pub(crate) fn remember(
        &mut self,
        operation: Operation,
        key: &[Odds],
        compute: impl FnOnce(&mut Self, &[Odds]) -> Result<Odds, EvalError>,
    ) -> Result<Odds, EvalError> {
        if let Some(known) = self.recall(operation, key)? {
            return Ok(known);
        }
        let result = compute(self, key)?;
        self.keep(operation, key, &result)?;
        Ok(result)
    }

    fn forget(&mut self) {
        self.cache.clear();
        self.cached_operands = 0;
    }

    pub(crate) fn hold(&mut self, dist: Dist<Value>) -> Result<Odds, EvalError> {
        if dist.len() == 1 {
            return Ok(Odds::Constant(dist.lowest().clone()));
        }
        let bytes = MeteredDist::bytes_of(&dist);
        self.budget.spend(cost::HOLD + dist.bytes() / cost::HELD_BYTES)?;
        self.make_room(bytes)?;
        Ok(Odds::Many(MeteredDist::new(dist, &self.meter)))
    }

    pub(crate) fn lease(&mut self, bytes: u64) -> Result<Lease, Limit> {
        self.make_room(bytes)?;
        let mut lease = Lease::empty(&self.meter);
        lease.resize(bytes).map(|()| lease)
    }

    fn make_room(&mut self, bytes: u64) -> Result<(), Limit> {
        if self.meter.bytes.get().saturating_add(bytes) > MAX_BYTES / 2 {
            self.budget.spend_each(self.cached_operands, 1)?;
            self.forget();
        }
        if self.meter.bytes.get().saturating_add(bytes) > MAX_BYTES { Err(Limit::Memory) } else { Ok(()) }
    }

    pub(crate) fn hold_entries(&mut self, entries: Vec<(Value, UBig)>) -> Result<Odds, EvalError> {
        let dist = Dist::from_unsorted(entries, &mut self.budget)?;
        self.hold(dist)
    }

    pub(crate) fn finish(&mut self, mixture: Mixture<Value>) -> Result<Odds, EvalError> {
        let dist = mixture.finish(&mut self.budget)?;
        self.hold(dist)
    }

    /// From the weights of false and true.
    pub(crate) fn flip(&mut self, [no, yes]: [UBig; 2]) -> Result<Odds, EvalError> {
        self.hold_entries(vec![(Value::Bool(false), no), (Value::Bool(true), yes)])
    }

    /// Every outcome with its weight.
    pub(crate) fn list(&mut self, odds: &Odds) -> Result<Rc<MeteredDist>, EvalError> {
        if let Odds::Many(held) = odds {
            Ok(held.clone())
        } else if let Odds::Constant(value) = odds {
            self.budget.spend(cost::LIST_CONSTANT)?;
            Ok(MeteredDist::new(Dist::certain(value.clone()), &self.meter))
        } else {
            let listed = self.listed(odds)?;
            self.list(&listed)
        }
    }

    pub(crate) fn mix(&mut self, mixture: &mut Mixture<Value>, odds: &Odds, weight: &UBig) -> Result<(), EvalError> {
        if let Odds::Constant(value) = odds {
            self.budget.spend(cost::HANDLINGS * handling_cost(value))?;
            Ok(mixture.add(value.clone(), weight, &mut self.budget)?)
        } else {
            let dist = self.list(odds)?;
            self.budget.spend_each(dist.len(), cost::HANDLINGS * handling_cost(dist.highest()))?;
            Ok(mixture.add_dist(&dist, weight, &mut self.budget)?)
        }
    }

    pub(crate) fn map(
        &mut self,
        odds: &Odds,
        mut change: impl FnMut(&Value, &mut Budget) -> Result<Value, EvalError>,
    ) -> Result<Odds, EvalError> {
        if let Odds::Deferred(deferred) = odds
            && let Some(mapped) = deferred.map(self, &mut change)?
        {
            return Ok(mapped);
        }
        let dist = self.list(odds)?;
        self.budget.spend(3 * dist.pass_cost())?;
        let mut outcomes = Vec::with_capacity(dist.len());
        for outcome in dist.outcomes() {
            let changed = change(outcome, &mut self.budget)?;
            self.budget.spend(cost::HANDLINGS * handling_cost(&changed))?;
            outcomes.push(changed);
        }
        let changed = dist.relabelled(outcomes, &mut self.budget)?;
        self.hold(changed)
    }

    /// Draws each operand once, and mixes what `then` makes of every combination.
    pub(crate) fn each(
        &mut self,
        operands: &[Odds],
        mut then: impl FnMut(&mut Self, &[Value]) -> Result<Odds, EvalError>,
    ) -> Result<Odds, EvalError> {
        if let Some(values) =
            operands.iter().map(|odds| odds.constant().cloned()).collect::<Option<smallvec::SmallVec<[_; 4]>>>()
        {
            return then(self, &values);
        }
        let mut combinations = self.combinations(operands)?;
        let mut blend = Blend::new();
        while let Some((values, weight)) = combinations.next(&mut self.budget)? {
            let result = then(self, values)?;
            blend.add(self, &result, &weight)?;
        }
        blend.finish(self)
    }

    pub(crate) fn combinations(&mut self, operands: &[Odds]) -> Result<Combinations, EvalError> {
        let dists = operands.iter().map(|odds| self.list(odds)).collect::<Result<Vec<_>, _>>()?;
        let left = dists.iter().fold(1u64, |count, dist| count.saturating_mul(dist.len() as u64));
        let size = dists.iter().map(|dist| words(dist.total())).sum::<u64>().saturating_sub(dists.len() as u64) + 1;
        let step = dists.iter().map(|dist| cost::COMBINED_OPERAND + product_cost(size, words(dist.total()))).sum();
        if left.saturating_mul(step + cost::LEAST_USE) > self.budget.left() {
            return Err(Limit::Work.into());
        }
        Ok(Combinations { dists, left, step, values: Vec::new() })
    }
}

/// One outcome from each of some distributions, in every way. The highest come first: a larger
/// count or size tends to have the larger denominator, and a mixture then rescales less.
pub(crate) struct Combinations {
    dists: Vec<Rc<MeteredDist>>,
    left: u64,
    step: u64,
    values: Vec<Value>,
}

impl Combinations {
    pub(crate) fn next(&mut self, budget: &mut Budget) -> Result<Option<(&[Value], UBig)>, Limit> {
        if self.left == 0 {
            return Ok(None);
        }
        budget.spend(self.step)?;
        self.left -= 1;
        self.values.clear();
        let (mut code, mut weight) = (self.left, UBig::ONE);
        for dist in &self.dists {
            let (value, own) = &dist.entries()[(code % dist.len() as u64) as usize];
            code /= dist.len() as u64;
            self.values.push(value.clone());
            weight *= own;
        }
        Ok(Some((&self.values, weight)))
    }
}
