//! The costs of work on single values, and on the lists and tables that hold them.

use crate::distribution::budget::product_cost;

/// An operator on anything but two ints.
pub const MIXED_OPERATOR: u64 = 20;
/// Each argument of a built-in function.
pub const ARGUMENT: u64 = 30;
/// A power or another function of the mathematics library.
pub const REAL_FUNCTION: u64 = 80;
/// Each word of a power that becomes a ratio.
pub const POWER_WORD: u64 = 16;
/// Reading a label as a number or a draw.
pub const PARSE: u64 = 600;
/// Each weight of a `pick`, beside its arithmetic.
pub const WEIGHT: u64 = 200;
/// Each value that a comprehension gives its variable.
pub const ELEMENT: u64 = 30;
/// Each value of a range of fractions.
pub const FRACTIONAL_ELEMENT: u64 = 3000;
/// Finding a key in a table or a domain.
pub const LOOKUP: u64 = 40;
/// Each pair of operands that is searched for a dropped remainder.
pub const TRAP_PAIR: u64 = 6;
/// A label costs one step for this many bytes.
pub const LABEL_BYTES: u64 = 4;
/// Each value inside a list or a record that is compared or hashed.
pub const INNER_VALUE: u64 = 2;

/// Copying, hashing, comparing or converting a ratio with this many words above and below.
pub fn ratio(above: u64, below: u64) -> u64 {
    80 + 12 * (above + below) + 2 * product_cost(above, below)
}

/// Making a list or a record. Long ones pay for their memory, so that the budget bounds that too.
pub fn container(values: usize) -> u64 {
    60 + 10 * values as u64 + 30 * values.saturating_sub(8) as u64
}

/// Sorting values, each of which costs `each` to compare.
pub fn sorting(values: usize, each: u64) -> u64 {
    values as u64 * u64::from(values.max(2).ilog2()) * (12 + each)
}
