//! A loop's result before its chances are solved.
//!
//! A duel can end in a thousand states, and a page asks only who won. So what is done to the
//! result is first done to the final states alone, and the chain is solved for the few outcomes
//! that remain. That solution runs from the end backward, so it serves every other start too.

use std::cell::{Cell, OnceCell, RefMut};
use std::rc::Rc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::graph::{Graph, SharedGraph};
use crate::distribution::budget::words;
use crate::distribution::chain::{Race, Start, State};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::fraction::whole_weights;
use crate::distribution::{Budget, Limit};
use crate::formula::Value;

use crate::formula::exact::{Lease, Odds, Store, endless};
use crate::formula::resolve::tree::Query;
use crate::formula::value::arithmetic::handling_cost;
use crate::formula::value::error::EvalError;

/// Each outcome but one takes a backward solution, which only a sweep repays.
const MOST_OUTCOMES_IN_A_SWEEP: usize = 4;
/// One start that is asked more questions than this is better solved forward, once.
const MOST_BACKWARD_QUESTIONS: u32 = 4;

/// Has two outcomes or more, and a last one.
#[derive(Debug)]
pub struct Deferred {
    form: DeferredForm,
    /// With the precision that it was listed at.
    listed: OnceCell<(Option<u64>, Odds)>,
}

#[derive(Debug)]
enum DeferredForm {
    Ending(Ending),
    /// The steps of a loop in which no state recurs.
    Steps(Rc<endless::Endless>),
}

/// A function of the state in which a run ends.
#[derive(Debug)]
pub(in crate::formula::exact) struct Ending {
    run: Rc<LoopRun>,
    /// No two are equal.
    pub(in crate::formula::exact) outcomes: Vec<Value>,
    /// For each of the run's endings, its place among the outcomes.
    places: Vec<u32>,
    memory: Lease,
}

#[derive(Debug)]
struct LoopRun {
    graph: SharedGraph,
    start: Start,
    endings: Vec<State>,
    backward_questions: Cell<u32>,
    /// The exact weight of each ending.
    weights: OnceCell<(Vec<UBig>, Lease)>,
    /// With the number of the endings, the first ones, in which its first counter has ended.
    race: Option<(Race, usize)>,
}

impl LoopRun {
    fn graph(&self, budget: &mut Budget) -> Result<RefMut<'_, Graph>, Limit> {
        let mut graph = self.graph.borrow_mut();
        self.race.iter().try_for_each(|(race, _)| graph.fill(race, budget))?;
        Ok(graph)
    }
}

impl Deferred {
    /// The state in which a run ends.
    pub(super) fn ending(store: &mut Store, graph: &SharedGraph, start: Start) -> Result<Odds, EvalError> {
        let endings = graph.borrow_mut().reach(&start, &mut store.budget)?.endings.clone();
        let endings = endings.into_iter().map(|state| (state, graph.borrow().value(state).clone())).collect();
        Self::of_run(store, graph.clone(), start, endings, None)
    }

    /// The `endings` are listed by the counter that ends.
    pub(super) fn of_race(store: &mut Store, race: Race, endings: [Vec<(State, Value)>; 2]) -> Result<Odds, EvalError> {
        let (graph, race) = (Graph::new(store)?, (race, endings[0].len()));
        Self::of_run(store, graph, Start::new(vec![(0, UBig::ONE)]), endings.concat(), Some(race))
    }

    fn of_run(
        store: &mut Store,
        graph: SharedGraph,
        start: Start,
        endings: Vec<(State, Value)>,
        race: Option<(Race, usize)>,
    ) -> Result<Odds, EvalError> {
        let places = (0..endings.len() as u32).collect();
        let (endings, values) = endings.into_iter().unzip();
        let run = LoopRun { graph, start, endings, backward_questions: Cell::new(0), weights: OnceCell::new(), race };
        Ending::hold(store, Rc::new(run), values, places)
    }

    pub(in crate::formula::exact) fn steps(count: Rc<endless::Endless>) -> Odds {
        Self::hold(DeferredForm::Steps(count))
    }

    fn hold(form: DeferredForm) -> Odds {
        Odds::Deferred(Rc::new(Self { form, listed: OnceCell::new() }))
    }

    pub(in crate::formula::exact) fn id(&self) -> u64 {
        match &self.form {
            DeferredForm::Ending(ending) => ending.memory.id(),
            DeferredForm::Steps(count) => count.id(),
        }
    }

    pub(in crate::formula::exact) fn as_ending(&self) -> Option<&Ending> {
        if let DeferredForm::Ending(ending) = &self.form { Some(ending) } else { None }
    }

    /// What an endless count can answer without a list of outcomes, this can too.
    pub(in crate::formula::exact) fn as_count(&self) -> Option<&Rc<endless::Endless>> {
        if let DeferredForm::Steps(count) = &self.form { Some(count) } else { None }
    }

    /// `None` where the mean is better taken from a list of the outcomes.
    pub(in crate::formula::exact) fn mean(&self, store: &mut Store) -> Result<Option<Value>, EvalError> {
        match &self.form {
            DeferredForm::Ending(ending) => Ok(ending.mean(store)?.map(Value::ratio)),
            DeferredForm::Steps(count) => endless::query(store, Query::Mean, count, &[]).map(Some),
        }
    }

    /// `None` where the outcomes are not known before they are listed.
    pub(in crate::formula::exact) fn map(
        &self,
        store: &mut Store,
        change: &mut dyn FnMut(&Value, &mut Budget) -> Result<Value, EvalError>,
    ) -> Result<Option<Odds>, EvalError> {
        let Some(ending) = self.as_ending() else { return Ok(None) };
        let values = ending.outcomes.iter().map(|value| change(value, &mut store.budget)).collect::<Result<_, _>>()?;
        ending.relabelled(store, values).map(Some)
    }

    pub(in crate::formula::exact) fn list(&self, store: &mut Store) -> Result<Odds, EvalError> {
        let precision = store.budget.precision();
        if let Some((_, listed)) = self.listed.get().filter(|(own, _)| own.is_none() || *own == precision) {
            return Ok(listed.clone());
        }
        let listed = match &self.form {
            DeferredForm::Ending(ending) => {
                let weights = ending.weights(store)?;
                store.hold_entries(ending.outcomes.iter().cloned().zip(weights).collect())?
            }
            DeferredForm::Steps(count) => endless::list_bounded(store, count)?,
        };
        self.listed.get_or_init(|| (precision, listed.clone()));
        Ok(listed)
    }
}

impl Ending {
    fn hold(
        store: &mut Store,
        run: Rc<LoopRun>,
        mut outcomes: Vec<Value>,
        places: Vec<u32>,
    ) -> Result<Odds, EvalError> {
        if outcomes.len() == 1 {
            return Ok(Odds::Constant(outcomes.swap_remove(0)));
        }
        let memory = store.lease(24 * outcomes.len() as u64 + 8 * places.len() as u64)?;
        Ok(Deferred::hold(DeferredForm::Ending(Self { run, outcomes, places, memory })))
    }

    /// The same chances on other values, one for each of `outcomes`.
    pub(in crate::formula::exact) fn relabelled(
        &self,
        store: &mut Store,
        values: Vec<Value>,
    ) -> Result<Odds, EvalError> {
        let (mut known, mut outcomes, mut moved) = (FxHashMap::default(), Vec::new(), Vec::new());
        store.budget.spend(self.places.len() as u64)?;
        for value in values {
            store.budget.spend(cost::find_state(outcomes.len()) + handling_cost(&value))?;
            moved.push(*known.entry(value).or_insert_with_key(|value| {
                outcomes.push(value.clone());
                outcomes.len() as u32 - 1
            }));
        }
        Self::hold(store, self.run.clone(), outcomes, self.places.iter().map(|&place| moved[place as usize]).collect())
    }

    /// The mean, if the outcomes are ints and solving backward is worth it.
    fn mean(&self, store: &mut Store) -> Result<Option<RBig>, EvalError> {
        match self.outcomes.iter().map(Value::int).collect::<Option<Vec<_>>>() {
            Some(numbers) if self.may_solve_backward(store) => self.mean_of(store, &|place| numbers[place]).map(Some),
            _ => Ok(None),
        }
    }

    /// In the order of `outcomes`.
    fn weights(&self, store: &mut Store) -> Result<Vec<UBig>, EvalError> {
        let most = if self.run.graph.borrow().is_reused() { MOST_OUTCOMES_IN_A_SWEEP } else { 2 };
        if self.outcomes.len() > most || !self.may_solve_backward(store) {
            return self.forward_weights(store);
        }
        // Every start must ask about the same outcomes, whichever of them it came upon first.
        let lowest = (0..self.outcomes.len()).min_by_key(|&place| &self.outcomes[place]).unwrap_or(0);
        let mut chances = vec![RBig::ZERO; self.outcomes.len()];
        for own in (0..self.outcomes.len()).filter(|&own| own != lowest) {
            chances[own] = self.mean_of(store, &|place| (place == own).into())?;
        }
        let weights = whole_weights(chances.iter().chain([&RBig::ONE]), &mut store.budget)?;
        let (mut weights, total) = (weights[..chances.len()].to_vec(), &weights[chances.len()]);
        weights[lowest] = total - weights.iter().sum::<UBig>();
        Ok(weights)
    }

    /// Floats would lose a small chance in the subtraction that gives the last outcome.
    fn may_solve_backward(&self, store: &Store) -> bool {
        let asked = self.run.backward_questions.replace(self.run.backward_questions.get().saturating_add(1));
        store.budget.precision().is_none() && self.run.weights.get().is_none() && asked < MOST_BACKWARD_QUESTIONS
    }

    fn mean_of(&self, store: &mut Store, number: &dyn Fn(usize) -> i64) -> Result<RBig, EvalError> {
        let LoopRun { start, endings, race, .. } = &*self.run;
        let payoff: Vec<_> =
            endings.iter().zip(&self.places).map(|(&state, &place)| (state, number(place as usize))).collect();
        let is_level = |part: &[(State, i64)]| part.iter().all(|ending| ending.1 == part[0].1);
        if let Some((race, firsts)) = race
            && let (first, second) = payoff.split_at(*firsts)
            && is_level(first)
            && is_level(second)
        {
            let [first, second] = [first, second].map(|part| RBig::from(part[0].1));
            return Ok(race.first_ends(&mut store.budget)? * (first - &second) + second);
        }
        Ok(self.run.graph(&mut store.budget)?.mean_payoff(start, &payoff, &mut store.budget)?)
    }

    fn forward_weights(&self, store: &mut Store) -> Result<Vec<UBig>, EvalError> {
        let LoopRun { start, endings, weights: known, .. } = &*self.run;
        if let Some((weights, _)) = known.get() {
            return self.gather(store, weights);
        }
        let solved = self.run.graph(&mut store.budget)?.chain.endings(start, &mut store.budget)?;
        let mut solved: FxHashMap<_, _> = solved.into_iter().collect();
        let weights: Vec<_> = endings.iter().map(|state| solved.remove(state).expect("an ending is reached")).collect();
        let gathered = self.gather(store, &weights);
        if store.budget.precision().is_none() {
            let memory = store.lease(weights.iter().map(|weight| 24 + 8 * words(weight)).sum())?;
            known.get_or_init(|| (weights, memory));
        }
        gathered
    }

    fn gather(&self, store: &mut Store, ending_weights: &[UBig]) -> Result<Vec<UBig>, EvalError> {
        let mut weights = vec![UBig::ZERO; self.outcomes.len()];
        for (weight, &place) in ending_weights.iter().zip(&self.places) {
            store.budget.spend(cost::NODE + words(weight))?;
            weights[place as usize] += weight;
        }
        Ok(weights)
    }
}
