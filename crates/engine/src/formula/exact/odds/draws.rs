//! The built-in draws.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::{Odds, Operation, Store, endless, real};
use crate::distribution::budget::{bits, check_size, gcd_cost, power_bits, product_cost, words};
use crate::distribution::cost::store as cost;
use crate::distribution::{Extreme, Mixture, Polynomial, fraction, rounding};
use crate::formula::Value;
use crate::formula::resolve::builtin::Builtin;
use crate::formula::resolve::tree::{Draw, Query, Redraw};
use crate::formula::value::arithmetic::{Operator, compare};
use crate::formula::value::error::EvalError;
use crate::formula::value::operand;

/// From this length on, weights are worth keeping out of a gcd.
const LONG_WORDS: u64 = 16;
/// `tries` steps through every int on the way to its total only for so few gains and so near a
/// total. Otherwise adding whole distributions is quicker.
const FEW_GAINS: usize = 6;
const MOST_PLACES: u64 = 1000;

/// Some of a distribution, and the share of the whole that it is.
struct Portion {
    odds: Odds,
    weight: UBig,
    total: UBig,
}

impl Store {
    #[inline]
    pub(crate) fn draw(&mut self, draw: Draw, operands: &[Odds]) -> Result<Odds, EvalError> {
        self.remember(Operation::Draw(draw), operands, |store, operands| {
            Self::require_lists(operands, || Builtin::Draw(draw).name())?;
            store.each(operands, |store, values| store.draw_once(draw, values))
        })
    }

    fn draw_once(&mut self, draw: Draw, values: &[Value]) -> Result<Odds, EvalError> {
        match draw {
            Draw::Rand => operand::rand_range(&values[0]).map(Odds::uniform),
            Draw::Between => operand::between_range(&values[0], &values[1]).map(Odds::uniform),
            Draw::OneIn => self.flip([(operand::rand_range(&values[0])?.1 as u64).into(), UBig::ONE]),
            Draw::Chance => {
                self.budget.spend(cost::READ_DECIMAL)?;
                let (yes, total) = operand::chance(&values[0])?.into_parts();
                let yes = yes.unsigned_abs();
                self.flip([total - &yes, yes])
            }
            Draw::Parse => self.parse(&values[0]),
            Draw::Uniform => real::uniform(self, &values[0], &values[1]),
            Draw::Deal => self.deal(operand::count(&values[0])?, &values[1]),
            Draw::Dice => match operand::dice(&values[0], &values[1])? {
                (0, _) => Ok(Odds::ZERO),
                (1, sides) => Ok(Odds::uniform((1, sides as i64))),
                (count, sides) => {
                    check_size(sides, 1)?;
                    let sums = Polynomial(vec![UBig::ONE; sides as usize]).pow(count, u64::MAX, &mut self.budget)?;
                    self.hold_polynomial(sums, count.into(), 1)
                }
            },
        }
    }

    /// Whether any outcome of the other operands has `e` drawn at all. If none does, its errors cannot happen.
    pub(crate) fn is_drawn(&mut self, redraw: Redraw, operands: &[Odds]) -> Result<bool, EvalError> {
        Self::require_lists(operands, || Builtin::Redraw(redraw).name())?;
        let mut reaches_one = |odds: &Odds| match odds.constant() {
            Some(value) => value.int().map_or_else(|| operand::is_goal(value), |int| Ok(int > 0)),
            None => operand::is_goal(self.list(odds)?.highest()),
        };
        match redraw {
            Redraw::Explode => Ok(true),
            Redraw::Tries => Ok(reaches_one(&operands[0])? && operands.get(1).map_or(Ok(true), reaches_one)?),
            Redraw::Repeat | Redraw::Best | Redraw::Worst | Redraw::Pool => reaches_one(&operands[0]),
            Redraw::KeepHighest | Redraw::KeepLowest => reaches_one(&operands[1]),
        }
    }

    /// `operands` holds `e`, then those that are drawn once.
    pub(crate) fn redraw(&mut self, redraw: Redraw, operands: &[Odds]) -> Result<Odds, EvalError> {
        self.remember(Operation::Redraw(redraw), operands, |store, operands| {
            let source = &operands[0];
            let is_of_reals = matches!((redraw, source), (Redraw::Best | Redraw::Worst, Odds::Real(_)));
            if redraw != Redraw::Repeat && !is_of_reals {
                Self::require_lists(operands, || Builtin::Redraw(redraw).name())?;
            }
            store.each(&operands[1..], |store, values| {
                let count = |at: usize| operand::count(&values[at]);
                match redraw {
                    Redraw::Repeat => store.repeat(source, count(0)?),
                    Redraw::Best => store.best(source, Extreme::Highest, &values[0]),
                    Redraw::Worst => store.best(source, Extreme::Lowest, &values[0]),
                    Redraw::KeepHighest | Redraw::KeepLowest if (count(0)?, count(1)?).1 == 0 => Ok(Odds::ZERO),
                    Redraw::KeepHighest => store.keep_extreme(source, Extreme::Highest, count(0)?, count(1)?),
                    Redraw::KeepLowest => store.keep_extreme(source, Extreme::Lowest, count(0)?, count(1)?),
                    Redraw::Explode => store.explode(source, count(0)?),
                    Redraw::Pool => store.pool(source, count(0)?),
                    Redraw::Tries if values.len() == 1 => endless::tries(store, source, &values[0]),
                    Redraw::Tries => store.tries(source, &values[0], count(1)?),
                }
            })
        })
    }

    fn best(&mut self, source: &Odds, extreme: Extreme, draws: &Value) -> Result<Odds, EvalError> {
        let draws = operand::at_least(1, draws, "the number of draws")?;
        if let Odds::Real(_) = source {
            let operator = if extreme == Extreme::Highest { Operator::Max } else { Operator::Min };
            return real::extreme_of(self, operator, source, draws);
        }
        let dist = self.list(source)?;
        operand::numeric(dist.highest())?;
        let extremes = dist.extreme_of(extreme, draws, &mut self.budget)?;
        let size = words(extremes.total());
        let odds = self.hold(extremes)?;
        // The power of a fraction is in lowest terms. Reducing the long weights would take a gcd,
        // which is most of the work in a chart of a rare drop.
        if let ([(Value::Bool(false), no), (Value::Bool(true), yes)], None) = (dist.entries(), self.budget.precision())
            && size > LONG_WORDS
        {
            let each_time =
                dist.chance(if extreme == Extreme::Highest { no } else { yes }.clone(), &mut self.budget)?;
            let every_time = fraction::power(&each_time, draws as usize, &mut self.budget)?;
            let chance = if extreme == Extreme::Highest { RBig::ONE - every_time } else { every_time };
            self.keep(
                Operation::Query(Query::Chance),
                std::slice::from_ref(&odds),
                &Odds::Constant(Value::chance(chance)),
            )?;
        }
        Ok(odds)
    }

    fn explode(&mut self, source: &Odds, depth: u64) -> Result<Odds, EvalError> {
        let numbers = self.as_number(source)?;
        if !numbers.is_random() {
            return self.repeat(&numbers, depth.saturating_add(1).min(i64::MAX as u64));
        }
        let top = self.list(&numbers)?.highest().clone();
        let whole = Portion { odds: numbers.clone(), weight: UBig::ONE, total: UBig::ONE };
        let (again, stop) = self.split(&whole, |value| Ok(value.cmp_size(&top).is_eq()))?;
        let mut ends = Vec::new();
        let mut so_far = Portion { odds: Odds::ZERO, weight: UBig::ONE, total: UBig::ONE };
        let mut outcomes = 0;
        for level in 0..=depth {
            let mut extend = |so_far: &Portion, next: &Portion| -> Result<Portion, EvalError> {
                let odds =
                    if level == 0 { next.odds.clone() } else { self.combine(Operator::Add, &so_far.odds, &next.odds)? };
                outcomes += self.list(&odds)?.len() as u64;
                check_size(outcomes, bits(&so_far.total))?;
                self.part_of(so_far, odds, &next.weight, &next.total)
            };
            let last = if level == depth { Some(&whole) } else { stop.as_ref() };
            ends.extend(last.map(|last| extend(&so_far, last)).transpose()?);
            if let Some(again) = again.as_ref().filter(|_| level < depth) {
                so_far = extend(&so_far, again)?;
            }
        }
        self.gather(ends)
    }

    fn tries(&mut self, source: &Odds, total: &Value, limit: u64) -> Result<Odds, EvalError> {
        if !operand::is_goal(total)? || limit == 0 {
            return Ok(Odds::ZERO);
        }
        let numbers = self.as_number(source)?;
        let dist = self.list(&numbers)?;
        if power_bits(dist.total(), limit) > 64 * LONG_WORDS
            && let Some((gains, goal)) = self.whole_gains(&dist, total)?
            && gains.len() <= FEW_GAINS
            && goal <= MOST_PLACES
        {
            let counts = gains.tries(goal, limit, &mut self.budget)?;
            return self.hold(counts.into_ordered(|count| Value::Int(count as i64)));
        }
        let mut ends = Vec::new();
        let mut short = Some(Portion { odds: Odds::ZERO, weight: UBig::ONE, total: UBig::ONE });
        for count in 1..limit {
            let Some(before) = short.take() else { break };
            let sums = Portion { odds: self.combine(Operator::Add, &before.odds, &numbers)?, ..before };
            let (reached, still_short) = self.split(&sums, |sum| Ok(compare(sum, total)?.is_ge()))?;
            ends.extend(reached.map(|part| Portion { odds: Odds::Constant(Value::Int(count as i64)), ..part }));
            check_size(2 * ends.len() as u64, bits(&sums.total))?;
            short = still_short;
        }
        ends.extend(short.map(|part| Portion { odds: Odds::Constant(Value::Int(limit as i64)), ..part }));
        self.gather(ends)
    }

    /// The outcomes that pass a test, and those that fail it, where there are any.
    fn split(
        &mut self,
        part: &Portion,
        passes: impl Fn(&Value) -> Result<bool, EvalError>,
    ) -> Result<(Option<Portion>, Option<Portion>), EvalError> {
        let dist = self.list(&part.odds)?;
        self.budget.spend(cost::SPLIT + 6 * dist.pass_cost())?;
        let mut sides = [Vec::new(), Vec::new()];
        for entry in dist.entries() {
            sides[usize::from(passes(&entry.0)?)].push(entry.clone());
        }
        if sides.iter().any(Vec::is_empty) {
            let same =
                Some(Portion { odds: part.odds.clone(), weight: part.weight.clone(), total: part.total.clone() });
            self.budget.spend(2 * words(&part.total))?;
            return Ok(if sides[0].is_empty() { (same, None) } else { (None, same) });
        }
        let [failed, passed] = sides.map(|entries| {
            let weight = entries.iter().fold(UBig::ZERO, |sum, entry| sum + &entry.1);
            let odds = self.hold_entries(entries)?;
            self.part_of(part, odds, &weight, dist.total())
        });
        Ok((Some(passed?), Some(failed?)))
    }

    fn part_of(&mut self, whole: &Portion, odds: Odds, weight: &UBig, total: &UBig) -> Result<Portion, EvalError> {
        self.budget.spend(cost::PART + 2 * product_cost(words(&whole.total), words(total)))?;
        let (weight, total) = (&whole.weight * weight, &whole.total * total);
        if let Some(precision) = self.budget.rounding_for(bits(&total)) {
            let weight = ((weight << precision as usize) / total).max(UBig::ONE);
            return Ok(Portion { odds, weight, total: rounding::unit(precision) });
        }
        // Cancelling keeps the denominator near that of the answer.
        self.budget.spend(gcd_cost(words(&weight), words(&total)))?;
        let (weight, total) = RBig::from_parts(weight.into(), total).into_parts();
        check_size(1, bits(&total))?;
        Ok(Portion { odds, weight: weight.unsigned_abs(), total })
    }

    /// The last part has the largest denominator, so it goes in first.
    fn gather(&mut self, parts: Vec<Portion>) -> Result<Odds, EvalError> {
        let mut mixture = Mixture::new();
        for part in parts.into_iter().rev() {
            let dist = self.list(&part.odds)?;
            let entries = dist.entries().iter().map(|(outcome, own)| (outcome.clone(), own));
            mixture.add_all(entries, &part.weight, &(part.total * dist.total()), &mut self.budget)?;
        }
        self.finish(mixture)
    }
}
