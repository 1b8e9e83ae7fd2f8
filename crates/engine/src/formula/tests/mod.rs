//! The language against cases worked by hand, brute force and the sampler.

#![allow(clippy::wildcard_enum_match_arm)]

mod brute_force;
mod cases;
mod generated;
mod limits;
mod lists;
mod messages;
mod properties;
mod sharing;
mod traps;
mod unlisted;

use super::{Context, Evaluator, FormulaFile, Program};
use crate::diagnostic::{Diagnostic, Excerpt, FileId};

pub fn program(definitions: &str) -> Program {
    let mut diagnostics = Vec::new();
    let program = program_with(definitions, &mut diagnostics);
    assert_eq!(diagnostics, []);
    program
}

fn program_with(definitions: &str, diagnostics: &mut Vec<Diagnostic>) -> Program {
    let block = FormulaFile::parse("", vec![Excerpt::new(FileId(0), 0, definitions)], diagnostics);
    Program::new(vec![block], Vec::new(), diagnostics)
}

/// `value:p` for each outcome, or the value alone where it is certain; else the first error.
fn evaluate(definitions: &str, expression: &str) -> Result<String, Diagnostic> {
    let run = || {
        let mut diagnostics = Vec::new();
        let program = program_with(definitions, &mut diagnostics);
        let text = Excerpt::new(FileId(1), 0, expression);
        let compiled = program.compile(&text, Context::default(), &mut diagnostics);
        let mut evaluator = Evaluator::new(&program);
        for definition in program.definitions() {
            program.check(definition, &mut evaluator, &mut diagnostics);
        }
        if let Some(error) = diagnostics.into_iter().find(Diagnostic::is_error) {
            return Err(error);
        }
        let odds = evaluator.eval(&compiled.unwrap(), &[])?;
        let outcomes = evaluator.outcomes(&odds, text.whole())?;
        let spelled =
            outcomes.iter().map(|(value, p)| if p.is_one() { value.to_string() } else { format!("{value}:{p}") });
        Ok(spelled.collect::<Vec<_>>().join(" "))
    };
    let thread = std::thread::Builder::new().stack_size(super::STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, run).unwrap().join().unwrap())
}
