//! The id of a page, which the routes give out and layouts refer to.

/// Ids ascend as the pages' paths do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PageId(pub(super) u32);

impl PageId {
    pub(crate) fn number(self) -> usize {
        self.0 as usize
    }
}
