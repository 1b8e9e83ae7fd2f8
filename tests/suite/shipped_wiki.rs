//! The IVAN and Elin wiki in `content/`. Expected numbers are worked out from the games' code.

use std::collections::BTreeMap;

use crate::support::{BINARY, Run, TestWiki, assert_has, files_under, project_root};

fn build(threads: &str) -> BTreeMap<String, Vec<u8>> {
    let scratch = TestWiki::new();
    let mut command = scratch.command(BINARY);
    command.arg("build").arg(project_root()).args(["--strict", "--out", "out"]).env("RAYON_NUM_THREADS", threads);
    Run::of(&mut command).succeeds();
    files_under(&scratch.path("out"))
}

/// What a reader sees of a page, on one line.
fn text(html: &[u8]) -> String {
    let html = String::from_utf8_lossy(html).replace("</t", " </t");
    let outside_tags: String = html.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect();
    outside_tags.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_pages_open_with_the_right_numbers() {
    let site = build("2");
    for (page, sentence) in [
        ("index", "the 14.3% chance"),
        ("ivan/weapons", "on 50% of its rolls. Mjolak follows at 33.3%, and five weapons share 20%"),
        ("ivan/whips", "steals on 10% of its rolls when Cleptia is indifferent to you, and on 20%"),
        ("ivan/whips", "5%, rising to 7.14%"),
        ("ivan/whips", "0–199 10% 1 in 10 200–399 11.1% 1 in 9"),
        ("ivan/favor", "a theft earns +15 favor with Cleptia and a polymorph +23"),
        ("ivan/triggers", "you hit 52.4% of the time, and with three times as much, 76.1%"),
        ("ivan/explosions", "deals 100 at its center, 50 on the next square and 32 on the diagonal"),
        ("ivan/polymorph", "lasts 100–499 ticks"),
        ("ivan/reading", "takes 0.6 turns to read, a holy book 10.1 and a scroll of wishing 25.1"),
        ("ivan/training", "takes 559 of them, the step from 16 to 17 takes 4291"),
        ("ivan/wands", "on 9 squares"),
        ("ivan/item-values", "costs you 910 in a shop and sells for 275"),
        ("ivan/xinroch", "on 1 in 625 of its actions"),
        ("elin/damage-multiplier", "It starts at 0.6 and never slows down"),
        ("elin/damage-multiplier", "is multiplied by 1.6."),
        ("elin/hit-chance", "the chance stays between 5% and 95.3%"),
    ] {
        assert_has(&text(&site[&format!("{page}.html")]), sentence);
    }
}

#[test]
fn formulas_lead_to_the_pinned_code() {
    let page = String::from_utf8(build("2").remove("ivan/whips.html").unwrap()).unwrap();
    assert_has(&page, "/blob/3e507676261e9c1d6e08f257dd205e94cf0e35c6/Main/Source/gear.cpp#L335-L349");
    assert_has(&page, "0.50 CVS");
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let (one, many) = (build("1"), build("7"));
    assert!(one.keys().eq(many.keys()));
    for (path, bytes) in &one {
        assert!(*bytes == many[path], "{path} differs");
    }
}
