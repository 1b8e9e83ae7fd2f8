//! Where each link leads, and which links are dead.

mod anchors;
mod error;
mod href;
mod leads;
mod names;
mod paths;

use rustc_hash::FxHashSet;

use self::anchors::Definitions;
use self::error::LinkError;
pub(crate) use self::href::{below, encode, encode_anchor, relative};
pub(crate) use self::leads::{Lead, Leads, LinkedPlace, WrittenLink};
use self::names::Names;
pub(crate) use self::names::fold_path;
use self::paths::Paths;
use super::markdown::{Include, Layout, Link, LinkKind, PlacedLink, scheme};
use super::routes::{Page, PageId, Routes, Target};
use super::{Dialect, Language, Loaded, PageFile};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::formula::RowId;

/// A suggestion reads every name of the wiki, so only the first faults get one.
const MOST_SUGGESTIONS: usize = 100;

/// By default a link leads nowhere, and shows as a red link.
#[derive(Clone, Debug, Default)]
pub(crate) struct Destination {
    href: Option<String>,
    target: Option<Target>,
    /// Whether it is written with its version's label, which a reader's own choice must then not replace.
    pub(crate) names_version: bool,
}

impl Destination {
    /// From the page that shows the link.
    pub(crate) fn href(&self) -> Option<&str> {
        self.href.as_deref()
    }

    pub(crate) fn target(&self) -> Option<Target> {
        self.target
    }

    pub(crate) fn page_id(&self) -> Option<PageId> {
        if let Some(Target::Page(page)) = self.target { Some(page) } else { None }
    }

    /// Its place in [`Loaded::assets`].
    pub(crate) fn asset(&self) -> Option<usize> {
        if let Some(Target::Asset(asset)) = self.target { Some(asset) } else { None }
    }
}

/// What an embed or an `include` block names.
pub(crate) struct Included {
    pub(crate) file: FileId,
    /// A file whose name starts with `_` makes no page.
    pub(crate) page: Option<PageId>,
    pub(crate) heading: Option<String>,
}

pub(crate) struct Links<'w> {
    wiki: &'w Loaded,
    routes: &'w Routes,
    paths: Paths<'w>,
    names: Names<'w>,
    definitions: Definitions<'w>,
}

/// Where a link stands.
#[derive(Clone, Copy)]
struct Origin<'w> {
    /// The page that shows it, whose version it stays in.
    page: &'w Page,
    /// The language that it stays in.
    language: &'w Language,
    /// The file that it is written in, whose folder and game it starts from.
    file: &'w PageFile,
    /// The page that a bare `#anchor` is on.
    own: PageId,
}

pub(crate) struct LinkFault<'w> {
    link: &'w Link,
    origin: Origin<'w>,
    error: LinkError,
}

/// What a link names, before its anchor is checked.
struct Found {
    target: Target,
    query: String,
    anchor: String,
    doubt: Option<LinkError>,
}

impl Found {
    fn new(target: Target) -> Self {
        Self { target, query: String::new(), anchor: String::new(), doubt: None }
    }
}

impl<'w> Links<'w> {
    pub(crate) fn new(wiki: &'w Loaded, routes: &'w Routes) -> Self {
        let (paths, names) = (Paths::new(wiki, routes), Names::new(wiki.config.dialect, routes));
        Self { wiki, routes, paths, names, definitions: Definitions::new(wiki) }
    }

    /// What `![[…]]` in `file` embeds. [`resolve`](Self::resolve) reports one that names nothing.
    pub(crate) fn embedded(&self, on: PageId, file: FileId, link: &Link) -> Option<Included> {
        let origin = self.origin(on, file, None);
        let (file, page, anchor) = match self.find(origin, link) {
            Ok(Found { target: Target::Page(page), anchor, .. }) => (self.routes[page].file.file, Some(page), anchor),
            Ok(_) => return None,
            Err(_) => {
                let (name, anchor) = link.target.split_once('#').unwrap_or((&link.target, ""));
                (self.paths.find_part(origin, name.trim())?, None, anchor.trim().to_owned())
            }
        };
        Some(Included { file, page, heading: Some(anchor).filter(|anchor| !anchor.is_empty()) })
    }

    pub(crate) fn included(&self, on: PageId, file: FileId, include: &Include) -> Result<Included, Diagnostic> {
        let origin = self.origin(on, file, None);
        let address = href::split(include.page.text());
        let found = self.paths.find_file(origin, &address.path);
        let (file, page) = found.map_err(|error| error.explain_include(include, origin, self))?;
        Ok(Included { file, page, heading: Some(address.anchor).filter(|anchor| !anchor.is_empty()) })
    }

    /// Where a computed label leads, as `[[label]]` or `![[label]]` at `span` would. An anchor is not checked.
    pub(crate) fn label(
        &self,
        on: PageId,
        label: &str,
        is_image: bool,
        span: Span,
    ) -> (Destination, Option<Diagnostic>) {
        let origin = self.origin(on, span.file, None);
        let link =
            Link { kind: if is_image { LinkKind::WikiImage } else { LinkKind::Wiki }, target: label.into(), span };
        let (destination, error) = self.follow(origin, &link, &|_, anchor, _| Some(anchors::usual_id(anchor)));
        (destination, error.map(|error| error.explain(&link, origin, self, None)))
    }

    /// Where a link of a menu file leads, as if `on` showed it in this language.
    pub(crate) fn of_menu<'l, R: 'l>(
        &self,
        on: PageId,
        language: &Language,
        link: &Link,
        layout_of: &dyn Fn(PageId) -> Option<&'l Layout<R>>,
    ) -> (Destination, Option<Diagnostic>) {
        let language = &self.wiki.config.languages[language.number];
        let origin = Origin { language, ..self.origin(on, link.span.file, None) };
        let (destination, error) = self.follow(origin, link, &|page, anchor, kind| match layout_of(page) {
            Some(layout) => self.find_anchor(layout, anchor, kind),
            None => Some(anchors::usual_id(anchor)),
        });
        (destination, error.map(|error| error.explain(link, origin, self, None)))
    }

    /// The page of a data table's row, if it has one.
    pub(crate) fn row(&self, on: PageId, row: RowId) -> Option<Destination> {
        let page = self.routes.of_row(row, on)?;
        let href = relative(&self.routes[on].output, &self.routes[page].output);
        Some(Destination { href: Some(href), target: Some(Target::Page(page)), names_version: false })
    }

    /// The destination of each link that a page shows. A link to a page without a layout gets the usual anchor.
    pub(crate) fn resolve<'l, R: 'l>(
        &self,
        page: PageId,
        layout_of: &dyn Fn(PageId) -> Option<&'l Layout<R>>,
    ) -> (Vec<Destination>, Vec<LinkFault<'w>>) {
        let find_anchor = |page, anchor: &str, kind| match layout_of(page) {
            Some(layout) => self.find_anchor(layout, anchor, kind),
            None => Some(anchors::usual_id(anchor)),
        };
        let (Some(layout), mut faults) = (layout_of(page), Vec::new()) else { return Default::default() };
        let locate = |placed: &PlacedLink| {
            let origin = self.origin(page, placed.file, placed.origin);
            (&origin.file.document.outline.links[placed.link], origin)
        };
        for (link, origin) in layout.embeds.iter().map(locate) {
            let doubt = self.find(origin, link).ok().and_then(|found| found.doubt);
            faults.extend(doubt.map(|error| LinkFault { link, origin, error }));
        }
        let destinations = layout.links.iter().map(locate).map(|(link, origin)| {
            let (destination, error) = self.follow(origin, link, &find_anchor);
            faults.extend(error.map(|error| LinkFault { link, origin, error }));
            destination
        });
        (destinations.collect(), faults)
    }

    /// A fault that many pages share is reported once.
    pub(crate) fn report<'l, R: 'l>(
        &self,
        faults: impl Iterator<Item = LinkFault<'w>>,
        layout_of: &dyn Fn(PageId) -> &'l Layout<R>,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let mut reported = FxHashSet::default();
        let dead_embeds = self.routes.pages().iter().flat_map(|page| &layout_of(page.id).dead_embeds);
        diagnostics.extend(dead_embeds.filter(|dead| reported.insert(dead.span)).map(|dead| self.dead_embed(dead)));
        let anchors_of = |page| layout_of(page).anchors.in_order();
        for address in self.routes.old_addresses().filter(|address| !address.anchor.is_empty()) {
            if let Target::Page(page) = address.target
                && self.find_anchor(layout_of(page), address.anchor, LinkKind::Address).as_deref()
                    != Some(address.anchor)
                && reported.insert(address.span)
            {
                diagnostics.push(self.dead_alias(address.span, address.anchor, anchors_of(page)));
            }
        }
        for LinkFault { link, origin, error } in faults {
            if reported.insert(link.span) {
                let suggest = (reported.len() <= MOST_SUGGESTIONS).then_some(&anchors_of as error::AnchorsOf);
                diagnostics.push(error.explain(link, origin, self, suggest));
            }
        }
    }

    fn origin(&self, on: PageId, file: FileId, embedded_from: Option<PageId>) -> Origin<'w> {
        let page = &self.routes[on];
        let file = if page.file.file == file { &page.file } else { self.wiki.file(file) };
        Origin { page, language: page.language(), file, own: embedded_from.unwrap_or(on) }
    }

    /// A link with a dead anchor has a fault, and still leads to its page.
    fn follow(
        &self,
        origin: Origin<'w>,
        link: &Link,
        find_anchor: &dyn Fn(PageId, &str, LinkKind) -> Option<String>,
    ) -> (Destination, Option<LinkError>) {
        let written = link.target.as_str();
        let is_full = matches!(link.kind, LinkKind::Address | LinkKind::Image)
            && (written.starts_with("//") || scheme(written).is_some());
        let found = if is_full { self.find_by_old_url(origin, link).map(Ok) } else { Some(self.find(origin, link)) };
        let Some(found) = found else {
            // A page may name one of the wiki's own files by its full address.
            let own = self.wiki.config.base_url.as_deref().and_then(|site| written.strip_prefix(site));
            let target = own.and_then(|own| self.routes.at(&href::split(own).path));
            let target = target.filter(|target| matches!(target, Target::Asset(_)));
            return (Destination { href: Some(written.to_owned()), target, names_version: false }, None);
        };
        let Found { target, query, anchor, doubt } = match found {
            Ok(found) if self.can_show(link.kind, found.target) => found,
            Ok(_) => return (Destination::default(), Some(LinkError::NoImage)),
            Err(error) => return (Destination::default(), Some(error)),
        };
        // A section that a translation lacks is untranslated, as a whole page may be.
        let target = match (target, self.routes.original(target)) {
            (Target::Page(page), original @ Target::Page(other))
                if page != other
                    && page != origin.page.id
                    && !anchor.is_empty()
                    && find_anchor(page, &anchor, link.kind).is_none()
                    && find_anchor(other, &anchor, link.kind).is_some() =>
            {
                original
            }
            _ => target,
        };
        let page = if let Target::Page(page) = target { Some(page) } else { None };
        let id = match target {
            _ if anchor.is_empty() => Some(String::new()),
            Target::Page(page) => find_anchor(page, &anchor, link.kind),
            Target::Folder(_) => (anchor == "top").then(String::new),
            Target::Asset(_) | Target::Special(_) => Some(anchor.clone()),
        };
        let mut href = relative(&origin.page.output, self.routes.output(target));
        // A query such as `?raw=true` means nothing to a file, but a page's calculators read theirs.
        let has_query = !query.is_empty() && !matches!(target, Target::Asset(_));
        if has_query {
            href.extend(["?", &query]);
        }
        if let Some(id) = id.as_ref().filter(|id| !id.is_empty()) {
            if page == Some(origin.page.id) && !has_query {
                href.clear();
            }
            href.extend(["#", &href::encode_anchor(id)]);
        }
        let error = id.is_none().then_some(LinkError::NoAnchor { page, anchor });
        let names_version = self.routes.version(target).is_some_and(|version| {
            let (path, label) = (href::split(written).path, format!("@{}", version.label));
            version.is_default && path.split('/').any(|folder| folder.ends_with(&label))
        });
        (Destination { href: Some(href), target: Some(target), names_version }, error.or(doubt))
    }

    /// What a full address names, if it is the old one of something that this site has.
    fn find_by_old_url(&self, origin: Origin<'w>, link: &Link) -> Option<Found> {
        let href::Address { path, query, anchor } =
            href::split(below(&link.target, self.wiki.config.old_url.as_ref()?)?);
        let target = self.paths.find(origin, &format!("/{path}")).ok().filter(|&it| self.can_show(link.kind, it))?;
        Some(Found { target, query, anchor, doubt: None })
    }

    /// Obsidian embeds a page also within a line, which becomes a link here.
    fn can_show(&self, kind: LinkKind, target: Target) -> bool {
        match kind {
            LinkKind::Address | LinkKind::Wiki => true,
            LinkKind::Image | LinkKind::WikiImage => {
                matches!(target, Target::Asset(_)) || self.wiki.config.dialect == Dialect::Obsidian
            }
        }
    }

    fn find(&self, origin: Origin<'w>, link: &Link) -> Result<Found, LinkError> {
        let written = link.target.as_str();
        match link.kind {
            LinkKind::Address | LinkKind::Image => {
                let href::Address { path, query, anchor } = href::split(written);
                let target = if path.is_empty() { Target::Page(origin.own) } else { self.paths.find(origin, &path)? };
                let of_alias = anchor.is_empty().then(|| self.paths.anchor_of_alias(origin, &path, target));
                let anchor = of_alias.flatten().unwrap_or(anchor);
                Ok(Found { target, query, anchor, doubt: None })
            }
            LinkKind::Wiki => self.names.find(origin, written).or_else(|error| match error {
                LinkError::Unwritten => self.find_file(origin, written).or(Err(error)),
                _ => Err(error),
            }),
            LinkKind::WikiImage => match self.find_file(origin, written) {
                Ok(found) if matches!(found.target, Target::Asset(_)) => Ok(found),
                file => match self.names.find(origin, written) {
                    Err(LinkError::Unwritten) if file.is_ok() || self.is_file(written) => file,
                    page => page,
                },
            },
        }
    }

    /// A path or a file's name within double brackets.
    fn find_file(&self, origin: Origin<'w>, written: &str) -> Result<Found, LinkError> {
        self.paths.find_by_name(origin, written).map(Found::new).or_else(|error| {
            let Some((path, anchor)) = written.split_once('#').filter(|(path, _)| !path.is_empty()) else {
                return Err(error);
            };
            let target = self.paths.find_by_name(origin, path)?;
            Ok(Found { anchor: anchor.trim().to_owned(), ..Found::new(target) })
        })
    }

    /// In Obsidian, a note may be embedded before it is written.
    fn is_file(&self, written: &str) -> bool {
        let name = written.split('#').next().unwrap_or_default();
        self.wiki.config.dialect != Dialect::Obsidian || mime_guess::from_path(name).first().is_some()
    }
}
