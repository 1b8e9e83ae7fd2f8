//! What a wiki's settings add to its pages: the logo, the colour, the history and the links to its repository.

use crate::support::{BINARY, Run, TestWiki, assert_has, assert_lacks, files_under};

const ROWS: [(&str, &str); 3] = [
    ("content/fen/beasts.csv", "name,note\nToad,\"two\nlines\"\nNewt,none\n"),
    ("content/fen/beasts/beast.md", "---\neach: beast in beasts\n---\n"),
    ("content/fen/Épée.md", "# Sword & co"),
];

/// A wiki whose pages show only `variables`.
fn showing(settings: &str, variables: &str) -> TestWiki {
    TestWiki::with(&[&ROWS[..], &[("sourcedive.toml", settings), ("templates/page.html", variables)]].concat())
}

fn commit(wiki: &TestWiki, author: &str, date: &str) {
    wiki.commit();
    let author = format!("--author={author} <private@example.org>");
    wiki.git(&["commit", "--quiet", "--amend", "--no-edit", &author, &format!("--date={date}T23:30:00-0800")]);
}

#[test]
fn the_logo_is_published_and_previews_a_page_without_a_picture() {
    let wiki = showing(
        "logo = \"./art/my crest.png\"\naccent = \"#004\"",
        "{{ site.logo }} {{ image }} {{ site.accent.light }}",
    );
    wiki.run(&["check"]).fails().stderr_has("`content/art/my crest.png` does not exist").stderr_has("toml:1:8");
    wiki.write("content/art/my crest.png", "").write("content/toad.png", "").write("content/a.md", "![](toad.png)");
    wiki.write("content/b.md", "---\nspoiler: true\n---\n![](toad.png)").write("content/c.md", "![[b]]").build();
    assert!(wiki.exists("site/art/my crest.png"));
    assert_eq!(wiki.read("site/a.html"), "art/my%20crest.png toad.png #000044");
    for page in ["site/b.html", "site/c.html", "site/fen/Épée.html"] {
        assert_lacks(&wiki.read(page), "toad.png");
    }
}

#[test]
fn a_wrong_setting_is_named() {
    for (setting, message) in [
        ("logo = \"https://example.org/a.png\"", "`logo` must be a picture"),
        ("logo = \"../a.png\"", "`logo` must be a picture"),
        ("accent = \"red;}\"", "`accent` must be a colour"),
        ("history = \"yes\"", "`history` must be `true` or `false`"),
    ] {
        showing(setting, "").run(&["check"]).fails().stderr_has(message).stderr_has("sourcedive.toml:1:");
    }
}

#[test]
fn a_page_leads_to_a_new_issue_and_a_row_to_its_line() {
    let wiki = showing(
        "repository = \"https://github.com/o/r\"",
        "{{ page.report_url | safe }} {{ page.edit_row_url or '' }}",
    );
    assert_has(
        &wiki.build().read("site/fen/Épée.html"),
        "https://github.com/o/r/issues/new?title=Sword%20%26%20co&body=fen/",
    );
    assert_has(&wiki.read("site/fen/beasts/newt.html"), " https://github.com/o/r/edit/main/content/fen/beasts.csv#L4");
    assert_lacks(&wiki.read("site/fen/Épée.html"), "#L");
}

#[test]
fn a_page_tells_its_last_change_and_a_row_that_of_its_table() {
    let wiki = showing("history = true", "{{ page.changed?.date or 'never' }} {{ page.changed?.author or '' }}");
    wiki.write(
        "templates/recent.html",
        "{% for it in changes %}{{ it.title }} {{ it.date }} {{ it.count }};{% endfor %}",
    );
    wiki.write("content/door.md", "---\nunlisted: true\n---\n");
    wiki.run(&["build"]).succeeds().stderr_has("no page has a date");
    wiki.git(&["init", "--quiet"]);
    wiki.build();

    commit(&wiki, "First", "2020-01-31");
    wiki.replace("content/fen/beasts.csv", "none", "some");
    commit(&wiki, "Second private@example.org", "2021-02-28");
    wiki.write("content/new.md", "").build();
    let shown = |site: &str| ["fen/Épée", "fen/beasts/toad"].map(|page| wiki.read(&format!("{site}/{page}.html")));
    assert_eq!(shown("site"), ["2020-01-31 First", "2021-02-28 Second"]);
    assert_eq!(wiki.read("site/new.html"), "never ");
    assert_eq!(wiki.read("site/special/recent.html"), "beasts 2021-02-28 2;Sword &amp; co 2020-01-31 1;");
    files_under(&wiki.path("site")).values().for_each(|file| assert_lacks(&String::from_utf8_lossy(file), "private@"));

    wiki.git(&["clone", "--quiet", "--depth=1", "--no-local", ".", "shallow"]);
    Run::of(wiki.command(BINARY).args(["build", "shallow", "--out", "out"])).succeeds().stderr_has("fetch-depth: 0");
    assert_eq!(shown("out"), ["never ", "never "]);
}

#[test]
fn a_wiki_in_a_folder_of_its_repository_has_its_history() {
    let wiki = TestWiki::with(&[
        ("wiki/sourcedive.toml", "history = true\ncontent = \".\""),
        ("wiki/a.md", ""),
        ("wiki/templates/page.html", "{{ page.changed.date }}"),
    ]);
    commit(&wiki, "First", "2020-01-31");
    commit(wiki.write("a.md", ""), "Second", "2021-02-28");
    wiki.run(&["build", "wiki", "--strict"]).succeeds();
    assert_eq!(wiki.read("wiki/site/a.html"), "2020-01-31");
}

#[test]
fn theme_copies_a_built_in_file_and_overwrites_none() {
    let wiki = TestWiki::with(&ROWS);
    let before = files_under(&wiki.build().path("site"));
    wiki.run(&["theme"]).succeeds().stdout_has("page.html\n").stdout_has("styles/colors.css\n");
    for file in ["page.html", "templates/menu.html", "styles/colors.css"] {
        wiki.run(&["theme", file]).succeeds();
    }
    assert!(before == files_under(&wiki.build().path("site")) && wiki.exists("templates/menu.html"));
    wiki.write("templates/page.html", "Mine").run(&["theme", "page.html"]).fails().stderr_has("exists already");
    assert_eq!(wiki.read("templates/page.html"), "Mine");
    wiki.run(&["theme", "colors.css"]).fails().stderr_has("did you mean `styles/colors.css`?");
}
