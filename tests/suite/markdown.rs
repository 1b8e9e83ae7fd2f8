//! Markdown, raw HTML and links, as a page's author meets them.

mod dialects;
mod other_tools;
mod pitfalls;
mod sections;

use crate::support::{TestWiki, assert_has, assert_lacks};

const GODS: (&str, &str) = ("content/ivan/gods.md", "# Gods\n\n## Cleptia's favor\n");

fn page(text: &str) -> String {
    TestWiki::with(&[("content/index.md", text), GODS]).build().read("site/index.html")
}

/// The HTML between two rules that are put around `text`, on one line and without the links of headings.
fn body_in(files: &[(&str, &str)], text: &str) -> String {
    let wiki = TestWiki::with(files);
    wiki.write("content/index.md", format!("# Home\n\n***\n\n{text}\n\n***\n")).run(&["build"]).succeeds();
    let html = wiki.read("site/index.html").replace('\n', "");
    let body = &html[html.find("<hr>").unwrap() + 4..html.rfind("<hr>").unwrap()];
    let mut parts = body.split("<a class=\"anchor\"");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |body, part| body + part.split_once("</a>").unwrap().1)
}

fn body(text: &str) -> String {
    body_in(&[GODS], text)
}

/// What a reader sees of some HTML, with a space between blocks.
fn words(html: &str) -> String {
    let html = ["</p>", "</li>", "</h2>", "</h3>"].iter().fold(html.to_owned(), |html, end| html.replace(end, " "));
    let text: String = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The diagnostics of a check, as its user sees them.
fn report(files: &[(&str, &str)]) -> String {
    let stderr = TestWiki::with(files).run(&["check"]).stderr;
    stderr.trim_end().rsplit_once('\n').map_or("", |(diagnostics, _summary)| diagnostics).to_owned()
}

#[test]
fn the_opening_heading_is_the_title_and_shows_once() {
    let html = page("# The *Whip*\n\n## Odds of `= one_in(4)`\n");
    assert_eq!(html.matches("<h1").count(), 1);
    assert_has(&html, "id=\"the-whip\"");
    assert_has(&html, "<h2 id=\"odds-of--one_in4\">");
}

#[test]
fn footnotes_are_numbered_by_first_use() {
    let html = page("[^b]: Second.\n[^a]: First.\n\nOne[^a] two[^B] again[^a]\n");
    assert_has(&html, "<li id=\"fn.1\"><p>First.");
    assert_has(&html, "<li id=\"fn.2\"><p>Second.");
    assert_has(&html, "href=\"#fnref.1.2\"");
}

#[test]
fn footnotes_show_in_the_list_that_they_are_written_in() {
    let html = page(
        "A[^a][^b][^c]\n\n[^a]: Foot.\n\n<div class=\"footnotes\">\n\n[^c]: [C](#next) `= 1 + 2`[^d]\n[^b]: B.\n\
         [^d]: D.\n[^e]: Late.\n\n</div>\n\n## Next\n\n[Z](https://example.org/) `= 9`[^b][^e]\n",
    );
    let (above, below) = html.split_once("<h2 id=\"next\"").unwrap();
    assert_has(above, "<ol><li id=\"fn.2\" value=\"2\"><p>B.");
    assert_has(above, "href=\"#fnref.2.2\"");
    assert_has(above, "<li id=\"fn.3\" value=\"3\"><p><a href=\"#next\">C</a>");
    assert_has(above, "<li id=\"fn.4\" value=\"4\"><p>D.");
    assert_has(below, "<ol><li id=\"fn.1\"><p>Foot.");
    assert_has(below, "<li id=\"fn.5\" value=\"5\"><p>Late.");
    assert_eq!(html.matches("<li id=\"fn.").count(), 5);
}

#[test]
fn the_extensions_of_github_work() {
    let html = page("> [!TIP]\n> See www.example.org/a_b_c.\n\n- [x] done\n\n$x^2$ costs **$5**/**$10**. {{ x }}\n");
    assert_has(&html, "class=\"alert alert-tip\"");
    assert_has(&html, "<a href=\"http://www.example.org/a_b_c\">www.example.org/a_b_c</a>.");
    assert_has(&html, "checked");
    assert_has(&html, "<msup>");
    assert_has(&html, "<strong>$5</strong>/<strong>$10</strong>. {{ x }}");
}

#[test]
fn text_in_mathematics_stays_text() {
    assert_lacks(&page("$\\text{<img src=x>}$ and $\\operatorname{<img src=x>}$\n"), "<img src=x");
}

#[test]
fn a_chart_survives_within_raw_html_that_cannot_break_the_page() {
    let html = page("</div></main>\n\n<details><summary>Odds</summary>\n\n```chart\ndistribution: d6\n```\n\nEnd.\n");
    assert_has(&html, "<svg");
    assert_has(&html, "<p>End.</p></details>");
    assert_eq!(html.matches("</main>").count(), 1);
}

#[test]
fn scripts_are_dropped_with_a_warning() {
    let text = "A <script>bad(1)</script> b <a href=\" JaVa\tscript:bad(2)\">c</a> <i onclick=bad(3)>d</i> and <style> e\n\n\
                <svg><script>bad(4)</script></svg>\n\n![f](data:text/html,bad(5)) <trusted-slot id=\"0\"></trusted-slot>\n";
    let wiki = TestWiki::with(&[("content/index.md", text)]);
    wiki.run(&["build"]).succeeds().stderr_has("index.md:1:3").stderr_has("`javascript:`").stderr_has("`onclick`");
    let html = wiki.read("site/index.html");
    assert_lacks(&html, "bad(");
    assert_has(&html, "A  b <a>c</a> <i>d</i> and  e");
}

#[test]
fn every_way_to_name_a_page_leads_to_it() {
    for link in [
        "[x](ivan/gods.md#cleptias-favor)",
        "[x](/ivan/gods.md#cleptias-favor)",
        "[x](/content/ivan/gods.md#user-content-cleptias-favor)",
        "[x](../content/ivan/gods.html#cleptias-favor)",
        "<a href='ivan/gods#cleptias-favor'>x</a>",
        "[[1]](ivan/gods.md#cleptias-favor)",
        "[[GODS#Cleptia's favor]]",
        "| a |\n|---|\n| [[ivan/gods#Cleptia's favor\\|x]] |",
    ] {
        assert_has(&page(link), "<a href=\"ivan/gods.html#cleptias-favor\">");
    }
}

#[test]
fn a_link_may_lead_to_a_definition() {
    assert_has(&page("[x](#def.roll)\n\n```formula\ndef roll() = d6\n```\n"), "<a href=\"#def.roll\">x</a>");
}

#[test]
fn a_shared_title_means_the_page_of_the_same_game() {
    let wiki = TestWiki::with(&[GODS, ("content/elin/faith.md", "# Gods"), ("content/elin/a.md", "[[Gods|x]]")]);
    assert_has(&wiki.build().read("site/elin/a.html"), "<a href=\"faith.html\">x</a>");
    wiki.write("content/index.md", "[[Gods]]")
        .run(&["build"])
        .fails()
        .stderr_has("elin/faith.md")
        .stderr_has("ivan/gods.md");
}

#[test]
fn dead_links_come_with_their_mending() {
    let text = "[a](ivan/Gods.md) [b](gods.md) [c](ivan/gods.md#kleptias-favor) ![d](../../d.png) [[Godz]]";
    let wiki = TestWiki::with(&[("content/index.md", text), GODS]);
    let run = wiki.run(&["build"]).fails();
    for help in ["letter case", "`ivan/gods.md`?", "`#cleptias-favor`?", "outside `content/`", "`Gods`?"] {
        assert_has(&run.stderr, help);
    }
    wiki.write("sourcedive.toml", "dead_links = \"warn\"").run(&["build"]).succeeds();
    let html = wiki.read("site/index.html");
    assert_eq!(html.matches("class=\"red-link\"").count(), 3);
    assert_has(&html, "<a href=\"ivan/gods.html\">c</a>");
}

#[test]
fn a_link_keeps_its_query_only_to_a_page() {
    let files = [GODS, ("content/map.txt", "")];
    let html = body_in(&files, "[a](<ivan/gods.md?favor=640&who=a b#gods>) [b](?n=2#home) [c](map.txt?raw=true)");
    assert_has(&html, "href=\"ivan/gods.html?favor=640&amp;who=a%20b#gods\"");
    assert_has(&html, "href=\"index.html?n=2#home\"");
    assert_has(&html, "href=\"map.txt\"");
}

#[test]
fn links_stay_in_their_version() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "[games.ivan]\nversions = [\"1\", \"2\"]"),
        GODS,
        ("content/ivan/map.png", ""),
        ("content/shared.md", "[c](ivan/gods.md)"),
        ("content/ivan/whips.md", "[[Gods|a]] [b](/ivan/gods.md) ![[map.png]]\n\n![[shared]]"),
    ]);
    let html = wiki.build().read("site/ivan@1/whips.html");
    for link in ["href=\"gods.html\">a", "href=\"gods.html\">b", "href=\"gods.html\">c", "src=\"../ivan/map.png\""] {
        assert_has(&html, link);
    }
    assert_has(&wiki.read("site/shared.html"), "href=\"ivan/gods.html\">c");
}
