//! What each kind of work is charged to the budget, in steps of about a nanosecond.

pub mod chain;
pub mod evaluator;
pub mod sampler;
pub mod store;
pub mod values;
pub mod weights;
