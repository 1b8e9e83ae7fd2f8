//! What each kind of node does. This file has the simple kinds, and hands the others to the files beside it.

mod bindings;
pub(super) mod calls;
mod choices;
mod comprehensions;
pub(super) mod name_uses;
pub(super) mod named;
mod parameters;
mod records;
pub(super) mod remainders;
mod remembered;
mod traps;
pub(super) mod world;

use smallvec::{SmallVec, smallvec};

pub(super) use self::bindings::LetRun;
use self::name_uses::Branches;
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::cost::evaluator as cost;
use crate::formula::Value;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds, Stop, endless};
use crate::formula::resolve::tree::{Draw, Kind, Node, Query, Redraw};
use crate::formula::value::arithmetic::{Operator, on_ints};
use crate::formula::value::functions::Function;
use crate::formula::value::{lists, operand};

type Operands = SmallVec<[Odds; 4]>;

impl Evaluator<'_> {
    #[inline(always)]
    pub(crate) fn node(&mut self, node: &Node) -> Evaluated {
        if let Kind::Constant(value) = &node.kind {
            Ok(Odds::Constant(value.clone()))
        } else if !self.names.is_empty() {
            self.node_among_names(node)
        } else if let Kind::Local(slot) = node.kind {
            Ok(self.stack[self.base + slot].clone())
        } else {
            self.dispatch(node)
        }
    }

    pub(crate) fn dispatch(&mut self, node: &Node) -> Evaluated {
        let span = node.span;
        self.store.budget.spend(cost::NODE).at(span)?;
        match &node.kind {
            Kind::Chain(first, rest) => self.chain(first, rest),
            Kind::If(arms, otherwise) => self.choose(arms, otherwise, span),
            Kind::Let(bindings, body) => self.bind_from(&LetRun { bindings, body, span }, 0, None),
            Kind::Call(id, arguments) => self.call(*id, arguments, span),
            Kind::Apply(function, operands) => self.apply(*function, operands, span),
            Kind::Draw(draw, operands) => self.draw(*draw, operands, span),
            Kind::Redraw(redraw, source, operands) => self.redraw(*redraw, source, operands, span),
            Kind::Query(query, source, operands) => self.ask(*query, source, operands, span),
            Kind::Pick { weights, branches } => self.pick(weights, branches, span),
            Kind::Given { variable, source, condition } => self.given(variable, source, condition, span),
            Kind::Field(record, name) => self.field(record, name, span),
            Kind::Record(shape, fields) => self.record(shape, fields, span),
            Kind::Replace(names, operands) => self.replace(names, operands, span),
            Kind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            Kind::Loop(inner) => self.run_loop(inner, span),
            Kind::Approx(inner) => {
                self.store.approximate();
                self.node(inner)
            }
            Kind::ByVersion(game, nodes) => self.by_version(*game, nodes),
            Kind::InVersion(version, inside) => self.in_version(version, inside, span),
            Kind::Watched(trap, inner) => self.watched(*trap, inner),
            Kind::Remembered(part, inner) => self.part(part, inner),
            Kind::Constant(value) => Ok(Odds::Constant(value.clone())),
            Kind::Local(slot) => {
                self.names.count_read(&self.stack[self.base + slot]);
                Ok(self.stack[self.base + slot].clone())
            }
            Kind::Broken => Err(Diagnostic::error(span, "this has a mistake, so it has no value").into()),
        }
    }

    /// One operator between plain ints is the commonest node, and needs nothing of distributions.
    #[inline]
    fn int_leaf(&self, node: &Node) -> Option<i64> {
        let value =
            if let Kind::Local(slot) = node.kind { self.stack[self.base + slot].constant() } else { node.constant() };
        if let Some(&Value::Int(int)) = value { Some(int) } else { None }
    }

    fn chain(&mut self, first: &Node, rest: &[(Operator, Node)]) -> Evaluated {
        self.store.budget.spend_each(rest.len(), cost::NODE).at(first.span)?;
        if let [(operator, second)] = rest
            && let (Some(a), Some(b)) = (self.int_leaf(first), self.int_leaf(second))
            && let Some(value) = on_ints(*operator, a, b)
        {
            return Ok(Odds::Constant(value));
        }
        let mut left = self.node(first)?;
        for (position, (operator, next)) in rest.iter().enumerate() {
            let span = first.span.to(next.span);
            left = if matches!(operator, Operator::And | Operator::Or) {
                self.logic(*operator, &left, next, span)?
            } else {
                let right = self.node(next)?;
                let are_ints =
                    matches!((&left, &right), (Odds::Constant(Value::Int(_)), Odds::Constant(Value::Int(_))));
                if !are_ints && operator.is_comparison() {
                    let sides = [((position == 0).then_some(first), &left), (Some(next), &right)];
                    self.check_comparison(*operator, sides, span)?;
                }
                self.binary(*operator, left, right, span)?
            };
        }
        Ok(left)
    }

    #[inline]
    pub(crate) fn binary(&mut self, operator: Operator, left: Odds, right: Odds, span: Span) -> Evaluated {
        if !self.names.is_empty()
            && let Some(result) = self.named_binary(operator, [&left, &right], span)?
        {
            Ok(result)
        } else if let (Odds::Deferred(deferred), Odds::Constant(_)) = (&left, &right)
            && let Some(count) = deferred.as_count().filter(|_| operator.is_comparison())
        {
            endless::with_numbers(&mut self.store, operator, count, &right).at(span)
        } else {
            self.store.binary(operator, left, right).at(span)
        }
    }

    fn truth(&mut self, odds: &Odds, span: Span) -> Evaluated {
        if self.names.follows(odds) {
            self.binary(Operator::Unequal, odds.clone(), Odds::ZERO, span)
        } else {
            self.store.truth(odds).at(span)
        }
    }

    fn logic(&mut self, operator: Operator, left: &Odds, right: &Node, span: Span) -> Evaluated {
        let settled = if operator == Operator::And { Odds::FALSE } else { Odds::TRUE };
        let left = self.truth(left, span)?;
        if left == settled {
            return Ok(left);
        }
        let right = self.condition(right)?;
        if !left.is_random() {
            Ok(right)
        } else if operator == Operator::And {
            self.store.branch(left, right, settled).at(span)
        } else {
            self.store.branch(left, settled, right).at(span)
        }
    }

    #[inline]
    pub(crate) fn condition(&mut self, node: &Node) -> Evaluated {
        let odds = self.node(node)?;
        if let Odds::Constant(Value::Bool(_)) = odds { Ok(odds) } else { self.truth(&odds, node.span) }
    }

    fn choose(&mut self, arms: &[(Node, Node)], otherwise: &Node, span: Span) -> Evaluated {
        let (mut by_chance, mut results) = (Vec::new(), Vec::new());
        let (mut last, mut branches) = (otherwise, Branches::default());
        for (condition, then) in arms {
            self.store.budget.spend(cost::NODE).at(span)?;
            let holds = self.condition(condition)?;
            if holds.is_random() {
                by_chance.push(holds);
                results.push(self.in_branch(&mut branches, |this| this.node(then))?);
            } else if holds == Odds::TRUE {
                last = then;
                break;
            }
        }
        if by_chance.is_empty() {
            return self.node(last);
        }
        results.push(self.in_branch(&mut branches, |this| this.node(last))?);
        self.join_choice((branches, &results), span, move |store, results| {
            let mut arms = by_chance.iter().zip(results).rev();
            let last = results[by_chance.len()].clone();
            arms.try_fold(last, |otherwise, (condition, then)| store.branch(condition.clone(), then.clone(), otherwise))
        })
    }

    #[inline]
    fn extend(&mut self, key: &mut Operands, operands: &[Node]) -> Result<(), Stop> {
        for operand in operands {
            key.push(self.node(operand)?);
        }
        Ok(())
    }

    #[inline(never)]
    fn apply(&mut self, function: Function, operands: &[Node], span: Span) -> Evaluated {
        match (function, operands) {
            (Function::Not, [operand]) => {
                let holds = self.condition(operand)?;
                if let Odds::Constant(Value::Bool(truth)) = holds {
                    return Ok(Odds::Constant(Value::Bool(!truth)));
                }
                self.store.branch(holds, Odds::FALSE, Odds::TRUE).at(span)
            }
            (Function::Index, [Node { kind: Kind::Apply(Function::List, items), .. }, index]) => {
                // The items that are passed over need not be drawn together.
                let mut drawn = Operands::new();
                self.store.budget.spend_each(items.len(), cost::NODE).at(span)?;
                self.extend(&mut drawn, items)?;
                let index = self.node(index)?;
                self.store.each(&[index], |_, at| Ok(drawn[lists::position(&at[0], drawn.len())?].clone())).at(span)
            }
            _ => {
                let (nodes, operands) = (operands, self.all(operands)?);
                if let [wanted, Odds::Constant(Value::List(list))] = &operands[..]
                    && function.name() == "in"
                {
                    self.check_column((Some(&nodes[0]), wanted), list.items(), span)?;
                }
                self.apply_to(function, operands, span)
            }
        }
    }

    #[inline]
    fn apply_to(&mut self, function: Function, operands: Operands, span: Span) -> Evaluated {
        if operands.first().is_some_and(|first| first.is_endless() || self.names.follows(first)) {
            return self.apply_to_unlisted(function, operands, span);
        }
        self.store.apply(function, &operands).at(span)
    }

    /// What only scales, bounds or compares goes as the operators do, which follow a name.
    #[cold]
    fn apply_to_unlisted(&mut self, function: Function, mut operands: Operands, span: Span) -> Evaluated {
        let first = operands[0].clone();
        let int = |int| Odds::Constant(Value::Int(int));
        let has_numbers = operands[1..].iter().all(Odds::can_list);
        let mut to_branch = |this: &mut Self, branch| {
            this.apply_to(function, [branch].into_iter().chain(operands[1..].iter().cloned()).collect(), span)
        };
        if has_numbers && let Some(result) = self.in_each_branch(&first, span, &mut to_branch) {
            return result;
        }
        match function.name() {
            "ratio" if has_numbers && endless::has_no_floats(&mut self.store, &first).at(span)? => {
                operands[0] = int(1);
                let factor = self.store.apply(function, &operands).at(span)?;
                return self.binary(Operator::Multiply, first, factor, span);
            }
            "-" => return self.binary(Operator::Multiply, first, int(-1), span),
            "abs" if self.names.has(&first) => {
                let is_negative = self.compare_aside(Operator::Less, &first, span)?;
                return self.binary(Operator::Multiply, first, int(if is_negative { -1 } else { 1 }), span);
            }
            "clamp" if has_numbers => {
                operands[0] = Odds::ZERO;
                // For the error where the ends are out of order.
                self.store.apply(function, &operands).at(span)?;
                let lowered = self.binary(Operator::Min, first, operands[2].clone(), span)?;
                return self.binary(Operator::Max, lowered, operands[1].clone(), span);
            }
            "in" | "in a..b" => {
                for limit in [Operator::Min, Operator::Max] {
                    if operands[0].is_endless() {
                        let beyond = endless::beyond_all(&mut self.store, limit, &operands[1..]).at(span)?;
                        operands[0] = self.binary(limit, operands[0].clone(), beyond, span)?;
                    }
                }
            }
            _ => {}
        }
        let result = self.store.apply(function, &operands).at(span)?;
        if function.is_rounding() || function == Function::Int {
            self.note_rounding(function, &first, &result, span)?;
        }
        Ok(result)
    }

    #[inline(never)]
    fn draw(&mut self, draw: Draw, operands: &[Node], span: Span) -> Evaluated {
        let first = self.node(&operands[0])?;
        if let (Draw::Rand, Odds::Constant(size)) = (draw, &first) {
            return operand::rand_range(size).map(Odds::uniform).at(span);
        }
        match operands.get(1) {
            Some(second) => {
                let second = self.node(second)?;
                self.store.draw(draw, &[first, second]).at(span)
            }
            None => self.store.draw(draw, &[first]).at(span),
        }
    }

    #[inline(never)]
    fn redraw(&mut self, redraw: Redraw, source: &Node, operands: &[Node], span: Span) -> Evaluated {
        let mut key = smallvec![Odds::ZERO];
        self.extend(&mut key, operands)?;
        if self.store.is_drawn(redraw, &key[1..]).at(span)? {
            key[0] = self.node(source)?;
        }
        self.store.redraw(redraw, &key).at(span)
    }

    #[inline(never)]
    fn ask(&mut self, query: Query, source: &Node, operands: &[Node], span: Span) -> Evaluated {
        let mut key = smallvec![self.node(source)?];
        self.extend(&mut key, operands)?;
        if let Odds::Deferred(deferred) = &key[0]
            && query == Query::Mean
            && let Some(mean) = deferred.mean(&mut self.store).at(span)?
        {
            return Ok(Odds::Constant(mean));
        }
        let answer = self.store.query(query, &key).at(span)?;
        let is_tiny = matches!(&answer, Odds::Constant(Value::Chance(chance)) if self.store.is_tiny(chance));
        if query == Query::Chance && is_tiny { Err(Stop::TinyChance(span)) } else { Ok(answer) }
    }

    #[inline(never)]
    fn pick(&mut self, weights: &[Node], branches: &[Node], span: Span) -> Evaluated {
        let mut drawn = Operands::new();
        self.extend(&mut drawn, weights)?;
        let (mut results, mut taken) = (Vec::new(), Branches::default());
        for ((odds, weight), branch) in drawn.iter().zip(weights).zip(branches) {
            let is_needed = self.may_be_picked(odds, weight.span)?;
            results
                .push(self.in_branch(&mut taken, |this| if is_needed { this.node(branch) } else { Ok(Odds::ZERO) })?);
        }
        self.join_choice((taken, &results), span, move |store, results| {
            store.each(&drawn, |store, weights| store.pick(weights.iter().zip(results)))
        })
    }
}
