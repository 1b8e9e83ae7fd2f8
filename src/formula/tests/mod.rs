//! The language against cases worked by hand, brute force and the sampler.

mod brute_force;
mod cases;
pub(crate) mod generated;
mod limits;
mod messages;
mod properties;

use super::{Block, Evaluator, Program};
use crate::diagnostic::{Excerpt, FileId, Problem};

pub(crate) fn program(definitions: &str) -> Program {
    let mut problems = Vec::new();
    let program = program_with(definitions, &mut problems);
    assert_eq!(problems, []);
    program
}

fn program_with(definitions: &str, problems: &mut Vec<Problem>) -> Program {
    let block = Block::parse("", Excerpt::new(FileId(0), 0, definitions), problems);
    Program::new(vec![block], Vec::new(), problems)
}

/// `value:p` for each outcome, or the value alone where it is certain; else the first error.
fn evaluate(definitions: &str, expression: &str) -> Result<String, Problem> {
    let run = || {
        let mut problems = Vec::new();
        let program = program_with(definitions, &mut problems);
        let text = Excerpt::new(FileId(1), 0, expression);
        let compiled = program.compile("", &text, &[], &mut problems);
        let mut evaluator = Evaluator::new(&program);
        for definition in program.definitions() {
            program.check(definition, &mut evaluator, &mut problems);
        }
        if let Some(error) = problems.into_iter().find(Problem::is_error) {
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
