//! The menu's HTML, in a page and in the scripts that hold its large branches.
//!
//! Every page lists dozens of entries, so their templates are rendered once and then filled in.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sourcedive_engine::hash::id_of;
use tera::{Context, Value};

use super::navigation::{MenuEntry, MenuTree, Navigation};
use super::theme::Theme;
use super::variables::{Frame, list, object, root};
use super::{Renderer, Sink};
use crate::diagnostic::Diagnostic;
use crate::wiki::links::encode;
use crate::wiki::routes::Target;
use crate::wiki::text::escape;

/// The most entries of one level that a page has, so that pages do not grow with the wiki.
const LONGEST_LEVEL: usize = 30;
/// The same for a script. The folder's page has the rest.
const LONGEST_BRANCH: usize = 500;
const FOLDER: &str = "special/menu/";

/// Stand for the way back to the root, the address, the title, the script, and the items or their count.
const HOLES: [char; 5] = ['\u{1}', '\u{2}', '\u{3}', '\u{4}', '\u{5}'];

/// Markup, each piece with the hole that follows it.
type Pattern = Vec<(String, Option<usize>)>;

/// A template's pattern for each way to set its `N` bools.
struct Patterns<const N: usize>(Vec<Pattern>);

impl<const N: usize> Patterns<N> {
    fn new(theme: &Theme, template: &str, bools: [&'static str; N]) -> Result<Self, Diagnostic> {
        let pattern = |bits: usize| {
            let [root, url, title, script, rest] = HOLES.map(|hole| Value::from(hole.to_string()));
            let (link, mut context) = (object([("url", url), ("title", title)]), Context::new());
            let texts = [("root", root), ("link", link), ("script", script), ("items", rest.clone()), ("count", rest)];
            let bools = bools.iter().enumerate().map(|(nth, &name)| (name, Value::from(bits >> nth & 1 == 1)));
            texts.into_iter().chain(bools).for_each(|(name, value)| context.insert_value(name, value));
            let piece = |text: &str| (text.replace(HOLES, ""), HOLES.iter().position(|&hole| text.ends_with(hole)));
            theme.render(template, &context).map(|html| html.trim_end().split_inclusive(HOLES).map(piece).collect())
        };
        (0..1 << N).map(pattern).collect::<Result<_, _>>().map(Self)
    }

    /// `fill` writes what belongs in a hole, by its place in [`HOLES`].
    fn write(&self, html: &mut String, bools: [bool; N], mut fill: impl FnMut(&mut String, usize)) {
        for (markup, hole) in &self.0[bools.iter().rev().fold(0, |bits, &bit| bits << 1 | usize::from(bit))] {
            html.push_str(markup);
            hole.inspect(|&hole| fill(html, hole));
        }
    }
}

pub(super) struct MenuTemplates {
    item: Patterns<1>,
    branch: Patterns<4>,
    more: Patterns<1>,
    /// Of all three, since a script's address changes with them.
    hash: u64,
}

impl MenuTemplates {
    pub(super) fn new(theme: &Theme) -> Result<Self, Diagnostic> {
        let item = Patterns::new(theme, "menu-item.html", ["current"])?;
        let branch = Patterns::new(theme, "menu-branch.html", ["current", "open", "group", "lazy"])?;
        let more = Patterns::new(theme, "menu-more.html", ["lazy"])?;
        let hash = id_of(&[&format!("{:?}", [&item.0, &branch.0, &more.0])]);
        Ok(Self { item, branch, more, hash })
    }
}

struct MenuWriter<'a, 'n> {
    navigation: &'a Navigation<'n>,
    templates: &'a MenuTemplates,
    tree: &'a MenuTree,
    /// That of the language.
    folder: &'a str,
    root: &'a str,
    /// The entries that are open, from the root down.
    way: &'a [usize],
    current: Option<usize>,
}

impl MenuWriter<'_, '_> {
    /// Up to `most` of an entry's children, around the one that is open. A short arrangement stays before them, since
    /// the pages that it left out would otherwise crowd it out.
    fn level(&self, html: &mut String, at: usize, most: usize) {
        let entry @ MenuEntry { children, .. } = &self.tree.entries[at];
        let arranged = children.partition_point(|&child| self.tree.entries[child].is_arranged());
        let (kept, rest) = children.split_at(if arranged <= LONGEST_LEVEL { arranged } else { 0 });
        let open = self.way.iter().find_map(|open| rest.binary_search(open).ok());
        let shown = &rest[window(rest.len(), open.unwrap_or(0), most)];
        kept.iter().chain(shown).for_each(|&child| self.entry(html, child));
        if shown.len() < rest.len() {
            self.templates.more.write(html, [children.len() <= LONGEST_BRANCH], |html, hole| {
                self.fill(html, hole, entry, |html| html.push_str(&(rest.len() - shown.len()).to_string()));
            });
        }
    }

    fn entry(&self, html: &mut String, at: usize) {
        let (entry, is_current) = (&self.tree.entries[at], self.current == Some(at));
        if entry.children.is_empty() {
            return self.templates.item.write(html, [is_current], |html, hole| self.fill(html, hole, entry, |_| ()));
        }
        let is_open = self.way.contains(&at);
        let is_lazy = entry.is_lazy && !is_open;
        self.templates.branch.write(html, [is_current, is_open, entry.is_group(), is_lazy], |html, hole| {
            self.fill(html, hole, entry, |html| _ = (!is_lazy).then(|| self.level(html, at, LONGEST_LEVEL)));
        });
    }

    fn fill(&self, html: &mut String, hole: usize, entry: &MenuEntry, rest: impl Fn(&mut String)) {
        match hole {
            0 if entry.is_external() => {}
            0 => html.push_str(self.root),
            1 | 2 => html.push_str(&entry.escaped(self.navigation)[hole - 1]),
            3 => html.push_str(&self.address(entry)),
            _ => rest(html),
        }
    }

    fn address(&self, entry: &MenuEntry) -> String {
        format!("{}{FOLDER}{:016x}.js", self.folder, entry.hash ^ self.templates.hash)
    }

    fn script(&self, at: usize) -> Vec<u8> {
        let mut html = String::new();
        self.level(&mut html, at, LONGEST_BRANCH);
        let address = self.address(&self.tree.entries[at]);
        format!("sourcedive.branch(\"{address}\", {});\n", serde_json::Value::from(html)).into_bytes()
    }
}

impl Renderer<'_> {
    /// The template variables `menu`, `previous` and `next`.
    pub(super) fn menu(&self, frame: &Frame) -> [(&'static str, Value); 3] {
        let navigation = &self.navigation;
        let page = self.routes.original(frame.place.unwrap_or(navigation.root));
        let (tree, root) = (navigation.tree(page), root(frame.output));
        // A page that the menu lacks opens the way to its folder.
        let nearest = tree.place(page).or_else(|| navigation.ancestors(page).find_map(|above| tree.place(above)));
        let way = tree.way_to(nearest.filter(|_| frame.place.is_some()).unwrap_or(0));
        let current = self.current(frame).and_then(|page| tree.place(page));
        let mut items = String::with_capacity(8 << 10);
        MenuWriter { root: &root, way: &way, current, ..self.menu_writer(tree) }.level(&mut items, 0, LONGEST_LEVEL);
        let has_front_page = tree.place(navigation.root).is_some_and(|place| place > 0);
        let menu = object([("items", Value::safe_string(&items)), ("has_front_page", has_front_page.into())]);
        let neighbours = current.map(|place| tree.neighbours(place)).unwrap_or_default();
        let [previous, next] = neighbours.map(|page| page.map(|page| navigation.link(page)).into());
        [("menu", menu), ("previous", previous), ("next", next)]
    }

    /// The template variable `menus`: the page's own folder, then the wiki's top level.
    pub(super) fn flat_menus(&self, frame: &Frame) -> Value {
        let Self { navigation, routes, .. } = self;
        let (page, root, current) =
            (routes.original(frame.place.unwrap_or(navigation.root)), root(frame.output), self.current(frame));
        let top = navigation.top_folder(page).unwrap_or(page);
        let listed_top = routes.in_version(top, None).unwrap_or(top);
        let menu = |folder: Target, around: usize| {
            let (members, mut items) = (navigation.members(folder), String::new());
            let shown = &members[window(members.len(), around, LONGEST_LEVEL)];
            // The reader's own game stays in their version.
            let pages = shown.iter().map(|&member| if member == listed_top { top } else { member });
            for page in pages.clone() {
                let texts = [
                    &*root,
                    &encode(routes.output(routes.listed_in(page, self.language))),
                    &escape(navigation.title(page)),
                    "",
                    "",
                ];
                self.menu_templates.item.write(&mut items, [current == Some(page)], |html, at| *html += texts[at]);
            }
            object([
                ("folder", navigation.link(folder)),
                ("pages", navigation.links(pages)),
                ("items", Value::safe_string(&items)),
                ("more", (members.len() - shown.len()).into()),
            ])
        };
        let own = match navigation.ancestors(page).next() {
            Some(_) if !navigation.members(page).is_empty() => Some(menu(page, 0)),
            Some(parent) if parent != navigation.root => Some(menu(parent, navigation.position(page))),
            _ => None,
        };
        list(own.into_iter().chain([menu(navigation.root, navigation.position(listed_top))]))
    }

    pub(super) fn write_menu_scripts(&self, sink: Sink) {
        self.menu_scripts().for_each(|(address, writer, at)| sink(&address, writer.script(at)));
    }

    pub(super) fn menu_script(&self, output: &str) -> Option<Vec<u8>> {
        let found = output.contains(FOLDER).then(|| self.menu_scripts().find(|(address, ..)| address == output));
        found.flatten().map(|(_, writer, at)| writer.script(at))
    }

    /// Each with its address and its entry. Versions share the scripts of the branches in which they are alike.
    fn menu_scripts(&self) -> impl Iterator<Item = (String, MenuWriter<'_, '_>, usize)> {
        let (mut trees, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let trees = self.navigation.trees().filter(move |tree| trees.insert(tree.entries[0].hash));
        let entries = trees.flat_map(|tree| tree.entries.iter().enumerate().map(move |(at, entry)| (tree, at, entry)));
        let is_long = |entry: &MenuEntry| (LONGEST_LEVEL + 1..=LONGEST_BRANCH).contains(&entry.children.len());
        let loaded = entries.filter(move |(_, _, entry)| (entry.is_lazy || is_long(entry)) && seen.insert(entry.hash));
        loaded.map(|(tree, at, entry)| (self.menu_writer(tree).address(entry), self.menu_writer(tree), at))
    }

    fn menu_writer<'w>(&'w self, tree: &'w MenuTree) -> MenuWriter<'w, 'w> {
        let (navigation, templates) = (&self.navigation, &self.menu_templates);
        MenuWriter { navigation, templates, tree, folder: &self.language.folder, root: "", way: &[], current: None }
    }

    /// A later part of a list has its folder's place, but not its address.
    fn current(&self, frame: &Frame) -> Option<Target> {
        frame.place.filter(|&place| self.routes.output(place) == frame.output).map(|place| self.routes.original(place))
    }
}

fn window(length: usize, around: usize, most: usize) -> Range<usize> {
    let end = (around + most / 2).max(most).min(length);
    end.saturating_sub(most)..end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_full_and_holds_the_current_page() {
        for length in [1, 29, 30, 31, 100] {
            for around in 0..length {
                let shown = window(length, around, LONGEST_LEVEL);
                assert!(shown.contains(&around) && shown.end <= length);
                assert_eq!(shown.len(), length.min(LONGEST_LEVEL));
            }
        }
    }
}
