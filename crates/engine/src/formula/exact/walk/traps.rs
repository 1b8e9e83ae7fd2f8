//! Stops where an outcome that can happen falls into one of the traps that the resolver marked, and at a
//! comparison that cannot be what was meant.

use std::sync::Arc;

use dashu_ratio::RBig;

use crate::diagnostic::Span;
use crate::distribution::cost::values as cost;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds, Stop};
use crate::formula::resolve::tree::{Division, Kind, Node, Sink, Trap};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::{EvalError, quote};
use crate::formula::value::functions::Function;
use crate::formula::value::{Record, Table, Value, columns};

/// Of a run of ints, a few in a row are enough to show a remainder, and both ends are tried.
const TRIED_OF_A_RUN: i64 = 2048;
const ON_PURPOSE: &str = "to drop the remainder on purpose, write `int(a / b)`";

/// One side of a comparison. What stands before the operator may be no node of its own.
pub(crate) type Side<'a> = (Option<&'a Node>, &'a Odds);

/// A table, one of its rows and a field.
type ReadCell<'p> = (&'p Table, Arc<Record>, usize);

impl<'p> Evaluator<'p> {
    #[inline(never)]
    pub(crate) fn watched(&mut self, trap: Trap, node: &Node) -> Evaluated {
        match trap {
            Trap::Division(division) => self.divide(division, node),
            Trap::Roll { .. } => self.node(node),
            Trap::Quotient(sink) => self.quotient(sink, node),
            Trap::Carry => self.carry(node),
            Trap::Forget => self.forget(node),
        }
    }

    fn divide(&mut self, division: Division, node: &Node) -> Evaluated {
        let Kind::Chain(left, rest) = &node.kind else { return self.node(node) };
        let (left, right) = (self.node(left)?, self.node(&rest[0].1)?);
        let (dividends, divisors) = (self.ints(&left), self.ints(&right));
        let quotient = self.binary(Operator::Divide, left, right, node.span)?;
        self.store.budget.spend_each(dividends.len() + divisors.len(), cost::TRAP_PAIR).at(node.span)?;
        for &b in &divisors {
            self.store.budget.spend_each(dividends.len(), cost::TRAP_PAIR).at(node.span)?;
            let matters = |a: i64| division != Division::Floored || (a < 0) != (b < 0);
            if let Some(&a) = dividends.iter().find(|&&a| a.checked_rem(b).is_some_and(|rest| rest != 0) && matters(a))
            {
                return Err(inexact_division(division, (a, b))).at(node.span);
            }
        }
        Ok(quotient)
    }

    /// The outcomes that are ints. What cannot be listed has none.
    fn ints(&mut self, odds: &Odds) -> smallvec::SmallVec<[i64; 2]> {
        if let Some(value) = odds.constant() {
            value.int().into_iter().collect()
        } else if let Odds::Uniform(low, high) = *odds {
            let early = low..=high.min(low.saturating_add(TRIED_OF_A_RUN));
            let late = (*early.end()).max(high.saturating_sub(TRIED_OF_A_RUN))..=high;
            early.chain(late).collect()
        } else if odds.is_range_only() || odds.is_endless() {
            smallvec::SmallVec::new()
        } else {
            self.store.list(odds).map(|dist| dist.outcomes().filter_map(Value::int).collect()).unwrap_or_default()
        }
    }

    #[inline(never)]
    pub(crate) fn check_comparison(
        &mut self,
        operator: Operator,
        [left, right]: [Side; 2],
        span: Span,
    ) -> Result<(), Stop> {
        let rolled = match right.0.map(|node| &node.kind) {
            Some(Kind::Watched(Trap::Roll { is_left }, _)) => Some(*is_left),
            _ => None,
        };
        for (own, other, is_left) in [(left, right, true), (right, left, false)] {
            let is_named_roll = rolled == Some(is_left) && matches!(own.1, Odds::Constant(Value::Int(_)));
            let drawn = self.drawn_argument(own.0).unwrap_or(own.1).clone();
            if (drawn.is_random() || is_named_roll)
                && let Some(percentage) = self.percentage(other)?
                && (is_named_roll || has_only_ints(&drawn))
            {
                return Err(roll_against_percentage(percentage)).at(span);
            } else if matches!(operator, Operator::Equal | Operator::Unequal)
                && let Some(value) = other.1.constant()
            {
                self.check_column(own, std::slice::from_ref(value), span)?;
            }
        }
        Ok(())
    }

    /// The odds that a node is one outcome of, if it is such a parameter.
    fn drawn_argument(&self, node: Option<&Node>) -> Option<&Odds> {
        let Kind::Local(slot) = node?.kind else { return None };
        let mut own = self.drawn_arguments.iter().rev().take_while(|(place, _)| *place >= self.base);
        own.find(|(place, _)| *place == self.base + slot).map(|(_, odds)| odds)
    }

    /// Where the side is a cell, some row must be able to equal each of the values.
    pub(crate) fn check_column(&mut self, (node, odds): Side, values: &[Value], span: Span) -> Result<(), Stop> {
        let Some(node) = node.filter(|node| matches!(node.kind, Kind::Field(..))) else { return Ok(()) };
        let is_number = |value: &Value| value.numeric().is_some();
        let is_clear = |value| odds.constant().is_some_and(|own| own == value || (is_number(own) && is_number(value)));
        if values.iter().all(is_clear) {
            return Ok(());
        }
        let Some((table, _, field)) = self.cell(node)? else { return Ok(()) };
        values.iter().try_for_each(|value| columns::check(table, field, value, &mut self.store.budget)).at(span)
    }

    /// The cell that a node reads, where it is quick to find the row again.
    fn cell(&mut self, node: &Node) -> Result<Option<ReadCell<'p>>, Stop> {
        if let Kind::Watched(Trap::Roll { .. }, inner) = &node.kind {
            return self.cell(inner);
        }
        let Kind::Field(record, name) = &node.kind else { return Ok(None) };
        let rows = if let Kind::Local(slot) = record.kind {
            self.stack[self.base + slot].clone()
        } else if matches!(record.kind, Kind::Apply(Function::Index, _)) && self.names.is_empty() {
            self.node(record)?
        } else {
            return Ok(None);
        };
        let row = if let Odds::Many(rows) = &rows { Some(rows.lowest()) } else { rows.constant() };
        let Some(Value::Record(row)) = row else { return Ok(None) };
        let table = row.row().and_then(|id| self.program.tables().find(id.table));
        Ok(table.and_then(|table| Some((&**table, row.clone(), table.shape().position(name).ok()?))))
    }

    /// An outcome that is a percentage, or a cell that was typed as one in a column of doubles.
    fn percentage<'o>(&mut self, (node, odds): Side<'o>) -> Result<Option<&'o Value>, Stop> {
        let is_chance = |value: &&Value| matches!(value, Value::Chance(_));
        if let Odds::Many(dist) = odds {
            return Ok([dist.lowest(), dist.highest()].into_iter().find(is_chance));
        } else if let (Some(node), Some(value @ (Value::Float(_) | Value::Double(_)))) = (node, odds.constant()) {
            return Ok(self.cell(node)?.is_some_and(|(_, row, field)| row.is_percentage(field)).then_some(value));
        }
        Ok(odds.constant().filter(is_chance))
    }
}

fn has_only_ints(odds: &Odds) -> bool {
    odds.any_known(|value| matches!(value, Value::Int(_))) && !odds.any_known(|value| !matches!(value, Value::Int(_)))
}

#[cold]
fn roll_against_percentage(percentage: &Value) -> EvalError {
    let exact = percentage.decimal().unwrap_or_default();
    let (written, fraction) = (quote(&Value::chance(exact.clone())), quote(&Value::ratio(exact)));
    EvalError::trap(format!("this compares a random whole number with {written}, which is the number {fraction}")).help(
        "for a draw with that chance, write `chance(q)`; to roll against its number of percent, write `d100 <= 100 * q`",
    )
}

#[cold]
fn inexact_division(division: Division, (a, b): (i64, i64)) -> EvalError {
    let exact = RBig::from(a) / RBig::from(b);
    let (error, meant) = match division {
        Division::OfLiterals => (
            EvalError::trap("dividing ints drops the remainder")
                .help(format!("for the exact fraction, write `ratio(a, b)`; {ON_PURPOSE}")),
            exact,
        ),
        Division::FloatInC => (
            EvalError::trap("this divides ints and drops the remainder, where C would divide floats")
                .help(format!("to divide as C does, write `double(a) / b` or `float(a) / b`; {ON_PURPOSE}")),
            exact,
        ),
        Division::Floored => (dropped_remainder(Sink::Rounding(Function::Floor)), exact.floor().into()),
    };
    error.note(format!("{a} / {b} gives {}, not {meant}", a / b))
}

#[cold]
pub(crate) fn dropped_remainder(sink: Sink) -> EvalError {
    let exactly = || "for the exact fraction, write `ratio(a, b)`".to_owned();
    let (message, help) = match sink {
        Sink::Share => ("this is shown as a fraction, but dividing ints drops the remainder".to_owned(), exactly()),
        Sink::Chance => ("this is a chance, but dividing ints drops the remainder".to_owned(), exactly()),
        Sink::Rounding(function) => (
            format!("dividing ints drops the remainder before `{}` can round it", function.name()),
            format!("to round the true quotient, write `{}(ratio(a, b))`", function.name()),
        ),
    };
    EvalError::trap(message).help(format!("{help}; {ON_PURPOSE}"))
}
