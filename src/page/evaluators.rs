//! Gives each page evaluators of its own.

use crate::diagnostic::Diagnostic;
use crate::formula::{CallLog, Evaluator, Program, SharedCache};
use crate::wiki::routes::Version;

/// The formulas, and the results of calls that the pages of one build share.
pub(crate) struct EvaluatorSource<'p> {
    pub(crate) program: &'p Program,
    cache: SharedCache<'p>,
    call_log: Option<CallLog>,
}

/// Makes an evaluator with a budget of its own, in a version of its game.
pub(crate) type NewEvaluator<'a, 'p> = &'a dyn Fn(Option<&Version>) -> Evaluator<'p>;

impl<'p> EvaluatorSource<'p> {
    pub(crate) fn new(program: &'p Program, call_log: Option<CallLog>) -> Self {
        Self { program, cache: SharedCache::new(program), call_log }
    }

    /// `work` may be done twice: see [`SharedCache::run`].
    pub(crate) fn run<T>(
        &'p self,
        work: impl Fn(NewEvaluator<'_, 'p>) -> (T, Vec<Diagnostic>),
    ) -> (T, Vec<Diagnostic>) {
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
