//! A wiki's files as people save them, and where each is published.

use crate::support::{TestWiki, assert_has, assert_lacks};

fn home() -> TestWiki {
    TestWiki::with(&[("content/index.md", "# Home\n")])
}

#[test]
fn a_page_saved_on_windows_gives_the_same_site() {
    let page = "---\ntitle: Épée\n---\n\n## Weight\n\nIt weighs `= 2 * 400` grams.\n";
    let wiki = home();
    let clean = wiki.write("content/blade.md", page).build().read("site/blade.html");
    let windows = format!("\u{feff}{}", page.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        assert_eq!(wiki.write("content/blade.md", bytes).build().read("site/blade.html"), clean);
    }
}

#[test]
fn a_legacy_encoding_is_named_at_its_first_odd_letter() {
    let wiki = home();
    wiki.write("content/blade.md", b"# Blade\n\nUne \xe9p\xe9e tr\xe8s l\xe9g\xe8re.\n");
    wiki.run(&["check"]).fails().stderr_has("blade.md:3:5").stderr_has("windows-1252");
}

#[test]
fn every_mistake_in_the_configuration_is_reported() {
    let wiki = home();
    wiki.write("sourcedive.toml", "titel = 'A'\nrepository = 'javascript:f()'\n[sources.ivan]\nversion = '1'\n");
    wiki.run(&["check"])
        .fails()
        .stderr_has("did you mean `title`?")
        .stderr_has("sourcedive.toml:2:14")
        .stderr_has("needs a `repository` and a `commit`");
}

#[cfg(target_os = "linux")]
#[test]
fn a_configuration_in_the_wrong_letter_case_is_not_ignored() {
    home().write("Sourcedive.TOML", "").run(&["check"]).fails().stderr_has("rename this to `sourcedive.toml`");
}

#[test]
fn two_things_cannot_share_an_output() {
    for (path, text, expected) in [
        ("content/README.md", "", "`content/README.md` and `content/index.md` are both written to `index.html`"),
        ("content/a.md", "---\naliases: [/Index.html]\n---\n", "`content/index.md` and an alias of `content/a.md`"),
        ("content/index.html/a.md", "", "as a file and as a folder"),
        ("content/ivan/a.md", "---\naliases: [/ivan/]\n---\n", "already the index of a folder"),
        ("content/special/formulas.md", "", "kept for the pages that the build generates"),
    ] {
        home().write(path, text).run(&["check"]).fails().stderr_has(expected);
    }
}

#[test]
fn drafts_and_leftovers_are_neither_checked_nor_published() {
    let wiki = home();
    wiki.write("content/draft.md", "---\ndraft: true\n---\n`= unknown(`");
    for path in ["content/a.md~", "content/a.md.orig", "content/#a.md#", "content/.trash/a.md", "content/~$a.csv"] {
        wiki.write(path, b"\xff\0");
    }
    wiki.build();
    for path in ["draft.html", "a.md~", "a.md.orig", "#a.md#", ".trash", "~$a.csv"] {
        assert!(!wiki.exists(&format!("site/{path}")), "{path}");
    }
}

#[test]
fn no_file_publishes_a_script() {
    let wiki = home();
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" onload="steal()"><circle r="1"/></svg>"#;
    wiki.write("content/a.SVG", drawing).write("content/b.xml", drawing).write("content/c.svgz", drawing);
    wiki.write("content/d.html", "<p>Old notes</p><script>steal()</script>");
    wiki.run(&["build"]).succeeds().stderr_has("a.SVG:1:41").stderr_has("c.svgz");
    for (path, kept) in [("site/a.SVG", "<circle"), ("site/b.xml", "<circle"), ("site/d.html", "Old notes")] {
        assert_has(&wiki.read(path), kept);
        assert_lacks(&wiki.read(path), "steal()");
    }
    assert!(!wiki.exists("site/c.svgz"));
}

#[test]
fn an_oversized_page_is_refused() {
    let wiki = home();
    std::fs::File::create(wiki.path("content/huge.md")).unwrap().set_len(1 << 25).unwrap();
    wiki.run(&["check"]).fails().stderr_has("huge.md").stderr_has("larger than the limit");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_is_followed_only_within_the_wiki() {
    use std::os::unix::fs::symlink;

    let wiki = home();
    wiki.write("notes/whips.md", "They sting.");
    symlink("../notes", wiki.path("content/ivan")).unwrap();
    assert_has(&wiki.build().read("site/ivan/whips.html"), "They sting.");

    let elsewhere = TestWiki::with(&[("private.txt", "private")]);
    wiki.write(".hidden/token", "private");
    symlink(elsewhere.path("private.txt"), wiki.path("content/out.txt")).unwrap();
    symlink("../.hidden/token", wiki.path("content/token.txt")).unwrap();
    symlink("../content", wiki.path("notes/back")).unwrap();
    wiki.run(&["build"])
        .fails()
        .stderr_has("leaves the wiki")
        .stderr_has("hidden file")
        .stderr_has("folder that holds it");
    assert!(!wiki.exists("site/out.txt"));
}

#[test]
fn a_label_equals_itself_however_its_accents_are_stored() {
    let (composed, decomposed) = ("\u{c9}p\u{e9}e\u{fa19}", "E\u{301}pe\u{301}e\u{fa19}");
    for (in_page, in_table) in [(composed, decomposed), (decomposed, composed)] {
        let page = format!("`= arms[1].name == \"{in_page}\"` for {in_page}.");
        let wiki =
            TestWiki::with(&[("content/a.md", &page), ("content/arms.csv", &format!("id,name\n1,{in_table}\n"))]);
        let html = wiki.build().read("site/a.html");
        assert_has(&html, ">100%<");
        assert_has(&html, &format!("for {composed}."));
    }
}
