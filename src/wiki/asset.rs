//! The files beside the pages. What is wrong with one matters only where it is published.

use std::sync::Arc;

use super::files::Location;
use crate::diagnostic::{Diagnostic, FileId, Span};

#[derive(Clone)]
pub(crate) struct Asset {
    pub(crate) file: FileId,
    /// Under `content/`, and the same under the output.
    pub(crate) path: String,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    /// Images can be large, and only a build needs them.
    Unread(Location),
    /// What was checked is what is published. It comes with what the check dropped.
    Checked(Arc<str>, Vec<Diagnostic>),
    Refused(Diagnostic),
}

impl Asset {
    /// Whether this is what a checkout holds in place of a large file that Git LFS has not fetched.
    pub(crate) fn is_lfs_pointer(start: &[u8]) -> bool {
        start.len() < 1024
            && start.starts_with(b"version https://git-lfs.github.com/spec/")
            && start.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"oid "))
    }

    /// What to publish, unless there is an error.
    pub(crate) fn bytes(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Vec<u8>> {
        let bytes = match &self.content {
            Content::Unread(location) => location.read(super::walk::LARGEST_ASSET, Span::new(self.file, 0..0)),
            Content::Checked(text, dropped) => {
                diagnostics.extend_from_slice(dropped);
                Ok(text.as_bytes().to_vec())
            }
            Content::Refused(error) => Err(error.clone()),
        };
        bytes.map_err(|error| diagnostics.push(error)).ok()
    }
}
