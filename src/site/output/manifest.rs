//! The list of files that builds have written, which are the only ones that a build may replace.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use crate::site::Error;

pub(super) const NAME: &str = ".sourcedive-files.json";
const DEEPEST: usize = 256;

/// A manifest that is missing or damaged lists nothing. One that came with a pull request may
/// list anything, so each entry is checked.
pub(super) fn read(output: &Path) -> BTreeSet<String> {
    let path = output.join(NAME);
    let is_file = fs::symlink_metadata(&path).is_ok_and(|found| found.is_file());
    let bytes = if is_file { fs::read(&path).unwrap_or_default() } else { Vec::new() };
    let listed: Vec<String> = serde_json::from_slice(&bytes).unwrap_or_default();
    listed.into_iter().filter(|path| may_list(path)).collect()
}

pub(super) fn write<'a>(draft: &Path, files: impl Iterator<Item = &'a String>) -> Result<(), Error> {
    let text = format!("{:#}\n", files.map(String::as_str).collect::<serde_json::Value>());
    fs::write(draft, text).map_err(Error::io("write", draft))
}

/// Whether `path` stays inside the output and out of hidden folders such as `.git`.
pub(super) fn may_list(path: &str) -> bool {
    let is_plain = |name: &str| {
        (!name.starts_with('.') || name == ".well-known")
            && Path::new(name).components().eq([Component::Normal(name.as_ref())])
    };
    path == ".nojekyll" || (path.split('/').all(is_plain) && path.split('/').count() <= DEEPEST)
}

#[cfg(test)]
mod tests {
    use super::may_list;

    #[test]
    fn only_visible_paths_inside_the_output_are_listed() {
        for path in ["index.html", "a b/c.d.html", ".nojekyll"] {
            assert!(may_list(path), "{path}");
        }
        for path in ["", "/a", "a//b", "a/", "../a", "a/../../b", ".git/config", "a/.git/HEAD", "./a"] {
            assert!(!may_list(path), "{path}");
        }
    }
}
