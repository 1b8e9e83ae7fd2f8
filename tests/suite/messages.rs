//! The errors of formulas, as users see them.

use sourcedive::Wiki;

use crate::support::TestWiki;

const CASES: &str = include_str!("../cases/language.tsv");

fn eval(expression: &str) -> Result<sourcedive::Distribution, sourcedive::Error> {
    Wiki::open(TestWiki::with(&[("content/index.md", "")]).root())?.eval(expression)
}

#[test]
fn each_error_of_the_cases_as_users_see_it() {
    let failing = CASES.lines().filter_map(|line| line.strip_suffix("\terror"));
    let shown = failing.map(|expression| format!("{}\n", eval(expression).unwrap_err()));
    insta::assert_snapshot!(shown.collect::<Vec<_>>().join("\n"));
}

#[test]
fn each_trap_as_users_see_it() {
    let shown = [
        "1/512",
        "let n = 6; 2 + 1 / n * 5",
        "int(7 * (3/2))",
        "let hp = 100; ceil(hp / between(25, 26))",
        "floor(-7 / 2)",
        "round_even(7 / 2)",
        "(floor(7) + 2) / 2",
        "(one_in(2) ? 7 : 0.5f) / 2",
        "let rounded = floor(7); rounded / 2",
        "let hp = 100; let hits = hp / 30; ceil(hits)",
        "1 < d6 < 4",
        "let x = 2; 2 == x == 2",
        "rand(1.0) < 0.3",
        "between(0, 2f)",
        "let hp = 7; chance(hp / 9)",
        "let x = d6; p(x > 3)",
        "d100 <= 25%",
    ]
    .map(|expression| eval(expression).unwrap_err().to_string());
    insta::assert_snapshot!(shown.join("\n\n"));
}

const BEASTS: &str = "name,kind,hp,floor,boss,wild,crit\nRat,Vermin,5,1,No,true,25%\nOgre,Giant,,B1,Yes,false,0.5\n";

fn beasts(page: &str) -> TestWiki {
    TestWiki::with(&[("content/index.md", page), ("content/beasts.csv", BEASTS)])
}

#[test]
fn a_comparison_that_no_row_can_meet_as_users_see_it() {
    let folder = beasts("```formula\ndef count(kind) = sum(b.kind == kind for b in beasts)\n```");
    let wiki = Wiki::open(folder.root()).unwrap();
    let shown = [
        r#"len([b for b in beasts if b.kind == "giant"])"#,
        r#"count("GIANT")"#,
        r#"sum(b.kind in ["Vermin", "giant"] for b in beasts)"#,
        r#""ogre" in beasts"#,
        r#"true != beasts["Rat"].boss"#,
        r#"len([b for b in beasts if b.wild == "Yes"])"#,
        r#"sum(b.floor == "1" for b in beasts)"#,
        r#"d100 <= beasts["Rat"].crit"#,
    ]
    .map(|expression| wiki.eval(expression).unwrap_err().to_string());
    insta::assert_snapshot!(shown.join("\n\n"));
    for (condition, rows) in [
        (r#"b.kind == "Dragon""#, 0),
        (r#"b.hp == """#, 1),
        ("b.hp == 999", 0),
        (r#"b.floor == "B1""#, 1),
        ("b.wild == 1", 1),
    ] {
        let counted = wiki.eval(&format!("len([b for b in beasts if {condition}])")).unwrap();
        assert_eq!(counted.outcomes()[0].0.as_i64(), Some(rows), "{condition}");
    }
}

#[test]
fn eval_takes_the_names_of_the_wiki_before_the_builtins() {
    let wiki = beasts("```formula\ndef rand(n) = n\ndef broken() = nothing\n```");
    wiki.run(&["eval", "d1 + 1"]).succeeds();
    wiki.run(&["eval", "rand(7)"]).fails().stderr_has("unknown name `nothing`");
    let wiki = beasts("```formula\ndef rand(n) = n\n```");
    wiki.run(&["eval", "rand(7)", "--json"]).succeeds().stdout_has(r#"{"value":"7","p":"1"}"#);
}

#[test]
fn an_error_about_a_cell_names_its_own_line() {
    let csv = "Beasts\n\nname,,note,hp\n\nRat,,\"a \"\"big\"\"\nrat, lots\nof teeth\",lots\n\nBat,,\"\"\"\n\", \n";
    let json = "[{\"name\": \"é🗡\", \"hp\": 3},\n\n{\"name\": \"Rat\",\n\"hp\":\n\"lots\"}]";
    let yaml = "# é🗡\n\n- name: Rat\n  note: |\n    a\n    b\n  hp: lots\n";
    let crlf = csv.replace('\n', "\r\n");
    let files = [("a.csv", csv), ("b.json", json), ("c.yaml", yaml), ("d.csv", &crlf)];
    let wiki = TestWiki::with(&[("content/index.md", "")]);
    files.iter().for_each(|(name, text)| _ = wiki.write(&format!("content/{name}"), text));
    for (cell, place) in [
        ("a[\"Rat\"]", "a.csv:7:11"),
        ("a[\"Bat\"]", "a.csv:10:3"),
        ("b[\"Rat\"]", "b.json:5:1"),
        ("c[\"Rat\"]", "c.yaml:7:7"),
        ("d[\"Rat\"]", "d.csv:7:11"),
    ] {
        wiki.run(&["eval", &format!("{cell}.hp + 1")]).fails().stderr_has(place);
    }
}

#[test]
fn a_costly_formula_blames_the_cell_of_each_row() {
    let wiki = TestWiki::with(&[
        ("content/index.md", "```formula\ndef slow(hp) = sum(i % 7 for i in 1..200000) + hp\n```"),
        ("content/rat.md", "`= slow(beasts[\"Rat\"].hp)`"),
        ("content/bat.md", "`= slow(beasts[\"Bat\"].hp)`"),
        ("content/imp.md", "`= slow(beasts[\"Imp\"].hp)`"),
        ("content/beasts.csv", "name,hp\nRat,lots\nBat,lots\nImp,lots\n"),
    ]);
    let run = wiki.run(&["check"]).fails();
    run.stderr_has("beasts.csv:2:5").stderr_has("beasts.csv:3:5").stderr_has("beasts.csv:4:5");
}
