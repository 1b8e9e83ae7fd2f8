//! Solves a large component in floating point by sweeping over it, where elimination would fill it in.
//!
//! Each sweep adds what one more round of moves contributes (Gauss and Seidel's method). Nothing
//! is negative, so once every contribution has shrunk by some ratio, all later ones shrink by it
//! too. That bounds what is still missing from each value, however small the value is.

use super::elimination::Term;
use crate::distribution::cost::chain::{RELAX_STATE, RELAX_TERM};
use crate::distribution::{Budget, Limit};

/// Rounding adds up over the sweeps.
const MOST_SWEEPS: usize = 10_000;
/// The share of a value that may be missing.
const TOLERANCE: f64 = 1e-16;
/// Below this, what underflows could matter.
const SMALLEST_VALUE: f64 = 1e-250;

/// Solves `value = given + the sum of share * value` over each member's terms. `None` if that takes too
/// many sweeps, or the values do not fit floats.
pub(super) fn relax(
    terms: &[Vec<Term<f64>>],
    mut given: Vec<f64>,
    budget: &mut Budget,
) -> Result<Option<Vec<f64>>, Limit> {
    if given.iter().any(|given| *given < 0.0) {
        return Ok(None);
    }
    let sweep_cost = terms.iter().map(|terms| RELAX_STATE + RELAX_TERM * terms.len() as u64).sum();
    let (mut values, mut gains) = (vec![0.0; given.len()], vec![0.0; given.len()]);
    for _ in 0..MOST_SWEEPS {
        budget.spend(sweep_cost)?;
        let (mut ratio, mut share) = (0f64, 0f64);
        for (member, terms) in terms.iter().enumerate() {
            let passed: f64 = terms.iter().map(|&(other, share)| share * gains[other as usize]).sum();
            let gain = std::mem::take(&mut given[member]) + passed;
            values[member] += gain;
            if gain > 0.0 {
                (ratio, share) = (ratio.max(gain / gains[member]), share.max(gain / values[member]));
            }
            gains[member] = gain;
        }
        if share * ratio < TOLERANCE * (1.0 - ratio) {
            return Ok(values.iter().all(|value| (SMALLEST_VALUE..f64::MAX).contains(value)).then_some(values));
        }
    }
    Ok(None)
}
