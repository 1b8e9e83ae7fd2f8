//! What charts draw. A plot is 10,000 units square, with y downwards.

use crate::support::{TestWiki, assert_has, assert_lacks};

fn chart(lines: &str) -> String {
    let page = format!("```chart\n{lines}\n```\n");
    let wiki = TestWiki::with(&[("content/page.md", &page), ("content/gaps.csv", "n,size\n1,10\n2,\n3,30\n4,40\n")]);
    wiki.build().read("site/page.html")
}

/// The data of each path of one class in the plots, which leaves out the legends.
fn paths<'a>(html: &'a str, class: &str) -> Vec<&'a str> {
    let plots = html.split("class=\"chart-plot\"").skip(1).filter_map(|plot| plot.split("</div>").next());
    let paths = plots.flat_map(|plot| plot.split("<path class=\"")).filter(|path| path.starts_with(class));
    paths.filter_map(|path| path.split(" d=\"").nth(1)?.split('"').next()).collect()
}

/// The texts inside each plot's SVG.
fn texts(html: &str) -> Vec<String> {
    let plots = html.split("class=\"chart-plot\"").skip(1).filter_map(|plot| plot.rsplit_once("</svg></div>"));
    let words = |svg: &str| svg.split("</text>").filter_map(|text| Some(text.rsplit_once('>')?.1.to_owned())).collect();
    plots.map(|(svg, _)| words(svg)).map(|words: Vec<String>| words.join(" ").trim().to_owned()).collect()
}

#[test]
fn the_svg_holds_its_ticks_and_the_names_of_its_axes() {
    let html = chart("x \"Level\": n = 1..4\ny \"Hit\": n * 25% as percent");
    assert_eq!(texts(&html), ["1 2 3 4 0% 20% 40% 60% 80% 100% Hit Level"]);
}

#[test]
fn a_staircase_rises_exactly_at_its_breakpoints() {
    let html = chart("x: n = 0..1000\ny: n / 400 * 25%");
    assert_eq!(paths(&html, "line"), ["M0 10000h4000v-5000h4000v-5000h2000"]);
    assert_has(&html, "data-across=\"0:39.9 40:79.9 80:100\"");
}

#[test]
fn a_step_is_upright_only_where_both_its_sides_were_computed() {
    // The formula steps at 35 and 70, and the points are 30, 40, 60 and 70.
    let html = chart("x: n = 0..100 step 10\ny: n / 35");
    assert_eq!(paths(&html, "line"), ["M0 10000h3000l1000 -5000h2000l1000 -5000h3000"]);
    let html = chart("x: n = 0.0..1.0 step 0.1\ny: n > 0.55 ? 1 : 0");
    assert_eq!(paths(&html, "line"), ["M0 10000h5000l1000 -10000h4000"]);
}

#[test]
fn a_step_at_the_last_input_gets_a_dot() {
    let html = chart("x: n = 0..1000\ny: n / 500");
    assert_eq!(paths(&html, "line"), ["M0 10000h5000v-5000h5000v-5000"]);
    assert_eq!(paths(&html, "dots"), ["M10000 0h0"]);
}

#[test]
fn a_curve_has_no_steps_and_breaks_where_points_are_left_out() {
    let html = chart("x: n = 0..100\ny: n\nwhere: n <= 20 || n >= 60");
    assert_eq!(paths(&html, "line"), ["M0 10000l2000 -2000M6000 4000l4000 -4000"]);
}

#[test]
fn a_jump_in_a_curve_is_upright() {
    let html = chart("x: n = 0..50\ny: n < 20 ? n : n + 50");
    assert_eq!(paths(&html, "line"), ["M0 10000l3800 -1900h200v-5100l6000 -3000"]);
}

#[test]
fn a_random_number_is_its_mean_in_a_band() {
    let html = chart("x: n = 0..10\ny: between(0, n)");
    assert_eq!(paths(&html, "line"), ["M0 10000l10000 -5000"]);
    assert_eq!(paths(&html, "band"), ["M0 10000l10000 -10000v10000h-10000z"]);
    assert_has(&html, "<td>0–5, mean 2.5</td>");
    assert_has(&html, "data-across=\"0 100 *11\"");
}

#[test]
fn chances_and_numbers_do_not_share_an_axis() {
    let html = chart("axis: Odds\nx: n = 1..2\ny \"Hit\": one_in(n)\ny \"Damage\": 25 * n");
    let [chances, numbers] = &texts(&html)[..] else { panic!("there are not two plots") };
    assert_has(chances, "100% Odds n");
    assert_has(numbers, "40 50 Damage n");
}

#[test]
fn bars_stand_on_their_outcomes() {
    let html = chart("distribution: pick(1 => 0, 4 => 3)");
    assert_eq!(paths(&html, "bars"), ["M200 10000v-2500h2100v2500zM7700 10000v-10000h2100v10000z"]);
}

#[test]
fn twelve_lines_differ_in_more_than_colour() {
    let lines: Vec<String> = (1..=12).map(|n| format!("y: n * {n}")).collect();
    let html = chart(&format!("x: n = 1..30\n{}", lines.join("\n")));
    for series in 1..=12 {
        assert_eq!(paths(&html, &format!("line s{series}\"")).len(), 1);
        assert_eq!(paths(&html, &format!("marker s{series}\"")).len(), 3);
    }
}

#[test]
fn a_heat_map_has_its_first_row_at_the_bottom() {
    let html = chart("x: a = 1..2\nrows: b = 1..2\nheat: a == 2 && b == 1");
    assert_eq!(paths(&html, "cells\" style=\"--heat:100%"), ["M5000 10000v-5000h5000v5000z"]);
}

#[test]
fn extreme_charts_hold_only_finite_coordinates() {
    for lines in [
        "x: n = 3..3\ny: 0",
        "x: n = 9223372036854775800..9223372036854775807\ny: n",
        "x: n = -5..5\ny: n * 1e290",
        "x: n = 0..5\ny: n * 1e-320",
        "distribution: 7",
        "distribution: pick(1 => -1e308, 1 => 1e308)",
        "distribution: pick(1 => 0, 1 => 1e-300, 1 => 1e18)",
        "x: a = 1..1\nrows: b = [\"only\"]\nheat: 0",
    ] {
        let html = chart(lines);
        let series = ["line", "bars", "cells"].map(|class| paths(&html, class).concat()).concat();
        assert!(series.starts_with('M'), "{lines}");
        for broken in ["NaN", "inf%", ":inf", "=\"%"] {
            assert_lacks(&html, broken);
        }
    }
}

#[test]
fn labels_stay_text_in_every_kind_of_chart() {
    for lines in [
        "title: <b>\nx \"<b>\": n = 1..3\ny \"<b>\": n\ny \"<b>2\": n",
        "x \"<b>\": n = [\"<b>\", \"b\"]\ny \"<b>\": 1",
        "distribution \"<b>\": pick(1 => \"<b>\", 1 => \"b\")",
        "x \"<b>\": n = [\"<b>\"]\nrows \"<b>\": m = [\"<b>\"]\nheat \"<b>\": 1",
    ] {
        let html = chart(lines);
        assert_has(&html, "&lt;b&gt;");
        assert_lacks(&html, "<b>");
    }
}

#[test]
fn powers_of_ten_are_evenly_spaced_on_a_logarithmic_axis() {
    let html = chart("log: x y\nx: n = [1, 10, 100, 1000]\ny \"Hay\": 3 * n");
    assert_eq!(texts(&html), ["1 10 100 1000 1 10 100 1000 10000 Hay n"]);
    // log10(3) is 0.4771 of the first of four powers, and each point is one power higher.
    let [line] = paths(&html, "line")[..] else { panic!("there is not one line") };
    assert!(line.starts_with("M0 8807l3333 -2500"), "{line}");
}

#[test]
fn a_bin_is_as_wide_as_its_outcomes() {
    let html = chart("bin: 10\ndistribution: pick(1 => 3, 4 => 19)");
    assert_eq!(paths(&html, "bars"), ["M400 10000v-2500h4200v2500zM5400 10000v-10000h4200v10000z"]);
}

#[test]
fn a_window_sets_the_axis_and_says_what_it_leaves_out() {
    let html = chart("x \"Damage\": 0..4\ndistribution: 2d6");
    assert!(texts(&html)[0].starts_with("0 1 2 3 4 0%"), "{:?}", texts(&html));
    let note = html.split("class=\"chart-note\"").nth(1).and_then(|note| note.split("</p>").next());
    assert_has(note.unwrap(), "83.3%");
}

#[test]
fn the_chance_of_an_outcome_or_less_stays_level_until_the_next_outcome() {
    let html = chart("at_most: pick(1 => 0, 1 => 4)\nat_most: 4");
    assert_eq!(paths(&html, "line s1"), ["M0 10000v-5000h8000v-5000h2000"]);
    assert_has(&texts(&html)[0], "Chance of this or less");
}

#[test]
fn a_point_that_needs_a_blank_cell_is_left_out() {
    let html = chart("x: n = 1..4\ny: gaps[n].size + 0");
    assert_eq!(paths(&html, "line"), ["M0 7500h0M6667 2500l3333 -2500"]);
}

#[test]
fn an_endless_count_is_drawn_until_it_is_nearly_sure_and_says_that_it_goes_on() {
    // Nine halvings leave 1/512, and ten leave less than 1/1000.
    let html = chart("distribution: tries(one_in(2), 1)");
    assert_eq!(paths(&html, "bars")[0].matches('M').count(), 10);
    assert_has(html.split("class=\"chart-note\"").nth(1).unwrap(), "goes on");
}
