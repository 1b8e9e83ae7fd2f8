//! What is expensive is computed once, on a page and between pages, and each page gets what it would have got alone.

use std::cell::Cell;

use super::program;
use crate::diagnostic::{Cause, Diagnostic, Excerpt, FileId};
use crate::distribution::budget::MAX_STEPS;
use crate::formula::value::error::At;
use crate::formula::{Context, Evaluator, Expression, Program, SharedCache, Value};

const RULES: &str = "
    def siege(n) = p(repeat(n, max(d12 - d6, 0)) > 3 * n)
    def total(n) = sum(i for i in 1..n)
    def falls(n) = total(n) / (n - n)
    def endless(n) = total(n) + total(1000000000000)
    def rest(it) = sum(i for i in 1..it.size) - it.price";

fn compile(program: &Program, file: u32, expression: &str) -> Expression {
    let context = Context { variables: &["x"], ..Context::default() };
    program.compile(&Excerpt::new(FileId(file), 0, expression), context, &mut Vec::new()).unwrap()
}

#[derive(Debug, PartialEq)]
struct Page {
    result: Result<Value, Diagnostic>,
    /// Whether the rest of the page had its steps.
    fits: bool,
}

/// A page that needs `rest` steps after its expression, how often it was computed, and how many calls it made.
fn page<'p>(cache: &'p SharedCache<'p>, expression: &Expression, x: i64, rest: u64) -> (Page, u32, usize) {
    let (runs, log) = (Cell::new(0), crate::formula::CallLog::default());
    let ((page, program), _) = cache.run(|evaluators| {
        runs.set(runs.get() + 1);
        let mut evaluator = evaluators.make();
        evaluator.log_calls(&log);
        let result = evaluator.eval(expression, &[Value::Int(x)]).map(|odds| odds.constant().unwrap().clone());
        let rest = evaluator.budget().spend(rest).at(expression.span());
        let errors = result.clone().err().into_iter().chain(rest.clone().err()).collect();
        ((Page { result, fits: rest.is_ok() }, evaluator.program()), errors)
    });
    let total = program.definitions().find(|definition| definition.name == "total").unwrap();
    (page, runs.get(), log.calls(total, &[]).len())
}

#[test]
fn sharing_never_decides_whether_a_page_meets_its_budget() {
    let program = program(RULES);
    let expression = compile(&program, 1, "siege(40)");
    for (rest, fits) in [(MAX_STEPS - 1000, false), (MAX_STEPS / 4 * 3, true)] {
        let cache = SharedCache::new(&program);
        let (first, second) = (page(&cache, &expression, 0, rest), page(&cache, &expression, 0, rest));
        assert_eq!((first.0.fits, first.1), (fits, 1));
        assert_eq!((second.0, second.1), (first.0, 2), "the second page shares, runs short, and is computed alone");
    }
}

#[test]
fn a_later_page_takes_a_result_or_a_failure_and_cannot_tell() {
    let program = program(RULES);
    for (text, cause) in [
        ("sum(total(i) for i in 1..100) - x", None),
        ("falls(9000) + x", Some(Cause::DivisionByZero)),
        ("endless(9000) + x", Some(Cause::WorkLimit)),
        ("total(9000) + sum(i for i in 1..1000000000000)", Some(Cause::WorkLimit)),
    ] {
        let cache = SharedCache::new(&program);
        for file in 1..4 {
            let expression = compile(&program, file, text);
            let (shared, _, calls) = page(&cache, &expression, file.into(), 0);
            assert_eq!(shared.result.as_ref().err().map(|error| error.cause), cause, "{text}");
            assert_eq!(shared, page(&SharedCache::new(&program), &expression, file.into(), 0).0, "{text}");
            // The innermost part that passes the limit is the one that is shared.
            assert!(cause == Some(Cause::WorkLimit) || (calls > 0) == (file == 1), "{text} on page {file}");
        }
    }
}

#[test]
fn what_passes_a_limit_is_not_computed_on_later_pages() {
    let program = program(RULES);
    let cache = SharedCache::new(&program);
    let calls = [1, 2].map(|file| {
        let expression = compile(&program, file, "x + p(total(9000) + rand(500000) * rand(500000) > 3)");
        let (page, _, calls) = page(&cache, &expression, file.into(), 0);
        assert_eq!(page.result.unwrap_err().span.file, FileId(file));
        calls
    });
    assert!(calls[0] > 0 && calls[1] == 0);
}

#[test]
fn a_part_is_computed_once_for_what_it_reads() {
    let program = program(RULES);
    for text in ["sum(i for i in 1..5000) - x", "rest({size = 5000, price = x})", "sorted([-i for i in 1..5000])[x]"] {
        let (expression, mut evaluator) = (compile(&program, 1, text), Evaluator::new(&program));
        let mut work = |x| evaluator.eval(&expression, &[Value::Int(x)]).map(|_| evaluator.work()).unwrap();
        let first = work(0);
        assert!((1..20).map(work).last().unwrap() < 2 * first, "{text}");
    }
}

#[test]
fn parts_that_differ_are_told_apart() {
    let program = program(RULES);
    let mut evaluator = Evaluator::new(&program);
    for (text, x, expected) in [
        ("sum(i * x for i in 1..100)", 1, "5050"),
        ("sum(i * x for i in 1..100)", 2, "10100"),
        ("sum(i + x for i in 1..100)", 2, "5250"),
        ("max(i + x for i in 1..100)", 2, "102"),
        ("max(i + x for i in 1..100 step 2)", 2, "101"),
        ("max(i + {a = 1, b = 2}.a for i in 1..100)", 2, "101"),
        ("max(i + {A = 1, a = 2}.a for i in 1..100)", 2, "102"),
        ("sum(rest({size = size, price = x}) for size in 99..100)", 2, "9996"),
    ] {
        let odds = evaluator.eval(&compile(&program, 1, text), &[Value::Int(x)]).unwrap();
        assert_eq!(odds.constant().unwrap().to_string(), expected, "{text}");
    }
}

#[test]
fn a_shared_result_is_no_work_of_the_pages_that_take_it() {
    let program = program(RULES);
    let (cache, expression) = (SharedCache::new(&program), compile(&program, 1, "siege(40) * x"));
    let work = [1, 2, 3].map(|x| {
        let page = cache.run(|evaluators| {
            let mut evaluator = evaluators.make();
            evaluator.eval(&expression, &[Value::Int(x)]).unwrap();
            (evaluator.work(), Vec::new())
        });
        page.0
    });
    assert!(work[2] < work[0] / 10, "{work:?}");
}
