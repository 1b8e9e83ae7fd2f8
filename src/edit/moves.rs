//! Which files a `move` takes where, and whether it may.

use std::path::Path;

use walkdir::WalkDir;

use super::Refusal;
use super::disk::on_disk;
use crate::diagnostic::{abridge, did_you_mean};
use crate::formula::identifier;
use crate::wiki::decode::composed;
use crate::wiki::path::{below, file_name, normal, stem, within};
use crate::wiki::{Loaded, is_markdown, is_skipped};

/// Paths are under `content/`.
pub(super) struct FileMoves {
    /// The file or folder that was named, and then its translations or its table's versions.
    pub(super) all: Vec<(String, String)>,
    /// The first of them without its language, as addresses have it.
    shared: (String, String),
}

impl FileMoves {
    /// `wiki` has the drafts too. A `to` that ends in `/`, or is `.`, is the folder to move into.
    pub(super) fn new(wiki: &Loaded, from: &str, to: &str) -> Result<Self, Refusal> {
        let (is_into, from, to) = (to.ends_with(std::path::is_separator), clean(from)?, clean(to)?);
        let to = if is_into || to.is_empty() { within(&to, file_name(&from)) } else { to };
        let paths = wiki.files.iter().map(|file| &*file.path).chain(wiki.assets.iter().map(|asset| &*asset.path));
        let (paths, config) = (Vec::from_iter(paths), &wiki.config);
        let on_disk = |path: &str| on_disk(&wiki.root, &config.content_path(path));
        let (is_read, exists) = (paths.iter().any(|path| below(path, &from).is_some()), on_disk(&from).exists());
        if exists && !is_read {
            let message = format!("`{}` is no page, and no file that a page may use", config.content_path(&from));
            return Err(Refusal::new(message).help("check its letter case, and whether `exclude` names it"));
        } else if !is_read || !exists {
            let inner = config.within_content(&from).filter(|inner| *inner != from && on_disk(inner).exists());
            let help = inner.map(|inner| format!("paths start in the folder of pages, so write `{inner}`"));
            let help = help.or_else(|| did_you_mean(&from, paths.iter().copied()));
            let help = help.unwrap_or_else(|| "give a path from the folder of pages, as in `moss/whips.md`".to_owned());
            return Err(Refusal::new(format!("the wiki has no `{}`", abridge(&config.content_path(&from)))).help(help));
        }
        let is_folder = !paths.contains(&&*from);
        let extension = |path: &str| path[stem(path).len()..].to_lowercase();
        if to.split('/').any(|name| name.is_empty() || is_skipped(name)) {
            let help = "name a file or a folder that is not hidden, or end with `/` to move into a folder";
            return Err(Refusal::new(format!("a build would not read `{}`", abridge(&to))).help(help));
        } else if below(&to, &from).is_some_and(|rest| !rest.is_empty()) {
            return Err(Refusal::new(format!("`{from}` cannot move into itself")));
        } else if !is_folder && extension(&from) != extension(&to) && !(is_markdown(&from) && is_markdown(&to)) {
            let help = format!("write `{}{}`, or end with `/` to move into a folder", stem(&to), extension(&from));
            return Err(Refusal::new(format!("`{to}` is not the same kind of file as `{from}`")).help(help));
        }

        let shared = |path: &str| match is_folder {
            true => config.languages.split(&format!("{path}/")).1.trim_end_matches('/').to_owned(),
            false => config.languages.split(path).1.into_owned(),
        };
        let mut moves = Self { shared: (shared(&from), shared(&to)), all: vec![(from, to)] };
        if is_folder && config.games.contains_key(&identifier(&moves.shared.0)) {
            return Err(Refusal::new(format!("`{}` is a game with versions in sourcedive.toml", moves.all[0].0))
                .help("take its `[games.NAME]` table out first, and put it back under the new name"));
        }
        let mut companions = Vec::from_iter(paths.iter().filter_map(|path| moves.companion(wiki, path, is_folder)));
        companions.sort();
        companions.dedup();
        moves.all.append(&mut companions);
        for (from, to) in &moves.all {
            // Letter case tells no names apart on Windows and macOS, where a page may still change its own.
            let is_alike = |path: &&str| path.eq_ignore_ascii_case(to) && path != from;
            let exists = on_disk(to).symlink_metadata().is_ok() && (from == to || !from.eq_ignore_ascii_case(to));
            if exists || paths.iter().any(is_alike) {
                let refusal = Refusal::new(format!("`{}` exists already", config.content_path(to)));
                return Err(refusal.help("choose another name, or end with `/` to move into a folder"));
            }
        }
        let shared_stem = |path: &str| stem(&config.languages.split(&moves.path(path)).1).to_owned();
        for (file, original) in wiki.files.iter().map(|file| (file, wiki.file(file.original))) {
            if shared_stem(&file.path) != shared_stem(&original.path) {
                return Err(Refusal::new(format!("`{}` would lose its original", file.path))
                    .help(format!("move `{}`, and its translations follow", original.path)));
            }
        }
        let top = moves.shared.1.split('/').next().and_then(|top| top.split_once('@'));
        if top.is_some_and(|(game, _)| config.games.contains_key(&identifier(game))) {
            return Err(Refusal::new(format!("`{}` is kept for the addresses of a game's versions", moves.shared.1)));
        }
        moves.check_disk(wiki, &on_disk(""))?;
        Ok(moves)
    }

    /// Where something at `path` is afterwards.
    pub(super) fn path(&self, path: &str) -> String {
        self.all.iter().find_map(|(from, to)| Some([to, below(path, from)?].concat())).unwrap_or_else(|| path.into())
    }

    /// The same for a path that has no language.
    pub(super) fn shared_path(&self, path: &str) -> String {
        below(path, &self.shared.0).map_or_else(|| self.path(path), |rest| [&self.shared.1, rest].concat())
    }

    /// What must move along for the sake of the file at `path`.
    fn companion(&self, wiki: &Loaded, path: &str, is_folder: bool) -> Option<(String, String)> {
        let ((from, to), languages) = (&self.all[0], &wiki.config.languages);
        if let Some(version) = path.strip_prefix(stem(from)).filter(|rest| rest.starts_with('@') && !is_folder) {
            let is_table = |file| wiki.config.content_path(path) == wiki.sources.path(file);
            let is_version = wiki.tables.iter().any(|table| table.since.is_some() && is_table(table.span.file));
            return is_version.then(|| (path.to_owned(), [stem(to), version].concat()));
        }
        let ((language, shared), (old, new)) = (languages.split(path), &self.shared);
        let is_original = languages.split(&format!("{from}{}", if is_folder { "/" } else { "" })).0.is_original();
        if !is_original || language.is_original() || below(path, from).is_some() {
            return None;
        }
        match path.strip_suffix(&*shared) {
            Some(top) if is_folder => below(&shared, old).map(|_| ([top, old].concat(), [top, new].concat())),
            _ if is_folder || !is_markdown(path) || stem(&shared) != stem(old) => None,
            Some(top) => Some((path.to_owned(), [top, stem(new), &path[stem(path).len()..]].concat())),
            None => Some((path.to_owned(), [stem(new), &path[stem(&shared).len()..]].concat())),
        }
    }

    /// Looks at the files that a build leaves out too, since the patterns that keep them private name their places.
    fn check_disk(&self, wiki: &Loaded, content: &Path) -> Result<(), Refusal> {
        let (config, content) = (&wiki.config, content.canonicalize().unwrap_or_else(|_| content.to_owned()));
        let inside = |path: &Path| {
            let names = path.strip_prefix(&content).ok()?.iter().map(|name| name.to_string_lossy());
            Some(composed(Vec::from_iter(names).join("/")))
        };
        let is_read =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_skipped(&entry.file_name().to_string_lossy());
        for entry in WalkDir::new(&content).sort_by_file_name().into_iter().filter_entry(is_read).flatten() {
            let Some(path) = inside(entry.path()).filter(|_| !entry.file_type().is_dir()) else { continue };
            if entry.path_is_symlink() {
                let target = entry.path().canonicalize().ok().and_then(|target| inside(&target));
                let ends = self.all.iter().flat_map(|(from, to)| [from, to]);
                let is_touched =
                    |path: &String| ends.clone().any(|end| below(path, end).or(below(end, path)).is_some());
                if is_touched(&path) || target.as_ref().is_some_and(is_touched) {
                    return Err(Refusal::new(format!("the symbolic link `{path}` has a part in this move"))
                        .help("replace it with a plain file or folder first"));
                }
            }
            let moved = self.path(&path);
            for (key, patterns) in [("exclude", &config.exclude), ("copy", &config.copy)] {
                let counts = key == "exclude" || !is_markdown(&path);
                if counts && moved != path && patterns.matches(&path, false) != patterns.matches(&moved, false) {
                    return Err(Refusal::new(format!(
                        "`{key}` in sourcedive.toml names only one of `{path}` and `{moved}`"
                    ))
                    .help("make its patterns name both or neither first, so that the same files are published"));
                }
            }
        }
        Ok(())
    }
}

fn clean(written: &str) -> Result<String, Refusal> {
    let path = composed(written.replace(std::path::MAIN_SEPARATOR, "/"));
    normal(&path).ok_or_else(|| Refusal::new(format!("`{}` lies outside the folder of pages", abridge(written))))
}
