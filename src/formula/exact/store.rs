//! Where distributions are made, counted, and remembered by what they were made from.

use std::rc::Rc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::odds::Meter;
use super::{MeteredDist, Odds};
use crate::distribution::budget::{MAX_BYTES, check_size, product_cost, words};
use crate::distribution::{Budget, Dist, Limit, Mixture};
use crate::formula::resolve::tree::{Draw, Query, Redraw};
use crate::formula::value::arithmetic::{Operator, handling_cost};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::Function;
use crate::formula::{DefId, Value};

/// The cache is emptied when it holds this many operands.
const MAX_CACHED: usize = 1 << 20;

/// What was done to the operands of a cached result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    List,
    Truth,
    Branch,
    Binary(Operator),
    Apply(Function),
    Draw(Draw),
    Redraw(Redraw),
    Query(Query),
    /// With the choice of versions, which is 0 for a definition that has none.
    Call(DefId, u32),
}

pub(super) struct Store {
    pub(super) budget: Budget,
    /// By operation, then by operands.
    cache: FxHashMap<Operation, FxHashMap<Box<[Odds]>, Odds>>,
    cached_operands: usize,
    meter: Rc<Meter>,
}

impl Store {
    pub(super) fn new(budget: Budget) -> Self {
        Self { budget, cache: FxHashMap::default(), cached_operands: 0, meter: Rc::default() }
    }

    #[inline]
    pub(super) fn recall(&mut self, operation: Operation, key: &[Odds]) -> Result<Option<Odds>, Limit> {
        let reach = if self.cached_operands > 50_000 { 120 } else { 10 };
        let size: u64 = key.iter().filter_map(Odds::constant).map(handling_cost).sum();
        self.budget.spend(reach + size + 5 * key.len() as u64)?;
        Ok(self.cache.get(&operation).and_then(|results| results.get(key)).cloned())
    }

    pub(super) fn keep(&mut self, operation: Operation, key: &[Odds], result: &Odds) -> Result<(), Limit> {
        self.budget.spend(120 + 20 * key.len() as u64)?;
        if self.cached_operands > MAX_CACHED {
            self.forget();
        }
        self.cached_operands += 1 + key.len();
        self.cache.entry(operation).or_default().insert(key.into(), result.clone());
        Ok(())
    }

    #[inline]
    pub(super) fn remember(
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

    pub(super) fn hold(&mut self, dist: Dist<Value>) -> Result<Odds, EvalError> {
        if dist.len() == 1 {
            return Ok(Odds::Constant(dist.lowest().clone()));
        }
        let bytes = MeteredDist::bytes_of(&dist);
        self.budget.spend(100 + dist.bytes() / 4)?;
        if self.meter.bytes.get() + bytes > MAX_BYTES / 2 {
            self.budget.spend_each(self.cached_operands, 1)?;
            self.forget();
        }
        if self.meter.bytes.get() + bytes > MAX_BYTES {
            return Err(Limit::Memory.into());
        }
        Ok(Odds::Many(MeteredDist::new(dist, &self.meter)))
    }

    pub(super) fn hold_entries(&mut self, entries: Vec<(Value, UBig)>) -> Result<Odds, EvalError> {
        let dist = Dist::from_unsorted(entries, &mut self.budget)?;
        self.hold(dist)
    }

    pub(super) fn finish(&mut self, mixture: Mixture<Value>) -> Result<Odds, EvalError> {
        let dist = mixture.finish(&mut self.budget)?;
        self.hold(dist)
    }

    /// From the weights of false and true.
    pub(super) fn flip(&mut self, [no, yes]: [UBig; 2]) -> Result<Odds, EvalError> {
        self.hold_entries(vec![(Value::Bool(false), no), (Value::Bool(true), yes)])
    }

    /// Every outcome with its weight.
    pub(super) fn list(&mut self, odds: &Odds) -> Result<Rc<MeteredDist>, EvalError> {
        match *odds {
            Odds::Many(ref held) => Ok(held.clone()),
            Odds::Constant(ref value) => {
                self.budget.spend(60)?;
                Ok(MeteredDist::new(Dist::certain(value.clone()), &self.meter))
            }
            Odds::Uniform(low, high) => {
                let listed = self.remember(Operation::List, std::slice::from_ref(odds), |store, _| {
                    check_size(high.abs_diff(low).saturating_add(1), 64)?;
                    store.hold_entries((low..=high).map(|int| (Value::Int(int), UBig::ONE)).collect())
                })?;
                self.list(&listed)
            }
        }
    }

    pub(super) fn mix(&mut self, mixture: &mut Mixture<Value>, odds: &Odds, weight: &UBig) -> Result<(), EvalError> {
        match odds {
            Odds::Constant(value) => {
                self.budget.spend(8 * handling_cost(value))?;
                Ok(mixture.add(value.clone(), weight, &mut self.budget)?)
            }
            _ => {
                let dist = self.list(odds)?;
                self.budget.spend_each(dist.len(), 8 * handling_cost(dist.highest()))?;
                Ok(mixture.add_dist(&dist, weight, &mut self.budget)?)
            }
        }
    }

    pub(super) fn map(
        &mut self,
        odds: &Odds,
        mut change: impl FnMut(&Value, &mut Budget) -> Result<Value, EvalError>,
    ) -> Result<Odds, EvalError> {
        let dist = self.list(odds)?;
        self.budget.spend(3 * dist.pass_cost())?;
        let mut outcomes = Vec::with_capacity(dist.len());
        for outcome in dist.outcomes() {
            let changed = change(outcome, &mut self.budget)?;
            self.budget.spend(8 * handling_cost(&changed))?;
            outcomes.push(changed);
        }
        let changed = dist.relabelled(outcomes, &mut self.budget)?;
        self.hold(changed)
    }

    /// Draws each operand once, and mixes what `then` makes of every combination.
    pub(super) fn each(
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
        let mut mixture = Mixture::new();
        while let Some((values, weight)) = combinations.next(&mut self.budget)? {
            let result = then(self, values)?;
            self.mix(&mut mixture, &result, &weight)?;
        }
        self.finish(mixture)
    }

    pub(super) fn combinations(&mut self, operands: &[Odds]) -> Result<Combinations, EvalError> {
        let dists = operands.iter().map(|odds| self.list(odds)).collect::<Result<Vec<_>, _>>()?;
        let left = dists.iter().fold(1u64, |count, dist| count.saturating_mul(dist.len() as u64));
        let size = dists.iter().map(|dist| words(dist.total())).sum::<u64>().saturating_sub(dists.len() as u64) + 1;
        let step = dists.iter().map(|dist| 8 + product_cost(size, words(dist.total()))).sum();
        if left.saturating_mul(step + 30) > self.budget.left() {
            return Err(Limit::Work.into());
        }
        Ok(Combinations { dists, left, step, values: Vec::new() })
    }
}

/// One outcome from each of some distributions, in every way. The highest come first: a larger
/// count or size tends to have the larger denominator, and a mixture then rescales less.
pub(super) struct Combinations {
    dists: Vec<Rc<MeteredDist>>,
    left: u64,
    step: u64,
    values: Vec<Value>,
}

impl Combinations {
    pub(super) fn next(&mut self, budget: &mut Budget) -> Result<Option<(&[Value], UBig)>, Limit> {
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
