//! The two-sided exact binomial test.
//!
//! Each count is weighed against the likeliest one, so no factorial overflows. Only the four basic
//! operations are used, which round alike on every platform.

use dashu_ratio::RBig;

const LEVEL: f64 = 0.01;
/// Figures that are equal on paper may differ by this share after rounding.
const SLACK: f64 = 1e-9;
const NEGLIGIBLE: f64 = 1e-40;

/// The weights are negligible some 14 standard deviations from the middle.
pub(super) fn cost(tries: u64) -> u64 {
    200 * (tries.isqrt() + 50)
}

pub(super) fn rejects(p_value: f64) -> bool {
    p_value < LEVEL * (1.0 - SLACK)
}

/// The chance of all the counts that are no likelier than `seen`.
pub(super) fn two_sided(seen: u64, tries: u64, chance: &RBig) -> f64 {
    let (hit, miss) = (chance.to_f64().value(), (RBig::ONE - chance).to_f64().value());
    let likeliest = (((tries + 1) as f64 * hit) as u64).min(tries);
    let mut weights = vec![(likeliest, 1.0)];
    let mut walk = |counts: &mut dyn Iterator<Item = u64>, factor: &dyn Fn(f64, f64) -> f64| {
        let walked = counts.scan(1.0, |weight, count| {
            *weight *= factor(count as f64, (tries - count) as f64);
            (*weight > NEGLIGIBLE).then_some((count, *weight))
        });
        weights.extend(walked);
    };
    walk(&mut (likeliest + 1..=tries), &|hits, misses| (misses + 1.0) * hit / (hits * miss));
    walk(&mut (0..likeliest).rev(), &|hits, misses| (hits + 1.0) * miss / (misses * hit));
    let own = weights.iter().find(|weight| weight.0 == seen).map_or(0.0, |weight| weight.1);
    let sum = |most: f64| weights.iter().map(|weight| weight.1).filter(|&weight| weight <= most).sum::<f64>();
    sum(own * (1.0 + SLACK)) / sum(f64::INFINITY)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(numerator: u64, denominator: u64) -> RBig {
        RBig::from(numerator) / RBig::from(denominator)
    }

    #[test]
    fn agrees_with_a_sum_of_whole_numbers() {
        for (hits, of, tries) in [(1, 2, 20), (1, 5, 24), (2, 3, 17), (1, 4, 3), (0, 1, 5), (1, 1, 5)] {
            let ways = |count: u64| (0..count).fold(1, |ways, at| ways * u128::from(tries - at) / u128::from(at + 1));
            let weight = |count: u64| {
                ways(count) * u128::from(hits).pow(count as u32) * u128::from(of - hits).pow((tries - count) as u32)
            };
            for seen in 0..=tries {
                let tail: u128 = (0..=tries).map(weight).filter(|&other| other <= weight(seen)).sum();
                let expected = tail as f64 / u128::from(of).pow(tries as u32) as f64;
                let p_value = two_sided(seen, tries, &share(hits, of));
                assert!((p_value - expected).abs() <= expected * 1e-12, "{seen} of {tries} at {hits}/{of}");
            }
        }
    }

    #[test]
    fn two_standard_deviations_in_a_huge_sample_are_as_the_normal_curve_says() {
        assert!((two_sided(50_010_000, 100_000_000, &share(1, 2)) - 0.0455).abs() < 1e-4);
    }

    #[test]
    fn exactly_the_level_is_not_rejected() {
        assert!(!rejects(two_sided(2, 2, &share(1, 10))));
        assert!(rejects(two_sided(1, 1, &share(1, 101))));
    }
}
