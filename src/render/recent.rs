//! When pages last changed: on each page, and in `special/recent.html`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tera::Value;

use super::generated::Written;
use super::variables::{list, object};
use super::{Renderer, Sink};
use crate::diagnostic::Span;
use crate::history::LastChange;
use crate::wiki::links::encode;
use crate::wiki::routes::{Page, RECENT_OUTPUT, Target};

const MOST_CHANGES: usize = 100;

impl Renderer<'_> {
    /// Where the row of a row's page stands in its table.
    pub(super) fn row_span(&self, page: &Page) -> Option<Span> {
        page.row.as_ref().map(|row| self.program.tables()[row.id.table].row_span(row.id.position))
    }

    /// The template variable `page.changed`.
    pub(super) fn changed(&self, page: &Page) -> Option<Value> {
        let LastChange { date, author, .. } = self.last_change(page)?;
        Some(object([("date", date.as_str().into()), ("author", author.as_str().into())]))
    }

    fn last_change(&self, page: &Page) -> Option<&LastChange> {
        self.overview.history.last(self.row_span(page).map(|row| row.file).into_iter().chain([page.file.file]))
    }

    pub(super) fn recent_changes(&self, sink: Sink) -> Written {
        if self.wiki.config.history.is_none() {
            return Ok(());
        }
        // The pages of one file's rows change together, and would fill the list.
        let mut changes = BTreeMap::new();
        for page in self.found_pages() {
            if let Some(change) = self.last_change(page) {
                changes.entry((Reverse(change.time), &page.file.path)).or_insert((page.id, change, 0_usize)).2 += 1;
            }
        }
        let entries = changes.into_values().take(MOST_CHANGES).map(|(page, change, count)| {
            let page = Target::Page(page);
            let shown = self.navigation.ancestors(page).next().filter(|_| count > 1).unwrap_or(page);
            object([
                ("title", self.navigation.title(shown).into()),
                ("url", encode(self.routes.output(shown)).into()),
                ("date", change.date.as_str().into()),
                ("author", change.author.as_str().into()),
                ("count", count.into()),
            ])
        });
        let output = self.language.output(RECENT_OUTPUT);
        let frame = self.described(&output, "recent.title", "recent.description");
        self.write("recent.html", frame, [("changes", list(entries))], sink)
    }
}
