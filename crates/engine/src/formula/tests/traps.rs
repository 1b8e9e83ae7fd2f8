//! Each trap is an error, each fix that it offers is quiet, and so is ordinary code.

use super::program;
use crate::diagnostic::{Cause, Excerpt, FileId};
use crate::formula::{Context, Evaluator, Value};

const RULES: &str = "
    def share(part, whole = 3) = if whole == 0 then 0 else part / whole
    def shifted(part) = let more = part + 1; share(more)
    def doubled(part) = 2 * share(part)
    def up(x) = ceil(x)
    def tier(x: [1, 2, 3]) = x
    def halved(n, times) = times == 0 ? n : halved(n / 2, times - 1)
    def heavy(x) = ceil(x) + sum(i = 1..100, 0)
    def crits(roll, limit) = roll <= limit
    def either(roll) = roll <= 5% || roll > 95
    def roll() = d100";

/// Any other error fails the test.
fn is_trap(expression: &str, is_fraction: bool) -> bool {
    let (program, text, mut errors) = (program(RULES), Excerpt::new(FileId(1), 0, expression), Vec::new());
    if let Some(compiled) = program.compile(&text, Context { is_fraction, ..Context::default() }, &mut errors) {
        errors.extend(Evaluator::new(&program).eval(&compiled, &[]).err());
    }
    assert!(errors.iter().all(|error| error.cause == Cause::Trap), "{expression}: {errors:?}");
    !errors.is_empty()
}

fn assert_traps(is_fraction: bool, trapped: &[&str], quiet: &[&str]) {
    let missed: Vec<_> = trapped.iter().filter(|expression| !is_trap(expression, is_fraction)).collect();
    let unfair: Vec<_> = quiet.iter().filter(|expression| is_trap(expression, is_fraction)).collect();
    assert!(missed.is_empty() && unfair.is_empty(), "missed: {missed:#?}\nunfair: {unfair:#?}");
}

#[test]
fn ordinary_code_and_the_offered_fixes_are_quiet() {
    let quiet = [
        "d20 * 3 / 2 + d6 / 4",
        "floor(7 / 2) + ceil(-7 / 2) + round(7 / 3) + round_even(5 / 2)",
        "int(3/2) + int(d2 == 1 ? 1/2 : 3/2) + 6/3",
        "ratio(1, 512) + ceil(ratio(100, 30))",
        "double(floor(7)) / 2 + int(floor(7)) / 2",
        "let whole = int(floor(7)); whole / 2",
        "let share = ratio(15, 2); floor(share) / 2 + ceil(uniform(0, 2)) / 2",
        "d6 < 3 == true",
        "let x = d6; 1 < x && x < 4 || (1 < x) < 4",
        "d6 > 6 ? 1/2 : 0",
        "share(1)",
    ];
    assert_traps(false, &[], &quiet);
}

#[test]
fn a_dropped_remainder_is_followed_to_where_it_is_rounded_or_taken_as_a_chance() {
    let trapped = [
        "let hp = 7; ceil(hp / 2 + 1)",
        "let hp = 7; ceil(max(1, min(9, hp / 2)))",
        "let hp = 8; round(clamp(hp / 3, 1, 9))",
        "let hp = -7; ceil(abs(hp / 2))",
        "let hp = 7; ceil(-(-hp / 2))",
        "let hp = d6; let hits = hp / 2; let twice = hits + hits; twice + ceil(hits)",
        "ceil(one_in(9) ? share(d4) : 0.5)",
        "ceil(d100000 / 3)",
        "ceil(3d6 + share(4))",
        "up(share(4))",
        "ceil(max(share(n) for n in 1..4))",
        "round(sum([share(1), 2, share(4)]))",
        "ceil(tier(share(4)))",
        "ceil(halved(12, 3))",
        "heavy(1) + heavy(share(4))",
        "mean(ceil(share(d6)))",
        "sum(ceil(share(n)) for n in 3..4)",
        "until(hp = 7, hp <= 1, ceil(hp / 2))",
        "ceil(share(until(n = 0, n > 3, n + d2)))",
        "chance(share(1))",
        "let q = share(2); tries_for(one_in(4), q)",
        "until(n = 0, chance(share(1)), n)",
    ];
    let quiet = [
        "let hp = 8; let hits = hp / 2; ceil(hits + 1)",
        "let hp = 7; round(max(1, hp / 3)) + ceil(max(5, hp / 2)) + ceil(int(hp / 2))",
        "let hp = 7; let half = hp / 2; ceil(half * 1.5) + floor(half + 1)",
        "let hp = d6; let hits = hp / 2; hp % 2 == 0 ? ceil(hits) : hits",
        "ceil(rand(share(7))) + ceil(share(7) > 1 ? 2 : 3) + up(share(6))",
        "ceil(halved(16, 3))",
        "ceil(max(share(n) for n in 1..6)) + ceil(len([share(n) for n in 1..4]))",
        "chance(share(3)) + chance(ratio(1, 3)) + chance(share(4) * 10%)",
    ];
    assert_traps(false, &trapped, &quiet);
}

#[test]
fn a_dropped_remainder_is_followed_to_where_it_is_shown_as_a_share() {
    let trapped = [
        "let a = 2; 1 - a / 3",
        "let a = d2; let b = a / 3; one_in(2) ? b : b",
        "let a = 2; a > 0 ? a / 3 : 0",
        "share(2)",
        "shifted(d2)",
        "doubled(2)",
    ];
    let quiet = ["shifted(2)", "int(share(2))", "share(4) * 5%", "one_in(share(7))", "share(7) > 5 ? 10% : 0"];
    assert_traps(true, &trapped, &quiet);
}

#[test]
fn a_remembered_call_still_shows_what_it_rounds() {
    let (program, text) = (program(RULES), Excerpt::new(FileId(1), 0, "heavy(hp / 2)"));
    let context = Context { variables: &["hp"], ..Context::default() };
    let (compiled, mut evaluator) =
        (program.compile(&text, context, &mut Vec::new()).unwrap(), Evaluator::new(&program));
    assert!(evaluator.eval(&compiled, &[Value::Int(6)]).is_ok() && evaluator.hangs_on_remainders());
    assert_eq!(evaluator.eval(&compiled, &[Value::Int(7)]).unwrap_err().cause, Cause::Trap);
}

#[test]
fn a_random_int_is_not_compared_with_a_percentage() {
    let trapped = [
        "d100 <= 25%",
        "12.5% > rand(100)",
        "3d6 + 1 == pick(1 => 10%, 1 => 20%)",
        "crits(roll(), 25%)",
        "either(d100)",
        "let r = d100; r <= 25% || r > 90",
        "let r = d100; let luck = 3; let q = 5%; q > r + luck && r < 99",
    ];
    let quiet = [
        "d100 <= 100 * 25%",
        "uniform(0, 1) < 25%",
        "d4 * 10% <= 25%",
        "p(d4 == 1) <= 25%",
        "d6 > mean(d6)",
        "either(one_in(2) ? 0 : 30%) && either(0)",
        "let stock = 0; stock < 25%",
        "let q = one_in(2) ? 0 : 30%; q > 10% && q < 50%",
        "let q = d4 * 10%; q > 10% && q < 30%",
        "let bonus = max(0, d4 > 2 ? 30% : 0); bonus > 10% && bonus < 50%",
    ];
    assert_traps(false, &trapped, &quiet);
}

#[test]
fn a_query_needs_a_draw() {
    let trapped = ["let x = d6; p(x > 3)", "mean(5)", "mean(share(6))"];
    assert_traps(false, &trapped, &["p(let x = d6; x > 3)", "mean(roll())", "let n = 0; mean(dice(n, 6))"]);
}
