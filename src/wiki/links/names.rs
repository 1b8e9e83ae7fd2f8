//! Finds the page that a `[[link]]` names.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Found, LinkError, Origin};
use crate::wiki::Dialect;
use crate::wiki::path::{file_name, folder_of, stem};
use crate::wiki::routes::{FolderId, Page, PageId, Routes, Target};

/// How many of a link's `#` signs may belong to the title, as in `[[C# notes#Casts]]`.
const MOST_NUMBER_SIGNS: usize = 4;

/// Each index is made on first use, since many wikis link only by path.
pub(super) struct Names<'w> {
    routes: &'w Routes,
    dialect: Dialect,
    titles: OnceLock<Index>,
    /// By the last part of each path that names a page.
    files: OnceLock<Index>,
    aliases: OnceLock<Index>,
    folders: OnceLock<FxHashMap<String, FolderId>>,
}

/// The pages of every version and language, by a folded name.
type Index = FxHashMap<String, Pages>;
type Pages = SmallVec<[PageId; 2]>;

impl<'w> Names<'w> {
    pub(super) fn new(dialect: Dialect, routes: &'w Routes) -> Self {
        let (titles, files, aliases, folders) = Default::default();
        Self { routes, dialect, titles, files, aliases, folders }
    }

    pub(super) fn find(&self, origin: Origin, written: &str) -> Result<Found, LinkError> {
        let splits =
            written.match_indices('#').take(MOST_NUMBER_SIGNS).map(|(at, _)| (&written[..at], &written[at + 1..]));
        for (name, anchor) in [(written, "")].into_iter().chain(splits) {
            let own = || Some(Found::new(Target::Page(origin.own)));
            if let Some(found) = if name.trim().is_empty() { own() } else { self.named(origin, name)? } {
                return Ok(Found { anchor: anchor.trim().to_owned(), ..found });
            }
        }
        Err(LinkError::Unwritten)
    }

    fn named(&self, origin: Origin, name: &str) -> Result<Option<Found>, LinkError> {
        let (title, path) = (fold(name), fold_path(name));
        let titles = self.titles.get_or_init(|| self.index(|page| [fold(&page.title)]));
        let (titled, filed) = (self.seen(origin, titles.get(&title)), self.filed(origin, &path));
        let in_game = |pages: &Pages| -> Pages {
            pages.iter().copied().filter(|&page| self.routes[page].file.game == origin.file.game).collect()
        };
        // Each choice comes with the pages that it passes over, where a reader of the link could doubt it.
        let (game_titled, game_filed, none) = (in_game(&titled), in_game(&filed), Pages::new());
        let choices = match self.dialect {
            Dialect::Plain => [(&game_titled, &game_filed), (&game_filed, &none), (&titled, &filed), (&filed, &none)],
            Dialect::Obsidian | Dialect::GithubWiki | Dialect::Docusaurus | Dialect::Starlight | Dialect::MkDocs => {
                [(&game_filed, &none), (&filed, &none), (&game_titled, &none), (&titled, &none)]
            }
        };
        if let Some((pages, passed)) = choices.into_iter().find(|(pages, _)| !pages.is_empty()) {
            let found = self.choose(origin, pages, (&title, &path))?;
            let other = passed.first().filter(|_| !passed.contains(&pages[0]));
            let doubt = other.map(|&filed| LinkError::TitleAndFile { titled: pages[0], filed });
            return Ok(Some(Found { doubt: found.doubt.or(doubt), ..found }));
        }
        if let Some(target) = self.folder(origin, &path) {
            return Ok(Some(Found::new(target)));
        }
        let aliases =
            self.aliases.get_or_init(|| self.index(|page| page.aliases.iter().map(|alias| fold(&alias.name))));
        let aliased = self.seen(origin, aliases.get(&title));
        // A title in a third language comes last, so that translating a page changes no link of the others.
        let foreign = self.counterparts(origin, titles.get(&title).into_iter().flatten());
        let pages = [in_game(&aliased), aliased, in_game(&foreign), foreign].into_iter().find(|it| !it.is_empty());
        pages.map(|pages| self.choose(origin, &pages, (&title, &path))).transpose()
    }

    /// `pages` is not empty. Other tools take the nearest of several, so their dialects do too.
    fn choose(&self, origin: Origin, pages: &[PageId], (title, path): (&str, &str)) -> Result<Found, LinkError> {
        // One page's title may be that of another's original, and the reader sees the first.
        let is_translated =
            |page: &PageId| !self.routes[*page].language().is_original() && fold(&self.routes[*page].title) == title;
        let translated = Pages::from_iter(pages.iter().copied().filter(is_translated));
        let pages = if translated.is_empty() { pages } else { &translated };
        let &[first, second, ..] = pages else { return Ok(Found::new(Target::Page(pages[0]))) };
        if self.dialect == Dialect::Plain {
            return Err(LinkError::Ambiguous { pages: [first, second], is_guessed: false });
        }
        let beside = pages.iter().find(|&&page| self.routes[page].folder() == folder_of(&origin.file.shared_path));
        let exact = || pages.iter().find(|&&page| fold_path(stem(&self.routes[page].path)) == path);
        Ok(match beside.or_else(exact) {
            Some(&page) => Found::new(Target::Page(page)),
            None => {
                let doubt = Some(LinkError::Ambiguous { pages: [first, second], is_guessed: true });
                Found { doubt, ..Found::new(Target::Page(first)) }
            }
        })
    }

    /// The pages that a folded file name or path names.
    fn filed(&self, origin: Origin, path: &str) -> Pages {
        let files = self.files.get_or_init(|| self.index(|page| paths(page).map(|path| fold_path(file_name(path)))));
        let mut pages = self.seen(origin, files.get(file_name(path)));
        if path.contains('/') {
            let fits = |own: String| {
                own == path.trim_start_matches('/')
                    || self.dialect == Dialect::Obsidian
                        && own.strip_suffix(path).is_some_and(|rest| rest.ends_with('/'))
            };
            pages.retain(|page| paths(&self.routes[*page]).map(fold_path).any(fits));
        }
        pages
    }

    fn folder(&self, origin: Origin, path: &str) -> Option<Target> {
        let generated = self.routes.folders().iter().filter(|folder| folder.index.is_none());
        let folders =
            self.folders.get_or_init(|| generated.map(|folder| (fold_path(&folder.path), folder.id)).collect());
        self.routes.as_read(Target::Folder(*folders.get(path)?), origin.page.version.as_deref(), origin.language)
    }

    /// Those that are named so in the reader's language, or in the original's.
    fn seen(&self, origin: Origin, pages: Option<&Pages>) -> Pages {
        let is_read = |page: &&PageId| [0, origin.language.number].contains(&self.routes[**page].language().number);
        self.counterparts(origin, pages.into_iter().flatten().filter(is_read))
    }

    /// Each page once, as the reader gets it. Its languages stand side by side in an index.
    fn counterparts<'p>(&self, origin: Origin, pages: impl Iterator<Item = &'p PageId>) -> Pages {
        let pages = pages.filter(|&&page| self.routes.sees(origin.page.id, page));
        let in_language = |&page| self.routes.page(self.routes.in_language(Target::Page(page), origin.language));
        let mut pages = Pages::from_iter(pages.filter_map(in_language).map(|page| page.id));
        pages.dedup();
        pages
    }

    fn index<Keys: IntoIterator<Item = String>>(&self, keys: impl Fn(&'w Page) -> Keys) -> Index {
        let mut index = Index::default();
        for page in self.routes.pages() {
            for key in keys(page) {
                let pages = index.entry(key).or_default();
                if pages.last() != Some(&page.id) {
                    pages.push(page.id);
                }
            }
        }
        index
    }
}

fn paths(page: &Page) -> impl Iterator<Item = &str> {
    [&page.path, stem(&page.path)].into_iter().chain(page.is_index().then(|| page.folder()))
}

fn fold(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// File names stand in `-` or `_` for a space.
pub(crate) fn fold_path(path: &str) -> String {
    let parts = path.trim_end_matches('/').split('/');
    parts.map(|part| fold(&part.replace(['-', '_'], " "))).collect::<Vec<_>>().join("/")
}
