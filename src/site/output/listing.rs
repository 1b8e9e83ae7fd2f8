//! What the output folder held when the build began. No symbolic link is ever followed.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::site::Error;
use crate::wiki::path::folder_and_name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    /// A symbolic link, a pipe or a device.
    Other,
}

type Listing = BTreeMap<String, Kind>;

/// Reads a folder when it is first asked about, since the output may hold large trees of other files.
pub(super) struct Listings {
    root: PathBuf,
    known: Mutex<HashMap<String, Arc<Listing>>>,
}

impl Listings {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root, known: Mutex::default() }
    }

    pub(super) fn kind(&self, path: &str) -> Result<Option<Kind>, Error> {
        let (folder, name) = folder_and_name(path);
        Ok(self.of(folder)?.get(name).copied())
    }

    /// Empty unless `folder` and all above it are real folders.
    pub(super) fn of(&self, folder: &str) -> Result<Arc<Listing>, Error> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = known().get(folder) {
            return Ok(Arc::clone(listing));
        }
        let is_real = folder.is_empty() || self.kind(folder)? == Some(Kind::Folder);
        let listing = Arc::new(if is_real { read(&self.root.join(folder))? } else { Listing::new() });
        known().insert(folder.to_owned(), Arc::clone(&listing));
        Ok(listing)
    }
}

pub(super) fn read(folder: &Path) -> Result<Listing, Error> {
    let describe = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        let kind = match entry.file_type()? {
            found if found.is_file() => Kind::File,
            found if found.is_dir() => Kind::Folder,
            _ => Kind::Other,
        };
        Ok((entry.file_name().to_string_lossy().into_owned(), kind))
    };
    fs::read_dir(folder).and_then(|entries| entries.map(describe).collect()).map_err(Error::io("read", folder))
}
