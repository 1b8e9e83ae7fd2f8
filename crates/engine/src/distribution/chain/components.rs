//! The strongly connected components of a chain, and what a start can reach.

use super::{Chain, Start, State};
use crate::distribution::cost::chain::{SORT_MOVE, SORT_STATE, VISIT_MOVE, VISIT_STATE};
use crate::distribution::{Budget, Limit};

const UNSORTED: u32 = u32::MAX;

/// Components are numbered so that no move leads to a higher one.
#[derive(Debug, Default)]
pub(super) struct Components {
    /// For each state its component, and its place among the members of that.
    places: Vec<(u32, u32)>,
    members: Vec<State>,
    ends: Vec<u32>,
}

impl Components {
    #[inline]
    pub(super) fn of(&self, state: State) -> u32 {
        self.places[state as usize].0
    }

    /// The state's place among the members of `component`, if it is one.
    #[inline]
    pub(super) fn place_in(&self, component: u32, state: State) -> Option<u32> {
        let (own, place) = self.places[state as usize];
        (own == component).then_some(place)
    }

    pub(super) fn members(&self, component: u32) -> &[State] {
        let first = component.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.members[first as usize..self.ends[component as usize] as usize]
    }

    fn add(&mut self, members: &[State]) -> u32 {
        let component = self.ends.len() as u32;
        for (place, &state) in (0..).zip(members) {
            self.places[state as usize] = (component, place);
        }
        self.members.extend(members);
        self.ends.push(self.members.len() as u32);
        component
    }
}

impl Chain {
    /// Sorts the states that are new since the last call into components, by Tarjan's method.
    /// All must be explored. Gives a state from which the chain never stops, if there is one.
    pub fn sort(&mut self, budget: &mut Budget) -> Result<Option<State>, Limit> {
        let known = self.components.places.len();
        let moves: usize = (known..self.len()).map(|state| self.moves.of(state as State).len()).sum();
        budget.spend(SORT_STATE * (self.len() - known) as u64 + SORT_MOVE * moves as u64)?;
        self.components.places.resize(self.len(), (UNSORTED, 0));
        // A state's number is its height on `open`, and 0 before it is met.
        let mut numbers = vec![0; self.len() - known];
        let mut open: Vec<State> = Vec::new();
        // Each state under way, its next move, and the lowest number that it is known to reach.
        let mut path: Vec<(State, usize, u32)> = Vec::new();
        for root in known as State..self.len() as State {
            let mut met = (self.components.of(root) == UNSORTED).then_some(root);
            loop {
                if let Some(state) = met.take() {
                    open.push(state);
                    numbers[state as usize - known] = open.len() as u32;
                    path.push((state, 0, open.len() as u32));
                }
                let Some((state, next, lowest)) = path.last_mut() else { break };
                if let Some(step) = self.moves.of(*state).get(*next) {
                    *next += 1;
                    if self.components.of(step.to) == UNSORTED {
                        match numbers[step.to as usize - known] {
                            0 => met = Some(step.to),
                            number => *lowest = number.min(*lowest),
                        }
                    }
                    continue;
                }
                let (state, lowest) = (*state, *lowest);
                path.pop();
                if lowest == numbers[state as usize - known] {
                    let component = self.components.add(&open[lowest as usize - 1..]);
                    open.truncate(lowest as usize - 1);
                    if self.is_trap(component) {
                        return Ok(Some(state));
                    }
                } else if let Some(caller) = path.last_mut() {
                    caller.2 = caller.2.min(lowest);
                }
            }
        }
        Ok(None)
    }

    fn is_trap(&self, component: u32) -> bool {
        self.components.members(component).iter().all(|&state| {
            !self.can_stop(state) && self.moves.of(state).iter().all(|step| self.components.of(step.to) == component)
        })
    }

    /// The components that a start can reach without entering a known state, in ascending order.
    pub(super) fn components_from(
        &self,
        start: &Start,
        is_known: &dyn Fn(State) -> bool,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Limit> {
        let mut is_found = vec![false; self.components.ends.len()];
        budget.spend(is_found.len() as u64)?;
        let mut found = Vec::new();
        let mut meet = |state: State, found: &mut Vec<u32>| {
            let component = self.components.of(state);
            if !is_found[component as usize] && !is_known(state) {
                is_found[component as usize] = true;
                found.push(component);
            }
        };
        start.states().for_each(|state| meet(state, &mut found));
        while let Some(component) = found.pop() {
            for &state in self.components.members(component) {
                budget.spend(VISIT_STATE + VISIT_MOVE * self.moves.of(state).len() as u64)?;
                self.moves.of(state).iter().for_each(|step| meet(step.to, &mut found));
            }
        }
        Ok((0..).zip(is_found).filter_map(|(component, is_found)| is_found.then_some(component)).collect())
    }

    /// The fewest steps after which the chain can stop.
    pub(super) fn fewest_steps(&self, mut level: Vec<State>, budget: &mut Budget) -> Result<u64, Limit> {
        let mut is_met = vec![false; self.len()];
        let mut steps = 0;
        while !level.is_empty() && !level.iter().any(|&state| self.can_stop(state)) {
            let mut next = Vec::new();
            for moves in level.iter().map(|&state| self.moves.of(state)) {
                budget.spend(VISIT_STATE + VISIT_MOVE * moves.len() as u64)?;
                let targets = moves.iter().map(|step| step.to);
                next.extend(targets.filter(|&to| !std::mem::replace(&mut is_met[to as usize], true)));
            }
            (level, steps) = (next, steps + 1);
        }
        Ok(steps)
    }

    /// The number of steps, if every way to stop takes the same.
    pub(super) fn certain_steps(&self, mut level: Vec<State>, budget: &mut Budget) -> Result<Option<u64>, Limit> {
        let mut depths = vec![None; self.len()];
        level.iter().for_each(|&state| depths[state as usize] = Some(0));
        for steps in 0u32.. {
            if level.iter().any(|&state| self.can_stop(state)) {
                return Ok(level.iter().all(|&state| self.moves.of(state).is_empty()).then_some(steps.into()));
            }
            for state in std::mem::take(&mut level) {
                budget.spend(VISIT_STATE + VISIT_MOVE * self.moves.of(state).len() as u64)?;
                for step in self.moves.of(state) {
                    match depths[step.to as usize].replace(steps + 1) {
                        None => level.push(step.to),
                        Some(depth) if depth <= steps => return Ok(None),
                        Some(_) => {}
                    }
                }
            }
        }
        Ok(None)
    }
}

/// The states that a start can reach in a sorted chain.
#[derive(Debug, Default)]
pub struct Reach {
    start: Vec<State>,
    is_reached: Vec<bool>,
    /// Those in which the chain can stop.
    pub endings: Vec<State>,
    /// Whether a state can recur, so that the steps have no highest count.
    pub has_cycle: bool,
}

impl Reach {
    /// Moves on to another start. Along a sweep each start tends to reach the one before,
    /// and then only the states that it adds are visited.
    pub fn restart(&mut self, chain: &Chain, start: &Start, budget: &mut Budget) -> Result<(), Limit> {
        let mut before = std::mem::take(self);
        let is_touched = before.extend(chain, start, budget)?;
        if !before.start.iter().all(|&state| is_touched[state as usize]) {
            before = Self::default();
            before.extend(chain, start, budget)?;
        }
        *self = Self { start: start.states().collect(), ..before };
        Ok(())
    }

    /// Adds what `start` reaches. Tells for each state whether it was met on the way.
    fn extend(&mut self, chain: &Chain, start: &Start, budget: &mut Budget) -> Result<Vec<bool>, Limit> {
        budget.spend(chain.len() as u64 / 8)?;
        self.is_reached.resize(chain.len(), false);
        let mut is_touched = vec![false; chain.len()];
        let mut waiting: Vec<State> = start.states().collect();
        waiting.iter().for_each(|&state| is_touched[state as usize] = true);
        while let Some(state) = waiting.pop() {
            if std::mem::replace(&mut self.is_reached[state as usize], true) {
                continue;
            }
            let moves = chain.moves.of(state);
            budget.spend(VISIT_STATE + VISIT_MOVE * moves.len() as u64)?;
            self.endings.extend(chain.can_stop(state).then_some(state));
            for step in moves {
                self.has_cycle = self.has_cycle || chain.components.of(step.to) == chain.components.of(state);
                if !std::mem::replace(&mut is_touched[step.to as usize], true) {
                    waiting.push(step.to);
                }
            }
        }
        Ok(is_touched)
    }
}
