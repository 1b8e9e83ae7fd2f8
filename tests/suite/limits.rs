//! Pages that would take minutes without a limit.

use crate::support::TestWiki;

#[test]
fn checking_a_page_stops_after_500_errors_and_other_pages_go_on() {
    let definitions: String = (0..600).map(|n| format!("def f{n}() = nothing()\n")).collect();
    let formulas = format!("```formula\n{definitions}```\n");
    let one_sum = format!("`= {}0`", "nothing + ".repeat(600));
    for page in ["`= nothing`\n".repeat(600), formulas, one_sum] {
        let wiki = TestWiki::with(&[("content/a.md", &page), ("content/b.md", "`= 1 / 0`")]);
        let run = wiki.run(&["check"]).fails().stderr_has("content/b.md:1:4");
        assert_eq!(run.stderr.matches("error: unknown").count(), 500);
        assert_eq!(run.stderr.matches("the rest of this page is not checked").count(), 1);
    }
}

#[test]
fn columns_count_characters_far_into_a_line() {
    let page = format!("é\n\n{} `= nothing`", "é語a".repeat(1000));
    TestWiki::with(&[("content/a.md", &page)]).run(&["check"]).fails().stderr_has("content/a.md:3:3005");
}

#[test]
fn the_calculators_of_a_page_share_one_work_limit() {
    let formula = "```formula\ndef dear(x: 1..2) = sum(i = 1..40, pow(3, 120000)) > x\n```\n";
    let page = |calculators| formula.to_owned() + &"```calculator\ninput: x\ny: dear(x)\n```\n".repeat(calculators);
    let wiki = TestWiki::with(&[("content/a.md", "First."), ("content/b.md", &page(2))]);
    wiki.run(&["check"]).succeeds();
    wiki.write("content/b.md", page(9));
    let run = wiki.run(&["check"]).fails().stderr_has("cannot show this calculator: this passes the work limit");
    run.stderr_has("content/b.md:12:1");
}
