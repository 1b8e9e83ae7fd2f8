//! Blocks that read data tables: cells as typed, blank cells, `for`, `let`, links and images.

use super::{rows, text_of};
use crate::support::{TestWiki, assert_has, assert_lacks};

const POTIONS: &str = "\
name,patch,heal,price,fizzy,icon,source
Tonic,1.10,4,12500,true,tonic.svg,\"game items.dat:3-9, 14\"
Brine,2.00,,+30,FALSE,,a forum
Elixir,-0.50,12,99.95,true,,
";

fn wiki(page: &str) -> TestWiki {
    TestWiki::with(&[
        ("sourcedive.toml", &format!("thousands = \",\"\n{}", super::CONFIG)),
        ("content/potions.csv", POTIONS),
        ("content/tonic.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>"),
        ("content/shop.md", "# The Shop\n"),
        ("content/page.md", page),
    ])
}

fn page(markdown: &str) -> String {
    wiki(markdown).build().read("site/page.html")
}

fn table(lines: &str) -> Vec<String> {
    rows(&page(&format!("```table\n{lines}\n```\n")))
}

#[test]
fn cells_show_as_typed_and_computed_numbers_are_rounded_and_grouped() {
    assert_eq!(
        table("for: p in potions\ny: p.patch\ny: p.price\ny: p.price * 1\ny: p.fizzy\ny: p.patch as decimal(1)")[1..],
        ["1.10 | 12500 | 12,500 | Yes | 1.1", "2.00 | +30 | 30 | No | 2.0", "−0.50 | 99.95 | 100 | Yes | −0.5"]
    );
    assert_eq!(table("data: potions\nlimit: 1")[1], "Tonic | 1.10 | 4 | 12500 | Yes | tonic.svg | items.dat:3–9, 14");
}

#[test]
fn a_blank_cell_blanks_only_what_needs_a_number_from_it() {
    let lines = "for: p in potions\nlet: twice = 2 * p.heal\nsort: -p.heal\ny: p.name\ny: twice\ny: p.heal\ny: p.heal as signed";
    assert_eq!(table(lines)[1..], ["Elixir | 24 | 12 | +12", "Tonic | 8 | 4 | +4", "Brine | – |  | –"]);
    assert_eq!(table("x: p = potions\nwhere: potions[p].heal < 99\ny: 1")[1..], ["Tonic | 1", "Elixir | 1"]);
    assert_eq!(
        table("for: p in potions\ndistribution: min(p.heal, 5)")[1..],
        ["4 | 100% | – | 0%", "5 | 0% | – | 100%"]
    );
}

#[test]
fn a_blank_cell_is_an_error_in_prose_and_in_claims() {
    for markdown in [
        "`= potions[\"Brine\"].heal + 1`",
        "`= potions[\"Brine\"].heal as percent`",
        "```claim\nsays: So.\nvalue: potions[\"Brine\"].heal\nstated: 3\nverdict: wrong\n```",
    ] {
        wiki(markdown).run(&["check"]).fails().stderr_has("potions.csv:3");
    }
}

#[test]
fn a_chart_leaves_out_a_blank_point_and_a_line_of_blanks() {
    let html = page("```chart\nx: n = 1..2\nfor: p in potions\ny \"{p.name}\": n * p.heal\n```");
    assert_eq!(rows(&html), ["n | Tonic | Elixir", "1 | 4 | 12", "2 | 8 | 24"]);
    let html = page("```chart\nfor: p in potions\ny \"Heal\": 2 * p.heal\n```");
    assert_eq!(rows(&html)[1..], ["Tonic | 8", "Brine | –", "Elixir | 24"]);
}

#[test]
fn for_gives_rows_that_never_merge_and_nothing_without_any() {
    assert_eq!(table("for: n in 1..3\ny \"One\": 1"), ["One", "1", "1", "1"]);
    assert_eq!(
        table("for: n in 1..9 if square > 20\nlet: square = n * n\nsort: -n\nlimit: 2\ny: square")[1..],
        ["81", "64"]
    );
    for block in ["table\ny: n", "chart\ny: n", "chart\nx: m = 1..3\ny: n", "table\ndistribution: d6", "infobox\ny: n"]
    {
        let html = page(&format!("```{block}\ntitle: Unseen\nfor: n in 1..0\n```\n"));
        assert_lacks(&html, "Unseen");
    }
}

#[test]
fn beside_x_for_repeats_the_lines_and_each_sort_finds_its_variable() {
    let lines =
        "x: n = 1..3\nfor: k in [2, 5, 3]\nwhere: n != 2\nsort: -k\nlimit: 2\ny \"{k} times\": k * n\ny \"Sum\": k + n";
    assert_eq!(table(lines), ["n | 5 times | Sum (5) | 3 times | Sum (3)", "1 | 5 | 6 | 3 | 4", "3 | 15 | 8 | 9 | 6"]);
}

#[test]
fn braces_are_filled_in_and_doubled_ones_show() {
    let lines =
        "x: n = 1..1\nfor: p in potions\nlimit: 1\ny \"{{{p.fizzy ? \"a\" : \"b\"}}} {[p.patch, 2]} {p.patch}\": n";
    assert_eq!(table(lines)[0], "n | {a} 1.1, 2 1.10");
}

#[test]
fn a_let_holds_one_outcome_and_is_not_computed_for_rows_that_where_drops() {
    let html = page("```infobox\nlet: roll = d6\nlet: twice = roll + roll\ny \"Left\": twice - 2 * roll\n```");
    assert_has(&text_of(&html), "Left0");
    assert_eq!(
        table("let: last = 2\nx: n = 0..last\nlet: share = 6 / n\nwhere: n > 0\ny: share")[1..],
        ["1 | 6", "2 | 3"]
    );
}

#[test]
fn links_and_images_do_what_brackets_do() {
    let wiki = wiki(
        "`= [\"the shop\", \"<Lost>\"] as link` `= potions[\"Tonic\"].icon as image` `= potions[\"Brine\"].icon as image`",
    );
    wiki.run(&["build"]).succeeds().stderr_has("<Lost>");
    let html = wiki.read("site/page.html");
    assert_has(&html, "<a href=\"shop.html\">the shop</a>, <span class=\"red-link\"");
    assert_has(&html, "&lt;Lost&gt;</span> <img src=\"tonic.svg\" alt=\"tonic.svg\"");
    assert_has(&wiki.read("site/shop.html"), "href=\"page.html\"");
}

#[test]
fn keys_and_rows_lead_to_their_pages() {
    let wiki =
        wiki("```table\ndata: potions\n```\n\n```table\nx: p = potions\ny: 1\n```\n\n`= potions[\"Tonic\"] as link`");
    wiki.write("content/potions/potion.md", "---\neach: p in potions if p.fizzy\n---\n");
    wiki.run(&["build", "--strict"]).succeeds();
    let html = wiki.read("site/page.html");
    assert_eq!(html.matches("<th scope=\"row\"><a href=\"potions/tonic.html\">Tonic</a></th>").count(), 2);
    assert_eq!(html.matches("<th scope=\"row\">Brine</th>").count(), 2);
    assert_has(&html, "<p><a href=\"potions/tonic.html\">Tonic</a></p>");
}

#[test]
fn a_source_cell_links_to_the_code_wherever_it_is_shown() {
    for markdown in ["```table\ndata: potions\n```", "```table\nfor: p in potions\ny: p.name\ny: p.source\n```"] {
        let html = page(markdown);
        assert_has(&html, "/items.dat#L3-L9\">items.dat:3–9</a>, <a href=");
        assert_has(&html, ">a forum</td>");
    }
}
