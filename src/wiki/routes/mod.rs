//! Every address of the site, and what is there. Links, navigation, search and the sitemap all ask this table.

mod clashes;
mod page;
mod redirects;
mod translations;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::id_of;

pub(crate) use self::clashes::Taken;
pub(crate) use self::page::{Page, PageAlias, PageRow, Version, Versions};
pub(crate) use super::page_id::PageId;
use super::path::{file_name, within};
use super::{Language, Languages, Loaded, Redirect};
use crate::formula::RowId;

/// The generated pages that a link may name.
const SPECIAL_PAGES: [&str; 3] = ["special/categories.html", "special/formulas.html", "special/playground.html"];
/// Generated in each language that has not written it.
pub(crate) const NOT_FOUND_OUTPUT: &str = "404.html";
/// One more special page, with `history = true`.
pub(crate) const RECENT_OUTPUT: &str = "special/recent.html";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FolderId(u32);

impl FolderId {
    /// `content/` itself.
    pub(crate) const ROOT: Self = Self(0);

    pub(crate) fn number(self) -> usize {
        self.0 as usize
    }
}

/// A folder with a page somewhere below it, in one version. A translation has only those whose index is generated.
pub(crate) struct Folder {
    pub(crate) id: FolderId,
    /// Under `content/`: `""`, `"ivan"` or `"ivan/gods"`.
    pub(crate) path: String,
    pub(crate) version: Option<Arc<Version>>,
    pub(crate) language: Arc<Language>,
    /// Its `index.html`, which is generated unless it has an `index`.
    pub(crate) output: String,
    pub(crate) index: Option<PageId>,
    has_listed_page: bool,
}

impl Folder {
    /// Written or generated.
    pub(crate) fn index_page(&self) -> Target {
        self.index.map_or(Target::Folder(self.id), Target::Page)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Page(PageId),
    /// By its place in [`Loaded::assets`].
    Asset(usize),
    /// One whose index is generated.
    Folder(FolderId),
    /// Another generated page.
    Special(usize),
}

pub(crate) struct Routes {
    /// In the order of their paths, of their languages, and then of their versions.
    pages: Vec<Page>,
    places: FxHashMap<PageId, usize>,
    folders: Vec<Folder>,
    assets: Vec<String>,
    /// In each language in turn.
    special: Vec<String>,
    languages: Languages,
    /// Sources, outputs and aliases, without a version or a language. Each leads to the main version.
    paths: FxHashMap<String, Target>,
    /// By a folder such as `moss@1.0`: the game's own folder, and the version.
    labelled: FxHashMap<String, (String, Arc<Version>)>,
    /// By an original and the number of a language.
    translations: FxHashMap<(Target, usize), Target>,
    originals: FxHashMap<Target, Target>,
    /// The versions of each page or folder index, oldest first, by its output in the default version.
    versions: FxHashMap<String, Vec<Target>>,
    /// For each of `pages`, whether it is the version that stands for all.
    is_main: Vec<bool>,
    /// The pages of each row that has any. Several files may make one.
    rows: FxHashMap<RowId, Vec<PageId>>,
    redirects: Arc<[Redirect]>,
    /// Where each of `redirects` leads, if that is published.
    redirected: Vec<Option<Target>>,
}

impl Routes {
    /// `pages` come in any order.
    pub(crate) fn new(wiki: &Loaded, mut pages: Vec<Page>) -> Self {
        let coordinates = |page: &Page| (page.language().number, number(&page.version));
        pages.sort_by(|a, b| a.path.cmp(&b.path).then_with(|| coordinates(a).cmp(&coordinates(b))));
        pages.iter_mut().for_each(|page| page.id = PageId(id_of(&[&page.file.path, &page.output])));
        let changes = wiki.config.games.keys().map(|game| changes_output(game));
        let special = SPECIAL_PAGES.into_iter().chain(wiki.config.history.map(|_| RECENT_OUTPUT));
        let (special, languages) = (Vec::from_iter(special.map(str::to_owned).chain(changes)), &wiki.config.languages);
        let mut routes = Self {
            is_main: Vec::new(),
            places: pages.iter().map(|page| page.id).zip(0..).collect(),
            folders: folders(&pages, languages),
            pages,
            assets: wiki.assets.iter().map(|asset| asset.path.clone()).collect(),
            special: languages.iter().flat_map(|it| special.iter().map(|output| it.output(output))).collect(),
            languages: languages.clone(),
            paths: FxHashMap::default(),
            labelled: FxHashMap::default(),
            translations: FxHashMap::default(),
            originals: FxHashMap::default(),
            versions: FxHashMap::default(),
            rows: FxHashMap::default(),
            redirects: wiki.redirects.clone(),
            redirected: Vec::new(),
        };
        routes.join_versions();
        routes.join_languages();
        for (page, alias) in clashes::only_names(wiki, &routes) {
            routes.pages[routes.places[&page]].aliases[alias].output = None;
        }
        routes.index_paths();
        for page in routes.pages.iter().filter(|page| !page.file.is_translation()) {
            for &row in page.row.iter().map(|row| &row.id).chain(&page.stands_for) {
                routes.rows.entry(row).or_default().push(page.id);
            }
        }
        routes
    }

    pub(crate) fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// Those of the original, in the order of their paths, the root first.
    pub(crate) fn folders(&self) -> &[Folder] {
        &self.folders[..self.folders.partition_point(|folder| folder.language.is_original())]
    }

    /// One version of each original: see [`is_main_version`](Self::is_main_version).
    pub(crate) fn main_versions(&self) -> impl Iterator<Item = &Page> {
        let all = self.pages.iter().zip(&self.is_main);
        all.filter_map(|(page, &is_main)| (is_main && page.language().is_original()).then_some(page))
    }

    /// A page's place in [`pages`](Self::pages). An id from before an edit may have none.
    pub(crate) fn place(&self, page: PageId) -> Option<usize> {
        self.places.get(&page).copied()
    }

    /// Nothing for what is generated or copied.
    pub(crate) fn page(&self, target: Target) -> Option<&Page> {
        if let Target::Page(page) = target { Some(&self[page]) } else { None }
    }

    /// What is written to exactly this output.
    pub(crate) fn at(&self, output: &str) -> Option<Target> {
        self.find(output, None, self.languages.original()).filter(|&target| self.output(target) == output)
    }

    /// What has exactly this source, output or alias, in the reader's version and language unless it names others.
    pub(crate) fn find(&self, path: &str, version: Option<&Version>, language: &Language) -> Option<Target> {
        let get = |path: &str, language: &Language| {
            let own = || (!language.is_original()).then(|| self.paths.get(&language.output(path)))?;
            self.paths.get(path).or_else(own).copied()
        };
        let plain = |path: &str, language| self.as_read(get(path, language)?, version, language);
        plain(path, language).or_else(|| {
            let (named, shared) = self.languages.split(path);
            let language = if named.is_original() { language } else { named };
            let (top, rest) = shared.split_once('/').unwrap_or((&shared, ""));
            match self.labelled.get(top) {
                Some((game, version)) => self.as_read(get(&within(game, rest), language)?, Some(version), language),
                None => (shared != path).then(|| plain(&shared, language))?,
            }
        })
    }

    /// What a link to `target` leads to for a reader of this version and language. A row may be missing from a version.
    pub(crate) fn as_read(&self, target: Target, version: Option<&Version>, language: &Language) -> Option<Target> {
        let language = Some(self.language(target)).filter(|own| !own.is_original()).unwrap_or(language);
        Some(self.in_language(self.in_version(self.original(target), version)?, language))
    }

    pub(crate) fn output(&self, target: Target) -> &str {
        match target {
            Target::Page(page) => &self[page].output,
            Target::Asset(asset) => &self.assets[asset],
            Target::Folder(folder) => &self[folder].output,
            Target::Special(page) => &self.special[page],
        }
    }

    /// Whether `to` is the version of its page that links on `from` lead to.
    pub(crate) fn sees(&self, from: PageId, to: PageId) -> bool {
        match (&self[from].version, &self[to].version) {
            (Some(from), Some(to)) if from.game == to.game => from.number == to.number,
            _ => self.is_main_version(to),
        }
    }

    /// `page` in the version and language that links on `from` lead to. A row may be missing from that version.
    pub(crate) fn counterpart(&self, page: PageId, from: PageId) -> Option<PageId> {
        match self.as_read(self.original(Target::Page(page)), self[from].version.as_deref(), self[from].language())? {
            Target::Page(page) => Some(page),
            Target::Asset(_) | Target::Folder(_) | Target::Special(_) => None,
        }
    }

    /// One for each file that makes one, in each version that has the table.
    pub(crate) fn pages_of_row(&self, row: RowId) -> &[PageId] {
        self.rows.get(&row).map_or(&[], Vec::as_slice)
    }

    /// The page of a data table's row, from the file and in the version of `from` where there is such a one.
    pub(crate) fn of_row(&self, row: RowId, from: PageId) -> Option<PageId> {
        let pages = self.rows.get(&row)?;
        let of_own_file = pages.iter().find(|&&page| self[page].file.file == self[from].file.original);
        of_own_file.or(pages.first()).copied().map(|page| self.counterpart(page, from).unwrap_or(page))
    }

    /// Whether menus, lists, search and the sitemap may lead to a page or a folder's index.
    pub(crate) fn is_listed(&self, target: Target) -> bool {
        match target {
            Target::Page(page) => !self[page].file.front.unlisted,
            Target::Folder(folder) => self[folder].has_listed_page || folder == FolderId::ROOT,
            Target::Asset(_) | Target::Special(_) => false,
        }
    }

    /// Whether a language's search, and its lists that have one version of each page, have this one.
    pub(crate) fn is_found(&self, page: PageId, language: &Language) -> bool {
        let target = Target::Page(page);
        self.is_main_version(page) && self.is_listed(target) && self.is_read_in(target, language)
    }

    /// That is the default version, or else the newest that has the page.
    pub(crate) fn is_main_version(&self, page: PageId) -> bool {
        self.is_main[self.places[&page]]
    }

    /// The same page or folder index in each version that has it, oldest first. Outside such a game there are none.
    pub(crate) fn versions(&self, target: Target) -> &[Target] {
        let versions = self.version(target).and_then(|_| self.versions.get(&self.default_output(target)));
        versions.map_or(&[], Vec::as_slice)
    }

    pub(crate) fn version(&self, target: Target) -> Option<&Version> {
        match target {
            Target::Page(page) => self[page].version.as_deref(),
            Target::Folder(folder) => self[folder].version.as_deref(),
            Target::Asset(_) | Target::Special(_) => None,
        }
    }

    /// A reader keeps their version within its game, and gets the main one of every other.
    pub(crate) fn in_version(&self, target: Target, reading: Option<&Version>) -> Option<Target> {
        match (self.version(target), reading) {
            (None, _) => Some(target),
            (Some(own), Some(reading)) if own.game == reading.game => {
                self.versions(target).iter().copied().find(|&other| self.version(other) == Some(reading))
            }
            (Some(_), _) => {
                let versions = self.versions(target);
                let default = versions.iter().find(|&&other| self.version(other).is_some_and(|own| own.is_default));
                default.or(versions.last()).copied()
            }
        }
    }

    /// Every page, and every folder's generated index.
    pub(crate) fn pages_and_indexes(&self) -> impl Iterator<Item = Target> {
        let generated = self.folders.iter().filter(|folder| folder.index.is_none());
        self.pages().iter().map(|page| Target::Page(page.id)).chain(generated.map(|folder| Target::Folder(folder.id)))
    }

    /// Those of each language.
    pub(crate) fn special_pages(&self) -> impl Iterator<Item = Target> + use<> {
        (0..self.special.len()).map(Target::Special)
    }

    fn default_output(&self, target: Target) -> String {
        match target {
            Target::Page(page) => {
                let page = &self[page];
                page.language().output(&within(page.folder(), file_name(&page.output)))
            }
            Target::Folder(folder) => self[folder].language.output(&within(&self[folder].path, "index.html")),
            Target::Asset(_) | Target::Special(_) => self.output(target).to_owned(),
        }
    }

    fn join_versions(&mut self) {
        let mut versions = FxHashMap::<String, Vec<Target>>::default();
        for target in self.pages_and_indexes().filter(|&target| self.version(target).is_some()) {
            versions.entry(self.default_output(target)).or_default().push(target);
        }
        self.versions = versions;
        let pages = self.pages.iter().map(|page| Target::Page(page.id));
        self.is_main = pages.map(|page| self.in_version(page, None) == Some(page)).collect();
    }

    fn index_paths(&mut self) {
        let mut paths = FxHashMap::default();
        paths.reserve(2 * self.pages.len() + self.assets.len() + self.redirects.len());
        let others = self.special_pages().chain((0..self.assets.len()).map(Target::Asset));
        let originals = others.chain(self.pages_and_indexes()).filter(|&target| self.original(target) == target);
        paths.extend(originals.map(|target| (self.default_output(target), target)));
        paths.extend(self.aliases().map(|(page, _, output)| (output.to_owned(), Target::Page(page.id))));
        let pages = self.pages.iter().zip(&self.is_main).map(|(page, &is_main)| (page, is_main, Target::Page(page.id)));
        let sources = pages.filter(|&(_, is_main, target)| is_main && self.original(target) == target);
        paths.extend(sources.map(|(page, _, target)| (page.language().output(&page.path), target)));
        self.paths = paths;
        let tops = self.folders().iter().filter(|folder| !folder.path.contains('/'));
        let tops = tops.filter_map(|top| Some((top.path.clone(), top.version.clone()?)));
        self.labelled = tops.map(|(game, version)| (version.labelled(&game), (game, version))).collect();

        let page = |redirect: &Redirect| {
            self.find(&redirect.page, None, self.languages.original()).filter(|it| !matches!(it, Target::Asset(_)))
        };
        self.redirected = self.redirects.iter().map(page).collect();
        for (redirect, target) in self.redirects.iter().zip(&self.redirected) {
            if let &Some(target) = target {
                self.paths.entry(redirect.output.clone()).or_insert(target);
            }
        }
    }
}

impl Index<PageId> for Routes {
    type Output = Page;

    fn index(&self, id: PageId) -> &Page {
        &self.pages[self.places[&id]]
    }
}

impl Index<FolderId> for Routes {
    type Output = Folder;

    fn index(&self, id: FolderId) -> &Folder {
        &self.folders[id.number()]
    }
}

/// The page that lists what differs between a game's versions.
pub(crate) fn changes_output(game: &str) -> String {
    format!("special/changes/{game}.html")
}

fn number(version: &Option<Arc<Version>>) -> Option<usize> {
    version.as_ref().map(|version| version.number)
}

fn folders(pages: &[Page], languages: &Languages) -> Vec<Folder> {
    let folder = |path: &str, version: Option<&Arc<Version>>, language: &Arc<Language>| Folder {
        id: FolderId::ROOT,
        path: path.to_owned(),
        version: version.cloned(),
        language: language.clone(),
        output: Page::output(&within(path, "index.html"), version, language),
        index: None,
        has_listed_page: false,
    };
    let mut found = BTreeMap::from_iter(languages.iter().map(|it| ((it.number, "", None), folder("", None, it))));
    for page in pages {
        let key = |path| (page.language().number, path, number(&page.version));
        for path in page.path.match_indices('/').map(|(end, _)| &page.path[..end]) {
            let above =
                found.entry(key(path)).or_insert_with(|| folder(path, page.version.as_ref(), &page.file.language));
            above.has_listed_page |= !page.file.front.unlisted;
        }
        if let Some(own) = page.is_index().then(|| found.get_mut(&key(page.folder()))).flatten() {
            own.index = Some(page.id);
        }
    }
    let generated = BTreeSet::from_iter(found.iter().filter(|(_, it)| it.index.is_none()).map(|(&key, _)| key));
    found.retain(|&(language, path, version), _| language == 0 || generated.contains(&(0, path, version)));
    (0..).zip(found.into_values()).map(|(id, folder)| Folder { id: FolderId(id), ..folder }).collect()
}
