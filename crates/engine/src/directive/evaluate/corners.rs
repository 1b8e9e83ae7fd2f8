//! Tries a calculator at the ends and corners of its inputs, so that its author hears of a failure before a reader does.

use rustc_hash::FxHashSet;

use super::computed::{Calculator, Input};
use super::cost::charge;
use super::line::{blame, setting};
use super::spread::{with_spread, without_spread};
use super::variable::nearest_in;
use crate::diagnostic::{Cause, Diagnostic, Severity, Span};
use crate::distribution::Budget;
use crate::distribution::budget::MAX_STEPS;
use crate::formula::{Domain, Evaluator, Value};

/// How hard a calculator is tried.
struct Effort {
    settings: usize,
    /// No further setting is begun once this much work is done.
    steps: u64,
    steps_per_setting: u64,
}

/// Each setting has the whole budget that the browser gives it.
const THOROUGH: Effort = Effort { settings: 500, steps: 100_000_000, steps_per_setting: MAX_STEPS };
/// For a calculator on each of thousands of pages. It cannot tell whether a setting is too much work.
const QUICK: Effort = Effort { settings: 12, steps: 1_000_000, steps_per_setting: 1_000_000 };
/// The page pays this share of the work, which bounds the time for a page of many calculators.
const PAID_ONE_IN: u64 = 10;
/// Up to this many inputs every corner is tried, and with more as many corners as those have.
const MOST_CROSSED_INPUTS: usize = 8;

#[derive(Clone, Copy)]
enum Position {
    Start,
    /// Counted from the low end. A place past the other end is that end.
    Nth(u64),
    Zero,
}

const LOW: Position = Position::Nth(0);
const HIGH: Position = Position::Nth(u64::MAX);

/// The steps of each setting that a calculator has passed, in the order in which they are tried. A setting starts with
/// nothing cached, so it would take as many again.
#[derive(Clone, Default)]
pub struct PassedSettings(Vec<u64>);

impl Calculator {
    /// Gives the first setting that fails, or a note if the check stops before its last. Nothing means that it passed.
    pub(super) fn try_corners(&self, page: &mut Evaluator, known: &mut PassedSettings) -> Option<Diagnostic> {
        if self.results.is_empty() && self.inputs.iter().all(|input| !input.is_dependent) {
            return None;
        }
        let effort = if self.form.is_repeated { QUICK } else { THOROUGH };
        let outer: Vec<Value> = self.outer.iter().map(|(_, value)| value.clone()).collect();
        let (mut spent, mut tried) = (0, FxHashSet::default());
        tried.insert(self.inputs.iter().map(|input| &input.start).chain(&outer).cloned().collect());
        for (nth, positions) in self.positions().enumerate() {
            let passed = tried.len();
            let stopped = |reason: String| Some(self.stopped(passed, reason));
            if !page.has_left(MAX_STEPS / 2) {
                return stopped("since its page has used half of its work limit".to_owned());
            } else if passed >= effort.settings {
                return stopped(format!("at its limit of {} settings", effort.settings));
            } else if spent > effort.steps {
                return stopped(format!("at its limit of {} steps", effort.steps));
            }
            let mut evaluator = page.fresh(Budget::new(effort.steps_per_setting));
            let known_steps = known.0.get(nth).copied();
            let passes = self.setting_at(&positions, &mut evaluator, &outer).and_then(|values| {
                let is_new = tried.insert(values.clone()) && known_steps.is_none();
                if is_new { self.try_setting(&values, &mut evaluator) } else { Ok(()) }
            });
            let failure = passes.err();
            let steps = known_steps.unwrap_or(effort.steps_per_setting - evaluator.budget().left());
            known.0.extend((known_steps.is_none() && failure.is_none()).then_some(steps));
            spent += steps;
            if let Err(limit) = charge(steps / PAID_ONE_IN, self.span(), page) {
                return Some(limit);
            }
            match failure {
                Some(failure) if failure.cause == Cause::WorkLimit && self.form.is_repeated => {
                    return stopped(format!("at its limit of {} steps", effort.steps));
                }
                Some(failure) => return Some(reachable(failure)),
                None => {}
            }
        }
        None
    }

    /// Of something in its own block, since a character's fields stand in another.
    fn span(&self) -> Span {
        let fields = self.form.character.as_ref().map_or(0, |character| character.inputs);
        let own = self.form.inputs.get(fields).map(|input| input.variable.span);
        own.or(self.results.first().map(|result| result.line.span)).unwrap_or_else(|| self.form.inputs[0].variable.span)
    }

    fn stopped(&self, passed: usize, reason: String) -> Diagnostic {
        Diagnostic::error(self.span(), format!("the check of this calculator stopped {reason}"))
            .with_severity(Severity::Note)
            .with_cause(Cause::UnfinishedCheck)
            .note(format!("settings passed: {passed}"))
    }

    fn setting_at(
        &self,
        positions: &[Position],
        evaluator: &mut Evaluator,
        outer: &[Value],
    ) -> Result<Vec<Value>, Diagnostic> {
        let wanted = |place: usize, domain: &Domain| match (positions[place], &self.inputs[place]) {
            (Position::Nth(nth), _) => domain.nth(nth),
            (Position::Zero, _) => nearest_in(domain, &Value::Int(0)),
            (Position::Start, input) if input.is_dependent => nearest_in(domain, &input.start),
            (Position::Start, input) => input.start.clone(),
        };
        self.form.setting(&self.inputs, wanted, evaluator, outer)
    }

    fn try_setting(&self, values: &[Value], evaluator: &mut Evaluator) -> Result<(), Diagnostic> {
        for line in self.form.lines() {
            // Bars can only fail at the work limit, which a quick trial does not look for.
            let tried = match self.form.is_repeated {
                true => without_spread(line, evaluator, values).map(drop),
                false => with_spread(line.clone(), false, evaluator, values).map(drop),
            };
            tried.map_err(|failure| {
                let mut failure = blame(failure, line.span(), &[], &[]);
                if failure.related.as_ref().is_some_and(|related| related.0 == line.span()) {
                    // The formula may be right, and the input's range too wide.
                    let at_line = Diagnostic::error(line.span(), failure.message.clone()).with_cause(failure.cause);
                    failure = at_line.related(failure.span, "it fails here");
                }
                failure.note(setting(&self.form.names(), values))
            })?;
        }
        Ok(())
    }

    /// All inputs at one end come first. Then three kinds take turns, so that a check that stops has tried some of each:
    /// one input alone at an end or at zero, the choices of lists, and the other corners.
    fn positions(&self) -> impl Iterator<Item = Vec<Position>> {
        let count = self.inputs.len();
        let alone = move |place: usize, position| {
            (0..count).map(|at| if at == place { position } else { Position::Start }).collect::<Vec<_>>()
        };
        // Other calculators try a character's fields too, so they come last.
        let fields = self.form.character.as_ref().map_or(0, |character| character.inputs);
        let inputs = (fields..count).chain(0..fields).map(|place| (place, &self.inputs[place]));
        let ends = inputs.clone().flat_map(move |(place, input)| {
            let has_zero = matches!(input.domain, Domain::Range(_)) && input.domain.member(&Value::Int(0)).is_some();
            has_zero
                .then_some(Position::Zero)
                .into_iter()
                .chain([LOW, HIGH])
                .map(move |position| alone(place, position))
        });
        // Past the crossed inputs, each takes the parity of some of the corner's bits, so that every pair still meets.
        let masks =
            (0..MOST_CROSSED_INPUTS).map(|bit| 1u32 << bit).chain((3u32..).filter(|mask| !mask.is_power_of_two()));
        let corners = (1..1u32 << count.min(MOST_CROSSED_INPUTS)).map(move |corner| {
            masks
                .clone()
                .take(count)
                .map(|mask| if (corner & mask).count_ones() % 2 == 1 { HIGH } else { LOW })
                .collect()
        });
        let listed = |input: &Input| if let Domain::Choices(_) = input.domain { input.domain.count() } else { 0 };
        // Every list moves at once, which meets each choice in the fewest settings.
        let choices = (1..self.inputs.iter().map(listed).max().unwrap_or(0)).map(move |nth| {
            let position = |input| if nth < listed(input) { Position::Nth(nth) } else { Position::Start };
            self.inputs.iter().map(position).collect()
        });
        let choices_alone =
            inputs.flat_map(move |(place, input)| (1..listed(input)).map(move |nth| alone(place, Position::Nth(nth))));
        let (mut ends, mut choices, mut corners) = (ends, choices.chain(choices_alone), corners);
        let turns = std::iter::repeat_with(move || [ends.next(), choices.next(), corners.next()]);
        let turns = turns.take_while(|turn| turn.iter().any(Option::is_some)).flatten().flatten();
        [vec![HIGH; count], vec![LOW; count]].into_iter().chain(turns)
    }
}

/// A reader would be told of such a failure, so it is a warning. A trap is a mistake at any setting.
fn reachable(failure: Diagnostic) -> Diagnostic {
    if failure.cause == Cause::Trap {
        return failure;
    }
    let message = format!("a reader can make this calculator fail: {}", failure.message);
    let mut warning =
        Diagnostic::error(failure.span, message).with_severity(Severity::Warning).with_cause(failure.cause);
    if let Some((span, label)) = &failure.related {
        warning = warning.related(*span, label);
    }
    let warning = failure.notes.iter().fold(warning, Diagnostic::note);
    warning.help("narrow the inputs' ranges, or handle this case in the formula")
}
