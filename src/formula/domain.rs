//! The values that a parameter, an axis or an input ranges over.

use dashu_int::ops::Gcd;
use dashu_ratio::RBig;

use super::arithmetic::convert;
use super::data::nearest_label;
use super::error::{EvalError, quote};
use super::syntax::DomainForm;
use super::tree::Body;
use super::value::Numeric;
use super::{Uses, Value, operand};
use crate::diagnostic::Span;

/// A domain whose names are resolved, and whose ends are not yet computed.
#[derive(Clone, Debug)]
pub(crate) struct DomainSyntax {
    pub(crate) uses: Uses,
    pub(super) form: DomainForm<Body>,
    pub(super) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    Range(Range),
    Bool,
    Choices(Vec<Value>),
}

/// `low`, `low + step` and so on, and last `high`, even where the steps miss it.
/// All three have one type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Range {
    pub(crate) low: Value,
    pub(crate) high: Value,
    pub(crate) step: Value,
}

impl Domain {
    pub(super) fn choices(values: &Value) -> Result<Self, EvalError> {
        let choices = match values {
            Value::List(list) => &list.items,
            Value::Table(table) => &table.keys,
            _ => {
                return Err(EvalError::new(format!("{} is not a domain", quote(values)))
                    .help("write a range `a..b`, `bool`, a list, or a data table's name"));
            }
        };
        if choices.is_empty() {
            return Err(EvalError::new("this domain is empty"));
        }
        Ok(Self::Choices(choices.clone()))
    }

    pub(crate) fn count(&self) -> u64 {
        match self {
            Self::Range(range) => range.count(),
            Self::Bool => 2,
            Self::Choices(choices) => choices.len() as u64,
        }
    }

    /// A position past the end gives the last value.
    pub(crate) fn nth(&self, position: u64) -> Value {
        match self {
            Self::Range(range) => range.nth(position),
            Self::Bool => Value::Bool(position > 0),
            Self::Choices(choices) => choices[position.min(choices.len() as u64 - 1) as usize].clone(),
        }
    }

    /// Only labels restrict: a label must be listed, and a list of labels takes nothing else.
    pub(super) fn admit(&self, value: &Value, parameter: &str) -> Result<(), EvalError> {
        let is_label = |value: &Value| matches!(value, Value::Label(_));
        let help = match self {
            Self::Choices(choices) if is_label(value) || choices.iter().all(is_label) => {
                if choices.contains(value) {
                    return Ok(());
                }
                let listed: Vec<_> = choices.iter().take(12).map(quote).collect();
                let more = if choices.len() > listed.len() { ", …" } else { "" };
                nearest_label(value, choices).unwrap_or_else(|| format!("it takes {}{more}", listed.join(", ")))
            }
            Self::Range(_) if is_label(value) => "it takes a number".to_owned(),
            Self::Bool if is_label(value) => "it takes `true` or `false`".to_owned(),
            _ => return Ok(()),
        };
        Err(EvalError::new(format!("{} is outside the domain of `{parameter}`", quote(value))).help(help))
    }
}

impl Range {
    pub(super) fn new(low: &Value, high: &Value, step: Option<&Value>) -> Result<Self, EvalError> {
        let parts = || [low, high].into_iter().chain(step);
        let kind = parts().try_fold(Numeric::Int, |kind, part| operand::numeric(part).map(|own| own.max(kind)))?;
        let is_chance = parts().any(|part| matches!(part, Value::Chance(_)));
        let (from, to) = (decimal(low), decimal(high));
        let stride = step.map_or_else(|| default_step(kind, &from, &to), decimal);
        if from > to {
            return Err(EvalError::new(format!("the range from {} to {} is empty", quote(low), quote(high))));
        } else if stride <= RBig::ZERO {
            return Err(EvalError::new("a step must be above 0"));
        }
        let typed = |exact| convert(&if is_chance { Value::chance(exact) } else { Value::ratio(exact) }, kind);
        let range = Self { low: typed(from)?, high: typed(to)?, step: typed(stride)? };
        if operand::truth(&range.step)? { Ok(range) } else { Err(EvalError::new("this step is too small")) }
    }

    fn count(&self) -> u64 {
        let steps = ((decimal(&self.high) - decimal(&self.low)) / decimal(&self.step)).ceil();
        u64::try_from(steps).map_or(u64::MAX, |steps| steps.saturating_add(1))
    }

    /// Counts in decimal, so that the steps of `0.1` gather no error.
    fn nth(&self, position: u64) -> Value {
        if let (&Value::Int(low), &Value::Int(high), &Value::Int(step)) = (&self.low, &self.high, &self.step) {
            let reached = i128::from(low) + i128::from(step) * i128::from(position);
            return Value::Int(reached.min(high.into()) as i64);
        }
        let exact = (decimal(&self.low) + decimal(&self.step) * RBig::from(position)).min(decimal(&self.high));
        Value::like(&self.low, exact)
    }
}

fn decimal(number: &Value) -> RBig {
    number.decimal().unwrap_or_default()
}

/// 1 for ints. Otherwise the largest round step that meets both ends in 20 steps or more.
fn default_step(kind: Numeric, from: &RBig, to: &RBig) -> RBig {
    if kind == Numeric::Int || from >= to {
        return RBig::ONE;
    }
    let width = to - from;
    let common = from.denominator() / from.denominator().gcd(to.denominator()) * to.denominator();
    let mut step = RBig::from_parts(1.into(), common);
    while &width / &step < RBig::from(20) {
        step /= RBig::from(10);
    }
    step
}
