//! The wiki as a tree of folders and pages, and the lists of links that are cut from it.

use std::cmp::Ordering;
use std::ops::Range;

use rustc_hash::FxHashMap;
use tera::Value;

use super::Input;
use super::variables::object;
use crate::directive::Computed;
use crate::wiki::Page;
use crate::wiki::links::encode;
use crate::wiki::path::{file_name, folder_of};
use crate::wiki::text::one_line;

/// The most pages that the side bar lists of one folder, so that pages do not grow with the wiki.
const LONGEST_MENU: usize = 30;

/// A page, or a folder together with its index page.
pub(super) struct Node {
    pub(super) output: String,
    pub(super) title: String,
    /// In the order of the navigation.
    pub(super) children: Vec<usize>,
    parent: Option<usize>,
    /// Its place among its parent's children.
    position: usize,
    order: Option<f64>,
    is_folder: bool,
    /// Made once, since thousands of pages may list it.
    link: Value,
}

/// A page's node has the page's index. The generated folder indexes follow.
pub(super) struct Navigation {
    nodes: Vec<Node>,
    root: usize,
    page_count: usize,
}

impl Navigation {
    pub(super) fn new(input: &Input) -> Self {
        let wiki = input.wiki;
        let mut nodes = Vec::new();
        let mut folders = FxHashMap::default();
        for (page, computed) in wiki.pages.iter().zip(input.computed) {
            if page.is_index() {
                folders.insert(page.folder(), nodes.len());
            }
            let title = if page.title.is_empty() { &wiki.config.title } else { &shown_title(page, computed) };
            let node = Node::new(page.output.clone(), title, page.front.description.as_deref());
            nodes.push(Node { order: page.front.order, is_folder: page.is_index(), ..node });
        }
        for folder in wiki.folders.iter().map(String::as_str).chain([""]) {
            folders.entry(folder).or_insert_with(|| {
                nodes.push(match folder {
                    "" => Node::new("index.html".into(), &wiki.config.title, None),
                    _ => Node::new(format!("{folder}/index.html"), file_name(folder), None),
                });
                nodes.len() - 1
            });
        }

        let root = folders[""];
        let mut sorted: Vec<usize> = (0..nodes.len()).filter(|&id| id != root).collect();
        let titles: Vec<String> = nodes.iter().map(|node| sort_key(&node.title)).collect();
        sorted.sort_by(|&a, &b| by_order(nodes[a].order, nodes[b].order).then_with(|| titles[a].cmp(&titles[b])));
        for id in sorted {
            let own = folder_of(&nodes[id].output);
            let parent = folders[if nodes[id].is_folder { folder_of(own) } else { own }];
            nodes[id].parent = Some(parent);
            nodes[id].position = nodes[parent].children.len();
            nodes[parent].children.push(id);
        }
        Self { nodes, root, page_count: wiki.pages.len() }
    }

    pub(super) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The folders that have no index page of their own.
    pub(super) fn generated(&self) -> Range<usize> {
        self.page_count..self.nodes.len()
    }

    pub(super) fn links(&self, nodes: impl IntoIterator<Item = usize>) -> Value {
        nodes.into_iter().map(|id| self.nodes[id].link.clone()).collect::<Vec<_>>().into()
    }

    /// The title of the game or other top folder that holds a node, or nothing.
    pub(super) fn section(&self, id: usize) -> &str {
        self.ancestors(id).filter(|&above| above != self.root).last().map_or("", |top| &self.nodes[top].title)
    }

    /// Special pages are in no folder, and pass `None`.
    pub(super) fn breadcrumbs(&self, id: Option<usize>) -> Value {
        let trail: Vec<usize> = id.map_or_else(|| vec![self.root], |id| self.ancestors(id).collect());
        self.links(trail.into_iter().rev())
    }

    /// The node's own folder, then the wiki's top level.
    pub(super) fn menus(&self, id: Option<usize>) -> Value {
        let id = id.unwrap_or(self.root);
        let node = &self.nodes[id];
        let top = self.ancestors(id).filter(|&above| above != self.root).last().unwrap_or(id);
        let own = match node.parent {
            Some(_) if !node.children.is_empty() => Some(self.menu(id, 0)),
            Some(parent) if parent != self.root => Some(self.menu(parent, node.position)),
            _ => None,
        };
        own.into_iter().chain([self.menu(self.root, self.nodes[top].position)]).collect::<Vec<_>>().into()
    }

    fn menu(&self, folder: usize, around: usize) -> Value {
        let Node { children, link, .. } = &self.nodes[folder];
        let formatted = &children[window(children.len(), around)];
        object([
            ("folder", link.clone()),
            ("pages", self.links(formatted.iter().copied())),
            ("more", (children.len() - formatted.len()).into()),
        ])
    }

    fn ancestors(&self, id: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[id].parent, |&above| self.nodes[above].parent)
    }
}

impl Node {
    fn new(output: String, title: &str, description: Option<&str>) -> Self {
        let link = object([
            ("title", title.into()),
            ("url", encode(&output).into()),
            ("description", description.unwrap_or_default().into()),
        ]);
        let title = title.to_owned();
        Self { output, title, children: Vec::new(), parent: None, position: 0, order: None, is_folder: true, link }
    }
}

/// A title that comes from a heading has the heading's results in place of its directives.
fn shown_title(page: &Page, computed: &[Option<Computed>]) -> String {
    let outline = &page.document.outline;
    let (mut formatted, mut rest) = (String::new(), page.title.as_str());
    for n in outline.title_directives.clone() {
        let (directive, Some(result)) = (&outline.directives[n], &computed[n]) else { continue };
        let Some((before, after)) = rest.split_once(&one_line(&format!("= {}", directive.text.text()))) else { break };
        formatted.extend([before, &result.text()]);
        rest = after;
    }
    formatted + rest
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
                let formatted = window(length, around);
                assert!(formatted.contains(&around) && formatted.end <= length);
                assert_eq!(formatted.len(), length.min(LONGEST_MENU));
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
