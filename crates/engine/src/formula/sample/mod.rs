//! Rolls formulas with a random generator, to hold the exact odds against them.

mod draws;
mod fit;
mod loops;
mod points;
mod rolled;
mod sampler;
pub mod verify;
