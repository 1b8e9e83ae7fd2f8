//! Pages share expensive calls, and get what they would have got alone.

use std::cell::Cell;

use super::program;
use crate::diagnostic::{Excerpt, FileId};
use crate::distribution::budget::MAX_STEPS;
use crate::formula::{Context, Program, SharedCache, Value};

const RULES: &str = "def siege(n) = p(repeat(n, max(d12 - d6, 0)) > 3 * n)";

/// A page's value, its number of diagnostics, and how often it was computed. It has `steps` left for the expression.
fn page<'p>(
    cache: &'p SharedCache<'p>,
    program: &Program,
    expression: &str,
    steps: u64,
) -> (Option<Value>, usize, u32) {
    let compiled =
        program.compile(&Excerpt::new(FileId(1), 0, expression), Context::default(), &mut Vec::new()).unwrap();
    let runs = Cell::new(0);
    let (value, diagnostics) = cache.run(|evaluators| {
        runs.set(runs.get() + 1);
        let mut evaluator = evaluators.make();
        let result = evaluator.eval(&compiled, &[]);
        let rest = evaluator
            .budget()
            .spend(MAX_STEPS - steps)
            .map_err(|limit| crate::formula::value::error::EvalError::from(limit).at(compiled.span()));
        let diagnostics = rest.err().into_iter().collect();
        (result.unwrap().constant().cloned(), diagnostics)
    });
    (value, diagnostics.len(), runs.get())
}

#[test]
fn sharing_never_decides_whether_a_page_meets_its_budget() {
    let program = program(RULES);
    for (steps, diagnostics) in [(1000, 1), (MAX_STEPS / 4, 0)] {
        let cache = SharedCache::new(&program);
        let (first, second) = (page(&cache, &program, "siege(40)", steps), page(&cache, &program, "siege(40)", steps));
        assert_eq!((first.1, first.2), (diagnostics, 1));
        assert_eq!(second, (first.0, diagnostics, 2), "the second page shares, runs short, and is computed alone");
    }
}
