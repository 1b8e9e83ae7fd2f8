//! Queries, which turn a distribution into one value.

use std::collections::BTreeMap;
use std::rc::Rc;

use dashu_int::ops::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::{MeteredDist, Odds, Store};
use crate::distribution::budget::{bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::cost::store as cost;
use crate::distribution::{Dist, fraction, tries_for};
use crate::formula::Value;
use crate::formula::resolve::builtin::Builtin;
use crate::formula::resolve::tree::Query;
use crate::formula::value::Numeric;
use crate::formula::value::arithmetic::{self, Operator, compare, convert, handling_cost};
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::operand;

/// The bits of a number's whole part.
fn magnitude(number: &RBig) -> u64 {
    bits(&number.trunc().unsigned_abs())
}

impl Store {
    pub(crate) fn answer(&mut self, query: Query, source: &Odds, values: &[Value]) -> Result<Value, EvalError> {
        let require_list = || Self::require_lists(std::slice::from_ref(source), || Builtin::Query(query).name());
        match query {
            Query::Lowest | Query::Highest => Ok(self.ends(source)?[usize::from(query == Query::Highest)].clone()),
            Query::Mean | Query::Variance | Query::Stdev => self.mean_or_spread(query, source),
            Query::Chance => require_list().and_then(|()| self.chance_of(source)).map(Value::chance),
            Query::TriesFor => {
                require_list()?;
                let (chance, wanted) = (self.chance_of(source)?, operand::chance(&values[0])?);
                let tries = tries_for(&chance, &wanted, &mut self.budget)?;
                let never = || EvalError::new(format!("no number of tries succeeds with chance {}", quote(&values[0])));
                Ok(Value::Int(tries.ok_or_else(never)? as i64))
            }
            Query::Median | Query::Quantile => {
                require_list()?;
                let dist = self.numbers(source)?;
                let half = RBig::from_parts(IBig::ONE, 2u8.into());
                let share = values.first().map_or(Ok(half), operand::chance)?;
                if !share.is_zero() && !share.is_one() {
                    let tail = (RBig::ONE - &share).min(share.clone());
                    self.check_magnified(magnitude(&(RBig::ONE / tail)))?;
                }
                Ok(dist.quantile(&self.quantile_share(share)).clone())
            }
            Query::MeanTries => {
                require_list()?;
                let dist = self.numbers(source)?;
                let mean = self.mean_tries(&dist, &values[0])?;
                arithmetic::ratio(self.tidy(mean)?, false)
            }
        }
    }

    /// The list of outcomes, which must all be numbers.
    pub(crate) fn numbers(&mut self, source: &Odds) -> Result<Rc<MeteredDist>, EvalError> {
        let dist = self.list(source)?;
        self.budget.spend(cost::QUERY + dist.pass_cost())?;
        dist.outcomes().try_for_each(|value| operand::numeric(value).map(drop))?;
        Ok(dist)
    }

    fn mean_or_spread(&mut self, query: Query, source: &Odds) -> Result<Value, EvalError> {
        let (mut kind, mut is_chance) = (Numeric::Ratio, false);
        if matches!(source, Odds::LongSum(sum) if sum.has_doubles) {
            kind = Numeric::Double;
        } else if !source.is_range_only() && !matches!(source, Odds::Uniform(..)) {
            let dist = self.numbers(source)?;
            kind = dist.outcomes().filter_map(Value::numeric).fold(kind, Numeric::max);
            is_chance = query == Query::Mean && dist.outcomes().any(|value| matches!(value, Value::Chance(_)));
        }
        let (mut answer, power) = (self.moment(source, 1)?, if query == Query::Mean { 1 } else { 2 });
        if power == 2 {
            let square = self.moment(source, 2)?;
            self.budget.spend(2 * gcd_cost(words(square.denominator()), 2 * words(answer.denominator())))?;
            answer = square - answer.sqr();
        }
        if self.budget.precision().is_some() {
            let [low, high] = self.ends(source)?;
            let widest = magnitude(&operand::exact(&low)?).max(magnitude(&operand::exact(&high)?));
            self.check_magnified((power * widest).saturating_sub(magnitude(&answer)))?;
            answer = self.tidy_mean(answer, power * widest)?;
        }
        let answer = arithmetic::ratio(answer, is_chance)?;
        if query == Query::Stdev {
            arithmetic::double(libm::sqrt(operand::double(&answer)?))
        } else {
            convert(&answer, kind)
        }
    }

    fn chance_of(&mut self, source: &Odds) -> Result<RBig, EvalError> {
        let truth = self.truth(source)?;
        let dist = self.list(&truth)?;
        let chance = dist.chance(dist.weight_where(|value| *value == Value::Bool(true)), &mut self.budget)?;
        Ok(self.tidy_chance(chance)?)
    }

    pub(crate) fn moment_of_parts(&mut self, parts: &[(Odds, UBig)], power: usize) -> Result<RBig, EvalError> {
        let mut total = RBig::ZERO;
        for (part, weight) in parts {
            let share = fraction::product(&self.moment(part, power)?, &RBig::from(weight.clone()), &mut self.budget)?;
            total = fraction::sum(&total, &share, &mut self.budget)?;
        }
        let per_weight = RBig::ONE / RBig::from(parts.iter().map(|(_, weight)| weight).sum::<UBig>());
        Ok(fraction::product(&total, &per_weight, &mut self.budget)?)
    }

    /// Terms are gathered by denominator, so few are reduced.
    pub(crate) fn listed_moment(&mut self, dist: &Dist<Value>, power: usize) -> Result<RBig, EvalError> {
        let mut by_denominator: BTreeMap<UBig, IBig> = BTreeMap::new();
        let mut whole = IBig::ZERO;
        for (value, weight) in dist.entries() {
            if let Some(int) = value.int() {
                self.budget.spend(2 * product_cost(words(weight), 1))?;
                whole += weight.as_ibig() * i128::from(int).pow(power as u32);
                continue;
            }
            let (above, below) = operand::exact(value)?.into_parts();
            self.budget.spend(
                cost::FRACTIONAL_TERM + 2 * handling_cost(value) + product_cost(words(weight), 2 * words(&above)),
            )?;
            *by_denominator.entry(below.pow(power)).or_default() += above.pow(power) * weight;
        }
        let mut sum = RBig::from(whole);
        for (below, above) in by_denominator {
            self.budget.spend(2 * gcd_cost(words(sum.numerator()).max(words(sum.denominator())), words(&below)))?;
            self.budget.spend(3 * product_cost(words(sum.denominator()), words(&above)))?;
            sum += RBig::from_parts(above, below);
            check_size(1, bits(sum.denominator()))?;
        }
        self.budget.spend(gcd_cost(words(sum.numerator()), words(dist.total())))?;
        Ok(sum / RBig::from(dist.total().clone()))
    }

    fn mean_tries(&mut self, dist: &Dist<Value>, total: &Value) -> Result<RBig, EvalError> {
        if compare(dist.lowest(), &Value::Int(0))?.is_lt() {
            return Err(EvalError::new(format!("a try cannot count below 0, but one gives {}", quote(dist.lowest()))));
        } else if !operand::is_goal(total)? {
            return Ok(RBig::ZERO);
        } else if !operand::truth(dist.highest())? {
            return Err(EvalError::new("every try gives 0, so the total is never reached"));
        }
        if self.budget.precision().is_some() {
            let progress = dist.weight_where(|gain| gain.truth() == Some(true));
            self.check_magnified(bits(dist.total()) - bits(&progress))?;
        }
        match self.whole_gains(dist, total)? {
            Some((gains, goal)) => Ok(gains.mean_tries(goal, &mut self.budget)?),
            None => self.mean_tries_in_order(dist, total),
        }
    }

    /// The gains and the total to reach, in the largest unit that keeps the gains whole. `None`
    /// unless all of them are ints, and none is negative.
    pub(crate) fn whole_gains(
        &mut self,
        dist: &Dist<Value>,
        total: &Value,
    ) -> Result<Option<(Dist<u64>, u64)>, EvalError> {
        let gains =
            dist.entries().iter().map(|(gain, weight)| Some((u64::try_from(gain.int()?).ok()?, weight.clone())));
        let goal = u64::try_from(operand::exact(total)?.ceil().unsigned_abs()).ok();
        let Some((mut gains, goal)) = gains.collect::<Option<Vec<_>>>().zip(goal) else { return Ok(None) };
        let unit = gains.iter().map(|gain| gain.0).filter(|&gain| gain > 0).reduce(Gcd::gcd).unwrap_or(1);
        for gain in &mut gains {
            gain.0 /= unit;
        }
        Ok(Some((Dist::from_unsorted(gains, &mut self.budget)?, goal.div_ceil(unit))))
    }

    /// For gains that are not ints: the mean number of tries that start from each sum on the way.
    fn mean_tries_in_order(&mut self, dist: &Dist<Value>, total: &Value) -> Result<RBig, EvalError> {
        let mut arrivals = BTreeMap::from([(Value::Int(0), RBig::ONE)]);
        let mut mean = RBig::ZERO;
        while let Some((sum, arrival)) = arrivals.pop_first() {
            let mut moves = Vec::new();
            for (gain, weight) in dist.entries() {
                let next = arithmetic::binary(Operator::Add, &sum, gain, &mut self.budget)?;
                moves.extend(compare(&next, &sum)?.is_gt().then_some((next, weight)));
            }
            let progress = moves.iter().fold(UBig::ZERO, |progress, (_, weight)| progress + *weight);
            if progress.is_zero() {
                return Err(EvalError::new(format!(
                    "the sum stops growing at {}, so the total is never reached",
                    quote(&sum)
                )));
            }
            let size = words(mean.denominator()).max(words(arrival.denominator())) + words(dist.total());
            check_size(arrivals.len() as u64, 64 * size)?;
            self.budget.spend_each(dist.len() + 1, cost::MOVE + 3 * gcd_cost(size, size))?;
            let per_weight = self.shorten(arrival / RBig::from(progress));
            mean += &per_weight * RBig::from(dist.total().clone());
            for (next, weight) in moves {
                if compare(&next, total)?.is_lt() {
                    *arrivals.entry(next).or_default() += &per_weight * RBig::from(weight.clone());
                }
            }
        }
        Ok(mean)
    }
}
