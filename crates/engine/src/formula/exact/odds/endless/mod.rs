//! Counts that have no highest outcome: `steps` of a loop whose states recur, and `tries`.
//!
//! Such a count cannot be listed, so it is kept as the chain that it counts the steps of. Any
//! question that bounds it is answered by stepping that far, and a mean by solving the chain.

mod head;
mod queries;
mod sum;
mod tail;

use std::rc::Rc;

use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;

pub(in crate::formula::exact) use self::queries::query;
pub(in crate::formula::exact) use self::tail::Tail;
use super::{Blend, Lease, Odds, Store};
use crate::distribution::chain::{Start, State};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::fraction::{self, whole_weights};
use crate::formula::Value;
use crate::formula::exact::loops::{Deferred, Graph, SharedGraph};
use crate::formula::value::arithmetic::{self, Operator, compare};
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::{Numeric, operand};

/// One of several counts, or else an ordinary outcome, by weight.
#[derive(Debug)]
pub struct Endless {
    pub(in crate::formula::exact) tails: Vec<(Tail, UBig)>,
    pub(in crate::formula::exact) listed: Option<(Odds, UBig)>,
    memory: Lease,
}

impl Endless {
    fn new(store: &mut Store, tails: Vec<(Tail, UBig)>, listed: Option<(Odds, UBig)>) -> Result<Rc<Self>, EvalError> {
        let bytes = tails.iter().map(|(tail, weight)| tail.bytes(weight)).sum();
        store.budget.spend(bytes)?;
        Ok(Rc::new(Self { tails, listed, memory: store.lease(bytes)? }))
    }

    pub(in crate::formula::exact) fn of(store: &mut Store, tail: Tail) -> Result<Rc<Self>, EvalError> {
        Self::new(store, vec![(tail, UBig::ONE)], None)
    }

    pub(in crate::formula::exact) fn id(&self) -> u64 {
        self.memory.id()
    }

    pub(in crate::formula::exact) fn total(&self) -> UBig {
        let listed = self.listed.iter().map(|(_, weight)| weight);
        self.tails.iter().map(|(_, weight)| weight).chain(listed).sum()
    }
}

/// The error for an operation, such as "`sqrt`", that an endless count does not take.
pub(in crate::formula::exact) fn refuse(operation: &str) -> EvalError {
    EvalError::new(format!("{operation} cannot take a count that has no highest outcome")).help(
        "compare it with a number, cap it as in `min(count, 100)`, shift it, scale it or add another to it, \
         or ask for its `mean`, `variance`, `stdev`, `median`, `quantile` or `lowest`",
    )
}

/// The number of steps of a run, in a sorted graph.
pub(in crate::formula::exact) fn steps(
    store: &mut Store,
    graph: &SharedGraph,
    start: Start,
) -> Result<Odds, EvalError> {
    let has_cycle = graph.borrow_mut().reach(&start, &mut store.budget)?.has_cycle;
    let tail = Tail::new(store, graph, start)?;
    if !has_cycle && let Some(only) = tail.only_outcome(store)? {
        return Ok(Odds::Constant(only));
    }
    let count = Endless::of(store, tail)?;
    Ok(if has_cycle { Odds::Endless(count) } else { Deferred::steps(count) })
}

/// The outcomes of a count that does have a highest one.
pub(in crate::formula::exact) fn list_bounded(store: &mut Store, count: &Endless) -> Result<Odds, EvalError> {
    count.tails[0].0.list_below(store, u64::MAX, None)
}

/// `tries(source, total)`: a loop whose state is the sum so far.
pub(in crate::formula::exact) fn tries(store: &mut Store, source: &Odds, total: &Value) -> Result<Odds, EvalError> {
    if !operand::is_goal(total)? {
        return Ok(Odds::ZERO);
    }
    let numbers = store.as_number(source)?;
    let gains = store.list_for(&numbers, "`tries`")?;
    if compare(gains.lowest(), &Value::Int(0))?.is_lt() {
        let message = format!("without a limit a try cannot count below 0, but one gives {}", quote(gains.lowest()));
        return Err(EvalError::new(message).help("give a limit, as in `tries(e, total, 100)`, or use `steps`"));
    }
    let shared = Graph::new(store)?;
    let (mut graph, budget) = (shared.borrow_mut(), &mut store.budget);
    let start = graph.start(&[(Value::Int(0), UBig::ONE)], budget)?;
    let reached = graph.number(&Value::Bool(true), budget)?;
    graph.explore(reached, &[], &UBig::ONE, "sum")?;
    let mut moves: Vec<(State, UBig)> = Vec::new();
    for state in (0..).filter(|&state| state != reached) {
        if state as usize == graph.len() {
            break;
        }
        moves.clear();
        for (gain, weight) in gains.entries() {
            budget.spend(cost::MOVE)?;
            let sum = arithmetic::binary(Operator::Add, graph.value(state), gain, budget)?;
            let to = if compare(&sum, total)?.is_ge() { reached } else { graph.number(&sum, budget)? };
            match moves.last_mut() {
                Some(last) if last.0 == to => last.1 += weight,
                _ => moves.push((to, weight.clone())),
            }
        }
        graph.explore(state, &moves, &UBig::ZERO, "sum").map_err(|error| error.help("use a smaller total"))?;
    }
    if let Some(stuck) = graph.chain.sort(budget)? {
        let message = format!("the sum sticks at {}, so the total is never reached", quote(graph.value(stuck)));
        return Err(EvalError::new(message).help("give a limit, as in `tries(e, total, 100)`"));
    }
    drop(graph);
    steps(store, &shared, start)
}

/// One of the parts at least is endless.
pub(in crate::formula::exact) fn mix(store: &mut Store, parts: Vec<(Odds, UBig)>) -> Result<Odds, EvalError> {
    let mut tails: Vec<(Tail, RBig)> = Vec::new();
    let mut listed: Vec<(Odds, RBig)> = Vec::new();
    for (odds, weight) in parts {
        let Odds::Endless(endless) = &odds else {
            if !odds.can_list() {
                return Err(refuse("a choice that may give a real number"));
            }
            listed.push((odds, weight.into()));
            continue;
        };
        let share = RBig::from_parts(weight.into(), endless.total());
        for (tail, own) in &endless.tails {
            store.budget.spend_each(tails.len(), cost::COMPARE_TAILS)?;
            let own = fraction::product(&share, &own.clone().into(), &mut store.budget)?;
            match tails.iter_mut().find(|(known, _)| known == tail) {
                Some((_, sum)) => *sum = fraction::sum(sum, &own, &mut store.budget)?,
                None => tails.push((tail.clone(), own)),
            }
        }
        if let Some((odds, own)) = &endless.listed {
            listed.push((odds.clone(), fraction::product(&share, &own.clone().into(), &mut store.budget)?));
        }
    }
    let shares = tails.iter().map(|(_, share)| share).chain(listed.iter().map(|(_, share)| share));
    let mut weights = whole_weights(shares, &mut store.budget)?;
    let listed_weights = weights.split_off(tails.len());
    let listed_weight: UBig = listed_weights.iter().sum();
    let listed = match listed.is_empty() {
        true => None,
        false => Some((store.blend(listed.into_iter().map(|(odds, _)| odds).zip(listed_weights))?, listed_weight)),
    };
    Endless::new(store, tails.into_iter().map(|(tail, _)| tail).zip(weights).collect(), listed).map(Odds::Endless)
}

/// The same comparison, or other operator, with its sides exchanged. `None` if there is no such.
pub(in crate::formula::exact) fn mirrored(operator: Operator) -> Option<Operator> {
    match operator {
        Operator::Less => Some(Operator::Greater),
        Operator::AtMost => Some(Operator::AtLeast),
        Operator::Greater => Some(Operator::Less),
        Operator::AtLeast => Some(Operator::AtMost),
        Operator::Equal | Operator::Unequal | Operator::Add | Operator::Multiply => Some(operator),
        Operator::Min | Operator::Max => Some(operator),
        Operator::Subtract | Operator::Divide | Operator::Remainder | Operator::And | Operator::Or => None,
        Operator::ShiftLeft | Operator::ShiftRight | Operator::BitAnd | Operator::BitOr => None,
    }
}

/// An operator on independent draws, of which one at least is endless.
pub(in crate::formula::exact) fn binary(
    store: &mut Store,
    operator: Operator,
    left: &Odds,
    right: &Odds,
) -> Result<Odds, EvalError> {
    let symbol = operator.symbol();
    let (operator, endless, other) = match (left, right, mirrored(operator)) {
        (_, Odds::Endless(_), _) if operator == Operator::Subtract && (left.can_list() || left.is_endless()) => {
            let negated = store.binary(Operator::Multiply, right.clone(), Odds::Constant(Value::Int(-1)))?;
            return store.binary(Operator::Add, left.clone(), negated);
        }
        (Odds::Endless(first), Odds::Endless(second), _) if operator == Operator::Add => {
            return sum::add(store, &[(first, 1), (second, 1)]);
        }
        (Odds::Endless(endless), other, _) => (operator, endless, other),
        (other, Odds::Endless(endless), Some(mirrored)) => (mirrored, endless, other),
        _ => return Err(refuse(&format!("the right side of `{symbol}`"))),
    };
    if !other.can_list() {
        let both = if other.is_endless() { "another" } else { "a real number" };
        return Err(EvalError::new(format!("`{symbol}` cannot take a count that has no highest outcome and {both}"))
            .help("cap the count first, as in `min(count, 100)`; to see which of two ends first, step both in one `until`"));
    }
    with_numbers(store, operator, endless, other)
}

/// The sum of a number of draws above 0.
pub(in crate::formula::exact) fn repeat(store: &mut Store, count: &Rc<Endless>, draws: u64) -> Result<Odds, EvalError> {
    sum::add(store, &[(count, draws)])
}

/// The count is on the left.
pub(in crate::formula::exact) fn with_numbers(
    store: &mut Store,
    operator: Operator,
    endless: &Endless,
    other: &Odds,
) -> Result<Odds, EvalError> {
    let numbers = store.list(other)?;
    let mut parts = Vec::new();
    for (tail, weight) in &endless.tails {
        let mut blend = Blend::new();
        for (number, own) in numbers.entries() {
            let result = with_number(store, operator, tail, number)?;
            if numbers.len() == 1 {
                parts.push((result, weight.clone()));
            } else {
                blend.add(store, &result, own)?;
            }
        }
        if !blend.is_empty() {
            parts.push((blend.finish(store)?, weight.clone()));
        }
    }
    if let Some((listed, weight)) = &endless.listed {
        parts.push((store.binary(operator, listed.clone(), other.clone())?, weight.clone()));
    }
    if parts.len() == 1 { Ok(parts.swap_remove(0).0) } else { store.blend(parts) }
}

fn with_number(store: &mut Store, operator: Operator, tail: &Tail, number: &Value) -> Result<Odds, EvalError> {
    match operator {
        Operator::Less
        | Operator::AtMost
        | Operator::Greater
        | Operator::AtLeast
        | Operator::Equal
        | Operator::Unequal => tail.compared(store, operator, number),
        Operator::Min | Operator::Max => tail.held(store, operator, number),
        Operator::Multiply if compare(number, &Value::Int(0))?.is_eq() => {
            arithmetic::binary(operator, &tail.value(store, 0)?, number, &mut store.budget).map(Odds::Constant)
        }
        Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide => {
            let changed = tail.changed(store, operator, number)?;
            Endless::of(store, changed).map(Odds::Endless)
        }
        Operator::Remainder | Operator::And | Operator::Or => Err(refuse(&format!("`{}`", operator.symbol()))),
        Operator::ShiftLeft | Operator::ShiftRight | Operator::BitAnd | Operator::BitOr => {
            Err(refuse(&format!("`{}`", operator.symbol())))
        }
    }
}

/// `ratio` reads a float as its shortest decimal, which is no mere scaling.
pub(in crate::formula::exact) fn has_no_floats(store: &mut Store, odds: &Odds) -> Result<bool, EvalError> {
    let Odds::Endless(endless) = odds else { return Ok(true) };
    Ok(queries::number_type(store, endless)? == Numeric::Ratio)
}

/// An int above every number that the operands, or the lists among them, can hold. For `Max`, one below.
pub(in crate::formula::exact) fn beyond_all(
    store: &mut Store,
    limit: Operator,
    operands: &[Odds],
) -> Result<Odds, EvalError> {
    let sign = if limit == Operator::Min { Sign::Positive } else { Sign::Negative };
    let mut highest = RBig::ZERO;
    for odds in operands {
        for outcome in store.list_for(odds, "the right side of `in`")?.outcomes() {
            if let Value::Table(_) = outcome {
                return Err(refuse("`in` with a data table"));
            }
            let items = outcome.contents().map_or(std::slice::from_ref(outcome), |contents| contents.values());
            store.budget.spend_each(items.len(), cost::MOVE)?;
            highest = items.iter().filter_map(Value::exact).map(|item| item * sign).fold(highest, RBig::max);
        }
    }
    // A large one goes twice as far, so that rounding to a float does not bring it back.
    let beyond: IBig = if highest > RBig::from(1 << 23) { highest.ceil() * 2u8 } else { highest.floor() + 1u8 };
    Ok(Odds::Constant(Value::Int(i64::try_from(beyond * sign).map_err(|_| arithmetic::overflow())?)))
}
