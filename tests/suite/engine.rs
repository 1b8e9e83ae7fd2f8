//! Formulas as the pages of a wiki meet them.

use crate::support::{TestWiki, assert_has, assert_lacks};

#[test]
fn a_page_reports_the_work_limit_once() {
    let page = "`= sum(i = 1..1000000000000, i)`\n\n".repeat(3);
    let run = TestWiki::with(&[("content/index.md", &page)]).run(&["check"]).fails().stderr_has("index.md:1:4");
    assert_eq!(run.stderr.matches("passes the work limit").count(), 1);
}

#[test]
fn a_game_sees_its_own_names_first_and_others_by_prefix() {
    let wiki = TestWiki::with(&[
        ("content/index.md", "```formula\ndef base() = 1\ndef shared() = 20\n```\n`= base() + my_game.base()`"),
        ("content/my-game/rules.md", "```formula\ndef base() = 300\n```\n`= base() + shared()`"),
    ]);
    assert_has(&wiki.build().read("site/index.html"), ">301</data>");
    assert_has(&wiki.read("site/my-game/rules.html"), ">320</data>");
    wiki.write("content/index.md", "```formula\ndef shared() = base()\n```");
    wiki.run(&["check"]).fails().stderr_has("did you mean `my_game.base`?");
}

#[test]
fn a_constant_belongs_to_its_game_and_gives_way_to_a_nearer_name() {
    let rules = "```formula\ndef CAP = 2 * HALF\ndef HALF = 60\ndef max = 7\ndef fen = {depth = 3}\n\
                 def capped(HALF) = max(HALF, CAP) + max + fen.depth\n```";
    let wiki = TestWiki::with(&[("content/index.md", "`= fen.CAP + fen.capped(900)`"), ("content/fen/a.md", rules)]);
    assert_has(&wiki.build().read("site/index.html"), ">1030</data>");
    wiki.write("content/index.md", "`= CAP` `= fen.CAP()` `= fen.CAPP`");
    let run = wiki.run(&["check"]).fails().stderr_has("did you mean `fen.CAP`?").stderr_has("did you mean `CAP`?");
    run.stderr_has("`CAP` is a constant, which takes no brackets");
}

#[test]
fn a_constant_is_an_error_only_where_it_is_random_or_names_a_table() {
    let page = "```formula\ndef hit(crit) = crit ? d6 : 3\ndef PLAIN = hit(false)\ndef MEAN = mean(d6)\n```";
    let wiki = TestWiki::with(&[("content/index.md", page), ("content/beasts.csv", "name\nRat\n")]);
    wiki.build().write("content/a.md", "```formula\ndef CRIT = hit(true)\ndef TWICE = 2 * CRIT\n```");
    let run = wiki.run(&["check"]).fails().stderr_has("a.md:2:5").stderr_has("def CRIT() =");
    assert_eq!(run.stderr.matches("is random").count(), 1, "{}", run.stderr);
    wiki.write("content/a.md", "```formula\ndef beasts = 1\n```");
    wiki.run(&["check"]).fails().stderr_has("`beasts` is also the name of a data table");
}

#[test]
fn a_shown_formula_leads_to_its_definition_and_leaves_the_anchor_there() {
    let wiki = TestWiki::with(&[
        (
            "content/index.md",
            "```formula\nshow: fen.bite\ndef own(\nshow: bool) = show ?\nshow : 2\nshow: fen.CAP\n```",
        ),
        ("content/fen/rules.md", "```formula\n/// The harm.\ndef bite() = d4\ndef CAP = 9\ndef sting() = d6\n```"),
    ]);
    let page = wiki.build().read("site/index.html");
    let places = ["The harm.", "rules.html#def.bite\">bite", "id=\"def.own\"", "rules.html#def.CAP\">CAP"];
    assert!(places.map(|text| page.find(text).expect(text)).is_sorted());
    assert_lacks(&page, ">sting<");
    assert_lacks(&page, "id=\"def.bite\"");
    wiki.write("content/fen/toad.md", "```formula\nshow: bitte\n```");
    wiki.run(&["check"]).fails().stderr_has("toad.md:2:7").stderr_has("did you mean `bite`?");
}
