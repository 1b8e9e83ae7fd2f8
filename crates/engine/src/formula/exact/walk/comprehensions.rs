//! Comprehensions, folded as they go. What has been gathered so far is independent of what is drawn
//! next, so only a fold into a list ever has to tell all the outcomes apart.

use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::distribution::Limit;
use crate::distribution::cost::values as cost;
use crate::formula::exact::{At, Blend, Evaluated, Evaluator, Odds, Stop, Store};
use crate::formula::resolve::tree::{Clause, Comprehension, Fold, Node, Source, Variable};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::container::{FieldName, MAX_ITEMS, too_large};
use crate::formula::value::domain::Progression;
use crate::formula::value::error::EvalError;
use crate::formula::value::{Value, columns, lists, operand};

/// What a fold has gathered.
#[derive(Clone, Default)]
struct Gathered {
    /// Nothing until the first item. Where `min` or `max` may still have none, that outcome is a list.
    odds: Option<Odds>,
    /// The certain items that follow those of `odds` in a list, kept apart so that adding one copies nothing.
    tail: Vec<Value>,
    /// The values in `tail`, with those inside them.
    size: u64,
}

struct Folding<'c> {
    comprehension: &'c Comprehension,
    span: Span,
    /// The branches of a `pick`. Its list holds each weight, and then its branch's place here.
    branches: Vec<Odds>,
    /// Whether a condition that needs a blank cell leaves its row out.
    skips_blanks: bool,
}

type Folded = Result<Gathered, Stop>;

impl Evaluator<'_> {
    #[inline(never)]
    pub(crate) fn comprehension(&mut self, comprehension: &Comprehension, span: Span) -> Evaluated {
        let skips_blanks = self.selection == Some(span);
        let mut folding = Folding { comprehension, span, branches: Vec::new(), skips_blanks };
        let gathered = self.through(&mut folding, &comprehension.clauses, Gathered::default())?;
        if comprehension.fold == Fold::Pick && gathered.odds.is_none() {
            return self.store.pick_listed(&gathered.tail, &folding.branches).at(span);
        }
        let odds = self.settle(&folding, gathered)?;
        match comprehension.fold {
            Fold::Pick => {
                let picked = self
                    .store
                    .each(&[odds], |store, list| store.pick_listed(lists::items(&list[0])?, &folding.branches));
                picked.at(span)
            }
            Fold::Min | Fold::Max if may_be_empty(&odds) => {
                Err(Diagnostic::error(span, "this list may be empty, and then it has no lowest or highest item")
                    .help("test for that first, with `len` or `any`")
                    .into())
            }
            Fold::List | Fold::Count | Fold::Sum | Fold::Product | Fold::Min | Fold::Max | Fold::Any | Fold::All => {
                Ok(odds)
            }
        }
    }

    fn through(&mut self, folding: &mut Folding, clauses: &[Clause], gathered: Gathered) -> Folded {
        match clauses.split_first() {
            None => self.take_items(folding, gathered),
            Some((Clause::If(condition), rest)) => match self.condition(condition) {
                Err(Stop::Failed(error)) if folding.skips_blanks && error.cause == Cause::BlankCell => Ok(gathered),
                Err(error) => Err(error),
                Ok(holds) if holds == Odds::FALSE => Ok(gathered),
                Ok(holds) if holds == Odds::TRUE => self.through(folding, rest, gathered),
                Ok(holds) => {
                    let skipped = self.settle(folding, gathered.clone())?;
                    let taken = self.through(folding, rest, gathered)?;
                    let taken = self.settle(folding, taken)?;
                    Ok(Gathered {
                        odds: Some(self.store.branch(holds, taken, skipped).at(folding.span)?),
                        ..Gathered::default()
                    })
                }
            },
            Some((Clause::For(variable, Source::Items { items, lookup }), rest)) => {
                let source = self.node(items)?;
                self.for_each_outcome(folding, &[source], gathered, |this, folding, source, gathered| {
                    let all = lists::items(&source[0]).at(items.span)?;
                    this.store.budget.spend(cost::LOOKUP).at(items.span)?;
                    match this.look_up(&source[0], lookup.as_ref()) {
                        Some(rows) => {
                            let rows = rows.iter().map(|&row| all[row as usize].clone());
                            this.for_each_value(folding, variable, rows, rest, gathered)
                        }
                        None => this.for_each_value(folding, variable, all.iter().cloned(), rest, gathered),
                    }
                })
            }
            Some((Clause::For(variable, Source::Range(ends)), rest)) => {
                self.through_range(folding, variable, ends, rest, gathered)
            }
        }
    }

    fn through_range(
        &mut self,
        folding: &mut Folding,
        variable: &Variable,
        ends: &[Node],
        rest: &[Clause],
        before: Gathered,
    ) -> Folded {
        let span = ends[0].span.to(ends[ends.len() - 1].span);
        let mut fixed = ends.iter().map(|end| self.node(end)).collect::<Result<Vec<_>, _>>()?;
        Store::require_lists(&fixed, || "..").at(span)?;
        let highs = self.store.list(&fixed.remove(1)).at(span)?;
        self.for_each_outcome(folding, &fixed, before, |this, folding, fixed, before| {
            // The fold up to each earlier end is a step on the way to the last.
            let (mut gathered, mut done, mut mixture) = (before.clone(), 0, Blend::new());
            for (high, weight) in highs.entries() {
                let range = Progression::new(&fixed[0], high, fixed.get(1)).at(span)?;
                if range.count() < done || matches!(range, Progression::Fractions { .. }) {
                    (gathered, done) = (before.clone(), 0);
                }
                this.store
                    .budget
                    .spend((range.count() - done).saturating_mul(range.element_cost() - cost::ELEMENT))
                    .at(span)?;
                this.afford(range.count() - done).at(folding.span)?;
                gathered = this.for_each_value(
                    folding,
                    variable,
                    (done..range.count()).map(|at| range.nth(at)),
                    rest,
                    gathered,
                )?;
                if highs.len() == 1 {
                    return Ok(gathered);
                }
                done = range.count();
                let odds = this.settle(folding, gathered.clone())?;
                mixture.add(&mut this.store, &odds, weight).at(span)?;
            }
            Ok(Gathered { odds: Some(mixture.finish(&mut this.store).at(span)?), ..Gathered::default() })
        })
    }

    /// Refuses a range that is sure to spend the budget, before it does.
    fn afford(&self, elements: u64) -> Result<(), Limit> {
        let fits = elements.saturating_mul(cost::ELEMENT) <= self.store.budget.left();
        if fits { Ok(()) } else { Err(Limit::Work) }
    }

    /// Goes on from `gathered` once for each outcome of the operands, and mixes the results.
    fn for_each_outcome(
        &mut self,
        folding: &mut Folding,
        operands: &[Odds],
        gathered: Gathered,
        mut go_on: impl FnMut(&mut Self, &mut Folding, &[Value], Gathered) -> Folded,
    ) -> Folded {
        if let Some(values) =
            operands.iter().map(|odds| odds.constant().cloned()).collect::<Option<smallvec::SmallVec<[_; 2]>>>()
        {
            return go_on(self, folding, &values, gathered);
        }
        let span = folding.span;
        let (mut combinations, mut mixture) = (self.store.combinations(operands).at(span)?, Blend::new());
        while let Some((values, weight)) = combinations.next(&mut self.store.budget).at(span)? {
            self.store.budget.spend(cost::container(gathered.tail.len())).at(span)?;
            let result = go_on(self, folding, values, gathered.clone())?;
            let odds = self.settle(folding, result)?;
            mixture.add(&mut self.store, &odds, &weight).at(span)?;
        }
        Ok(Gathered { odds: Some(mixture.finish(&mut self.store).at(span)?), ..Gathered::default() })
    }

    fn for_each_value(
        &mut self,
        folding: &mut Folding,
        variable: &Variable,
        values: impl Iterator<Item = Value>,
        rest: &[Clause],
        mut gathered: Gathered,
    ) -> Folded {
        for value in values {
            if is_decided(folding.comprehension.fold, &gathered) {
                break;
            }
            self.store.budget.spend(cost::ELEMENT).at(folding.span)?;
            gathered =
                self.with_values([(variable, &value)].into_iter(), |this| this.through(folding, rest, gathered))?;
        }
        Ok(gathered)
    }

    /// The only rows that can pass the condition, where an index can tell. An error is left for the condition to meet.
    fn look_up<'t>(&mut self, source: &'t Value, lookup: Option<&(FieldName, Node)>) -> Option<&'t [u32]> {
        let (Value::Table(table), Some((column, wanted))) = (source, lookup) else { return None };
        let (top, calls) = (self.stack.len(), self.calls.len());
        let wanted = self.node(wanted);
        self.stack.truncate(top);
        self.calls.truncate(calls);
        let wanted = wanted.ok()?;
        let rows = table.rows_where(column, wanted.constant()?)?;
        if rows.is_empty() {
            columns::check(table, table.shape().position(column).ok()?, wanted.constant()?, &mut self.store.budget)
                .ok()?;
        }
        Some(rows)
    }

    fn take_items(&mut self, folding: &mut Folding, mut gathered: Gathered) -> Folded {
        let Comprehension { fold, items, .. } = folding.comprehension;
        if let (Fold::Pick, [weight, branch]) = (fold, &items[..]) {
            let odds = self.node(weight)?;
            if self.may_be_picked(&odds, weight.span)? {
                let place = Odds::Constant(Value::Int(folding.branches.len() as i64));
                folding.branches.push(self.node(branch)?);
                gathered = self.append(folding, gathered, odds)?;
                return self.append(folding, gathered, place);
            }
            return Ok(gathered);
        }
        for node in items {
            if is_decided(*fold, &gathered) {
                break;
            }
            let item = if matches!(fold, Fold::Any | Fold::All) { self.condition(node)? } else { self.node(node)? };
            let mut fold_in = |operator, item| {
                let so_far = gathered.odds.take();
                match self.fold_quotients(operator, so_far.as_ref(), &item, node.span)? {
                    Some(carried) => Ok(carried),
                    None => self.fold_in(operator, so_far, item).at(node.span),
                }
            };
            gathered.odds = Some(match fold {
                Fold::List | Fold::Pick => {
                    gathered = self.append(folding, gathered, item)?;
                    continue;
                }
                Fold::Count => fold_in(Operator::Add, Odds::Constant(Value::Int(1)))?,
                Fold::Sum => fold_in(Operator::Add, item)?,
                Fold::Product => fold_in(Operator::Multiply, item)?,
                Fold::Min => fold_in(Operator::Min, item)?,
                Fold::Max => fold_in(Operator::Max, item)?,
                Fold::Any | Fold::All => match gathered.odds.take().filter(Odds::is_random) {
                    Some(so_far) if *fold == Fold::Any => self.store.branch(so_far, Odds::TRUE, item).at(node.span)?,
                    Some(so_far) => self.store.branch(so_far, item, Odds::FALSE).at(node.span)?,
                    None => item,
                },
            });
        }
        Ok(gathered)
    }

    fn fold_in(&mut self, operator: Operator, so_far: Option<Odds>, item: Odds) -> Result<Odds, EvalError> {
        match so_far {
            None => self.store.as_number(&item),
            Some(so_far) if may_be_empty(&so_far) => self.store.each(&[so_far], |store, value| match &value[0] {
                number if number.is_plain() => store.binary(operator, Odds::Constant(number.clone()), item.clone()),
                _ => store.as_number(&item),
            }),
            Some(so_far) => self.store.binary(operator, so_far, item),
        }
    }

    fn append(&mut self, folding: &Folding, mut gathered: Gathered, item: Odds) -> Folded {
        if let Some(value) = item.constant() {
            gathered.tail.push(value.clone());
            gathered.size += 1 + value.contents().filter(|inner| inner.bytes() > 0).map_or(0, |inner| inner.size());
            let most = if folding.comprehension.fold == Fold::Pick { 2 * MAX_ITEMS } else { MAX_ITEMS };
            return if gathered.size > most as u64 { Err(too_large()).at(folding.span) } else { Ok(gathered) };
        }
        Store::require_lists(std::slice::from_ref(&item), || "[…]").at(folding.span)?;
        let lists = self.settle(folding, gathered)?;
        let longer =
            self.store.each(&[lists, item], |store, pair| lists::append(pair, &mut store.budget).map(Odds::Constant));
        Ok(Gathered { odds: Some(longer.at(folding.span)?), ..Gathered::default() })
    }

    /// The value of the fold, were it to end here.
    fn settle(&mut self, folding: &Folding, Gathered { odds, tail, .. }: Gathered) -> Evaluated {
        let settled = match (odds, folding.comprehension.fold) {
            (Some(odds), _) if tail.is_empty() => Ok(odds),
            (Some(lists), _) => {
                self.store.map(&lists, |list, budget| lists::make([lists::items(list)?, &tail].concat(), budget))
            }
            (None, Fold::List | Fold::Pick | Fold::Min | Fold::Max) => {
                lists::make(tail, &mut self.store.budget).map(Odds::Constant)
            }
            (None, Fold::Count | Fold::Sum) => Ok(Odds::ZERO),
            (None, Fold::Product) => Ok(Odds::Constant(Value::Int(1))),
            (None, Fold::Any) => Ok(Odds::FALSE),
            (None, Fold::All) => Ok(Odds::TRUE),
        };
        settled.at(folding.span)
    }

    /// Checks a weight of `pick`, and tells whether its branch is needed.
    pub(crate) fn may_be_picked(&mut self, weight: &Odds, span: Span) -> Result<bool, Stop> {
        Store::require_lists(std::slice::from_ref(weight), || "=>").at(span)?;
        let outcomes = self.store.list(weight).at(span)?;
        operand::weight(outcomes.lowest()).at(span)?;
        operand::truth(outcomes.highest()).at(span)
    }
}

/// `any` and `all` stop early, as `||` and `&&` do.
fn is_decided(fold: Fold, gathered: &Gathered) -> bool {
    let is = |truth| gathered.odds.as_ref().and_then(Odds::constant) == Some(&Value::Bool(truth));
    (fold == Fold::Any && is(true)) || (fold == Fold::All && is(false))
}

fn may_be_empty(extreme: &Odds) -> bool {
    let last = if let Odds::Many(dist) = extreme { Some(dist.highest()) } else { extreme.constant() };
    matches!(last, Some(Value::List(_)))
}
