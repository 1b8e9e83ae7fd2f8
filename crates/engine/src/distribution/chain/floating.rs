//! The equations of `equations`, solved in floating point for `approx`.
//!
//! Only gains can be negative, so each chance is off by a small share of itself, however tiny it is.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::elimination::{Arithmetic, Equation, eliminate};
use super::equations::Gain;
use super::relaxation::relax;
use super::{Chain, Moves, Start, State};
use crate::distribution::budget::check_size;
use crate::distribution::cost::chain::{ELIMINATE_STATE, FLOAT_MOVE, FLOAT_STATE};
use crate::distribution::rounding::simplest;
use crate::distribution::{Budget, Limit};

/// A mean is given as the simplest fraction that shares this many leading bits with it.
const SURE_BITS: u64 = 46;
/// The steps that elimination gets, beside those for each state, before sweeping is tried.
const QUICK_ELIMINATION: u64 = 20_000_000;
const BLOCK_BITS: i32 = 512;
/// 2^512 and 2^256
const BLOCK: f64 = f64::from_bits((1023 + BLOCK_BITS as u64) << 52);
const HALF_BLOCK: f64 = f64::from_bits((1023 + BLOCK_BITS as u64 / 2) << 52);

/// `digits * BLOCK^blocks`: a float that neither overflows nor underflows. A long chain of
/// unlikely steps passes the range of an `f64` easily.
#[derive(Clone, Copy, Debug)]
struct Wide {
    digits: f64,
    blocks: i32,
}

impl Wide {
    const ZERO: Self = Self { digits: 0.0, blocks: i32::MIN / 4 };
    const ONE: Self = Self { digits: 1.0, blocks: 0 };

    #[inline]
    fn new(digits: f64, blocks: i32) -> Self {
        match digits.abs() {
            size if size > HALF_BLOCK => Self { digits: digits / BLOCK, blocks: blocks + 1 },
            size if size >= 1.0 / HALF_BLOCK => Self { digits, blocks },
            0.0 => Self::ZERO,
            _ => Self { digits: digits * BLOCK, blocks: blocks - 1 },
        }
    }

    fn whole(number: &IBig) -> Self {
        let blocks = number.bit_len() / BLOCK_BITS as usize;
        // A block more is kept where the leading one is short, so that no digit is lost.
        let blocks = blocks.saturating_sub(usize::from(number.bit_len() % (BLOCK_BITS as usize) < 64));
        Self::new((number >> (blocks * BLOCK_BITS as usize)).to_f64().value(), blocks as i32)
    }

    fn ratio(number: &RBig) -> Self {
        Self::whole(number.numerator()).over(Self::whole(number.denominator().as_ibig()))
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        let (large, small) = if self.blocks >= other.blocks { (self, other) } else { (other, self) };
        match large.blocks - small.blocks {
            0 => Self::new(large.digits + small.digits, large.blocks),
            1 => Self::new(large.digits + small.digits / BLOCK, large.blocks),
            _ => large,
        }
    }

    #[inline]
    fn times(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.blocks + other.blocks)
    }

    fn over(self, other: Self) -> Self {
        Self::new(self.digits / other.digits, self.blocks - other.blocks)
    }

    fn negated(self) -> Self {
        Self { digits: -self.digits, ..self }
    }

    fn plain(self) -> f64 {
        libm::ldexp(self.digits, self.blocks.clamp(-4, 4) * BLOCK_BITS)
    }

    fn exact(self) -> Result<RBig, Limit> {
        if self.digits == 0.0 {
            return Ok(RBig::ZERO);
        }
        let shift = u64::from(self.blocks.unsigned_abs()) * BLOCK_BITS as u64;
        check_size(1, shift)?;
        let digits = RBig::try_from(self.digits).map_err(|_| Limit::NumberSize)?;
        let power = RBig::from(UBig::ONE << shift as usize);
        Ok(if self.blocks < 0 { digits / power } else { digits * power })
    }

    /// A chance as a share of 2^precision, and at least 1.
    fn weight(self, precision: u64) -> UBig {
        let (fraction, exponent) = libm::frexp(self.digits);
        let digits = UBig::from(libm::ldexp(fraction, 53) as u64);
        let shift = i64::from(exponent) - 53 + i64::from(self.blocks) * i64::from(BLOCK_BITS) + precision as i64;
        let weight = if shift < 0 { digits >> shift.unsigned_abs().min(64) as usize } else { digits << shift as usize };
        weight.max(UBig::ONE)
    }
}

struct Floats;

impl Arithmetic for Floats {
    type Number = Wide;
    const ZERO: Wide = Wide::ZERO;

    fn add(&self, a: Wide, b: Wide) -> Wide {
        a.plus(b)
    }

    #[inline]
    fn add_product(&self, sum: Wide, a: Wide, b: Wide) -> Wide {
        sum.plus(a.times(b))
    }

    fn inverse(&self, number: Wide) -> Option<Wide> {
        (number.digits != 0.0).then(|| Wide::ONE.over(number))
    }
}

/// A chain with its weights as floats.
struct FloatChain<'a> {
    chain: &'a Chain,
    weights: Vec<Wide>,
}

impl<'a> FloatChain<'a> {
    fn new(chain: &'a Chain, budget: &mut Budget) -> Result<Self, Limit> {
        budget.spend_each(chain.weights.len(), FLOAT_STATE)?;
        Ok(Self { chain, weights: chain.weights.iter().map(|weight| Wide::whole(weight.as_ibig())).collect() })
    }

    fn stop(&self, state: State) -> Wide {
        self.weights[self.chain.stops[state as usize].0 as usize]
    }

    fn moves(&self, moves: &'a Moves, state: State) -> impl Iterator<Item = (State, Wide)> {
        moves.of(state).iter().map(|step| (step.to, self.weights[step.weight.0 as usize]))
    }

    /// Each state's value: against the moves if `reversed` lists them so, and else along them.
    fn solve(
        &self,
        reversed: Option<&'a Moves>,
        components: &[u32],
        gain: &dyn Fn(State) -> Wide,
        budget: &mut Budget,
    ) -> Result<Vec<Wide>, Limit> {
        let chain = self.chain;
        let mut values = vec![Wide::ZERO; chain.len()];
        for &component in components {
            let members = chain.components.members(component);
            let (mut equations, mut given) = (Vec::new(), Vec::new());
            for &state in members {
                budget.spend(FLOAT_STATE + FLOAT_MOVE * chain.moves.of(state).len() as u64)?;
                // The values of this component are still 0.
                let sources = self.moves(reversed.unwrap_or(&chain.moves), state);
                given.push(sources.fold(gain(state), |sum, (to, weight)| sum.plus(weight.times(values[to as usize]))));
                let mut equation = Equation { moves: Vec::new(), exit: self.stop(state) };
                for (to, weight) in self.moves(&chain.moves, state).filter(|&(to, _)| to != state) {
                    match chain.components.place_in(component, to) {
                        Some(place) => equation.moves.push((place, weight)),
                        None => equation.exit = equation.exit.plus(weight),
                    }
                }
                equations.push(equation);
            }
            if let [state] = *members {
                values[state as usize] = given[0].over(equations[0].exit);
                continue;
            }
            let solved = solve_component(equations, given, reversed.is_some(), budget)?;
            members.iter().zip(solved).for_each(|(&state, value)| values[state as usize] = value);
        }
        Ok(values)
    }
}

/// Elimination suits a chain that is narrow, and sweeping one that is soon left.
fn solve_component(
    equations: Vec<Equation<Wide>>,
    mut given: Vec<Wide>,
    is_reversed: bool,
    budget: &mut Budget,
) -> Result<Vec<Wide>, Limit> {
    let allowance = QUICK_ELIMINATION + 4 * ELIMINATE_STATE * equations.len() as u64;
    let mut trial = Budget::new(allowance);
    let tried = eliminate(&Floats, equations.clone(), &mut trial);
    budget.spend(allowance - trial.left())?;
    let pivots = if let Ok(pivots) = tried {
        pivots
    } else if let Some(values) = sweep(&equations, &given, is_reversed, budget)? {
        return Ok(values);
    } else {
        eliminate(&Floats, equations, budget)?
    };
    let mut pivots = pivots.ok_or(Limit::NumberSize)?;
    for pivot in &mut pivots {
        if is_reversed {
            std::mem::swap(&mut pivot.incoming, &mut pivot.outgoing);
        }
        let own = given[pivot.member as usize].times(pivot.inverse);
        for &(source, weight) in &pivot.incoming {
            given[source as usize] = given[source as usize].plus(own.times(weight));
        }
    }
    // From the last pivot back, each member's right side gives way to its value.
    for pivot in pivots.iter().rev() {
        let terms = pivot.outgoing.iter().map(|&(to, weight)| weight.times(given[to as usize]));
        given[pivot.member as usize] = terms.fold(given[pivot.member as usize], Wide::plus).times(pivot.inverse);
    }
    Ok(given)
}

/// Puts the equations in plain floats for `relax`, which may use half of the budget.
fn sweep(
    equations: &[Equation<Wide>],
    given: &[Wide],
    is_reversed: bool,
    budget: &mut Budget,
) -> Result<Option<Vec<Wide>>, Limit> {
    let leaving = |equation: &Equation<Wide>| equation.moves.iter().fold(equation.exit, |sum, term| sum.plus(term.1));
    let leaving: Vec<_> = equations.iter().map(leaving).collect();
    let mut terms = vec![Vec::new(); equations.len()];
    for (from, equation) in (0..).zip(equations) {
        for &(to, weight) in &equation.moves {
            let (member, other) = if is_reversed { (to, from) } else { (from, to) };
            terms[member as usize].push((other, weight.over(leaving[member as usize]).plain()));
        }
    }
    let given: Vec<_> = given.iter().zip(leaving).map(|(given, leaving)| given.over(leaving)).collect();
    let unit = Wide { digits: 1.0, blocks: given.iter().map(|given| given.blocks).max().unwrap_or(0) };
    let given: Vec<_> = given.into_iter().map(|given| given.over(unit).plain()).collect();
    if given.iter().all(|given| *given == 0.0) {
        return Ok(Some(vec![Wide::ZERO; given.len()]));
    }
    let mut trial = Budget::new(budget.left() / 2);
    let values = relax(&terms, given, &mut trial).ok().flatten();
    budget.spend(budget.left() / 2 - trial.left())?;
    Ok(values.map(|values| values.into_iter().map(|value| Wide::ONE.times(Wide::new(value, 0)).times(unit)).collect()))
}

fn average(start: &Start, value: impl Fn(State) -> Wide) -> Wide {
    let terms = start.weights.iter().map(|(state, weight)| value(*state).times(Wide::whole(weight.as_ibig())));
    terms.fold(Wide::ZERO, Wide::plus).over(Wide::whole(start.total.as_ibig()))
}

pub(super) fn endings(
    chain: &Chain,
    reversed: &Moves,
    components: &[u32],
    start_weight: Gain,
    precision: u64,
    budget: &mut Budget,
) -> Result<Vec<(State, UBig)>, Limit> {
    let floats = FloatChain::new(chain, budget)?;
    let visits = floats.solve(Some(reversed), components, &|state| Wide::ratio(&start_weight(state)), budget)?;
    let shares = (0..).zip(visits).map(|(state, visits)| (state, visits.times(floats.stop(state))));
    let shares: Vec<_> = shares.filter(|(_, share)| share.digits != 0.0).collect();
    let total = shares.iter().fold(Wide::ZERO, |sum, (_, share)| sum.plus(*share));
    Ok(shares.into_iter().map(|(state, share)| (state, share.over(total).weight(precision))).collect())
}

pub(super) fn mean(chain: &Chain, start: &Start, gain: Gain, budget: &mut Budget) -> Result<RBig, Limit> {
    let components = chain.components_from(start, &|_| false, budget)?;
    let values =
        FloatChain::new(chain, budget)?.solve(None, &components, &|state| Wide::ratio(&gain(state)), budget)?;
    simplest(average(start, |state| values[state as usize]).exact()?, SURE_BITS, budget)
}

/// The variance is found as a sum of squares, and the square of the mean is added without
/// rounding, so that the caller can take it off again and lose no digit.
pub(super) fn mean_square_steps(
    chain: &Chain,
    start: &Start,
    components: &[u32],
    budget: &mut Budget,
) -> Result<RBig, Limit> {
    let floats = FloatChain::new(chain, budget)?;
    let means = floats.solve(None, components, &|state| Wide::ratio(&chain.move_weight(state).into()), budget)?;
    let squared_gap = |a: Wide, b: Wide| a.plus(b.negated()).times(a.plus(b.negated()));
    let spread = |state: State| {
        let own = means[state as usize];
        let terms = floats
            .moves(&chain.moves, state)
            .map(|(to, weight)| weight.times(squared_gap(means[to as usize].plus(Wide::ONE), own)));
        terms.fold(floats.stop(state).times(own.times(own)), Wide::plus)
    };
    let variances = floats.solve(None, components, &spread, budget)?;
    let mean = average(start, |state| means[state as usize]);
    let variance = average(start, |state| variances[state as usize].plus(squared_gap(means[state as usize], mean)));
    Ok(simplest(variance.exact()?, SURE_BITS, budget)? + simplest(mean.exact()?, SURE_BITS, budget)?.sqr())
}
