//! What `serve` keeps from one build for the next, so that an edit to prose evaluates no formula again.
//!
//! Everything is forgotten when a formula, a data table, the configuration or the list of files changes. Otherwise a
//! page that asks the same questions in the same order gets the same answers, and any other is computed whole. Its
//! budget is then spent as in a fresh build.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rows::Filled;
use crate::diagnostic::{Diagnostic, Span};
use crate::directive::{Computed, fingerprint};
use crate::formula::Value;
use crate::wiki::{Loaded, Rendered};

#[derive(Default)]
pub(crate) struct Memory {
    /// Of all that a result depends on beside its own text and names.
    rules: u64,
    /// Where each `formula` block stood, in order.
    formulas: Vec<Span>,
    /// Whether the domains and defaults of the formulas gave no diagnostic.
    pub(super) are_formulas_sound: bool,
    /// By the output of each page.
    pub(super) pages: FxHashMap<String, Vec<Step>>,
    rows: FxHashMap<u64, Arc<[Filled]>>,
    /// Those of the last build, until this one asks for them.
    old_rows: FxHashMap<u64, Arc<[Filled]>>,
    /// How many pages and front matters the last build evaluated.
    pub(in crate::site) evaluated: usize,
}

/// One evaluation on a page.
#[derive(Clone)]
pub(super) struct Step {
    pub(super) question: u64,
    /// Where its text stood when it was evaluated.
    pub(super) first_at: Span,
    /// Where its text stood in the build that `diagnostics` point into.
    pub(super) last_at: Span,
    pub(super) answer: Answer,
    pub(super) diagnostics: Vec<Diagnostic>,
}

#[derive(Clone)]
pub(super) enum Answer {
    /// There was an error, or nothing to show.
    Nothing,
    Computed(Arc<Computed>, Option<Rendered>),
    Holds(bool),
    Values(Vec<Value>),
    Text(String),
}

/// Where the `formula` blocks of the last build are now.
pub(super) struct Moves<'w> {
    wiki: &'w Loaded,
    formulas: Vec<(Span, Span)>,
}

impl Memory {
    pub(super) fn start<'w>(&mut self, wiki: &'w Loaded) -> Moves<'w> {
        let blocks = wiki.files.iter().flat_map(|file| {
            let blocks = file.document.outline.directives.iter().filter(|directive| directive.is_formula());
            blocks.map(|block| (block.text.whole(), &file.game, block.text.text()))
        });
        let (formulas, texts): (Vec<_>, Vec<_>) =
            blocks.map(|(span, game, text)| (span, (span.file, span.end - span.start, game, text))).unzip();
        let paths: Vec<_> = wiki.files.iter().map(|file| (file.file, &file.path)).collect();
        let rules = fingerprint((&wiki.texts, paths, texts));
        if rules != self.rules {
            *self = Self { rules, ..Self::default() };
        }
        self.old_rows = std::mem::take(&mut self.rows);
        self.evaluated = 0;
        let old = std::mem::replace(&mut self.formulas, formulas);
        let mut formulas: Vec<_> = old.into_iter().zip(self.formulas.iter().copied()).collect();
        formulas.sort_unstable();
        Moves { wiki, formulas }
    }

    pub(super) fn rows(&mut self, front_matter: u64) -> Option<Arc<[Filled]>> {
        let rows = self.old_rows.remove(&front_matter);
        self.evaluated += usize::from(rows.is_none());
        rows.inspect(|rows| self.keep_rows(front_matter, rows))
    }

    pub(super) fn keep_rows(&mut self, front_matter: u64, rows: &Arc<[Filled]>) {
        self.rows.insert(front_matter, rows.clone());
    }
}

/// A span within a text that stood at `old` and now stands at `new`.
pub(super) fn moved(span: Span, old: Span, new: Span) -> Span {
    let moved = |offset: u32| offset.saturating_sub(old.start) + new.start;
    Span { start: moved(span.start), end: moved(span.end), ..span }
}

impl Moves<'_> {
    /// The step for the same text, which now stands `at`. Gives nothing if one of its diagnostics cannot be placed.
    pub(super) fn step(&self, step: &Step, at: Span) -> Option<Step> {
        let place = |span: Span| {
            let holds =
                |(old, _): &(Span, Span)| old.file == span.file && old.start <= span.start && span.end <= old.end;
            let formula = self.formulas
                [..self.formulas.partition_point(|(old, _)| (old.file, old.start) <= (span.file, span.start))]
                .last();
            match [(step.last_at, at)].into_iter().chain(formula.copied()).find(holds) {
                Some((old, new)) => Some(moved(span, old, new)),
                None => self.wiki.files.binary_search_by_key(&span.file, |file| file.file).is_err().then_some(span),
            }
        };
        let diagnostic = |old: &Diagnostic| {
            let diagnostic = old.clone().at(place(old.span)?);
            match &old.related {
                Some((span, label)) => Some(diagnostic.related(place(*span)?, label)),
                None => Some(diagnostic),
            }
        };
        let diagnostics = step.diagnostics.iter().map(diagnostic).collect::<Option<_>>()?;
        Some(Step { last_at: at, diagnostics, answer: step.answer.clone(), ..*step })
    }
}
