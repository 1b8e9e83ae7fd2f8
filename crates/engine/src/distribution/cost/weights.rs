//! What it costs to make and read distributions.

use crate::distribution::budget::{gcd_cost, product_cost};

/// To read one outcome, beside the words of its weight.
pub const READ_OUTCOME: u64 = 10;
/// To put one outcome in its place in a new distribution.
pub const PLACE_OUTCOME: u64 = 25;
/// For each outcome and each halving of a sort.
pub const SORT_OUTCOME: u64 = 14;
/// To hold one outcome against those of another distribution.
pub const RANK_OUTCOME: u64 = 30;
/// To merge one outcome into those of another distribution.
pub const MERGE_OUTCOME: u64 = 80;
/// To empty a mixture, and for each of its outcomes.
pub const FINISH_MIXTURE: u64 = 150;
pub const UNHASH_OUTCOME: u64 = 40;
/// To visit one place of a polynomial.
pub const PLACE: u64 = 10;
/// For each term of a recurrence, beside its product.
pub const RECURRENCE_TERM: u64 = 20;
/// To take the logarithms of two chances, and for each of their words.
pub const LOGARITHMS: u64 = 1000;
pub const LOGARITHM_WORD: u64 = 50;
/// To list one hand of a pool or deck, and for each of its cards.
pub const HAND: u64 = 250;
pub const CARD: u64 = 20;
/// To compare two knots of a real number's distribution, for each of their words.
pub const KNOT: u64 = 30;
/// To find the chance that a real number rounds to one whole number, beside the polynomial.
pub const CELL: u64 = 120;

/// To reach into a hash table. One that outgrows the processor's cache is slower.
#[inline]
pub fn hash_outcome(held: usize) -> u64 {
    if held > 20_000 { 130 } else { 20 }
}

/// To add or multiply fractions of `a` and `b` words.
pub fn fraction(a: u64, b: u64) -> u64 {
    gcd_cost(a, b) + 3 * product_cost(a, b)
}
