//! Rolls a formula once, the way a game would. It shares arithmetic with the exact evaluator and
//! nothing that builds distributions, so that the two can be held against each other.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::Budget;
use crate::formula::resolve::tree::{Draw, Query, Redraw};
use crate::formula::resolve::tree::{Kind, Node};
use crate::formula::value::arithmetic::{self, Operator};
use crate::formula::value::error::{At, EvalError};
use crate::formula::value::{functions, operand};
use crate::formula::{DefId, Evaluator, Program, Value};

const NODE_STEPS: u64 = 20;
const MAX_DEPTH: usize = 50_000;
const MAX_KEPT_DRAWS: u64 = 1_000_000;

type Rolled = Result<Value, Diagnostic>;

pub(super) struct Sampler<'p> {
    program: &'p Program,
    pub(super) rng: ChaCha8Rng,
    pub(super) budget: Budget,
    depth: usize,
    /// A query has one exact value that no roll can give, so the exact evaluator supplies it.
    oracle: Evaluator<'p>,
    answers: FxHashMap<(Span, u8, Vec<Value>), Value>,
}

impl<'p> Sampler<'p> {
    pub(super) fn new(program: &'p Program, rng: ChaCha8Rng) -> Self {
        let (oracle, answers) = (Evaluator::new(program), FxHashMap::default());
        Self { program, rng, budget: Budget::new(0), depth: 0, oracle, answers }
    }

    pub(super) fn roll_in_frame(&mut self, node: &Node, slots: usize, mut frame: Vec<Value>) -> Rolled {
        self.budget.spend_each(slots, 5).at(node.span)?;
        frame.resize(slots, Value::Int(0));
        self.roll(node, &mut frame)
    }

    fn roll(&mut self, node: &Node, frame: &mut [Value]) -> Rolled {
        self.budget.spend(NODE_STEPS).at(node.span)?;
        if self.depth >= MAX_DEPTH {
            return Err(Diagnostic::error(node.span, "this recursion goes too deep to roll"));
        }
        self.depth += 1;
        let value = self.roll_kind(&node.kind, node.span, frame);
        self.depth -= 1;
        value
    }

    fn roll_kind(&mut self, kind: &Kind, span: Span, frame: &mut [Value]) -> Rolled {
        match kind {
            Kind::Constant(value) => Ok(value.clone()),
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
            Kind::Apply(function, operands) => {
                functions::apply(*function, &self.roll_all(operands, frame)?, &mut self.budget).at(span)
            }
            Kind::Draw(draw, operands) => {
                let values = self.roll_all(operands, frame)?;
                self.draw(*draw, &values).at(span)
            }
            Kind::Redraw(redraw, source, operands) => {
                let values = self.roll_all(operands, frame)?;
                self.redraw(*redraw, source, &values, span, frame)
            }
            Kind::Query(query, source, operands) => {
                let values = self.roll_all(operands, frame)?;
                self.ask(*query, source, &values, frame)
            }
            Kind::Pick { weights, branches } => {
                let weights = self.roll_all(weights, frame)?;
                let picked = self.pick(&weights).at(span)?;
                self.roll(&branches[picked], frame)
            }
            Kind::Given { variable, source, condition } => loop {
                frame[variable.slot] = self.roll(source, frame)?;
                if self.holds(condition, frame)? {
                    break Ok(frame[variable.slot].clone());
                }
            },
            Kind::Watched(_, inner) => self.roll(inner, frame),
            Kind::Field(record, name) => {
                crate::formula::value::lists::field(&self.roll(record, frame)?, name).cloned().at(span)
            }
            Kind::Record(..)
            | Kind::Replace(..)
            | Kind::Comprehension(_)
            | Kind::Loop(_)
            | Kind::Approx(_)
            | Kind::ByVersion(..)
            | Kind::InVersion(..) => Err(Diagnostic::error(span, "this cannot be rolled yet")),
            Kind::Broken => Err(Diagnostic::error(span, "this has a mistake, so it cannot be rolled")),
        }
    }

    fn roll_all(&mut self, nodes: &[Node], frame: &mut [Value]) -> Result<Vec<Value>, Diagnostic> {
        nodes.iter().map(|node| self.roll(node, frame)).collect()
    }

    fn holds(&mut self, condition: &Node, frame: &mut [Value]) -> Result<bool, Diagnostic> {
        operand::truth(&self.roll(condition, frame)?).at(condition.span)
    }

    fn chain(&mut self, first: &Node, rest: &[(Operator, Node)], frame: &mut [Value]) -> Rolled {
        let mut left = self.roll(first, frame)?;
        for (operator, next) in rest {
            let span = first.span.to(next.span);
            left = match operator {
                Operator::And => Value::Bool(operand::truth(&left).at(span)? && self.holds(next, frame)?),
                Operator::Or => Value::Bool(operand::truth(&left).at(span)? || self.holds(next, frame)?),
                _ => arithmetic::binary(*operator, &left, &self.roll(next, frame)?, &mut self.budget).at(span)?,
            };
        }
        Ok(left)
    }

    fn call(&mut self, id: DefId, arguments: &[Option<Node>], frame: &mut [Value]) -> Rolled {
        let definition = self.program.definition(id);
        let mut values = Vec::with_capacity(definition.body.slots);
        for (argument, parameter) in arguments.iter().zip(&definition.parameters) {
            values.push(match (argument, &parameter.default) {
                (Some(node), _) => self.roll(node, frame)?,
                (None, Some(default)) => self.roll_in_frame(&default.root, default.slots, Vec::new())?,
                (None, None) => Value::Int(0),
            });
        }
        self.roll_in_frame(&definition.body.root, definition.body.slots, values)
    }

    fn ask(&mut self, query: Query, source: &Node, rest: &[Value], frame: &[Value]) -> Rolled {
        let key = (source.span, query as u8, [frame, rest].concat());
        self.budget.spend_each(key.2.len(), 20).at(source.span)?;
        if let Some(known) = self.answers.get(&key) {
            return Ok(known.clone());
        }
        let answer = self.oracle.query_node(query, source, frame, rest)?;
        self.answers.insert(key, answer.clone());
        Ok(answer)
    }

    fn add(&mut self, total: Option<Value>, term: &Value) -> Result<Value, EvalError> {
        match total {
            Some(total) => arithmetic::binary(Operator::Add, &total, term, &mut self.budget),
            None => arithmetic::convert(term, operand::numeric(term)?),
        }
    }

    fn int(&mut self, (low, high): (i64, i64)) -> i64 {
        self.rng.random_range(low..=high)
    }

    fn draw(&mut self, draw: Draw, values: &[Value]) -> Result<Value, EvalError> {
        Ok(match draw {
            Draw::Rand => Value::Int(self.int(operand::rand_range(&values[0])?)),
            Draw::Between => Value::Int(self.int(operand::between_range(&values[0], &values[1])?)),
            Draw::OneIn => Value::Bool(self.int(operand::rand_range(&values[0])?) == 0),
            Draw::Chance => Value::Bool(self.rng.random_bool(operand::chance(&values[0])?.to_f64().value())),
            Draw::Uniform | Draw::Parse | Draw::Deal => return Err(EvalError::new("this cannot be rolled yet")),
            Draw::Dice => {
                let (count, sides) = operand::dice(&values[0], &values[1])?;
                self.budget.spend(count.saturating_mul(5))?;
                let sum = (0..count).try_fold(0i64, |sum, _| sum.checked_add(self.int((1, sides as i64))));
                Value::Int(sum.ok_or_else(arithmetic::overflow)?)
            }
        })
    }

    fn pick(&mut self, weights: &[Value]) -> Result<usize, EvalError> {
        let weights = weights.iter().map(operand::double).collect::<Result<Vec<_>, _>>()?;
        let last = weights.iter().rposition(|&weight| weight > 0.0).ok_or_else(operand::no_weight)?;
        let mut left = self.rng.random::<f64>() * weights.iter().sum::<f64>();
        let landed = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        Ok(landed.unwrap_or(last))
    }

    fn redraw(&mut self, redraw: Redraw, source: &Node, values: &[Value], span: Span, frame: &mut [Value]) -> Rolled {
        let count = operand::count(&values[values.len() - 1]).at(span)?;
        let mut total = None;
        match redraw {
            Redraw::Repeat => {
                for _ in 0..count {
                    let drawn = self.roll(source, frame)?;
                    total = Some(self.add(total, &drawn).at(span)?);
                }
            }
            Redraw::Explode => {
                let top = self.ask(Query::Highest, source, &[], frame)?;
                for _ in 0..=count {
                    let drawn = self.roll(source, frame)?;
                    total = Some(self.add(total, &drawn).at(span)?);
                    if drawn.cmp_size(&top).is_lt() {
                        break;
                    }
                }
            }
            Redraw::Tries if operand::is_goal(&values[0]).at(span)? => {
                for tried in 1..=count {
                    let drawn = self.roll(source, frame)?;
                    let sum = self.add(total, &drawn).at(span)?;
                    if tried == count || arithmetic::compare(&sum, &values[0]).at(span)?.is_ge() {
                        return Ok(Value::Int(tried as i64));
                    }
                    total = Some(sum);
                }
            }
            Redraw::Tries => {}
            Redraw::Pool => return Err(Diagnostic::error(span, "this cannot be rolled yet")),
            _ if count > MAX_KEPT_DRAWS => return Err(Diagnostic::error(span, "these are too many draws to roll")),
            Redraw::Best | Redraw::Worst | Redraw::KeepHighest | Redraw::KeepLowest => {
                let mut drawn = (0..count).map(|_| self.roll(source, frame)).collect::<Result<Vec<_>, _>>()?;
                drawn.sort();
                if matches!(redraw, Redraw::Best | Redraw::KeepHighest) {
                    drawn.reverse();
                }
                if matches!(redraw, Redraw::Best | Redraw::Worst) {
                    return drawn.into_iter().next().ok_or_else(|| Diagnostic::error(span, "there is no draw to take"));
                }
                for (_, kept) in (0..operand::count(&values[0]).at(span)?).zip(&drawn) {
                    total = Some(self.add(total, kept).at(span)?);
                }
            }
        }
        Ok(total.unwrap_or(Value::Int(0)))
    }
}
