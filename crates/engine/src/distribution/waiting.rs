//! How many tries something takes.

use std::collections::VecDeque;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::budget::{bits, check_size, gcd_cost, power, power_bits, product_cost, words};
use super::cost::weights as cost;
use super::{Budget, Dist, Limit, rounding};

impl Dist<u64> {
    /// The draws until their sum reaches `goal`, or `limit`. Both are 1 or more.
    ///
    /// Every weight is a share of the denominator of the last draw from the start. A step then
    /// divides by one draw's total without a remainder, and two long numbers never meet.
    pub fn tries(&self, goal: u64, limit: u64, budget: &mut Budget) -> Result<Self, Limit> {
        let limit = if *self.lowest() == 0 { limit } else { limit.min(goal.div_ceil(*self.lowest())) };
        let exact_size = power_bits(&self.total, limit - 1);
        let precision = budget.rounding_for(exact_size);
        let size = precision.unwrap_or(exact_size);
        let soonest = goal.div_ceil(*self.highest().max(&1)).min(limit);
        check_size((limit - soonest + 1).max(goal), size)?;
        let mut short = vec![match precision {
            Some(precision) => rounding::unit(precision),
            None => power(&self.total, limit - 1, budget)?,
        }];
        let share = |weight: UBig| if weight.is_zero() { weight } else { (weight / &self.total).max(UBig::ONE) };
        let mut ends = Vec::new();
        for count in 1..limit {
            let mut next = vec![UBig::ZERO; goal.min((short.len() as u64).saturating_add(*self.highest())) as usize];
            let mut reached = UBig::ZERO;
            budget.spend_each(next.len(), cost::PLACE)?;
            for (sum, weight) in (0u64..).zip(&short).filter(|(_, weight)| !weight.is_zero()) {
                budget.spend_each(self.len() + 2, product_cost(words(weight), words(&self.total)))?;
                for (gain, own) in &self.entries {
                    let place = usize::try_from(sum.saturating_add(*gain)).ok();
                    *place.and_then(|place| next.get_mut(place)).unwrap_or(&mut reached) += weight * own;
                }
            }
            ends.extend((!reached.is_zero()).then(|| (count, share(reached))));
            short = next.into_iter().map(share).collect();
        }
        ends.push((limit, short.into_iter().sum()));
        Self::from_sorted(ends, budget)
    }

    /// The mean number of draws until their sum reaches `goal`. Some outcome must be above 0.
    pub fn mean_tries(&self, goal: u64, budget: &mut Budget) -> Result<RBig, Limit> {
        let gains = &self.entries[usize::from(*self.lowest() == 0)..];
        let progress = self.weight_where(|&gain| gain > 0);
        // The mean for any lesser goal is a whole multiple of 1 / scale, so nothing is reduced.
        let most_tries = goal.div_ceil(gains[0].0);
        let scale = match budget.rounding_for(power_bits(&progress, most_tries)) {
            Some(precision) => rounding::unit(precision),
            None => power(&progress, most_tries, budget)?,
        };
        let window = goal.min(*self.highest());
        check_size(window, bits(&scale))?;
        let step = product_cost(words(&scale), words(&self.total));
        let reads = gains.iter().map(|(gain, _)| goal.saturating_sub(*gain)).fold(goal, u64::saturating_add);
        budget.spend(reads.saturating_add(goal).saturating_mul(step))?;
        let one_try = &self.total * &scale;
        let mut means: VecDeque<UBig> = VecDeque::new();
        for left in 1..=goal {
            let mut sum = one_try.clone();
            for (gain, weight) in gains.iter().take_while(|(gain, _)| *gain < left) {
                sum += &means[*gain as usize - 1] * weight;
            }
            means.push_front(sum / &progress);
            means.truncate(window as usize);
        }
        budget.spend(gcd_cost(words(&scale), words(&scale)))?;
        Ok(RBig::from_parts(means.pop_front().unwrap_or_default().into(), scale))
    }
}

/// The fewest tries at `chance` that succeed once with chance `wanted`, if any number does.
pub fn tries_for(chance: &RBig, wanted: &RBig, budget: &mut Budget) -> Result<Option<u64>, Limit> {
    if wanted.is_zero() {
        return Ok(Some(0));
    } else if chance >= wanted {
        return Ok(Some(1));
    } else if chance.is_zero() || wanted.is_one() {
        return Ok(None);
    }
    budget
        .spend(cost::LOGARITHMS + cost::LOGARITHM_WORD * (words(chance.denominator()) + words(wanted.denominator())))?;
    let estimate = log_of_complement(wanted) / log_of_complement(chance);
    if !(0.0..1e12).contains(&estimate) {
        return Err(Limit::NumberSize);
    }
    // Logarithms are good to 14 digits. Only a near tie needs the exact powers.
    let nearest = libm::round(estimate);
    if (estimate - nearest).abs() > estimate * 1e-14 {
        return Ok(Some(libm::ceil(estimate) as u64));
    }
    let (miss, allowed) = (RBig::ONE - chance, RBig::ONE - wanted);
    let tries = nearest as u64;
    let misses = power(&miss.numerator().unsigned_abs(), tries, budget)? * allowed.denominator();
    let bound = power(miss.denominator(), tries, budget)? * allowed.numerator().unsigned_abs();
    Ok(Some(tries + u64::from(misses > bound)))
}

/// ln(1 - chance), accurate near both 0 and 1.
fn log_of_complement(chance: &RBig) -> f64 {
    let approximate = chance.to_f64().value();
    if approximate < 0.5 {
        return libm::log1p(-approximate);
    }
    let rest = RBig::ONE - chance;
    let shift = bits(rest.denominator()) - bits(&rest.numerator().unsigned_abs());
    let scaled = rest * RBig::from(UBig::ONE << shift as usize);
    libm::log(scaled.to_f64().value()) - shift as f64 * std::f64::consts::LN_2
}
