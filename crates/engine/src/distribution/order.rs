//! What follows from order alone, by cumulative sums: comparisons, extremes and quantiles.

use std::cmp::Ordering;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::budget::{bits, check_size, power, power_bits, product_cost, words};
use super::cost::weights as cost;
use super::{Budget, Dist, Limit, rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extreme {
    Highest,
    Lowest,
}

/// The weights with which one draw is below, equal to and above another.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Standing {
    pub less: UBig,
    pub equal: UBig,
    pub greater: UBig,
}

impl Standing {
    /// Of two uniform runs of ints, each given by its ends, without listing either.
    pub fn of_runs(left: (i64, i64), right: (i64, i64)) -> Self {
        let length = |(low, high): (i64, i64)| i128::from(high) - i128::from(low) + 1;
        let (n, m) = (length(left), length(right));
        let triangle = |t: i128| if t < 0 { IBig::ZERO } else { IBig::from(t + 1) * IBig::from(t + 2) / 2 };
        // The pairs (i, j) in an n by m rectangle with i + j <= t, by inclusion and exclusion.
        let pairs = |t: i128| (triangle(t) - triangle(t - n) - triangle(t - m) + triangle(t - n - m)).into_parts().1;
        let reach = i128::from(right.1) - i128::from(left.0);
        let (less, at_most) = (pairs(reach - 1), pairs(reach));
        Self { greater: pairs(n + m) - &at_most, equal: at_most - &less, less }
    }

    pub fn reversed(self) -> Self {
        Self { less: self.greater, equal: self.equal, greater: self.less }
    }

    /// The weights with which a comparison fails and holds.
    pub fn split(self, holds: impl Fn(Ordering) -> bool) -> [UBig; 2] {
        let mut sides = [UBig::ZERO, UBig::ZERO];
        sides[usize::from(holds(Ordering::Less))] += self.less;
        sides[usize::from(holds(Ordering::Equal))] += self.equal;
        sides[usize::from(holds(Ordering::Greater))] += self.greater;
        sides
    }
}

impl<T: Ord + Clone> Dist<T> {
    /// `compare` must agree with the order of the outcomes, though it may find more of them equal.
    pub fn standing(
        &self,
        other: &Self,
        compare: impl Fn(&T, &T) -> Ordering,
        budget: &mut Budget,
    ) -> Result<Standing, Limit> {
        budget
            .spend_each(self.len(), cost::RANK_OUTCOME + 2 * product_cost(words(&self.total), words(&other.total)))?;
        budget.spend(4 * other.pass_cost())?;
        let (mut below, mut up_to) = (other.entries.iter().peekable(), other.entries.iter().peekable());
        let (mut weight_below, mut weight_up_to) = (UBig::ZERO, UBig::ZERO);
        let (mut greater, mut at_least) = (UBig::ZERO, UBig::ZERO);
        for (outcome, weight) in &self.entries {
            while let Some((_, passed)) = below.next_if(|(theirs, _)| compare(outcome, theirs).is_gt()) {
                weight_below += passed;
            }
            while let Some((_, passed)) = up_to.next_if(|(theirs, _)| compare(outcome, theirs).is_ge()) {
                weight_up_to += passed;
            }
            greater += weight * &weight_below;
            at_least += weight * &weight_up_to;
        }
        Ok(Standing { less: &self.total * &other.total - &at_least, equal: at_least - &greater, greater })
    }

    /// The highest or lowest of `draws` draws.
    pub fn extreme_of(&self, extreme: Extreme, draws: u64, budget: &mut Budget) -> Result<Self, Limit> {
        let size = power_bits(&self.total, draws);
        let precision = budget.rounding_for(size);
        check_size(self.len() as u64, precision.unwrap_or(size))?;
        let (mut seen, mut passed) = (UBig::ZERO, 0u64);
        let ascending = self.entries.iter().map(|(outcome, weight)| (outcome, weight)).collect();
        let entries = differences(ascending, extreme, |weight| {
            seen += weight;
            passed += 1;
            match precision {
                // A unit for each outcome keeps those whose share rounds to nothing.
                Some(precision) => Ok(rounding::power(&seen, &self.total, draws, precision, budget)? + passed),
                None => power(&seen, draws, budget),
            }
        })?;
        if precision.is_some() {
            return Self::from_sorted(entries, budget);
        }
        // A prime in every power of the running totals would be in every weight, so nothing cancels.
        budget.spend_each(self.len(), cost::PLACE_OUTCOME + size / 32)?;
        Ok(Self { total: entries.iter().map(|(_, weight)| weight).sum(), entries })
    }

    /// The higher or lower of a draw from each.
    pub fn extreme_with(&self, other: &Self, extreme: Extreme, budget: &mut Budget) -> Result<Self, Limit> {
        check_size(self.len().max(other.len()) as u64, bits(&self.total) + bits(&other.total))?;
        let each = cost::MERGE_OUTCOME + product_cost(words(&self.total), words(&other.total));
        budget.spend_each(self.len() + other.len(), each)?;
        let sides = [self, other].into_iter().enumerate();
        let mut merged: Vec<_> =
            sides.flat_map(|(side, dist)| dist.entries.iter().map(move |(o, w)| (o, (side, w)))).collect();
        merged.sort_by(|a, b| a.0.cmp(b.0));
        let mut seen = [UBig::ZERO, UBig::ZERO];
        let entries = differences(merged, extreme, |(side, weight)| {
            seen[side] += weight;
            Ok(&seen[0] * &seen[1])
        })?;
        Self::from_unsorted(entries, budget)
    }

    /// The lowest outcome with at least `share` at or below it.
    pub fn quantile(&self, share: &RBig) -> &T {
        let needed = (share * RBig::from(self.total.clone())).ceil().into_parts().1;
        let mut seen = UBig::ZERO;
        let reached = self.entries.iter().find(|(_, weight)| {
            seen += weight;
            seen >= needed
        });
        reached.map_or(self.highest(), |(outcome, _)| outcome)
    }
}

/// Walks toward the extreme. `within` gives the weight of no draw being past the outcome.
fn differences<T: Clone, W>(
    mut ascending: Vec<(&T, W)>,
    extreme: Extreme,
    mut within: impl FnMut(W) -> Result<UBig, Limit>,
) -> Result<Vec<(T, UBig)>, Limit> {
    if extreme == Extreme::Lowest {
        ascending.reverse();
    }
    let mut before = UBig::ZERO;
    let mut entries = Vec::with_capacity(ascending.len());
    for (outcome, weight) in ascending {
        let now = within(weight)?;
        entries.push((outcome.clone(), &now - &before));
        before = now;
    }
    if extreme == Extreme::Lowest {
        entries.reverse();
    }
    Ok(entries)
}
