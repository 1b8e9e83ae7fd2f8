//! The compute phase: each page's directives are evaluated, and its links followed.

use super::{Error, Resolved};
use crate::diagnostic::{Cause, Diagnostic, MOST_ERRORS};
use crate::directive::{Computed, Context};
use crate::formula::{Evaluator, Program};
use crate::wiki::Published;
use crate::wiki::links::{self, Destination};
use crate::wiki::markdown::{Directive, DirectiveKind};
use crate::wiki::routes::{Page, Routes};

pub(crate) struct Computation {
    pub(crate) resolved: Resolved,
    pub(crate) routes: Routes,
    /// By directive. A `formula` block has no result, and neither has a directive with an error.
    pub(crate) pages: Vec<Vec<Option<Computed>>>,
    pub(super) links: Vec<Vec<Destination>>,
}

impl Computation {
    pub(super) fn new(mut resolved: Resolved, page_done: &(dyn Fn() + Sync)) -> Self {
        let Resolved { loaded, program, diagnostics, .. } = &mut resolved;
        let routes = Routes::new(loaded, loaded.files.iter().map(|file| Page::of(file, None)).collect(), diagnostics);
        let links = links::resolve(loaded, diagnostics);
        let results = routes.par_by_page(|page| (compute_page(page, program), page_done()).0);
        let (pages, found): (Vec<_>, Vec<_>) = results.into_values().unzip();
        diagnostics.extend(found.into_iter().flatten());
        Self { resolved, routes, pages, links }
    }

    /// Every result of every page, in the order of the pages and of their text.
    pub(crate) fn published(&self) -> impl Iterator<Item = Published<'_>> {
        self.routes.pages().iter().flat_map(|page| {
            let results = page.file.document.outline.directives.iter().zip(&self.pages[page.id.number()]);
            results
                .filter_map(move |(directive, result)| Some(Published { page, directive, computed: result.as_ref()? }))
        })
    }

    pub(crate) fn verdict(&self) -> Result<(), Error> {
        self.resolved.verdict(false)
    }
}

/// A page has its own cache and budget, so its result does not depend on which pages came before.
fn compute_page(page: &Page, program: &Program) -> (Vec<Option<Computed>>, Vec<Diagnostic>) {
    let (mut computed, mut diagnostics) = (Vec::new(), Vec::new());
    let mut evaluator = Evaluator::new(program);
    let mut context =
        Context { program, game: &page.file.game, evaluator: &mut evaluator, diagnostics: &mut diagnostics };
    let (mut is_spent, mut errors) = (false, 0);
    for directive in &page.file.document.outline.directives {
        let before = context.diagnostics.len();
        computed.push(compute_directive(directive, &mut context));
        let mut found = context.diagnostics.split_off(before);
        // Once the page's budget is spent, every later formula fails for that one reason.
        found.retain(|diagnostic| diagnostic.cause != Cause::WorkLimit || !std::mem::replace(&mut is_spent, true));
        errors += found.iter().filter(|diagnostic| diagnostic.is_error()).count();
        context.diagnostics.append(&mut found);
        if errors >= MOST_ERRORS {
            context.diagnostics.push(Diagnostic::too_many(directive.span));
            break;
        }
    }
    (computed, diagnostics)
}

fn compute_directive(directive: &Directive, context: &mut Context) -> Option<Computed> {
    match directive.kind {
        DirectiveKind::Computed(kind) => context.compute(kind, &directive.text),
        DirectiveKind::Formula { .. } => {
            for definition in context.program.defined_in(directive.text.whole()) {
                context.program.check(definition, context.evaluator, context.diagnostics);
            }
            None
        }
    }
}
