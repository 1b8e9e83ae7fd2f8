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
    pub(crate) fn bytes(&self) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match &self.content {
            Content::OnDisk(path) => {
                super::walk::read(path, super::walk::LARGEST_ASSET, Span::new(self.file, 0..0)).map(Cow::Owned)
            }
            Content::Checked(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}
