//! `choice` lines: how a drop-down shows its values. Addresses and storage keep the values themselves.

use rustc_hash::FxHashMap;

use super::line::joined;
use crate::diagnostic::{Diagnostic, Suggestion};
use crate::directive::resolve::{Form, ResolvedInput};
use crate::formula::{Domain, Evaluator, Expression, Value};

/// A longer drop-down is not written into each of many pages.
pub const MOST_REPEATED_CHOICES: u64 = 100;

impl Form {
    /// Each choice gets the label of the first line whose value it is. One that comes out blank counts as none.
    pub(super) fn choice_labels(
        &self,
        place: usize,
        (domain, start): (&Domain, &Value),
        is_for_page: bool,
        evaluator: &mut Evaluator,
        outer: &[Value],
    ) -> Result<FxHashMap<Value, String>, Diagnostic> {
        let (input, mut labels) = (&self.inputs[place], FxHashMap::default());
        let Some((_, first)) = input.choices.first() else { return Ok(labels) };
        let Domain::Choices(choices) = domain else {
            return Err(Diagnostic::error(first.span(), "only an input that is a list or a table has choices"));
        };
        let is_swept = self.x.as_ref().is_some_and(|x| x.0 == place);
        let is_listed = !(is_for_page && self.is_repeated) || domain.count() <= MOST_REPEATED_CHOICES || is_swept;
        for (label, value) in &input.choices {
            let mut is_any = false;
            for choice in choices.iter().filter(|&choice| is_listed || choice == start) {
                let values = joined(std::slice::from_ref(choice), outer);
                if evaluator.eval(value, &values)?.constant() == Some(choice) {
                    is_any = true;
                    if !labels.contains_key(choice) {
                        labels.insert(choice.clone(), label.shown(evaluator, &values)?);
                    }
                }
            }
            if !is_any && !self.is_repeated && input.has_fixed_choices(evaluator) {
                let typed = evaluator.eval(value, &joined(std::slice::from_ref(start), outer))?;
                return Err(unknown_choice(value, typed.constant(), choices));
            }
        }
        labels.retain(|_, label| !label.trim().is_empty());
        Ok(labels)
    }
}

impl ResolvedInput {
    /// Otherwise another setting or another version may have a choice that this one lacks.
    fn has_fixed_choices(&self, evaluator: &Evaluator) -> bool {
        let (program, domain) = (evaluator.program(), self.variable.domain.as_ref());
        let is_versioned = |&(_, id): &_| program.definition(id).versioned;
        let is_fixed = domain.map(|domain| !domain.uses.version && !domain.uses.calls.iter().any(is_versioned));
        !self.is_dependent && is_fixed.unwrap_or(program.versions().is_empty())
    }
}

fn unknown_choice(line: &Expression, value: Option<&Value>, choices: &[Value]) -> Diagnostic {
    let nearest = |typed| Suggestion::nearest(typed, choices.iter().filter_map(Value::as_label));
    Diagnostic::error(line.span(), "the input above has no such choice")
        .suggest(value.and_then(Value::as_label).and_then(nearest))
}
