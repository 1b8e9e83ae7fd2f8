//! Seeded properties of the parser, the exact evaluator and the sampler.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::brute_force::{Paths, Scope};
use super::{generated, program_with};
use crate::diagnostic::{Cause, Diagnostic, Excerpt, FileId};
use crate::distribution::Budget;
use crate::formula::verify::Effort;
use crate::formula::{CallLog, Context, Definition, Evaluator, FormulaFile, GameVersions, Program, Value, verify};

const QUICK_ROLLS: u64 = 2000;

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() }
}

fn with_subject(expression: &str) -> Program {
    let mut diagnostics = Vec::new();
    let own = format!("{}\ndef subject() = {expression}", generated::DEFINITIONS);
    let blocks = [("g", generated::VERSIONED, 1), ("", &own, 0)].map(|(game, text, file)| {
        FormulaFile::parse(game, vec![Excerpt::new(FileId(file), 0, text)], &mut diagnostics)
    });
    let versions = GameVersions { game: "g".into(), versions: vec!["1".into(), "2".into()], default: 0 };
    let program = Program::with_versions(blocks.into(), Vec::new(), vec![versions], &mut diagnostics);
    assert!(!diagnostics.iter().any(|diagnostic| diagnostic.is_error()), "{expression}: {diagnostics:?}");
    program
}

fn subject(program: &Program) -> &Definition {
    program.definitions().find(|definition| definition.name == "subject").unwrap()
}

fn exact(program: &Program, steps: u64) -> Result<Paths, Diagnostic> {
    let body = &subject(program).body;
    let mut evaluator = Evaluator::with_budget(program, Budget::new(steps));
    let odds = evaluator.run_alone(body, &[])?;
    let dist = evaluator.distribution(&odds, body.root.span)?;
    let chance = |weight| dist.chance(weight, &mut Budget::new(u64::MAX)).unwrap();
    Ok(plain(dist.entries().iter().map(|(value, weight)| (value.clone(), chance(weight.clone())))))
}

fn brute_force(program: &Program) -> Option<Paths> {
    Scope::new(program).paths(&subject(program).body.root).map(plain)
}

/// `None` where the sampler skips it.
fn misfits(program: &Program) -> Option<Vec<Diagnostic>> {
    let trial =
        verify::roll(program, subject(program), &CallLog::default(), Effort { seed: 1, rolls: QUICK_ROLLS }).unwrap();
    (trial.points() > 0).then(|| verify::misfits(&[trial]))
}

#[test]
fn every_form_agrees_with_brute_force_and_with_the_sampler() {
    let mut failing = Vec::new();
    for expression in generated::each_form() {
        let program = with_subject(&expression);
        let exact = exact(&program, u64::MAX).ok();
        assert_eq!(exact, brute_force(&program), "{expression}");
        match exact {
            Some(_) => assert_eq!(misfits(&program), Some(Vec::new()), "{expression}"),
            None => failing.push(expression),
        }
    }
    assert!(failing.is_empty(), "these test only errors: {failing:#?}");
}

/// Whether a ratio shows as a percentage is no part of the odds.
fn plain(outcomes: impl IntoIterator<Item = (Value, dashu_ratio::RBig)>) -> Paths {
    let mut merged = Paths::new();
    for (value, chance) in outcomes {
        *merged.entry(if let Value::Chance(exact) = value { Value::Ratio(exact) } else { value }).or_default() +=
            chance;
    }
    merged
}

const WORDS: &[&str] = &[
    "def",
    "f",
    "x",
    "(",
    ")",
    "(",
    ")",
    "[",
    "]",
    ",",
    "=",
    "=>",
    "..",
    ".",
    ":",
    ";",
    "?",
    "if",
    "then",
    "else",
    "let",
    "-",
    "+",
    "%",
    "!",
    "&&",
    "1",
    "0.5",
    "1e",
    "9223372036854775807",
    "3d6",
    "d0",
    "\"",
    "\"é\"",
    "\\",
    "///",
    "//",
    "\n",
    "step",
    "bool",
    "pick",
    "sum",
    "given",
    "p",
    "min",
    "rand",
    "source:",
    "é",
    "1e999%",
    "{",
    "}",
    "...",
    "for",
    "in",
    "until",
    "iterate",
    "deal",
    "uniform",
    "approx",
    "tries",
    "4d6kh3",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_engine_agrees_with_brute_force(expression in generated::with_versions()) {
        let program = with_subject(&expression);
        let exact = exact(&program, 250_000);
        // What is costly for the engine is hopeless for brute force, which also knows no traps.
        prop_assume!(!exact.as_ref().is_err_and(|error| matches!(error.cause, Cause::WorkLimit | Cause::Trap)));
        prop_assert_eq!(exact.ok(), brute_force(&program));
    }

    #[test]
    fn nothing_that_is_typed_panics(words in prop::collection::vec(select(WORDS), 0..14), glue in " ?", noise in ".{0,12}") {
        let soup = words.join(&glue);
        for text in [format!("def f({soup}) = 1"), format!("def f(x) = {soup}"), format!("{soup}{noise}"), soup] {
            let mut diagnostics = Vec::new();
            let program = program_with(&text, &mut diagnostics);
            let excerpt = Excerpt::new(FileId(0), 0, &text);
            if let Some(expression) = program.compile(&excerpt, Context::default(), &mut diagnostics) {
                diagnostics.extend(Evaluator::with_budget(&program, Budget::new(100_000)).eval(&expression, &[]).err());
            }
            for diagnostic in diagnostics {
                prop_assert!(text.get(diagnostic.span.start as usize..diagnostic.span.end as usize).is_some(), "{diagnostic:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_sampler_agrees_with_the_engine(expression in generated::with_versions()) {
        let misfits = misfits(&with_subject(&expression));
        prop_assume!(misfits.is_some());
        prop_assert_eq!(misfits, Some(Vec::new()));
    }
}
