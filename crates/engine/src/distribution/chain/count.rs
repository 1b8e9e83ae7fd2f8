//! The number of steps that a chain takes before it stops.

use dashu_int::UBig;
use dashu_int::ops::Gcd;

use super::{Chain, Start, Walk};
use crate::distribution::budget::{MAX_BYTES, bits, check_size, product_cost, words};
use crate::distribution::cost::chain::REMEMBER_STEP;
use crate::distribution::fraction::common_multiple;
use crate::distribution::{Budget, Dist, Limit};

/// The bits of a rough walk. After any number of steps its chances are off by less than 1e-30.
pub const ROUGH_PRECISION: u64 = 192;
const MOST_HISTORY_BYTES: u64 = MAX_BYTES / 16;
const MOST_RECENT: usize = 4;
/// Beyond this, the primes of a walk's scale are no help in reducing its weights.
const MOST_PRIME_WORDS: u64 = 8;
/// A search asks for about this many counts, and a walk that keeps its history answers them all.
const PROBES_IN_A_SEARCH: u64 = 32;

/// The weights with which a count is below some number, and not below it.
pub type Sides = [UBig; 2];

/// Keeps its walks between questions, so that a sweep over n takes each step once.
#[derive(Debug)]
pub struct StepCount {
    start: Start,
    walk: Walk,
    /// The sides of each number from 0 on, for as long as there is room, and then of the last few.
    history: Vec<Sides>,
    history_bytes: u64,
    recent: Vec<(u64, Sides)>,
    /// A multiple of every prime that can divide a walk's scale.
    primes: Option<UBig>,
    rough_walk: Walk,
    /// The chance of each number of steps or more.
    rough_history: Vec<f64>,
}

impl StepCount {
    pub fn new(start: Start) -> Self {
        Self {
            walk: Walk::new(&start, None),
            history: Vec::new(),
            history_bytes: 0,
            recent: Vec::new(),
            primes: None,
            rough_walk: Walk::new(&start, Some(ROUGH_PRECISION)),
            rough_history: vec![1.0],
            start,
        }
    }

    pub fn start(&self) -> &Start {
        &self.start
    }

    pub fn bytes(&self) -> u64 {
        self.history_bytes + 8 * self.rough_history.len() as u64 + self.walk.bytes() + self.rough_walk.bytes()
    }

    /// A side has weight 0 only if it cannot happen.
    pub fn sides(&mut self, chain: &Chain, count: u64, budget: &mut Budget) -> Result<Sides, Limit> {
        self.follow_precision(budget);
        let recent = self.recent.iter().find(|(own, _)| *own == count).map(|(_, sides)| sides);
        if let Some(known) = usize::try_from(count).ok().and_then(|at| self.history.get(at)).or(recent) {
            return Ok(known.clone());
        }
        self.walk_to(chain, count, budget)?;
        let sides = sides_of(&self.walk);
        if self.recent.len() == MOST_RECENT {
            self.recent.remove(0);
        }
        self.recent.push((count, sides.clone()));
        Ok(sides)
    }

    /// Whether the count is at least `from`, and below `to` if there is one.
    pub fn is_within(
        &mut self,
        chain: &Chain,
        (from, to): (u64, Option<u64>),
        budget: &mut Budget,
    ) -> Result<Dist<bool>, Limit> {
        let [mut outside, mut within] = self.sides(chain, from, budget)?;
        if let Some(to) = to.filter(|_| !within.is_zero()) {
            let [below, above] = self.sides(chain, to, budget)?;
            budget.spend(4 * product_cost(words(&above).max(words(&below)), 1 + (to - from).min(words(&above))))?;
            if budget.precision().is_none() {
                let growth = (&below + &above) / (&outside + within);
                outside *= growth;
                (within, outside) = (below - &outside, outside + above);
            } else {
                // A difference of rounded weights could not tell what is impossible from what is rare.
                let [soon, late] = Self::new(self.after(chain, from, budget)?).sides(chain, to - from, budget)?;
                (outside, within) = (outside * (&soon + &late) + &within * late, within * soon);
            }
        }
        self.reduced(chain, [outside, within], budget)
    }

    /// The total has only the primes of the chain's weights, so short remainders show a common factor.
    fn reduced(&mut self, chain: &Chain, mut weights: Sides, budget: &mut Budget) -> Result<Dist<bool>, Limit> {
        if self.primes.is_none() {
            let mut primes = self.start.total.clone();
            for &total in &chain.totals {
                if words(&primes) <= MOST_PRIME_WORDS && !chain.weight(total).is_zero() {
                    primes = common_multiple(primes, chain.weight(total), budget)?;
                }
            }
            self.primes = Some(primes);
        }
        let is_plain = budget.precision().is_none() && weights.iter().all(|weight| !weight.is_zero());
        if let Some(primes) = self.primes.as_ref().filter(|primes| is_plain && words(*primes) <= MOST_PRIME_WORDS) {
            for _ in 0..words(&weights[0]).min(32) {
                budget.spend(8 * product_cost(words(&weights[0]).max(words(&weights[1])), words(primes)))?;
                let common = weights.iter().fold(primes.clone(), |common, weight| (weight % &common).gcd(common));
                if common.is_one() {
                    let total = weights.iter().sum();
                    return Ok(Dist { entries: [false, true].into_iter().zip(weights).collect(), total });
                }
                weights.iter_mut().for_each(|weight| *weight /= &common);
            }
        }
        Dist::from_sorted([false, true].into_iter().zip(weights).collect(), budget)
    }

    /// Where the chain is after `count` steps, given that it takes so many. It must be able to.
    pub fn after(&mut self, chain: &Chain, count: u64, budget: &mut Budget) -> Result<Start, Limit> {
        self.follow_precision(budget);
        self.walk_to(chain, count, budget)?;
        budget.spend(self.walk.bytes())?;
        Ok(Start::new(self.walk.weights()))
    }

    pub fn lowest(&self, chain: &Chain, budget: &mut Budget) -> Result<u64, Limit> {
        chain.fewest_steps(self.start.states().collect(), budget)
    }

    /// The count, if it is certain. The chain must have no cycle.
    pub fn only_outcome(&self, chain: &Chain, budget: &mut Budget) -> Result<Option<u64>, Limit> {
        chain.certain_steps(self.start.states().collect(), budget)
    }

    /// The chance of `count` steps or more, within 1e-30 and a float's own rounding.
    pub fn rough_chance(&mut self, chain: &Chain, count: u64, budget: &mut Budget) -> Result<f64, Limit> {
        let missing = count.saturating_sub(self.rough_walk.steps);
        if self.rough_walk.should_jump(chain, missing, PROBES_IN_A_SEARCH) {
            let mut walk = Walk::new(&self.start, Some(ROUGH_PRECISION));
            walk.jump(chain, count, budget)?;
            return Ok(rough_share(&walk));
        }
        while self.rough_walk.steps < count && !self.rough_walk.live().is_empty() {
            budget.spend(REMEMBER_STEP)?;
            self.rough_walk.step(chain, budget)?;
            self.rough_history.push(rough_share(&self.rough_walk));
        }
        Ok(usize::try_from(count).ok().and_then(|at| self.rough_history.get(at)).copied().unwrap_or(0.0))
    }

    /// The weight of each count below `end`, and last that of all the others. The list is
    /// shorter where the chain has surely stopped before.
    pub fn head(
        &self,
        chain: &Chain,
        end: u64,
        precision: Option<u64>,
        budget: &mut Budget,
    ) -> Result<Vec<UBig>, Limit> {
        let mut walk = Walk::new(&self.start, precision);
        let (mut shares, mut outcomes) = (Vec::new(), 0);
        while walk.steps < end && !walk.live().is_empty() {
            walk.step(chain, budget)?;
            outcomes += u64::from(!walk.just_stopped.is_zero());
            check_size(outcomes.max(walk.steps / 2), bits(&walk.scale))?;
            shares.push((!walk.just_stopped.is_zero()).then(|| (walk.just_stopped.clone(), walk.scale.clone())));
        }
        let [_, rest] = sides_of(&walk);
        let mut weights = vec![rest];
        // From the last back, since the factor that leads to the last scale grows by short steps.
        let (mut later_scale, mut factor) = (walk.scale.clone(), UBig::ONE);
        for share in shares.into_iter().rev() {
            let Some((weight, scale)) = share else {
                weights.push(UBig::ZERO);
                continue;
            };
            let growth = (words(&later_scale) + 1).saturating_sub(words(&scale));
            budget
                .spend(4 * product_cost(words(&walk.scale), growth) + product_cost(words(&weight), words(&factor)))?;
            if precision.is_some() {
                budget.spend(4 * product_cost(words(&scale), words(&scale)))?;
                weights.push((weight * &walk.scale / scale).max(UBig::ONE));
            } else {
                factor *= later_scale / &scale;
                weights.push(weight * &factor);
                later_scale = scale;
            }
        }
        weights.reverse();
        Ok(weights)
    }

    fn follow_precision(&mut self, budget: &Budget) {
        if self.walk.precision() != budget.precision() {
            self.walk = Walk::new(&self.start, budget.precision());
            (self.history, self.history_bytes, self.recent) = Default::default();
        }
    }

    fn walk_to(&mut self, chain: &Chain, count: u64, budget: &mut Budget) -> Result<(), Limit> {
        if self.walk.steps > count {
            self.walk = Walk::new(&self.start, budget.precision());
        }
        if self.walk.should_jump(chain, count - self.walk.steps, 1) {
            return self.walk.jump(chain, count - self.walk.steps, budget);
        }
        loop {
            if self.history.len() as u64 == self.walk.steps && self.history_bytes < MOST_HISTORY_BYTES {
                budget.spend(REMEMBER_STEP + 2 * words(&self.walk.scale))?;
                self.history.push(sides_of(&self.walk));
                self.history_bytes += 64 + 16 * words(&self.walk.scale);
            }
            if self.walk.steps == count || self.walk.live().is_empty() {
                return Ok(());
            }
            self.walk.step(chain, budget)?;
        }
    }
}

impl Dist<bool> {
    pub fn negated(mut self) -> Self {
        self.entries.reverse();
        self.entries.iter_mut().for_each(|(truth, _)| *truth = !*truth);
        self
    }
}

fn sides_of(walk: &Walk) -> Sides {
    let going = match walk.live() {
        [] => UBig::ZERO,
        // Rounding may have taken the two past each other.
        _ if walk.stopped >= walk.scale => UBig::ONE,
        _ => &walk.scale - &walk.stopped,
    };
    [walk.stopped.clone(), going]
}

fn rough_share(walk: &Walk) -> f64 {
    let [_, going] = sides_of(walk);
    let excess = bits(&walk.scale).saturating_sub(512) as usize;
    (going >> excess).to_f64().value() / (&walk.scale >> excess).to_f64().value()
}
