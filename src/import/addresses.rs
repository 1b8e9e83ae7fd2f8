//! Where each title goes, and where each link leads. A title is a stranger's text, and becomes a path only here.

use std::collections::{BTreeMap, BTreeSet};

use super::mediawiki::MediaWiki;
use super::report::{Loss, Losses};
use crate::wiki::decode::composed;
use crate::wiki::links::fold_path;
use crate::wiki::markdown::slug;
use crate::wiki::path::{file_name, stem};
use crate::wiki::{Redirect, is_device_name, is_markdown, is_skipped};

/// In bytes, of a file's or a folder's name.
const LONGEST_NAME: usize = 180;
const MOST_ALIASES: usize = 400;

#[derive(Default)]
pub(super) struct NewPage {
    /// What MediaWiki shows as its title.
    pub(super) title: String,
    /// Under `content/`: `wiki/Fire_Stone.md`.
    pub(super) path: String,
    pub(super) aliases: Vec<String>,
    /// The id here, for each id of the old page.
    pub(super) anchors: BTreeMap<String, String>,
    /// Those of the ids here that something leads to.
    pub(super) linked_anchors: BTreeSet<String>,
}

impl NewPage {
    pub(super) fn anchor(&self, fragment: &str) -> Option<&String> {
        let id = slug(&fragment.replace('_', " "));
        self.anchors.get(&fragment.replace(' ', "_")).or_else(|| self.anchors.values().find(|own| **own == id))
    }
}

/// Hands out paths that differ on every file system, and for a `[[link]]`.
#[derive(Default)]
pub(super) struct FreePaths {
    files: BTreeSet<String>,
    /// As they were first spelled.
    folders: BTreeMap<String, String>,
}

impl FreePaths {
    /// A `/` in `name` makes a folder.
    pub(super) fn take(&mut self, top: &str, name: &str, extension: &str) -> String {
        let mut names: Vec<String> = name.splitn(12, '/').map(safe_name).collect();
        let (last, mut folder) = (names.pop().unwrap_or_default(), top.to_owned());
        for name in names {
            let path = format!("{folder}/{name}");
            folder = self.folders.entry(path.to_lowercase()).or_insert(path).clone();
        }
        let numbered = (2..).map(|number| format!("{folder}/{last}_({number}){extension}"));
        let mut paths = std::iter::once(format!("{folder}/{last}{extension}")).chain(numbered);
        paths.find(|path| self.files.insert(fold_path(path))).unwrap_or_default()
    }
}

fn safe_name(name: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || c.is_whitespace() || "<>:\"/\\|?*#[]{}\u{fffd}".contains(c);
    let name = composed(name.replace(is_forbidden, "_"));
    let name = name.trim_start_matches(['.', '_', '~']);
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let first = name.split('.').next().unwrap_or_default();
    match () {
        _ if name.is_empty() => "-".to_owned(),
        _ if is_device_name(name) || name == "SUMMARY" || ["index", "readme"].contains(&&*first.to_lowercase()) => {
            format!("{first}_{}", safe_name(&format!("-{}", &name[first.len()..])).trim_start_matches('-'))
        }
        _ if name.ends_with('.') || is_skipped(name) => format!("{name}_"),
        _ if has_page_extension(name) => name.replace('.', "_"),
        _ => name.to_owned(),
    }
}

fn has_page_extension(name: &str) -> bool {
    is_markdown(name) || [".html", ".htm"].iter().any(|end| name.to_lowercase().ends_with(end))
}

/// Whether text can stand in `[[…]]` as it is.
pub(super) fn is_plain_name(text: &str) -> bool {
    let has_marks = text.contains(|c| "[]|#\\`*<>$~^{}\n".contains(c)) || text.contains("%%") || text.contains("::");
    let is_entity = text.contains('&') && text.contains(';');
    let has_emphasis = text.starts_with('_') || text.contains(" _");
    !text.is_empty() && text == text.trim() && !has_marks && !is_entity && !has_emphasis
}

#[derive(Default)]
pub(super) struct Addresses {
    /// By their old titles.
    pub(super) pages: BTreeMap<String, NewPage>,
    /// The path under `content/` of each file that was copied.
    pub(super) files: BTreeMap<String, String>,
    /// The same for the stand-in of each missing icon.
    pub(super) icons: BTreeMap<String, String>,
    pub(super) has_categories: bool,
    paths: FreePaths,
    /// How many pages a `[[link]]` could mean by each folded name.
    namesakes: BTreeMap<String, usize>,
}

impl Addresses {
    pub(super) fn add(&mut self, old_title: &str, title: String, anchors: BTreeMap<String, String>) {
        let path = self.paths.take("wiki", old_title, ".md");
        for name in BTreeSet::from([fold_path(&composed(title.clone())), fold_path(stem(file_name(&path)))]) {
            *self.namesakes.entry(name).or_default() += 1;
        }
        self.pages.insert(old_title.to_owned(), NewPage { title, path, anchors, ..NewPage::default() });
    }

    /// Has a page keep the anchor that a link needs, and gives its id.
    pub(super) fn keep_anchor(&mut self, (title, fragment): (&str, &str)) -> Option<String> {
        let page = self.pages.get_mut(title)?;
        let id = page.anchor(fragment)?.clone();
        page.linked_anchors.insert(id.clone());
        Some(id)
    }

    /// How many pages `[[name]]` could mean. Nothing where it cannot be written so.
    pub(super) fn namesakes(&self, name: &str) -> Option<usize> {
        let is_path = name.starts_with('/') || fold_path(name).starts_with("wiki/") || has_page_extension(name);
        (is_plain_name(name) && !is_path).then(|| self.namesakes.get(&fold_path(name)).copied().unwrap_or(0))
    }

    /// Gives each page the old addresses that lead to it, once all pages are there.
    pub(super) fn add_aliases(&mut self, wiki: &MediaWiki, losses: &mut Losses) {
        let output_of = |page: &NewPage| format!("{}.html", stem(&page.path));
        let mut taken: BTreeSet<String> = self.pages.values().map(|page| output_of(page).to_lowercase()).collect();
        for old in self.pages.keys().chain(wiki.redirects.keys()).cloned().collect::<Vec<_>>() {
            let (title, id) = (wiki.follow(&old, "").0, self.keep_anchor(wiki.follow(&old, "")));
            let Some(page) = self.pages.get_mut(title) else {
                losses.add(Loss::REDIRECT, &format!("{old} → {title}"), "");
                continue;
            };
            let address = format!("/wiki/{}", old.replace(' ', "_"));
            let output = Redirect::line(&format!("{address}.html"), &page.path).map(|(_, output)| output);
            if output.as_ref().is_some_and(|output| *output == output_of(page)) {
                continue;
            }
            let is_free = |output: &String| {
                let mut folders = output.match_indices('/').skip(1).map(|(at, _)| &output[..at]);
                let mut is_spelled_alike =
                    |it: &str| self.paths.folders.entry(it.to_lowercase()).or_insert(it.into()) == it;
                let is_safe = |name: &str| !is_device_name(name) && !name.to_lowercase().starts_with("index.");
                output.split('/').all(is_safe)
                    && !old.contains('#')
                    && !output.to_lowercase().contains(".html/")
                    && folders.all(&mut is_spelled_alike)
                    && taken.insert(output.to_lowercase())
            };
            if page.aliases.len() == MOST_ALIASES || output.filter(is_free).is_none() {
                losses.add(Loss::ADDRESS, &address, "");
                continue;
            }
            let end = if has_page_extension(&address) { ".html" } else { "" };
            let anchor = id.map(|id| format!("#{id}")).unwrap_or_default();
            page.aliases.push(format!("{}{end}{anchor}", address.replace('%', "%25")));
        }
    }
}
