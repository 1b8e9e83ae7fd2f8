//! Evaluates `done`, `next` and `cost` in one state.
//!
//! `next` is not made into a distribution, which would be sorted and hashed at every level: its
//! branches are followed with their chances, and each outcome is looked up among the states at once.

use std::rc::Rc;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Graph, SharedGraph};
use super::moves::{Moves, Share};
use super::notes::{Inputs, Notes};
use crate::diagnostic::Span;
use crate::distribution::Budget;
use crate::distribution::budget::{product_cost, words};
use crate::distribution::chain::State;
use crate::distribution::cost::evaluator as cost;
use crate::formula::exact::{At, Evaluated, Evaluator, LetRun, Odds, Stop};
use crate::formula::resolve::tree::{Kind, Loop, Node, Query, Slot};
use crate::formula::value::container::{FieldName, Shape};
use crate::formula::value::error::EvalError;
use crate::formula::value::functions::{self, Function};
use crate::formula::value::{Numeric, operand};
use crate::formula::{DefId, Value};

/// The outcomes that the notes of one run may hold. A note counts as some outcomes itself.
const ROOM_FOR_NOTES: usize = 1 << 20;
const OUTCOMES_PER_NOTE: usize = 8;
/// For each of its inputs, the steps that a result must take to be worth a note.
const WORTH_NOTING: u64 = 70;

type Followed = Result<(), Stop>;
type Values = SmallVec<[Value; 6]>;

/// One run of a loop.
pub(super) struct Explorer<'a> {
    looped: &'a Loop,
    pub(super) graph: &'a SharedGraph,
    pub(super) span: Span,
    pub(super) cost_type: Numeric,
    state: State,
    moves: Moves,
    /// The names in the present frame that can differ from state to state.
    varying: Vec<Slot>,
    /// On the body of each formula that is followed, and under `None` on the loop itself.
    notes: FxHashMap<Option<DefId>, Notes>,
    room: usize,
    is_on_first_branch: bool,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(looped: &'a Loop, graph: &'a SharedGraph, span: Span) -> Self {
        Self {
            looped,
            graph,
            span,
            cost_type: Numeric::Ratio,
            state: 0,
            moves: Moves::default(),
            varying: vec![looped.variable.slot],
            notes: FxHashMap::default(),
            room: ROOM_FOR_NOTES,
            is_on_first_branch: true,
        }
    }

    fn take_room(&mut self, outcomes: usize) -> bool {
        self.room = self.room.saturating_sub(OUTCOMES_PER_NOTE + outcomes);
        self.room > 0
    }

    /// Adds a move for each combination of outcomes. `drawn` says which of `values` each takes the place of.
    fn combine(
        &mut self,
        mut values: Values,
        drawn: impl Iterator<Item = (usize, Odds)>,
        (share, budget): (&Share, &mut Budget),
        number: impl Fn(&mut Graph, &[Value], &mut Budget) -> Result<State, Stop>,
    ) -> Followed {
        let (mut random, mut total, span) = (SmallVec::<[_; 4]>::new(), UBig::ONE, self.span);
        for (place, odds) in drawn {
            if let Odds::Many(dist) = odds {
                budget.spend(product_cost(words(&total), words(dist.total()))).at(span)?;
                total *= dist.total();
                values[place] = dist.lowest().clone();
                random.push((place, dist, 0));
            } else if let Odds::Constant(value) = odds {
                values[place] = value;
            }
        }
        let products = random.len().saturating_sub(1) as u64 * product_cost(words(&total), words(&total)) / 2;
        let graph = &mut *self.graph.borrow_mut();
        self.is_on_first_branch = false;
        loop {
            budget.spend(products).at(span)?;
            let mut weights = random.iter().map(|(_, dist, at)| &dist.entries()[*at].1);
            let first = weights.next().map_or(UBig::ONE, UBig::clone);
            let weight = weights.fold(first, |product, weight| product * weight);
            self.moves.add(number(graph, &values, budget)?, weight, budget).at(span)?;
            let is_last = random.iter_mut().all(|(place, dist, at)| {
                *at = if *at + 1 == dist.len() { 0 } else { *at + 1 };
                values[*place] = dist.entries()[*at].0.clone();
                *at == 0
            });
            if is_last {
                return self.moves.end_branch(share, &total, budget).at(span);
            }
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn explore(&mut self, explorer: &mut Explorer, state: State) -> Followed {
        let (looped, graph, span) = (explorer.looped, explorer.graph, explorer.span);
        let value = graph.borrow().value(state).clone();
        (explorer.state, explorer.is_on_first_branch) = (state, true);
        let mut notes = explorer.notes.remove(&None).unwrap_or_default();
        let (going, paid) = self.with_values([(&looped.variable, &value)].into_iter(), |this| {
            let done = looped.done.as_ref().map_or(Ok(Odds::FALSE), |done| this.condition(done))?;
            let [Some(going), _] = this.split(&done, &Share::WHOLE).at(span)? else { return Ok((None, None)) };
            this.follow(explorer, &looped.next, notes.part(0), &going)?;
            let paid = looped.cost.as_ref().map(|cost| this.mean_paid(explorer, cost, notes.part(1))).transpose()?;
            Ok((Some(going), paid))
        })?;
        explorer.notes.insert(None, notes);
        let mut graph = graph.borrow_mut();
        let targets = explorer.moves.settle(0, graph.len(), &mut self.store.budget).at(span)?;
        let stop = going.map_or(UBig::ONE, |going| targets.total * (&going.below - going.above) / going.below);
        graph.explore(state, &targets.weights, &stop, &looped.variable.name).at(span)?;
        paid.into_iter().for_each(|paid| graph.set_cost(state, paid));
        Ok(())
    }

    fn mean_paid(&mut self, explorer: &mut Explorer, cost: &Node, notes: &mut Notes) -> Result<RBig, Stop> {
        let odds = self.operand(explorer, cost, notes)?;
        let mean = odds.constant().cloned().map_or_else(|| self.query(Query::Mean, &odds, cost.span), Ok)?;
        explorer.cost_type = explorer.cost_type.max(operand::numeric(&mean).at(cost.span)?);
        self.store.budget.spend(cost::NEW_STATE).at(cost.span)?;
        operand::exact(&mean).at(cost.span)
    }

    /// The shares in which a condition fails and holds, where it can.
    fn split(&mut self, condition: &Odds, share: &Share) -> Result<[Option<Share>; 2], EvalError> {
        let (mut sides, condition) = ([None, None], self.store.truth(condition)?);
        if let Some(truth) = condition.constant() {
            sides[usize::from(*truth == Value::Bool(true))] = Some(share.clone());
            return Ok(sides);
        }
        let dist = self.store.list(&condition)?;
        for (truth, weight) in dist.entries() {
            sides[usize::from(*truth == Value::Bool(true))] =
                Some(share.times(weight, dist.total(), &mut self.store.budget)?);
        }
        Ok(sides)
    }

    fn inputs(&mut self, explorer: &Explorer, node: &Node, notes: &mut Notes) -> Result<Option<Inputs>, Stop> {
        notes.inputs(node, &explorer.varying, &self.stack[self.base..], &mut self.store.budget).at(node.span)
    }

    /// Evaluates a node, unless an earlier state has given it the same inputs.
    fn operand(&mut self, explorer: &mut Explorer, node: &Node, notes: &mut Notes) -> Evaluated {
        if matches!(node.kind, Kind::Constant(_) | Kind::Local(_)) || !self.names.is_empty() {
            return self.node(node);
        }
        let Some(inputs) = self.inputs(explorer, node, notes)? else { return self.node(node) };
        if let Some(known) = notes.odds.get(&inputs) {
            return Ok(known.clone());
        }
        let before = self.store.budget.left();
        let odds = self.node(node)?;
        let is_worth_it = before - self.store.budget.left() > WORTH_NOTING * inputs.len() as u64;
        if is_worth_it && explorer.take_room(if let Odds::Many(dist) = &odds { dist.len() } else { 0 }) {
            notes.odds.insert(inputs, odds.clone());
        }
        Ok(odds)
    }

    /// Each is a constant or a list of outcomes.
    fn operands(
        &mut self,
        explorer: &mut Explorer,
        nodes: &[Node],
        notes: &mut Notes,
    ) -> Result<SmallVec<[Odds; 4]>, Stop> {
        let mut all = SmallVec::new();
        for (position, node) in nodes.iter().enumerate() {
            let odds = self.operand(explorer, node, notes.part(position))?;
            all.push(self.listed_state(odds).at(node.span)?);
        }
        Ok(all)
    }

    fn listed_state(&mut self, odds: Odds) -> Result<Odds, EvalError> {
        if odds.is_random() { self.store.list_for(&odds, "a loop's state").map(Odds::Many) } else { Ok(odds) }
    }

    /// Adds the moves to the outcomes of `node`.
    fn follow(&mut self, explorer: &mut Explorer, node: &Node, notes: &mut Notes, share: &Share) -> Followed {
        let span = node.span;
        self.store.budget.spend(cost::NODE).at(span)?;
        if self.is_tracing || !self.names.is_empty() {
            let odds = self.node(node)?;
            return self.move_to(explorer, odds, span, share);
        }
        if let Kind::If(arms, otherwise) = &node.kind {
            let mut rest = share.clone();
            for (position, (condition, then)) in arms.iter().enumerate() {
                let holds = self.operand(explorer, condition, notes.part(2 * position))?;
                let [fails, holds] = self.split(&holds, &rest).at(condition.span)?;
                holds.map_or(Ok(()), |holds| self.follow(explorer, then, notes.part(2 * position + 1), &holds))?;
                let Some(fails) = fails else { return Ok(()) };
                rest = fails;
            }
            self.follow(explorer, otherwise, notes.part(2 * arms.len()), &rest)
        } else if let Kind::Let(bindings, body) = &node.kind {
            let outer = explorer.varying.len();
            explorer.varying.extend(bindings.iter().map(|binding| binding.variable.slot));
            let followed = self.follow_run(explorer, &LetRun { bindings, body, span }, 0, notes, share);
            explorer.varying.truncate(outer);
            followed
        } else if let Kind::Call(id, arguments) = &node.kind {
            self.follow_call(explorer, *id, arguments, span, share)
        } else if let Kind::Record(shape, fields) = &node.kind {
            let drawn = self.operands(explorer, fields, notes)?.into_iter().enumerate();
            self.move_to_records(explorer, (shape, blanks(fields.len())), drawn, span, share)
        } else if let Kind::Replace(names, operands) = &node.kind {
            let operands = self.operands(explorer, operands, notes)?;
            if let Odds::Many(records) = &operands[0] {
                return records.entries().iter().try_for_each(|(record, weight)| {
                    let share = share.times(weight, records.total(), &mut self.store.budget).at(span)?;
                    self.move_to_replaced(explorer, record, names, &operands[1..], span, &share)
                });
            }
            let record = operands[0].constant().expect("an operand is a constant or a list");
            self.move_to_replaced(explorer, record, names, &operands[1..], span, share)
        } else if let Some((functions, operands)) = pipeline(node) {
            let drawn = self.operands(explorer, operands, notes)?.into_iter().enumerate();
            explorer.combine(blanks(operands.len()), drawn, (share, &mut self.store.budget), |graph, values, budget| {
                let (first, first_span) = functions[functions.len() - 1];
                let mut value = functions::apply(first, values, budget).at(first_span)?;
                for &(function, span) in functions.iter().rev().skip(1) {
                    value = functions::apply(function, &[value], budget).at(span)?;
                }
                graph.number(&value, budget).at(span)
            })
        } else {
            let odds = self.operand(explorer, node, notes)?;
            self.move_to(explorer, odds, span, share)
        }
    }

    fn move_to(&mut self, explorer: &mut Explorer, odds: Odds, span: Span, share: &Share) -> Followed {
        let drawn = [(0, self.listed_state(odds).at(span)?)].into_iter();
        explorer.combine(blanks(1), drawn, (share, &mut self.store.budget), |graph, values, budget| {
            graph.number(&values[0], budget).at(span)
        })
    }

    fn move_to_records(
        &mut self,
        explorer: &mut Explorer,
        (shape, fields): (&Arc<Shape>, Values),
        drawn: impl Iterator<Item = (usize, Odds)>,
        span: Span,
        share: &Share,
    ) -> Followed {
        explorer.combine(fields, drawn, (share, &mut self.store.budget), |graph, fields, budget| {
            graph.number_of_record(shape, fields, budget).at(span)
        })
    }

    /// `{...record, name = drawn}`
    fn move_to_replaced(
        &mut self,
        explorer: &mut Explorer,
        record: &Value,
        names: &[FieldName],
        drawn: &[Odds],
        span: Span,
        share: &Share,
    ) -> Followed {
        let Value::Record(record) = record else { return Err(operand::unexpected(record, "a record")).at(span) };
        let places = names.iter().map(|name| record.shape().position(name));
        let places: SmallVec<[usize; 6]> = places.collect::<Result<_, _>>().at(span)?;
        let drawn = places.into_iter().zip(drawn.iter().cloned());
        self.move_to_records(explorer, (record.shape(), record.values().into()), drawn, span, share)
    }

    fn follow_run(
        &mut self,
        explorer: &mut Explorer,
        run: &LetRun,
        first: usize,
        notes: &mut Notes,
        share: &Share,
    ) -> Followed {
        for (position, binding) in run.bindings.iter().enumerate().skip(first) {
            self.store.budget.spend(cost::BINDING).at(run.span)?;
            let odds = self.operand(explorer, &binding.value, notes.part(position))?;
            if !odds.is_random() || binding.read_once {
                self.has_skipped_outcomes |= odds.is_random();
                self.stack[self.base + binding.variable.slot] = odds;
                continue;
            } else if binding.last_reader < run.bindings.len() || !odds.can_list() {
                // This name is summed out on the way, which merges many branches.
                let odds = self.bind_from(run, position, Some(odds))?;
                return self.move_to(explorer, odds, run.span, share);
            }
            let dist = self.store.list(&odds).at(run.span)?;
            return dist.entries().iter().try_for_each(|(value, weight)| {
                let share = share.times(weight, dist.total(), &mut self.store.budget).at(run.span)?;
                self.with_values([(&binding.variable, value)].into_iter(), |this| {
                    this.follow_run(explorer, run, position + 1, notes, &share)
                })
            });
        }
        let notes = notes.part(run.bindings.len());
        if first == 0 {
            self.follow(explorer, run.body, notes, share)
        } else {
            self.follow_again(explorer, run.body, notes, share)
        }
    }

    /// As `follow`, for what comes after a draw, to which other states and other outcomes may have led before.
    fn follow_again(&mut self, explorer: &mut Explorer, node: &Node, notes: &mut Notes, share: &Share) -> Followed {
        let Some(inputs) = self.inputs(explorer, node, notes)? else {
            return self.follow(explorer, node, notes, share);
        };
        let targets = match notes.targets.get(&inputs) {
            Some(known) => known.clone(),
            None => {
                let first = explorer.moves.branch_count();
                self.follow(explorer, node, notes, &Share::WHOLE)?;
                let states = explorer.graph.borrow().len();
                let targets = Rc::new(explorer.moves.settle(first, states, &mut self.store.budget).at(node.span)?);
                if explorer.take_room(targets.weights.len()) {
                    notes.targets.insert(inputs, targets.clone());
                }
                targets
            }
        };
        let (moves, budget) = (&mut explorer.moves, &mut self.store.budget);
        targets.weights.iter().try_for_each(|(to, weight)| moves.add(*to, weight.clone(), budget)).at(node.span)?;
        moves.end_branch(share, &targets.total, budget).at(node.span)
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
        let is_new = !is_random && explorer.is_on_first_branch && self.stack[frame..].iter().any(takes_state);
        let followed = if is_new && !self.is_under_way(definition) {
            self.note_call(definition, frame);
            let mut notes = explorer.notes.remove(&Some(id)).unwrap_or_default();
            let outer = std::mem::replace(&mut explorer.varying, (0..arguments.len()).collect());
            let body = &definition.body.root;
            let followed = self.in_call(definition, frame, span, |this| this.follow(explorer, body, &mut notes, share));
            explorer.varying = outer;
            explorer.notes.insert(Some(id), notes);
            followed
        } else {
            let odds = self.call_with(definition, frame, is_random, span);
            odds.and_then(|odds| self.move_to(explorer, odds, span, share))
        };
        self.stack.truncate(frame);
        followed
    }
}

fn blanks(count: usize) -> Values {
    Values::from_elem(Value::Int(0), count)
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
