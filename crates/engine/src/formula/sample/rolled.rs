//! What one roll gives: a value, or a real number.

use std::rc::Rc;

use dashu_ratio::RBig;

use crate::distribution::Budget;
use crate::formula::value::arithmetic::{self, Operator};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::{self, Function};
use crate::formula::value::{Value, operand};

#[derive(Clone, Debug)]
pub(super) enum Rolled {
    Plain(Value),
    /// A ratio that came of `uniform`. A float that meets it counts as its shortest decimal, and
    /// the result is a real again.
    Real(Rc<Value>),
}

impl Rolled {
    pub(super) const ZERO: Self = Self::Plain(Value::Int(0));

    pub(super) fn real(number: RBig) -> Self {
        Self::Real(Rc::new(Value::ratio(number)))
    }

    pub(super) fn value(&self) -> &Value {
        match self {
            Self::Plain(value) => value,
            Self::Real(ratio) => ratio,
        }
    }

    #[inline]
    pub(super) fn into_value(self) -> Value {
        match self {
            Self::Plain(value) => value,
            Self::Real(ratio) => Rc::unwrap_or_clone(ratio),
        }
    }

    #[inline]
    pub(super) fn binary(&self, operator: Operator, other: &Self, budget: &mut Budget) -> Result<Self, EvalError> {
        if let (Self::Plain(a), Self::Plain(b)) = (self, other) {
            return arithmetic::binary(operator, a, b, budget).map(Self::Plain);
        }
        arithmetic::binary(operator, &self.as_ratio(), &other.as_ratio(), budget).map(Self::from_ratio)
    }

    pub(super) fn apply(function: Function, operands: Vec<Self>, budget: &mut Budget) -> Result<Self, EvalError> {
        if operands.iter().all(|operand| matches!(operand, Self::Plain(_))) {
            let values: Vec<_> = operands.into_iter().map(Self::into_value).collect();
            return functions::apply(function, &values, budget).map(Self::Plain);
        }
        functions::apply(function, &operands.iter().map(Self::as_ratio).collect::<Vec<_>>(), budget)
            .map(Self::from_ratio)
    }

    /// Folds in one more item. The first is only made a number.
    pub(super) fn onto(self, so_far: Option<Self>, operator: Operator, budget: &mut Budget) -> Result<Self, EvalError> {
        match (so_far, &self) {
            (Some(so_far), _) => so_far.binary(operator, &self, budget),
            (None, Self::Plain(value)) => arithmetic::convert(value, operand::numeric(value)?).map(Self::Plain),
            (None, Self::Real(_)) => Ok(self),
        }
    }

    fn as_ratio(&self) -> Value {
        self.value().decimal().map_or_else(|| self.value().clone(), Value::ratio)
    }

    /// A comparison or a rounding of reals is no real.
    fn from_ratio(result: Value) -> Self {
        if matches!(result, Value::Ratio(_)) { Self::Real(Rc::new(result)) } else { Self::Plain(result) }
    }
}
