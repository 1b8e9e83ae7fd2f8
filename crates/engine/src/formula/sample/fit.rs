//! What the exact evaluator expects of some rolls, and how well their counts fit that.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::{RBig, Relaxed};

use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::MAX_OUTCOMES;
use crate::distribution::fraction::whole_weights;
use crate::distribution::{Budget, Dist};
use crate::formula::exact::{Evaluator, Odds};
use crate::formula::resolve::Query;
use crate::formula::value::arithmetic::compare;
use crate::formula::value::error::{At, quote};
use crate::formula::value::{Value, operand};

/// Where the bands end, in standard deviations from the mean.
const BAND_ENDS: [f64; 13] = [-2.0, -1.5, -1.0, -0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0];

/// The chance of each outcome or, where they cannot be listed, of each band of outcomes.
pub(super) struct Expected {
    /// The ascending outcomes, or the highest of each band. One more band lies above those.
    marks: Vec<Value>,
    is_banded: bool,
    /// By place among the marks.
    places: Dist<usize>,
}

impl Expected {
    pub(super) fn new(evaluator: &mut Evaluator, odds: &Odds, span: Span) -> Result<Self, Diagnostic> {
        let is_wide = matches!(*odds, Odds::Uniform(low, high) if high.abs_diff(low) >= MAX_OUTCOMES);
        if is_wide || !odds.can_list() {
            return Self::in_bands(evaluator, odds, span);
        }
        let mut marks = Vec::new();
        let places = Dist::clone(&*evaluator.distribution(odds, span)?).into_ordered(|outcome| {
            marks.push(outcome);
            marks.len() - 1
        });
        Ok(Self { marks, is_banded: false, places })
    }

    fn in_bands(evaluator: &mut Evaluator, odds: &Odds, span: Span) -> Result<Self, Diagnostic> {
        let mut ask = |query| operand::double(&evaluator.query(query, odds, span)?).at(span);
        let (mean, deviation) = (ask(Query::Mean)?, ask(Query::Stdev)?);
        // Five digits of the deviation keep the exact fractions short.
        let unit = RBig::from(10).pow(libm::floor(libm::log10(deviation.max(1e-300))) as isize - 4);
        let ends = BAND_ENDS.iter().filter_map(|distance| RBig::try_from(mean + distance * deviation).ok());
        let mut marks: Vec<_> = ends.map(|end| Value::ratio(RBig::from((end / &unit).round()) * &unit)).collect();
        marks.dedup();
        let mut up_to = vec![RBig::ZERO];
        for mark in &marks {
            up_to.push(evaluator.chance_at_most(odds, mark, span)?);
        }
        up_to.push(RBig::ONE);
        let chances: Vec<_> = up_to.windows(2).map(|pair| (&pair[1] - &pair[0]).max(RBig::ZERO)).collect();
        let budget = &mut Budget::default();
        let weights = whole_weights(&chances, budget).at(span)?;
        let places = Dist::from_sorted(weights.into_iter().enumerate().collect(), budget).at(span)?;
        Ok(Self { marks, is_banded: true, places })
    }

    pub(super) fn is_certain(&self) -> bool {
        self.places.len() == 1
    }

    /// `None` for a roll that the exact result rules out.
    fn place(&self, rolled: &Value) -> Option<usize> {
        let place = if self.is_banded {
            rolled.numeric()?;
            self.marks.partition_point(|mark| compare(rolled, mark).is_ok_and(|order| order.is_gt()))
        } else {
            self.marks.binary_search(rolled).ok()?
        };
        self.places.entries().binary_search_by_key(&place, |entry| entry.0).is_ok().then_some(place)
    }

    fn describe(&self, place: usize, is_cumulative: bool) -> String {
        let mark = |place: usize| match &self.marks[place] {
            end if self.is_banded => end.to_f64().unwrap_or_default().to_string(),
            outcome => quote(outcome),
        };
        match place {
            _ if place == self.marks.len() => format!("more than {}", mark(place - 1)),
            _ if is_cumulative || (self.is_banded && place == 0) => format!("{} or less", mark(place)),
            _ if self.is_banded => format!("{} to {}", mark(place - 1), mark(place)),
            _ => mark(place),
        }
    }
}

/// The rolls so far, by their place among the expected outcomes.
#[derive(Default)]
pub(super) struct Counts {
    pub(super) rolls: u64,
    by_place: BTreeMap<usize, u64>,
    ruled_out: Option<Value>,
}

impl Counts {
    pub(super) fn add(&mut self, rolled: Value, expected: &Expected) {
        self.rolls += 1;
        match expected.place(&rolled) {
            Some(place) => *self.by_place.entry(place).or_default() += 1,
            None => self.ruled_out = Some(rolled),
        }
    }
}

/// The most surprising of the comparisons that were made.
#[derive(Debug, Default)]
pub(super) struct Fit {
    pub(super) comparisons: u64,
    /// By Chernoff's bound, a count this far off has a chance below 2 e^-surprise. It holds for any
    /// number of rolls and for rare outcomes, where a chi-squared test does not.
    pub(super) surprise: f64,
    pub(super) description: String,
}

impl Fit {
    /// Compares the count of each outcome, and of each outcome or less, which shows a slight shift.
    pub(super) fn new(expected: &Expected, counts: &Counts) -> Self {
        if let Some(value) = &counts.ruled_out {
            let description = format!("a roll gave {}, which the exact result rules out", quote(value));
            return Self { comparisons: 1, surprise: f64::INFINITY, description };
        }
        let (rolls, total) = (counts.rolls, expected.places.total());
        let mut fit = Self::default();
        let (mut weight_so_far, mut count_so_far) = (UBig::ZERO, 0);
        for (place, weight) in expected.places.entries() {
            let count = counts.by_place.get(place).copied().unwrap_or(0);
            weight_so_far += weight;
            count_so_far += count;
            for (weight, count, is_cumulative) in [(weight, count, false), (&weight_so_far, count_so_far, true)] {
                let chance = share(weight, total);
                let surprise = divergence(count, rolls, chance)
                    + divergence(rolls - count, rolls, share(&(total - weight), total));
                fit.comparisons += 1;
                if surprise > fit.surprise {
                    let (outcome, usual) = (expected.describe(*place, is_cumulative), chance * rolls as f64);
                    fit.surprise = surprise;
                    fit.description = format!("{count} of {rolls} rolls gave {outcome}, not about {usual:.0}");
                }
            }
        }
        fit
    }
}

fn share(weight: &UBig, total: &UBig) -> f64 {
    Relaxed::from_parts(weight.clone().into(), total.clone()).to_f64().value()
}

/// One side's term of the Kullback-Leibler divergence, times the rolls.
fn divergence(count: u64, rolls: u64, chance: f64) -> f64 {
    if count == 0 { 0.0 } else { count as f64 * libm::log(count as f64 / rolls as f64 / chance) }
}
