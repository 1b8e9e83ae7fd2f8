//! The compute phase: each page's directives are evaluated, and its links followed.

use rayon::prelude::*;

use super::{Error, Resolved};
use crate::diagnostic::Problem;
use crate::directive::{Computed, Context, Kind};
use crate::distribution::Limit;
use crate::formula::{Evaluator, Program};
use crate::wiki::Page;
use crate::wiki::links::{self, Destination};
use crate::wiki::markdown::DirectiveKind;

/// `pages` and `links` are in the order of the wiki's pages.
pub(crate) struct Computation {
    pub(crate) resolved: Resolved,
    /// Every directive but `formula`, in the order of the text.
    pub(crate) pages: Vec<Vec<Computed>>,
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
        self.resolved.verdict(Vec::new(), false).map(drop)
    }
}

/// A page has its own cache and budget, so its result does not depend on which pages came before.
fn compute_page(page: &Page, program: &Program) -> (Vec<Computed>, Vec<Problem>) {
    let (mut computed, mut problems) = (Vec::new(), Vec::new());
    let mut evaluator = Evaluator::new(program);
    let mut context = Context { program, game: &page.game, evaluator: &mut evaluator, problems: &mut problems };
    for directive in &page.document.outline.directives {
        let kind = match directive.kind {
            DirectiveKind::Formula { .. } => {
                for definition in program.defined_in(directive.text.whole()) {
                    program.check(definition, context.evaluator, context.problems);
                }
                continue;
            }
            DirectiveKind::Inline => Kind::Inline,
            DirectiveKind::Table => Kind::Table,
            DirectiveKind::Chart => Kind::Chart,
            DirectiveKind::Infobox => Kind::Infobox,
            DirectiveKind::Calculator => Kind::Calculator,
            DirectiveKind::Claim => Kind::Claim,
        };
        computed.extend(context.compute(kind, &directive.text));
    }
    // Once the page's budget is spent, every later formula fails for that one reason.
    let (out_of_work, mut seen) = (Limit::Work.to_string(), false);
    problems.retain(|problem| problem.message != out_of_work || !std::mem::replace(&mut seen, true));
    (computed, problems)
}
