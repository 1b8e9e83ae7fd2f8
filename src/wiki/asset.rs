//! Files that are published beside the pages.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::diagnostic::{Diagnostic, FileId, Span};

pub(crate) struct Asset {
    pub(crate) file: FileId,
    /// Under `content/`, and the same under the output.
    pub(crate) path: String,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// Images can be large, and only a build needs them.
    OnDisk(PathBuf),
    /// What was checked is what is published.
    Checked(Vec<u8>),
}

impl Asset {
    /// Enough of a file's start to tell it from a pointer, which is shorter.
    pub(crate) const TELLING_BYTES: u64 = 1024;

    /// Whether this is what a checkout holds in place of a large file that Git LFS has not fetched.
    pub(crate) fn is_lfs_pointer(start: &[u8]) -> bool {
        (start.len() as u64) < Self::TELLING_BYTES
            && start.starts_with(b"version https://git-lfs.github.com/spec/")
            && start.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"oid "))
    }

    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match &self.content {
            Content::OnDisk(path) => {
                super::walk::read(path, super::walk::LARGEST_ASSET, Span::new(self.file, 0..0)).map(Cow::Owned)
            }
            Content::Checked(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}
