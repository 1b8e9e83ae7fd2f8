//! The domains and defaults of parameters.

use std::rc::Rc;

use super::{Evaluator, Odds};
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::error::At;
use crate::formula::syntax::DomainForm;
use crate::formula::tree::Body;
use crate::formula::{DefId, Domain, DomainSyntax, Range, Value};

impl Evaluator<'_> {
    pub(crate) fn domain(&mut self, syntax: &DomainSyntax) -> Result<Domain, Diagnostic> {
        match &syntax.form {
            DomainForm::Bool => Ok(Domain::Bool),
            DomainForm::Choices(choices) => {
                let domain = Domain::choices(&self.constant(choices)?).at(syntax.span)?;
                self.store.budget.spend(20 * domain.count()).at(syntax.span)?;
                Ok(domain)
            }
            DomainForm::Range { low, high, step } => {
                let step = step.as_ref().map(|step| self.constant(step)).transpose()?;
                Range::new(&self.constant(low)?, &self.constant(high)?, step.as_ref())
                    .map(Domain::Range)
                    .at(syntax.span)
            }
        }
    }

    pub(crate) fn parameter_domain(&mut self, id: DefId, position: usize) -> Result<Option<Domain>, Diagnostic> {
        let syntax = self.program.definition(id).parameters[position].domain.as_ref();
        syntax.map(|syntax| self.domain(syntax)).transpose()
    }

    /// A default that is random has no one value, and gives `None`.
    pub(crate) fn parameter_default(&mut self, id: DefId, position: usize) -> Result<Option<Value>, Diagnostic> {
        match &self.program.definition(id).parameters[position].default {
            Some(default) => Ok(self.run(default, &[])?.constant().cloned()),
            None => Ok(None),
        }
    }

    pub(in crate::formula) fn check_parameter(&mut self, id: DefId, position: usize) -> Result<(), Diagnostic> {
        self.parameter_domain(id, position)?;
        let Some(default) = &self.program.definition(id).parameters[position].default else { return Ok(()) };
        let odds = self.run(default, &[])?;
        self.admit(id, position, &odds, default.root.span)
    }

    /// Holds an argument against its parameter's domain.
    #[inline]
    pub(super) fn admit(&mut self, id: DefId, position: usize, odds: &Odds, span: Span) -> Result<(), Diagnostic> {
        let Some(syntax) = &self.program.definition(id).parameters[position].domain else { return Ok(()) };
        let may_be_label = match odds {
            Odds::Constant(value) => matches!(value, Value::Label(_)),
            Odds::Uniform(..) => false,
            Odds::Many(dist) => dist.highest().numeric().is_none(),
        };
        if may_be_label || matches!(syntax.form, DomainForm::Choices(_)) {
            return self.admit_each(id, position, syntax, odds, span);
        }
        Ok(())
    }

    fn admit_each(
        &mut self,
        id: DefId,
        position: usize,
        syntax: &DomainSyntax,
        odds: &Odds,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let domain = match self.domains.get(&(id, position)) {
            Some(known) => known.clone(),
            None => Rc::new(self.domain(syntax)?),
        };
        self.domains.insert((id, position), domain.clone());
        let name = &self.program.definition(id).parameters[position].name;
        let outcomes = self.store.list(odds).at(span)?;
        let search = if let Domain::Choices(choices) = &*domain { choices.len() as u64 } else { 0 };
        self.store.budget.spend_each(outcomes.len(), 20 + 5 * search).at(span)?;
        outcomes.outcomes().try_for_each(|value| domain.admit(value, name)).at(span)
    }

    fn constant(&mut self, body: &Body) -> Result<Value, Diagnostic> {
        self.run(body, &[])?
            .constant()
            .cloned()
            .ok_or_else(|| Diagnostic::error(body.root.span, "a domain cannot be random"))
    }
}
