//! The queries that an endless count answers.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::tail::{FARTHEST, first_where};
use super::{Endless, refuse, with_numbers};
use crate::distribution::{Limit, fraction};
use crate::formula::Value;
use crate::formula::exact::{Odds, Store};
use crate::formula::resolve::tree::Query;
use crate::formula::value::arithmetic::{self, Operator, convert};
use crate::formula::value::error::EvalError;
use crate::formula::value::{Numeric, operand};

/// A rough chance is off by far less than this share of itself, and this much more.
const ROUGH_SHARE: f64 = 1e-11;
const ROUGH_AMOUNT: f64 = 1e-28;

pub(in crate::formula::exact) fn query(
    store: &mut Store,
    query: Query,
    endless: &Endless,
    values: &[Value],
) -> Result<Value, EvalError> {
    match query {
        Query::Lowest | Query::Highest => end(store, endless, query),
        Query::Median => quantile(store, endless, RBig::from_parts(1.into(), 2u8.into())),
        Query::Quantile => quantile(store, endless, operand::chance(&values[0])?),
        Query::Mean => {
            let (kind, mean) = (number_type(store, endless)?, moment(store, endless, false)?);
            convert(&arithmetic::ratio(store.tidy(mean)?, false)?, kind)
        }
        Query::Variance | Query::Stdev => {
            let (kind, mean) = (number_type(store, endless)?, moment(store, endless, false)?);
            let square = moment(store, endless, true)?;
            let variance =
                fraction::sum(&square, &-fraction::product(&mean, &mean, &mut store.budget)?, &mut store.budget)?;
            let variance = arithmetic::ratio(store.tidy(variance)?, false)?;
            if query == Query::Stdev {
                arithmetic::double(libm::sqrt(operand::double(&variance)?))
            } else {
                convert(&variance, kind)
            }
        }
        Query::MeanTries => Err(refuse("`mean_tries`")),
        Query::Chance => Err(refuse("`p`")),
        Query::TriesFor => Err(refuse("`tries_for`")),
    }
}

/// The type of a mean.
pub(super) fn number_type(store: &mut Store, endless: &Endless) -> Result<Numeric, EvalError> {
    let mut kind = Numeric::Ratio;
    for (tail, _) in &endless.tails {
        kind = kind.max(operand::numeric(&tail.value(store, 0)?)?);
    }
    if let Some((listed, _)) = &endless.listed {
        for outcome in store.list(listed)?.outcomes() {
            kind = kind.max(operand::numeric(outcome)?);
        }
    }
    Ok(kind)
}

pub(super) fn moment(store: &mut Store, endless: &Endless, is_squared: bool) -> Result<RBig, EvalError> {
    let mut terms = Vec::new();
    for (tail, weight) in &endless.tails {
        terms.push((tail.moment(store, is_squared)?, weight));
    }
    if let Some((listed, weight)) = &endless.listed {
        terms.push((store.moment(listed, 1 + usize::from(is_squared))?, weight));
    }
    if terms.len() == 1 {
        return Ok(terms.swap_remove(0).0);
    }
    let (budget, mut sum) = (&mut store.budget, RBig::ZERO);
    for (term, weight) in terms {
        sum = fraction::sum(&sum, &fraction::product(&term, &weight.clone().into(), budget)?, budget)?;
    }
    Ok(fraction::product(&sum, &RBig::from_parts(1.into(), endless.total()), budget)?)
}

/// Whatever starts from the lowest outcome needs there to be one.
pub(super) fn require_lowest(endless: &Endless) -> Result<(), EvalError> {
    if endless.tails.iter().all(|(tail, _)| !tail.is_falling()) {
        return Ok(());
    }
    Err(EvalError::new("this subtracts a count that has no highest outcome, so it has no lowest one")
        .help("hold it up as in `max(0, 100 - count)`, compare it with a number, or ask for its `mean`"))
}

/// The `Lowest` or the `Highest` outcome.
fn end(store: &mut Store, endless: &Endless, query: Query) -> Result<Value, EvalError> {
    if query == Query::Lowest {
        require_lowest(endless)?;
    } else if !endless.tails.iter().all(|(tail, _)| tail.is_falling()) {
        return Err(refuse("`highest`"));
    }
    number_type(store, endless)?;
    let mut values = Vec::new();
    for (tail, _) in &endless.tails {
        let steps = tail.fewest_steps(store)?;
        values.push(tail.value(store, steps)?);
    }
    if let Some((listed, _)) = &endless.listed {
        values.extend(store.ends(listed)?);
    }
    let end = values.into_iter().reduce(if query == Query::Lowest { Value::min } else { Value::max });
    Ok(end.expect("an endless count has a tail"))
}

pub(super) fn quantile(store: &mut Store, endless: &Endless, share: RBig) -> Result<Value, EvalError> {
    require_lowest(endless)?;
    if share.is_zero() {
        return end(store, endless, Query::Lowest);
    } else if share.is_one() {
        return Err(refuse("`quantile` at 100%"));
    }
    number_type(store, endless)?;
    let allowed = RBig::ONE - store.quantile_share(share);
    // The answer is the first value of some part that leaves no more than `allowed` above it.
    let mut best: Option<Value> = None;
    if let Some((listed, _)) = &endless.listed {
        let dist = store.list(listed)?;
        let at = first_where(|at| match dist.entries().get(at as usize) {
            Some((value, _)) => leaves_at_most(store, endless, value, &allowed),
            None => Ok(true),
        })?;
        best = dist.entries().get(at as usize).map(|(value, _)| value.clone());
    }
    for (tail, _) in &endless.tails {
        let end = best.as_ref().map_or(Ok(FARTHEST), |best| tail.first_past(store, Operator::AtLeast, best))?;
        let mut is_enough = |steps| {
            let value = tail.value(store, steps)?;
            leaves_at_most(store, endless, &value, &allowed)
        };
        if end == 0 || (end < FARTHEST && !is_enough(end - 1)?) {
            continue;
        }
        let steps = first_where(|steps| Ok(steps >= end || is_enough(steps)?))?;
        if steps < FARTHEST {
            best = Some(tail.value(store, steps)?);
        }
    }
    best.ok_or_else(|| Limit::NumberSize.into())
}

/// Whether the chance of an outcome above `value` is at most `allowed`. Rough chances with a
/// known error settle that, and only a near tie takes the exact ones, which can be very long.
fn leaves_at_most(store: &mut Store, endless: &Endless, value: &Value, allowed: &RBig) -> Result<bool, EvalError> {
    let total = endless.total();
    let share = |weight: &UBig| dashu_ratio::Relaxed::from_parts(weight.clone().into(), total.clone()).to_f64().value();
    let mut rough = 0.0;
    for (tail, weight) in &endless.tails {
        let steps = tail.first_past(store, Operator::Greater, value)?;
        rough += share(weight) * tail.ask(store, |count, chain, budget| count.rough_chance(chain, steps, budget))?;
    }
    if let Some((listed, weight)) = &endless.listed {
        let above = store.binary(Operator::Greater, listed.clone(), Odds::Constant(value.clone()))?;
        rough += share(weight) * chance_of(store, &above)?.to_f64().value();
    }
    let limit = allowed.to_f64().value();
    if (rough - limit).abs() > ROUGH_SHARE * limit + ROUGH_AMOUNT {
        return Ok(rough < limit);
    }
    let above = with_numbers(store, Operator::Greater, endless, &Odds::Constant(value.clone()))?;
    Ok(chance_of(store, &above)? <= *allowed)
}

fn chance_of(store: &mut Store, truth: &Odds) -> Result<RBig, EvalError> {
    let dist = store.list(truth)?;
    Ok(dist.chance(dist.weight_where(|value| *value == Value::Bool(true)), &mut store.budget)?)
}
