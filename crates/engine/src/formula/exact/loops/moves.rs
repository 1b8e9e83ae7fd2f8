//! The moves out of one state: gathered branch by branch, and then put over one denominator.

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use crate::distribution::budget::{bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::chain::State;
use crate::distribution::cost::evaluator as cost;
use crate::distribution::fraction::common_multiple;
use crate::distribution::{Budget, Limit};

/// The chance of getting to a branch, not in lowest terms.
#[derive(Clone)]
pub(super) struct Share {
    pub(super) above: UBig,
    pub(super) below: UBig,
}

impl Share {
    pub(super) const WHOLE: Self = Self { above: UBig::ONE, below: UBig::ONE };

    pub(super) fn times(&self, above: &UBig, below: &UBig, budget: &mut Budget) -> Result<Self, Limit> {
        budget.spend(2 * product_cost(words(&self.below), words(below)))?;
        check_size(1, bits(&self.below))?;
        Ok(Self { above: &self.above * above, below: &self.below * below })
    }
}

/// Different states, each with its chance as a weight over `total`, in lowest terms.
pub(super) struct Targets {
    pub(super) weights: Vec<(State, UBig)>,
    pub(super) total: UBig,
}

#[derive(Default)]
pub(super) struct Moves {
    all: Vec<(State, UBig)>,
    /// Where the moves of each branch end, and the chance that a weight of 1 stands for among them.
    branches: Vec<(usize, Share)>,
    /// For each state, where it last stood among the targets.
    places: Vec<u32>,
}

impl Moves {
    #[inline]
    pub(super) fn add(&mut self, to: State, weight: UBig, budget: &mut Budget) -> Result<(), Limit> {
        budget.spend(cost::MOVE + 2 * words(&weight))?;
        self.all.push((to, weight));
        check_size(self.all.len() as u64 / 2, 1)
    }

    /// The weights since the last branch add up to `total`, and have no common factor.
    pub(super) fn end_branch(&mut self, share: &Share, total: &UBig, budget: &mut Budget) -> Result<(), Limit> {
        self.branches.push((self.all.len(), share.times(&UBig::ONE, total, budget)?));
        Ok(())
    }

    pub(super) fn branch_count(&self) -> usize {
        self.branches.len()
    }

    /// Takes out the branches from the `first` on, and joins their moves. There are so many `states`.
    pub(super) fn settle(&mut self, first: usize, states: usize, budget: &mut Budget) -> Result<Targets, Limit> {
        let mut start = first.checked_sub(1).map_or(0, |before| self.branches[before].0);
        let (count, mut total) = (self.all.len() - start, UBig::ONE);
        for (_, share) in &self.branches[first..] {
            total = common_multiple(total, &share.below, budget)?;
            check_size(count as u64, bits(&total))?;
        }
        if words(&total) > 1 {
            budget.spend_each(count, 3 * product_cost(words(&total), words(&total)))?;
        }
        let is_one_draw = matches!(&self.branches[first..], [(_, share)] if share.above.is_one());
        self.places.resize(states, 0);
        let (mut weights, mut moves) = (Vec::<(State, UBig)>::with_capacity(count), self.all.drain(start..));
        for (end, share) in self.branches.drain(first..) {
            let factor = &total / share.below * share.above;
            for (to, weight) in moves.by_ref().take(end - std::mem::replace(&mut start, end)) {
                let weight = if factor.is_one() { weight } else { weight * &factor };
                match weights.get_mut(self.places[to as usize] as usize) {
                    Some(earlier) if earlier.0 == to => earlier.1 += weight,
                    _ => {
                        self.places[to as usize] = weights.len() as u32;
                        weights.push((to, weight));
                    }
                }
            }
        }
        // The outcomes of one draw are in lowest terms already.
        let mut common = if is_one_draw && weights.len() == count { UBig::ONE } else { total.clone() };
        for (_, weight) in &weights {
            if common.is_one() {
                break;
            }
            budget.spend(gcd_cost(words(&common), words(weight)) / 8)?;
            common = common.gcd(weight);
        }
        if !common.is_one() {
            weights.iter_mut().for_each(|(_, weight)| *weight /= &common);
        }
        Ok(Targets { weights, total: total / common })
    }
}
