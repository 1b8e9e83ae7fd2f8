//! Pools, decks, real numbers and long grinds, and how `eval` shows them.
//!
//! Expected values come from closed forms: binomial and hypergeometric sums, and areas under densities.

use sourcedive::Distribution;

use crate::support::{TestWiki, assert_has, assert_lacks};

/// `value:p` for each outcome, or the value alone where it is certain.
#[track_caller]
fn outcomes(expression: &str) -> String {
    let distribution = Distribution::of(expression).unwrap_or_else(|error| panic!("{expression}: {error}"));
    let spelled: Vec<_> = distribution.outcomes().iter().map(|(value, p)| format!("{value}:{p}")).collect();
    if let [only] = &spelled[..] { only.trim_end_matches(":1").to_owned() } else { spelled.join(" ") }
}

#[track_caller]
fn assert_outcomes(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        assert_eq!(outcomes(expression), *expected, "{expression}");
    }
}

#[track_caller]
fn assert_near(expression: &str, expected: f64) {
    let found = Distribution::of(expression).unwrap().outcomes()[0].0.to_f64().unwrap();
    assert!((found - expected).abs() <= 1e-10 * expected.abs(), "{expression} is {found}, not {expected}");
}

#[track_caller]
fn error(expression: &str) -> String {
    Distribution::of(expression).expect_err(expression).to_string()
}

#[test]
fn pools_and_decks_are_sorted_hands() {
    assert_outcomes(&[
        ("pool(2, d4)[0]", "1:7/16 2:5/16 3:3/16 4:1/16"),
        ("p(len(unique(pool(5, d6))) == 1)", "1/1296"),
        ("pool(2, one_in(2) ? true : -1) == [true, -1]", "false:1/2 true:1/2"),
        ("len(pool(0, 1 / 0))", "0"),
        ("p(\"ace\" in deal(5, 4 => \"ace\", 48 => \"other\"))", "18472/54145"),
        ("deal(2, 1 => 7, 1 => 7, 0 => 1) == [7, 7]", "true"),
        ("sum(deal(1, d2 => 1, 1 => 0))", "0:5/12 1:7/12"),
    ]);
}

#[test]
fn a_hand_that_cannot_be_listed_says_what_to_do() {
    insta::assert_snapshot!([error("len(deal(3, 2 => 1))"), error("pool(1000, d1000)[0]")].join("\n"));
    assert_has(&error("len(pool(1000000000, d6))"), "limit of 100000 items");
    assert_has(&error("len(deal(1, -1 => 1))"), "0 or more");
}

#[test]
fn reals_are_exact() {
    assert_outcomes(&[
        ("p(uniform(0, 1) < uniform(0, 2))", "3/4"),
        ("p(repeat(4, uniform(0, 1)) < 1)", "1/24"),
        ("p(sum(uniform(0, n) for n in 1..3) < 1)", "1/36"),
        ("p(uniform(0, 1) * 0.7f >= 0.1f)", "6/7"),
        ("p(uniform(0, d2) < 1)", "3/4"),
        ("p(clamp(uniform(0, 10), 2, 5) == 5)", "1/2"),
        ("uniform(0, 1) <= 1 && uniform(0, 1) != 0.5 && uniform(0, 1) != \"half\"", "true"),
        ("round(min(uniform(-1, 0), -0.5))", "-1"),
        ("ceil(max(uniform(-1, 1), 0))", "0:1/2 1:1/2"),
        ("int(-uniform(0, 2)) / 2", "0"),
        ("variance(uniform(0, 6) - d2)", "13/4"),
        ("mean(one_in(2) ? uniform(0, 1) : 0.1)", "3/10"),
        ("lowest(ratio(uniform(1, 2), -4))", "-1/2"),
        ("uniform(2, 2)", "2"),
        // A branch keeps its own type, so half of the int 7 is 3.
        ("highest((one_in(2) ? uniform(0, 1) : 7) / 2)", "3"),
    ]);
}

#[test]
fn what_a_real_does_not_take_is_named() {
    let shown = ["uniform(0, 1)", "uniform(2, 1) < 1", "uniform(0, 1) * uniform(0, 1) < 1"].map(error);
    insta::assert_snapshot!(shown.join("\n"));
    for (expression, name) in [
        ("sqrt(uniform(0, 1))", "`sqrt`"),
        ("1 / uniform(1, 2)", "`/`"),
        ("uniform(0, 9) % 2", "`%`"),
        ("keep_highest(1, 2, uniform(0, 1))", "`keep_highest`"),
        ("chance(uniform(0, 1))", "`chance`"),
        ("median(uniform(0, 1))", "`median`"),
        ("uniform(0, 1) ? 1 : 2", "a condition"),
    ] {
        assert_has(error(expression).lines().next().unwrap(), name);
    }
}

#[test]
fn long_grinds_stay_exact() {
    assert_outcomes(&[
        ("median(tries(one_in(512), 3, 6000))", "1369"),
        ("sum(p(best(n, one_in(512))) > 50% for n in 1..3000)", "2646"),
        ("p(worst(2000, one_in(3))) == pow(ratio(1, 3), 2000)", "true"),
        ("mean(repeat(500, one_in(100) ? 40000 : between(0, 200)))", "249500"),
        ("mean(sum(one_in(4) ? d100 * 100 + d2 : 0 for kill in 1..2000))", "2525750"),
        ("variance(2 * repeat(1000000, d6) - repeat(1000000, d2))", "35750000/3"),
        ("mean(repeat(1000 * d2, d1000))", "750750"),
        ("highest(repeat(1000000, d6) + 1)", "6000001"),
        ("p(repeat(9000, d2) <= 9001) == 9001 * pow(ratio(1, 2), 9000)", "true"),
    ]);
    assert_has(&error("mean(repeat(1000000000000000000, d100))"), "overflows");
}

#[test]
fn a_long_sum_lists_as_a_short_one_does() {
    let listed = |sum: &str| outcomes(&format!("({sum}) % 7"));
    assert_eq!(listed("3 - repeat(300, d10) * 2 + repeat(300, d10)"), listed("3 - 300d10 * 2 + 300d10"));
    assert_eq!(listed("one_in(3) ? repeat(300, d10) : d2"), listed("one_in(3) ? 300d10 : d2"));
    assert_eq!(outcomes("min(repeat(300, d10), 303)"), outcomes("min(300d10, 303)"));
}

#[test]
fn approx_answers_what_is_too_long() {
    assert_has(&error("p(best(1000000, one_in(5000)))"), "approx");
    assert_near("p(approx(best(1000000, one_in(1000000))))", -f64::exp_m1(1e6 * f64::ln_1p(-1e-6)));
    assert_near("p(worst(1000000000000, approx(rand(1000000000000) > 0)))", f64::exp(-1.0));
    assert_near("approx(p(repeat(10000000, one_in(1000000)) < 5))", 0.029_252_631_327_06);
    assert_near("approx(p(keep_highest(2, 100000, one_in(50000)) == 2))", 0.593_996_857_022_89);
    assert_near("approx(mean(repeat(100000, one_in(4) ? 0.1 : 0)))", 2500.0);
    assert_outcomes(&[
        ("approx(median(tries(one_in(5000), 3, 20000)))", "13370"),
        ("approx(mean(explode(d6, 300)))", "21/5"),
        ("approx(mean_tries(d6, 5000))", "30010/21"),
    ]);
}

#[test]
fn rounding_drops_no_outcome_and_breaks_no_tie() {
    assert_eq!(Distribution::of("approx(repeat(2000, one_in(5000)))").unwrap().outcomes().len(), 2001);
    assert_has(&error("approx(6 / (repeat(1000, one_in(500)) - 1000))"), "division by zero");
    assert_outcomes(&[
        ("approx(p(best(1000000, one_in(2))) < 1)", "true"),
        ("approx(median(repeat(2001, one_in(2))))", "1000"),
        ("approx(floor(mean(repeat(3000, one_in(3)) / 1)))", "1000"),
        ("approx(mean(repeat(3001, 2 * d2 - 3) / 1))", "0"),
    ]);
}

#[test]
fn what_magnifies_a_tiny_chance_gets_more_digits() {
    assert_near("approx(mean(pow(2, repeat(1000, one_in(100)))))", 1.01f64.powi(1000));
    assert_near("approx(p(worst(400, one_in(2))) / p(worst(401, one_in(2))))", 2.0);
    assert_near("approx(log2(p(worst(1000, one_in(2)))))", -1000.0);
    assert_outcomes(&[("approx(p(worst(1000000, one_in(2))) > 0)", "true")]);
    // The weights of 498, 499 and 500 are C(500, 2) * 99^2, 500 * 99 and 1.
    let weights = 124_750.0 * 9801.0 + 49_500.0 + 1.0;
    assert_near("approx(p(given(x = repeat(500, one_in(100)), x >= 498) == 499))", 49_500.0 / weights);
}

#[test]
fn eval_says_what_is_approximate() {
    let wiki =
        TestWiki::with(&[("content/pets.md", "```formula\ndef pet(n) = n > 1 ? approx(d4 == 1) : d4 == 1\n```\n")]);
    let json = |expression| wiki.run(&["eval", "--json", expression]).succeeds().stdout;
    insta::assert_snapshot!(["pet(1)", "pet(2)", "p(pet(2)) * 100", "approx(best(100000, one_in(2)))"].map(json).concat(), @r#"
    {"outcomes":[{"value":"false","p":"3/4"},{"value":"true","p":"1/4"}]}
    {"outcomes":[{"value":"false","p":"0.75"},{"value":"true","p":"0.25"}],"approximate":true}
    {"outcomes":[{"value":"25","p":"1"}],"approximate":true}
    {"outcomes":[{"value":"false","p":"1e-60"},{"value":"true","p":"0.9999999999999999"}],"approximate":true}
    "#);
    wiki.run(&["eval", "approx(best(100000, one_in(2)))"]).succeeds().stdout_has(">99.99%");
}

#[test]
fn an_exact_result_on_a_page_is_not_taken_from_an_approximate_one() {
    let page = "```formula\ndef misses() = p(worst(400, d2 == 1) || worst(400, d3 == 1))\n```\n\n\
        Rounded `= approx(misses()) > 0`, exact `= misses() == 1 - (1 - pow(50%, 400)) * (1 - pow(ratio(1, 3), 400))`, \
        and `= p(d6 == 1) as fraction`.";
    let wiki = TestWiki::with(&[("content/index.md", page)]);
    let html = wiki.build().read("site/index.html");
    assert_has(&html, "1/6");
    assert_lacks(&html, ">0%<");
}

#[test]
fn no_two_outcomes_read_the_same() {
    assert_eq!(outcomes("pick(1 => 0.1f, 1 => 0.1)"), "0.1:1/2 0.10000000149011612:1/2");
    assert_eq!(outcomes("pick(1 => 0.1f, 1 => 0.2)"), "0.1:1/2 0.2:1/2");
    TestWiki::new().run(&["eval", "pick(1 => 1, 1 => \"1\")"]).succeeds().stdout_has("\"1\"");
}

#[test]
fn eval_knows_traps_versions_and_a_wikis_own_names() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "[games.rogue]\nversions = [\"1\", \"2\"]\n"),
        ("content/index.md", "```formula\ndef sign(x) = \"moon\"\n```\n"),
        ("content/rogue/rules.md", "```formula\ndef era() = since(\"2\") ? \"new\" : \"old\"\n```\n"),
    ]);
    wiki.run(&["eval", "1/512"]).fails().stderr_has("drops the remainder");
    wiki.run(&["eval", "sign(1)"]).succeeds().stdout_has("moon");
    wiki.run(&["eval", "rogue.era()"]).succeeds().stdout_has("new");
    wiki.run(&["eval", "rogue.era()", "--in-version", "1"]).succeeds().stdout_has("old");
    wiki.run(&["eval", "rogue.era()", "--in-version", "3"]).fails().stderr_has("the versions are 1, 2");
}
