//! Endless counts and real numbers, against closed forms and against the same question put to lists of outcomes.

use super::evaluate;

const RULES: &str = "
    def flips() = tries(one_in(2), 1)
    def climb() = steps(s = rand(3), s == 2, one_in(3) ? s + 1 : 0)
    def tier(r) = floor(r * 3)
    def chained(n) = n == 0 ? 0 : chained(n - 1) + flips() + 1
    def nested(n) = n == 0 ? 0 : (one_in(2) ? nested(n - 1) : 0) + flips()";

/// Each is from 0 up.
const COUNTS: [&str; 8] = [
    "flips()",
    "climb()",
    "(3 * tries(rand(3), 2) + 1)",
    "(ratio(flips(), 2) + d2)",
    "(one_in(3) ? 2 * flips() : 2 * rand(3))",
    "max(flips(), 3)",
    "(2 * (flips() + climb()))",
    "repeat(rand(3), flips())",
];

#[track_caller]
fn value(expression: &str) -> String {
    evaluate(RULES, expression).unwrap_or_else(|error| panic!("{expression}: {error:?}"))
}

#[test]
fn a_sum_of_counts_begins_as_the_sum_of_their_lists_does() {
    for (at, a) in COUNTS.iter().enumerate() {
        for b in &COUNTS[at..] {
            let listed = format!("min({a}, 9) + min({b}, 9)");
            assert_eq!(value(&format!("min({a} + {b}, 9)")), value(&format!("min({listed}, 9)")), "{a} + {b}");
            assert_eq!(value(&format!("max(0, 9 - {a} - {b})")), value(&format!("max(0, 9 - ({listed}))")));
        }
        assert_eq!(value(&format!("min(repeat(3, {a}), 9)")), value(&format!("min(repeat(3, min({a}, 9)), 9)")));
        for test in ["< 1", "<= 1", "== 1", "!= 1", ">= 1", "> 1", "in [-2, 3]"] {
            assert_eq!(value(&format!("4 - {a} {test}")), value(&format!("4 - min({a}, 9) {test}")), "{a} {test}");
        }
    }
}

/// What lies beyond a number is solved on the sum's chain, while the whole comes from its terms.
#[test]
fn the_moments_of_a_sum_are_those_of_its_chain() {
    for count in COUNTS {
        let sum = format!("(repeat(2, {count}) + climb())");
        assert_eq!(value(&format!("mean(max({sum}, 7)) + mean(min({sum}, 7)) - 7")), value(&format!("mean({sum})")));
        let square = |of: &str| format!("(variance({of}) + pow(mean({of}), 2))");
        let [high, low] = ["max", "min"].map(|bound| square(&format!("{bound}({sum}, 7)")));
        assert_eq!(value(&format!("{high} + {low} - 49")), value(&square(&sum)), "{sum}");
    }
}

#[test]
fn closed_forms() {
    for (expression, expected) in [
        // The coupon collector, and the negative binomial.
        ("mean(sum(tries(chance(ratio(i, 6)), 1) for i in 1..6))", "147/10"),
        ("mean(sum(tries(chance(ratio(i, 300)), 1) for i in 1..300)) == sum(ratio(300, i) for i in 1..300)", "true"),
        ("p(sum(tries(chance(ratio(i, 6)), 1) for i in 1..6) == 6)", "5/324"),
        ("p(repeat(3, tries(one_in(50), 1)) <= 400) == p(tries(one_in(50), 3) <= 400)", "true"),
        ("median(repeat(3, tries(one_in(512), 1)))", "1369"),
        ("variance(repeat(1000000, tries(one_in(4), 1)))", "12000000"),
        ("mean(chained(200))", "600"),
        ("chained(3) == 7", "false:13/16 true:3/16"),
        ("mean(nested(3))", "7/2"),
        ("mean(sum(flips() for i in 1..40 if one_in(2)))", "40"),
        ("variance(flips() - 2 * flips())", "10"),
        ("mean(0.5 * flips() + flips())", "3"),
        ("highest(100 - 5 * flips())", "95"),
        ("mean(-flips()) + 0 * flips()", "-2"),
        ("clamp(flips(), 2, 3)", "2:3/4 3:1/4"),
        ("clamp(4 - flips(), 1, 2)", "1:1/4 2:3/4"),
        ("mean(max(flips(), 2.5))", "2.875"),
        // One outcome of a name serves all its reads.
        ("let n = flips(); clamp(n, 1, 2) + (max(n, 2) <= 3)", "2:5/8 3:3/8"),
        ("let n = flips() + flips(); (n > 2) + (n > 3)", "0:1/4 1:1/4 2:1/2"),
        ("mean(let n = flips(); n > 1 ? n + flips() : 0)", "5/2"),
        ("let n = flips(); (3 - n > 0) + (abs(n - 2) == 1)", "0:1/8 1:3/8 2:1/2"),
        ("let n = flips(); sum((one_in(2) ? n : 3) == 3 for i in 1..2)", "0:7/32 1:7/16 2:11/32"),
        ("let n = flips(); repeat(2, pick(1 => n, 0 => 9, 1 => 3) == 3)", "0:7/32 1:7/16 2:11/32"),
        ("let n = flips(); (n + d2 > 3) + (n + d2 > 3)", "0:9/16 1:1/8 2:5/16"),
        ("let r = uniform(0, 1); repeat(2, floor(r * d2))", "0:5/8 1:1/4 2:1/8"),
        ("let r = uniform(0, 1); tier(r) - tier(r)", "0"),
        ("let r = uniform(0, 1); tier(r) + tier(1 - r)", "2"),
        ("let r = uniform(0, 1); floor(r * 2) == 0 ? 0 : 6 / floor(r * 2)", "0:1/2 6:1/2"),
        ("let r = uniform(0, 1); p(d2 > floor(r * 2))", "1/2:1/2 1:1/2"),
        ("let r = uniform(-2, 2); int(r) - round_even(-r)", "-3:1/8 -2:1/8 -1:1/8 0:1/4 1:1/8 2:1/8 3:1/8"),
        ("let r = uniform(-1, 3); (abs(r) < 0.5) + (abs(r) < 2)", "0:1/4 1:1/2 2:1/4"),
        ("mean(let r = uniform(0, 1); floor(r * 2) + r)", "1"),
        ("mean(let r = uniform(0, 1); floor(r * 20000) * floor(r * 2))", "29999/4"),
        // The highest of n lies at n / (n + 1).
        ("mean(best(40, uniform(0, 1)))", "40/41"),
        ("variance(worst(2, uniform(0, 1)))", "1/18"),
        ("p(max(uniform(0, 2), uniform(1, 3)) < 1.5)", "3/16"),
        ("p(best(2, uniform(0, 1) + uniform(0, 1)) < 0.5)", "1/64"),
        ("p(min(min(uniform(0, 2), 1), min(uniform(0, 4), 1)) == 1)", "3/8"),
        ("p(best(2, one_in(2) ? uniform(0, 4) : 1) <= 1)", "25/64"),
        ("mean(abs(uniform(0, 1) - uniform(0, 1)))", "1/3"),
        ("round_even(max(uniform(0, 3), 2.5))", "2:5/6 3:1/6"),
    ] {
        assert_eq!(value(expression), expected, "{expression}");
    }
}

#[test]
fn what_has_no_exact_answer_says_why() {
    for (expression, said) in [
        ("mean(let n = flips(); n + n)", "combined with itself"),
        ("mean(let n = flips(); repeat(2, n))", "combined with itself"),
        ("let n = flips(); repeat(2, (one_in(2) ? n : n + flips()) == 3)", "combined with itself"),
        ("let r = uniform(0, 1); max(r, r / 2) < 0.5", "combined with itself"),
        ("let r = uniform(0, 1); best(2, r) < 0.5", "combined with itself"),
        ("let r = uniform(0, 1); floor(r * 4) + 1 / floor(r * 2)", "division by zero"),
        ("flips() - flips() < -5", "a difference of endless counts has only"),
        ("0.1 * flips() + flips() < 5", "with a float in it"),
        ("flips() < flips()", "no highest outcome and another"),
        ("median(9 - flips())", "no lowest one"),
        ("flips() / 2 + flips() < 5", "dropped its remainders"),
        ("((one_in(2) ? flips() : ratio(1, 2)) + flips()) / 2 < 2", "some outcomes of this sum"),
        ("clamp(flips(), 3, 2)", "above the high end"),
        ("mean(nested(200))", "limit of 128 sums"),
        ("repeat(1000000, flips()) < 2000000", "limit"),
    ] {
        let error = evaluate(RULES, expression).expect_err(expression);
        assert!(error.message.contains(said), "{expression}: {}", error.message);
    }
}
