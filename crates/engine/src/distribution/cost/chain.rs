//! The costs of solving and stepping a Markov chain.

/// To sort a state into its component, and for each of its moves.
pub const SORT_STATE: u64 = 40;
pub const SORT_MOVE: u64 = 6;
/// To pass through a state, and along each of its moves.
pub const VISIT_STATE: u64 = 15;
pub const VISIT_MOVE: u64 = 2;
/// To set up a state's equation and keep its value, beside the arithmetic.
pub const SOLVE_STATE: u64 = 150;
/// To remove a state from the equations; for each equation that this changes; for each term that
/// such an equation has; and for each term that is added to it.
pub const ELIMINATE_STATE: u64 = 600;
pub const ELIMINATE_ROW: u64 = 80;
pub const ELIMINATE_SCAN: u64 = 2;
pub const ELIMINATE_TERM: u64 = 3;
/// To write a weight in digits.
pub const PREPARE_TERM: u64 = 40;
/// To find one digit of a state's value, and for each term that goes into it.
pub const LIFT_STATE: u64 = 25;
pub const LIFT_TERM: u64 = 1;
/// To solve a state in floating point, and for each of its moves.
pub const FLOAT_STATE: u64 = 200;
pub const FLOAT_MOVE: u64 = 10;
/// To sweep over a state, and for each of its moves.
pub const RELAX_STATE: u64 = 10;
pub const RELAX_TERM: u64 = 1;
/// To take a step, and for each state that it leaves.
pub const WALK_STEP: u64 = 40;
pub const WALK_STATE: u64 = 5;
/// To add one whole number to another, beside its words.
pub const ADD_IN_PLACE: u64 = 20;
/// To copy a counter's move into the chain of a race.
pub const PAIRED_MOVE: u64 = 25;
/// To add a state to a series of chains.
pub const JOIN_STATE: u64 = 150;
/// To note a chance for later questions.
pub const REMEMBER_STEP: u64 = 80;

/// To add the product of numbers of `long` and `short` words to a sum, in place.
#[inline]
pub fn limb_product(long: u64, short: u64) -> u64 {
    (5 + long) * short
}

/// To turn a number of so many words into digits, or back.
pub fn change_of_base(words: u64) -> u64 {
    words * (20 + words)
}

/// To shorten a pair of numbers of so many words by about 30 bits.
pub fn euclid_round(words: u64) -> u64 {
    500 + 5 * words
}
