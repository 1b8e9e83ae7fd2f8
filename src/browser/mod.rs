//! What calculators and the playground ask of the engine, and its replies, both in JSON.
//!
//! `engine` and what it uses are compiled to WebAssembly by `scripts/build-wasm`. `publish` is the
//! build's side: it packs the formulas and rows that a page sends.

mod answer;
mod bundle;
mod calculator;
mod datum;
mod engine;
mod exports;
mod field;
mod playground;
#[cfg(feature = "site")]
mod publish;
#[cfg(all(test, feature = "site"))]
mod wasm_tests;

pub(crate) use answer::Answer;
pub(crate) use calculator::curve_html;
pub(crate) use field::Field;
#[cfg(feature = "site")]
pub(crate) use publish::{Publisher, module_script};
