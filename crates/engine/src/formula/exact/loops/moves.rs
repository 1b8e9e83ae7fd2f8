//! Evaluates `done`, `next` and `cost` in one state.
//!
//! Most of a loop's time goes here. `next` is not made into a distribution, which would be
//! sorted and hashed at every level: its branches are followed with their chances, and each
//! record is looked up among the states as soon as it is made.

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::SharedGraph;
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::{bits, check_size, gcd_cost, product_cost, words};
use crate::distribution::chain::State;
use crate::distribution::cost::{evaluator as cost, values};
use crate::distribution::{Budget, Limit};
use crate::formula::exact::bindings::Run;
use crate::formula::exact::{Evaluated, Evaluator, Odds};
use crate::formula::resolve::tree::{Kind, Loop, Node, Query, Slot};
use crate::formula::value::error::{At, EvalError};
use crate::formula::value::functions::{self, Function};
use crate::formula::value::{Numeric, lists, operand};
use crate::formula::{DefId, Value};

type Followed = Result<(), Diagnostic>;
/// Makes a value of one outcome of each operand.
type Make<'a> = &'a dyn Fn(&[Value], &mut Budget) -> Result<Value, Diagnostic>;

/// The chance of getting to a branch, not in lowest terms.
struct Share {
    above: UBig,
    below: UBig,
}

impl Share {
    const WHOLE: Self = Self { above: UBig::ONE, below: UBig::ONE };

    fn times(&self, above: &UBig, below: &UBig, budget: &mut Budget) -> Result<Self, Limit> {
        budget.spend(2 * product_cost(words(&self.below), words(below)))?;
        check_size(1, bits(&self.below))?;
        Ok(Self { above: &self.above * above, below: &self.below * below })
    }
}

/// One run of a loop, and the moves of the state that it is exploring.
pub(super) struct Explorer<'a> {
    looped: &'a Loop,
    pub(super) graph: &'a SharedGraph,
    pub(super) span: Span,
    pub(super) cost_type: Numeric,
    state: State,
    moves: Vec<(State, UBig)>,
    /// The moves up to each end have one denominator.
    groups: Vec<(usize, UBig)>,
    /// For each state, where it last stood in `moves`.
    places: Vec<u32>,
    /// The loop's own frame, and the names in it that change from state to state.
    frame: usize,
    varying: Vec<Slot>,
    /// The nodes of that frame that have been met, with their odds if no state changes those.
    met: FxHashMap<*const Node, Option<Odds>>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(looped: &'a Loop, graph: &'a SharedGraph, span: Span) -> Self {
        let (moves, groups, places, met) = Default::default();
        let varying = vec![looped.variable.slot];
        Self { looped, graph, span, cost_type: Numeric::Ratio, state: 0, moves, groups, places, frame: 0, varying, met }
    }

    fn add(&mut self, value: &Value, weight: UBig, budget: &mut Budget) -> Result<(), Limit> {
        budget.spend(cost::MOVE + 2 * words(&weight))?;
        self.moves.push((self.graph.borrow_mut().number(value, budget)?, weight));
        check_size(self.moves.len() as u64 / 2, 1)
    }

    /// Brings the moves to one denominator, joins those to one state, and reduces them. Gives
    /// the weight of stopping, which is what they leave.
    fn settle(&mut self, budget: &mut Budget) -> Result<UBig, Limit> {
        let mut total = UBig::ONE;
        for (_, below) in &self.groups {
            budget.spend(3 * product_cost(words(&total), words(below)))?;
            if !(&total % below).is_zero() {
                budget.spend(gcd_cost(words(&total), words(below)))?;
                total = &total / (&total).gcd(below) * below;
                check_size(self.moves.len() as u64, bits(&total))?;
            }
        }
        if words(&total) > 1 {
            budget.spend_each(self.moves.len(), 3 * product_cost(words(&total), words(&total)))?;
        }
        self.places.resize(self.graph.borrow().len(), 0);
        let (mut first, mut kept, mut stop) = (0, 0, total.clone());
        for (end, below) in self.groups.drain(..) {
            let factor = &total / below;
            for at in std::mem::replace(&mut first, end)..end {
                let (to, weight) = (self.moves[at].0, std::mem::take(&mut self.moves[at].1) * &factor);
                stop -= &weight;
                match self.moves[..kept].get_mut(self.places[to as usize] as usize) {
                    Some(earlier) if earlier.0 == to => earlier.1 += weight,
                    _ => (self.places[to as usize], self.moves[kept], kept) = (kept as u32, (to, weight), kept + 1),
                }
            }
        }
        self.moves.truncate(kept);
        let mut common = total;
        for (_, weight) in &self.moves {
            if common.is_one() {
                return Ok(stop);
            }
            budget.spend(gcd_cost(words(&common), words(weight)) / 8)?;
            common = common.gcd(weight);
        }
        self.moves.iter_mut().for_each(|(_, weight)| *weight /= &common);
        Ok(stop / common)
    }
}

impl Evaluator<'_> {
    pub(super) fn explore(&mut self, explorer: &mut Explorer, state: State) -> Followed {
        let (looped, graph, span) = (explorer.looped, explorer.graph, explorer.span);
        let value = graph.borrow().value(state).clone();
        (explorer.state, explorer.frame) = (state, self.base);
        explorer.moves.clear();
        let paid = self.with_values([(&looped.variable, &value)].into_iter(), |this| {
            let done = looped.done.as_ref().map_or(Ok(Odds::FALSE), |done| this.condition(done))?;
            let [Some(going), _] = this.split(&done, &Share::WHOLE).at(span)? else { return Ok(None) };
            this.follow(explorer, &looped.next, &going)?;
            looped.cost.as_ref().map(|cost| this.mean_paid(explorer, cost)).transpose()
        })?;
        let stop = explorer.settle(&mut self.store.budget).at(span)?;
        let mut graph = graph.borrow_mut();
        graph.explore(state, &explorer.moves, &stop, &looped.variable.name).at(span)?;
        paid.into_iter().for_each(|paid| graph.set_cost(state, paid));
        Ok(())
    }

    fn mean_paid(&mut self, explorer: &mut Explorer, cost: &Node) -> Result<RBig, Diagnostic> {
        let odds = self.operand(explorer, cost)?;
        let mean = odds.constant().cloned().map_or_else(|| self.query(Query::Mean, &odds, cost.span), Ok)?;
        explorer.cost_type = explorer.cost_type.max(operand::numeric(&mean).at(cost.span)?);
        self.store.budget.spend(cost::NEW_STATE).at(cost.span)?;
        operand::exact(&mean).at(cost.span)
    }

    /// The shares in which a condition fails and holds, where it can.
    fn split(&mut self, condition: &Odds, share: &Share) -> Result<[Option<Share>; 2], EvalError> {
        let mut sides = [None, None];
        if let Some(truth) = condition.constant() {
            sides[usize::from(*truth == Value::Bool(true))] =
                Some(Share { above: share.above.clone(), below: share.below.clone() });
            return Ok(sides);
        }
        let dist = self.store.list(condition)?;
        for (truth, weight) in dist.entries() {
            sides[usize::from(*truth == Value::Bool(true))] =
                Some(share.times(weight, dist.total(), &mut self.store.budget)?);
        }
        Ok(sides)
    }

    /// Evaluates a node, but only once if it is the same in every state.
    #[inline]
    fn operand(&mut self, explorer: &mut Explorer, node: &Node) -> Evaluated {
        if matches!(node.kind, Kind::Constant(_) | Kind::Local(_))
            || self.base != explorer.frame
            || !self.names.is_empty()
        {
            return self.node(node);
        }
        match explorer.met.get(&std::ptr::from_ref(node)) {
            Some(Some(odds)) => Ok(odds.clone()),
            Some(None) => self.node(node),
            None => {
                let odds = self.node(node)?;
                self.store.budget.spend(cost::NODE * u64::from(node.span.end - node.span.start)).at(node.span)?;
                let varies = explorer.varying.iter().any(|&slot| node.reads(slot));
                explorer.met.insert(node, (!varies).then(|| odds.clone()));
                Ok(odds)
            }
        }
    }

    /// Adds the moves to the outcomes of `node`.
    fn follow(&mut self, explorer: &mut Explorer, node: &Node, share: &Share) -> Followed {
        let span = node.span;
        self.store.budget.spend(cost::NODE).at(span)?;
        if self.is_tracing || !self.names.is_empty() {
            let odds = self.node(node)?;
            return self.move_to(explorer, &odds, share).at(span);
        }
        if let Kind::If(arms, otherwise) = &node.kind {
            let mut rest = None;
            for (condition, then) in arms {
                let holds = self.condition(condition)?;
                let [fails, holds] = self.split(&holds, rest.as_ref().unwrap_or(share)).at(span)?;
                holds.map_or(Ok(()), |holds| self.follow(explorer, then, &holds))?;
                if fails.is_none() {
                    return Ok(());
                }
                rest = fails;
            }
            self.follow(explorer, otherwise, rest.as_ref().unwrap_or(share))
        } else if let Kind::Let(bindings, body) = &node.kind {
            self.follow_run(explorer, &Run { bindings, body, span }, 0, share)
        } else if let Kind::Call(id, arguments) = &node.kind {
            self.follow_call(explorer, *id, arguments, span, share)
        } else if let Kind::Record(shape, fields) = &node.kind {
            self.follow_combinations(explorer, fields, span, share, &|fields, budget| {
                budget.spend(values::container(fields.len())).at(span)?;
                Value::record(shape, fields.iter().cloned()).at(span)
            })
        } else if let Kind::Replace(names, operands) = &node.kind {
            self.follow_combinations(explorer, operands, span, share, &|values, budget| {
                lists::replace(names, values, budget).at(span)
            })
        } else if let Some((functions, operands)) = pipeline(node) {
            self.follow_combinations(explorer, operands, span, share, &|values, budget| {
                let (first, span) = functions[functions.len() - 1];
                let value = functions::apply(first, values, budget).at(span)?;
                let mut later = functions.iter().rev().skip(1);
                later.try_fold(value, |value, &(function, span)| functions::apply(function, &[value], budget).at(span))
            })
        } else {
            let odds = self.operand(explorer, node)?;
            self.move_to(explorer, &odds, share).at(span)
        }
    }

    fn move_to(&mut self, explorer: &mut Explorer, odds: &Odds, share: &Share) -> Result<(), EvalError> {
        let below = if let Some(value) = odds.constant() {
            explorer.add(value, share.above.clone(), &mut self.store.budget)?;
            share.below.clone()
        } else {
            let dist = self.store.list_for(odds, "a loop's state")?;
            for (value, weight) in dist.entries() {
                explorer.add(value, weight * &share.above, &mut self.store.budget)?;
            }
            &share.below * dist.total()
        };
        explorer.groups.push((explorer.moves.len(), below));
        Ok(())
    }

    fn follow_run(&mut self, explorer: &mut Explorer, run: &Run, first: usize, share: &Share) -> Followed {
        for (position, binding) in run.bindings.iter().enumerate().skip(first) {
            self.store.budget.spend(cost::BINDING).at(run.span)?;
            let slot = binding.variable.slot;
            if self.base == explorer.frame && !explorer.varying.contains(&slot) {
                explorer.varying.push(slot);
            }
            let odds = self.operand(explorer, &binding.value)?;
            if !odds.is_random() || binding.read_once {
                self.has_skipped_outcomes |= odds.is_random();
                self.stack[self.base + slot] = odds;
                continue;
            } else if binding.last_reader < run.bindings.len() || !odds.can_list() {
                // This name is summed out on the way, which merges many branches.
                let odds = self.bind_from(run, position, Some(odds))?;
                return self.move_to(explorer, &odds, share).at(run.span);
            }
            let dist = self.store.list(&odds).at(run.span)?;
            for (value, weight) in dist.entries() {
                let share = share.times(weight, dist.total(), &mut self.store.budget).at(run.span)?;
                self.with_values([(&binding.variable, value)].into_iter(), |this| {
                    this.follow_run(explorer, run, position + 1, &share)
                })?;
            }
            return Ok(());
        }
        self.follow(explorer, run.body, share)
    }

    /// A call that takes the state itself is never made again, so there is no point in remembering it.
    fn follow_call(
        &mut self,
        explorer: &mut Explorer,
        id: DefId,
        arguments: &[Option<Node>],
        span: Span,
        share: &Share,
    ) -> Followed {
        let (definition, frame) = (self.program.definition(id), self.stack.len());
        let is_random = self.push_arguments(definition, arguments, span)?;
        let takes_state = |odds: &Odds| odds.constant() == Some(explorer.graph.borrow().value(explorer.state));
        let is_new = !is_random && explorer.moves.is_empty() && self.stack[frame..].iter().any(takes_state);
        let followed = if is_new && !self.is_under_way(definition) {
            #[cfg(feature = "native")]
            self.note_call(definition, frame);
            self.in_call(definition, frame, span, |this| this.follow(explorer, &definition.body.root, share))
        } else {
            let odds = self.call_with(definition, frame, is_random, span);
            odds.and_then(|odds| self.move_to(explorer, &odds, share).at(span))
        };
        self.stack.truncate(frame);
        followed
    }

    fn follow_combinations(
        &mut self,
        explorer: &mut Explorer,
        operands: &[Node],
        span: Span,
        share: &Share,
        make: Make,
    ) -> Followed {
        let (mut values, mut random) = (SmallVec::<[Value; 6]>::new(), SmallVec::<[_; 4]>::new());
        let mut below = share.below.clone();
        for node in operands {
            let odds = self.operand(explorer, node)?;
            if let Odds::Constant(value) = odds {
                values.push(value);
                continue;
            }
            let dist = self.store.list_for(&odds, "a loop's state").at(node.span)?;
            self.store.budget.spend(product_cost(words(&below), words(dist.total()))).at(span)?;
            below *= dist.total();
            random.push((values.len(), dist.clone(), 0));
            values.push(dist.lowest().clone());
        }
        let budget = &mut self.store.budget;
        let products = random.len() as u64 * product_cost(words(&below), words(&below)) / 2;
        loop {
            budget.spend(products).at(span)?;
            let weight =
                random.iter().fold(share.above.clone(), |weight, (_, dist, at)| weight * &dist.entries()[*at].1);
            explorer.add(&make(&values, budget)?, weight, budget).at(span)?;
            let is_last = random.iter_mut().all(|(operand, dist, at)| {
                *at = if *at + 1 == dist.len() { 0 } else { *at + 1 };
                values[*operand] = dist.entries()[*at].0.clone();
                *at == 0
            });
            if is_last {
                explorer.groups.push((explorer.moves.len(), below));
                return Ok(());
            }
        }
    }
}

type Functions = SmallVec<[(Function, Span); 4]>;

/// For `sorted(unique(append(list, x)))`: the functions, the outermost first, and the operands of the last.
fn pipeline(mut node: &Node) -> Option<(Functions, &[Node])> {
    let (mut functions, mut operands) = (SmallVec::new(), None);
    while let Kind::Apply(function @ (Function::Pure(_) | Function::List), own) = &node.kind {
        functions.push((*function, node.span));
        operands = Some(&own[..]);
        let [only] = &own[..] else { break };
        node = only;
    }
    Some((functions, operands?))
}
