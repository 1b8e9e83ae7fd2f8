//! The built-in draws, roll by roll.

use dashu_ratio::RBig;

use super::{ENDLESS, Paths, constant, normalised, operate, then, total, tuples, uniform};
use crate::formula::resolve::tree::{Draw, Redraw};
use crate::formula::value::arithmetic::{Operator, compare};
use crate::formula::value::literal::ParsedLabel;
use crate::formula::value::{Value, lists, operand};

/// A real stands as the middles of parts this small of its range. That is exact where, as in the
/// generated programs, a result can change only between two parts.
const PARTS_PER_UNIT: i64 = 4;

fn sorted(mut hand: Vec<Value>) -> Option<Paths> {
    hand.sort_by(Value::cmp_as_outcomes);
    constant(Value::list(hand).ok()?)
}

fn dealt(count: u64, deck: &[Value], hand: &[Value]) -> Option<Paths> {
    if count == 0 {
        return sorted(hand.to_vec());
    }
    then(&normalised((0..deck.len()).map(|at| (at, RBig::ONE)))?, |&at| {
        dealt(count - 1, &[&deck[..at], &deck[at + 1..]].concat(), &[hand, &deck[at..=at]].concat())
    })
}

/// The draws until `sum` reaches `goal`.
fn tries(source: &Paths, goal: &Value) -> Option<Paths> {
    let start = constant((0, Value::Int(0)))?;
    let after = (0..ENDLESS).try_fold(start, |states, _| {
        then(&states, |(tried, sum)| match compare(sum, goal).ok()?.is_ge() {
            true => constant((*tried, sum.clone())),
            false => then(source, |gain| constant((tried + 1, operate(Operator::Add, sum, gain)?))),
        })
    })?;
    then(&after, |(tried, _)| constant(Value::Int(*tried)))
}

pub(super) fn drawn(draw: Draw, values: &[Value]) -> Option<Paths> {
    match draw {
        Draw::Rand => uniform(operand::rand_range(&values[0]).ok()?),
        Draw::Between => uniform(operand::between_range(&values[0], &values[1]).ok()?),
        Draw::OneIn => then(&drawn(Draw::Rand, values)?, |roll| constant(Value::Bool(!roll.truth()?))),
        Draw::Chance => {
            let chance = operand::chance(&values[0]).ok()?;
            normalised([(Value::Bool(false), RBig::ONE - &chance), (Value::Bool(true), chance)])
        }
        Draw::Uniform => {
            let (low, high) = (values[0].int()? * PARTS_PER_UNIT, values[1].int()? * PARTS_PER_UNIT);
            let middle = |part: i64| Value::ratio(RBig::from(2 * part + 1) / RBig::from(2 * PARTS_PER_UNIT));
            normalised((low..high).map(|part| (middle(part), RBig::ONE)))
        }
        Draw::Parse => match ParsedLabel::read(&values[0]).ok()? {
            ParsedLabel::Number(number) => constant(number),
            ParsedLabel::Between(low, high) => uniform((low, high)),
            ParsedLabel::Dice { count, sides, keep, bonus } => {
                let (is_highest, kept) = keep.unwrap_or((true, count));
                let redraw = if is_highest { Redraw::KeepHighest } else { Redraw::KeepLowest };
                let sums = redrawn(redraw, uniform((1, sides)), &[Value::Int(kept), Value::Int(count)])?;
                then(&sums, |sum| constant(Value::Int(sum.int()? + bonus)))
            }
        },
        Draw::Deal => {
            let pairs = lists::items(&values[1]).ok()?.chunks(2);
            let stacks = pairs.map(|pair| Some(vec![pair[1].clone(); operand::count(&pair[0]).ok()? as usize]));
            dealt(operand::count(&values[0]).ok()?, &stacks.collect::<Option<Vec<_>>>()?.concat(), &[])
        }
        Draw::Dice => {
            let (count, sides) = operand::dice(&values[0], &values[1]).ok()?;
            then(&tuples((0..count).map(|_| uniform((1, sides as i64))))?, |rolls| constant(total(rolls)?))
        }
    }
}

pub(super) fn redrawn(redraw: Redraw, source: Option<Paths>, values: &[Value]) -> Option<Paths> {
    let count = operand::count(values.last()?).ok()? + u64::from(redraw == Redraw::Explode);
    if redraw == Redraw::Tries && !operand::is_goal(&values[0]).ok()? {
        return constant(Value::Int(0));
    } else if redraw == Redraw::Tries && values.len() == 1 {
        return tries(&source?, &values[0]);
    }
    then(&tuples((0..count).map(|_| source.clone()))?, |rolls| {
        if redraw == Redraw::Pool {
            return sorted(rolls.clone());
        }
        let mut sorted = rolls.clone();
        sorted.sort();
        if matches!(redraw, Redraw::Best | Redraw::KeepHighest) {
            sorted.reverse();
        }
        total(rolls)?;
        constant(match redraw {
            Redraw::Pool => unreachable!("a pool is no sum"),
            Redraw::Repeat => total(rolls)?,
            Redraw::Best | Redraw::Worst => sorted.first()?.clone(),
            Redraw::KeepHighest | Redraw::KeepLowest => {
                total(&sorted[..operand::count(&values[0]).ok()?.min(count) as usize])?
            }
            Redraw::Explode => {
                let top = source.as_ref()?.keys().last()?;
                total(&rolls[..=rolls.iter().position(|roll| roll.cmp_size(top).is_lt()).unwrap_or(rolls.len() - 1)])?
            }
            Redraw::Tries => {
                let reaches = |tried: &usize| compare(&total(&rolls[..*tried]).unwrap(), &values[0]).unwrap().is_ge();
                Value::Int((1..rolls.len()).find(reaches).unwrap_or(rolls.len()) as i64)
            }
        })
    })
}
