//! Writes the site so that nothing is lost.
//!
//! Files that differ from the last output are gathered in a staging folder, and only renamed into
//! place once all of them are whole. The manifest names a file before it arrives and until it has
//! gone, so the build after an interrupted one still knows what is its own.

mod listing;
mod location;
mod manifest;

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use self::listing::{Kind, Listings};
pub(super) use self::location::resolve;
use super::Error;
use crate::wiki::path::{folder_of, within};

const LOCK: &str = ".sourcedive-lock";
const STAGING: &str = ".sourcedive-staging";

/// An output folder that one build holds. Dropping it before `commit` leaves the site as it was.
pub(super) struct Output {
    root: PathBuf,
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
        let staging = root.join(STAGING);
        remove_staging(&staging).and_then(|()| fs::create_dir(&staging)).map_err(Error::io("create", &staging))?;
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
        if !files.is_subset(&self.previous) {
            manifest::write(&self.root, &self.staging, files.union(&self.previous))?;
        }
        for stale in self.previous.difference(&files) {
            self.remove(stale)?;
        }
        self.move_in("")?;
        if !self.previous.is_subset(&files) {
            manifest::write(&self.root, &self.staging, files.iter())?;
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
    fn remove(&self, path: &str) -> Result<(), Error> {
        if self.existing.kind(path)? == Some(Kind::File) {
            let file = self.root.join(path);
            fs::remove_file(&file).map_err(Error::io("remove", &file))?;
            let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != self.root);
            folders.try_for_each(fs::remove_dir).ok();
        }
        Ok(())
    }

    /// A folder that is new moves whole, so a first build costs a handful of renames.
    fn move_in(&self, folder: &str) -> Result<(), Error> {
        for (name, kind) in listing::read(&self.staging.join(folder))? {
            let path = within(folder, &name);
            let target = self.root.join(&path);
            match fs::symlink_metadata(&target) {
                Ok(found) if found.is_dir() && kind == Kind::Folder => {
                    self.move_in(&path)?;
                    continue;
                }
                Ok(found) if found.is_dir() => fs::remove_dir(&target).map_err(Error::io("replace", &target))?,
                // A disk that ignores letter case finds files here that the listings have by another name.
                Ok(_) if !self.previous.contains(&path) => return Err(Error::Occupied(vec![target])),
                _ => {}
            }
            fs::rename(self.staging.join(&path), &target).map_err(Error::io("write", &target))?;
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
        remove_staging(&self.staging).ok();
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

fn remove_staging(staging: &Path) -> io::Result<()> {
    match fs::remove_dir_all(staging) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

fn holds(file: &Path, bytes: &[u8]) -> bool {
    fs::metadata(file).is_ok_and(|found| found.len() == bytes.len() as u64)
        && fs::read(file).is_ok_and(|found| found == bytes)
}
