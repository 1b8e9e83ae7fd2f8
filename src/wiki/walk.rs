//! Finding and reading a wiki's files, without ever leaving the wiki.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::decode::composed;
use super::{Asset, Config, Dialect};
use crate::diagnostic::{Diagnostic, FileId, Span};

pub(super) const LARGEST_TEXT: u64 = 16 << 20;
/// GitHub refuses a larger file.
pub(super) const LARGEST_ASSET: u64 = 100 << 20;
/// Links to folders that hold more such links multiply without forming a loop.
const MOST_LINKS: usize = 10_000;

/// The one hidden folder that readers ask for, as in `/.well-known/security.txt`.
pub(crate) const WELL_KNOWN: &str = ".well-known";
/// Lists the files that builds have written, and so marks a folder as a site.
pub(crate) const MANIFEST: &str = ".sourcedive-files.json";
/// What stands beside the pages where the wiki's root is their folder.
const NOT_CONTENT: [&str; 4] = ["sourcedive.toml", "templates", "site", "node_modules"];

pub(super) struct Found {
    /// From the wiki's root: `content/ivan/whips.md`.
    pub(super) path: String,
    /// Where to read the file, or why it cannot be read.
    pub(super) location: Result<PathBuf, String>,
}

impl Found {
    /// Git cannot check out a repository on Windows while it holds a name that Windows forbids.
    pub(super) fn name_warning(&self, file: FileId) -> Option<Diagnostic> {
        let why = self.path.split('/').find_map(forbidden_on_windows)?;
        let message = format!("Windows forbids {why}, so contributors there cannot check out the wiki");
        Some(Diagnostic::warning(Span::new(file, 0..0), message).help("rename it"))
    }
}

fn forbidden_on_windows(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ');
    let is_device = match stem.as_bytes() {
        [port @ .., b'1'..=b'9'] => port.eq_ignore_ascii_case(b"COM") || port.eq_ignore_ascii_case(b"LPT"),
        _ => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].iter().any(|device| stem.eq_ignore_ascii_case(device)),
    };
    if let Some(sign) = name.chars().find(|&c| "<>:\"|?*".contains(c)) {
        Some(format!("`{sign}` in the name `{name}`"))
    } else if name.ends_with(['.', ' ']) {
        Some(format!("a dot or a space at the end of the name `{name}`"))
    } else {
        is_device.then(|| format!("the name `{name}`, which it keeps for a device"))
    }
}

/// Whether a file or folder is hidden, or was left by an editor or a file manager.
pub(crate) fn is_skipped(name: &str) -> bool {
    is_hidden(name)
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.starts_with('#') && name.ends_with('#')
        || matches!(extension(name).as_str(), "swp" | "bak" | "orig")
        || ["Thumbs.db", "desktop.ini", "__MACOSX"].iter().any(|litter| name.eq_ignore_ascii_case(litter))
}

pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != WELL_KNOWN
}

/// In lower case, without the dot.
pub(super) fn extension(path: &str) -> String {
    Path::new(path).extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase()).unwrap_or_default()
}

impl Config {
    /// Whether a build may read the file or folder that has this name at the wiki's root.
    pub(crate) fn reads(&self, name: &str) -> bool {
        ["sourcedive.toml", "templates"].contains(&name)
            || self.dialect == Dialect::Docusaurus && name == "static"
            || self.content.split('/').next() == Some(name)
            || self.content.is_empty() && !is_skipped(name) && !NOT_CONTENT.contains(&name)
    }
}

/// All files in the folder of pages, in the order of their paths. `root` is canonical.
pub(super) fn content(root: &Path, config: &Config) -> Vec<Found> {
    if !config.content.is_empty() {
        return find(root, &config.content);
    }
    let mut walk = Walk { root, found: Vec::new(), links: 0 };
    walk.descend(root, "", &[]);
    walk.sorted()
}

/// The file `name`, or all files in the folder `name`, in the order of their paths. `root` is canonical.
pub(super) fn find(root: &Path, name: &str) -> Vec<Found> {
    let start = root.join(name);
    if start.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound) {
        // Windows and macOS would find it, so the site would differ from one machine to the next.
        let names = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let miscased = names.filter(|other| other.eq_ignore_ascii_case(name)).min();
        let location = Err(format!("rename this to `{name}`, in lower case"));
        return Vec::from_iter(miscased.map(|other| Found { path: other.to_string_lossy().into_owned(), location }));
    }
    let mut walk = Walk { root, found: Vec::new(), links: 0 };
    walk.follow(&start, name.to_owned(), &[]);
    walk.sorted()
}

struct Walk<'a> {
    root: &'a Path,
    found: Vec<Found>,
    links: usize,
}

impl Walk<'_> {
    fn sorted(mut self) -> Vec<Found> {
        self.found.sort_by(|a, b| a.path.cmp(&b.path));
        self.found
    }

    /// `through` has the folders whose links led here.
    fn follow(&mut self, link: &Path, path: String, through: &[&Path]) {
        self.links += 1;
        if self.links > MOST_LINKS {
            if self.links == MOST_LINKS + 1 {
                self.refuse(path, format!("the wiki has more than {MOST_LINKS} symbolic links"));
            }
            return;
        }
        let target = match fs::canonicalize(link) {
            Ok(target) => target,
            Err(error) => return self.refuse(path, format!("cannot follow this symbolic link: {error}")),
        };
        let Ok(inside) = target.strip_prefix(self.root) else {
            return self.refuse(path, "this symbolic link leaves the wiki");
        };
        // A checkout's `.git/config` can hold a token, and `.env` worse.
        if inside.iter().any(|name| is_hidden(&name.to_string_lossy())) {
            self.refuse(path, "this symbolic link leads to a hidden file, which is no part of the wiki");
        } else if through.iter().any(|folder| folder.starts_with(&target)) {
            self.refuse(path, "this symbolic link leads to a folder that holds it");
        } else {
            self.descend(&target, &path, through);
        }
    }

    fn descend(&mut self, start: &Path, prefix: &str, through: &[&Path]) {
        let shown = |location: &Path| {
            let names = location.strip_prefix(start).into_iter().flatten();
            names.fold(prefix.to_owned(), |mut path, name| {
                path.extend((!path.is_empty()).then_some('/'));
                path.push_str(&composed(name.to_string_lossy().into_owned()));
                path
            })
        };
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_site = || entry.file_type().is_dir() && entry.path().join(MANIFEST).exists();
            let is_beside_pages = || entry.depth() == 1 && NOT_CONTENT.contains(&&*name) || is_site();
            entry.depth() == 0 || !(is_skipped(&name) || prefix.is_empty() && is_beside_pages())
        };
        for entry in WalkDir::new(start).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    self.refuse(shown(error.path().unwrap_or(start)), format!("cannot read this folder: {reason}"));
                    continue;
                }
            };
            let (path, kind) = (shown(entry.path()), entry.file_type());
            if kind.is_dir() {
                continue;
            }
            if path.contains(|c: char| c.is_control() || c == '\\' || c == '\u{fffd}') {
                self.refuse(path, "a file's name must be UTF-8, without backslashes or control characters");
            } else if kind.is_symlink() {
                self.follow(entry.path(), path, &[through, entry.path().parent().as_slice()].concat());
            } else if kind.is_file() {
                self.found.push(Found { path, location: Ok(entry.into_path()) });
            } else {
                self.refuse(path, "this is neither a file nor a folder");
            }
        }
    }

    fn refuse(&mut self, path: String, reason: impl Into<String>) {
        self.found.push(Found { path, location: Err(reason.into()) });
    }
}

/// Checks that a file can be published, without reading a large one.
pub(super) fn open(location: &Path, limit: u64, span: Span) -> Result<(), Diagnostic> {
    read_start(location, limit, Asset::TELLING_BYTES, span).map(drop)
}

pub(super) fn read(location: &Path, limit: u64, span: Span) -> Result<Vec<u8>, Diagnostic> {
    read_start(location, limit, limit, span)
}

/// The first `wanted` bytes of a file that is no larger than `limit`.
fn read_start(location: &Path, limit: u64, wanted: u64, span: Span) -> Result<Vec<u8>, Diagnostic> {
    let file = File::open(location).map_err(|error| unreadable(span, &error))?;
    let size = file.metadata().map_err(|error| unreadable(span, &error))?.len();
    if size > limit {
        return Err(Diagnostic::error(span, format!("this file is larger than the limit of {} MiB", limit >> 20)));
    }
    let mut bytes = Vec::with_capacity(size.min(wanted) as usize);
    file.take(size.min(wanted)).read_to_end(&mut bytes).map_err(|error| unreadable(span, &error))?;
    if Asset::is_lfs_pointer(&bytes) {
        return Err(Diagnostic::error(span, "this is a Git LFS pointer, and not the file that it stands for")
            .help("run `git lfs pull`, or in a workflow give actions/checkout `lfs: true`"));
    }
    Ok(bytes)
}

fn unreadable(span: Span, error: &io::Error) -> Diagnostic {
    Diagnostic::error(span, format!("cannot read this file: {error}"))
}
