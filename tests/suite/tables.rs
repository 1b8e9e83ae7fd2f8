//! Data tables as formulas meet them: keys, blanks, JSON and YAML, and versions.

use crate::support::{Run, TestWiki};

fn wiki(files: &[(&str, &str)]) -> TestWiki {
    let wiki = TestWiki::with(files);
    wiki.write("content/index.md", "# Home");
    wiki
}

fn eval(wiki: &TestWiki, expression: &str) -> Run {
    wiki.run(&["eval", "--json", expression])
}

#[track_caller]
fn assert_values(wiki: &TestWiki, cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let json: serde_json::Value = serde_json::from_str(&eval(wiki, expression).succeeds().stdout).unwrap();
        assert_eq!(json["outcomes"], serde_json::json!([{ "value": expected, "p": "1" }]), "{expression}");
    }
}

#[test]
fn a_repeated_or_blank_key_is_an_error_only_where_it_is_needed() {
    let wiki = wiki(&[("content/loot.csv", ",item,weight\nBat,Fang,6\nBat,Hide,2\nOgre,Club,5\n,Flint,9\n")]);
    let bats = "sum(row.weight for row in loot if row.key == \"Bat\")";
    assert_values(
        &wiki,
        &[("loot[\"Ogre\"].item", "Club"), (bats, "8"), ("len(loot)", "4"), ("\"Bat\" in loot", "true")],
    );
    eval(&wiki, "loot[\"Bat\"].item").fails().stderr_has("is repeated").stderr_has("loot.csv:3");
    wiki.write("content/rule.md", "```formula\ndef f(foe: loot) = 1\n```")
        .run(&["check"])
        .fails()
        .stderr_has("rule.md:2");
}

#[test]
fn keys_that_differ_only_as_typed_are_two_keys() {
    let wiki = wiki(&[("content/patches.csv", "patch,name\n1.1,Thaw\n1.10,Frost\n1.2,Rain\n")]);
    let names = [("patches[1.1].name", "Thaw"), ("patches[1.10].name", "Frost"), ("patches[\"1.10\"].name", "Frost")];
    assert_values(&wiki, &names);
    assert_values(&wiki, &[("patches[1.20].name", "Rain")]);
    eval(&wiki, "let p = 1.10; patches[p].name").fails().stderr_has("fits the keys `1.1` and `1.10`");
}

#[test]
fn letter_case_in_a_header_and_no_break_spaces_make_no_difference() {
    let wiki = wiki(&[("content/ore.csv", "Name,Sale\u{a0}Price\nRed\u{a0}tin,4\nBog iron,9\n")]);
    let found = "sum(o.sale_price for o in ore if o.name == \"Bog\u{a0}iron\")";
    assert_values(&wiki, &[("ore[\"Red tin\"].sale_price", "4"), (found, "9")]);
}

#[test]
fn an_error_about_a_cell_points_at_the_cell() {
    let wiki = wiki(&[("content/ore.csv", "name,price,rate\nTin,,often\nIron,4,1/8\n")]);
    eval(&wiki, "sum(o.price for o in ore)").fails().stderr_has("the cell is blank").stderr_has("ore.csv:2:5");
    eval(&wiki, "parse(ore[\"Tin\"].rate)").fails().stderr_has("ore.csv:2:6");
    eval(&wiki, "ore[\"Iron\"].rate * 2").fails().stderr_has("give it to `parse`");
    eval(&wiki, "sum(o.prize for o in ore if false)").fails().stderr_has("did you mean `price`?");
}

#[test]
fn json_and_yaml_give_the_same_table() {
    let json = r#"{"7": {"hp": 1.50, "skin": {"cut": 2}, "drops": ["Fang", 3]}, "Ogre": {"hp": 40, "skin": {"fire": 1}, "note": null}}"#;
    let yaml = "7:\n  hp: 1.50\n  skin: {cut: 2}\n  drops: [Fang, 3]\nOgre:\n  hp: 40\n  skin: {fire: 1}\n  note: ~\n";
    for (path, text) in [("content/foes.json", json), ("content/foes.yml", yaml)] {
        let wiki = wiki(&[(path, text), ("content/bat.md", "It has `= foes[7].hp` HP.")]);
        let keys = "[foe.key for foe in foes] == [7, \"Ogre\"]";
        let blanks = "foes[7].note == \"\" && foes[7].skin.fire == \"\" && foes[\"Ogre\"].drops == \"\"";
        assert_values(&wiki, &[(keys, "true"), (blanks, "true"), ("foes[7].drops[1] * foes[7].skin.cut", "6")]);
        assert!(wiki.build().read("site/bat.html").contains(">1.50<"));
    }
}

#[test]
fn a_json_file_is_a_table_only_where_it_is_named_and_the_name_is_free() {
    let files =
        [("content/a.json", "[{\"n\": 1},\n  {\"n\" 2}]"), ("content/game/b.json", "[]"), ("content/b.csv", "n\n5\n")];
    let wiki = wiki(&files);
    wiki.write("content/game/page.md", "`= len(b)` row").build();
    assert!(wiki.read("site/game/page.html").contains(">1</data>"));
    eval(&wiki, "len(a)").fails().stderr_has("a.json:2:8");
    wiki.write("content/shown.md", "```table\ndata: a\n```").run(&["check"]).fails().stderr_has("a.json:2:8");
}

#[test]
fn a_document_that_multiplies_meets_a_limit() {
    let levels = (1..30).map(|n| format!("- &a{n} {{x: [*a{m}, *a{m}, *a{m}]}}\n", m = n - 1));
    let sparse = (0..2000).map(|n| format!("{{\"f{n}\": 1}}")).collect::<Vec<_>>().join(",");
    let wiki = wiki(&[
        ("content/bomb.yaml", &format!("- &a0 {{x: 1}}\n{}", levels.collect::<String>())),
        ("content/deep.json", &format!("{}{}", "[".repeat(100), "]".repeat(100))),
        ("content/sparse.json", &format!("[{sparse}]")),
    ]);
    eval(&wiki, "len(bomb)").fails().stderr_has("nests or repeats too much");
    eval(&wiki, "len(deep)").fails().stderr_has("32 levels");
    eval(&wiki, "len(sparse)").fails().stderr_has("limit of 1000000 cells");
}

#[test]
fn a_table_and_a_cached_call_follow_the_version() {
    let wiki = wiki(&[
        ("sourcedive.toml", "[games.moor]\nversions = [\"a\", \"b\", \"c\"]\ndefault = \"a\"\n"),
        ("content/moor/axes.csv", "name,sides\nAdze,4\n"),
        ("content/moor/axes@b.csv", "name,sides\nAdze,6\n"),
        ("content/moor/late@c.csv", "name\nOne\n"),
        (
            "content/moor/rule.md",
            "```formula\ndef now() = version\ndef top() = highest(dice(9, axes[\"Adze\"].sides)) + since(\"c\")\n```",
        ),
    ]);
    let all =
        "[moor.top(), in_version(\"b\", moor.top()), in_version(\"c\", moor.top()), moor.top()] == [36, 54, 55, 36]";
    assert_values(&wiki, &[(all, "true"), ("mean(in_version(pick(1 => \"a\", 2 => \"b\"), moor.top()))", "48")]);
    eval(&wiki, "moor.now() == \"d\"").fails().stderr_has("\"d\" is not a listed version");
    wiki.write("content/moor/list.md", ":::if since(\"c\")\n```table\ndata: late\n```\n:::\n").build();
    assert!(wiki.read("site/moor@c/list.html").contains(">One<"));
    eval(&wiki, "len(moor.late)").fails().stderr_has("version a has no table `late`");
    eval(&wiki, "in_version(\"d\", 1)").fails().stderr_has("the versions are \"a\", \"b\", \"c\"");
}
