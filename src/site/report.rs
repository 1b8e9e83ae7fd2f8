//! What a check or a build found.

use super::Resolved;
use crate::diagnostic::{Diagnostic, LocatedDiagnostic, Severity, abridge};
use crate::page::{Timing, Timings};
use crate::wiki::text::one_line;

const MOST_TIMINGS: usize = 10;

/// The diagnostics of one run, in the order of their places, and how many pages it covered.
#[derive(Clone, Debug)]
pub struct Report {
    diagnostics: Vec<LocatedDiagnostic>,
    pages: usize,
    left_out: usize,
    timings: Vec<(LocatedDiagnostic, Timing)>,
}

impl Report {
    pub(super) fn new(diagnostics: Vec<LocatedDiagnostic>, pages: usize) -> Self {
        Self { diagnostics, pages, left_out: 0, timings: Vec::new() }
    }

    pub(super) fn leaving_out(self, left_out: usize) -> Self {
        Self { left_out, ..self }
    }

    pub(super) fn timed(self, timings: Timings, resolved: &Resolved) -> Self {
        let timings = timings.sorted().into_iter().take(MOST_TIMINGS).flat_map(|(span, timing)| {
            let text = resolved.loaded.sources.text(span.file).get(span.start as usize..span.end as usize);
            let place = Diagnostic::warning(span, abridge(&one_line(text.unwrap_or_default())));
            resolved.locate(vec![place]).into_iter().map(move |place| (place, timing))
        });
        Self { timings: timings.collect(), ..self }
    }

    /// The directives that cost most, where that was asked for. The message of each place is the directive's text.
    pub(crate) fn timings(&self) -> &[(LocatedDiagnostic, Timing)] {
        &self.timings
    }

    /// The number of files beside the pages that are not published.
    pub(crate) fn left_out(&self) -> usize {
        self.left_out
    }

    /// Errors and warnings.
    pub fn diagnostics(&self) -> &[LocatedDiagnostic] {
        &self.diagnostics
    }

    /// The number of diagnostics of one severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count()
    }

    /// The number of pages in the wiki.
    pub fn pages(&self) -> usize {
        self.pages
    }
}
