//! Where a site may be written.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::manifest;
use crate::site::Error;
use crate::wiki::{Config, holds_markdown};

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
    let is_inside =
        |name: &str| real.starts_with(fs::canonicalize(wiki.join(name)).unwrap_or_else(|_| wiki.join(name)));
    let content = Config::peek(&wiki).content;
    let is_among_pages = if content.is_empty() { has_pages(&real, &wiki) } else { is_inside(&content) };
    if wiki.join(&content).starts_with(&real) {
        Err(Error::refused(output, "it holds the wiki itself; give the site a folder of its own"))
    } else if is_among_pages {
        Err(Error::refused(output, "it is inside the folder of pages; give the site a folder of its own with `--out`"))
    } else if is_inside("templates") {
        Err(Error::refused(output, "it is inside `templates/`; give the site a folder of its own"))
    } else {
        Ok(real)
    }
}

/// Where the wiki's root is its folder of pages, a site may stand among them, but its files are then no pages.
fn has_pages(output: &Path, wiki: &Path) -> bool {
    let Ok(inside) = output.strip_prefix(wiki) else { return false };
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let mut names = fs::read_dir(output).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let is_site = inside.starts_with("site") || output.join(manifest::NAME).exists();
    !inside.iter().any(is_hidden)
        && if is_site { holds_markdown(output) } else { names.any(|name| !is_hidden(&name) && name != "CNAME") }
}
