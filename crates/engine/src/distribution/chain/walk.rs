//! Follows a chain step by step, in whole numbers over one denominator and without any gcd of them.

use dashu_int::ops::BitTest;
use dashu_int::{UBig, Word};

use super::limbs::{LIMBS_PER_WORD, add_product, trimmed};
use super::{Chain, Start, State, WeightId};
use crate::distribution::budget::{bits, check_size, product_cost, words};
use crate::distribution::cost::chain::{WALK_STATE, WALK_STEP, limb_product};
use crate::distribution::fraction::common_multiple;
use crate::distribution::{Budget, Limit};

const NOWHERE: u32 = u32::MAX;
/// A larger chain's matrix is too expensive to square.
const MOST_STATES_TO_JUMP: usize = 128;

/// Where a chain is after some steps.
#[derive(Debug)]
pub struct Walk {
    /// The states that it can be in, and their weights, each `width` limbs long.
    live: Vec<State>,
    limbs: Vec<Word>,
    width: usize,
    /// The weight of having stopped instead of taking the last step, and that or any earlier one.
    pub(super) just_stopped: UBig,
    pub(super) stopped: UBig,
    /// The weight of everything.
    pub(super) scale: UBig,
    pub(super) steps: u64,
    /// The bits of the scale that are kept, if not all. No weight is rounded to 0.
    precision: Option<u64>,
    scratch: Scratch,
}

/// Buffers that would otherwise be made at every step.
#[derive(Debug, Default)]
struct Scratch {
    live: Vec<State>,
    limbs: Vec<Word>,
    product: Vec<Word>,
    /// Each state's place among the next live ones.
    places: Vec<u32>,
    /// The totals of the live states, and by its id what brings each to their common multiple.
    totals: Vec<WeightId>,
    factors: Vec<UBig>,
}

impl Walk {
    pub fn new(start: &Start, precision: Option<u64>) -> Self {
        let mut walk = Self {
            live: Vec::new(),
            limbs: Vec::new(),
            width: 0,
            just_stopped: UBig::ZERO,
            stopped: UBig::ZERO,
            scale: start.total.clone(),
            steps: 0,
            precision,
            scratch: Scratch::default(),
        };
        walk.place(&start.weights);
        walk
    }

    pub fn live(&self) -> &[State] {
        &self.live
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn precision(&self) -> Option<u64> {
        self.precision
    }

    /// From now on only this many bits are kept.
    pub fn round_to(&mut self, precision: u64) {
        self.precision = Some(precision);
    }

    pub fn bytes(&self) -> u64 {
        16 * self.live.len() as u64 * (words(&self.scale) + 2)
    }

    pub fn weights(&self) -> Vec<(State, UBig)> {
        self.live.iter().copied().zip(self.limbs.chunks(self.width).map(UBig::from_words)).collect()
    }

    /// Whether no further step changes anything. The live states must be explored.
    pub fn is_settled(&self, chain: &Chain) -> bool {
        self.live
            .iter()
            .all(|&state| !chain.can_stop(state) && chain.moves.of(state).iter().all(|step| step.to == state))
    }

    /// The live states must be explored. After an error the walk is as it was.
    pub fn step(&mut self, chain: &Chain, budget: &mut Budget) -> Result<(), Limit> {
        let common = self.common_total(chain, budget)?;
        let scale = &self.scale * &common;
        check_size(self.live.len() as u64, bits(&scale))?;
        let moves: usize = self.live.iter().map(|&state| chain.moves.of(state).len()).sum();
        let each = limb_product(words(&self.scale), words(&common));
        budget.spend(WALK_STEP + (each + WALK_STATE) * self.live.len() as u64 + each * (moves as u64 + 4))?;
        let Scratch { live, limbs, product, places, factors, .. } = &mut self.scratch;
        places.resize(chain.len(), NOWHERE);
        live.clear();
        for step in self.live.iter().flat_map(|&state| chain.moves.of(state)) {
            if places[step.to as usize] == NOWHERE {
                places[step.to as usize] = live.len() as u32;
                live.push(step.to);
            }
        }
        let fits = check_size(live.len() as u64, bits(&scale));
        let width = scale.as_words().len() + 1;
        if fits.is_ok() {
            // The last row takes what stops.
            limbs.clear();
            limbs.resize((live.len() + 1) * width, 0);
            for (&state, own) in self.live.iter().zip(self.limbs.chunks(self.width)) {
                let (mut own, factor) = (trimmed(own), &factors[chain.totals[state as usize].0 as usize]);
                if !factor.is_one() {
                    product.clear();
                    product.resize(width, 0);
                    add_product(product, own, factor.as_words());
                    own = trimmed(product);
                }
                for step in chain.moves.of(state) {
                    let row = &mut limbs[places[step.to as usize] as usize * width..][..width];
                    add_product(row, own, chain.weight(step.weight).as_words());
                }
                add_product(&mut limbs[live.len() * width..], own, chain.stop_weight(state).as_words());
            }
        }
        live.iter().for_each(|&state| places[state as usize] = NOWHERE);
        fits?;
        self.just_stopped = UBig::from_words(&limbs[live.len() * width..]);
        self.stopped = &self.stopped * common + &self.just_stopped;
        limbs.truncate(live.len() * width);
        std::mem::swap(&mut self.live, live);
        std::mem::swap(&mut self.limbs, limbs);
        (self.width, self.scale, self.steps) = (width, scale, self.steps + 1);
        self.round();
        Ok(())
    }

    /// The least common multiple of the live states' totals. Sets the factors that lead to it.
    fn common_total(&mut self, chain: &Chain, budget: &mut Budget) -> Result<UBig, Limit> {
        let Scratch { totals, factors, .. } = &mut self.scratch;
        totals.drain(..).for_each(|id| factors[id.0 as usize] = UBig::ZERO);
        factors.resize(chain.weights.len(), UBig::ZERO);
        let mut common = UBig::ONE;
        for id in self.live.iter().map(|&state| chain.totals[state as usize]) {
            if factors[id.0 as usize].is_zero() {
                factors[id.0 as usize] = UBig::ONE;
                totals.push(id);
                common = common_multiple(common, chain.weight(id), budget)?;
            }
        }
        totals.iter().for_each(|&id| factors[id.0 as usize] = &common / chain.weight(id));
        Ok(common)
    }

    fn round(&mut self) {
        let excess = excess_words(&self.scale, self.precision);
        if excess == 0 {
            return;
        }
        let (dropped, width) = (excess * LIMBS_PER_WORD, self.width - excess * LIMBS_PER_WORD);
        for row in 0..self.live.len() {
            self.limbs.copy_within(row * self.width + dropped..(row + 1) * self.width, row * width);
            self.limbs[row * width] |= 1;
        }
        self.limbs.truncate(self.live.len() * width);
        self.width = width;
        for number in [&mut self.scale, &mut self.stopped, &mut self.just_stopped] {
            drop_words(number, excess);
        }
    }

    fn place(&mut self, weights: &[(State, UBig)]) {
        self.width = self.scale.as_words().len() + 1;
        self.live.clear();
        self.limbs.clear();
        for (state, weight) in weights.iter().filter(|(_, weight)| !weight.is_zero()) {
            self.live.push(*state);
            self.limbs.extend(weight.as_words());
            self.limbs.resize(self.live.len() * self.width, 0);
        }
    }

    /// Whether it is `times` cheaper to `jump` so far than to step.
    pub fn should_jump(&self, chain: &Chain, steps: u64, times: u64) -> bool {
        if chain.len() > MOST_STATES_TO_JUMP || steps < 64 || !chain.is_fully_explored() {
            return false;
        }
        // Exact weights grow with every step, unless nothing is left to chance.
        let Some(precision) =
            self.precision.or_else(|| chain.weights.iter().all(|weight| *weight <= UBig::ONE).then_some(0))
        else {
            return false;
        };
        let size = precision / 64 + 1;
        let jumping = u64::from(steps.ilog2() + 1) * (chain.len() as u64 + 1).pow(3) * 2 * product_cost(size, size);
        let stepping = WALK_STEP + chain.moves.all.len() as u64 * limb_product(size, 1);
        jumping.saturating_mul(times) < stepping.saturating_mul(steps)
    }

    /// Takes many steps at once, by squaring the chain's matrix. `just_stopped` is not kept up.
    pub fn jump(&mut self, chain: &Chain, steps: u64, budget: &mut Budget) -> Result<(), Limit> {
        // Having stopped is one more state.
        let size = chain.len() + 1;
        let mut power = Matrix { rows: vec![vec![UBig::ZERO; size]; size], scale: UBig::ONE };
        for state in 0..chain.len() as State {
            power.scale = common_multiple(power.scale, chain.total(state), budget)?;
        }
        for (state, row) in (0..chain.len() as State).zip(&mut power.rows) {
            let factor = &power.scale / chain.total(state);
            chain.moves.of(state).iter().for_each(|step| row[step.to as usize] += chain.weight(step.weight) * &factor);
            row[size - 1] = chain.stop_weight(state) * factor;
        }
        power.rows[size - 1][size - 1] = power.scale.clone();
        let mut now = Matrix { rows: vec![vec![UBig::ZERO; size]], scale: self.scale.clone() };
        self.weights().into_iter().for_each(|(state, weight)| now.rows[0][state as usize] = weight);
        now.rows[0][size - 1] = self.stopped.clone();
        for bit in 0..steps.bit_len() {
            if bit > 0 {
                power = power.times(&power, self.precision, budget)?;
            }
            if steps.bit(bit) {
                now = now.times(&power, self.precision, budget)?;
            }
        }
        let mut weights = now.rows.swap_remove(0);
        (self.stopped, self.scale) = (weights.pop().unwrap_or_default(), now.scale);
        self.steps += steps;
        self.place(&(0..).zip(weights).collect::<Vec<_>>());
        Ok(())
    }
}

struct Matrix {
    rows: Vec<Vec<UBig>>,
    scale: UBig,
}

impl Matrix {
    fn times(&self, other: &Self, precision: Option<u64>, budget: &mut Budget) -> Result<Self, Limit> {
        let size = other.rows.len();
        let mut scale = &self.scale * &other.scale;
        let excess = excess_words(&scale, precision);
        drop_words(&mut scale, excess);
        let mut rows = vec![vec![UBig::ZERO; size]; self.rows.len()];
        for (row, own) in rows.iter_mut().zip(&self.rows) {
            for (weight, onward) in own.iter().zip(&other.rows).filter(|(weight, _)| !weight.is_zero()) {
                budget.spend_each(size, 2 * product_cost(words(&self.scale), words(&other.scale)))?;
                row.iter_mut().zip(onward).for_each(|(sum, onward)| *sum += weight * onward);
            }
            row.iter_mut().for_each(|sum| drop_words(sum, excess));
        }
        Ok(Self { rows, scale })
    }
}

/// How many of the scale's low 64-bit words lie beyond the precision.
fn excess_words(scale: &UBig, precision: Option<u64>) -> usize {
    precision.map_or(0, |precision| bits(scale).saturating_sub(precision + 1) as usize / 64)
}

fn drop_words(number: &mut UBig, count: usize) {
    if count > 0 && !number.is_zero() {
        *number >>= 64 * count;
        if number.is_zero() {
            *number = UBig::ONE;
        }
    }
}
