//! What surrounds a page's text: navigation, generated pages, and a wiki's own templates.

use crate::support::{TestWiki, assert_has, assert_lacks};

/// The part of `html` from `start` to the next `end`.
fn part<'a>(html: &'a str, start: &str, end: &str) -> &'a str {
    let rest = &html[html.find(start).unwrap_or_else(|| panic!("no {start} in {html}"))..];
    &rest[..rest.find(end).unwrap()]
}

fn link_texts(html: &str) -> Vec<&str> {
    html.split("</a>").filter(|piece| piece.contains("<a ")).map(|piece| piece.rsplit('>').next().unwrap()).collect()
}

#[test]
fn the_menu_follows_order_and_then_titles() {
    let wiki = TestWiki::with(&[
        ("content/game/index.md", "# The Game"),
        ("content/game/a.md", "# Level 10"),
        ("content/game/b.md", "# Level 9"),
        ("content/game/c.md", "---\norder: 2\n---\n# Second"),
        ("content/game/d.md", "---\norder: 1\n---\n# Zeroth"),
    ]);
    let page = wiki.build().read("site/game/a.html");
    let menu = part(&page, "class=\"site-nav\"", "</ul>");
    assert_eq!(link_texts(menu), ["Front page", "The Game", "Zeroth", "Second", "Level 9", "Level 10"]);
    assert_has(menu, "aria-current=\"page\">Level 10<");
    assert_eq!(link_texts(part(&page, "class=\"breadcrumbs\"", "</nav>")), ["Wiki", "The Game"]);
}

#[test]
fn a_page_does_not_grow_with_the_wiki() {
    let size = |pages: usize| {
        let wiki = TestWiki::with(&[("content/game/hub.md", "# Hub")]);
        for n in 0..pages {
            wiki.write(&format!("content/game/p{n:03}.md"), "[[Hub]]");
        }
        wiki.build().read("site/game/hub.html").len()
    };
    assert_eq!(size(150), size(400));
}

#[test]
fn an_index_lists_the_pages_that_its_author_left_out() {
    let wiki = TestWiki::with(&[
        ("content/index.md", "See [[Axes]]."),
        ("content/axes.md", "# Axes"),
        ("content/bows.md", "# Bows"),
        ("content/deep/er/clubs.md", "# Clubs"),
    ]);
    let front = wiki.build().read("site/index.html");
    assert_eq!(link_texts(part(&front, "class=\"listing\"", "</ul>")), ["Bows", "deep"]);
    assert_eq!(link_texts(part(&wiki.read("site/deep/er/index.html"), "class=\"listing\"", "</ul>")), ["Clubs"]);
}

#[test]
fn a_page_names_the_others_that_link_to_it_once_each() {
    let wiki = TestWiki::with(&[("content/a.md", "# Axes\n[[Axes]]"), ("content/b.md", "# Bows\n[[Axes]] [[Axes]]")]);
    assert_eq!(link_texts(part(&wiki.build().read("site/a.html"), "What links here", "</p>")), ["Bows"]);
}

#[test]
fn categories_ignore_letter_case_and_never_share_a_file() {
    let wiki = TestWiki::with(&[
        ("content/a.md", "---\ncategories: [Whips, 'C#', '../up']\n---\n# Alpha"),
        ("content/b.md", "---\ncategories: [whips, WHIPS, C++]\n---\n# Beta"),
    ]);
    wiki.build();
    let members = |slug: &str| {
        let page = wiki.read(&format!("site/special/categories/{slug}.html"));
        link_texts(part(&page, "class=\"listing\"", "</ul>")).join(" ")
    };
    assert_eq!(["whips", "c", "c_2", "up"].map(members), ["Alpha Beta", "Alpha", "Beta", "Alpha"]);
}

#[test]
fn the_list_of_formulas_says_where_each_is_used() {
    let wiki = TestWiki::with(&[
        ("content/game/rules.md", "```formula\n/// A <b>hit</b>.\ndef hit(bonus = 0) = d6 + bonus\n```"),
        ("content/game/axes.md", "# Axes\n`= hit()` or `= hit(1)`"),
    ]);
    let page = wiki.build().read("site/special/formulas.html");
    assert_has(&page, "href=\"../game/rules.html#def.hit\">game.hit</a>(bonus)");
    assert_has(&page, "A &lt;b&gt;hit");
    assert_eq!(link_texts(part(&page, "Used on", "</p>")), ["Axes"]);
}

#[test]
fn values_keep_their_places_among_formula_blocks() {
    let text = "`= 11`\n```formula\ndef a() = 22\n```\n`= a()`\n```formula\ndef b() = 33\n```\n`= b()`";
    let page = TestWiki::with(&[("content/a.md", text)]).build().read("site/a.html");
    let values: Vec<&str> = page.split("<data value=\"").skip(1).map(|rest| &rest[..2]).collect();
    assert_eq!(values, ["11", "22", "33"]);
}

#[test]
fn a_page_shows_the_version_behind_the_formulas_that_it_reaches() {
    let config = "[sources.game]\nrepository = 'https://example.org/game'\ncommit = 'abcdef1'\nversion = 'Spring'";
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", config),
        ("content/rules.md", "```formula\n/// source: game a.c:1\ndef base() = 3\ndef twice() = 2 * base()\n```"),
        ("content/uses.md", "`= twice()`"),
        ("content/plain.md", "`= 1 + 1`"),
    ]);
    assert_has(&wiki.build().read("site/uses.html"), "href=\"https://example.org/game/tree/abcdef1\">Spring<");
    assert_lacks(&wiki.read("site/plain.html"), "Spring");
}

#[test]
fn the_description_is_the_first_paragraph_unless_that_spoils() {
    let wiki = TestWiki::with(&[
        ("content/a.md", "# Axes\n\nThey hit `= one_in(4)` of the time.\n\nMore."),
        ("content/b.md", "---\nspoiler: true\n---\nThe butler did it."),
    ]);
    assert_has(&wiki.build().read("site/a.html"), "name=\"description\" content=\"They hit 25% of the time.\"");
    let spoiler = wiki.read("site/b.html");
    assert_lacks(part(&spoiler, "<head>", "</head>"), "butler");
    assert_has(&spoiler, "Spoilers.");
}

#[test]
fn the_configured_addresses_give_a_sitemap_and_edit_links() {
    let config = "base_url = 'https://example.org/repo'\nrepository = 'https://example.org/code'\nbranch = 'trunk'";
    let wiki = TestWiki::with(&[("sourcedive.toml", config), ("content/C# notes.md", "Text")]);
    let page = wiki.build().read("site/C# notes.html");
    assert_has(&page, "href=\"https://example.org/code/edit/trunk/content/C%23%20notes.md\"");
    assert_has(&page, "rel=\"canonical\" href=\"https://example.org/repo/C%23%20notes.html\"");
    assert_has(&wiki.read("site/sitemap.xml"), "<loc>https://example.org/repo/C%23%20notes.html</loc>");
    assert_has(&wiki.read("site/404.html"), "href=\"https://example.org/repo/\"");
}

#[test]
fn an_alias_redirects_by_a_relative_address() {
    let wiki = TestWiki::with(&[("content/new.md", "---\naliases: [/old/er/x.html]\n---\nText")]);
    assert_has(&wiki.build().read("site/old/er/x.html"), "content=\"0; url=../../new.html\"");
}

#[test]
fn a_wiki_replaces_one_template_and_adds_one_style() {
    let wiki = TestWiki::with(&[("content/a.md", "---\nauthor: A & B\n---\nText")]);
    let style_address = || part(&wiki.build().read("site/a.html"), "site.css?v=", "\"").to_owned();
    let before = style_address();
    wiki.write("templates/footer.html", "<footer>{{ page?.extra?.author or site.title }}</footer>");
    wiki.write("templates/styles/added.css", "body { color: teal; }");
    assert_ne!(style_address(), before);
    assert_has(&wiki.read("site/a.html"), "<footer>A &amp; B</footer>");
    let styles = wiki.read("site/special/theme/site.css");
    assert!(styles.contains("--accent") && styles.ends_with("body { color: teal; }"));
}

#[test]
fn a_mistake_in_a_template_is_reported_once_at_its_line() {
    for mistake in ["{{ titel }}", "{% if %}", "{{ title | shout }}", "{% include \"nowhere.html\" %}"] {
        let wiki = TestWiki::with(&[("content/a.md", "A"), ("content/b.md", "B"), ("templates/head.html", "")]);
        wiki.write("templates/footer.html", format!("<footer>\n{mistake}\n</footer>"));
        let run = wiki.run(&["check"]).fails().stderr_has("templates/footer.html:2:");
        assert_eq!(run.stderr.matches("templates/footer.html").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn a_title_from_a_heading_shows_the_results_of_its_directives() {
    let page = "```formula\ndef f() = one_in(5)\n```\n\n# Steals `= f()` of `= 2 + 2` hits\n\nOr `= 1`.";
    let wiki = TestWiki::with(&[("content/a.md", page)]);
    assert_has(&wiki.build().read("site/a.html"), "<title>Steals 20% of 4 hits");
    assert_has(&wiki.read("site/index.html"), ">Steals 20% of 4 hits</a>");
}

#[test]
fn nested_loops_in_a_template_meet_a_limit() {
    let wiki = TestWiki::with(&[("content/a.md", "A"), ("content/b.md", "B")]);
    let loops = "{% for n in range(end=100000) %}\n".repeat(3) + "{{ n }}" + &"{% endfor %}".repeat(3);
    wiki.write("templates/footer.html", loops);
    let run = wiki.run(&["build"]).fails().stderr_has("`range` gives more than 1000000 numbers for one page");
    run.stderr_has("templates/footer.html:3:13").stderr_has("Failed with 1 error");
}

#[test]
fn each_page_has_the_whole_limit_of_range() {
    let wiki = TestWiki::with(&[("content/a.md", "A"), ("content/b.md", "B"), ("content/c.md", "C")]);
    wiki.write("templates/page.html", "{{ range(end=1000000) | last }}");
    assert_eq!(wiki.build().read("site/c.html"), "999999");
}

#[test]
fn a_template_that_writes_without_end_meets_a_limit() {
    let wiki = TestWiki::with(&[("content/a.md", "A"), ("templates/footer.html", "")]);
    wiki.write("templates/page.html", format!("{{% for n in range(end=1001) %}}{}{{% endfor %}}", "x".repeat(100_000)));
    wiki.run(&["check"]).fails().stderr_has("more than 100 MB for one page").stderr_has("templates/page.html");
}

#[test]
fn a_folder_of_scripts_becomes_one_asset() {
    let wiki = TestWiki::with(&[
        ("content/a.md", "A"),
        ("templates/scripts/map/a.js", "one();"),
        ("templates/scripts/map/b.js", "two();"),
        ("templates/footer.html", "{{ assets['map.js'] }}"),
    ]);
    assert_has(&wiki.build().read("site/a.html"), "special/theme/map.js?v=");
    assert_eq!(wiki.read("site/special/theme/map.js"), "one();\ntwo();");
}

#[test]
fn the_font_for_mathematics_comes_with_its_licence() {
    let wiki = TestWiki::with(&[("content/a.md", "$x$")]);
    assert_has(&wiki.build().read("site/special/theme/site.css"), "url(static/math-font.woff2)");
    assert!(wiki.exists("site/special/theme/static/math-font.woff2"));
    assert_has(&wiki.read("site/special/theme/static/math-font-licence.txt"), "SIL OPEN FONT LICENSE");
}
