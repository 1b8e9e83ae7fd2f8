//! The language server. `‸` marks the cursor.

mod editor;

use serde_json::{Value, json};

use self::editor::Editor;
use crate::support::{TestWiki, assert_has};

const RULES: &str = "# Rules\n\n## The bite\n\n```formula\n/// Whether it *bites*.\n/// source: fen src/toad.c:3-9\n\
    def bites(hunger: 1..4 = 1) = chance(ratio(hunger, 4))\n\
    def appetite(beast: beasts) = beasts[beast].hunger\ndef TEETH = 3\n```\n";
const SETTINGS: &str =
    "translations = [\"de\"]\n[sources.fen]\nrepository = \"https://example.org/fen\"\ncommit = \"0123abc\"\n";
const NEW: &str = "fen/new page.md";

fn editor() -> Editor {
    Editor::new(TestWiki::with(&[
        ("sourcedive.toml", SETTINGS),
        (
            "content/index.md",
            "\u{feff}# Home\r\n\r\nCafe\u{301} 🗡 `= fen.bites(2)`, [[Rules]], `= fen.appetite(\"Newt\")`\r\n",
        ),
        ("content/fen/rules.md", RULES),
        ("content/fen/rules.de.md", "# Regeln\n\n```formula\nshow: bites\n```\n"),
        ("content/fen/beasts.csv", "name,hunger\nToad,1\nNewt,2\n"),
        ("content/fen/gear.csv", "name,price\nWhip,5\n"),
        ("content/fen/beast.md", "---\neach: b in beasts\n---\n"),
        ("content/fen/_part.md", "Text\n"),
    ]))
}

fn hover(editor: &mut Editor, path: &str, marked: &str) -> String {
    // Hints wait for the values, which a hover does only for a moment.
    editor.ask("inlayHint", path, marked).unwrap();
    editor.ask("hover", path, marked).unwrap()["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn unsaved_text_gets_the_diagnostics_that_check_gives_once_it_is_saved() {
    let mut editor = editor();
    let text =
        "# New\n\n`= bits()`, `= 1 / 0`, [a](rules.md#bite), [[Nowhere]]\n\n```formula\ndef f(x: 3..1) = x\n```\n";
    let shown = editor.diagnose(NEW, text, 5);
    let checked = editor.wiki.write(&format!("content/{NEW}"), text).run(&["check", "--format", "json"]).fails();
    let checked: Value = serde_json::from_str(&checked.stdout).unwrap();
    let of_check =
        checked["diagnostics"].as_array().unwrap().iter().filter(|it| it["path"] == format!("content/{NEW}"));
    let of_check = of_check.map(|it| json!([it["line"], it["column"], it["message"]]));
    let of_editor = shown.iter().map(|it| {
        let [line, column] = ["line", "character"].map(|key| it["range"]["start"][key].as_u64().unwrap() + 1);
        json!([line, column, it["message"].as_str().unwrap().lines().next()])
    });
    assert_eq!(Vec::from_iter(of_editor), Vec::from_iter(of_check));
    editor.diagnose(NEW, "# New\n", 0);
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn an_edit_shows_what_it_breaks_in_other_files_until_it_is_given_up() {
    let mut editor = editor();
    editor.write("fen/rules.md", &RULES.replace("def bites", "def nips"));
    let broken = editor.wait_for("index.md", 1);
    assert_eq!(editor.covered("index.md", &broken[0]["range"]), "bites");
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("fen/rules.md") } }));
    editor.wait_for("index.md", 0);

    editor.wiki.write("content/fen/beasts.csv", "name,hunger\nToad,1\n");
    let change = json!({ "uri": editor.uri("fen/beasts.csv"), "type": 2 });
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [change] }));
    assert_has(editor.wait_for("index.md", 1)[0]["message"].as_str().unwrap(), "Newt");
}

#[test]
fn a_suggestion_is_a_fix_at_the_right_columns() {
    let mut editor = editor();
    for (text, wrong, right) in [
        ("`= bits()`", "bits", "bites"),
        ("`= bites(hungr = 2)`", "hungr", "hunger"),
        ("`= beasts[\"Taod\"].hunger`", "Taod", "Toad"),
        ("`= beasts[\"Toad\"].hungry`", "hungry", "hunger"),
        ("`= bites() as precent`", "precent", "percent"),
        ("[rulse.md](rulse.md#the-bite)", "rulse.md", "rules.md"),
        ("[[Rulse|Rulse]]", "Rulse", "Rules"),
        ("[a](rules.md#the-bit)", "#the-bit", "#the-bite"),
    ] {
        let text = format!("# New\r\n\r\né e\u{301} 🗡 {text}");
        editor.diagnose(NEW, &text, 1);
        let actions = editor.ask("codeAction", NEW, &format!("{text}‸")).unwrap();
        let edit = &actions[0]["edit"]["changes"][editor.uri(NEW)][0];
        assert_eq!((&*editor.covered(NEW, &edit["range"]), &edit["newText"]), (wrong, &json!(right)), "{text}");
    }
}

#[test]
fn a_hover_has_the_value_and_the_formula_while_the_page_has_errors() {
    let mut editor = editor();
    let shown = hover(&mut editor, NEW, "`= oops(`, é 🗡 `= bi‸tes(2)`\n");
    for part in [
        "= 50%",
        "def bites(hunger: 1..4 = 1)",
        r"Whether it \*bites\*.",
        "fen src/toad.c:3–9](<https://example.org/fen/",
    ] {
        assert_has(&shown, part);
    }
    assert_has(&hover(&mut editor, NEW, "`= bi‸tes(2 +`\n"), "def bites");
    assert_has(&hover(&mut editor, NEW, "`= TEE‸TH`\n"), "def TEETH = 3");
    assert_has(&hover(&mut editor, NEW, "`= appetite(\"Ne‸wt\")`\n"), "hunger: 2");
    assert_has(&hover(&mut editor, NEW, "---\ndraft: true\n---\n`= 1 +‸ TEETH`\n"), "= 4");
    assert_eq!(hover(&mut editor, "fen/beast.md", "---\neach: b in beasts\n---\n`= 1 +‸ b.hunger`\n"), "= 3 for Newt");
    assert_eq!(hover(&mut editor, NEW, "It bi‸tes(2), `bites(2)`\n"), "");
}

#[test]
fn each_inline_value_is_a_hint() {
    let text = "🗡 `= 2d6` `= oops`\n\n:::for n in 1..4\n`= n * TEETH`\n:::\n‸";
    let hints = editor().ask("inlayHint", NEW, text).unwrap();
    let hints = hints
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["position"]["line"], it["position"]["character"], it["label"]]));
    assert_eq!(Value::from_iter(hints), json!([[0, 10, "2–12"], [3, 13, "3, 6, 9, …"]]));
}

#[test]
fn a_name_or_a_link_leads_to_its_definition() {
    let mut editor = editor();
    for (marked, expected) in [
        ("`= bi‸tes()`", &["fen/rules.md:8 bites"][..]),
        ("```formula\nshow: TEE‸TH\n```", &["fen/rules.md:10 TEETH"]),
        ("```character\nname: hero\ninput: n = 1..TEE‸TH\ny: n\n```", &["fen/rules.md:10 TEETH"]),
        ("`= len(bea‸sts)`", &["fen/beasts.csv:1 name,hunger"]),
        ("```table\ndata: ge‸ar\n```", &["fen/gear.csv:1 name,price"]),
        ("`= beasts[\"Ne‸wt\"].hunger`", &["fen/beasts.csv:3 Newt,2"]),
        ("[[Ru‸les#The bite]]", &["fen/rules.md:3 "]),
        ("[a‸](#jaw)\n\n## Teeth {: #jaw .wide }", &["fen/new page.md:3 "]),
        ("[[Re‸geln]]", &["fen/rules.md:1 "]),
        ("[[To‸ad]]", &["fen/beasts.csv:2 Toad,1", "fen/beast.md:1 "]),
        ("[a‸](rules.md#def.bites)", &["fen/rules.md:8 bites"]),
        ("```include\npage: _pa‸rt.md\n```", &["fen/_part.md:1 "]),
        ("`= let beasts = 1; bea‸sts`", &[]),
    ] {
        assert_eq!(editor.locations("definition", NEW, marked), expected, "{marked}");
    }
}

#[test]
fn references_are_found_in_every_file() {
    let mut editor = editor();
    for (marked, expected) in [
        (
            "`= bi‸tes()` [a](rules.md#def.bites)",
            &[
                "fen/new page.md:1 bites",
                "fen/new page.md:1 [a](rules.md#def.bites)",
                "fen/rules.de.md:4 bites",
                "fen/rules.md:8 bites",
                "index.md:3 bites",
            ][..],
        ),
        ("`= len(ge‸ar)`", &["fen/gear.csv:1 name,price", "fen/new page.md:1 gear"]),
        (
            "`= beasts[\"Ne‸wt\"]` [[Newt]] [[Toad]]",
            &[
                "fen/beasts.csv:3 Newt,2",
                "fen/new page.md:1 \"Newt\"",
                "fen/new page.md:1 [[Newt]]",
                "index.md:3 \"Newt\"",
            ],
        ),
        ("[[Re‸geln]]", &["fen/new page.md:1 [[Regeln]]", "fen/rules.md:1 ", "index.md:3 [[Rules]]"]),
    ] {
        assert_eq!(editor.locations("references", NEW, marked), expected, "{marked}");
    }
}

#[test]
fn completion_offers_what_fits_at_the_cursor() {
    let mut editor = editor();
    for (marked, typed, offered, absent) in [
        ("é 🗡 `= bi‸", "bi", "bites", "title"),
        ("`= 2 * TE‸`", "TE", "TEETH", "title"),
        ("`= fen.‸`", "", "appetite", "max"),
        ("`= bites(‸)`", "", "hunger = ", "beast = "),
        ("`= beasts[\"T‸\"]`", "T", "Toad", "Whip"),
        ("`= appetite(‸`", "", "\"Newt\"", "\"Whip\""),
        ("`= appetite(beast = \"‸`", "", "Newt", "Whip"),
        ("`= gear[\"Whip\"].p‸`", "p", "price", "hunger"),
        (":::for g in gear\n`= g.‸`\n:::", "", "price", "hunger"),
        ("`= 1 as p‸`", "p", "percent", "bites"),
        ("```formula\ndef a(early) = 1\ndef b(armor: 1..3, wet) = let hp = 1; ‸", "", "wet", "early"),
        ("> ```chart\n> ti‸\n> ```", "ti", "title", "input"),
        ("```character\n‸\n```", "", "input", "heat"),
        ("```table\nx \"Level\": level = 1..3\ny: le‸\n```", "le", "level", "title"),
        ("```table\ndata: gear\nsort: ‸\n```", "", "price", "hunger"),
        ("```include\npage: ‸\n```", "", "_part.md", "gear.csv"),
        ("See [[Ru‸", "Ru", "Rules", "Regeln"),
        ("See [[Rules#‸]]", "", "the-bite", "Rules"),
        ("See [a](../‸)", "../", "../index.md", "_part.md"),
        ("See [a](rules.md#def.‸)", "def.", "def.bites", "bites"),
    ] {
        let found = editor.ask("completion", NEW, marked).unwrap();
        let item = |label: &str| found["items"].as_array().into_iter().flatten().find(|item| item["label"] == label);
        let range = &item(offered).unwrap_or_else(|| panic!("{marked} lacks {offered}: {found}"))["textEdit"]["range"];
        assert_eq!((&*editor.covered(NEW, range), item(absent)), (typed, None), "{marked}");
    }
    for prose in
        ["It bi‸", "`bi‸`", "`= 1` bi‸", "```lua\nbi‸\n```", "```formula\n// bi‸\n```", "```table\ntitle: bi‸\n```"]
    {
        assert_eq!(editor.ask("completion", NEW, prose), Ok(Value::Null), "{prose}");
    }
    assert_has(&editor.ask("completion", "index.de.md", "[[‸").unwrap().to_string(), "Regeln");
}

#[test]
fn a_rename_edits_saved_and_unsaved_files_and_writes_none() {
    let mut editor = editor();
    let renamed = editor.ask("rename", NEW, "🗡 `= bi‸tes()` bites\n").unwrap();
    let mut edits = Vec::new();
    for (uri, of_file) in renamed["changes"].as_object().unwrap() {
        let path = editor.path(&json!(uri));
        let show = |edit: &Value| {
            format!("{path} {} {}", editor.covered(&path, &edit["range"]), edit["newText"].as_str().unwrap())
        };
        edits.extend(of_file.as_array().unwrap().iter().map(show));
    }
    edits.sort();
    assert_eq!(edits, [NEW, "fen/rules.de.md", "fen/rules.md", "index.md"].map(|path| format!("{path} bites gnaws")));
    assert_eq!(editor.wiki.read("content/fen/rules.md"), RULES);

    let taken = editor.ask("rename", NEW, "`= bi‸tes()`\n\n```formula\ndef gnaws() = 1\n```\n");
    assert_has(&taken.unwrap_err(), "is taken");
    assert_has(&editor.ask("prepareRename", NEW, "It bi‸tes").unwrap_err(), "only a formula");
}

#[test]
fn a_request_at_any_place_gets_an_answer() {
    let mut editor = editor();
    let text = "---\neach: é in\n---\n`= \"e\u{301}\\` [[#🗡|\r```table\n y \"{\": beasts[(\"a\")].\n```\n[](#";
    for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
        for method in ["hover", "completion", "definition"] {
            editor.ask(method, NEW, &[&text[..at], "‸", &text[at..]].concat()).unwrap();
        }
    }
    let far = json!({ "textDocument": { "uri": editor.uri(NEW) }, "position": { "line": 99, "character": 99 } });
    assert_eq!(editor.request("textDocument/hover", far), Ok(Value::Null));
    assert_eq!(editor.ask("hover", "../notes.md", "`= bi‸tes()`"), Ok(Value::Null));
    assert_has(&editor.request("textDocument/unheardOf", json!({})).unwrap_err(), "no method");
}

#[test]
fn the_manual_has_the_settings_that_neovim_is_tested_with() {
    let read = |path| std::fs::read_to_string(crate::support::project_root().join(path)).unwrap();
    assert_has(&read("docs/reference/editors.md"), &read("editors/neovim/sourcedive.lua"));
}

#[test]
fn a_character_is_known_in_its_calculators() {
    let mut editor = editor();
    let sheet = "```character\nname: hero\ninput \"Level\": level = 1..9\ninput: luck = 1..3\n```\n";
    editor.write("fen/sheet.md", &sheet.replace('\n', "\r\n"));
    let calculator = |character: &str, y: &str| format!("```calculator\ncharacter: {character}\ny: {y}\n```\n");
    let in_line = calculator("hero", "he‸ro.level");
    assert_has(&hover(&mut editor, NEW, &in_line), "input: luck = 1..3");
    assert_eq!(editor.locations("definition", NEW, &in_line), ["fen/sheet.md:2 hero"]);
    let renamed = &editor.ask("rename", NEW, &in_line).unwrap()["changes"];
    let texts =
        |path| Value::from_iter(renamed[editor.uri(path)].as_array().unwrap().iter().map(|it| it["newText"].clone()));
    assert_eq!(
        [texts(NEW), texts("fen/sheet.md")],
        [json!(["gnaws", "gnaws"]), json!(["gnaws", "\r\nremember: hero"])]
    );
    for (marked, labels) in
        [(calculator("hero", "hero.‸"), json!(["level", "luck"])), (calculator("‸", "1"), json!(["hero"]))]
    {
        let found = editor.ask("completion", NEW, &marked).unwrap();
        assert_eq!(Value::from_iter(found["items"].as_array().unwrap().iter().map(|it| it["label"].clone())), labels);
    }
}

#[test]
fn a_hover_names_each_version_and_shows_the_row_of_the_default() {
    let mut editor = editor();
    editor.wiki.write("sourcedive.toml", format!("{SETTINGS}[games.fen]\nversions = [\"1\", \"2\"]\n"));
    editor.wiki.write("content/fen/gear@2.csv", "name,price\nWhip,7\n");
    let shown = hover(&mut editor, NEW, "`= gear[\"Wh‸ip\"].price`");
    ["= 7 in version 2", "= 5 in version 1", "price: 7"].into_iter().for_each(|part| assert_has(&shown, part));
}

#[test]
fn settings_that_keep_the_pages_from_being_read_say_so_until_they_are_mended() {
    for (settings, told) in [("content = 'docs'\ntitle =", "invalid TOML"), ("content = 'doc'", "no `doc` folder")] {
        let wiki = TestWiki::with(&[("sourcedive.toml", settings), ("docs/a.md", "")]);
        wiki.run(&["check"]).fails().stderr_has(told);
        let (mut editor, path) = (Editor::new(wiki), "../sourcedive.toml");
        editor.write("../docs/a.md", "`= oops`");
        assert_has(editor.wait_for(path, 1)[0]["message"].as_str().unwrap(), told);
        editor.wiki.write("sourcedive.toml", "content = 'docs'");
        editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri(path) } }));
        editor.wait_for(path, 0);
        editor.wait_for("../docs/a.md", 1);
    }
}

#[test]
fn an_address_may_leave_brackets_and_accents_bare() {
    assert_eq!(hover(&mut editor(), "fen/[alt] épée.md", "`= 1 +‸ TEETH`"), "= 4");
}
