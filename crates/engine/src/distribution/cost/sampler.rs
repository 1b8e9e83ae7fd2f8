//! The costs of rolling a formula for `verify`.

/// A node of the tree, or a value that a comprehension gives its variable.
pub const NODE: u64 = 20;
/// Each slot of a call's frame.
pub const SLOT: u64 = 5;
/// Each die or card.
pub const DIE: u64 = 5;
/// Reading a chance or a cell, or one step of arithmetic on fractions.
pub const FRACTION: u64 = 150;
/// Looking for the answer to a query, and keeping a new one.
pub const QUESTION: u64 = 80;
pub const NEW_QUESTION: u64 = 3000;
