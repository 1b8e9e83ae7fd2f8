//! The result of an expression, in the cheapest form that holds it, and all that is done to results.
//!
//! Nothing here knows of trees or names. Each form can be read alone:
//!
//! | form | is in |
//! |---|---|
//! | a constant, a run of ints or a list of weights | `listed` |
//! | a sum that is too long to list | `long_sum` |
//! | a real number | `real` |
//! | a count with no highest outcome | `endless` |
//! | the result of a loop, not yet solved | `loops::Deferred` |
//!
//! `operations` and `blend` choose the form for some operands. A form that holds other odds goes back through
//! those for them, and never calls another unlisted form. `draws`, `pick` and `queries` are the built-ins.

mod blend;
mod draws;
pub(super) mod endless;
mod listed;
mod long_sum;
mod memory;
mod operations;
mod pick;
mod queries;
pub(super) mod real;
mod store;

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::rc::Rc;

pub(super) use self::blend::Blend;
use self::endless::Endless;
use self::long_sum::LongSum;
pub(super) use self::memory::Lease;
pub use self::memory::MeteredDist;
use self::real::Real;
pub(super) use self::store::{Operation, Store};
use super::loops::Deferred;
use crate::formula::Value;

/// Equal odds are the same distribution. The same distribution, made twice, need not be equal.
#[derive(Clone, Debug)]
pub enum Odds {
    Constant(Value),
    /// Two or more ints in a row, all as likely. They are listed only when something needs that.
    Uniform(i64, i64),
    Many(Rc<MeteredDist>),
    /// The result of a loop, which is solved when it is listed.
    Deferred(Rc<Deferred>),
    LongSum(Rc<LongSum>),
    Real(Rc<Real>),
    Endless(Rc<Endless>),
}

impl Odds {
    pub(crate) const FALSE: Self = Self::Constant(Value::Bool(false));
    pub(crate) const TRUE: Self = Self::Constant(Value::Bool(true));
    pub(crate) const ZERO: Self = Self::Constant(Value::Int(0));

    pub(crate) fn uniform((low, high): (i64, i64)) -> Self {
        if low == high { Self::Constant(Value::Int(low)) } else { Self::Uniform(low, high) }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub(crate) fn is_random(&self) -> bool {
        !matches!(self, Self::Constant(_))
    }

    /// Whether it is a real or a long sum, of which the ends and the mean are known without a list.
    pub fn is_range_only(&self) -> bool {
        matches!(self, Self::LongSum(_) | Self::Real(_))
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Self::Endless(_))
    }

    /// Whether it has a list of outcomes, however long.
    pub fn can_list(&self) -> bool {
        match self {
            Self::Constant(_) | Self::Uniform(..) | Self::Many(_) | Self::Deferred(_) | Self::LongSum(_) => true,
            Self::Real(real) => real.can_list(),
            Self::Endless(_) => false,
        }
    }

    /// Whether one passes a test, of the outcomes that are known without solving or listing anything.
    pub(crate) fn any_known(&self, test: impl Fn(&Value) -> bool) -> bool {
        match self {
            Self::Constant(value) => test(value),
            &Self::Uniform(low, _) => test(&Value::Int(low)),
            Self::Many(dist) => dist.outcomes().any(test),
            Self::LongSum(sum) => sum.ends.iter().any(test),
            Self::Deferred(deferred) => {
                deferred.as_ending().map_or_else(|| test(&Value::Int(0)), |ending| ending.outcomes.iter().any(&test))
            }
            Self::Real(_) | Self::Endless(_) => false,
        }
    }

    /// What is held behind a pointer is equal only to itself.
    fn id(&self) -> Option<u64> {
        match self {
            Self::Constant(_) | Self::Uniform(..) => None,
            Self::Many(dist) => Some(dist.memory.id()),
            Self::Deferred(deferred) => Some(deferred.id()),
            Self::LongSum(sum) => Some(sum.memory.id()),
            Self::Real(real) => Some(real.memory.id()),
            Self::Endless(count) => Some(count.id()),
        }
    }
}

impl PartialEq for Odds {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Constant(Value::Int(a)), Self::Constant(Value::Int(b))) => a == b,
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Uniform(a, b), Self::Uniform(c, d)) => (a, b) == (c, d),
            _ => discriminant(self) == discriminant(other) && self.id() == other.id(),
        }
    }
}

impl Eq for Odds {}

impl Hash for Odds {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Constant(Value::Int(int)) => int.hash(state),
            Self::Constant(value) => value.hash(state),
            Self::Uniform(low, high) => (low, high).hash(state),
            Self::Many(_) | Self::Deferred(_) | Self::LongSum(_) | Self::Real(_) | Self::Endless(_) => {
                self.id().hash(state)
            }
        }
    }
}
