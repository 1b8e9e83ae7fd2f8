//! Calls of definitions, remembered by their arguments.

use rustc_hash::FxHashMap;

use super::name_uses::Branches;
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::distribution::Limit;
use crate::distribution::cost::evaluator as cost;
use crate::formula::exact::{At, Blend, Evaluated, Evaluator, MapFailure, Odds, Operation, Stop, Subject};
use crate::formula::resolve::VersionChoice;
use crate::formula::resolve::tree::{Kind, Node};
use crate::formula::value::error::quote;
use crate::formula::{DefId, Definition};

pub(in crate::formula) const MAX_CALLS: usize = 5_000;
/// The levels of nesting in all the calls under way.
const MAX_DEPTH: usize = 50_000;
/// The levels that fit on the native stack. A browser's is under a megabyte, and cannot be enlarged.
const NATIVE_DEPTH: usize = if cfg!(target_arch = "wasm32") { 400 } else { MAX_DEPTH };
const MAX_SLOTS: usize = 1 << 20;
const MOST_NOTES: usize = 5;

/// Lets a recursion go deeper than the native stack. A call that would not fit is put off: the
/// stack unwinds to the outermost call, which makes that one first and then starts over.
pub(crate) struct Postponements {
    native_depth: usize,
    /// The calls and the depth that lay below the call which now has the stack to itself.
    calls_below: usize,
    depth_below: usize,
    results: FxHashMap<(Operation, Vec<Odds>), Result<Odds, Diagnostic>>,
}

impl Default for Postponements {
    fn default() -> Self {
        Self { native_depth: NATIVE_DEPTH, calls_below: 0, depth_below: 0, results: FxHashMap::default() }
    }
}

pub(crate) struct Postponed {
    id: DefId,
    arguments: Vec<Odds>,
    versions: VersionChoice,
    calls: usize,
    depth: usize,
    pub(crate) span: Span,
}

/// Says which values led to an error. A long trail keeps its start, which is nearest the error.
pub(crate) fn with_inputs(diagnostic: Diagnostic, inputs: impl FnOnce() -> String) -> Diagnostic {
    if diagnostic.notes.len() < MOST_NOTES { diagnostic.note(inputs()) } else { diagnostic }
}

#[cold]
pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        format!("this passes the recursion limit of {MAX_CALLS} calls or {MAX_DEPTH} levels of nesting"),
    )
    .help("every outcome must come to an end: count down a parameter, or write a loop with `until` or `iterate`")
    .with_cause(Cause::RecursionLimit)
}

#[cold]
fn random_constant(definition: &Definition) -> Diagnostic {
    let name = &definition.name;
    Diagnostic::error(definition.span, format!("the constant `{name}` is random"))
        .help(format!("write `def {name}() = …`, and each `{name}()` then draws anew"))
}

#[cold]
fn comes_back(definition: &Definition, arguments: &[Odds], span: Span) -> Diagnostic {
    let call = describe(definition, arguments);
    Diagnostic::error(span, format!("this recursion comes back to {call}, so it would never end"))
        .help("where a state can recur, write a loop: `until(s = start, done, next)`; to draw again, use `given`")
        .with_cause(Cause::RecursionLimit)
}

#[cold]
fn describe(definition: &Definition, arguments: &[Odds]) -> String {
    if definition.is_constant {
        return definition.name.clone();
    }
    let arguments = definition.parameters.iter().zip(arguments).map(|(parameter, odds)| {
        format!("{} = {}", parameter.name, odds.constant().map_or_else(|| "a draw".to_owned(), quote))
    });
    format!("{}({})", definition.name, arguments.collect::<Vec<_>>().join(", "))
}

impl Evaluator<'_> {
    /// Evaluates something that takes more levels of the native stack.
    #[inline]
    pub(crate) fn nested<T>(
        &mut self,
        levels: usize,
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if self.depth + levels > MAX_DEPTH {
            return Err(too_deep(span).into());
        }
        self.depth += levels;
        let result = evaluate(self);
        self.depth -= levels;
        result
    }

    /// Evaluates in the frame that starts at `base`, whose parameters are on the stack.
    #[inline]
    pub(crate) fn in_frame<T>(
        &mut self,
        (base, slots, height): (usize, usize, usize),
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.store.budget.spend(cost::frame(slots)).at(span)?;
        if self.stack.len() < base + slots {
            if base + slots > MAX_SLOTS {
                return Err(Limit::Memory).at(span);
            }
            self.stack.resize(base + slots, Odds::ZERO);
        }
        let outer = std::mem::replace(&mut self.base, base);
        let result = self.nested(height, span, evaluate);
        self.base = outer;
        result
    }

    #[inline(never)]
    pub(crate) fn call(&mut self, id: DefId, arguments: &[Option<Node>], span: Span) -> Evaluated {
        let (definition, frame) = (self.program.definition(id), self.stack.len());
        let is_random = self.push_arguments(definition, arguments, span)?;
        let result = self.call_with(definition, frame, is_random, span);
        self.stack.truncate(frame);
        if definition.is_constant && result.as_ref().is_ok_and(Odds::is_random) {
            return Err(random_constant(definition).into());
        }
        result
    }

    /// Tells whether any of them is random.
    #[inline]
    pub(crate) fn push_arguments(
        &mut self,
        definition: &Definition,
        arguments: &[Option<Node>],
        span: Span,
    ) -> Result<bool, Stop> {
        let mut is_random = false;
        for (position, (argument, parameter)) in arguments.iter().zip(&definition.parameters).enumerate() {
            let odds = match (argument, &parameter.default) {
                (Some(node), _) => self.node(node)?,
                (None, Some(default)) => match default.root.constant() {
                    Some(value) => Odds::Constant(value.clone()),
                    None => self.run(default, &[])?,
                },
                (None, None) => Odds::ZERO,
            };
            self.admit(definition.id, position, &odds, argument.as_ref().map_or(span, |node| node.span))?;
            is_random |= odds.is_random() && !self.names.pass_on(&odds);
            self.stack.push(odds);
        }
        Ok(is_random)
    }

    /// The call's arguments are the top of the stack.
    #[inline]
    pub(crate) fn call_with(
        &mut self,
        definition: &Definition,
        frame: usize,
        is_random: bool,
        span: Span,
    ) -> Evaluated {
        if !is_random {
            return self.invoke(definition, frame, span);
        }
        let outer = self.drawn_arguments.len();
        let result = self.call_for_each(definition, frame, span);
        self.drawn_arguments.truncate(outer);
        result
    }

    fn call_operation(&self, definition: &Definition) -> Operation {
        let may_vary = definition.versioned || self.world.character().is_some();
        Operation::Call(definition.id, if may_vary { self.world.id() } else { 0 })
    }

    pub(crate) fn is_under_way(&self, definition: &Definition) -> bool {
        self.calls.contains(&definition.id)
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
        let may_skip = !self.is_tracing && !self.is_under_way(definition);
        let (key, uses) = (self.stack[frame..].to_vec(), self.names.total_uses());
        let (mut drawn, mut named) = (Vec::new(), Vec::new());
        for (at, odds) in key.iter().enumerate().filter(|(_, odds)| odds.is_random() && !self.names.has(odds)) {
            match (odds.can_list(), definition.parameters[at].read_once) {
                (false, false) => named.push((at, odds)),
                (true, read_once) if !(read_once && may_skip) => drawn.push(at),
                _ => self.has_skipped_outcomes = true,
            }
        }
        self.drawn_arguments.extend(drawn.iter().map(|&at| (frame + at, key[at].clone())));
        let result = match drawn[..] {
            [] => self.invoke_naming(definition, frame, &named, span)?,
            [at] if matches!(key[at], Odds::Deferred(_)) => self.mix_over(&key[at], span, &mut |this, value| {
                this.stack[frame + at] = Odds::Constant(value.clone());
                this.invoke_naming(definition, frame, &named, span)
            })?,
            _ => {
                let operands: Vec<_> = drawn.iter().map(|&at| key[at].clone()).collect();
                let mut combinations = self.store.combinations(&operands).at(span)?;
                let (mut blend, mut branches) = (Blend::new(), Branches::default());
                while let Some((values, weight)) = combinations.next(&mut self.store.budget).at(span)? {
                    for (at, value) in drawn.iter().zip(values) {
                        self.stack[frame + at] = Odds::Constant(value.clone());
                    }
                    let result =
                        self.in_branch(&mut branches, |this| this.invoke_naming(definition, frame, &named, span))?;
                    blend.add(&mut self.store, &result, &weight).at(span)?;
                }
                self.names.join(branches);
                blend.finish(&mut self.store).at(span)?
            }
        };
        if !(drawn.is_empty() && named.is_empty()) && self.names.total_uses() == uses {
            self.store.keep(operation, &key, &result).at(span)?;
        }
        Ok(result)
    }

    /// `named` has the arguments that cannot be listed, by position.
    fn invoke_naming(
        &mut self,
        definition: &Definition,
        frame: usize,
        named: &[(usize, &Odds)],
        span: Span,
    ) -> Evaluated {
        let Some((&(at, odds), rest)) = named.split_first() else { return self.invoke(definition, frame, span) };
        let name = (definition.parameters[at].name.as_str(), frame + at);
        self.with_name(name, odds, span, &mut |this| this.invoke_naming(definition, frame, rest, span))
    }

    /// The call's arguments are the top of the stack, before and after.
    #[inline]
    fn invoke(&mut self, definition: &Definition, frame: usize, span: Span) -> Evaluated {
        self.note_call(definition, frame);
        if let Kind::Constant(value) = &definition.body.root.kind {
            return Ok(Odds::Constant(value.clone()));
        } else if let Some((_, entered)) = self.world.character().filter(|character| character.0 == definition.id) {
            return Ok(Odds::Constant(entered.clone()));
        }
        self.remembered((Subject::Call(definition.id), self.call_operation(definition)), frame, span, |this| {
            if this.depth - this.postponements.depth_below > this.postponements.native_depth
                && let Some(result) = this.postpone(definition, frame, span)
            {
                return result;
            }
            match this.run_body(definition, frame, span) {
                Err(Stop::Postponed(call)) if this.frames.is_empty() => this.resume(*call, definition, frame, span),
                result => result,
            }
        })
    }

    #[inline]
    fn run_body(&mut self, definition: &Definition, frame: usize, span: Span) -> Evaluated {
        self.in_call(definition, frame, span, |this| this.node(&this.tree(&definition.body).root))
    }

    /// Evaluates in the frame of a call, whose arguments are the top of the stack, before and after.
    #[inline]
    pub(crate) fn in_call<T>(
        &mut self,
        definition: &Definition,
        frame: usize,
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let (operation, top) = (self.call_operation(definition), self.stack.len());
        // Brent's method finds any cycle by looking at one earlier call only.
        if let Some((earlier, its_frame)) = self.frames.len().checked_ilog2().map(|power| self.frames[(1 << power) - 1])
            && earlier == operation
            && self.stack[its_frame..].starts_with(&self.stack[frame..])
        {
            return Err(comes_back(definition, &self.stack[frame..], span).into());
        } else if self.calls.len() + self.postponements.calls_below >= MAX_CALLS {
            return Err(too_deep(span).into());
        }
        self.calls.push(definition.id);
        self.frames.push((operation, frame));
        let body = self.tree(&definition.body);
        let result = self.in_frame((frame, body.slots, body.height), span, evaluate);
        self.calls.pop();
        self.frames.pop();
        self.stack.truncate(top);
        result.map_failure(|diagnostic| {
            with_inputs(diagnostic, || format!("in {}", describe(definition, &self.stack[frame..])))
        })
    }

    /// The result of a call that was put off, or the stop that puts it off. `None` if it cannot be.
    #[cold]
    fn postpone(&mut self, definition: &Definition, frame: usize, span: Span) -> Option<Evaluated> {
        let arguments = self.stack[frame..].to_vec();
        // Only a plain value is sure to be the same when the evaluation comes this way again.
        if self.frames.is_empty() || arguments.iter().any(Odds::is_random) {
            return None;
        }
        let key = (self.call_operation(definition), arguments);
        if let Some(known) = self.postponements.results.get(&key) {
            return Some(known.clone().map_err(Stop::Failed));
        }
        Some(Err(Stop::Postponed(Box::new(Postponed {
            id: definition.id,
            arguments: key.1,
            versions: self.world.versions().clone(),
            calls: self.calls.len() + self.postponements.calls_below,
            depth: self.depth,
            span,
        }))))
    }

    /// Makes the calls that were put off, the deepest first, and then the outermost call again.
    #[cold]
    fn resume(&mut self, first: Postponed, definition: &Definition, frame: usize, span: Span) -> Evaluated {
        let (top, depth, versions) = (self.stack.len(), self.depth, self.world.versions().clone());
        let mut waiting = vec![first];
        loop {
            let Some(call) = waiting.last() else {
                match self.run_body(definition, frame, span) {
                    Err(Stop::Postponed(call)) => waiting.push(*call),
                    result => {
                        self.postponements.results.clear();
                        return result;
                    }
                }
                continue;
            };
            let called = self.program.definition(call.id);
            self.world.choose(call.versions.clone());
            (self.depth, self.postponements.depth_below, self.postponements.calls_below) =
                (call.depth, call.depth, call.calls);
            self.stack.extend(call.arguments.iter().cloned());
            let key = (self.call_operation(called), call.arguments.clone());
            let result = self.run_body(called, top, call.span);
            self.stack.truncate(top);
            self.world.choose(versions.clone());
            (self.depth, self.postponements.depth_below, self.postponements.calls_below) = (depth, 0, 0);
            let result = match result {
                Ok(odds) => Ok(odds),
                Err(Stop::Failed(error)) => Err(error),
                Err(Stop::Postponed(deeper)) => {
                    waiting.push(*deeper);
                    continue;
                }
                Err(other) => return Err(other),
            };
            self.postponements.results.insert(key, result);
            waiting.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::{Excerpt, FileId};
    use crate::formula::Context;
    use crate::formula::tests::program;

    const RULES: &str = "
        def down(n) = if n <= 0 then 0 else 1 + down(n - 1)
        def paths(x, y) = if x == 0 || y == 0 then 1 else (paths(x - 1, y) + paths(x, y - 1)) % 1000003
        def falls(n) = if n <= 0 then 1 / n else falls(n - 1)
        def circles(n) = circles((n + 1) % 3)";

    /// The result on a thread whose stack is far too small for the recursion.
    fn on_a_small_stack(expression: &'static str) -> Result<String, Cause> {
        let evaluate = move || {
            let program = program(RULES);
            let compiled =
                program.compile(&Excerpt::new(FileId(1), 0, expression), Context::default(), &mut Vec::new()).unwrap();
            let mut evaluator = Evaluator::new(&program);
            evaluator.postponements.native_depth = 60;
            let odds = evaluator.eval(&compiled, &[]).map_err(|diagnostic| diagnostic.cause)?;
            Ok(odds.constant().unwrap().to_string())
        };
        std::thread::Builder::new().stack_size(1 << 20).spawn(evaluate).unwrap().join().unwrap()
    }

    #[test]
    fn a_recursion_goes_deeper_than_the_native_stack_and_has_the_same_limit() {
        assert_eq!(on_a_small_stack("down(4999)"), Ok("4999".to_owned()));
        // 120 choose 60, modulo 1,000,003.
        assert_eq!(on_a_small_stack("paths(60, 60)"), Ok("718139".to_owned()));
        assert_eq!(on_a_small_stack("down(5000)"), Err(Cause::RecursionLimit));
        assert_eq!(on_a_small_stack("falls(3000)"), Err(Cause::DivisionByZero));
        assert_eq!(on_a_small_stack("circles(0)"), Err(Cause::RecursionLimit));
    }
}
