//! Spares an edited page the check of each calculator that the edit has not touched.
//!
//! That check tries hundreds of settings, which is most of the work of such a page. Only the steps of those that passed
//! are kept. The page is charged them again, and a failure is found again, so its diagnostics are those of a fresh run.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

use super::PageContext;
use crate::diagnostic::{Diagnostic, FileId};
use crate::directive::{Compiled, Computed, Kind, PassedSettings, fingerprint_of_rule};
use crate::formula::{Evaluator, Uses, Value};
use crate::wiki::markdown::{Directive, DirectiveKind};
use crate::wiki::routes::{Page, Target};

/// Each takes about 4 KB. With more, all are forgotten.
const MOST_TRIALS: usize = 5000;

/// By the hash of all that a calculator computes with.
#[derive(Default)]
pub(crate) struct Trials(Mutex<FxHashMap<u64, PassedSettings>>);

impl Trials {
    #[cfg(test)]
    pub(crate) fn count(&self) -> usize {
        self.lock().len()
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<u64, PassedSettings>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PageContext<'_, '_> {
    /// `directive` stands in `file`.
    pub(super) fn evaluate(
        &self,
        (file, directive, compiled): (FileId, &Directive, &Compiled),
        evaluator: &mut Evaluator,
        values: &[Value],
        found: &mut Vec<Diagnostic>,
    ) -> Option<Computed> {
        // A calculator that is repeated for many rows gets only a quick check.
        let Some((trials, kind)) = self.trials.zip(calculator_kind(directive)).filter(|_| values.is_empty()) else {
            return compiled.evaluate(evaluator, values, found);
        };
        let hash = fingerprint((
            self.hash_of_settings(),
            fingerprint_of_rule(kind, &directive.text),
            &self.wiki.file(file).game,
            Vec::from_iter(compiled.uses().iter().map(Uses::names)),
            self.tables.program.fingerprint(compiled.uses()),
            evaluator.versions(),
        ));
        let mut passed = trials.lock().get(&hash).cloned().unwrap_or_default();
        let computed = compiled.evaluate_again(evaluator, values, &mut passed, found);
        let mut all = trials.lock();
        if all.len() >= MOST_TRIALS {
            all.clear();
        }
        all.insert(hash, passed);
        computed
    }

    /// Of a translation that has a calculator. What the check of that finds is told only for the original.
    pub(crate) fn original_with_trials(&self, page: &Page) -> Option<&Page> {
        let original = self.routes.page(self.routes.original(Target::Page(page.id))).filter(|it| it.id != page.id)?;
        page.file.document.outline.directives.iter().find_map(calculator_kind).map(|_| original)
    }
}

fn calculator_kind(directive: &Directive) -> Option<Kind> {
    match directive.kind {
        DirectiveKind::Computed(kind) => Some(kind).filter(|kind| [Kind::Calculator, Kind::Character].contains(kind)),
        DirectiveKind::Formula { .. } => None,
    }
}
