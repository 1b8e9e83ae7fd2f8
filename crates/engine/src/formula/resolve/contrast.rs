//! Whether some code does anything else in one version of its game than in another.

use super::definition::{Definition, Expression};
use super::program::Program;
use super::tree::{DefId, Kind, Node, Part};
use crate::distribution::Budget;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::{Value, functions};

/// What two versions make of a formula's or an expression's own code. A table that has versions is no difference.
#[derive(Default)]
pub struct Contrast {
    /// Whether other code is left once each test of the version, such as `since("2.0")`, has its answer.
    pub differs: bool,
    /// Whether it reads the version in a way that only running it can judge, as in `since(item.added)`.
    pub may_differ: bool,
    /// The formulas that it can call in either version.
    pub calls: Vec<DefId>,
}

/// A game's place in `Program::versions`, and the places of two of its versions.
#[derive(Clone, Copy)]
pub struct VersionPair {
    pub game: usize,
    pub versions: [usize; 2],
}

impl Program {
    pub fn contrast_of_formula(&self, definition: &Definition, pair: VersionPair) -> Contrast {
        let mut contrast = Contrast::default();
        for parameter in &definition.parameters {
            parameter.default.iter().for_each(|default| contrast.add(&default.root, pair));
            parameter.domain.iter().for_each(|domain| _ = domain.form.map(|part| contrast.add(&part.root, pair)));
        }
        contrast.add(&definition.body.root, pair);
        contrast
    }

    pub fn contrast_of_expression(&self, expression: &Expression, pair: VersionPair) -> Contrast {
        let mut contrast = Contrast::default();
        contrast.add(&expression.body.root, pair);
        contrast
    }
}

impl Contrast {
    fn add(&mut self, root: &Node, pair: VersionPair) {
        let [old, new] = pair.versions.map(|version| {
            let mut left = root.clone();
            answer_tests(&mut left, pair.game, version);
            self.add_reads(&left, pair);
            Part::of(&left).fingerprint
        });
        self.differs |= old != new;
    }

    fn add_reads(&mut self, node: &Node, pair: VersionPair) {
        if let [Some(old), Some(new)] = pair.versions.map(|version| known(node, pair.game, version)) {
            self.may_differ |= !matches!(new, Value::Table(_)) && old != new;
        } else if let Kind::InVersion(version, _) = &node.kind {
            self.add_reads(version, pair);
        } else {
            if let Kind::Call(id, _) = node.kind {
                self.calls.extend((!self.calls.contains(&id)).then_some(id));
            }
            node.children().into_iter().for_each(|(child, _)| self.add_reads(child, pair));
        }
    }
}

/// Leaves the code that one version can reach.
fn answer_tests(node: &mut Node, game: usize, version: usize) {
    if let Some(answer @ Value::Bool(_)) = known(node, game, version) {
        node.kind = Kind::Constant(answer);
        return;
    }
    // What `in_version` computes does not depend on the version around it.
    let open = if matches!(node.kind, Kind::InVersion(..)) { 1 } else { usize::MAX };
    node.children_mut().into_iter().take(open).for_each(|(child, _)| answer_tests(child, game, version));
    if let Kind::Remembered(_, inner) | Kind::Watched(_, inner) = &mut node.kind {
        *node = inner.take();
    } else if let Kind::If(arms, otherwise) = &mut node.kind {
        let answer = |(condition, _): &(Node, Node)| condition.constant()?.truth();
        if let Some(taken) = arms.iter().position(|arm| answer(arm) == Some(true)) {
            **otherwise = arms[taken].1.take();
            arms.truncate(taken);
        }
        arms.retain(|arm| answer(arm).is_none());
        if arms.is_empty() {
            *node = otherwise.take();
        }
    }
}

/// The value of a node that the version alone decides. Nothing is read from a table.
fn known(node: &Node, game: usize, version: usize) -> Option<Value> {
    let of = |node| known(node, game, version);
    if let Kind::ByVersion(own, nodes) = &node.kind {
        of(nodes.get(version).filter(|_| *own == game)?)
    } else if let Kind::Watched(_, inner) = &node.kind {
        of(inner)
    } else if let Kind::Apply(function, operands) = &node.kind {
        let plain = |operand| of(operand).filter(|value| !matches!(value, Value::Table(_)));
        functions::apply(*function, &operands.iter().map(plain).collect::<Option<Vec<_>>>()?, &mut Budget::default())
            .ok()
    } else if let Kind::Chain(first, rest) = &node.kind {
        rest.iter().fold(of(first), |left, (operator, right)| decided(*operator, [left, of(right)]).map(Value::Bool))
    } else {
        node.constant().cloned()
    }
}

fn decided(operator: Operator, [left, right]: [Option<Value>; 2]) -> Option<bool> {
    if matches!(operator, Operator::And | Operator::Or) {
        let (settled, truths) = (operator == Operator::Or, [left, right].map(|value| value?.truth()));
        if truths.contains(&Some(settled)) { Some(settled) } else { truths[0].and(truths[1]) }
    } else if operator == Operator::AtLeast {
        Some(left?.int()? >= right?.int()?)
    } else if matches!(operator, Operator::Equal | Operator::Unequal) {
        Some((left?.as_label()? == right?.as_label()?) == (operator == Operator::Equal))
    } else {
        None
    }
}
