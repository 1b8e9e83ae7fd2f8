//! A character is declared once: a record outside calculators, and shared fields within them.

use crate::support::{TestWiki, assert_has, assert_lacks};

const SHEET: &str = r#"# Sheet

```character
name: hero
group: Body
input "Level": level = 1..30 at 3 // a secret
let: max_hp = 10 * level
input "Health": hp = 1..max_hp at (max_hp + 10) / 2
input "Armor": armor = 0..9 at 4
input "Haste": haste = 0.0..2.0 step 0.5 at 1
group: Gear
input "Blade": weapon = weapons
input "Lamp": lamp = bool
```

```formula
def hits(who, foe) = 1000 * who.level + weapons[who.weapon].edge - foe.armor
def fighter(who) = {rank = who.level, guard = who.armor}
def guard(fighter) = fighter.guard
def countdown(who, n) = n == 0 ? who.armor : countdown(who, n - 1)
def my_level() = hero.level
def my_steps(n) = n == 0 ? hero.armor : my_steps(n - 1)
```
"#;

fn wiki(page: &str) -> TestWiki {
    TestWiki::with(&[
        ("content/fen/sheet.md", SHEET),
        ("content/fen/weapons.csv", "name,edge\nClub,200\nDagger,700\n"),
        ("content/fen/foes.csv", "name,armor\nRat,13\n"),
        ("content/fen/page.md", page),
    ])
}

fn calculator(lines: &str) -> String {
    format!("```calculator\ncharacter: hero\n{lines}\n```\n")
}

/// The labels of a page's fields.
fn labels(html: &str) -> Vec<&str> {
    html.split("<label><span>").skip(1).filter_map(|rest| rest.split('<').next()).collect()
}

#[test]
fn outside_a_calculator_it_holds_the_starting_values_in_their_domains_types() {
    let wiki = wiki("");
    for (expression, value) in [
        ("fen.hero.hp", "20"),
        ("fen.hero.haste / 2", "0.5"),
        ("fen.hero.weapon", "Club"),
        ("fen.hits(fen.hero, fen.foes[\"Rat\"])", "3187"),
    ] {
        wiki.run(&["eval", expression]).succeeds().stdout_has(value);
    }
    wiki.run(&["verify"]).succeeds();
}

#[test]
fn a_calculator_shows_the_fields_that_have_a_say_in_its_results() {
    let cases: [(&str, &[&str]); 13] = [
        ("y: hits(hero, foes[\"Rat\"])", &["Level", "Blade"]),
        ("y: guard(fighter(hero))", &["Armor"]),
        ("y: hits({...hero, level = 1}, foes[\"Rat\"])", &["Blade"]),
        ("y: hero.hp", &["Level", "Health"]),
        ("y: (hero.lamp ? hero : {armor = 0}).armor", &["Armor", "Lamp"]),
        ("x: hero.level\ny: hero[\"armor\"]", &["Level", "Armor"]),
        ("input \"Own\": level = 0..hero.armor\ny: level", &["Armor", "Own"]),
        ("y: countdown(hero, 2)", &["Level", "Health", "Armor", "Haste", "Blade", "Lamp"]),
        ("y: hero.armor + my_level()", &["Level", "Armor"]),
        ("let: hero = {...hero, level = 1}\ny: hero.level + fen.hero.armor", &["Armor"]),
        ("input \"Own\": n = 1..my_level()\ny: n", &["Level", "Own"]),
        ("y: my_steps(2)", &["Level", "Health", "Armor", "Haste", "Blade", "Lamp"]),
        ("y: sum(hero.armor for foe in foes)", &["Armor"]),
    ];
    let wiki = wiki("");
    for (number, (lines, _)) in cases.iter().enumerate() {
        wiki.write(&format!("content/fen/{number}.md"), calculator(lines));
    }
    wiki.build();
    for (number, (lines, shown)) in cases.iter().enumerate() {
        let html = wiki.read(&format!("site/fen/{number}.html"));
        assert_eq!(labels(&html), *shown, "{lines}");
        assert_has(&html, "href=\"sheet.html#def.hero\"");
        assert_lacks(&html, "secret");
    }
}

#[test]
fn a_calculator_may_read_no_field_and_another_may_start_from_one() {
    let start = "```calculator\ninput: n = 1..9 at hero.level\ny: 111 * n\n```\n";
    let wiki = wiki(&[&calculator("input: bonus = 1..3\ny: bonus"), &calculator("y: 5"), start].concat());
    let html = wiki.build().read("site/fen/page.html");
    assert_eq!(labels(&html), ["Bonus", "N"]);
    assert_has(&html, "<b>333</b>");
    assert_lacks(&html, "calculator-character");
}

#[test]
fn a_field_hides_no_row_and_starts_in_the_version_of_its_page() {
    let wiki = wiki(&format!(
        "---\neach: weapon in weapons\n---\n{}",
        calculator("y: 7 * (weapon.edge + weapons[hero.weapon].edge)")
    ));
    wiki.write("sourcedive.toml", "[games.fen]\nversions = [\"1\", \"2\"]\n")
        .write("content/fen/weapons@2.csv", "name,edge\nAxe,30\nDagger,700\n")
        .write("content/index.md", "```calculator\ncharacter: fen.hero\ny: fen.weapons[hero.weapon].edge * 3\n```\n")
        .build();
    assert_has(&wiki.read("site/fen@1/dagger.html"), "<b>6300</b>");
    assert_has(&wiki.read("site/fen/dagger.html"), "<b>5110</b>");
    assert_has(&wiki.read("site/index.html"), "<b>90</b>");
}

#[test]
fn namesakes_in_two_games_are_stored_apart() {
    let wiki = wiki("");
    assert_has(&wiki.build().read("site/fen/sheet.html"), "data-remember=\"hero\"");
    wiki.write("content/moor/sheet.md", "```character\nname: hero\ninput: level = 1..5\n```\n").build();
    assert_has(&wiki.read("site/fen/sheet.html"), "data-remember=\"fen.hero\"");
    assert_has(&wiki.read("site/moor/sheet.html"), "data-remember=\"moor.hero\"");
}

#[test]
fn a_translation_relabels_it_for_every_calculator_in_its_language() {
    let page = calculator("input: bonus = 0..3\ny: hero.hp + hero.lamp + bonus");
    let wiki = wiki(&page);
    let sheet = "```character\nshow: hero\ngroup: Körper\ninput \"Die \\\"Stufe\\\"\": level\n```\n";
    wiki.write("sourcedive.toml", "translations = [\"de\"]\n").write("content/fen/sheet.de.md", sheet);
    wiki.write("content/fen/page.de.md", page.replace("input:", "input \"Zulage\":")).build();
    let [english, german] = ["site/fen/page.html", "site/de/fen/page.html"].map(|path| wiki.read(path));
    assert_eq!(labels(&english), ["Level", "Health", "Lamp", "Bonus"]);
    assert_eq!(labels(&german), ["Die &quot;Stufe&quot;", "Health", "Lamp", "Zulage"]);
    assert_lacks(&german, "Body");
    assert_eq!(labels(&wiki.read("site/de/fen/sheet.html")).len(), 6);
    let key = |html: &str| html.split("data-key=").nth(1).unwrap()[..6].to_owned();
    assert_eq!(key(&english), key(&german));

    wiki.write("content/fen/sheet.de.md", "```character\nname: hero\ninput: level = 1..9\n```\n");
    wiki.run(&["check"]).fails().stderr_has("a translation cannot declare a character").stderr_has("`show: hero`");
}

#[test]
fn each_mistake_is_told_once_at_its_place() {
    let sheet = |lines: &str| format!("```character\n{lines}\n```\n`= pet.age`\n");
    for (page, message, place) in [
        (
            "```calculator\ninput: n = 1..3\ny: n + my_level()\n```\n".to_owned(),
            "`hero` holds its starting values",
            "sheet.md:21:18",
        ),
        (calculator("title: At {hero.level}\ny: 1"), "cannot read the character", "page.md:3:8"),
        (calculator("y \"At {my_level()}\": 1"), "cannot read the character", "page.md:3:4"),
        ("```formula\nshow: hero\n```\n".to_owned(), "`hero` is a character", "page.md:2:7"),
        (calculator("y: hero.levle"), "did you mean `level`?", "page.md:3:"),
        (calculator("y: level"), "did you mean `hero.level`?", "page.md:3:4"),
        (
            "```calculator\ninput: n = 1..3\ny: hero.level + n\n```\n".to_owned(),
            "add the line `character: hero`",
            "page.md:3:4",
        ),
        (calculator("y: hero.armor").replace(": hero\n", ": heroo\n"), "did you mean `hero`?", "page.md:2:12"),
        (calculator("y: hero.armor\ngroup: Nothing"), "this group has no inputs", "page.md:4:1"),
        (sheet("name: pet\ninput: age"), "needs a domain", "page.md:3:8"),
        (sheet("name: pet\ninput: age = 1.."), "expected a value", "page.md:3:"),
        (sheet("name: pet\ninput: age = 1..oldest"), "unknown name `oldest`", "page.md:3:17"),
        (sheet("name: pet\ninput: age = 1..9 at 10"), "starts at one value of its domain", "page.md:3:"),
        ("```character\nname: hero\ninput: age = 1..9\n```\n".to_owned(), "`hero` is defined twice", "page.md:2:7"),
        ("```character\nshow: hero\ninput \"L\": levl\n```\n".to_owned(), "did you mean `level`?", "page.md:3:12"),
        ("```character\nshow: hero\ninput: level = 1..9\n```\n".to_owned(), "only gets a label", "page.md:3:8"),
    ] {
        wiki(&page).run(&["check"]).fails().stderr_has(message).stderr_has(place).stderr_has("with 1 error");
    }
}

#[test]
fn diff_follows_a_change_of_the_sheet_into_the_pages_that_read_it() {
    let wiki = wiki(&calculator("y \"Guard\": 11 * hero.armor"));
    wiki.write("content/fen/prose.md", "`= 101 * hero.armor`").commit();
    wiki.replace("content/fen/sheet.md", "0..9 at 4", "0..9 at 5");
    wiki.run(&["diff", "HEAD"]).stdout_has("44 → 55").stdout_has("404 → 505");
}

#[test]
fn the_check_and_diff_try_a_formula_that_names_it_at_other_settings() {
    let formula = |body| format!("```formula\ndef mine() = {body}\n```\n{}", calculator("y: mine()"));
    let wiki = wiki(&formula("60 / (30 - hero.level)"));
    wiki.run(&["check"]).stderr_has("a reader can make this calculator fail").stderr_has("hero.level = 30");
    wiki.write("content/fen/page.md", formula("hero.level")).commit();
    wiki.write("content/fen/page.md", formula("hero.level == 17 ? 4321 : hero.level"));
    wiki.run(&["diff", "HEAD"]).stdout_has("17 → 4321");
}
