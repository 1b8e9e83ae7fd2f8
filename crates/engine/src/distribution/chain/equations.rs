//! Means and endings of a sorted chain, solved exactly, one component at a time.
//!
//! Every question is one system: `total * value = gain + the sum of weight * value` over each
//! state's moves. Along the moves, that gives the mean of what is gained from a state on. Against
//! them, with the start as the gain, it gives how often a state is visited.

use std::rc::Rc;

use dashu_int::ops::{DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig, Word};
use dashu_ratio::RBig;

use super::lifting::{self, WholeEquation};
use super::limbs::add_product;
use super::{Chain, Moves, Start, State, floating};
use crate::distribution::budget::{MAX_BYTES, bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::cost::chain::{SOLVE_STATE, VISIT_MOVE, limb_product};
use crate::distribution::{Budget, Limit};

/// Values that nothing reads any more are kept for the next start, up to this size.
const MOST_KEPT_BYTES: u64 = MAX_BYTES / 8;
const MOST_REMEMBERED_GROWTHS: usize = 8;

/// What a visit to a state gains on average, times the state's total weight.
pub(super) type Gain<'a> = &'a dyn Fn(State) -> RBig;

impl Chain {
    /// The weight with which the chain stops in each state, over their sum.
    pub fn endings(&self, start: &Start, budget: &mut Budget) -> Result<Vec<(State, UBig)>, Limit> {
        let mut components = self.components_from(start, &|_| false, budget)?;
        components.reverse();
        budget.spend_each(self.moves.all.len(), 3 * VISIT_MOVE)?;
        let moves = self.reversed(&components);
        let mut weights = vec![None; self.len()];
        start.weights.iter().for_each(|(state, weight)| weights[*state as usize] = Some(weight));
        let gain = |state: State| weights[state as usize].cloned().unwrap_or_default().into();
        if let Some(precision) = budget.precision() {
            return floating::endings(self, &moves, &components, &gain, precision, budget);
        }
        let mut visits = Solution::default();
        let system = System { chain: self, moves: &moves, gain: &gain, is_wanted: &|state| self.can_stop(state) };
        visits.solve(&system, &components, budget)?;
        let mut endings = Vec::new();
        for state in (0..self.len() as State).filter(|&state| self.can_stop(state)) {
            if let Some(visits) = visits.current(state, budget)? {
                let weight = visits.unsigned_abs() * self.stop_weight(state);
                check_size(endings.len() as u64 + 1, bits(&weight))?;
                endings.push((state, weight));
            }
        }
        Ok(endings)
    }

    /// The mean of the square of the number of steps.
    pub fn mean_square_steps(&self, start: &Start, budget: &mut Budget) -> Result<RBig, Limit> {
        let components = self.components_from(start, &|_| false, budget)?;
        if budget.precision().is_some() {
            return floating::mean_square_steps(self, start, &components, budget);
        }
        let (mut steps, mut triangle) = (Solution::default(), Solution::default());
        let gain = |state| self.move_weight(state).into();
        let system = System { chain: self, moves: &self.moves, gain: &gain, is_wanted: &|_| true };
        steps.solve(&system, &components, budget)?;
        let mut numerators = Vec::with_capacity(self.len());
        for state in 0..self.len() as State {
            numerators.push(steps.current(state, budget)?.map_or(IBig::ZERO, |mean| mean * self.total(state)));
        }
        // n steps gain n + (n - 1) + … + 1 if each state gains the mean number of steps from it.
        let is_start = start_flags(self, start);
        let gain = |state: State| numerators[state as usize].clone().into();
        let system = System { gain: &gain, is_wanted: &|state| is_start[state as usize], ..system };
        triangle.solve(&system, &components, budget)?;
        let (mean, triangle) = (steps.mean(start, budget)?, triangle.mean(start, budget)?);
        budget.spend(3 * gcd_cost(words(triangle.denominator()), words(&*steps.scale)))?;
        Ok(triangle * RBig::from_parts(2.into(), UBig::clone(&steps.scale)) - mean)
    }
}

fn start_flags(chain: &Chain, start: &Start) -> Vec<bool> {
    let mut is_start = vec![false; chain.len()];
    start.states().for_each(|state| is_start[state as usize] = true);
    is_start
}

/// The mean total of one gain, from any start. What one start has solved, the next can use.
#[derive(Debug, Default)]
pub struct Means {
    solution: Solution,
}

impl Means {
    /// `gain` must give a state what it gave before.
    pub fn from(&mut self, chain: &Chain, start: &Start, gain: Gain, budget: &mut Budget) -> Result<RBig, Limit> {
        let solution = &mut self.solution;
        if budget.precision().is_some() {
            return floating::mean(chain, start, gain, budget);
        }
        // A second start is the sign of a sweep.
        solution.keeps_all = !solution.values.is_empty();
        solution.values.resize(chain.len(), None);
        let components = chain.components_from(start, &|state| solution.values[state as usize].is_some(), budget)?;
        let is_start = start_flags(chain, start);
        let system = System { chain, moves: &chain.moves, gain, is_wanted: &|state| is_start[state as usize] };
        solution.solve(&system, &components, budget)?;
        solution.mean(start, budget)
    }

    pub fn bytes(&self) -> u64 {
        self.solution.bytes + 32 * self.solution.values.len() as u64
    }
}

#[derive(Clone, Copy)]
struct System<'a> {
    chain: &'a Chain,
    moves: &'a Moves,
    gain: Gain<'a>,
    /// Whether the caller will read the state's value.
    is_wanted: &'a dyn Fn(State) -> bool,
}

/// A value times the scale of the time when it was last read.
#[derive(Clone, Debug)]
struct Scaled {
    numerator: IBig,
    scale: Rc<UBig>,
}

/// Values over one denominator, `scale`, which grows only when a division leaves a remainder.
/// So no fraction is reduced, and yet the numbers are as short as they can be.
#[derive(Debug)]
struct Solution {
    values: Vec<Option<Scaled>>,
    scale: Rc<UBig>,
    /// Some earlier scales, each with the factor from it to the present one.
    growths: Vec<(Rc<UBig>, UBig)>,
    keeps_all: bool,
    bytes: u64,
    /// Room for the positive and the negative terms of a sum.
    sums: [Vec<Word>; 2],
}

impl Default for Solution {
    fn default() -> Self {
        let (values, growths, sums) = Default::default();
        Self { values, scale: Rc::new(UBig::ONE), growths, keeps_all: false, bytes: 0, sums }
    }
}

impl Solution {
    /// No component may depend on a later one.
    fn solve(&mut self, system: &System, components: &[u32], budget: &mut Budget) -> Result<(), Limit> {
        let System { chain, moves, .. } = *system;
        self.values.resize(chain.len(), None);
        let sources = |component: u32| {
            let all = chain.components.members(component).iter().flat_map(|&state| moves.of(state));
            all.map(|step| step.to).filter(move |&to| chain.components.of(to) != component)
        };
        let mut readers = vec![0u32; chain.len()];
        budget.spend(chain.len() as u64)?;
        components.iter().flat_map(|&component| sources(component)).for_each(|to| readers[to as usize] += 1);
        for &component in components {
            match *chain.components.members(component) {
                [state] => self.solve_alone(system, state, budget)?,
                _ => self.solve_together(system, component, &readers, budget)?,
            }
            self.keeps_all &= self.bytes < MOST_KEPT_BYTES;
            for source in sources(component) {
                readers[source as usize] -= 1;
                if readers[source as usize] == 0 && !self.keeps_all && !(system.is_wanted)(source) {
                    self.set(source, None);
                }
            }
            check_size(1, bits(&self.scale))?;
            if self.bytes > MAX_BYTES / 2 {
                return Err(Limit::Memory);
            }
        }
        Ok(())
    }

    /// A state that recurs only by staying where it is needs one division.
    fn solve_alone(&mut self, system: &System, state: State, budget: &mut Budget) -> Result<(), Limit> {
        let gain = (system.gain)(state);
        self.cover(gain.denominator(), budget)?;
        let given = self.given(system, state, &gain, budget)?;
        let stays = system.moves.of(state).iter().filter(|step| step.to == state);
        let leaving =
            stays.fold(system.chain.total(state).clone(), |rest, step| rest - system.chain.weight(step.weight));
        budget.spend(4 * product_cost(words(&given), words(&leaving)))?;
        let (mut value, remainder) = (&given).div_rem(leaving.as_ibig());
        if !remainder.is_zero() {
            budget.spend(gcd_cost(words(&leaving), words(&leaving)))?;
            let common = remainder.unsigned_abs().gcd(&leaving);
            value = given / &common;
            self.grow(&(leaving / common), budget)?;
        }
        self.set(state, Some(value));
        Ok(())
    }

    fn solve_together(
        &mut self,
        system: &System,
        component: u32,
        readers: &[u32],
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let System { chain, moves, .. } = *system;
        let members = chain.components.members(component);
        let gains: Vec<_> = members.iter().map(|&state| (system.gain)(state)).collect();
        gains.iter().try_for_each(|gain| self.cover(gain.denominator(), budget))?;
        // The product of the totals bounds the denominator.
        let most_bits = bits(&self.scale) + members.iter().map(|&state| bits(chain.total(state))).sum::<u64>();
        let keeps_all = self.keeps_all && members.len() as u64 * most_bits / 8 < MOST_KEPT_BYTES;
        let mut equations = Vec::with_capacity(members.len());
        for (&state, gain) in members.iter().zip(&gains) {
            let inner = moves
                .of(state)
                .iter()
                .filter_map(|step| Some((chain.components.place_in(component, step.to)?, chain.weight(step.weight))));
            equations.push(WholeEquation {
                total: chain.total(state),
                moves: inner.collect(),
                given: self.given(system, state, gain, budget)?,
                is_wanted: keeps_all || readers[state as usize] > 0 || (system.is_wanted)(state),
            });
        }
        let (numerators, denominator) = lifting::solve(&equations, budget)?;
        let mut common = denominator.clone();
        for numerator in numerators.iter().flatten() {
            budget.spend(4 * product_cost(words(numerator), words(&common)))?;
            let remainder = numerator.unsigned_abs() % &common;
            if !remainder.is_zero() {
                budget.spend(gcd_cost(words(&common), words(&common)))?;
                common = remainder.gcd(common);
            }
        }
        self.grow(&(denominator / &common), budget)?;
        for (&state, numerator) in members.iter().zip(numerators) {
            if let Some(numerator) = numerator {
                self.set(state, Some(numerator / &common));
            }
        }
        Ok(())
    }

    /// The state's gain and what its moves to other components bring, times the scale.
    fn given(&mut self, system: &System, state: State, gain: &RBig, budget: &mut Budget) -> Result<IBig, Limit> {
        let System { chain, moves, .. } = *system;
        let component = chain.components.of(state);
        let mut steps = SOLVE_STATE + 2 * words(&*self.scale);
        self.sums.iter_mut().for_each(Vec::clear);
        for step in moves.of(state).iter().filter(|step| chain.components.of(step.to) != component) {
            self.catch_up(step.to, budget)?;
            let value = self.values[step.to as usize].as_ref().expect("a value is kept until its last reader");
            let ((sign, long), weight) = (value.numerator.as_sign_words(), chain.weight(step.weight));
            let sum = &mut self.sums[usize::from(sign == Sign::Negative)];
            let room = long.len() + weight.as_words().len() + 1;
            if sum.len() < room {
                sum.resize(room, 0);
            }
            add_product(sum, long, weight.as_words());
            steps += limb_product(words(&value.numerator), words(weight));
        }
        budget.spend(steps)?;
        let mut given = IBig::from(UBig::from_words(&self.sums[0])) - UBig::from_words(&self.sums[1]);
        if !gain.is_zero() {
            budget
                .spend(3 * product_cost(words(&*self.scale), words(gain.numerator()).max(words(gain.denominator()))))?;
            given += &*self.scale / gain.denominator() * gain.numerator();
        }
        Ok(given)
    }

    /// Makes the scale a multiple of `denominator`.
    fn cover(&mut self, denominator: &UBig, budget: &mut Budget) -> Result<(), Limit> {
        if denominator.is_one() {
            return Ok(());
        }
        budget.spend(gcd_cost(words(&*self.scale), words(denominator)))?;
        self.grow(&(denominator / (&*self.scale).gcd(denominator)), budget)
    }

    fn grow(&mut self, factor: &UBig, budget: &mut Budget) -> Result<(), Limit> {
        if !factor.is_one() {
            budget.spend(product_cost(words(&*self.scale), words(factor)))?;
            let grown = Rc::new(&*self.scale * factor);
            self.growths.clear();
            self.growths.push((std::mem::replace(&mut self.scale, grown), factor.clone()));
        }
        Ok(())
    }

    /// Brings a value to the present scale.
    #[inline]
    fn catch_up(&mut self, state: State, budget: &mut Budget) -> Result<(), Limit> {
        match &self.values[state as usize] {
            Some(value) if !Rc::ptr_eq(&value.scale, &self.scale) && !value.numerator.is_zero() => {
                self.rescale(state, budget)
            }
            _ => Ok(()),
        }
    }

    fn rescale(&mut self, state: State, budget: &mut Budget) -> Result<(), Limit> {
        let Some(value) = &self.values[state as usize] else { return Ok(()) };
        let known = self.growths.iter().position(|(scale, _)| Rc::ptr_eq(scale, &value.scale));
        if known.is_none() {
            let (old, new) = (words(&*value.scale), words(&*self.scale));
            budget.spend(3 * product_cost(old, new - old + 1))?;
            self.growths.truncate(MOST_REMEMBERED_GROWTHS - 1);
            self.growths.push((value.scale.clone(), &*self.scale / &*value.scale));
        }
        let growth = &self.growths[known.unwrap_or(self.growths.len() - 1)].1;
        budget.spend(product_cost(words(&value.numerator), words(growth)))?;
        self.set(state, Some(&value.numerator * growth));
        Ok(())
    }

    fn set(&mut self, state: State, numerator: Option<IBig>) {
        let size = |value: &Option<Scaled>| value.as_ref().map_or(0, |value| 8 * words(&value.numerator));
        let value = numerator.map(|numerator| Scaled { numerator, scale: self.scale.clone() });
        self.bytes = self.bytes + size(&value) - size(&self.values[state as usize]);
        self.values[state as usize] = value;
    }

    /// A value times the present scale.
    fn current(&mut self, state: State, budget: &mut Budget) -> Result<Option<&IBig>, Limit> {
        self.catch_up(state, budget)?;
        Ok(self.values[state as usize].as_ref().map(|value| &value.numerator))
    }

    fn mean(&mut self, start: &Start, budget: &mut Budget) -> Result<RBig, Limit> {
        let mut sum = IBig::ZERO;
        for (state, weight) in &start.weights {
            budget.spend(product_cost(words(&*self.scale), words(weight)))?;
            sum += self.current(*state, budget)?.map_or(IBig::ZERO, |value| value * weight);
        }
        let denominator = &*self.scale * &start.total;
        budget.spend(gcd_cost(words(&sum), words(&denominator)))?;
        Ok(RBig::from_parts(sum, denominator))
    }
}
