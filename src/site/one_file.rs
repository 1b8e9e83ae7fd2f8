//! The diagnostics and values of one file at once, ahead of the check of the whole wiki.
//!
//! The anchors of other pages are as they were last computed. Of a file with `each`, only the first row is computed.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Error, Site};
use crate::diagnostic::{Diagnostic, LocatedDiagnostic, Span};
use crate::directive::Computed;
use crate::page::PageContext;
use crate::wiki::PageFile;
use crate::wiki::routes::{Page, PageId};

/// A suggestion for a link reads every name of the wiki.
const MOST_SUGGESTIONS: usize = 100;

#[derive(Default)]
pub(crate) struct CheckedFile {
    /// Those that take computing to find.
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The default version comes first.
    pub(crate) values: Vec<InlineValue>,
}

pub(crate) struct InlineValue {
    /// With its backticks.
    pub(crate) span: Span,
    pub(crate) text: String,
    pub(crate) version: Option<String>,
    pub(crate) row: Option<String>,
}

impl<'w, 'l> Site<'w, 'l> {
    pub(crate) fn context(&self) -> &PageContext<'w, 'l> {
        &self.context
    }

    /// All that `check` reports. `None` is for a check that has become outdated.
    pub(crate) fn diagnostics(&self) -> Option<Vec<LocatedDiagnostic>> {
        match self.check(false)?.and_then(|checked| self.render(&checked, false, &|_, _| ())) {
            _ if self.is_outdated() => None,
            Ok(report) | Err(Error::Invalid(report)) => Some(report.diagnostics().to_vec()),
            Err(_) => unreachable!("a check writes nothing, so only the wiki can fail it"),
        }
    }

    pub(crate) fn check_file(&self, file: &PageFile) -> CheckedFile {
        let (context, pages) = (&self.context, self.pages_showing(file));
        let computed: Vec<_> = pages.par_iter().map(|page| self.memo.page(context, page)).collect();
        let (known, mut checked) = (self.memo.last_summaries(), CheckedFile::default());
        let anchors_of = |page| known.get(&page).map_or(&[][..], |summary| summary.layout.anchors.in_order());
        let mut of_pages = Vec::new();
        for (page, computed) in pages.iter().zip(&computed) {
            let own = &computed.summary;
            let (_, faults, dead) = context.link(page.id, own, |other| known.get(&other).map(Arc::as_ref));
            of_pages.push([&own.diagnostics[..], &own.overturned, &dead].concat());
            for (nth, fault) in faults.into_iter().enumerate() {
                let fault = context.links.explain(fault, (nth < MOST_SUGGESTIONS).then_some(&anchors_of));
                if checked.diagnostics.iter().all(|told| told.span != fault.span) {
                    checked.diagnostics.push(fault);
                }
            }
            let inline = computed.published(context.wiki, page).filter(|it| matches!(it.computed, Computed::Inline(_)));
            checked.values.extend(inline.filter(|it| it.directive.span.file == file.file).map(|it| InlineValue {
                span: it.directive.span,
                text: it.computed.text(context.wiki.words(page.language())),
                version: page.version.as_ref().map(|version| version.label.clone()),
                row: page.row.as_ref().map(|row| row.key.clone()),
            }));
        }
        checked.diagnostics.extend(self.told_once(pages.iter().copied().zip(of_pages.iter().map(Vec::as_slice))));
        checked.diagnostics.extend(self.check_formulas_of(&|other| other == file.file));
        checked.diagnostics.retain(|diagnostic| diagnostic.span.file == file.file);
        checked
    }

    /// The versions of the file's first page, or for a part those of the first page that includes it.
    fn pages_showing(&self, file: &PageFile) -> Vec<&Page> {
        let (routes, includes) = (self.context.routes, |page: &&Page| {
            let mut includes = page.file.document.outline.includes.iter();
            file.is_part() && includes.any(|include| include.path(&page.file.path).as_ref() == Some(&file.path))
        });
        let Some(first) = routes.pages().iter().find(|page| page.file.file == file.file || includes(page)) else {
            return Vec::new();
        };
        let is_version = |page: &&Page| page.file.file == first.file.file && page.path == first.path;
        let mut pages = Vec::from_iter(routes.pages().iter().filter(is_version));
        pages.sort_by_key(|page| !routes.is_main_version(page.id));
        pages
    }

    /// As the page was last computed, or else those that take no computing.
    pub(crate) fn anchors(&self, page: PageId) -> Vec<String> {
        let known = self.memo.last_summaries().remove(&page);
        known.unwrap_or_else(|| self.context.skip(&self.context.routes[page]).summary).layout.anchors.in_order().into()
    }
}
