//! Text that GitHub's reading would lose or change.

use insta::assert_snapshot;

use super::{body, report};
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

#[test]
fn lost_or_changed_text_gets_a_warning() {
    let text = "$p = 15% + s$ and 10*2*3 %%ask Bo%% if a<b and c>d.\n\n| a |\n|---|\n| 1 | 2 |\n\n[Poison]: 5%\n\n\
                1. One\n5. Five\n";
    assert_snapshot!(report(&[("content/a.md", text)]), @r#"
    warning: `%` starts a comment in mathematics, so it and the rest of its line are left out
     --> content/a.md:1:1
      |
    1 | $p = 15% + s$ and 10*2*3 %%ask Bo%% if a<b and c>d.
      | ^^^^^^^^^^^^^
      |
      = help: for a percent sign, write `\%`

    warning: these stars make emphasis, and do not show
     --> content/a.md:1:21
      |
    1 | $p = 15% + s$ and 10*2*3 %%ask Bo%% if a<b and c>d.
      |                     ^^^
      |
      = help: to multiply, write `\*` or `×`, or put spaces around each star

    warning: this looks like a private note, and is published
     --> content/a.md:1:26
      |
    1 | $p = 15% + s$ and 10*2*3 %%ask Bo%% if a<b and c>d.
      |                          ^^^^^^^^^^
      |
      = help: to leave it out, set `dialect = "obsidian"` in sourcedive.toml, or write `<!-- … -->`

    warning: this is read as an HTML tag, so its words are left out
     --> content/a.md:1:41
      |
    1 | $p = 15% + s$ and 10*2*3 %%ask Bo%% if a<b and c>d.
      |                                         ^^^^^^^^^
      |
      = help: to show it as text, write `\<` or put spaces around the `<`

    warning: this row has more cells than its header, and loses them
     --> content/a.md:5:7
      |
    5 | | 1 | 2 |
      |       ^
      |
      = help: add a column to the header; for a `|` within a cell, write `\|`

    warning: this line defines the link `[Poison]`, so it is left out
     --> content/a.md:7:1
      |
    7 | [Poison]: 5%
      | ^^^^^^^^^^^^
      |
      = help: to show it as text, write `\[` for its first bracket

    warning: this item shows as number 2, since a list counts on from its first
      --> content/a.md:10:1
       |
    10 | 5. Five
       | ^
       |
       = help: to keep the numbers, write `\.` after each, or use a table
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
fn hidden_html_stays_hidden_from_readers_and_from_search() {
    let text = "<div hidden>\n\n# Zebra\n\nZebra\n\n</div>\n\nOpen <span style=\"color: red; DISPLAY : none !important\">zebra</span>\n\
                <font style=\"visibility:hidden\">zebra</font> door.\n";
    let wiki = TestWiki::with(&[("content/a.md", text)]);
    wiki.run(&["build"]).succeeds();
    let html = wiki.read("site/a.html");
    assert_eq!(html.matches("<span hidden=\"\">zebra</span>").count(), 2);
    assert_has(&html, "<div hidden=\"\">");
    assert_has(&html, "content=\"Open door.\"");
    for (_, bytes) in files_under(&wiki.path("site")).iter().filter(|(path, _)| *path != "a.html") {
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
