//! Sections, embeds and includes.

use insta::assert_snapshot;

use super::{body, body_in, report, words};
use crate::support::{TestWiki, assert_has, assert_lacks};

const BEASTS: (&str, &str) = ("content/beasts.csv", "name,hp\nGnat,3\n<Troll>,48\n");
const POISON: (&str, &str) = (
    "content/moss/poison.md",
    "# Poison\n\nOpening.\n\n## Ticks\n\nSee [lore](#lore).[^a]\n\n### Stacks\n\nThrice. ^stacks\n\n\
     :::if 1 > 2\n## Hidden\n:::\n\nStill ticks.\n\n## Lore\n\nOld.\n\n[^a]: Each turn.\n",
);

#[test]
fn sections_nest_and_only_what_applies_is_computed() {
    let text = "A\n:::if 1 > 2\n`= 1 / 0` [x](gone.md)\n:::else\nB\n:::for n in 1..3 if n != 2\n:::if n == 1\nC\n:::else\n\
                D`= n`\n:::\n:::\n:::\nE";
    assert_eq!(words(&body(text)), "A B C D3 E");
}

#[test]
fn a_marker_in_code_is_code() {
    let html = body("```\n:::if 1 > 2\n!!! note \"A\"\n:::\n```\n\n    :::note\n\n<pre>\n:::if x\n</pre>");
    assert_eq!(words(&html), ":::if 1 &gt; 2!!! note &quot;A&quot;::::::note:::if x");
}

#[test]
fn a_section_may_stand_in_a_quote_a_list_or_raw_html() {
    for (text, shown) in [
        ("> A\n> :::if 1 > 2\n> B\n> :::\n> C", "A C"),
        ("- A\n  :::if 1 > 2\n  B\n  :::\n- C", "A C"),
        ("<div>A \n:::if 1 > 2\n</div>B\n:::\nC</div>", "A C"),
        (":::if 1 > 2\n- A\n  :::\n\nC", "C"),
    ] {
        assert_eq!(words(&body(text)), shown, "{text}");
    }
}

#[test]
fn repeated_items_make_one_list() {
    let html = body("1. A\n:::for n in 1..2\n1. B\n:::\n2. C");
    assert_eq!(html, "<ol><li>A</li><li>B</li><li>B</li><li>C</li></ol>");
    assert_has(&body("10. A\n:::if true\n5. B\n:::"), "<li>A</li><li value=\"5\">B</li></ol>");
}

#[test]
fn a_section_may_hold_rows_of_a_table() {
    let text = ":::if true\n| N |\n|---|\n:::for n in 1..3\n:::if n != 2\n| a |\n:::else\n| b |\n:::\n:::\n| c |\n:::";
    let rows: String = ["a", "b", "a", "c"].map(|cell| format!("<tr><td>{cell}</td></tr>")).concat();
    assert_has(&body(text), &format!("<tbody>{rows}</tbody>"));
    assert_eq!(body("| a |\n|---|\n:::if true\n| b |\n|---|\n:::").matches("<table>").count(), 2);
}

#[test]
fn repeated_headings_are_filled_in_as_text_and_get_their_own_anchors() {
    let text =
        ":::for b in beasts\n## *The* {b.name}{b.hp*2*1} `{b}`\n### Drops {#loot}\n:::\n## {b.name}\n[x](#loot-1)";
    let html = body_in(&[BEASTS], text);
    assert_has(&html, "<h2 id=\"the-gnat6-b\"><em>The</em> Gnat6 <code>{b}</code></h2>");
    assert_has(&html, "<h2 id=\"the-troll96-b\"><em>The</em> &lt;Troll&gt;96 ");
    assert_has(&html, "<h3 id=\"loot-1\">");
    assert_has(&html, "<h2 id=\"bname\">{b.name}</h2>");
}

#[test]
fn footnotes_follow_what_is_shown() {
    let text =
        ":::if 1 > 2\nA[^a]\n:::\n:::for n in 5..6\nB[^b][^c]\n\n[^b]: Round `= n`.\n:::\n\n[^a]: Hidden.\n[^c]: Once.";
    let html = super::page(text);
    let notes = words(&html[html.find("<li id=\"fn.1\"").unwrap()..html.rfind("</ol></section>").unwrap()]);
    assert_eq!(notes.replace(" ↩\u{fe0e}", ""), "Round 5. Once. Round 6.");
    assert_has(&html, "href=\"#fnref.2.2\"");
}

#[test]
fn a_list_of_footnotes_follows_what_is_shown() {
    let list = |notes| format!("<div class=\"footnotes\">\n\n{notes}\n\n</div>");
    let shown = |files: &[_], text: &str| {
        let html = body_in(files, text);
        assert_lacks(&html, "Secret");
        words(&html).replace(" ↩\u{fe0e}", "").replace(' ', "")
    };
    let rounds = format!(":::for n in 5..6\nA[^a]\n\n{}\n:::\n\nEnd", list("[^a]: Round `= n`."));
    assert_eq!(shown(&[], &rounds), "A1Round5.A2Round6.End");
    let hidden = format!("<div hidden>\n\n{}\n\n</div>", list("[^c]: Secret."));
    let text =
        format!(":::if false\nA[^a]\n:::\nB[^b][^c]\n\n{}\n\n{hidden}\n\nEnd", list("[^a]: Secret.\n[^b]: Open."));
    assert_eq!(shown(&[], &text), "B1Open.End");
    let other = format!("## One\nA[^a]\n\n## Two\nB[^b]\n\n{}", list("[^a]: First.\n[^b]: Second."));
    let files = [("content/a.md", &*other)];
    assert_eq!(shown(&files, "![[a#Two]]\n\nEnd"), "TwoB1Second.End");
    assert_has(&body_in(&files, "![[a#One]]\n\nEnd"), "<p>End</p>");
    assert_has(&super::page(&other), "<ol><li id=\"fn.1\"><p>First.");
}

#[test]
fn a_footnote_of_a_section_cannot_be_used_outside_it() {
    for header in ["if 1 > 2", "for n in 1..2"] {
        let text = format!("A[^a][^a]\n\n:::{header}\n[^a]: Secret.\n:::\n");
        let report = report(&[("content/a.md", &text)]);
        assert_has(
            &report,
            "error: this footnote is written within a section, and used outside it\n --> content/a.md:4:1",
        );
        assert_eq!(report.matches("error").count(), 1, "{report}");
    }
    assert_has(&super::page(":::if 1 < 2\n:::if 2 < 3\nA[^a]\n:::\n\n[^a]: B[^b]\n[^b]: Inner.\n:::"), "Inner.");
}

#[test]
fn a_footnote_is_hidden_with_its_branch() {
    let page = |condition| {
        super::page(&format!(
            ":::if {condition}\nA[^a][^b]\n\n[^a]: Secret.\n[^b]: First.\n:::else\nB[^a][^b]\n\n[^b]: Second.\n:::"
        ))
    };
    let shown = |html: String| ["Secret.", "First.", "Second."].map(|note| html.contains(note));
    assert_eq!((shown(page("true")), shown(page("false"))), ([true, true, false], [false, false, true]));
}

#[test]
fn an_embed_finds_a_subsection_by_the_way_to_it() {
    let files = [("content/a.md", "## Gnat\n### Drops\nWing.\n## Troll\n### Drops\nClub.\n\n- Hide ^hide\n- Fat")];
    for target in ["Troll#Drops", "drops-1"] {
        assert_eq!(words(&body_in(&files, &format!("![[a#{target}]]"))), "Drops Club. Hide Fat");
    }
    assert_has(&body_in(&files, "| b |\n|-|\n| ![[a#^HIDE]] |"), "<td><ul><li id=\"block.hide\">Hide</li></ul></td>");
}

#[test]
fn a_hidden_heading_is_no_title_and_no_anchor() {
    let page = ("content/a.md", ":::if 1 > 2\n# Secret\n:::\nText.");
    assert_lacks(&TestWiki::with(&[page]).build().read("site/a.html"), "Secret");
    assert_snapshot!(report(&[page, ("content/b.md", "[x](a.md#secret)\n\n![[a#Secret]]")]), @r#"
    error: dead link: `a.md` has no anchor `#secret`
     --> content/b.md:1:1
      |
    1 | [x](a.md#secret)
      | ^^^^^^^^^^^^^^^^

    error: dead embed: `a.md` shows no `#Secret`
     --> content/b.md:3:1
      |
    3 | ![[a#Secret]]
      | ^^^^^^^^^^^^^
    "#);
}

#[test]
fn a_link_to_a_hidden_formula_leads_to_its_page() {
    assert_eq!(
        body(":::if false\n```formula\ndef f() = 1\n```\n:::\n[f](#def.f)"),
        "<p><a href=\"index.html\">f</a></p>"
    );
}

#[test]
fn an_embedded_section_comes_with_its_subsections_links_and_footnotes() {
    let text = "![[Poison#Ticks]]\n\n## Stacks\n\nOwn.[^a]\n\n- ![[Poison#^stacks]]\n\n[^a]: Mine.";
    let html = body_in(&[POISON], text);
    assert_eq!(words(&html), "Ticks See lore.1 Stacks Thrice. Still ticks. Stacks Own.2 Thrice.");
    assert_has(&html, "<a href=\"moss/poison.html#lore\">");
    assert_has(&html, "<h3 id=\"stacks-1\">");
    assert_has(&html, "<h2 id=\"stacks\">");
}

#[test]
fn embeds_on_lines_of_their_own_are_each_embedded() {
    let files = [("content/a.md", "# A\nOne."), ("content/b.md", "Two.")];
    assert_eq!(body_in(&files, "![[A]]\n![[b]]"), "<h2 id=\"a\">A</h2><p>One.</p><p>Two.</p>");
}

#[test]
fn an_included_file_is_sanitized_and_links_within_its_copy() {
    let part = ("content/parts/_card.md", "## Card\n<b>`= n`</b> [up](#card) [b](b.md)\n\n<div>");
    let text = "```include\npage: parts/_card.md\nlet: n = 7\n```\n\nAfter.";
    let html = body_in(&[part, ("content/parts/b.md", "")], text);
    assert_eq!(words(&html), "Card 7 up b After.");
    assert_has(&html, "<a href=\"#card\">up</a> <a href=\"parts/b.html\">b</a></p><div></div><p>After.");
}

#[test]
fn each_row_gets_its_own_results_in_shared_html() {
    let page = "---\neach: b in beasts\n---\n<b>`= b.hp`</b>\n:::if b.hp > 5\n<i>Big</i>\n:::\n";
    let wiki =
        TestWiki::with(&[("content/beasts.csv", "name,hp\na,1\nb,7\nc,2\nd,8\ne,3\n"), ("content/beast.md", page)]);
    wiki.build();
    for (name, shown) in [("a", "1"), ("b", "7 Big"), ("c", "2"), ("d", "8 Big"), ("e", "3")] {
        let html = wiki.read(&format!("site/{name}.html"));
        let end = html.find("</i>").or(html.find("</b>")).unwrap();
        assert_eq!(words(&html[html.find("<b>").unwrap()..end]), shown);
    }
}

#[test]
fn a_section_that_is_not_well_formed_is_an_error() {
    let text =
        ":::else\n\n:::if true\n:::elif false\n:::\n:::else if false\n:::\n:::\n\n> :::if true\n\n:::for n in 1..2\n";
    assert_snapshot!(report(&[("content/a.md", text)]), @r#"
    error: this `:::else` belongs to no `:::if`
     --> content/a.md:1:1
      |
    1 | :::else
      | ^^^^^^^

    error: there is no `:::elif`
     --> content/a.md:4:1
      |
    4 | :::elif false
      | ^^^^^^^^^^^^^
      |
      = help: for another condition, put an `:::if` on the line below `:::else`, and close each with `:::`

    error: nothing may follow `:::else`
     --> content/a.md:6:9
      |
    6 | :::else if false
      |         ^^^^^^^^
      |
      = help: for another condition, put an `:::if` on the line below `:::else`, and close each with `:::`

    warning: this `:::` closes nothing, and shows as text
     --> content/a.md:8:1
      |
    8 | :::
      | ^^^

    error: this section is not closed
      --> content/a.md:10:3
       |
    10 | > :::if true
       |   ^^^^^^^^^^
       |
       = help: end it with a line that has only `:::`, indented as this one is

    error: this section is not closed
      --> content/a.md:12:1
       |
    12 | :::for n in 1..2
       | ^^^^^^^^^^^^^^^^
       |
       = help: end it with a line that has only `:::`, indented as this one is
    "#);
}

#[test]
fn a_loop_is_reported_once_with_its_chain() {
    let files = [("content/a.md", "![[b]]"), ("content/b.md", "![[c#Top]]"), ("content/c.md", "## Top\n![[a]]")];
    assert_snapshot!(report(&files), @r#"
    error: this text embeds itself: `content/a.md` → `content/b.md` → `content/c.md` → `content/a.md`
     --> content/a.md:1:1
      |
    1 | ![[b]]
      | ^^^^^^
      |
      = help: link to one of them instead, or embed only a section of it
    "#);
    assert_eq!(words(&body("## A\nOne.\n## B\n![[#A]]")), "A One. B A One.");
}

#[test]
fn text_that_multiplies_meets_a_limit() {
    let nested = ":::for a in 1..300\n:::for b in 1..300\nx\n:::\n:::";
    assert_has(&report(&[("content/a.md", nested)]), "more than 50000 repeats and embeds");
    let long = format!(":::for a in 1..400\n{}\n:::", "word ".repeat(20_000));
    assert_has(&report(&[("content/a.md", &long)]), "more than 32 MB of repeated text");
    let wiki = TestWiki::new();
    (0..25).for_each(|n| _ = wiki.write(&format!("content/p{n}.md"), format!("![[p{}]]", n + 1)));
    wiki.write("content/p25.md", "End.").run(&["check"]).fails().stderr_has("nest more than 20 deep");
}
