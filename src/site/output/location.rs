//! Where a site may be written.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use crate::site::Error;

/// The real path of `output`, unless writing there would mix the site with the wiki's own files.
pub(in crate::site) fn resolve(wiki: &Path, output: &Path) -> Result<PathBuf, Error> {
    let wiki = fs::canonicalize(wiki).map_err(Error::io("read", wiki))?;
    let mut real = PathBuf::new();
    for component in std::path::absolute(output).map_err(Error::io("write", output))?.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        let in_wiki = real.starts_with(&wiki);
        real.push(component);
        // Anyone who can change the wiki could point such a link at any folder.
        if in_wiki && real.is_symlink() {
            return Err(Error::refused(output, "it is a symbolic link in the wiki; name the folder that it leads to"));
        }
        match fs::canonicalize(&real) {
            _ if matches!(component, Component::Prefix(_)) => {}
            Ok(canonical) => real = canonical,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(Error::io("write", output)(error)),
        }
    }
    let is_inside = |name| real.starts_with(fs::canonicalize(wiki.join(name)).unwrap_or_else(|_| wiki.join(name)));
    if wiki.starts_with(&real) {
        Err(Error::refused(output, "it holds the wiki itself; give the site a folder of its own"))
    } else if is_inside("content") {
        Err(Error::refused(output, "it is inside `content/`; give the site a folder of its own"))
    } else if is_inside("templates") {
        Err(Error::refused(output, "it is inside `templates/`; give the site a folder of its own"))
    } else {
        Ok(real)
    }
}
