//! The menu as the readers of one version see it: the folders, rearranged by the menu files.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::{content_hash, id_of};

use super::Navigation;
use crate::wiki::MenuItem;
use crate::wiki::links::encode;
use crate::wiki::path::{below, folder_of};
use crate::wiki::routes::{Folder, Target, Version};
use crate::wiki::text::{escape, shorten};

/// A closed branch stands in the page if it has no more entries than this,
const SMALL_BRANCH: usize = 20;
/// and all such branches of its level have no more than this.
const SMALL_BRANCHES: usize = 60;

pub(in crate::render) struct MenuEntry {
    /// Where it leads. For a group or another site, it is the folder of the menu file.
    target: Target,
    item: Option<Arc<MenuItem>>,
    /// These are places in the tree's entries.
    parent: usize,
    pub(in crate::render) children: Vec<usize>,
    /// The entries below it.
    size: usize,
    /// Whether what it holds is left to a script while it is closed.
    pub(in crate::render) is_lazy: bool,
    /// Of all that it and those below it show.
    pub(in crate::render) hash: u64,
    escaped: OnceLock<[Box<str>; 2]>,
}

impl MenuEntry {
    /// Whether a menu file put it here. Such entries come first.
    pub(in crate::render) fn is_arranged(&self) -> bool {
        self.item.is_some()
    }

    pub(in crate::render) fn is_group(&self) -> bool {
        self.item.as_ref().is_some_and(|item| item.target.is_none() && item.address.is_empty())
    }

    pub(in crate::render) fn is_external(&self) -> bool {
        self.item.as_ref().is_some_and(|item| item.target.is_none() && !item.address.is_empty())
    }

    /// Its address and its label, ready for HTML.
    pub(in crate::render) fn escaped(&self, navigation: &Navigation) -> &[Box<str>; 2] {
        self.escaped.get_or_init(|| {
            let [output, address, label] = self.texts(navigation);
            [(encode(output) + &escape(address)).into(), escape(&shorten(label)).into()]
        })
    }

    /// Its output, what follows that in its address, and its label.
    pub(in crate::render) fn texts<'a>(&'a self, navigation: &'a Navigation) -> [&'a str; 3] {
        let (address, label) = self.item.as_ref().map_or(("", ""), |item| (&*item.address, &*item.label));
        // An item's link has chosen its language, which for an anchor may be the original's.
        let chosen = self.item.as_ref().and_then(|item| item.target).map(|target| navigation.routes.language(target));
        let shown = navigation.routes.listed_in(self.target, chosen.unwrap_or(navigation.language));
        let output = if self.is_external() { "" } else { navigation.routes.output(shown) };
        [output, address, if label.is_empty() { navigation.label(self.target) } else { label }]
    }
}

#[derive(Default)]
pub(in crate::render) struct MenuTree {
    /// In the order of reading. The first is the root, which does not show.
    pub(in crate::render) entries: Vec<MenuEntry>,
    /// The one entry of each page that is its own. Any other is only a link to it.
    places: FxHashMap<Target, usize>,
}

impl MenuTree {
    pub(super) fn new(navigation: &Navigation, version: Option<&Version>) -> Self {
        let mut grower = TreeGrower { navigation, version, claims: FxHashMap::default(), tree: Self::default() };
        // A folder comes after those above it, so the nearest menu file has the last word.
        for folder in navigation.routes.folders() {
            let index = folder.index_page();
            let is_listed = index == navigation.root || navigation.routes.is_listed(index);
            if let Some(items) = navigation.files.lists.get(&*folder.path)
                && is_listed
                && grower.in_version(index) == Some(index)
            {
                grower.claim(folder, items);
            }
        }
        grower.add(navigation.root, 0, navigation.root, None, true);
        grower.tree
    }

    pub(in crate::render) fn place(&self, page: Target) -> Option<usize> {
        self.places.get(&page).copied()
    }

    /// The entries from the root down to `place`.
    pub(in crate::render) fn way_to(&self, place: usize) -> Vec<usize> {
        let above = |&at: &usize| (at > 0).then(|| self.entries[at].parent);
        let mut way = Vec::from_iter(std::iter::successors(Some(place), above));
        way.reverse();
        way
    }

    /// Each page and each group, with its entry in the menu of another language. That of a group stands as far above
    /// the group's first page.
    pub(in crate::render) fn counterparts<'t>(&'t self, other: &'t Self) -> impl Iterator<Item = [&'t MenuEntry; 2]> {
        self.entries.iter().enumerate().skip(1).filter_map(|(at, entry)| {
            let depth = self.entries[at..].iter().position(|it| !it.is_group())?;
            let page = self.entries[at + depth].target;
            let place = other.place(page).filter(|_| self.place(page) == Some(at + depth))?;
            let twin = &other.entries[other.way_to(place).into_iter().nth_back(depth)?];
            (twin.is_group() == entry.is_group()).then_some([entry, twin])
        })
    }

    /// The pages before and after the one at `place`.
    pub(in crate::render) fn neighbours(&self, place: usize) -> [Option<Target>; 2] {
        let page = |at: usize| Some(self.entries[at].target).filter(|&page| self.place(page) == Some(at));
        [(0..place).rev().find_map(page), (place + 1..self.entries.len()).find_map(page)]
    }
}

struct TreeGrower<'a, 'n> {
    navigation: &'a Navigation<'n>,
    version: Option<&'a Version>,
    /// The item of a menu file that a page has moved to.
    claims: FxHashMap<Target, &'a Arc<MenuItem>>,
    tree: MenuTree,
}

impl<'a> TreeGrower<'a, '_> {
    /// Nothing where only other versions have the page.
    fn in_version(&self, target: Target) -> Option<Target> {
        let routes = self.navigation.routes;
        let is_read = |own: &Version| own.is_default || Some(own) == self.version;
        routes
            .in_version(routes.original(target), self.version)
            .filter(|&target| routes.version(target).is_none_or(is_read))
    }

    /// A menu file moves only what lies below its folder, each to the first link that names it whole.
    fn claim(&mut self, folder: &Folder, items: &'a [Arc<MenuItem>]) {
        let (routes, path) = (self.navigation.routes, folder_of(&folder.output));
        let is_below = |&target: &Target| {
            let is_within = below(routes.output_without_language(target), path).is_some();
            routes.is_listed(target) && (path.is_empty() || is_within && target != folder.index_page())
        };
        for item in items.iter().rev() {
            self.claim(folder, &item.items);
            let target = item.target.filter(|_| item.address.is_empty()).and_then(|target| self.in_version(target));
            self.claims.extend(target.filter(is_below).map(|target| (target, item)));
        }
    }

    fn add_items(&mut self, folder: Target, parent: usize, items: &'a [Arc<MenuItem>]) {
        for item in items {
            match item.target.map_or(Some(folder), |target| self.in_version(target)) {
                Some(target) => {
                    let is_own = self.claims.get(&target).is_some_and(|claim| Arc::ptr_eq(claim, item));
                    self.add(folder, parent, target, Some(item), is_own);
                }
                None => self.add_items(folder, parent, &item.items),
            }
        }
    }

    /// `folder` has the menu file that `item` stands in. With `is_own` this is the page's place, where a folder shows
    /// what it holds.
    fn add(&mut self, folder: Target, parent: usize, target: Target, item: Option<&'a Arc<MenuItem>>, is_own: bool) {
        let (navigation, at) = (self.navigation, self.tree.entries.len());
        let (children, escaped) = Default::default();
        let entry =
            MenuEntry { target, item: item.cloned(), parent, children, size: 0, is_lazy: false, hash: 0, escaped };
        // A group, or a generated index that nobody named, is there only for what it holds.
        let needs_children = at > 0 && (entry.is_group() || item.is_none() && matches!(target, Target::Folder(_)));
        self.tree.entries.push(entry);

        self.add_items(folder, at, item.map_or(&[], |item| &item.items));
        if let Some(own) = navigation.as_folder(target).filter(|_| at == 0 || is_own && target != navigation.root) {
            self.add_items(target, at, navigation.files.lists.get(&*own.path).map_or(&[], Vec::as_slice));
            for &member in &navigation.members[own.id.number()] {
                let member = if at == 0 { navigation.routes.in_version(member, self.version) } else { Some(member) };
                if let Some(member) = member.filter(|member| !self.claims.contains_key(member)) {
                    self.add(target, at, member, None, true);
                }
            }
        }

        if needs_children && self.tree.entries.len() == at + 1 {
            self.tree.entries.pop();
            return;
        }
        if is_own && navigation.routes.is_listed(target) {
            self.tree.places.entry(target).or_insert(at);
        }
        self.finish(at);
    }

    fn finish(&mut self, at: usize) {
        let entries = &mut self.tree.entries;
        let children = std::mem::take(&mut entries[at].children);
        let small = children.iter().map(|&child| entries[child].size).filter(|&size| size <= SMALL_BRANCH);
        let largest = if small.sum::<usize>() <= SMALL_BRANCHES { SMALL_BRANCH } else { 0 };
        let mut hash = id_of(&entries[at].texts(self.navigation))
            ^ u64::from(entries[at].is_group())
            ^ (u64::from(entries[at].is_arranged()) << 1);
        for &child in &children {
            entries[child].is_lazy = entries[child].size > largest;
            hash = content_hash([hash, entries[child].hash].map(u64::to_le_bytes).as_flattened());
        }
        let (size, parent) = (entries.len() - at - 1, entries[at].parent);
        (entries[at].children, entries[at].size, entries[at].hash) = (children, size, hash);
        entries[parent].children.extend((at > 0).then_some(at));
    }
}
