//! The costs of the evaluator's store: its cache, and operations on whole results.

use crate::distribution::budget::product_cost;

/// Each operand of a key that is looked up.
pub const KEY_OPERAND: u64 = 5;
/// Keeping a result, and each operand of its key.
pub const KEEP: u64 = 120;
pub const KEEP_OPERAND: u64 = 20;
/// Holding a distribution. It also pays one step for `HELD_BYTES` of its memory.
pub const HOLD: u64 = 100;
pub const HELD_BYTES: u64 = 4;
/// Listing a constant.
pub const LIST_CONSTANT: u64 = 60;
/// How often an outcome is hashed, compared or copied on its way into a distribution.
pub const HANDLINGS: u64 = 8;
/// Each operand of a combination, and the least that anyone does with one.
pub const COMBINED_OPERAND: u64 = 8;
pub const LEAST_USE: u64 = 30;
/// Each pair of outcomes of two distributions.
pub const PAIR: u64 = 15;
/// Comparing two runs of ints.
pub const TWO_RUNS: u64 = 500;
/// Holding one outcome against a run of ints, and each step of a search in the run.
pub const AGAINST_RUN: u64 = 40;
pub const SEARCH_STEP: u64 = 30;
/// Reading a number as its shortest decimal.
pub const READ_DECIMAL: u64 = 500;
/// Splitting a distribution in two, and scaling one part of it.
pub const SPLIT: u64 = 300;
pub const PART: u64 = 100;
/// Each draw of a sum that is added in order.
pub const ADD_DRAW: u64 = 20;
/// Each kept draw of a sum that is kept in order.
pub const KEEP_DRAW: u64 = 200;
/// Each term of a long sum that is put off.
pub const DEFER_TERM: u64 = 300;
/// Starting on a query.
pub const QUERY: u64 = 100;
/// Each outcome of a mean that is not an int.
pub const FRACTIONAL_TERM: u64 = 250;
/// Each move between the sums on the way to a total.
pub const MOVE: u64 = 300;

/// Reaching into a cache of so many operands. One that outgrows the processor's cache is slower.
#[inline]
pub fn recall(cached_operands: usize) -> u64 {
    if cached_operands > 50_000 { 120 } else { 10 }
}

/// Spelling out a chance of so many words, which costs more than to find it.
pub fn spell_chance(words: u64) -> u64 {
    600 + 400 * words + 4 * product_cost(words, words)
}
