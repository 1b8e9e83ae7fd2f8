//! The few things that are asked of git. None changes the repository, its index or its work tree.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GitError {
    #[error("cannot run git: {0}")]
    NotInstalled(io::Error),
    #[error("cannot read `{}` as a git repository: {reason}", folder.display())]
    NoRepository { folder: PathBuf, reason: String },
    #[error("this shallow clone does not hold the revision `{0}`")]
    Shallow(String),
    #[error("the repository has no revision `{0}`")]
    UnknownRevision(String),
    #[error("git failed: {0}")]
    Failed(String),
}

/// A full hash, which is safe to pass to git since it cannot be taken for an option.
#[derive(Clone, Debug)]
pub(crate) struct Commit(String);

impl Commit {
    pub(crate) fn short(&self) -> &str {
        self.0.get(..10).unwrap_or(&self.0)
    }

    fn object(&self, path: &str) -> String {
        format!("{}:{path}", self.0)
    }
}

/// A repository, seen from a folder in it. The paths of files are from the repository's root.
pub(crate) struct Repository {
    folder: PathBuf,
    /// From the root to `folder`: empty, or with a closing `/`.
    prefix: String,
}

impl Repository {
    pub(crate) fn open(folder: &Path) -> Result<Self, GitError> {
        let repository = Self { folder: folder.to_owned(), prefix: String::new() };
        match repository.text(&["rev-parse", "--show-prefix"]) {
            Ok(prefix) => Ok(Self { prefix: prefix.trim_end_matches('\n').to_owned(), ..repository }),
            Err(GitError::Failed(reason)) => Err(GitError::NoRepository { folder: repository.folder, reason }),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn commit(&self, revision: &str) -> Result<Commit, GitError> {
        match self.text(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]) {
            Ok(hash) if hash.trim().bytes().all(|byte| byte.is_ascii_hexdigit()) => Ok(Commit(hash.trim().to_owned())),
            _ if self.text(&["rev-parse", "--is-shallow-repository"])?.trim() == "true" => {
                Err(GitError::Shallow(revision.to_owned()))
            }
            _ => Err(GitError::UnknownRevision(revision.to_owned())),
        }
    }

    /// Writes what the folder held at a commit into `scratch`, and gives its place if it existed then.
    pub(crate) fn export(&self, commit: &Commit, scratch: &Path) -> Result<Option<PathBuf>, GitError> {
        if !self.holds(commit, &self.prefix)? {
            return Ok(None);
        }
        let git_dir = self.text(&["rev-parse", "--absolute-git-dir"])?;
        let files = scratch.join("files");
        std::fs::create_dir(&files).map_err(|error| GitError::Failed(error.to_string()))?;
        // An index of our own lets git check the files out, with its guards against hostile paths.
        let tree = commit.object(&self.prefix);
        for arguments in [["read-tree", "--no-sparse-checkout", &tree], ["checkout-index", "--all", "--quiet"]] {
            let mut command = git_in(&files);
            command.env("GIT_DIR", git_dir.trim_end_matches('\n')).env("GIT_WORK_TREE", ".");
            command.env("GIT_INDEX_FILE", scratch.join("index"));
            output_of(command.args(["-c", "core.splitIndex=false", "-c", "core.fsmonitor=false"]).args(arguments))?;
        }
        Ok(Some(files))
    }

    pub(super) fn file(&self, commit: &Commit, path: &str) -> Result<Option<String>, GitError> {
        match self.text(&["cat-file", "blob", &commit.object(path)]) {
            Ok(text) => Ok(Some(text)),
            Err(error) if self.holds(commit, path)? => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// The new path of each file that has been renamed.
    pub(super) fn renames(&self, from: &Commit, to: &Commit) -> Result<BTreeMap<String, String>, GitError> {
        let options = ["diff-tree", "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R"];
        let listing = self.text(&[&options[..], &[&from.0, &to.0]].concat())?;
        let fields: Vec<&str> = listing.split('\0').collect();
        Ok(fields.chunks_exact(3).map(|rename| (rename[1].to_owned(), rename[2].to_owned())).collect())
    }

    /// A patch without context between two files. `spacing` is git's option for the white space to ignore.
    pub(super) fn patch(&self, old: (&Commit, &str), new: (&Commit, &str), spacing: &str) -> Result<String, GitError> {
        // Spelled out, so that the user's settings cannot change the answer.
        let plain = ["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--text", "--histogram"];
        let (old, new) = (old.0.object(old.1), new.0.object(new.1));
        self.text(&[&plain[..], &["--unified=0", "--inter-hunk-context=0", spacing, &old, &new]].concat())
    }

    pub(super) fn files_with(&self, commit: &Commit, text: &str) -> Vec<String> {
        // git grep fails when nothing matches.
        let listing = self.text(&["grep", "--no-color", "--full-name", "-lzIF", "-e", text, &commit.0, "--", ":/"]);
        let prefix = commit.object("");
        listing.unwrap_or_default().split('\0').filter_map(|name| name.strip_prefix(&prefix)).map(Into::into).collect()
    }

    pub(crate) fn has_uncommitted_edits(&self) -> bool {
        let status = self.text(&["-c", "core.fsmonitor=false", "status", "--porcelain", "--untracked-files=no"]);
        status.is_ok_and(|status| !status.is_empty())
    }

    fn holds(&self, commit: &Commit, path: &str) -> Result<bool, GitError> {
        match self.text(&["rev-parse", "--verify", &commit.object(path)]) {
            Err(GitError::Failed(_)) => Ok(false),
            other => other.map(|_| true),
        }
    }

    fn text(&self, arguments: &[&str]) -> Result<String, GitError> {
        output_of(git_in(&self.folder).args(arguments))
    }
}

fn git_in(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--no-optional-locks").arg("-C").arg(folder).stdin(Stdio::null());
    // In a hook these name the hook's own repository, which need not be the one that was asked for.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"] {
        command.env_remove(name);
    }
    command
}

fn output_of(command: &mut Command) -> Result<String, GitError> {
    let output = command.output().map_err(GitError::NotInstalled)?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(GitError::Failed(String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned()))
    }
}
