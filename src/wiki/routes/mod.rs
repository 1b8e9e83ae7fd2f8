//! Every address of the site, and what is there. Links, navigation, search and the sitemap all ask this table.

mod clashes;
mod page;

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::id_of;

pub(crate) use self::clashes::Taken;
pub(crate) use self::page::{Page, PageAlias, PageRow, Version, Versions};
pub(crate) use super::page_id::PageId;
use super::path::{file_name, within};
use super::{Loaded, Redirect};
use crate::diagnostic::Span;
use crate::formula::RowId;

/// The generated pages that a link may name.
const SPECIAL_PAGES: [&str; 3] = ["special/categories.html", "special/formulas.html", "special/playground.html"];
/// One more, with `history = true`.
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

/// A folder with a page somewhere below it, in one version.
pub(crate) struct Folder {
    pub(crate) id: FolderId,
    /// Under `content/`: `""`, `"ivan"` or `"ivan/gods"`.
    pub(crate) path: String,
    pub(crate) version: Option<Arc<Version>>,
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
    /// In the order of their paths, and then of their versions.
    pages: Vec<Page>,
    places: FxHashMap<PageId, usize>,
    folders: Vec<Folder>,
    assets: Vec<String>,
    special: Vec<String>,
    /// Sources, outputs and aliases, without a version. Each leads to the main version.
    paths: FxHashMap<String, Target>,
    /// The outputs in a folder such as `moss@1.0`, which lead to just that version.
    versioned: FxHashMap<String, Target>,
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
        pages.sort_by(|a, b| (&a.path, number(&a.version)).cmp(&(&b.path, number(&b.version))));
        pages.iter_mut().for_each(|page| page.id = PageId(id_of(&[&page.file.path, &page.output])));
        let changes = wiki.config.games.keys().map(|game| changes_output(game));
        let special = SPECIAL_PAGES.into_iter().chain(wiki.config.history.map(|_| RECENT_OUTPUT));
        let mut routes = Self {
            is_main: Vec::new(),
            places: pages.iter().map(|page| page.id).zip(0..).collect(),
            folders: folders(&pages),
            pages,
            assets: wiki.assets.iter().map(|asset| asset.path.clone()).collect(),
            special: special.map(str::to_owned).chain(changes).collect(),
            paths: FxHashMap::default(),
            versioned: FxHashMap::default(),
            versions: FxHashMap::default(),
            rows: FxHashMap::default(),
            redirects: wiki.redirects.clone(),
            redirected: Vec::new(),
        };
        routes.join_versions();
        for (page, alias) in clashes::only_names(wiki, &routes) {
            routes.pages[routes.places[&page]].aliases[alias].output = None;
        }
        routes.index_paths();
        for page in &routes.pages {
            for &row in page.row.iter().map(|row| &row.id).chain(&page.stands_for) {
                routes.rows.entry(row).or_default().push(page.id);
            }
        }
        routes
    }

    pub(crate) fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// In the order of their paths, the root first.
    pub(crate) fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// One version of each page: see [`is_main_version`](Self::is_main_version).
    pub(crate) fn main_versions(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().zip(&self.is_main).filter_map(|(page, &is_main)| is_main.then_some(page))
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
        let main = || self.in_version(*self.paths.get(output)?, None);
        self.versioned.get(output).copied().or_else(main).filter(|&target| self.output(target) == output)
    }

    /// What has exactly this source, output or alias, in the version that a link on `from` stays in.
    pub(crate) fn find(&self, path: &str, from: PageId) -> Option<Target> {
        match self.paths.get(path) {
            Some(&target) => self.in_version(target, self[from].version.as_deref()),
            None => self.versioned.get(path).copied(),
        }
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

    /// The version of `page` that links on `from` lead to. A row may be missing from that version.
    pub(crate) fn counterpart(&self, page: PageId, from: PageId) -> Option<PageId> {
        match self.in_version(Target::Page(page), self[from].version.as_deref())? {
            Target::Page(page) => Some(page),
            Target::Asset(_) | Target::Folder(_) | Target::Special(_) => None,
        }
    }

    /// The page of a data table's row, from the file and in the version of `from` where there is such a one.
    pub(crate) fn of_row(&self, row: RowId, from: PageId) -> Option<PageId> {
        let pages = self.rows.get(&row)?;
        let of_own_file = pages.iter().find(|&&page| self[page].file.file == self[from].file.file);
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

    /// Whether search and the lists that have one version of each page have this one.
    pub(crate) fn is_found(&self, page: PageId) -> bool {
        self.is_main_version(page) && self.is_listed(Target::Page(page))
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

    /// The file of each old address, where it leads, and where it is asked for.
    pub(crate) fn redirects(&self) -> impl Iterator<Item = (&str, Target, Span)> {
        let aliases = self.main_versions().flat_map(|page| {
            page.aliases.iter().filter_map(|alias| Some((alias.output.as_deref()?, Target::Page(page.id), alias.span)))
        });
        let listed = self.redirects.iter().zip(&self.redirected);
        aliases.chain(listed.filter_map(|(redirect, &target)| Some((&*redirect.output, target?, redirect.span))))
    }

    /// Every page, and every folder's generated index.
    pub(crate) fn pages_and_indexes(&self) -> impl Iterator<Item = Target> {
        let generated = self.folders.iter().filter(|folder| folder.index.is_none());
        self.pages().iter().map(|page| Target::Page(page.id)).chain(generated.map(|folder| Target::Folder(folder.id)))
    }

    fn default_output(&self, target: Target) -> String {
        match target {
            Target::Page(page) => within(self[page].folder(), file_name(&self[page].output)),
            Target::Folder(folder) => within(&self[folder].path, "index.html"),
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
        let (mut paths, mut versioned) = (FxHashMap::default(), FxHashMap::default());
        paths.reserve(2 * self.pages.len() + self.assets.len() + self.redirects.len());
        let others = (0..self.special.len()).map(Target::Special).chain((0..self.assets.len()).map(Target::Asset));
        for target in others.chain(self.pages_and_indexes()) {
            paths.insert(self.default_output(target), target);
            if self.version(target).is_some_and(|version| !version.is_default) {
                versioned.insert(self.output(target).to_owned(), target);
            }
        }
        for page in self.main_versions() {
            let aliases = page.aliases.iter().filter_map(|alias| alias.output.as_ref());
            paths.extend(aliases.chain([&page.path]).map(|path| (path.clone(), Target::Page(page.id))));
        }
        let page = |redirect: &Redirect| {
            let target = paths.get(&redirect.page).filter(|target| !matches!(target, Target::Asset(_)));
            self.in_version(*target?, None)
        };
        self.redirected = self.redirects.iter().map(page).collect();
        for (redirect, target) in self.redirects.iter().zip(&self.redirected) {
            if let &Some(target) = target {
                paths.entry(redirect.output.clone()).or_insert(target);
            }
        }
        (self.paths, self.versioned) = (paths, versioned);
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

fn folders(pages: &[Page]) -> Vec<Folder> {
    let folder = |path: &str, version: Option<&Arc<Version>>| {
        let (id, output) = (FolderId::ROOT, within(path, "index.html"));
        let output = version.map(|version| version.output(&output)).unwrap_or(output);
        Folder { id, path: path.to_owned(), version: version.cloned(), output, index: None, has_listed_page: false }
    };
    let mut found = BTreeMap::from([(("", None), folder("", None))]);
    for page in pages {
        for path in page.path.match_indices('/').map(|(end, _)| &page.path[..end]) {
            let above =
                found.entry((path, number(&page.version))).or_insert_with(|| folder(path, page.version.as_ref()));
            above.has_listed_page |= !page.file.front.unlisted;
        }
        if let Some(own) = page.is_index().then(|| found.get_mut(&(page.folder(), number(&page.version)))).flatten() {
            own.index = Some(page.id);
        }
    }
    (0..).zip(found.into_values()).map(|(id, folder)| Folder { id: FolderId(id), ..folder }).collect()
}
