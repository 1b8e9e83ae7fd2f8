//! The index as it is written. `tests/browser/search.test.mjs` queries it.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::{SearchDocument, SearchIndex, script_order, words};

fn files(batches: impl IntoIterator<Item = Vec<SearchDocument>>) -> BTreeMap<String, String> {
    let files = Mutex::new(BTreeMap::new());
    let sink = |path: &str, bytes| _ = files.lock().unwrap().insert(path.to_owned(), String::from_utf8(bytes).unwrap());
    let mut index = SearchIndex::new("", &sink);
    batches.into_iter().for_each(|batch| index.add(batch));
    index.finish();
    files.into_inner().unwrap()
}

#[test]
fn words_split_as_in_the_browser() {
    let cases: Vec<(String, Vec<String>)> =
        serde_json::from_str(include_str!("../../../tests/cases/search-words.json")).unwrap();
    for (text, expected) in cases {
        let mut terms = Vec::new();
        words::split(&text, |term| terms.push(term.text()));
        assert_eq!(terms, expected, "{text}");
    }
}

#[test]
fn only_letters_and_digits_make_a_word_of_any_length() {
    for (byte, length) in (0..128).flat_map(|byte| [0, 1, 7, 14, 15, 16].map(|length| (byte, length))) {
        let text = format!("{}{}Z", "a".repeat(length), char::from(byte));
        let lower = text.to_ascii_lowercase();
        let expected = lower.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut terms = Vec::new();
        words::split(&text, |term| terms.push(term.text()));
        assert_eq!(terms, expected.collect::<Vec<_>>());
    }
}

#[test]
fn keys_are_ordered_as_in_utf_16() {
    let keys = ["", "a", "ab", "é", "\u{d7a3}", "\u{e000}", "\u{fa0e}", "\u{20000}", "a\u{fa0e}", "a\u{20000}"];
    for (a, b) in keys.iter().flat_map(|a| keys.map(|b| (a, b))) {
        assert_eq!(script_order(a).cmp(&script_order(b)), a.encode_utf16().cmp(b.encode_utf16()), "{a} {b}");
    }
}

#[test]
fn a_spoiler_is_indexed_but_not_quoted() {
    let (text, description) = ("Petrus dies".into(), "How it ends".into());
    let files = files([vec![SearchDocument { text, description, spoiler: true, ..SearchDocument::default() }]]);
    assert!(files["special/search/terms-0.js"].contains("petrus"));
    let shown = &files["special/search/pages-0.js"];
    assert!(!shown.contains("Petrus") && shown.contains("How it ends"), "{shown}");
}

#[test]
fn files_stay_small_in_a_large_wiki_with_long_pages() {
    let page = |n: usize| SearchDocument {
        title: format!("Page {n}"),
        text: (0..if n.is_multiple_of(100) { 20_000 } else { 20 }).map(|word| format!("語{} ", n + word)).collect(),
        ..SearchDocument::default()
    };
    let at_once = files([(0..1_500).map(page).collect()]);
    assert!(at_once == files([0..1, 1..1, 1..777, 777..1_500].map(|batch| batch.map(page).collect())));
    for (path, script) in at_once {
        assert!(script.len() < 21_000, "{path} has {} bytes", script.len());
    }
}

#[test]
fn an_empty_wiki_has_only_a_manifest() {
    assert_eq!(files([]).into_keys().collect::<Vec<_>>(), ["special/search/manifest.js"]);
}
