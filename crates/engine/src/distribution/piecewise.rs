//! Distributions of real numbers whose cumulative chance is a polynomial between some knots.
//!
//! The chance of x or less is a sum of terms `c (x - t)^j / j!`, each of which counts from its
//! knot t on. A term of degree 0 is a point that has a chance of its own. The Laplace transform
//! of a term is `c e^(-st) / s^j`, so adding two draws adds their terms' knots and degrees.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::budget::{MAX_OUTCOMES, bits, check_size, product_cost, words};
use super::cost::weights as cost;
use super::fraction::{common_denominator, power, product, round_even, scaled, size, sum};
use super::{Budget, Dist, Limit};

/// A term takes as much memory as this many outcomes.
const OUTCOMES_PER_TERM: u64 = 5;

/// A whole distribution, or a part of one whose chances add up to less than 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Piecewise {
    /// Each c by its knot and degree. None is 0.
    terms: BTreeMap<(RBig, usize), RBig>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    /// Halves go away from zero.
    Nearest,
    NearestEven,
    TowardZero,
}

impl Piecewise {
    pub fn point(at: RBig) -> Self {
        Self { terms: BTreeMap::from([((at, 0), RBig::ONE)]) }
    }

    /// `low` is at most `high`.
    pub fn uniform(low: RBig, high: RBig) -> Self {
        if low == high {
            return Self::point(low);
        }
        let density = RBig::ONE / (&high - &low);
        Self { terms: BTreeMap::from([((high, 1), -&density), ((low, 1), density)]) }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Whether all of the chance lies on single points.
    pub fn is_discrete(&self) -> bool {
        self.terms.keys().all(|(_, degree)| *degree == 0)
    }

    /// The points that have a chance of their own, with that chance.
    pub fn points(&self) -> impl Iterator<Item = (&RBig, &RBig)> {
        self.terms.iter().filter(|((_, degree), _)| *degree == 0).map(|((at, _), chance)| (at, chance))
    }

    /// The ends of the range, unless it is empty.
    pub fn ends(&self) -> Option<(&RBig, &RBig)> {
        Some((&self.terms.first_key_value()?.0.0, &self.terms.last_key_value()?.0.0))
    }

    pub fn bytes(&self) -> u64 {
        self.terms.iter().map(|((knot, _), factor)| 40 * OUTCOMES_PER_TERM + 16 * (size(knot) + size(factor))).sum()
    }

    /// Adds `share` times the chances of another.
    pub fn include(&mut self, other: &Self, share: &RBig, budget: &mut Budget) -> Result<(), Limit> {
        for (place, factor) in &other.terms {
            self.add_term(place.clone(), product(factor, share, budget)?, budget)?;
        }
        Ok(())
    }

    /// The sum of a draw from each.
    pub fn plus(&self, other: &Self, budget: &mut Budget) -> Result<Self, Limit> {
        let pairs = self.terms.len() as u64 * other.terms.len() as u64;
        if pairs.saturating_mul(3 * cost::fraction(1, 1)) > budget.left() {
            return Err(Limit::Work);
        }
        let mut result = Self::default();
        for ((knot, degree), factor) in &self.terms {
            for ((their_knot, their_degree), theirs) in &other.terms {
                let place = (sum(knot, their_knot, budget)?, degree + their_degree);
                result.add_term(place, product(factor, theirs, budget)?, budget)?;
            }
        }
        Ok(result)
    }

    /// The higher of a draw from each, whose cumulative chance is the product of theirs.
    pub fn higher(&self, other: &Self, budget: &mut Budget) -> Result<Self, Limit> {
        let mut result = Self::default();
        for ours in &self.terms {
            for theirs in &other.terms {
                // The product counts from the later knot on, so the earlier term is written anew around that.
                let [((earlier, degree), factor), ((later, kept), by)] =
                    if ours.0 <= theirs.0 { [ours, theirs] } else { [theirs, ours] };
                let (distance, factor) = (sum(later, &-earlier, budget)?, product(factor, by, budget)?);
                // The ways to choose `kept` of `kept + moved`.
                let mut ways = UBig::ONE;
                for moved in 0..=*degree {
                    if moved == *degree || !distance.is_zero() {
                        let own =
                            product(&term(&factor, &distance, degree - moved, budget)?, &ways.clone().into(), budget)?;
                        result.add_term((later.clone(), kept + moved), own, budget)?;
                    }
                    budget.spend(4 * product_cost(words(&ways), 1))?;
                    ways = ways * (kept + moved + 1) / (moved + 1);
                }
            }
        }
        Ok(result)
    }

    /// With every outcome multiplied. Only a whole distribution can be multiplied by 0.
    pub fn times(&self, by: &RBig, budget: &mut Budget) -> Result<Self, Limit> {
        if by.is_zero() {
            return Ok(Self::point(RBig::ZERO));
        }
        let (mut result, inverse) = (Self::default(), RBig::ONE / by);
        for ((knot, degree), factor) in &self.terms {
            let factor = product(factor, &power(&inverse, *degree, budget)?, budget)?;
            result.add_term((product(knot, by, budget)?, *degree), factor, budget)?;
        }
        Ok(result)
    }

    /// The mean of the outcomes to a power. That of order 0 is the whole chance.
    pub fn moment(&self, order: usize, budget: &mut Budget) -> Result<RBig, Limit> {
        let mut total = RBig::ZERO;
        for ((knot, degree), factor) in &self.terms {
            total = sum(&total, &term(factor, &-knot, degree + order, budget)?, budget)?;
        }
        Ok(total * RBig::from((1..=order).map(|factor| -IBig::from(factor)).product::<IBig>()))
    }

    /// The chances that a whole distribution lies below, at and above a number.
    pub fn chances_around(&self, at: &RBig, budget: &mut Budget) -> Result<[RBig; 3], Limit> {
        let below = self.derivative(0, at, budget)?;
        let equal = self.terms.get(&(at.clone(), 0)).cloned().unwrap_or_default();
        let above = RBig::ONE - sum(&below, &equal, budget)?;
        Ok([below, equal, above])
    }

    /// The parts that lie below, at and above a number.
    pub fn split(&self, at: &RBig, budget: &mut Budget) -> Result<[Self; 3], Limit> {
        let [mut below, mut equal, mut above] = [(); 3].map(|()| Self::default());
        for (place, factor) in &self.terms {
            let part = match place {
                (knot, _) if knot < at => &mut below,
                (knot, 0) if knot == at => &mut equal,
                _ => &mut above,
            };
            part.add_term(place.clone(), factor.clone(), budget)?;
        }
        // What the terms below would add from here on, as terms of this knot, moves to the part above.
        for degree in 1..=below.terms.keys().map(|(_, degree)| *degree).max().unwrap_or(0) {
            let slope = self.derivative(degree, at, budget)?;
            below.add_term((at.clone(), degree), -&slope, budget)?;
            above.add_term((at.clone(), degree), slope, budget)?;
        }
        Ok([below, equal, above])
    }

    /// A whole distribution, rounded to whole numbers.
    pub fn rounded(&self, rounding: Rounding, budget: &mut Budget) -> Result<Dist<IBig>, Limit> {
        let half = Self::point(RBig::from_parts(IBig::ONE, 2u8.into()));
        let shifted = if matches!(rounding, Rounding::Nearest | Rounding::NearestEven) {
            &self.plus(&half, budget)?
        } else {
            self
        };
        let (cells, scale) = shifted.cells(budget)?;
        let spread = cells.into_iter().map(|(cell, weight)| match rounding {
            Rounding::Down | Rounding::Nearest | Rounding::NearestEven => (cell, weight),
            Rounding::TowardZero if cell >= IBig::ZERO => (cell, weight),
            Rounding::Up | Rounding::TowardZero => (cell + IBig::ONE, weight),
        });
        let points = self.points().map(|(at, chance)| {
            let whole = match rounding {
                Rounding::Down => at.floor(),
                Rounding::Up => at.ceil(),
                Rounding::Nearest => at.round(),
                Rounding::NearestEven => round_even(at),
                Rounding::TowardZero => at.trunc(),
            };
            (whole, scaled(chance, &scale).unsigned_abs())
        });
        Dist::from_unsorted(spread.chain(points).collect(), budget)
    }

    /// The weight between each whole number and the next, without the points, and a denominator
    /// that serves those weights and the points' chances.
    fn cells(&self, budget: &mut Budget) -> Result<(Vec<(IBig, UBig)>, UBig), Limit> {
        // A piece is a run of whole numbers at which one polynomial gives the cumulative chance.
        let mut pieces: Vec<(IBig, Vec<RBig>)> = Vec::new();
        for ((knot, degree), factor) in self.terms.iter().filter(|((_, degree), _)| *degree > 0) {
            let start = knot.floor() + IBig::ONE;
            let mut polynomial = pieces.last().map(|(_, last)| last.clone()).unwrap_or_default();
            pieces.pop_if(|(last, _)| *last == start);
            polynomial.resize(polynomial.len().max(degree + 1), RBig::ZERO);
            let mut divided = factor.clone();
            for (order, coefficient) in polynomial[..=*degree].iter_mut().enumerate() {
                *coefficient = sum(coefficient, &term(&divided, &-knot, degree - order, budget)?, budget)?;
                divided /= RBig::from(order + 1);
            }
            pieces.push((start, polynomial));
        }
        let coefficients = pieces.iter().flat_map(|(_, polynomial)| polynomial);
        let scale = common_denominator(coefficients.chain(self.points().map(|(_, chance)| chance)), budget)?;
        let (mut cells, mut before) = (Vec::new(), IBig::ZERO);
        for (at, (start, polynomial)) in pieces.iter().enumerate() {
            // Past the first number of a constant piece there is nothing to add.
            let is_constant = polynomial[1..].iter().all(RBig::is_zero);
            let length = pieces.get(at + 1).filter(|_| !is_constant).map_or(IBig::ONE, |(end, _)| end - start);
            let length = u64::try_from(length).unwrap_or(u64::MAX).min(MAX_OUTCOMES + 1);
            check_size(cells.len() as u64 + length, bits(&scale))?;
            let step = polynomial.len() as u64 * 2 * product_cost(words(&scale), words(start));
            budget.spend((length + 1) * (cost::CELL + step))?;
            let coefficients: Vec<_> = polynomial.iter().rev().map(|each| scaled(each, &scale)).collect();
            for whole in (0..length).map(|offset| start + offset) {
                let up_to = coefficients.iter().fold(IBig::ZERO, |value, coefficient| value * &whole + coefficient);
                cells.push((whole - IBig::ONE, (&up_to - before).unsigned_abs()));
                before = up_to;
            }
        }
        Ok((cells, scale))
    }

    /// A derivative of the cumulative chance, just below a number.
    fn derivative(&self, order: usize, at: &RBig, budget: &mut Budget) -> Result<RBig, Limit> {
        let mut total = RBig::ZERO;
        for ((knot, degree), factor) in self.terms.range(..(at.clone(), 0)) {
            budget.spend(cost::KNOT)?;
            if let Some(left) = degree.checked_sub(order) {
                let distance = sum(at, &-knot, budget)?;
                total = sum(&total, &term(factor, &distance, left, budget)?, budget)?;
            }
        }
        Ok(total)
    }

    fn add_term(&mut self, place: (RBig, usize), factor: RBig, budget: &mut Budget) -> Result<(), Limit> {
        let (count, length) = (self.terms.len() as u64 + 1, size(&place.0) + size(&factor));
        check_size(count * OUTCOMES_PER_TERM, 32 * length)?;
        budget.spend(cost::KNOT * u64::from(count.ilog2() + 2) * size(&place.0))?;
        match self.terms.entry(place) {
            Entry::Vacant(_) if factor.is_zero() => {}
            Entry::Vacant(entry) => drop(entry.insert(factor)),
            Entry::Occupied(mut entry) => match sum(entry.get(), &factor, budget)? {
                total if total.is_zero() => drop(entry.remove()),
                total => *entry.get_mut() = total,
            },
        }
        Ok(())
    }
}

/// `factor * distance^degree / degree!`
fn term(factor: &RBig, distance: &RBig, degree: usize, budget: &mut Budget) -> Result<RBig, Limit> {
    let result = product(factor, &power(distance, degree, budget)?, budget)?;
    if degree < 2 {
        return Ok(result);
    }
    budget.spend_each(degree, product_cost(degree as u64 / 8 + 1, 1))?;
    product(&result, &RBig::from_parts(IBig::ONE, (2..=degree).map(UBig::from).product()), budget)
}
