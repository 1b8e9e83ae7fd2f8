//! `sourcedive verify`.

use crate::support::{TestWiki, assert_lacks};

const RULES: &str = "```formula
def steals(favor: -1000..1000 = 0) = favor >= 0 && rand(10 - favor / 200) == 0
def doubled(x) = 2 * x
def unbounded(sides) = dice(2, sides)
def fails_at_an_end(size: 0..2 = 1) = rand(size)
```
";

#[test]
fn it_rolls_random_formulas_and_names_what_it_skips() {
    let wiki = TestWiki::with(&[("content/rules.md", RULES)]);
    wiki.run(&["verify", "--seed", "5"])
        .succeeds()
        .stderr_has("Verified 2 formulas")
        .stderr_has("skipped `unbounded`")
        .stderr_has("rules.md:4:5")
        .stderr_has("skipped `fails_at_an_end(size = 0)`");
}

#[test]
fn a_parameter_without_a_domain_takes_the_arguments_of_calls() {
    let page = "```formula
def in_prose(sides) = dice(1, sides)
def in_a_table(sides) = dice(1, sides)
def through_another(sides) = dice(1, sides)
def another() = through_another(d2 + 1)
```

It rolls `= in_prose(4)`.

```table
x: sides = 2..3
y: in_a_table(sides)
```
";
    let run = TestWiki::with(&[("content/rules.md", page)]).run(&["verify"]).succeeds();
    assert_lacks(&run.stderr, "skipped");
    run.stderr_has("Verified 4 formulas at 6 points");
}

#[test]
fn versions_with_the_same_code_are_rolled_once() {
    let page = "```formula\ndef sides() = since(\"3\") ? 6 : 4\ndef hit() = rand(sides())\n```";
    let config = "[games.rogue]\nversions = [\"1\", \"2\", \"3\", \"4\"]\n";
    let wiki = TestWiki::with(&[("sourcedive.toml", config), ("content/rogue/rules.md", page)]);
    wiki.run(&["verify"]).succeeds().stderr_has("Verified 1 formula at 2 points");
}

#[test]
fn sums_of_counts_and_extremes_of_reals_fit_their_rolls() {
    let page = "```formula
def keys() = 2 * tries(one_in(2), 1) + repeat(d2, max(tries(one_in(3), 1), 2))
def left() = 9 - tries(one_in(2), 1) - tries(one_in(2), 1)
def aim() = min(best(2, abs(uniform(-1, 2))), uniform(1, 3))
```";
    TestWiki::with(&[("content/index.md", page)]).run(&["verify"]).succeeds().stderr_has("3 formulas at 3 points");
}

#[test]
fn a_formula_that_differs_is_rolled_in_each_version() {
    let page = "```formula
def same() = d2
def patched() = rand(since(\"2\") ? 0 : 2)
```
";
    let config = "[games.rogue]\nversions = [\"1\", \"2\"]\ndefault = \"1\"\n";
    TestWiki::with(&[("sourcedive.toml", config), ("content/rogue/rules.md", page)])
        .run(&["verify"])
        .succeeds()
        .stderr_has("Verified 2 formulas at 2 points")
        .stderr_has("skipped `rogue.patched()` in rogue 2");
}
