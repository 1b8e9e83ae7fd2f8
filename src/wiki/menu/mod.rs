//! The files that arrange the menu: a folder's `_menu.md`, and what other tools keep for that.

mod lines;

use std::collections::BTreeMap;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use self::lines::Line;
use super::links::Links;
use super::markdown::{Layout, Link, SCHEMES, scheme};
use super::page::is_markdown;
use super::path::{file_name, folder_and_name, folder_of, normal, stem};
use super::routes::{PageId, Routes, Target};
use super::text::{one_line, shorten};
use super::{Asset, Language, Loaded, PageFile};
use crate::diagnostic::{Diagnostic, Span, abridge};

/// mdBook's menu. In any other letter case it is a page.
pub(super) const SUMMARY: &str = "SUMMARY.md";

#[derive(Default)]
pub(crate) struct MenuItem {
    /// Where it is empty, the page's title shows.
    pub(crate) label: String,
    /// In any one of its versions, and in the reader's language if it can be.
    pub(crate) target: Option<Target>,
    /// The query and the anchor after the target's address, or the whole address of another site.
    pub(crate) address: String,
    pub(crate) items: Vec<Arc<MenuItem>>,
}

/// Docusaurus's `_category_.json` or `_category_.yml`.
#[derive(Default, Deserialize)]
#[serde(expecting = "keys such as `label` and `position`")]
pub(crate) struct FolderSettings {
    pub(crate) label: Option<String>,
    pub(crate) position: Option<f64>,
}

/// Those of one language. Each map is by a folder's path under `content/`.
pub(crate) struct MenuFiles<'w> {
    pub(crate) lists: FxHashMap<&'w str, Vec<Arc<MenuItem>>>,
    pub(crate) settings: FxHashMap<String, FolderSettings>,
    /// The files that the lists link to, by their places in [`Loaded::assets`].
    pub(crate) assets: Vec<usize>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl<'w> MenuFiles<'w> {
    /// `layout_of` gives the anchors of pages.
    pub(crate) fn new<'l, R: 'l>(
        wiki: &'w Loaded,
        routes: &Routes,
        links: &Links,
        language: &Language,
        layout_of: &dyn Fn(PageId) -> Option<&'l Layout<R>>,
    ) -> Self {
        let mut chosen = BTreeMap::new();
        for file in wiki.files.iter().filter(|file| file.language.is_original() || *file.language == *language) {
            if let Some(precedence) = precedence(&file.shared_path).map(|it| (file.language.is_original(), it)) {
                let best = chosen.entry(folder_of(&file.shared_path)).or_insert((precedence, file));
                *best = std::cmp::min_by_key(*best, (precedence, file), |it| it.0);
            }
        }
        let readers = if chosen.is_empty() { Vec::new() } else { readers(routes) };
        let mut linker = ItemLinker {
            wiki,
            routes,
            links,
            language,
            layout_of,
            readers,
            assets: Vec::new(),
            diagnostics: Vec::new(),
        };
        let lists: FxHashMap<_, Vec<_>> =
            chosen.into_iter().map(|(folder, (_, file))| (folder, linker.list(file))).collect();

        let (ItemLinker { assets, mut diagnostics, .. }, mut settings) = (linker, FxHashMap::default());
        for asset in &wiki.assets {
            if let (_, "_category_.json" | "_category_.yml" | "_category_.yaml") = folder_and_name(&asset.path) {
                let read = FolderSettings::read(asset, wiki.sources.text(asset.file));
                let folder =
                    wiki.config.languages.split(&asset.path).1.rsplit_once('/').map_or("", |it| it.0).to_owned();
                settings.insert(folder, read.map_err(|error| diagnostics.push(error)).unwrap_or_default());
            }
        }
        // A folder without an index goes by what a menu calls it, also in cards and breadcrumbs.
        let mut folders = Vec::from_iter(lists.keys());
        folders.sort();
        let mut items = Vec::from_iter(folders.into_iter().flat_map(|folder| lists[folder].iter().rev()));
        while let Some(item) = items.pop() {
            items.extend(item.items.iter().rev());
            if let Some(Target::Folder(folder)) = item.target.filter(|_| !item.label.is_empty()) {
                let own: &mut FolderSettings = settings.entry(routes[folder].path.clone()).or_default();
                own.label.get_or_insert_with(|| item.label.clone());
            }
        }
        Self { lists, settings, assets, diagnostics }
    }
}

/// Of a folder's menu files, the one with the least counts.
fn precedence(path: &str) -> Option<usize> {
    let name = file_name(path);
    let is_named = |wanted| name.starts_with('_') && stem(name).eq_ignore_ascii_case(wanted) && is_markdown(name);
    [is_named("_menu"), is_named("_sidebar"), name == SUMMARY].iter().position(|&it| it)
}

/// Pages from which, between them, a link can lead to every page. One outside all versions is enough.
fn readers(routes: &Routes) -> Vec<PageId> {
    let originals = routes.pages().iter().filter(|page| page.language().is_original());
    if let Some(page) = originals.clone().find(|page| page.version.is_none()) {
        return vec![page.id];
    }
    let mut seen = FxHashSet::default();
    originals.filter(|page| seen.insert(page.version.as_ref().map(Arc::as_ptr))).map(|it| it.id).collect()
}

struct ItemLinker<'a, 'w, 'l, R> {
    wiki: &'a Loaded,
    routes: &'a Routes,
    links: &'a Links<'w>,
    language: &'a Language,
    layout_of: &'a dyn Fn(PageId) -> Option<&'l Layout<R>>,
    readers: Vec<PageId>,
    assets: Vec<usize>,
    diagnostics: Vec<Diagnostic>,
}

impl<'l, R: 'l> ItemLinker<'_, '_, 'l, R> {
    fn list(&mut self, file: &PageFile) -> Vec<Arc<MenuItem>> {
        let lines = lines::read(file).map_err(|error| self.diagnostics.push(error)).unwrap_or_default();
        self.items(file, lines)
    }

    /// Where a line leads to nothing that may be listed, what it holds takes its place.
    fn items(&mut self, file: &PageFile, lines: Vec<Line>) -> Vec<Arc<MenuItem>> {
        let mut all = Vec::new();
        for Line { text: label, link, span, nested } in lines {
            if link.is_none() && nested.is_empty() {
                let message = format!("the menu leaves out `{}`, which is no link and holds none", abridge(&label));
                let help = "write `[[Title]]` for a page, or indent a group's links below it";
                self.diagnostics.push(Diagnostic::warning(span, message).help(help));
            }
            let items = self.items(file, nested);
            // mdBook gives an empty address to a chapter that is not written yet.
            let lead = match link.filter(|link| !matches!(&*link.target, "" | "#")) {
                Some(link) => self.follow(file, link),
                None => Some((None, String::new())),
            };
            // The label of a menu that is not translated gives way to the title of a page that is.
            let is_translated = |target| {
                let is_page = matches!(target, Target::Page(_));
                is_page && file.language.is_original() && !self.routes.language(target).is_original()
            };
            let whole_page = lead.as_ref().and_then(|(target, address)| target.filter(|_| address.is_empty()));
            let label = if whole_page.is_some_and(is_translated) { String::new() } else { label };
            match lead.filter(|(target, _)| target.is_some() || !label.is_empty()) {
                Some((target, address)) => all.push(Arc::new(MenuItem { label, target, address, items })),
                None => all.extend(items),
            }
        }
        all
    }

    fn follow(&mut self, file: &PageFile, link: &Link) -> Option<(Option<Target>, String)> {
        if link.target.starts_with(['#', '?']) {
            self.diagnostics.push(Diagnostic::error(link.span, "a link in a menu must name its page"));
            return None;
        }
        let tries = self.readers.iter().map(|&reader| self.links.of_menu(reader, self.language, link, self.layout_of));
        let (destination, fault) = tries.min_by_key(|(to, fault)| (to.href().is_none(), fault.is_some()))?;
        if destination.href().is_some() || !self.is_withheld(file, link) {
            self.diagnostics.extend(fault);
        }
        self.assets.extend(destination.asset());
        let href = destination.href()?;
        // An unlisted translation counts as none.
        match destination.target().map(|target| self.routes.listed_in(target, self.routes.language(target))) {
            Some(target @ (Target::Page(_) | Target::Folder(_))) if !self.routes.is_listed(target) => None,
            Some(target) => Some((Some(target), href[href.find(['?', '#']).unwrap_or(href.len())..].to_owned())),
            None => scheme(href).is_none_or(|scheme| SCHEMES.contains(&&*scheme)).then(|| (None, href.to_owned())),
        }
    }

    /// A draft may keep its line in the menu.
    fn is_withheld(&self, file: &PageFile, link: &Link) -> bool {
        let written = percent_decode_str(link.target.split('#').next().unwrap_or_default()).decode_utf8_lossy();
        let path = normal(&format!("{}/{written}", if written.starts_with('/') { "" } else { file.folder() }));
        path.is_some_and(|path| self.wiki.withheld.contains(&stem(&path).to_lowercase()))
    }
}

impl FolderSettings {
    fn read(asset: &Asset, text: &str) -> Result<Self, Diagnostic> {
        let read: Result<Option<Self>, (usize, String)> = if asset.path.ends_with(".json") {
            serde_json::from_str(text).map_err(|error| {
                let before = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len);
                (before.sum::<usize>() + error.column().saturating_sub(1), error.to_string())
            })
        } else {
            serde_saphyr::from_str_with_options(text, serde_saphyr::options! { with_snippet: false }).map_err(|error| {
                let at = error.location().and_then(|location| location.span().byte_offset());
                (at.unwrap_or(0) as usize, error.to_string())
            })
        };
        let explain = |(at, why)| {
            Diagnostic::error(Span::new(asset.file, at..at), format!("cannot read this folder's settings: {why}"))
        };
        let Self { label, position } = read.map_err(explain)?.unwrap_or_default();
        Ok(Self { label: label.map(|label| shorten(&one_line(&label))).filter(|label| !label.is_empty()), position })
    }
}
