//! Results with no list of exact chances: endless counts, real numbers and approximate chances.

use super::distributions::notes;
use super::*;

#[test]
fn each_kind_has_its_own_words() {
    for (text, shown) in [
        ("tries(one_in(6), 3)", "3 or more"),
        ("160 * tries(one_in(6), 1) as signed", "+160 or more"),
        ("tries(one_in(6), 3) as mean", "18"),
        ("uniform(1, 2.5)", "1–2.5"),
        ("uniform(0, 0.5) + uniform(0, 0.25) as percent", "0%–75%"),
        ("approx(best(100, one_in(2)))", ">99.99%"),
        ("approx(best(14, one_in(2))) as percent(3)", "99.994%"),
        ("approx(best(100, one_in(2))) as odds", "more than 1 in 1.0001"),
        ("approx(worst(10, one_in(10)))", "0.00000001%"),
        ("approx(worst(400, one_in(10)))", "<1e−58%"),
        ("approx(d6 <= 6)", "100%"),
        ("approx(d6 > 6)", "0%"),
    ] {
        assert_eq!(inline(text), shown, "{text}");
    }
}

#[test]
fn what_is_not_known_is_not_shown() {
    for (kind, text, message) in [
        (Kind::Inline, "approx(one_in(3)) as fraction", "has no fraction"),
        (Kind::Inline, "p(approx(one_in(3))) as decimal(20)", "decimal places"),
        (Kind::Table, "distribution: approx(d3) as fraction", "has no fraction"),
        (Kind::Inline, "tries(one_in(6), 1) as odds", "takes a chance"),
        (Kind::Claim, "says: So.\nvalue: approx(one_in(3))\nstated: 1/3", "is approximate"),
        (Kind::Claim, "says: So.\nvalue: tries(one_in(6), 1)\nstated: 6", "is random"),
    ] {
        assert!(errors(kind, text)[0].message.contains(message), "{text}");
    }
}

#[test]
fn a_claim_may_state_an_endless_count() {
    for (stated, holds) in [("3 or more", true), ("3+", true), ("2 or more", false), ("3-18", false), ("18-18", false)]
    {
        let text = format!("says: So.\nvalue: tries(one_in(6), 3)\nstated: {stated}");
        assert_eq!(run(Kind::Claim, &text).is_ok(), holds, "{stated}");
    }
}

#[test]
fn an_endless_count_is_listed_to_its_last_thousandth_and_says_that_it_goes_on() {
    let text = "distribution: tries(one_in(2), 1) as fraction\nat_least: tries(one_in(2), 1) as fraction";
    assert_eq!(table(text).last().unwrap(), "10 | 1/1024 | 1/512");
    assert_eq!(
        notes("distribution: tries(one_in(2), 1)"),
        ["It goes on without end: the chance of more than 10 is 0.0977%."]
    );
}

#[test]
fn an_endless_count_fills_every_row_and_bin_that_is_shown() {
    let coin = "distribution: tries(one_in(2), 1) as fraction";
    assert_eq!(table(&format!("{coin}\ndistribution: d12")).last().unwrap(), "12 | 1/4096 | 8.33%");
    assert_eq!(table(&format!("bin: 4\n{coin}")), ["0–3 | 7/8", "4–7 | 15/128", "8–11 | 15/2048"]);
    assert_eq!(table(&format!("x: 19..20\n{coin}")), ["19 | 1/524288", "20 | 1/1048576"]);
    assert_eq!(notes(&format!("x: 1..2\n{coin}")), ["The chance of an outcome outside 1–2 is 25%."]);
}

#[test]
fn lines_and_calculators_take_them_all() {
    assert_eq!(
        table("x: n = 1..2\ny: tries(one_in(2), n)\ny: uniform(0, n)"),
        ["1 | 1 or more | 0–1", "2 | 2 or more | 0–2"]
    );
    let text = "input: n = 1..3\nx: n\ny: tries(one_in(2), n)\ny: uniform(0, n)";
    let (Some(Computed::Calculator(calculator)), warnings) = evaluate(Kind::Calculator, text) else { unreachable!() };
    assert_eq!(warnings, []);
    assert_eq!(calculator.results.iter().map(|result| result.spread.is_some()).collect::<Vec<_>>(), [true, false]);
    let Body::Lines { series, .. } = calculator.curve.unwrap().body else { unreachable!() };
    assert_eq!([series[0].at(2).number(), series[1].at(2).number()], [Some(6.0), Some(1.5)]);
}
