//! Each trap warns as users see it, each fix that it offers is quiet, and so is ordinary code.

use super::program;
use crate::diagnostic::{Diagnostic, Excerpt, FileId};
use crate::formula::{Context, Evaluator};

const RULES: &str = "
    def share(part, whole = 3) = if whole == 0 then 0 else part / whole
    def shifted(part) = let more = part + 1; share(more)
    def doubled(part) = 2 * share(part)";

fn warnings(expression: &str, is_fraction: bool) -> Vec<Diagnostic> {
    let (program, text) = (program(RULES), Excerpt::new(FileId(1), 0, expression));
    let compiled = program.compile(&text, Context { is_fraction, ..Context::default() }, &mut Vec::new()).unwrap();
    let mut evaluator = Evaluator::new(&program);
    evaluator.eval(&compiled, &[]).unwrap();
    evaluator.take_warnings()
}

#[test]
fn ordinary_code_and_the_offered_fixes_are_quiet() {
    for expression in [
        "d20 * 3 / 2 + d6 / 4",
        "floor(7 / 2) + ceil(-7 / 2) + round(7 / 3) + round_even(5 / 2)",
        "int(3/2) + int(d2 == 1 ? 1/2 : 3/2) + 6/3",
        "ratio(1, 512) + ceil(ratio(100, 30))",
        "double(floor(7)) / 2 + int(floor(7)) / 2",
        "let whole = int(floor(7)); whole / 2",
        "let share = ratio(15, 2); floor(share) / 2 + ceil(uniform(0, 2)) / 2",
        "d6 < 3 == true",
        "let x = d6; 1 < x && x < 4 || (1 < x) < 4",
        "d6 > 6 ? 1/2 + rand(1.0) + (1 < 2 < 3) : 0",
        "share(1)",
    ] {
        assert_eq!(warnings(expression, false), [], "{expression}");
    }
}

#[test]
fn a_division_that_is_shown_as_a_fraction_warns_also_from_a_definition() {
    for (expression, count) in [
        ("let a = 2; a / 3", 1),
        ("let a = d2; let b = a / 3; one_in(2) ? b : b", 1),
        ("let a = 2; a > 0 ? a / 3 : 0", 1),
        ("share(2)", 1),
        ("shifted(d2)", 1),
        ("shifted(2)", 0),
        ("doubled(2)", 0),
        ("share(3 * share(4))", 0),
        ("int(share(2))", 0),
    ] {
        assert_eq!(warnings(expression, true).len(), count, "{expression}");
    }
}
