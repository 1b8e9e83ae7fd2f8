//! The domains and defaults of parameters.

use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::cost::values as cost;
use crate::formula::exact::{Evaluator, Odds, Stop};
use crate::formula::resolve::tree::Body;
use crate::formula::syntax::DomainForm;
use crate::formula::value::error::At;
use crate::formula::{DefId, Definition, Domain, DomainSyntax, Program, Range, Value};

impl Program {
    /// Finds the mistakes in domains and defaults, and a constant that is random, which no call may ever meet.
    pub fn check(&self, definition: &Definition, evaluator: &mut Evaluator, diagnostics: &mut Vec<Diagnostic>) {
        if !definition.broken {
            let positions = 0..definition.parameters.len();
            diagnostics
                .extend(positions.filter_map(|position| evaluator.check_parameter(definition.id, position).err()));
            if definition.is_constant && definition.random {
                let value = evaluator.precisely(|this| this.call(definition.id, &[], definition.span));
                diagnostics.extend(value.err());
            }
        }
    }
}

impl Evaluator<'_> {
    pub fn domain(&mut self, syntax: &DomainSyntax) -> Result<Domain, Diagnostic> {
        self.domain_at(syntax, &[])
    }

    pub fn domain_at(&mut self, syntax: &DomainSyntax, variables: &[Value]) -> Result<Domain, Diagnostic> {
        match &syntax.form {
            DomainForm::Bool => Ok(Domain::Bool),
            DomainForm::Choices(choices) => {
                let domain = Domain::choices(&self.constant(choices, variables)?).at(syntax.span)?;
                let is_shared = matches!(&domain, Domain::Choices(choices) if choices.table().is_some());
                self.store.budget.spend(cost::ELEMENT * if is_shared { 1 } else { domain.count() }).at(syntax.span)?;
                Ok(domain)
            }
            DomainForm::Range { low, high, step } => {
                let step = step.as_ref().map(|step| self.constant(step, variables)).transpose()?;
                Range::new(&self.constant(low, variables)?, &self.constant(high, variables)?, step.as_ref())
                    .map(Domain::Range)
                    .at(syntax.span)
            }
        }
    }

    pub fn parameter_domain(&mut self, id: DefId, position: usize) -> Result<Option<Domain>, Diagnostic> {
        let syntax = self.program.definition(id).parameters[position].domain.as_ref();
        syntax.map(|syntax| self.domain(syntax)).transpose()
    }

    /// A default that is random has no one value, and gives `None`.
    pub fn parameter_default(&mut self, id: DefId, position: usize) -> Result<Option<Value>, Diagnostic> {
        match &self.program.definition(id).parameters[position].default {
            Some(default) => Ok(self.run(default, &[]).map_err(Stop::into_error)?.constant().cloned()),
            None => Ok(None),
        }
    }

    fn check_parameter(&mut self, id: DefId, position: usize) -> Result<(), Diagnostic> {
        self.parameter_domain(id, position)?;
        let Some(default) = &self.program.definition(id).parameters[position].default else { return Ok(()) };
        let odds = self.run(default, &[]).map_err(Stop::into_error)?;
        self.admit(id, position, &odds, default.root.span)
    }

    /// Holds an argument against its parameter's domain.
    #[inline]
    pub(crate) fn admit(&mut self, id: DefId, position: usize, odds: &Odds, span: Span) -> Result<(), Diagnostic> {
        let Some(syntax) = &self.program.definition(id).parameters[position].domain else { return Ok(()) };
        let may_be_label = match odds {
            Odds::Constant(value) => matches!(value, Value::Label(_)),
            Odds::Uniform(..) | Odds::LongSum(_) | Odds::Real(_) | Odds::Endless(_) => false,
            Odds::Deferred(_) => true,
            Odds::Many(dist) => dist.highest().numeric().is_none(),
        };
        let is_listed = matches!(syntax.form, DomainForm::Choices(_)) && odds.can_list();
        // An int that carries its quotient was admitted without it.
        if (may_be_label || is_listed) && !self.is_following() {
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
        let key = (id, position, self.world.id());
        let domain = match self.domains.get(&key) {
            Some(known) => known.clone(),
            None => self.domain(syntax)?,
        };
        self.domains.insert(key, domain.clone());
        let name = &self.program.definition(id).parameters[position].name;
        let outcomes = self.store.list(odds).at(span)?;
        let search = if let Domain::Choices(choices) = &domain { choices.search_cost() } else { cost::LOOKUP };
        self.store.budget.spend_each(outcomes.len(), search).at(span)?;
        outcomes.outcomes().try_for_each(|value| domain.admit(value, name)).at(span)
    }

    fn constant(&mut self, body: &Body, variables: &[Value]) -> Result<Value, Diagnostic> {
        self.run(body, variables)
            .map_err(Stop::into_error)?
            .constant()
            .cloned()
            .ok_or_else(|| Diagnostic::error(body.root.span, "a domain cannot be random"))
    }
}
