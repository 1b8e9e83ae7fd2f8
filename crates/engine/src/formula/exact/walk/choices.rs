//! A random choice of which some branches stand for a name of `named`, as `one_in(2) ? n : 3` does.
//!
//! Such a choice is a use of the name. But what is done to it can be done to each branch, and a comparison
//! there gives the use back. That takes more cuts, so choices are followed only once a name has too many uses.

use std::rc::Rc;

use super::name_uses::{Branches, UseCounts};
use crate::diagnostic::Span;
use crate::distribution::cost::evaluator as cost;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds, Store};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::EvalError;

/// Following each choice inside another takes native stack.
const MOST_NESTED: usize = 32;

/// Makes the whole of the branches' results.
type Mix = dyn Fn(&mut Store, &[Odds]) -> Result<Odds, EvalError>;

pub(super) struct NamedChoice {
    /// Each result, with the uses that went into it.
    branches: Vec<(Odds, UseCounts)>,
    /// Those of the whole.
    uses: UseCounts,
    mix: Rc<Mix>,
    nesting: usize,
}

impl Evaluator<'_> {
    /// Ends some branches, and gives what `mix` makes of their `results`.
    #[inline]
    pub(crate) fn join_choice(
        &mut self,
        (branches, results): (Branches, &[Odds]),
        span: Span,
        mix: impl Fn(&mut Store, &[Odds]) -> Result<Odds, EvalError> + 'static,
    ) -> Evaluated {
        let whole = mix(&mut self.store, results).at(span)?;
        if self.names.follows_choices() {
            self.note_choice(&branches, results, &whole, Rc::new(mix));
        }
        self.names.join(branches);
        Ok(whole)
    }

    #[cold]
    fn note_choice(&mut self, taken: &Branches, results: &[Odds], whole: &Odds, mix: Rc<Mix>) {
        let depth = |odds| self.names.choice(odds).map(|inner| inner.nesting).or(self.names.has(odds).then_some(0));
        let Some(inner) = results.iter().filter_map(depth).max() else { return };
        if inner < MOST_NESTED && !results.contains(whole) {
            let branches = results.iter().cloned().zip(taken.each.iter().cloned()).collect();
            self.names.add_choice(whole, NamedChoice { branches, uses: taken.most.clone(), mix, nesting: inner + 1 });
        }
    }

    /// Does something to each branch, if `odds` is such a choice. What else goes into that must be ordinary outcomes.
    pub(crate) fn in_each_branch(
        &mut self,
        odds: &Odds,
        span: Span,
        change: &mut dyn FnMut(&mut Self, Odds) -> Evaluated,
    ) -> Option<Evaluated> {
        let choice = self.names.choice(odds)?.clone();
        self.names.take_back(&choice.uses);
        let mut branch = |this: &mut Self, at: usize| {
            let (result, uses) = &choice.branches[at];
            this.names.add_uses(uses);
            change(this, result.clone())
        };
        Some(self.choice_of(choice.branches.len(), span, &mut branch, choice.mix.clone()))
    }

    /// An operator between a name that has been read and a random number is a choice too.
    pub(crate) fn with_each_number(
        &mut self,
        operator: Operator,
        (named, is_first): (&Odds, bool),
        numbers: &Odds,
        span: Span,
    ) -> Evaluated {
        let numbers = self.store.list(numbers).at(span)?;
        let weights: Vec<_> = numbers.entries().iter().map(|(_, weight)| weight.clone()).collect();
        let mix = move |store: &mut Store, results: &[Odds]| store.blend(results.iter().cloned().zip(weights.clone()));
        self.names.pass_on(named);
        let mut branch = |this: &mut Self, at: usize| {
            this.names.count_read(named);
            let (named, number) = (named.clone(), Odds::Constant(numbers.entries()[at].0.clone()));
            let (left, right) = if is_first { (named, number) } else { (number, named) };
            this.binary(operator, left, right, span)
        };
        self.choice_of(numbers.len(), span, &mut branch, Rc::new(mix))
    }

    fn choice_of(
        &mut self,
        count: usize,
        span: Span,
        branch: &mut dyn FnMut(&mut Self, usize) -> Evaluated,
        mix: Rc<Mix>,
    ) -> Evaluated {
        let (mut branches, mut results) = (Branches::default(), Vec::new());
        self.store.budget.spend_each(count, cost::FOLLOW_BRANCH).at(span)?;
        for at in 0..count {
            results.push(self.in_branch(&mut branches, |this| branch(this, at))?);
        }
        let whole = mix(&mut self.store, &results).at(span)?;
        self.note_choice(&branches, &results, &whole, mix);
        self.names.join(branches);
        Ok(whole)
    }
}
