//! The few things that are asked of git. None changes the repository, its index or its work tree.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::wiki::Asset;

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
    #[error("`{pin}` is neither a hash nor a tag, so it moves; pin the commit that was cited, which may be {now}")]
    MovingPin { pin: String, now: String },
    #[error("git failed: {0}")]
    Failed(String),
}

/// A full hash, which is safe to pass to git since it cannot be taken for an option.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Commit(String);

impl Commit {
    pub(crate) fn short(&self) -> &str {
        self.0.get(..10).unwrap_or(&self.0)
    }

    pub(crate) fn hash(&self) -> &str {
        &self.0
    }

    fn object(&self, path: &str) -> String {
        format!("{}:{path}", self.0)
    }
}

/// A repository, seen from a folder in it. The paths of files are from the repository's root.
pub(crate) struct Repository {
    pub(super) folder: PathBuf,
    /// From the root to `folder`: empty, or with a closing `/`.
    pub(super) prefix: String,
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
            _ if self.is_shallow()? => Err(GitError::Shallow(revision.to_owned())),
            _ => Err(GitError::UnknownRevision(revision.to_owned())),
        }
    }

    pub(super) fn is_shallow(&self) -> Result<bool, GitError> {
        Ok(self.text(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    /// As `commit`, for a hash or a tag alone. A branch would be compared with itself, and so never change.
    pub(crate) fn pinned_commit(&self, pin: &str) -> Result<Commit, GitError> {
        if let Ok(tagged) = self.commit(&format!("refs/tags/{}", pin.trim_start_matches("refs/tags/"))) {
            return Ok(tagged);
        }
        let commit = self.commit(pin).or_else(|error| self.commit(&format!("origin/{pin}")).map_err(|_| error))?;
        let is_hash = commit.0.starts_with(&pin.to_ascii_lowercase());
        if is_hash { Ok(commit) } else { Err(GitError::MovingPin { pin: pin.to_owned(), now: commit.0 }) }
    }

    /// A file in Git LFS is its pointer where git cannot get its text.
    ///
    /// A file that is not UTF-8 is read byte for byte, so that no two of its letters become the same.
    pub(super) fn file(&self, commit: &Commit, path: &str) -> Result<Option<String>, GitError> {
        let read = |how| output_of(git_in(&self.folder).args(["cat-file", how, &commit.object(path)]));
        let bytes = match read("blob") {
            Ok(pointer) if Asset::is_lfs_pointer(&pointer) => read("--filters").unwrap_or(pointer),
            Ok(bytes) => bytes,
            Err(error) if self.holds(commit, path)? => return Err(error),
            Err(_) => return Ok(None),
        };
        let encoding = if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
        Ok(Some(encoding.decode(&bytes).0.into_owned()))
    }

    /// Why a path holds no text of this repository, though something is there.
    pub(super) fn why_no_file(&self, commit: &Commit, path: &str) -> Option<String> {
        let on_the_way: Vec<&str> = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]).collect();
        let listing =
            self.text(&[&["ls-tree", "--full-tree", "-z", &commit.0, "--"], &on_the_way[..]].concat()).ok()?;
        listing.split('\0').find_map(|entry| {
            let (details, name) = entry.split_once('\t').filter(|(_, name)| on_the_way.contains(name))?;
            match details.split(' ').collect::<Vec<_>>()[..] {
                ["160000", _, hash] => Some(format!(
                    "`{name}` is a submodule; pin that repository as a source of its own, at {hash}, and cite that"
                )),
                ["120000", ..] => Some(format!("`{name}` is a symbolic link; cite the file that it leads to")),
                ["040000", ..] if name == path => Some("it is a folder".to_owned()),
                _ => None,
            }
        })
    }

    /// The new path of each file that has been renamed.
    pub(super) fn renames(&self, from: &Commit, to: &Commit) -> Result<BTreeMap<String, String>, GitError> {
        let options = ["diff-tree", "-r", "-z", "--name-status", "--find-renames", "--diff-filter=R"];
        let listing = self.text(&[&options[..], &[&from.0, &to.0]].concat())?;
        let fields: Vec<&str> = listing.split('\0').collect();
        Ok(fields.chunks_exact(3).map(|rename| (rename[1].to_owned(), rename[2].to_owned())).collect())
    }

    pub(crate) fn is_ancestor(&self, earlier: &Commit, later: &Commit) -> bool {
        self.text(&["merge-base", "--is-ancestor", &earlier.0, &later.0]).is_ok()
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

    pub(super) fn holds(&self, commit: &Commit, path: &str) -> Result<bool, GitError> {
        match self.text(&["rev-parse", "--verify", &commit.object(path)]) {
            Err(GitError::Failed(_)) => Ok(false),
            other => other.map(|_| true),
        }
    }

    pub(super) fn text(&self, arguments: &[&str]) -> Result<String, GitError> {
        output_of(git_in(&self.folder).args(arguments)).map(|bytes| lossy(&bytes))
    }
}

/// A patch without context between two texts.
pub(super) fn patch(old: &str, new: &str) -> Result<String, GitError> {
    if old == new {
        return Ok(String::new());
    }
    let failed = |error: io::Error| GitError::Failed(format!("cannot write a temporary file: {error}"));
    let scratch = tempfile::tempdir().map_err(failed)?;
    fs::write(scratch.path().join("old"), old)
        .and_then(|()| fs::write(scratch.path().join("new"), new))
        .map_err(failed)?;
    // Spelled out, so that the user's settings cannot change the answer.
    let plain = ["diff", "--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--text", "--histogram"];
    let mut command = git_in(scratch.path());
    let output = command.args(plain).args(["--unified=0", "--inter-hunk-context=0", "old", "new"]).output();
    match output.map_err(GitError::NotInstalled)? {
        // Status 1 means that the texts differ.
        output if output.status.code() == Some(1) && !output.stdout.is_empty() => Ok(lossy(&output.stdout)),
        output => Err(GitError::Failed(lossy(&output.stderr))),
    }
}

pub(super) fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub(super) fn git_in(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--no-optional-locks").arg("-C").arg(folder).stdin(Stdio::null());
    // In a hook these name the hook's own repository, which need not be the one that was asked for.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"] {
        command.env_remove(name);
    }
    command
}

pub(super) fn output_of(command: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = command.output().map_err(GitError::NotInstalled)?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(GitError::Failed(lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned()))
    }
}
