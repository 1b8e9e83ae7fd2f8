//! The wiki as folders of pages, and the lists of links that are cut from them.
//!
//! A preview makes this anew at each edit, so all but the order of the pages waits until it is asked for.

mod order;
mod tree;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use tera::Value;

use self::order::Rank;
pub(super) use self::order::sort_key;
pub(super) use self::tree::{MenuEntry, MenuTree};
use super::Overview;
use super::variables::{list, object};
use crate::wiki::links::encode;
use crate::wiki::path::{file_name, folder_of};
use crate::wiki::routes::{Folder, FolderId, Routes, Target, Version};
use crate::wiki::{Language, MenuFiles};

/// A page is named by its [`Target`], and so is a folder, by that of its index. The originals give the shape, and
/// each shows in the reader's language.
pub(super) struct Navigation<'a> {
    routes: &'a Routes,
    language: &'a Language,
    overview: &'a Overview,
    site_title: String,
    files: MenuFiles<'a>,
    pub(super) root: Target,
    /// By the folder of their output.
    folders: FxHashMap<&'a str, &'a Folder>,
    /// What each folder lists, in order. The root has one version of each game.
    members: Vec<Vec<Target>>,
    /// Each member's place in its folder.
    positions: OnceLock<FxHashMap<Target, usize>>,
    /// Of the pages, and then of the folders. Each is made once, since thousands of pages may list it.
    links: Vec<OnceLock<Value>>,
    /// The menu for the readers of each version, by [`reading`].
    trees: FxHashMap<Option<(&'a str, usize)>, OnceLock<MenuTree>>,
}

impl<'a> Navigation<'a> {
    pub(super) fn new(
        routes: &'a Routes,
        language: &'a Language,
        overview: &'a Overview,
        files: MenuFiles<'a>,
        site_title: String,
    ) -> Self {
        let folders = routes.folders();
        let mut own = Self {
            routes,
            language,
            overview,
            site_title,
            files,
            root: routes[FolderId::ROOT].index_page(),
            folders: folders.iter().map(|folder| (folder_of(&folder.output), folder)).collect(),
            members: Vec::new(),
            positions: OnceLock::new(),
            links: vec![OnceLock::new(); routes.pages().len() + folders.len()],
            trees: folders.iter().map(|folder| (reading(folder.version.as_deref()), OnceLock::new())).collect(),
        };
        let mut ranked: Vec<Vec<(Rank, Target)>> = folders.iter().map(|_| Vec::new()).collect();
        let is_original = |it| routes.original(it) == it && routes.is_read_in(routes.listed_in(it, language), language);
        for target in routes.pages_and_indexes().filter(|&it| routes.is_listed(it) && is_original(it)) {
            let is_shown = |id| id != FolderId::ROOT || routes.in_version(target, None) == Some(target);
            if let Some(holder) = own.holder(target).filter(|holder| is_shown(holder.id)) {
                ranked[holder.id.number()].push((own.rank(target), target));
            }
        }
        ranked.iter_mut().for_each(|members| members.sort_by(|a, b| a.0.compare(&b.0)));
        own.members = ranked.into_iter().map(|members| members.into_iter().map(|it| it.1).collect()).collect();
        own
    }

    fn rank(&self, target: Target) -> Rank {
        let (folder, page) = (self.as_folder(target), self.routes.page(target));
        let of_folder = folder.and_then(|folder| self.files.settings.get(&*folder.path)?.position);
        let of_page = || self.sidebar(target, "sidebar_position", "order")?.as_f64();
        let order = page.and_then(|page| page.order).or(of_folder).or_else(of_page);
        let path = folder.map_or(self.routes.output(target), |folder| &folder.path);
        Rank::new(order, file_name(path), self.label(target))
    }

    /// A page's setting for the menu, as Docusaurus names it, or as Starlight does under `sidebar`.
    fn sidebar(&self, target: Target, docusaurus: &str, starlight: &str) -> Option<&'a serde_json::Value> {
        let extra = &self.routes.page(target)?.file.front.extra;
        extra.get(docusaurus).or_else(|| extra.get("sidebar")?.get(starlight))
    }

    /// What the reader gets.
    fn shown(&self, target: Target) -> Target {
        let is_translation = self.routes.original(target) != target && self.routes.language(target) == self.language;
        if is_translation { target } else { self.routes.listed_in(target, self.language) }
    }

    pub(super) fn title(&self, target: Target) -> &str {
        let title = match self.shown(target) {
            Target::Page(page) => self.overview.title(&self.routes[page]),
            Target::Folder(folder) => self.folder_label(target).unwrap_or(file_name(&self.routes[folder].path)),
            Target::Asset(_) | Target::Special(_) => file_name(self.routes.output(target)),
        };
        if title.is_empty() { &self.site_title } else { title }
    }

    /// What the menu calls a page, unless a menu file says.
    fn label(&self, target: Target) -> &str {
        let shown = self.shown(target);
        let own = || self.sidebar(shown, "sidebar_label", "label")?.as_str().filter(|label| !label.is_empty());
        self.folder_label(target).filter(|_| shown == target).or_else(own).unwrap_or_else(|| self.title(target))
    }

    fn folder_label(&self, target: Target) -> Option<&str> {
        self.files.settings.get(&*self.as_folder(target)?.path)?.label.as_deref()
    }

    /// The folder whose index this is.
    fn as_folder(&self, target: Target) -> Option<&'a Folder> {
        let target = self.routes.original(target);
        let output = self.routes.output(target);
        let folder = output.ends_with("index.html").then(|| self.folders.get(folder_of(output))).flatten();
        folder.copied().filter(|folder| folder.index_page() == target)
    }

    /// The folder above a page or a folder. The way to a listed page leads past an unlisted index.
    fn holder(&self, target: Target) -> Option<&'a Folder> {
        let target = self.routes.original(target);
        // The original may lack the folder of a page that only one language has.
        let mut paths =
            std::iter::successors(Some(self.routes.output_without_language(target)), |it| Some(folder_of(it)));
        let own = *paths.find_map(|path| self.folders.get(folder_of(path)))?;
        let above = |folder: &&'a Folder| {
            (folder.id != FolderId::ROOT).then(|| self.folders[folder_of(folder_of(&folder.output))])
        };
        let is_on_the_way = |folder: &&Folder| {
            folder.id == FolderId::ROOT || self.routes.is_listed(folder.index_page()) || !self.routes.is_listed(target)
        };
        std::iter::successors(Some(own), above).filter(|folder| folder.index_page() != target).find(is_on_the_way)
    }

    /// The indexes of the folders above, the nearest first.
    pub(super) fn ancestors(&self, target: Target) -> impl Iterator<Item = Target> {
        std::iter::successors(Some(target), |&below| Some(self.holder(below)?.index_page())).skip(1)
    }

    /// What a folder holds, whatever a menu file says. A page holds nothing.
    pub(super) fn members(&self, target: Target) -> &[Target] {
        self.as_folder(target).map_or(&[], |folder| &self.members[folder.id.number()])
    }

    /// Among the [`members`](Self::members) of its folder.
    pub(super) fn position(&self, target: Target) -> usize {
        let all = || self.members.iter().flat_map(|members| members.iter().copied().zip(0..)).collect();
        self.positions.get_or_init(all).get(&target).copied().unwrap_or(0)
    }

    /// What a folder holds, in the order of the menu.
    pub(super) fn children(&self, target: Target) -> Vec<Target> {
        let (mut children, tree) = (self.members(target).to_vec(), self.tree(target));
        children.sort_by_cached_key(|&child| tree.place(child).unwrap_or(usize::MAX));
        children
    }

    /// The menu that the reader of a page sees.
    pub(super) fn tree(&self, target: Target) -> &MenuTree {
        let version =
            self.routes.version(target).filter(|&it| !it.is_default && self.trees.contains_key(&reading(Some(it))));
        self.trees[&reading(version)].get_or_init(|| MenuTree::new(self, version))
    }

    /// With repeats.
    pub(super) fn trees(&self) -> impl Iterator<Item = &MenuTree> {
        let tops = self.routes.folders().iter().filter(|folder| folder.version.is_some() && !folder.path.contains('/'));
        tops.map(Folder::index_page).chain([self.root]).map(|top| self.tree(top))
    }

    pub(super) fn link(&self, target: Target) -> Value {
        let (routes, target) = (self.routes, self.routes.original(target));
        let make = || {
            let target = self.shown(target);
            let description = routes.page(target).and_then(|page| page.description.as_deref());
            object([
                ("title", self.title(target).into()),
                ("url", encode(routes.output(target)).into()),
                ("description", description.unwrap_or_default().into()),
            ])
        };
        let place = match target {
            Target::Page(page) => routes.place(page),
            Target::Folder(folder) => Some(routes.pages().len() + folder.number()),
            Target::Asset(_) | Target::Special(_) => None,
        };
        place.map_or_else(make, |place| self.links[place].get_or_init(make).clone())
    }

    pub(super) fn links(&self, targets: impl IntoIterator<Item = Target>) -> Value {
        list(targets.into_iter().map(|target| self.link(target)))
    }

    /// The title of the game or other top folder that holds a page, or nothing.
    pub(super) fn section(&self, target: Target) -> &str {
        self.top_folder(target).map_or("", |top| self.title(top))
    }

    /// Special pages are in no folder, and pass `None`.
    pub(super) fn breadcrumbs(&self, target: Option<Target>) -> Value {
        let trail: Vec<Target> = target.map_or_else(|| vec![self.root], |target| self.ancestors(target).collect());
        self.links(trail.into_iter().rev())
    }

    pub(super) fn top_folder(&self, target: Target) -> Option<Target> {
        self.ancestors(target).filter(|&above| above != self.root).last()
    }
}

/// The readers of every default version share one menu.
fn reading(version: Option<&Version>) -> Option<(&str, usize)> {
    version.filter(|version| !version.is_default).map(|version| (&*version.game, version.number))
}
