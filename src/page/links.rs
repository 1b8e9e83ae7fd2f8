//! Where a page's links lead, the written ones and those of its results.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{PageContext, PageSummary};
use crate::diagnostic::{Diagnostic, Span};
use crate::directive::Link;
use crate::formula::RowId;
use crate::wiki::links::{Destination, LinkFault};
use crate::wiki::routes::PageId;

pub(crate) struct LinkedPage {
    pub(crate) summary: Arc<PageSummary>,
    /// Of the layout's links.
    pub(crate) destinations: Vec<Destination>,
    pub(crate) of_results: FxHashMap<Link, Destination>,
}

impl LinkedPage {
    /// With repeats, and in no set order.
    pub(crate) fn all_destinations(&self) -> impl Iterator<Item = &Destination> {
        self.destinations.iter().chain(self.of_results.values())
    }

    pub(crate) fn linked_pages(&self) -> impl Iterator<Item = PageId> {
        self.all_destinations().filter_map(Destination::page_id)
    }
}

impl<'l> PageContext<'_, 'l> {
    /// `summary_of` gives the anchors of other pages. The faults are of the written links, and then of the others.
    pub(crate) fn link<'s>(
        &self,
        page: PageId,
        summary: &'s Arc<PageSummary>,
        summary_of: impl Fn(PageId) -> Option<&'s PageSummary>,
    ) -> (LinkedPage, Vec<LinkFault<'l>>, Vec<Diagnostic>) {
        let layout_of = |other| if other == page { Some(&summary.layout) } else { Some(&summary_of(other)?.layout) };
        let (destinations, faults) = self.links.resolve(page, &layout_of);
        let (mut of_results, mut diagnostics) = (FxHashMap::default(), Vec::new());
        for (span, link) in &summary.result_links {
            let (destination, fault) = self.follow(page, link, *span);
            of_results.insert(link.clone(), destination);
            diagnostics.extend(fault);
        }
        (LinkedPage { summary: summary.clone(), destinations, of_results }, faults, diagnostics)
    }

    fn follow(&self, page: PageId, link: &Link, span: Span) -> (Destination, Option<Diagnostic>) {
        let of_row = |table, position| self.links.row(page, RowId { table, position });
        match *link {
            Link::Page(ref label) => self.links.label(page, label, false, span),
            Link::Image(ref label) => self.links.label(page, label, true, span),
            Link::Web(_) => (Destination::default(), None),
            Link::Key { table, row } => (of_row(table, row).unwrap_or_default(), None),
            Link::Row { table, row } => match of_row(table, row) {
                Some(destination) => (destination, None),
                // Its page may be written by hand, under the row's name.
                None => self.links.label(page, &self.tables.program.tables()[table].key_text(row), false, span),
            },
        }
    }
}
