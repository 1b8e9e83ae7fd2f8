//! What directives look like in a page: numbers with their working, formulas, tables and charts.

use crate::support::{TestWiki, assert_has, assert_lacks};

const RULES: &str = "\
```formula
/// One hit in <so many>.
/// source: game src/gear.cpp:335-349, 400
def steals(favor: -200..1000 = 0) = favor >= 0 && one_in(rarity(favor))
def rarity(favor) = 10 - favor / 200
```
";

const CONFIG: &str = "\
[sources.game]
repository = \"https://example.org/game\"
commit = \"0123456789abcdef0123456789abcdef01234567\"
version = \"0.59\"
";

fn built(page: &str, output: &str) -> String {
    let wiki = TestWiki::with(&[("sourcedive.toml", CONFIG), ("content/rules.md", RULES), ("content/page.md", page)]);
    wiki.build().read(output)
}

fn page(markdown: &str) -> String {
    built(markdown, "site/page.html")
}

fn chart(lines: &str) -> String {
    page(&format!("```chart\n{lines}\n```\n"))
}

/// The path data of each layer of one class. A plot is 10,000 units square, with y downwards.
fn paths<'a>(html: &'a str, class: &str) -> Vec<&'a str> {
    let layers = html.lines().filter(|line| line.starts_with(&format!("<svg class=\"{class}")));
    layers.filter_map(|layer| layer.split(" d=\"").nth(1)?.split('"').next()).collect()
}

#[test]
fn a_number_leads_to_its_formula_and_touches_its_full_stop() {
    let html = page("At best `= steals(1000)`.");
    assert_has(&html, "<a href=\"rules.html#def.steals\" class=\"number\" title=\"steals(1000)\"");
    assert_has(&html, "<data value=\"1/5\">20%</data></a>.");
}

#[test]
fn a_number_in_a_link_is_no_second_link() {
    let html = page("[At best `= steals(1000)`](rules.md)");
    assert_has(&html, "<data value=\"1/5\">20%</data></span></a>");
    assert_lacks(&html, "data-working");
}

#[test]
fn a_formula_links_the_names_it_calls_and_the_lines_it_cites() {
    let html = built("", "site/rules.html");
    let file = "https://example.org/game/blob/0123456789abcdef0123456789abcdef01234567/src/gear.cpp";
    assert_has(&html, "id=\"def.rarity\"");
    assert_has(&html, "href=\"#def.rarity\">rarity</a>(favor))");
    assert_has(&html, "One hit in &lt;so many&gt;.");
    assert_has(
        &html,
        &format!("<a href=\"{file}#L335-L349\">src/gear.cpp:335–349</a>, <a href=\"{file}#L400\">400</a>"),
    );
}

#[test]
fn a_staircase_rises_exactly_at_its_breakpoints() {
    let html = chart("x: n = 0..1000\ny: n / 400 * 25%");
    assert_eq!(paths(&html, "mark-line"), ["M0 10000h4000v-5000h4000v-5000h2000"]);
    assert_has(&html, "data-across=\"0:39.9 40:79.9 80:100\"");
}

#[test]
fn a_step_at_the_last_input_gets_a_dot() {
    let html = chart("x: n = 0..1000\ny: n / 500");
    assert_eq!(paths(&html, "mark-line"), ["M0 10000h5000v-5000h5000v-5000"]);
    assert_eq!(paths(&html, "mark-dots"), ["M10000 0h0"]);
}

#[test]
fn a_curve_has_no_steps_and_breaks_where_points_are_left_out() {
    let html = chart("x: n = 0..100\ny: n\nwhere: n <= 20 || n >= 60");
    assert_eq!(paths(&html, "mark-line"), ["M0 10000l2000 -2000M6000 4000l4000 -4000"]);
}

#[test]
fn a_jump_in_a_curve_is_upright() {
    let html = chart("x: n = 0..50\ny: n < 20 ? n : n + 50");
    assert_eq!(paths(&html, "mark-line"), ["M0 10000l3800 -1900h200v-5100l6000 -3000"]);
}

#[test]
fn a_random_number_is_its_mean_in_a_band() {
    let html = chart("x: n = 0..10\ny: between(0, n)");
    assert_eq!(paths(&html, "mark-line"), ["M0 10000l10000 -5000"]);
    assert_eq!(paths(&html, "mark-band"), ["M0 10000l10000 -10000v10000h-10000z"]);
    assert_has(&html, "<td>0–5, mean 2.5</td>");
}

#[test]
fn a_row_of_several_means_states_none() {
    let html = chart("x: n = 1..3\ny: best(n, d6) as range");
    assert_has(&html, "1–3</th><td>1–6</td>");
}

#[test]
fn chances_and_numbers_do_not_share_an_axis() {
    let html = chart("axis: Odds\nx: n = 1..10\ny \"Hit\": one_in(n)\ny \"Damage\": 5 * n");
    let panels: Vec<&str> = html.split("class=\"chart-panel\"").skip(1).collect();
    assert_eq!(panels.len(), 2);
    assert_has(panels[0], "--at:100.0%\">100%<");
    assert_has(panels[0], "chart-title\">Odds<");
    assert_has(panels[1], "chart-title\">Damage<");
    assert_has(panels[1], "--at:100.0%\">50<");
}

#[test]
fn bars_stand_on_their_outcomes() {
    let html = chart("distribution: pick(1 => 0, 4 => 3)");
    assert_eq!(paths(&html, "mark-bars"), ["M200 10000v-2500h2100v2500zM7700 10000v-10000h2100v10000z"]);
}

#[test]
fn a_heat_map_has_its_first_row_at_the_bottom() {
    let html = chart("x: a = 1..2\nrows: b = 1..2\nheat: a == 2 && b == 1");
    let darkest = paths(&html, "mark-cells heat\" style=\"--heat:100%");
    assert_eq!(darkest, ["M5000 10000v-5000h5000v5000z"]);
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
        assert_has(&html, "<path d=\"M");
        for broken in ["NaN", "inf%", ":inf", "--at:%"] {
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
