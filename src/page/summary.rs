//! What computing a page gives. None of it depends on where links lead, so it outlasts an edit elsewhere.

use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::directive::{Computed, Link};
use crate::formula::Value;
use crate::wiki::markdown::{Directive, Layout, Placed};
use crate::wiki::routes::Page;
use crate::wiki::{Loaded, PageUses};

/// Roughly what a result takes as HTML, or another item of a layout in memory.
const ITEM_BYTES: usize = 100;

#[derive(Clone)]
pub(crate) struct ComputedPage {
    pub(crate) summary: Arc<PageSummary>,
    /// The bulk of a page, which only its own HTML and the lists of changes need.
    pub(crate) results: Arc<[Computed]>,
}

/// All that the rest of the wiki needs to know of a page.
pub(crate) struct PageSummary {
    pub(crate) layout: Layout<Shown>,
    /// Where the title is a heading with results in it.
    pub(crate) title: Option<String>,
    /// What its results lead to, each with the place that asks for it.
    pub(crate) result_links: Vec<(Span, Link)>,
    pub(crate) uses: PageUses,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The errors of claims, which leave every number known.
    pub(crate) overturned: Vec<Diagnostic>,
    /// Whether everything on it has a result. What is wrong may lie in a formula, and is then reported there.
    pub(crate) is_whole: bool,
    /// In steps.
    pub(crate) work: u64,
    /// Each cell of a table is one.
    pub(crate) result_count: usize,
}

impl PageSummary {
    /// Of all that was computed and repeated for it.
    pub(crate) fn bytes(&self) -> usize {
        let Layout { rounds, directives, links, copied_bytes, .. } = &self.layout;
        ITEM_BYTES * (rounds + directives.len() + links.len() + self.result_count) + copied_bytes
    }
}

/// One evaluation of a directive.
pub(crate) struct Shown {
    /// Its place among the page's results. A `formula` block has none, and neither has a directive with an error.
    pub(crate) result: Option<u32>,
    /// The values of the names around it: a row, and those of `:::for` and `let`.
    pub(crate) scope: Arc<[Value]>,
    /// The embed or include in the page's own file that brings it in.
    pub(crate) embedded_at: Option<Span>,
    /// Whether it is a `formula` block of a file with no page of its own, shown here for the first time.
    pub(crate) is_adopted: bool,
}

impl Placed<Shown> {
    /// Whether links to the formulas of a `formula` block can lead here.
    pub(crate) fn has_anchors(&self) -> bool {
        !self.is_copy || self.result.is_adopted
    }

    pub(crate) fn written<'w>(&self, wiki: &'w Loaded) -> &'w Directive {
        &wiki.file(self.file).document.outline.directives[self.directive]
    }

    pub(crate) fn computed<'r>(&self, results: &'r [Computed]) -> Option<&'r Computed> {
        self.result.result.map(|place| &results[place as usize])
    }
}

/// One result, with the page that shows it. The directive stands in another file where that file is embedded.
#[derive(Clone, Copy)]
pub(crate) struct Published<'a> {
    pub(crate) page: &'a Page,
    pub(crate) directive: &'a Directive,
    pub(crate) computed: &'a Computed,
    pub(crate) scope: &'a [Value],
    pub(crate) embedded_at: Option<Span>,
}

impl ComputedPage {
    /// In the order of the page.
    pub(crate) fn published<'a>(&'a self, wiki: &'a Loaded, page: &'a Page) -> impl Iterator<Item = Published<'a>> {
        self.summary.layout.directives.iter().filter_map(move |placed| self.publish(wiki, page, placed))
    }

    /// Nothing for a `formula` block.
    pub(crate) fn publish<'a>(
        &'a self,
        wiki: &'a Loaded,
        page: &'a Page,
        placed: &'a Placed<Shown>,
    ) -> Option<Published<'a>> {
        let (directive, computed) = (placed.written(wiki), placed.computed(&self.results)?);
        let Shown { scope, embedded_at, .. } = &placed.result;
        Some(Published { page, directive, computed, scope, embedded_at: *embedded_at })
    }
}
