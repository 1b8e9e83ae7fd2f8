//! Loops by elimination over all their states, and comprehensions by the list of all their items.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::{ENDLESS, Paths, Scope, by_weight, constant, operate, then, total};
use crate::formula::resolve::tree::{Clause, Comprehension, Fold, Loop, LoopForm, Source};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::domain::Progression;
use crate::formula::value::{Value, lists, operand};

/// Where a loop is: about to test a state, or ended in one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Start,
    At(Value),
    Ended(Value),
}

impl Scope<'_> {
    pub(super) fn run_loop(&self, inner: &Loop) -> Option<Paths> {
        let start = self.paths(&inner.start)?;
        match inner.form {
            LoopForm::Iterate => then(&self.paths(inner.count.as_ref()?)?, |count| {
                (0..operand::count(count).ok()?).try_fold(start.clone(), |states, _| {
                    then(&states, |state| self.with(inner.variable.slot, state).paths(&inner.next))
                })
            }),
            LoopForm::Until => then(&self.eliminate(inner)?.0, |place| match place {
                Place::Ended(state) => constant(state.clone()),
                Place::Start | Place::At(_) => None,
            }),
            LoopForm::Steps => {
                self.eliminate(inner)?;
                let start = then(&start, |state| constant((0, Place::At(state.clone()))))?;
                let after = (0..ENDLESS).try_fold(start, |places, _| {
                    then(&places, |(steps, place)| {
                        let Place::At(state) = place else { return constant((*steps, place.clone())) };
                        let count = |next: &Place| steps + i64::from(matches!(next, Place::At(_)));
                        then(&self.step(inner, state)?, |next| constant((count(next), next.clone())))
                    })
                })?;
                then(&after, |(steps, _)| constant(Value::Int(*steps)))
            }
            LoopForm::MeanCost => self.mean_cost(inner),
        }
    }

    /// Without a cost, a step costs 1.
    pub(super) fn mean_cost(&self, inner: &Loop) -> Option<Paths> {
        constant(Value::ratio(self.eliminate(inner)?.1))
    }

    fn step(&self, inner: &Loop, state: &Value) -> Option<Paths<Place>> {
        let scope = self.with(inner.variable.slot, state);
        then(&scope.truth(inner.done.as_ref()?)?, |&is_done| match is_done {
            true => constant(Place::Ended(state.clone())),
            false => then(&scope.paths(&inner.next)?, |next| constant(Place::At(next.clone()))),
        })
    }

    /// Where the loop ends, and its mean cost. Each state in turn is replaced by where it leads.
    fn eliminate(&self, inner: &Loop) -> Option<(Paths<Place>, RBig)> {
        let first = then(&self.paths(&inner.start)?, |state| constant(Place::At(state.clone())))?;
        let mut unseen: Vec<_> = first.keys().cloned().collect();
        let mut rows = BTreeMap::from([(Place::Start, (first, RBig::ZERO))]);
        while let Some(place) = unseen.pop() {
            let (Place::At(state), false) = (&place, rows.contains_key(&place)) else { continue };
            let moves = self.step(inner, state)?;
            let goes_on = RBig::ONE - moves.get(&Place::Ended(state.clone())).cloned().unwrap_or_default();
            let cost = match inner.cost.as_ref().filter(|_| !goes_on.is_zero()) {
                Some(cost) => {
                    let costs = self.with(inner.variable.slot, state).paths(cost)?;
                    costs.iter().try_fold(RBig::ZERO, |mean, (cost, chance)| Some(mean + cost.exact()? * chance))?
                }
                None => RBig::ONE,
            };
            unseen.extend(moves.keys().cloned());
            rows.insert(place, (moves, cost * goes_on));
        }
        loop {
            let (place, (mut moves, cost)) = rows.pop_last()?;
            if place == Place::Start {
                return Some((moves, cost));
            }
            let leaves =
                Some(RBig::ONE - moves.remove(&place).unwrap_or_default()).filter(|chance| !chance.is_zero())?;
            for (their_moves, their_cost) in rows.values_mut() {
                let Some(visits) = their_moves.remove(&place).map(|chance| chance / &leaves) else { continue };
                *their_cost += &visits * &cost;
                for (next, chance) in &moves {
                    *their_moves.entry(next.clone()).or_default() += &visits * chance;
                }
            }
        }
    }

    pub(super) fn comprehension(&self, whole: &Comprehension) -> Option<Paths> {
        then(&self.items(whole, &whole.clauses, &[])?, |items| {
            let fold = |operator| {
                let (first, rest) = items.split_first()?;
                rest.iter()
                    .try_fold(total(std::slice::from_ref(first))?, |so_far, item| operate(operator, &so_far, item))
            };
            constant(match whole.fold {
                Fold::List => Value::list(items.iter().cloned()).ok()?,
                Fold::Count => Value::Int(items.len() as i64),
                Fold::Sum => total(items)?,
                Fold::Product if items.is_empty() => Value::Int(1),
                Fold::Product => fold(Operator::Multiply)?,
                Fold::Min => fold(Operator::Min)?,
                Fold::Max => fold(Operator::Max)?,
                Fold::Any | Fold::All => Value::Bool(is_decided(whole.fold, items) == (whole.fold == Fold::Any)),
                Fold::Pick => {
                    return then(&by_weight(items.iter().step_by(2))?, |at| constant(items[2 * at + 1].clone()));
                }
            })
        })
    }

    /// The items that follow `before`, with those.
    fn items(&self, whole: &Comprehension, clauses: &[Clause], before: &[Value]) -> Option<Paths<Vec<Value>>> {
        let so_far = constant(before.to_vec())?;
        let (variable, source, rest) = match clauses.split_first() {
            _ if is_decided(whole.fold, before) => return Some(so_far),
            None => {
                return whole.items.iter().try_fold(so_far, |lists, node| {
                    then(&lists, |list| match is_decided(whole.fold, list) {
                        true => constant(list.clone()),
                        false => {
                            then(&self.paths(node)?, |item| constant([&list[..], std::slice::from_ref(item)].concat()))
                        }
                    })
                });
            }
            Some((Clause::If(condition), rest)) => {
                return then(&self.truth(condition)?, |&holds| {
                    if holds { self.items(whole, rest, before) } else { Some(so_far.clone()) }
                });
            }
            Some((Clause::For(variable, source), rest)) => (variable, source, rest),
        };
        let sources = match source {
            Source::Items { items, .. } => {
                then(&self.paths(items)?, |list| constant(lists::items(list).ok()?.to_vec()))?
            }
            Source::Range(ends) => then(&self.all(ends)?, |ends| {
                let range = Progression::new(&ends[0], &ends[1], ends.get(2)).ok()?;
                constant((0..range.count()).map(|at| range.nth(at)).collect())
            })?,
        };
        then(&sources, |values| {
            values.iter().try_fold(so_far.clone(), |lists, value| {
                then(&lists, |list| self.with(variable.slot, value).items(whole, rest, list))
            })
        })
    }
}

/// `any` and `all` stop at the item that settles them.
fn is_decided(fold: Fold, items: &[Value]) -> bool {
    let last = items.last().and_then(Value::truth);
    (fold == Fold::Any && last == Some(true)) || (fold == Fold::All && last == Some(false))
}
