//! The costs of walking a formula's tree.

/// A node of the tree, or an operator of a chain.
pub(crate) const NODE: u64 = 14;
