//! `iterate`, `until`, `steps` and `mean_cost`.

use super::{Evaluated, Evaluator};
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::resolve::tree::Loop;

impl Evaluator<'_> {
    pub(super) fn run_loop(&mut self, _: &Loop, span: Span) -> Evaluated {
        Err(Diagnostic::error(span, "loops cannot be computed yet"))
    }
}

/// A loop's result before its chances are solved.
#[derive(Debug)]
pub(crate) struct Deferred;

impl Deferred {
    pub(super) fn list(&self, _: &mut super::Store) -> Result<super::Odds, crate::formula::value::error::EvalError> {
        Err(super::endless::refuse("a list"))
    }
}
