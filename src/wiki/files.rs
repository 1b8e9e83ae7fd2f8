//! Where a wiki's files come from: a folder, a git revision, or an editor's unsaved text over either.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sourcedive_engine::hash::fingerprint;
use tempfile::TempDir;

use super::path::below;
use super::walk::{self, Found};
use super::{Asset, Config};
use crate::diagnostic::{Diagnostic, Span};

/// A disk's clock may tick this slowly, so that a second save within it leaves the same time.
const COARSEST_TICK: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Files {
    root: PathBuf,
    /// By the path from the wiki's root.
    unsaved: BTreeMap<String, Arc<str>>,
    /// Files and folders that count as lying elsewhere. `unsaved` has their paths from before.
    moves: Vec<(String, String)>,
    /// Whether drafts and pages that lack their mark are read as pages, which only edits ask for.
    pub(super) shows_drafts: bool,
    /// Holds `root` for a revision, which git has checked out with its own filters and guards.
    _checkout: Option<Arc<TempDir>>,
}

impl Files {
    pub(crate) fn on_disk(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            unsaved: BTreeMap::new(),
            moves: Vec::new(),
            shows_drafts: false,
            _checkout: None,
        }
    }

    pub(crate) fn of_revision(root: &Path, checkout: TempDir) -> Self {
        Self { _checkout: Some(Arc::new(checkout)), ..Self::on_disk(root) }
    }

    pub(crate) fn moved(self, moves: Vec<(String, String)>) -> Self {
        Self { moves, ..self }
    }

    pub(crate) fn showing_drafts(self) -> Self {
        Self { shows_drafts: true, ..self }
    }

    /// Reads `text` in place of what is saved at `path`, or as a new file.
    pub(crate) fn set_unsaved(&mut self, path: &str, text: &str) {
        self.unsaved.insert(path.to_owned(), text.into());
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The file `name`, or all files in the folder `name`, in the order of their paths.
    pub(super) fn find(&self, name: &str, config: &Config) -> Vec<Found> {
        let root = fs::canonicalize(&self.root).unwrap_or_else(|_| self.root.clone());
        let mut all = walk::find(&root, name, config);
        for (path, text) in &self.unsaved {
            let location = Ok(Location::Unsaved(text.clone()));
            let is_wanted = || {
                (name.is_empty() || below(path, name).is_some())
                    && !path.split('/').any(walk::is_skipped)
                    && !config.within_content(path).is_some_and(|path| config.exclude.matches(path, false))
            };
            match all.binary_search_by(|found| found.path.cmp(path)) {
                Ok(at) => all[at].location = location,
                Err(at) if is_wanted() && !root.join(path).exists() => {
                    all.insert(at, Found { path: path.clone(), location });
                }
                Err(_) => {}
            }
        }
        for (from, to) in &self.moves {
            for found in &mut all {
                if let Some(rest) = below(&found.path, from) {
                    found.path = [to, rest].concat();
                }
            }
            all.sort_by(|a, b| a.path.cmp(&b.path));
        }
        all
    }
}

#[derive(Clone)]
pub(super) enum Location {
    Disk(PathBuf),
    Unsaved(Arc<str>),
}

/// Tells that a file is as it was, without reading it.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamp {
    pub(super) hash: u64,
    /// Whether the next change is sure to give another hash.
    pub(super) is_settled: bool,
}

impl Location {
    /// A file that is no larger than `limit`.
    pub(super) fn read(&self, limit: u64, span: Span) -> Result<Vec<u8>, Diagnostic> {
        let unreadable = |error: io::Error| Diagnostic::error(span, format!("cannot read this file: {error}"));
        let (size, source): (u64, Box<dyn Read>) = match self {
            Self::Unsaved(text) => (text.len() as u64, Box::new(text.as_bytes())),
            Self::Disk(path) => {
                let file = File::open(path).map_err(unreadable)?;
                (file.metadata().map_err(unreadable)?.len(), Box::new(file))
            }
        };
        if size > limit {
            return Err(Diagnostic::error(span, format!("this file is larger than the limit of {} MiB", limit >> 20)));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        source.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
        if Asset::is_lfs_pointer(&bytes) {
            return Err(Diagnostic::error(span, "this is a Git LFS pointer, and not the file that it stands for")
                .help("run `git lfs pull`, or in a workflow give actions/checkout `lfs: true`"));
        }
        Ok(bytes)
    }

    pub(super) fn stamp(&self, now: SystemTime) -> Stamp {
        match self {
            Self::Unsaved(text) => Stamp { hash: fingerprint(text), is_settled: true },
            Self::Disk(path) => fs::metadata(path).and_then(|file| stamp_of(&file, now)).unwrap_or_default(),
        }
    }
}

fn stamp_of(file: &fs::Metadata, now: SystemTime) -> io::Result<Stamp> {
    // A rename or a copy can keep both the size and the time of the last change.
    #[cfg(unix)]
    let identity = {
        use std::os::unix::fs::MetadataExt;
        (file.ino(), file.ctime(), file.ctime_nsec())
    };
    #[cfg(not(unix))]
    let identity = file.created().ok();
    let modified = file.modified()?;
    let is_settled = now.duration_since(modified).is_ok_and(|age| age > COARSEST_TICK);
    Ok(Stamp { hash: fingerprint((file.len(), modified, identity)), is_settled })
}
