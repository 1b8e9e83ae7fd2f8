//! Finds the page that a `[[link]]` names.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::LinkError;
use super::paths::Target;
use crate::wiki::Loaded;
use crate::wiki::path::file_name;

/// How many of a link's `#` signs may belong to the title, as in `[[C# notes#Casts]]`.
const MOST_NUMBER_SIGNS: usize = 4;

pub(super) struct Names<'w> {
    wiki: &'w Loaded,
    /// Made on first use, since many wikis link only by path.
    index: OnceLock<Index<'w>>,
}

/// The key is a game, or none for the whole wiki, and a folded name.
type Pages<'w> = FxHashMap<(Option<&'w str>, String), Vec<usize>>;

#[derive(Default)]
struct Index<'w> {
    titles: Pages<'w>,
    files: Pages<'w>,
    folders: FxHashMap<String, usize>,
}

impl<'w> Names<'w> {
    pub(super) fn new(wiki: &'w Loaded) -> Self {
        Self { wiki, index: OnceLock::new() }
    }

    /// The target, and the anchor as written.
    pub(super) fn find<'l>(&self, from: usize, written: &'l str) -> Result<(Target, &'l str), LinkError> {
        let splits =
            written.match_indices('#').take(MOST_NUMBER_SIGNS).map(|(at, _)| (&written[..at], &written[at + 1..]));
        for (name, anchor) in [(written, "")].into_iter().chain(splits) {
            let target = if name.trim().is_empty() { Some(Target::Page(from)) } else { self.named(from, name)? };
            if let Some(target) = target {
                return Ok((target, anchor.trim()));
            }
        }
        Err(LinkError::Unwritten)
    }

    fn named(&self, from: usize, name: &str) -> Result<Option<Target>, LinkError> {
        let index = self.index.get_or_init(|| Index::new(self.wiki));
        let (title, file) = (fold(name), fold_path(name));
        for game in [Some(self.wiki.pages[from].game.as_str()), None] {
            let pages = index.titles.get(&(game, title.clone())).or_else(|| index.files.get(&(game, file.clone())));
            match pages.map(Vec::as_slice) {
                Some(&[page]) => return Ok(Some(Target::Page(page))),
                Some(&[first, second, ..]) => return Err(LinkError::Ambiguous([first, second])),
                _ => {}
            }
        }
        Ok(index.folders.get(&file).map(|&folder| Target::Folder(folder)))
    }
}

impl<'w> Index<'w> {
    fn new(wiki: &'w Loaded) -> Self {
        let mut index = Self::default();
        for (number, page) in wiki.pages.iter().enumerate() {
            let add = |pages: &mut Pages<'w>, name: String| {
                for game in [Some(page.game.as_str()), None] {
                    let found = pages.entry((game, name.clone())).or_default();
                    if found.last() != Some(&number) {
                        found.push(number);
                    }
                }
            };
            add(&mut index.titles, fold(&page.title));
            let stem = page.path.rsplit_once('.').map_or("", |(stem, _)| stem);
            for path in [&page.path, stem].into_iter().chain(page.is_index().then(|| page.folder())) {
                add(&mut index.files, fold_path(file_name(path)));
                add(&mut index.files, fold_path(path));
                add(&mut index.files, fold_path(&format!("/{path}")));
            }
        }
        index.folders.extend(wiki.folders.iter().enumerate().map(|(number, folder)| (fold_path(folder), number)));
        index
    }
}

fn fold(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// File names stand in `-` or `_` for a space.
fn fold_path(path: &str) -> String {
    fold(&path.trim_end_matches('/').replace(['-', '_'], " "))
}
