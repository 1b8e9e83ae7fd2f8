use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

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
        assert_eq!((texts(&front.categories), front.spoiler), (vec!["É", "7"], Some(String::new())));
        assert_eq!(json!(front.extra), json!({ "patch": "0.50", "level": 3 }));
        assert!(diagnostics.is_empty(), "{diagnostics:?}");
    }
}

#[test]
fn a_rule_at_the_top_is_markdown() {
    for text in [
        "---\n\nSome prose.\n",
        "---\nA heading\n---\n",
        "---\n\nNote: it bites: twice.\n\n---\n",
        "<!-- a -->\n\n---\n\nNote: it bites.\n\n---\n",
    ] {
        assert_eq!((read(text).1, read(text).2), (text, vec![]));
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
        ("---\n\nTitle: #1 sword\n---\n", "3: YAML ends the title"),
        ("---\ndescription: Patch  # 3\n---\n", "2: YAML ends the description"),
        ("---\ndate made: 1\nx: A: B\n---\n", "3: invalid YAML"),
        ("---\n<% x %>\ndraft: true\n---\n", "2: invalid YAML"),
        ("---\n\nx: A: B\n---\n", "3: invalid YAML"),
        ("---\n\nx: A: B\n\nDraft: true\n\n---\n", "3: invalid YAML"),
        ("---\ndraft true\n---\n", "2: front matter must be lines"),
        ("<!-- a -->\n%% b %%\n---\ndraft: true\n---\n", "3: front matter must stand at the top"),
        ("---\ndarft: true\n---\n", "2: `darft` looks like a slip for `draft`"),
        ("+++\nPubish = false\n+++\n", "2: `Pubish` looks like a slip for `publish`"),
        ("---\ndg_publish: no\n---\n", "2: `dg_publish` looks like a slip for `dg-publish`"),
        ("---\npublish: [no]\n---\n", "2: `publish` must be"),
        ("---\npublished: flase\n---\n", "2: `published` must be"),
        ("---\neach: week\n---\n", "2: `each` makes a page for each row"),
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
fn an_alias_is_an_address_within_the_site_or_only_a_name() {
    let output = |alias| Alias::parse(alias, Span::default()).map(|alias| alias.map(|alias| alias.output)).ok();
    assert_eq!(output("/old/"), Some(Some("old/index.html".into())));
    assert_eq!(output("old/A%20b"), Some(Some("old/A b.html".into())));
    for name in ["Who goes there?", "Sword: long", ".hack", "https://example.org/"] {
        assert_eq!(output(name), Some(None), "{name}");
    }
    for wrong in ["../x.html", "/a/%2e%2e/x.html", "//host/x", "/.git/x", "C:\\x.html"] {
        assert_eq!(output(wrong), None, "{wrong}");
    }
}

fn texts(excerpts: &[Excerpt]) -> Vec<&str> {
    excerpts.iter().map(Excerpt::text).collect()
}

#[test]
fn values_stay_as_they_were_typed() {
    for typed in ["Null", "No", "1e999", ".inf", "0x1F", "1_000", "2024-05-01", "+5", "123456789012345678901234567890"]
    {
        let text = format!("---\né: é\nTITLE: &a {typed} # Note\nlist: [*a, {{ {typed}: ~ }}]\n---\n");
        let (front, _, diagnostics) = read(&text);
        assert_eq!((front.title.as_deref(), diagnostics), (Some(typed), vec![]));
        assert_eq!(front.extra["list"], json!([typed, { typed: null }]));
    }
    let front = read("---\ntitle:\n<<: {a: 1}\nday: {{date}}\nempty:\nlast: !odd 2\n---\n").0;
    assert_eq!(json!(front.extra), json!({ "<<": { "a": 1 }, "day": { "": null }, "empty": null, "last": 2 }));
    assert!(front.title.is_none());
    let front = read("+++\ndate = 2024-05-01\n[extra.game]\npatch = 0.50\n+++\n").0;
    assert_eq!(json!(front.extra), json!({ "date": "2024-05-01", "extra": { "game": { "patch": "0.50" } } }));
    for empty in ["---\n---\nBody", "---\n# Only a comment\n---\nBody", "+++\n+++\nBody"] {
        assert_eq!((read(empty).1, read(empty).2), ("Body", vec![]));
    }
}

#[test]
fn the_keys_of_other_tools_are_read_and_reach_the_templates() {
    let front = |lines: &str| read(&format!("---\n{lines}\n---\n")).0;
    assert!(front("published: false").draft && front("Publish: no").draft);
    assert!(!front("published:").draft && !front("published: 2020-01-01").draft);
    assert_eq!(texts(&front("tags: ['#a', b, a]").categories), ["a", "b"]);
    assert_eq!(texts(&front("tags: a\ncategories: b").categories), ["b"]);
    assert!(front("tags: [a, {b: c}]").categories.is_empty());
    let old = front("slug: a\ntags: b");
    assert!(old.slug.is_none());
    assert_eq!(json!(old.extra), json!({ "slug": "a", "tags": "b" }));
    assert_eq!(front("each: x in items\nslug: '{x.id}'").slug.as_deref(), Some("{x.id}"));
}

#[test]
fn what_only_looks_like_a_mistake_is_none() {
    let keys = "craft: true\ndrift: no\ndrafts: 3\npublisher: yes\npublish:\npublished: 2021-04-09\ntags: #a #b";
    for title in ["'Patch #3' #4", "C# notes", "Patch # of the spring", "|\n  Patch\n#3"] {
        assert_eq!(read(&format!("---\ntitle: {title}\n{keys}\n---\n")).2, [""; 0], "{title}");
    }
}

#[test]
fn a_word_in_a_value_knows_its_place_in_the_file() {
    for value in ["\"é \\\"a\\\"  {word}\"", "'it''s {word}'", ">\n  one\n  two {word}", "one\n  {word}"] {
        let text = format!("---\né: é\ntitle: {value}\n---\n");
        let title = read(&text).0.title.unwrap();
        let start = title.find("word").unwrap();
        let span = title.span(start..start + 4);
        assert_eq!(&text[span.start as usize..span.end as usize], "word", "{value}");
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
