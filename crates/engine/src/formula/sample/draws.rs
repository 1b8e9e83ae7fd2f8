//! Rolls the built-in draws.

use dashu_ratio::RBig;
use rand::RngExt;

use super::rolled::Rolled;
use super::sampler::{Roll, Sampler};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::cost::sampler as cost;
use crate::formula::resolve::tree::{Draw, Node, Query, Redraw};
use crate::formula::value::arithmetic::{self, Operator};
use crate::formula::value::error::{At, EvalError};
use crate::formula::value::literal::ParsedLabel;
use crate::formula::value::{Value, lists, operand};

const MAX_KEPT_DRAWS: u64 = 1_000_000;
/// A real is rolled as the middle of one of this many equal parts of its range.
const REAL_PARTS: u64 = 1 << 48;

fn too_many() -> EvalError {
    EvalError::new("these are too many draws to roll")
}

impl Sampler<'_> {
    fn int(&mut self, (low, high): (i64, i64)) -> i64 {
        self.rng.random_range(low..=high)
    }

    pub(super) fn draw(&mut self, draw: Draw, values: &[Value]) -> Result<Rolled, EvalError> {
        Ok(Rolled::Plain(match draw {
            Draw::Rand => Value::Int(self.int(operand::rand_range(&values[0])?)),
            Draw::Between => Value::Int(self.int(operand::between_range(&values[0], &values[1])?)),
            Draw::OneIn => Value::Bool(self.int(operand::rand_range(&values[0])?) == 0),
            Draw::Chance => {
                self.budget.spend(cost::FRACTION)?;
                Value::Bool(self.rng.random_bool(operand::chance(&values[0])?.to_f64().value()))
            }
            Draw::Dice => Value::Int(self.dice(operand::dice(&values[0], &values[1])?, None)?),
            Draw::Uniform => {
                self.budget.spend(4 * cost::FRACTION)?;
                let (low, high) = (operand::decimal(&values[0])?, operand::decimal(&values[1])?);
                let place = 2 * self.rng.random_range(0..REAL_PARTS) + 1;
                return Ok(Rolled::real((high - &low) * RBig::from_parts(place.into(), (2 * REAL_PARTS).into()) + low));
            }
            Draw::Parse => self.figure(&values[0])?,
            Draw::Deal => self.deal(operand::count(&values[0])?, lists::items(&values[1])?)?,
        }))
    }

    /// `keep` tells whether the highest dice are kept, and how many.
    fn dice(&mut self, (count, sides): (u64, u64), keep: Option<(bool, i64)>) -> Result<i64, EvalError> {
        self.budget.spend(count.saturating_mul(cost::DIE))?;
        let mut faces = (0..count).map(|_| self.int((1, sides as i64)));
        let sum = match keep {
            None => faces.try_fold(0, i64::checked_add),
            Some(_) if count > MAX_KEPT_DRAWS => return Err(too_many()),
            Some((is_highest, kept)) => {
                let mut faces: Vec<_> = faces.collect();
                faces.sort_unstable_by_key(|&face| if is_highest { -face } else { face });
                faces.into_iter().take(kept as usize).try_fold(0, i64::checked_add)
            }
        };
        sum.ok_or_else(arithmetic::overflow)
    }

    fn figure(&mut self, cell: &Value) -> Result<Value, EvalError> {
        self.budget.spend(cost::FRACTION)?;
        Ok(match ParsedLabel::read(cell)? {
            ParsedLabel::Number(number) => number,
            ParsedLabel::Between(low, high) => {
                Value::Int(self.int(operand::between_range(&Value::Int(low), &Value::Int(high))?))
            }
            ParsedLabel::Dice { count, sides, keep, bonus } => {
                let sum = self.dice(operand::dice(&Value::Int(count), &Value::Int(sides))?, keep)?;
                Value::Int(sum.checked_add(bonus).ok_or_else(arithmetic::overflow)?)
            }
        })
    }

    /// `deck` has a count, its card, the next count and so on.
    fn deal(&mut self, dealt: u64, deck: &[Value]) -> Result<Value, EvalError> {
        self.budget.spend(dealt.saturating_mul(cost::DIE + deck.len() as u64))?;
        let copies = deck.iter().step_by(2).map(|count| operand::count(count).map(u128::from));
        let mut copies = copies.collect::<Result<Vec<_>, _>>()?;
        let mut left: u128 = copies.iter().sum();
        if u128::from(dealt) > left.min(MAX_KEPT_DRAWS.into()) {
            return Err(too_many());
        }
        let mut hand = Vec::new();
        for _ in 0..dealt {
            let (mut place, mut kind) = (self.rng.random_range(0..left), 0);
            while place >= copies[kind] {
                place -= copies[kind];
                kind += 1;
            }
            copies[kind] -= 1;
            left -= 1;
            hand.push(deck[2 * kind + 1].clone());
        }
        self.sorted(hand)
    }

    fn sorted(&mut self, hand: Vec<Value>) -> Result<Value, EvalError> {
        lists::sorted(&[Value::list(hand)?], &mut self.budget)
    }

    pub(super) fn pick(&mut self, weights: &[Value]) -> Result<usize, EvalError> {
        let weights = weights.iter().map(operand::double).collect::<Result<Vec<_>, _>>()?;
        let last = weights.iter().rposition(|&weight| weight > 0.0).ok_or_else(operand::no_weight)?;
        let mut left = self.rng.random::<f64>() * weights.iter().sum::<f64>();
        let landed = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        Ok(landed.unwrap_or(last))
    }

    pub(super) fn redraw(
        &mut self,
        redraw: Redraw,
        source: &Node,
        values: &[Value],
        span: Span,
        frame: &mut [Rolled],
    ) -> Roll {
        let count = |at: usize| operand::count(&values[at]).at(span);
        let mut total = None;
        match redraw {
            Redraw::Repeat => {
                for _ in 0..count(0)? {
                    total = Some(self.roll(source, frame)?.onto(total, Operator::Add, &mut self.budget).at(span)?);
                }
            }
            Redraw::Explode => {
                let top = self.ask(Some(Query::Highest), source, Vec::new(), frame)?;
                for _ in 0..=count(0)? {
                    let drawn = self.roll(source, frame)?;
                    let is_last = drawn.value().cmp_size(&top).is_lt();
                    total = Some(drawn.onto(total, Operator::Add, &mut self.budget).at(span)?);
                    if is_last {
                        break;
                    }
                }
            }
            Redraw::Tries if operand::is_goal(&values[0]).at(span)? => {
                let limit = if values.len() > 1 { count(1)? } else { u64::MAX };
                for tried in 1..=limit {
                    let sum = self.roll(source, frame)?.onto(total, Operator::Add, &mut self.budget).at(span)?;
                    if tried == limit || arithmetic::compare(sum.value(), &values[0]).at(span)?.is_ge() {
                        return Ok(Rolled::Plain(Value::Int(tried as i64)));
                    }
                    total = Some(sum);
                }
            }
            Redraw::Tries => {}
            Redraw::Best | Redraw::Worst => {
                let operator = if redraw == Redraw::Best { Operator::Max } else { Operator::Min };
                let mut extreme = self.roll(source, frame)?;
                for _ in 1..count(0)? {
                    extreme = match (extreme, self.roll(source, frame)?) {
                        (Rolled::Plain(a), Rolled::Plain(b)) if redraw == Redraw::Best => Rolled::Plain(a.max(b)),
                        (Rolled::Plain(a), Rolled::Plain(b)) => Rolled::Plain(a.min(b)),
                        (a, b) => a.binary(operator, &b, &mut self.budget).at(span)?,
                    };
                }
                return Ok(extreme);
            }
            Redraw::KeepHighest | Redraw::KeepLowest => {
                let mut drawn = self.draws(source, count(1)?, frame)?;
                drawn.sort();
                if redraw == Redraw::KeepHighest {
                    drawn.reverse();
                }
                for (_, kept) in (0..count(0)?).zip(drawn) {
                    total = Some(Rolled::Plain(kept).onto(total, Operator::Add, &mut self.budget).at(span)?);
                }
            }
            Redraw::Pool => {
                let drawn = self.draws(source, count(0)?, frame)?;
                return self.sorted(drawn).map(Rolled::Plain).at(span);
            }
        }
        Ok(total.unwrap_or(Rolled::ZERO))
    }

    fn draws(&mut self, source: &Node, count: u64, frame: &mut [Rolled]) -> Result<Vec<Value>, Diagnostic> {
        if count > MAX_KEPT_DRAWS {
            return Err(too_many().at(source.span));
        }
        (0..count).map(|_| self.roll(source, frame).map(Rolled::into_value)).collect()
    }
}
