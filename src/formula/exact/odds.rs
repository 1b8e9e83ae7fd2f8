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
    Sure(Value),
    /// Two or more ints in a row, all as likely. They are listed only when something needs that.
    Uniform(i64, i64),
    Many(Rc<Held>),
}

impl Odds {
    pub(super) const FALSE: Self = Self::Sure(Value::Bool(false));
    pub(super) const TRUE: Self = Self::Sure(Value::Bool(true));
    pub(super) const ZERO: Self = Self::Sure(Value::Int(0));

    pub(super) fn uniform((low, high): (i64, i64)) -> Self {
        if low == high { Self::Sure(Value::Int(low)) } else { Self::Uniform(low, high) }
    }

    pub(crate) fn sure(&self) -> Option<&Value> {
        match self {
            Self::Sure(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn is_random(&self) -> bool {
        !matches!(self, Self::Sure(_))
    }
}

impl PartialEq for Odds {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sure(Value::Int(a)), Self::Sure(Value::Int(b))) => a == b,
            (Self::Sure(a), Self::Sure(b)) => a == b,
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
            Self::Sure(Value::Int(int)) => int.hash(state),
            Self::Sure(value) => value.hash(state),
            Self::Uniform(low, high) => (low, high).hash(state),
            Self::Many(held) => Rc::as_ptr(held).hash(state),
        }
    }
}

/// A distribution that counts toward the memory limit for as long as it lives.
#[derive(Debug)]
pub(crate) struct Held {
    dist: Dist<Value>,
    meter: Rc<Cell<u64>>,
}

impl Held {
    pub(super) fn new(dist: Dist<Value>, meter: &Rc<Cell<u64>>) -> Rc<Self> {
        meter.set(meter.get() + dist.bytes());
        Rc::new(Self { dist, meter: meter.clone() })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.meter.set(self.meter.get() - self.dist.bytes());
    }
}

impl Deref for Held {
    type Target = Dist<Value>;

    fn deref(&self) -> &Dist<Value> {
        &self.dist
    }
}
