//! Loops and names, each held to another way of writing the same question.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::diagnostic::{Excerpt, FileId};
use crate::distribution::budget::MAX_STEPS;
use crate::formula::tests::program;
use crate::formula::{Context, Evaluator, Program, Value};

/// `None` for an error.
fn outcomes(evaluator: &mut Evaluator, program: &Program, expression: &str, n: i64) -> Option<String> {
    let (text, mut diagnostics) = (Excerpt::new(FileId(1), 0, expression), Vec::new());
    let compiled = program
        .compile(&text, Context { variables: &["n"], ..Context::default() }, &mut diagnostics)
        .unwrap_or_else(|| panic!("{diagnostics:?}"));
    let odds = evaluator.eval(&compiled, &[Value::Int(n)]).ok()?;
    let outcomes = evaluator.outcomes(&odds, text.whole()).ok()?;
    Some(outcomes.iter().map(|(value, chance)| format!("{value}:{chance} ")).collect())
}

fn alone(program: &Program, expression: &str) -> Option<String> {
    outcomes(&mut Evaluator::new(program), program, expression, 0)
}

fn one_of(choices: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    prop::sample::select(choices).prop_map(str::to_owned)
}

/// An expression for the next state, a record of `a` and `b`, in every form that is followed branch by branch.
fn next_state() -> impl Strategy<Value = String> {
    let number = one_of(&["s.a", "s.b", "(s.a + d2) % 4", "d3", "(s.a * s.b + rand(2)) % 3", "max(0, s.b - d2)", "1"]);
    let condition =
        one_of(&["one_in(3)", "s.a < s.b", "rand(4) < s.a", "chance(10%) || s.b == 1", "uniform(0, 3) < s.b"]);
    let leaf = prop_oneof![
        one_of(&["s", "swap(s)", "swap({...s, a = d2})", "pick(1 => s, s.a + 1 => swap(s))", "[s, swap(s)][rand(2)]"]),
        (number.clone(), number.clone()).prop_map(|(a, b)| format!("{{a = {a}, b = {b}}}")),
        number.clone().prop_map(|b| format!("{{...s, b = {b}}}")),
        number.clone().prop_map(|x| format!("(let x = {x}; let y = (x + x + d2) % 3; {{a = y, b = y * d2 % 4}})")),
        (number.clone(), number.clone())
            .prop_map(|(a, x)| format!("(let x = {x}; x > 1 ? {{a = {a}, b = x}} : {{a = x, b = 0}})")),
        number.clone().prop_map(|a| format!("{{...swap(s), a = {a}}}")),
        Just("(let r = uniform(0, 1); r < 0.2 ? s : r < 0.7 ? swap(s) : {a = 0, b = 2})".to_owned()),
    ];
    leaf.prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            (condition.clone(), inner.clone(), inner.clone()).prop_map(|(c, a, b)| format!("({c} ? {a} : {b})")),
            (inner.clone(), inner).prop_map(|(first, then)| format!("(let s = {first}; {then})")),
        ]
    })
}

/// An expression that compares `x` with numbers, and uses it only where that has bounded it.
fn comparisons() -> impl Strategy<Value = String> {
    let side = one_of(&["x", "x", "2 * x", "x + 1", "(x - 1) * 3", "x * 50%", "x / 2.0"]);
    let operator = one_of(&["<", "<=", ">", ">=", "==", "!="]);
    let number = one_of(&["1", "2", "3", "5", "d4", "2.5", "0"]);
    let condition = (side, operator, number, any::<bool>()).prop_map(|(side, operator, number, is_first)| {
        if is_first { format!("{side} {operator} {number}") } else { format!("{number} {operator} {side}") }
    });
    one_of(&["0", "d2", "7", "band(x)"]).prop_recursive(3, 8, 2, move |inner| {
        (condition.clone(), inner.clone(), inner).prop_map(|(c, a, b)| format!("({c} ? {a} : {b})"))
    })
}

/// A step of a fight by turns between `a` and `b`, with a clock `c`. Some are races, and some just fail to be.
fn turn() -> impl Strategy<Value = String> {
    let blow = || {
        let regular = one_of(&["rand(3)", "one_in(3) * d2", "2 * one_in(2)", "(chance(70%) ? max(0, 2d3 - 3) : 0)"]);
        let odd = one_of(&[
            "d2",
            "rand(s.c + 3)",
            "(d4 - 2) * (s.a + s.b < 6)",
            "rand(s.b + 1)",
            "rand(2) / (s.b + s.a - 2)",
        ]);
        prop_oneof![6 => regular, 1 => odd]
    };
    let (floor, delay) = (one_of(&["0", "-9"]), one_of(&["1", "1", "2", "3", "3", "d2"]));
    (blow(), blow(), floor, delay, one_of(&["1", "2"]), one_of(&["", "", "", " && s.a != 2"])).prop_map(
        |(dealt, taken, floor, delay, haste, unless)| {
            format!(
                "s.c <= 0{unless} ? {{...s, b = max({floor}, s.b - {dealt}), c = s.c + {delay}}}
                   : (let left = s.a - {taken}; {{a = left, b = s.b, c = max(-1, s.c - {haste})}})"
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_loop_is_its_steps_written_out(next in next_state()) {
        let program = program(&format!(
            "def swap(s) = one_in(2) ? {{a = s.b, b = s.a}} : s
             def step(s) = {next}
             def code(s) = 10 * s.a + s.b
             def start() = {{a = d2, b = 1}}
             def done(s) = s.a == 3 || one_in(s.b + 2)
             def counted(s, left) = left == 0 || done(s) ? 0 : 1 + counted(step(s), left - 1)"
        ));
        let written_out = alone(&program, "code(step(step(step(start()))))");
        prop_assert!(written_out.is_some());
        prop_assert_eq!(alone(&program, &format!("code(iterate(3, s = start(), {next}))")), written_out);
        let capped = alone(&program, &format!("min(steps(s = start(), done(s), {next}), 4)"));
        prop_assert_eq!(capped, alone(&program, "counted(start(), 4)"));
        // An endless loop is its own first step, and then itself.
        let ending = |start: &str| format!("code(until(s = {start}, done(s), {next}))");
        let unrolled = format!("let first = start(); done(first) ? code(first) : {}", ending("step(first)"));
        prop_assert_eq!(alone(&program, &ending("start()")), alone(&program, &unrolled));
        let mean_steps = alone(&program, &format!("mean(steps(s = start(), done(s), {next}))"));
        prop_assert_eq!(mean_steps, alone(&program, "mean_cost(s = start(), done(s), step(s), 1)"));
    }

    #[test]
    fn a_race_ends_as_its_whole_chain_does(next in turn(), a in 1..6, b in 1..7) {
        // A call hides what `done` reads, so that loop is no race.
        let fight = |done| format!("until(s = {{a = {a}, b = {b}, c = 0}}, {done}, {next})");
        let program = program(&format!(
            "def over(s) = s.a <= 0 || s.b <= 0
             def race() = {}
             def chain() = {}
             def code(s) = 10000 * s.a + 100 * s.b + s.c",
            fight("s.a <= 0 || s.b <= 0"),
            fight("over(s)")
        ));
        for question in ["FIGHT.b <= 0", "mean(let s = FIGHT; s.a > 0 ? 7 : -2)", "mean(FIGHT.a)", "code(FIGHT)"] {
            let [race, chain] = ["race()", "chain()"].map(|fight| alone(&program, &question.replace("FIGHT", fight)));
            prop_assert_eq!(race, chain);
        }
    }

    #[test]
    fn a_name_for_a_count_or_a_real_is_as_one_for_a_list_of_outcomes(body in comparisons()) {
        let program = program(
            "def band(x) = x < 2 ? 1 : x < 4 ? 2 : 3
             def count() = one_in(4) ? 2 : steps(s = d2, s == 0, (s + 2 * d2 + one_in(5)) % 5) + rand(2)",
        );
        // No comparison tells 40 from more, or two reals in one sixtieth apart.
        for (unlisted, listed, body) in [
            ("count()", "min(count(), 40)", format!("x <= 3 && one_in(2) ? x * x : {body}")),
            ("uniform(-1, 4)", "ratio(2 * between(-60, 239) + 1, 120)", body),
        ] {
            let expected = alone(&program, &format!("let x = {listed}; {body}"));
            prop_assert!(expected.is_some());
            prop_assert_eq!(alone(&program, &format!("let x = {unlisted}; {body}")), expected);
        }
    }
}

#[test]
fn records_with_the_same_values_under_other_names_are_other_states() {
    let expression = "steps(s = {a = 1}, s == {b = 1}, s == {a = 1} ? {c = 1} : {b = 1})";
    assert_eq!(alone(&program(""), expression).unwrap(), "2:1 ");
}

#[test]
fn a_fight_by_turns_is_its_recursion_written_out() {
    // In the recursion, a round of three misses is drawn again.
    let program = program(
        "def blow(sides) = one_in(3) ? 0 : max(0, dice(2, sides) - 2)
         def fight(hp) = until(s = {hero = hp, foe = hp, clock = 0}, s.hero <= 0 || s.foe <= 0,
           s.clock <= 0 ? {...s, foe = max(0, s.foe - blow(3)), clock = s.clock + 2}
             : {...s, hero = max(0, s.hero - blow(2)), clock = s.clock - 1})
         def wins(hero, foe) = p(
           let round = given(r = [blow(3), blow(2) + blow(2)], r != [0, 0]);
           foe <= round[0] || hero > round[1] && chance(wins(hero - round[1], foe - round[0])))",
    );
    let expected = alone(&program, "wins(14, 14)");
    assert!(expected.is_some());
    let mut evaluator = Evaluator::new(&program);
    let mut work = |hp| {
        let before = evaluator.budget().left();
        (outcomes(&mut evaluator, &program, "p(fight(n).foe <= 0)", hp), before - evaluator.budget().left())
    };
    // The first start of a rule is solved as a race, and the later ones by their chain.
    let (race, chain) = (work(60), work(59));
    assert!(race.0.is_some() && 3 * race.1 < chain.1, "{} against {}", race.1, chain.1);
    assert_eq!(work(14).0, expected);
    assert_eq!(alone(&program, "p(fight(14).foe <= 0)"), expected);
}

const SWEPT: &str = "
    def duel(hp) = until(s = {me = hp, foe = hp}, s.me <= 0 || s.foe <= 0,
      let foe = s.foe - (one_in(4) ? 0 : d4);
      {me = foe > 0 && one_in(2) ? s.me - d6 : s.me, foe = foe})
    def wins(hp) = duel(hp).foe <= 0
    def verdict(hp) = let end = duel(hp); end.foe > 0 ? \"lost\" : end.me > 2 ? \"won\" : \"barely\"
    def left(hp) = mean(max(0, duel(hp).me))
    def ruin(gold) = until(g = gold, g <= 0 || g >= 60, g + pick(5 => -1, 4 => 1, 1 => 2)) > 0
    def pulls() = steps(s = {pity = 0, got = 0}, s.got == 2,
      one_in(max(2, 40 - s.pity)) ? {pity = 0, got = s.got + 1} : {...s, pity = min(38, s.pity + 1)})
    def poisoned(turns) = iterate(turns, s = {hp = 9, dose = 0}, {hp = max(0, s.hp - s.dose), dose = rand(s.hp + 2) / 6}).hp";

#[test]
fn a_sweep_gives_what_each_point_does_alone() {
    let program = program(SWEPT);
    for expression in ["wins(n)", "verdict(n)", "left(n)", "duel(6).me >= n", "ruin(n)", "pulls() == n", "poisoned(n)"]
    {
        let mut evaluator = Evaluator::new(&program);
        for n in (1..=9).chain([4, 12, 2, 11]) {
            let expected = outcomes(&mut Evaluator::new(&program), &program, expression, n);
            assert!(expected.is_some(), "{expression}");
            assert_eq!(outcomes(&mut evaluator, &program, expression, n), expected, "{expression} at {n}");
        }
    }
}

#[test]
fn a_sweep_takes_little_more_work_than_its_last_point() {
    let program = program(SWEPT);
    for (expression, last, times) in [("wins(n)", 30, 3), ("pulls() <= n", 100, 4)] {
        let work = |first| {
            let mut evaluator = Evaluator::new(&program);
            (first..=last).for_each(|n| assert!(outcomes(&mut evaluator, &program, expression, n).is_some()));
            MAX_STEPS - evaluator.budget().left()
        };
        assert!(work(1) < times * work(last), "{expression}: {} against {}", work(1), work(last));
    }
}
