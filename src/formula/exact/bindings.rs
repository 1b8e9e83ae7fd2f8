//! The forms that bind a name: `let` and `given`.

use super::calls::with_inputs;
use super::{Evaluated, Evaluator, Odds};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::{MAX_BYTES, MAX_OUTCOMES};
use crate::distribution::{Dist, Limit, Mixture};
use crate::formula::Value;
use crate::formula::resolve::tree::{Binding, Node, Variable};
use crate::formula::value::error::{At, quote};

/// The joint distribution of the names in a run of `let`s that vary and are still to be read.
struct Joint {
    /// Positions in the run, one for each value of a state.
    varying: Vec<usize>,
    states: Dist<Vec<Value>>,
}

impl Evaluator<'_> {
    /// Goes forward through the run, and sums each name out after its last reader.
    #[inline(never)]
    pub(super) fn bind(&mut self, bindings: &[Binding], body: &Node, span: Span) -> Evaluated {
        self.store.budget.spend_each(bindings.len(), 10).at(span)?;
        let mut joint: Option<Joint> = None;
        for (position, binding) in bindings.iter().enumerate() {
            let is_independent =
                joint.as_ref().is_none_or(|joint| !binding.reads.iter().any(|read| joint.varying.contains(read)));
            let shared = is_independent.then(|| self.node(&binding.value)).transpose()?;
            match shared {
                Some(odds) if !odds.is_random() || (binding.read_once && !self.is_tracing) => {
                    self.has_skipped_outcomes |= odds.is_random();
                    self.stack[self.base + binding.variable.slot] = odds;
                }
                shared => {
                    let before =
                        joint.unwrap_or_else(|| Joint { varying: Vec::new(), states: Dist::certain(Vec::new()) });
                    joint = Some(self.advance(&before, bindings, position, shared)?);
                }
            }
        }
        let Some(joint) = joint else { return self.node(body) };
        let mut mixture = Mixture::new();
        for (state, weight) in joint.states.entries() {
            let result = self.in_state(&joint, bindings, state, body)?;
            self.store.mix(&mut mixture, &result, weight).at(span)?;
        }
        self.store.finish(mixture).at(span)
    }

    /// The joint distribution after one more binding. `shared` is its value, if no state changes that.
    fn advance(
        &mut self,
        joint: &Joint,
        bindings: &[Binding],
        position: usize,
        shared: Option<Odds>,
    ) -> Result<Joint, Diagnostic> {
        let binding = &bindings[position];
        let span = binding.value.span;
        let is_live = |at: usize| bindings[at].last_reader > position;
        let varying: Vec<_> = joint.varying.iter().copied().chain([position]).filter(|&at| is_live(at)).collect();
        let most_states = MAX_OUTCOMES.min(MAX_BYTES / (100 + 32 * varying.len() as u64));
        let mut mixture = Mixture::new();
        for (state, weight) in joint.states.entries() {
            let odds = match &shared {
                Some(odds) => odds.clone(),
                None => self.in_state(joint, bindings, state, &binding.value)?,
            };
            let kept: Vec<_> = state
                .iter()
                .zip(&joint.varying)
                .filter(|(_, at)| is_live(**at))
                .map(|(value, _)| value.clone())
                .collect();
            let dist = self.store.list(if is_live(position) { &odds } else { &Odds::ZERO }).at(span)?;
            self.store.budget.spend_each(dist.len(), 60 + 40 * varying.len() as u64).at(span)?;
            if dist.len() as u64 > most_states || mixture.len() as u64 > most_states {
                return Err(Limit::Memory).at(span);
            }
            let extended = dist
                .entries()
                .iter()
                .map(|(value, own)| (kept.iter().chain([value]).take(varying.len()).cloned().collect::<Vec<_>>(), own));
            mixture.add_all(extended, weight, dist.total(), &mut self.store.budget).at(span)?;
        }
        // Sorting states compares several values, each behind a pointer.
        self.store.budget.spend_each(mixture.len(), 40 * u64::from(mixture.len().ilog2())).at(span)?;
        Ok(Joint { varying, states: mixture.finish(&mut self.store.budget).at(span)? })
    }

    fn in_state(&mut self, joint: &Joint, bindings: &[Binding], state: &[Value], node: &Node) -> Evaluated {
        let variables = joint.varying.iter().map(|&at| &bindings[at].variable);
        self.with_values(variables.zip(state), |this| this.node(node))
    }

    #[inline]
    pub(super) fn with_values<'a, T>(
        &mut self,
        values: impl Iterator<Item = (&'a Variable, &'a Value)> + Clone,
        evaluate: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        for (variable, value) in values.clone() {
            self.stack[self.base + variable.slot] = Odds::Constant(value.clone());
        }
        evaluate(self).map_err(|diagnostic| {
            let inputs: Vec<_> =
                values.map(|(variable, value)| format!("{} = {}", variable.name, quote(value))).collect();
            if inputs.is_empty() {
                diagnostic
            } else {
                with_inputs(diagnostic, || format!("with {}", inputs.join(", ")))
            }
        })
    }

    #[inline(never)]
    pub(super) fn given(&mut self, variable: &Variable, source: &Node, condition: &Node, span: Span) -> Evaluated {
        let source = self.node(source)?;
        let mut mixture = Mixture::new();
        for (value, weight) in self.store.list(&source).at(span)?.entries() {
            let holds = self.with_values([(variable, value)].into_iter(), |this| this.condition(condition))?;
            let holds = self.store.list(&holds).at(span)?;
            let accepted = holds.entries().iter().filter(|entry| entry.0 == Value::Bool(true));
            let accepted = accepted.map(|(_, share)| (value.clone(), share));
            mixture.add_all(accepted, weight, holds.total(), &mut self.store.budget).at(span)?;
        }
        if mixture.is_empty() {
            return Err(Diagnostic::error(
                condition.span,
                "this condition never holds, so `given` would draw for ever",
            ));
        }
        self.store.finish(mixture).at(span)
    }
}
