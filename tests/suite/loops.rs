//! Loops and endless counts, and the examples of their documents.

use crate::support::{TestWiki, project_root};

fn wiki_with(definitions: &str) -> TestWiki {
    TestWiki::with(&[("content/index.md", &format!("```formula\n{definitions}\n```\n"))])
}

/// Each line reads `expression → outcomes`, as in the documents.
fn assert_examples(wiki: &TestWiki, examples: &str) {
    for example in examples.lines().filter(|line| !line.trim().is_empty()) {
        let (expression, expected) = example.split_once('→').unwrap();
        let run = wiki.run(&["eval", "--json", "--", expression]);
        let found = serde_json::from_str::<serde_json::Value>(&run.stdout).map_or("error".to_owned(), |json| {
            let outcomes = json["outcomes"].as_array().unwrap().iter().map(|outcome| {
                let [value, chance] = ["value", "p"].map(|key| outcome[key].as_str().unwrap());
                if chance == "1" { value.to_owned() } else { format!("{value}:{chance}") }
            });
            outcomes.collect::<Vec<_>>().join(" ")
        });
        assert_eq!(found, expected.trim(), "{expression}\n{}", run.stderr);
        assert_eq!(run.code, Some((found == "error").into()), "{expression}\n{}", run.stderr);
    }
}

fn error_of(expression: &str) -> String {
    wiki_with("def reroll(sides) = let roll = dice(1, sides); roll == 1 ? reroll(sides) : roll")
        .run(&["eval", "--", expression])
        .fails()
        .stderr
}

#[test]
fn the_examples_of_the_manual_hold() {
    let manual = std::fs::read_to_string(project_root().join("docs/reference/loops.md")).unwrap();
    let blocks =
        |language| manual.split("```").filter_map(move |block| block.strip_prefix(language)).collect::<String>();
    assert!(blocks("example\n").lines().count() > 10);
    assert_examples(&wiki_with(&blocks("formula\n")), &blocks("example\n"));
}

#[test]
fn loops_have_their_closed_forms() {
    let examples = "
        iterate(d2 - 1, s = 5, s / (s - 4) + 6 / (s - 4)) → 5:1/2 11:1/2
        iterate(2, s = 2, 6 / s - 3) → error
        iterate(1000000000000, s = 0, (s + 1) % 7) → 1
        iterate(1000000000000, s = d3, min(s + d2, 9)) → 9
        iterate(-1, s = 0, s) → error
        let by = d2; until(s = 0, s >= 4, s + by * one_in(2)) + by → 5:1/2 6:1/2
        until(a = 0, a >= 2, a + until(b = 0, b > a, b + one_in(3))) → 3
        steps(s = 0, s == 3, s + 1) * 2 % 4 → 2
        highest(steps(s = 0, s >= 5, s + d2)) → 5
        mean(steps(x = 7, x == 0 || x == 50, x + 2 * rand(2) - 1)) → 301
        variance(steps(x = 7, x == 0 || x == 50, x + 2 * rand(2) - 1)) → 190232
        mean_cost(s = d2, s == 0, s - one_in(2), s == 2 ? -5 : ratio(1, 3)) → -13/3
        mean_cost(s = 0, s == 2, s + 1, uniform(0, 1) + s) → 2
        mean_cost(s = 0, s == 2, s + 1, tries(one_in(4), 1)) → 8
        mean_cost(s = 0, s == 2, s + 1, 0.25) → 0.5
        until(s = 0, s == 1, uniform(0, 1)) → error
        floor(approx(mean(steps(x = 30, x == 0 || x == 100, x + 2 * rand(2) - 1)))) → 2100
        round(300 * p(approx(until(s = 0, s != 0, worst(400, one_in(2)) ? 1 : 2 * worst(401, one_in(2))) == 1))) → 200
        round(approx(variance(tries(one_in(2), 3000)))) → 6000";
    assert_examples(&wiki_with(""), examples);
}

#[test]
fn endless_counts_have_their_closed_forms() {
    let examples = "
        mean(tries(one_in(d2 + 1), d2)) → 18/5
        variance(one_in(2) ? flips() : 0) → 2
        variance(3 * flips() + d2) → 73/4
        mean(0.5 * flips() - 1) → 0
        lowest(one_in(2) ? 10 * flips() : 12) → 10
        median(one_in(2) ? 10 * flips() : 15) → 15
        quantile(d2 * flips(), 75%) → 4
        quantile(flips(), 75%) → 2
        quantile(flips(), 0) → 1
        quantile(flips(), 1) → error
        median(tries(one_in(1000000000), 1)) → 693147181
        flips() <= d2 → false:3/8 true:5/8
        3 > flips() → false:1/4 true:3/4
        flips() / 2 == 1 → false:5/8 true:3/8
        flips() == 2 → false:3/4 true:1/4
        flips() != 3 → false:1/8 true:7/8
        round(8 * p(approx(flips() == 3))) → 1
        mean(ratio(flips(), 60)) → 1/30
        let n = flips(); ratio(n, 2) > 1 && ratio(n, 2) <= 2 → false:13/16 true:3/16
        flips() in [1, 3] → false:3/8 true:5/8
        let n = flips(); n in 2..3 ? n * n : 0 → 0:5/8 4:1/4 9:1/8
        flips() == 2.5 → false
        flips() != \"two\" → true
        min(2.5, flips()) → 1:1/2 2:1/4 2.5:1/4
        tries(0.5f * rand(2), 1) <= 2 → false:3/4 true:1/4
        tries(d6, 0) → 0
        tries(d3 - 2, 1) <= 1 → error
        mean(flips() / 2) → error
        mean(-2 * flips()) → -4
        mean(5 - flips()) → 3
        mean(flips() + flips()) → 4
        flips() < flips() → error
        let a = flips(); let b = flips(); a <= 2 && b <= 2 ? a * b : 0 → 0:7/16 1:1/4 2:1/4 4:1/16
        let k = d2; let n = tries(one_in(2), k); n <= k ? n + k : 0 → 0:5/8 2:1/4 4:1/8
        let n = flips(); min(n, 2) + min(n, 3) → 2:1/2 4:1/4 5:1/4
        let n = flips(); n <= 2 ? repeat(2, n) : 0 → 0:1/4 2:1/2 4:1/4
        mean(let n = flips(); n > 1 && one_in(2) ? n : 2 * n) → 13/4
        mean(let n = flips(); repeat(2, n)) → error
        let r = uniform(0, 1); r < 0.5 ? floor(4 * r) : 9 → 0:1/4 1:1/4 9:1/2
        let r = uniform(0, 1); half(r) + half(r) → error
        let r = uniform(0, 1); mean(r) < 0.25 → error
        let r = uniform(0, 1); iterate(2, s = 0, s + (r < 0.25)) → 0:3/4 2:1/4";
    assert_examples(&wiki_with("def flips() = tries(one_in(2), 1)\ndef half(x) = floor(2 * sum([x]))"), examples);
}

#[test]
fn a_loop_that_sticks_shows_where() {
    insta::assert_snapshot!(error_of("until(s = {hp = 2, dazed = false}, s.hp == 0, {hp = s.hp - !s.dazed, dazed = s.dazed || d6 == 1}).hp"), @r"
    error: this loop may never end: it can reach s = {dazed = true, hp = 1}, and then it sticks
     --> <expression>:1:1
      |
    1 | until(s = {hp = 2, dazed = false}, s.hp == 0, {hp = s.hp - !s.dazed, dazed = s.dazed || d6 == 1}).hp
      | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = help: from that state no step leads to one in which the loop is done: end it there too, or use `iterate`

    Failed with 1 error
    ");
}

#[test]
fn a_loop_that_grows_names_the_field() {
    let hoarding = "until(s = {bag = [], mood = 1}, one_in(9), {bag = append(s.bag, 1), mood = d3}).mood";
    insta::assert_snapshot!(error_of(hoarding), @r"
    error: this passes the memory limit of 256 MB with 9982 states: `s.bag` keeps growing, and has reached 3327 items
     --> <expression>:1:1
      |
    1 | until(s = {bag = [], mood = 1}, one_in(9), {bag = append(s.bag, 1), mood = d3}).mood
      | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = help: hold it to a limit with `min` or `max`, or leave it out of the state: `steps` counts the steps, and `mean_cost` adds up what they cost

    Failed with 1 error
    ");
}

#[test]
fn a_recursion_that_comes_back_points_to_until() {
    insta::assert_snapshot!(error_of("reroll(6)"), @r"
    error: this recursion comes back to reroll(sides = 6), so it would never end
     --> content/index.md:2:60
      |
    2 | def reroll(sides) = let roll = dice(1, sides); roll == 1 ? reroll(sides) : roll
      |                                                            ^^^^^^^^^^^^^
      |
      = note: with roll = 1
      = note: in reroll(sides = 6)
      = help: where a state can recur, write a loop: `until(s = start, done, next)`; to draw again, use `given`

    Failed with 1 error
    ");
}

#[test]
fn an_endless_count_says_what_it_takes() {
    insta::assert_snapshot!(error_of("sqrt(tries(one_in(2), 1))"), @r"
    error: `sqrt` cannot take a count that has no highest outcome
     --> <expression>:1:1
      |
    1 | sqrt(tries(one_in(2), 1))
      | ^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = help: compare it with a number, cap it as in `min(count, 100)`, shift it, scale it or add another to it, or ask for its `mean`, `variance`, `stdev`, `median`, `quantile` or `lowest`

    Failed with 1 error
    ");
    insta::assert_snapshot!(error_of("let n = tries(one_in(2), 1); (one_in(2) ? n : 0) + (n + n >= 3)"), @r"
    error: `n` is a count that has no highest outcome, so it cannot be combined with itself or held fixed in a draw or a query
     --> <expression>:1:30
      |
    1 | let n = tries(one_in(2), 1); (one_in(2) ? n : 0) + (n + n >= 3)
      |                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = note: it can be compared with numbers any number of times, and go into one other calculation
      = help: bound it first, as in `n <= 100 ? … : …`, or name `min(count, 100)` in its place

    Failed with 1 error
    ");
}
