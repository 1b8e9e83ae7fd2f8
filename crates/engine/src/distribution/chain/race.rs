//! Two counters that take turns in a fixed round, until one of them reaches its end.
//!
//! Neither depends on the other, so who ends first is found without the chain of all their pairs of
//! states. A counter that stays put with chance a, and ends within n moves, is still going after k turns
//! with chance a^k times a polynomial in k of degree below n. So the chance that the race is decided
//! in round i is r^i times a polynomial in i, and the sum of such a series follows from its first terms.

use dashu_int::{IBig, UBig, Word};
use dashu_ratio::RBig;

use super::limbs::add_products;
use super::{Chain, State};
use crate::distribution::budget::{MAX_BYTES, bits, check_size, gcd_cost, power, product_cost, words};
use crate::distribution::cost::chain::{ADD_IN_PLACE, PAIRED_MOVE, SOLVE_STATE, limb_product};
use crate::distribution::fraction::common_multiple;
use crate::distribution::{Budget, Limit};

/// Starts in state 0. No state recurs, except by staying put.
#[derive(Debug)]
pub struct Counter {
    /// For each state its moves, that of staying put among them. An end has none.
    moves: Vec<Vec<(usize, UBig)>>,
    stay: UBig,
    total: UBig,
}

impl Counter {
    /// `None` unless the chance of staying put is above 0, and the same in every state but the ends.
    pub fn new(mut moves: Vec<Vec<(usize, UBig)>>, budget: &mut Budget) -> Result<Option<Self>, Limit> {
        let total_of = |row: &[(usize, UBig)]| row.iter().map(|(_, weight)| weight).sum::<UBig>();
        let mut rows = moves.iter().filter(|row| !row.is_empty());
        let total = rows.try_fold(UBig::ONE, |total, row| common_multiple(total, &total_of(row), budget))?;
        let mut stay = None;
        for (state, row) in moves.iter_mut().enumerate().filter(|(_, row)| !row.is_empty()) {
            budget.spend_each(row.len(), 2 * product_cost(words(&total), words(&total)))?;
            let factor = &total / total_of(row);
            row.iter_mut().for_each(|(_, weight)| *weight *= &factor);
            let Some((_, own)) = row.iter().find(|(to, _)| *to == state) else { return Ok(None) };
            if stay.get_or_insert_with(|| own.clone()) != own {
                return Ok(None);
            }
        }
        Ok(stay.map(|stay| Self { moves, stay, total }))
    }

    /// The states that are ends, or those that are not.
    pub fn states(&self, are_ends: bool) -> impl Iterator<Item = usize> + Clone {
        (0..self.moves.len()).filter(move |&state| self.moves[state].is_empty() == are_ends)
    }

    /// The polynomial, up to a factor: its value at 0, and its differences of each order there.
    /// That of order m is the weight of the ways to make m moves without ending, over `stay^m`.
    fn survival(&self, budget: &mut Budget) -> Result<Vec<UBig>, Limit> {
        let mut ways: Vec<UBig> = self.moves.iter().map(|row| u8::from(!row.is_empty()).into()).collect();
        let (mut differences, mut sum) = (Vec::new(), Vec::<Word>::new());
        while !ways[0].is_zero() {
            differences.push(ways[0].clone());
            let most_bits = bits(&self.total) * differences.len() as u64;
            check_size(ways.len() as u64, most_bits)?;
            let mut longer = Vec::with_capacity(ways.len());
            for (state, row) in self.moves.iter().enumerate() {
                let onward = row.iter().filter(|(to, _)| *to != state && !ways[*to].is_zero());
                let products = onward.clone().count() as u64 * limb_product(most_bits / 64, words(&self.total));
                budget.spend(ADD_IN_PLACE + row.len() as u64 + products)?;
                sum.clear();
                sum.resize((most_bits / u64::from(Word::BITS)) as usize + 3, 0);
                add_products(&mut sum, onward.map(|(to, weight)| (ways[*to].as_words(), weight.as_words())));
                longer.push(UBig::from_words(&sum));
            }
            ways = longer;
        }
        let mut factor = UBig::ONE;
        for difference in differences.iter_mut().rev() {
            budget.spend(2 * product_cost(words(difference), words(&factor)))?;
            *difference *= &factor;
            factor *= &self.stay;
        }
        Ok(differences)
    }
}

#[derive(Debug)]
pub struct Race {
    pub counters: [Counter; 2],
    /// Whose turn each of a round is.
    pub turns: Vec<usize>,
}

impl Race {
    /// The chance that the first counter is the one that ends.
    pub fn first_ends(&self, budget: &mut Budget) -> Result<RBig, Limit> {
        let mut going = [self.counters[0].survival(budget)?, self.counters[1].survival(budget)?];
        let (unit, rounds) = (&going[0][0] * &going[1][0], going[0].len() + going[1].len() - 1);
        let in_turn = || self.turns.iter().map(|&side| &self.counters[side]);
        let total: UBig = in_turn().map(|counter| &counter.total).product();
        let stay: UBig = in_turn().map(|counter| &counter.stay).product();
        check_size(rounds as u64, bits(&total) * rounds as u64)?;
        let mut terms = Vec::with_capacity(rounds);
        for _ in 0..rounds {
            let (mut term, mut stayed) = (UBig::ZERO, UBig::ONE);
            for (&side, counter) in self.turns.iter().zip(in_turn()) {
                let (before, differences) = (going[side][0].clone(), &mut going[side]);
                budget.spend_each(differences.len(), ADD_IN_PLACE + words(&before))?;
                for order in 1..differences.len() {
                    let (lower, higher) = differences.split_at_mut(order);
                    lower[order - 1] += &higher[0];
                }
                term *= &counter.total;
                if side == 0 {
                    let ends_now = (before * &counter.total - &going[0][0] * &counter.stay) * &stayed;
                    budget.spend(product_cost(words(&ends_now), words(&going[1][0])))?;
                    term += ends_now * &going[1][0];
                }
                stayed *= &counter.stay;
            }
            terms.push(IBig::from(term));
        }
        // The sum of r^i times a polynomial is that of its differences of each order d, times r^d / (1 - r)^(d + 1).
        let (leave, mut sum, mut stays) = (total - &stay, IBig::ZERO, UBig::ONE);
        while let Some(last) = terms.last() {
            budget.spend_each(terms.len(), ADD_IN_PLACE + words(last))?;
            budget.spend(product_cost(words(&terms[0]), words(&stays)) + product_cost(words(&sum), words(&leave)))?;
            sum = sum * &leave + &terms[0] * &stays;
            stays *= &stay;
            for at in 1..terms.len() {
                let (earlier, later) = terms.split_at_mut(at);
                earlier[at - 1] = &later[0] - std::mem::take(&mut earlier[at - 1]);
            }
            terms.pop();
        }
        let denominator = power(&leave, rounds as u64, budget)? * unit;
        budget.spend(gcd_cost(words(&sum), words(&denominator)))?;
        Ok(RBig::from_parts(sum, denominator))
    }

    /// In the chain of pairs, the number of the state before a turn. The start's is 0.
    pub fn state(&self, turn: usize, [first, second]: [usize; 2]) -> State {
        ((turn % self.turns.len() * self.counters[0].moves.len() + first) * self.counters[1].moves.len() + second)
            as State
    }

    /// The chain of pairs, sorted, for any other question than who ends.
    pub fn chain(&self, budget: &mut Budget) -> Result<Chain, Limit> {
        let [firsts, seconds] = self.counters.each_ref().map(|counter| counter.moves.len());
        let (mut chain, mut moves) = (Chain::default(), Vec::new());
        let states = self.turns.len() * firsts * seconds;
        check_size(states as u64, 1)?;
        budget.spend_each(states, SOLVE_STATE)?;
        (0..states).for_each(|_| _ = chain.add_state());
        for (turn, &side) in self.turns.iter().enumerate() {
            for pair in (0..firsts).flat_map(|first| (0..seconds).map(move |second| [first, second])) {
                let rows = [0, 1].map(|side| &self.counters[side].moves[pair[side]]);
                let is_over = rows.iter().any(|row| row.is_empty());
                moves.clear();
                for (to, weight) in rows[side].iter().filter(|_| !is_over) {
                    let mut next = pair;
                    next[side] = *to;
                    moves.push((self.state(turn + 1, next), weight.clone()));
                }
                budget.spend_each(moves.len(), PAIRED_MOVE + words(&self.counters[side].total))?;
                chain.explore(self.state(turn, pair), &moves, &u8::from(is_over).into());
                if chain.bytes() > MAX_BYTES {
                    return Err(Limit::Memory);
                }
            }
        }
        chain.sort(budget).map(|_| chain)
    }
}
