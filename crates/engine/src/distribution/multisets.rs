//! Every hand that some draws can give, where the order of the draws does not count.

use dashu_int::UBig;

use super::budget::{MAX_BYTES, bits, bytes, check_size, product_cost, words};
use super::cost::weights as cost;
use super::{Budget, Limit};

/// What a listed hand takes in memory, for itself and for each card.
const HAND_BYTES: u64 = 80;
const CARD_BYTES: u64 = 16;

/// The kinds of card that are drawn from.
#[derive(Clone, Copy)]
pub enum Supply<'a> {
    /// The weight of each kind, which a draw leaves as it is.
    Dice(&'a [UBig]),
    /// The copies of each kind, of which a draw takes one. None is 0.
    Deck(&'a [u64]),
}

impl Supply<'_> {
    fn kinds(self) -> usize {
        match self {
            Self::Dice(weights) => weights.len(),
            Self::Deck(copies) => copies.len(),
        }
    }

    fn copies(self, kind: usize) -> u64 {
        match self {
            Self::Dice(_) => u64::MAX,
            Self::Deck(copies) => copies[kind],
        }
    }

    /// The ways to draw a hand, from the ways without its last card, which is the `nth` of its kind.
    fn ways(self, without: &UBig, size: usize, kind: usize, nth: u64) -> UBig {
        match self {
            Self::Dice(weights) => without * &weights[kind] * size / nth,
            Self::Deck(copies) => without * (copies[kind] - nth + 1) / nth,
        }
    }

    /// Shows `visit` each hand of `size` cards as its kinds in ascending order, with its weight.
    /// The hands ascend too. A deck must hold enough cards.
    pub fn hands<E: From<Limit>>(
        self,
        size: usize,
        budget: &mut Budget,
        mut visit: impl FnMut(&[usize], UBig, &mut Budget) -> Result<(), E>,
    ) -> Result<(), E> {
        if size as u64 > MAX_BYTES / 2 / CARD_BYTES {
            return Err(Limit::Memory.into());
        } else if self.kinds() == 1 {
            budget.spend_each(size, cost::CARD)?;
            return visit(&vec![0; size], UBig::ONE, budget);
        }
        budget.spend_each(self.kinds(), cost::CARD)?;
        let mut from_here = vec![0u64; self.kinds() + 1];
        for kind in (0..self.kinds()).rev() {
            from_here[kind] = from_here[kind + 1].saturating_add(self.copies(kind));
        }
        let (mut hand, mut ways) = (Vec::new(), vec![UBig::ONE]);
        let (mut kind, mut hands, mut held_bytes) = (0, 0, 0);
        loop {
            let mut nth = 0;
            while hand.len() < size {
                if nth == self.copies(kind) {
                    (kind, nth) = (kind + 1, 0);
                }
                nth += 1;
                let next = self.ways(&ways[hand.len()], hand.len() + 1, kind, nth);
                check_size(hand.len() as u64, bits(&next))?;
                budget.spend(3 * product_cost(words(&next), 1))?;
                ways.push(next);
                hand.push(kind);
            }
            hands += 1;
            held_bytes += HAND_BYTES + CARD_BYTES * size as u64 + bytes(1, words(&ways[size]));
            check_size(hands, 1)?;
            if held_bytes > MAX_BYTES / 2 {
                return Err(Limit::Memory.into());
            }
            budget.spend(cost::HAND + cost::CARD * size as u64)?;
            visit(&hand, ways[size].clone(), budget)?;
            // The next hand differs first at the last card whose later kinds can fill the rest.
            let Some(place) = (0..size).rfind(|&place| from_here[hand[place] + 1] >= (size - place) as u64) else {
                return Ok(());
            };
            kind = hand[place] + 1;
            hand.truncate(place);
            ways.truncate(place + 1);
        }
    }
}
