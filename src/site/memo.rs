//! The one place where computed pages are kept: from computing to rendering, and under `serve` from edit to edit.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

use crate::diagnostic::FileId;
use crate::directive::Computed;
use crate::page::{ComputedPage, PageContext, PageSummary, Recordings, Trials};
use crate::wiki::routes::{Page, PageId, Routes};

/// About 200 MB. A page that does not fit keeps only its summary, and is computed again to be rendered.
const MOST_RESULTS: usize = if cfg!(test) { 50 } else { 600_000 };

#[derive(Default)]
pub(crate) struct Memo {
    /// Whether it is kept across edits. Otherwise nothing can change, and results go once they are rendered.
    is_lasting: bool,
    state: Mutex<MemoState>,
    trials: Trials,
}

#[derive(Default)]
struct MemoState {
    pages: FxHashMap<PageId, Remembered>,
    /// Results, of all pages.
    kept: usize,
    computed: usize,
}

#[derive(Clone)]
struct Remembered {
    /// The hash of what the page read.
    inputs: u64,
    /// A failure is remembered too. Its words and places hold only while these files are as they were.
    quoted: Vec<(FileId, Option<u64>)>,
    summary: Arc<PageSummary>,
    results: Option<Arc<[Computed]>>,
}

impl Remembered {
    fn kept(&self) -> usize {
        self.results.as_ref().map_or(0, |_| self.summary.result_count)
    }
}

impl Memo {
    pub(crate) fn lasting() -> Self {
        Self { is_lasting: true, ..Self::default() }
    }

    pub(super) fn trials(&self) -> Option<&Trials> {
        self.is_lasting.then_some(&self.trials)
    }

    pub(super) fn summary(&self, context: &PageContext, page: &Page, shared: Option<&Recordings>) -> Arc<PageSummary> {
        let (inputs, known) = self.look_up(context, page);
        known.map_or_else(
            || self.keep(context, page, inputs, self.compute(context, page, shared), true).summary,
            |known| known.summary,
        )
    }

    /// For the last use that a build has of the page.
    pub(super) fn page(&self, context: &PageContext, page: &Page) -> ComputedPage {
        let (inputs, known) = self.look_up(context, page);
        if !self.is_lasting {
            self.lock().pages.remove(&page.id);
        }
        let whole = known.and_then(|known| Some(ComputedPage { summary: known.summary, results: known.results? }));
        whole.unwrap_or_else(|| self.keep(context, page, inputs, self.compute(context, page, None), self.is_lasting))
    }

    /// However outdated they are.
    pub(super) fn last_summaries(&self) -> FxHashMap<PageId, Arc<PageSummary>> {
        self.lock().pages.iter().map(|(&page, known)| (page, known.summary.clone())).collect()
    }

    pub(super) fn forget_all_but(&self, routes: &Routes) {
        let mut state = self.lock();
        state.pages.retain(|&page, _| routes.place(page).is_some());
        state.kept = state.pages.values().map(Remembered::kept).sum();
    }

    /// How many pages were computed since this was last asked.
    pub(crate) fn take_count(&self) -> usize {
        std::mem::take(&mut self.lock().computed)
    }

    fn look_up(&self, context: &PageContext, page: &Page) -> (u64, Option<Remembered>) {
        let hash = |page: &Page| context.hash_of_inputs(page);
        let both = || fingerprint((hash(page), context.original_with_trials(page).map(hash)));
        let inputs = if self.is_lasting { both() } else { 0 };
        let known = self.lock().pages.get(&page.id).filter(|known| known.inputs == inputs).cloned();
        (inputs, known.filter(|known| known.quoted.iter().all(|&(file, hash)| context.wiki.sources.hash(file) == hash)))
    }

    /// A build computes a translation after its original, which an edit may have left as it was.
    fn compute(&self, context: &PageContext, page: &Page, shared: Option<&Recordings>) -> ComputedPage {
        let Some(original) = context.original_with_trials(page).filter(|_| self.is_lasting) else {
            return context.compute(page, shared);
        };
        let shared = Recordings::default();
        context.compute(original, Some(&shared));
        context.compute(page, Some(&shared))
    }

    fn keep(
        &self,
        context: &PageContext,
        page: &Page,
        inputs: u64,
        computed: ComputedPage,
        is_kept: bool,
    ) -> ComputedPage {
        let ComputedPage { summary, results } = computed.clone();
        let diagnostics = summary.diagnostics.iter().chain(&summary.overturned).filter(|_| self.is_lasting);
        let places = diagnostics.flat_map(|it| it.related.iter().map(|(span, _)| *span).chain([it.span]));
        let row = page.row.iter().map(|row| context.tables.program.tables()[row.id.table].span);
        let mut files: Vec<_> = places.flat_map(|place| row.clone().chain([place])).map(|span| span.file).collect();
        files.sort_unstable();
        files.dedup();
        let quoted = files.into_iter().map(|file| (file, context.wiki.sources.hash(file))).collect();

        let mut state = self.lock();
        state.computed += 1;
        if is_kept {
            state.kept -= state.pages.remove(&page.id).map_or(0, |old| old.kept());
            let results = (state.kept + summary.result_count <= MOST_RESULTS).then_some(results);
            let remembered = Remembered { inputs, quoted, summary, results };
            state.kept += remembered.kept();
            state.pages.insert(page.id, remembered);
        }
        computed
    }

    fn lock(&self) -> MutexGuard<'_, MemoState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
