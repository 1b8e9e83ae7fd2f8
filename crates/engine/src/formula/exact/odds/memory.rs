//! Counts the memory that an evaluator's results hold.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::Rc;

use crate::distribution::budget::MAX_BYTES;
use crate::distribution::{Dist, Limit};
use crate::formula::Value;

/// Counts the leases of one evaluator, and the memory of those that are alive.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    made: Cell<u64>,
    pub(crate) bytes: Cell<u64>,
}

/// Memory that counts toward the limit for as long as this lives.
#[derive(Debug)]
pub(crate) struct Lease {
    /// No two of one evaluator share one, so it names its holder in a cache key.
    id: u64,
    bytes: u64,
    meter: Rc<Meter>,
}

impl Lease {
    pub(crate) fn empty(meter: &Rc<Meter>) -> Self {
        Self { id: meter.made.replace(meter.made.get() + 1), bytes: 0, meter: meter.clone() }
    }

    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn resize(&mut self, bytes: u64) -> Result<(), Limit> {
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
    pub(crate) memory: Lease,
}

impl MeteredDist {
    pub(crate) fn new(dist: Dist<Value>, meter: &Rc<Meter>) -> Rc<Self> {
        let mut memory = Lease::empty(meter);
        memory.bytes = Self::bytes_of(&dist);
        meter.bytes.set(meter.bytes.get() + memory.bytes);
        Rc::new(Self { dist, memory })
    }

    pub(crate) fn bytes_of(dist: &Dist<Value>) -> u64 {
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
