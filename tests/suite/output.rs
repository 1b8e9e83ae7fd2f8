//! The output folder: nothing is lost, nothing is half written, and the bytes repeat.

use std::fs;
use std::process::Stdio;

use crate::support::{BINARY, Run, TestWiki, assert_has, files_under};

const MANIFEST: &str = "site/.sourcedive-files.json";

fn small() -> TestWiki {
    TestWiki::with(&[("content/index.md", "# Home"), ("content/game/a.md", "# A\n\n`= d6`")])
}

fn large(word: &str) -> TestWiki {
    let wiki = TestWiki::new();
    for n in 0..120 {
        let text = format!("# {word} {n}\n\n```formula\ndef f{n}() = d6 + {n}\n```\n\n`= f{n}()` [[{word} {}]]", n / 2);
        wiki.write(&format!("content/game{}/{word}{n}.md", n % 7), text);
    }
    wiki
}

#[test]
fn a_removed_page_leaves_the_site_and_other_files_stay() {
    let wiki = small();
    wiki.write("site/CNAME", "example.org").write("site/.git/HEAD", "mine").write("content/old/b.md", "b").build();
    wiki.write("site/game/notes.txt", "mine");
    fs::remove_dir_all(wiki.path("content/game")).unwrap();
    fs::remove_dir_all(wiki.path("content/old")).unwrap();
    wiki.build();
    assert!(!wiki.exists("site/game/a.html") && !wiki.exists("site/old"));
    assert!(wiki.exists("site/CNAME") && wiki.exists("site/.git/HEAD") && wiki.exists("site/game/notes.txt"));
}

#[test]
fn a_file_that_no_build_wrote_is_not_replaced() {
    let wiki = small();
    wiki.write("site/index.html", "mine").write("site/game", "mine too");
    wiki.run(&["build"]).fails().stderr_has("did not write").stderr_has("index.html").stderr_has("game");
    assert_eq!((wiki.read("site/index.html"), wiki.read("site/game")), ("mine".into(), "mine too".into()));
    assert!(!wiki.exists("site/404.html"));
}

#[test]
fn the_wiki_and_its_sources_are_refused_as_output() {
    let wiki = small();
    let before = files_under(wiki.root());
    for output in [".", "content", "content/new/site", "site/../content/x", "templates"] {
        wiki.run(&["build", "--out", output]).fails().stderr_has("a folder of its own");
    }
    assert_eq!(files_under(wiki.root()), before);
}

#[test]
fn a_failed_build_leaves_the_last_site() {
    let wiki = small();
    let before = files_under(&wiki.build().path("site"));
    wiki.write("content/index.md", "# New").write("content/game/a.md", "`= d6 +`").run(&["build"]).fails();
    assert_eq!(files_under(&wiki.path("site")), before);
    wiki.write("content/game/a.md", "a").write("templates/page.html", "{{ no.such.thing }}").run(&["build"]).fails();
    assert_eq!(files_under(&wiki.path("site")), before);
}

#[test]
fn an_unchanged_file_is_not_rewritten() {
    let wiki = small();
    let page = wiki.build().path("site/index.html");
    fs::File::options().write(true).open(&page).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    wiki.replace("content/game/a.md", "d6", "d8").build();
    assert_has(&wiki.read("site/game/a.html"), "1–8");
    assert_eq!(fs::metadata(&page).unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn a_file_and_a_folder_can_take_each_others_place() {
    let wiki = small();
    wiki.write("sourcedive.toml", "copy = ['thing']").write("content/thing", "file").build();
    fs::remove_file(wiki.path("content/thing")).unwrap();
    assert_eq!(wiki.write("content/thing/deep/x.txt", "inner").build().read("site/thing/deep/x.txt"), "inner");
    fs::remove_dir_all(wiki.path("content/thing")).unwrap();
    assert_eq!(wiki.write("content/thing", "file").build().read("site/thing"), "file");
}

#[test]
fn a_manifest_cannot_remove_files_outside_the_site() {
    let wiki = small();
    let listed = serde_json::json!(["../content/index.md", wiki.path("content/game/a.md"), ".git/HEAD"]);
    wiki.write(MANIFEST, listed.to_string()).write("site/.git/HEAD", "mine").build();
    assert!(wiki.exists("content/index.md") && wiki.exists("content/game/a.md") && wiki.exists("site/.git/HEAD"));
}

#[cfg(unix)]
#[test]
fn symbolic_links_in_the_output_are_never_followed() {
    use std::os::unix::fs::symlink;

    let elsewhere = TestWiki::with(&[("a.html", "mine")]);
    for link in ["site", "site/game", "site/.sourcedive-lock"] {
        let wiki = small();
        fs::create_dir_all(wiki.path(link).parent().unwrap()).unwrap();
        symlink(elsewhere.root(), wiki.path(link)).unwrap();
        wiki.run(&["build"]).fails().stderr_has(link);
    }
    let wiki = small();
    wiki.write(MANIFEST, r#"["link/a.html"]"#);
    symlink(elsewhere.root(), wiki.path("site/link")).unwrap();
    symlink(elsewhere.root(), wiki.path("site/.sourcedive-staging")).unwrap();
    wiki.build();
    assert_eq!(files_under(elsewhere.root()), [("a.html".to_owned(), b"mine".to_vec())].into());
}

/// A limit on file size stands in for a full disk. Its signal kills the build, unless it is ignored.
#[cfg(unix)]
#[test]
fn the_site_survives_a_full_disk_and_a_kill() {
    for (trap, code) in [("trap '' XFSZ;", Some(1)), ("ulimit -c 0;", None)] {
        let wiki = small();
        let before = files_under(&wiki.build().path("site"));
        wiki.write("content/index.md", "# New").write("content/long.md", "word ".repeat(100_000));
        let script = format!("{trap} ulimit -f 100; exec \"$0\" build");
        assert_eq!(Run::of(wiki.command("sh").args(["-c", &script, BINARY])).code, code);
        let mut after = files_under(&wiki.path("site"));
        after.retain(|path, _| !path.starts_with(".sourcedive-staging/"));
        assert!(after == before);

        wiki.build().run(&["build", "--out", "clean"]).succeeds();
        assert!(files_under(&wiki.path("site")) == files_under(&wiki.path("clean")));
    }
}

#[test]
fn two_builds_at_once_do_not_mix() {
    let (wikis, shared) = ([large("one"), large("two")], TestWiki::new());
    let builds = wikis.each_ref().map(|wiki| {
        wiki.command(BINARY).args(["build", "--out"]).arg(shared.root()).stderr(Stdio::null()).spawn().unwrap()
    });
    for mut build in builds {
        assert!(build.wait().unwrap().success());
    }
    let site = files_under(shared.root());
    assert!(wikis.iter().any(|wiki| files_under(&wiki.build().path("site")) == site));
}

#[test]
fn the_bytes_do_not_depend_on_threads_locale_or_file_order() {
    let (wiki, copy) = (large("page"), TestWiki::new());
    for (path, bytes) in files_under(wiki.root()).iter().rev() {
        copy.write(path, bytes);
    }
    let build = |wiki: &TestWiki, settings: [(&str, &str); 3]| {
        Run::of(wiki.command(BINARY).arg("build").envs(settings)).succeeds();
        files_under(&wiki.path("site"))
    };
    let first = build(&wiki, [("RAYON_NUM_THREADS", "1"), ("LC_ALL", "C"), ("TZ", "UTC")]);
    assert!(first == build(&copy, [("RAYON_NUM_THREADS", "8"), ("LC_ALL", "tr_TR.UTF-8"), ("TZ", "Asia/Tokyo")]));
}
