//! The first outcomes of an endless count, for a chart or a table.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Endless;
use super::queries::{quantile, require_lowest};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::{bits, gcd_cost, words};
use crate::distribution::chain::ROUGH_PRECISION;
use crate::distribution::cost::evaluator as cost;
use crate::distribution::{Budget, fraction};
use crate::formula::Value;
use crate::formula::exact::Store;
use crate::formula::exact::{Evaluator, Odds};
use crate::formula::value::arithmetic::{Operator, compare};
use crate::formula::value::error::{At, EvalError};

/// Exact chances are given where finding them takes no more steps than this, and none is longer than this.
const MOST_EXACT_STEPS: u64 = 30_000_000;
const MOST_EXACT_BITS: u64 = 8_000;

pub struct EndlessHead {
    /// Ascending, each with its chance.
    pub outcomes: Vec<(Value, RBig)>,
    /// The chance of anything higher.
    pub rest: RBig,
    /// If not, the chances are within 1e-30.
    pub is_exact: bool,
}

impl Evaluator<'_> {
    /// The outcomes that make up 99.9%. `None` unless `odds` is endless.
    pub fn endless_head(&mut self, odds: &Odds, span: Span) -> Result<Option<EndlessHead>, Diagnostic> {
        let Odds::Endless(endless) = odds else { return Ok(None) };
        let last = quantile(&mut self.store, endless, RBig::from_parts(999.into(), 1000u16.into())).at(span)?;
        self.endless_head_to(odds, &last, span)
    }

    /// The outcomes up to `last`. `None` unless `odds` is endless.
    pub fn endless_head_to(
        &mut self,
        odds: &Odds,
        last: &Value,
        span: Span,
    ) -> Result<Option<EndlessHead>, Diagnostic> {
        let Odds::Endless(endless) = odds else { return Ok(None) };
        head(&mut self.store, endless, last).map(Some).at(span)
    }
}

fn head(store: &mut Store, endless: &Endless, last: &Value) -> Result<EndlessHead, EvalError> {
    require_lowest(endless)?;
    let mut head = EndlessHead { outcomes: Vec::new(), rest: RBig::ZERO, is_exact: store.budget.precision().is_none() };
    let mut chances: BTreeMap<Value, (Value, RBig)> = BTreeMap::new();
    let total = endless.total();
    let mut add = |store: &mut Store, value: Option<Value>, weight: UBig, whole: &UBig| {
        store.budget.spend(cost::HEAD_OUTCOME + gcd_cost(words(&weight), words(whole)))?;
        let sum = match value {
            Some(value) => &mut chances.entry(value.canonical()).or_insert((value, RBig::ZERO)).1,
            None => &mut head.rest,
        };
        let chance = RBig::from_parts(weight.into(), whole.clone());
        *sum = if sum.is_zero() { chance } else { fraction::sum(sum, &chance, &mut store.budget)? };
        Ok::<_, EvalError>(())
    };
    for (tail, share) in &endless.tails {
        let end = tail.first_past(store, Operator::Greater, last)?;
        let exact = tail.ask(store, |count, chain, budget| {
            let mut trial = Budget::new(MOST_EXACT_STEPS / endless.tails.len() as u64);
            let granted = trial.left();
            let weights = head.is_exact.then(|| count.head(chain, end, None, &mut trial).ok()).flatten();
            budget.spend(granted - trial.left())?;
            Ok(weights.filter(|weights| weights.iter().all(|weight| bits(weight) <= MOST_EXACT_BITS)))
        })?;
        head.is_exact &= exact.is_some();
        let mut weights = match exact {
            Some(weights) => weights,
            None => tail.ask(store, |count, chain, budget| count.head(chain, end, Some(ROUGH_PRECISION), budget))?,
        };
        let whole = weights.iter().sum::<UBig>() * &total;
        add(store, None, weights.pop().unwrap_or_default() * share, &whole)?;
        for (steps, weight) in (0..).zip(weights).filter(|(_, weight)| !weight.is_zero()) {
            let value = tail.value(store, steps)?;
            add(store, Some(value), weight * share, &whole)?;
        }
    }
    if let Some((listed, share)) = &endless.listed {
        let dist = store.list(listed)?;
        let whole = dist.total() * &total;
        for (value, weight) in dist.entries() {
            add(store, compare(value, last)?.is_le().then(|| value.clone()), weight * share, &whole)?;
        }
    }
    head.outcomes = chances.into_values().collect();
    Ok(head)
}
