//! `sourcedive verify`.

use crate::support::TestWiki;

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
