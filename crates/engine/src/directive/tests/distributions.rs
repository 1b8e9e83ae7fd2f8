//! `at_most`, bins and windows.

use super::*;

pub(super) fn notes(text: &str) -> Vec<String> {
    let Computed::Table(figure) = run(Kind::Table, text).unwrap() else { unreachable!() };
    figure.notes.into_iter().map(|note| note.text).collect()
}

#[test]
fn at_most_counts_from_below() {
    assert_eq!(table("at_most: d2\nat_most: 2 * d2"), ["1 | 50% | 0%", "2 | 100% | 50%", "4 | 100% | 100%"]);
}

#[test]
fn bins_start_at_multiples_of_their_size() {
    assert_eq!(table("bin: 10\ndistribution: between(-5, 14)"), ["−10 to −1 | 25%", "0–9 | 50%", "10–19 | 25%"]);
    assert_eq!(table("bin: 2\nat_least: d4\nat_most: d4"), ["0–1 | 100% | 25%", "2–3 | 75% | 75%", "4–5 | 25% | 100%"]);
    assert_eq!(table("bin: 0.3\ndistribution: pick(1 => 0.3, 1 => 0.5, 2 => 0.6)")[0], "0.3 to under 0.6 | 50%");
    assert_eq!(table("bin: 1\ndistribution: d2"), ["1 | 50%", "2 | 50%"]);
}

#[test]
fn a_window_keeps_true_chances_and_says_what_lies_outside() {
    let text = "x: 3..4\ndistribution \"Low\": d4\nat_least: d10\nat_most: d10";
    assert_eq!(table(text), ["3 | 25% | 80% | 30%", "4 | 25% | 70% | 40%"]);
    assert_eq!(notes(text), ["The chance of an outcome outside 3–4 is 50% for Low, 80% for d10."]);
    assert_eq!(table("x: 5..20\nbin: 10\ndistribution: d100"), ["5–9 | 5%", "10–19 | 10%", "20 | 1%"]);
    assert_eq!(table("x: 50..60\ndistribution: d6\nat_most: d6"), ["50 | 0% | 100%"]);
}

#[test]
fn bins_and_windows_make_room_for_more_outcomes_than_a_figure_has_rows() {
    assert_eq!(table("bin: 100000\ndistribution: rand(200000)"), ["0–99999 | 50%", "100000–199999 | 50%"]);
    assert_eq!(table("x: 7..7\ndistribution: rand(200000) as odds"), ["7 | 1 in 200000"]);
}

#[test]
fn two_outcomes_never_read_the_same() {
    assert_eq!(table("distribution: 0.1\ndistribution: 0.1f"), ["0.1 | 100% | 0%", "0.10000000149011612 | 0% | 100%"]);
}
