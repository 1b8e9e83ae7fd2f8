//! Rolls formulas with a random generator, to hold the exact odds against them.

mod fit;
mod sampler;
pub(crate) mod verify;
