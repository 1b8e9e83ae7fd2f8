//! Weights on a run of ints as a polynomial, so that adding draws is multiplying.

use std::ops::Range;

use dashu_int::{IBig, UBig, Word};

use super::budget::{bits, check_size, power, power_bits, product_cost, words};
use super::cost::weights as cost;
use super::{Budget, Limit};

/// The weights of 0, 1, 2 and so on. There is one at least, and some may be 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial(pub Vec<UBig>);

impl Polynomial {
    pub fn one() -> Self {
        Self(vec![UBig::ONE])
    }

    pub fn total(&self) -> UBig {
        self.0.iter().fold(UBig::ZERO, |sum, weight| sum + weight)
    }

    /// The sum of a draw from each, rounded if the budget has a precision.
    pub fn add_draw(&self, other: &Self, budget: &mut Budget) -> Result<Self, Limit> {
        let Some(precision) = budget.precision() else { return self.times(other, budget) };
        // In a long sum most places have next to no weight. Only the body needs multiplying.
        let ((our_start, ours), (their_start, theirs)) = (self.body(precision), other.body(precision));
        let mut body = ours.times(if std::ptr::eq(self, other) { &ours } else { &theirs }, budget)?;
        budget.spend_each(body.0.len(), 2 * product_cost(precision / 64 + 1, precision / 64 + 1))?;
        super::rounding::shorten(&mut body.0, precision);
        let mut sums = self.reach(other, budget)?;
        for (sum, weight) in sums.0[our_start + their_start..].iter_mut().zip(body.0) {
            if !weight.is_zero() {
                *sum = weight;
            }
        }
        Ok(sums)
    }

    /// What is left between the ends whose weights are lost in rounding, and where it starts.
    fn body(&self, precision: u64) -> (usize, Self) {
        let least_bits = (bits(&self.total()) + 2).saturating_sub(precision);
        let counts = |weight: &UBig| bits(weight) > least_bits;
        let start = self.0.iter().position(counts).unwrap_or(0);
        let last = self.0.iter().rposition(counts).unwrap_or(start);
        (start, Self(self.0[start..=last].to_vec()))
    }

    /// A weight of 1 at each place that a sum of a draw from each can reach.
    fn reach(&self, other: &Self, budget: &mut Budget) -> Result<Self, Limit> {
        let length = self.0.len() + other.0.len() - 1;
        check_size(length as u64, 1)?;
        budget.spend_each(length, 3 * cost::PLACE)?;
        let (ours, theirs) = (self.runs(), other.runs());
        let pairs = ours.len() as u64 * theirs.len() as u64;
        if pairs > product_cost(self.0.len() as u64, other.0.len() as u64) {
            return Ok(self.marks().times(&other.marks(), budget)?.marks());
        }
        budget.spend(2 * pairs)?;
        let mut farthest = vec![0; length];
        for our in &ours {
            for their in &theirs {
                let end = &mut farthest[our.start + their.start];
                *end = (our.end + their.end - 1).max(*end);
            }
        }
        let mut end = 0;
        let marks = farthest.into_iter().enumerate().map(|(place, own_end)| {
            end = own_end.max(end);
            UBig::from(place < end)
        });
        Ok(Self(marks.collect()))
    }

    /// The stretches of places that have weight.
    fn runs(&self) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (place, _) in self.terms() {
            match runs.last_mut() {
                Some(run) if run.end == place => run.end += 1,
                _ => runs.push(place..place + 1),
            }
        }
        runs
    }

    fn marks(&self) -> Self {
        Self(self.0.iter().map(|weight| UBig::from(!weight.is_zero())).collect())
    }

    /// The exact product, by the cheapest of three methods.
    pub fn times(&self, other: &Self, budget: &mut Budget) -> Result<Self, Limit> {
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

    /// The sum of `count` draws, of which the first weight must not be 0. The result has at most
    /// `places` places, and the last of them takes the weight of all the later ones.
    pub fn pow(&self, count: u64, places: u64, budget: &mut Budget) -> Result<Self, Limit> {
        let total = self.total();
        let whole_length = (self.0.len() as u64 - 1).saturating_mul(count).saturating_add(1);
        let (length, size) = (whole_length.min(places), power_bits(&total, count));
        let precision = budget.rounding_for(size);
        check_size(length, precision.unwrap_or(size))?;
        if count == 0 {
            return Ok(Self::one());
        } else if precision.is_some() {
            return self.pow_by_squaring(count, length as usize, budget);
        } else if self.is_flat() && length == whole_length {
            return Self::dice(count, self.0.len() as u64, budget);
        }
        let slot = size / 64 + 1;
        let terms = self.terms().count() as u64 + 1;
        let by_recurrence = (length * terms).saturating_mul(cost::RECURRENCE_TERM + product_cost(slot, words(&total)));
        if by_recurrence >= 2 * product_cost(length * slot / 2, length * slot / 2) {
            return self.pow_by_squaring(count, length as usize, budget);
        }
        budget.spend(by_recurrence)?;
        let mut result = self.pow_by_recurrence(count, length as usize, budget)?;
        if length < whole_length {
            let later = power(&total, count, budget)? - result.total();
            result.0[length as usize - 1] += later;
        }
        Ok(result)
    }

    fn pow_by_squaring(&self, count: u64, places: usize, budget: &mut Budget) -> Result<Self, Limit> {
        let base = self.clone().capped(places);
        let mut result = base.clone();
        for bit in (0..count.ilog2()).rev() {
            result = result.add_draw(&result, budget)?.capped(places);
            if count >> bit & 1 == 1 {
                result = result.add_draw(&base, budget)?.capped(places);
            }
        }
        Ok(result)
    }

    fn capped(mut self, places: usize) -> Self {
        if self.0.len() > places {
            let later: UBig = self.0.drain(places..).sum();
            self.0[places - 1] += later;
        }
        self
    }

    /// The sum of `count` fair dice, each numbered from 0.
    ///
    /// With f = ((1 - x^s) / (1 - x))^n, the equation for f'/f ties each weight to three before it.
    pub(super) fn dice(count: u64, sides: u64, budget: &mut Budget) -> Result<Self, Limit> {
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
    pub fn terms(&self) -> impl Iterator<Item = (usize, &UBig)> + Clone {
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
                let factor = (i128::from(count) + 1) * j as i128 - k as i128;
                sum += weights[k - j].as_ibig() * (weight.as_ibig() * factor);
            }
            weights.push(sum.into_parts().1 / (&self.0[0] * k));
        }
        Ok(Self(weights))
    }
}
