//! The forms that bind a name: `let` and `given`.

use dashu_int::UBig;

use super::calls::with_inputs;
use super::name_uses::Branches;
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::distribution::budget::{MAX_BYTES, MAX_OUTCOMES, bits};
use crate::distribution::cost::evaluator as cost;
use crate::distribution::{Dist, Limit, Mixture};
use crate::formula::Value;
use crate::formula::exact::{At, Blend, Evaluated, Evaluator, MapFailure, Odds, Stop};
use crate::formula::resolve::tree::{Binding, Node, Variable};
use crate::formula::value::error::quote;

const EACH_HAND: &str = "each list that a name can hold is tried with each outcome of the other names; to compare \
                         two large pools, go through the faces with `iterate`, as the recipe \"Opposed pools\" does";

/// The joint distribution of the names in a run of `let`s that vary and are still to be read.
struct Joint {
    /// Positions in the run, one for each value of a state.
    varying: Vec<usize>,
    states: Dist<Vec<Value>>,
}

/// Some `let`s in a row, and what follows them.
pub(crate) struct LetRun<'a> {
    pub(crate) bindings: &'a [Binding],
    pub(crate) body: &'a Node,
    pub(crate) span: Span,
}

/// Says which outcomes of some names led to an error.
#[cold]
pub(crate) fn with_named<'a>(diagnostic: Diagnostic, values: impl Iterator<Item = (&'a str, &'a Value)>) -> Diagnostic {
    let inputs: Vec<_> = values.map(|(name, value)| format!("{name} = {}", quote(value))).collect();
    if inputs.is_empty() { diagnostic } else { with_inputs(diagnostic, || format!("with {}", inputs.join(", "))) }
}

impl Evaluator<'_> {
    /// Goes forward through the run, and sums each name out after its last reader. `known` is the
    /// value of the binding at `first`, if that has been evaluated.
    #[inline(never)]
    pub(crate) fn bind_from(&mut self, run: &LetRun, first: usize, mut known: Option<Odds>) -> Evaluated {
        let LetRun { bindings, body, span } = *run;
        self.store.budget.spend_each(bindings.len() - first, cost::BINDING).at(span)?;
        let mut joint: Option<Joint> = None;
        for (position, binding) in bindings.iter().enumerate().skip(first) {
            let is_independent =
                joint.as_ref().is_none_or(|joint| !binding.reads.iter().any(|read| joint.varying.contains(read)));
            let shared =
                is_independent.then(|| known.take().map_or_else(|| self.node(&binding.value), Ok)).transpose()?;
            let place = self.base + binding.variable.slot;
            match shared {
                Some(odds) if !odds.is_random() || self.names.pass_on(&odds) => self.stack[place] = odds,
                Some(odds) if binding.read_once && !(self.is_tracing && odds.can_list()) => {
                    self.has_skipped_outcomes = true;
                    self.stack[place] = odds;
                }
                Some(odds) if joint.is_none() && !odds.can_list() => {
                    let name = (binding.variable.name.as_str(), place);
                    return self.with_name(name, &odds, span, &mut |this| this.bind_from(run, position + 1, None));
                }
                Some(odds) if joint.is_none() && position + 1 == bindings.len() && binding.last_reader > position => {
                    return self.mix_over(&odds, span, &mut |this, value| {
                        this.with_values([(&binding.variable, value)].into_iter(), |this| this.node(body))
                    });
                }
                shared => {
                    let before =
                        joint.unwrap_or_else(|| Joint { varying: Vec::new(), states: Dist::certain(Vec::new()) });
                    joint = self.advance(&before, bindings, position, shared)?;
                    if joint.is_none() {
                        return self.nested(4, span, |this| this.in_each_state(&before, run, position));
                    }
                }
            }
        }
        match joint {
            Some(joint) => self.in_each_state(&joint, run, bindings.len()),
            None => self.node(body),
        }
    }

    /// Goes on from a place in the run, once for each state.
    fn in_each_state(&mut self, joint: &Joint, run: &LetRun, position: usize) -> Evaluated {
        let (mut blend, mut branches) = (Blend::new(), Branches::default());
        for (state, weight) in joint.states.entries() {
            let variables = joint.varying.iter().map(|&at| &run.bindings[at].variable);
            let result = self.with_values(variables.zip(state), |this| {
                this.in_branch(&mut branches, |this| this.bind_from(run, position, None))
            });
            let result = result.map_failure(|error| {
                let is_hand = state.iter().any(|value| matches!(value, Value::List(_)));
                if is_hand && error.cause == Cause::WorkLimit { error.help(EACH_HAND) } else { error }
            })?;
            blend.add(&mut self.store, &result, weight).at(run.span)?;
        }
        self.names.join(branches);
        blend.finish(&mut self.store).at(run.span)
    }

    /// Mixes what `evaluate` makes of each outcome.
    pub(crate) fn mix_over(
        &mut self,
        odds: &Odds,
        span: Span,
        evaluate: &mut dyn FnMut(&mut Self, &Value) -> Evaluated,
    ) -> Evaluated {
        let mut branches = Branches::default();
        let mut evaluate = |this: &mut Self, value: &Value| {
            this.store.budget.spend(cost::NAMED_OUTCOME).at(span)?;
            this.in_branch(&mut branches, |this| evaluate(this, value))
        };
        // A loop's ending needs no chances for as long as each of its outcomes gives one value.
        let ending = if let Odds::Deferred(deferred) = odds { deferred.as_ending() } else { None };
        let mut values = Vec::new();
        for outcome in ending.iter().flat_map(|ending| &ending.outcomes) {
            let Odds::Constant(value) = evaluate(self, outcome)? else { break };
            values.push(value);
        }
        let result = if let Some(ending) = ending.filter(|ending| ending.outcomes.len() == values.len()) {
            ending.relabelled(&mut self.store, values)
        } else {
            let mut blend = Blend::new();
            for (value, weight) in self.store.list(odds).at(span)?.entries() {
                let result = evaluate(self, value)?;
                blend.add(&mut self.store, &result, weight).at(span)?;
            }
            blend.finish(&mut self.store)
        };
        self.names.join(branches);
        result.at(span)
    }

    /// The joint distribution after one more binding, unless its outcomes cannot be listed.
    /// `shared` is its value, if no state changes that.
    fn advance(
        &mut self,
        joint: &Joint,
        bindings: &[Binding],
        position: usize,
        shared: Option<Odds>,
    ) -> Result<Option<Joint>, Stop> {
        let binding = &bindings[position];
        let span = binding.value.span;
        let is_live = |at: usize| bindings[at].last_reader > position;
        let varying: Vec<_> = joint.varying.iter().copied().chain([position]).filter(|&at| is_live(at)).collect();
        let most_states = MAX_OUTCOMES.min(MAX_BYTES / (100 + 32 * varying.len() as u64));
        let (mut mixture, mut branches) = (Mixture::new(), Branches::default());
        for (state, weight) in joint.states.entries() {
            let values = joint.varying.iter().map(|&at| &bindings[at].variable).zip(state);
            let odds = match &shared {
                Some(odds) => odds.clone(),
                None => {
                    self.with_values(values, |this| this.in_branch(&mut branches, |this| this.node(&binding.value)))?
                }
            };
            if is_live(position) && !odds.can_list() {
                return Ok(None);
            }
            let kept: Vec<_> = state
                .iter()
                .zip(&joint.varying)
                .filter(|(_, at)| is_live(**at))
                .map(|(value, _)| value.clone())
                .collect();
            let dist = self.store.list(if is_live(position) { &odds } else { &Odds::ZERO }).at(span)?;
            self.store.budget.spend_each(dist.len(), cost::joint_state(varying.len())).at(span)?;
            if dist.len() as u64 > most_states || mixture.len() as u64 > most_states {
                return Err(Limit::Memory).at(span);
            }
            let extended = dist
                .entries()
                .iter()
                .map(|(value, own)| (kept.iter().chain([value]).take(varying.len()).cloned().collect::<Vec<_>>(), own));
            mixture.add_all(extended, weight, dist.total(), &mut self.store.budget).at(span)?;
        }
        self.names.join(branches);
        self.store.budget.spend_each(mixture.len(), cost::sort_joint_state(mixture.len())).at(span)?;
        Ok(Some(Joint { varying, states: mixture.finish(&mut self.store.budget).at(span)? }))
    }

    #[inline]
    pub(crate) fn with_values<'a, T>(
        &mut self,
        values: impl Iterator<Item = (&'a Variable, &'a Value)> + Clone,
        evaluate: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        for (variable, value) in values.clone() {
            self.stack[self.base + variable.slot] = Odds::Constant(value.clone());
        }
        evaluate(self)
            .map_failure(|diagnostic| with_named(diagnostic, values.map(|(variable, value)| (&*variable.name, value))))
    }

    #[inline(never)]
    pub(crate) fn given(&mut self, variable: &Variable, source: &Node, condition: &Node, span: Span) -> Evaluated {
        let source = self.node(source)?;
        let source = self.store.list_for(&source, "`given`").at(span)?;
        let mut mixture = Mixture::new();
        // The likeliest way for the condition to hold, which bounds how much it magnifies.
        let mut likeliest: Option<[UBig; 2]> = None;
        for (value, weight) in source.entries() {
            let holds = self.with_values([(variable, value)].into_iter(), |this| this.condition(condition))?;
            let holds = self.store.list(&holds).at(span)?;
            let accepted = holds.entries().iter().filter(|entry| entry.0 == Value::Bool(true));
            if let (Some(_), Some((_, share))) = (self.store.budget.precision(), accepted.clone().next()) {
                let chance = [weight * share, source.total() * holds.total()];
                let rarity = |[kept, whole]: &[UBig; 2]| bits(whole) - bits(kept);
                likeliest = likeliest.into_iter().chain([chance]).min_by_key(rarity);
            }
            let accepted = accepted.map(|(_, share)| (value.clone(), share));
            mixture.add_all(accepted, weight, holds.total(), &mut self.store.budget).at(span)?;
        }
        if mixture.is_empty() {
            return Err(Diagnostic::error(
                condition.span,
                "this condition never holds, so `given` would draw for ever",
            )
            .into());
        } else if let Some([kept, whole]) = likeliest {
            self.store.check_condition(&kept, &whole).at(span)?;
        }
        self.store.finish(mixture).at(span)
    }
}
