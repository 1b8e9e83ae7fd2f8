//! Where a link leads by its file alone, whether or not a page shows it. Editors and `move` ask this.

use rustc_hash::FxHashMap;

use super::error::AnchorsOf;
use super::{Found, LinkFault, Links, Origin, href};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::wiki::PageFile;
use crate::wiki::markdown::{Link, LinkKind, scheme};
use crate::wiki::path::file_name;
use crate::wiki::routes::{Page, Target};

/// A link, or the `page` of an `include` block.
#[derive(Clone)]
pub(crate) struct WrittenLink {
    /// An `include` has none.
    pub(crate) kind: Option<LinkKind>,
    pub(crate) target: String,
    pub(crate) span: Span,
}

#[derive(Clone)]
pub(crate) struct Lead {
    pub(crate) place: LinkedPlace,
    pub(crate) anchor: String,
    /// A part has none.
    pub(crate) target: Option<Target>,
    /// Nothing for what is generated.
    pub(crate) file: Option<FileId>,
    /// Whether the link fits something else too.
    pub(crate) is_doubtful: bool,
}

/// Unlike a [`Target`], it means the same in another reading of the files.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct LinkedPlace {
    /// Of a file or a folder under `content/`, or the output of a special page.
    pub(crate) path: String,
    /// The name of a row's page: `whip.md`.
    pub(crate) row: Option<String>,
    /// Unless it is the default.
    pub(crate) version: Option<String>,
}

pub(crate) struct Leads<'a, 'w> {
    links: &'a Links<'w>,
    /// For each game a page in each of its versions, the default first.
    readers: FxHashMap<&'w str, Vec<&'w Page>>,
}

impl PageFile {
    pub(crate) fn written_links(&self) -> impl Iterator<Item = WrittenLink> {
        let outline = &self.document.outline;
        let links = outline.links.iter().map(|link| (Some(link.kind), &*link.target, link.span));
        let includes = outline.includes.iter().map(|include| (None, include.page.text(), include.page.whole()));
        links.chain(includes).map(|(kind, target, span)| WrittenLink { kind, target: target.to_owned(), span })
    }
}

impl WrittenLink {
    pub(crate) fn has_double_brackets(&self) -> bool {
        matches!(self.kind, Some(LinkKind::Wiki | LinkKind::WikiImage))
    }

    pub(crate) fn is_full_address(&self) -> bool {
        !self.has_double_brackets() && (self.target.starts_with("//") || scheme(&self.target).is_some())
    }
}

impl LinkedPlace {
    pub(crate) fn of(page: &Page) -> Self {
        Self {
            path: page.file.path.clone(),
            row: page.row.as_ref().map(|_| file_name(&page.path).to_owned()),
            version: page.version.as_ref().filter(|it| !it.is_default).map(|it| it.label.clone()),
        }
    }
}

impl<'w> Links<'w> {
    pub(crate) fn leads(&self) -> Leads<'_, 'w> {
        let mut readers = FxHashMap::<&str, Vec<&Page>>::default();
        for page in self.routes.pages() {
            let known = readers.entry(&page.file.game).or_default();
            if known.iter().all(|other| other.version != page.version) {
                let is_default = page.version.as_ref().is_some_and(|version| version.is_default);
                known.insert(if is_default { 0 } else { known.len() }, page);
            }
        }
        Leads { links: self, readers }
    }

    /// As [`report`](Self::report) tells it.
    pub(crate) fn explain(&self, fault: LinkFault, anchors_of: Option<AnchorsOf>) -> Diagnostic {
        fault.error.explain(fault.link, fault.origin, self, anchors_of)
    }
}

impl<'w> Leads<'_, 'w> {
    pub(crate) fn of(&self, file: FileId, link: &WrittenLink) -> Option<Lead> {
        let file = self.links.wiki.file(file);
        if link.target.is_empty() || link.target.starts_with(['#', '?']) {
            return Some(self.to_file(file.file, href::split(&link.target).anchor));
        }
        let readers = self.readers.get(&*file.game).into_iter().flatten().copied();
        let mut readers = readers.chain(self.links.routes.main_versions().take(1));
        readers.find_map(|page| self.find(Origin { page, language: &file.language, file, own: page.id }, link))
    }

    fn find(&self, origin: Origin<'w>, written: &WrittenLink) -> Option<Lead> {
        let (links, kind) = (self.links, written.kind.unwrap_or(LinkKind::Address));
        let link = Link { kind, target: written.target.clone(), span: written.span };
        if written.is_full_address() {
            let target = links.follow(origin, &link, &|_, _, _| None).0.target()?;
            return Some(self.to_target(Found { anchor: href::split(&link.target).anchor, ..Found::new(target) }));
        }
        links.find(origin, &link).ok().map(|found| self.to_target(found)).or_else(|| {
            let (name, anchor) = link.target.split_once('#').unwrap_or((&link.target, ""));
            let part = match written.kind {
                None => links.paths.find_file(origin, &href::split(name).path).ok()?.0,
                Some(LinkKind::WikiImage) => links.paths.find_part(origin, name.trim())?,
                Some(_) => return None,
            };
            Some(self.to_file(part, anchor.trim().to_owned()))
        })
    }

    fn to_file(&self, file: FileId, anchor: String) -> Lead {
        let place = LinkedPlace { path: self.links.wiki.file(file).path.clone(), ..LinkedPlace::default() };
        Lead { place, anchor, target: None, file: Some(file), is_doubtful: false }
    }

    fn to_target(&self, Found { target, anchor, doubt, .. }: Found) -> Lead {
        let (wiki, routes) = (self.links.wiki, self.links.routes);
        let at = |path: &str| LinkedPlace { path: path.to_owned(), ..LinkedPlace::default() };
        let (place, file) = match target {
            Target::Page(page) => (LinkedPlace::of(&routes[page]), Some(routes[page].file.file)),
            Target::Asset(asset) => (at(&wiki.assets[asset].path), Some(wiki.assets[asset].file)),
            Target::Folder(folder) => (at(&routes[folder].path), None),
            Target::Special(_) => (at(routes.output(target)), None),
        };
        Lead { place, anchor, target: Some(target), file, is_doubtful: doubt.is_some() }
    }
}
