//! Warns where an outcome that can happen falls into one of the traps that the resolver marked.

use dashu_ratio::RBig;

use super::{Evaluated, Evaluator, Odds};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::Budget;
use crate::distribution::cost::values as cost;
use crate::formula::resolve::traps::{at_sight, dropped_remainder};
use crate::formula::resolve::tree::{Division, Kind, Node, Trap};
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::error::{At, EvalError};
use crate::formula::value::{Value, functions};

/// Of a run of ints, a few in a row are enough to show a remainder, and both ends are tried.
const TRIED_OF_A_RUN: i64 = 2048;

impl Evaluator<'_> {
    /// The warnings since this was last called. Each place warns once in an evaluator's life.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    pub(super) fn warn(&mut self, warning: Diagnostic) {
        if self.warned.insert(warning.span) {
            self.warnings.push(warning);
        }
    }

    #[inline(never)]
    pub(super) fn watched(&mut self, trap: Trap, node: &Node) -> Evaluated {
        if self.warned.contains(&node.span) {
            return self.node(node);
        }
        let (Trap::Division(division), Kind::Chain(left, rest)) = (trap, &node.kind) else {
            let odds = self.node(node)?;
            at_sight(trap, node.span).into_iter().for_each(|warning| self.warn(warning));
            return Ok(odds);
        };
        let (left, right) = (self.node(left)?, self.node(&rest[0].1)?);
        let quotient = self.binary(Operator::Divide, left.clone(), right.clone()).at(node.span)?;
        let found = self.find_remainder(division, &left, &right, node.span).at(node.span)?;
        found.into_iter().for_each(|warning| self.warn(warning));
        Ok(quotient)
    }

    fn find_remainder(
        &mut self,
        division: Division,
        left: &Odds,
        right: &Odds,
        span: Span,
    ) -> Result<Option<Diagnostic>, EvalError> {
        let (dividends, divisors) = (self.ints(left), self.ints(right));
        self.store.budget.spend_each(dividends.len() + divisors.len(), cost::TRAP_PAIR)?;
        for &b in &divisors {
            self.store.budget.spend_each(dividends.len(), cost::TRAP_PAIR)?;
            if let Some(&a) = dividends.iter().find(|&&a| matters(division, a, b)) {
                let exact = Value::ratio(RBig::from(a) / RBig::from(b));
                let meant = match division {
                    Division::RoundedBy(function) => functions::apply(function, &[exact], &mut Budget::default())?,
                    Division::OfLiterals | Division::ShownAsFraction | Division::FloatInC => exact,
                };
                return Ok(Some(dropped_remainder(division, (a, b), &meant, span)));
            }
        }
        Ok(None)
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
}

/// Whether `a / b` in ints is not what was meant.
fn matters(division: Division, a: i64, b: i64) -> bool {
    use functions::Function;
    let Some(remainder) = a.checked_rem(b).filter(|&remainder| remainder != 0) else { return false };
    let Division::RoundedBy(function) = division else { return true };
    let (is_negative, half) =
        ((a < 0) != (b < 0), (2 * u128::from(remainder.unsigned_abs())).cmp(&b.unsigned_abs().into()));
    if function == Function::Floor || function == Function::Ceil {
        is_negative == (function == Function::Floor)
    } else {
        half.is_gt() || (half.is_eq() && (function == Function::Round || (a / b) % 2 != 0))
    }
}
