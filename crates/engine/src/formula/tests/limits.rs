//! Each limit is an error that names it, and long or deep formulas within the limits have answers.

use super::{evaluate, program};
use crate::diagnostic::{Excerpt, FileId};
use crate::distribution::Budget;
use crate::formula::{Context, Evaluator};

fn steps(definitions: &str, expression: &str) -> u64 {
    let program = program(definitions);
    let expression =
        program.compile(&Excerpt::new(FileId(1), 0, expression), Context::default(), &mut Vec::new()).unwrap();
    let mut evaluator = Evaluator::with_budget(&program, Budget::new(u64::MAX));
    evaluator.eval(&expression, &[]).unwrap();
    u64::MAX - evaluator.budget().left()
}

#[test]
fn each_limit_is_named() {
    let nested = format!("{}1{}", "(".repeat(10_000), ")".repeat(10_000));
    let doubled = format!("let a = [1, 1]; {}len(a)", "let a = [a, a]; ".repeat(60));
    for (expression, limit) in [
        (nested.as_str(), "nesting limit"),
        (&"- ".repeat(10_000), "nesting limit"),
        (&format!("[1]{}", "[0]".repeat(10_000)), "nesting limit"),
        ("forever(0)", "recursion limit"),
        ("rand(1000000000)", "1000000 outcomes"),
        ("dice(1000000000, 1000000000)", "1000000 outcomes"),
        ("pow(3, 1000000000)", "262144 bits"),
        ("best(1000000000, d6)", "262144 bits"),
        ("3000d100", "memory limit"),
        ("sum(i = 1..1000000000000, i)", "work limit"),
        ("rand(500000) * rand(500000)", "work limit"),
        (&doubled, "100000 items"),
    ] {
        let error = evaluate("def forever(n) = forever(n + 1)", expression).unwrap_err();
        assert!(error.message.contains(limit), "{limit}: {}", error.message);
    }
}

#[test]
fn long_runs_cost_no_stack() {
    let length = 50_000;
    for (start, link, end) in
        [("0", " + 1", ""), ("let x = 0; ", "let x = x + 1; ", "x"), ("", "false ? 1 : ", "50000")]
    {
        assert_eq!(evaluate("", &format!("{start}{}{end}", link.repeat(length))).unwrap(), "50000");
    }
    assert_eq!(evaluate("", &format!("{}2", "if false then 1 else ".repeat(length))).unwrap(), "2");
    assert_eq!(evaluate("def count(n) = n == 0 ? 0 : 1 + count(n - 1)", "count(4999)").unwrap(), "4999");
}

#[test]
fn a_chain_of_dependent_steps_costs_its_length() {
    let chain = |length| steps("", &format!("let x = d20; {}x", "let x = (x * x + d20) % 50; ".repeat(length)));
    assert!(chain(40) < 3 * chain(20));
    let sums =
        |length| steps("", &format!("let s = 0; {}s", "let a = d6; let s = (s + a * a + d4) % 20; ".repeat(length)));
    assert!(sums(40) < 3 * sums(20));
}

#[test]
fn names_that_never_meet_do_not_multiply() {
    let names = || (0..20).map(|number| format!("x{number}"));
    let lets: String = names().map(|name| format!("let {name} = d6; ")).collect();
    let squares = names().map(|name| format!("{name} * {name}")).collect::<Vec<_>>().join(" + ");
    // One squared die has the mean 91/6.
    assert_eq!(evaluate("", &format!("mean({lets}{squares})")).unwrap(), "910/3");
}

#[test]
fn going_through_a_list_costs_its_length_and_its_bulk() {
    let (ints, long) = ("let a = [i for i in 1..1000];", "let b = pow(3, 10000); let a = [b for i in 1..1000];");
    for (list, work, least_for_an_item) in [
        (ints, "0 in a", 8),
        (&format!("{ints} let b = [1.0 * i for i in a];"), "a == b", 40),
        ("let a = [1e300 * i for i in 1..1000];", "len(unique(a))", 500),
        (long, "len(append(a, 1))", 1000),
        (long, "a == a", 1000),
    ] {
        let added = steps("", &format!("{list} {work}")) - steps("", &format!("{list} 0"));
        assert!(added >= 1000 * least_for_an_item, "{work}: {added}");
    }
}

#[test]
fn calls_are_remembered() {
    let definitions = "def fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
        def walk(n, at) = n == 0 ? at : one_in(2) ? walk(n - 1, at + d2) : walk(n - 1, at - d2)";
    assert_eq!(evaluate(definitions, "fib(90)").unwrap(), "2880067194370816120");
    assert_eq!(evaluate(definitions, "variance(walk(30, 0))").unwrap(), "75");
}
