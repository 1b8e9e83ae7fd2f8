//! Queries, which turn a distribution into one value.

use std::collections::BTreeMap;

use dashu_int::ops::{Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Odds;
use super::store::{Operation, Store};
use crate::distribution::budget::{bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::{Dist, tries_for};
use crate::formula::Value;
use crate::formula::resolve::tree::Query;
use crate::formula::value::Numeric;
use crate::formula::value::arithmetic::{self, Operator, compare, convert, handling_cost};
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::operand;

impl Store {
    /// `operands` holds `e`, then those that are drawn once.
    pub(super) fn query(&mut self, query: Query, operands: &[Odds]) -> Result<Odds, EvalError> {
        self.remember(Operation::Query(query), operands, |store, operands| {
            store.each(&operands[1..], |store, values| store.answer(query, &operands[0], values).map(Odds::Constant))
        })
    }

    fn answer(&mut self, query: Query, source: &Odds, values: &[Value]) -> Result<Value, EvalError> {
        match (query, source) {
            (Query::Chance, _) => return self.chance_of(source).map(Value::chance),
            (Query::TriesFor, _) => {
                let (chance, wanted) = (self.chance_of(source)?, operand::chance(&values[0])?);
                let tries = tries_for(&chance, &wanted, &mut self.budget)?;
                let never = || EvalError::new(format!("no number of tries succeeds with chance {}", quote(&values[0])));
                return Ok(Value::Int(tries.ok_or_else(never)? as i64));
            }
            (Query::Lowest, &Odds::Uniform(end, _)) | (Query::Highest, &Odds::Uniform(_, end)) => {
                return Ok(Value::Int(end));
            }
            (Query::Mean, &Odds::Uniform(low, high)) => {
                return Ok(Value::ratio(RBig::from_parts(IBig::from(low) + high, 2u8.into())));
            }
            _ => {}
        }
        let dist = self.list(source)?;
        self.budget.spend(100 + dist.pass_cost())?;
        let kind =
            dist.outcomes().try_fold(Numeric::Ratio, |kind, value| operand::numeric(value).map(|own| own.max(kind)))?;
        match query {
            Query::Lowest => Ok(dist.lowest().clone()),
            Query::Highest => Ok(dist.highest().clone()),
            Query::Median => Ok(dist.quantile(&RBig::from_parts(IBig::ONE, 2u8.into())).clone()),
            Query::Quantile => Ok(dist.quantile(&operand::chance(&values[0])?).clone()),
            Query::MeanTries => self.mean_tries(&dist, &values[0]).and_then(|mean| arithmetic::ratio(mean, false)),
            Query::Mean => {
                let is_chance = dist.outcomes().any(|value| matches!(value, Value::Chance(_)));
                convert(&arithmetic::ratio(self.moment(&dist, 1)?, is_chance)?, kind)
            }
            _ => {
                let (mean, square) = (self.moment(&dist, 1)?, self.moment(&dist, 2)?);
                self.budget.spend(2 * gcd_cost(words(square.denominator()), 2 * words(mean.denominator())))?;
                let variance = arithmetic::ratio(square - mean.sqr(), false)?;
                match query {
                    Query::Stdev => arithmetic::double(libm::sqrt(operand::double(&variance)?)),
                    _ => convert(&variance, kind),
                }
            }
        }
    }

    fn chance_of(&mut self, source: &Odds) -> Result<RBig, EvalError> {
        let truth = self.truth(source)?;
        let dist = self.list(&truth)?;
        Ok(dist.chance(dist.weight_where(|value| *value == Value::Bool(true)), &mut self.budget)?)
    }

    /// The mean of the outcomes to a power. Terms are gathered by denominator, so few are reduced.
    fn moment(&mut self, dist: &Dist<Value>, power: usize) -> Result<RBig, EvalError> {
        let mut by_denominator: BTreeMap<UBig, IBig> = BTreeMap::new();
        let mut whole = IBig::ZERO;
        for (value, weight) in dist.entries() {
            if let Some(int) = value.int() {
                self.budget.spend(2 * product_cost(words(weight), 1))?;
                whole += weight.as_ibig() * i128::from(int).pow(power as u32);
                continue;
            }
            let (above, below) = operand::exact(value)?.into_parts();
            self.budget.spend(250 + 2 * handling_cost(value) + product_cost(words(weight), 2 * words(&above)))?;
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
        let gains = dist.entries().iter().map(|(gain, weight)| Some((gain.int()?.unsigned_abs(), weight.clone())));
        let goal = u64::try_from(operand::exact(total)?.ceil().unsigned_abs()).ok();
        let Some((mut gains, goal)) = gains.collect::<Option<Vec<_>>>().zip(goal) else {
            return self.mean_tries_in_order(dist, total);
        };
        let unit = gains.iter().map(|gain| gain.0).filter(|&gain| gain > 0).reduce(Gcd::gcd).unwrap_or(1);
        for gain in &mut gains {
            gain.0 /= unit;
        }
        Ok(Dist::from_unsorted(gains, &mut self.budget)?.mean_tries(goal.div_ceil(unit), &mut self.budget)?)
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
            self.budget.spend_each(dist.len() + 1, 300 + 3 * gcd_cost(size, size))?;
            let per_weight = arrival / RBig::from(progress);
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
