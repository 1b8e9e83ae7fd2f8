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

/// What a list says of the patch between two versions.
fn between(wiki: &TestWiki, list: &str, [old, new]: [usize; 2]) -> String {
    let html = wiki.read(&format!("site/{list}"));
    let section = html.split_once(&format!("<section data-old=\"{old}\" data-new=\"{new}\"")).unwrap().1;
    let tags = section.split_once("</section>").unwrap().0.split_once("</h2>").unwrap().1;
    let text: String = format!(">{tags}").split('<').map(|tag| tag.split_once('>').unwrap().1).collect();
    Vec::from_iter(text.split_whitespace()).join(" ")
}

const GAME_LIST: &str = "special/changes/fen.html";

/// What the game's list says of each of its two steps.
fn patches(wiki: &TestWiki) -> [String; 2] {
    [[1, 2], [2, 3]].map(|pair| between(wiki, GAME_LIST, pair))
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
        ("since(\"3\") ? mean(d6 + x) : since(\"2\") ? mean(d6 + x) : 2", [true, false]),
        ("sum(n for n in 1..3 if x > 0 && since(\"3\"))", [false, true]),
    ] {
        let wiki = built(&[("rules.md", &format!("`= sting(0)`\n\n```formula\ndef sting(x) = {code}\n```\n"))]);
        assert_eq!(patches(&wiki).map(|patch| patch.contains("sting")), is_listed, "{code}");
    }
}

#[test]
fn a_rule_that_changed_back_is_not_listed_between_the_ends() {
    for (code, is_listed) in [
        ("since(\"3\") ? x + 1 : since(\"2\") ? 5 : x + 1", false),
        ("since(\"2\") && !since(\"3\") ? 5 : x", false),
        ("x > 0 ? 9 : version == \"2\" ? 5 : 1", false),
        ("sum(n + (since(\"3\") ? x : since(\"2\") ? 5 : x) for n in 1..3)", false),
        ("since(\"3\") ? x + 2 : since(\"2\") ? 5 : x + 1", true),
        ("since(\"3\") ? 2 * x : since(\"2\") ? 5 : x", true),
    ] {
        let wiki = built(&[("rules.md", &format!("`= sting(0)`\n\n```formula\ndef sting(x) = {code}\n```\n"))]);
        assert_eq!(between(&wiki, GAME_LIST, [1, 3]).contains("sting"), is_listed, "{code}");
        assert_eq!(patches(&wiki).map(|patch| patch.contains("sting")), [true, true], "{code}");
    }
}

#[test]
fn distant_versions_show_the_net_change() {
    let ferry = "# Ferry\n\nIt costs `= since(\"3\") ? 7 : since(\"2\") ? 6 : 5`.\n\n\
                 :::if since(\"3\")\nIt sails by day.\n:::else\n:::if since(\"2\")\nIt sails at night.\n:::else\n\
                 It sails by day.\n:::\n:::\n";
    let wiki = built(&[
        ARMS[0],
        ARMS[1],
        ("arms@3.csv", "name,price,note\nAxe,5,\nBow,8,\nFlail,9,\nPike,71,\n"),
        ("arms/arm.md", "---\neach: arm in arms\n---\nIt costs `= arm.price`."),
        ("ferry.md", ferry),
    ]);
    let expected = "Ferry It costs 5 → 7. Arms Bow Price 7 → 8 New Pike Price 71 New pages Pike";
    assert_eq!(between(&wiki, GAME_LIST, [1, 3]), expected);
    assert_has(&patches(&wiki)[0], "Gone It sails by day. New It sails at night.");
    let own = |page: &str| between(&wiki, &format!("special/changes/fen/{page}.html"), [1, 3]);
    let expected = ["It costs 5 → 7.", NOTHING, NOTHING, "This is new in 2."];
    assert_eq!(["ferry", "arms/axe", "arms/flail", "arms/pike"].map(own), expected);
}

/// A game whose toll is 100 in version 1, and rises by 1 with each other.
fn with_versions(count: usize, default: usize) -> TestWiki {
    let labels = Vec::from_iter((1..=count).map(|label| label.to_string()));
    let rises = String::from_iter(labels[1..].iter().map(|label| format!(" + (since({label:?}) ? 1 : 0)")));
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", &format!("[games.fen]\nversions = {labels:?}\ndefault = \"{default}\"\n")),
        ("content/fen/ferry.md", &format!("# Ferry\n\nIt costs `= 100{rises}`.")),
    ]);
    wiki.build();
    wiki
}

#[test]
fn any_two_of_eight_versions_are_compared_and_of_more_the_next_the_default_and_the_newest() {
    for count in [8, 9] {
        let wiki = with_versions(count, 5);
        for (old, new) in (1..count).flat_map(|old| (old + 1..=count).map(move |new| (old, new))) {
            let is_compared = count == 8 || old == 5 || [old + 1, 5, count].contains(&new);
            let own = format!("special/changes/fen@{old}@{new}/index.html");
            let list = if new == old + 1 || (old, new) == (1, count) { GAME_LIST } else { &own };
            assert_eq!(wiki.exists(&format!("site/{list}")), is_compared, "{list}");
            for list in [list, "special/changes/fen/ferry.html"].into_iter().filter(|_| is_compared) {
                assert_has(&between(&wiki, list, [old, new]), &format!("It costs {} → {}.", 99 + old, 99 + new));
            }
        }
    }
}

#[test]
fn a_rule_that_moves_no_shown_number_leads_to_its_calculator() {
    let tax = |example| {
        format!(
            "# Tax\n\n`= tax({example})`\n\n## Your bill\n\n```calculator\ninput: fame = 0..99\ny: tax(fame)\n```\n\n\
             ```formula\ndef tax(fame) = since(\"2\") ? min(fame, 50) : fame\n```\n"
        )
    };
    let other = ("fame.md", "# Fame\n\n```calculator\ninput: fame = 0..9\ny: tax(fame)\n```\n");
    let wiki = built(&[("tax.md", &tax(1)), other]);
    for list in [GAME_LIST, "special/changes/fen/tax.html"] {
        assert!(between(&wiki, list, [1, 3]).ends_with("Tax tax Compare in the calculator: 1 → 3"));
        let html = wiki.read(&format!("site/{list}"));
        ["/fen%401/tax.html#your-bill\">1<", "/fen/tax.html#your-bill\">3<"]
            .iter()
            .for_each(|it| assert_has(&html, it));
    }
    let alone = tax(1).replace("y: tax(fame)", "y: fame");
    assert_has(&patches(&built(&[("tax.md", &alone), other]))[0], "Compare in the calculator: Fame › 1 → 2");
    assert_lacks(&shown(&built(&[("tax.md", &tax(60)), other]), GAME_LIST), "Compare");
}

#[test]
fn a_page_has_its_own_changes_first_and_each_heading_once() {
    let rules = "# Rules\n\n```formula\ndef luck() = since(\"2\") ? 2 : 1\ndef edge() = since(\"2\") ? 4 : 3\n```\n";
    let axe = "# Axe\n\nLuck `= luck()`. Edge `= edge()`.\n\n## Throwing\n\n:::if version == \"1\"\nIt flies.\n\n\
               ```table\ntitle: Ranges\nx: n = 1..2\ny: n\n```\n:::else\nIt drops.\n:::\n";
    let expected = "Luck 1 → 2. Edge 3 → 4. Throwing Gone It flies. Gone Ranges New It drops. \
                    Rules Changed rule Luck luck Changed rule Edge edge";
    assert_eq!(
        between(&built(&[("rules.md", rules), ("axe.md", axe)]), "special/changes/fen/axe.html", [1, 3]),
        expected
    );
}

#[test]
fn a_cell_of_a_json_table_reads_as_on_a_page() {
    let foes = |flies, drops| format!("[{{\"name\": \"Rat\", \"flies\": {flies}, \"drops\": {drops}}}]");
    let wiki = built(&[
        ("foes.json", &foes(false, "[\"pelt\"]")),
        ("foes@2.json", &foes(true, "[\"pelt\", \"tail\"]")),
        ("all.md", "```table\ndata: foes\n```\n"),
    ]);
    assert_has(&patches(&wiki)[0], "Foes Rat Flies No → Yes Drops pelt → pelt, tail");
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
    let own = "Ten cost 50 → 60. Metals iron Share 1 → 3 Gone copper Share 2 New steel Share 4";
    assert_eq!(between(&wiki, "special/changes/fen/arms/axe.html", [1, 2]), own);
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

    let axe = "It cuts `= min(luck(), edge())`.\n\n:::if since(\"2\")\nA.\n\nB.\n\nC.\n:::\n";
    assert_lacks(&built(&[("rules.md", rules), ("axe.md", axe)]).read(&format!("site/{GAME_LIST}")), "1 more");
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
    assert_has(&wiki.read("site/special/changes/fen.html"), "special/changes/fen.2.html#topic-1-1\">700 changed");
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
fn a_spoiler_keeps_its_row_of_a_key_that_other_pages_show() {
    let drops = |test| {
        format!(
            "```table\nfor: d in drops if d.foe == \"Rat\" && {test}\ny \"Item\": d.item\ny \"Odds\": d.odds\n```\n"
        )
    };
    let wiki = built(&[
        ("drops.csv", "foe,item,odds\nRat,pelt,10\nRat,tail,5\nRat,Vextrum,9001\n"),
        ("drops@2.csv", "foe,item,odds\nRat,pelt,12\nRat,tail,5\nRat,Vextrum,9002\n"),
        ("rat.md", &format!("# Rat\n\n{}", drops("d.odds < 99"))),
        ("end.md", &format!("---\nspoiler: true\n---\n{}", drops("d.odds > 99"))),
    ]);
    let list = shown(&wiki, GAME_LIST);
    assert_has(&list, "pelt Odds 10 → 12");
    ["Vextrum", "9001", "9002"].iter().for_each(|secret| assert_lacks(&list, secret));
}

#[test]
fn a_note_can_be_read_without_its_page() {
    for (text, note) in [
        ("Intro. It costs `= toll()`, e.g. by day. Outro.", "It costs 5 → 6, e.g. by day."),
        ("Sie kostet z. B. ab Lv. 3 `= toll()`. Outro.", "Sie kostet z. B. ab Lv. 3 5 → 6."),
        ("It weighs `= toll()`s. Outro.", "It weighs 5 → 6s."),
        (
            "| Load | By *day* | At night |\n|---|---|---|\n| Cart | `= toll()` | about `= 2 * toll()` |\n\nOr `= toll() + 1`.",
            "Cart · By day 5 → 6 · At night about 10 → 12 Or 6 → 7.",
        ),
    ] {
        let wiki = built(&[("ferry.md", text), ("_rules.md", "```formula\ndef toll() = since(\"2\") ? 6 : 5\n```\n")]);
        let own = between(&wiki, "special/changes/fen/ferry.html", [1, 2]);
        assert_eq!(own.split(" Toll ").next(), Some(note));
    }
}

#[test]
fn a_cell_that_is_only_typed_otherwise_is_no_change() {
    let wiki = built(&[
        ("foes.csv", "name,speed\nRat,1.5\n"),
        ("foes@2.csv", "name,speed\nRat,1.50\n"),
        ("foes@3.csv", "name,speed\nRat,1.55\n"),
        ("rat.md", "It runs at `= foes[\"Rat\"].speed`.\n\n```table\ndata: foes\n```\n"),
    ]);
    assert_eq!(patches(&wiki), [NOTHING, "Foes Rat Speed 1.50 → 1.55"]);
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
    let notes = shown(wiki.build(), "special/changes/moss.html");
    assert!(notes.contains("Gold") && !notes.contains("Tin"), "{notes}");
}
