//! Sums of products in place, for inner loops that cannot afford a new number for each term.

use dashu_int::{DoubleWord, Word};

/// The machine's words in 64 bits. Lengths count in those, so that every machine rounds alike.
pub(super) const LIMBS_PER_WORD: usize = (64 / Word::BITS) as usize;

/// Adds `long * short` to `sum`, which must have room for the result.
#[inline]
pub(super) fn add_product(sum: &mut [Word], long: &[Word], short: &[Word]) {
    for (shift, &factor) in short.iter().enumerate() {
        let (low, high) = sum[shift..].split_at_mut(long.len());
        let mut carry: Word = 0;
        for (place, &limb) in low.iter_mut().zip(long) {
            let product = DoubleWord::from(limb) * DoubleWord::from(factor) + DoubleWord::from(*place);
            let product = product + DoubleWord::from(carry);
            (*place, carry) = (product as Word, (product >> Word::BITS) as Word);
        }
        for place in high {
            let (added, overflows) = place.overflowing_add(carry);
            *place = added;
            if !overflows {
                break;
            }
            carry = 1;
        }
    }
}

/// Without leading zeros.
#[inline]
pub(super) fn trimmed(limbs: &[Word]) -> &[Word] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1)]
}
