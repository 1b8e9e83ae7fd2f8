//! Sums with so many outcomes, or such long weights, that they are listed only when something
//! needs the list. Their ends and moments follow from those of their terms.

use std::cell::OnceCell;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{Lease, Odds, Store};
use crate::distribution::budget::{bytes, power_bits};
use crate::distribution::cost::store as cost;
use crate::distribution::{Budget, Mixture, fraction};
use crate::formula::Value;
use crate::formula::value::arithmetic::{self, Operator, overflow};
use crate::formula::value::error::EvalError;

/// A sum whose list would be smaller is listed at once.
const LONG_BYTES: u64 = 1 << 16;
/// Sums of sums are listed at this depth, which bounds the native stack.
const MAX_DEPTH: usize = 1000;
const RECIPE_BYTES: u64 = 200;

/// Its terms are ints and ratios, whose moments add up exactly. Under `approx` they may be doubles.
#[derive(Debug)]
pub struct LongSum {
    recipe: Recipe,
    pub(crate) ends: [Value; 2],
    pub(super) has_doubles: bool,
    depth: usize,
    /// The mean, and the mean of the square.
    moments: [OnceCell<RBig>; 2],
    pub(super) memory: Lease,
}

#[derive(Debug)]
enum Recipe {
    Repeat(Odds, u64),
    /// `+`, `-` or `*`.
    Binary(Operator, [Odds; 2]),
    Mix(Vec<(Odds, UBig)>),
}

impl LongSum {
    /// The draw and its count, if this is one draw repeated.
    pub(super) fn repeated(&self) -> Option<(&Odds, u64)> {
        if let Recipe::Repeat(source, count) = &self.recipe { Some((source, *count)) } else { None }
    }
}

fn depth(odds: &Odds) -> usize {
    if let Odds::LongSum(sum) = odds { sum.depth } else { 0 }
}

fn has_doubles(odds: &Odds) -> bool {
    let is_double = |value: &Value| matches!(value, Value::Double(_));
    match odds {
        Odds::Constant(value) => is_double(value),
        Odds::Many(dist) => dist.outcomes().any(is_double),
        Odds::LongSum(sum) => sum.has_doubles,
        Odds::Uniform(..) | Odds::Deferred(_) | Odds::Real(_) | Odds::Endless(_) => false,
    }
}

fn can_be_term(odds: &Odds, budget: &Budget) -> bool {
    let adds_up = |value: &Value| {
        matches!(value, Value::Bool(_) | Value::Int(_) | Value::Ratio(_))
            || (matches!(value, Value::Double(_)) && budget.precision().is_some())
    };
    match odds {
        Odds::Constant(value) => adds_up(value),
        Odds::Uniform(..) => true,
        Odds::Many(dist) => dist.outcomes().all(adds_up),
        Odds::LongSum(sum) => sum.depth < MAX_DEPTH,
        Odds::Deferred(_) | Odds::Real(_) | Odds::Endless(_) => false,
    }
}

fn is_long(odds: &Odds) -> bool {
    if let Odds::Many(dist) = odds { dist.bytes() > LONG_BYTES } else { depth(odds) > 0 }
}

/// How many draws of `term` make up `odds`, if nothing else does.
fn draws_of(odds: &Odds, term: &Odds) -> Option<u64> {
    let repeated = if let Odds::LongSum(sum) = odds { sum.repeated() } else { None };
    match (repeated.unwrap_or((odds, 1)), term) {
        ((Odds::Many(ours), count), Odds::Many(theirs)) => (ours.entries() == theirs.entries()).then_some(count),
        ((source, count), _) => (source == term).then_some(count),
    }
}

/// `None` where the sum is to be listed at once.
pub(super) fn repeat(store: &mut Store, source: &Odds, count: u64) -> Result<Option<Odds>, EvalError> {
    if count < 2 || !source.is_random() || !can_be_term(source, &store.budget) {
        return Ok(None);
    } else if depth(source) == 0 {
        let dist = store.list(source)?;
        let width = dist.lowest().int().zip(dist.highest().int()).map_or(0, |(low, high)| high.abs_diff(low));
        // Two outcomes give one more for each draw, however far apart they are.
        let growth = if dist.len() == 2 { 1 } else { width.max(dist.len() as u64) };
        if bytes(growth.saturating_mul(count), power_bits(dist.total(), count) / 64 + 1) <= LONG_BYTES {
            return Ok(None);
        }
    }
    hold(store, Recipe::Repeat(source.clone(), count)).map(Some)
}

/// `None` where the result is to be listed at once.
pub(super) fn binary(store: &mut Store, operator: Operator, pair: [&Odds; 2]) -> Result<Option<Odds>, EvalError> {
    let [left, right] = pair;
    let is_percentage = |odds: &Odds| matches!(odds, Odds::Constant(Value::Chance(_)));
    let is_sum = matches!(operator, Operator::Add | Operator::Subtract);
    let is_worthwhile = if is_sum && left.is_random() && right.is_random() {
        pair.into_iter().any(is_long)
    } else {
        (is_sum || operator == Operator::Multiply) && depth(left) + depth(right) > 0
    };
    if !is_worthwhile || !pair.into_iter().all(|odds| can_be_term(odds, &store.budget) || is_percentage(odds)) {
        return Ok(None);
    }
    // A fold adds one draw again and again. That stays one `repeat`, however long it goes on.
    if let (Operator::Add, Odds::LongSum(sum)) = (operator, left)
        && right.is_random()
        && !sum.has_doubles
    {
        if let Some(count) = draws_of(left, right) {
            return hold(store, Recipe::Repeat(right.clone(), count + 1)).map(Some);
        } else if let Recipe::Binary(Operator::Add, [first, last]) = &sum.recipe
            && let Some(count) = draws_of(last, right)
        {
            let last = hold(store, Recipe::Repeat(right.clone(), count + 1))?;
            return hold(store, Recipe::Binary(operator, [first.clone(), last])).map(Some);
        }
    }
    hold(store, Recipe::Binary(operator, [left.clone(), right.clone()])).map(Some)
}

/// What a comparison of `odds` with `bound` needs of it.
pub(super) fn capped(store: &mut Store, odds: &Odds, bound: &Odds) -> Result<Odds, EvalError> {
    let repeated = if let Odds::LongSum(sum) = odds { sum.repeated() } else { None };
    match (repeated, bound.constant()) {
        (Some(repeated), Some(bound @ (Value::Int(_) | Value::Ratio(_)))) => store.repeat_up_to(odds, repeated, bound),
        _ => Ok(odds.clone()),
    }
}

/// Some of the parts are long sums, and the others are listed.
pub(super) fn mix(store: &mut Store, parts: Vec<(Odds, UBig)>) -> Result<Odds, EvalError> {
    if parts.iter().all(|(odds, _)| can_be_term(odds, &store.budget)) {
        hold(store, Recipe::Mix(parts))
    } else {
        list_parts(store, &parts)
    }
}

/// The sum of `count` terms that are all the same. A double is rounded at each step.
fn added_up(store: &mut Store, term: &Value, count: u64) -> Result<Value, EvalError> {
    if let Value::Double(_) = term {
        return (1..count)
            .try_fold(term.clone(), |sum, _| arithmetic::binary(Operator::Add, &sum, term, &mut store.budget));
    }
    let count = Value::Int(i64::try_from(count).map_err(|_| overflow())?);
    arithmetic::binary(Operator::Multiply, term, &count, &mut store.budget)
}

fn hold(store: &mut Store, recipe: Recipe) -> Result<Odds, EvalError> {
    let mut reached = Vec::new();
    let terms: Vec<&Odds> = match &recipe {
        Recipe::Repeat(source, count) => {
            for end in store.ends(source)? {
                reached.push(added_up(store, &end, *count)?);
            }
            vec![source]
        }
        Recipe::Binary(operator, [left, right]) => {
            let theirs = store.ends(right)?;
            for ours in store.ends(left)? {
                for theirs in &theirs {
                    reached.push(arithmetic::binary(*operator, &ours, theirs, &mut store.budget)?);
                }
            }
            vec![left, right]
        }
        Recipe::Mix(parts) => {
            for (part, _) in parts {
                reached.extend(store.ends(part)?);
            }
            parts.iter().map(|(part, _)| part).collect()
        }
    };
    store.budget.spend_each(terms.len(), cost::DEFER_TERM)?;
    reached.sort();
    let ends = [reached[0].clone(), reached[reached.len() - 1].clone()];
    if ends[0] == ends[1] {
        return Ok(Odds::Constant(ends[0].clone()));
    }
    let memory = store.lease(RECIPE_BYTES * terms.len() as u64)?;
    let has_doubles = terms.iter().copied().any(has_doubles);
    let depth = 1 + terms.into_iter().map(depth).max().unwrap_or(0);
    Ok(Odds::LongSum(Rc::new(LongSum { recipe, ends, has_doubles, depth, moments: Default::default(), memory })))
}

pub(super) fn list(store: &mut Store, sum: &LongSum) -> Result<Odds, EvalError> {
    match &sum.recipe {
        Recipe::Repeat(source, count) => store.list_repeat(source, *count),
        Recipe::Binary(operator, [left, right]) => {
            let (left, right) = (store.listed(left)?, store.listed(right)?);
            store.combine(*operator, &left, &right)
        }
        Recipe::Mix(parts) => list_parts(store, parts),
    }
}

fn list_parts(store: &mut Store, parts: &[(Odds, UBig)]) -> Result<Odds, EvalError> {
    let mut mixture = Mixture::new();
    for (part, weight) in parts {
        store.mix(&mut mixture, part, weight)?;
    }
    store.finish(mixture)
}

/// The mean of the outcomes, or of their squares.
pub(super) fn moment(store: &mut Store, sum: &LongSum, power: usize) -> Result<RBig, EvalError> {
    if let Some(known) = sum.moments[power - 1].get() {
        return Ok(known.clone());
    }
    let moment = match &sum.recipe {
        Recipe::Repeat(source, count) => {
            let mut per_draw = store.moment(source, power)?;
            if power == 2 {
                let mean = store.moment(source, 1)?;
                let with_others = fraction::product(&mean.sqr(), &RBig::from(count - 1), &mut store.budget)?;
                per_draw = fraction::sum(&per_draw, &with_others, &mut store.budget)?;
            }
            fraction::product(&per_draw, &RBig::from(*count), &mut store.budget)?
        }
        Recipe::Binary(Operator::Multiply, [left, right]) => {
            fraction::product(&store.moment(left, power)?, &store.moment(right, power)?, &mut store.budget)?
        }
        Recipe::Binary(operator, [left, right]) => {
            let sign = if *operator == Operator::Subtract { RBig::NEG_ONE } else { RBig::ONE };
            let (ours, theirs) = (store.moment(left, 1)?, store.moment(right, 1)? * sign);
            if power == 1 {
                fraction::sum(&ours, &theirs, &mut store.budget)?
            } else {
                let squares = fraction::sum(&store.moment(left, 2)?, &store.moment(right, 2)?, &mut store.budget)?;
                let across = fraction::product(&ours, &theirs, &mut store.budget)? * RBig::from(2);
                fraction::sum(&squares, &across, &mut store.budget)?
            }
        }
        Recipe::Mix(parts) => store.moment_of_parts(parts, power)?,
    };
    Ok(sum.moments[power - 1].get_or_init(|| moment).clone())
}
