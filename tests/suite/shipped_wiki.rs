//! The wiki in `content/`: its addresses, and IVAN's numbers. Expected numbers are worked out from the game's code.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::support::{BINARY, Run, TestWiki, files_under, project_root};

/// The wiki has over a thousand pages, so the tests share one build.
static SITE: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| build("7"));

fn build(threads: &str) -> BTreeMap<String, Vec<u8>> {
    let scratch = TestWiki::new();
    let mut command = scratch.command(BINARY);
    command.arg("build").arg(project_root()).args(["--strict", "--out", "out"]).env("RAYON_NUM_THREADS", threads);
    Run::of(&mut command).succeeds();
    files_under(&scratch.path("out"))
}

/// Each case is an expression and its one value, as an expression too. A number may be off by half a unit of its last
/// decimal place. One run takes all the cases, since each run loads the wiki.
pub(crate) fn assert_values(cases: &[(&str, &str)]) {
    let verdicts = cases.iter().enumerate().map(|(index, (expression, expected))| {
        let holds = match expected.split_once('.').filter(|_| expected.parse::<f64>().is_ok()) {
            Some((_, decimals)) => format!("abs(({expression}) - {expected}) <= 0.5e-{}", decimals.len()),
            None => format!("({expression}) == ({expected})"),
        };
        format!(r#"{holds} ? "" : "{index} ""#)
    });
    let all = format!(r#"concat("", {})"#, verdicts.collect::<Vec<_>>().join(", "));
    let run = TestWiki::new().run(&["eval", &all, "--wiki", project_root().to_str().unwrap(), "--json"]).succeeds();
    let json: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    // A random case that fails for only some of its outcomes fails too.
    let outcomes = json["outcomes"].as_array().unwrap();
    let failed = outcomes.iter().flat_map(|outcome| outcome["value"].as_str().unwrap().split_whitespace());
    let failed: Vec<_> = failed.map(|index| cases[index.parse::<usize>().unwrap()]).collect();
    assert!(failed.is_empty(), "these have another value: {failed:#?}");
}

#[test]
#[should_panic(expected = "these have another value")]
fn a_wrong_last_digit_fails() {
    assert_values(&[("1", "1"), ("ratio(2, 3)", "0.666")]);
}

#[test]
fn special_weapons_trigger_and_explode() {
    assert_values(&[
        ("p(ivan.cleptia_steals(640))", "ratio(1, 7)"),
        ("p(ivan.scabies_polymorphs(1000))", "ratio(1, 14)"),
        (r#"ivan.favor_gain("Scabies", 0)"#, "23"),
        ("ivan.explosion_damage(100, 1, 1)", "32"),
        // Each of the seven body parts rounds its share down.
        ("highest(ivan.humanoid_blast(ivan.turox_strength(), 1))", "48"),
        ("p(ivan.attack_hits(10, 10))", "0.524"),
    ]);
}

#[test]
fn a_weapon_has_the_handle_that_it_is_found_with() {
    assert_values(&[
        // The damage is 3.81, so a blow reaches int(4.76) + 1.
        (r#"highest(ivan.blow_damage(ivan.weapon_damage("Long sword", "iron")))"#, "5"),
        // 130 + 45 cm³ at 5 g each, and then with a hilt at 8.3 g.
        (r#"ivan.weapon_weight("Long sword", "mithril")"#, "875"),
        (r#"ivan.weapon_weight("Long sword", "mithril", "bronze")"#, "650 + 373"),
        (r#"ivan.weapon_to_hit("Long sword", "iron")"#, "2.916667"),
        (r#"ivan.weapon_value("Two-handed sword", "mithril")"#, "1275"),
        // 2500 grams, 150 cm: 1.25e-10 × 375000² is 17.6.
        (r#"ivan.least_strength("Two-handed sword", "mithril")"#, "18"),
        (r#"in_version("0.59", ivan.weapon_handle("Long sword", "obsidian"))"#, r#""ebony wood""#),
        // Neither is found in valpurium, so a scroll made them.
        (r#"ivan.weapon_handle("Long sword", "valpurium")"#, r#""valpurium""#),
        (r#"ivan.weapon_handle("Axe", "valpurium")"#, r#""pine wood""#),
        (r#"in_version("0.59", min(found.share for found in ivan.weapon_materials) > 0)"#, "true"),
    ]);
}

/// The counts agree with fights that were rolled blow by blow after `character::TakeHit`.
#[test]
fn a_fight_follows_the_rules_of_its_beast_and_weapon() {
    let sword = r#"ivan.weapon_to_hit("Long sword", "iron")"#;
    assert_values(&[
        (r#"ivan.starting_swings("Jackal")"#, "5.97"),
        (r#"ivan.starting_swings("Genetrix vesana")"#, "103.8"),
        (r#"in_version("0.59", ivan.starting_swings("Giant carnivorous plant"))"#, "72.8"),
        (r#"in_version("0.59", ivan.starting_swings("Giant carnivorous plant", "Sickle"))"#, "49.3"),
        (r#"in_version("0.59", ivan.starting_swings("Skeleton puppy", "Hammer"))"#, "5.53"),
        (r#"ivan.starting_swings("Large cat")"#, "91.6"),
        (r#"ivan.starting_swings("Floating eye")"#, "14.7"),
        (r#"ivan.starting_swings("Invisible stalker")"#, "57.3"),
        (r#"ivan.starting_swings("Chameleon")"#, r#""It changes form after your first swing""#),
        (r#"ivan.starting_swings("Wolf", "Halberd")"#, r#""You cannot use this weapon""#),
        (&format!(r#"p(ivan.hits_beast("Floating eye", {sword}))"#), "0.136"),
        (&format!(r#"p(ivan.hits_beast("Invisible stalker", {sword}))"#), "0.172"),
        (&format!(r#"p(ivan.hits_beast("Invisible stalker", {sword}, seen = true))"#), "0.268"),
        // The short way to the mean, against the loop. Some of these blows would kill at once.
        (r#"ivan.mean_swings("Large cat", 6, 20) - mean(ivan.swings_to_kill("Large cat", 6, 20))"#, "0.000000"),
    ]);
}

#[test]
fn random_monsters_grow_with_the_days() {
    assert_values(&[
        // 40000 cm³ × Endurance² / 200000, with an Endurance of 10, 11 and 20.
        (r#"[ivan.beast_hp("Wolf", day) for day in [13, 14, 50]]"#, "[20, 24, 80]"),
        // A black bear has 70% of a bear's Endurance of 20.
        (r#"[ivan.beast_hp("Black bear", day) for day in [1, 30]]"#, "[147, 270]"),
        (r#"ivan.beast_hp("Elpuri", 50)"#, "2000"),
        (r#"in_version("0.59", ivan.appears_at_random("Aranea spider"))"#, "false"),
        ("p(ivan.danger_shift() == 0)", "ratio(345, 527)"),
        (r#"ivan.has_golem("acidous blood") ? ivan.golem_hp("acidous blood") : 0"#, "562"),
        (r#"in_version("0.59", sum(m.kind == "gas" && ivan.has_golem(m.name) for m in ivan.materials))"#, "5"),
    ]);
}

#[test]
fn prices_and_prayers_round_as_the_code_does() {
    assert_values(&[
        ("[ivan.buy_price(1000), ivan.sell_price(1000)]", "[910, 275]"),
        // Bone spoils, and 2500 grams of gold are worth more than the wand.
        (r#"ivan.wand_value("necromancy")"#, "100"),
        (r#"in_version("0.59", ivan.wand_value("lightning", empty = true))"#, "375"),
        (r#"ivan.weapon_price("Staff of wondrous smells")"#, "640"),
        // Seven steps away: (2 − 7) × 20 × 100 ÷ 110.
        (r#"[ivan.prayer_spillover("angered", distance) for distance in [2, 7]]"#, "[0, -90]"),
        ("p(ivan.wins_god_back(-300))", "0.348"),
    ]);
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
            + ivan.material_price(ivan.materials[row.handle].price_modifier, ivan.handle_weight(w.name, m.name))
        for w in ivan.weapons)";
    assert_values(&[(agreeing, "10"), (&format!(r#"in_version("0.59", {agreeing})"#), "10")]);
}

#[test]
fn addresses_anchors_and_formula_names_are_kept() {
    // The last has a title that is not its key.
    let rows = "ivan/all-weapons/neerc-se-ulb.html\nivan/gods/cleptia.html\nivan/materials/meteoric-steel.html\n\
        ivan/monsters@0.59.csv\nivan@0.59/all-weapons/katana.html\nivan@0.59/monsters/siren-siren-blue-siren.html";
    let mut lost = Vec::new();
    for line in include_str!("../fixtures/release-1-addresses.txt").lines().chain(rows.lines()) {
        let mut words = line.split(' ');
        let path = words.next().unwrap();
        let page = String::from_utf8_lossy(SITE.get(path).unwrap_or_else(|| panic!("{path} is gone")));
        lost.extend(words.filter(|id| !page.contains(&format!("id=\"{id}\""))).map(|id| format!("{path}#{id}")));
    }
    assert_eq!(lost, [""; 0]);
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let one = build("1");
    assert!(one.keys().eq(SITE.keys()));
    for (path, bytes) in &one {
        assert!(*bytes == SITE[path], "{path} differs");
    }
}
