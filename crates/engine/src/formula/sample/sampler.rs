//! Rolls a formula once, the way a game would. It shares arithmetic with the exact evaluator and
//! nothing that builds distributions, so that the two can be held against each other.

use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::rolled::Rolled;
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::Budget;
use crate::distribution::cost::sampler as cost;
use crate::formula::exact::Evaluator;
use crate::formula::resolve::Program;
use crate::formula::resolve::tree::{Body, DefId, Kind, LoopForm, Node, Query, Slot};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::At;
use crate::formula::value::functions::Function;
use crate::formula::value::{Value, lists, operand};

const MAX_DEPTH: usize = 50_000;

pub(super) type Roll = Result<Rolled, Diagnostic>;

/// A query that was put to the exact evaluator: where it stands, and all that it depends on.
#[derive(PartialEq, Eq, Hash)]
struct AskedQuery {
    span: Span,
    query: Option<Query>,
    values: Vec<Value>,
    versions: Vec<usize>,
    is_approximate: bool,
}

pub(super) struct Sampler<'p> {
    program: &'p Program,
    pub(super) rng: ChaCha8Rng,
    pub(super) budget: Budget,
    depth: usize,
    /// For each game that has versions, the place of the one in force.
    versions: Vec<usize>,
    /// Whether the roll under way has met an `approx`.
    is_approximate: bool,
    /// A query has one exact value that no roll can give, so the exact evaluator supplies it.
    oracle: Evaluator<'p>,
    answers: FxHashMap<AskedQuery, Value>,
    slots_read: FxHashMap<(Span, usize), Vec<Slot>>,
}

impl<'p> Sampler<'p> {
    pub(super) fn new(program: &'p Program, rng: ChaCha8Rng) -> Self {
        let oracle = Evaluator::new(program);
        Self {
            program,
            rng,
            budget: Budget::new(0),
            depth: 0,
            versions: oracle.versions(),
            is_approximate: false,
            oracle,
            answers: FxHashMap::default(),
            slots_read: FxHashMap::default(),
        }
    }

    pub(super) fn set_versions(&mut self, versions: &[usize]) {
        self.versions = versions.to_vec();
    }

    pub(super) fn roll_body(&mut self, body: &Body, arguments: &[Value]) -> Result<Value, Diagnostic> {
        self.is_approximate = false;
        self.in_frame(body, arguments.iter().cloned().map(Rolled::Plain).collect()).map(Rolled::into_value)
    }

    fn in_frame(&mut self, body: &Body, mut frame: Vec<Rolled>) -> Roll {
        self.budget.spend_each(body.slots, cost::SLOT).at(body.root.span)?;
        frame.resize(body.slots, Rolled::ZERO);
        self.roll(&body.root, &mut frame)
    }

    pub(super) fn roll(&mut self, node: &Node, frame: &mut [Rolled]) -> Roll {
        self.budget.spend(cost::NODE).at(node.span)?;
        if self.depth >= MAX_DEPTH {
            return Err(Diagnostic::error(node.span, "this recursion goes too deep to roll"));
        }
        self.depth += 1;
        let rolled = self.roll_kind(node, frame);
        self.depth -= 1;
        rolled
    }

    fn roll_kind(&mut self, node: &Node, frame: &mut [Rolled]) -> Roll {
        let span = node.span;
        match &node.kind {
            Kind::Constant(value) => Ok(Rolled::Plain(value.clone())),
            Kind::Local(slot) => Ok(frame[*slot].clone()),
            Kind::Chain(first, rest) => self.chain(first, rest, frame),
            Kind::If(arms, otherwise) => {
                for (condition, then) in arms {
                    if self.holds(condition, frame)? {
                        return self.roll(then, frame);
                    }
                }
                self.roll(otherwise, frame)
            }
            Kind::Let(bindings, body) => {
                for binding in bindings {
                    frame[binding.variable.slot] = self.roll(&binding.value, frame)?;
                }
                self.roll(body, frame)
            }
            Kind::Call(id, arguments) => self.call(*id, arguments, frame),
            Kind::Apply(function, operands) => self.apply(*function, operands, span, frame),
            Kind::Field(record, name) => {
                lists::field(self.roll(record, frame)?.value(), name).cloned().map(Rolled::Plain).at(span)
            }
            Kind::Record(shape, fields) => {
                Value::record(shape, self.values(fields, frame)?).map(Rolled::Plain).at(span)
            }
            Kind::Replace(names, operands) => {
                lists::replace(names, &self.values(operands, frame)?, &mut self.budget).map(Rolled::Plain).at(span)
            }
            Kind::Draw(draw, operands) => {
                let values = self.values(operands, frame)?;
                self.draw(*draw, &values).at(span)
            }
            Kind::Redraw(redraw, source, operands) => {
                let values = self.values(operands, frame)?;
                self.redraw(*redraw, source, &values, span, frame)
            }
            Kind::Query(query, source, operands) => {
                let values = self.values(operands, frame)?;
                self.ask(Some(*query), source, values, frame).map(Rolled::Plain)
            }
            Kind::Pick { weights, branches } => {
                let weights = self.values(weights, frame)?;
                let picked = self.pick(&weights).at(span)?;
                self.roll(&branches[picked], frame)
            }
            Kind::Given { variable, source, condition } => loop {
                frame[variable.slot] = self.roll(source, frame)?;
                if self.holds(condition, frame)? {
                    break Ok(frame[variable.slot].clone());
                }
            },
            Kind::Comprehension(comprehension) => self.comprehension(comprehension, span, frame),
            Kind::Loop(inner) if inner.form == LoopForm::MeanCost => {
                self.ask(None, node, Vec::new(), frame).map(Rolled::Plain)
            }
            Kind::Loop(inner) => self.run_loop(inner, frame),
            Kind::Approx(inner) => {
                self.is_approximate = true;
                self.roll(inner, frame)
            }
            Kind::ByVersion(game, nodes) => self.roll(&nodes[self.versions[*game]], frame),
            Kind::InVersion(version, inner) => self.in_version(version, inner, frame),
            Kind::Watched(_, inner) | Kind::Remembered(_, inner) => self.roll(inner, frame),
            Kind::Broken => Err(Diagnostic::error(span, "this has a mistake, so it cannot be rolled")),
        }
    }

    pub(super) fn values(&mut self, nodes: &[Node], frame: &mut [Rolled]) -> Result<Vec<Value>, Diagnostic> {
        nodes.iter().map(|node| self.roll(node, frame).map(Rolled::into_value)).collect()
    }

    pub(super) fn holds(&mut self, condition: &Node, frame: &mut [Rolled]) -> Result<bool, Diagnostic> {
        operand::truth(self.roll(condition, frame)?.value()).at(condition.span)
    }

    fn chain(&mut self, first: &Node, rest: &[(Operator, Node)], frame: &mut [Rolled]) -> Roll {
        let mut left = self.roll(first, frame)?;
        for (operator, next) in rest {
            let span = first.span.to(next.span);
            left = if matches!(operator, Operator::And | Operator::Or) {
                let truth = operand::truth(left.value()).at(span)?;
                let is_settled = truth == (*operator == Operator::Or);
                Rolled::Plain(Value::Bool(if is_settled { truth } else { self.holds(next, frame)? }))
            } else {
                left.binary(*operator, &self.roll(next, frame)?, &mut self.budget).at(span)?
            };
        }
        Ok(left)
    }

    fn apply(&mut self, function: Function, operands: &[Node], span: Span, frame: &mut [Rolled]) -> Roll {
        // An item of a list that is written in place may be a real, which no list can hold.
        if let (Function::Index, [Node { kind: Kind::Apply(Function::List, items), .. }, index]) = (function, operands)
        {
            let position = lists::position(self.roll(index, frame)?.value(), items.len()).at(span)?;
            return self.roll(&items[position], frame);
        }
        let operands = operands.iter().map(|operand| self.roll(operand, frame)).collect::<Result<_, _>>()?;
        Rolled::apply(function, operands, &mut self.budget).at(span)
    }

    fn call(&mut self, id: DefId, arguments: &[Option<Node>], frame: &mut [Rolled]) -> Roll {
        let definition = self.program.definition(id);
        let mut values = Vec::with_capacity(definition.body.slots);
        for (argument, parameter) in arguments.iter().zip(&definition.parameters) {
            values.push(match (argument, &parameter.default) {
                (Some(node), _) => self.roll(node, frame)?,
                (None, Some(default)) => self.in_frame(default, Vec::new())?,
                (None, None) => Rolled::ZERO,
            });
        }
        self.in_frame(&definition.body, values)
    }

    fn in_version(&mut self, version: &Node, inner: &Node, frame: &mut [Rolled]) -> Roll {
        let place = operand::count(self.roll(version, frame)?.value()).at(version.span)?;
        let games = self.program.versions();
        let label = games.iter().flat_map(|game| &game.versions).nth(place as usize);
        let outer = self.versions.clone();
        for (chosen, game) in self.versions.iter_mut().zip(games) {
            *chosen = label.and_then(|label| game.position(label)).unwrap_or(*chosen);
        }
        let rolled = self.roll(inner, frame);
        self.versions = outer;
        rolled
    }

    /// The exact answer to a query of `source`, or without one the value of `source`, which is certain.
    pub(super) fn ask(
        &mut self,
        query: Option<Query>,
        source: &Node,
        operands: Vec<Value>,
        frame: &[Rolled],
    ) -> Result<Value, Diagnostic> {
        let span = source.span;
        let slots = self.slots_read.entry((span, frame.len()));
        let slots = slots.or_insert_with(|| (0..frame.len()).filter(|&slot| source.reads(slot)).collect());
        let values = slots.iter().map(|&slot| frame[slot].value()).chain(&operands).cloned().collect();
        let question =
            AskedQuery { span, query, values, versions: self.versions.clone(), is_approximate: self.is_approximate };
        self.budget.spend(cost::QUESTION + cost::NODE * question.values.len() as u64).at(span)?;
        if let Some(known) = self.answers.get(&question) {
            return Ok(known.clone());
        }
        let mut node = source.clone();
        if let Some(query) = query {
            let operands = operands.into_iter().map(|value| Node { kind: Kind::Constant(value), span }).collect();
            node = Node { kind: Kind::Query(query, Box::new(node), operands), span };
        }
        if self.is_approximate {
            node = Node { kind: Kind::Approx(Box::new(node)), span };
        }
        self.budget.spend(cost::NEW_QUESTION).at(span)?;
        for (game, &version) in self.program.versions().iter().zip(&self.versions) {
            self.oracle.set_version(&game.game, version);
        }
        let values: Vec<_> = frame.iter().map(|rolled| rolled.value().clone()).collect();
        let odds = self.oracle.run_alone(&Body::new(node, frame.len()), &values)?;
        let answer = self.oracle.distribution(&odds, span)?.lowest().clone();
        self.answers.insert(question, answer.clone());
        Ok(answer)
    }
}
