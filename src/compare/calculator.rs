//! A calculator publishes a result for every setting of its inputs, and not only for those that it starts at.

use std::cmp::Reverse;

use sourcedive_engine::hash::fingerprint;

use super::item::name_of;
use super::outcome::ShownOutcome;
use super::ranges::{self, PointKey, ResultPoint, ResultPoints};
use super::{ChangeStatus, Difference, domains, rules};
use crate::diagnostic::Diagnostic;
use crate::directive::{Calculator, Input, Line, LineResult, nearest_in};
use crate::distribution::budget::MAX_STEPS;
use crate::formula::{Domain, Evaluator, Program, Value};
use crate::wiki::routes::Version;

const MOST_LISTED_STEPS: usize = 5;
/// Of the inputs along which a line differs.
const MOST_LISTED_INPUTS: usize = 6;
/// What the lines of all calculators share, but for those on rows' pages.
const ALL_STEPS: u64 = 2 * MAX_STEPS;
const COSTLY_STEPS: u64 = 200_000;
/// What it takes to set one input, which no evaluator counts.
const INPUT_STEPS: u64 = 20;

/// How hard one line is tried.
#[derive(Clone, Copy)]
pub(super) struct TrialEffort {
    /// Along one input. A calculator with no more settings than this is tried at all of them.
    points: u64,
    /// Of the corners, and of the mixed settings after them.
    settings: u64,
    /// The work after which one input's sweep, or the search, is cut short.
    steps: u64,
    /// The work after which no further input is swept.
    line_steps: u64,
}

impl TrialEffort {
    /// For a calculator on each of thousands of pages.
    pub(super) const EVERY_ROW: Self =
        Self { points: 101, settings: 16, steps: MAX_STEPS / 1000, line_steps: MAX_STEPS / 100 };

    /// For one of so many lines.
    pub(super) fn thorough(lines: usize) -> Self {
        Self { points: 10_000, settings: 1024, steps: MAX_STEPS / 20, line_steps: ALL_STEPS / lines.max(1) as u64 }
    }
}

/// One `y` line of a calculator.
pub(super) struct CalculatorLine<'a> {
    pub(super) program: &'a Program,
    pub(super) version: Option<&'a Version>,
    pub(super) calculator: &'a Calculator,
    pub(super) line: &'a Line,
    pub(super) result: &'a LineResult,
}

pub(super) fn differences(
    [old, new]: [&CalculatorLine; 2],
    mut effort: TrialEffort,
) -> (ChangeStatus, Vec<Difference>) {
    let [before, after] = [old, new].map(|live| ShownOutcome::of(&live.result.formatted));
    let at_start = (before.fingerprint != after.fingerprint)
        .then(|| Difference::between("at the starting inputs".to_owned(), Some(&before), Some(&after)));
    let mut found = Vec::from_iter(at_start.clone());
    let (old_inputs, new_inputs) = (&old.calculator.inputs, &new.calculator.inputs);
    let place = |input: &Input| new_inputs.iter().position(|theirs| theirs.variable == input.variable);
    let (places, [old_read, mut read]) =
        (Vec::from_iter(old_inputs.iter().map(place)), [old, new].map(CalculatorLine::inputs_read));
    if old_read.iter().any(|&at| places[at].is_none()) {
        let names =
            |inputs: &[Input], read: &[usize]| Vec::from_iter(read.iter().map(|&at| &*inputs[at].variable)).join(", ");
        found.push(Difference::of_texts("the inputs", names(old_inputs, &old_read), names(new_inputs, &read)));
        return (ChangeStatus::Changed, found);
    }
    read.extend(old_read.iter().filter_map(|&at| places[at]));
    read.sort_unstable();
    read.dedup();
    // Any earlier input may move the bounds of one that is read.
    let bounded = read.iter().rev().find(|&&at| new_inputs[at].is_dependent).map_or(0, |&at| at);
    let varied = Vec::from_iter((0..new_inputs.len()).filter(|at| *at < bounded || read.contains(at)));
    found.extend(old_inputs.iter().zip(&places).filter_map(|(input, at)| {
        let theirs = &new_inputs[at.filter(|at| varied.contains(at))?];
        domains::difference(&theirs.label, &input.domain, &theirs.domain)
    }));

    if rules::agree([old, new]) {
        return (ChangeStatus::Changed, found);
    }
    if at_start.is_some() {
        // That it has changed is known, and the sweeps only say more.
        effort.steps = effort.steps.min(MAX_STEPS / 200);
    }
    effort.steps = effort.steps.min(effort.line_steps / (read.len() as u64 + 1));
    let mut trial =
        PairedTrial { sides: [old, new].map(Runner::new), places, effort, is_costly: false, is_certain: true };
    // The first setting pays for what all share, such as a table's index.
    let start = vec![InputPosition::Start; new_inputs.len()];
    trial.at(&start);
    let cost = trial.sides[1].spent();
    trial.is_costly = cost > COSTLY_STEPS;
    // Inputs that make no difference of their own only repeat the start's.
    let is_new = |sweep: &Difference| at_start.as_ref().is_none_or(|it| (&it.old, &it.new) != (&sweep.old, &sweep.new));
    let swept = if at_start.is_some() && cost > effort.steps { &[] } else { &read[..] };
    let sweeps =
        swept.iter().map(|&place| Vec::from_iter(trial.sweep(start.clone(), place).into_iter().filter(is_new)));
    let sweeps = Vec::from_iter(sweeps.filter(|sweep| !sweep.is_empty()).take(MOST_LISTED_INPUTS).flatten());
    if sweeps.is_empty() && at_start.is_none() {
        found.extend(trial.search(&varied));
    }
    found.extend(sweeps);
    if !found.is_empty() || trial.is_certain {
        return (ChangeStatus::Changed, found);
    }
    let inputs = "its rule differs, but only a sample of its settings was tried, and showed no difference".to_owned();
    (ChangeStatus::Sampled, vec![Difference { inputs, old: None, new: None }])
}

/// One side's line, ready to be tried.
struct Runner<'a> {
    live: &'a CalculatorLine<'a>,
    outer: Vec<Value>,
    evaluator: Evaluator<'a>,
    /// By the evaluators before this one, and on setting the inputs.
    spent: u64,
}

impl<'a> Runner<'a> {
    fn new(live: &'a CalculatorLine<'a>) -> Self {
        let outer = live.calculator.outer.iter().map(|(_, value)| value.clone()).collect();
        Self { live, outer, evaluator: live.evaluator(), spent: 0 }
    }

    /// The inputs' values, then the outer ones.
    fn setting(&mut self, wanted: impl FnMut(usize, &Domain) -> Value) -> Result<Vec<Value>, Diagnostic> {
        // A reader's every setting has a budget of its own, so the earlier ones must not use it up.
        if self.evaluator.budget().left() < MAX_STEPS - MAX_STEPS / 20 {
            (self.spent, self.evaluator) = (self.spent(), self.live.evaluator());
        }
        let Calculator { form, inputs, .. } = self.live.calculator;
        self.spent += INPUT_STEPS * inputs.len() as u64;
        form.setting(inputs, wanted, &mut self.evaluator, &self.outer)
    }

    fn spent(&mut self) -> u64 {
        self.spent + MAX_STEPS - self.evaluator.budget().left()
    }
}

impl<'a> CalculatorLine<'a> {
    /// By their places, ascending. A character may have a hundred others.
    pub(super) fn inputs_read(&self) -> Vec<usize> {
        self.calculator.form.inputs_read(self.line, self.program)
    }

    fn evaluator(&self) -> Evaluator<'a> {
        let mut evaluator = Evaluator::new(self.program);
        if let Some(version) = self.version {
            evaluator.set_version(&version.game, version.number);
        }
        evaluator
    }
}

/// Where an input stands in its domain.
#[derive(Clone, Copy)]
enum InputPosition {
    Start,
    /// A place past the high end is that end.
    Nth(u64),
    /// Any place, whatever the domain's size.
    Wrapped(u64),
}

/// What both sides give at one setting.
struct Answers {
    values: Vec<Value>,
    outcomes: [ShownOutcome; 2],
    /// Of the first input whose bounds moved, and not alike on both sides.
    bounds: Option<Difference>,
}

/// Tries both sides at settings of the new calculator's inputs.
struct PairedTrial<'a> {
    sides: [Runner<'a>; 2],
    /// Where each of the old inputs is among the new.
    places: Vec<Option<usize>>,
    effort: TrialEffort,
    /// Whether a setting takes more work than finding out what it reads.
    is_costly: bool,
    /// Whether all settings were tried, and none ran into a limit.
    is_certain: bool,
}

impl<'a> PairedTrial<'a> {
    fn inputs(&self) -> &'a [Input] {
        &self.sides[1].live.calculator.inputs
    }

    /// Nothing where the new calculator's inputs cannot be set so.
    fn at(&mut self, positions: &[InputPosition]) -> Option<Answers> {
        let (inputs, places) = (self.inputs(), &self.places);
        let [old, new] = &mut self.sides;
        let mut moved = vec![None; inputs.len()];
        let values = new.setting(|place, domain| {
            let input = &inputs[place];
            moved[place] = input.is_dependent.then(|| domain.clone());
            match positions[place] {
                InputPosition::Start if input.is_dependent => nearest_in(domain, &input.start),
                InputPosition::Start => input.start.clone(),
                InputPosition::Nth(nth) => domain.nth(nth.min(domain.count() - 1)),
                InputPosition::Wrapped(nth) => domain.nth(nth % domain.count()),
            }
        });
        self.is_certain &= values.is_ok();
        let (values, mut bounds) = (values.ok()?, None);
        let old_inputs = &old.live.calculator.inputs;
        let old_values = old.setting(|place, domain| {
            let Some(at) = places[place] else { return nearest_in(domain, &old_inputs[place].start) };
            let (ours, theirs, moved) = (&old_inputs[place], &inputs[at], &moved[at]);
            if bounds.is_none() && (ours.is_dependent || theirs.is_dependent) {
                bounds = domains::difference(&theirs.label, domain, moved.as_ref().unwrap_or(&theirs.domain));
            }
            values[at].clone()
        });
        if self.is_costly && rules::agree_at([old.live, new.live], &values[..inputs.len()]) {
            return Some(Answers { values, outcomes: [(); 2].map(|()| ShownOutcome::words("")), bounds });
        }
        let results = [(old, old_values), (new, Ok(values.clone()))]
            .map(|(side, values)| side.live.line.evaluate(&mut side.evaluator, &values?));
        self.is_certain &=
            !results.iter().any(|result| result.as_ref().is_err_and(|error| error.cause.is_too_costly()));
        // A setting that the old range lacks is told of with that range.
        let is_new = |(input, place): (&Input, &Option<usize>)| {
            let value = place.map(|place| &values[place]).filter(|_| !input.is_dependent);
            value.is_some_and(|value| nearest_in(&input.domain, value).canonical() != value.canonical())
        };
        if results[0].is_err() && old_inputs.iter().zip(places).any(is_new) {
            return None;
        }
        let outcomes =
            results.map(|result| result.map_or_else(|_| ShownOutcome::words("an error"), |it| ShownOutcome::of(&it)));
        Some(Answers { values, outcomes, bounds })
    }

    /// Varies one input, with the others where they start.
    fn sweep(&mut self, mut positions: Vec<InputPosition>, place: usize) -> Vec<Difference> {
        if self.sides[1].spent() > self.effort.line_steps {
            return Vec::new();
        }
        let (input, program) = (&self.inputs()[place], self.sides[1].live.program);
        let (count, planned) = (input.domain.count(), input.domain.count().min(self.effort.points));
        // The ends and then ever finer, so that a sweep that is cut short is still spread over the input.
        let mut order: Vec<u64> = (0..planned).collect();
        order.sort_by_key(|&nth| (nth + 1 < planned, Reverse(nth.trailing_zeros())));
        let (mut sides, mut tried, allowed) = ([Vec::new(), Vec::new()], 0, self.allowance());
        for nth in order {
            if tried > 1 && self.sides[1].spent() > allowed {
                break;
            }
            positions[place] =
                InputPosition::Nth((u128::from(nth) * u128::from(count - 1) / u128::from((planned - 1).max(1))) as u64);
            tried += 1;
            let Some(Answers { values, outcomes, .. }) = self.at(&positions) else { continue };
            let name = (!matches!(input.domain, Domain::Range(_))).then(|| name_of(&values[place], program));
            for (side, outcome) in sides.iter_mut().zip(outcomes) {
                side.push(ResultPoint {
                    at: Some(PointKey { value: values[place].clone(), name: name.clone() }),
                    outcome,
                });
            }
        }
        let axis = if tried < count { format!("{} (sampled)", input.label) } else { input.label.clone() };
        let [old, new] = sides.map(|points| ResultPoints::along(&axis, points));
        ranges::differences(&old, &new, MOST_LISTED_STEPS)
    }

    /// Varies these inputs at once, for a change that shows only when several leave their start: the corners, and
    /// then every setting where there are few, or else a mix.
    fn search(&mut self, varied: &[usize]) -> Option<Difference> {
        let inputs = self.inputs();
        let counts: Vec<u64> = varied.iter().map(|&at| inputs[at].domain.count()).collect();
        let total = counts.iter().fold(1, |total: u64, &count| total.saturating_mul(count));
        let is_complete = total <= self.effort.points && varied.iter().all(|&at| !inputs[at].is_dependent);
        self.is_certain &= is_complete;
        let others = (0..if is_complete { total } else { self.effort.settings })
            .map(|nth| if is_complete { nth_setting(nth, &counts) } else { mixed_setting(nth, counts.len()) });
        let allowed = self.allowance();
        for (nth, setting) in corners(counts.len(), self.effort.settings).chain(others).enumerate() {
            if nth > 1 && self.sides[1].spent() > allowed {
                self.is_certain = false;
                break;
            }
            let mut positions = vec![InputPosition::Start; inputs.len()];
            varied.iter().zip(setting).for_each(|(&at, position)| positions[at] = position);
            let Some(Answers { values, outcomes: [old, new], bounds }) = self.at(&positions) else { continue };
            if bounds.is_none() && old.fingerprint == new.fingerprint {
                continue;
            }
            let name =
                |&at: &usize| format!("{} {}", inputs[at].label, name_of(&values[at], self.sides[1].live.program));
            let is_named = |&&at: &&usize| varied.len() <= MOST_LISTED_INPUTS || values[at] != inputs[at].start;
            let setting = varied.iter().filter(is_named).map(name).collect::<Vec<_>>().join(", ");
            return Some(match bounds {
                Some(bounds) => Difference { inputs: format!("{}, for example at {setting}", bounds.inputs), ..bounds },
                None => Difference::between(format!("for example {setting}"), Some(&old), Some(&new)),
            });
        }
        None
    }

    /// The work after which a sweep or a search that begins now is cut short.
    fn allowance(&mut self) -> u64 {
        self.sides[1].spent() + self.effort.steps
    }
}

fn nth_setting(mut nth: u64, counts: &[u64]) -> Vec<InputPosition> {
    let digit = |&count: &u64| {
        let digit = nth % count;
        nth /= count;
        InputPosition::Nth(digit)
    };
    counts.iter().map(digit).collect()
}

/// All inputs at their high end, all at their low end, and then the other corners, or `most` of them at random.
fn corners(inputs: usize, most: u64) -> impl Iterator<Item = Vec<InputPosition>> {
    let count = 2u64.saturating_pow(inputs as u32);
    let others = (1..count.min(most) - 1).map(move |nth| if count <= most { nth } else { fingerprint(nth) });
    let corner = move |bits: u64| {
        let end = |place: usize| if bits.rotate_right(place as u32) & 1 == 1 { u64::MAX } else { 0 };
        (0..inputs).map(|place| InputPosition::Nth(end(place))).collect()
    };
    [u64::MAX, 0].into_iter().chain(others).map(corner)
}

/// A special case often needs some inputs at an end or at their start, and others anywhere.
fn mixed_setting(round: u64, inputs: usize) -> Vec<InputPosition> {
    let position = |place: usize| match fingerprint((round, place as u64)) {
        random if random % 8 == 0 => InputPosition::Nth(0),
        random if random % 8 == 1 => InputPosition::Nth(u64::MAX),
        random if random % 8 == 2 => InputPosition::Start,
        random => InputPosition::Wrapped(random / 8),
    };
    (0..inputs).map(position).collect()
}
