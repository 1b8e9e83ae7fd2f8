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

/// As `add_product`, for many pairs. Four at a time share one carry, and are read from memory side by side.
pub(super) fn add_products<'a>(sum: &mut [Word], pairs: impl Iterator<Item = (&'a [Word], &'a [Word])>) {
    let (mut waiting, mut count) = ([(&[][..], 0); 4], 0);
    for (long, short) in pairs {
        match *short {
            [factor] if factor <= Word::MAX / 4 => (waiting[count], count) = ((long, factor), (count + 1) % 4),
            _ => {
                add_product(sum, long, short);
                continue;
            }
        }
        if count == 0 {
            add_four_products(sum, waiting);
        }
    }
    waiting[..count].iter().for_each(|&(long, factor)| add_product(sum, long, &[factor]));
}

/// The factors must add up to less than a word.
#[inline(never)]
fn add_four_products(sum: &mut [Word], pairs: [(&[Word], Word); 4]) {
    let length = pairs.iter().fold(sum.len(), |length, pair| length.min(pair.0.len()));
    let ([a, b, c, d], (low, high)) = (pairs.map(|(long, factor)| (&long[..length], factor)), sum.split_at_mut(length));
    let mut carry: Word = 0;
    for (at, place) in low.iter_mut().enumerate() {
        let product = |(long, factor): (&[Word], Word)| DoubleWord::from(long[at]) * DoubleWord::from(factor);
        let all =
            DoubleWord::from(*place) + product(a) + product(b) + product(c) + product(d) + DoubleWord::from(carry);
        (*place, carry) = (all as Word, (all >> Word::BITS) as Word);
    }
    add_product(high, &[carry], &[1]);
    for (long, factor) in pairs.into_iter().filter(|pair| pair.0.len() > length) {
        add_product(high, &long[length..], &[factor]);
    }
}

/// Without leading zeros.
#[inline]
pub(super) fn trimmed(limbs: &[Word]) -> &[Word] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1)]
}
