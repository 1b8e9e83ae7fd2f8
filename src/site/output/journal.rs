//! Changes to a folder that can be undone, so that a failure leaves nothing half old and half new.

use std::fs;
use std::path::{Path, PathBuf};

use crate::site::Error;

pub(crate) struct Journal {
    /// Keeps what was replaced or removed. It is on the output's disk.
    backups: PathBuf,
    undo: Vec<Undo>,
}

enum Undo {
    Rename { from: PathBuf, to: PathBuf },
    CreateFolder(PathBuf),
}

impl Journal {
    pub(crate) fn new(backups: PathBuf) -> Self {
        Self { backups, undo: Vec::new() }
    }

    /// Renames a file or a folder to `target`. A file that is there is never missing in between.
    pub(crate) fn put(&mut self, staged: &Path, target: &Path) -> Result<(), Error> {
        let undo = if fs::symlink_metadata(target).is_ok_and(|found| found.is_file()) {
            let backup = self.next_backup();
            // Not every disk has hard links.
            let kept = fs::hard_link(target, &backup).or_else(|_| fs::copy(target, &backup).map(drop));
            kept.map_err(Error::io("replace", target))?;
            Undo::Rename { from: backup, to: target.to_owned() }
        } else {
            Undo::Rename { from: target.to_owned(), to: staged.to_owned() }
        };
        fs::rename(staged, target).map_err(Error::io("write", target))?;
        self.undo.push(undo);
        Ok(())
    }

    pub(super) fn remove_file(&mut self, file: &Path) -> Result<(), Error> {
        let backup = self.next_backup();
        fs::rename(file, &backup).map_err(Error::io("remove", file))?;
        self.undo.push(Undo::Rename { from: backup, to: file.to_owned() });
        Ok(())
    }

    /// Only one that is empty.
    pub(super) fn remove_folder(&mut self, folder: &Path) -> Result<(), Error> {
        fs::remove_dir(folder).map_err(Error::io("replace", folder))?;
        self.undo.push(Undo::CreateFolder(folder.to_owned()));
        Ok(())
    }

    /// Stops at a step that fails. The manifest, which changes first, then still lists the files of both sites.
    pub(crate) fn undo(&mut self) {
        let step = |undo| match undo {
            Undo::Rename { from, to } => fs::rename(from, to),
            Undo::CreateFolder(folder) => fs::create_dir(folder),
        };
        self.undo.drain(..).rev().try_for_each(step).ok();
    }

    fn next_backup(&self) -> PathBuf {
        self.backups.join(self.undo.len().to_string())
    }
}
