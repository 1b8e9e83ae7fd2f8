//! The quick methods against plain enumeration.

use std::collections::BTreeMap;

use dashu_int::IBig;
use dashu_int::ops::Abs;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::piecewise::{Piecewise, Rounding};
use super::*;

fn budget() -> Budget {
    Budget::new(budget::MAX_STEPS)
}

fn polynomial(longest: usize) -> impl Strategy<Value = Polynomial> {
    let weight = prop_oneof![Just(0), Just(1), 1..9u64, any::<u64>()];
    prop::collection::vec(weight, 1..longest).prop_map(|mut weights| {
        let last = weights.len() - 1;
        (weights[0], weights[last]) = (weights[0].max(1), weights[last].max(1));
        Polynomial(weights.into_iter().map(UBig::from).collect())
    })
}

fn long_product(left: &Polynomial, right: &Polynomial) -> Polynomial {
    let mut product = vec![UBig::ZERO; left.0.len() + right.0.len() - 1];
    for (i, a) in left.0.iter().enumerate() {
        for (j, b) in right.0.iter().enumerate() {
            product[i + j] += a * b;
        }
    }
    Polynomial(product)
}

fn long_power(base: &Polynomial, count: u64) -> Polynomial {
    (0..count).fold(Polynomial::one(), |so_far, _| long_product(&so_far, base))
}

/// Few enough bits that small examples are rounded.
const COARSE: u64 = 40;

fn coarse() -> Budget {
    let mut budget = budget();
    budget.set_precision(Some(COARSE));
    budget
}

fn dist(weights: &Polynomial) -> Dist<u64> {
    Dist::from_sorted((0..).zip(weights.0.iter().cloned()).collect(), &mut budget()).unwrap()
}

fn ratio(above: i64, below: u64) -> RBig {
    RBig::from_parts(above.into(), below.into())
}

/// The same outcomes, with chances that differ by less than 2^-28.
fn is_close(rounded: &Dist<u64>, exact: &Dist<u64>) -> bool {
    let chance = |dist: &Dist<u64>, at: usize| dist.chance(dist.entries[at].1.clone(), &mut budget()).unwrap();
    rounded.outcomes().eq(exact.outcomes())
        && (0..exact.len()).all(|at| (chance(rounded, at) - chance(exact, at)).abs() < ratio(1, 1 << 28))
}

/// Every order in which `size` of some cards can come, counted by the sorted hand.
fn hands_in_every_order(cards: &[usize], size: u32, is_put_back: bool) -> Dist<Vec<usize>> {
    let mut hands: BTreeMap<_, UBig> = BTreeMap::new();
    for code in 0..cards.len().pow(size) {
        let mut taken: Vec<_> = (0..size).map(|place| code / cards.len().pow(place) % cards.len()).collect();
        taken.sort_unstable();
        if is_put_back || taken.is_sorted_by(|a, b| a < b) {
            *hands.entry(taken.iter().map(|&at| cards[at]).collect()).or_default() += UBig::ONE;
        }
    }
    Dist::from_sorted(hands.into_iter().collect(), &mut budget()).unwrap()
}

fn sum_of_uniforms(ranges: &[(i64, u64)]) -> Piecewise {
    ranges.iter().fold(Piecewise::point(RBig::ZERO), |sum, &(low, width)| {
        sum.plus(&Piecewise::uniform(ratio(low, 2), ratio(low + width as i64, 2)), &mut budget()).unwrap()
    })
}

#[test]
fn three_uniforms_round_down_by_the_eulerian_numbers() {
    let rounded = sum_of_uniforms(&[(0, 2); 3]).rounded(Rounding::Down, &mut budget()).unwrap();
    assert_eq!(rounded.entries(), [(0, 1u8), (1, 4), (2, 1)].map(|(at, weight)| (IBig::from(at), weight.into())));
}

#[test]
fn the_simplest_fraction_nearby_undoes_rounding() {
    let hair = RBig::from_parts(IBig::ONE, rounding::unit(200));
    for exact in [ratio(1000, 1), ratio(-22, 7), ratio(1, 3_000_000_007)] {
        assert_eq!(rounding::simplest(&exact - &hair, 100, &mut budget()).unwrap(), exact);
    }
    assert_eq!(rounding::simplest(hair.clone(), 100, &mut budget()).unwrap(), hair);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn products(left in polynomial(60), right in polynomial(60)) {
        prop_assert_eq!(left.times(&right, &mut budget()).unwrap(), long_product(&left, &right));
    }

    #[test]
    fn powers(base in polynomial(20), count in 0..25u64) {
        prop_assert_eq!(base.pow(count, u64::MAX, &mut budget()).unwrap(), long_power(&base, count));
    }

    #[test]
    fn dice(count in 0..40u64, sides in 1..14usize) {
        let expected = long_power(&Polynomial(vec![UBig::ONE; sides]), count);
        prop_assert_eq!(Polynomial::dice(count, sides as u64, &mut budget()).unwrap(), expected);
    }

    #[test]
    fn keeping(die in polynomial(6), kept in 1..4u32, dropped in 0..3u32) {
        let (sides, draws) = (die.0.len(), kept + dropped);
        let mut expected = vec![UBig::ZERO; (sides - 1) * kept as usize + 1];
        for code in 0..sides.pow(draws) {
            let mut roll: Vec<_> = (0..draws).map(|place| code / sides.pow(place) % sides).collect();
            roll.sort_unstable();
            let weight = roll.iter().fold(UBig::ONE, |weight, &face| weight * &die.0[face]);
            expected[roll[dropped as usize..].iter().sum::<usize>()] += weight;
        }
        prop_assert_eq!(die.keep_highest(kept.into(), draws.into(), &mut budget()).unwrap().0, expected);
    }

    #[test]
    fn capped_powers(base in polynomial(8), count in 0..25u64, places in 1..30usize) {
        let mut expected = long_power(&base, count).0;
        let later: UBig = expected.drain(places.min(expected.len())..).sum();
        *expected.last_mut().unwrap() += later;
        prop_assert_eq!(base.pow(count, places as u64, &mut budget()).unwrap().0, expected);
    }

    #[test]
    fn rounded_draws_keep_every_outcome(die in polynomial(7), count in 1..30u64, kept in 1..3u64) {
        let [rounded, exact] = [coarse(), budget()].map(|mut budget| {
            [
                dist(&die.pow(count, u64::MAX, &mut budget).unwrap()),
                dist(&die.keep_highest(kept, kept + count, &mut budget).unwrap()),
                dist(&die).extreme_of(Extreme::Lowest, count, &mut budget).unwrap(),
                dist(&die).tries(3 * kept, count, &mut budget).unwrap(),
            ]
        });
        for (rounded, exact) in rounded.iter().zip(&exact) {
            prop_assert!(is_close(rounded, exact), "{rounded:?} is not {exact:?}");
        }
    }

    #[test]
    fn tries_up_to_a_limit(die in polynomial(5), goal in 1..9usize, limit in 1..9u64) {
        let short_after = |count| {
            let short: UBig = long_power(&die, count).0.iter().take(goal).sum();
            if count == limit { UBig::ZERO } else { short * die.total().pow((limit - count) as usize) }
        };
        let ends = (1..=limit).map(|count| (count, short_after(count - 1) - short_after(count)));
        let expected = Dist::from_sorted(ends.collect(), &mut budget()).unwrap();
        prop_assert_eq!(dist(&die).tries(goal as u64, limit, &mut budget()).unwrap(), expected);
    }

    #[test]
    fn pools_and_decks(copies in prop::collection::vec(1..4u64, 1..4), size in 0..4u32) {
        let cards: Vec<_> = (0..copies.len()).flat_map(|kind| vec![kind; copies[kind] as usize]).collect();
        let weights: Vec<_> = copies.iter().map(|&count| UBig::from(count)).collect();
        let size = size.min(cards.len() as u32);
        for (supply, is_put_back) in [(Supply::Dice(&weights), true), (Supply::Deck(&copies), false)] {
            let mut hands = Vec::new();
            let listed = supply.hands(size as usize, &mut budget(), |hand, weight, _| {
                hands.push((hand.to_vec(), weight));
                Ok::<_, Limit>(())
            });
            let listed = listed.and_then(|()| Dist::from_sorted(hands, &mut budget()));
            prop_assert_eq!(listed.unwrap(), hands_in_every_order(&cards, size, is_put_back));
        }
    }

    #[test]
    fn reals_have_the_moments_of_their_terms(ranges in prop::collection::vec((-5..5i64, 0..5u64), 1..5), by in -3..4i64) {
        let sum = sum_of_uniforms(&ranges).times(&ratio(by, 1), &mut budget()).unwrap();
        let mean = ratio(by * ranges.iter().map(|&(low, width)| 2 * low + width as i64).sum::<i64>(), 4);
        let variance = ratio(by * by * ranges.iter().map(|(_, width)| width * width).sum::<u64>() as i64, 48);
        let moments = [0, 1, 2].map(|order| sum.moment(order, &mut budget()).unwrap());
        prop_assert_eq!(moments, [RBig::ONE, mean.clone(), variance + mean.sqr()]);
    }

    #[test]
    fn reals_split_and_round_where_they_compare(ranges in prop::collection::vec((-5..5i64, 0..5u64), 1..4), at in -6..6i64) {
        let (sum, threshold) = (sum_of_uniforms(&ranges), ratio(at, 1));
        let chances = sum.chances_around(&threshold, &mut budget()).unwrap();
        let parts = sum.split(&threshold, &mut budget()).unwrap();
        prop_assert_eq!(&parts.each_ref().map(|part| part.moment(0, &mut budget()).unwrap()), &chances);
        prop_assert!(parts[0].ends().is_none_or(|(_, high)| *high <= threshold));
        prop_assert!(parts[2].ends().is_none_or(|(low, _)| *low >= threshold));
        let chance_that = |rounding, holds: &dyn Fn(&IBig) -> bool| {
            let rounded = sum.rounded(rounding, &mut budget()).unwrap();
            rounded.chance(rounded.weight_where(holds), &mut budget()).unwrap()
        };
        prop_assert_eq!(&chance_that(Rounding::Down, &|whole| *whole < at.into()), &chances[0]);
        prop_assert_eq!(&chance_that(Rounding::Up, &|whole| *whole > at.into()), &chances[2]);
    }

    #[test]
    fn runs_compare(a in -9..9i64, n in 0..9i64, b in -9..9i64, m in 0..9i64) {
        let count = |wanted| {
            let pairs = (a..=a + n).flat_map(|x| (b..=b + m).map(move |y| x.cmp(&y) as i8));
            UBig::from(pairs.filter(|&order| order == wanted).count())
        };
        let expected = Standing { less: count(-1), equal: count(0), greater: count(1) };
        prop_assert_eq!(Standing::of_runs((a, a + n), (b, b + m)), expected);
    }

    #[test]
    fn fewest_tries(hit in 1..12u8, miss in 1..12u8, wanted in 1..64u8) {
        let share = |part: u8, whole: u8| RBig::from_parts(part.into(), whole.into());
        let misses = |tries: &u64| share(miss, hit + miss).pow(*tries as isize);
        let expected = (0..).find(|tries| RBig::ONE - misses(tries) >= share(wanted, 64));
        prop_assert_eq!(tries_for(&share(hit, hit + miss), &share(wanted, 64), &mut budget()).unwrap(), expected);
    }
}
