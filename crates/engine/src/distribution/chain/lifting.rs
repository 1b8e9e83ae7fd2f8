//! Solves the equations of a large component in whole numbers over a common denominator.
//!
//! The component is solved once modulo a prime, and that
//! solution is lifted digit by digit (Dixon's method). The digits of a random sum of the unknowns
//! suggest a denominator, and the lifting starts again with the right side multiplied by it.
//! Every digit is substituted into the equations, and an answer is given only when nothing at
//! all is left over. So a wrong guess costs time, and never gives a wrong answer.

use std::collections::VecDeque;

use dashu_int::{IBig, UBig};

use super::elimination::{Arithmetic, Equation, Pivot, eliminate};
use super::modular::{DIGIT_BITS, Prime, likely_denominator};
use crate::distribution::budget::{MAX_BITS, MAX_BYTES, bits, check_size, product_cost, words};
use crate::distribution::cost::chain::{LIFT_STATE, LIFT_TERM, PREPARE_TERM, change_of_base};
use crate::distribution::{Budget, Limit};

/// No sum in a lifting has more terms than this, so none overflows.
const MAX_TERMS: usize = 1 << 21;
/// A random sum often hides a small factor of the denominator, so these are put in unasked.
const SMALL_FACTORS: u64 = 256 * 243 * 125 * 49 * 121 * 13 * 17 * 19 * 23;

/// `total * own value = given + the sum of weight * value` over moves to members, itself included.
pub(super) struct WholeEquation<'a> {
    pub(super) total: &'a UBig,
    pub(super) moves: Vec<(u32, &'a UBig)>,
    pub(super) given: IBig,
    pub(super) is_wanted: bool,
}

/// The numerators, of the wanted members at least, and their denominator. Not in lowest terms.
pub(super) type Fractions = (Vec<Option<IBig>>, UBig);

/// `None` if every prime fails.
pub(super) fn solve(equations: &[WholeEquation], budget: &mut Budget) -> Result<Option<Fractions>, Limit> {
    for prime in Prime::all() {
        if let Some(lifting) = Lifting::new(prime, equations, budget)?
            && let Some(fractions) = lifting.solve(budget)?
        {
            return Ok(Some(fractions));
        }
    }
    Ok(None)
}

/// One digit of a coefficient on the left side.
struct Term {
    column: u32,
    /// The digit's place.
    place: u32,
    digit: i64,
}

/// An equation in digits.
struct DigitEquation {
    lowest: Vec<Term>,
    higher: Vec<Term>,
    given: Vec<i64>,
    is_wanted: bool,
}

struct Lifting {
    prime: Prime,
    equations: Vec<DigitEquation>,
    pivots: Vec<Pivot<u64>>,
    /// The highest place of any term.
    delay: usize,
    terms: usize,
}

enum Lifted {
    /// The digits of each wanted member.
    Whole(Vec<Vec<i64>>),
    /// The solution seems to have this denominator. 1 says that the random sum told nothing.
    Fractional(UBig),
    /// A digit did not satisfy the equations.
    Refuted,
}

impl Lifting {
    /// `None` if the prime divides a pivot.
    fn new(prime: Prime, whole: &[WholeEquation], budget: &mut Budget) -> Result<Option<Self>, Limit> {
        let (mut equations, mut residues, mut terms, mut delay) = (Vec::new(), Vec::new(), 0, 0);
        for (member, equation) in (0..).zip(whole) {
            let preparing = PREPARE_TERM + change_of_base(words(equation.total));
            budget.spend_each(equation.moves.len() + 1, preparing)?;
            budget.spend(change_of_base(words(&equation.given)))?;
            let (mut lowest, mut higher) = (Vec::new(), Vec::new());
            let moves = equation.moves.iter().map(|&(to, weight)| (to, weight, -1));
            for (column, weight, sign) in moves.chain([(member, equation.total, 1)]) {
                for (place, digit) in (0..).zip(prime.digits(weight.as_ibig())) {
                    let side = if place == 0 { &mut lowest } else { &mut higher };
                    side.push(Term { column, place, digit: sign * digit });
                    delay = delay.max(place as usize);
                }
            }
            terms += lowest.len() + higher.len();
            if terms > MAX_TERMS {
                return Err(Limit::Memory);
            }
            let others = lowest.iter().filter(|term| term.column != member);
            residues.push(Equation {
                moves: others.map(|term| (term.column, term.digit.unsigned_abs())).collect(),
                exit: prime.signed_div_rem(lowest.iter().map(|term| i128::from(term.digit)).sum()).1,
            });
            let given = prime.digits(&equation.given);
            equations.push(DigitEquation { lowest, higher, given, is_wanted: equation.is_wanted });
        }
        let Some(pivots) = eliminate(&prime, residues, budget)? else { return Ok(None) };
        terms += pivots.iter().map(|pivot| pivot.incoming.len() + pivot.outgoing.len()).sum::<usize>();
        Ok(Some(Self { prime, equations, pivots, delay, terms }))
    }

    fn solve(&self, budget: &mut Budget) -> Result<Option<Fractions>, Limit> {
        let (mut denominator, mut seed) = (UBig::from(SMALL_FACTORS), 0);
        let digits = loop {
            match self.lift(&denominator, &mut seed, budget)? {
                Lifted::Whole(digits) => break digits,
                Lifted::Fractional(factor) => denominator *= factor,
                Lifted::Refuted => return Ok(None),
            }
            check_size(1, bits(&denominator))?;
        };
        let mut numerators = Vec::with_capacity(digits.len());
        for (equation, digits) in self.equations.iter().zip(&digits) {
            budget.spend(change_of_base(digits.len() as u64))?;
            numerators.push(equation.is_wanted.then(|| self.prime.number(digits)));
        }
        Ok(Some((numerators, denominator)))
    }

    /// Lifts the solution for `multiplier` times the right side.
    fn lift(&self, multiplier: &UBig, seed: &mut u64, budget: &mut Budget) -> Result<Lifted, Limit> {
        let (prime, size) = (self.prime, self.equations.len());
        budget.spend(change_of_base(words(multiplier)))?;
        let multiplier = prime.digits(multiplier.as_ibig());
        let given_lengths = || self.equations.iter().map(|equation| equation.given.len());
        let given_places = multiplier.len() + given_lengths().max().unwrap_or(0);
        budget.spend_each(given_lengths().sum(), LIFT_TERM * multiplier.len() as u64)?;
        let wanted = self.equations.iter().filter(|equation| equation.is_wanted).count();
        let mix: Vec<i64> = (0..size).map(|_| next_random(seed)).collect();
        let (mut mixed, mut modulus) = (IBig::ZERO, IBig::ONE);
        let (mut left_over, mut residues) = (vec![0i128; size], vec![0u128; size]);
        // The latest digits of the solution, the newest first.
        let mut recent: VecDeque<Vec<i64>> = vec![vec![0; size]; self.delay + 1].into();
        let mut kept = vec![Vec::new(); size];
        let (mut next_guess, mut seemed_whole, mut zero_places) = (given_places + self.delay + 3, false, 0);
        for place in 0..given_places + 3 * (MAX_BITS / u64::from(DIGIT_BITS)) as usize {
            budget
                .spend(LIFT_STATE * size as u64 + LIFT_TERM * self.terms as u64 + 3 * product_cost(place as u64, 1))?;
            if 8 * (wanted as u64 * place as u64) > MAX_BYTES / 2 {
                return Err(Limit::Memory);
            }
            recent.rotate_right(1);
            for ((equation, left), residue) in self.equations.iter().zip(&mut left_over).zip(&mut residues) {
                *left += product_digit(&equation.given, &multiplier, place);
                *left -= sum_of(&equation.higher, |term| recent[term.place as usize][term.column as usize]);
                *residue = prime.signed_div_rem(*left).1.into();
            }
            let digits = &mut recent[0];
            self.solve_modulo(&mut residues, digits);
            let (mut is_zero, mut mixed_digit) = (place >= given_places, 0);
            for (member, (equation, left)) in self.equations.iter().zip(&mut left_over).enumerate() {
                let substituted = sum_of(&equation.lowest, |term| digits[term.column as usize]);
                let (carried, 0) = prime.signed_div_rem(*left - substituted) else { return Ok(Lifted::Refuted) };
                *left = carried;
                is_zero &= carried == 0 && digits[member] == 0;
                mixed_digit += i128::from(mix[member]) * i128::from(digits[member]);
                if equation.is_wanted {
                    kept[member].push(digits[member]);
                }
            }
            zero_places = if is_zero { zero_places + 1 } else { 0 };
            if zero_places > self.delay {
                return Ok(Lifted::Whole(kept));
            }
            mixed += &modulus * mixed_digit;
            modulus *= prime.get();
            if place == next_guess {
                next_guess += place / 4 + self.delay + 2;
                match likely_denominator(mixed.clone(), &modulus, budget)? {
                    Some(denominator) if denominator.is_one() && !seemed_whole => seemed_whole = true,
                    Some(denominator) => return Ok(Lifted::Fractional(denominator)),
                    None => {}
                }
            }
        }
        Err(Limit::NumberSize)
    }

    /// Uses up `residues`, the right side.
    fn solve_modulo(&self, residues: &mut [u128], digits: &mut [i64]) {
        let prime = self.prime;
        for pivot in &self.pivots {
            let own = u128::from(prime.add_product(0, prime.reduce(residues[pivot.member as usize]), pivot.inverse));
            for &(source, weight) in &pivot.incoming {
                residues[source as usize] += own * u128::from(weight);
            }
        }
        for pivot in self.pivots.iter().rev() {
            let terms =
                pivot.outgoing.iter().map(|&(to, weight)| u128::from(digits[to as usize] as u64) * u128::from(weight));
            let sum = residues[pivot.member as usize] + terms.sum::<u128>();
            digits[pivot.member as usize] = prime.add_product(0, prime.reduce(sum), pivot.inverse) as i64;
        }
        digits.iter_mut().for_each(|digit| *digit = prime.balanced(*digit as u64));
    }
}

#[inline]
fn sum_of(terms: &[Term], unknown: impl Fn(&Term) -> i64) -> i128 {
    terms.iter().map(|term| i128::from(term.digit) * i128::from(unknown(term))).sum()
}

/// One column of a long multiplication, before any carry.
#[inline]
fn product_digit(a: &[i64], b: &[i64], place: usize) -> i128 {
    let within = (place + 1).saturating_sub(b.len())..a.len().min(place + 1);
    within.map(|at| i128::from(a[at]) * i128::from(b[place - at])).sum()
}

/// Twenty bits from Knuth's linear congruential generator.
fn next_random(seed: &mut u64) -> i64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    (*seed >> 44) as i64
}
