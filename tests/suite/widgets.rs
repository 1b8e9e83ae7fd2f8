//! What directives look like in a page: numbers with their working, formulas, tables and charts.

mod data;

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

fn text_of(html: &str) -> String {
    html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
}

/// The rows of the page's tables, their headings too, with ` | ` between the cells.
fn rows(html: &str) -> Vec<String> {
    let cells = |row: &str| text_of(&row.replace("</th><t", " | <t").replace("</td><t", " | <t"));
    html.split("<tr>").skip(1).filter_map(|row| row.split_once("</tr>")).map(|(row, _)| cells(row)).collect()
}

#[test]
fn a_claim_leads_with_its_verdict_and_has_stated_beside_computed() {
    let html = page("```claim\nsays: Never.\nvalue: steals(1000)\nstated: 0%\nverdict: wrong\n```");
    assert_has(&text_of(&html), "Wrong\n\nStated0%\nComputed20%\n\nNever.");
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
fn a_row_of_several_means_states_none() {
    let html = chart("x: n = 1..3\ny: best(n, d6) as range");
    assert_has(&html, "1–3</th><td>1–6</td>");
}

#[test]
fn a_label_tells_the_browser_its_number_and_doubtful_dates_cannot_be_sorted() {
    let table = "name,rate,seen,added\nRat,1/8,2024-02-11,12/01/2023\nBat,rare,2023-12-01,2/11/2024\n";
    let wiki = TestWiki::with(&[("content/beasts.csv", table), ("content/index.md", "```table\ndata: beasts\n```")]);
    let html = wiki.build().read("site/index.html");
    assert_has(&html, "data-value=\"0.125\">1/8<");
    assert_has(&html, "data-value=\"20240211");
    assert_has(&html, "data-unsortable>added<");
    assert_eq!(html.matches("data-unsortable").count(), 1);
}

#[test]
fn a_long_drop_down_is_not_written_into_each_row_page_and_a_check_that_stops_passes_a_strict_build() {
    let items: String = (0..101).map(|n| format!("i{n},{n}\n")).collect();
    let block = |start| format!("```calculator\ninput: other = items at {start}\ny: items[other].price\n```\n");
    let wiki = TestWiki::with(&[
        ("content/items.csv", &format!("name,price\n{items}")),
        ("content/item.md", &format!("---\neach: it in items\n---\n{}", block("it.name"))),
        ("content/index.md", &block("\"i3\"")),
    ]);
    let told = wiki.run(&["build", "--strict"]).succeeds().stderr;
    assert_eq!(
        told.matches("item.md:5:8: the check of this calculator stopped at its limit of 12 settings").count(),
        1,
        "{told}"
    );
    assert_has(
        &wiki.read("site/i7.html"),
        "data-unlisted autocomplete=\"off\"><option value=\"i7\" selected>i7</option></select>",
    );
    assert_eq!(wiki.read("site/index.html").matches("<option").count(), 101);
}

#[test]
fn an_infobox_has_lines_of_text_with_links() {
    let page = "```infobox\nlet: row = foes[\"Gnat\"]\ntext: ![[gnat.png|40]]\ntext \"Habits\":\n\
        text \"Weight\": {row.weight} g<br>in [[{row.home}]], [a map](https://example.org/map) <b> [x](javascript:y)\n```";
    let wiki = TestWiki::with(&[
        ("content/foes.csv", "name,weight,home\nGnat,1.50,Marsh"),
        ("content/gnat.png", ""),
        ("content/marsh.md", "# Marsh"),
        ("content/gnat.md", page),
    ]);
    let html = wiki.build().read("site/gnat.html");
    assert_has(&html, r#"<dt></dt><dd><img src="gnat.png" alt="gnat.png" width="40" loading="lazy"></dd>"#);
    assert_has(&html, "<dt>Habits</dt><dd></dd>");
    assert_has(
        &html,
        "<dd>1.50 g\nin <a href=\"marsh.html\">Marsh</a>, <a href=\"https://example.org/map\">a map</a> &lt;b&gt; [x](javascript:y)</dd>",
    );
}

#[test]
fn an_address_in_an_infobox_may_hold_brackets() {
    let wiki =
        TestWiki::with(&[("content/index.md", "```infobox\ntext: [w](https://example.org/Troll_(myth)) (old)\n```")]);
    assert_has(&wiki.build().read("site/index.html"), "Troll_(myth)\">w</a> (old)");
}
