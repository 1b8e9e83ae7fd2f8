//! `rename` and `move`.

use std::collections::BTreeMap;

use crate::support::{TestWiki, assert_has, files_under};

const RULES: &str = "# Rules\n\n```formula\n/// Whether it bites.\ndef bites(hunger: 1..4 = 1) = chance(ratio(hunger, 4))\n\
                     def TEETH = 3\n```\n";
const BEASTS: &str = "name,hunger\nToad,1\nNewt,2\n";

/// Runs a command on files in which `⟨old|new⟩` marks each change that it must make, also in their paths.
#[track_caller]
fn edits(arguments: &[&str], files: &[(&str, &str)]) -> TestWiki {
    let side = |text: &str, nth: usize| {
        let choose = |part: &str| match part.split_once('⟩') {
            Some((both, rest)) => [both.splitn(2, '|').nth(nth).unwrap(), rest].concat(),
            None => part.to_owned(),
        };
        text.split('⟨').map(choose).collect::<String>()
    };
    let [before, after] = [0, 1].map(|nth| {
        let all = files.iter().map(|(path, text)| (side(path, nth), side(text, nth)));
        BTreeMap::from_iter(all.filter(|(path, _)| !path.is_empty()))
    });
    let wiki = TestWiki::new();
    before.iter().for_each(|(path, text)| _ = wiki.write(path, text));
    wiki.run(arguments).succeeds();
    let found = files_under(wiki.root()).into_iter().map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()));
    assert_eq!(BTreeMap::from_iter(found), after);
    wiki
}

#[track_caller]
fn refuses(wiki: &TestWiki, arguments: &[&str], reason: &str) {
    let before = files_under(wiki.root());
    wiki.run(arguments).fails().stderr_has(reason);
    assert_eq!(files_under(wiki.root()), before);
}

#[test]
fn a_formula_is_renamed_wherever_it_is_named_and_nowhere_else() {
    let toad = "# Toad\n\nIt bites: `= ⟨bites|gnaws⟩()`, `bites()`, `= \"bites\"`, `= wounds(bites = 2)`.\n\
        [def.bites](rules.md#def.⟨bites|gnaws⟩ \"def.bites\"), [[Rules#def.⟨bites|gnaws⟩]], [it][rule], [try](/special/playground.html?try=fen.⟨bites|gnaws⟩), \
        <a href=\"rules.md#def.⟨bites|gnaws⟩\">it</a> and [a hare's](../moor/hare.md#def.bites).\n\n\
        [rule]: rules.md#def.⟨bites|gnaws⟩\n\n\
        | a |\n|---|\n| `= true \\|\\| ⟨bites|gnaws⟩()` |\n\n\
        :::if p(⟨bites|gnaws⟩()) > 1\nHidden: `= ⟨bites|gnaws⟩()`\n:::\n\n\
        :::for n in 1..2 if p(⟨bites|gnaws⟩(n)) > 0\n## At {p(⟨bites|gnaws⟩(n))}\n:::\n\n\
        > ```table\n> title: It bites {p(⟨bites|gnaws⟩())}\n> let: unread = ⟨bites|gnaws⟩()\n> x: hunger\n\
        > y \"bites {p(⟨bites|gnaws⟩())}\": ⟨bites|gnaws⟩(hunger) // bites\n> ```\n\n\
        ```include\npage: _part.md\nlet: odds = p(⟨bites|gnaws⟩())\n```\n\n\
        ```formula\nshow: ⟨bites|gnaws⟩\ndef wounds(bites, more = p(⟨bites|gnaws⟩())) = bites + more\n```\n";
    edits(
        &["rename", "fen.bites", "gnaws"],
        &[
            ("sourcedive.toml", "translations = [\"de\"]\n"),
            ("content/fen/rules.md", &RULES.replace("def bites", "def ⟨bites|gnaws⟩")),
            ("content/fen/rules.de.md", "# Regeln\n\n```formula\nshow: fen.⟨bites|gnaws⟩\n```\n"),
            ("content/fen/toad.md", toad),
            ("content/fen/_part.md", "`= odds`, `= ⟨bites|gnaws⟩()`\n"),
            ("content/fen/_unused.md", "`= ⟨bites|gnaws⟩(hunger)`\n"),
            ("content/fen/draft.md", "---\ndraft: true\n---\n`= ⟨bites|gnaws⟩()`\n"),
            ("content/fen/beasts.csv", BEASTS),
            ("content/fen/beast.md", "---\neach: b in beasts\ntitle: \"{b.name} {p(⟨bites|gnaws⟩(b.hunger))}\"\n---\n"),
            ("content/moor/hare.md", "`= bites()`, `= fen . ⟨bites|gnaws⟩()`\n\n```formula\ndef bites() = 4\n```\n"),
        ],
    )
    .build();
}

#[test]
fn a_constant_is_renamed_but_not_a_name_that_hides_it() {
    let rules = RULES.replace("TEETH", "⟨TEETH|FANGS⟩");
    let toad = "`= ⟨TEETH|FANGS⟩ + fen.⟨TEETH|FANGS⟩`, `= let TEETH = 1; TEETH`\n\n\
                ```table\nlet: twice = 2 * TEETH\nx: TEETH = 1..2\ny: twice\n```\n";
    edits(&["rename", "TEETH", "FANGS"], &[("content/fen/rules.md", &rules), ("content/fen/toad.md", toad)]);
}

const SHEET: &str = "```character\nname: hero\ninput: level = 1..9\nx: hero.level\ny: hero.level\n```\n";
const FIGHT: &str = "```calculator\ncharacter: hero\ninput: foe = 1..3\nlet: twice = 2 * hero.level\n\
                     x \"hero.level\": hero.level\ny \"hero\": twice + hero.level + (let hero = foe; hero)\n```\n";

#[test]
fn a_renamed_character_is_still_stored_under_the_name_that_readers_have() {
    let marked = |text: &str| {
        let text = text.replace(": hero", ": ⟨hero|you⟩").replace("* hero", "* ⟨hero|you⟩");
        text.replace("+ hero", "+ ⟨hero|you⟩")
    };
    let sheet = |stored| marked(SHEET).replacen("⟩\n", &format!("⟩\n⟨|remember: {stored}\n⟩"), 1);
    let wiki = edits(
        &["rename", "hero", "you"],
        &[
            ("sourcedive.toml", "translations = [\"de\"]\n"),
            ("content/index.md", "`= fen.⟨hero|you⟩.level`, [hero](fen/sheet.md#def.⟨hero|you⟩)\n"),
            ("content/fen/sheet.md", &sheet("hero")),
            ("content/fen/sheet.de.md", "```character\nshow: ⟨hero|you⟩\ny: ⟨hero|you⟩.level\n```\n"),
            ("content/fen/fight.md", &marked(FIGHT)),
            ("content/moor/fight.md", &marked(FIGHT).replace("character: ", "character: fen.")),
        ],
    );
    assert_has(&wiki.build().read("site/fen/fight.html"), "data-remember=\"hero\"");
    refuses(&wiki, &["rename", "you", "foe"], "nothing was changed");
    wiki.run(&["rename", "you", "me"]).succeeds();
    assert_eq!(wiki.read("content/fen/sheet.md").matches("remember").count(), 1);

    // Namesakes are stored with their games.
    let quoted = "> ```character\n> name: hero // theirs\n⟨|> remember: moor.hero\n⟩> input: age = 1..9\n> ```\n";
    edits(&["rename", "fen.hero", "you"], &[("content/fen/a.md", &sheet("fen.hero")), ("content/moor/a.md", quoted)]);
}

#[test]
fn a_calculator_that_changes_its_game_names_that_of_its_character_once() {
    let fight = FIGHT.replace("character: ", "character: ⟨|fen.⟩");
    let fight = format!("⟨|---\naliases: [\"/fen/fight.html\"]\n---\n⟩{fight}");
    edits(&["move", "fen/fight.md", "moor/"], &[("content/fen/a.md", SHEET), ("content/⟨fen|moor⟩/fight.md", &fight)]);
}

#[test]
fn settings_with_an_error_stop_both_since_they_may_have_lost_what_is_private() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "exclude = [\"notes/\"]\ntitle =\n"),
        ("content/rules.md", RULES),
        ("content/notes/secret.md", "`= bites()`\n"),
    ]);
    refuses(&wiki, &["move", "notes", "memos"], "sourcedive.toml has an error");
    refuses(&wiki, &["rename", "bites", "gnaws"], "sourcedive.toml has an error");
}

#[test]
fn a_rename_keeps_every_other_byte() {
    let page = |name| format!("\u{feff}Cafe\u{301} 🗡 `= {name}()`\r\n\r\n[x](rules.md#def.{name})\r\n");
    let wide = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let wiki = TestWiki::with(&[("content/rules.md", RULES), ("content/e\u{301}.md", &page("bites"))]);
    wiki.write("content/wide.md", wide(page("bites"))).run(&["rename", "bites", "beißt"]).succeeds();
    assert_eq!(wiki.read("content/e\u{301}.md"), page("beißt"));
    assert_eq!(files_under(wiki.root())["content/wide.md"], wide(page("beißt")));
}

#[test]
fn a_rename_that_would_change_a_meaning_is_refused() {
    let wiki = TestWiki::with(&[
        ("content/index.md", "```formula\ndef luck() = 1\n```\n"),
        ("content/fen/rules.md", RULES),
        ("content/fen/toad.md", "`= luck()`, `= let n = 1; n + TEETH`\n"),
        ("content/moor/hare.md", "```formula\ndef bites() = 4\n```\n"),
    ]);
    refuses(&wiki, &["rename", "fen.bites", "TEETH"], "taken by the formula `fen.TEETH`");
    refuses(&wiki, &["rename", "fen.bites", "max"], "taken by a built-in");
    refuses(&wiki, &["rename", "fen.bites", "d6"], "cannot be the name");
    refuses(&wiki, &["rename", "fen.bits", "x"], "did you mean `fen.bites`?");
    refuses(&wiki, &["rename", "bites", "x"], "write `fen.bites` or `moor.bites`");
    refuses(&wiki, &["rename", "fen.TEETH", "n"], "another name would hide this one");
    refuses(&wiki, &["rename", "luck", "bites"], "another name would hide this one");

    wiki.write("content/fen/broken.md", "`= bites( +`\n");
    refuses(&wiki, &["rename", "fen.bites", "gnaws"], "an error may hide a use");
    wiki.run(&["rename", "fen.TEETH", "FANGS"]).succeeds();
}

#[test]
fn one_file_that_cannot_be_edited_keeps_all_as_they_are() {
    let wiki = TestWiki::with(&[("content/rules.md", RULES)]);
    refuses(wiki.write("content/toad.md", b"\xe9 `= bites()`\n"), &["rename", "bites", "gnaws"], "bytes are no text");
}

#[test]
fn a_moved_page_keeps_its_links_in_their_style_and_its_address() {
    let toad = "⟨|---\naliases: [\"/fen/toad.html\"]\n---\n⟩# Warty\n\n## Diet\n\n\
        [a](⟨|../⟩whips.md), [b](⟨.|..⟩/whips.html), [c](/fen/whips.md), [d](#diet), [none](), [[Whips]], \
        ![e](<⟨a wart|../a%20wart⟩.png>), <img src=\"⟨|../⟩a%20wart.png\">, [f](https://example.org/whips.md)\n\n\
        ```include\npage: ⟨|../⟩_part.md\n```\n";
    let whips = "# Whips\n\n[toad.md](⟨toad|beasts/big%20toad⟩.md?x=1#diet \"toad.md\"), [b](⟨toad|beasts/big%20toad⟩), \
        [c](/fen/⟨toad|beasts/big%20toad⟩.html), [d][toad], [[Warty]], [[⟨toad|big toad|toad⟩]], \
        [[⟨fen/toad|fen/beasts/big toad⟩#Diet|food]], `[e](toad.md)`\n\n\
        | a |\n|---|\n| [[⟨toad|big toad\\|toad⟩]] |\n\n[toad]: ⟨toad|beasts/big%20toad⟩.md\n";
    let wiki = edits(
        &["move", "fen/toad.md", "fen/beasts/big toad.md"],
        &[
            ("content/fen/⟨toad|beasts/big toad⟩.md", toad),
            ("content/fen/whips.md", whips),
            ("content/fen/a wart.png", ""),
            ("content/fen/_part.md", "[back](⟨toad|beasts/big%20toad⟩.md)\n"),
            ("content/fen/_menu.md", "- [Toad](⟨toad|beasts/big%20toad⟩.md)\n"),
            ("content/fen/draft.md", "---\ndraft: true\n---\n[t](⟨toad|beasts/big%20toad⟩.md)\n"),
            ("content/_redirects.txt", "/old/ fen/⟨toad|beasts/big toad⟩.md\n/older/ fen/whips.md\n"),
        ],
    );
    assert_has(&wiki.build().read("site/fen/toad.html"), "beasts/big%20toad.html");
}

#[test]
fn a_folder_moves_with_its_files_and_keeps_the_addresses_of_rows_and_of_its_index() {
    let redirects = "/fen/beasts/index.html fen/zoo/index.html\n/fen/beasts/newt.html fen/zoo/newt.md\n\
                     /fen/beasts/toad.html fen/zoo/toad.md\n";
    let wiki = edits(
        &["move", "fen/beasts/", "fen/zoo"],
        &[
            ("sourcedive.toml", "logo = \"fen/⟨beasts|zoo⟩/a.png\"\n[games.fen]\nversions = [\"1\", \"2\"]\n"),
            (
                "content/index.md",
                "[a](fen/⟨beasts|zoo⟩/), [b](fen/⟨beasts|zoo⟩/toad.md), [c](fen@1/⟨beasts|zoo⟩/toad.html)\n",
            ),
            ("content/fen/⟨beasts|zoo⟩/beast.md", "---\neach: b in beasts\n---\n![a](a.png)\n"),
            ("content/fen/⟨beasts|zoo⟩/beasts.csv", BEASTS),
            ("content/fen/⟨beasts|zoo⟩/a.png", ""),
            ("content/fen/⟨beasts|zoo⟩/.hidden", ""),
            ("⟨|content/_redirects.txt⟩", redirects),
        ],
    );
    assert_has(&wiki.build().read("site/fen@1/beasts/newt.html"), "zoo/newt.html");
    refuses(&wiki, &["move", "fen/zoo", "fen@1"], "kept for the addresses of a game's versions");
}

#[test]
fn a_page_that_changes_its_game_keeps_the_meaning_of_every_name() {
    let toad = "⟨|---\naliases: [\"/fen/toad.html\"]\n---\n⟩`= ⟨|fen.⟩bites()`, `= ⟨|fen.⟩beasts[\"Toad\"].hunger`, `= hop()`\n\n\
                ```table\ndata: ⟨|fen.⟩beasts\n```\n\n```formula\ndef hop() = ⟨|fen.⟩TEETH\n```\n";
    edits(
        &["move", "fen/toad.md", "moor/"],
        &[
            ("content/index.md", "`= ⟨fen|moor⟩.hop()`\n"),
            ("content/⟨fen|moor⟩/toad.md", toad),
            ("content/fen/rules.md", &format!("{RULES}\n`= ⟨|moor.⟩hop()`\n")),
            ("content/fen/beasts.csv", BEASTS),
            ("content/moor/hare.md", "`= bites()`, `= ⟨fen.|⟩hop()`\n\n```formula\ndef bites() = 4\n```\n"),
        ],
    )
    .build();
}

#[test]
fn a_path_in_a_component_or_in_its_import_is_rewritten() {
    let page = "import { LinkCard } from '@astrojs/starlight/components';\nimport Note from './⟨a|b⟩/_note.md';\n\
        import wart from './⟨a|b⟩/wart.png';\n\n<LinkCard title=\"The toad of the fen\" href=\"/⟨a|b⟩/toad/\" />\n\n\
        <Link className=\"wide\"\n  to='⟨a|b⟩/toad.md'>It</Link> <img src={require('./⟨a|b⟩/skin.png').default} />\n\n\
        <Image src={wart} alt=\"A wart\" />\n\n<Note />\n\n```js\nload('./a/wart.png')\n```\n";
    edits(
        &["move", "a", "b"],
        &[
            ("sourcedive.toml", "dialect = \"starlight\"\n"),
            ("content/index.mdx", page),
            ("content/⟨a|b⟩/toad.md", "⟨|---\naliases: [\"/a/toad.html\"]\n---\n⟩Toad\n"),
            ("content/⟨a|b⟩/_note.md", "Note\n"),
            ("content/⟨a|b⟩/wart.png", ""),
            ("content/⟨a|b⟩/skin.png", ""),
            ("⟨|content/_redirects.txt⟩", "/a/index.html b/index.html\n"),
        ],
    )
    .build();
}

#[test]
fn a_table_moves_with_its_versions_and_its_name_follows() {
    edits(
        &["move", "fen/beasts.csv", "fen/animals.csv"],
        &[
            ("sourcedive.toml", "[games.fen]\nversions = [\"1\", \"2\"]\n"),
            ("content/fen/⟨beasts|animals⟩.csv", BEASTS),
            ("content/fen/⟨beasts|animals⟩@2.csv", BEASTS),
            ("content/fen/beast.md", "---\neach: b in ⟨beasts|animals⟩\n---\n`= len(⟨beasts|animals⟩)` beasts\n"),
        ],
    );
}

#[test]
fn translations_move_with_their_original() {
    let wiki = edits(
        &["move", "whips.md", "gear/lashes.md"],
        &[
            ("sourcedive.toml", "translations = [\"de\", \"ja\"]\n"),
            ("content/index.md", "[a](⟨whips|gear/lashes⟩.md), [b](⟨whips|gear/lashes⟩.de.md)\n"),
            ("content/_redirects.txt", "/alt/ ⟨whips|gear/lashes⟩.de.md\n"),
            ("content/index.de.md", "[a](⟨whips|gear/lashes⟩.md), [[Peitschen]], [[Whips]]\n"),
            ("content/⟨whips|gear/lashes⟩.md", "---\ntitle: Whips\n⟨|aliases: [\"/whips.html\"]\n⟩---\n"),
            ("content/⟨whips|gear/lashes⟩.de.md", "# Peitschen\n\n[a](⟨|../⟩index.md)\n"),
            ("content/ja/⟨whips|gear/lashes⟩.md", "# 鞭\n\n[a](⟨|../⟩index.md)\n"),
        ],
    );
    assert_has(&wiki.build().read("site/de/whips.html"), "gear/lashes.html");
    refuses(&wiki, &["move", "gear/lashes.de.md", "x.de.md"], "move `gear/lashes.md`, and its translations follow");
}

#[test]
fn the_index_of_a_folder_that_is_left_empty_leads_to_the_one_above() {
    let page = ("content/⟨old/|⟩a.md", "⟨|---\naliases: [\"/old/a.html\"]\n---\n⟩A\n");
    let wiki =
        edits(&["move", "old/a.md", "."], &[page, ("⟨|content/_redirects.txt⟩", "/old/index.html index.html\n")]);
    assert!(!wiki.build().exists("content/old"));
}

#[test]
fn a_page_may_change_only_the_letter_case_of_its_name() {
    let files = [("content/⟨Toad|toad⟩.md", "# Toad\n"), ("content/index.md", "[a](⟨Toad|toad⟩.md), [[Toad]]\n")];
    edits(&["move", "Toad.md", "toad.md"], &files).build();
}

#[test]
fn a_page_in_only_one_language_keeps_its_own_address() {
    let page = ("content/⟨alt|neu⟩.de.md", "⟨|---\naliases: [\"/de/alt.html\"]\n---\n⟩# Nur\n");
    let files = [("sourcedive.toml", "translations = [\"de\"]\n"), ("content/index.md", "Home\n"), page];
    assert_has(&edits(&["move", "alt.de.md", "neu.de.md"], &files).build().read("site/de/alt.html"), "neu.html");
}

#[test]
fn a_draft_gets_no_alias_and_a_dead_link_keeps_naming_its_place() {
    edits(
        &["move", "plan.md", "later/plan.md"],
        &[
            ("content/index.md", "Home\n"),
            ("content/_menu.md", "- [Plan](⟨|later/⟩plan.md)\n"),
            ("content/⟨|later/⟩plan.md", "---\ndraft: true\n---\n[a](⟨|../⟩soon.md), [b](⟨|../⟩../../README.md)\n"),
        ],
    );
}

#[test]
fn a_move_that_would_lose_or_publish_something_is_refused() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "exclude = [\"notes/secret.md\", \"private/\"]\n"),
        ("content/index.md", "---\naliases: [/home.html]\n---\n`= \"art/a.png\" as image`\n"),
        ("content/art/a.png", ""),
        ("content/notes/open.md", "Open\n"),
        ("content/notes/secret.md", "Secret\n"),
        ("content/zoo/beasts.csv", BEASTS),
        ("content/zoo/beast.md", "---\neach: b in beasts\n---\n"),
        ("content/zoo/newt.md", "---\ndraft: true\n---\n"),
    ]);
    for (from, to, reason) in [
        ("notes/open.md", "index.md", "exists already"),
        ("notes/open.md", "Index.md", "exists already"),
        ("notes/open.md", "zoo/newt.md", "exists already"),
        ("notes/open.md", "home.md", "both written to `home.html`"),
        ("notes/open.md", "zoo/toad.md", "would lose `zoo/toad.html`"),
        ("notes/open.md", "../open.md", "outside the folder of pages"),
        ("notes/open.md", ".open.md", "would not read"),
        ("notes/open.md", "zoo", "not the same kind of file"),
        ("notes/open.md", "private/open.md", "`exclude` in sourcedive.toml names only one"),
        ("notes/opn.md", "a.md", "did you mean `notes/open.md`?"),
        ("notes/secret.md", "a.md", "is no page, and no file that a page may use"),
        ("content/notes/open.md", "a.md", "write `notes/open.md`"),
        ("notes", "memos", "names only one of `notes/secret.md` and `memos/secret.md`"),
        ("notes", "notes/old", "into itself"),
        ("zoo/newt.md", "newt.md", "would publish `zoo/newt.html`"),
        ("art/a.png", "art/b.png", "dead image"),
    ] {
        refuses(&wiki, &["move", from, to], reason);
    }
}
