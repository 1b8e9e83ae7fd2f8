//! The wiki as a tree of folders and pages, and the lists of links that are cut from it.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tera::Value;

use super::Overview;
use super::menu::MenuItems;
use super::variables::{Frame, list, object, root};
use crate::wiki::links::encode;
use crate::wiki::path::{file_name, folder_of};
use crate::wiki::routes::{FolderId, Routes, Target};
use crate::wiki::text::escape;

/// The most pages that the side bar lists of one folder, so that pages do not grow with the wiki.
const LONGEST_MENU: usize = 30;

/// A page, or a folder together with its index page.
struct Node {
    title: String,
    /// In the order of the navigation.
    children: Vec<Target>,
    parent: Option<Target>,
    /// Its place among its parent's children.
    position: usize,
    /// Made once, since thousands of pages may list it.
    link: Value,
    /// Its address and title, ready for HTML.
    escaped: [Box<str>; 2],
}

/// Each version of a game is a tree of its own below the root, which lists only one of them.
pub(super) struct Navigation<'a> {
    routes: &'a Routes,
    nodes: FxHashMap<Target, Node>,
    root: Target,
}

impl<'a> Navigation<'a> {
    pub(super) fn new(routes: &'a Routes, overview: &Overview, site_title: &str) -> Self {
        let mut nodes = FxHashMap::default();
        let mut sorted = Vec::new();
        for target in routes.pages_and_indexes() {
            let (title, page) = match target {
                Target::Page(page) => (overview.title(&routes[page]), Some(&routes[page])),
                Target::Folder(folder) => (file_name(&routes[folder].path), None),
                Target::Asset(_) | Target::Special(_) => continue,
            };
            let title = if title.is_empty() { site_title } else { title };
            let url = encode(routes.output(target));
            let escaped = [url.as_str().into(), escape(title).into()];
            let link = object([
                ("title", title.into()),
                ("url", url.into()),
                ("description", page.and_then(|page| page.description.as_deref()).unwrap_or_default().into()),
            ]);
            nodes.insert(
                target,
                Node { title: title.to_owned(), children: Vec::new(), parent: None, position: 0, escaped, link },
            );
            sorted.push((page.and_then(|page| page.file.front.order), sort_key(title), target));
        }
        sorted.sort_by(|a, b| by_order(a.0, b.0).then_with(|| a.1.cmp(&b.1)));

        let mut navigation = Self { routes, nodes, root: routes[FolderId::ROOT].index_page() };
        let folders: FxHashMap<&str, Target> =
            routes.folders().iter().map(|folder| (folder_of(&folder.output), folder.index_page())).collect();
        for (_, _, target) in sorted {
            let own = folder_of(routes.output(target));
            let mut above = if folders[own] == target { folder_of(own) } else { own };
            // The way to a listed page leads past an unlisted index.
            while !above.is_empty() && routes.is_listed(target) && !routes.is_listed(folders[above]) {
                above = folder_of(above);
            }
            navigation.attach(target, folders[above]);
        }
        navigation
    }

    fn attach(&mut self, child: Target, parent: Target) {
        if child == self.root {
            return;
        }
        let is_listed =
            self.routes.is_listed(child) && (parent != self.root || self.routes.in_version(child, None) == Some(child));
        let siblings = &mut self.node(parent).children;
        let position = siblings.len();
        siblings.extend(is_listed.then_some(child));
        let node = self.node(child);
        (node.parent, node.position) = (Some(parent), position);
    }

    fn node(&mut self, target: Target) -> &mut Node {
        self.nodes.get_mut(&target).expect("every page and folder has a node")
    }

    pub(super) fn title(&self, target: Target) -> &str {
        &self.nodes[&target].title
    }

    pub(super) fn children(&self, target: Target) -> &[Target] {
        &self.nodes[&target].children
    }

    pub(super) fn links(&self, targets: impl IntoIterator<Item = Target>) -> Value {
        list(targets.into_iter().map(|target| self.nodes[&target].link.clone()))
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

    /// The page's own folder, then the wiki's top level.
    pub(super) fn menus(&self, frame: &Frame, items: &MenuItems) -> Value {
        let (target, way_back) = (frame.place.unwrap_or(self.root), root(frame.output));
        // A later part of a list has its folder's place, but not its address.
        let current = frame.place.filter(|&place| self.routes.output(place) == frame.output);
        let node = &self.nodes[&target];
        let top = self.top_folder(target).unwrap_or(target);
        let listed_top = self.routes.in_version(top, None).unwrap_or(top);
        let menu = |folder: Target, around: usize| {
            let Node { children, link, .. } = &self.nodes[&folder];
            let shown = &children[window(children.len(), around)];
            let (mut pages, mut html) = (Vec::with_capacity(shown.len()), String::with_capacity(80 * shown.len()));
            // The reader's own game stays in their version.
            for child in shown.iter().map(|&child| if child == listed_top { top } else { child }) {
                let Node { link, escaped: [url, title], .. } = &self.nodes[&child];
                items.write(&mut html, [&way_back, url, title], current == Some(child));
                pages.push(link.clone());
            }
            object([
                ("folder", link.clone()),
                ("pages", pages.into()),
                ("items", Value::safe_string(&html)),
                ("more", (children.len() - shown.len()).into()),
            ])
        };
        let own = match node.parent {
            Some(_) if !node.children.is_empty() => Some(menu(target, 0)),
            Some(parent) if parent != self.root => Some(menu(parent, node.position)),
            _ => None,
        };
        list(own.into_iter().chain([menu(self.root, self.nodes[&listed_top].position)]))
    }

    fn top_folder(&self, target: Target) -> Option<Target> {
        self.ancestors(target).filter(|&above| above != self.root).last()
    }

    fn ancestors(&self, target: Target) -> impl Iterator<Item = Target> {
        std::iter::successors(self.nodes[&target].parent, |above| self.nodes[above].parent)
    }
}

fn window(length: usize, around: usize) -> Range<usize> {
    let end = (around + LONGEST_MENU / 2).max(LONGEST_MENU).min(length);
    end.saturating_sub(LONGEST_MENU)..end
}

/// Pages without an `order` come after those with one.
fn by_order(a: Option<f64>, b: Option<f64>) -> Ordering {
    a.unwrap_or(f64::INFINITY).total_cmp(&b.unwrap_or(f64::INFINITY))
}

/// Sorts `Épée` among the Es, and `Level 9` before `Level 10`.
pub(super) fn sort_key(title: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    use unicode_normalization::char::is_combining_mark;

    let letters: Vec<char> = title.nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect();
    let mut key = String::new();
    for run in letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.extend(std::iter::repeat_n('0', 12_usize.saturating_sub(run.len())));
        }
        key.extend(run);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_menu_is_full_and_holds_the_current_page() {
        for length in [1, 29, 30, 31, 100] {
            for around in 0..length {
                let shown = window(length, around);
                assert!(shown.contains(&around) && shown.end <= length);
                assert_eq!(shown.len(), length.min(LONGEST_MENU));
            }
        }
    }

    #[test]
    fn titles_sort_as_a_reader_expects() {
        let mut titles = ["Zombie", "Level 10", "Épée", "level 9", "axe"];
        titles.sort_by_key(|title| sort_key(title));
        assert_eq!(titles, ["axe", "Épée", "level 9", "Level 10", "Zombie"]);
    }
}
