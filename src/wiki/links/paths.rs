//! Finds the file that a path names.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::LinkError;
use crate::wiki::path::{file_name, within};
use crate::wiki::{Loaded, Page};

const SPECIAL_PAGES: [&str; 3] = ["special/categories.html", "special/formulas.html", "special/playground.html"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Page(usize),
    Asset(usize),
    /// One whose index is generated.
    Folder(usize),
    Special(&'static str),
}

impl Target {
    pub(super) fn output(self, wiki: &Loaded) -> Cow<'_, str> {
        match self {
            Self::Page(page) => wiki.pages[page].output.as_str().into(),
            Self::Asset(asset) => wiki.assets[asset].path.as_str().into(),
            Self::Folder(folder) => within(&wiki.folders[folder], "index.html").into(),
            Self::Special(output) => output.into(),
        }
    }
}

pub(super) struct Paths<'w> {
    wiki: &'w Loaded,
    /// Sources, outputs and aliases.
    files: FxHashMap<Cow<'w, str>, Target>,
    /// The paths of pages and assets by their file's name in lower case, which few wikis need.
    by_name: OnceLock<FxHashMap<String, Vec<&'w str>>>,
}

impl<'w> Paths<'w> {
    pub(super) fn new(wiki: &'w Loaded) -> Self {
        let mut files = FxHashMap::<Cow<str>, Target>::default();
        let generated = (0..wiki.folders.len()).map(Target::Folder).chain(SPECIAL_PAGES.map(Target::Special));
        files.extend(
            generated.chain((0..wiki.assets.len()).map(Target::Asset)).map(|target| (target.output(wiki), target)),
        );
        for (index, page) in wiki.pages.iter().enumerate() {
            let aliases = page.front.aliases.iter().map(|alias| &alias.output);
            files.extend(aliases.chain([&page.path, &page.output]).map(|path| (path.into(), Target::Page(index))));
        }
        Self { wiki, files, by_name: OnceLock::new() }
    }

    pub(super) fn find(&self, from: &Page, written: &str) -> Result<Target, LinkError> {
        // Paths are worked out from the repository's root, as on GitHub, where `../content/` leads back in.
        let base = if written.starts_with('/') { "" } else { from.folder() };
        let path = under_content(&format!("content/{base}/{written}")).ok_or(LinkError::Outside)?;
        let from_repository = || under_content(written).filter(|_| written.starts_with('/'));
        match self.get(&path) {
            Some(target) => Ok(target),
            None => {
                let path = from_repository().unwrap_or(path);
                self.get(&path).ok_or_else(|| LinkError::NoFile { path, from: from.path.clone() })
            }
        }
    }

    /// Like GitHub Pages, this takes a folder for its index, and a page without its extension.
    pub(super) fn get(&self, path: &str) -> Option<Target> {
        let file = |path: &str| self.files.get(path).copied();
        file(path).or_else(|| file(&within(path, "index.html"))).or_else(|| file(&format!("{path}.html")))
    }

    /// A path, or else the name of a file that is the only one so named.
    pub(super) fn find_by_name(&self, from: &Page, written: &str) -> Result<Target, LinkError> {
        self.find(from, written).or_else(|error| match self.named(written) {
            [path] => self.get(path).ok_or(error),
            _ => Err(error),
        })
    }

    pub(super) fn named(&self, name: &str) -> &[&'w str] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<String, Vec<&str>>::default();
            for path in self.sources() {
                by_name.entry(file_name(path).to_lowercase()).or_default().push(path);
            }
            by_name
        });
        by_name.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Every page, asset and folder of `content/`.
    pub(super) fn sources(&self) -> impl Iterator<Item = &'w str> + use<'w> {
        let (pages, assets) = (self.wiki.pages.iter(), self.wiki.assets.iter());
        let files = pages.map(|page| &page.path).chain(assets.map(|asset| &asset.path));
        files.chain(&self.wiki.folders).map(String::as_str)
    }
}

/// Follows `.` and `..` in a path from the repository's root, and takes `content/` off.
fn under_content(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    parts.strip_prefix(&["content"]).map(|parts| parts.join("/"))
}
