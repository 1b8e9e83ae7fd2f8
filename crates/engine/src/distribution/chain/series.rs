//! Chains joined end to end, so that the steps of the whole are the sum of the steps of its parts.
//!
//! The whole is built from its end backward: each part is told what happens once it has stopped.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{Chain, Start, State};
use crate::distribution::cost::chain::{JOIN_STATE, VISIT_MOVE};
use crate::distribution::{Budget, Limit, fraction};

const MOST_STATES: u64 = 500_000;

/// What happens next, by chance: a step to some state, or with `None` the end of the whole.
#[derive(Clone, Debug, Default)]
pub struct Onward(Vec<(Option<State>, RBig)>);

impl Onward {
    pub fn end() -> Self {
        Self(vec![(None, RBig::ONE)])
    }

    fn step_to(state: State) -> Self {
        Self(vec![(Some(state), RBig::ONE)])
    }

    /// Adds `share` times the chances of another.
    pub fn include(&mut self, other: &Self, share: &RBig, budget: &mut Budget) -> Result<(), Limit> {
        for (to, chance) in other.0.iter().filter(|_| !share.is_zero()) {
            budget.spend_each(self.0.len(), VISIT_MOVE)?;
            let chance = fraction::product(chance, share, budget)?;
            match self.0.iter_mut().find(|known| known.0 == *to) {
                Some((_, sum)) => *sum = fraction::sum(sum, &chance, budget)?,
                None => self.0.push((*to, chance)),
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub struct ChainSeries(Chain);

impl ChainSeries {
    /// Runs `part` from `start`, with `stretch` steps for each of its own, and then goes on with `after`.
    pub fn put_before(
        &mut self,
        (part, start): (&Chain, &Start),
        stretch: u64,
        after: &Onward,
        budget: &mut Budget,
    ) -> Result<Onward, Limit> {
        budget.spend(part.len() as u64)?;
        // For each state of the part, the first of the `stretch` states that stand for it.
        let (mut copies, mut waiting) = (vec![None; part.len()], Vec::new());
        let mut first = Onward::default();
        let mut onward = |series: &mut Self, state: State, waiting: &mut Vec<_>, budget: &mut Budget| {
            let share = |weight: &UBig| RBig::from_parts(weight.clone().into(), part.total(state).clone());
            let mut onward = Onward::default();
            onward.include(after, &share(part.stop_weight(state)), budget)?;
            for (to, weight) in part.moves_of(state) {
                if copies[to as usize].is_none() {
                    let (entry, last) = series.add_line(stretch, budget)?;
                    copies[to as usize] = Some(entry);
                    waiting.push((to, last));
                }
                onward.include(&Onward(vec![(copies[to as usize], RBig::ONE)]), &share(weight), budget)?;
            }
            Ok::<_, Limit>(onward)
        };
        for (state, weight) in &start.weights {
            let share = RBig::from_parts(weight.clone().into(), start.total.clone());
            first.include(&onward(self, *state, &mut waiting, budget)?, &share, budget)?;
        }
        while let Some((state, copy)) = waiting.pop() {
            let onward = onward(self, state, &mut waiting, budget)?;
            self.explore(copy, &onward, budget)?;
        }
        Ok(first)
    }

    /// Takes a fixed number of steps, and then goes on with `after`.
    pub fn wait(&mut self, steps: u64, after: Onward, budget: &mut Budget) -> Result<Onward, Limit> {
        if steps == 0 {
            return Ok(after);
        }
        let (first, last) = self.add_line(steps, budget)?;
        self.explore(last, &after, budget).map(|()| Onward::step_to(first))
    }

    /// The sorted chain that begins with `first`.
    pub fn finish(mut self, first: &Onward, budget: &mut Budget) -> Result<(Chain, Start), Limit> {
        let (state, _) = self.add_line(1, budget)?;
        self.explore(state, first, budget)?;
        self.0.sort(budget)?;
        Ok((self.0, Start::new(vec![(state, UBig::ONE)])))
    }

    /// The first and the last of some new states, each of which leads to the next. The last is not explored.
    fn add_line(&mut self, length: u64, budget: &mut Budget) -> Result<(State, State), Limit> {
        if length > MOST_STATES - self.0.len() as u64 {
            return Err(Limit::Memory);
        }
        budget.spend(length * JOIN_STATE)?;
        let first = self.0.add_state();
        let mut last = first;
        for _ in 1..length {
            let next = self.0.add_state();
            self.0.explore(std::mem::replace(&mut last, next), &[(next, UBig::ONE)], &UBig::ZERO);
        }
        Ok((first, last))
    }

    fn explore(&mut self, state: State, onward: &Onward, budget: &mut Budget) -> Result<(), Limit> {
        let weights = fraction::whole_weights(onward.0.iter().map(|(_, chance)| chance), budget)?;
        let (mut moves, mut stop) = (Vec::new(), UBig::ZERO);
        for ((to, _), weight) in onward.0.iter().zip(weights) {
            match to {
                Some(to) => moves.push((*to, weight)),
                None => stop = weight,
            }
        }
        self.0.explore(state, &moves, &stop);
        Ok(())
    }
}
