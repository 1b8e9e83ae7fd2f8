//! A wiki's files as people save them, and where each is published.

mod publishing;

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
fn a_legacy_encoding_is_refused_at_its_first_odd_letter() {
    let wiki = home();
    wiki.write("content/blade.md", b"# Blade\n\nUne \xe9p\xe9e tr\xe8s l\xe9g\xe8re.\n");
    wiki.run(&["check"]).fails().stderr_has("blade.md:3:5").stderr_has("save the file as UTF-8");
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
        ("content/Special/attacks.md", "", "kept for the pages that the build generates"),
        ("content/a/index.2.md", "", "kept for the pages that the build generates"),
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
    wiki.write("content/a.SVG", drawing).write("content/b.xml", drawing);
    wiki.write("content/d.html", "<p>Old notes</p><img src='a.SVG'><a href='b.xml'>b</a><script>steal()</script>");
    wiki.run(&["build"]).succeeds().stderr_has("a.SVG:1:41");
    for (path, kept) in [("site/a.SVG", "<circle"), ("site/b.xml", "<circle"), ("site/d.html", "Old notes")] {
        assert_has(&wiki.read(path), kept);
        assert_lacks(&wiki.read(path), "steal()");
    }
    wiki.write("content/c.svgz", drawing).write("content/e.md", "![](c.svgz)");
    wiki.run(&["build"]).fails().stderr_has("a `.svgz` file could run a script");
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

#[test]
fn an_lfs_pointer_is_not_published_as_the_file() {
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 9\n", "0".repeat(64));
    for path in ["content/a.png", "content/a.csv", "content/a.svg", "content/a.md", "templates/static/a.woff2"] {
        home()
            .write("sourcedive.toml", "copy = ['*']")
            .write(path, &pointer)
            .run(&["check"])
            .fails()
            .stderr_has(path)
            .stderr_has("git lfs pull");
    }
    home().write("content/lfs.md", format!("A pointer reads:\n\n```\n{pointer}```\n")).build();
}

#[cfg(unix)]
#[test]
fn a_name_that_windows_forbids_gets_a_warning() {
    for name in ["what?.md", "a: b.png", "aux.md", "Com1.tar.gz", "end./a.md", "nul/a.md"] {
        home().write(&format!("content/{name}"), "").run(&["check"]).succeeds().stderr_has("Windows forbids");
    }
    home().write("content/auxiliary.md", "").write("content/com10.md", "").write("content/a. b.md", "").build();
}

#[test]
fn the_well_known_folder_is_copied_and_later_removed() {
    let wiki = home();
    wiki.write("content/.well-known/security.txt", "Contact").write("content/.well-known/.secret", "").build();
    assert!(wiki.read("site/.well-known/security.txt") == "Contact" && !wiki.exists("site/.well-known/.secret"));
    std::fs::remove_dir_all(wiki.path("content/.well-known")).unwrap();
    assert!(!wiki.build().exists("site/.well-known"));
}

#[test]
fn where_the_root_holds_the_pages_no_site_becomes_one() {
    let wiki = TestWiki::with(&[("sourcedive.toml", "content = '.'"), ("index.md", ""), ("gear/axe.md", "")]);
    wiki.write("templates/footer.html", "Foot").build().run(&["build", "--out", "public"]).succeeds();
    wiki.build().run(&["build", "--out", "public"]).succeeds().stderr_has("Built 2 pages");
    assert!(
        ["public", "site", "templates", "sourcedive.toml"].iter().all(|name| !wiki.exists(&format!("site/{name}")))
    );
    wiki.run(&["build", "--out", "gear"]).fails().stderr_has("inside the folder of pages");
}

#[test]
fn where_the_root_holds_the_pages_a_folder_of_markdown_is_pages_whatever_its_name() {
    for folder in ["Templates", "templates", "site"] {
        let wiki = TestWiki::with(&[("sourcedive.toml", "content = '.'"), (&format!("{folder}/Ruins.md"), "Stones.")]);
        wiki.run(&["build", "--out", "public"]).succeeds();
        assert_has(&wiki.read(&format!("public/{folder}/Ruins.html")), "Stones.");
    }
    let wiki = TestWiki::with(&[("sourcedive.toml", "content = '.'"), ("templates/footer.html", "Own foot")]);
    wiki.write("templates/Note.md", "").write("templates/static/LICENSE.md", "");
    assert_has(&wiki.build().build().read("site/templates/Note.html"), "Own foot");
    wiki.write("site/Ruins.md", "").run(&["build"]).fails().stderr_has("inside the folder of pages");
}

#[cfg(target_os = "linux")]
#[test]
fn a_theme_in_the_wrong_letter_case_is_not_ignored() {
    home().write("Templates/footer.html", "").run(&["check"]).fails().stderr_has("rename this to `templates`");
}

#[test]
fn a_name_that_starts_with_an_underscore_holds_parts_and_makes_no_page() {
    let wiki = TestWiki::with(&[
        ("content/index.md", "![[_twist#End]]\n\n![[price]]\n\n`= half(8)`"),
        ("content/story/_twist.md", "Unseen.\n\n## End\n\nThe guide did it."),
        ("content/_parts/price.mkd", "It costs nothing."),
        ("content/_rules.md", "```formula\ndef half(n) = n / 2\n```"),
        ("content/_drafts/index.md", "`= unknown`"),
        ("content/fen/_index.md", "A wet land."),
    ]);
    assert_has(&crate::rows::shown(wiki.build(), "index.html"), "End The guide did it. It costs nothing. 4");
    assert_has(&wiki.read("site/fen/index.html"), "A wet land.");
    assert!(["story", "_parts", "_rules.html", "_drafts"].iter().all(|path| !wiki.exists(&format!("site/{path}"))));
    wiki.write("content/a.md", "[rules](_rules.md)").run(&["check"]).fails().stderr_has("starts with `_`");
}

#[test]
fn a_mark_on_one_page_stops_the_build_until_the_others_are_decided() {
    let wiki = TestWiki::with(&[("content/index.md", "---\ndg-publish: true\n---\n"), ("content/diary.md", "Dear")]);
    wiki.run(&["build"]).fails().stderr_has("index.md:2:13").stderr_has("pages = \"marked\"");
    assert!(wiki.write("sourcedive.toml", "pages = 'all'").build().exists("site/diary.html"));
    wiki.write("content/notes.md", "---\ntitle: a: b\n---\n`= unknown`");
    assert!(!wiki.write("sourcedive.toml", "pages = 'marked'").build().exists("site/diary.html"));
    for doubtful in ["pubish: true", "publish: ture", "publish: true\ntitle: a: b"] {
        wiki.write("content/notes.md", format!("---\n{doubtful}\n---\n"))
            .run(&["check"])
            .fails()
            .stderr_has("notes.md");
    }
}

#[test]
fn what_is_excluded_is_not_read() {
    let wiki = home();
    wiki.write("sourcedive.toml", "exclude = ['staff/', '*.private.md']").write("content/staff.md", "It is oak.");
    wiki.write("content/a/Staff/bans.md", b"\xff").write("content/a/b.private.md", "```formula\ndef f() = 1\n```");
    assert!(wiki.build().exists("site/staff.html") && !wiki.exists("site/a"));
    wiki.run(&["eval", "a.f()"]).fails();
}
