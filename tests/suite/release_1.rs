//! The templates, addresses and output folder of a wiki from release 1 keep working.

use crate::support::{TestWiki, assert_has, files_under, project_root};

fn fixture() -> TestWiki {
    let wiki = TestWiki::new();
    for (path, bytes) in files_under(&project_root().join("tests/fixtures/release-1")) {
        wiki.write(&path, bytes);
    }
    wiki
}

#[test]
fn its_templates_get_the_same_variables_numbers_and_anchors() {
    let wiki = fixture();
    wiki.build();
    let mut page = String::new();
    for line in include_str!("../fixtures/release-1-pages.txt").lines() {
        match line.strip_prefix("  ") {
            Some(fragment) => assert_has(&page, fragment),
            None => page = wiki.read(&format!("site/{line}")),
        }
    }
    assert_has(&wiki.read("site/special/theme/site.css"), "--accent: #356b2f");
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
