//! A calculator publishes a result for each setting of its inputs.

use super::{assert_diff, assert_no_diff, committed};
use crate::support::{TestWiki, assert_lacks};

/// A committed calculator, with one edit since.
fn edited(lines: &str, old: &str, new: &str) -> TestWiki {
    let wiki = committed(&format!("```calculator\n{lines}\n```\n"));
    wiki.replace("content/page.md", old, new);
    wiki
}

const WIDE: &str = "input: a = 0..200 at 50\ninput: b = 0..200 at 50\ninput: c = 0..200 at 50\ny \"Sum\": a + b + c";

#[test]
fn it_is_compared_along_each_input() {
    let wiki = committed("```calculator\ninput \"Favor\": favor\ny: steals(favor)\n```\n");
    wiki.replace("content/rules.md", "500", "600");
    assert_diff(&wiki, &["calculator", "Favor 500–599: 11.1% → 10%"]);
}

#[test]
fn few_settings_are_all_tried() {
    let lines = "input: a = 0..20\ninput: b = 0..20\ny \"Both\": a * b";
    assert_diff(&edited(lines, "a * b", "a * b + (a == 7 && b == 13 ? 1 : 0)"), &["for example A 7, B 13: 91 → 92"]);
    assert_no_diff(&edited(lines, "a * b", "b * a"));
}

#[test]
fn a_change_at_one_corner_is_found() {
    let wiki = edited(WIDE, "b + c", "b + c + (a == 200 && b == 0 && c == 200 ? 1 : 0)");
    assert_diff(&wiki, &["for example A 200, B 0, C 200: 400 → 401"]);
}

#[test]
fn a_rule_that_was_only_sampled_is_listed() {
    let run = edited(WIDE, "a + b", "b + a").run(&["diff", "HEAD"]).succeeds();
    let run = run.stdout_has("line 5, calculator \"Sum\"").stdout_has("only a sample").stderr_has("may have changed");
    assert_lacks(&run.stderr, "No published");
    assert_no_diff(&edited(WIDE, "\"Sum\": a + b + c", "\"Total\": a+b+c // All three."));
}

#[test]
fn a_range_that_narrows_is_a_change() {
    assert_diff(&edited(WIDE, "b = 0..200", "b = 0..100"), &["the range of B: 0–200 → 0–100"]);
    assert_diff(&edited(WIDE, "b = 0..200", "b = 0..200 step 10"), &["0–200 → 0–200 in steps of 10"]);
    let choices = "input: n = [1, 2, 3]\ny: n";
    assert_diff(&edited(choices, ", 3", ""), &["the range of N: 3 choices, with 3 → 2 choices"]);
    assert_no_diff(&edited(choices, "2, 3", "3, 2"));
    let dependent = "input: most = 1..9\ninput: hp = 1..most\ny: hp";
    assert_diff(&edited(dependent, "1..most", "1..min(most, 8)"), &["the range of Hp", "1–9 → 1–8"]);
}

#[test]
fn a_let_line_is_part_of_the_rule() {
    let wiki = edited("let: top = 9\ninput: n = 0..20\ny: min(n, top)", "9", "10");
    assert_diff(&wiki, &["N 10–20: 9 → 10"]);
}

#[test]
fn one_cell_does_not_put_the_calculators_of_other_rows_in_doubt() {
    let rule = "```formula\ndef hit(name: items, bonus) = dice(2, items[name].sides) + bonus\n```\n";
    let page = "---\neach: it in items\n---\n```calculator\ninput: bonus = 0..20\ny: hit(it.name, bonus)\n```\n";
    let wiki = TestWiki::with(&[("content/rules.md", rule), ("content/item.md", page)]);
    wiki.write("content/items.csv", "name,sides\nAxe,12\nBow,20\n").commit();
    let run = wiki.replace("content/items.csv", "12", "10").run(&["diff", "HEAD"]).succeeds();
    assert_lacks(&run.stdout_has("Axe, at the starting inputs: 2–24 → 2–20").stdout, "Bow");
}

/// A committed table and page, whose calculator has far too many settings to try them all.
fn with_foes(front_matter: &str, lines: &str) -> TestWiki {
    let inputs = "input: a = 0..900\ninput: b = 0..900";
    let wiki =
        TestWiki::with(&[("content/page.md", &format!("{front_matter}```calculator\n{inputs}\n{lines}\n```\n"))]);
    wiki.write("content/foes.csv", "name,hp,armor,boss\nRat,3,1,Ogre\nOgre,40,7,Ogre\nElk,20,2,Elk\n").commit();
    wiki
}

#[test]
fn a_line_that_reads_no_changed_cell_is_not_in_doubt() {
    let wiki = with_foes("", "input: foe = foes\ny \"Cut\": a + b - foes[foe].armor\ny \"Left\": foes[foe].hp - a - b");
    let run = wiki.replace("content/foes.csv", "40", "41").run(&["diff", "HEAD"]).succeeds();
    assert_lacks(&run.stdout_has("Foe Ogre: 40 → 41").stdout, "Cut");

    let wiki = with_foes("---\neach: it in foes\n---\n", "y: foes[it.boss].hp - a - b");
    let run = wiki.replace("content/foes.csv", "40", "41").run(&["diff", "HEAD"]).succeeds();
    assert_lacks(&run.stdout_has("Ogre, Rat, at the starting inputs: 40 → 41").stdout, "Elk");
}

#[test]
fn a_changed_cell_is_seen_however_a_line_comes_to_read_it() {
    for lines in [
        "y: a == 900 ? sum(foe.hp for foe in foes) : 0",
        "y: a == 900 ? foes[foes[\"Rat\"].boss].hp : 0",
        "y: a == 900 ? foes[concat(\"Og\", \"re\")].hp : 0",
        "let: foe = \"Ogre\"\ny: a == 900 ? foes[foe].hp : 0",
        "input: stat = [\"armor\", \"hp\"]\ny: foes[\"Ogre\"][stat]",
        "input: foe = foes\ny: foe == \"Rat\" ? 0 : p(best(60, d100) > foes[foe].hp) + mean(dice(99, foes[foe].hp))",
    ] {
        let run = with_foes("", lines).replace("content/foes.csv", "40", "41").run(&["diff", "HEAD"]);
        assert!(run.stderr.contains("1 result changed"), "{lines}: {run:?}");
    }
}

#[test]
fn a_character_of_many_fields_is_tried_only_along_those_that_a_line_reads() {
    let fields = String::from_iter((1..=50).map(|n| format!("input \"Stat {n}\": s{n} = 0..1000 at 5\n")));
    let calculator =
        "```calculator\ncharacter: hero\ny \"Hit\": hit(hero)\ny \"Dodge\": hero.s1 + hero.s2 + hero.s3\n```\n";
    let rule = "```formula\ndef hit(who) = who.s7 + min(who.s40, 900)\n```\n";
    let wiki =
        committed(&format!("```character\nname: hero\n{fields}y \"Own\": hit(hero)\n```\n\n{calculator}\n{rule}"));
    assert_no_diff(wiki.replace("content/page.md", "s9 = 0..1000 at 5", "s9 = 0..999 at 6"));
    let run = wiki.replace("content/page.md", "900", "999").run(&["diff", "HEAD"]).succeeds();
    let run = run.stdout_has("Stat 40 901–1000: 905 → 906 … 1004").stderr_has("2 results changed");
    assert_lacks(&run.stdout, "Dodge");
}
