//! What MediaWiki and its extensions render, as Markdown.

use rand::seq::IndexedRandom;
use rand::{SeedableRng, rngs::ChaCha8Rng};

use super::server::OldWiki;
use super::{body, imported, link};
use crate::rows::shown;
use crate::support::{assert_has, assert_lacks, files_under};

#[rustfmt::skip]
const CASES: &[(&str, &str)] = &[
    ("<h1>A</h1><h2>B<span class=\"mw-editsection\">edit</span></h2><div id=\"toc\" class=\"toc\">1</div>", "## A\n\n### B"),
    ("<p><b>Big <i>axe</i> </b>x<sup>2</sup>, un<b>real</b><br>H<sub>2</sub> <s>old</s></p>", "**Big *axe*** x<sup>2</sup>, un<b>real</b>\\\nH<sub>2</sub> ~~old~~"),
    ("<p>a<span style=\"display: none\">b</span><style>p{}</style><script>c</script> <strong class=\"error\">d</strong></p>", "a"),
    ("<ol start=\"3\"><li>a<ul><li>b</li></ul></li><li>c</li></ol>", "3. a\n   - b\n4. c"),
    ("<dl><dt>Term</dt><dd>Sense</dd></dl><dl><dd>Reply</dd></dl>", "**Term**\n\nSense\n\n> Reply"),
    (
        "<p>In</p><div style=\"display: inline-block\"><p>1.0<br></p>☑</div> <div style=\"display:inline-block\"><p>2</p><p>0</p></div>\
         <p>So</p>a<div style=\"display:inline\">b</div><div style=\"display:inline\">c</div>",
        "In\n\n1.0 ☑ · 2 0\n\nSo\n\na b c",
    ),
    ("<div class=\"hlist\"><ul><li>a</li><li>b</li></ul></div>", "a · b"),
    (
        "<p>A<sup class=\"reference\"><a href=\"#cite_note-x-1\">[1]</a></sup>(b)</p><ol class=\"references\">\
         <li id=\"cite_note-x-1\"><span class=\"mw-cite-backlink\">↑</span> <span class=\"reference-text\">Seen</span></li></ol>",
        "A[^1]\\(b)\n\n[^1]: Seen",
    ),
    (
        "<p>So <span class=\"mwe-math-element\"><span style=\"display: none\"><math><mi>x</mi>\
         <annotation>{\\displaystyle x^{2}}</annotation></math></span><img alt=\"x\"></span>, 2<span class=\"tex\">$ y $</span></p>\
         <dl><dd><span class=\"mwe-math-element\"><img class=\"mwe-math-fallback-image-inline\" alt=\"a+b\"></span></dd></dl>",
        "So $x^{2}$, 2$`y`$\n\n```math\na+b\n```",
    ),
    ("<div class=\"mw-highlight mw-highlight-lang-lua\"><pre><span class=\"linenos\"></span>x = <span>\"```\"</span>\n</pre></div>", "````lua\nx = \"```\"\n````"),
    ("<div class=\"mw-highlight mw-highlight-lang-formula\"><pre>def a = 1</pre></div><code>= 2d6</code>", "```\ndef a = 1\n```\n\n``= 2d6``"),
    ("<div class=\"tabber\"><div class=\"tabbertab\" title=\"Easy\"><p>a</p></div></div>", "=== \"Easy\"\n    a"),
    (
        "<div class=\"wds-tabber\"><ul><li class=\"wds-tabs__tab\"><a href=\"#\">Easy</a></li><li class=\"wds-tabs__tab\">Hard</li></ul>\
         <div class=\"wds-tab__content\">a</div><div class=\"wds-tab__content\" style=\"display:none\">b</div></div>",
        "=== \"Easy\"\n    a\n\n=== \"Hard\"\n    b",
    ),
    ("<table class=\"ambox\"><tr><td></td><td><b>Stub</b><br>Help out.</td></tr></table>", ":::note Stub\nHelp out.\n:::"),
    ("<div class=\"hatnote\">See also.</div>", "!!! note \"\"\n    See also."),
    ("<div class=\"mw-collapsible mw-collapsed\">Ending<div class=\"mw-collapsible-content\">He wins.</div></div>", ":::details Ending\nHe wins.\n:::"),
    (
        "<ul class=\"gallery\"><li><div><img src=\"/images/A.png\" width=\"9\"></div><div class=\"gallerytext\">An ant</div></li></ul>",
        "<div class=\"cards\">\n\n- ![[A.png|9]]\n\n  An ant\n\n</div>",
    ),
    (
        "<table><tr><th colspan=\"3\">Drops</th></tr><tr><th>Item</th><th>Rate</th></tr><tr><th>a|b</th><td><p>1</p><p>2</p></td></tr></table>",
        "**Drops**\n\n| Item | Rate |\n|---|---|\n| **a\\|b** | 1<br>2 |",
    ),
    (
        "<table><tr><td rowspan=\"2\"><b>a</b></td><td>`= 1`</td></tr><tr><td><span class=\"tex\">$ x $</span> cm</td></tr></table>",
        "<table>\n<tr><td rowspan=2><b>a</b><td>&#96;= 1&#96;\n<tr><td>\n\n$x$ cm\n\n</table>",
    ),
    (
        "<table><tr><th style=\"color:red\">Map</th><th>Drop</th></tr><tr><td style=\"background:#ccf\">1</td><td bgcolor=\"#CCFFCC\"></td></tr>\
         <tr><td>2</td><td style=\"background: rgb(216, 86, 88)\"></td></tr><tr><td>3</td><td></td></tr></table>\
         <span style=\"background:#ccffcc\">Common</span>",
        "| Map | Drop |\n|---|---|\n| 1 | 🟩 |\n| 2 | 🟥 |\n| 3 |  |\n\nCommon 🟩",
    ),
    (
        "<table><tr><td style=\"background:#f0f0ff\">a</td><td style=\"color:green\">Yes</td></tr><tr><td>a</td><td style=\"color:red\">No</td></tr></table>",
        "| | |\n|---|---|\n| a | Yes |\n| a | No |",
    ),
    (
        "<font color=\"Gold\">★</font> <span style=\"color:#80f\">★</span> <span style=\"color:gold\">Hot</span> Hot<pre><span style=\"color:gold\">★</span></pre>",
        "★ 🟨 ★ 🟪 Hot Hot\n\n```\n★\n```",
    ),
    ("<table><tr><td><h2>Left</h2>a</td><td>b</td></tr></table>", "## Left\n\na\n\nb"),
    ("<a href=\"javascript:alert(1)\" onclick=\"x\">a</a> <abbr title='\"><script>'>b</abbr>", "a <abbr title=\"&quot;&gt;&lt;script&gt;\">b</abbr>"),
];

#[test]
fn html_becomes_the_markdown_that_a_person_would_write() {
    let numbered = CASES.iter().enumerate();
    let wiki = imported(
        numbered
            .clone()
            .fold(OldWiki::default().file("A.png", ""), |old, (at, case)| old.page(&format!("P{at}"), case.0)),
    );
    let wrong: Vec<_> =
        numbered.map(|(at, case)| (body(&wiki, &format!("P{at}")), case.1)).filter(|it| it.0 != it.1).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn references_stay_where_the_old_page_lists_them() {
    let mark = |id| format!("<sup class=\"reference\"><a href=\"#cite_note-{id}\">[9]</a></sup>");
    let list = |id| format!("<ol class=\"references\">\n<li id=\"cite_note-{id}\">Note {id}.</li>\n</ol>");
    let (text, first, last) = (format!("<p>A{}{}</p>", mark("x"), mark("y")), list("y"), list("x"));
    let places = [
        "@",
        "<div class=\"mbox\">@</div>",
        "<div class=\"mw-collapsed\">@</div>",
        "<div class=\"tabbertab\" title=\"T\">@</div>",
        "<ul><li>@</li></ul>",
        "<table><tr><th>a</th><th>b</th></tr><tr><td colspan=\"2\">@</td></tr></table>",
        "<table><tr><td rowspan=\"2\">a</td><td>@</td></tr><tr><td>b</td></tr></table>",
    ];
    let page = |old: OldWiki, (at, place): (usize, &&str)| {
        old.page(&format!("P{at}"), &format!("{text}{}<h2>Sources</h2>{last}", place.replace('@', &first)))
    };
    let wiki = imported(places.iter().enumerate().fold(OldWiki::default(), page));
    let listed = "<div class=\"footnotes\">\n\n[^2]: Note y.\n\n</div>";
    assert_eq!(body(&wiki, "P0"), format!("A[^1][^2]\n\n{listed}\n\n## Sources\n\n[^1]: Note x."));
    for (at, place) in places.iter().enumerate() {
        let text = shown(&wiki, &format!("wiki/P{at}.html"));
        let found = ["Note y.", "Sources", "Note x."].map(|it| text.find(it));
        assert!(found[0].is_some() && found.is_sorted() && !text.contains("[^"), "{place}: {text}");
    }
}

#[test]
fn a_colour_is_kept_where_a_row_has_another_on_another_page() {
    let html = |colour| {
        let cell = |text| format!("<td style=\"background-color: {colour};\">{text}</td>");
        let (values, label) = (cell("Craftable") + &cell("Sold"), cell("<b>Kind</b>").replace(';', "!important"));
        format!("<table class=\"infobox\"><tr>{label}<td>Gun</td></tr><tr>{values}</tr></table>")
    };
    let pages = [
        ("A", "#d85658", "Craftable🟥Sold🟥"),
        ("B", "#51fb51", "Craftable🟩Sold🟩"),
        ("C", "#fcfcfc", "CraftableSold"),
    ];
    let wiki = imported(pages.iter().fold(OldWiki::default(), |old, page| old.page(page.0, &html(page.1))));
    for (title, _, values) in pages {
        assert_has(&shown(&wiki, &format!("wiki/{title}.html")).replace([' ', '·'], ""), &format!("KindGun{values}"));
    }
}

#[rustfmt::skip]
const MARKS: &[&str] = &[
    "`= 2d6`", "```formula", ":::if true", ":::", "!!! note \"a\"", "=== \"a\"", "/// note", "<script>", "<!--", "-->", "%%", "%",
    "[[a]]", "![[a]]", "[a](b)", "[^1]", "[a]: b", "[", "]", "(", ")", "!", "$x$", "$", "*", "**", "_", "~~", "\\", "|", "#", ">",
    "- ", "+", "1.", "---", "===", "{#id}", "{.wide}", "{row.a}", "{", "}", "^name", "&amp;", "&", "<br>", "\"", ":", "//", "=", "a", "7",
    "剣", " ", " ", "`", ":material-cog: ",
];

/// Places for two texts.
#[rustfmt::skip]
const PLACES: &[&str] = &[
    "<p>@@</p>", "<p>@<br>@</p>", "<h2>@@</h2>", "<p>@<b>@</b></p>", "<p><i>@</i><b>@</b>a</p>", "<p><b><i>@</i>@</b></p>",
    "<p><code>@</code>@</p>", "<pre>@\n@</pre>", "<ul><li>@<ul><li>@</li></ul></li></ul>", "<blockquote>@<pre>@</pre></blockquote>",
    "<p>@<a href=\"/wiki/Start\">@</a></p>", "<p><a href=\"https://example.org/\">@</a>@</p>", "<p><a href=\"/wiki/Start\">a</a>@@</p>",
    "<table><tr><th>@</th><th>a</th></tr><tr><td><code>@</code></td><td>a</td></tr></table>",
    "<table><tr><td rowspan=\"2\">@</td><td>@</td></tr><tr><td>a</td></tr></table>",
    "<div class=\"mbox\"><b>@</b><br>@</div>", "<div class=\"tabber__tab\">a@</div><div class=\"tabber__panel\">@</div>",
    "<table class=\"infobox\"><tr><th>a@a</th><td>a@</td></tr></table>",
];

#[test]
fn imported_text_stays_text_wherever_it_stands() {
    let mut random = ChaCha8Rng::seed_from_u64(25);
    let mut text = || (0..3).map(|_| *MARKS.choose(&mut random).unwrap()).collect::<String>();
    let (mut old, mut expected) = (OldWiki::default().page("Start", ""), Vec::new());
    for (at, place) in PLACES.iter().cycle().take(PLACES.len() * 25).enumerate() {
        let escaped = |text: String| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let html = place.replacen('@', &escaped(text()), 1).replacen('@', &escaped(text()), 1);
        old = old.page(&format!("P{at}"), &html);
        expected.push(html);
    }
    let wiki = imported(old);
    let letters = |html: &str| {
        let text: String = html.split('<').map(|part| part.split_once('>').map_or(part, |it| it.1)).collect();
        let text = text
            .replace("&quot;", "\"")
            .replace("&#39;", "'")
            .replace("&#x2F;", "/")
            .replace("&gt;", ">")
            .replace("&lt;", "<");
        text.replace("&amp;", "&").replace(|c: char| c.is_whitespace() || c == '\u{2060}', "").replace('−', "-")
    };
    let differs = |(at, html): (usize, &String)| {
        let page = wiki.read(&format!("site/wiki/P{at}.html"));
        let shown = page.split_once("<div class=\"page-body\">").unwrap().1.split_once("<footer").unwrap().0;
        (letters(shown) != letters(html)).then(|| format!("{html}\n{}\n{shown}", body(&wiki, &format!("P{at}"))))
    };
    let wrong: Vec<_> = expected.iter().enumerate().filter_map(differs).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_missing_icon_shows_its_name_where_nothing_else_says_it() {
    let icon = |name: &str, width| {
        let size = format!("class=\"mw-broken-media\" data-width=\"{width}\"");
        format!("<span><a href=\"/wiki/File:{name}.png\"><span {size}>File:{name}.png</span></a></span>")
    };
    let [gold, bat, key, yes] = ["Gold &amp; coin", "Bat", "Icon A", "Yes"].map(|name| icon(name, 20));
    let html = format!(
        "<table class=\"infobox\"><tr><th>Price</th><td>50 {gold}</td></tr></table>\
         <p>{bat} Wings cost <b>5</b> {gold}. Press {key} to buy 3 {bat} bats.</p><p>2 {map}</p>\
         <table><tr><th>Foe</th><th></th><th>Flies</th></tr><tr><td>Bat</td><td>{bat}</td><td>{yes}</td></tr></table>",
        map = icon("Map", 300)
    );
    let wiki = imported(OldWiki::default().page("Shop", &html));
    let expected = [
        "text \"Price\": {row.price} ![[Gold_&_coin.svg]]\n",
        "Wings cost **5** ![Gold & coin](/files/Gold_&_coin.svg). Press ![A](/files/A.svg) to buy 3 bats.\n\n2\n",
        "| Bat |  | ![Yes](/files/Yes.svg) |",
    ];
    expected.iter().for_each(|text| assert_has(&body(&wiki, "Shop"), text));
    assert_eq!(files_under(&wiki.path("content/files")).len(), 3);
    assert_has(&wiki.read("site/files/Gold_&_coin.svg"), ">Gold &amp; coin</text>");
}

#[test]
fn text_that_nests_too_deep_is_kept() {
    let html = format!("{}deep{}after", "<ul><li>".repeat(5000), "</li></ul>".repeat(5000));
    let call = format!("Infobox|a={}", "<template>".repeat(100_000));
    let text = shown(&imported(OldWiki::default().page_with_calls("Start", &html, &[&call])), "wiki/Start.html");
    assert_has(&text, "deep after");
}

#[test]
fn a_box_that_pages_share_is_one_part() {
    let names =
        ["Great hammer of the north", "Small hammer of the south", "Old hammer of the east", "New hammer of the west"];
    let page = |old: OldWiki, own: &&str| {
        let item = |name: &str| {
            if name == *own { format!("<a class=\"mw-selflink selflink\">{name}</a>") } else { link(name, name) }
        };
        old.page(
            own,
            &format!("<p>Text</p><div class=\"navbox\"><div>All hammers</div>{}</div>", names.map(item).join(", ")),
        )
    };
    let wiki = imported(names.iter().fold(OldWiki::default(), page));
    assert_eq!(body(&wiki, "Old_hammer_of_the_east"), "Text\n\n![[_parts/All_hammers]]");
    assert_eq!(files_under(&wiki.path("content/wiki/_parts")).len(), 1);
    assert_has(&shown(&wiki, "wiki/New_hammer_of_the_west.html"), "All hammers Great hammer of the north");
    assert_lacks(&wiki.read("content/wiki/_parts/All_hammers.md"), "<");
}
