//! Calculators: bounds that move, the curve, the bars beside a result, and the trial of their corners.

use super::*;
use crate::diagnostic::Severity;
use crate::distribution::Budget;

fn calculator(text: &str) -> Box<Calculator> {
    let Computed::Calculator(calculator) = run(Kind::Calculator, text).unwrap() else { unreachable!() };
    calculator
}

/// The setting in each warning.
fn failing(text: &str) -> Vec<String> {
    let (computed, warnings) = evaluate(Kind::Calculator, text);
    assert!(computed.is_some(), "{warnings:?}");
    warnings.iter().filter_map(|warning| warning.notes.iter().find(|note| note.starts_with("with "))).cloned().collect()
}

#[test]
fn an_input_without_a_label_is_named_in_words() {
    let inputs = calculator("input: max_hp = 1..2\ninput: hitChance = 1..2\ninput: baseDV = bool\ny: 1").inputs;
    assert_eq!(inputs.iter().map(|input| &input.label).collect::<Vec<_>>(), ["Max hp", "Hit chance", "Base DV"]);
}

#[test]
fn a_bound_reads_earlier_inputs_and_a_curve_holds_later_ones_within_it() {
    let text = "input: level = 1..3 at 3\nlet: most = 10 * level\ninput: hp = 1..most at most - 5\nlet: lost = most - hp\n\
                x: level\ny: lost\ny: \"words\"";
    let calculator = calculator(text);
    assert_eq!(calculator.inputs.iter().map(|input| input.is_dependent).collect::<Vec<_>>(), [false, true]);
    assert_eq!(rows(&calculator.curve.unwrap()), ["1–2 | 0", "3 | 5"]);
}

#[test]
fn a_curve_has_both_ends_few_points_and_a_gap_where_it_fails() {
    let curve = calculator("input: n = -500..499 at 1\nx: n\ny: ratio(1000, n)").curve.unwrap();
    let rows = rows(&curve);
    assert_eq!(rows.len(), 101);
    assert_eq!([&rows[0], &rows[50], &rows[100]], ["−500 | −2", "0 | –", "499 | 2"]);
}

#[test]
fn a_random_result_has_at_most_120_bars() {
    let results = calculator("input: n = 1..2\ny: rand(1000) as signed\ny: d2 == 1\ny: 7").results;
    let bars = rows(results[0].spread.as_ref().unwrap());
    assert_eq!((bars.len(), &*bars[0]), (100, "0–9 | 1%"));
    assert!(results[1].spread.is_none() && results[2].spread.is_none());
}

#[test]
fn a_failure_within_reach_is_found_at_an_end_at_zero_at_a_corner_or_in_a_list() {
    assert_eq!(failing("input: n = 1..9 at 5\ny: 7 / (9 - n)"), ["with n = 9"]);
    assert_eq!(failing("input: n = -5..5 at 1\ny: 7 / n"), ["with n = 0"]);
    assert_eq!(failing("input: a = 1..9 at 5\ninput: b = 1..9 at 5\ny: 7 / (a - b - 8)"), ["with a = 9, b = 1"]);
    assert_eq!(failing("input: w = weapons\ny: 7 / (weapons[w].weight - 450)"), ["with w = \"Axe\""]);
    assert_eq!(failing("input: a = 1..9\ninput: b = a..5\ny: b"), ["with a = 9"]);
    assert_eq!(failing("input: a = 1..9\ninput: b = 1..a\ny: 7 / (a - b + 1)"), [""; 0]);
}

#[test]
fn among_many_inputs_every_pair_meets_at_its_corners() {
    let inputs: String = (0..12).map(|place| format!("input: n{place} = 1..9 at 5\n")).collect();
    for (a, b) in [(0, 8), (11, 1), (9, 10)] {
        assert_eq!(failing(&format!("{inputs}y: 7 / (n{a} - n{b} - 8)")).len(), 1);
    }
}

#[test]
fn a_check_that_stops_has_tried_the_choices_of_every_list() {
    let list = |name| format!("input: {name} = [i for i in 1..300]\n");
    let ranges: String = (0..8).map(|place| format!("input: n{place} = 1..9 at 5\n")).collect();
    assert_eq!(failing(&format!("{ranges}{}{}y: 7 / (b - 150)", list("a"), list("b"))).len(), 1);
}

#[test]
fn a_check_that_stops_early_leaves_a_note_and_one_that_passes_nothing() {
    let told = |choices: u32| evaluate(Kind::Calculator, &format!("input: n = [i for i in 1..{choices}]\ny: n")).1;
    assert_eq!(told(400), []);
    let [note] = &told(600)[..] else { panic!("one note") };
    assert!(note.severity == Severity::Note && note.message.contains("limit of 500 settings"), "{note:?}");
}

#[test]
fn a_check_on_a_page_with_little_budget_left_says_so() {
    let (program, found) = (Program::default(), &mut Vec::new());
    let scope = Scope { program: &program, game: "", variables: &[], thousands: None };
    let compiled = Compiled::new(Kind::Calculator, &Excerpt::new(FileId(0), 0, "input: n = 1..9\ny: n"), scope, found);
    compiled.unwrap().evaluate(&mut Evaluator::with_budget(&program, Budget::new(1_000_000)), &[], found);
    assert!(found[0].message.contains("stopped since its page"), "{found:?}");
}

#[test]
fn an_input_takes_its_domain_through_a_let_that_only_a_bound_reads() {
    let inputs = calculator("input: level\nlet: most = highest(hurts(level))\ninput: hp = 1..most\ny: hp").inputs;
    assert_eq!([inputs[0].domain.count(), inputs[1].domain.count()], [3, 4]);
}
