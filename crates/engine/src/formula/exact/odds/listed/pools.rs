//! Sorted hands: of dice for `pool`, and of cards for `deal`.

use std::collections::BTreeMap;

use crate::distribution::Supply;
use crate::distribution::cost::store as cost;
use crate::formula::exact::{Odds, Store};
use crate::formula::value::arithmetic::{handling_cost, overflow};
use crate::formula::value::container::{MAX_ITEMS, too_large};
use crate::formula::value::error::EvalError;
use crate::formula::value::{Value, lists, operand};

impl Store {
    pub(crate) fn pool(&mut self, source: &Odds, size: u64) -> Result<Odds, EvalError> {
        let dist = self.list(source)?;
        self.budget.spend(cost::HANDLINGS * dist.pass_cost())?;
        let mut entries = dist.entries().to_vec();
        entries.sort_by(|a, b| a.0.cmp_as_outcomes(&b.0));
        let (faces, weights): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        self.hands(Supply::Dice(&weights), &faces, size)
    }

    /// `deck` lists a count, its card, the next count and so on.
    pub(crate) fn deal(&mut self, size: u64, deck: &Value) -> Result<Odds, EvalError> {
        let mut counts: BTreeMap<&Value, u64> = BTreeMap::new();
        for pair in lists::items(deck)?.chunks(2) {
            self.budget.spend(cost::KEEP + cost::HANDLINGS * handling_cost(&pair[1]))?;
            let count = counts.entry(&pair[1]).or_default();
            *count = count.checked_add(operand::count(&pair[0])?).ok_or_else(overflow)?;
        }
        let held = counts.values().copied().fold(0, u64::saturating_add);
        if size > held {
            return Err(EvalError::new(format!("this deals {size} from a deck that holds only {held}")));
        }
        let mut kinds: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 0).collect();
        kinds.sort_by(|a, b| a.0.cmp_as_outcomes(b.0));
        let (cards, copies): (Vec<_>, Vec<_>) = kinds.into_iter().map(|(card, count)| (card.clone(), count)).unzip();
        self.hands(Supply::Deck(&copies), &cards, size)
    }

    fn hands(&mut self, supply: Supply, cards: &[Value], size: u64) -> Result<Odds, EvalError> {
        let size = usize::try_from(size).ok().filter(|&size| size <= MAX_ITEMS).ok_or_else(too_large)?;
        let mut entries = Vec::new();
        let listed = supply.hands(size, &mut self.budget, |hand, weight, budget| {
            budget.spend(hand.iter().map(|&kind| handling_cost(&cards[kind])).sum())?;
            entries.push((Value::list(hand.iter().map(|&kind| cards[kind].clone()))?, weight));
            Ok::<_, EvalError>(())
        });
        listed.map_err(|error| {
            error.help(
                "every different hand is listed: draw only what the question needs, as in `pool(n, d100 > 90)`, \
                 or use `repeat`, `best` or `keep_highest`",
            )
        })?;
        self.hold_entries(entries)
    }
}
