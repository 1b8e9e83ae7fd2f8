//! Seeded properties of the parser, the exact evaluator and the sampler.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::brute_force::{Paths, paths};
use super::{generated, program_with};
use crate::diagnostic::{Excerpt, FileId};
use crate::distribution::Budget;
use crate::formula::{Evaluator, Program, Value, verify};

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default() }
}

/// The expression becomes the last definition.
fn with_subject(expression: &str) -> Program {
    let mut diagnostics = Vec::new();
    let program = program_with(&format!("{}\ndef subject() = {expression}", generated::DEFINITIONS), &mut diagnostics);
    assert!(!diagnostics.iter().any(|diagnostic| diagnostic.is_error()), "{diagnostics:?}");
    program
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
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn the_engine_agrees_with_brute_force(expression in generated::expression()) {
        let program = with_subject(&expression);
        let body = &program.definitions().last().unwrap().body;
        let mut evaluator = Evaluator::with_budget(&program, Budget::new(150_000));
        let result = evaluator.run(body, &[]).and_then(|odds| evaluator.distribution(&odds, body.root.span));
        // What is costly for the engine is hopeless for brute force.
        prop_assume!(!result.as_ref().is_err_and(|diagnostic| diagnostic.message.contains("work limit")));
        let exact = result.ok().map(|dist| {
            let chance = |weight| dist.chance(weight, &mut Budget::new(u64::MAX)).unwrap();
            plain(dist.entries().iter().map(|(value, weight)| (value.clone(), chance(weight.clone()))))
        });
        prop_assert_eq!(exact, paths(&program, &body.root, &[]).map(plain));
    }

    #[test]
    fn nothing_that_is_typed_panics(words in prop::collection::vec(select(WORDS), 0..14), glue in " ?", noise in ".{0,12}") {
        let soup = words.join(&glue);
        for text in [format!("def f({soup}) = 1"), format!("def f(x) = {soup}"), format!("{soup}{noise}"), soup] {
            let mut diagnostics = Vec::new();
            let program = program_with(&text, &mut diagnostics);
            let excerpt = Excerpt::new(FileId(0), 0, &text);
            program.compile_domain("", &excerpt, &mut diagnostics);
            if let Some(expression) = program.compile("", &excerpt, &[], &mut diagnostics) {
                diagnostics.extend(Evaluator::with_budget(&program, Budget::new(100_000)).eval(&expression, &[]).err());
            }
            for diagnostic in diagnostics {
                prop_assert!(text.get(diagnostic.span.start as usize..diagnostic.span.end as usize).is_some(), "{diagnostic:?}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_sampler_agrees_with_the_engine(expression in generated::expression()) {
        let program = with_subject(&expression);
        let trial = verify::roll(&program, program.definitions().last().unwrap(), 1).unwrap();
        prop_assume!(trial.points() > 0);
        prop_assert_eq!(verify::misfits(&[trial]), []);
    }
}
