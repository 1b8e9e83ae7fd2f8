//! Formulas as the pages of a wiki meet them.

use crate::support::{TestWiki, assert_has};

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
