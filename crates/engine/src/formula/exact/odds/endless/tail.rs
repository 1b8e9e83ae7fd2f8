//! One chain's count of steps, shifted and scaled.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Endless;
use super::sum::CountSum;
use crate::distribution::budget::words;
use crate::distribution::chain::{Chain, Start, StepCount};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::{Budget, Limit, fraction};
use crate::formula::Value;
use crate::formula::exact::loops::{Graph, SharedGraph};
use crate::formula::exact::{Lease, Odds, Store};
use crate::formula::value::arithmetic::{self, Operator};
use crate::formula::value::error::EvalError;
use crate::formula::value::{Numeric, operand};

/// No walk gets this far, and any number of steps below it is an int.
pub(super) const FARTHEST: u64 = 1 << 62;
const MOST_KEPT_REMAINDERS: usize = 16;

/// The steps of one run, and what is known of them.
#[derive(Debug)]
struct Count {
    /// A sum has none until a question needs it.
    run: Option<(SharedGraph, StepCount)>,
    sum: Option<Rc<CountSum>>,
    /// The mean of the steps and of their square, each with the precision that it was found at.
    moments: [Option<(Option<u64>, RBig)>; 2],
    /// The steps that remain after some number of them, likewise.
    remainders: Vec<(u64, Option<u64>, Rc<RefCell<Self>>)>,
    memory: Lease,
}

/// Each number of steps stands for one value, and more steps never give a lower one, or else never a higher one.
#[derive(Clone, Debug)]
pub(crate) struct Tail {
    count: Rc<RefCell<Count>>,
    /// What is done to the number of steps, in order, with C's arithmetic.
    changes: Vec<(Operator, Value)>,
    /// Whether some outcomes are ints. Those of a sum may be, though it gives them all as ratios.
    pub(super) may_be_int: bool,
}

impl PartialEq for Tail {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.count, &other.count) && (&self.changes, self.may_be_int) == (&other.changes, other.may_be_int)
    }
}

impl Tail {
    pub(super) fn new(store: &mut Store, graph: &SharedGraph, start: Start) -> Result<Self, EvalError> {
        let steps = StepCount::new(start);
        Self::of_count(store, steps.bytes(), Some((graph.clone(), steps)), None)
    }

    /// `changes` make the sum of the number of steps.
    pub(super) fn of_sum(store: &mut Store, sum: CountSum, changes: Vec<(Operator, Value)>) -> Result<Self, EvalError> {
        let may_be_int = sum.ladder.types.0 == Numeric::Int;
        Ok(Self { changes, may_be_int, ..Self::of_count(store, sum.bytes(), None, Some(Rc::new(sum)))? })
    }

    fn of_count(
        store: &mut Store,
        bytes: u64,
        run: Option<(SharedGraph, StepCount)>,
        sum: Option<Rc<CountSum>>,
    ) -> Result<Self, EvalError> {
        store.budget.spend(cost::NEW_GRAPH)?;
        let count = Count { run, sum, moments: [None, None], remainders: Vec::new(), memory: store.lease(bytes)? };
        Ok(Self { count: Rc::new(RefCell::new(count)), changes: Vec::new(), may_be_int: true })
    }

    /// The sum whose steps it counts.
    pub(super) fn sum(&self) -> Option<Rc<CountSum>> {
        self.count.borrow().sum.clone()
    }

    /// Whether more steps give lower values.
    pub(in crate::formula::exact) fn is_falling(&self) -> bool {
        let is_negative = |number: &Value| number.cmp_size(&Value::Int(0)).is_lt();
        let factors = self.changes.iter().filter(|change| matches!(change.0, Operator::Multiply | Operator::Divide));
        factors.filter(|(_, number)| is_negative(number)).count() % 2 == 1
    }

    /// Whether `min` or `max` with a number leaves it a list of outcomes.
    pub(in crate::formula::exact) fn is_ended_by(&self, operator: Operator) -> bool {
        (operator == Operator::Min) != self.is_falling()
    }

    /// Whether its values can be stepped through in order. If not, it has only a mean and a variance.
    pub(super) fn is_ordered(&self) -> bool {
        self.sum().is_none_or(|sum| sum.ladder.is_climbed)
    }

    fn require_order(&self) -> Result<(), EvalError> {
        let Some(sum) = self.sum().filter(|sum| !sum.ladder.is_climbed) else { return Ok(()) };
        let (what, help) = match sum.ladder.types.1 > Numeric::Ratio {
            true => (
                "a sum of endless counts with a float in it",
                "scale each by an exact number, as in `ratio(3, 2) * count`",
            ),
            false => ("a difference of endless counts", "cap one of them first, as in `min(count, 100)`"),
        };
        Err(EvalError::new(format!("{what} has only a `mean`, a `variance` and a `stdev`")).help(help))
    }

    pub(super) fn bytes(&self, weight: &UBig) -> u64 {
        100 + 32 * self.changes.len() as u64 + 8 * words(weight)
    }

    /// Asks the count a question, and accounts for what it has come to remember.
    pub(super) fn ask<T>(
        &self,
        store: &mut Store,
        question: impl FnOnce(&mut StepCount, &Chain, &mut Budget) -> Result<T, Limit>,
    ) -> Result<T, EvalError> {
        if let Some(sum) = self.sum().filter(|_| self.count.borrow().run.is_none()) {
            self.require_order()?;
            let (chain, start) = sum.chain(store)?;
            self.count.borrow_mut().run = Some((Graph::of_chain(store, chain)?, StepCount::new(start)));
        }
        let Count { run, sum, memory, .. } = &mut *self.count.borrow_mut();
        let (graph, steps) = run.as_mut().expect("a count has a chain or a sum");
        let answer = question(steps, &graph.borrow().chain, &mut store.budget)?;
        memory.resize(steps.bytes() + sum.as_ref().map_or(0, |sum| sum.bytes()))?;
        Ok(answer)
    }

    /// Once it has been asked a question, or if it is no sum.
    fn graph_and_start(&self) -> (SharedGraph, Start) {
        let count = self.count.borrow();
        let (graph, steps) = count.run.as_ref().expect("the chain is made");
        (graph.clone(), steps.start().clone())
    }

    pub(in crate::formula::exact) fn value(&self, store: &mut Store, steps: u64) -> Result<Value, EvalError> {
        store.budget.spend_each(self.changes.len() + 1, cost::NODE)?;
        self.changes.iter().try_fold(Value::Int(steps as i64), |value, (operator, number)| {
            arithmetic::binary(*operator, &value, number, &mut store.budget)
        })
    }

    pub(in crate::formula::exact) fn fewest_steps(&self, store: &mut Store) -> Result<u64, EvalError> {
        self.ask(store, |count, chain, budget| count.lowest(chain, budget))
    }

    /// For a chain without cycles.
    pub(super) fn only_outcome(&self, store: &mut Store) -> Result<Option<Value>, EvalError> {
        let steps = self.ask(store, |count, chain, budget| count.only_outcome(chain, budget))?;
        steps.map(|steps| self.value(store, steps)).transpose()
    }

    /// `number` is not 0, if it is a factor.
    pub(super) fn changed(&self, store: &mut Store, operator: Operator, number: &Value) -> Result<Self, EvalError> {
        let is_int_division = operator == Operator::Divide && number.numeric() == Some(Numeric::Int);
        if is_int_division && self.may_be_int && self.value(store, 0)?.int().is_none() {
            return Err(EvalError::new(
                "`/` would drop the remainders of some outcomes of this sum, and not of others",
            )
            .help("keep them all by writing `ratio(count, 10)`"));
        }
        let may_be_int = self.may_be_int && number.numeric() == Some(Numeric::Int);
        let mut changed = Self { may_be_int, ..self.clone() };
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
                let count = Self::new(store, &self.graph_and_start().0, start)?.count;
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
        let changes = [&[(Operator::Add, Value::Int(skipped + steps as i64))], later].concat();
        Ok(Self { count, changes, may_be_int: self.may_be_int })
    }

    /// The fewest steps whose value has come `AtLeast` to `number`, or with `Greater` has passed it.
    pub(in crate::formula::exact) fn first_past(
        &self,
        store: &mut Store,
        operator: Operator,
        number: &Value,
    ) -> Result<u64, EvalError> {
        operand::numeric(number)?;
        self.require_order()?;
        let is_falling = self.is_falling();
        first_where(|steps| match self.value(store, steps) {
            Ok(value) if is_falling => Ok(operator.holds(arithmetic::compare(number, &value)?)),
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
        let first = if self.is_falling() { Ordering::Greater } else { Ordering::Less };
        for (before, after, past) in
            [(first, Ordering::Equal, Operator::AtLeast), (Ordering::Equal, first.reverse(), Operator::Greater)]
        {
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
    pub(in crate::formula::exact) fn sides(&self, store: &mut Store, steps: u64) -> Result<[UBig; 2], EvalError> {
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

    /// `min` or `max` with a number.
    pub(super) fn held(&self, store: &mut Store, operator: Operator, number: &Value) -> Result<Odds, EvalError> {
        let end = self.first_past(store, Operator::AtLeast, number)?;
        if self.is_ended_by(operator) {
            let listed = self.list_below(store, end, Some(end))?;
            return store.binary(operator, listed, Odds::Constant(number.clone()));
        }
        let [before, later] = self.sides(store, end)?;
        let first = arithmetic::binary(operator, &self.value(store, 0)?, number, &mut store.budget)?;
        let mut parts = vec![(Odds::Constant(first), before)];
        if !later.is_zero() {
            // This changes no value that is left, but may change its type.
            let rest =
                if end == 0 { self.clone() } else { self.after(store, end)? }.changed(store, operator, number)?;
            parts.push((Odds::Endless(Endless::of(store, rest)?), later));
        }
        store.blend(parts)
    }

    /// Each value is the steps times the first, plus the second.
    pub(super) fn factor_and_shift(&self, store: &mut Store) -> Result<(RBig, RBig), EvalError> {
        let (mut factor, mut shift, mut kind) = (RBig::ONE, RBig::ZERO, Numeric::Int);
        let budget = &mut store.budget;
        for (operator, number) in &self.changes {
            kind = kind.max(operand::numeric(number)?);
            let number = operand::exact(number)?;
            if matches!(operator, Operator::Min | Operator::Max) {
                continue;
            } else if matches!(operator, Operator::Add | Operator::Subtract) {
                shift = fraction::sum(&shift, &if *operator == Operator::Add { number } else { -number }, budget)?;
                continue;
            } else if *operator == Operator::Divide && kind == Numeric::Int && !number.sqr().is_one() {
                return Err(EvalError::new(
                    "a count with no highest outcome has no exact mean or sum once `/` has dropped its remainders",
                )
                .help("divide the mean or the sum instead, or keep the remainders by writing `ratio(count, 10)`"));
            }
            let number = if *operator == Operator::Divide { RBig::ONE / number } else { number };
            (factor, shift) =
                (fraction::product(&factor, &number, budget)?, fraction::product(&shift, &number, budget)?);
        }
        Ok((factor, shift))
    }

    /// The mean, or with `is_squared` the mean of the square.
    pub(super) fn moment(&self, store: &mut Store, is_squared: bool) -> Result<RBig, EvalError> {
        let (factor, shift) = self.factor_and_shift(store)?;
        let mean = self.moment_of_steps(store, false)?;
        let scaled = fraction::product(&mean, &factor, &mut store.budget)?;
        if !is_squared {
            return Ok(fraction::sum(&scaled, &shift, &mut store.budget)?);
        }
        let (square, budget) = (self.moment_of_steps(store, true)?, &mut store.budget);
        let square = fraction::product(&square, &factor.sqr(), budget)?;
        let rest = fraction::product(&fraction::sum(&(scaled * RBig::from(2)), &shift, budget)?, &shift, budget)?;
        Ok(fraction::sum(&square, &rest, budget)?)
    }

    fn moment_of_steps(&self, store: &mut Store, is_squared: bool) -> Result<RBig, EvalError> {
        let (place, precision) = (usize::from(is_squared), store.budget.precision());
        if let Some((_, known)) = self.count.borrow().moments[place].as_ref().filter(|known| known.0 == precision) {
            return Ok(known.clone());
        }
        let moment = if let Some(sum) = self.sum() {
            sum.moment(store, is_squared)?
        } else {
            let (graph, start) = self.graph_and_start();
            match is_squared {
                true => graph.borrow().chain.mean_square_steps(&start, &mut store.budget)?,
                false => graph.borrow_mut().mean_steps(&start, &mut store.budget)?,
            }
        };
        self.count.borrow_mut().moments[place] = Some((precision, moment.clone()));
        Ok(moment)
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
