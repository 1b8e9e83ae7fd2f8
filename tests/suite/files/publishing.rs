//! What is published starts from the pages, and follows what they use.

use serde_json::{Value as Json, json};
use sourcedive_engine::browser::Engine;

use crate::rows::shown;
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

/// The files of the site that hold some text.
fn holding(wiki: &TestWiki, text: &str) -> Vec<String> {
    let files = files_under(&wiki.path("site")).into_iter();
    files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text)).map(|(path, _)| path).collect()
}

/// Those that are neither pages nor the build's own.
fn copied(wiki: &TestWiki) -> Vec<String> {
    let is_generated = |path: &str| {
        path.ends_with(".html")
            || ["special/", ".sourcedive", ".nojekyll", "sitemap"].iter().any(|it| path.starts_with(it))
    };
    files_under(&wiki.path("site")).into_keys().filter(|path| !is_generated(path)).collect()
}

fn with_files(page: &str, names: &[&str]) -> TestWiki {
    let wiki = TestWiki::with(&[("content/index.md", page)]);
    names.iter().for_each(|name| _ = wiki.write(&format!("content/{name}"), "x"));
    wiki
}

#[test]
fn a_file_is_published_only_where_shown_text_the_configuration_or_the_host_asks_for_it() {
    let page = "![](a.png) [[b.dat]] `= \"c.png\" as image` [d](https://example.org/w/d.zip)\n\n![[_part]]\n\n\
                :::if false\n![](hidden.png)\n:::\n";
    let used =
        [".well-known/x", "CNAME", "a.png", "art/c.png", "b.dat", "d.zip", "e.png", "robots.txt", "saves/1/f.sav"];
    let wiki = with_files(page, &[&used[..], &["hidden.png", "draft.png", "idle.png", "art/CNAME"]].concat());
    wiki.write("content/_part.md", "![](e.png)").write("content/_idle.md", "![](idle.png)");
    wiki.write("content/draft.md", "---\ndraft: true\n---\n![](draft.png)");
    wiki.write("sourcedive.toml", "copy = ['saves/']\nbase_url = 'https://example.org/w'");
    wiki.run(&["build", "--strict"]).succeeds().stderr_has("4 unlinked files left out");
    assert_eq!(copied(&wiki), used);
    assert_eq!(copied(wiki.write("content/index.md", "").build()), [".well-known/x", "CNAME", "robots.txt", used[8]]);
}

#[test]
fn the_theme_and_the_files_that_it_loads_use_files_too() {
    let used = ["art/ink.png", "art/logo (1).png", "cover.png", "font.woff2", "own.css", "paper.png"];
    let page = "---\ncover: cover.png\nscan: scan.png\n---\n![](art/map.svg)";
    let wiki = with_files(page, &[&used[..], &["scan.png"]].concat());
    wiki.write("content/own.css", "@font-face { src: url(font.woff2) }");
    wiki.write("content/art/map.svg", "<svg xmlns='http://www.w3.org/2000/svg'><image href='ink.png'/></svg>");
    wiki.write("templates/styles/custom.css", "body { background: url(../../paper.png) }");
    wiki.write("templates/head.html", "<link href=\"{{ root }}own.css\"><link href='{{ page?.extra?.cover or '' }}'>");
    wiki.write("templates/footer.html", "<img src=\"{{ root }}art/logo (1).png\">").build();
    assert_eq!(copied(&wiki), [&used[..2], &["art/map.svg"], &used[2..]].concat());
}

#[test]
fn a_file_that_is_left_out_cannot_fail_the_build() {
    let wiki = with_files("", &["broken.svg", "a.svgz", "special/a.png", "sitemap.xml", "bad.json"]);
    assert_eq!(copied(wiki.build()), [""; 0]);
    wiki.write("content/index.md", "![](special/a.png)").run(&["check"]).fails().stderr_has("kept for the pages");
    wiki.write("content/index.md", "![](broken.svg)").run(&["check"]).fails().stderr_has("broken.svg:1:1");
}

#[test]
fn the_browser_gets_the_formulas_that_pages_show_or_reach_without_unshown_comments() {
    let rules = "```formula\n/// doc_of_reached\ndef reached() = 1 + // inner_note\n  2\n\
                 def first() = reached()\ndef never_called() = 3\n```\n";
    let page = "`= first()`\n\n```calculator\n// block_note\ninput: n = 1..2\ny: n * first()\n```\n\n\
                ```formula\n/// doc_of_shown\ndef on_show() = 4\n```\n\n\
                :::if false\n```formula\ndef in_hiding() = reached()\n```\n:::\n";
    let wiki = TestWiki::with(&[("content/index.md", page), ("content/_rules.md", rules)]);
    wiki.build();
    for private in ["doc_of_reached", "inner_note", "never_called", "block_note", "in_hiding"] {
        assert_eq!(holding(&wiki, private), [""; 0], "{private}");
    }
    for public in ["reached", "first", "on_show", "doc_of_shown"] {
        assert_has(&wiki.read("site/special/playground.js"), public);
        assert_has(&wiki.read("site/special/formulas.html"), public);
    }
    let address = |wiki: &TestWiki| attribute(&wiki.read("site/special/playground.html"), "data-playground=\"", '"');
    let before = address(&wiki);
    assert_ne!(address(wiki.replace("content/_rules.md", "1 +", "5 +").build()), before);
}

fn attribute(html: &str, start: &str, end: char) -> String {
    html.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
}

const BEASTS: &str = "name,hp,fire,dry chance,notes\nRat,5,2,3,zorblax\nOgre,40,7,9,zorblax\n";

fn with_beasts(page: &str) -> TestWiki {
    let arms = "name,notes,against\nAxe,heavy,fire\nBow,light,hp\n";
    TestWiki::with(&[("content/beasts.csv", BEASTS), ("content/arms.csv", arms), ("content/page.md", page)])
}

/// What the browser's engine answers for the first calculator of a page.
fn in_browser(wiki: &TestWiki, page: &str) -> Json {
    let bundle: Json = serde_json::from_str(&attribute(&wiki.read(page), "data-calculator='", '\'')).unwrap();
    let request = json!({ "slot": 0, "bundle": bundle, "question": { "results": [] } });
    let reply: Json = serde_json::from_slice(&Engine::default().respond(request.to_string().as_bytes())).unwrap();
    reply["answers"][0]["text"].clone()
}

#[test]
fn a_calculator_gets_each_column_that_it_reads_and_no_other() {
    for (expression, answer) in [
        ("beasts[b].hp", "5"),
        ("beasts[b][\"dry chance\"]", "3"),
        ("sum(beasts[b][stat] for stat in [\"hp\", \"fire\"])", "7"),
        ("beasts[b][arms[\"Axe\"].against]", "2"),
        ("{...beasts[b], hp = 1}.fire", "2"),
        ("sum(it.hp for it in beasts if it.fire == 7)", "40"),
        ("[4, 6][beasts[b].fire % 2]", "4"),
        ("arms[\"Axe\"].notes == \"heavy\" ? beasts[b].hp : 0", "5"),
    ] {
        let wiki = with_beasts(&format!("```calculator\ninput: b = beasts\ny: {expression}\n```"));
        assert_eq!(in_browser(wiki.build(), "site/page.html"), answer, "{expression}");
        assert_eq!(holding(&wiki, "zorblax"), [""; 0], "{expression}");
    }
    let wiki = with_beasts("```calculator\ninput: b = beasts\ny: beasts[b][concat(\"fi\", \"re\")]\n```");
    assert_eq!(in_browser(wiki.build(), "site/page.html"), "2");
}

#[test]
fn the_rows_around_a_calculator_lose_their_unread_columns_too() {
    let part = "```calculator\ninput: n = 1..2\ny: n * it.fire + sum(o.hp for o in pack.all if o != it)\n```";
    let include = "```include\npage: _part.md\nlet: it = beast\nlet: pack = {all = [b for b in beasts]}\n```";
    let wiki = with_beasts(&format!("---\neach: beast in beasts\n---\n`= arms[\"Axe\"].notes`\n\n{include}"));
    wiki.write("content/_part.md", part).build();
    assert_eq!([in_browser(&wiki, "site/rat.html"), in_browser(&wiki, "site/ogre.html")], ["42", "12"]);
    assert_eq!(holding(&wiki, "zorblax"), [""; 0]);
}

#[test]
fn rows_that_differ_only_in_an_unread_column_stay_unequal() {
    let wiki = with_beasts("```calculator\ninput: n = 1..2\ny: n * sum(a == b for a in beasts for b in beasts)\n```");
    wiki.write("content/beasts.csv", "name,notes\nRat,zorblax\nRat,quillith\nRat,zorblax\n").build();
    assert_eq!(in_browser(&wiki, "site/page.html"), "5");
    assert_eq!(holding(&wiki, "zorblax"), [""; 0]);
}

#[test]
fn the_playground_has_a_table_whole_only_where_a_page_shows_or_links_it() {
    let playground = |page| with_beasts(page).build().read("site/special/playground.js");
    let read = playground("```infobox\nfor: it in beasts\ny: it.fire\n```\n\n:::if false\n`= beasts[\"Rat\"].hp`\n:::");
    assert_has(&read, r#""columns":["name","fire"]"#);
    assert_lacks(&read, "arms");
    for page in ["[all](beasts.csv)", "```table\ndata: beasts\n```"] {
        assert_has(&playground(page), "zorblax");
    }
}

#[test]
fn a_calculator_is_the_same_whatever_other_pages_read() {
    let wiki = with_beasts("```calculator\ninput: b = beasts\ny: beasts[b].hp\n```");
    wiki.write(
        "content/beasts.csv",
        (0..400).fold(BEASTS.to_owned(), |rows, n| format!("{rows}B{n},{n},1,1,zorblax\n")),
    );
    let before = wiki.write("content/other.md", "").build().read("site/page.html");
    assert_eq!(wiki.write("content/other.md", "`= beasts[\"Rat\"].notes`").build().read("site/page.html"), before);
    assert_lacks(
        &wiki.read(&format!("site/special/theme/data/{}.js", attribute(&before, "\"file\":\"", '"'))),
        "zorblax",
    );
}

#[test]
fn an_unlisted_page_is_written_and_nothing_generated_leads_to_it() {
    let page = "---\nunlisted: true\ncategories: [Moons]\n---\n[[open]] ![](../moon.png) `= since(\"2\") ? bite() : 0`\n\n\
                ```formula\ndef moonfall() = 1\n```\n";
    let wiki = with_files("", &["moon.png"]);
    wiki.write("sourcedive.toml", "base_url = 'https://example.org'\n[games.fen]\nversions = ['1', '2']");
    wiki.write("content/fen/quagmire.md", page).write("content/fen/open.md", "```formula\ndef bite() = 3\n```");
    wiki.write("content/staff/only.md", "---\nunlisted: true\n---\n");
    wiki.write("content/wing/index.md", "---\nunlisted: true\n---\n# Eastwing").write("content/wing/hall.md", "");
    wiki.build();
    for private in ["quagmire", "moonfall"] {
        assert_eq!(
            holding(&wiki, private).into_iter().find(|it| !it.contains("quagmire") && !it.starts_with('.')),
            None
        );
    }
    assert_eq!(holding(&wiki, "Eastwing"), ["wing/index.html"]);
    assert_has(&wiki.read("site/fen/quagmire.html"), "noindex");
    assert!(wiki.exists("site/moon.png") && !wiki.exists("site/special/categories/moons.html"));
    assert_has(&wiki.read("site/index.html"), "wing/hall.html");
    assert_lacks(&(wiki.read("site/index.html") + &wiki.read("site/sitemap.xml")), "staff");
}

#[test]
fn a_spoiler_is_quoted_nowhere_but_where_it_is_embedded() {
    let spoiler = "---\nspoiler: true\n---\n# Ending\n\n## Betrayal\n\nThe Ferryman.\n\n\
                   `= since(\"2\") ? \"Vextrum\" : \"Quillith\"`\n\n```formula\n/// Once he Turns.\ndef last() = 2\n```\n";
    let wiki = TestWiki::with(&[("sourcedive.toml", "[games.fen]\nversions = ['1', '2']")]);
    wiki.write("content/fen/end.md", spoiler).write("content/fen/story.md", "![[end]]\n\nIts own words.").build();
    let story = wiki.read("site/fen/story.html");
    assert_has(&story, "<meta name=\"description\" content=\"Its own words.\">");
    assert_has(&story, "The Ferryman.");
    let is_own = |path: &str| path.ends_with("/end.html") || path.ends_with("/story.html");
    for text in ["Betrayal", "Ferryman", "Vextrum", "Turns"] {
        assert_eq!(holding(&wiki, text).into_iter().find(|path| !is_own(path)), None, "{text}");
    }
}

#[test]
fn a_page_outside_a_game_is_labelled_with_the_version_whose_numbers_it_shows() {
    let config = "[games.fen]\nversions = ['1.1', '1.10']\n[sources.fen]\nrepository = 'https://example.org/fen'\n\
                  commit = 'v1'\nversion = '1.1'\n[sources.'fen@1.10']\ncommit = 'v2'\n";
    let wiki = TestWiki::with(&[("sourcedive.toml", config), ("content/guide.md", "`= fen.bite()`")]);
    for citations in ["", "/// source: fen a.c:1\n", "/// source: fen a.c:1\n/// source: fen@1.10 a.c:2\n"] {
        wiki.write("content/fen/rules.md", format!("```formula\n{citations}def bite() = since(\"1.10\") ? 4 : 2\n```"));
        assert_has(&shown(wiki.build(), "guide.html"), "Game version: 1.10 4");
    }
    assert_has(&wiki.read("site/guide.html"), "https://example.org/fen/tree/v2");
    assert_has(&shown(&wiki, "fen@1.1/rules.html"), "Cites the code of 1.1 ");
}
