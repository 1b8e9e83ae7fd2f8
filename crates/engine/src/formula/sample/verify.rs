//! Rolls definitions and holds the counts against their exact distributions.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::fit::{Counts, Expected, Fit};
use super::points::{VersionSetting, points, usual_point};
use super::sampler::Sampler;
use crate::diagnostic::{Cause, Diagnostic};
use crate::distribution::Budget;
use crate::formula::exact::{CallLog, Evaluator};
use crate::formula::resolve::tree::{Body, Kind, Loop, LoopForm, Node};
use crate::formula::resolve::{Definition, Program};
use crate::formula::value::Value;
use crate::formula::value::error::quote;

/// The chance, at most, that a whole run fails though the engine is right.
const FALSE_ALARM: f64 = 1e-6;
pub const ROLLS: u64 = 50_000;
/// Enough where the exact result is certain.
const FEW_ROLLS: u64 = 1_000;
/// A point stops once it has had so many rolls and taken so many steps.
const ENOUGH: [(u64, u64); 2] = [(FEW_ROLLS, 30_000_000), (100, 300_000_000)];
/// A point that cannot have its fewest rolls in so many steps is skipped.
const MOST_STEPS: u64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Effort {
    pub seed: u64,
    /// At each point, unless rolls are costly or the result is certain.
    pub rolls: u64,
}

/// What came of rolling one definition.
#[derive(Debug, Default)]
pub struct Trial {
    pub rolls: u64,
    /// Warnings, one for each reason that some point was left out.
    pub skipped: Vec<Diagnostic>,
    /// With the error to report, should the fit prove too poor.
    fits: Vec<(Fit, Diagnostic)>,
}

impl Trial {
    pub fn points(&self) -> usize {
        self.fits.len()
    }

    fn skip(&mut self, warning: Diagnostic, reason: &Diagnostic) {
        if !self.skipped.iter().any(|earlier| earlier.notes.contains(&reason.message)) {
            self.skipped.push(warning.note(&reason.message));
        }
    }
}

/// What there is to roll: the body, or for `def f() = p(e)` the `e`.
fn subject(definition: &Definition) -> Option<Body> {
    let root = &definition.body.root;
    let node = queried(root).or_else(|| definition.random.then(|| root.clone()))?;
    Some(Body::new(node, definition.body.slots))
}

/// What a query sums over. For `mean_cost`, that is the loop's steps.
fn queried(node: &Node) -> Option<Node> {
    let kind = if let Kind::Query(_, source, _) = &node.kind {
        return Some(Node::clone(source));
    } else if let Kind::Remembered(_, inner) = &node.kind {
        return queried(inner);
    } else if let Kind::Approx(inner) = &node.kind {
        Kind::Approx(Box::new(queried(inner)?))
    } else if let Kind::Let(bindings, body) = &node.kind {
        Kind::Let(bindings.clone(), Box::new(queried(body)?))
    } else if let Kind::Loop(inner) = &node.kind
        && inner.form == LoopForm::MeanCost
    {
        Kind::Loop(Box::new(Loop { form: LoopForm::Steps, cost: None, ..Loop::clone(inner) }))
    } else {
        return None;
    };
    Some(Node { kind, span: node.span })
}

/// Whether there is a definition to roll whose arguments only its callers know.
pub fn needs_calls(program: &Program) -> bool {
    let lacks_domain = |definition: &&Definition| definition.parameters.iter().any(|each| each.domain.is_none());
    program.definitions().filter(lacks_domain).any(|definition| subject(definition).is_some())
}

/// Logs the calls that a definition makes at its usual point, for those that no page reaches.
pub fn log_usual_calls(program: &Program, definition: &Definition, log: &CallLog) {
    for setting in VersionSetting::all(program, definition) {
        let mut evaluator = setting.evaluator();
        evaluator.log_calls(log);
        // An error shows when the definition itself is rolled, or on its page.
        _ = usual_point(&mut evaluator, definition).and_then(|point| evaluator.run_alone(&definition.body, &point));
    }
}

/// `None` for a definition that draws nothing.
pub fn roll(program: &Program, definition: &Definition, log: &CallLog, effort: Effort) -> Option<Trial> {
    let body = subject(definition)?;
    let name = definition.qualified_name();
    // Seeded by name, so that adding a formula changes the rolls of no other.
    let mut rng = ChaCha8Rng::seed_from_u64(effort.seed);
    rng.set_stream(crate::hash::content_hash(name.as_bytes()));
    let (mut trial, mut sampler) = (Trial::default(), Sampler::new(program, rng));
    let skipped = |what: &str| Diagnostic::warning(definition.span, format!("skipped {what}"));
    let mut rolled = Vec::new();
    for setting in VersionSetting::all(program, definition) {
        if rolled.iter().any(|&earlier| setting.repeats(earlier, definition)) {
            continue;
        }
        let (mut evaluator, points_before) = (setting.evaluator(), trial.points());
        let versions = evaluator.versions();
        sampler.set_versions(&versions);
        let points = points(&mut evaluator, definition, log.calls(definition, &versions), &mut sampler.rng);
        let points = points.inspect_err(|reason| trial.skip(skipped(&format!("`{name}`{}", setting.suffix())), reason));
        for point in points.unwrap_or_default() {
            let parameters = definition.parameters.iter().zip(&point);
            let arguments: Vec<_> =
                parameters.map(|(each, value)| format!("{} = {}", each.name, quote(value))).collect();
            let call = format!("`{name}({})`{}", arguments.join(", "), setting.suffix());
            match roll_point(setting.evaluator(), &body, &point, effort.rolls, &mut sampler) {
                Ok((fit, rolls)) => {
                    let message = format!("the rolls of {call} do not fit its exact odds");
                    let diagnostic = Diagnostic::error(definition.span, message).note(&fit.description);
                    trial.fits.push((fit, diagnostic.help("this is a fault in sourcedive, not in the formula")));
                    trial.rolls += rolls;
                }
                Err(reason) => trial.skip(skipped(&call).related(reason.span, "here"), &reason),
            }
        }
        rolled.extend((trial.points() > points_before).then_some(setting));
    }
    Some(trial)
}

/// The misfits among all the trials of a run, with Bonferroni's correction for their number.
pub fn misfits(trials: &[Trial]) -> Vec<Diagnostic> {
    let fits = || trials.iter().flat_map(|trial| &trial.fits);
    let comparisons: u64 = fits().map(|(fit, _)| fit.comparisons).sum();
    let threshold = libm::log(2.0 * comparisons as f64 / FALSE_ALARM);
    fits().filter(|(fit, _)| fit.surprise > threshold).map(|(_, diagnostic)| diagnostic.clone()).collect()
}

fn roll_point(
    mut evaluator: Evaluator,
    body: &Body,
    point: &[Value],
    rolls: u64,
    sampler: &mut Sampler,
) -> Result<(Fit, u64), Diagnostic> {
    let odds = evaluator.run_alone(body, point)?;
    let expected = Expected::new(&mut evaluator, &odds, body.root.span)?;
    let counts = count_rolls(&expected, body, point, rolls, sampler)?;
    Ok((Fit::new(&expected, &counts), counts.rolls))
}

fn count_rolls(
    expected: &Expected,
    body: &Body,
    point: &[Value],
    rolls: u64,
    sampler: &mut Sampler,
) -> Result<Counts, Diagnostic> {
    let wanted = if expected.is_certain() { FEW_ROLLS } else { rolls };
    let mut counts = Counts::default();
    sampler.budget = Budget::new(MOST_STEPS);
    let is_enough = |rolls, left| ENOUGH.iter().any(|&(least, steps)| rolls >= least && MOST_STEPS - left >= steps);
    while counts.rolls < wanted && !is_enough(counts.rolls, sampler.budget.left()) {
        let rolled = sampler.roll_body(body, point).map_err(|error| {
            let is_costly = error.cause == Cause::WorkLimit;
            if is_costly { Diagnostic::error(error.span, "this takes too long to roll") } else { error }
        })?;
        counts.add(rolled, expected);
    }
    Ok(counts)
}

#[cfg(test)]
mod tests {
    use super::super::points::SEEDED_POINTS;
    use super::*;
    use crate::formula::tests::program;

    /// Rolls the second expression against the exact odds of the first.
    fn misfit(exact: &str, rolled: &str) -> bool {
        let program = program(&format!("def a() = {exact} def b() = {rolled}"));
        let [exact, rolled] = Vec::from_iter(program.definitions())[..] else { panic!("two definitions") };
        let mut evaluator = Evaluator::new(&program);
        let odds = evaluator.run_alone(&exact.body, &[]).unwrap();
        let expected = Expected::new(&mut evaluator, &odds, exact.span).unwrap();
        let mut sampler = Sampler::new(&program, ChaCha8Rng::seed_from_u64(1));
        let fit = Fit::new(&expected, &count_rolls(&expected, &rolled.body, &[], ROLLS, &mut sampler).unwrap());
        !misfits(&[Trial { fits: vec![(fit, Diagnostic::error(exact.span, ""))], ..Trial::default() }]).is_empty()
    }

    #[test]
    fn a_slightly_wrong_distribution_is_caught() {
        assert!(misfit("one_in(10)", "one_in(11)"));
        assert!(misfit("rand(100)", "rand(101)"));
        assert!(misfit("10d20", "min(10d20 + 1, 200)"));
        assert!(!misfit("10d20", "4d20 + 6d20"));
    }

    #[test]
    fn what_cannot_be_listed_is_checked_in_bands() {
        assert!(misfit("uniform(0, 1)", "uniform(0, 1.05)"));
        assert!(!misfit("uniform(0, 1)", "1 - uniform(0, 2) / 2"));
        assert!(misfit("rand(100000000)", "rand(105000000)"));
        assert!(!misfit("rand(100000000)", "rand(10000) * 10000 + rand(10000)"));
    }

    #[test]
    fn defaults_ends_and_seeded_points_are_rolled() {
        let program = program("def f(n: 1..1000 = 7, wide = false) = rand(n + wide)");
        let (evaluator, rng) = (&mut Evaluator::new(&program), &mut ChaCha8Rng::seed_from_u64(1));
        let points = points(evaluator, program.definitions().next().unwrap(), Vec::new(), rng).unwrap();
        assert_eq!(points.len(), 4 + SEEDED_POINTS);
        for (n, wide) in [(7, false), (1, false), (1000, false), (7, true)] {
            assert!(points.contains(&vec![Value::Int(n), Value::Bool(wide)]));
        }
    }
}
