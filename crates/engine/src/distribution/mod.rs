//! Distributions over any ordered outcome: integer weights over one denominator. They are exact,
//! unless the budget has a precision to which they are rounded.

pub mod budget;
pub mod chain;
pub mod cost;
pub mod fraction;
mod keep;
mod mixture;
mod multisets;
mod order;
pub mod piecewise;
mod polynomial;
pub mod rounding;
mod waiting;

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

pub use budget::{Budget, Limit};
pub use keep::{kept_bits, kept_counts};
pub use mixture::Mixture;
pub use multisets::Supply;
pub use order::{Extreme, Standing};
pub use polynomial::Polynomial;
pub use waiting::tries_for;

use budget::{bits, gcd_cost, product_cost, words};
use cost::weights::{PLACE_OUTCOME, READ_OUTCOME, SORT_OUTCOME};

/// Outcomes ascend, none has weight 0, and the weights have no common factor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dist<T> {
    entries: Vec<(T, UBig)>,
    total: UBig,
}

impl<T> Dist<T> {
    pub fn certain(outcome: T) -> Self {
        Self { entries: vec![(outcome, UBig::ONE)], total: UBig::ONE }
    }

    /// From ascending outcomes, of which one at least has weight.
    pub fn from_sorted(mut entries: Vec<(T, UBig)>, budget: &mut Budget) -> Result<Self, Limit> {
        entries.retain(|(_, weight)| !weight.is_zero());
        let mut total = UBig::ZERO;
        for (_, weight) in &entries {
            total += weight;
        }
        budget.spend_each(entries.len(), PLACE_OUTCOME + 2 * words(&total))?;
        if let Some(precision) = budget.rounding_for(bits(&total)) {
            budget.spend_each(entries.len(), product_cost(precision / 64 + 1, precision / 64 + 1))?;
            total = rounding::shorten_each(entries.iter_mut().map(|(_, weight)| weight), total, precision);
        }
        let mut common = total.clone();
        // The ends are the likeliest to be small, which settles the matter at once.
        for (_, weight) in entries.last().into_iter().chain(&entries) {
            if common.is_one() {
                break;
            }
            budget.spend(product_cost(words(weight), words(&common)))?;
            if !(weight % &common).is_zero() {
                budget.spend(gcd_cost(words(weight), words(&common)))?;
                common = common.gcd(weight);
            }
        }
        if common > UBig::ONE {
            budget.spend_each(entries.len(), product_cost(words(&total), words(&common)))?;
            for (_, weight) in &mut entries {
                *weight /= &common;
            }
            total /= &common;
        }
        Ok(Self { entries, total })
    }

    /// The same weights on other outcomes. `change` must keep their order, and keep them apart.
    pub fn into_ordered<U>(self, mut change: impl FnMut(T) -> U) -> Dist<U> {
        let entries = self.entries.into_iter().map(|(outcome, weight)| (change(outcome), weight)).collect();
        Dist { entries, total: self.total }
    }

    pub fn entries(&self) -> &[(T, UBig)] {
        &self.entries
    }

    pub fn outcomes(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.entries.iter().map(|(outcome, _)| outcome)
    }

    #[expect(clippy::len_without_is_empty, reason = "a distribution has an outcome")]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn total(&self) -> &UBig {
        &self.total
    }

    pub fn lowest(&self) -> &T {
        &self.entries[0].0
    }

    pub fn highest(&self) -> &T {
        &self.entries[self.entries.len() - 1].0
    }

    pub fn bytes(&self) -> u64 {
        100 + budget::bytes(self.len() as u64, words(&self.total))
    }

    /// A weight as a chance in lowest terms.
    pub fn chance(&self, weight: UBig, budget: &mut Budget) -> Result<RBig, Limit> {
        budget.spend(gcd_cost(words(&weight), words(&self.total)))?;
        Ok(RBig::from_parts(weight.into(), self.total.clone()))
    }

    pub fn weight_where(&self, holds: impl Fn(&T) -> bool) -> UBig {
        let mut sum = UBig::ZERO;
        for (_, weight) in self.entries.iter().filter(|(outcome, _)| holds(outcome)) {
            sum += weight;
        }
        sum
    }

    /// The steps to read every weight once.
    pub fn pass_cost(&self) -> u64 {
        self.len() as u64 * (READ_OUTCOME + words(&self.total))
    }
}

impl<T: Ord> Dist<T> {
    /// The same weights on other outcomes, one for each of the present ones.
    pub fn relabelled(&self, outcomes: Vec<T>, budget: &mut Budget) -> Result<Self, Limit> {
        let mut entries: Vec<(T, UBig)> = Vec::with_capacity(outcomes.len());
        for (outcome, (_, weight)) in outcomes.into_iter().zip(&self.entries) {
            match entries.last_mut() {
                Some(last) if last.0 == outcome => last.1 += weight,
                _ => entries.push((outcome, weight.clone())),
            }
        }
        if entries.len() == self.len() && entries.is_sorted_by(|a, b| a.0 < b.0) {
            return Ok(Self { entries, total: self.total.clone() });
        }
        Self::from_unsorted(entries, budget)
    }

    /// From outcomes in any order, some of them alike.
    pub fn from_unsorted(mut entries: Vec<(T, UBig)>, budget: &mut Budget) -> Result<Self, Limit> {
        if !entries.is_sorted_by(|a, b| a.0 <= b.0) {
            budget.spend_each(entries.len(), SORT_OUTCOME * u64::from(entries.len().ilog2()))?;
            entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        }
        entries.dedup_by(|later, earlier| {
            let alike = later.0 == earlier.0;
            if alike {
                earlier.1 += &later.1;
            }
            alike
        });
        if entries.len() < entries.capacity() / 2 {
            entries.shrink_to_fit();
        }
        Self::from_sorted(entries, budget)
    }
}

#[cfg(test)]
mod tests;
