//! How well counts of rolls fit an exact distribution.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::Relaxed;

use crate::distribution::Dist;
use crate::formula::Value;
use crate::formula::value::error::quote;

/// The most surprising of the comparisons that were made.
#[derive(Debug, Default)]
pub(super) struct Fit {
    pub(super) comparisons: u64,
    /// By Chernoff's bound, a count this far off has a chance below 2 e^-surprise. It holds for any
    /// number of rolls and for rare outcomes, where a chi-squared test does not.
    pub(super) surprise: f64,
    pub(super) description: String,
}

impl Fit {
    /// Compares the count of each outcome, and of each outcome or less, which shows a slight shift.
    pub(super) fn new(exact: &Dist<Value>, counts: &BTreeMap<Value, u64>) -> Self {
        let rolls: u64 = counts.values().sum();
        let is_possible = |value: &&Value| exact.entries().binary_search_by(|entry| entry.0.cmp(value)).is_ok();
        if let Some(value) = counts.keys().find(|value| !is_possible(value)) {
            let description = format!("a roll gave {}, which the exact result rules out", quote(value));
            return Self { comparisons: 1, surprise: f64::INFINITY, description };
        }
        let mut fit = Self::default();
        let (mut weight_so_far, mut count_so_far) = (UBig::ZERO, 0);
        for (value, weight) in exact.entries() {
            let count = counts.get(value).copied().unwrap_or(0);
            weight_so_far += weight;
            count_so_far += count;
            for (weight, count, reach) in [(weight, count, ""), (&weight_so_far, count_so_far, " or less")] {
                let chance = share(weight, exact.total());
                let surprise = divergence(count, rolls, chance)
                    + divergence(rolls - count, rolls, share(&(exact.total() - weight), exact.total()));
                fit.comparisons += 1;
                if surprise > fit.surprise {
                    let expected = chance * rolls as f64;
                    fit.surprise = surprise;
                    fit.description =
                        format!("{count} of {rolls} rolls gave {}{reach}, not about {expected:.0}", quote(value));
                }
            }
        }
        fit
    }
}

fn share(weight: &UBig, total: &UBig) -> f64 {
    Relaxed::from_parts(weight.clone().into(), total.clone()).to_f64().value()
}

/// One side's term of the Kullback-Leibler divergence, times the rolls.
fn divergence(count: u64, rolls: u64, chance: f64) -> f64 {
    if count == 0 { 0.0 } else { count as f64 * libm::log(count as f64 / rolls as f64 / chance) }
}
