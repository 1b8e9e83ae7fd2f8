//! A calculator publishes a result for every setting of its inputs, and not only for those that it starts at.

use super::Difference;
use super::outcome::Outcome;
use super::ranges::{self, Point, Points};
use crate::directive::{Input, LineResult, fingerprint, format_number, words};
use crate::distribution::budget::MAX_STEPS;
use crate::formula::{Domain, Evaluator, Program, Value};

/// The work that one input's sweep may take. A dearer formula is tried at fewer points.
const STEPS_PER_SWEEP: u64 = MAX_STEPS / 20;
const MOST_LISTED_STEPS: usize = 5;
const FEWEST_POINTS: u64 = 9;
const MOST_POINTS: u64 = 10_000;
const MOST_MIXED_SETTINGS: u64 = 1000;

/// One `y` line of a calculator.
pub(super) struct Live<'a> {
    pub(super) program: &'a Program,
    pub(super) inputs: &'a [Input],
    pub(super) result: &'a LineResult,
}

impl Live<'_> {
    /// Of the code and data that the result depends on.
    fn rules(&self) -> u64 {
        let expression = &self.result.line.expression;
        let (definitions, tables) = self.program.reach([&expression.uses]);
        let texts = definitions.into_iter().map(|id| &self.program.definition(id).text).chain([&expression.text]);
        let code = texts.flat_map(words).map(|(word, _)| word);
        let data = tables.into_iter().map(|at| &self.program.tables()[at]).map(|table| (&table.columns, table.rows()));
        fingerprint((code.collect::<Vec<_>>(), data.collect::<Vec<_>>()))
    }

    /// Where each of this calculator's inputs is among the other's, if it has them all.
    fn places_in(&self, other: &Self) -> Option<Vec<usize>> {
        let place = |input: &Input| other.inputs.iter().position(|theirs| theirs.variable == input.variable);
        self.inputs.iter().map(place).collect()
    }
}

/// One version of the line, ready to be tried at settings of the new calculator's inputs.
struct Trial<'a> {
    live: &'a Live<'a>,
    places: Vec<usize>,
    evaluator: Evaluator<'a>,
}

impl<'a> Trial<'a> {
    fn new(live: &'a Live<'a>, places: Vec<usize>) -> Self {
        Self { live, places, evaluator: Evaluator::new(live.program) }
    }

    fn at(&mut self, setting: &[Value]) -> Outcome {
        // A reader's every setting has a budget of its own, so an earlier one must not use it up.
        if self.spent() > STEPS_PER_SWEEP {
            self.evaluator = Evaluator::new(self.live.program);
        }
        let line = &self.live.result.line;
        let values: Vec<Value> = self.places.iter().map(|&place| setting[place].clone()).collect();
        let odds = self.evaluator.eval(&line.expression, &values);
        let formatted = odds.and_then(|odds| line.show(&odds, &mut self.evaluator));
        formatted.map_or_else(|_| Outcome::words("an error"), |formatted| Outcome::of(&formatted))
    }

    fn spent(&mut self) -> u64 {
        MAX_STEPS - self.evaluator.budget().left()
    }
}

pub(super) fn differences(old: &Live, new: &Live) -> Vec<Difference> {
    let [before, after] = [old, new].map(|live| Outcome::of(&live.result.formatted));
    let mut found = Vec::new();
    let differs_at_start = before.fingerprint != after.fingerprint;
    if differs_at_start {
        found.push(Difference::between("at the starting inputs".to_owned(), Some(&before), Some(&after)));
    }
    let Some(places) = old.places_in(new) else {
        let names = |live: &Live| live.inputs.iter().map(|input| &*input.variable).collect::<Vec<_>>().join(", ");
        found.push(Difference { inputs: "the inputs".to_owned(), old: Some(names(old)), new: Some(names(new)) });
        return found;
    };
    if old.rules() == new.rules() {
        return found;
    }

    let mut trials = [Trial::new(old, places), Trial::new(new, (0..new.inputs.len()).collect())];
    let start: Vec<Value> = new.inputs.iter().map(|input| input.start.clone()).collect();
    let cost = trials.iter_mut().fold(1, |cost, trial| {
        trial.at(&start);
        cost.max(trial.spent())
    });
    let points = (STEPS_PER_SWEEP / cost).clamp(FEWEST_POINTS, MOST_POINTS);
    for (place, input) in new.inputs.iter().enumerate() {
        found.extend(sweep(&mut trials, &start, place, input, points));
    }
    // Inputs that make no difference of their own only repeat the start's.
    if differs_at_start {
        let sweeps = found.split_off(1);
        let at_start = (found[0].old.clone(), found[0].new.clone());
        found.extend(sweeps.into_iter().filter(|sweep| (&sweep.old, &sweep.new) != (&at_start.0, &at_start.1)));
    }
    if found.is_empty() {
        found.extend((0..points.min(MOST_MIXED_SETTINGS)).find_map(|round| mixed(&mut trials, new.inputs, round)));
    }
    found
}

/// Varies one input, with the others where they start.
fn sweep(trials: &mut [Trial; 2], start: &[Value], place: usize, input: &Input, most: u64) -> Vec<Difference> {
    let (count, in_range) = (input.domain.count(), matches!(input.domain, Domain::Range(_)));
    let tried = count.min(most);
    let position = |nth| u128::from(nth) * u128::from(count - 1) / u128::from((tried - 1).max(1));
    let axis = if tried < count { format!("{} (sampled)", input.label) } else { input.label.clone() };
    let [old, new] = trials.each_mut().map(|trial| {
        let mut setting = start.to_vec();
        let point = |nth: u64| {
            setting[place] = input.domain.nth(position(nth) as u64);
            Point { at: Some(setting[place].clone()), in_range, outcome: trial.at(&setting) }
        };
        Points::along(&axis, (0..tried).map(point).collect())
    });
    ranges::differences(&old, &new, MOST_LISTED_STEPS)
}

/// Varies all inputs at once, for a change that shows only when several leave their start.
fn mixed(trials: &mut [Trial; 2], inputs: &[Input], round: u64) -> Option<Difference> {
    let pick =
        |(place, input): (usize, &Input)| input.domain.nth(fingerprint((round, place as u64)) % input.domain.count());
    let setting: Vec<Value> = inputs.iter().enumerate().map(pick).collect();
    let [old, new] = trials.each_mut().map(|trial| trial.at(&setting));
    (old.fingerprint != new.fingerprint).then(|| {
        let named =
            inputs.iter().zip(&setting).map(|(input, value)| format!("{} {}", input.label, format_number(value)));
        Difference::between(format!("for example {}", named.collect::<Vec<_>>().join(", ")), Some(&old), Some(&new))
    })
}
