//! The Markdown of other tools that needs no dialect.

use super::{body, body_in, words};
use crate::support::assert_has;

fn aside(title: &str, html: &str) -> String {
    format!("<div class=\"alert alert-note\"><p class=\"alert-title\">{title}</p>{html}</div>")
}

#[test]
fn an_image_from_the_top_is_also_found_in_vitepresss_public_folder() {
    let files = [("content/public/img/a.png", ""), ("content/public/img/b.png", ""), ("content/img/b.png", "")];
    let html = body_in(&files, "![a](/img/a.png) ![b](/img/b.png)");
    assert_has(&html, "src=\"public/img/a.png\"");
    assert_has(&html, "src=\"img/b.png\"");
}

#[test]
fn a_meter_keeps_its_value_and_its_scale() {
    let html = "<meter max=\"5\" min=\"1\" value=\"3\"></meter> <label>Speed</label>";
    assert_eq!(body(html), format!("<p>{html}</p>"));
}

#[test]
fn every_spelling_of_an_aside_gives_the_same() {
    for text in [
        ":::note A *b* #\nC\n:::",
        "::: info A *b* #\n\nC\n\n:::",
        "::::NOTE[A *b* #]{.wide}\nC\n::::",
        "!!! note \"A *b* #\"\n    C",
        "/// note | A *b* #\nC\n///",
        "> [!Lore] A *b* #\n> C",
        ">[!note|wide] A *b* #\n>\n> C",
    ] {
        assert_eq!(
            body(&format!("Before\n{text}")),
            format!("<p>Before</p>{}", aside("A <em>b</em> #", "<p>C</p>")),
            "{text}"
        );
    }
    for text in ["!!! info inline end \"A\"\n\n\tC", "!!! inline end info \"A\"\n    C"] {
        assert_eq!(body(text), aside("A", "<p>C</p>").replace("alert-note", "alert-note inline"), "{text}");
    }
    for text in [":::note\nC\n:::", "!!! note\n    C", "> [!NOTE]\t\n> C", "> [!NOTE]\nC"] {
        assert_eq!(body(text), aside("Note", "<p>C</p>"), "{text}");
    }
}

#[test]
fn asides_fold() {
    let folded = "<details class=\"alert alert-note\"><summary class=\"alert-title\">A</summary><p>B</p></details>";
    for text in ["::: details A\nB\n:::", "??? note \"A\"\n    B", "> [!note]- A\n> B"] {
        assert_eq!(body(text), folded, "{text}");
    }
    for text in ["???+ note \"A\"\n    B", "> [!note]+ A\n> B"] {
        assert_eq!(body(text), folded.replace("<details", "<details open=\"\""), "{text}");
    }
}

#[test]
fn asides_nest() {
    let nested = aside("A", &format!("{}<p>D</p>", aside("B", "<p>C</p>")));
    for text in [
        "::::note A\n:::note B\nC\n:::\nD\n::::",
        "!!! note \"A\"\n    !!! note \"B\"\n        C\n\n    D",
        "> [!note] A\n> > [!note] B\n> > C\n>\n> D",
    ] {
        assert_eq!(body(text), nested, "{text}");
    }
}

#[test]
fn an_indented_body_holds_code_and_directives() {
    let html =
        body("1. Step\n\n    !!! note\n        ```\n        a\n          b\n        ```\n        `= 2 * 3`\n2. Next");
    assert_has(&html, "<code>a  b</code>");
    assert_eq!(words(&html), "Step Note a b6 Next");
}

#[test]
fn neighbouring_tabs_make_a_group() {
    let tab = |title| format!("<div class=\"tab\"><p class=\"tab-title\">{title}</p><p>x</p></div>");
    let html = body("=== \"A\"\n    x\n\n=== \"B\"\n\n    x\n\nText\n\n=== \"C\"\n    x");
    let group = |tabs: String| format!("<div class=\"tabs\">{tabs}</div>");
    assert_eq!(html, format!("{}<p>Text</p>{}", group(tab("A") + &tab("B")), group(tab("C"))));
}

#[test]
fn what_only_looks_like_a_marker_stays_text() {
    for text in [
        ":::",
        "!!! wow",
        "??? what now",
        "=== x ===",
        "::: a.b",
        "x ^2",
        "2 ^n",
        "{a}",
        "{ .a }",
        "///",
        "/// a b",
        ":material-cog:",
        ":material-close: a",
    ] {
        assert_eq!(body(text), format!("<p>{text}</p>"));
    }
}

#[test]
fn a_heading_with_a_written_id_has_no_other() {
    let html = body("## Critical *hits* { #crits }\n## Set {a}\n[a](#crits) [[#Critical hits|c]]");
    assert_has(&html, "<h2 id=\"crits\">Critical <em>hits</em></h2>");
    assert_has(&html, "Set {a}</h2>");
    assert_has(&html, "<a href=\"#crits\">c</a>");
}

#[test]
fn headings_do_not_share_an_id() {
    let html = body("## B\n## A {#b}\n## C {#b}");
    let ids: Vec<_> = html.split("<h2 id=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(ids, ["b-1", "b", "b-2"]);
}

#[test]
fn an_image_takes_its_size() {
    for (text, attributes) in [
        ("![[a.png|200]]", "alt=\"a.png\" width=\"200\""),
        ("![[a.png|A whip|20x10]]", "alt=\"A whip\" width=\"20\" height=\"10\""),
        ("![A|200x100](a.png)", "alt=\"A\" width=\"200\" height=\"100\""),
        ("![A](a.png){: width=\"50%\" .wide onclick=\"x()\" }", "alt=\"A\" width=\"50%\""),
        ("![200](a.png)", "alt=\"200\""),
        ("![A|B](a.png)", "alt=\"A|B\""),
    ] {
        assert_eq!(
            body_in(&[("content/a.png", "")], &format!("{text} *b*")),
            format!("<p><img {attributes} src=\"a.png\"> <em>b</em></p>")
        );
    }
}

#[test]
fn a_block_is_named_at_its_end_or_below_it() {
    let text = "One. ^one\n\n- Two ^two\n  - Three\n\n> Four\n\n^four\n\n| a |\n|---|\n| b |\n^five\n\n\
                [[#^one|a]] [b](#^two) [[#^four|c]] [[#^five|d]]";
    let html = body(text);
    for part in [
        "<p id=\"block.one\">One.</p>",
        "<li id=\"block.two\">Two<ul>",
        "<blockquote id=\"block.four\">",
        "id=\"block.five\"><table>",
        "<a href=\"#block.two\">b</a>",
    ] {
        assert_has(&html, part);
    }
    assert!(!html.contains('^'), "{html}");
}

#[test]
fn an_alias_names_its_page_unless_another_has_that_name() {
    let files = [("content/glaive.md", "---\naliases: [Long Knife, Axe]\n---\n"), ("content/arms/axe.md", "")];
    let html = body_in(&files, "[[long knife|a]] [[Axe|b]]");
    assert_eq!(html, "<p><a href=\"glaive.html\">a</a> <a href=\"arms/axe.html\">b</a></p>");
}

#[test]
fn mkdocs_addresses_and_figures_work() {
    let page = "<figure markdown=\"span\">\n  ![A](a.png)\n</figure>\n\n<img src=\"../a.png\"> [b](../b/)\n\n## C { id=\"d\" x=\"y z\" }";
    let html = body_in(&[("content/a.png", ""), ("content/b.md", ""), ("content/page.md", page)], "![[page]]");
    assert_eq!(html.matches("src=\"a.png\"").count(), 2, "{html}");
    assert_has(&html, "<a href=\"b.html\">");
    assert_has(&html, "<h2 id=\"d\">C</h2>");
}

#[test]
fn a_table_may_be_aligned_with_tabs() {
    assert_has(&body("| a\t| b |\n|---\t|---\t|\n| 1 | 2 |"), "<td>1</td>");
}

#[test]
fn markdown_is_read_within_html_in_an_indented_aside() {
    let html =
        body("!!! note\n    <center>\n    <h3>**A**</h3>\n    `= 1 + 1`<br>\n    ---\n    *B*\n\n    </center>\n\nC");
    assert_has(&html, "</p><center><h3 id=\"a\"><strong>A</strong></h3>");
    assert_has(&html, "<br><hr><p><em>B</em></p></center></div><p>C</p>");
    assert_eq!(words(&html), "Note A 2B C");
}

#[test]
fn a_code_span_may_name_its_language() {
    let html = body("`#!lua spawn(3)` `#!/bin/sh -e`");
    assert_eq!(html, "<p><code class=\"language-lua\">spawn(3)</code> <code>#!/bin/sh -e</code></p>");
}

#[test]
fn a_request_for_a_table_of_contents_does_not_show() {
    assert_eq!(body("[[toc]]\n\n[TOC]\n\nThe [TOC]"), "<p>The [TOC]</p>");
}

#[test]
fn an_image_that_is_a_video_gets_a_player() {
    let html = body_in(&[("content/a.mp4", "")], "![type:video](a.mp4) ![b](https://example.org/b.mp3?c)");
    assert_has(&html, "<video controls=\"\" src=\"a.mp4\"></video> <audio controls=\"\" src=\"https:");
}

#[test]
fn what_only_styles_a_page_in_mkdocs_does_not_show() {
    assert_eq!(body("## :material-cog:{ .lg } Gears\nA\n{ .annotate }"), "<h2 id=\"gears\">Gears</h2><p>A</p>");
    assert_eq!(body("<div>A</div>\n***"), "<div>A</div><hr>");
    assert_eq!(words(&body("/// caption\nA\n///")), "A");
}

#[test]
fn coloured_words_in_mathematics_show() {
    let html = body(r"$\text{if {\color{00eb50}Spread}}$");
    assert!(html.contains("Spread") && html.contains("<math") && !html.contains("00eb50"), "{html}");
}
