//! The id of a page, which the routes give out and layouts refer to.

/// Follows from the page's file and address, so it outlasts an edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PageId(pub(super) u64);
