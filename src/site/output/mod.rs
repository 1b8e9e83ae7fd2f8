//! Writes the site so that nothing is lost.
//!
//! Files that differ from the last output are gathered in a staging folder, and only renamed into
//! place once all of them are whole. The manifest names a file before it arrives and until it has
//! gone, so the build after an interrupted one still knows what is its own. If a rename fails, those
//! before it are undone.

mod journal;
mod listing;
mod location;
mod manifest;

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use self::journal::Journal;
use self::listing::{Kind, Listings};
pub(super) use self::location::resolve;
use super::Error;
use crate::wiki::path::{folder_of, within};

const LOCK: &str = ".sourcedive-lock";
const STAGING: &str = ".sourcedive-staging";

/// An output folder that one build holds. Dropping it before `commit` leaves the site as it was.
pub(super) struct Output {
    root: PathBuf,
    /// Holds the files that differ from the last site's.
    staging: PathBuf,
    previous: BTreeSet<String>,
    existing: Listings,
    progress: Mutex<Progress>,
    _lock: File,
}

#[derive(Default)]
struct Progress {
    files: BTreeSet<String>,
    staged_folders: HashSet<String>,
    /// In the way of a file of the site, and not written by a build.
    obstacles: BTreeSet<String>,
    failure: Option<Error>,
}

impl Output {
    /// Waits for any other build that is writing to `root`.
    pub(super) fn open(root: PathBuf) -> Result<Self, Error> {
        fs::create_dir_all(&root).map_err(Error::io("create", &root))?;
        let lock = lock(&root.join(LOCK))?;
        let staging = root.join(STAGING).join("new");
        remove_staging(&root).and_then(|()| fs::create_dir_all(&staging)).map_err(Error::io("create", &staging))?;
        Ok(Self {
            previous: manifest::read(&root),
            existing: Listings::new(root.clone()),
            progress: Mutex::default(),
            root,
            staging,
            _lock: lock,
        })
    }

    /// Takes one file of the site, from any thread. A failure is kept for `commit` to return.
    pub(super) fn add(&self, path: &str, bytes: &[u8]) {
        if let Err(error) = self.stage(path, bytes) {
            self.progress().failure.get_or_insert(error);
        }
    }

    /// Replaces the last site with the files that were added.
    pub(super) fn commit(self) -> Result<(), Error> {
        let Progress { files, obstacles, failure, .. } = std::mem::take(&mut *self.progress());
        if let Some(error) = failure {
            return Err(error);
        } else if !obstacles.is_empty() {
            return Err(Error::Occupied(obstacles.iter().map(|path| self.root.join(path)).collect()));
        }
        let mut journal = Journal::new(self.root.join(STAGING));
        self.replace_site(&files, &mut journal).inspect_err(|_| journal.undo())
    }

    fn replace_site(&self, files: &BTreeSet<String>, journal: &mut Journal) -> Result<(), Error> {
        let (draft, listed) = (self.root.join(STAGING).join(manifest::NAME), self.root.join(manifest::NAME));
        if !files.is_subset(&self.previous) {
            manifest::write(&draft, files.union(&self.previous))?;
            journal.put(&draft, &listed)?;
        }
        for stale in self.previous.difference(files) {
            self.remove(stale, journal)?;
        }
        self.move_in("", journal)?;
        if !self.previous.is_subset(files) {
            manifest::write(&draft, files.iter())?;
            journal.put(&draft, &listed)?;
        }
        Ok(())
    }

    fn stage(&self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        if !manifest::may_list(path) {
            return Err(Error::refused(Path::new(path), "it is hidden, or lies outside the output folder"));
        } else if !self.progress().files.insert(path.to_owned()) {
            return Err(Error::refused(Path::new(path), "two files of the site have this path"));
        } else if self.existing.kind(path)? == Some(Kind::File) && holds(&self.root.join(path), bytes) {
            return Ok(());
        } else if let Some(obstacle) = self.obstacle(path)? {
            self.progress().obstacles.insert(obstacle);
            return Ok(());
        }
        let folder = folder_of(path);
        let target = self.root.join(path);
        if !self.progress().staged_folders.contains(folder) {
            fs::create_dir_all(self.staging.join(folder)).map_err(Error::io("write", &target))?;
            self.progress().staged_folders.insert(folder.to_owned());
        }
        fs::write(self.staging.join(path), bytes).map_err(Error::io("write", &target))
    }

    /// What would have to be destroyed to put a file at `path`, unless a build wrote it.
    fn obstacle(&self, path: &str) -> Result<Option<String>, Error> {
        for (end, _) in path.match_indices('/') {
            if self.existing.kind(&path[..end])? != Some(Kind::Folder) {
                return self.foreign(&path[..end]);
            }
        }
        self.foreign(path)
    }

    /// The first thing at or under `path` that no build wrote.
    fn foreign(&self, path: &str) -> Result<Option<String>, Error> {
        match self.existing.kind(path)? {
            None => Ok(None),
            Some(Kind::File) if self.previous.contains(path) => Ok(None),
            Some(Kind::File | Kind::Other) => Ok(Some(path.to_owned())),
            Some(Kind::Folder) => {
                let listing = self.existing.of(path)?;
                listing.keys().find_map(|name| self.foreign(&format!("{path}/{name}")).transpose()).transpose()
            }
        }
    }

    /// Removes a file of the last site, and the folders that this leaves empty.
    fn remove(&self, path: &str, journal: &mut Journal) -> Result<(), Error> {
        if self.existing.kind(path)? == Some(Kind::File) {
            let file = self.root.join(path);
            journal.remove_file(&file)?;
            let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.root);
            folders.try_for_each(|folder| journal.remove_folder(folder)).ok();
        }
        Ok(())
    }

    /// A folder that is new moves whole, so a first build costs a handful of renames.
    fn move_in(&self, folder: &str, journal: &mut Journal) -> Result<(), Error> {
        for (name, kind) in listing::read(&self.staging.join(folder))? {
            let path = within(folder, &name);
            let target = self.root.join(&path);
            match fs::symlink_metadata(&target) {
                Ok(found) if found.is_dir() && kind == Kind::Folder => {
                    self.move_in(&path, journal)?;
                    continue;
                }
                Ok(found) if found.is_dir() => journal.remove_folder(&target)?,
                // A disk that ignores letter case finds files here that the listings have by another name.
                Ok(_) if !self.previous.contains(&path) => return Err(Error::Occupied(vec![target])),
                _ => {}
            }
            journal.put(&self.staging.join(&path), &target)?;
        }
        Ok(())
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // The next build removes whatever this one cannot.
        remove_staging(&self.root).ok();
    }
}

fn lock(path: &Path) -> Result<File, Error> {
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return Err(Error::Occupied(vec![path.to_owned()]));
    }
    let file = File::options().write(true).create(true).truncate(false).open(path).map_err(Error::io("write", path))?;
    match file.lock() {
        Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(Error::io("lock", path)(error)),
        _ => Ok(file),
    }
}

fn remove_staging(root: &Path) -> io::Result<()> {
    match fs::remove_dir_all(root.join(STAGING)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

fn holds(file: &Path, bytes: &[u8]) -> bool {
    fs::metadata(file).is_ok_and(|found| found.len() == bytes.len() as u64)
        && fs::read(file).is_ok_and(|found| found == bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(root: &Path) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().map(Result::unwrap);
        entries.map(|entry| (entry.path().to_owned(), fs::read(entry.path()).ok())).collect()
    }

    fn staged(root: &Path, paths: &[&str], text: &str) -> Output {
        let output = Output::open(root.to_owned()).unwrap();
        paths.iter().for_each(|path| output.add(path, text.as_bytes()));
        output
    }

    #[test]
    fn a_failure_at_the_last_rename_puts_the_old_site_back() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        staged(root, &["a.html", "file", "gone/deep/b.html", "kept/c.html"], "old").commit().unwrap();
        let before = contents(root);

        let new = ["a.html", "file/d.html", "gone", "kept/c.html", "kept/e.html", "new/f.html", "z.html"];
        let output = staged(root, &new, "new");
        fs::write(root.join("z.html"), "arrived during the build").unwrap();
        assert!(matches!(output.commit(), Err(Error::Occupied(_))));
        fs::remove_file(root.join("z.html")).unwrap();
        assert_eq!(contents(root), before);

        staged(root, &new, "new").commit().unwrap();
        assert!(new.iter().all(|path| fs::read(root.join(path)).unwrap() == b"new"));
    }
}
