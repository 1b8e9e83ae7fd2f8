//! Weights on a run of ints as a polynomial, so that adding draws is multiplying.

use dashu_int::{IBig, UBig, Word};

use super::budget::{bits, check_size, power, power_bits, product_cost, words};
use super::{Budget, Limit};

/// The weights of 0, 1, 2 and so on. There is one at least, and some may be 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Polynomial(pub(crate) Vec<UBig>);

impl Polynomial {
    pub(crate) fn one() -> Self {
        Self(vec![UBig::ONE])
    }

    pub(crate) fn total(&self) -> UBig {
        self.0.iter().fold(UBig::ZERO, |sum, weight| sum + weight)
    }

    /// The sum of a draw from each, by the cheapest of three methods.
    pub(crate) fn times(&self, other: &Self, budget: &mut Budget) -> Result<Self, Limit> {
        let (short, long) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        let length = short.0.len() + long.0.len() - 1;
        let (short_bits, long_bits) = (bits(&short.total()), bits(&long.total()));
        check_size(length as u64, short_bits + long_bits)?;
        let slot = (short_bits + long_bits) / 64 + 1;
        budget.spend_each(length, 2 * product_cost(slot, 1))?;
        if short.is_flat() {
            return Ok(long.sliding_sum(short.0.len()));
        } else if long.is_flat() {
            return Ok(short.sliding_sum(long.0.len()));
        }
        let pairs = short.terms().count() as u64 * long.terms().count() as u64;
        let pairwise = pairs.saturating_mul(product_cost(short_bits / 64 + 1, long_bits / 64 + 1));
        let packed = product_cost(short.0.len() as u64 * slot, long.0.len() as u64 * slot);
        budget.spend(pairwise.min(packed))?;
        Ok(if pairwise < packed { short.pairwise(long) } else { short.packed(long, slot) })
    }

    /// The sum of `count` draws. The first weight must not be 0.
    pub(crate) fn pow(&self, count: u64, budget: &mut Budget) -> Result<Self, Limit> {
        if count == 0 {
            return Ok(Self::one());
        } else if self.is_flat() {
            return Self::dice(count, self.0.len() as u64, budget);
        }
        let total = self.total();
        let length = (self.0.len() as u64 - 1).saturating_mul(count).saturating_add(1);
        let size = power_bits(&total, count);
        check_size(length, size)?;
        let slot = size / 64 + 1;
        let terms = self.terms().count() as u64 + 1;
        let by_recurrence = (length * terms).saturating_mul(20 + product_cost(slot, words(&total)));
        if by_recurrence < 2 * product_cost(length * slot / 2, length * slot / 2) {
            budget.spend(by_recurrence)?;
            return self.pow_by_recurrence(count, length as usize, budget);
        }
        let mut result = self.clone();
        for bit in (0..count.ilog2()).rev() {
            result = result.times(&result, budget)?;
            if count >> bit & 1 == 1 {
                result = result.times(self, budget)?;
            }
        }
        Ok(result)
    }

    /// The sum of `count` fair dice, each numbered from 0.
    ///
    /// With f = ((1 - x^s) / (1 - x))^n, the equation for f'/f ties each weight to three before it.
    pub(crate) fn dice(count: u64, sides: u64, budget: &mut Budget) -> Result<Self, Limit> {
        let length = (sides - 1).saturating_mul(count).saturating_add(1);
        let size = power_bits(&UBig::from(sides), count);
        check_size(length, size)?;
        budget.spend_each(length as usize, 3 * product_cost(size / 64 + 1, 1))?;
        let (n, s, length) = (count, sides as usize, length as usize);
        let mut weights = Vec::with_capacity(length);
        weights.push(UBig::ONE);
        for k in 1..length.div_ceil(2) {
            let at = k as u64;
            let mut sum = &weights[k - 1] * (n + at - 1);
            if k > s {
                sum += &weights[k - s - 1] * (n * (sides - 1) + sides + 1 - at);
            }
            if k >= s {
                sum -= &weights[k - s] * (n * sides + sides - at);
            }
            sum /= at;
            weights.push(sum);
        }
        for k in weights.len()..length {
            weights.push(weights[length - 1 - k].clone());
        }
        Ok(Self(weights))
    }

    /// The positions that have weight.
    pub(crate) fn terms(&self) -> impl Iterator<Item = (usize, &UBig)> + Clone {
        self.0.iter().enumerate().filter(|(_, weight)| !weight.is_zero())
    }

    fn is_flat(&self) -> bool {
        self.0.iter().all(UBig::is_one)
    }

    fn sliding_sum(&self, width: usize) -> Self {
        let mut window = UBig::ZERO;
        let sums = (0..self.0.len() + width - 1).map(|at| {
            if let Some(entering) = self.0.get(at) {
                window += entering;
            }
            if at >= width {
                window -= &self.0[at - width];
            }
            window.clone()
        });
        Self(sums.collect())
    }

    fn pairwise(&self, other: &Self) -> Self {
        let mut product = vec![UBig::ZERO; self.0.len() + other.0.len() - 1];
        let theirs: Vec<_> = other.terms().collect();
        for (i, left) in self.terms() {
            for &(j, right) in &theirs {
                product[i + j] += left * right;
            }
        }
        Self(product)
    }

    /// Kronecker's substitution: one long multiplication, with a slot of words for each weight.
    fn packed(&self, other: &Self, slot: u64) -> Self {
        let slot = slot as usize * (64 / Word::BITS as usize);
        let pack = |polynomial: &Self| {
            let mut packed = vec![0; polynomial.0.len() * slot];
            for (place, weight) in packed.chunks_mut(slot).zip(&polynomial.0) {
                place[..weight.as_words().len()].copy_from_slice(weight.as_words());
            }
            UBig::from_words(&packed)
        };
        let product = if std::ptr::eq(self, other) { pack(self).sqr() } else { pack(self) * pack(other) };
        let mut weights: Vec<_> = product.as_words().chunks(slot).map(UBig::from_words).collect();
        weights.resize(self.0.len() + other.0.len() - 1, UBig::ZERO);
        Self(weights)
    }

    /// J. C. P. Miller's recurrence, which follows from p f' = n p' f for f = p^n.
    fn pow_by_recurrence(&self, count: u64, length: usize, budget: &mut Budget) -> Result<Self, Limit> {
        let terms: Vec<_> = self.terms().skip(1).collect();
        let mut weights = Vec::with_capacity(length);
        weights.push(power(&self.0[0], count, budget)?);
        for k in 1..length {
            let mut sum = IBig::ZERO;
            for &(j, weight) in terms.iter().take_while(|term| term.0 <= k) {
                let factor = (count as i64 + 1) * j as i64 - k as i64;
                sum += weights[k - j].as_ibig() * (weight.as_ibig() * factor);
            }
            weights.push(sum.into_parts().1 / (&self.0[0] * k));
        }
        Ok(Self(weights))
    }
}
