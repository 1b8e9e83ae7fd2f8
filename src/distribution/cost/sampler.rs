//! The costs of rolling a formula for `verify`.

/// A node of the tree, or a value that a comprehension gives its variable.
pub(crate) const NODE: u64 = 20;
/// Each slot of a call's frame.
pub(crate) const SLOT: u64 = 5;
/// Each die or card.
pub(crate) const DIE: u64 = 5;
/// Reading a chance or a cell, or one step of arithmetic on fractions.
pub(crate) const FRACTION: u64 = 150;
/// Looking for the answer to a query, and keeping a new one.
pub(crate) const QUESTION: u64 = 80;
pub(crate) const NEW_QUESTION: u64 = 3000;
