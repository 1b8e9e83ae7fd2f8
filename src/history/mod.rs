//! Comparisons across commits: of a wiki's numbers, and of a game's code. The only caller of git.

mod diff;
mod drift;
mod export;
mod git;
mod home;

pub(crate) use diff::{Change, Difference, Status, changes};
pub(crate) use drift::{Drift, Finding};
pub(crate) use git::{Commit, GitError, Repository};
pub(crate) use home::{Home, web_address};
