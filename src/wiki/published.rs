//! What a page shows once its directives are evaluated.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::links::Destination;
use super::markdown::{Directive, Layout, Placed};
use super::routes::{Page, PageId};
use super::{Loaded, PageUses};
use crate::diagnostic::Span;
use crate::directive::{Computed, Link};
use crate::formula::Value;

pub(crate) struct PageContent {
    pub(crate) layout: Layout<Shown>,
    /// Where the layout's links lead.
    pub(crate) destinations: Vec<Destination>,
    pub(crate) uses: PageUses,
    /// Whether its tables and charts were too large to keep. It is then computed again to be rendered.
    pub(crate) is_dropped: bool,
    /// The pages that its results link to.
    pub(crate) computed_links: Vec<PageId>,
}

impl PageContent {
    /// With repeats.
    pub(crate) fn linked_pages(&self) -> impl Iterator<Item = PageId> {
        self.destinations.iter().filter_map(Destination::page_id).chain(self.computed_links.iter().copied())
    }
}

/// One evaluation of a directive.
pub(crate) struct Shown {
    /// A `formula` block has no result, and neither has a directive with an error.
    pub(crate) computed: Option<Arc<Computed>>,
    /// Only where the result is remembered for the next build.
    pub(crate) rendered: Option<Rendered>,
    /// The address of each of the result's links, if it has any.
    pub(crate) hrefs: Option<Arc<FxHashMap<Link, Option<String>>>>,
    /// The values of the names around it: a row, and those of `:::for` and `let`.
    pub(crate) scope: Arc<[Value]>,
    /// The embed or include in the page's own file that brings it in.
    pub(crate) embedded_at: Option<Span>,
    /// Whether it is a `formula` block of a file with no page of its own, shown here for the first time.
    pub(crate) is_adopted: bool,
}

/// The HTML that a result last gave, with a fingerprint of all else that went into it.
#[derive(Clone, Default)]
pub(crate) struct Rendered(Arc<Mutex<Option<(u64, String)>>>);

impl Rendered {
    pub(crate) fn get_or_make<E>(&self, key: u64, make: impl FnOnce() -> Result<String, E>) -> Result<String, E> {
        match &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            Some((last, html)) if *last == key => Ok(html.clone()),
            kept => make().inspect(|html| *kept = Some((key, html.clone()))),
        }
    }
}

impl Placed<Shown> {
    /// Whether links to the formulas of a `formula` block can lead here.
    pub(crate) fn has_anchors(&self) -> bool {
        !self.is_copy || self.result.is_adopted
    }
}

/// One result, with the page that shows it. The directive stands in another file where that file is embedded.
#[derive(Clone, Copy)]
pub(crate) struct Published<'a> {
    pub(crate) page: &'a Page,
    pub(crate) directive: &'a Directive,
    pub(crate) computed: &'a Computed,
    pub(crate) scope: &'a [Value],
    /// Whether it is embedded from a spoiler.
    pub(crate) is_spoiler: bool,
    pub(crate) embedded_at: Option<Span>,
}

impl<'a> Published<'a> {
    /// In the order of the page.
    pub(crate) fn on(wiki: &'a Loaded, page: &'a Page, content: &'a PageContent) -> impl Iterator<Item = Self> {
        content.layout.directives.iter().filter_map(move |placed| {
            let Shown { computed, scope, embedded_at, .. } = &placed.result;
            let (directive, computed) = (wiki.directive(placed), computed.as_deref()?);
            Some(Self { page, directive, computed, scope, is_spoiler: placed.is_spoiler, embedded_at: *embedded_at })
        })
    }
}

impl Loaded {
    pub(crate) fn directive(&self, placed: &Placed<Shown>) -> &Directive {
        &self.file(placed.file).document.outline.directives[placed.directive]
    }
}
