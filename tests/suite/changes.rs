//! *What changed*: the patch notes of a game, and of each of its pages.

use crate::rows::shown;
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

/// A built wiki of the game `fen` in three versions, whose files these are.
fn built(files: &[(&str, &str)]) -> TestWiki {
    let wiki = TestWiki::with(&[("sourcedive.toml", "[games.fen]\nversions = [\"1\", \"2\", \"3\"]\n")]);
    files.iter().for_each(|(path, text)| _ = wiki.write(&format!("content/fen/{path}"), text));
    wiki.build();
    wiki
}

/// What the game's list says of each of its two patches.
fn patches(wiki: &TestWiki) -> [String; 2] {
    let text = shown(wiki, "special/changes/fen.html");
    let (first, second) = text.split_once("From 1 to 2 ").unwrap().1.split_once(" From 2 to 3 ").unwrap();
    [first, second].map(str::to_owned)
}

const NOTHING: &str = "Nothing changed that this wiki shows.";

#[test]
fn a_rule_is_told_in_words_with_the_numbers_that_it_moves() {
    let wiki = built(&[
        (
            "rules.md",
            "# Teeth\n\n```formula\n/// How long a fang is.\ndef fang() = since(\"2\") ? 47 : 31\ndef bite() = 10 * fang()\n```\n",
        ),
        (
            "toad.md",
            "# Toad\n\nIt is green. It bites for `= bite()`, and weighs `= 77`.\n\n```infobox\ny: bite() + 1\n```\n",
        ),
    ]);
    let expected = "Teeth Changed rule How long a fang is. fang Toad › It bites for 310 → 470, and weighs …. Toad › Bite 311 → 471";
    assert_eq!(patches(&wiki), [expected, NOTHING]);
    assert_has(&wiki.read("site/special/changes/fen.html"), "fen%402/rules.html#def.fang");
}

#[test]
fn a_rule_is_listed_only_where_code_that_can_be_reached_differs() {
    for (code, is_listed) in [
        ("since(\"1\") ? 1 : 2", [false, false]),
        ("x > 5 && since(\"3\") ? 1 : 2", [false, true]),
        ("version == \"1\" ? x : 2", [true, false]),
        ("version in [\"2\"] ? x : 2", [true, true]),
        ("since(\"3\") ? (since(\"2\") ? 1 : 2) : x", [false, true]),
        ("since(\"2\") && since(\"3\") ? 1 : x", [false, true]),
        ("in_version(\"3\", since(\"2\") ? x : 0)", [false, false]),
        ("since(x > 0 ? \"3\" : \"2\") ? 1 : 2", [true, false]),
    ] {
        let wiki = built(&[("rules.md", &format!("`= sting(0)`\n\n```formula\ndef sting(x) = {code}\n```\n"))]);
        assert_eq!(patches(&wiki).map(|patch| patch.contains("sting")), is_listed, "{code}");
    }
}

#[test]
fn a_page_tells_of_its_own_since_and_of_text_that_comes_and_goes() {
    let page = "# Ferry\n\nIt costs `= since(\"2\") ? 6 : 5` gold in `= version`.\n\n\
                :::if since(\"3\")\nIt sails at night.\n:::else\nIt sails by day.\n:::\n\n\
                ```calculator\ninput: load = 0..9\ny \"Toll\": since(\"3\") && load > 8 ? 2 : 1\n```\n";
    let expected = [
        "Ferry It costs 5 → 6 gold in 2.",
        "Ferry Gone It sails by day. New It sails at night. Toll follows another rule in the calculator",
    ];
    assert_eq!(patches(&built(&[("ferry.md", page)])).map(|it| it.replace("Ferry › ", "")), expected);
}

const ARMS: [(&str, &str); 5] = [
    ("arms.csv", "name,price,note\nAxe,5,ask Tom\nFlail,9,\nBow,7,\n"),
    ("arms@2.csv", "name,price,note\nBow,7,\nAxe,6,ask Ann\nPike,70,\n"),
    ("made.csv", "arm,metal,share\nAxe,copper,2\nAxe,bronze,1\nAxe,iron,1\nBow,yew,1\n"),
    ("made@2.csv", "arm,metal,share\nAxe,bronze,1\nAxe,iron,3\nAxe,steel,4\nBow,yew,1\n"),
    (
        "arms/arm.md",
        "---\neach: arm in arms\n---\nTen cost `= 10 * arm.price`.\n\n\
         ```table\ntitle: Metals\nfor: m in made if m.arm == arm.name\ny \"Metal\": m.metal\ny \"Share\": m.share\n```\n",
    ),
];

#[test]
fn rows_are_paired_by_content_and_only_columns_that_pages_read_show() {
    let expected = "Arms Axe Price 5 → 6 Axe › Ten cost 50 → 60. Gone Flail Price 9 New Pike Price 70 \
                    Made Axe, iron Share 1 → 3 Gone Axe, copper Share 2 New Axe, steel Share 4 \
                    New pages Pike Pages that are gone Flail";
    assert_eq!(patches(&built(&ARMS)), [expected, NOTHING]);
}

#[test]
fn each_page_links_to_its_own_changes() {
    let wiki = built(&ARMS);
    for folder in ["fen", "fen@1"] {
        assert_has(&wiki.read(&format!("site/{folder}/arms/axe.html")), "\"../../special/changes/fen/arms/axe.html\"");
        assert_has(&wiki.read(&format!("site/{folder}/arms/bow.html")), "\"../../special/changes/fen.html#unchanged\"");
    }
    let own = "From 1 to 2 Ten cost 50 → 60. Metals iron Share 1 → 3 Gone copper Share 2 New steel Share 4";
    assert!(shown(&wiki, "special/changes/fen/arms/axe.html").ends_with(own));
    assert_has(&shown(&wiki, "special/changes/fen/arms/pike.html"), "This is new in 2.");
}

#[test]
fn a_rule_gets_no_number_that_a_cell_may_have_moved() {
    let rule =
        "`= cost(\"Axe\")` for an axe.\n\n```formula\ndef cost(a) = max(arms[a].price, since(\"2\") ? 1 : 0)\n```\n";
    let [patch, _] = patches(&built(&[ARMS[0], ARMS[1], ("shop.md", rule)]));
    assert_has(&patch, "Changed rule Cost cost Arms Axe Price 5 → 6");
}

#[test]
fn a_number_that_reaches_two_rules_goes_under_its_page() {
    let rules = "# Rules\n\n```formula\ndef luck() = since(\"2\") ? 20 : 99\ndef edge() = since(\"2\") ? 3 : 2\n```\n";
    let [patch, _] = patches(&built(&[("rules.md", rules), ("axe.md", "# Axe\n\nIt cuts `= min(luck(), edge())`.")]));
    assert!(patch.starts_with("Axe It cuts 2 → 3. (with other changes) Rules Changed rule"), "{patch}");
    assert_eq!(patch.matches('→').count(), 1, "{patch}");
}

#[test]
fn an_input_whose_range_or_start_moves_is_put_down_to_its_page_or_its_character() {
    let level = "input \"Level\": level = 1..(since(\"2\") ? 50 : 30) at (since(\"2\") ? 5 : 3)";
    let at_start = "(at the calculator&#39;s starting values)";
    let inputs = format!("Level 1–30 → 1–50 Level 3 → 5 {at_start}");
    let lines = "input \"Arm\": arm = (since(\"3\") ? [\"Axe\", \"Bow\"] : [\"Axe\"])\ny \"Twice\": 2 * level\ny \"Price\": arms[arm].price";
    let [first, second] =
        patches(&built(&[ARMS[0], ARMS[1], ("a.md", &format!("# A\n\n```calculator\n{level}\n{lines}\n```\n"))]));
    let (of_page, of_table) = first.split_once(" Arms ").unwrap();
    assert_eq!(of_page, format!("A {inputs} Twice 6 → 10 {at_start}"));
    assert_lacks(of_table, "Level");
    assert_eq!(second, "A Arm New Bow");

    let sheet = format!("# Sheet\n\n```character\nname: hero\n{level}\n```\n");
    let fight = "# Fight\n\n```calculator\ncharacter: hero\ny \"Hit\": 7 * hero.level\n```\n";
    let [first, _] = patches(&built(&[("sheet.md", &sheet), ("fight.md", fight)]));
    assert!(first.starts_with("Sheet Changed rule Hero"), "{first}");
    assert_has(&first, "Fight › Hit 21 → 35");
}

#[test]
fn a_curve_is_told_by_its_steps_and_a_roll_by_its_mean() {
    let page = "```table\nx \"Favor\": f = 0..999\ny \"Odds\": one_in(f < 200 || !since(\"2\") ? 10 : 5)\n```\n\n\
                It deals `= since(\"3\") ? best(2, d2) : d2`.";
    let levels = ":::for k in 1..2\nLevel `= k` costs `= k * (since(\"2\") ? 5 : 4)`.\n:::\n";
    let [first, second] = patches(&built(&[("whip.md", page), ("levels.md", levels)]));
    assert_has(&first, "Level 1 costs 4 → 5. Level 2 costs 8 → 10.");
    assert_has(&first, "Favor 200–999 Odds 10% → 20%");
    assert_has(&second, "It deals mean 1.5 → mean 1.75.");
}

#[test]
fn every_row_of_a_long_table_can_be_reached() {
    let table =
        |weight: usize| (1..=700).fold("name,weight\n".to_owned(), |all, n| all + &format!("Ore {n},{}\n", weight + n));
    let wiki =
        built(&[("ores.csv", &table(1000)), ("ores@3.csv", &table(5000)), ("all.md", "```table\ndata: ores\n```\n")]);
    assert_has(&wiki.read("site/special/changes/fen.html"), "special/changes/fen.2.html#topic-2-1\">700 changed");
    let parts =
        (2..).map(|nth| format!("special/changes/fen.{nth}.html")).take_while(|it| wiki.exists(&format!("site/{it}")));
    let all = String::from_iter(parts.map(|part| shown(&wiki, &part)));
    (1..=700).for_each(|n| assert_has(&all, &format!("Ore {n} Weight {} → {}", 1000 + n, 5000 + n)));
}

#[test]
fn a_spoiler_or_an_unlisted_page_has_its_changes_to_itself() {
    for front in ["spoiler: true", "unlisted: true"] {
        let secret = format!(
            "---\n{front}\n---\n# End\n\nVextrum has `= foes[\"Vextrum\"].hp` and `= foes[\"Rat\"].hoard`.\n\n\
             ```formula\n/// Quillith's curse.\ndef quillith() = since(\"2\") ? 3 : 2\n```\n"
        );
        let wiki = built(&[
            ("foes.csv", "name,hp,hoard\nRat,10,7001\nVextrum,9001,1\n"),
            ("foes@2.csv", "name,hp,hoard\nRat,11,7002\nVextrum,9002,1\n"),
            ("end.md", &secret),
            ("foes/foe.md", &format!("---\n{front}\neach: foe in foes if foe.hp > 99\n---\n`= foe.hp`")),
            ("rat.md", "# Rat\n\nIt has `= foes[\"Rat\"].hp`.\n\nIt bites for `= 20 * quillith()`."),
            ("host.md", if front.starts_with("spoiler") { "![[End]]" } else { "" }),
        ]);
        for list in files_under(&wiki.path("site/special/changes")).into_values().map(String::from_utf8) {
            let list = list.unwrap().to_lowercase();
            let main = &list[list.find("<main").unwrap()..list.find("</main>").unwrap()];
            ["vextrum", "quillith", "9001", "9002", "7001", "7002"]
                .iter()
                .for_each(|secret| assert_lacks(main, secret));
        }
        let [patch, _] = patches(&wiki);
        assert_has(&patch, "It bites for 40 → 60.");
        assert_has(&patch, "Rat Hp 10 → 11");
        assert_eq!(patch.contains("End"), front.starts_with("spoiler"), "{patch}");
        assert_has(&shown(&wiki, "fen/end.html"), "Vextrum has 9001 → 9002 and 7001 → 7002.");
        assert_has(&wiki.read("site/fen@1/end.html"), "end.html#page.changes\"");
    }
}

#[test]
fn each_language_has_its_own_list() {
    let wiki = built(&[
        ("toad.md", "# Toad\n\nIt weighs `= since(\"2\") ? 2.5 : 1.5`."),
        ("newt.md", "Newt: `= since(\"3\") ? 0.5 : 1`"),
    ]);
    wiki.write("sourcedive.toml", format!("translations = [\"de\"]\n{}", wiki.read("sourcedive.toml")));
    wiki.write("content/fen/toad.de.md", "# Kröte\n\nSie wiegt `= since(\"2\") ? 2.5 : 1.5`.");
    wiki.write("content/fen/roll.md", "```table\nat_least \"W\": since(\"2\") ? d2 : best(2, d2)\n```").build();
    let german = shown(&wiki, "de/special/changes/fen.html");
    ["Von 1 zu 2 Kröte Sie wiegt 1,5 → 2,5.", "Newt: 1 → 0,5"].iter().for_each(|text| assert_has(&german, text));
    ["It weighs", "Outcome", "at least", "75%"].iter().for_each(|english| assert_lacks(&german, english));
    assert_has(&german, "2 W (mindestens) 75");
    assert_has(&wiki.read("site/de/fen/toad.html"), "de/special/changes/fen/toad.html");
    assert_lacks(&shown(&wiki, "special/changes/fen.html"), "Kröte");
}

#[test]
fn a_renamed_column_of_keys_changes_no_row() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "[games.moss]\nversions = [\"1\", \"2\"]"),
        ("content/moss/ores.csv", "name,price\nTin,3\nGold,9\n"),
        ("content/moss/ores@2.csv", "id,price\nTin,3\nGold,12\n"),
        ("content/moss/index.md", "```table\ndata: ores\n```"),
    ]);
    let notes = crate::rows::shown(wiki.build(), "special/changes/moss.html");
    assert!(notes.contains("Gold") && !notes.contains("Tin"), "{notes}");
}
