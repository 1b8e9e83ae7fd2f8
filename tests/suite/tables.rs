//! Data tables as formulas meet them: keys, blanks, JSON and YAML, and versions.

use crate::support::{Run, TestWiki, assert_has};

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
fn objects_have_no_header_and_may_have_no_field() {
    let foes = "- {name: Ghost, cut: none, fire: immune}\n- {name: Rat, cut: 1, fire: 2}\n";
    let wiki = wiki(&[("content/foes.yaml", foes), ("content/bare.json", "[{}, {}]")]);
    assert_values(&wiki, &[("len(foes)", "2"), ("len(bare)", "2")]);
}

#[test]
fn a_json_files_errors_wait_until_it_is_named() {
    let wiki = wiki(&[("content/a.json", "[{\"n\": 1},\n  {\"n\" 2}]")]);
    eval(wiki.build(), "len(a)").fails().stderr_has("a.json:2:8");
    wiki.write("content/shown.md", "```table\ndata: a\n```").run(&["check"]).fails().stderr_has("a.json:2:8");
}

#[test]
fn a_workbook_is_an_error_where_only_it_has_the_name() {
    let wiki = wiki(&[("content/foes.xlsx", "PK"), ("content/arms.ods", "PK"), ("content/arms.csv", "name\nAxe\n")]);
    assert_values(wiki.build(), &[("len(arms)", "1")]);
    eval(&wiki, "len(foes)").fails().stderr_has("`foes.xlsx` is a workbook").stderr_has("as CSV");
    wiki.write("content/shown.md", "```table\ndata: foes\n```").run(&["check"]).fails().stderr_has("foes.xlsx");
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

#[test]
fn a_column_or_a_field_has_one_type_of_number() {
    let json = r#"[{"name": "Rat", "delay": 1.5, "ranks": [1, 2.5], "skin": {"cut": 0.5}, "hp": 3},
                   {"name": "Ogre", "delay": 2, "ranks": [2], "skin": {"cut": 2}, "hp": 2}]"#;
    let csv = "name,delay,crit,aim,hp,boss\nRat,1.5,10%,0.5f,3,0.5\nOgre,2,2,2,2,true\n";
    let wiki = wiki(&[("content/foes.json", json), ("content/beasts.csv", csv)]);
    for cell in ["foes[\"Ogre\"].delay", "foes[\"Ogre\"].ranks[0]", "foes[\"Ogre\"].skin.cut", "beasts[\"Ogre\"].delay"]
    {
        assert_values(&wiki, &[(&format!("7 / {cell}"), "3.5")]);
    }
    assert_values(&wiki, &[("7 / beasts[\"Ogre\"].crit", "7/2"), ("7 / beasts[\"Ogre\"].aim", "3.5")]);
    assert_values(&wiki, &[("7 / beasts[\"Ogre\"].hp", "3"), ("7 / foes[\"Ogre\"].hp", "3")]);
    assert_values(&wiki, &[("beasts[\"Ogre\"].boss", "true")]);
}

#[test]
fn grouped_digits_are_numbers_that_show_as_typed() {
    let wiki = wiki(&[("content/foes.csv", "name,hp\nWyrm,\"12,000\"\nOgre,\"1,250\"\nRat,900\n")]);
    assert_values(&wiki, &[("sum(foe.hp for foe in foes)", "14150")]);
    let html = wiki.write("content/ogre.md", "`= foes[\"Ogre\"].hp`").build().read("site/ogre.html");
    assert_has(&html, "<data value=\"1250\">1,250</data>");
}

#[test]
fn a_tables_errors_are_all_reported_once_something_names_it() {
    let wiki = wiki(&[("content/foes.csv", "name,hp\nRat,1\nElk,#N/A\nBat,2\nTotal,3\n")]);
    wiki.write("content/get.md", "[The sheet](foes.csv)").build();
    eval(&wiki, "len(foes)").fails().stderr_has("foes.csv:3:5").stderr_has("line 5: this row is the sum");
}

#[test]
fn a_comma_cannot_cut_a_number_in_yaml() {
    let wiki = wiki(&[("content/levels.yaml", "- {name: Rat, 1: 5, 2: , 3: ~}\n")]);
    assert_values(&wiki, &[("levels[\"Rat\"][\"1\"]", "5")]);
    for number in ["1,250", "1,000", "4,5", "12,5%"] {
        wiki.write("content/foes.yaml", format!("- {{name: Rat, hp: 9}}\n- {{name: Ogre, hp: {number}, mp: 1}}\n"));
        eval(&wiki, "len(foes)").fails().stderr_has("foes.yaml:2:").stderr_has("without a value");
    }
}

#[test]
fn two_files_of_one_name_are_an_error_where_it_is_named() {
    let files = [("content/b.json", "[]"), ("content/b.csv", "n\n5\n"), ("content/fen/b.yaml", "[{n: 1}, {n: 2}]")];
    let wiki = wiki(&files);
    assert_has(&wiki.write("content/fen/page.md", "`= len(b)`").build().read("site/fen/page.html"), ">2</data>");
    eval(&wiki, "len(b)").fails().stderr_has("two data tables are named `b`").stderr_has("b.json");
}

#[test]
fn a_tables_suffix_is_a_version_where_its_game_has_versions() {
    let wiki = wiki(&[("content/fen/foes.csv", "name\nRat\n"), ("content/fen/foes@2.csv", "name\nRat\nElk\n")]);
    assert_values(wiki.build(), &[("len(fen.foes)", "1")]);
    wiki.write("sourcedive.toml", "[games.fen]\nversions = [\"1.0\", \"2.0\"]\n").write("content/fen/index.md", "");
    wiki.run(&["check"]).fails().stderr_has("foes@2.csv").stderr_has("1.0, 2.0");
}
