//! Rolls definitions and holds the counts against their exact distributions.

use std::collections::BTreeMap;

use super::fit::Fit;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::sampler::Sampler;
use crate::diagnostic::Diagnostic;
use crate::distribution::Budget;
use crate::distribution::budget::MAX_STEPS;
use crate::formula::resolve::tree::{Body, Kind, Node};
use crate::formula::value::error::quote;
use crate::formula::{Definition, Domain, Evaluator, Program, Value};

/// The chance, at most, that a whole run fails though the engine is right.
const FALSE_ALARM: f64 = 1e-6;
const ROLLS: u64 = 50_000;
/// Enough where the exact result is certain, and the least that counts where rolls are costly.
const FEW_ROLLS: u64 = 1_000;
/// Past this, a point that has had its few rolls gets no more.
const STEPS_PER_POINT: u64 = 30_000_000;
const SEEDED_POINTS: usize = 3;

/// What came of rolling one definition.
#[derive(Debug, Default)]
pub(crate) struct Trial {
    pub(crate) rolls: u64,
    /// Warnings, one for each reason that some point was left out.
    pub(crate) skipped: Vec<Diagnostic>,
    /// With the error to report, should the fit prove too poor.
    fits: Vec<(Fit, Diagnostic)>,
}

impl Trial {
    pub(crate) fn points(&self) -> usize {
        self.fits.len()
    }
}

/// What there is to roll: the body, or for `def f() = p(e)` the `e`.
fn subject(definition: &Definition) -> Option<&Node> {
    match &definition.body.root.kind {
        Kind::Query(_, source, _) => Some(source),
        _ => definition.random.then_some(&definition.body.root),
    }
}

/// `None` for a definition that draws nothing.
pub(crate) fn roll(program: &Program, definition: &Definition, seed: u64) -> Option<Trial> {
    let node = subject(definition)?;
    let name = definition.qualified_name();
    // Seeded by name, so that adding a formula changes the rolls of no other.
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(name.bytes().fold(0u64, |hash, byte| hash.wrapping_mul(0x100_0000_01b3) ^ u64::from(byte)));
    let mut trial = Trial::default();
    let points = points(program, definition, &mut rng).unwrap_or_else(|reason| {
        trial.skipped.push(Diagnostic::warning(definition.span, format!("skipped `{name}`")).note(&reason.message));
        Vec::new()
    });
    let mut sampler = Sampler::new(program, rng);
    for point in points {
        let arguments =
            definition.parameters.iter().zip(&point).map(|(each, value)| format!("{} = {}", each.name, quote(value)));
        let call = format!("{name}({})", arguments.collect::<Vec<_>>().join(", "));
        match roll_point(program, definition, node, &point, &mut sampler) {
            Ok((fit, rolls)) => {
                let message = format!("the rolls of `{call}` do not fit its exact odds");
                let diagnostic = Diagnostic::error(definition.span, message).note(&fit.description);
                trial.fits.push((fit, diagnostic.help("this is a fault in sourcedive, not in the formula")));
                trial.rolls += rolls;
            }
            Err(reason) if trial.skipped.iter().any(|earlier| earlier.notes.contains(&reason.message)) => {}
            Err(reason) => {
                let skip = Diagnostic::warning(definition.span, format!("skipped `{call}`")).note(&reason.message);
                trial.skipped.push(skip.related(reason.span, "here"));
            }
        }
    }
    Some(trial)
}

/// The misfits among all the trials of a run, with Bonferroni's correction for their number.
pub(crate) fn misfits(trials: &[Trial]) -> Vec<Diagnostic> {
    let fits = || trials.iter().flat_map(|trial| &trial.fits);
    let comparisons: u64 = fits().map(|(fit, _)| fit.comparisons).sum();
    let threshold = libm::log(2.0 * comparisons as f64 / FALSE_ALARM);
    fits().filter(|(fit, _)| fit.surprise > threshold).map(|(_, diagnostic)| diagnostic.clone()).collect()
}

/// The defaults, then each parameter at its ends in turn, then some with every parameter seeded.
fn points(program: &Program, definition: &Definition, rng: &mut ChaCha8Rng) -> Result<Vec<Vec<Value>>, Diagnostic> {
    let mut evaluator = Evaluator::new(program);
    let (mut usual, mut domains) = (Vec::new(), Vec::new());
    for (position, parameter) in definition.parameters.iter().enumerate() {
        let domain = evaluator.parameter_domain(definition.id, position)?;
        let middle = domain.as_ref().map(|domain| domain.nth(domain.count() / 2));
        usual.push(evaluator.parameter_default(definition.id, position)?.or(middle).ok_or_else(|| {
            Diagnostic::error(definition.span, format!("`{}` has no domain and no default to try", parameter.name))
        })?);
        domains.push(domain);
    }
    let mut points = vec![usual.clone()];
    for (position, domain) in domains.iter().enumerate() {
        for end in domain.iter().flat_map(|domain| [domain.nth(0), domain.nth(u64::MAX)]) {
            let mut point = usual.clone();
            point[position] = end;
            points.push(point);
        }
    }
    for _ in 0..SEEDED_POINTS {
        let mut seeded = |domain: &Domain| domain.nth(rng.random_range(0..domain.count()));
        let values = domains.iter().zip(&usual);
        points.push(values.map(|(domain, usual)| domain.as_ref().map_or_else(|| usual.clone(), &mut seeded)).collect());
    }
    points.sort();
    points.dedup();
    Ok(points)
}

fn roll_point(
    program: &Program,
    definition: &Definition,
    node: &Node,
    point: &[Value],
    sampler: &mut Sampler,
) -> Result<(Fit, u64), Diagnostic> {
    let body = &Body::new(node.clone(), definition.body.slots);
    let mut evaluator = Evaluator::new(program);
    let odds = evaluator.run_alone(body, point)?;
    let exact = evaluator.distribution(&odds, node.span)?;
    let wanted = if exact.len() == 1 { FEW_ROLLS } else { ROLLS };
    let (mut counts, mut rolls) = (BTreeMap::new(), 0);
    sampler.budget = Budget::default();
    while rolls < wanted && (rolls < FEW_ROLLS || MAX_STEPS - sampler.budget.left() < STEPS_PER_POINT) {
        *counts.entry(sampler.roll_body(body, point)?).or_insert(0) += 1;
        rolls += 1;
    }
    Ok((Fit::new(&exact, &counts), rolls))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::tests::program;

    /// Rolls the second definition against the exact odds of the first.
    fn misfit(definitions: &str) -> bool {
        let program = program(definitions);
        let [exact, rolled] = program.definitions() else { panic!("two definitions") };
        let mut evaluator = Evaluator::new(&program);
        let odds = evaluator.run(&exact.body, &[]).unwrap();
        let mut sampler = Sampler::new(&program, ChaCha8Rng::seed_from_u64(1));
        sampler.budget = Budget::new(u64::MAX);
        let mut counts = BTreeMap::new();
        for _ in 0..ROLLS {
            *counts.entry(sampler.roll_body(&rolled.body, &[]).unwrap()).or_insert(0) += 1;
        }
        let fit = Fit::new(&evaluator.distribution(&odds, exact.span).unwrap(), &counts);
        !misfits(&[Trial { fits: vec![(fit, Diagnostic::error(exact.span, ""))], ..Trial::default() }]).is_empty()
    }

    #[test]
    fn a_slightly_wrong_distribution_is_caught() {
        assert!(misfit("def a() = one_in(10) def b() = one_in(11)"));
        assert!(misfit("def a() = rand(100) def b() = rand(101)"));
        assert!(misfit("def a() = 10d20 def b() = min(10d20 + 1, 200)"));
        assert!(!misfit("def a() = 10d20 def b() = 4d20 + 6d20"));
    }

    #[test]
    fn defaults_ends_and_seeded_points_are_rolled() {
        let program = program("def f(n: 1..1000 = 7, wide = false) = rand(n + wide)");
        let points = points(&program, &program.definitions()[0], &mut ChaCha8Rng::seed_from_u64(1)).unwrap();
        assert_eq!(points.len(), 4 + SEEDED_POINTS);
        for (n, wide) in [(7, false), (1, false), (1000, false), (7, true)] {
            assert!(points.contains(&vec![Value::Int(n), Value::Bool(wide)]));
        }
    }
}
