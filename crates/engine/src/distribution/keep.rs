//! Keeping some of many draws, by a walk over outcomes and never over rolls.

use dashu_int::UBig;

use super::budget::{check_size, power, power_bits, product_cost};
use super::cost::weights as cost;
use super::{Budget, Limit, Polynomial, rounding};

/// Takes one outcome, of weight `equal`, as that of the last kept draw, with weight `worse` past it.
/// For each count below `kept` of draws that are better, gives the ways to place those draws and
/// to roll the others. `kept` is 1 to `draws`, and `total` is the weight of all the outcomes.
pub fn kept_counts(
    kept: u64,
    draws: u64,
    [equal, worse, total]: [&UBig; 3],
    budget: &mut Budget,
) -> Result<Vec<UBig>, Limit> {
    let no_better = equal + worse;
    let precision = dropped_precision(kept, draws, total, budget);
    let size = match precision {
        Some(_) => kept_bits(kept, draws, total, budget),
        None => power_bits(&(&no_better + UBig::ONE), draws),
    };
    check_size(kept, size)?;
    budget.spend_each(kept as usize, 8 * product_cost(size / 64 + 1, size / 128 + 1))?;
    // Of r draws that are no better, at most `dropped` may be worse. With ways(r) counting those,
    // ways(r + 1) = ways(r) * no_better - C(r, dropped) * worse^(dropped + 1) * equal^(r - dropped).
    let dropped = draws - kept;
    let mut all_dropped = |weight: &UBig| match precision {
        Some(precision) => rounding::power(weight, total, dropped, precision, budget),
        None => power(weight, dropped, budget),
    };
    let (mut ways, mut one_too_many) = (all_dropped(&no_better)?, all_dropped(worse)? * worse);
    let mut counts = Vec::with_capacity(kept as usize);
    for rest in dropped..draws {
        // Rounding may take a tiny count to 0 or below, but it can happen.
        ways = (ways * &no_better).max(&one_too_many + UBig::ONE) - &one_too_many;
        one_too_many = one_too_many * equal * (rest + 1) / (rest + 1 - dropped);
        counts.push(ways.clone());
    }
    counts.reverse();
    let mut placings = UBig::ONE;
    for (better, count) in (0..).zip(&mut counts) {
        *count *= &placings;
        placings = placings * (draws - better) / (better + 1);
    }
    Ok(counts)
}

/// The bits to which the chance of the dropped draws is rounded, if it is. Its error grows with
/// the ways to place the kept draws.
fn dropped_precision(kept: u64, draws: u64, total: &UBig, budget: &Budget) -> Option<u64> {
    let precision = budget.precision()?.saturating_add(power_bits(&UBig::from(draws), 2 * kept));
    (power_bits(total, draws - kept) > precision).then_some(precision)
}

/// The bits of the weights that come of keeping some draws.
pub fn kept_bits(kept: u64, draws: u64, total: &UBig, budget: &Budget) -> u64 {
    match dropped_precision(kept, draws, total, budget) {
        Some(precision) => precision.saturating_add(power_bits(total, kept)),
        None => power_bits(total, draws),
    }
}

impl Polynomial {
    /// The sum of the highest `kept` of `draws` draws. `kept` is 1 to `draws`.
    pub fn keep_highest(&self, kept: u64, draws: u64, budget: &mut Budget) -> Result<Self, Limit> {
        let length = (self.0.len() as u64 - 1).saturating_mul(kept).saturating_add(1);
        let total = self.total();
        check_size(length, kept_bits(kept, draws, &total, budget))?;
        let mut sums = vec![UBig::ZERO; length as usize];
        let mut worse = UBig::ZERO;
        for (last, equal) in self.terms() {
            let mut counts = kept_counts(kept, draws, [equal, &worse, &total], budget)?;
            budget.spend_each(self.0.len() - last, cost::PLACE)?;
            let better = Self(self.0[last + 1..].to_vec());
            if better.0.is_empty() {
                counts.truncate(1);
            }
            // Horner's rule in the better draws, each counted by how far it lies above the last.
            let mut excess = Self(counts.pop().into_iter().collect());
            while let Some(count) = counts.pop() {
                excess = excess.times(&better, budget)?;
                excess.0.insert(0, count);
            }
            for (sum, weight) in sums[last * kept as usize..].iter_mut().zip(excess.0) {
                *sum += weight;
            }
            worse += equal;
        }
        Ok(Self(sums))
    }
}
