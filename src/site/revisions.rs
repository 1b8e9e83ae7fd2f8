//! Two revisions of a wiki, of which only the pages that a change reaches are computed.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::compute::{Followers, Halt, Site};
use super::resolve::fails;
use super::{Error, Memo, Resolved, Wiki, in_pool};
use crate::compare::{self, Comparison, RevisionResults};
use crate::diagnostic::Diagnostic;
use crate::page::ComputedPage;
use crate::render::category_outputs;
use crate::wiki::routes::Page;

/// Which revision has no numbers to compare.
pub(crate) enum RevisionError {
    Old(Error),
    New(Error),
}

/// The pages of one revision that the other has otherwise, or not at all.
struct Reached<'a> {
    resolved: &'a Resolved,
    pages: Vec<(&'a Page, ComputedPage)>,
    /// Overturned claims leave every number known.
    overturned: Result<(), Error>,
}

impl Wiki {
    /// Also gives the error of the claims that the change has overturned. Without `old`, every number is new.
    pub(crate) fn compare<T: Send>(
        &self,
        old: Option<&Wiki>,
        work: impl FnOnce(&Comparison) -> T + Send,
    ) -> Result<(T, Result<(), Error>), RevisionError> {
        in_pool(|| {
            let (old, new) = (old.map(|old| old.read(None)).unwrap_or_default(), self.read(None));
            old.with_site(&Memo::default(), Followers::default(), |old| {
                new.with_site(&Memo::default(), Followers::default(), |new| {
                    let (before, after) = rayon::join(|| old.reached(new), || new.reached(old));
                    let before = before.map_err(RevisionError::Old)?;
                    let after = after.map_err(RevisionError::New)?;
                    let lost = old.addresses().difference(&new.addresses()).cloned().collect();
                    let told = work(&compare::between_revisions(before.side(), after.side(), lost));
                    Ok((told, after.overturned))
                })
            })
        })
    }
}

impl Site<'_, '_> {
    /// Of its pages, folders, categories and redirects, which are known without computing any.
    fn addresses(&self) -> BTreeSet<String> {
        let (wiki, routes) = (self.context.wiki, self.context.routes);
        let pages = routes.pages_and_indexes().map(|target| routes.output(target).to_owned());
        let categories = wiki.config.languages.iter().flat_map(|language| category_outputs(routes, language));
        pages.chain(categories).chain(routes.redirects(wiki).into_iter().map(|(output, ..)| output)).collect()
    }

    fn reached(&self, other: &Site) -> Result<Reached<'_>, Error> {
        let is_same = |page: &Page| {
            let twin = other.context.routes.place(page.id).map(|place| &other.context.routes.pages()[place]);
            twin.is_some_and(|twin| {
                (&page.title, &page.description, &page.categories) == (&twin.title, &twin.description, &twin.categories)
                    && self.context.hash_of_inputs(page) == other.context.hash_of_inputs(twin)
            })
        };
        let pages: Vec<&Page> = self.context.routes.pages().par_iter().filter(|page| !is_same(page)).collect();
        let summaries = self.summaries(&pages).map_err(|halt| match halt {
            Halt::Limit(error) => self.refusal(vec![error]),
            Halt::Outdated => unreachable!("nothing follows a comparison"),
        })?;
        let all = || pages.iter().copied().zip(&summaries);
        let mut diagnostics = self.mistakes();
        diagnostics.extend(self.told_once(all().map(|(page, own)| (page, &own.diagnostics[..]))));
        let has_errors = diagnostics.iter().any(Diagnostic::is_error);
        diagnostics.extend(self.told_once(all().map(|(page, own)| (page, &own.overturned[..]))));
        let overturned = if fails(&diagnostics, false) { Err(self.refusal(diagnostics)) } else { Ok(()) };
        match overturned {
            Err(error) if has_errors => Err(error),
            overturned => {
                let pages = pages.par_iter().map(|&page| (page, self.memo.page(&self.context, page))).collect();
                Ok(Reached { resolved: self.resolved, pages, overturned })
            }
        }
    }
}

impl Reached<'_> {
    fn side(&self) -> RevisionResults<'_> {
        let Resolved { loaded, program, .. } = self.resolved;
        RevisionResults {
            program,
            sources: &loaded.sources,
            pages: self.pages.iter().map(|&(page, _)| page).collect(),
            published: self.pages.iter().flat_map(|(page, computed)| computed.published(loaded, page)).collect(),
            headings: self.pages.iter().map(|(page, computed)| (*page, &computed.summary.layout.fills[..])).collect(),
        }
    }
}
