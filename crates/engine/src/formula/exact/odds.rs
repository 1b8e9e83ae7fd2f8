//! The result of an expression, in the cheapest form that holds it.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::ops::Deref;
use std::rc::Rc;

use super::endless::Endless;
use super::long_sum::LongSum;
use super::loops::Deferred;
use super::real::Real;
use crate::distribution::budget::MAX_BYTES;
use crate::distribution::{Dist, Limit};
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
    pub(super) const FALSE: Self = Self::Constant(Value::Bool(false));
    pub(super) const TRUE: Self = Self::Constant(Value::Bool(true));
    pub(super) const ZERO: Self = Self::Constant(Value::Int(0));

    pub(super) fn uniform((low, high): (i64, i64)) -> Self {
        if low == high { Self::Constant(Value::Int(low)) } else { Self::Uniform(low, high) }
    }

    pub fn constant(&self) -> Option<&Value> {
        if let Self::Constant(value) = self { Some(value) } else { None }
    }

    pub(super) fn is_random(&self) -> bool {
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

    /// What is held behind a pointer is equal only to itself.
    fn id(&self) -> Option<u64> {
        match self {
            Self::Constant(_) | Self::Uniform(..) => None,
            Self::Many(dist) => Some(dist.memory.id),
            Self::Deferred(deferred) => Some(Rc::as_ptr(deferred).addr() as u64),
            Self::LongSum(sum) => Some(sum.memory.id),
            Self::Real(real) => Some(real.memory.id),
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

/// Counts the leases of one evaluator, and the memory of those that are alive.
#[derive(Debug, Default)]
pub(super) struct Meter {
    made: Cell<u64>,
    pub(super) bytes: Cell<u64>,
}

/// Memory that counts toward the limit for as long as this lives.
#[derive(Debug)]
pub(super) struct Lease {
    /// No two of one evaluator share one, so it names its holder in a cache key.
    id: u64,
    bytes: u64,
    meter: Rc<Meter>,
}

impl Lease {
    pub(super) fn empty(meter: &Rc<Meter>) -> Self {
        Self { id: meter.made.replace(meter.made.get() + 1), bytes: 0, meter: meter.clone() }
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn resize(&mut self, bytes: u64) -> Result<(), Limit> {
        let held = (self.meter.bytes.get() - self.bytes).saturating_add(bytes);
        if held > MAX_BYTES && bytes > self.bytes {
            return Err(Limit::Memory);
        }
        self.meter.bytes.set(held);
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.meter.bytes.set(self.meter.bytes.get() - self.bytes);
    }
}

/// A distribution that counts toward the memory limit for as long as it lives.
#[derive(Debug)]
pub struct MeteredDist {
    dist: Dist<Value>,
    memory: Lease,
}

impl MeteredDist {
    pub(super) fn new(dist: Dist<Value>, meter: &Rc<Meter>) -> Rc<Self> {
        let mut memory = Lease::empty(meter);
        memory.bytes = Self::bytes_of(&dist);
        meter.bytes.set(meter.bytes.get() + memory.bytes);
        Rc::new(Self { dist, memory })
    }

    pub(super) fn bytes_of(dist: &Dist<Value>) -> u64 {
        // Lists and records sort last.
        let containers = dist.outcomes().rev().map_while(Value::contents);
        dist.bytes() + containers.map(|contents| contents.bytes()).sum::<u64>()
    }
}

impl Deref for MeteredDist {
    type Target = Dist<Value>;

    fn deref(&self) -> &Dist<Value> {
        &self.dist
    }
}
