//! What was written for release 1 keeps working. The fixtures' expectations are what that release published.

use crate::support::{BINARY, Run, TestWiki, assert_has, files_under, project_root};

fn fixture() -> TestWiki {
    let wiki = TestWiki::new();
    for (path, bytes) in files_under(&project_root().join("tests/fixtures/release-1")) {
        wiki.write(&path, bytes);
    }
    wiki
}

#[test]
fn its_wiki_builds_to_the_same_numbers_anchors_and_template_output() {
    let wiki = fixture();
    wiki.build();
    let mut page = String::new();
    for line in include_str!("../fixtures/release-1-pages.txt").lines() {
        match line.strip_prefix("  ") {
            Some(fragment) => assert_has(&page, fragment),
            None => page = wiki.read(&format!("site/{line}")),
        }
    }
    assert_has(&wiki.read("site/index.html"), "This is code, since it names no page.");
    assert_has(&wiki.read("site/special/theme/site.css"), "--accent: #356b2f");
    assert_eq!(wiki.read("site/notes.json"), wiki.read("content/notes.json"));
}

#[test]
fn its_output_folder_is_replaced_whole() {
    let (wiki, manifest) = (fixture(), include_str!("../fixtures/release-1-output.json"));
    for path in serde_json::from_str::<Vec<String>>(manifest).unwrap() {
        wiki.write(&format!("site/{path}"), "stale");
    }
    wiki.write("site/.sourcedive-files.json", manifest).write("site/.sourcedive-lock", "").write("site/CNAME", "own");
    let files = files_under(&wiki.build().path("site"));
    assert_eq!(files.iter().find(|(_, bytes)| *bytes == b"stale"), None);
    assert_eq!(files["CNAME"], b"own");
}

#[test]
fn the_shipped_wiki_keeps_its_addresses_anchors_and_formula_names() {
    let output = TestWiki::new();
    Run::of(output.command(BINARY).arg("build").arg(project_root()).args(["--out", "site"])).succeeds();
    let mut lost = Vec::new();
    for line in include_str!("../fixtures/release-1-addresses.txt").lines() {
        let mut words = line.split(' ');
        let path = words.next().unwrap();
        let page = output.read(&format!("site/{path}"));
        lost.extend(words.filter(|id| !page.contains(&format!("id=\"{id}\""))).map(|id| format!("{path}#{id}")));
    }
    assert_eq!(lost, [""; 0]);
}
