//! Operators and functions on lists of outcomes.

mod pools;
mod sums;

use std::cmp::Ordering;

use dashu_int::UBig;

use crate::distribution::budget::{product_cost, words};
use crate::distribution::cost::store as cost;
use crate::distribution::{Dist, Extreme, Mixture, Standing};
use crate::formula::Value;
use crate::formula::exact::{Odds, Store};
use crate::formula::value::Numeric;
use crate::formula::value::arithmetic::{self, Operator, compare, convert, handling_cost};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions;
use crate::formula::value::functions::Function;

/// The type of all the outcomes, if they are numbers of one type.
pub(crate) fn common_type(dist: &Dist<Value>) -> Option<Numeric> {
    dist.lowest().numeric().filter(|&first| dist.outcomes().all(|outcome| outcome.numeric() == Some(first)))
}

impl Store {
    /// An operator on the lists of independent draws, by the quickest method that fits them.
    pub(crate) fn combine(&mut self, operator: Operator, left: &Odds, right: &Odds) -> Result<Odds, EvalError> {
        if operator.is_comparison()
            && let Some(standing) = self.standing(left, right)?
        {
            return self.flip(standing.split(|order| operator.holds(order)));
        }
        let on_values = arithmetic::binary;
        match (left, right) {
            (&Odds::Uniform(low, high), &Odds::Constant(Value::Int(divisor)))
                if operator == Operator::Remainder && low >= 0 && divisor > 0 && high - low >= divisor =>
            {
                self.remainders(low, high, divisor)
            }
            (_, Odds::Constant(b)) => self.map(left, |a, budget| on_values(operator, a, b, budget)),
            (Odds::Constant(a), _) => self.map(right, |b, budget| on_values(operator, a, b, budget)),
            _ => {
                let (left, right) = (self.list(left)?, self.list(right)?);
                self.budget.spend(left.pass_cost() + right.pass_cost())?;
                let quick = if matches!(operator, Operator::Add | Operator::Subtract) {
                    self.convolve(&left, &right, operator == Operator::Subtract)?
                } else if matches!(operator, Operator::Min | Operator::Max) {
                    self.extreme(
                        &left,
                        &right,
                        if operator == Operator::Min { Extreme::Lowest } else { Extreme::Highest },
                    )?
                } else {
                    None
                };
                quick.map_or_else(|| self.pairwise(operator, &left, &right), Ok)
            }
        }
    }

    /// `rand(1 << 31) % 6`, with its bias, without listing the wide draw.
    fn remainders(&mut self, low: i64, high: i64, divisor: i64) -> Result<Odds, EvalError> {
        let residues = self.list(&Odds::uniform((0, divisor - 1)))?;
        let up_to = |end: i64, residue: i64| (i128::from(end) - i128::from(residue)).div_euclid(divisor.into());
        let counts = (0..divisor).map(|residue| UBig::from((up_to(high, residue) - up_to(low - 1, residue)) as u128));
        self.hold_entries(residues.outcomes().cloned().zip(counts).collect())
    }

    fn pairwise(&mut self, operator: Operator, left: &Dist<Value>, right: &Dist<Value>) -> Result<Odds, EvalError> {
        self.budget.spend_each(left.len(), cost::PAIR * right.len() as u64)?;
        let mut mixture = Mixture::new();
        let mut row = Vec::new();
        for (a, weight) in left.entries() {
            for (b, own) in right.entries() {
                let value = arithmetic::binary(operator, a, b, &mut self.budget)?;
                self.budget.spend(cost::HANDLINGS * handling_cost(&value))?;
                row.push((value, own));
            }
            mixture.add_all(row.drain(..), weight, right.total(), &mut self.budget)?;
        }
        self.finish(mixture)
    }

    fn extreme(
        &mut self,
        left: &Dist<Value>,
        right: &Dist<Value>,
        extreme: Extreme,
    ) -> Result<Option<Odds>, EvalError> {
        let is_plain = |value: &Value| matches!(value, Value::Int(_) | Value::Float(_) | Value::Double(_));
        let is_alike = common_type(left) == common_type(right) && common_type(left).is_some();
        if !is_alike || !left.outcomes().chain(right.outcomes()).all(is_plain) {
            return Ok(None);
        }
        let dist = left.extreme_with(right, extreme, &mut self.budget)?;
        self.hold(dist).map(Some)
    }

    /// `None` where only a look at every pair will do.
    fn standing(&mut self, left: &Odds, right: &Odds) -> Result<Option<Standing>, EvalError> {
        match (left, right) {
            (&Odds::Uniform(a, b), &Odds::Uniform(c, d)) => {
                self.budget.spend(cost::TWO_RUNS)?;
                return Ok(Some(Standing::of_runs((a, b), (c, d))));
            }
            (&Odds::Uniform(low, high), other) => return self.standing_of_run(low, high, other),
            (other, &Odds::Uniform(low, high)) => {
                return Ok(self.standing_of_run(low, high, other)?.map(Standing::reversed));
            }
            (Odds::Constant(_), _) | (_, Odds::Constant(_)) => return Ok(None),
            _ => {}
        }
        let (left, right) = (self.list(left)?, self.list(right)?);
        let Some(mix) = common_type(&left).zip(common_type(&right)).map(|(a, b)| a.max(b)) else { return Ok(None) };
        let mut converted = |dist| {
            let odds = self.map(&Odds::Many(dist), |value, _| convert(value, mix))?;
            self.list(&odds)
        };
        let (left, right) = (converted(left)?, converted(right)?);
        Ok(Some(left.standing(&right, Value::cmp_size, &mut self.budget)?))
    }

    fn standing_of_run(&mut self, low: i64, high: i64, other: &Odds) -> Result<Option<Standing>, EvalError> {
        let other = self.list(other)?;
        if other.highest().numeric().is_none() {
            return Ok(None);
        }
        let length = u128::from(high.abs_diff(low)) + 1;
        let mut standing = Standing::default();
        for (value, weight) in other.entries() {
            let search = if value.int().is_some() {
                0
            } else {
                2 * u64::from(length.ilog2() + 1) * (cost::SEARCH_STEP + handling_cost(value))
            };
            self.budget.spend(search + cost::AGAINST_RUN + 3 * product_cost(words(weight), 1))?;
            let (less, at_most) =
                (count_while(low, length, value, Ordering::Less)?, count_while(low, length, value, Ordering::Equal)?);
            standing.less += weight * less;
            standing.equal += weight * (at_most - less);
            standing.greater += weight * (length - at_most);
        }
        Ok(Some(standing))
    }

    pub(crate) fn apply_to_lists(&mut self, function: Function, operands: &[Odds]) -> Result<Odds, EvalError> {
        Self::require_lists(operands, || function.name())?;
        if let [only] = operands {
            return self.map(only, |value, budget| functions::apply(function, std::slice::from_ref(value), budget));
        }
        self.each(operands, |store, values| functions::apply(function, values, &mut store.budget).map(Odds::Constant))
    }
}

/// How many ints of a run compare with `value` as `last` or lower.
fn count_while(low: i64, length: u128, value: &Value, last: Ordering) -> Result<u128, EvalError> {
    if let Some(int) = value.int() {
        return Ok((i128::from(int) - i128::from(low) + i128::from(last.is_eq())).clamp(0, length as i128) as u128);
    }
    let (mut counted, mut end) = (0, length);
    while counted < end {
        let middle = counted.midpoint(end);
        if compare(&Value::Int((i128::from(low) + middle as i128) as i64), value)? <= last {
            counted = middle + 1;
        } else {
            end = middle;
        }
    }
    Ok(counted)
}
