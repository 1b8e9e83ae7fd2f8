//! Every word that a reader sees comes from the list, and the list has no other.

use std::collections::{BTreeMap, BTreeSet};

use super::shown;
use crate::support::{TestWiki, files_under, project_root};

/// Each key of the English list with its text, or its two forms.
fn english() -> BTreeMap<String, toml::Value> {
    let list: BTreeMap<String, toml::Table> =
        toml::from_str(include_str!("../../../templates/languages/en.toml")).unwrap();
    let keys = |(section, words): (String, toml::Table)| {
        words.into_iter().map(move |(name, text)| (format!("{section}.{name}"), text))
    };
    list.into_iter().flat_map(keys).collect()
}

/// The English list with each letter in a circle: `Yes` is `Ⓨⓔⓢ`.
fn marked_list() -> String {
    let mark = |text: &str| {
        let mut is_placeholder = false;
        let letter = |letter: char| {
            is_placeholder = (is_placeholder || letter == '{') && letter != '}';
            let circled = match letter {
                'a'..='z' if !is_placeholder => u32::from('ⓐ') + u32::from(letter) - u32::from('a'),
                'A'..='Z' if !is_placeholder => u32::from('Ⓐ') + u32::from(letter) - u32::from('A'),
                _ => u32::from(letter),
            };
            char::from_u32(circled).unwrap()
        };
        toml::Value::from(String::from_iter(text.chars().map(letter)))
    };
    let words = english().into_iter().filter(|(key, _)| key != "language.direction");
    words
        .map(|(key, text)| format!("{key} = {}\n", mark(text.get("other").unwrap_or(&text).as_str().unwrap())))
        .collect()
}

#[test]
fn no_english_is_left_in_a_language_whose_every_word_is_marked() {
    let wiki = TestWiki::new();
    for (path, bytes) in files_under(&project_root().join("tests/cases/marked")) {
        wiki.write(&path, bytes);
    }
    wiki.write("templates/languages/zzz.toml", marked_list()).commit();
    // Folders and lists too long for one page, an alias, and a link that leads nowhere.
    for number in 0..1100 {
        wiki.write(&format!("content/zzlong/{number}.md"), "[[Αρχή]]");
    }
    wiki.write("content/zzmoved.md", "---\naliases: [/zzold.html]\n---\n[[Πουθενά]] `= \"Πουθενά\" as link`");
    wiki.write("sourcedive.toml", format!("dead_links = 'warn'\n{}", wiki.read("sourcedive.toml")));
    wiki.run(&["build"]).succeeds();

    let (mut left, mut all) = (BTreeMap::new(), String::new());
    for (path, bytes) in files_under(&wiki.path("site")).into_iter().filter(|(path, _)| path.ends_with(".html")) {
        for text in shown(&String::from_utf8(bytes).unwrap()) {
            let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
            // `test` made the commit.
            if words.any(|word| word.len() > 1 && !word.to_lowercase().starts_with("zz") && word != "test") {
                left.entry(text.clone()).or_insert(path.clone());
            }
            all.push_str(&text);
        }
    }
    assert!(left.is_empty(), "{left:#?}");
    for marked in ["ⓞⓡ ⓜⓞⓡⓔ", "Ⓗⓞⓛⓓⓢ", "Ⓝⓔⓧⓣ ⓟⓐⓡⓣ", "Ⓣⓘⓟ", "Ⓕⓞⓞⓣⓝⓞⓣⓔⓢ", "Ⓗⓔⓐⓣ ⓜⓐⓟ", "Ⓛⓐⓢⓣ ⓒⓗⓐⓝⓖⓔⓓ"]
    {
        assert!(all.contains(marked), "the wiki never shows {marked}");
    }
}

#[test]
fn the_code_asks_for_every_word_of_the_list_and_for_no_other() {
    let files =
        ["src", "crates/engine/src", "templates"].into_iter().flat_map(|it| files_under(&project_root().join(it)));
    let files = files.filter(|(path, _)| !path.ends_with(".toml") && !path.starts_with("words/"));
    let code: String = files.filter_map(|(_, bytes)| String::from_utf8(bytes).ok()).collect();
    let (english, notation) = (english(), sourcedive_engine::words::NOTATION.map(|(key, _)| key));
    // An aside's key is made from its kind.
    let is_used =
        |key: &str| key.starts_with("aside.") || notation.contains(&key) || code.contains(&format!("\"{key}\""));
    assert_eq!(Vec::from_iter(english.keys().filter(|key| !is_used(key))), [""; 0]);
    let calls = ["word(\"", "words.get(\"", "words.fill(\""].into_iter().flat_map(|call| code.split(call).skip(1));
    let asked = BTreeSet::from_iter(calls.filter_map(|rest| rest.split('"').next()).filter(|key| key.contains('.')));
    assert_eq!(Vec::from_iter(asked.into_iter().filter(|key| !english.contains_key(*key))), [""; 0]);
}
