//! What git knows: a wiki as it was, where it lives, and what became of a game's code. The only caller of git.

mod drift;
mod export;
mod git;
mod home;

pub(crate) use drift::{Drift, Finding};
pub(crate) use git::{Commit, GitError, Repository};
pub(crate) use home::{Home, web_address};
