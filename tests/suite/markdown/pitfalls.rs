//! Text that GitHub's reading would lose or change.

use insta::assert_snapshot;

use super::{body, body_in, report, words};
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

#[test]
fn the_stars_of_a_product_show() {
    let products = ["12*4*5", "a*b*c*d", "2*3 and 4*5", "a*b + c*d", "(a+b)*c*2", "2**8 to 2**16", "x**2 + y**2"];
    for text in products.into_iter().chain(["0.5*level*dégâts", "攻撃*1.5*倍率", "урон*2*крит"]) {
        assert_eq!(body(text), format!("<p>{text}</p>"));
        assert_eq!(body(&format!("__It is {text}.__")), format!("<p><strong>It is {text}.</strong></p>"));
    }
    assert_eq!(body("*It is atk*mult*crit or 2*3.*"), "<p><em>It is atk*mult*crit or 2*3.</em></p>");
    assert_eq!(
        words(&body("*3* turns, *re*roll un*do*, un**believ**able, **5**th, は*重要*で")).matches('*').count(),
        0
    );
}

#[test]
fn a_percent_sign_in_mathematics_shows() {
    for (text, shown) in [
        ("$p = 15% + s$", "p=15%+s"),
        ("$a % b + 5\\%$", "a%b+5%"),
        ("$$\n5% + h % 2 % a note\n% another\nb\n$$", "5%+h%2b"),
    ] {
        assert_eq!(words(&body(text)), shown);
    }
}

#[test]
fn what_only_looks_like_a_tag_shows() {
    for text in ["/kick <Player> <time>", "hp<max and mp>0", "a<b and c>d", "<item>", "a </b2> <item id=\"3\">"] {
        assert_eq!(body(text), format!("<p>{}</p>", text.replace('<', "&lt;").replace('>', "&gt;")));
    }
    assert_eq!(body("<item>\n*a*"), "<p>&lt;item&gt;<em>a</em></p>");
    assert_eq!(body("<div>/give <item></div>"), "<div>/give &lt;item&gt;</div>");
    assert_eq!(body("a <time>b</time> <Card>c</Card><input>"), "<p>a <time>b</time> c</p>");
}

#[test]
fn a_definition_that_defines_no_link_shows() {
    for text in [
        "[Crit]: 1.5x",
        "[Odds]: 50/50",
        "[Fire]: 5 (per turn)",
        "[Rank]: #1",
        "[Drop]: ???",
        "[At]: St.Peter",
        "[A]: 1\n[A]: 2",
    ] {
        assert_eq!(
            body(&format!("`[Crit]`\n\n{text}")),
            format!("<p><code>[Crit]</code></p><p>{}</p>", text.replace('\n', ""))
        );
    }
    assert_eq!(body("> - [Timer]: 2:30"), "<blockquote><ul><li>[Timer]: 2:30</li></ul></blockquote>");
    assert_eq!(body("[//]: # (a)\n[b]: <> (c)\n[d]: e.md#f\n[g]: https://example.org\n[h]: #i"), "");
    assert_eq!(
        body_in(&[("content/eel.md", "")], "[an  Eel]\n\n[An eel]: eel"),
        "<p><a href=\"eel.html\">an  Eel</a></p>"
    );
}

#[test]
fn a_list_shows_its_numbers_unless_all_are_equal() {
    assert_eq!(body("10. a\n5. b\n6. c"), "<ol start=\"10\"><li>a</li><li value=\"5\">b</li><li>c</li></ol>");
    assert_eq!(body("> 1. a\n> 1. b"), "<blockquote><ol><li>a</li><li>b</li></ol></blockquote>");
    assert_eq!(body("> - a\n>\n>\t2. b\n>\t7. c").matches("value=\"7\"").count(), 1);
}

#[test]
fn a_row_keeps_its_extra_cells() {
    let text = "| a |\n|---|\n| 1 | - *2* || `= 1 + 2` \\| 4 |\n";
    assert_eq!(words(&body(text).replace("<td>", ";")), "a;1;- 2;;3 | 4");
    assert_snapshot!(report(&[("content/a.md", "| a |\n|---|\n| 1 | 2 |")]), @r"
    warning: this row has more cells than its header
     --> content/a.md:3:5
      |
    3 | | 1 | 2 |
      |     ^^^
      |
      = help: add a column to the header; for a `|` within a cell, write `\|`
    ");
}

#[test]
fn a_style_keeps_only_what_is_harmless() {
    let style =
        "TEXT-decoration:line-through!important; position: fixed; background: URL(//a.org); color: rgb(1, 2, 3)";
    for tag in ["span", "font"] {
        let html = body(&format!("a <{tag} style=\"{style}\">50</{tag}>30"));
        assert_eq!(html, "<p>a <span style=\"text-decoration: line-through; color: rgb(1, 2, 3)\">50</span>30</p>");
    }
    assert_eq!(body("a <b style=\"background: u\\72l(a); width: image-set('a')\">b</b>"), "<p>a <b>b</b></p>");
}

#[test]
fn a_comment_never_shows_whatever_it_spans() {
    for (text, shown) in [
        ("a <!-- x\n\n## x\n\n```chart\n:::if x\n--> b", "a b"),
        ("- a <!-- x\n- x\n\nx -->\n- b", "a b"),
        ("> a\n> <!-- x\n\nx -->\n\nb", "a b"),
        ("<div>a <!-- x\n\nx --> b</div>", "a b"),
        ("<!-- x --> *a* <!--> b", "a b"),
        ("| a |\n|---|\n<!-- | x | -->\n| b |", "ab"),
        (":::if true <!-- x -->\na\n::: <!-- x\n\nx -->\nb", "a b"),
        ("!!! note \"a\" <!-- x -->\n    b <!-- x\n\n    x -->", "a b"),
        ("`<!--` a `-->`\n\n    <!-- b -->", "&lt;!-- a --&gt; &lt;!-- b --&gt;"),
    ] {
        assert_eq!(words(&body(text)), shown, "{text}");
    }
    assert_eq!(body("- a\n\n<!-- -->\n\n- b").matches("<ul>").count(), 2);
}

#[test]
fn what_would_be_published_by_mistake_is_an_error() {
    let text = "%%ask Bo%%\n\n:::iff false\n:::\n\n<!--@include: ./rates.md-->\n";
    assert_snapshot!(report(&[("content/a.md", text)]), @r#"
    error: this looks like a private note, and would be published
     --> content/a.md:1:1
      |
    1 | %%ask Bo%%
      | ^^
      |
      = help: to leave it out, write `<!-- … -->` or set `dialect = "obsidian"`; to show it, write `\%\%`

    error: there is no `:::iff`
     --> content/a.md:3:1
      |
    3 | :::iff false
      | ^^^^^^^^^^^^
      |
      = help: did you mean `:::if`?

    error: VitePress's `@include` is a comment here, so the file would not show
     --> content/a.md:6:1
      |
    6 | <!--@include: ./rates.md-->
      | ^^^^^^^^^^^^^^^^^^^^^^^^^^^
      |
      = help: write this in its place:
              ```include
              page: ./rates.md
              ```
    "#);
}

#[test]
fn a_link_that_fits_a_title_and_a_file_name_gets_a_warning() {
    let files = [("content/whip.md", "# Lash"), ("content/arms.md", "# Whip"), ("content/a.md", "[[Whip]] [[Lash]]")];
    assert_snapshot!(report(&files), @r#"
    warning: `Whip` leads to `arms.md` by its title, but is also the name of `whip.md`
     --> content/a.md:1:1
      |
    1 | [[Whip]] [[Lash]]
      | ^^^^^^^^
      |
      = help: give the path: `[[/arms]]` or `[[/whip]]`
    "#);
    assert_eq!(report(&[("content/whip.md", "# Whip"), ("content/a.md", "[[Whip]]")]), "");
}

#[test]
fn hidden_html_is_in_no_file_of_the_site() {
    let text = "<div hidden>\n\n# Zebra\n\nZebra\n\n</div>\n\nOpen <span style=\"color: red; DISPLAY : none !important\">zebra</span>\n\
                <font style=\"visibility:hidden\"><font>a</font> zebra</font><a id=\"old\" hidden></a> door. [](#old)\n";
    let wiki = TestWiki::with(&[("content/a.md", text)]);
    wiki.run(&["build"]).succeeds();
    let html = wiki.read("site/a.html");
    assert_has(&html, "content=\"Open door.\"");
    for bytes in files_under(&wiki.path("site")).values() {
        assert_lacks(&String::from_utf8_lossy(bytes).to_lowercase(), "zebra");
    }
}

#[test]
fn an_end_tag_ends_its_block_in_any_case() {
    assert_eq!(body("<PRE>a</PRE>\n\n*b* `</PRE>`"), "<pre>a</pre><p><em>b</em> <code>&lt;/PRE&gt;</code></p>");
    assert_eq!(body("<style>a</sTyLe>\n\n*b*"), "<p><em>b</em></p>");
}

#[test]
fn emphasis_ends_beside_cjk_punctuation() {
    for (text, html) in [
        ("**警告：**毒と**「弓」**が", "<strong>警告：</strong>毒と<strong>「弓」</strong>が"),
        ("**注意：**甲，**乙**丙", "<strong>注意：</strong>甲，<strong>乙</strong>丙"),
        ("確率は**50%**で、*(注)*を", "確率は<strong>50%</strong>で、<em>(注)</em>を"),
        ("**`a`**를 `：**毒`", "<strong><code>a</code></strong>를 <code>：**毒</code>"),
        ("a**(b)**c", "a**(b)**c"),
    ] {
        assert_eq!(body(text), format!("<p>{html}</p>"));
    }
}

#[test]
fn a_bare_url_ends_before_cjk_punctuation() {
    let html = body("見てhttps://a.org/x。次は「https://b.org/毒」！www.c.orgです “https://d.org/e”");
    let addresses: Vec<_> = html.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(addresses, ["https://a.org/x", "https://b.org/毒", "http://www.c.org", "https://d.org/e"]);
}
