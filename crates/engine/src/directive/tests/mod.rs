//! Directives from their text to their results.

mod calculators;
mod distributions;
mod inexact;
mod messages;
mod selections;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span};
use crate::formula::{Cell, Evaluator, FormulaFile, Program, TableData, Value};
use crate::words::Words;

const FORMULAS: &str = r#"
def steals(favor: -1000..1000 = 0, by_player = true) =
  if !by_player then one_in(10) else favor >= 0 && rand(10 - favor / 200) == 0
def hurts(level: 1..3, style: ["melee", "ranged"] = "ranged") = dice(level, style == "melee" ? 6 : 4)
"#;

fn evaluate(kind: Kind, text: &str) -> (Option<Computed>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let block = FormulaFile::parse("game", vec![Excerpt::new(FileId(1), 0, FORMULAS)], &mut diagnostics);
    let rows = [("Whip", 75, true), ("Axe", 450, false), ("Spear", 120, true)];
    let weapons = TableData {
        name: "weapons".to_owned(),
        game: "game".to_owned(),
        span: Span::new(FileId(2), 0..0),
        columns: ["name", "weight", "one hand"].map(str::to_owned).to_vec(),
        rows: rows
            .map(|(name, weight, light)| {
                (Span::default(), [Value::label(name), Value::Int(weight), Value::Bool(light)].map(Cell::new).to_vec())
            })
            .to_vec(),
        ..TableData::default()
    };
    let program = Program::new(vec![block], vec![weapons], &mut diagnostics);
    assert_eq!(diagnostics, []);
    let evaluator = &mut Evaluator::new(&program);
    let scope = Scope { program: &program, game: "game", variables: &[], thousands: None };
    let compiled = Compiled::new(kind, &Excerpt::new(FileId(0), 0, text), scope, &mut diagnostics);
    (compiled.and_then(|compiled| compiled.evaluate(evaluator, &[], &mut diagnostics)), diagnostics)
}

fn run(kind: Kind, text: &str) -> Result<Computed, Vec<Diagnostic>> {
    let (computed, diagnostics) = evaluate(kind, text);
    computed.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)).ok_or(diagnostics)
}

fn inline(text: &str) -> String {
    run(Kind::Inline, text).unwrap().text(&Words::default())
}

fn table(text: &str) -> Vec<String> {
    let Computed::Table(figure) = run(Kind::Table, text).unwrap() else { unreachable!() };
    rows(&figure)
}

fn rows(figure: &Figure) -> Vec<String> {
    let grid = figure.grid(&Words::default());
    let cells = |cells: &[&Formatted]| cells.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join(" | ");
    grid.rows.iter().map(|row| format!("{} | {}", row.head, cells(&row.cells))).collect()
}

fn errors(kind: Kind, text: &str) -> Vec<Diagnostic> {
    run(kind, text).err().unwrap_or_else(|| panic!("no error in {text}"))
}

#[test]
fn values_show_by_their_kind_or_their_suffix() {
    for (text, formatted) in [
        ("= steals(1000)", "20%"),
        ("one_in(3)", "33.3%"),
        ("d6 > 6", "0%"),
        ("!one_in(3000)", "99.97%"),
        ("100.003%", "100.003%"),
        ("one_in(30000)", "0.00333%"),
        ("worst(40, one_in(10))", "1e−38%"),
        ("best(40, !one_in(10))", "<100%"),
        ("between(-3, 4)", "−3 to 4"),
        ("2d6", "2–12"),
        ("ratio(3704, 3)", "1235"),
        ("9.996", "10"),
        ("1.005", "1.01"),
        ("-0.75f", "−0.75"),
        ("pick(1 => 10%, 1 => 25%)", "10%–25%"),
        (r#"pick(1 => "evil", 3 => "good")"#, "evil 25%, good 75%"),
        (r#""known as mean""#, "known as mean"),
        ("one_in(5) as percent(2)", "20.00%"),
        ("!one_in(3000) as percent(0)", "99.97%"),
        ("one_in(30000) as percent(1)", "0.00333%"),
        ("-0.001 as decimal(2)", "0.00"),
        ("ratio(-5, 2) as decimal(0)", "−3"),
        ("40% as odds", "1 in 2.5"),
        ("99.99% as odds", "1 in 1.0001"),
        ("false as odds", "never"),
        ("2d6 == 7 as fraction", "1/6"),
        ("3d6 as mean // a comment", "10.5"),
        ("one_in(2) as range", "0–1"),
        ("d4 as signed", "+1 to +4"),
        ("-5% as signed", "−5%"),
        ("ratio(8, 25) as signed percent", "+32%"),
        ("ratio(3, 4) - 1 as signed percent", "−25%"),
        ("0 as signed percent", "+0%"),
        ("ratio(d4 - 2, 8) as signed percent(1)", "−12.5% to +25.0%"),
    ] {
        assert_eq!(inline(text), formatted, "{text}");
    }
}

#[test]
fn thousands_are_grouped_from_five_whole_digits() {
    for (text, separator, grouped) in [
        ("9999", ',', "9999"),
        ("−1234567.123456", ',', "−1,234,567.123456"),
        ("1 in 10000", '\'', "1 in 10'000"),
        ("9000–100000", ' ', "9000–100\u{a0}000"),
        ("1e−12345%", ',', "1e−12345%"),
    ] {
        assert_eq!(group_thousands(text.to_owned(), Some(separator)), grouped);
    }
}

#[test]
fn a_no_break_space_is_a_space() {
    let spaced = |text: &str| text.replace(' ', "\u{a0}");
    assert_eq!(inline(&spaced("= 2d6 == 7 as odds")), "1 in 6");
    assert_eq!(table(&spaced("title: A\n x \"N\" : n = 1..3 step 2\ny: n")), ["1 | 1", "3 | 3"]);
    for evidence in ["stated: 1 in 5", "stated: 20 %", "stated: 20 to 20%", "observed: 2 of 10"] {
        assert!(run(Kind::Claim, &spaced(&format!("says: So.\nvalue: one_in(5)\n{evidence}"))).is_ok(), "{evidence}");
    }
}

#[test]
fn a_key_starts_a_line_however_far_it_is_indented() {
    assert_eq!(table("x: n = 1..3\ny: n\n    limit: 2"), ["1 | 1", "2 | 2"]);
}

#[test]
fn a_line_is_read_by_the_grammar_of_formulas() {
    let kept = ["1 | 1 | 2", "2 | 2 | 4", "3 | 3 | 6"];
    for condition in ["any(n == k for n in [1, 2])", "let n = 2; k <= n", "sum(n = 1..2, n) > k", "{n = 2}.n >= k"] {
        assert_eq!(table(&format!("x: n = 1..3\nfor: k in 1..4\nwhere: {condition}\ny: n * k")), kept, "{condition}");
    }
    assert_eq!(table("for: n in 1..if true then 2 else 3 if n > 1\ny: n"), ["2 | 2"]);
    assert_eq!(table("x: n = 1..1\nlet: a = 1 / (n - 1)\ny: sum(a for a in [2, 3])"), ["1 | 5"]);
    assert!(run(Kind::Calculator, "input: at = 1..3 at 2\ninput: step = 1..at at at\ny: step").is_ok());
}

#[test]
fn a_keyword_is_a_name_only_after_a_dot() {
    for word in ["for", "in", "as"] {
        assert!(errors(Kind::Inline, &format!("let {word} = 1; 2"))[0].help.as_ref().unwrap().contains("keywords"));
        assert!(errors(Kind::Inline, &format!("weapons[\"Axe\"].{word}"))[0].message.contains("has no column"));
    }
}

#[test]
fn every_title_and_label_is_filled_in() {
    let text = "title: To {2 * 6}\nx \"{{{1}\": n = 1..1\ny \"At {\"}\"}\": n\ny \"A {{brace\": n > 0 ? \"}}\" : \"\"";
    assert_eq!(run(Kind::Table, text).unwrap().text(&Words::default()), "To 12\n{1 At } A {brace\n1 1 }}");
    assert!(errors(Kind::Infobox, "title: The set {a}\ny: 1")[0].notes[0].contains("`{{` shows a brace"));
}

#[test]
fn comments_are_in_no_label_and_not_in_the_text_for_the_browser() {
    let text = "// a\ntitle: See https://x\n  // b\n  too\ninput: n = 1..2 // c\ny: n + // d\n  1 // e";
    let Computed::Calculator(calculator) = run(Kind::Calculator, text).unwrap() else { unreachable!() };
    assert_eq!(calculator.form.text, "title: See https://x too\ninput: n = 1..2\ny: n +\n  1\n");
    assert_eq!(calculator.results[0].line.label, "n + 1");
}

#[test]
fn a_float_shows_without_its_f_and_a_hexadecimal_number_keeps_its_own() {
    assert_eq!(Formatted::cell("0.60f".to_owned(), Value::Float(0.6)).text, "0.60");
    assert_eq!(Formatted::cell("0xff".to_owned(), Value::Double(255.0)).text, "0xff");
}

#[test]
fn only_neighbouring_ints_make_a_stair() {
    for (x, stairs) in
        [("0..21 step 10", vec![3]), ("0..2", vec![1, 2]), ("0.0..2.0 step 1", vec![]), ("[1, 2]", vec![])]
    {
        let Ok(Computed::Chart(chart)) = run(Kind::Chart, &format!("x: n = {x}\ny: n")) else { unreachable!() };
        let Body::Lines { x, .. } = &chart.body else { unreachable!() };
        assert_eq!((0..x.len()).filter(|&point| x.is_next_to_previous(point)).collect::<Vec<_>>(), stairs);
    }
}

#[test]
fn rows_merge_where_every_result_is_exactly_the_same() {
    assert_eq!(table("x: f = -200..399\ny: steals(f)"), ["−200 to −1 | 0%", "0–199 | 10%", "200–399 | 11.1%"]);
    assert_eq!(table("x: n = 1..4\ny: n / 4\ny: n / 3"), ["1–2 | 0 | 0", "3 | 0 | 1", "4 | 1 | 1"]);
    assert_eq!(table("x: n = 1..2\ny: ratio(1, 30000 + n)"), ["1 | 0.0000333", "2 | 0.0000333"]);
    assert_eq!(table("x: n = 1..2\ny: best(n, d6)"), ["1 | 1–6", "2 | 1–6"]);
    assert_eq!(table("x: n = 1..2\ny: best(n, d6) as range"), ["1–2 | 1–6"]);
    assert_eq!(table("x: n = 1..2\ny: n == 1 ? d2 : pick(1 => 1, 1 => 2)"), ["1–2 | 1–2"]);
}

#[test]
fn stairs_of_any_lengths_end_where_they_do_point_by_point() {
    for y in ["n / 7", "n * n / 900", "n / 9 + n / 31", "min(n, 60) / 8", "(n > 20) + (n > 30) + (n > 39) + (n > 95)"] {
        // An int that meets a double is evaluated at every point.
        let slowly = table(&format!("x: n = -50..99\ny: {y} + int(n * 0.0)"));
        assert_eq!(table(&format!("x: n = -50..99\ny: {y}")), slowly, "{y}");
    }
}

#[test]
fn rows_do_not_merge_over_values_that_were_not_computed() {
    assert_eq!(table("x: n = 0..20 step 10\ny: n % 10"), ["0 | 0", "10 | 0", "20 | 0"]);
    assert_eq!(table("x: n = 0..1 step 1\ny: 7").len(), 2);
    assert_eq!(table("x: n = 0.0..2.0\ny: 7").len(), 21);
    assert_eq!(table("x: a = 1..1\nrows: b = 0..4 step 2\nheat: b % 2").len(), 3);
}

#[test]
fn rows_do_not_merge_across_labels_or_gaps() {
    assert_eq!(table("x: w = weapons\ny: 1"), ["Whip | 1", "Axe | 1", "Spear | 1"]);
    assert_eq!(table("x: n = 1..5\nwhere: n != 3\ny: 1"), ["1–2 | 1", "4–5 | 1"]);
}

#[test]
fn an_axis_takes_its_domain_from_the_parameter_and_is_spelled_in_full() {
    assert_eq!(table("x: n\ny: hurts(n)"), ["1 | 1–4", "2 | 2–8", "3 | 3–12"]);
    assert_eq!(table("x: n = 100.25..100.5 step 0.25\ny: n * 4"), ["100.25 | 401", "100.5 | 402"]);
}

#[test]
fn where_and_sort_apply_to_axes_and_data() {
    let by_weight = "x: w = weapons\nwhere: w != \"Spear\"\nsort: -weapons[w].weight\ny: weapons[w].weight";
    assert_eq!(table(by_weight), ["Axe | 450", "Whip | 75"]);
    assert_eq!(table("data: weapons\nwhere: one_hand\nsort: name"), ["Spear | 120 | Yes", "Whip | 75 | Yes"]);
}

#[test]
fn distributions_share_their_outcomes() {
    assert_eq!(table("distribution: d2\nat_least: 2 * d2"), ["1 | 50% | 100%", "2 | 50% | 100%", "4 | 0% | 50%"]);
}

#[test]
fn a_heat_map_runs_x_along_each_row() {
    assert_eq!(table("x: a = 1..2\nrows: b = 1..3\nheat: a + b / 2 * 10"), ["1 | 1 | 2", "2–3 | 11 | 12"]);
}

#[test]
fn a_value_goes_on_over_indented_lines_and_a_label_holds_anything() {
    let text = "title: One\n  two\n // no line\n y \"A \"b\": 1 +\n    2\n\ny \"c\\\": d\": 3";
    assert_eq!(run(Kind::Infobox, text).unwrap().text(&Words::default()), "One two\nA \"b 3\nc\": d 3");
}

#[test]
fn inputs_start_where_told_or_at_a_default_or_at_the_first_value() {
    let text = "input: level\ninput: style\ninput: f = 0..900 at 400\ny: hurts(level, style)\ny: steals(f)";
    let Computed::Calculator(calculator) = run(Kind::Calculator, text).unwrap() else { unreachable!() };
    let starts: Vec<String> = calculator.inputs.iter().map(|input| input.start.to_string()).collect();
    assert_eq!(starts, ["1", "ranged", "400"]);
    assert_eq!(calculator.results[1].formatted.text, "12.5%");
}

#[test]
fn a_claim_builds_only_with_the_right_verdict() {
    for (value, evidence, holds) in [
        ("!one_in(3)", "stated: 66.6%", true),
        ("!one_in(3)", "stated: 67%", true),
        ("!one_in(3)", "stated: 66.0%", false),
        ("!one_in(3)", "stated: 0.67", true),
        ("!one_in(3)", "stated: 2/3", true),
        ("one_in(5)", "stated: 1 in 5", true),
        ("one_in(5)", "stated: 1 in 4", false),
        ("one_in(120)", "stated: 0%", false),
        ("one_in(12000)", "stated: 0.0%", false),
        ("one_in(120)", "stated: 0", false),
        ("one_in(120)", "stated: 1%", true),
        ("!one_in(250)", "stated: 100%", false),
        ("!one_in(250)", "stated: 99%", true),
        ("chance(80%)", "stated: 1 in 1", false),
        ("pick(1 => 0.1%, 1 => 20%)", "stated: 0-20%", false),
        ("d6 > 6", "stated: 0%", true),
        ("d6 > 0", "stated: 100.0%", true),
        ("d6 > 0", "stated: 1 in 1", true),
        ("1.2", "stated: 1", true),
        ("-2.75", "stated: −2.7", true),
        ("0.7f", "stated: 0.70", true),
        ("5", "stated: +5", true),
        ("2d6 as mean", "stated: 7", true),
        ("between(5, 10)", "stated: 5–10", true),
        ("between(5, 9)", "stated: 5-10", false),
        ("between(-5, -3)", "stated: -5--3", true),
        ("pick(1 => 10%, 1 => 20%)", "stated: 10-20%", true),
        ("\"cane\"", "stated: \"cane\"", true),
        ("\"cane\"", "stated: Cane", false),
        ("1 < 2", "stated: true", true),
        ("one_in(5)", "observed: 11 of 92", true),
        ("one_in(5)", "observed: 6 of 92", false),
        ("false", "observed: 1 of 1000", false),
    ] {
        for (verdict, builds) in [("holds", holds), ("wrong", !holds)] {
            let text = format!("says: So.\nvalue: {value}\n{evidence}\nverdict: {verdict}");
            assert_eq!(run(Kind::Claim, &text).is_ok(), builds, "{text}");
        }
    }
}

#[test]
fn mistakes_are_named_at_their_place() {
    for (kind, text, message, place) in [
        (Kind::Inline, "= d6 as meen", "unknown suffix", "meen"),
        (Kind::Inline, "= d6 as odds", "takes a chance", "d6"),
        (Kind::Inline, "= 1 as decimal(99)", "from 0 to 30", "decimal(99)"),
        (Kind::Chart, "titel: A\ny: 1", "unknown key", "titel"),
        (Kind::Chart, "y: 1", "no `x` line", "y: 1"),
        (Kind::Chart, "x: n\ny: n", "has a domain", "n"),
        (Kind::Chart, "x: n\ny: steals(n)\ny: hurts(n)", "another in `hurts`", "n"),
        (Kind::Chart, "x: n = 0..100000\ny: n", "past the limit", "n = 0..100000"),
        (Kind::Chart, "x: n = 1..2\ny: \"a\"", "cannot draw", "\"a\""),
        (Kind::Chart, "x: n = 1..2\ny: n\nheat: n", "does not go with", "heat"),
        (Kind::Table, "x: n = 1..2\ny: n\nwhere: one_in(2)", "cannot be random", "one_in(2)"),
        (Kind::Table, "data: wepons", "unknown data table", "wepons"),
        (Kind::Calculator, "input: n = 1..3 at 7\ny: n", "of its domain", "7"),
        (Kind::Claim, "says: So.\nvalue: d6\nstated: 3", "is random", "3"),
        (Kind::Claim, "says: So.\nvalue: 3\nstated: three\nverdict: wrong", "not a figure", "three"),
        (Kind::Claim, "says: So.\nvalue: d6\nobserved: 1 of 2", "against a chance", "d6"),
    ] {
        let diagnostic = &errors(kind, text)[0];
        assert!(diagnostic.message.contains(message), "{text}: {}", diagnostic.message);
        assert_eq!(&text[diagnostic.span.start as usize..diagnostic.span.end as usize], place);
    }
}

#[test]
fn each_failing_line_names_its_input() {
    let diagnostics = errors(Kind::Chart, "x: favor = 0..3000\ny: steals(favor)\ny: 9 / (favor - 7)");
    assert_eq!(diagnostics.len(), 2);
    assert!(diagnostics[0].notes.contains(&"with favor = 2000".to_owned()));
    assert!(diagnostics[1].notes.contains(&"with favor = 7".to_owned()));
}

fn pieces(list: &'static str) -> impl Strategy<Value = &'static str> {
    proptest::sample::select(list.split('|').collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_block_gives_a_result_or_an_error_inside_its_text(lines in proptest::collection::vec(
        (
            pieces("for: n in |let: n = |bin: |limit: |log: |at_most: |y \"{n\": |x: |y: |y \"é\": |rows: |heat: |input: |at_least: |data: |sort: |says: |value: |stated: |observed: |  |y \"|\u{a0}"),
            proptest::collection::vec(pieces("n|n = 1..3|d6|weapons| as | at |mean|-|−|1|.|%| of |\"|é|(|//|hurts(n)|..|{| if |link|list"), 0..4),
        ),
        0..5,
    )) {
        let text: String = lines.iter().map(|(key, value)| format!("{key}{}\n", value.concat())).collect();
        for kind in [Kind::Inline, Kind::Table, Kind::Chart, Kind::Infobox, Kind::Calculator, Kind::Claim] {
            let Err(diagnostics) = run(kind, &text) else { continue };
            prop_assert!(diagnostics.iter().any(Diagnostic::is_error));
            for span in diagnostics.iter().map(|diagnostic| diagnostic.span).filter(|span| span.file == FileId(0)) {
                prop_assert!(text.get(span.start as usize..span.end as usize).is_some());
            }
        }
    }
}
