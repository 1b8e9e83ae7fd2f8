//! Walks every path of a formula with plain fractions. `None` is an error on some path.

mod draws;
mod loops;
mod queries;

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::distribution::Budget;
use crate::formula::resolve::tree::{Binding, Kind, LoopForm, Node, Query};
use crate::formula::value::arithmetic::{Operator, binary, convert};
use crate::formula::value::{functions, lists, operand};
use crate::formula::{Program, Value};

/// Stands for this count and every higher one. The generated programs tell only lower ones apart.
const ENDLESS: i64 = 6;

pub(super) type Paths<T = Value> = BTreeMap<T, RBig>;

fn constant<T: Ord>(outcome: T) -> Option<Paths<T>> {
    Some(Paths::from([(outcome, RBig::ONE)]))
}

fn then<T, U: Ord>(paths: &Paths<T>, mut next: impl FnMut(&T) -> Option<Paths<U>>) -> Option<Paths<U>> {
    let mut all = Paths::new();
    for (outcome, chance) in paths {
        for (result, share) in next(outcome)? {
            *all.entry(result).or_default() += chance * share;
        }
    }
    Some(all)
}

fn normalised<T: Ord>(weights: impl IntoIterator<Item = (T, RBig)>) -> Option<Paths<T>> {
    let weights: Vec<_> = weights.into_iter().filter(|(_, weight)| !weight.is_zero()).collect();
    let total = weights.iter().fold(RBig::ZERO, |total, (_, weight)| total + weight);
    (!weights.is_empty()).then(|| weights.into_iter().map(|(outcome, weight)| (outcome, weight / &total)).collect())
}

fn uniform((low, high): (i64, i64)) -> Option<Paths> {
    normalised((low..=high).map(|int| (Value::Int(int), RBig::ONE)))
}

/// One outcome of each, in every way.
fn tuples(parts: impl IntoIterator<Item = Option<Paths>>) -> Option<Paths<Vec<Value>>> {
    parts.into_iter().try_fold(constant(Vec::new())?, |so_far, part| {
        let part = part?;
        then(&so_far, |front| then(&part, |last| constant([front.clone(), vec![last.clone()]].concat())))
    })
}

fn operate(operator: Operator, left: &Value, right: &Value) -> Option<Value> {
    binary(operator, left, right, &mut Budget::new(u64::MAX)).ok()
}

fn total(terms: &[Value]) -> Option<Value> {
    let Some((first, rest)) = terms.split_first() else { return Some(Value::Int(0)) };
    rest.iter().try_fold(convert(first, first.numeric()?).ok()?, |sum, term| operate(Operator::Add, &sum, term))
}

/// What a node is evaluated in.
#[derive(Clone)]
pub(super) struct Scope<'p> {
    program: &'p Program,
    versions: Vec<usize>,
    frame: Vec<Value>,
}

impl<'p> Scope<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        Self { program, versions: program.versions().iter().map(|game| game.default).collect(), frame: Vec::new() }
    }

    fn with(&self, slot: usize, value: &Value) -> Self {
        let mut frame = self.frame.clone();
        frame.resize(frame.len().max(slot + 1), Value::Int(0));
        frame[slot] = value.clone();
        Self { frame, ..self.clone() }
    }

    fn all(&self, nodes: &[Node]) -> Option<Paths<Vec<Value>>> {
        tuples(nodes.iter().map(|node| self.paths(node)))
    }

    fn truth(&self, node: &Node) -> Option<Paths<bool>> {
        then(&self.paths(node)?, |value| constant(value.truth()?))
    }

    pub(super) fn paths(&self, node: &Node) -> Option<Paths> {
        let walk = |node| self.paths(node);
        let budget = || Budget::new(u64::MAX);
        match &node.kind {
            Kind::Constant(value) => constant(value.clone()),
            Kind::Local(slot) => constant(self.frame[*slot].clone()),
            Kind::Chain(first, rest) => rest.iter().try_fold(walk(first)?, |left, (operator, right)| {
                then(&left, |left| match operator {
                    Operator::And if !left.truth()? => constant(Value::Bool(false)),
                    Operator::Or if left.truth()? => constant(Value::Bool(true)),
                    Operator::And | Operator::Or => then(&self.truth(right)?, |&holds| constant(Value::Bool(holds))),
                    _ => then(&walk(right)?, |right| constant(operate(*operator, left, right)?)),
                })
            }),
            Kind::If(arms, otherwise) => self.choose(arms, otherwise),
            Kind::Let(bindings, body) => self.bind(bindings, body),
            Kind::Call(id, arguments) => {
                let definition = self.program.definition(*id);
                let arguments = arguments.iter().zip(&definition.parameters).map(|(argument, parameter)| {
                    self.paths(argument.as_ref().or(parameter.default.as_ref().map(|default| &default.root))?)
                });
                then(&tuples(arguments)?, |frame| {
                    Self { frame: frame.clone(), ..self.clone() }.paths(&definition.body.root)
                })
            }
            Kind::Apply(function, operands) => {
                then(&self.all(operands)?, |values| constant(functions::apply(*function, values, &mut budget()).ok()?))
            }
            Kind::Field(record, name) => {
                then(&walk(record)?, |record| constant(lists::field(record, name).ok()?.clone()))
            }
            Kind::Record(shape, fields) => {
                then(&self.all(fields)?, |values| constant(Value::record(shape, values.iter().cloned()).ok()?))
            }
            Kind::Replace(names, operands) => {
                then(&self.all(operands)?, |values| constant(lists::replace(names, values, &mut budget()).ok()?))
            }
            Kind::Draw(draw, operands) => then(&self.all(operands)?, |values| draws::drawn(*draw, values)),
            Kind::Redraw(redraw, source, operands) => {
                then(&self.all(operands)?, |values| draws::redrawn(*redraw, walk(source), values))
            }
            Kind::Query(query, source, operands) => {
                if let (Query::Mean, Kind::Loop(inner)) = (query, &source.kind)
                    && inner.form == LoopForm::Steps
                {
                    return self.mean_cost(inner);
                }
                let source = walk(source)?;
                then(&self.all(operands)?, |values| constant(queries::answer(*query, &source, values)?))
            }
            Kind::Pick { weights, branches } => {
                then(&self.all(weights)?, |weights| then(&by_weight(weights.iter())?, |&at| walk(&branches[at])))
            }
            Kind::Given { variable, source, condition } => {
                let joint = then(&walk(source)?, |value| {
                    then(&self.with(variable.slot, value).truth(condition)?, |&holds| constant((value.clone(), holds)))
                })?;
                normalised(
                    joint.into_iter().filter(|((_, holds), _)| *holds).map(|((value, _), chance)| (value, chance)),
                )
            }
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
            Kind::Loop(inner) => self.run_loop(inner),
            Kind::Approx(inner) | Kind::Watched(_, inner) | Kind::Remembered(_, inner) => walk(inner),
            Kind::ByVersion(game, nodes) => walk(&nodes[self.versions[*game]]),
            // The generated programs have one game.
            Kind::InVersion(version, inner) => then(&walk(version)?, |place| {
                Self { versions: vec![place.int()? as usize], ..self.clone() }.paths(inner)
            }),
            Kind::Broken => None,
        }
    }

    fn choose(&self, arms: &[(Node, Node)], otherwise: &Node) -> Option<Paths> {
        let Some(((condition, taken), rest)) = arms.split_first() else { return self.paths(otherwise) };
        then(&self.truth(condition)?, |&holds| if holds { self.paths(taken) } else { self.choose(rest, otherwise) })
    }

    fn bind(&self, bindings: &[Binding], body: &Node) -> Option<Paths> {
        let Some((first, rest)) = bindings.split_first() else { return self.paths(body) };
        then(&self.paths(&first.value)?, |value| self.with(first.variable.slot, value).bind(rest, body))
    }
}

/// The place of one of some weights.
fn by_weight<'a>(weights: impl Iterator<Item = &'a Value>) -> Option<Paths<usize>> {
    normalised(weights.map(|weight| operand::weight(weight).ok()).collect::<Option<Vec<_>>>()?.into_iter().enumerate())
}
