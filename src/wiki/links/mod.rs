//! Where each link leads, and which links are dead.

mod error;
mod href;
mod names;
mod paths;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::error::LinkError;
use self::names::Names;
use self::paths::{Paths, Target};
use super::markdown::{Link, LinkKind, scheme, slug};
use super::{Loaded, Page};
use crate::diagnostic::Diagnostic;
use crate::formula::tokens;

pub(crate) use href::{encode, relative};

/// A suggestion reads every name of the wiki, so only the first faults get one.
const MOST_SUGGESTIONS: usize = 100;

/// By default a link leads nowhere, and shows as a red link.
#[derive(Clone, Debug, Default)]
pub(crate) struct Destination {
    href: Option<String>,
    page: Option<usize>,
}

impl Destination {
    pub(crate) fn href(&self) -> Option<&str> {
        self.href.as_deref()
    }

    /// The index of the page that the link leads to.
    pub(crate) fn page(&self) -> Option<usize> {
        self.page
    }
}

/// For each page, the destination of each link in its outline.
pub(crate) fn resolve(wiki: &Loaded, diagnostics: &mut Vec<Diagnostic>) -> Vec<Vec<Destination>> {
    let definitions = vec![OnceLock::new(); wiki.pages.len()];
    let resolver = Resolver { wiki, paths: Paths::new(wiki), names: Names::new(wiki), definitions };
    let (destinations, errors): (Vec<_>, Vec<_>) =
        (0..wiki.pages.len()).into_par_iter().map(|page| resolver.page(page)).unzip();
    let errors = errors.into_iter().flatten().enumerate();
    diagnostics.extend(errors.map(|(nth, (link, error))| error.explain(link, &resolver, nth < MOST_SUGGESTIONS)));
    destinations
}

struct Resolver<'w> {
    wiki: &'w Loaded,
    paths: Paths<'w>,
    names: Names<'w>,
    /// By page, read when a link first asks.
    definitions: Vec<OnceLock<FxHashSet<&'w str>>>,
}

impl<'w> Resolver<'w> {
    fn page(&self, from: usize) -> (Vec<Destination>, Vec<(&'w Link, LinkError)>) {
        let mut errors = Vec::new();
        let follow = |link: &'w Link| {
            let (destination, error) =
                self.follow(from, link).unwrap_or_else(|error| (Destination::default(), Some(error)));
            errors.extend(error.map(|error| (link, error)));
            destination
        };
        (self.wiki.pages[from].document.outline.links.iter().map(follow).collect(), errors)
    }

    /// A link with a dead anchor has a fault, and still leads to its page.
    fn follow(&self, from: usize, link: &Link) -> Result<(Destination, Option<LinkError>), LinkError> {
        let (page, written) = (&self.wiki.pages[from], link.target.as_str());
        let (target, anchor) = match link.kind {
            LinkKind::Address | LinkKind::Image if written.starts_with("//") || scheme(written).is_some() => {
                return Ok((Destination { href: Some(written.to_owned()), page: None }, None));
            }
            LinkKind::Address | LinkKind::Image => {
                let (path, anchor) = href::split(written);
                (if path.is_empty() { Target::Page(from) } else { self.paths.find(page, &path)? }, anchor)
            }
            LinkKind::Wiki => self.names.find(from, written).map(|(target, anchor)| (target, anchor.to_owned()))?,
            LinkKind::WikiImage => (self.paths.find_by_name(page, written)?, String::new()),
        };
        if matches!(link.kind, LinkKind::Image | LinkKind::WikiImage) && !matches!(target, Target::Asset(_)) {
            return Err(LinkError::NoImage);
        }
        let linked = if let Target::Page(index) = target { Some(index) } else { None };
        let found = match target {
            Target::Page(index) => self.find_anchor(index, &anchor, link.kind),
            Target::Folder(_) => matches!(anchor.as_str(), "" | "top").then_some(String::new()),
            Target::Asset(_) | Target::Special(_) => Some(anchor.clone()),
        };
        let mut href = relative(&page.output, &target.output(self.wiki));
        if let Some(id) = found.as_ref().filter(|id| !id.is_empty()) {
            if linked == Some(from) {
                href.clear();
            }
            href.extend(["#", &href::encode_anchor(id)]);
        }
        let error = found.is_none().then_some(LinkError::NoAnchor { page: linked, anchor });
        Ok((Destination { href: Some(href), page: linked }, error))
    }

    /// The id that `anchor` stands for, which is empty for the top of the page.
    fn find_anchor(&self, index: usize, anchor: &str, kind: LinkKind) -> Option<String> {
        let page = &self.wiki.pages[index];
        let anchors = &page.document.outline.anchors;
        let is_defined = |name| self.definitions[index].get_or_init(|| definitions(page)).contains(name);
        if anchor.is_empty() || anchors.contains(anchor) || anchor.strip_prefix("def.").is_some_and(is_defined) {
            return Some(anchor.to_owned());
        }
        // GitHub puts this prefix before every id, and shows a folder's page at `#readme`.
        let id =
            if kind == LinkKind::Wiki { slug(anchor) } else { anchor.trim_start_matches("user-content-").to_owned() };
        if anchors.contains(&id) { Some(id) } else { matches!(anchor, "top" | "readme").then(String::new) }
    }
}

/// The names that a page's formula blocks define.
fn definitions(page: &Page) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    for block in page.document.outline.directives.iter().filter(|block| block.is_formula()) {
        let words: Vec<_> = tokens(&block.text).into_iter().map(|token| &block.text.text()[token.bytes]).collect();
        names.extend(words.windows(2).filter(|pair| pair[0] == "def").map(|pair| pair[1]));
    }
    names
}
