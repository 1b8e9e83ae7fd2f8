//! The solvers, held to plain elimination and plain stepping in fractions, on generated chains.

use dashu_int::ops::Abs;
use dashu_int::{IBig, UBig, Word};
use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::limbs::add_products;
use super::modular::Prime;
use super::{Chain, Means, Reach, Start, State, StepCount, Walk};
use crate::distribution::Budget;

/// Each state's moves and its weight of stopping.
type Rows = Vec<(Vec<(State, UBig)>, UBig)>;

fn build(rows: &Rows) -> (Chain, Option<State>) {
    let mut chain = Chain::default();
    let states: Vec<_> = rows.iter().map(|_| chain.add_state()).collect();
    states.into_iter().zip(rows).for_each(|(state, (moves, stop))| chain.explore(state, moves, stop));
    let stuck = chain.sort(&mut Budget::default()).unwrap();
    (chain, stuck)
}

fn fraction(above: &UBig, below: &UBig) -> RBig {
    RBig::from_parts(above.clone().into(), below.clone())
}

fn total((moves, stop): &(Vec<(State, UBig)>, UBig)) -> UBig {
    moves.iter().map(|(_, weight)| weight).sum::<UBig>() + stop
}

fn at(state: State) -> Start {
    Start::new(vec![(state, UBig::ONE)])
}

/// For each gain of a visit, its mean total from each state.
fn plain_means(rows: &Rows, gains: &[Vec<RBig>]) -> Vec<Vec<RBig>> {
    let size = rows.len();
    let mut matrix = vec![vec![RBig::ZERO; size]; size];
    for (state, row) in rows.iter().enumerate() {
        matrix[state][state] = RBig::ONE;
        row.0.iter().for_each(|(to, weight)| matrix[state][*to as usize] -= fraction(weight, &total(row)));
        matrix[state].extend(gains.iter().map(|gain| gain[state].clone()));
    }
    for state in 0..size {
        let pivot: Vec<_> = matrix[state].iter().map(|entry| entry / &matrix[state][state]).collect();
        for row in matrix.iter_mut().filter(|row| !row[state].is_zero()) {
            let factor = row[state].clone();
            row.iter_mut().zip(&pivot).for_each(|(entry, above)| *entry -= &factor * above);
        }
        matrix[state] = pivot;
    }
    (0..gains.len()).map(|gain| matrix.iter().map(|row| row[size + gain].clone()).collect()).collect()
}

fn plain_step(rows: &Rows, chances: &[RBig]) -> Vec<RBig> {
    let mut next = vec![RBig::ZERO; rows.len()];
    for (row, chance) in rows.iter().zip(chances) {
        row.0.iter().for_each(|(to, weight)| next[*to as usize] += chance * fraction(weight, &total(row)));
    }
    next
}

fn reaches(rows: &Rows, from: usize) -> Vec<bool> {
    let mut is_reached: Vec<_> = (0..rows.len()).map(|state| state == from).collect();
    for (state, row) in rows.iter().enumerate().cycle().take(rows.len().pow(2)) {
        row.0.iter().for_each(|(to, _)| is_reached[*to as usize] |= is_reached[state]);
    }
    is_reached
}

fn is_near(found: &RBig, wanted: &RBig) -> bool {
    (found - wanted).abs() * RBig::from(1_000_000_000_000u64) <= wanted.clone().abs()
}

fn approximate() -> Budget {
    let mut budget = Budget::default();
    budget.set_precision(Some(crate::distribution::rounding::PRECISION));
    budget
}

/// Moves go up to `back` states back, so components come in every size.
fn rows(most: usize) -> impl Strategy<Value = Rows> {
    let weight = prop_oneof![30 => (1..7u8).prop_map(UBig::from), 1 => (1..u128::MAX >> 20).prop_map(UBig::from)];
    let row = (prop::collection::vec((0..100usize, weight), 0..5), prop_oneof![3 => Just(0u8), 1 => 1..4u8]);
    (prop::collection::vec(row, 1..most), prop_oneof![Just(0), Just(2), Just(100), Just(100)]).prop_map(
        |(rows, back)| {
            let size = rows.len();
            let placed = rows.into_iter().enumerate().map(|(state, (moves, stop))| {
                let first = state.saturating_sub(back);
                let stop = if moves.is_empty() { 1 } else { stop };
                (
                    moves.into_iter().map(|(to, weight)| ((first + to % (size - first)) as State, weight)).collect(),
                    stop.into(),
                )
            });
            placed.collect()
        },
    )
}

/// With the values at which a carry is largest.
fn limbs(most: usize) -> impl Strategy<Value = Vec<Word>> {
    let limb = prop_oneof![Just(Word::MAX), Just(Word::MAX / 4), 0..Word::MAX / 4, any::<Word>()];
    prop::collection::vec(limb, 1..most)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Default::default() })]

    #[test]
    fn means_and_endings_are_those_of_plain_elimination(rows in rows(28)) {
        let (chain, stuck) = build(&rows);
        let can_end = |from| reaches(&rows, from).iter().zip(&rows).any(|(is_reached, row)| *is_reached && !row.1.is_zero());
        prop_assert_eq!(stuck.is_none(), (0..rows.len()).all(can_end));
        if let Some(state) = stuck {
            prop_assert!(!can_end(state as usize));
            return Ok(());
        }
        let budget = &mut Budget::default();
        let states = || 0..rows.len();
        let stops = |state: usize| fraction(&rows[state].1, &total(&rows[state]));
        let costs: Vec<_> = states().map(|state| RBig::from_parts(IBig::from(state) - 5, (1 + state % 3).into())).collect();
        let mut gains = vec![costs.clone(), states().map(|state| RBig::ONE - stops(state)).collect()];
        gains.extend(states().map(|end| states().map(|state| if state == end { stops(end) } else { RBig::ZERO }).collect()));
        let wanted = plain_means(&rows, &gains);

        let (mut means, mut reach) = (Means::default(), Reach::default());
        let gain = |state: State| &costs[state as usize] * RBig::from(total(&rows[state as usize]));
        for state in states().rev().step_by(2).chain(states()) {
            prop_assert_eq!(&means.from(&chain, &at(state as State), &gain, budget).unwrap(), &wanted[0][state]);
            reach.restart(&chain, &at(state as State), budget).unwrap();
            let mut endings = reach.endings.clone();
            endings.sort_unstable();
            let possible = states().filter(|&end| !wanted[2 + end][state].is_zero());
            prop_assert_eq!(endings, possible.map(|end| end as State).collect::<Vec<_>>());
        }

        let twice_less_one = states().map(|state| &wanted[1][state] * RBig::from(2) - &gains[1][state]).collect();
        let square = &plain_means(&rows, &[twice_less_one])[0][0];
        prop_assert_eq!(&chain.mean_square_steps(&at(0), budget).unwrap(), square);
        prop_assert!(is_near(&chain.mean_square_steps(&at(0), &mut approximate()).unwrap(), square));

        for mut budget in [Budget::default(), approximate()] {
            let endings = chain.endings(&at(0), &mut budget).unwrap();
            let sum = endings.iter().map(|(_, weight)| weight).sum();
            prop_assert_eq!(endings.len(), states().filter(|&end| !wanted[2 + end][0].is_zero()).count());
            for (end, weight) in &endings {
                let (found, wanted) = (fraction(weight, &sum), &wanted[2 + *end as usize][0]);
                let is_tiny = wanted.to_f64().value() < 1e-60 && found.to_f64().value() < 1e-59;
                let is_right = if budget.precision().is_some() { is_tiny || is_near(&found, wanted) } else { found == *wanted };
                prop_assert!(is_right);
            }
        }
    }

    #[test]
    fn products_add_up_four_at_a_time_as_they_do_in_whole_numbers(pairs in prop::collection::vec((limbs(6), limbs(3)), 0..20)) {
        let mut sum = [0; 9];
        add_products(&mut sum, pairs.iter().map(|(long, short)| (&long[..], &short[..])));
        let wanted: UBig = pairs.iter().map(|(long, short)| UBig::from_words(long) * UBig::from_words(short)).sum();
        prop_assert_eq!(UBig::from_words(&sum), wanted);
    }

    #[test]
    fn counts_are_those_of_plain_stepping(rows in rows(8)) {
        let (chain, budget) = (build(&rows).0, &mut Budget::default());
        let mut chances: Vec<_> = (0..rows.len()).map(|state| RBig::from(u8::from(state == 0))).collect();
        let mut at_least = Vec::new();
        for _ in 0..=12 {
            at_least.push(chances.iter().fold(RBig::ZERO, |sum, chance| sum + chance));
            chances = plain_step(&rows, &chances);
        }
        let mut count = StepCount::new(at(0));
        for steps in [3, 12, 0, 7] {
            let [below, rest] = count.sides(&chain, steps, budget).unwrap();
            prop_assert_eq!(&fraction(&rest, &(below + &rest)), &at_least[steps as usize]);
            let rough = count.rough_chance(&chain, steps, budget).unwrap();
            prop_assert!((rough - at_least[steps as usize].to_f64().value()).abs() < 1e-15);
        }
        let head = count.head(&chain, 12, None, budget).unwrap();
        let sum = head.iter().sum();
        for (steps, weight) in head.iter().enumerate().take(head.len() - 1) {
            prop_assert_eq!(fraction(weight, &sum), &at_least[steps] - &at_least[steps + 1]);
        }
        if let Some(lowest) = head[..head.len() - 1].iter().position(|weight| !weight.is_zero()) {
            prop_assert_eq!(count.lowest(&chain, budget).unwrap(), lowest as u64);
        }

        let (mut stepped, mut jumped) = (Walk::new(&at(0), Some(128)), Walk::new(&at(0), Some(128)));
        (0..77).try_for_each(|_| stepped.step(&chain, budget)).unwrap();
        jumped.jump(&chain, 77, budget).unwrap();
        let stopped = |walk: &Walk| fraction(&walk.stopped, &walk.scale).to_f64().value();
        prop_assert!((stopped(&stepped) - stopped(&jumped)).abs() < 1e-15);
        prop_assert_eq!(stepped.live().len(), jumped.live().len());
    }
}

/// A walk between 0 and `size`, which stops at both.
fn ruin(size: u32, down: &UBig, up: &UBig) -> Chain {
    let row = |gold| match gold % size {
        0 => (vec![], UBig::ONE),
        _ => (vec![(gold - 1, down.clone()), (gold + 1, up.clone())], UBig::ZERO),
    };
    build(&(0..=size).map(row).collect()).0
}

#[test]
fn a_long_ruin_has_its_closed_form_also_where_the_first_prime_fails() {
    let prime = UBig::from(Prime::all().next().unwrap().get());
    for (size, down, up) in [(300, UBig::from(19u8), UBig::from(18u8)), (20, prime - 5u8, UBig::from(5u8))] {
        let chain = ruin(size, &down, &up);
        let wins = |state| RBig::from(u8::from(state == size));
        let found = Means::default().from(&chain, &at(7), &wins, &mut Budget::default()).unwrap();
        let odds = fraction(&down, &up);
        assert_eq!(found, (odds.pow(7) - RBig::ONE) / (odds.pow(size as _) - RBig::ONE));
    }
}

#[test]
fn floats_keep_a_chance_far_below_the_range_of_a_double() {
    let chain = ruin(400, &UBig::from(1000u16), &UBig::ONE);
    let wins = |state| RBig::from(u8::from(state == 400));
    let found = Means::default().from(&chain, &at(1), &wins, &mut approximate()).unwrap();
    assert!(is_near(&found, &(RBig::from(999) / (RBig::from(1000).pow(400) - RBig::ONE))));
}

#[test]
fn a_wide_component_is_swept_to_its_closed_form() {
    // Each state has 60 moves, which elimination would fill in, and stops with chance 1/7.
    let row = |state: u32| {
        let moves = (1..=60).map(|hop| ((state * 31 + hop * hop * hop) % 1009, UBig::ONE));
        (moves.collect(), UBig::from(10u8))
    };
    let (chain, mut budget) = (build(&(0..1009).map(row).collect()).0, approximate());
    let steps = Means::default().from(&chain, &at(0), &|state| chain.move_weight(state).into(), &mut budget).unwrap();
    assert!(is_near(&steps, &RBig::from(6)));
    let endings = chain.endings(&at(0), &mut budget).unwrap();
    let total = endings.iter().map(|(_, weight)| weight).sum();
    let mut plain = vec![0.0; 1009];
    let mut now: Vec<f64> = (0..1009).map(|state| f64::from(state == 0)).collect();
    for _ in 0..220 {
        let mut next = vec![0.0; 1009];
        for (state, chance) in (0..).zip(now) {
            plain[state as usize] += chance / 7.0;
            chain.moves.of(state).iter().for_each(|step| next[step.to as usize] += chance / 70.0);
        }
        now = next;
    }
    assert_eq!(endings.len(), 1009);
    for (state, weight) in endings {
        assert!((fraction(&weight, &total).to_f64().value() / plain[state as usize] - 1.0).abs() < 1e-10);
    }
    assert!(budget.left() > crate::distribution::budget::MAX_STEPS - 200_000_000);
}
