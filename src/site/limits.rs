//! What a whole wiki may cost. Each page has limits of its own, but a file can make thousands of pages.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::distribution::budget::MAX_STEPS;
use crate::page::PageSummary;
use crate::wiki::Config;
use crate::wiki::routes::Page;

/// What so many pages at their own limit would take.
const MOST_WORK: u64 = 50 * MAX_STEPS;
/// Of results and repeated text. GitHub Pages hosts no more than this either.
const MOST_BYTES: u64 = 1_000_000_000;
const MORE_BYTES_PER_PAGE: u64 = 20_000;

/// Counts pages in their order.
pub(super) struct WikiBudget {
    effort: u32,
    /// Work and bytes, as in the next two fields.
    limits: [u64; 2],
    spent: [u64; 2],
    by_file: FxHashMap<FileId, [u64; 2]>,
    /// The files in which a row has passed its own limit. That takes seconds, so their later rows are skipped.
    too_costly: FxHashSet<FileId>,
}

impl WikiBudget {
    pub(super) fn new(config: &Config, pages: usize) -> Self {
        let limits = [MOST_WORK, MOST_BYTES + MORE_BYTES_PER_PAGE * pages as u64];
        let (spent, by_file, too_costly) = Default::default();
        let limits = limits.map(|limit| limit * u64::from(config.effort));
        Self { effort: config.effort, limits, spent, by_file, too_costly }
    }

    pub(super) fn skips(&self, page: &Page) -> bool {
        self.too_costly.contains(&page.file.file)
    }

    pub(super) fn add(&mut self, page: &Page, summary: &PageSummary) {
        let own = self.by_file.entry(page.file.file).or_default();
        for (kind, cost) in [summary.work, summary.bytes() as u64].into_iter().enumerate() {
            self.spent[kind] += cost;
            own[kind] += cost;
        }
        if page.row.is_some() && summary.diagnostics.iter().any(Diagnostic::is_too_costly) {
            self.too_costly.insert(page.file.file);
        }
    }

    /// Points at the file whose pages have cost most.
    pub(super) fn excess(&self) -> Option<Diagnostic> {
        let kind = (0..2).find(|&kind| self.spent[kind] > self.limits[kind])?;
        let (&file, own) = self.by_file.iter().max_by_key(|&(file, own)| (own[kind], file))?;
        let limit = match kind {
            0 => format!("{} billion steps of work", self.limits[0] / 1_000_000_000),
            _ => format!("{} MB of results and repeated text", self.limits[1] / 1_000_000),
        };
        let error = Diagnostic::error(Span::new(file, 0..0), format!("the wiki passes its limit of {limit}"));
        Some(error.note(format!("the pages of this file took {}% of that", 100 * own[kind] / self.spent[kind])).help(
            format!(
                "show less on each page, or write `effort = {}` in sourcedive.toml, which multiplies the wiki's limits",
                (4 * self.effort).min(1000)
            ),
        ))
    }
}
