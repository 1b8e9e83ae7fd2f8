//! The errors of formulas, as users see them.

use sourcedive::Wiki;

use crate::support::TestWiki;

const CASES: &str = include_str!("../cases/language.tsv");

fn eval(expression: &str) -> Result<sourcedive::Distribution, sourcedive::Error> {
    Wiki::open(TestWiki::with(&[("content/index.md", "")]).root())?.eval(expression)
}

#[test]
fn each_error_of_the_cases_as_users_see_it() {
    let failing = CASES.lines().filter_map(|line| line.strip_suffix("\terror"));
    let shown = failing.map(|expression| format!("{}\n", eval(expression).unwrap_err()));
    insta::assert_snapshot!(shown.collect::<Vec<_>>().join("\n"));
}

#[test]
fn each_trap_as_users_see_it() {
    let shown = [
        "1/512",
        "let n = 6; 2 + 1 / n * 5",
        "int(7 * (3/2))",
        "let hp = 100; ceil(hp / between(25, 26))",
        "floor(-7 / 2)",
        "round_even(7 / 2)",
        "(floor(7) + 2) / 2",
        "(one_in(2) ? 7 : 0.5f) / 2",
        "let rounded = floor(7); rounded / 2",
        "let hp = 100; let hits = hp / 30; ceil(hits)",
        "1 < d6 < 4",
        "let x = 2; 2 == x == 2",
        "rand(1.0) < 0.3",
        "between(0, 2f)",
    ]
    .map(|expression| eval(expression).unwrap().warnings().iter().map(ToString::to_string).collect::<String>());
    assert!(shown.iter().all(|warning| warning.starts_with("warning")), "{shown:#?}");
    insta::assert_snapshot!(shown.join("\n\n"));
}
