//! The domain that a variable is given or takes from a parameter, and a value's place in one.

use crate::diagnostic::{Diagnostic, abridge};
use crate::directive::resolve::Variable;
use crate::formula::syntax::DomainForm;
use crate::formula::{DefId, Domain, Evaluator, Program, Table, Value};

impl Variable {
    /// `values` are those that its bounds may read.
    pub(super) fn domain(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Domain, Diagnostic> {
        let domain = match &self.domain {
            Some(syntax) => evaluator.domain_at(syntax, values)?,
            None => self.inferred_domain(evaluator)?,
        };
        let is_compound = |choice: &Value| matches!(choice, Value::List(_) | Value::Table(_) | Value::Record(_));
        if matches!(&domain, Domain::Choices(choices) if choices.table().is_none() && choices.iter().any(is_compound)) {
            return Err(Diagnostic::error(self.span, "the choices of an input are numbers, bools or labels")
                .help("run over positions or keys, and look the rest up with `[…]`"));
        }
        Ok(domain)
    }

    /// Whether its domain is written with a `step`, in place or on a parameter.
    pub(super) fn has_step(&self, program: &Program) -> bool {
        let of_parameter = |&(id, place): &(DefId, usize)| program.definition(id).parameters[place].domain.as_ref();
        let written = self.domain.as_ref().or_else(|| self.parameters.iter().find_map(of_parameter));
        written.is_some_and(|domain| matches!(domain.form, DomainForm::Range { step: Some(_), .. }))
    }

    fn inferred_domain(&self, evaluator: &mut Evaluator) -> Result<Domain, Diagnostic> {
        let name = abridge(&self.name);
        let error =
            |message| Diagnostic::error(self.span, message).help(format!("give it one here, as in `{name} = 0..100`"));
        let mut found: Option<(DefId, Domain)> = None;
        for &(definition, parameter) in &self.parameters {
            match (evaluator.parameter_domain(definition, parameter)?, &found) {
                (Some(domain), None) => found = Some((definition, domain)),
                (Some(domain), Some((other, first))) if domain != *first => {
                    let [a, b] = [*other, definition].map(|id| &evaluator.program().definition(id).name);
                    return Err(error(format!("`{name}` has one domain in `{a}` and another in `{b}`")));
                }
                _ => {}
            }
        }
        let unpassed = || error(format!("`{name}` is not passed to a parameter that has a domain"));
        found.map(|(_, domain)| domain).ok_or_else(unpassed)
    }
}

/// The table whose keys a domain is.
pub(super) fn table_of(domain: &Domain) -> Option<&Table> {
    if let Domain::Choices(choices) = domain { choices.table().map(|table| &**table) } else { None }
}

/// Where an input goes when its bounds move away from it.
pub fn nearest_in(domain: &Domain, value: &Value) -> Value {
    domain.member(value).unwrap_or_else(|| match domain {
        Domain::Range(range) if value.decimal() > range.high.decimal() => range.high.clone(),
        Domain::Range(_) | Domain::Bool | Domain::Choices(_) => domain.nth(0),
    })
}
