//! Means and endings of a sorted chain, solved exactly, one component at a time.
//!
//! Every question is one system: `total * value = gain + the sum of weight * value` over each
//! state's moves. Along the moves, that gives the mean of what is gained from a state on. Against
//! them, with the start as the gain, it gives how often a state is visited.

use std::rc::Rc;

use dashu_int::ops::{DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig, Word};
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::lifting::{self, Fractions, WholeEquation};
use super::limbs::{LIMBS_PER_WORD, add_products};
use super::{Chain, Moves, Start, State, floating};
use crate::distribution::budget::{MAX_BITS, MAX_BYTES, bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::cost::chain::{SOLVE_STATE, VISIT_MOVE, limb_product};
use crate::distribution::{Budget, Limit};

/// Values that nothing reads any more are kept for the next start, up to this size.
const MOST_KEPT_BYTES: u64 = MAX_BYTES / 8;
const MOST_REMEMBERED_GROWTHS: usize = 8;
/// A larger component is lifted.
const MOST_ELIMINATED: usize = 12;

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

/// Takes a multiple of `pivot` from a multiple of `row`, so that its first term is 0.
fn cancel(row: &mut [IBig], pivot: &[IBig], budget: &mut Budget) -> Result<(), Limit> {
    let share = std::mem::take(&mut row[0]);
    if share.is_zero() {
        return Ok(());
    }
    for (term, theirs) in row.iter_mut().zip(pivot).skip(1) {
        budget.spend(3 * product_cost(words(term).max(words(theirs)), words(&share).max(words(&pivot[0]))))?;
        *term = &*term * &pivot[0] - &share * theirs;
    }
    // Each round would double the length of the terms, if their common factor stayed in.
    if row[..row.len() - 1].iter().any(|term| words(term) > 4) {
        let mut common = UBig::ZERO;
        for term in row.iter().filter(|term| !term.is_zero()) {
            budget.spend(gcd_cost(words(&common), words(term)))?;
            common = common.gcd(term);
        }
        row.iter_mut().for_each(|term| *term /= &common);
    }
    Ok(())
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
/// So no fraction is reduced, and yet the numbers are about as short as they can be.
#[derive(Debug)]
struct Solution {
    values: Vec<Option<Scaled>>,
    scale: Rc<UBig>,
    /// Some earlier scales, each with the factor from it to the present one.
    growths: Vec<(Rc<UBig>, UBig)>,
    /// How often the scale has grown by each factor.
    factor_uses: FxHashMap<UBig, usize>,
    keeps_all: bool,
    bytes: u64,
    /// Room for a sum of products.
    sum: Vec<Word>,
}

impl Default for Solution {
    fn default() -> Self {
        let (values, growths, factor_uses, sum) = Default::default();
        Self { values, scale: Rc::new(UBig::ONE), growths, factor_uses, keeps_all: false, bytes: 0, sum }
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
            let members = chain.components.members(component);
            let gains: Vec<_> = members.iter().map(|&state| (system.gain)(state)).collect();
            gains.iter().try_for_each(|gain| self.cover(gain.denominator(), budget))?;
            // The product of the totals bounds the denominator.
            let most_bits = bits(&self.scale) + members.iter().map(|&state| bits(chain.total(state))).sum::<u64>();
            let keeps_all = self.keeps_all && members.len() as u64 * most_bits / 8 < MOST_KEPT_BYTES;
            let mut equations = Vec::with_capacity(members.len());
            for (&state, gain) in members.iter().zip(&gains) {
                let is_wanted = keeps_all || readers[state as usize] > 0 || (system.is_wanted)(state);
                equations.push(self.equation(system, state, gain, is_wanted, budget)?);
            }
            let is_large = members.len() > MOST_ELIMINATED;
            match if is_large { lifting::solve(&equations, budget)? } else { None } {
                Some(fractions) => self.set_fractions(members, fractions, budget)?,
                None => self.eliminate(members, equations, budget)?,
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

    /// Gauss's elimination in whole numbers. Few rows change where the members form a ring, as the turns of a fight do.
    fn eliminate(
        &mut self,
        members: &[State],
        equations: Vec<WholeEquation>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let size = members.len();
        check_size((size as u64).pow(2), 1)?;
        let mut rows = Vec::with_capacity(size);
        for (member, equation) in equations.into_iter().enumerate() {
            let mut row = vec![IBig::ZERO; size + 1];
            row[member] += equation.total;
            equation.moves.iter().for_each(|&(to, weight)| row[to as usize] -= weight);
            row[size] = equation.given;
            rows.push(row);
        }
        for at in 0..size {
            let (earlier, later) = rows.split_at_mut(at + 1);
            later.iter_mut().try_for_each(|row| cancel(&mut row[at..], &earlier[at][at..], budget))?;
        }
        for at in (0..size).rev() {
            let mut row = rows.swap_remove(at);
            let mut given = std::mem::take(&mut row[size]);
            for later in (at + 1..size).filter(|&later| !row[later].is_zero()) {
                let value = self.current(members[later], budget)?.expect("the later members are solved");
                budget.spend(2 * product_cost(words(value), words(&row[later])))?;
                given -= value * &row[later];
            }
            let leaving = std::mem::take(&mut row[at]).unsigned_abs();
            budget.spend(4 * product_cost(words(&given), words(&leaving)))?;
            let (mut value, remainder) = (&given).div_rem(leaving.as_ibig());
            if !remainder.is_zero() {
                budget.spend(gcd_cost(words(&leaving), words(&leaving)))?;
                let common = remainder.unsigned_abs().gcd(&leaving);
                let needed = leaving / &common;
                let spare = self.spare_growth(&needed);
                let growth = needed * &spare;
                budget.spend_each(at + 2, product_cost(words(&given), words(&growth)))?;
                value = given / common * spare;
                rows.iter_mut().for_each(|row| row[size] *= &growth);
                self.grow(&growth, budget)?;
            }
            self.set(members[at], Some(value));
        }
        Ok(())
    }

    /// A fight needs one factor anew for each point of HP, and each growth makes every value that is still
    /// to be read catch up. So the scale takes such a factor several times at once, a quarter of its uses so far.
    fn spare_growth(&mut self, needed: &UBig) -> UBig {
        let uses = self.factor_uses.entry(needed.clone()).or_default();
        let spare = if bits(&self.scale) < MAX_BITS / 2 { *uses / 4 } else { 0 };
        *uses += 1 + spare;
        needed.pow(spare)
    }

    fn set_fractions(
        &mut self,
        members: &[State],
        (numerators, denominator): Fractions,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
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

    /// Its right side is the state's gain and what its moves to other components bring, times the scale.
    fn equation<'a>(
        &mut self,
        system: &System<'a>,
        state: State,
        gain: &RBig,
        is_wanted: bool,
        budget: &mut Budget,
    ) -> Result<WholeEquation<'a>, Limit> {
        let System { chain, moves, .. } = *system;
        let (component, mut inner) = (chain.components.of(state), Vec::new());
        let mut steps = SOLVE_STATE + 2 * words(&*self.scale);
        let (mut room, mut has_negative) = (0, false);
        for step in moves.of(state) {
            let weight = chain.weight(step.weight);
            if let Some(place) = chain.components.place_in(component, step.to) {
                inner.push((place, weight));
                continue;
            }
            let value = self.current(step.to, budget)?.expect("a value is kept until its last reader");
            let (sign, long) = value.as_sign_words();
            room = room.max(long.len() + weight.as_words().len() + 1);
            has_negative |= sign == Sign::Negative;
            steps += limb_product(long.len().div_ceil(LIMBS_PER_WORD) as u64, words(weight));
        }
        budget.spend(steps)?;
        let mut sum_of = |wanted: Sign| {
            let pairs =
                moves.of(state).iter().filter(|step| chain.components.of(step.to) != component).filter_map(|step| {
                    let (sign, long) = self.values[step.to as usize].as_ref()?.numerator.as_sign_words();
                    (sign == wanted && !long.is_empty()).then(|| (long, chain.weight(step.weight).as_words()))
                });
            self.sum.clear();
            self.sum.resize(room, 0);
            add_products(&mut self.sum, pairs);
            UBig::from_words(&self.sum)
        };
        let mut given = IBig::from(sum_of(Sign::Positive));
        if has_negative {
            given -= sum_of(Sign::Negative);
        }
        if !gain.is_zero() {
            budget
                .spend(3 * product_cost(words(&*self.scale), words(gain.numerator()).max(words(gain.denominator()))))?;
            given += &*self.scale / gain.denominator() * gain.numerator();
        }
        Ok(WholeEquation { total: chain.total(state), moves: inner, given, is_wanted })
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

    #[inline(never)]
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
    #[inline]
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
