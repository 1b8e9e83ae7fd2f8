//! A game with several versions: their folders, the links between them, and the list of changes.

use crate::rows::shown;
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

/// Version 2 is the default. A flail exists only before it, and a pike only after.
fn wiki() -> TestWiki {
    TestWiki::with(&[
        ("sourcedive.toml", "[games.moss]\nversions = [\"1\", \"2\", \"3\"]\ndefault = \"2\"\n"),
        ("content/index.md", "A [[Wolf]] bites for `= moss.bite()`. See the [[Pike]]."),
        (
            "content/moss/wolf.md",
            "---\ntitle: Wolf\ncategories: [Beasts]\naliases: [/old/wolf.html]\n---\n\
             It bites for `= bite()` and weighs `= 40 + 1`. Bring a [[Club]].\n\n\
             ```formula\ndef bite() = since(\"3\") ? 30 : since(\"2\") ? 20 : 10\n```\n",
        ),
        ("content/moss/arms.csv", "name,price\nClub,5\nFlail,9\n"),
        ("content/moss/arms@2.csv", "name,price\nClub,6\n"),
        ("content/moss/arms@3.csv", "name,price\nClub,6\nPike,70\n"),
        (
            "content/moss/arms/arm.md",
            "---\neach: arm in arms\ncategories: [Arms]\n---\n`= arm.price` gold, `= bite()`.",
        ),
    ])
}

#[test]
fn each_version_has_its_own_folder_numbers_and_rows() {
    let wiki = wiki();
    wiki.build();
    for (folder, bite, rows) in [
        ("moss@1", 10, &["club", "flail", "index"][..]),
        ("moss", 20, &["club", "index"]),
        ("moss@3", 30, &["club", "index", "pike"]),
    ] {
        assert_has(&shown(&wiki, &format!("{folder}/wolf.html")), &format!("It bites for {bite} "));
        let pages = files_under(&wiki.path(&format!("site/{folder}/arms"))).into_keys();
        assert_eq!(pages.map(|page| page.replace(".html", "")).collect::<Vec<_>>(), rows);
    }
    assert_has(&shown(&wiki, "index.html"), "bites for 20.");
}

#[test]
fn only_the_switch_leaves_a_version() {
    let wiki = wiki();
    let page = wiki.build().read("site/moss@1/arms/club.html");
    let elsewhere: Vec<&str> =
        page.split('"').filter(|part| part.contains("/moss/") || part.contains("/moss%403/")).collect();
    assert_eq!(
        elsewhere,
        ["../../moss/arms/club.html", "../../moss%403/arms/club.html", "../../special/changes/moss/arms/club.html"]
    );
    assert_has(&page, "href=\"../wolf.html#def.bite\"");
    assert_has(&shown(&wiki, "moss@1/arms/flail.html"), "Version 1 What changed");
    assert_has(&shown(&wiki, "moss@1/arms/index.html"), "Version 1 2 3 What changed");
}

#[test]
fn lists_search_and_links_from_outside_have_one_version_of_a_page() {
    let wiki = wiki();
    let front = wiki.build().read("site/index.html");
    assert_has(&front, "href=\"moss/wolf.html\"");
    assert_has(&front, "href=\"moss%403/arms/pike.html\"");
    assert_lacks(&front, "moss%401");
    assert_has(&shown(&wiki, "special/categories/arms.html"), "Arms Club Flail Pike");
    assert_has(&wiki.read("site/old/wolf.html"), "../moss/wolf.html");
    let search: Vec<u8> = files_under(&wiki.path("site/special/search")).into_values().flatten().collect();
    assert_eq!(String::from_utf8(search).unwrap().matches("/wolf.html").count(), 1);
}

#[test]
fn an_error_names_its_versions_unless_all_have_it() {
    let wiki = wiki();
    wiki.write("content/moss/bad.md", "`= 7 / (bite() - 10)` `= 7 / 0`");
    insta::assert_snapshot!(wiki.run(&["check"]).fails().stderr, @r#"
    error: division by zero
     --> content/moss/bad.md:1:4
      |
    1 | `= 7 / (bite() - 10)` `= 7 / 0`
      |    ^^^^^^^^^^^^^^^^^
      |
      = note: in version 1

    error: division by zero
     --> content/moss/bad.md:1:26
      |
    1 | `= 7 / (bite() - 10)` `= 7 / 0`
      |                          ^^^^^

    Failed with 2 errors
    "#);
}

#[test]
fn a_page_cites_the_code_of_its_version() {
    let wiki = wiki();
    let pin = |name, commit| {
        format!("[sources.\"{name}\"]\nrepository = \"https://example.org/moss\"\ncommit = \"{commit}\"\n")
    };
    wiki.write("sourcedive.toml", wiki.read("sourcedive.toml") + &pin("moss", "early") + &pin("moss@3", "late"));
    wiki.replace("content/moss/wolf.md", "def bite", "/// source: moss a.c:1\n/// source: moss@3 a.c:9\ndef bite")
        .build();
    for (folder, cited, other) in [("moss", "early", "late"), ("moss@3", "late", "early")] {
        for page in ["wolf.html", "arms/club.html"] {
            let page = wiki.read(&format!("site/{folder}/{page}"));
            assert_has(&page, &format!("/tree/{cited}"));
            assert_lacks(&page, &format!("/{other}"));
        }
    }
}

#[test]
fn a_version_cannot_overwrite_a_folder_of_the_wiki() {
    let wiki = wiki();
    wiki.write("content/moss@1/wolf.md", "Mine.");
    wiki.run(&["check"]).fails().stderr_has("are both written to `moss@1/wolf.html`");
}

#[test]
fn no_folder_has_the_address_of_a_version() {
    wiki()
        .write("content/moss@2/note.md", "")
        .run(&["check"])
        .fails()
        .stderr_has("`moss@2/` is the address of a version");
}

#[test]
fn no_link_is_steered_to_a_translation_that_a_version_lacks() {
    let wiki = wiki();
    wiki.write("sourcedive.toml", format!("translations = [\"de\"]\n{}", wiki.read("sourcedive.toml")));
    wiki.write(
        "content/moss/arms/arm.de.md",
        "---\neach: arm in arms if arm.price > 5\n---\n`= arm.price`, `= bite()`",
    );
    wiki.run(&["build"]).succeeds();
    assert!(wiki.exists("site/de/moss/arms/club.html") && !wiki.exists("site/de/moss@1/arms/club.html"));
    let list = wiki.read("site/special/versions.js");
    assert_has(&list, "\"de/moss/arms/club.html\"");
    assert_lacks(&list, "\"moss/arms/club.html\"");
}
