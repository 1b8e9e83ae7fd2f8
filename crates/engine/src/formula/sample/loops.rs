//! Rolls what goes round: loops and comprehensions.

use rand::RngExt;

use super::rolled::Rolled;
use super::sampler::{Roll, Sampler};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::cost::sampler as cost;
use crate::formula::resolve::tree::{Clause, Comprehension, Fold, Loop, LoopForm, Node, Source};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::container::{MAX_ITEMS, too_large};
use crate::formula::value::domain::Progression;
use crate::formula::value::error::At;
use crate::formula::value::{Value, lists, operand};

/// What a comprehension has gathered.
#[derive(Default)]
struct Gathered {
    result: Option<Rolled>,
    list: Vec<Value>,
    /// Of the branches of a `pick` so far.
    weight: f64,
    /// `any` and `all` stop early.
    is_decided: bool,
}

impl Sampler<'_> {
    pub(super) fn run_loop(&mut self, inner: &Loop, frame: &mut [Rolled]) -> Roll {
        let count = inner.count.as_ref().map(|count| operand::count(self.roll(count, frame)?.value()).at(count.span));
        let count = count.transpose()?;
        let (slot, mut steps) = (inner.variable.slot, 0);
        frame[slot] = self.roll(&inner.start, frame)?;
        while count != Some(steps) && !inner.done.as_ref().map_or(Ok(false), |done| self.holds(done, frame))? {
            frame[slot] = self.roll(&inner.next, frame)?;
            steps += 1;
        }
        Ok(if inner.form == LoopForm::Steps { Rolled::Plain(Value::Int(steps as i64)) } else { frame[slot].clone() })
    }

    pub(super) fn comprehension(&mut self, whole: &Comprehension, span: Span, frame: &mut [Rolled]) -> Roll {
        let mut tally = Gathered::default();
        self.through(whole, &whole.clauses, &mut tally, frame)?;
        let of_nothing = match whole.fold {
            Fold::List => Some(lists::make(tally.list, &mut self.budget).at(span)?),
            Fold::Count | Fold::Sum => Some(Value::Int(0)),
            Fold::Product => Some(Value::Int(1)),
            Fold::Any => Some(Value::Bool(tally.is_decided)),
            Fold::All => Some(Value::Bool(!tally.is_decided)),
            Fold::Min | Fold::Max | Fold::Pick => None,
        };
        tally
            .result
            .or(of_nothing.map(Rolled::Plain))
            .ok_or_else(|| Diagnostic::error(span, "there is no item to take"))
    }

    fn through(
        &mut self,
        whole: &Comprehension,
        clauses: &[Clause],
        tally: &mut Gathered,
        frame: &mut [Rolled],
    ) -> Result<(), Diagnostic> {
        let (variable, source, rest) = match clauses.split_first() {
            None => return self.take(whole.fold, &whole.items, tally, frame),
            Some((Clause::If(condition), rest)) => {
                return if self.holds(condition, frame)? { self.through(whole, rest, tally, frame) } else { Ok(()) };
            }
            Some((Clause::For(variable, source), rest)) => (variable, source, rest),
        };
        let (list, range);
        let values: &mut dyn Iterator<Item = Value> = match source {
            // Every row is tried, so the exact evaluator's index of a table is checked too.
            Source::Items { items, lookup: _ } => {
                list = self.roll(items, frame)?.into_value();
                &mut lists::items(&list).at(items.span)?.iter().cloned()
            }
            Source::Range(nodes) => {
                let ends = self.values(nodes, frame)?;
                range = Progression::new(&ends[0], &ends[1], ends.get(2)).at(nodes[0].span)?;
                &mut (0..range.count()).map(|at| range.nth(at))
            }
        };
        while let Some(value) = values.next().filter(|_| !tally.is_decided) {
            self.budget.spend(cost::NODE).at(whole.items[0].span)?;
            frame[variable.slot] = Rolled::Plain(value);
            self.through(whole, rest, tally, frame)?;
        }
        Ok(())
    }

    fn take(
        &mut self,
        fold: Fold,
        items: &[Node],
        tally: &mut Gathered,
        frame: &mut [Rolled],
    ) -> Result<(), Diagnostic> {
        for (position, node) in items.iter().enumerate() {
            let (operator, item) = match fold {
                Fold::Count => (Operator::Add, Rolled::Plain(Value::Int(1))),
                Fold::Sum => (Operator::Add, self.roll(node, frame)?),
                Fold::Product => (Operator::Multiply, self.roll(node, frame)?),
                Fold::Min => (Operator::Min, self.roll(node, frame)?),
                Fold::Max => (Operator::Max, self.roll(node, frame)?),
                Fold::List if tally.list.len() >= MAX_ITEMS => return Err(too_large().at(node.span)),
                Fold::List => {
                    tally.list.push(self.roll(node, frame)?.into_value());
                    continue;
                }
                Fold::Any | Fold::All => {
                    tally.is_decided = tally.is_decided || self.holds(node, frame)? == (fold == Fold::Any);
                    continue;
                }
                // Each branch takes the place of the one before with its share of the weight so far.
                Fold::Pick => {
                    let weight = operand::double(self.roll(node, frame)?.value()).at(node.span)?;
                    tally.weight += weight;
                    if self.rng.random::<f64>() * tally.weight < weight {
                        tally.result = Some(self.roll(&items[position + 1], frame)?);
                    }
                    return Ok(());
                }
            };
            tally.result = Some(item.onto(tally.result.take(), operator, &mut self.budget).at(node.span)?);
        }
        Ok(())
    }
}
