//! The compute phase: each page's directives are evaluated, and its links followed.

use rayon::prelude::*;

use super::{Error, Resolved};
use crate::diagnostic::{MOST_ERRORS, Problem};
use crate::directive::{Computed, Context};
use crate::distribution::Limit;
use crate::formula::{Evaluator, Program};
use crate::wiki::Page;
use crate::wiki::links::{self, Destination};
use crate::wiki::markdown::{Directive, DirectiveKind};

/// `pages` and `links` are in the order of the wiki's pages.
pub(crate) struct Computation {
    pub(crate) resolved: Resolved,
    /// By directive. A `formula` block has no result, and neither has a directive with an error.
    pub(crate) pages: Vec<Vec<Option<Computed>>>,
    pub(super) links: Vec<Vec<Destination>>,
}

impl Computation {
    pub(super) fn new(mut resolved: Resolved, page_done: &(dyn Fn() + Sync)) -> Self {
        let Resolved { loaded, program, problems, .. } = &mut resolved;
        let links = links::resolve(loaded, problems);
        let results = loaded.pages.par_iter().map(|page| compute_page(page, program)).inspect(|_| page_done());
        let (pages, found): (Vec<_>, Vec<_>) = results.unzip();
        problems.extend(found.into_iter().flatten());
        Self { resolved, pages, links }
    }

    pub(crate) fn verdict(&self) -> Result<(), Error> {
        self.resolved.verdict(false)
    }
}

/// A page has its own cache and budget, so its result does not depend on which pages came before.
fn compute_page(page: &Page, program: &Program) -> (Vec<Option<Computed>>, Vec<Problem>) {
    let (mut computed, mut problems) = (Vec::new(), Vec::new());
    let mut evaluator = Evaluator::new(program);
    let mut context = Context { program, game: &page.game, evaluator: &mut evaluator, problems: &mut problems };
    let (out_of_work, mut is_spent, mut errors) = (Limit::Work.to_string(), false, 0);
    for directive in &page.document.outline.directives {
        let before = context.problems.len();
        computed.push(compute_directive(directive, &mut context));
        let mut found = context.problems.split_off(before);
        // Once the page's budget is spent, every later formula fails for that one reason.
        found.retain(|problem| problem.message != out_of_work || !std::mem::replace(&mut is_spent, true));
        errors += found.iter().filter(|problem| problem.is_error()).count();
        context.problems.append(&mut found);
        if errors >= MOST_ERRORS {
            context.problems.push(Problem::too_many(directive.span));
            break;
        }
    }
    (computed, problems)
}

fn compute_directive(directive: &Directive, context: &mut Context) -> Option<Computed> {
    match directive.kind {
        DirectiveKind::Computed(kind) => context.compute(kind, &directive.text),
        DirectiveKind::Formula { .. } => {
            for definition in context.program.defined_in(directive.text.whole()) {
                context.program.check(definition, context.evaluator, context.problems);
            }
            None
        }
    }
}
