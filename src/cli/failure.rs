//! Why a command exits with status 1.

use super::console::{Console, tally};
use crate::diagnostic::Severity;
use crate::history::GitError;
use crate::site::{Error, Report};

#[derive(Debug, Default)]
pub(super) struct Failure {
    report: Option<Report>,
    message: Option<String>,
    help: Option<String>,
}

impl Failure {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..Self::default() }
    }

    /// The command has already said what is wrong.
    pub(super) fn reported() -> Self {
        Self::default()
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn show(&self, console: &Console) {
        if let Some(report) = &self.report {
            console.diagnostics(report.diagnostics());
            console.timings(report);
            console.summary(&verdict(report));
        }
        if let Some(message) = &self.message {
            console.error(message, self.help.as_deref());
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(report) => Self { report: Some(report), ..Self::default() },
            Error::NotAWiki(_) => {
                Self::new(error.to_string()).help("name a wiki's folder, or start one with `sourcedive init DIR`")
            }
            Error::Occupied(_) => Self::new(error.to_string()).help("move them, or choose another folder with `--out`"),
            _ => Self::new(error.to_string()),
        }
    }
}

impl From<GitError> for Failure {
    fn from(error: GitError) -> Self {
        let failure = Self::new(error.to_string());
        match error {
            GitError::NotInstalled(_) => failure.help("install git and put it on PATH"),
            GitError::NoRepository { .. } => failure.help("name a folder that `git clone` or `git init` made"),
            GitError::Shallow(_) => {
                failure.help("run `git fetch --unshallow`, or in a workflow give actions/checkout `fetch-depth: 0`")
            }
            GitError::UnknownRevision(_) => {
                failure.help("name a commit, branch or tag that `git log --all` shows, or run `git fetch` first")
            }
            GitError::MovingPin { .. } | GitError::Failed(_) => failure,
        }
    }
}

/// The last line of a run that the report has failed.
pub(super) fn verdict(report: &Report) -> String {
    let reason = if report.count(Severity::Error) == 0 { ", which `--strict` does not allow" } else { "" };
    format!("Failed with {}{reason}", tally(report).unwrap_or_default())
}
