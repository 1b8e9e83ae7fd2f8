//! What git knows: a wiki as it was, when its files changed, where it lives, and what became of a game's code.
//! The only caller of git.

mod drift;
mod export;
mod git;
mod home;
mod last_change;

pub(crate) use drift::{Drift, Finding, rewritten};
pub(crate) use git::{Commit, GitError, Repository};
pub(crate) use home::{Home, web_address};
pub(crate) use last_change::{History, LastChange};
