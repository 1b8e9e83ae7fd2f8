//! The Elin pages' formulas, against figures worked out from the game's code.

use crate::shipped_wiki::assert_values;

#[test]
fn canes_and_force_weapon_swap_the_skills_but_not_for_a_throw() {
    assert_values(&[
        (r#"elin.weapon_skill_used("cane")"#, r#""magic_device""#),
        (r#"elin.combat_skill_used("ranged", force_weapon = true)"#, r#""casting""#),
        (r#"elin.weapon_skill_used("thrown", force_weapon = true)"#, r#""throwing""#),
    ]);
}

#[test]
fn accuracy_and_spell_power_follow_the_curve() {
    assert_values(&[
        // 100 becomes 50 + 37 = 87, then 75 + 9 = 84.
        ("elin.curve(100, 50, 25)", "84"),
        ("elin.accuracy(0, 0, 100)", "134"),
        ("elin.accuracy(200, 0, 0, cane = true, will = 40)", "110"),
        // 450 becomes 400 + 37, and is then doubled.
        ("elin.spell_power(50, 100)", "874"),
    ]);
}

#[test]
fn to_hit_is_rolled_against_evasion() {
    assert_values(&[
        // Evasion 4 rolls 0 to 4, and to-hit 2 wins 3 of 10 pairs: 1/20 + (19/20)² × 3/10.
        ("p(elin.hits(2, 4))", "ratio(1283, 4000)"),
        ("elin.attack(0, 500, asleep = true)", r#""crit""#),
        // 100 × 100 / (115 + 15 + 100).
        (r#"elin.final_to_hit(100, "dual_wield", hand = 1)"#, "43"),
        // 1 − 99/100 × 198/200, since the root of 2 passes 0 and 1.
        ("p(elin.critical_roll(0, eye_of_mind = 2))", "ratio(199, 10000)"),
    ]);
}

#[test]
fn damage_is_multiplied_in_32_bits_and_a_critical_shot_has_the_ammunitions_bonus() {
    assert_values(&[
        ("elin.damage_multiplier(30, 20, 10)", "1.6f"),
        // The float nearest to 2.1 lies below it.
        ("elin.raw_damage(1, 30, 0, 2.1f, crit = true)", "62"),
        ("elin.raw_damage(1, 1, ammo_count = 1, ammo_bonus = 5)", "7"),
        ("elin.raw_damage(1, 1, crit = true, ammo_count = 1, ammo_bonus = 5)", "7"),
        (r#"in_version("23.53", elin.raw_damage(1, 1, crit = true, ammo_count = 1, ammo_bonus = 5))"#, "2"),
        ("p(elin.lucky_roll(1, 2, luck = 100) == 2)", "ratio(3, 4)"),
    ]);
}

#[test]
fn armor_takes_a_share_and_a_roll_and_a_kill_takes_one_point_more_than_the_hp() {
    assert_values(&[
        // 26 of 52 pierce. The rest becomes 26 × 100 / 104 = 25, less 1d2.
        ("[p(elin.after_armor(52, 4, 50) == left) for left in [49, 50]]", "[50%, 50%]"),
        // Each hit deals 1 + 5 − 1.
        ("elin.hits_to_kill(9, 1, 1, 5)", "2"),
        ("elin.hits_to_kill(10, 1, 1, 5)", "3"),
    ]);
}

#[test]
fn the_sheet_keeps_every_digit_of_the_multiplier_and_resists_the_whole_hit() {
    let immune = r#"elin.armament(sides = 9, element = "fire", conversion = 1), elin.opponent(resistance = 20)"#;
    assert_values(&[
        // 0.6f + 2.6f is the float just below 3.2, so a roll of 5 gives 15.
        (r#"elin.sheet_roll(elin.fighter(60, 60, 40), elin.armament("melee", 1, 1, damage = 4))"#, "15"),
        // Accuracy 55 at the best range is 55 × 115 / 100, and a shot gains nothing from two hands.
        (r#"elin.sheet_to_hit(elin.fighter(style = "two_hand"), elin.armament("ranged"), distance = 3)"#, "63"),
        (&format!("elin.sheet_damage(elin.fighter(), {immune})"), "0"),
        (&format!("elin.sheet_answer(elin.fighter(), {immune}, 1)"), r#""∞""#),
        // 90 / 3 = 30, then × 100 / 150 = 20, then × 150 / 100.
        (r#"elin.after_resistance(90, 14, 10, "lightning", wet = true)"#, "30"),
        // The root of 16 times 2.5 is a cut of 10 percent.
        ("elin.after_reduction(200, 66, 50)", "90"),
    ]);
}

#[test]
fn the_sheet_counts_the_damage_that_the_last_blow_wastes() {
    let answer = |dice: &str, hp: u32| {
        let arms = format!(r#"elin.armament("melee", {dice}, damage = 1800, penetration = 10)"#);
        format!("elin.sheet_answer(elin.fighter(30, 25, 20, 25, 20), {arms}, elin.opponent({hp}, 10, 60, 20), 3)")
    };
    assert_values(&[
        // No hit kills and any two do, and 9403 attacks in 22000 land.
        (&answer("2, 7", 3000), "4.679"),
        // A table over all 30,001 hit points gives 21.24.
        (&answer("4, 200", 30000), r#""≈ 21.2""#),
    ]);
}

#[test]
fn burden_lowers_the_casting_chance_and_a_failure_costs_its_mana() {
    assert_values(&[
        // 90 + 4 − 10 × 6 × (20 + 10) / 50, and with 5 for the shield.
        (r#"elin.casting_chance(4, 4, 10, 6, heavy = true, hands = "shield")"#, "58"),
        (r#"in_version("23.53", elin.casting_chance(4, 4, 10, 6, heavy = true, hands = "shield"))"#, "64"),
        (r#"elin.casting_chance(99, 4, 0, 0, heavy = true, hands = "shield", heavy_casting = 2)"#, "94"),
        // 20 × 130 / 100 = 26, three times, then × 80 / 100.
        ("elin.mana_cost(20, 10, targets = 3, stance = 1)", "62"),
        ("elin.mana_per_success(20, 40)", "50"),
    ]);
}

#[test]
fn rules_change_between_the_versions() {
    let ally = r#"elin.spell_power(1, caster = "ally", attribute = 50)"#;
    let skill = r#"elin.weapon_skill_used("martial", force_weapon = true)"#;
    assert_values(&[
        (&format!(r#"in_version("23.42", {ally})"#), "58"),
        (&format!(r#"in_version("23.43", {ally})"#), "230"),
        (&format!(r#"in_version("23.43", {skill})"#), r#""martial""#),
        (&format!(r#"in_version("23.44", {skill})"#), r#""magic_device""#),
        // 200 × 70% × 2 / 3, and 200 × (70% − 30%).
        (r#"in_version("23.43", elin.slowed_speed(200, 150, gravity = true))"#, "93"),
        (r#"in_version("23.44", elin.slowed_speed(200, 150, gravity = true))"#, "80"),
        // The rider leaves a tenth of 200, but from 23.53 a third stays.
        (r#"in_version("23.44", elin.mount_speed(200, 20, 0, "unfit"))"#, "20"),
        (r#"elin.mount_speed(200, 20, 0, "unfit")"#, "66"),
        // 100 × 100 / (100 + 2 × 10 + 2000 / 70), and with 15 for the 10.
        (r#"elin.final_to_hit(100, "dual_wield", 50, hand = 1)"#, "67"),
        (r#"in_version("23.53", elin.final_to_hit(100, "dual_wield", 50, hand = 1))"#, "63"),
        // Evasion of 150.5% passes the first test of Greater Evasion only in floats: 79 of 280 rolls.
        ("p(elin.greater_dodge(200, 301, 30))", "ratio(79, 280)"),
        (r#"in_version("23.53", elin.greater_dodge(200, 301, 30))"#, "false"),
    ]);
}

/// The figures are those of turns and fights that were rolled blow by blow after `AttackProcess`, to the digits that
/// the rolls settle.
#[test]
fn styles_and_speed_decide_a_fight() {
    let duel =
        |hp: u32, speed: u32| format!(r#"p(elin.wins_at_speed("Adventurer", {hp}, {speed}, "Adventurer", {hp}, 100))"#);
    assert_values(&[
        (r#"elin.example_turn("two_hand", 10)"#, "17.7"),
        (r#"elin.example_turn("dual_wield", 50)"#, "12.9"),
        (r#"elin.example_turn("shield", 400)"#, "10.6"),
        (r#"in_version("23.53", elin.example_turn("dual_wield", 50))"#, "12.3"),
        (r#"in_version("23.53", elin.example_turn("shield", 400))"#, "10.0"),
        (r#"p(elin.wins_duel("Adventurer", 40, "Adventurer", 40))"#, "0.59"),
        (&duel(40, 100), "0.59"),
        (&duel(40, 150), "0.8"),
        (&duel(200, 70), "0.12"),
        ("mean(elin.flurry_attacks(50))", "2.36"),
    ]);
}

#[test]
fn a_spell_makes_dice_of_its_power_and_meets_resistance() {
    let cast = |fields: &str| {
        format!(
            "let sheet = {{...elin.you, {fields}}};
            mean(elin.your_spell_effect(sheet, elin.spell_roll(elin.your_spell_dice(sheet), sheet.luck)))"
        )
    };
    let ball = r#"known_spell = "Fire Ball", spell_level = 60, own_magic = 80, luck = 250, resistance = 5, magic = 10"#;
    assert_values(&[
        // Power 210: 1 + 1 + 1 dice of 8 + 17 sides, plus 8.
        (r#"elin.spell_text("arrow", 20, 30)"#, r#""3d25+8""#),
        (r#"elin.spell_text("minor cure", 20, 30)"#, r#""2d10+7""#),
        (r#"in_version("23.53", elin.spell_text("minor cure", 20, 30))"#, r#""6d10+7""#),
        // These two were rolled, with the game's bell curve for the ball's twelve dice.
        (&cast(ball), "31.9"),
        (&cast(r#"known_spell = "Fire Sword", spell_level = 20, own_magic = 30, resistance = 20"#), "19.9"),
    ]);
}

/// The counts of hits and casts were rolled after `ElementContainer.ModExp`.
#[test]
fn a_character_grows() {
    assert_values(&[
        ("elin.hits_to_level(5, 100, 10)", "225"),
        (r#"in_version("23.53", elin.hits_to_level(5, 100, 10))"#, "200"),
        ("elin.casts_to_level(7, 10, 30)", "32"),
        ("elin.max_hp(12, 41, 33, 17, 110)", "107"),
        ("elin.max_mana(30, 55, 17, 23, 130)", "263"),
        ("elin.max_stamina(33, 400, 112)", "110"),
        // 25 × 400 / 170 = 58, and a third of that.
        ("elin.overflow_damage(25, 7, bonded = true)", "19"),
        ("elin.meal_experience(35, 25, 4, 70, blessed = true, ally = true)", "808"),
        (r#"elin.god_bonus(30, "speed", 200, 360)"#, "72"),
        ("elin.tax_bill(3, 20000, 20)", "22170"),
        ("elin.shop_price(900000, 49, sell = true)", "31492"),
        // 220 / (8 + 10 + 20 + 20) is 3.
        ("p(elin.seed_improves(5, 10, fertilized = true))", "ratio(1, 3)"),
        // A loss of 0 to 6 takes a harvest of 1, 2 or 3 in 6, 5 and 4 cases of 7.
        ("p(elin.harvest_count(3, 100) == 0)", "ratio(5, 7)"),
        ("p(elin.drops_gene(5))", "ratio(1, 133)"),
    ]);
}

#[test]
fn the_sheet_reads_the_tables() {
    let bat = r#"elin.your_foe({...elin.you, monster = "Bat"})"#;
    assert_values(&[
        // A listed DV of 40 at level 2: 2 + 40 × (100 + 2 + 5 × 40) / 100.
        (&format!("[{bat}.dv, {bat}.speed]"), "[122, 220]"),
        (r#"elin.your_foe({...elin.you, monster = "Putit"}, "acid").resistance"#, "20"),
        ("[elin.you.attribute, elin.you.combat_skill, elin.you.difficulty, elin.you.cost]", "[30, 20, 5, 7]"),
        // 8 × 140 / 120 to 8 × 140 / 144.
        (r#"mean(elin.weapon_sides("Long sword", "Steel"))"#, "8.04"),
    ]);
}

/// The ranges are what `Dice.Roll_Normal` gives at the ends of its draws, and the chance is from the error function.
#[test]
fn ten_dice_or_more_follow_a_bell_curve() {
    assert_values(&[
        ("[lowest(elin.lucky_roll(12, 15)), highest(elin.lucky_roll(12, 15))]", "[17, 175]"),
        ("[elin.least_sum(20, 50), elin.most_sum(20, 50), elin.most_sum(9, 50)]", "[171, 849, 450]"),
        (r#"in_version("23.53", highest(elin.lucky_roll(12, 15)))"#, "180"),
        // Real dice would give 1/1024.
        ("p(elin.lucky_roll(10, 2) == 20)", "0.0022"),
        ("elin.raw_damage(12, 15, crit = true)", "180"),
    ]);
}

#[test]
fn crops_dishes_and_gods_follow_their_rules() {
    assert_values(&[
        ("[elin.days_to_ripen(), elin.days_to_ripen(tree = true, watered = true)]", "[19, 21]"),
        // 0 to 49 beats 0 to 99 in 1225 of 5000 pairs.
        ("p(elin.dish_fails(5, 10))", "ratio(49, 200)"),
        ("[elin.best_quality(cooking, 20, 5) for cooking in [14, 16, 20, 55]]", "[-2, 0, 3, 6]"),
        ("elin.dish_nutrition(20, 3)", "59"),
        // The ability has level 5, and so power 90.
        (r#"elin.ability_text("Jure", 15, 30)"#, r#""7d11+15 HP""#),
        (r#"elin.ability_text("Lulwy", 15, 30)"#, r#""+118 Speed for 7 turns""#),
        (r#"in_version("23.42", elin.ability_text("Itzpalt", 15, 30))"#, r#""5d5 mana""#),
    ]);
}
