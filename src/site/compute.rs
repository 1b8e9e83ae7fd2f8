//! A wiki's pages and their addresses, and the first pass over them, which gives each its summary.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::findings::{Findings, Origin};
use super::limits::WikiBudget;
use super::pages::{self, Pages};
use super::{Memo, Resolved};
use crate::diagnostic::{Cause, Diagnostic, FileId, MOST_ERRORS};
use crate::formula::CallLog;
use crate::page::{EvaluatorSource, FileTrees, PageContext, PageSummary, Recordings, Timings};
use crate::wiki::PageFile;
use crate::wiki::columns::TableIndex;
use crate::wiki::links::Links;
use crate::wiki::routes::{Page, Routes, Target, Versions};

/// Those who follow a build. All are optional.
#[derive(Clone, Copy, Default)]
pub(crate) struct Followers<'a> {
    /// Hears of each page that a pass finishes: the name of the pass, and how many pages there are.
    pub(crate) progress: Option<&'a (dyn Fn(&'static str, usize) + Sync)>,
    pub(crate) timings: Option<&'a Timings>,
    pub(crate) calls: Option<&'a CallLog>,
    /// Whether nobody wants the build any more.
    pub(crate) is_outdated: Option<&'a (dyn Fn() -> bool + Sync)>,
}

/// Everything about a wiki that is known before any page is computed.
pub(crate) struct Site<'w, 'l> {
    pub(super) resolved: &'w Resolved,
    pub(super) context: PageContext<'w, 'l>,
    pub(super) memo: &'w Memo,
    pub(super) followers: Followers<'w>,
    /// Of the rows that could not become pages.
    row_diagnostics: Vec<Diagnostic>,
}

/// Why a pass over the pages ended early.
pub(super) enum Halt {
    Outdated,
    Limit(Diagnostic),
}

impl Resolved {
    pub(crate) fn with_site<T>(&self, memo: &Memo, followers: Followers, work: impl FnOnce(&Site) -> T) -> T {
        let (wiki, program, mut row_diagnostics) = (&self.loaded, &self.program, Vec::new());
        let evaluators = &EvaluatorSource::new(program, followers.calls.cloned());
        let Pages { pages, row_files } = pages::pages(wiki, evaluators, &mut row_diagnostics);
        let routes = &Routes::new(wiki, pages);
        let (links, trees, tables) =
            (&Links::new(wiki, routes), &FileTrees::new(wiki, program), &TableIndex::new(program));
        let (row_files, timings, trials) = (&row_files, followers.timings, memo.trials());
        let context = PageContext { wiki, evaluators, routes, links, trees, tables, row_files, timings, trials };
        work(&Site { resolved: self, context, memo, followers, row_diagnostics })
    }

    /// Computes the pages, only to log the calls that they make.
    pub(crate) fn log_calls(&self, log: &CallLog) {
        let followers = Followers { calls: Some(log), ..Followers::default() };
        super::in_pool(|| {
            self.with_site(&Memo::default(), followers, |site| {
                site.check_formulas();
                site.summaries(&Vec::from_iter(site.context.routes.pages())).ok();
            });
        });
    }
}

impl Site<'_, '_> {
    pub(super) fn is_outdated(&self) -> bool {
        self.followers.is_outdated.is_some_and(|is_outdated| is_outdated())
    }

    /// The threads only work ahead. What counts is the pass after them, which takes the pages in order.
    pub(super) fn summaries(&self, pages: &[&Page]) -> Result<Vec<Arc<PageSummary>>, Halt> {
        let new_budget = || WikiBudget::new(&self.context.wiki.config, self.context.routes.pages().len());
        let (ahead, estimate) = (vec![OnceLock::new(); pages.len()], Mutex::new(new_budget()));
        let estimate = || estimate.lock().unwrap_or_else(PoisonError::into_inner);
        // One thread takes all the languages of a page, which share their results.
        let routes = self.context.routes;
        let original =
            |page: &Page| routes.page(routes.original(Target::Page(page.id))).and_then(|it| routes.place(it.id));
        let mut work = Vec::from_iter(pages.iter().zip(&ahead).map(|(page, summary)| (original(page), page, summary)));
        work.sort_by_key(|&(original, ..)| original);
        let wanted =
            work.chunk_by(|a, b| a.0 == b.0).take_while(|_| !self.is_outdated() && estimate().excess().is_none());
        wanted.par_bridge().for_each(|languages| {
            let shared = (languages.len() > 1).then(Recordings::default);
            for (_, page, summary) in languages.iter().filter(|(_, page, _)| !estimate().skips(page)) {
                let summary = summary.get_or_init(|| self.memo.summary(&self.context, page, shared.as_ref()));
                estimate().add(page, summary);
                self.followers.progress.inspect(|progress| progress("Computing", pages.len()));
            }
        });
        let mut budget = new_budget();
        let count = |(page, ahead): (&&Page, OnceLock<_>)| {
            let summary = match ahead.into_inner() {
                _ if self.is_outdated() => return Err(Halt::Outdated),
                _ if budget.skips(page) => self.context.skip(page).summary,
                ahead => ahead.unwrap_or_else(|| self.memo.summary(&self.context, page, None)),
            };
            budget.add(page, &summary);
            budget.excess().map_or(Ok(summary), |error| Err(Halt::Limit(error)))
        };
        pages.iter().zip(ahead).map(count).collect()
    }

    /// What is wrong with the files, whichever pages are computed.
    pub(super) fn mistakes(&self) -> Vec<Diagnostic> {
        let in_directives = self.context.trees.diagnostics_of(self.context.row_files, &|_| true);
        [self.resolved.mistakes(), self.row_diagnostics.clone(), in_directives].concat()
    }

    /// The diagnostics of many pages, each told once with its rows and versions.
    pub(super) fn told_once<'p>(&self, found: impl Iterator<Item = (&'p Page, &'p [Diagnostic])>) -> Vec<Diagnostic> {
        let mut findings = Findings::default();
        found.for_each(|(page, found)| findings.add(Origin::of(page), found.iter().cloned()));
        findings.diagnostics(&self.context.wiki.config).collect()
    }

    /// Finds the mistakes in domains and defaults, in each version, whether or not a page shows the formula.
    pub(super) fn check_formulas(&self) -> Vec<Diagnostic> {
        self.check_formulas_of(&|_| true)
    }

    pub(super) fn check_formulas_of(&self, is_wanted: &(dyn Fn(FileId) -> bool + Sync)) -> Vec<Diagnostic> {
        let PageContext { wiki, evaluators, .. } = self.context;
        let (games, program) = (Versions::new(&wiki.config), evaluators.program);
        let check = |file: &PageFile| {
            let mut findings = Findings::default();
            for version in games.of(file).map(|version| version.map(AsRef::as_ref)) {
                let ((), found) = evaluators.run(|new_evaluator| {
                    let (mut evaluator, mut found) = (new_evaluator(version), Vec::new());
                    for definition in program.definitions_of(file.file) {
                        program.check(definition, &mut evaluator, &mut found);
                        // Every later formula would fail for the same reason.
                        if found.len() >= MOST_ERRORS || found.last().is_some_and(|it| it.cause == Cause::WorkLimit) {
                            break;
                        }
                    }
                    ((), found)
                });
                findings.add(Origin { file: file.file, row: None, version }, found);
            }
            findings.diagnostics(&wiki.config).collect::<Vec<_>>()
        };
        let files = wiki
            .files
            .par_iter()
            .filter(|file| is_wanted(file.file) && !file.formulas.is_empty() && !self.is_outdated());
        files.flat_map_iter(|file| check(file)).collect()
    }
}
