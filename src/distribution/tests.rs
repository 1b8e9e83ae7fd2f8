//! The quick methods against plain enumeration.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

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
        prop_assert_eq!(base.pow(count, &mut budget()).unwrap(), long_power(&base, count));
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
