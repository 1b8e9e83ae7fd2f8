//! The addresses that pages had on the old site, and the redirects that keep them.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::left_list;
use super::old_site::{OldSite, Tool};
use crate::wiki::links::below;
use crate::wiki::markdown::slug;
use crate::wiki::path::{file_name, folder_and_name, normal, stem, unnumbered, within};
use crate::wiki::routes::{Page, Routes, Taken, Target};
use crate::wiki::{Config, Dialect, Loaded, Redirect, is_markdown};

/// Another project's wiki may have pages of the same names, such as `FAQ`, but hardly this many.
const FEWEST_OWN_PAGES: usize = 5;

/// The published pages, by each name that the old tool knew them by.
pub(super) struct OldAddresses<'a> {
    wiki: &'a Loaded,
    site: Option<&'a OldSite>,
    routes: Routes,
    /// Paths under the folder of pages, by [`key`].
    by_name: BTreeMap<String, String>,
}

impl<'a> OldAddresses<'a> {
    pub(super) fn new(wiki: &'a Loaded, site: Option<&'a OldSite>) -> Self {
        let files = wiki.files.iter().filter(|file| !file.is_part() && file.front.each.is_none());
        let routes = Routes::new(wiki, files.map(|file| Page::of(file, None)).collect());
        let mut own = Self { wiki, site, routes, by_name: BTreeMap::new() };
        // A later name takes the place of an earlier one.
        let folders = own.routes.folders().iter().filter(|folder| folder.index.is_none());
        let mut names = Vec::from_iter(folders.map(|folder| (key(&folder.path), folder.output.clone())));
        for page in own.routes.pages() {
            let others = own.of(page).into_iter().chain([docusaurus_id(page)]);
            names.extend(
                others.filter(|_| page.language().is_original()).map(|name| (key(&name), page.file.path.clone())),
            );
        }
        names.extend(own.routes.main_versions().map(|page| (key(&page.path), page.file.path.clone())));
        names.extend(own.routes.pages().iter().map(|page| (key(&page.file.path), page.file.path.clone())));
        own.by_name = names.into_iter().collect();
        own
    }

    /// The page or the folder's index with this path, address or id.
    pub(super) fn page(&self, name: &str) -> Option<&str> {
        self.by_name.get(&key(name)).map(String::as_str)
    }

    /// The text of `_redirects.txt`, which is empty where no address changes.
    pub(super) fn redirects(&self, left: &mut Vec<String>) -> String {
        let pages = self.routes.pages();
        let own =
            pages.iter().flat_map(|page| self.of(page).into_iter().map(|address| (address, Some(&*page.file.path))));
        let listed = self.site.map(|site| site.redirects(left)).unwrap_or_default();
        let listed = listed.iter().map(|(from, to)| {
            let address = if is_markdown(from) { self.address(&route(from), is_index(from)) } else { from.clone() };
            (address, self.page(to.split('#').next().unwrap_or_default()))
        });
        let line = |(address, page): (String, Option<&'_ str>)| {
            let made = page.and_then(|page| Some((Redirect::line(&address, page)?, page.to_owned())));
            (address, made)
        };
        let wanted: BTreeSet<_> = own.chain(self.untranslated()).chain(listed).map(line).collect();

        let (mut taken, mut text, mut lost) = (Taken::new(self.wiki, &self.routes), String::new(), Vec::new());
        self.routes.old_addresses().for_each(|address| _ = taken.redirect(address.output));
        let at = |path: &str| -> Option<Target> { self.routes.find(path, None, self.wiki.config.languages.original()) };
        for (address, made) in &wanted {
            match made {
                Some(((_, output), page)) if output == "index.html" && self.front_page() == Some(page) => {}
                Some(((line, output), _)) if taken.redirect(output) => text.extend([line, "\n"]),
                Some(((_, output), page)) if at(output) == at(page) => {}
                _ => lost.push(address.clone()),
            }
        }
        left.extend(left_list("old addresses that are taken here, or lead to no page", &lost));
        text
    }

    /// The page that the old site opened with, where that is no index of the folder of pages.
    pub(super) fn front_page(&self) -> Option<&str> {
        self.page("").filter(|&page| self.routes.folders()[0].index.is_none() && page != "index.html")
    }

    /// A language that lacks a page showed that of the default language.
    fn untranslated(&self) -> Vec<(String, Option<&str>)> {
        let mut addresses = Vec::new();
        for (page, original) in self.routes.main_versions().map(|page| (page, Target::Page(page.id))) {
            let others = self.wiki.config.languages[1..].iter();
            let lacking = others.filter(|language| self.routes.in_language(original, language) == original);
            let paths = lacking.map(|language| route(&language.output(&page.path)));
            addresses.extend(paths.map(|path| (self.address(&path, page.is_index()), Some(&*page.file.path))));
        }
        addresses
    }

    fn of(&self, page: &Page) -> Vec<String> {
        let (folder, name) = folder_and_name(stem(&page.path));
        let own_slug = text(page, "slug");
        let path = match self.site.map(|site| site.tool) {
            Some(Tool::MkDocs) => Some(route(&page.language().output(&page.path))),
            Some(Tool::Starlight) => {
                let slugged = || route(&page.file.path).split('/').map(slug).collect::<Vec<_>>().join("/");
                Some(own_slug.map_or_else(slugged, str::to_owned))
            }
            Some(Tool::VitePress | Tool::MdBook | Tool::Jekyll) => Some(route(&page.path)),
            _ if own_slug.is_some_and(|slug| slug.starts_with('/')) => own_slug.map(str::to_owned),
            Some(Tool::Docusaurus) => Some(match own_slug {
                Some(slug) => within(&unnumbered(folder), slug),
                None if page.is_index() || name.eq_ignore_ascii_case(file_name(folder)) => unnumbered(folder),
                None => docusaurus_id(page),
            }),
            None => own_slug.map(|slug| within(folder, slug)),
        };
        let given = |key| match page.file.front.extra.get(key) {
            Some(Json::Array(items)) => items.iter().filter_map(Json::as_str).collect(),
            value => Vec::from_iter(value.and_then(Json::as_str)),
        };
        let path =
            path.filter(|_| given("permalink").is_empty() || self.site.is_some_and(|it| it.tool != Tool::Jekyll));
        let given = ["permalink", "redirect_from"].into_iter().flat_map(given).filter(|it| !it.trim().is_empty());
        let given = given.map(|address| {
            format!("/{}", percent_decode_str(address.trim().trim_start_matches('/')).decode_utf8_lossy())
        });
        path.map(|path| self.address(&path, page.is_index())).into_iter().chain(given).collect()
    }

    /// Where the old tool published what it calls `path`.
    fn address(&self, path: &str, is_index: bool) -> String {
        let prefix = self.site.map_or("", OldSite::address_prefix);
        let path = normal(&format!("{prefix}/{path}")).unwrap_or_else(|| path.to_owned());
        let is_folder = is_index || self.site.is_none_or(OldSite::has_folder_addresses);
        format!("/{path}{}", if is_folder && !path.is_empty() { "/" } else { "" })
    }
}

/// The address of the old site, if pages link to each other by it. `repository` is git's `origin`.
pub(super) fn old_url(wiki: &Loaded, site: Option<&OldSite>, repository: Option<&str>) -> Option<String> {
    let links = || wiki.files.iter().flat_map(|file| &file.document.outline.links).map(|link| link.target.as_str());
    let is_github_wiki = wiki.config.dialect == Dialect::GithubWiki;
    let beside = repository.filter(|_| is_github_wiki).map(|it| format!("{}/wiki", it.trim_end_matches(".wiki")));
    let is_linked = |url: &String| links().any(|link| below(link, url).is_some());
    let known = site.and_then(OldSite::url).into_iter().chain(beside).find(is_linked);

    // GitHub's wiki may be a copy of the pages of another repository.
    let own: BTreeSet<String> = wiki.files.iter().map(|file| key(file_name(&file.path))).collect();
    let mut wikis = BTreeMap::<&str, BTreeSet<String>>::new();
    for (repository, page) in links().filter_map(|link| link.split_once("/wiki/")) {
        if is_github_wiki && repository.starts_with("https://github.com/") {
            wikis.entry(repository).or_default().insert(key(page.split(['#', '?']).next().unwrap_or_default()));
        }
    }
    let counted = wikis.iter().map(|(repository, pages)| (pages.intersection(&own).count(), pages.len(), repository));
    let likeliest = counted.filter(|&(own, all, _)| own >= FEWEST_OWN_PAGES && own * 4 >= all * 3).max();
    let url = known.or_else(|| likeliest.map(|(.., repository)| format!("{repository}/wiki")))?;
    Config::parse_base_url(&url).ok()
}

fn text<'p>(page: &'p Page, key: &str) -> Option<&'p str> {
    page.file.front.extra.get(key)?.as_str().filter(|text| !text.is_empty())
}

fn docusaurus_id(page: &Page) -> String {
    let path = unnumbered(stem(&page.path));
    text(page, "id").map_or_else(|| path.clone(), |id| within(folder_and_name(&path).0, id))
}

pub(super) fn is_index(path: &str) -> bool {
    ["index", "readme"].contains(&&*stem(file_name(path)).to_lowercase())
}

/// A page's path without its extension, or an index's folder.
fn route(path: &str) -> String {
    let path = if is_markdown(path) || path.ends_with(".html") { stem(path) } else { path };
    if is_index(path) { folder_and_name(path).0 } else { path }.to_owned()
}

/// The same for all the ways in which a tool may name one page.
fn key(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy();
    route(&normal(&name).unwrap_or_default()).to_lowercase()
}
