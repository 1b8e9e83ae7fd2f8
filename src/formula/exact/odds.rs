//! The result of an expression, in the cheapest form that holds it.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::distribution::Dist;
use crate::formula::Value;

/// Equal odds are the same distribution. The same distribution, made twice, need not be equal.
#[derive(Clone, Debug)]
pub(crate) enum Odds {
    Constant(Value),
    /// Two or more ints in a row, all as likely. They are listed only when something needs that.
    Uniform(i64, i64),
    Many(Rc<MeteredDist>),
}

impl Odds {
    pub(super) const FALSE: Self = Self::Constant(Value::Bool(false));
    pub(super) const TRUE: Self = Self::Constant(Value::Bool(true));
    pub(super) const ZERO: Self = Self::Constant(Value::Int(0));

    pub(super) fn uniform((low, high): (i64, i64)) -> Self {
        if low == high { Self::Constant(Value::Int(low)) } else { Self::Uniform(low, high) }
    }

    pub(crate) fn constant(&self) -> Option<&Value> {
        match self {
            Self::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn is_random(&self) -> bool {
        !matches!(self, Self::Constant(_))
    }
}

impl PartialEq for Odds {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Constant(Value::Int(a)), Self::Constant(Value::Int(b))) => a == b,
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Uniform(a, b), Self::Uniform(c, d)) => (a, b) == (c, d),
            (Self::Many(a), Self::Many(b)) => Rc::ptr_eq(a, b),
            _ => false,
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
            Self::Many(held) => Rc::as_ptr(held).hash(state),
        }
    }
}

/// A distribution that counts toward the memory limit for as long as it lives.
#[derive(Debug)]
pub(crate) struct MeteredDist {
    dist: Dist<Value>,
    meter: Rc<Cell<u64>>,
}

impl MeteredDist {
    pub(super) fn new(dist: Dist<Value>, meter: &Rc<Cell<u64>>) -> Rc<Self> {
        meter.set(meter.get() + dist.bytes());
        Rc::new(Self { dist, meter: meter.clone() })
    }
}

impl Drop for MeteredDist {
    fn drop(&mut self) {
        self.meter.set(self.meter.get() - self.dist.bytes());
    }
}

impl Deref for MeteredDist {
    type Target = Dist<Value>;

    fn deref(&self) -> &Dist<Value> {
        &self.dist
    }
}
