//! The index as it is written. `tests/browser/search.test.mjs` queries it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{Document, words, write};

fn files(documents: &[Document]) -> BTreeMap<String, String> {
    let files = Mutex::new(BTreeMap::new());
    write(documents, &|path, bytes| {
        files.lock().unwrap().insert(path.to_owned(), String::from_utf8(bytes).unwrap());
    });
    files.into_inner().unwrap()
}

#[test]
fn words_split_as_in_the_browser() {
    let cases: Vec<(String, Vec<String>)> =
        serde_json::from_str(include_str!("../../../tests/cases/search-words.json")).unwrap();
    for (text, expected) in cases {
        let mut terms = Vec::new();
        words::split(&text, |term| terms.push(term.to_owned()));
        assert_eq!(terms, expected, "{text}");
    }
}

#[test]
fn a_spoiler_is_indexed_but_not_quoted() {
    let headings = vec![("ending".into(), "Ending".into())];
    let files = files(&[Document { text: "Petrus dies".into(), headings, spoiler: true, ..Document::default() }]);
    assert!(files["special/search/terms-0.js"].contains("petrus"));
    let shown = &files["special/search/pages-0.js"];
    assert!(!shown.contains("Petrus") && !shown.contains("Ending"), "{shown}");
}

#[test]
fn files_stay_small_in_a_large_wiki_with_long_pages() {
    let page = |n: usize| Document {
        title: format!("Page {n}"),
        text: (0..if n.is_multiple_of(100) { 20_000 } else { 20 }).map(|word| format!("語{} ", n + word)).collect(),
        ..Document::default()
    };
    for (path, script) in files(&(0..1_500).map(page).collect::<Vec<_>>()) {
        assert!(script.len() < 21_000, "{path} has {} bytes", script.len());
    }
}

#[test]
fn an_empty_wiki_has_only_a_manifest() {
    assert_eq!(files(&[]).into_keys().collect::<Vec<_>>(), ["special/search/manifest.js"]);
}
