//! Calls of definitions, remembered by their arguments.

use super::store::Operation;
use super::{Evaluated, Evaluator, Odds};
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::distribution::{Limit, Mixture};
use crate::formula::resolve::tree::{Kind, Node};
use crate::formula::value::error::{At, quote};
use crate::formula::{DefId, Definition};

pub(in crate::formula) const MAX_CALLS: usize = 5_000;
/// The levels of nesting in all the calls under way.
const MAX_DEPTH: usize = 50_000;
const MAX_SLOTS: usize = 1 << 20;
/// A call that took fewer steps is quicker to make again than to remember.
const WORTH_KEEPING: u64 = 400;
const MOST_NOTES: usize = 5;

/// Says which values led to an error. A long trail keeps its start, which is nearest the error.
pub(super) fn with_inputs(diagnostic: Diagnostic, inputs: impl FnOnce() -> String) -> Diagnostic {
    if diagnostic.notes.len() < MOST_NOTES { diagnostic.note(inputs()) } else { diagnostic }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("this passes the recursion limit of {MAX_CALLS} calls or {MAX_DEPTH} levels of nesting"),
    )
    .help("every outcome must come to an end: count down a parameter, or use `given` to draw again")
    .with_cause(Cause::RecursionLimit)
}

impl Evaluator<'_> {
    /// Evaluates `node` in the frame that starts at `base`, whose parameters are on the stack.
    #[inline]
    pub(super) fn enter(&mut self, node: &Node, base: usize, slots: usize, height: usize, span: Span) -> Evaluated {
        if self.depth + height > MAX_DEPTH {
            return Err(too_deep(span));
        }
        self.store.budget.spend(20 + 6 * slots as u64).at(span)?;
        if self.stack.len() < base + slots {
            if base + slots > MAX_SLOTS {
                return Err(Limit::Memory).at(span);
            }
            self.stack.resize(base + slots, Odds::ZERO);
        }
        let outer = std::mem::replace(&mut self.base, base);
        self.depth += height;
        let result = self.node(node);
        self.depth -= height;
        self.base = outer;
        result
    }

    #[inline(never)]
    pub(super) fn call(&mut self, id: DefId, arguments: &[Option<Node>], span: Span) -> Evaluated {
        let definition = self.program.definition(id);
        let frame = self.stack.len();
        let mut is_random = false;
        for (position, (argument, parameter)) in arguments.iter().zip(&definition.parameters).enumerate() {
            let odds = match (argument, &parameter.default) {
                (Some(node), _) => self.node(node)?,
                (None, Some(default)) => match &default.root.kind {
                    Kind::Constant(value) => Odds::Constant(value.clone()),
                    _ => self.run(default, &[])?,
                },
                (None, None) => Odds::ZERO,
            };
            self.admit(id, position, &odds, argument.as_ref().map_or(span, |node| node.span))?;
            is_random |= odds.is_random();
            self.stack.push(odds);
        }
        let result =
            if is_random { self.call_for_each(definition, frame, span) } else { self.invoke(definition, frame, span) };
        self.stack.truncate(frame);
        result
    }

    fn call_operation(&self, definition: &Definition) -> Operation {
        Operation::Call(definition.id, if definition.versioned { self.versions.id() } else { 0 })
    }

    /// Makes the call for each outcome of the random arguments that are read more than once.
    #[inline(never)]
    fn call_for_each(&mut self, definition: &Definition, frame: usize, span: Span) -> Evaluated {
        let operation = self.call_operation(definition);
        if let Some(known) = self.store.recall(operation, &self.stack[frame..]).at(span)? {
            return Ok(known);
        }
        // Recursion meets the same outcomes again and again, but seldom the same distribution.
        self.store.budget.spend_each(self.calls.len(), 1).at(span)?;
        let may_skip = !self.is_tracing && !self.calls.contains(&definition.id);
        let key = self.stack[frame..].to_vec();
        let (whole, drawn): (Vec<_>, Vec<_>) = (0..key.len())
            .filter(|&at| key[at].is_random())
            .partition(|&at| may_skip && definition.parameters[at].read_once);
        self.has_skipped_outcomes |= !whole.is_empty();
        if drawn.is_empty() {
            return self.invoke(definition, frame, span);
        }
        let operands: Vec<_> = drawn.iter().map(|&at| key[at].clone()).collect();
        let mut combinations = self.store.combinations(&operands).at(span)?;
        let mut mixture = Mixture::new();
        while let Some((values, weight)) = combinations.next(&mut self.store.budget).at(span)? {
            for (at, value) in drawn.iter().zip(values) {
                self.stack[frame + at] = Odds::Constant(value.clone());
            }
            let result = self.invoke(definition, frame, span)?;
            self.store.mix(&mut mixture, &result, &weight).at(span)?;
        }
        let result = self.store.finish(mixture).at(span)?;
        self.store.keep(operation, &key, &result).at(span)?;
        Ok(result)
    }

    /// The call's arguments are the top of the stack, before and after.
    #[inline]
    fn invoke(&mut self, definition: &Definition, frame: usize, span: Span) -> Evaluated {
        self.note_call(definition, frame);
        let operation = self.call_operation(definition);
        let body = &definition.body;
        if let Kind::Constant(value) = &body.root.kind {
            return Ok(Odds::Constant(value.clone()));
        } else if let Some(known) = self.store.recall(operation, &self.stack[frame..]).at(span)? {
            return Ok(known);
        } else if self.calls.len() >= MAX_CALLS {
            return Err(too_deep(span));
        } else if let Some(shared) = self.take_shared(definition, frame) {
            self.store.keep(operation, &self.stack[frame..], &shared).at(span)?;
            return Ok(shared);
        }
        let (top, before) = (self.stack.len(), self.store.budget.left());
        self.calls.push(definition.id);
        let result = self.enter(&body.root, frame, body.slots, body.height, span);
        self.calls.pop();
        self.stack.truncate(top);
        match result {
            Ok(odds) => {
                let steps = before - self.store.budget.left();
                if steps > WORTH_KEEPING {
                    self.offer_to_share(definition, frame, steps);
                    self.store.keep(operation, &self.stack[frame..], &odds).at(span)?;
                }
                Ok(odds)
            }
            Err(diagnostic) => Err(with_inputs(diagnostic, || describe(definition, &self.stack[frame..]))),
        }
    }
}

#[cold]
fn describe(definition: &Definition, arguments: &[Odds]) -> String {
    let arguments = definition.parameters.iter().zip(arguments).map(|(parameter, odds)| {
        format!("{} = {}", parameter.name, odds.constant().map_or_else(|| "a draw".to_owned(), quote))
    });
    format!("in {}({})", definition.name, arguments.collect::<Vec<_>>().join(", "))
}
