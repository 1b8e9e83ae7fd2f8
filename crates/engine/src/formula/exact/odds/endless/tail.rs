//! One chain's count of steps, shifted and scaled.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::distribution::budget::words;
use crate::distribution::chain::{Chain, Start, StepCount};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::{Budget, Limit, fraction};
use crate::formula::Value;
use crate::formula::exact::Lease;
use crate::formula::exact::Odds;
use crate::formula::exact::Store;
use crate::formula::exact::loops::SharedGraph;
use crate::formula::value::arithmetic::{self, Operator};
use crate::formula::value::error::EvalError;
use crate::formula::value::{Numeric, operand};

/// No walk gets this far, and any number of steps below it is an int.
pub(super) const FARTHEST: u64 = 1 << 62;
const MOST_KEPT_REMAINDERS: usize = 16;

/// The steps of one run, and what is known of them.
#[derive(Debug)]
struct Count {
    graph: SharedGraph,
    steps: StepCount,
    /// The steps that remain after some number of them, with the precision that they were found at.
    remainders: Vec<(u64, Option<u64>, Rc<RefCell<Self>>)>,
    memory: Lease,
}

/// Each number of steps stands for one value, and more steps never give a lower one.
#[derive(Clone, Debug)]
pub(crate) struct Tail {
    count: Rc<RefCell<Count>>,
    /// What is done to the number of steps, in order, with C's arithmetic.
    changes: Vec<(Operator, Value)>,
}

impl PartialEq for Tail {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.count, &other.count) && self.changes == other.changes
    }
}

impl Tail {
    pub(super) fn new(store: &mut Store, graph: &SharedGraph, start: Start) -> Result<Self, EvalError> {
        store.budget.spend(cost::NEW_GRAPH)?;
        let steps = StepCount::new(start);
        let memory = store.lease(steps.bytes())?;
        let count = Count { graph: graph.clone(), steps, remainders: Vec::new(), memory };
        Ok(Self { count: Rc::new(RefCell::new(count)), changes: Vec::new() })
    }

    pub(super) fn bytes(&self, weight: &UBig) -> u64 {
        100 + 32 * self.changes.len() as u64 + 8 * words(weight)
    }

    /// Asks the count a question, and accounts for what it has come to remember.
    pub(super) fn ask<T>(
        &self,
        store: &mut Store,
        question: impl FnOnce(&mut StepCount, &Chain, &mut Budget) -> Result<T, Limit>,
    ) -> Result<T, Limit> {
        let Count { graph, steps, memory, .. } = &mut *self.count.borrow_mut();
        let answer = question(steps, &graph.borrow().chain, &mut store.budget)?;
        memory.resize(steps.bytes()).map(|()| answer)
    }

    pub(in crate::formula::exact) fn value(&self, store: &mut Store, steps: u64) -> Result<Value, EvalError> {
        store.budget.spend_each(self.changes.len() + 1, cost::NODE)?;
        self.changes.iter().try_fold(Value::Int(steps as i64), |value, (operator, number)| {
            arithmetic::binary(*operator, &value, number, &mut store.budget)
        })
    }

    pub(in crate::formula::exact) fn fewest_steps(&self, store: &mut Store) -> Result<u64, Limit> {
        self.ask(store, |count, chain, budget| count.lowest(chain, budget))
    }

    /// For a chain without cycles.
    pub(super) fn only_outcome(&self, store: &mut Store) -> Result<Option<Value>, EvalError> {
        let steps = self.ask(store, |count, chain, budget| count.only_outcome(chain, budget))?;
        steps.map(|steps| self.value(store, steps)).transpose()
    }

    /// `number` keeps the order of the values: it is positive, if it is a factor or a divisor.
    pub(super) fn changed(&self, store: &mut Store, operator: Operator, number: &Value) -> Result<Self, EvalError> {
        let mut changed = self.clone();
        match (operator, number, changed.changes.last_mut()) {
            (Operator::Add, &Value::Int(more), Some((Operator::Add, Value::Int(sum))))
                if self.value(store, 0)?.int().is_some() && sum.checked_add(more).is_some() =>
            {
                *sum += more;
            }
            _ => changed.changes.push((operator, number.clone())),
        }
        changed.value(store, 1).map(|_| changed)
    }

    /// The tail, given that it takes at least `steps`, which it must be able to. Its own steps
    /// are those that remain.
    pub(in crate::formula::exact) fn after(&self, store: &mut Store, steps: u64) -> Result<Self, EvalError> {
        let precision = store.budget.precision();
        let known = |count: &Count| {
            count.remainders.iter().find(|known| (known.0, known.1) == (steps, precision)).map(|known| known.2.clone())
        };
        let known = known(&self.count.borrow());
        let count = match known {
            Some(count) => count,
            None => {
                let start = self.ask(store, |count, chain, budget| count.after(chain, steps, budget))?;
                let graph = self.count.borrow().graph.clone();
                let count = Self::new(store, &graph, start)?.count;
                let remainders = &mut self.count.borrow_mut().remainders;
                remainders.truncate(MOST_KEPT_REMAINDERS - 1);
                remainders.push((steps, precision, count.clone()));
                count
            }
        };
        let (skipped, later) = match &self.changes[..] {
            [(Operator::Add, Value::Int(skipped @ 0..)), later @ ..] if skipped.checked_add(steps as i64).is_some() => {
                (*skipped, later)
            }
            all => (0, all),
        };
        Ok(Self { count, changes: [&[(Operator::Add, Value::Int(skipped + steps as i64))], later].concat() })
    }

    /// The fewest steps whose value is `AtLeast` or `Greater` than `number`.
    pub(in crate::formula::exact) fn first_past(
        &self,
        store: &mut Store,
        operator: Operator,
        number: &Value,
    ) -> Result<u64, EvalError> {
        operand::numeric(number)?;
        first_where(|steps| match self.value(store, steps) {
            Ok(value) => Ok(operator.holds(arithmetic::compare(&value, number)?)),
            // A value that overflows is past every number. An empty budget is still an error.
            Err(_) => store.budget.spend(cost::ERROR).map(|()| true).map_err(EvalError::from),
        })
    }

    /// The numbers of steps at which a comparison changes its result, in order.
    pub(in crate::formula::exact) fn turning_points(
        &self,
        store: &mut Store,
        operator: Operator,
        number: &Value,
    ) -> Result<Vec<u64>, EvalError> {
        let mut points = Vec::new();
        if number.numeric().is_none() {
            return Ok(points);
        }
        for (before, after, past) in [
            (Ordering::Less, Ordering::Equal, Operator::AtLeast),
            (Ordering::Equal, Ordering::Greater, Operator::Greater),
        ] {
            if operator.holds(before) != operator.holds(after) {
                points.push(self.first_past(store, past, number)?);
            }
        }
        if points.len() == 2 && points[0] == points[1] {
            points.clear();
        }
        points.retain(|&point| point > 0);
        Ok(points)
    }

    pub(super) fn compared(&self, store: &mut Store, operator: Operator, number: &Value) -> Result<Odds, EvalError> {
        let first = arithmetic::binary(operator, &self.value(store, 0)?, number, &mut store.budget)?;
        let points = self.turning_points(store, operator, number)?;
        let Some(&from) = points.first() else { return Ok(Odds::Constant(first)) };
        let span = (from, points.get(1).copied());
        let is_turned = self.ask(store, |count, chain, budget| count.is_within(chain, span, budget))?;
        let holds = if first == Value::Bool(true) { is_turned.negated() } else { is_turned };
        store.hold(holds.into_ordered(Value::Bool))
    }

    /// The weights of taking fewer steps than so many, and of taking no fewer.
    pub(in crate::formula::exact) fn sides(&self, store: &mut Store, steps: u64) -> Result<[UBig; 2], Limit> {
        self.ask(store, |count, chain, budget| count.sides(chain, steps, budget))
    }

    /// The values of fewer steps than `end`. The others count as `cap` steps, or are left out.
    pub(in crate::formula::exact) fn list_below(
        &self,
        store: &mut Store,
        end: u64,
        cap: Option<u64>,
    ) -> Result<Odds, EvalError> {
        let mut weights = self.ask(store, |count, chain, budget| count.head(chain, end, budget.precision(), budget))?;
        let capped = cap.zip(weights.pop());
        let mut entries = Vec::new();
        for (steps, weight) in (0..).zip(weights).chain(capped).filter(|(_, weight)| !weight.is_zero()) {
            entries.push((self.value(store, steps)?, weight));
        }
        store.hold_entries(entries)
    }

    /// The mean, or with `is_squared` the mean of the square.
    pub(super) fn moment(&self, store: &mut Store, is_squared: bool) -> Result<RBig, EvalError> {
        let (mut factor, mut shift, mut kind) = (RBig::ONE, RBig::ZERO, Numeric::Int);
        let budget = &mut store.budget;
        for (operator, number) in &self.changes {
            kind = kind.max(operand::numeric(number)?);
            let number = operand::exact(number)?;
            if matches!(operator, Operator::Add | Operator::Subtract) {
                shift = fraction::sum(&shift, &if *operator == Operator::Add { number } else { -number }, budget)?;
                continue;
            } else if *operator == Operator::Divide && kind == Numeric::Int && !number.is_one() {
                return Err(EvalError::new(
                    "a count with no highest outcome has no exact mean once `/` has dropped its remainders",
                )
                .help("divide the mean instead, or keep the remainders by writing `ratio(count, 10)`"));
            }
            let number = if *operator == Operator::Divide { RBig::ONE / number } else { number };
            (factor, shift) =
                (fraction::product(&factor, &number, budget)?, fraction::product(&shift, &number, budget)?);
        }
        let Count { graph, steps, .. } = &*self.count.borrow();
        let mean = graph.borrow_mut().mean_steps(steps.start(), budget)?;
        let scaled = fraction::product(&mean, &factor, budget)?;
        if !is_squared {
            return Ok(fraction::sum(&scaled, &shift, budget)?);
        }
        let square = graph.borrow().chain.mean_square_steps(steps.start(), budget)?;
        let square = fraction::product(&square, &factor.sqr(), budget)?;
        let rest = fraction::product(&fraction::sum(&(scaled * RBig::from(2)), &shift, budget)?, &shift, budget)?;
        Ok(fraction::sum(&square, &rest, budget)?)
    }
}

/// The least number for which a test holds that goes on holding, or `FARTHEST`.
pub(super) fn first_where(mut holds: impl FnMut(u64) -> Result<bool, EvalError>) -> Result<u64, EvalError> {
    let (mut low, mut high) = (0, 0);
    // Short strides, since a test may have to walk as far as it looks.
    while high < FARTHEST && !holds(high)? {
        (low, high) = (high + 1, FARTHEST.min(high + high / 2 + 1));
    }
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle)? { high = middle } else { low = middle + 1 }
    }
    Ok(high)
}
