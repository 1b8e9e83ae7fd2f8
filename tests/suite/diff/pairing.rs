//! Which old number is which new one. In these pages, `A`, `B` and `C` stand for results.

use super::committed;

/// The changes from one page to another, as `1 → 2`.
fn changes(old: &str, new: &str) -> String {
    let page = |text: &str| {
        [("A", 1), ("B", 2), ("C", 3)].iter().fold(text.to_owned(), |text, (name, value)| {
            let table = format!("```table\nx: n = 0..0\ny \"Damage\": n + {value}\n```");
            text.replace(&format!("<{name}>"), &format!("`= {value}`")).replace(&format!("[{name}]"), &table)
        })
    };
    let wiki = committed(&page(old));
    let run = wiki.write("content/page.md", page(new)).run(&["diff", "HEAD"]).succeeds();
    let values = run.stdout.lines().filter_map(|line| line.strip_prefix("    "));
    values.map(|line| line.trim_start_matches("n 0: ")).collect::<Vec<_>>().join(", ")
}

#[test]
fn two_results_that_trade_places_have_both_changed() {
    for page in [
        "## Axe\n\n[A]\n\n## Bow\n\n[B]\n",
        "Axe\n---\n### Damage\n\n[A]\n\nBow\n---\n### Damage\n\n[B]\n",
        "For the axe:\n\n[A]\n\nFor the bow:\n\n[B]\n",
        "The axe weighs <C>:\n\n[A]\n\nThe bow weighs <C>:\n\n[B]\n",
        "---\ntitle: Arms\n---\n- Axe\n\n[A]\n\n- Bow\n\n[B]\n",
        "The axe deals <A>. The bow deals <B>.\n",
        "The axe deals <A>, and the bow <B>.\n",
        "The axe is heavy. It deals <A>.\n\nThe bow is light. It deals <B>.\n",
        "## Axe\n\n<A>\n\n## Bow\n\n<B>\n",
        "- Axe\n  - Damage: <A>\n- Bow\n  - Damage: <B>\n",
        "| Weapon | Low | High |\n|---|---|---|\n| Axe | <A> | <B> |\n",
        "斧は<A>。弓は<B>。\n",
    ] {
        let traded = page.replace("<A>", "<_>").replace("[A]", "[_]").replace("B>", "A>").replace("B]", "A]");
        assert_eq!(changes(page, &traded.replace('_', "B")), "1 → 2, 2 → 1", "{page}");
    }
    let titled = |axe, bow| {
        format!("```infobox\ntitle: Axe\ny \"Hit\": {axe}\n```\n\n```infobox\ntitle: Bow\ny \"Hit\": {bow}\n```")
    };
    assert_eq!(changes(&titled(1, 2), &titled(2, 1)), "1 → 2, 2 → 1");
    let beside =
        |axe, bow| titled(axe, bow).replace("title: Axe", "y \"Edge\": 3").replace("title: Bow", "y \"Range\": 3");
    assert_eq!(changes(&beside(1, 2), &beside(2, 1)), "1 → 2, 2 → 1");
    let named = |first, second| format!("```infobox\ny \"d4\": {first}\ny \"d6\": {second}\n```");
    assert_eq!(changes(&named("d4", "d6"), &named("d6", "d4")), "1–4 → 1–6, 1–6 → 1–4");
}

#[test]
fn three_results_that_shift_keep_their_sentences() {
    let changed = changes("Axe: <A>. Bow: <B>. Club: <C>.", "Axe: <B>. Bow: <C>. Club: <A>.");
    assert_eq!(changed, "1 → 2, 2 → 3, 3 → 1");
}

#[test]
fn a_trade_is_seen_through_a_small_rewording_and_a_move() {
    let old = "The axe deals <A> damage.\n\nThe bow deals <B> damage.\n";
    assert_eq!(changes(old, "An axe deals <B> damage.\n\nA bow deals <A> damage.\n"), "1 → 2, 2 → 1");
    assert_eq!(changes(old, "The bow deals <A> damage.\n\nThe axe deals <B> damage.\n"), "2 → 1, 1 → 2");
    let tables = "## The axe\n\n[A]\n\n## The bow\n\n[B]\n";
    assert_eq!(changes(tables, "## The old axe\n\n[B]\n\n## The old bow\n\n[A]\n"), "1 → 2, 2 → 1");
}

#[test]
fn a_trade_is_seen_where_only_the_names_outlast_a_rewording() {
    let old = "The rat has <A> hit points.\n\nAn ogre has <B> hit points.\n";
    for new in [
        "Rats start with <B> health.\n\nThe ogre's health is <A> at first.\n",
        "You need <B> damage to kill a rat. For ogres, bring <A>.\n",
        "- Rat: <B>\n- Ogre: <A>\n",
    ] {
        assert_eq!(changes(old, new), "1 → 2, 2 → 1", "{new}");
        assert_eq!(changes(old, &new.replace("<A>", "<_>").replace("<B>", "<A>").replace('_', "B")), "", "{new}");
    }
    assert_eq!(changes(old, "Ogres start with <B> health.\n\nFor rats it is only <A>.\n"), "");
    assert_eq!(changes(old, "Vermin start with <A> health.\n\nFor the giants it is <B>.\n"), "");
    let tables = "## Rat\n\n[A]\n\n## Ogre\n\n[B]\n";
    assert_eq!(changes(tables, "## How to fight a rat\n\n[B]\n\n## How to fight ogres\n\n[A]\n"), "1 → 2, 2 → 1");
}

#[test]
fn text_that_moves_or_is_reworded_moves_no_number() {
    for (old, new) in [
        ("## Axe\n\n[A]\n\n## Bow\n\n[B]\n", "## Bow\n\n[B]\n\n## Axe\n\n[A]\n"),
        ("## One\n\nNote.\n\n[A]\n\n## Two\n\n[B]\n", "## One\n\n[A]\n\n## Two\n\nNote.\n\n[B]\n"),
        (
            "## One\n\nAxes. It deals <A>.\n\n## Two\n\nBows. It deals <B>.",
            "## One\n\nBows. It deals <B>.\n\n## Two\n\nAxes. It deals <A>.",
        ),
        ("Intro.\n\n<A>\n\n<B>\n", "Intro.\n\n<B>\n\n<A>\n"),
        ("1. Axe: <A>\n2. Bow: <B>\n", "1. Bow: <B>\n2. Axe: <A>\n"),
        ("<A> for the axe and <B> for the bow.", "<B> for the bow and <A> for the axe."),
        ("The axe hits <A>. A bow hits <B>.", "An axe hits <A>. The bow hits <B>."),
        ("| W | Low | High |\n|-|-|-|\n| Axe | <A> | <B> |", "| W | High | Low |\n|-|-|-|\n| Axe | <B> | <A> |"),
        ("## Axe\n\n[A]\n\n## Bow\n\n[B]\n", "## Hatchet\n\n[A]\n\n## Longbow\n\n[B]\n"),
    ] {
        assert_eq!(changes(old, new), "", "{new}");
    }
}

#[test]
fn pages_can_trade_numbers_and_paragraphs() {
    let wiki = committed("It deals `= 1`.\n\nSwords weigh `= 5`.\n");
    wiki.write("content/other.md", "It deals `= 2`.\n\nMaces weigh `= 6`.\n").commit();
    wiki.write("content/page.md", "It deals `= 2`.\n\nMaces weigh `= 6`.\n");
    wiki.write("content/other.md", "It deals `= 1`.\n\nSwords weigh `= 5`.\n");
    wiki.run(&["diff", "HEAD"])
        .succeeds()
        .stdout_has("    1 → 2")
        .stderr_has("2 results changed, 0 added and 0 removed");
}
