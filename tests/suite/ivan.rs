//! The IVAN pages' formulas, against figures that came from running the game's own code.

use crate::shipped_wiki::assert_values;

/// A character whose strength, Dexterity and Perception are the same, as the formulas take one.
fn character(weapon: &str, material: &str, plus: i32, attributes: u32, skills: [u32; 2]) -> String {
    let [category, skill] = skills;
    format!(
        r#"{{...ivan.hero, weapon = "{weapon}", material = "{material}", plus = {plus}, strength = {attributes},
            dexterity = {attributes}, perception = {attributes}, category = {category}, skill = {skill}}}"#
    )
}

#[test]
fn an_offering_pleases_its_god_and_moves_the_others() {
    let wish = r#"ivan.items["Scroll of wishing"].value"#;
    assert_values(&[
        (&format!("[ivan.offer_favor({wish}, own, 25) for own in [true, false]]"), "[135, 33]"),
        (&format!("[ivan.offer_spillover({wish}, true, steps, 25) for steps in [0, 2, 9]]"), "[52, 0, -117]"),
        ("[ivan.favor_message(favor) for favor in [50, 51, -50]]", r#"["content", "pleased", "angry"]"#),
        ("[ivan.champion_spillover(steps) for steps in [1, 2, 10]]", "[110, 0, -727]"),
        (r#"ivan.gear_god(ivan.armors["Shield"].god, "iron")"#, r#""Loricatus""#),
    ]);
}

/// Each chance agrees with a thousand prayers or more, within their spread.
#[test]
fn the_gods_help_differs_between_the_versions() {
    assert_values(&[
        ("p(ivan.atavus_rewards(750))", "0.5"),
        (r#"in_version("0.59", p(ivan.atavus_rewards(200)))"#, "0.17"),
        (r#"p(ivan.cruentus_gives(500) == "enchantment")"#, "0.10"),
        (r#"in_version("0.59", p(ivan.cruentus_gives(500) == "troll blood"))"#, "ratio(3, 8)"),
        (r#"in_version("0.59", p(ivan.scabies_punishes() == "food"))"#, "0.5"),
        (r#"p(ivan.prayer_extra(555) == "angel")"#, "0.05"),
    ]);
}

#[test]
fn humanoids_have_the_hit_points_of_their_parts() {
    assert_values(&[
        (r#"ivan.part_hit_points("Petrus")"#, "[32, 263, 60, 60, 60, 81, 81]"),
        // A small head, no legs, and one leg.
        (r#"[ivan.monster_hp(m) for m in ["Skeleton warrior", "Amatrix", "Kaethos"]]"#, "[36, 240, 13]"),
        (r#"[part.name for part in ivan.vital_parts("Skeleton warrior")]"#, r#"["Torso", "Groin"]"#),
        (r#"ivan.monster_hp("Orc", 30)"#, "177"),
        // Her armor raises her Endurance.
        (r#"in_version("0.59", ivan.monster_hp("Pestilentia"))"#, "298"),
        (r#"[ivan.golem_intelligence(m) for m in ["leather", "iron", "mithril"]]"#, "[11, 20, 44]"),
    ]);
}

#[test]
fn a_wound_teaches_by_the_monsters_danger() {
    let needed = "[row.weapon_points for row in ivan.skill_levels]";
    let wounds = format!("[ivan.wounds_for_level({needed}, 0, ivan.skill_points(danger)) for danger in [4, 100, 300]]");
    assert_values(&[(&wounds, "[63, 3, 1]")]);
}

#[test]
fn a_monster_is_placed_only_on_levels_that_are_listed() {
    let listed = "all(row.place in ivan.places && row.monster in ivan.monsters for row in ivan.place_monsters)";
    assert_values(&[
        (listed, "true"),
        (&format!(r#"in_version("0.59", {listed})"#), "true"),
        (r#"ivan.places_of("Elpuri")"#, r#"["Gloomy Cave 9"]"#),
    ]);
}

/// The table's dodge and armor came from the game, and the formulas from reading its code.
#[test]
fn the_beasts_table_agrees_with_the_formulas() {
    let agree = "all(abs(m.dodge - ivan.beast_dodge(m.name)) <= 0.0501 && m.torso_armor == ivan.beast_hide(m.name)
        for m in ivan.monsters if ivan.is_beast(m.name))";
    assert_values(&[(agree, "true"), (&format!(r#"in_version("0.59", {agree})"#), "true")]);
}

#[test]
fn the_most_and_the_least_dangerous_have_neighbors_too() {
    let six_others = r#"all(let near = [other.name for other in ivan.similar_monsters(m.name)];
        len(unique(near)) == 6 && !(m.name in near) for m in ivan.monsters if m.body != "")"#;
    assert_values(&[
        (six_others, "true"),
        (&format!(r#"in_version("0.59", {six_others})"#), "true"),
        (r#"ivan.similar_monsters("Black unicorn")[0].name"#, r#""Gray unicorn""#),
    ]);
}

#[test]
fn armor_protects_hinders_and_blocks() {
    let you = character("Long sword", "iron", 0, 20, [0, 0]);
    let shield = r#"{name = "Shield", material = "iron", plus = 1, category = 5, skill = 3}"#;
    assert_values(&[
        (r#"[ivan.armor_value("Plate mail", "iron", 2), ivan.armor_worth("Plate mail", "iron", 2)]"#, "[12, 1544]"),
        (r#"[ivan.stiffness_penalty(piece, "iron", 20) for piece in ["Plate mail", "Cloak", "Shield"]]"#, "[4, 10, 0]"),
        (r#"[ivan.skin_armor(part, 20) for part in ["head", "torso", "groin", "arm", "leg"]]"#, "[2, 2, 1, 1, 1]"),
        (r#"[ivan.armor_all_over(0, 6), in_version("0.59", ivan.armor_all_over(0, 6))]"#, "[0, 6]"),
        (&format!("ivan.shield_block_value({you}, {shield})"), "30.29245"),
        (&format!(r#"in_version("0.59", ivan.shield_block_strength({you}, {shield}))"#), "9"),
    ]);
}

/// The damage agrees with 15,000 attacks or more on a wolf.
#[test]
fn spare_strength_and_skill_set_the_speed_and_a_second_weapon_costs_to_hit() {
    let sword = character("Bastard sword", "mithril", 2, 20, [6, 3]);
    let dagger = character("Dagger", "iron", 0, 20, [0, 0]);
    assert_values(&[
        (&format!("[ivan.your_attack_points(you) for you in [ivan.hero, {sword}]]"), "[1428, 582]"),
        (&format!("ivan.damage_per_turn({sword})"), "21.2"),
        (&format!("ivan.two_weapon_damage_per_turn({sword}, {dagger})"), "14.6"),
        // The short way to the mean, against the whole distribution.
        (
            r#"ivan.mean_wound(ivan.hero, "Cave bear")
                - mean(ivan.beast_wound("Cave bear", ivan.your_damage(ivan.hero), ivan.your_to_hit(ivan.hero)))"#,
            "0.000000",
        ),
    ]);
}

#[test]
fn training_and_scrolls_take_as_long_as_in_the_game() {
    assert_values(&[
        (r#"ivan.times_for_point("Agility: walk a step in a dungeon")"#, "559"),
        (r#"[ivan.times_for_point("Wisdom: pray and please the god", now) for now in [10, 20]]"#, "[26, 52]"),
        (r#"ivan.times_for_point("Arm Strength: drink 100 cm³ of ommel urine")"#, "7"),
        (r#"in_version("0.59", ivan.hardened("iron", 30))"#, r#""meteoric steel""#),
        ("p(ivan.scroll_enchants(8))", "0.2"),
        ("ivan.poison_damage(500)", "15"),
    ]);
}
