//! The states that a loop has reached, numbered, and the chain of moves between them.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::growth;
use crate::diagnostic::Cause;
use crate::distribution::chain::{Chain, Means, Race, Reach, Start, State};
use crate::distribution::cost::{evaluator as cost, values};
use crate::distribution::{Budget, Limit, fraction};
use crate::formula::exact::{Lease, Store};
use crate::formula::value::arithmetic::handling_cost;
use crate::formula::value::error::EvalError;
use crate::formula::{Shape, Value};

/// The most states that one run of a loop may add.
pub(in crate::formula) const MAX_STATES: usize = 500_000;
/// A sweep asks the same few questions of each start.
const MOST_PAYOFFS: usize = 8;

pub(in crate::formula::exact) type SharedGraph = Rc<RefCell<Graph>>;

#[derive(Debug)]
pub(in crate::formula::exact) struct Graph {
    pub(in crate::formula::exact) chain: Chain,
    values: Vec<Value>,
    /// By hash, so that a record can be found before it is made. Of two with one hash, the later takes the next.
    numbers: FxHashMap<u64, State>,
    value_bytes: u64,
    /// The number of states at which the present run has added too many.
    ceiling: usize,
    /// For `mean_cost`, what each state pays, times its weight of moving on.
    costs: Vec<RBig>,
    reach: Reach,
    starts: usize,
    steps: Means,
    cost: Means,
    payoffs: Vec<Payoff>,
    memory: Lease,
}

/// A number for some of the states in which the loop ends, and the means that follow from them.
#[derive(Debug, Default)]
struct Payoff {
    endings: FxHashMap<State, i64>,
    means: Means,
}

impl Graph {
    pub(in crate::formula::exact) fn new(store: &mut Store) -> Result<SharedGraph, EvalError> {
        store.budget.spend(cost::NEW_GRAPH)?;
        Ok(Rc::new(RefCell::new(Self {
            chain: Chain::default(),
            values: Vec::new(),
            numbers: FxHashMap::default(),
            value_bytes: 0,
            ceiling: MAX_STATES,
            costs: Vec::new(),
            reach: Reach::default(),
            starts: 0,
            steps: Means::default(),
            cost: Means::default(),
            payoffs: Vec::new(),
            memory: store.lease(0)?,
        })))
    }

    /// For a sorted chain whose states have no values.
    pub(in crate::formula::exact) fn of_chain(store: &mut Store, chain: Chain) -> Result<SharedGraph, EvalError> {
        let graph = Self::new(store)?;
        graph.borrow_mut().memory.resize(chain.bytes())?;
        graph.borrow_mut().chain = chain;
        Ok(graph)
    }

    pub(in crate::formula::exact) fn len(&self) -> usize {
        self.values.len()
    }

    pub(in crate::formula::exact) fn value(&self, state: State) -> &Value {
        &self.values[state as usize]
    }

    pub(super) fn values(&self) -> &[Value] {
        &self.values
    }

    pub(super) fn bytes(&self) -> u64 {
        let means = self.payoffs.iter().map(|payoff| &payoff.means).chain([&self.steps, &self.cost]);
        self.chain.bytes() + self.value_bytes + means.map(Means::bytes).sum::<u64>()
    }

    /// Whether the graph has served more than one start, as in a sweep.
    pub(super) fn is_reused(&self) -> bool {
        self.starts > 1
    }

    /// Begins a run.
    pub(in crate::formula::exact) fn start(
        &mut self,
        outcomes: &[(Value, UBig)],
        budget: &mut Budget,
    ) -> Result<Start, Limit> {
        self.ceiling = self.len() + MAX_STATES;
        self.starts += 1;
        let weights = outcomes.iter().map(|(value, weight)| Ok((self.number(value, budget)?, weight.clone())));
        weights.collect::<Result<_, _>>().map(Start::new)
    }

    /// A value that is new becomes a state that is still to be explored.
    #[inline]
    pub(in crate::formula::exact) fn number(&mut self, value: &Value, budget: &mut Budget) -> Result<State, Limit> {
        budget.spend(cost::find_state(self.len()) + handling_cost(value))?;
        let hash = if let Value::Record(record) = value {
            FxBuildHasher.hash_one(record.values())
        } else {
            FxBuildHasher.hash_one(value)
        };
        self.find(hash, |known| known == value).or_else(|hash| self.add(hash, value.clone(), budget))
    }

    /// As `number`, for the record that has these fields.
    #[inline]
    pub(super) fn number_of_record(
        &mut self,
        shape: &Arc<Shape>,
        fields: &[Value],
        budget: &mut Budget,
    ) -> Result<State, EvalError> {
        budget.spend(cost::find_state(self.len()) + values::INNER_VALUE * fields.len() as u64)?;
        let is_it = |known: &Value| matches!(known, Value::Record(known) if known.values() == fields && known.shape().is_same(shape));
        self.find(FxBuildHasher.hash_one(fields), is_it).or_else(|hash| {
            budget.spend(values::container(fields.len()))?;
            Ok(self.add(hash, Value::record(shape, fields.iter().cloned())?, budget)?)
        })
    }

    /// The state, or else the hash that is free for it.
    #[inline]
    fn find(&self, mut hash: u64, is_it: impl Fn(&Value) -> bool) -> Result<State, u64> {
        while let Some(&state) = self.numbers.get(&hash) {
            if is_it(self.value(state)) {
                return Ok(state);
            }
            hash = hash.wrapping_add(1);
        }
        Err(hash)
    }

    fn add(&mut self, hash: u64, value: Value, budget: &mut Budget) -> Result<State, Limit> {
        budget.spend(cost::NEW_STATE)?;
        let state = self.chain.add_state();
        self.numbers.insert(hash, state);
        self.value_bytes += 64 + bytes_within(&value);
        self.values.push(value);
        Ok(state)
    }

    /// `variable` names the state in the error about too many of them.
    pub(in crate::formula::exact) fn explore(
        &mut self,
        state: State,
        moves: &[(State, UBig)],
        stop: &UBig,
        variable: &str,
    ) -> Result<(), EvalError> {
        if self.len() > self.ceiling {
            let error = EvalError::new(format!(
                "this loop passes the limit of {MAX_STATES} states: {}",
                growth::describe(variable, &self.values)
            ));
            return Err(error.help(growth::HELP).with_cause(Cause::SizeLimit));
        }
        self.chain.explore(state, moves, stop);
        Ok(self.memory.resize(self.bytes())?)
    }

    /// For a race, whose states have no values here. Its chain is made only once a question needs it.
    pub(super) fn fill(&mut self, race: &Race, budget: &mut Budget) -> Result<(), Limit> {
        if self.chain.is_empty() {
            self.chain = race.chain(budget)?;
        }
        self.memory.resize(self.bytes())
    }

    pub(super) fn set_cost(&mut self, state: State, cost: RBig) {
        self.value_bytes += 48 + 16 * fraction::size(&cost);
        self.costs.resize(self.costs.len().max(state as usize + 1), RBig::ZERO);
        self.costs[state as usize] = cost * self.chain.move_weight(state);
    }

    /// What a start reaches, once the chain is sorted.
    pub(in crate::formula::exact) fn reach(&mut self, start: &Start, budget: &mut Budget) -> Result<&Reach, Limit> {
        self.reach.restart(&self.chain, start, budget)?;
        Ok(&self.reach)
    }

    pub(in crate::formula::exact) fn mean_steps(&mut self, start: &Start, budget: &mut Budget) -> Result<RBig, Limit> {
        let mean = self.steps.from(&self.chain, start, &|state| self.chain.move_weight(state).into(), budget)?;
        self.memory.resize(self.bytes()).map(|()| mean)
    }

    pub(super) fn mean_cost(&mut self, start: &Start, budget: &mut Budget) -> Result<RBig, Limit> {
        let gain = |state: State| self.costs.get(state as usize).cloned().unwrap_or_default();
        let mean = self.cost.from(&self.chain, start, &gain, budget)?;
        self.memory.resize(self.bytes()).map(|()| mean)
    }

    /// The mean of a number that is given for each state in which a run from `start` can end.
    /// Where an earlier start gave those states the same numbers, its solution is extended.
    pub(super) fn mean_payoff(
        &mut self,
        start: &Start,
        endings: &[(State, i64)],
        budget: &mut Budget,
    ) -> Result<RBig, Limit> {
        budget.spend_each(endings.len(), cost::find_state(endings.len()) * (2 + self.payoffs.len() as u64))?;
        let agrees = |payoff: &Payoff| {
            endings.iter().all(|(state, number)| payoff.endings.get(state).is_none_or(|known| known == number))
        };
        let mut payoff = match self.payoffs.iter().position(agrees) {
            Some(at) => self.payoffs.remove(at),
            None => Payoff::default(),
        };
        payoff.endings.extend(endings.iter().copied());
        let gain = |state: State| match self.chain.can_stop(state) {
            true => RBig::from(self.chain.stop_weight(state).as_ibig() * payoff.endings[&state]),
            false => RBig::ZERO,
        };
        let mean = payoff.means.from(&self.chain, start, &gain, budget)?;
        self.payoffs.insert(0, payoff);
        self.payoffs.truncate(MOST_PAYOFFS);
        self.memory.resize(self.bytes()).map(|()| mean)
    }
}

/// The memory that a value keeps alive. What lists share with each other is counted for each.
fn bytes_within(value: &Value) -> u64 {
    if let Value::Ratio(exact) | Value::Chance(exact) = value {
        return 64 + 16 * fraction::size(exact);
    }
    match value.contents() {
        Some(contents) if contents.bytes() == 0 => 0,
        Some(contents) => contents.bytes() + contents.values().iter().map(bytes_within).sum::<u64>(),
        None => value.as_label().map_or(0, |text| text.len() as u64),
    }
}
