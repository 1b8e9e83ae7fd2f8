//! `choice` lines: a drop-down shows labels of the page's own, and keeps its values.

use crate::support::{TestWiki, assert_has, assert_lacks};

const SHEET: &str = r#"```character
name: hero
input "Grip": grip = ["one_hand", "two_hand"]
choice "Both hands": "two_hand"
input "Blade": blade = blades
```"#;

fn wiki(page: &str) -> TestWiki {
    TestWiki::with(&[
        ("sourcedive.toml", "translations = [\"de\"]"),
        ("content/blades.csv", "name,german,edge\nClub,Keule,2\nDagger,,7\n"),
        ("content/sheet.md", SHEET),
        ("content/page.md", page),
    ])
}

fn calculator(lines: &str) -> String {
    format!("```calculator\n{lines}\n```\n")
}

/// Each as `value: label`.
fn options(wiki: &TestWiki, page: &str) -> Vec<String> {
    let option = |rest: &str| {
        let (value, rest) = rest.split_once('"').unwrap();
        format!("{value}: {}", rest.split(['>', '<']).nth(1).unwrap())
    };
    wiki.read(page).split("<option value=\"").skip(1).map(option).collect()
}

#[test]
fn a_translation_labels_the_choices_of_a_character_for_all_its_calculators() {
    let page = calculator("character: hero\nx: hero.blade\ny: blades[hero.blade].edge + (hero.grip == \"two_hand\")");
    let labels = "input: grip\nchoice \"Eine Hand\": \"one_hand\"\nchoice \"Beide \\\"Hände\\\"\": grip\n\
                  input: blade\nchoice \"{blades[blade].german}\": blade";
    let wiki = wiki(&page);
    wiki.write("content/page.de.md", &page)
        .write("content/sheet.de.md", format!("```character\nshow: hero\n{labels}\n```"));
    wiki.run(&["build", "--strict"]).succeeds();
    for page in ["sheet.html", "page.html"] {
        let english = ["one_hand: one_hand", "two_hand: Both hands", "Club: Club", "Dagger: Dagger"];
        assert_eq!(options(&wiki, &format!("site/{page}")), english);
        let german = ["one_hand: Eine Hand", "two_hand: Beide &quot;Hände&quot;", "Club: Keule", "Dagger: Dagger"];
        assert_eq!(options(&wiki, &format!("site/de/{page}")), german);
    }
    assert_has(wiki.read("site/de/page.html").split("data-curve").nth(1).unwrap(), "Keule");
    assert_lacks(&wiki.read("site/page.html"), "Keule");
    let key = |page| wiki.read(page).split("data-key=\"").nth(1).unwrap()[..4].to_owned();
    assert_eq!(key("site/page.html"), key("site/de/page.html"));
}

#[test]
fn a_choice_that_labels_nothing_is_an_error() {
    for (lines, place, message) in [
        ("input: n = [\"long\", \"short\"]\nchoice \"L\": \"lung\"", "3:13", "did you mean `long`?"),
        ("input: n = 1..3\nchoice \"One\": 1", "3:15", "a list or a table"),
        ("input: n = [1, 2]\nchoice: 1", "3:1", "needs a label"),
        ("character: hero\ninput: n = [1, 2]\nchoice \"{hero.grip}\": n", "4:9", "cannot read the character"),
        ("choice \"One\": 1\ninput: n = [1, 2]", "2:1", "below the `input`"),
    ] {
        let wiki = wiki(&calculator(&format!("{lines}\ny: n")));
        wiki.run(&["check"]).fails().stderr_has(&format!("page.md:{place}")).stderr_has(message);
    }
}

#[test]
fn a_choice_may_be_one_that_only_another_setting_or_version_has() {
    let wiki = wiki(&calculator("input: big = bool\ninput: n = (big ? [1, 2] : [1])\nchoice \"Two\": 2\ny: n"));
    wiki.write("sourcedive.toml", "[games.fen]\nversions = [\"1\", \"2\"]");
    wiki.write("content/fen/foes.csv", "name\nRat\n").write("content/fen/foes@2.csv", "name\nRat\nImp\n");
    wiki.write("content/fen/a.md", calculator("input: foe = foes\nchoice \"Small devil\": \"Imp\"\ny: foe"));
    wiki.run(&["build", "--strict"]).succeeds();
    assert_eq!(options(&wiki, "site/fen/a.html"), ["Rat: Rat", "Imp: Small devil"]);
}
