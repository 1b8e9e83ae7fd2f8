//! Weighted outcomes and distributions, gathered into one distribution.

use std::hash::Hash;

use dashu_int::UBig;
use dashu_int::ops::{DivRem, Gcd};
use rustc_hash::FxHashMap;

use super::budget::{bits, check_size, gcd_cost, product_cost, words};
use super::cost::weights as cost;
use super::{Budget, Dist, Limit};

/// Weights are kept times `scale`, the least common multiple of the denominators so far,
/// so that no fraction is reduced in an inner loop.
pub struct Mixture<T> {
    weights: FxHashMap<T, UBig>,
    scale: UBig,
}

impl<T> Default for Mixture<T> {
    fn default() -> Self {
        Self { weights: FxHashMap::default(), scale: UBig::ONE }
    }
}

impl<T: Ord + Hash + Clone> Mixture<T> {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// The weights as they were added, in no order. No denominator may have been given.
    pub fn into_weights(self) -> Vec<(T, UBig)> {
        self.weights.into_iter().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn add(&mut self, outcome: T, weight: &UBig, budget: &mut Budget) -> Result<(), Limit> {
        budget.spend(cost::hash_outcome(self.len()) + product_cost(words(weight), words(&self.scale)))?;
        if self.scale.is_one() {
            *self.weights.entry(outcome).or_default() += weight;
        } else {
            *self.weights.entry(outcome).or_default() += weight * &self.scale;
        }
        check_size(self.weights.len() as u64, bits(weight) + bits(&self.scale))
    }

    /// Adds each outcome with `weight` times its own weight over `denominator`.
    pub fn add_all<'a>(
        &mut self,
        entries: impl IntoIterator<Item = (T, &'a UBig)>,
        weight: &UBig,
        denominator: &UBig,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let factor = self.share(denominator, budget)? * weight;
        let size = bits(weight) + bits(&self.scale);
        let product = product_cost(words(denominator), words(&factor));
        for (outcome, own) in entries {
            budget.spend(cost::hash_outcome(self.len()) + product)?;
            *self.weights.entry(outcome).or_default() += own * &factor;
            check_size(self.weights.len() as u64, size)?;
        }
        Ok(())
    }

    pub fn add_dist(&mut self, dist: &Dist<T>, weight: &UBig, budget: &mut Budget) -> Result<(), Limit> {
        let entries = dist.entries.iter().map(|(outcome, own)| (outcome.clone(), own));
        self.add_all(entries, weight, &dist.total, budget)
    }

    /// The weights as shares of their sum. The mixture must not be empty.
    pub fn finish(self, budget: &mut Budget) -> Result<Dist<T>, Limit> {
        budget.spend(cost::FINISH_MIXTURE + cost::UNHASH_OUTCOME * self.weights.len() as u64)?;
        Dist::from_unsorted(self.weights.into_iter().collect(), budget)
    }

    /// `scale` over `denominator`, after raising `scale` to make that whole.
    fn share(&mut self, denominator: &UBig, budget: &mut Budget) -> Result<UBig, Limit> {
        let sizes = (words(&self.scale), words(denominator));
        budget.spend(3 * product_cost(sizes.0, sizes.1))?;
        let (share, remainder) = (&self.scale).div_rem(denominator);
        if remainder.is_zero() {
            return Ok(share);
        }
        // Where weights are rounded, a share that is long enough need not be whole.
        if budget.rounding_for(bits(&share)).is_some() {
            return Ok(share);
        }
        budget.spend(gcd_cost(sizes.0, sizes.1))?;
        let common = remainder.gcd(denominator);
        let (share, growth) = (&self.scale / &common, denominator / &common);
        self.scale *= &growth;
        let widest = self.weights.values().map(bits).max().unwrap_or(0) + bits(&growth);
        check_size(self.weights.len() as u64, widest.max(bits(&self.scale)))?;
        budget.spend_each(self.weights.len(), product_cost(widest / 64 + 1, words(&growth)))?;
        for weight in self.weights.values_mut() {
            *weight *= &growth;
        }
        Ok(share)
    }
}
