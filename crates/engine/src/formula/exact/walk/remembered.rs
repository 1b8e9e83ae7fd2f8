//! Calls and parts of a tree, computed once for the same inputs.

use crate::diagnostic::Span;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds, Operation, Subject};
use crate::formula::resolve::tree::{Node, Part};
use crate::formula::value::lists;

/// What took fewer steps is quicker to compute again than to remember.
const WORTH_KEEPING: u64 = 400;

impl Evaluator<'_> {
    /// The inputs are the top of the stack, from `frame` on, before and after.
    #[inline]
    pub(crate) fn remembered(
        &mut self,
        (subject, operation): (Subject, Operation),
        frame: usize,
        span: Span,
        compute: impl Fn(&mut Self) -> Evaluated,
    ) -> Evaluated {
        if let Some(known) = self.store.recall(operation, &self.stack[frame..]).at(span)? {
            return Ok(known);
        }
        let (before, uses) = (self.store.budget.left(), self.names.total_uses());
        let odds = self.shared((subject, frame), span, compute)?;
        if before - self.store.budget.left() > WORTH_KEEPING && self.names.total_uses() == uses {
            self.store.keep(operation, &self.stack[frame..], &odds).at(span)?;
        }
        Ok(odds)
    }

    #[inline(never)]
    pub(crate) fn part(&mut self, part: &Part, node: &Node) -> Evaluated {
        let (frame, subject) = (self.stack.len(), Subject::Part(part.fingerprint));
        // A selection leaves out the rows at which the same text elsewhere would fail.
        let result = if self.selection != Some(node.span) && self.push_inputs(part, self.base) {
            let operation = Operation::Part(part.fingerprint, self.world.id());
            self.remembered((subject, operation), frame, node.span, |this| this.node(node))
        } else {
            self.node(node)
        };
        self.stack.truncate(frame);
        result
    }

    /// Takes them from the frame at `base`. Fails where one is a field that cannot simply be read.
    pub(crate) fn push_inputs(&mut self, part: &Part, base: usize) -> bool {
        part.inputs.iter().all(|(slot, field)| {
            let input = match (field, &self.stack[base + slot]) {
                (Some(name), Odds::Constant(record)) => lists::field(record, name).ok().cloned().map(Odds::Constant),
                (_, whole) => Some(whole.clone()),
            };
            input.map(|input| self.stack.push(input)).is_some()
        })
    }
}
