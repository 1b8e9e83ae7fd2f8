//! Obsidian, GitHub's wiki and Docusaurus.

use insta::assert_snapshot;

use super::{body_in, report, words};
use crate::support::{TestWiki, assert_has, assert_lacks};

const OBSIDIAN: (&str, &str) = ("sourcedive.toml", "dialect = \"obsidian\"");
const GITHUB: (&str, &str) = ("sourcedive.toml", "dialect = \"github-wiki\"");
const DOCUSAURUS: (&str, &str) = ("sourcedive.toml", "dialect = \"docusaurus\"");

#[test]
fn obsidian_leaves_comments_out_unchecked() {
    for (text, html) in [
        ("a %%[x](gone.md) `= 1/0`%% b", "<p>a  b</p>"),
        ("a\n%%\n\n```chart\n%%\nb %%c%%`%%d%%`", "<p>a<br>b <code>%%d%%</code></p>"),
        ("- a\n  %% b %%\n- c", "<ul><li>a</li><li>c</li></ul>"),
        ("<div>a%%b%%</div>", "<div>a</div>"),
        (
            "| a |\n|-|\n%%| b |%%\n| c%%|d%% |",
            "<div class=\"scroll\" tabindex=\"0\"><table><thead><tr><th>a</th></tr></thead><tbody><tr><td>c</td></tr></tbody></table></div>",
        ),
        (
            "~~~ad-note\ntitle: a%%b%%\nc%%d%%\n~~~",
            "<div class=\"alert alert-note\"><p class=\"alert-title\">a</p><p>c</p></div>",
        ),
        ("100%% sure", "<p>100%% sure</p>"),
    ] {
        assert_eq!(body_in(&[OBSIDIAN], text), html, "{text}");
    }
}

#[test]
fn obsidian_marks_text_and_keeps_queries_as_code() {
    let html = body_in(&[OBSIDIAN], "==a **b**== if x == y == z `==c==` `= this.hp`");
    assert_eq!(
        html,
        "<p><mark>a <strong>b</strong></mark> if x == y == z <code>==c==</code> <code>= this.hp</code></p>"
    );
}

#[test]
fn obsidian_finds_a_file_by_the_end_of_its_path() {
    let files = [
        OBSIDIAN,
        ("content/places/north/Troll Bridge.md", "## The Toll\n"),
        ("content/other.md", "# Troll Bridge"),
        ("content/files/map.pdf", ""),
    ];
    for link in [
        "[[Troll Bridge#the toll]]",
        "[[north/Troll Bridge#The Toll]]",
        "[x](Troll%20Bridge.md#The%20Toll)",
        "[x](<north/troll bridge#THE TOLL>)",
        "see ![[Troll Bridge#The Toll]]",
    ] {
        assert_has(&body_in(&files, link), "<a href=\"places/north/Troll%20Bridge.html#the-toll\">");
    }
    assert_eq!(body_in(&files, "[[map.pdf]] ![[map.pdf]]").matches("<a href=\"files/map.pdf\">map.pdf</a>").count(), 2);
}

#[test]
fn many_links_that_fit_several_pages_lead_to_the_dialect() {
    let links = "[[Troll]]\n\n".repeat(60);
    let files = [("content/a/troll.md", ""), ("content/b/troll.md", ""), ("content/index.md", &links)];
    assert_has(&report(&files), "`dialect = \"obsidian\"` lets such a link take the nearest page");
    TestWiki::with(&files).write(OBSIDIAN.0, OBSIDIAN.1).run(&["check"]).succeeds();
}

#[test]
fn obsidians_admonition_fences_are_asides() {
    let html = body_in(&[OBSIDIAN], "```ad-note\ntitle: A\nicon: x\n*B*\n```\n^name");
    let aside =
        "<div class=\"alert alert-note\" id=\"block.name\"><p class=\"alert-title\">A</p><p><em>B</em></p></div>";
    assert_eq!(html, aside);
}

#[test]
fn docusaurus_leaves_numbers_out_of_addresses() {
    let files = [DOCUSAURUS, ("content/01-basics/02-combat.md", "")];
    assert_has(&body_in(&files, "[a](basics/combat)"), "href=\"01-basics/02-combat.html\"");
}

#[test]
fn only_a_first_level_heading_that_opens_the_page_gives_a_title() {
    for (dialect, text, title) in [
        (OBSIDIAN, "## Stats\n# Drops", "Cave-Troll"),
        (OBSIDIAN, "It is big.\n# Drops", "Cave-Troll"),
        (OBSIDIAN, "%%a%%\n<div align=center>\n\n# Ogre", "Ogre"),
        (DOCUSAURUS, "import a from 'b'\n\n# Ogre", "Ogre"),
        (GITHUB, "# Ogre", "Cave Troll"),
    ] {
        let wiki = TestWiki::with(&[dialect, ("content/Cave-Troll.md", text)]);
        assert_has(&wiki.build().read("site/Cave-Troll.html"), &format!("<title>{title}"));
    }
}

#[test]
fn githubs_wiki_shows_emoji_codes_as_emoji() {
    let text = "## :x: Anvils\n\n:+1::heavy_check_mark: `:x:` :no_such: 1:100:5\n\n<div>:x:<code>:x:</code></div>";
    let html = body_in(&[GITHUB], text);
    assert_eq!(words(&html), "❌ Anvils 👍✔\u{fe0f} :x: :no_such: 1:100:5 ❌:x:");
    assert_has(&html, "id=\"x-anvils\"");
    assert_eq!(body_in(&[OBSIDIAN], ":x:"), "<p>:x:</p>");
}

#[test]
fn githubs_wiki_has_the_text_first() {
    let files = [GITHUB, ("content/crafts/Forge-Basics.md", "## Ore"), ("content/images/a.png", "")];
    for (text, html) in [
        ("[[*the* forge|Forge Basics#ORE]]", "<a href=\"crafts/Forge-Basics.html#ore\"><em>the</em> forge</a>"),
        ("| a |\n|---|\n| [[b\\|Forge Basics]] |", "<a href=\"crafts/Forge-Basics.html\">b</a>"),
        ("[b](forge-basics)", "<a href=\"crafts/Forge-Basics.html\">b</a>"),
        ("[[b|https://example.org/]]", "<a href=\"https://example.org/\">b</a>"),
        ("[[/images/a.png|alt=A, width=20px]]", "<img alt=\"A\" width=\"20\" src=\"images/a.png\">"),
    ] {
        assert_has(&body_in(&files, text), html);
    }
}

#[test]
fn mdx_keeps_its_text_and_loses_its_code() {
    let text = "import Tabs from '@theme/Tabs';\nimport Part from './_part.mdx';\nexport const a = {\n\n  b: 1,\n};\n\n\
                import duties are {/* not */}high.\n\n<Tabs groupId={a.b > 1}>\n  <TabItem value=\"a\" label=\"First\">\n    \
                **Bold**\n\n    ```js\n    import a from 'b'; <Foo />\n    ```\n  </TabItem>\n</Tabs>\n\n<Part />\n\n\
                <img src={require('/img/a.png').default} style={{width: 20}} />";
    let html = body_in(&[DOCUSAURUS, ("content/_part.mdx", "Shared."), ("static/img/a.png", "")], text);
    assert_eq!(words(&html), "import duties are high. First Bold import a from 'b'; &lt;Foo /&gt; Shared.");
    assert_has(&html, "<strong>Bold</strong>");
    assert_has(&html, "src=\"static/img/a.png\"");
    assert_lacks(&html, "Tab");
}

#[test]
fn an_unknown_component_gets_one_warning() {
    let page = "<Card\n  title={<b>it's</b>}>\nOne\n</Card>\n\n<Card>Two</Card> `<Code>`";
    assert_snapshot!(report(&[DOCUSAURUS, ("content/a.mdx", page), ("content/b.mdx", "<Card />")]), @r#"
    warning: the component `<Card>` is left out, and only the text within it shows
     --> content/a.mdx:1:1
      |
    1 | <Card
      | ^^^^^
      |
      = note: 2 files use it
    "#);
}

#[test]
fn an_obsidian_comment_that_is_never_closed_is_an_error() {
    for text in ["a %% b\n\nc", "%%\na", "%%a%% b%%"] {
        assert_has(&report(&[OBSIDIAN, ("content/a.md", text)]), "error: this comment is never closed");
    }
}

#[test]
fn mdx_shows_the_front_matter_as_text() {
    let page = "---\nabout: <b>*1* `= a`\n---\n<blockquote>{frontMatter.about}</blockquote>\n\n{frontMatter.about}{frontMatter.b}.";
    let html = body_in(&[DOCUSAURUS, ("content/a.md", page)], "![[a]]");
    assert_eq!(html, "<blockquote>&lt;b&gt;*1* `= a`</blockquote><p>&lt;b&gt;*1* `= a`.</p>");
}

#[test]
fn mdx_has_no_indented_code_and_keeps_its_styles() {
    let text = "<Tabs>\n        - a\n            - <b style={{textAlign: 'right', color: 'rgb(1,2,3)'}}>b</b>\n\n\
                \t\t\t```\n\t\t\t c\n\t\t\t```\n</Tabs>";
    let html = body_in(&[DOCUSAURUS], text);
    assert_has(&html, "<ul><li><b style=\"text-align: right; color: rgb(1,2,3)\">b</b></li></ul>");
    assert_has(&html, "<code> c</code></pre></li></ul>");
}

#[test]
fn starlights_components_keep_their_titles_and_links() {
    let text = "import { Card } from '@astrojs/starlight/components';\nimport map from './a.png';\n\n<CardGrid>\n    <LinkCard\n        \
                title=\"Eels\"\n        description=\"They bite.\"\n        href=\"eels.md\"\n    />\n    <Card title=\"Boats\">\n        \
                They *float*.\n    </Card>\n</CardGrid>\n\n<Aside type=\"tip\">Row.</Aside>\n\n<img src={map.src} />";
    let files = [DOCUSAURUS, ("content/eels.md", ""), ("content/a.png", ""), ("content/index.md", text)];
    let html = body_in(&files, text);
    assert_eq!(words(&html), "EelsThey bite. Boats They float. Tip Row.");
    for part in ["<a href=\"eels.html\">Eels</a><br>", "class=\"alert alert-tip\"", "src=\"a.png\""] {
        assert_has(&html, part);
    }
    assert_eq!(report(&files), "");
}
