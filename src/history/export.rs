//! Writes out a wiki as it was at a commit.

use std::fs;
use std::path::{Path, PathBuf};

use super::git::{Commit, GitError, Repository, git_in, lossy, output_of};
use crate::wiki::Files;

/// Submodules of submodules.
const DEEPEST: usize = 8;
/// Of the files in Git LFS, only those with these extensions are worth fetching.
const HAVE_NUMBERS: [&str; 14] =
    ["md", "markdown", "mdown", "mkd", "mkdn", "mdx", "html", "htm", "csv", "tsv", "json", "yaml", "yml", "toml"];

pub(crate) struct Export {
    pub(crate) files: Files,
    /// The submodules that this clone does not hold as they were, by their paths from that folder.
    pub(crate) missing: Vec<String>,
}

impl Repository {
    /// What the folder held at a commit, if it existed then.
    pub(crate) fn export(&self, commit: &Commit) -> Result<Option<Export>, GitError> {
        if !self.holds(commit, &self.prefix)? {
            return Ok(None);
        }
        let scratch = tempfile::tempdir()
            .map_err(|error| GitError::Failed(format!("cannot make a temporary folder: {error}")))?;
        let (files, mut missing) = (scratch.path().join("files"), Vec::new());
        self.check_out(commit, &files, &scratch.path().join("index"), 0, &mut missing)?;
        let root = files.join(&self.prefix);
        let relative = |path: &PathBuf| Some(path.strip_prefix(&root).ok()?.to_string_lossy().replace('\\', "/"));
        let missing = missing.iter().filter_map(relative).collect();
        Ok(Some(Export { files: Files::of_revision(&root, scratch), missing }))
    }

    /// An index of our own lets git check the files out, with its guards against hostile paths. It has the whole
    /// tree, so that a `.gitattributes` above the wiki's folder applies.
    fn check_out(
        &self,
        commit: &Commit,
        files: &Path,
        index: &Path,
        depth: usize,
        missing: &mut Vec<PathBuf>,
    ) -> Result<(), GitError> {
        let failed = |error: std::io::Error| GitError::Failed(error.to_string());
        let folder = files.join(&self.prefix);
        fs::create_dir_all(&folder).map_err(failed)?;
        let git_dir = self.text(&["rev-parse", "--absolute-git-dir"])?;
        let wanted = HAVE_NUMBERS.map(|extension| format!("*.{extension}")).join(",");
        let git = |arguments: &[&str]| {
            let mut command = git_in(&folder);
            command.env("GIT_DIR", git_dir.trim_end_matches('\n')).env("GIT_WORK_TREE", files);
            let settings = [
                "core.splitIndex=false",
                "core.fsmonitor=false",
                "core.sparseCheckout=false",
                "submodule.recurse=false",
            ];
            command.env("GIT_LFS_SKIP_DOWNLOAD_ERRORS", "1").args(["-c", &format!("lfs.fetchinclude={wanted}")]);
            command.env("GIT_INDEX_FILE", index).args(settings.iter().flat_map(|setting| ["-c", setting]));
            output_of(command.args(arguments))
        };
        git(&["read-tree", "--no-sparse-checkout", commit.hash()])?;
        // Run in the wiki's folder, these two keep to it.
        git(&["checkout-index", "--all", "--quiet"])?;
        let listing = lossy(&git(&["ls-files", "--stage", "-z"])?);
        fs::remove_file(index).map_err(failed)?;

        let submodules = listing.split('\0').filter_map(|entry| entry.strip_prefix("160000 ")?.split_once('\t'));
        for (hash, path) in submodules {
            let hash = hash.split(' ').next().unwrap_or_default();
            let module =
                Repository::open(&self.folder.join(path)).ok().filter(|it| it.prefix.is_empty() && depth < DEEPEST);
            match module.and_then(|module| Some((module.commit(hash).ok()?, module))) {
                Some((commit, module)) => module.check_out(&commit, &folder.join(path), index, depth + 1, missing)?,
                None => missing.push(folder.join(path)),
            }
        }
        Ok(())
    }
}
