//! Each operation on odds of any form. It looks in the cache, and hands its operands to the form that knows how.

use std::rc::Rc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use smallvec::SmallVec;

use super::{Blend, MeteredDist, Odds, Operation, Store, endless, long_sum, real};
use crate::distribution::budget::check_size;
use crate::distribution::cost::store as cost;
use crate::formula::resolve::builtin::Builtin;
use crate::formula::resolve::tree::Query;
use crate::formula::value::arithmetic::{self, Operator, convert, overflow};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::{self, Function};
use crate::formula::value::{Value, operand};

impl Store {
    /// The same odds, as a constant or a list.
    pub(crate) fn listed(&mut self, odds: &Odds) -> Result<Odds, EvalError> {
        let key = std::slice::from_ref(odds);
        match odds {
            Odds::Constant(_) | Odds::Many(_) => Ok(odds.clone()),
            &Odds::Uniform(low, high) => self.remember(Operation::List, key, |store, _| {
                check_size(high.abs_diff(low).saturating_add(1), 64)?;
                store.hold_entries((low..=high).map(|int| (Value::Int(int), UBig::ONE)).collect())
            }),
            Odds::Deferred(deferred) => deferred.list(self),
            Odds::LongSum(sum) => self.remember(Operation::List, key, |store, _| long_sum::list(store, sum)),
            Odds::Real(real) => real::list(self, real),
            Odds::Endless(_) => Err(endless::refuse("a result")),
        }
    }

    /// The outcomes, or an error that names the operation which needs them.
    pub(crate) fn list_for(&mut self, odds: &Odds, operation: &str) -> Result<Rc<MeteredDist>, EvalError> {
        if odds.can_list() {
            self.list(odds)
        } else {
            Err(if odds.is_endless() { endless::refuse(operation) } else { real::refuse(operation) })
        }
    }

    /// Refuses an operand that has no list of outcomes, in the name of the operation that needs one.
    #[inline]
    pub(crate) fn require_lists(operands: &[Odds], name: impl FnOnce() -> &'static str) -> Result<(), EvalError> {
        let Some(odds) = operands.iter().find(|odds| !odds.can_list()) else { return Ok(()) };
        let operation = format!("`{}`", name());
        Err(if odds.is_endless() { endless::refuse(&operation) } else { real::refuse(&operation) })
    }

    #[inline]
    pub(crate) fn binary(&mut self, operator: Operator, left: Odds, right: Odds) -> Result<Odds, EvalError> {
        if let (Odds::Constant(a), Odds::Constant(b)) = (&left, &right) {
            return arithmetic::binary(operator, a, b, &mut self.budget).map(Odds::Constant);
        }
        self.random_binary(operator, left, right)
    }

    fn random_binary(&mut self, operator: Operator, left: Odds, right: Odds) -> Result<Odds, EvalError> {
        let run = |low: Option<i64>, high: Option<i64>| low.zip(high).map(Odds::uniform).ok_or_else(overflow);
        match (operator, &left, &right) {
            (Operator::Add, &Odds::Uniform(low, high), &Odds::Constant(Value::Int(by)))
            | (Operator::Add, &Odds::Constant(Value::Int(by)), &Odds::Uniform(low, high)) => {
                run(low.checked_add(by), high.checked_add(by))
            }
            (Operator::Subtract, &Odds::Uniform(low, high), &Odds::Constant(Value::Int(by))) => {
                run(low.checked_sub(by), high.checked_sub(by))
            }
            (Operator::Subtract, &Odds::Constant(Value::Int(from)), &Odds::Uniform(low, high)) => {
                run(from.checked_sub(high), from.checked_sub(low))
            }
            _ => self.remember(Operation::Binary(operator), &[left, right], |store, pair| {
                store.any_binary(operator, &pair[0], &pair[1])
            }),
        }
    }

    fn any_binary(&mut self, operator: Operator, left: &Odds, right: &Odds) -> Result<Odds, EvalError> {
        if left.is_endless() || right.is_endless() {
            endless::binary(self, operator, left, right)
        } else if matches!(left, Odds::Real(_)) || matches!(right, Odds::Real(_)) {
            real::binary(self, operator, left, right)
        } else if let Some(sum) = long_sum::binary(self, operator, [left, right])? {
            Ok(sum)
        } else if operator.is_comparison() || operator == Operator::Min {
            let (left, right) = (long_sum::capped(self, left, right)?, long_sum::capped(self, right, left)?);
            self.combine(operator, &left, &right)
        } else {
            self.combine(operator, left, right)
        }
    }

    #[inline]
    pub(crate) fn truth(&mut self, odds: &Odds) -> Result<Odds, EvalError> {
        match odds {
            Odds::Constant(value) => Ok(Odds::Constant(Value::Bool(operand::truth(value)?))),
            Odds::Many(dist) if matches!(dist.entries(), [(Value::Bool(_), _), (Value::Bool(_), _)]) => {
                Ok(odds.clone())
            }
            Odds::Uniform(..) | Odds::LongSum(_) => self.random_binary(Operator::Unequal, odds.clone(), Odds::ZERO),
            Odds::Endless(_) => self.binary(Operator::Unequal, odds.clone(), Odds::ZERO),
            Odds::Real(_) if !odds.can_list() => Err(real::refuse("a condition")),
            Odds::Many(_) | Odds::Deferred(_) | Odds::Real(_) => {
                self.remember(Operation::Truth, std::slice::from_ref(odds), |store, _| {
                    store.map(odds, |value, _| operand::truth(value).map(Value::Bool))
                })
            }
        }
    }

    /// What a sum of one term is: a bool becomes 0 or 1.
    pub(crate) fn as_number(&mut self, odds: &Odds) -> Result<Odds, EvalError> {
        match odds {
            Odds::Uniform(..) | Odds::Endless(_) => Ok(odds.clone()),
            // One of its branches may be a bool or a label.
            Odds::LongSum(_) | Odds::Real(_) => self.random_binary(Operator::Add, odds.clone(), Odds::ZERO),
            Odds::Constant(value) => convert(value, operand::numeric(value)?).map(Odds::Constant),
            Odds::Many(dist) if dist.outcomes().all(|value| matches!(value, Value::Int(_))) => {
                self.budget.spend(dist.pass_cost())?;
                Ok(odds.clone())
            }
            Odds::Many(_) | Odds::Deferred(_) => self.map(odds, |value, _| convert(value, operand::numeric(value)?)),
        }
    }

    /// `condition` is a random bool.
    pub(crate) fn branch(&mut self, condition: Odds, then: Odds, otherwise: Odds) -> Result<Odds, EvalError> {
        if then == otherwise {
            return Ok(then);
        }
        self.remember(Operation::Branch, &[condition, otherwise, then], |store, operands| {
            let mut blend = Blend::new();
            for ((_, weight), result) in store.list(&operands[0])?.entries().iter().zip(&operands[1..]) {
                blend.add(store, result, weight)?;
            }
            blend.finish(store)
        })
    }

    pub(crate) fn apply(&mut self, function: Function, operands: &[Odds]) -> Result<Odds, EvalError> {
        if let Some(values) = operands.iter().map(|odds| odds.constant().cloned()).collect::<Option<SmallVec<[_; 3]>>>()
        {
            return functions::apply(function, &values, &mut self.budget).map(Odds::Constant);
        }
        self.remember(Operation::Apply(function), operands, |store, operands| {
            if operands.iter().any(Odds::is_endless) {
                Err(endless::refuse(&format!("`{}`", function.name())))
            } else if operands.iter().any(|odds| matches!(odds, Odds::Real(_))) {
                real::apply(store, function, operands)
            } else {
                store.apply_to_lists(function, operands)
            }
        })
    }

    pub(crate) fn repeat(&mut self, source: &Odds, count: u64) -> Result<Odds, EvalError> {
        if count == 0 {
            Ok(Odds::ZERO)
        } else if let Odds::Endless(endless) = source {
            endless::repeat(self, endless, count)
        } else if let Odds::Real(_) = source {
            self.budget.spend(count.saturating_mul(cost::ADD_DRAW))?;
            let first = self.as_number(source)?;
            (1..count).try_fold(first, |total, _| self.binary(Operator::Add, total, source.clone()))
        } else {
            let source = if let Odds::Deferred(_) = source { &self.listed(source)? } else { source };
            long_sum::repeat(self, source, count)?.map_or_else(|| self.list_repeat(source, count), Ok)
        }
    }

    /// `operands` holds `e`, then those that are drawn once.
    pub(crate) fn query(&mut self, query: Query, operands: &[Odds]) -> Result<Odds, EvalError> {
        self.remember(Operation::Query(query), operands, |store, operands| {
            Self::require_lists(&operands[1..], || Builtin::Query(query).name())?;
            store.each(&operands[1..], |store, values| {
                let source = &operands[0];
                let answer = if let Odds::Endless(count) = source {
                    endless::query(store, query, count, values)
                } else {
                    store.answer(query, source, values)
                };
                answer.map(Odds::Constant)
            })
        })
    }

    /// The lowest and highest outcomes.
    pub(crate) fn ends(&mut self, source: &Odds) -> Result<[Value; 2], EvalError> {
        match source {
            &Odds::Uniform(low, high) => Ok([Value::Int(low), Value::Int(high)]),
            Odds::LongSum(sum) => Ok(sum.ends.clone()),
            Odds::Real(_) => real::span(self, source).map(|(low, high)| [Value::ratio(low), Value::ratio(high)]),
            Odds::Constant(_) | Odds::Many(_) | Odds::Deferred(_) | Odds::Endless(_) => {
                self.numbers(source).map(|dist| [dist.lowest().clone(), dist.highest().clone()])
            }
        }
    }

    /// The mean of the outcomes, or of their squares.
    pub(crate) fn moment(&mut self, source: &Odds, power: usize) -> Result<RBig, EvalError> {
        match source {
            &Odds::Uniform(low, high) => {
                self.budget.spend(cost::FRACTIONAL_TERM)?;
                let (mean, width) = (RBig::from_parts(IBig::from(low) + high, 2u8.into()), IBig::from(high) - low);
                Ok(if power == 1 { mean } else { mean.sqr() + RBig::from_parts((&width + 2) * width, 12u8.into()) })
            }
            Odds::LongSum(sum) => long_sum::moment(self, sum, power),
            Odds::Real(real) => real::moment(self, real, power),
            Odds::Constant(_) | Odds::Many(_) | Odds::Deferred(_) | Odds::Endless(_) => {
                let dist = self.list(source)?;
                self.listed_moment(&dist, power)
            }
        }
    }
}
