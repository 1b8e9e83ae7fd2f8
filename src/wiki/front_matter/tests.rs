use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::diagnostic::Sources;

fn read(text: &str) -> (FrontMatter, &str, Vec<String>) {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let (front, body) = FrontMatter::parse(sources.add("a.md", text), text, &mut diagnostics);
    let found = sources.diagnose(diagnostics).iter().map(|it| format!("{}: {}", it.line(), it.message())).collect();
    (front, &text[body..], found)
}

#[test]
fn yaml_and_toml_say_the_same() {
    for text in [
        "---\ntitle: 0.50\norder: 2\ncategories: [É, 7]\nspoiler: yes\npatch: 0.50\nlevel: 3\n...\nBody",
        "\n+++ \ntitle = 0.50\norder = 2\ncategories = ['É', 7]\nspoiler = true\npatch = 0.50\nlevel = 3\n+++\nBody",
    ] {
        let (front, body, diagnostics) = read(text);
        assert_eq!((front.title.as_deref(), front.order, body), (Some("0.50"), Some(2.0), "Body"));
        assert_eq!((front.categories, front.spoiler), (vec!["É".into(), "7".into()], Some(String::new())));
        assert_eq!(serde_json::Value::from(front.extra), serde_json::json!({ "patch": "0.50", "level": 3 }));
        assert!(diagnostics.is_empty(), "{diagnostics:?}");
    }
}

#[test]
fn a_rule_at_the_top_is_markdown() {
    for text in ["---\n\nSome prose.\n", "---\nA heading\n---\n"] {
        assert_eq!(read(text).1, text);
    }
}

#[test]
fn mistakes_name_their_lines() {
    for (text, expected) in [
        ("---\ntitle: A\n\nProse.", "1: this front matter never ends"),
        ("---\ntitle:A\n---\n", "2: front matter must be lines"),
        ("---\nx: é\ntitle: A: B\n---\n", "3: invalid YAML"),
        ("---\ntitle: A\ntitle: B\n---\n", "3: `title` is given twice"),
        ("---\ntitle: Patch #3\n---\n", "2: YAML ends the title"),
        ("---\ndraft: ture\n---\n", "2: `draft` must be"),
        ("+++\n\norder = nan\n+++\n", "3: `order` must be a number"),
    ] {
        let diagnostics = read(text).2;
        assert!(diagnostics.len() == 1 && diagnostics[0].starts_with(expected), "{text:?}: {diagnostics:?}");
    }
}

#[test]
fn references_cannot_multiply_without_end() {
    let levels: String = (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1)).collect();
    assert!(read(&format!("---\nk0: &k0 x\n{levels}---\n")).2[0].contains("repeats too much"));
}

#[test]
fn an_alias_stays_within_the_site() {
    assert_eq!(alias_output("/old/").unwrap(), "old/index.html");
    assert_eq!(alias_output("old/A%20b").unwrap(), "old/A b.html");
    for alias in ["../x.html", "/a/%2e%2e/x.html", "//host/x", "/.git/x", "C:\\x.html", "https://example.org/"] {
        assert_eq!(alias_output(alias), None, "{alias}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_front_matter_leaves_the_body(
        fence in "---|\\+\\+\\+",
        block in "(title|aliases|order|draft|é|: | = |\n|  |\t|- |[\\[\\]{},'\"#|>!?]|&a |\\*a|1){0,24}",
    ) {
        let text = format!("{fence}\n{block}\n{fence}\nBody");
        prop_assert!(read(&text).1.ends_with("Body"));
    }
}
