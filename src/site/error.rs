//! Why a wiki could not be read, computed or written.

use std::io;
use std::path::{Path, PathBuf};

use super::Report;
use crate::diagnostic::printable_line;
use crate::wiki::Config;

/// Why an operation on a [`Wiki`](super::Wiki) failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The wiki or the expression has errors. The report holds them all, and the warnings.
    #[error("{}", list(.0))]
    Invalid(Report),
    /// The folder has neither `content/` nor the folder of pages that its configuration names.
    #[error("`{}` is not a wiki: it has no `{}` folder", .0.display(), Config::peek(.0).content)]
    NotAWiki(PathBuf),
    /// Files that no build wrote are where the site's files belong. They are left as they are.
    #[error("the output folder holds files that sourcedive did not write and will not replace:{}", name(.0))]
    Occupied(Vec<PathBuf>),
    /// Writing to the path could do harm.
    #[error("cannot write to `{}`: {reason}", path.display())]
    #[non_exhaustive]
    Refused {
        /// The output folder, or a file in it.
        path: PathBuf,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// The operating system reported a failure.
    #[error("cannot {action} `{}`: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's answer.
        cause: io::Error,
    },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    pub(crate) fn refused(path: &Path, reason: &'static str) -> Self {
        Self::Refused { path: path.to_owned(), reason }
    }
}

fn list(report: &Report) -> String {
    report.diagnostics().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

fn name(paths: &[PathBuf]) -> String {
    const MOST: usize = 10;
    let mut text: String =
        paths.iter().take(MOST).map(|path| format!("\n  {}", printable_line(&path.to_string_lossy()))).collect();
    if paths.len() > MOST {
        text += &format!("\n  and {} more", paths.len() - MOST);
    }
    text
}
