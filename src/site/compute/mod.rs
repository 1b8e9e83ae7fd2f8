//! The compute phase: files become pages, each page's directives are evaluated, and its links are followed.

mod files;
mod findings;
mod memory;
mod page;
mod pages;
mod rows;
#[cfg(test)]
mod tests;
mod uses;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::files::Files;
use self::findings::{Findings, FirstExcess, Origin};
pub(crate) use self::memory::Memory;
use self::memory::Moves;
use self::page::{Answers, ComputedPage, Site};
use self::pages::{Pages, RowHeader};
use super::{Error, Resolved};
use crate::diagnostic::{Cause, Diagnostic, FileId, MOST_ERRORS};
use crate::formula::{CallLog, Evaluator, Program, SharedCache};
use crate::wiki::columns::TableIndex;
use crate::wiki::links::{Destination, Links};
use crate::wiki::markdown::Layout;
use crate::wiki::routes::{ByPage, Page, Routes, Version, Versions};
use crate::wiki::{Loaded, PageContent, PageFile, Publication, Published, Shown};

/// A page with more results than this is large.
const LARGE_PAGE: usize = 5000;
/// A build keeps this many results of large pages, about 50 MB. Further such pages are computed again to be rendered.
const MOST_KEPT: usize = 250_000;

/// What a computation is for, which decides what it keeps.
pub(super) enum Purpose<'m> {
    Build,
    Compare,
    Serve(&'m mut Memory),
}

pub(crate) struct Computation {
    pub(crate) resolved: Resolved,
    pub(crate) routes: Routes,
    pub(super) contents: ByPage<PageContent>,
    pub(super) publication: Publication,
    row_files: FxHashMap<FileId, RowHeader>,
    /// How many of the errors are overturned claims.
    overturned: usize,
}

impl Computation {
    /// `page_done` is told how many pages there are.
    pub(super) fn new(mut resolved: Resolved, purpose: Purpose, page_done: &(dyn Fn(usize) + Sync)) -> Self {
        let (room, mut memory) = match purpose {
            Purpose::Build => (MOST_KEPT, None),
            Purpose::Compare => (usize::MAX, None),
            Purpose::Serve(memory) => (usize::MAX, Some(memory)),
        };
        let Resolved { loaded: wiki, program, diagnostics, call_log, .. } = &mut resolved;
        let wiki = &*wiki;
        let moves = memory.as_mut().map(|memory| memory.start(wiki));
        let engine = &Engine::new(program, call_log.clone());
        if !memory.as_ref().is_some_and(|memory| memory.are_formulas_sound) {
            let found = check_formulas(wiki, engine);
            memory.iter_mut().for_each(|memory| memory.are_formulas_sound = found.is_empty());
            diagnostics.extend(found);
        }
        let Pages { pages, row_files } = pages::pages(wiki, engine, memory.as_deref_mut(), diagnostics);
        let files = Files::new(wiki, program);
        let (routes, ()) = rayon::join(|| Routes::new(wiki, pages), || files.check_parts());
        let (links, tables) = (&Links::new(wiki, &routes), &TableIndex::new(program));

        let site = Site { wiki, engine, routes: &routes, links, files: &files, tables, row_files: &row_files };
        let mut computed = compute_pages(&site, memory.zip(moves), room, page_done);
        files.check_rest(&row_files);
        files.finish(diagnostics);
        let (mut findings, mut claims) = (Findings::default(), Findings::default());
        for page in routes.pages() {
            let ComputedPage { layout, diagnostics: found, .. } = &mut computed[page.id];
            for diagnostic in found.drain(..) {
                let mut results = layout.directives.iter().filter_map(|placed| placed.result.computed.as_ref());
                let is_claim = diagnostic.is_error() && results.any(|it| it.overturned() == Some(&diagnostic));
                if is_claim { &mut claims } else { &mut findings }.add(Origin::of(page), [diagnostic]);
            }
        }
        let claims: Vec<Diagnostic> = claims.diagnostics(&wiki.config).collect();
        let overturned = claims.len();
        diagnostics.extend(findings.diagnostics(&wiki.config).chain(claims));

        let destinations = links.resolve(&|page| &computed[page].layout, diagnostics);
        let contents = computed.zip(destinations).map(|(page, destinations)| {
            let ComputedPage { layout, mut uses, is_dropped, linked, .. } = page;
            uses.files.extend(destinations.iter().filter_map(Destination::asset));
            PageContent { layout, destinations, uses, is_dropped, computed_links: linked }
        });
        let uses = routes.pages().iter().map(|page| (page, &contents[page.id].uses));
        let publication = Publication::new(wiki, program, uses);
        routes.check(wiki, &publication, diagnostics);
        resolved.pages = routes.pages().len();
        Self { resolved, routes, contents, publication, row_files, overturned }
    }

    /// Gives `work` a way to compute again a page whose figures were dropped.
    pub(super) fn with_recomputing<T>(&self, work: impl FnOnce(&(dyn Fn(&Page) -> Layout<Shown> + Sync)) -> T) -> T {
        let Self { resolved: Resolved { loaded: wiki, program, .. }, routes, row_files, .. } = self;
        let (engine, links) = (&Engine::new(program, None), &Links::new(wiki, routes));
        let (files, tables) = (&Files::new(wiki, program), &TableIndex::new(program));
        let site = Site { wiki, engine, routes, links, files, tables, row_files };
        work(&|page| site.page(page, Answers::Fresh(false)).layout)
    }

    /// Every result of every page, in the order of the pages and of their text.
    pub(crate) fn published(&self) -> impl Iterator<Item = Published<'_>> {
        self.routes.pages().iter().flat_map(|page| Published::on(&self.resolved.loaded, page, &self.contents[page.id]))
    }

    /// What `{…}` gives in each page's headings.
    pub(crate) fn filled_headings(&self) -> impl Iterator<Item = (&Page, &[String])> {
        self.routes.pages().iter().map(|page| (page, &self.contents[page.id].layout.fills[..]))
    }

    /// Whether there is an error other than an overturned claim, so that some numbers are not known.
    pub(super) fn has_mistakes(&self) -> bool {
        self.resolved.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count() > self.overturned
    }

    pub(crate) fn verdict(&self) -> Result<(), Error> {
        self.resolved.verdict(false)
    }
}

impl Resolved {
    /// Computes the pages, only to log the calls that they make.
    pub(crate) fn log_calls(mut self, log: &CallLog) -> Self {
        self.call_log = Some(log.clone());
        super::in_pool(|| Computation::new(self, Purpose::Build, &|_| ())).resolved
    }
}

/// The formulas, and the results of calls that the pages of one build share.
struct Engine<'p> {
    program: &'p Program,
    cache: SharedCache<'p>,
    call_log: Option<CallLog>,
}

/// Makes an evaluator with a budget of its own, in a version of its game.
type NewEvaluator<'a, 'p> = &'a dyn Fn(Option<&Version>) -> Evaluator<'p>;

impl<'p> Engine<'p> {
    fn new(program: &'p Program, call_log: Option<CallLog>) -> Self {
        Self { program, cache: SharedCache::new(program), call_log }
    }

    /// `work` may be done twice: see [`SharedCache::run`].
    fn run<T>(&'p self, work: impl Fn(NewEvaluator<'_, 'p>) -> (T, Vec<Diagnostic>)) -> (T, Vec<Diagnostic>) {
        self.cache.run(|evaluators| {
            work(&|version| {
                let mut evaluator = evaluators.make();
                self.call_log.iter().for_each(|log| evaluator.log_calls(log));
                version.into_iter().for_each(|version| evaluator.set_version(&version.game, version.number));
                evaluator
            })
        })
    }
}

/// Finds the mistakes in domains and defaults, in each version, whether or not a page shows the formula.
fn check_formulas(wiki: &Loaded, engine: &Engine) -> Vec<Diagnostic> {
    let games = Versions::new(&wiki.config);
    let check = |file: &PageFile| {
        let blocks = || file.document.outline.directives.iter().filter(|directive| directive.is_formula());
        let mut findings = Findings::default();
        for version in games.of(file).filter(|_| blocks().next().is_some()).map(|version| version.map(AsRef::as_ref)) {
            let ((), found) = engine.run(|new_evaluator| {
                let (mut evaluator, mut found) = (new_evaluator(version), Vec::new());
                for definition in blocks().flat_map(|block| engine.program.defined_in(block.text.whole())) {
                    engine.program.check(definition, &mut evaluator, &mut found);
                    // Every later formula would fail for the same reason.
                    if found.len() >= MOST_ERRORS || found.last().is_some_and(|last| last.cause == Cause::WorkLimit) {
                        break;
                    }
                }
                ((), [found, evaluator.take_warnings()].concat())
            });
            findings.add(Origin { file: file.file, row: None, version }, found);
        }
        findings.diagnostics(&wiki.config).collect::<Vec<_>>()
    };
    wiki.files.par_iter().flat_map_iter(|file| check(file)).collect()
}

fn compute_pages(
    site: &Site,
    mut memory: Option<(&mut Memory, Moves)>,
    room: usize,
    page_done: &(dyn Fn(usize) + Sync),
) -> ByPage<ComputedPage> {
    let pages = site.routes.pages();
    let row_files = pages.iter().filter(|page| page.row.is_some());
    let excesses: FxHashMap<FileId, FirstExcess> =
        row_files.map(|page| (page.file.file, FirstExcess::default())).collect();
    let is_left_out =
        |page: &Page| excesses.get(&page.file.file).is_some_and(|first| first.is_before(page.id.number()));
    let remembered = |page: &Page| {
        let (memory, moves) = memory.as_ref()?;
        let steps = memory.pages.get(&page.output).map_or(&[][..], Vec::as_slice);
        Some(site.page(page, Answers::Remembered(steps.iter(), moves))).filter(|computed| computed.is_whole)
    };
    let (evaluated, kept) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let mut computed = site.routes.par_by_page(|page| {
        let mut computed = remembered(page).unwrap_or_else(|| {
            evaluated.fetch_add(1, Ordering::Relaxed);
            site.page(page, if is_left_out(page) { Answers::None } else { Answers::Fresh(memory.is_some()) })
        });
        if let Some(first) = excesses.get(&page.file.file) {
            first.record(page.id.number(), &mut computed.diagnostics);
        }
        // The list of a game's changes needs every result of its versions.
        let size = computed.size();
        if size > LARGE_PAGE && page.version.is_none() && kept.fetch_add(size, Ordering::Relaxed) + size > room {
            computed.drop_figures();
        }
        page_done(pages.len());
        computed
    });
    for page in pages.iter().filter(|page| is_left_out(page)) {
        computed[page.id] = site.page(page, Answers::None);
    }
    if let Some((memory, _)) = &mut memory {
        memory.evaluated += evaluated.into_inner();
        let steps = |page: &Page| (page.output.clone(), std::mem::take(&mut computed[page.id].steps));
        memory.pages = pages.iter().map(steps).collect();
    }
    computed
}
