//! The wiki in `content/`, and its pages' text. Expected numbers are worked out from the game's code.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::support::{BINARY, Run, TestWiki, assert_has, assert_lacks, files_under, project_root};

/// The wiki has over a thousand pages, so the tests share one build.
static SITE: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| build("7"));

fn build(threads: &str) -> BTreeMap<String, Vec<u8>> {
    let scratch = TestWiki::new();
    let mut command = scratch.command(BINARY);
    command.arg("build").arg(project_root()).args(["--strict", "--out", "out"]).env("RAYON_NUM_THREADS", threads);
    Run::of(&mut command).succeeds();
    files_under(&scratch.path("out"))
}

fn html(page: &str) -> &'static str {
    std::str::from_utf8(&SITE[&format!("{page}.html")]).unwrap()
}

/// What a reader sees of a page such as `ivan/whips`, on one line.
pub(crate) fn text(page: &str) -> String {
    let html = html(page).replace("</t", " </t");
    let outside_tags: String = html.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
    outside_tags.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn assert_pages_say(sentences: &[(&str, &str)]) {
    for (page, sentence) in sentences {
        assert_has(&text(page), sentence);
    }
}

/// The value of an expression that has only one.
fn value(expression: &str) -> String {
    let root = project_root().to_str().unwrap();
    let run = TestWiki::new().run(&["eval", expression, "--wiki", root, "--json"]).succeeds();
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let [outcome] = json["outcomes"].as_array().unwrap().as_slice() else { panic!("{expression} is random") };
    outcome["value"].as_str().unwrap().to_owned()
}

#[test]
fn the_pages_open_with_the_right_numbers() {
    assert_pages_say(&[
        ("index", "the 14.3% chance"),
        ("elin/duel", "strikes first wins 59% of short fights"),
        ("elin/resistances", "A resistance of 20 makes you immune"),
        ("elin@23.42/casting", "Cites the code of EA 23.53 Nightly"),
        ("ivan/weapons", "on 50% of its rolls. Mjolak and the weeping blade follow at 33.3%, and 5 weapons share 20%"),
        ("ivan/whips", "steals on 10% of its rolls when Cleptia is indifferent to you, and on 20%"),
        ("ivan/whips", "5%, rising to 7.14%"),
        ("ivan/whips", "0–199 10% 1 in 10 200–399 11.1% 1 in 9"),
        ("ivan/favor", "a theft earns +15 favor with Cleptia and a polymorph +23"),
        ("ivan/triggers", "you hit 52.4% of the time, and with three times as much, 76.1%"),
        ("ivan/explosions", "deals 100 at its center, 50 on the next square and 32 on the diagonal"),
        ("ivan/polymorph", "lasts 100–499 ticks"),
        ("ivan/reading", "takes 0.6 turns to read, a holy book 10.1 and a scroll of wishing 25.1"),
        ("ivan/training", "takes 559 of those actions, and the step from 16 to 17 takes 4291"),
        ("ivan/wands", "on 9 squares"),
        ("ivan/item-values", "costs you 910 in an ordinary shop and sells for 275"),
        ("ivan/xinroch", "on 1 in 625 of its actions"),
        // The damage is 3.81, so a blow runs from int(2.86) to int(4.76) + 1.
        ("ivan/damage", "An iron long sword deals 2–5 damage"),
        ("ivan/prayer", "the timer runs for 2.5 hours of the game"),
        ("ivan/encounters", "a danger between 10 and 250"),
        ("ivan/golems", "An iron golem has a strength of 100 and 250 hit points"),
    ]);
}

#[test]
fn a_blast_is_shared_among_body_parts_and_the_staff_is_worth_its_ruby() {
    assert_pages_say(&[
        ("ivan/weapons", "you take 0–48 damage before resistance. If you strike diagonally, you take 0–28"),
        ("ivan/item-values", "Staff of wondrous smells 640 640 640 640"),
        ("ivan@0.59/item-values", "Staff of wondrous smells 770 770 770"),
    ]);
}

/// The fights' figures come from a table over hit points, filled in from every draw of `character::TakeHit`.
#[test]
fn processes_with_loops_end_as_the_code_has_it() {
    assert_pages_say(&[
        ("ivan/fights", "needs 5.99 swings on average to kill a jackal, 21.2 for a wolf and 78.4 for a black bear"),
        ("ivan/prayer", "From −100 that works 99% of the time, and from −300 it works 34.8%"),
        // 345 in 527.
        ("ivan/encounters", "It leaves them alone 65.5% of the time"),
    ]);
}

#[test]
fn rows_have_pages_in_the_versions_that_have_them() {
    assert_pages_say(&[
        ("ivan/materials/meteoric-steel", "has a hardness of 150"),
        ("ivan@0.59/materials/meteoric-steel", "has a hardness of 175"),
        // 5000 grams, 100 cm: 1.25e-10 × 500000² is 31.25.
        ("ivan/all-weapons/neerc-se-ulb", "an Arm Strength of 32 to use it in one hand"),
        ("ivan/monsters/wolf", "has 20 hit points, a dodge of 12.5"),
        ("ivan/monsters/sherarax", "Players call her Sherry"),
        // Seven steps away: (2 − 7) × 10 and (2 − 7) × 20, each × 100 ÷ 110.
        ("ivan/gods/cleptia", "Valpurus −45 −90"),
    ]);
    assert!(SITE.contains_key("ivan@0.59/all-weapons/katana.html"));
    assert!(!SITE.contains_key("ivan/all-weapons/katana.html"));
}

/// `weapons` repeats figures that follow from `all_weapons` and `materials`.
#[test]
fn the_special_weapons_table_agrees_with_the_full_tables() {
    let agreeing = "sum(
        let row = ivan.all_weapons[w.name];
        let m = ivan.materials[row.material];
        w.hardness == m.hardness && w.form == ivan.weapon_form(w.name, m.name)
          && w.main_weight == ivan.main_weight(w.name, m.name) && w.weight == ivan.weapon_weight(w.name, m.name)
          && w.base_plus == row.base_plus && w.base_price == row.base_price
          && w.material_value == ivan.material_price(m.price_modifier, w.main_weight)
            + ivan.material_price(ivan.materials[row.handle].price_modifier, ivan.handle_weight(w.name))
        for w in ivan.weapons)";
    assert_eq!(value(&format!(r#"concat({agreeing}, " and ", in_version("0.59", {agreeing}))"#)), "10 and 10");
}

#[test]
fn formulas_lead_to_the_code_of_their_version() {
    let old = "/blob/3e507676261e9c1d6e08f257dd205e94cf0e35c6/Main/Source/gear.cpp#L335-L349";
    let new = "/blob/e764773fbbaf76ae8470838a2a296a1d61675e64/Main/Source/gear.cpp#L407-L421";
    assert_has(html("ivan/whips"), old);
    assert_has(html("ivan/whips"), "0.50 CVS");
    assert_has(html("ivan@0.59/whips"), new);
    assert_lacks(html("ivan@0.59/whips"), old);
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let one = build("1");
    assert!(one.keys().eq(SITE.keys()));
    for (path, bytes) in &one {
        assert!(*bytes == SITE[path], "{path} differs");
    }
}
