//! Writes all edits or none: each new file is made beside the wiki, and then all are renamed into place.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Edits, FileEdit, bytes};
use crate::site::{Error, Journal};
use crate::wiki::decode::{composed, encoding_of};

impl Edits {
    /// `root` is the wiki's folder. After an error, every file is as it was.
    pub(crate) fn write(&self, root: &Path) -> Result<(), Error> {
        let mut contents = BTreeMap::new();
        for (path, edit) in &self.files {
            let (file, bytes) = new_bytes(root, path, edit)?;
            if contents.insert(file.clone(), bytes.clone()).is_some_and(|other| other != bytes) {
                return Err(Error::refused(&file, "symbolic links give it two names, which need different edits"));
            }
        }
        let staging = tempfile::Builder::new().prefix(".sourcedive-").tempdir_in(root);
        let staging = staging.map_err(Error::io("write to", root))?;
        let mut journal = Journal::new(staging.path().to_owned());
        self.put(root, &contents, staging.path(), &mut journal).inspect_err(|_| journal.undo())?;
        // Git keeps no empty folder either.
        for (from, _) in &self.moves {
            let folders = from.rmatch_indices('/').map(|(end, _)| on_disk(root, &from[..end]));
            folders.into_iter().try_for_each(fs::remove_dir).ok();
        }
        Ok(())
    }

    fn put(
        &self,
        root: &Path,
        contents: &BTreeMap<PathBuf, Vec<u8>>,
        staging: &Path,
        journal: &mut Journal,
    ) -> Result<(), Error> {
        let mut names = (0..).map(|number| staging.join(format!("new-{number}")));
        let staged: Vec<_> = contents.iter().zip(&mut names).collect();
        for ((file, bytes), new) in &staged {
            fs::write(new, bytes).map_err(Error::io("write", file))?;
            if let Ok(old) = fs::metadata(file) {
                fs::set_permissions(new, old.permissions()).map_err(Error::io("write", file))?;
            }
        }
        staged.iter().try_for_each(|((file, _), new)| journal.put(new, file))?;
        for (from, to) in &self.moves {
            let (from, to) = (on_disk(root, from), on_disk(root, to));
            // Where letter case tells no names apart, a file may take its own name in another case.
            if to.symlink_metadata().is_ok() && to.canonicalize().ok() != from.canonicalize().ok() {
                return Err(Error::refused(&to, "it exists already"));
            }
            let missing: Vec<_> = to.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
            for (folder, new) in missing.into_iter().rev().zip(&mut names) {
                fs::create_dir(&new).map_err(Error::io("create", folder))?;
                journal.put(&new, folder)?;
            }
            journal.put(&from, &to)?;
        }
        Ok(())
    }
}

/// With the file that they belong in, which a symbolic link may lead to.
fn new_bytes(root: &Path, path: &str, edit: &FileEdit) -> Result<(PathBuf, Vec<u8>), Error> {
    let file = on_disk(root, path);
    if edit.read.is_none() {
        let is_free = file.symlink_metadata().is_err();
        return if is_free {
            Ok((file, edit.edited().into()))
        } else {
            Err(Error::refused(&file, "it exists already"))
        };
    }
    let saved = fs::read(&file).map_err(Error::io("read", &file))?;
    let bytes = bytes::edited(path, &saved, edit).map_err(|reason| Error::refused(&file, reason))?;
    Ok((file.canonicalize().map_err(Error::io("read", &file))?, bytes))
}

/// With its own line endings and accents, as an editor shows it.
pub(crate) fn saved_text(root: &Path, path: &str) -> Option<String> {
    let bytes = fs::read(on_disk(root, path)).ok()?;
    Some(encoding_of(path, &bytes).decode(&bytes).0.into_owned())
}

/// A wiki's paths have composed accents, and the disk's names may not.
pub(crate) fn on_disk(root: &Path, path: &str) -> PathBuf {
    path.split('/').fold(root.to_owned(), |folder, name| {
        let listed = (!name.is_ascii()).then(|| fs::read_dir(&folder).ok()).flatten().into_iter().flatten().flatten();
        let found = listed.into_iter().find(|entry| composed(entry.file_name().to_string_lossy().into()) == name);
        found.map_or_else(|| folder.join(name), |entry| entry.path())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Sources, Span};

    /// Of the first letter of `a.md` and of `e\u{301}/b.md`.
    fn two_edits(root: &Path) -> Edits {
        let (mut sources, mut edits) = (Sources::default(), Edits::default());
        fs::create_dir(root.join("e\u{301}")).unwrap();
        for (saved, path) in [("a.md", "a.md"), ("e\u{301}/b.md", "é/b.md")] {
            fs::write(root.join(saved), "old").unwrap();
            let file = sources.add(path, "old");
            edits.replace(&sources, Span::new(file, 0..1), "bo");
        }
        edits
    }

    fn listing(root: &Path) -> Vec<String> {
        let entries = walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().flatten();
        let line = |path: &Path| {
            format!("{} {}", path.strip_prefix(root).unwrap().display(), fs::read_to_string(path).unwrap_or_default())
        };
        entries.map(|entry| line(entry.path()).replace('\\', "/")).collect()
    }

    #[test]
    fn files_are_edited_and_moved_together() {
        let root = tempfile::tempdir().unwrap();
        let edits = Edits { moves: vec![("é/b.md".into(), "x/y/c.md".into())], ..two_edits(root.path()) };
        edits.write(root.path()).unwrap();
        assert_eq!(listing(root.path()), ["a.md bold", "x ", "x/y ", "x/y/c.md bold"]);
    }

    #[test]
    fn a_last_step_that_fails_undoes_all_others() {
        let root = tempfile::tempdir().unwrap();
        let moves = vec![("é/b.md".into(), "x/y/c.md".into()), ("é".into(), "a.md".into())];
        let edits = Edits { moves, ..two_edits(root.path()) };
        let before = listing(root.path());
        assert!(matches!(edits.write(root.path()), Err(Error::Refused { .. })));
        assert_eq!(listing(root.path()), before);
    }

    #[test]
    #[cfg(unix)]
    fn a_file_keeps_its_permissions() {
        use std::os::unix::fs::PermissionsExt;
        let root = tempfile::tempdir().unwrap();
        let (edits, file) = (two_edits(root.path()), root.path().join("a.md"));
        fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
        edits.write(root.path()).unwrap();
        assert_eq!(fs::metadata(file).unwrap().permissions().mode() & 0o777, 0o440);
    }
}
