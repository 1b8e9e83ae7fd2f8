//! Pages that would take minutes without a limit.

use sourcedive::{Error, Wiki};

use crate::support::{TestWiki, assert_has};

#[test]
fn checking_a_page_stops_after_500_errors_and_other_pages_go_on() {
    let definitions: String = (0..600).map(|n| format!("def f{n}() = nothing()\n")).collect();
    let formulas = format!("```formula\n{definitions}```\n");
    let one_sum = format!("`= {}0`", "nothing + ".repeat(600));
    for page in ["`= nothing`\n".repeat(600), formulas, one_sum] {
        let wiki = TestWiki::with(&[("content/a.md", &page), ("content/b.md", "`= 1 / 0`")]);
        let Err(Error::Invalid(report)) = Wiki::open(wiki.root()).unwrap().check() else { panic!("no errors") };
        let count = |text| report.diagnostics().iter().filter(|found| found.message().contains(text)).count();
        assert_eq!([count("unknown"), count("the rest of this page is not checked"), count("by zero")], [500, 1, 1]);
    }
}

#[test]
fn columns_count_characters_far_into_a_line() {
    let page = format!("é\n\n{} `= nothing`", "é語a".repeat(1000));
    TestWiki::with(&[("content/a.md", &page)]).run(&["check"]).fails().stderr_has("content/a.md:3:3005");
}

#[test]
fn the_calculators_of_a_page_share_one_limit_on_what_they_carry() {
    let formula = format!("```formula\ndef long(x: 1..2) = \"{}\" == \"\" ? 0 : x\n```\n", "x".repeat(1_000_000));
    let page = |calculators| formula.clone() + &"```calculator\ninput: x\ny: long(x)\n```\n".repeat(calculators);
    let wiki = TestWiki::with(&[("content/a.md", "First."), ("content/b.md", &page(2))]);
    wiki.run(&["check"]).succeeds();
    wiki.write("content/b.md", page(25));
    wiki.run(&["check"]).fails().stderr_has("cannot show this calculator: this passes the work limit");
}

#[test]
fn text_that_every_page_repeats_is_short() {
    let long = "word ".repeat(1000);
    let wiki = TestWiki::with(&[("content/a.md", &format!("# {long}"))]);
    assert_has(&wiki.build().read("site/a.html"), long.trim());
    assert_has(&wiki.read("site/index.html"), &format!(">{}word…</a>", "word ".repeat(39)));

    wiki.write("content/a.md", format!("---\ntitle: {long}\n---\n"))
        .write("sourcedive.toml", format!("title = '{long}'"));
    let run = wiki.run(&["check"]).fails().stderr_has("a.md:2:8").stderr_has("sourcedive.toml:1:9");
    assert_eq!(run.stderr.matches("`title` is longer than the limit").count(), 2);
}

#[test]
fn an_svg_has_a_limit_on_namespaces_but_may_repeat_one() {
    let svg = |prefix: fn(usize) -> usize| {
        format!("<svg>{}</svg>", (0..60).map(|n| format!("<g xmlns:a{}='u'/>", prefix(n))).collect::<String>())
    };
    let wiki = TestWiki::with(&[("content/a.svg", &svg(|_| 0)), ("content/a.md", "![](a.svg)")]);
    wiki.run(&["check"]).succeeds();
    wiki.write("content/a.svg", svg(|n| n)).run(&["check"]).fails().stderr_has("more than 50 namespaces");
}

#[test]
fn pages_too_large_to_keep_until_rendering_are_still_whole() {
    let rows: String = (0..6000).map(|n| format!("r{n},{n},{n},{n},{n},{n},{n},{n},{n},{n}\n")).collect();
    let wiki = TestWiki::with(&[("content/big.csv", &format!("key,a,b,c,d,e,f,g,h,i\n{rows}"))]);
    for page in 0..11 {
        wiki.write(&format!("content/{page}.md"), "```table\ndata: big\n```");
    }
    wiki.build();
    (0..11).for_each(|page| assert_has(&wiki.read(&format!("site/{page}.html")), ">r5999<"));
}

#[test]
fn many_pages_that_each_keep_their_limits_can_pass_the_wikis() {
    let rows: String = (0..60).map(|row| format!("r{row}\n")).collect();
    let page = format!("---\neach: it in items\n---\n:::for i in 1..1000\n{}\n:::\n", "word ".repeat(6000));
    let wiki = TestWiki::with(&[("content/items.csv", &format!("name\n{rows}")), ("content/item.md", &page)]);
    // A dead link stops the run before the pages are written out.
    wiki.write("content/index.md", "[gone](gone.md)");
    let run = wiki.run(&["check"]).fails().stderr_has("the wiki passes its limit of 1001 MB");
    run.stderr_has("content/item.md:1:1").stderr_has("`effort = 4`");
    let run = wiki.write("sourcedive.toml", "effort = 4").run(&["check"]).fails().stderr_has("gone.md");
    assert!(!run.stderr.contains("limit"), "{}", run.stderr);
}

#[test]
fn timings_list_the_directives_with_their_places() {
    let wiki = TestWiki::with(&[("content/index.md", "Text.\n\n:::for i in 1..3\nSo `= i * 2d6`.\n:::")]);
    for command in ["build", "check"] {
        wiki.run(&[command, "--timings"]).succeeds().stderr_has("3 times  content/index.md:4:7  i * 2d6");
        assert!(!wiki.run(&[command]).succeeds().stderr.contains("times"));
    }
}
