//! The exact evaluator: walks a tree and gives its distribution.

mod bindings;
mod calls;
mod draws;
mod odds;
mod operators;
mod parameters;
mod queries;
mod store;
mod sums;
mod walk;

use std::rc::Rc;

use dashu_ratio::RBig;
pub(crate) use odds::{MeteredDist, Odds};
use rustc_hash::FxHashMap;
use store::Store;

use super::builtin::Query;
use super::error::At;
use super::tree::{Body, Node};
use super::{DefId, Domain, Expression, Program, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::{MAX_STEPS, product_cost, words};
use crate::distribution::{Budget, Dist};

/// What a second look at an error may cost, to find the outcomes that led to it.
const TRACING_STEPS: u64 = MAX_STEPS / 100;

type Evaluated = Result<Odds, Diagnostic>;

/// One budget and one cache, for expressions that are evaluated in a fixed order.
pub(crate) struct Evaluator<'p> {
    program: &'p Program,
    store: Store,
    /// The frames of the calls under way, each after its cache tag.
    stack: Vec<Odds>,
    /// Where the current frame starts.
    base: usize,
    calls: Vec<DefId>,
    /// The heights of the trees under way, which bound the native stack.
    depth: usize,
    /// Whether every name is held to one outcome at a time, so that an error can name it.
    is_tracing: bool,
    has_skipped_outcomes: bool,
    domains: FxHashMap<(DefId, usize), Rc<Domain>>,
}

impl<'p> Evaluator<'p> {
    pub(crate) fn new(program: &'p Program) -> Self {
        Self::with_budget(program, Budget::default())
    }

    pub(crate) fn with_budget(program: &'p Program, budget: Budget) -> Self {
        Self {
            program,
            store: Store::new(budget),
            stack: Vec::new(),
            base: 0,
            calls: Vec::new(),
            depth: 0,
            is_tracing: false,
            has_skipped_outcomes: false,
            domains: FxHashMap::default(),
        }
    }

    pub(crate) fn program(&self) -> &'p Program {
        self.program
    }

    pub(crate) fn budget(&mut self) -> &mut Budget {
        &mut self.store.budget
    }

    /// Every outcome is a bool, a number or a label.
    pub(crate) fn eval(&mut self, expression: &Expression, variables: &[Value]) -> Evaluated {
        self.has_skipped_outcomes = false;
        match self.run(&expression.body, variables) {
            Ok(odds) => showable(odds, expression.body.root.span),
            Err(diagnostic) if self.has_skipped_outcomes => Err(self.trace(expression, variables, diagnostic)),
            Err(diagnostic) => Err(diagnostic),
        }
    }

    #[cold]
    fn trace(&mut self, expression: &Expression, variables: &[Value], diagnostic: Diagnostic) -> Diagnostic {
        let steps = TRACING_STEPS.min(self.store.budget.left());
        let mut tracer = Self { is_tracing: true, ..Self::with_budget(self.program, Budget::new(steps)) };
        let traced = tracer.run(&expression.body, variables).err();
        let is_paid = self.store.budget.spend(steps - tracer.store.budget.left()).is_ok();
        traced
            .filter(|traced| is_paid && (traced.span, &traced.message) == (diagnostic.span, &diagnostic.message))
            .unwrap_or(diagnostic)
    }

    pub(crate) fn distribution(&mut self, odds: &Odds, span: Span) -> Result<Rc<MeteredDist>, Diagnostic> {
        self.store.list(odds).at(span)
    }

    /// For a query that takes no further argument.
    pub(crate) fn query(&mut self, query: Query, odds: &Odds, span: Span) -> Result<Value, Diagnostic> {
        let answer = self.store.query(&[store::Operation::Query(query).tag(), odds.clone()], query).at(span)?;
        Ok(self.distribution(&answer, span)?.lowest().clone())
    }

    /// As a reader gets them: bools first, equal numbers merged, chances in lowest terms.
    pub(crate) fn outcomes(&mut self, odds: &Odds, span: Span) -> Result<Vec<(Value, RBig)>, Diagnostic> {
        let dist = self.distribution(odds, span)?;
        let budget = &mut self.store.budget;
        // Whoever asks goes on to spell out each chance, which costs more than to find it.
        let size = words(dist.total());
        budget.spend_each(dist.len(), 600 + 400 * size + 4 * product_cost(size, size)).at(span)?;
        let mut entries = dist.entries().to_vec();
        entries.sort_by_key(|(value, _)| !matches!(value, Value::Bool(_)));
        entries.dedup_by(|later, earlier| {
            let is_number = |value: &Value| value.numeric().is_some() && !matches!(value, Value::Bool(_));
            let is_same = is_number(&later.0) && is_number(&earlier.0) && later.0.cmp_size(&earlier.0).is_eq();
            if is_same {
                earlier.1 += &later.1;
            }
            is_same
        });
        entries.into_iter().map(|(value, weight)| Ok((value, dist.chance(weight, budget).at(span)?))).collect()
    }

    /// Asks a query of a node in the sampler's frame, which cannot sum over draws itself.
    #[cfg(feature = "site")]
    pub(super) fn query_node(
        &mut self,
        query: Query,
        node: &Node,
        frame: &[Value],
        rest: &[Value],
    ) -> Result<Value, Diagnostic> {
        let source = self.run_node(node, frame.len(), 0, frame)?;
        let mut key = vec![store::Operation::Query(query).tag(), source];
        key.extend(rest.iter().cloned().map(Odds::Constant));
        let answer = self.store.query(&key, query).at(node.span)?;
        Ok(self.distribution(&answer, node.span)?.lowest().clone())
    }

    pub(super) fn run(&mut self, body: &Body, variables: &[Value]) -> Evaluated {
        self.run_node(&body.root, body.slots, body.height, variables)
    }

    /// Evaluates in a frame of its own, and leaves the stack as it was, after an error too.
    pub(super) fn run_node(&mut self, node: &Node, slots: usize, height: usize, variables: &[Value]) -> Evaluated {
        let (base, calls) = (self.stack.len(), self.calls.len());
        self.stack.extend(variables.iter().cloned().map(Odds::Constant));
        let result = self.enter(node, base, slots, height, node.span);
        self.stack.truncate(base);
        self.calls.truncate(calls);
        result
    }
}

fn showable(odds: Odds, span: Span) -> Evaluated {
    let last = match &odds {
        Odds::Constant(value) => value,
        Odds::Many(dist) => Dist::highest(dist),
        Odds::Uniform(..) => return Ok(odds),
    };
    let help = match last {
        Value::List(_) => "take one item, as in `[5, 10, 20][i]`",
        Value::Table(_) | Value::Row(_) => "take one cell, as in `weapons[\"Mjolak\"].weight`",
        _ => return Ok(odds),
    };
    Err(Diagnostic::error(span, format!("{} cannot be a result", last.kind())).help(help))
}
