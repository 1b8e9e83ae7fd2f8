//! What a check or a build found.

use crate::diagnostic::{LocatedDiagnostic, Severity};

/// The diagnostics of one run, in the order of their places, and how many pages it covered.
#[derive(Clone, Debug)]
pub struct Report {
    diagnostics: Vec<LocatedDiagnostic>,
    pages: usize,
    left_out: usize,
}

impl Report {
    pub(super) fn new(diagnostics: Vec<LocatedDiagnostic>, pages: usize) -> Self {
        Self { diagnostics, pages, left_out: 0 }
    }

    pub(super) fn leaving_out(self, left_out: usize) -> Self {
        Self { left_out, ..self }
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
