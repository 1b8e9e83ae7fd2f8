//! The folder that is imported into. All work is done in its `.import/`, so that a run may end at any moment.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sourcedive_engine::hash::id_of;
use walkdir::WalkDir;

use super::{ImportError, report};

const WORK: &str = ".import";
/// Within `WORK`: the address of the API, the new wiki until it is whole, and the stamps of what was last handed over.
const SOURCE: &str = "source";
const STAGE: &str = "new";
const STAMPS: &str = "stamps";
const ENTRIES: [&str; 5] = ["content", "templates", "sourcedive.toml", ".gitignore", report::NAME];

pub(super) struct ImportFolder {
    root: PathBuf,
    work: PathBuf,
}

impl ImportFolder {
    /// Nothing if this import has been finished there.
    pub(super) fn open(root: &Path, api: &str) -> Result<Option<Self>, ImportError> {
        fs::create_dir_all(root)?;
        let folder = Self { root: root.to_owned(), work: root.join(WORK) };
        match folder.stored(SOURCE)? {
            Some(source) if source == api.as_bytes() => folder.check_untouched()?,
            Some(_) => return Err(ImportError::Occupied),
            None if fs::read_to_string(root.join(report::NAME)).is_ok_and(|it| it.starts_with(&report::head(api))) => {
                remove(&folder.work)?;
                return Ok(None);
            }
            None => {
                let mut names = fs::read_dir(root)?.flatten().map(|entry| entry.file_name());
                if names.any(|name| ![WORK, ".git", ".DS_Store"].iter().any(|known| name == *known)) {
                    return Err(ImportError::Occupied);
                }
            }
        }
        remove(&folder.work.join(STAGE))?;
        Ok(Some(folder))
    }

    /// From here on the folder belongs to this import, which a mistyped address never reaches.
    pub(super) fn claim(&self, api: &str) -> io::Result<()> {
        self.store(SOURCE, api.as_bytes())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.work.join(name).exists()
    }

    pub(super) fn stored(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.has(name).then(|| fs::read(self.work.join(name))).transpose()
    }

    /// Whole or not at all.
    pub(super) fn store(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let partial = self.work.join("partial");
        fs::write(with_folder(&partial)?, bytes)?;
        fs::rename(partial, with_folder(&self.work.join(name))?)
    }

    /// `path` is from the new wiki's root.
    pub(super) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        fs::write(with_folder(&self.work.join(STAGE).join(path))?, bytes)
    }

    /// Moves the new wiki into its place. What was fetched stays only if another run could add to it.
    pub(super) fn finish(&self, is_complete: bool) -> Result<(), ImportError> {
        let (stage, old) = (self.work.join(STAGE), self.work.join("old"));
        self.check_untouched()?;
        remove(&old)?;
        for name in ENTRIES.iter().filter(|name| self.root.join(name).exists()) {
            fs::rename(self.root.join(name), with_folder(&old.join(name))?)?;
        }
        self.store(STAMPS, ENTRIES.map(|name| stamp(&stage.join(name))).join("\n").as_bytes())?;
        ENTRIES.iter().try_for_each(|name| fs::rename(stage.join(name), self.root.join(name)))?;
        if is_complete {
            fs::remove_file(self.work.join(SOURCE))?;
        }
        Ok(remove(if is_complete { &self.work } else { &old })?)
    }

    /// A later run replaces what an earlier one has handed over, which must not cost anyone their edits.
    fn check_untouched(&self) -> Result<(), ImportError> {
        let stamps = String::from_utf8_lossy(&self.stored(STAMPS)?.unwrap_or_default()).into_owned();
        let is_edited = |path: &Path| path.exists() && !stamps.contains(&stamp(path));
        let edited = ENTRIES.into_iter().find(|name| is_edited(&self.root.join(name)));
        edited.map_or(Ok(()), |name| Err(ImportError::Edited(name)))
    }
}

/// Changes with the name, size or time of any file at or below `path`.
fn stamp(path: &Path) -> String {
    let files = WalkDir::new(path).sort_by_file_name().into_iter().flatten().filter(|it| !it.file_type().is_dir());
    let hash = files.fold(0, |hash, file| {
        let facts = file.metadata().ok().map(|facts| (facts.len(), facts.modified().ok()));
        id_of(&[&format!("{hash} {:?} {facts:?}", file.path().strip_prefix(path))])
    });
    format!("{hash:016x}")
}

fn with_folder(path: &Path) -> io::Result<&Path> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map(|()| path)
}

fn remove(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
