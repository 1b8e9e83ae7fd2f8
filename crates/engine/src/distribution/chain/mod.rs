//! Markov chains: what a loop is once its states are numbered.
//!
//! `components` sorts the states, `equations` finds means and endings exactly, `floating` finds
//! them approximately, and `walk` and `count` follow the chain step by step. `race` does without the chain,
//! and `series` joins several into one.

mod components;
mod count;
mod elimination;
mod equations;
mod floating;
mod lifting;
mod limbs;
mod modular;
mod race;
mod relaxation;
mod series;
mod walk;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use components::Components;
pub use components::Reach;
pub use count::{ROUGH_PRECISION, StepCount};
pub use equations::Means;
pub use race::{Counter, Race};
pub use series::{ChainSeries, Onward};
pub use walk::Walk;

use super::budget::{bits, words};

/// A state's number, in the order of discovery.
pub type State = u32;

/// A place in a chain's table of weights. A rule has few weights, and uses each very often.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct WeightId(u32);

impl WeightId {
    const ZERO: Self = Self(0);
}

#[derive(Clone, Copy, Debug)]
struct Move {
    to: State,
    weight: WeightId,
}

/// For each state, its moves. A state may have several to one target.
#[derive(Debug, Default)]
struct Moves {
    ranges: Vec<(u32, u32)>,
    all: Vec<Move>,
}

impl Moves {
    #[inline]
    fn of(&self, state: State) -> &[Move] {
        let (first, end) = self.ranges[state as usize];
        &self.all[first as usize..end as usize]
    }
}

/// Where a chain starts: states with weights above 0, and the sum of those.
#[derive(Clone, Debug)]
pub struct Start {
    weights: Vec<(State, UBig)>,
    total: UBig,
}

impl Start {
    /// No state may come twice.
    pub fn new(weights: Vec<(State, UBig)>) -> Self {
        let total = weights.iter().map(|(_, weight)| weight).sum();
        Self { weights, total }
    }

    pub fn states(&self) -> impl Iterator<Item = State> + Clone {
        self.weights.iter().map(|(state, _)| *state)
    }
}

/// In each state the chain stops or makes a move, by weight. It grows as its states are explored.
#[derive(Debug)]
pub struct Chain {
    moves: Moves,
    stops: Vec<WeightId>,
    /// Zero for a state that is not explored yet.
    totals: Vec<WeightId>,
    unexplored: usize,
    weights: Vec<UBig>,
    weight_ids: FxHashMap<UBig, WeightId>,
    weight_words: u64,
    components: Components,
}

impl Default for Chain {
    fn default() -> Self {
        Self {
            moves: Moves::default(),
            stops: Vec::new(),
            totals: Vec::new(),
            unexplored: 0,
            weights: vec![UBig::ZERO],
            weight_ids: [(UBig::ZERO, WeightId::ZERO)].into_iter().collect(),
            weight_words: 0,
            components: Components::default(),
        }
    }
}

impl Chain {
    pub fn len(&self) -> usize {
        self.totals.len()
    }

    pub fn is_empty(&self) -> bool {
        self.totals.is_empty()
    }

    pub fn bytes(&self) -> u64 {
        let (states, moves, weights) = (self.len() as u64, self.moves.all.len() as u64, self.weights.len() as u64);
        32 * states + 8 * moves + 64 * weights + 16 * self.weight_words
    }

    pub fn add_state(&mut self) -> State {
        self.moves.ranges.push((0, 0));
        self.stops.push(WeightId::ZERO);
        self.totals.push(WeightId::ZERO);
        self.unexplored += 1;
        (self.len() - 1) as State
    }

    /// Gives a state its weights, once. They must not all be 0, and no move's may be.
    pub fn explore(&mut self, state: State, moves: &[(State, UBig)], stop: &UBig) {
        let first = self.moves.all.len() as u32;
        let mut total = stop.clone();
        let mut last = WeightId::ZERO;
        for (to, weight) in moves {
            if self.weight(last) != weight {
                last = self.intern(weight);
            }
            self.moves.all.push(Move { to: *to, weight: last });
            total += weight;
        }
        self.moves.ranges[state as usize] = (first, self.moves.all.len() as u32);
        self.stops[state as usize] = self.intern(stop);
        self.totals[state as usize] = self.intern(&total);
        self.unexplored -= 1;
    }

    pub fn is_explored(&self, state: State) -> bool {
        self.totals[state as usize] != WeightId::ZERO
    }

    pub fn moves_of(&self, state: State) -> impl Iterator<Item = (State, &UBig)> {
        self.moves.of(state).iter().map(|step| (step.to, self.weight(step.weight)))
    }

    pub fn is_fully_explored(&self) -> bool {
        self.unexplored == 0
    }

    /// The length of the longest weight.
    pub fn most_bits(&self) -> u64 {
        self.weights.iter().map(bits).max().unwrap_or(0)
    }

    pub fn can_stop(&self, state: State) -> bool {
        self.stops[state as usize] != WeightId::ZERO
    }

    pub fn stop_weight(&self, state: State) -> &UBig {
        self.weight(self.stops[state as usize])
    }

    /// The weight of making any move.
    pub fn move_weight(&self, state: State) -> UBig {
        self.total(state) - self.stop_weight(state)
    }

    fn total(&self, state: State) -> &UBig {
        self.weight(self.totals[state as usize])
    }

    #[inline]
    fn weight(&self, id: WeightId) -> &UBig {
        &self.weights[id.0 as usize]
    }

    fn intern(&mut self, weight: &UBig) -> WeightId {
        if let Some(&id) = self.weight_ids.get(weight) {
            return id;
        }
        let id = WeightId(self.weights.len() as u32);
        self.weights.push(weight.clone());
        self.weight_ids.insert(weight.clone(), id);
        self.weight_words += words(weight);
        id
    }

    /// The moves out of the states of `components`, each listed at its target and pointing back.
    fn reversed(&self, components: &[u32]) -> Moves {
        let sources = || components.iter().flat_map(|&component| self.components.members(component));
        let mut ranges = vec![(0, 0); self.len()];
        for step in sources().flat_map(|&from| self.moves.of(from)) {
            ranges[step.to as usize].1 += 1;
        }
        let mut length = 0;
        for range in &mut ranges {
            (*range, length) = ((length, length), length + range.1);
        }
        let mut all = vec![Move { to: 0, weight: WeightId::ZERO }; length as usize];
        for &from in sources() {
            for step in self.moves.of(from) {
                let end = &mut ranges[step.to as usize].1;
                all[*end as usize] = Move { to: from, weight: step.weight };
                *end += 1;
            }
        }
        Moves { ranges, all }
    }
}

#[cfg(test)]
mod tests;
