//! `sourcedive export`, and `eval` with a suffix.

use crate::support::TestWiki;

fn wiki() -> TestWiki {
    TestWiki::with(&[
        ("sourcedive.toml", "[games.fen]\nversions = [\"1\", \"2\"]\n"),
        ("content/fen/beasts.csv", "name,dodge,note\nRat,1,\nBog Toad,4,\"slow, \"\"wet\"\"\"\n"),
        ("content/fen/rules.md", "```formula\ndef hits(beast) = dice(1, since(\"2\") ? 8 : 4) > beast.dodge\n```\n"),
    ])
}

const HITS: &str = "[{name = b.name, hit = p(fen.hits(b)), dodge = b.dodge} for b in fen.beasts]";

#[test]
fn records_keep_the_order_of_their_fields_and_have_plain_numbers() {
    let wiki = wiki();
    let json = wiki.run(&["export", HITS]).succeeds().stdout;
    assert_eq!(
        json,
        "[\n{\"name\":\"Rat\",\"hit\":0.875,\"dodge\":1},\n{\"name\":\"Bog Toad\",\"hit\":0.5,\"dodge\":4}\n]\n"
    );
    let csv = wiki.run(&["export", HITS, "--format", "csv", "--in-version", "1"]).succeeds().stdout;
    assert_eq!(csv, "name,hit,dodge\nRat,0.75,1\nBog Toad,0,4\n");
}

#[test]
fn a_table_is_a_list_of_its_rows() {
    let wiki = wiki();
    let csv = wiki.run(&["export", "fen.beasts", "--format", "csv"]).succeeds().stdout;
    assert_eq!(csv, wiki.read("content/fen/beasts.csv"));
    wiki.run(&["export", "fen.beasts"]).succeeds().stdout_has(r#"{"name":"Rat","dodge":1,"note":null}"#);
}

#[test]
fn text_stays_text_in_a_spreadsheet() {
    let labels =
        r#"[{text = t, n = -1} for t in ["=1+1", "+2 sword", "-", "@home", " =A1", "007", "true", "a;b", "斧"]]"#;
    let csv = TestWiki::new().run(&["export", labels, "--format", "csv"]).succeeds().stdout;
    let expected = [
        "text",
        "\"'=1+1\"",
        "\"'+2 sword\"",
        "\"'-\"",
        "\"'@home\"",
        "\"' =A1\"",
        "\"007\"",
        "\"true\"",
        "\"a;b\"",
        "斧",
    ];
    assert_eq!(Vec::from_iter(csv.lines().map(|line| line.rsplit_once(',').unwrap().0)), expected);
    assert!(csv.ends_with(",-1\n"), "{csv}");
    TestWiki::new().run(&["export", labels]).succeeds().stdout_has(r#"{"text":"=1+1","n":-1}"#);
}

#[test]
fn records_may_be_none_uneven_or_nested() {
    let export = |expression, format| TestWiki::new().run(&["export", expression, "--format", format]);
    assert_eq!(export("[{n = n} for n in 1..3 if n > 3]", "json").succeeds().stdout, "[\n]\n");
    assert_eq!(export("[{a = 1}, {b = true}]", "csv").succeeds().stdout, "a,b\n1,\n,true\n");
    export("[{a = [1, 2.5], b = {c = ratio(1, 4)}}]", "json").succeeds().stdout_has(r#"{"a":[1,2.5],"b":{"c":0.25}}"#);
    assert_eq!(export("[{a = [1, 2]}]", "csv").fails().stderr_has("the field `a` is a list").stdout, "");
}

#[test]
fn what_is_no_list_of_records_says_what_to_write() {
    for (expression, message) in [
        ("2 + 2", "this is an int"),
        ("[1, 2]", "this list has an int"),
        ("[{roll = d6}]", "put `mean(…)` or `p(…)` around"),
        ("[{a = 1}] as list", "takes no suffix"),
        ("[{a = b}]", "<expression>:1:7"),
    ] {
        TestWiki::new().run(&["export", expression]).fails().stderr_has(message);
    }
}

#[test]
fn eval_prints_what_a_page_would_for_a_suffix() {
    let wiki = wiki();
    let eval = |arguments: &[&str]| wiki.run(&[&["eval"], arguments].concat());
    assert_eq!(eval(&["2d6 as mean"]).succeeds().stdout, "7\n");
    assert_eq!(eval(&["fen.hits(fen.beasts[\"Rat\"]) as fraction", "--in-version", "1"]).succeeds().stdout, "3/4\n");
    let json = eval(&["one_in(8) as odds", "--json"]).succeeds().stdout;
    assert_eq!(json, "{\"outcomes\":[{\"value\":\"1/8\",\"p\":\"1\"}],\"shown\":\"1 in 8\"}\n");
    eval(&["d2 as range", "--json"]).succeeds().stdout_has("{\"value\":\"2\",\"p\":\"1/2\"}],\"shown\":\"1–2\"");
    eval(&["2d6 as maen"]).fails().stderr_has("did you mean `mean`?");
}
