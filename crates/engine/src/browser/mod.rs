//! What calculators and the playground ask of the engine, and its replies, both in JSON.

mod answer;
pub mod bundle;
mod calculator;
pub mod datum;
mod engine;
mod field;
mod playground;

pub use answer::Answer;
pub use calculator::curve_html;
pub use engine::Engine;
pub use field::Field;
