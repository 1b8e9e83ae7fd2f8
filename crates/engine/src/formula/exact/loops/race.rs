//! Recognises an `until` that is a `Race`, such as a fight by turns.
//!
//! `done` tests two fields, the counters, and neither has a say in anything but its own next value. Then only
//! the states in which one of them is as it started need to be explored. Any other loop is left to the general way.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;

use super::Deferred;
use super::explore::Explorer;
use super::graph::{Graph, MAX_STATES};
use crate::diagnostic::Span;
use crate::distribution::chain::{Counter, Race};
use crate::distribution::cost::values;
use crate::formula::exact::{Evaluator, Odds};
use crate::formula::resolve::tree::{Kind, Loop, LoopForm, Node, Slot};
use crate::formula::value::arithmetic::Operator;
use crate::formula::{Shape, Value};

const MOST_TURNS: usize = 64;
const MOST_VALUES: usize = 2000;
/// The work follows the square of the longer counter, so against a far shorter one the pairs are fewer.
const MOST_TIMES_LONGER: usize = 16;

/// The fields of a state, in the order of its shape.
type Fields = Vec<Value>;
/// A bit for each field, by its place.
type FieldSet = u64;

/// Follows which fields of the state have a say in which parts of a loop.
struct Influence<'a> {
    state: Slot,
    shape: &'a Shape,
    /// For each name from a `let`.
    named: FxHashMap<Slot, FieldSet>,
}

impl Influence<'_> {
    /// The places of the counters.
    fn counters(&mut self, looped: &Loop) -> Option<[usize; 2]> {
        let Kind::Chain(first, rest) = &looped.done.as_ref()?.kind else { return None };
        let ((Operator::Or, last), earlier) = rest.split_last()? else { return None };
        let sides = [earlier.iter().fold(self.on(first), |all, (_, node)| all | self.on(node)), self.on(last)];
        let are_two_fields = sides[0] != sides[1] && sides.iter().all(|side| side.is_power_of_two());
        (are_two_fields && self.keeps_apart(&looped.next, sides[0] | sides[1]))
            .then(|| sides.map(|side| side.ilog2() as usize))
    }

    fn on(&self, node: &Node) -> FieldSet {
        if let Kind::Field(record, name) = &node.kind
            && record.kind == Kind::Local(self.state)
        {
            self.shape.find(name).map_or(FieldSet::MAX, |place| 1 << place)
        } else if let Kind::Local(slot) = node.kind {
            if slot == self.state { FieldSet::MAX } else { self.named.get(&slot).copied().unwrap_or(0) }
        } else {
            node.children().iter().fold(0, |all, (child, _)| all | self.on(child))
        }
    }

    fn keeps_apart(&mut self, next: &Node, counters: FieldSet) -> bool {
        let is_own = |place: usize, node: &Node| self.on(node) & counters & !(1 << place) == 0;
        if let Kind::If(arms, otherwise) = &next.kind {
            arms.iter().all(|(condition, then)| self.on(condition) & counters == 0 && self.keeps_apart(then, counters))
                && self.keeps_apart(otherwise, counters)
        } else if let Kind::Let(bindings, body) = &next.kind {
            bindings.iter().all(|binding| {
                let fields = self.on(&binding.value);
                self.named.insert(binding.variable.slot, fields);
                fields & counters != counters
            }) && self.keeps_apart(body, counters)
        } else if let Kind::Record(shape, fields) = &next.kind {
            shape.is_same(self.shape) && fields.iter().enumerate().all(|(place, node)| is_own(place, node))
        } else if let Kind::Replace(names, operands) = &next.kind {
            let mut replaced = names.iter().map(|name| self.shape.find(name)).zip(&operands[1..]);
            operands[0].kind == Kind::Local(self.state)
                && replaced.all(|(place, node)| place.is_some_and(|place| is_own(place, node)))
        } else {
            false
        }
    }
}

/// Explores chosen states, on a graph of its own.
struct RaceSurvey<'a, 'p> {
    evaluator: &'a mut Evaluator<'p>,
    explorer: Explorer<'a>,
    shape: &'a Arc<Shape>,
    places: [usize; 2],
}

impl RaceSurvey<'_, '_> {
    /// What the next state can be, with the weights. Nothing follows an end.
    fn moves(&mut self, fields: &[Value]) -> Option<Vec<(Fields, UBig)>> {
        let graph = self.explorer.graph;
        let state = graph.borrow_mut().number_of_record(self.shape, fields, &mut self.evaluator.store.budget).ok()?;
        if !graph.borrow().chain.is_explored(state) {
            self.evaluator.explore(&mut self.explorer, state).ok()?;
        }
        let graph = graph.borrow();
        let fields_of = |to| Some(graph.value(to).contents()?.values().to_vec());
        let moves = graph.chain.moves_of(state).map(|(to, weight)| Some((fields_of(to)?, weight.clone())));
        let moves: Vec<_> = moves.collect::<Option<_>>()?;
        self.evaluator.store.budget.spend_each(moves.len(), values::container(fields.len())).ok()?;
        (moves.is_empty() || !graph.chain.can_stop(state)).then_some(moves)
    }

    /// The state before each turn of the round, with the counters as they started, and which of them it moves.
    fn round(&mut self, start: &[Value]) -> Option<Vec<(Fields, usize)>> {
        let (mut round, mut now) = (Vec::new(), start.to_vec());
        while round.is_empty() || now != start {
            let mut moves = self.moves(&now)?;
            let is_moved = self.places.map(|place| moves.iter().any(|(to, _)| to[place] != start[place]));
            for (to, _) in &mut moves {
                self.places.iter().for_each(|&place| to[place] = start[place].clone());
            }
            let (next, _) = moves.pop()?;
            if is_moved[0] == is_moved[1] || moves.iter().any(|(to, _)| *to != next) || round.len() == MOST_TURNS {
                return None;
            }
            round.push((std::mem::replace(&mut now, next), usize::from(is_moved[1])));
        }
        Some(round)
    }

    /// One counter and its values. It must go one way, move alike in all its turns, and rest in the others.
    fn counter(&mut self, round: &[(Fields, usize)], side: usize) -> Option<(Counter, Vec<Value>)> {
        let place = self.places[side];
        let (mut values, mut rows, mut way) = (vec![round[0].0[place].clone()], Vec::new(), None);
        let mut numbers = FxHashMap::from_iter([(values[0].clone(), 0)]);
        while let Some(value) = values.get(rows.len()).cloned() {
            let mut row = None;
            for (fields, mover) in round {
                let mut fields = fields.clone();
                fields[place] = value.clone();
                let moves = self.moves(&fields)?.into_iter();
                let moves: Vec<_> = moves.map(|(mut to, weight)| (to.swap_remove(place), weight)).collect();
                let is_regular = match *mover == side {
                    true => *row.get_or_insert_with(|| moves.clone()) == moves,
                    false => moves.iter().all(|(to, _)| *to == value),
                };
                is_regular.then_some(())?;
            }
            let mut numbered = Vec::new();
            for (to, weight) in row? {
                let order = to.cmp(&value);
                if order != Ordering::Equal && *way.get_or_insert(order) != order || values.len() > MOST_VALUES {
                    return None;
                }
                let number = numbers.entry(to).or_insert_with_key(|to| {
                    values.push(to.clone());
                    values.len() - 1
                });
                numbered.push((*number, weight));
            }
            rows.push(numbered);
        }
        Some((Counter::new(rows, &mut self.evaluator.store.budget).ok()??, values))
    }

    /// Both counters can wait for any time, so each end of one comes with each value of the other.
    fn result(&mut self, start: &[Value]) -> Option<Odds> {
        let round = self.round(start)?;
        let ((first, first_values), (second, second_values)) = (self.counter(&round, 0)?, self.counter(&round, 1)?);
        let race = Race { counters: [first, second], turns: round.iter().map(|(_, side)| *side).collect() };
        let [ours, theirs] = race.counters.each_ref().map(|counter| counter.states(false).count());
        let store = &mut self.evaluator.store;
        if ours.max(theirs) > MOST_TIMES_LONGER * ours.min(theirs) || store.budget.precision().is_some() {
            return None;
        }
        let mut endings = [Vec::new(), Vec::new()];
        for (turn, &side) in race.turns.iter().enumerate() {
            let mut fields = round[(turn + 1) % round.len()].0.clone();
            for first in race.counters[0].states(side == 0) {
                for second in race.counters[1].states(side == 1) {
                    store.budget.spend(values::container(fields.len())).ok()?;
                    fields[self.places[0]] = first_values[first].clone();
                    fields[self.places[1]] = second_values[second].clone();
                    let value = Value::record(self.shape, fields.iter().cloned()).ok()?;
                    endings[side].push((race.state(turn + 1, [first, second]), value));
                }
                (endings[side].len() <= MAX_STATES / 2).then_some(())?;
            }
        }
        Deferred::of_race(store, race, endings).ok()
    }
}

impl Evaluator<'_> {
    /// The loop's result, if it is a race. An error is left for the general way to find, which visits only
    /// the states that can be reached.
    pub(super) fn run_as_race(&mut self, looped: &Loop, start: &Odds, span: Span) -> Option<Odds> {
        let Odds::Constant(Value::Record(start)) = start else { return None };
        let is_plain = self.store.budget.precision().is_none() && self.names.is_empty() && !self.is_tracing;
        if looped.form != LoopForm::Until || !is_plain || start.values().len() >= FieldSet::BITS as usize {
            return None;
        }
        let shape = start.shape();
        let places = Influence { state: looped.variable.slot, shape, named: FxHashMap::default() }.counters(looped)?;
        let (graph, height) = (Graph::new(&mut self.store).ok()?, self.stack.len());
        let explorer = Explorer::new(looped, &graph, span);
        let result = RaceSurvey { evaluator: self, explorer, shape, places }.result(start.values());
        self.stack.truncate(height);
        self.store.budget.set_precision(None);
        result
    }
}
