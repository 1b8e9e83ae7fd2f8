//! Finding a wiki's files, without ever leaving the wiki.

use std::fs;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::decode::composed;
use super::files::Location;
use super::page::is_markdown;
use super::path::{file_name, within};
use super::{Config, word_lists};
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

pub(super) struct Found {
    /// From the wiki's root: `content/ivan/whips.md`.
    pub(super) path: String,
    /// Where to read the file, or why it cannot be read.
    pub(super) location: Result<Location, String>,
}

impl Found {
    /// Git cannot check out a repository on Windows while it holds a name that Windows forbids.
    pub(super) fn name_warning(&self, file: FileId) -> Option<Diagnostic> {
        let why = self.path.split('/').find_map(forbidden_on_windows)?;
        let message = format!("Windows forbids {why}, so contributors there cannot check out the wiki");
        Some(Diagnostic::warning(Span::new(file, 0..0), message).help("rename it"))
    }
}

/// Whether Windows keeps a file's name for a device.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ');
    match stem.as_bytes() {
        [port @ .., b'1'..=b'9'] => port.eq_ignore_ascii_case(b"COM") || port.eq_ignore_ascii_case(b"LPT"),
        _ => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].iter().any(|device| stem.eq_ignore_ascii_case(device)),
    }
}

fn forbidden_on_windows(name: &str) -> Option<String> {
    if let Some(sign) = name.chars().find(|&c| "<>:\"|?*".contains(c)) {
        Some(format!("`{sign}` in the name `{name}`"))
    } else if name.ends_with(['.', ' ']) {
        Some(format!("a dot or a space at the end of the name `{name}`"))
    } else {
        is_device_name(name).then(|| format!("the name `{name}`, which it keeps for a device"))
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
            || self.image_folders().iter().any(|folder| folder.split('/').next() == Some(name))
            || self.content.split('/').next() == Some(name)
            || self.content.is_empty() && !is_skipped(name) && name != "node_modules"
    }
}

/// Whether a folder has pages, apart from the files that a theme publishes as they are.
pub(crate) fn holds_markdown(folder: &Path) -> bool {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(is_skipped(&name) || entry.path().ends_with("special/theme"))
    };
    let entries = WalkDir::new(folder).into_iter().filter_entry(is_searched).flatten();
    entries.map(|entry| extension(&entry.file_name().to_string_lossy())).any(|it| it == "md" || it == "markdown")
}

/// Whether a file at this path from the wiki's root is the theme's, though it may lie among the pages.
pub(super) fn is_of_theme(path: &str, config: &Config) -> bool {
    path.strip_prefix("templates/")
        .is_some_and(|path| !config.content.is_empty() || path.starts_with("static/") || is_theme_text(path))
}

pub(super) fn is_theme_text(path: &str) -> bool {
    matches!(extension(path).as_str(), "html" | "xml" | "css" | "js") || word_lists::tag_of(path).is_some()
}

/// The file `name`, or all files in the folder `name`, in the order of their paths. `root` is canonical, and an empty
/// name is its own.
pub(super) fn find(root: &Path, name: &str, config: &Config) -> Vec<Found> {
    let mut walk = Walk { root, config, found: Vec::new(), links: 0 };
    let names = fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let names = names.map(|name| composed(name.to_string_lossy().into_owned()));
    let namesakes: Vec<_> = names.filter(|other| other.eq_ignore_ascii_case(name)).collect();
    if name.is_empty() {
        walk.descend(root, "", &[]);
    } else if name.contains('/') || namesakes.iter().any(|other| other == name) {
        walk.follow(&root.join(name), name.to_owned(), &[]);
    } else if let Some(other) = namesakes.into_iter().min() {
        // Windows and macOS would find it, so the site would differ from one machine to the next. But a vault's
        // `Templates/` holds notes, and no theme.
        let is_theme = |found: Found| is_theme_text(&found.path) || found.path.contains("/static/");
        let is_meant = name != "templates" || {
            let files = find(root, &other, config);
            !files.iter().any(|found| is_markdown(&found.path)) && files.into_iter().any(is_theme)
        };
        if is_meant {
            walk.refuse(other, format!("rename this to `{name}`, in lower case"));
        }
    }
    walk.sorted()
}

struct Walk<'a> {
    root: &'a Path,
    config: &'a Config,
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
        // The paths of the folders around the entry at hand.
        let mut folders = vec![prefix.to_owned()];
        let mut entries =
            WalkDir::new(start).sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str())).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    self.refuse(folders[folders.len() - 1].clone(), format!("cannot read this folder: {reason}"));
                    continue;
                }
            };
            folders.truncate(entry.depth().max(1));
            let (name, kind) = (composed(entry.file_name().to_string_lossy().into_owned()), entry.file_type());
            let path = if entry.depth() == 0 { prefix.to_owned() } else { within(&folders[entry.depth() - 1], &name) };
            let is_wanted = entry.depth() == 0 || self.wants(&entry, &path);
            if kind.is_dir() && !is_wanted {
                entries.skip_current_dir();
            } else if kind.is_dir() && entry.depth() > 0 {
                folders.push(path.clone());
            }
            if kind.is_dir() || !is_wanted {
                continue;
            }
            if path.contains(|c: char| c.is_control() || c == '\\' || c == '\u{fffd}') {
                self.refuse(path, "a file's name must be UTF-8, without backslashes or control characters");
            } else if kind.is_symlink() {
                self.follow(entry.path(), path, &[through, entry.path().parent().as_slice()].concat());
            } else if kind.is_file() {
                self.found.push(Found { path, location: Ok(Location::Disk(entry.into_path())) });
            } else {
                self.refuse(path, "this is neither a file nor a folder");
            }
        }
    }

    /// `path` is from the wiki's root.
    fn wants(&self, entry: &DirEntry, path: &str) -> bool {
        let is_folder = entry.file_type().is_dir() || entry.path_is_symlink() && entry.path().is_dir();
        // Where the root is the folder of pages, other things stand among them.
        let is_beside_pages = || match path {
            "sourcedive.toml" | "node_modules" => true,
            _ if is_folder && entry.path().join(MANIFEST).exists() => true,
            _ => path == "site" && !holds_markdown(entry.path()),
        };
        let is_excluded = |inside| self.config.exclude.matches(inside, is_folder);
        let is_of_theme = || is_of_theme(path, self.config) || is_folder && path.split('/').next() == Some("templates");
        !(is_skipped(file_name(path))
            || self.config.content.is_empty() && is_beside_pages()
            || self.config.within_content(path).is_some_and(is_excluded) && !is_of_theme())
    }

    fn refuse(&mut self, path: String, reason: impl Into<String>) {
        self.found.push(Found { path, location: Err(reason.into()) });
    }
}
