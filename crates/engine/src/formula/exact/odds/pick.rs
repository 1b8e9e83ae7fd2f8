//! `pick`, and `parse`, which draws what a cell describes.

use dashu_int::UBig;
use dashu_int::ops::{Gcd, UnsignedAbs};

use super::{Blend, Odds, Store};
use crate::distribution::budget::{gcd_cost, words};
use crate::distribution::cost::values as cost;
use crate::formula::resolve::tree::{Draw, Redraw};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::EvalError;
use crate::formula::value::literal::ParsedLabel;
use crate::formula::value::{Value, operand};

impl Store {
    pub(crate) fn pick<'a>(
        &mut self,
        branches: impl Iterator<Item = (&'a Value, &'a Odds)>,
    ) -> Result<Odds, EvalError> {
        let branches = branches.map(|(weight, odds)| Ok((operand::weight(weight)?, odds)));
        let branches = branches.collect::<Result<Vec<_>, EvalError>>()?;
        let mut common = UBig::ONE;
        for denominator in branches.iter().map(|(weight, _)| weight.denominator()) {
            self.budget.spend(cost::WEIGHT + gcd_cost(words(&common), words(denominator)))?;
            common = &common / (&common).gcd(denominator) * denominator;
        }
        let mut blend = Blend::new();
        for (weight, odds) in branches.iter().filter(|(weight, _)| !weight.is_zero()) {
            blend.add(self, odds, &(&common / weight.denominator() * weight.numerator().unsigned_abs()))?;
        }
        if blend.is_empty() { Err(operand::no_weight()) } else { blend.finish(self) }
    }

    /// `list` holds each weight, and then the place of its branch.
    pub(crate) fn pick_listed(&mut self, list: &[Value], branches: &[Odds]) -> Result<Odds, EvalError> {
        self.pick(list.chunks(2).filter_map(|pair| Some((&pair[0], branches.get(pair[1].int()? as usize)?))))
    }

    pub(crate) fn parse(&mut self, cell: &Value) -> Result<Odds, EvalError> {
        self.budget.spend(cost::PARSE)?;
        let int = |int| Odds::Constant(Value::Int(int));
        match ParsedLabel::read(cell)? {
            ParsedLabel::Number(number) => Ok(Odds::Constant(number)),
            ParsedLabel::Between(low, high) => Ok(Odds::uniform((low, high))),
            ParsedLabel::Dice { count, sides, keep, bonus } => {
                let sum = match keep {
                    None => self.draw(Draw::Dice, &[int(count), int(sides)])?,
                    Some((is_highest, kept)) => {
                        let die = self.draw(Draw::Dice, &[int(1), int(sides)])?;
                        let redraw = if is_highest { Redraw::KeepHighest } else { Redraw::KeepLowest };
                        self.redraw(redraw, &[die, int(kept), int(count)])?
                    }
                };
                self.binary(Operator::Add, sum, int(bonus))
            }
        }
    }
}
