//! What each kind of work is charged to the budget, in steps of about a nanosecond.

pub(crate) mod chain;
pub(crate) mod evaluator;
pub(crate) mod sampler;
pub(crate) mod store;
pub(crate) mod values;
pub(crate) mod weights;
