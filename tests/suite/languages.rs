//! Translations: their addresses, links, menus and lists, and what they inherit.

use crate::rows::shown;
use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

const GERMAN: &str = "translations = [\"de\"]\n";

fn wiki(config: &str, files: &[(&str, &str)]) -> TestWiki {
    let wiki = TestWiki::with(&[("sourcedive.toml", config)]);
    files.iter().for_each(|(path, text)| _ = wiki.write(&format!("content/{path}"), text));
    wiki
}

/// The addresses of the links in a page's own text.
fn links(wiki: &TestWiki, page: &str) -> Vec<String> {
    let html = wiki.read(&format!("site/{page}"));
    let body = html.split("class=\"page-body\"").nth(1).unwrap().split("</div>").next().unwrap();
    body.split("href=\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).collect()
}

fn menu(wiki: &TestWiki, page: &str) -> String {
    wiki.read(&format!("site/{page}")).split("class=\"site-nav\"").nth(1).unwrap().to_owned()
}

fn leads_to(wiki: &TestWiki, redirect: &str, target: &str) {
    assert_has(&wiki.read(&format!("site/{redirect}")), &format!("href=\"{target}\""));
}

fn all_under(wiki: &TestWiki, folder: &str) -> String {
    files_under(&wiki.path(folder)).into_values().map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect()
}

#[test]
fn a_translation_is_published_in_each_version_with_the_same_numbers() {
    let wiki = wiki(
        "translations = [\"de\", \"pt-BR\"]\n[games.moss]\nversions = [\"1\", \"2\"]",
        &[
            ("moss/wolf.md", "Bites for `= bite()`.\n\n```formula\ndef bite() = since(\"2\") ? 20 : 10\n```"),
            ("moss/wolf.de.md", "Beißt für `= bite()`."),
            ("moss/wolf.pt_br.md", "Morde por `= bite()`."),
            ("moss/wolf.fr.md", "Un loup."),
        ],
    );
    wiki.build();
    assert_has(&shown(&wiki, "de/moss/wolf.html"), "Beißt für 20.");
    assert_has(&shown(&wiki, "de/moss@1/wolf.html"), "Beißt für 10.");
    assert_has(&shown(&wiki, "pt-BR/moss@1/wolf.html"), "Morde por 10.");
    assert_has(&shown(&wiki, "moss/wolf.fr.html"), "Un loup.");
    assert_has(&wiki.read("site/de/moss/wolf.html"), "lang=\"de\"");
    assert_has(&wiki.read("site/de/moss/wolf.html"), "../../de/moss%401/wolf.html");
    leads_to(&wiki, "de/moss@2/wolf.html", "../../de/moss/wolf.html");
}

#[test]
fn links_stay_in_the_language_and_fall_back_to_the_original() {
    let text =
        "[a](gods.md) [[Gods]] [[Götter]] [b](rats.md) [c](gods.md#wrath) [d](gods.de.md) [e](/special/formulas.html)";
    let wiki = wiki(
        GERMAN,
        &[
            ("index.md", text),
            ("index.de.md", text),
            ("gods.md", "# Gods\n\n## Wrath"),
            ("gods.de.md", "# Götter"),
            ("rats.md", "# Rats"),
        ],
    );
    wiki.run(&["build", "--strict"]).succeeds();
    let english = ["gods.html", "gods.html", "gods.html", "rats.html", "gods.html#wrath", "de/gods.html"];
    assert_eq!(links(&wiki, "index.html"), [&english[..], &["special/formulas.html"]].concat());
    let german = ["gods.html", "gods.html", "gods.html", "../rats.html", "../gods.html#wrath", "gods.html"];
    assert_eq!(links(&wiki, "de/index.html"), [&german[..], &["special/formulas.html"]].concat());
}

#[test]
fn a_title_that_two_languages_share_means_the_readers_own() {
    let pages = [("present.md", "# Gift"), ("poison.md", "# Poison"), ("poison.de.md", "# Gift")];
    let wiki = wiki(GERMAN, &[&pages[..], &[("index.md", "[[Gift]]"), ("index.de.md", "[[Gift]]")]].concat());
    wiki.run(&["build", "--strict"]).succeeds();
    assert_eq!(links(&wiki, "index.html")[0], "present.html");
    assert_eq!(links(&wiki, "de/index.html")[0], "poison.html");
}

#[test]
fn the_menu_the_lists_and_search_have_each_page_once_in_the_readers_language() {
    let wiki = wiki(
        GERMAN,
        &[
            ("_menu.md", "- Faith\n  - [All gods](moss/gods.md)\n- [Vermin](moss/rats.md)"),
            ("moss/gods.md", "---\ncategories: [Lore]\n---\n# Gods\n\nHeavenly."),
            ("moss/gods.de.md", "# Götter\n\nHimmlisch."),
            ("moss/rats.md", "---\ncategories: [Lore]\n---\n# Rats\n\nThey fear the [[Gods]]."),
        ],
    );
    wiki.build();
    let german = menu(&wiki, "de/moss/gods.html");
    assert_has(&german, "de/moss/gods.html\" aria-current=\"page\">Götter");
    assert_has(&german, "../../moss/rats.html\">Vermin");
    assert_lacks(&german, "All gods");
    assert_lacks(&menu(&wiki, "moss/gods.html"), "Götter");
    assert_has(&shown(&wiki, "de/moss/gods.html"), "Rats");
    for list in ["de/moss/index.html", "de/special/categories/lore.html"] {
        assert!(shown(&wiki, list).contains("Götter") && shown(&wiki, list).contains("Rats"));
        assert_lacks(&shown(&wiki, list), "Gods");
    }
    let [english, german] = ["site/special/search", "site/de/special/search"].map(|folder| all_under(&wiki, folder));
    assert!(english.contains("Heavenly") && english.contains("fear") && !english.contains("Himmlisch"));
    assert!(german.contains("Himmlisch") && german.contains("fear") && !german.contains("Heavenly"));

    wiki.write("content/_menu.de.md", "- Glaube\n  - [Alle Götter](moss/gods.md)\n- [Ungeziefer](moss/rats.md)")
        .build();
    ["Glaube", "Alle Götter", "Ungeziefer"].iter().for_each(|it| assert_has(&menu(&wiki, "de/moss/gods.html"), it));
}

#[test]
fn rows_keep_the_names_of_the_original_and_a_part_is_included_in_the_language() {
    let include = "\n\n```include\npage: _note.md\n```";
    let wiki = wiki(
        GERMAN,
        &[
            ("beasts.csv", "id,name,german\n1,Marsh Toad,Kröte\n2,Newt,\n"),
            ("beast.md", &format!("---\neach: b in beasts\nslug: \"{{b.name}}\"\n---\n`= b.id`{include}")),
            (
                "beast.de.md",
                &format!("---\neach: t in beasts if t.german != \"\"\ntitle: \"{{t.german}}\"\n---\n{include}"),
            ),
            ("_note.md", "Beware."),
            ("_note.de.md", "Vorsicht."),
        ],
    );
    wiki.build();
    assert!(["Kröte", "Vorsicht."].iter().all(|text| shown(&wiki, "de/marsh-toad.html").contains(text)));
    assert_has(&shown(&wiki, "marsh-toad.html"), "Beware.");
    assert!(wiki.exists("site/newt.html") && !wiki.exists("site/de/newt.html"));
}

#[test]
fn a_translation_is_as_private_as_its_original() {
    let wiki = wiki(
        "translations = [\"de\"]\nbase_url = \"https://example.org\"",
        &[
            ("Plan.md", "---\ndraft: true\n---\n"),
            ("next/README.md", "---\ndraft: true\n---\n"),
            ("next/index.de.md", "Geheimplan"),
            ("plan.de.md", "Geheimplan"),
            ("vault.md", "---\nunlisted: true\n---\n"),
            ("vault.de.md", "# Tresor"),
            ("end.md", "---\nspoiler: true\n---\n"),
            ("end.de.md", "# Ende\n\nSchurke."),
        ],
    );
    wiki.build();
    assert_lacks(&all_under(&wiki, "site"), "Geheimplan");
    assert_lacks(&(all_under(&wiki, "site/de/special") + &wiki.read("site/de/index.html")), "Tresor");
    assert_lacks(&wiki.read("site/sitemap.xml"), "vault");
    assert_has(&wiki.read("site/de/end.html"), "class=\"spoiler\"");
    assert_eq!(wiki.read("site/de/end.html").matches("Schurke").count(), 1);

    wiki.write("sourcedive.toml", "translations = [\"de\"]\nexclude = [\"end.md\"]");
    assert_lacks(&all_under(wiki.build(), "site"), "Schurke");
}

#[test]
fn a_translation_may_be_more_private_than_its_original() {
    let wiki = wiki(
        GERMAN,
        &[
            ("index.de.md", "Start"),
            ("index.md", "Home"),
            ("_menu.md", "- Pests\n  - [Rat](rat.md)"),
            ("rat.md", "# Rat"),
            ("rat.de.md", "---\nunlisted: true\n---\n# Nager"),
            ("beasts.csv", "name\nNewt\nToad\n"),
            ("beast.md", "---\neach: b in beasts\n---\n"),
            ("beast.de.md", "Tier"),
            ("newt.de.md", "---\ndraft: true\n---\n"),
        ],
    );
    wiki.build();
    assert_has(&shown(&wiki, "de/rat.html"), "Nager");
    ["Pests", "../rat.html\">Rat"].iter().for_each(|part| assert_has(&menu(&wiki, "de/index.html"), part));
    assert_lacks(&wiki.read("site/de/special/translated.js"), "rat.html");
    assert_lacks(&(wiki.read("site/de/index.html") + &all_under(&wiki, "site/de/special")), "Nager");
    assert_lacks(&wiki.read("site/rat.html"), "de/rat.html");
    assert!(wiki.exists("site/de/toad.html") && !wiki.exists("site/de/newt.html"));
}

#[test]
fn a_link_from_an_untranslated_page_may_lead_to_what_a_translation_shows() {
    let wiki = TestWiki::with(&[
        ("sourcedive.toml", "translations = [\"de\"]"),
        ("content/a.md", "```formula\ndef bite = 1\ndef claw = 2\n```\n```character\nname: hero\ninput: n = 1..9\n```"),
        ("content/a.de.md", "```formula\nshow: bite\n```\n```character\nshow: hero\n```"),
    ]);
    wiki.build();
    let list = wiki.read("site/de/special/translated.js");
    ["def.bite", "def.hero"].iter().for_each(|anchor| assert_has(&list, anchor));
    assert_lacks(&list, "def.claw");
}

#[test]
fn a_written_translation_of_a_row_must_be_as_private_as_the_rows_page() {
    for key in ["unlisted", "spoiler"] {
        let rows = format!("---\neach: b in beasts\n{key}: true\n---\n");
        let wiki = wiki(GERMAN, &[("beasts.csv", "name\nNewt\n"), ("beast.md", &rows), ("newt.de.md", "# Molch")]);
        wiki.run(&["check"]).fails().stderr_has("newt.de.md:1:1").stderr_has(&format!("`{key}: true`"));
        wiki.write("content/newt.de.md", format!("---\n{key}: true\n---\n")).run(&["check"]).succeeds();
    }
}

#[test]
fn a_word_list_translates_the_title_of_the_site() {
    let wiki = wiki("title = \"Moss\"\ntranslations = [\"de\", \"ja\"]", &[]);
    ["a.md", "a.de.md", "a.ja.md"].iter().for_each(|file| _ = wiki.write(&format!("content/{file}"), "# A"));
    wiki.write("templates/languages/de.toml", "site.title = \"Moos\"").build();
    for (folder, title) in [("", "Moss"), ("de/", "Moos"), ("ja/", "Moss")] {
        assert_has(&wiki.read(&format!("site/{folder}a.html")), &format!("<title>A · {title}</title>"));
        assert_has(&wiki.read(&format!("site/{folder}index.html")), &format!("<title>{title}</title>"));
    }
}

#[test]
fn a_page_without_an_original_is_only_in_its_own_language() {
    let wiki = wiki(
        "translations = [\"de\"]\n[games.moss]\nversions = [\"1\", \"2\"]",
        &[
            ("index.md", "Welcome."),
            ("index.de.md", "[a](moss/law/terms.md) [[Impressum]] [[Molch]]"),
            ("moss/law/terms.de.md", "# Impressum"),
            ("beasts.csv", "name\nNewt\n"),
            ("beast.md", "---\neach: b in beasts\n---\n"),
            ("newt.de.md", "# Molch"),
        ],
    );
    let said = wiki.run(&["build", "--strict"]).succeeds().stderr;
    assert_has(&said, "the original has no `moss/law/terms.md`, so this page is only in `de`");
    assert_lacks(&said, "newt");
    assert_eq!(links(&wiki, "de/index.html"), ["moss/law/terms.html", "moss/law/terms.html", "newt.html"]);
    assert_has(&menu(&wiki, "de/moss@1/law/terms.html"), "Impressum");
    assert_has(&wiki.read("site/newt.html"), "hreflang=\"de\"");
    assert_lacks(&(wiki.read("site/index.html") + &all_under(&wiki, "site/special")), "Impressum");
    wiki.write("content/index.md", "[a](moss/law/terms.md)").run(&["check"]).fails().stderr_has("dead link");
}

#[test]
fn a_translation_defines_nothing_and_check_says_when_it_falls_behind() {
    let original = "`= bite()` `= claw()`\n\n```formula\ndef bite() = 1\ndef claw() = 2\n```";
    let wiki = wiki(GERMAN, &[("wolf.md", original), ("wolf.de.md", original)]);
    wiki.run(&["check"]).fails().stderr_has("wolf.de.md:4:5").stderr_has("write `show: claw`");
    wiki.write("content/wolf.de.md", "`= bite()`");
    wiki.run(&["check", "--strict"]).succeeds().stderr_has("same formulas as `content/wolf.md`: it lacks `claw`");
    wiki.write("content/wolf.de.md", "`= claw()` `= bite()`");
    assert_lacks(&wiki.run(&["check"]).succeeds().stderr, "same formulas");
}

#[test]
fn each_language_may_have_a_folder_in_place_of_a_suffix() {
    let wiki = wiki(
        GERMAN,
        &[
            ("en/index.md", "`= moss.arms[\"Club\"].price`"),
            ("en/moss/arms.csv", "name,price\nClub,5\n"),
            ("en/moss/wolf.md", "# Wolf"),
            ("en/moss/rat.md", "# Rat"),
            ("de/moss/wolf.md", "`= arms[\"Club\"].price` Gold. [a](rat.md) [b](../../map.txt)"),
            ("map.txt", ""),
        ],
    );
    wiki.build();
    assert_has(&shown(&wiki, "de/moss/wolf.html"), "5 Gold.");
    assert_eq!(links(&wiki, "de/moss/wolf.html"), ["../../moss/rat.html", "../../map.txt"]);
    assert!(!wiki.exists("site/en"));
    leads_to(&wiki, "de/index.html", "../index.html");
}

#[test]
fn an_alias_leads_to_its_anchor_in_every_version_and_language() {
    let wiki = wiki(
        "translations = [\"de\"]\n[games.moss]\nversions = [\"1\", \"2\"]",
        &[
            ("index.md", "[a](/moss/old) [b](/moss@2/wolf.html) [c](/moss@1/hound)"),
            ("moss/wolf.md", "---\naliases: [\"/moss/old#drops\", /moss/hound, /moss/pup]\n---\n## Drops"),
            ("moss/wolf.de.md", "---\naliases: [/de/moss/hund]\n---\n## Beute {#drops}"),
            ("moss/cubs.csv", "name\nPup\n"),
            ("moss/cubs@2.csv", "name\nCub\n"),
        ],
    );
    wiki.build();
    assert_eq!(links(&wiki, "index.html"), ["moss/wolf.html#drops", "moss/wolf.html", "moss%401/wolf.html"]);
    leads_to(&wiki, "moss/old.html", "../moss/wolf.html#drops");
    leads_to(&wiki, "moss@1/old.html", "../moss%401/wolf.html#drops");
    leads_to(&wiki, "moss@2/hound.html", "../moss/wolf.html");
    leads_to(&wiki, "moss@2/index.html", "../moss/index.html");
    leads_to(&wiki, "de/moss@1/hund.html", "../../de/moss%401/wolf.html");
    leads_to(&wiki, "de/moss@1/hound.html", "../../de/moss%401/wolf.html");

    // A page of one version keeps its place.
    wiki.write("content/moss/cub.md", "---\neach: cub in cubs\n---\nYoung.").build();
    assert_has(&shown(&wiki, "moss@1/pup.html"), "Young.");
    wiki.replace("content/moss/wolf.md", "#drops", "#drop");
    wiki.run(&["check"]).fails().stderr_has("dead alias: this page has no anchor `#drop`").stderr_has("`#drops`?");
}

#[test]
fn a_translation_may_keep_the_front_matter_that_it_was_copied_with() {
    let (page, rows) = ("---\naliases: [/hound]\n---\n", "---\neach: b in beasts\naliases: [\"/old/{b.name}\"]\n---\n");
    let files = [("wolf.md", page), ("wolf.de.md", page), ("beast.md", rows), ("beast.de.md", rows)];
    let wiki = wiki(GERMAN, &files);
    wiki.write("content/beasts.csv", "name\nnewt\n").build();
    leads_to(&wiki, "hound.html", "wolf.html");
    leads_to(&wiki, "de/hound.html", "../de/wolf.html");
    leads_to(&wiki, "de/old/newt.html", "../../de/newt.html");
}

#[test]
fn a_translation_may_write_an_index_that_the_original_generates() {
    let wiki =
        wiki(GERMAN, &[("index.de.md", "Willkommen."), ("moss/rat.md", "# Rat"), ("moss/index.de.md", "# Moos")]);
    wiki.build();
    assert_has(&shown(&wiki, "de/index.html"), "Willkommen.");
    ["Moos", "Rat"].iter().for_each(|text| assert_has(&shown(&wiki, "de/moss/index.html"), text));
    assert_lacks(&wiki.read("site/moss/index.html"), "Moos");
}

#[test]
fn a_mistake_in_the_list_of_languages_has_its_place() {
    for (list, message) in [("\"en\"", "own `language`"), ("\"de\", \"DE\"", "twice"), ("\"German\"", "language tags")]
    {
        let wiki = wiki(&format!("translations = [{list}]"), &[("index.md", "")]);
        wiki.run(&["check"]).fails().stderr_has("sourcedive.toml:1:").stderr_has(message);
    }
}

#[test]
fn a_translation_takes_its_results_from_the_original_only_where_the_rule_is_the_same() {
    let table = |label: &str, rule: &str| {
        format!("```table\nx \"{label}\": n = 1..2\ny \"{label} {{n_max}}\": {rule}\n```\n\n")
    };
    let rounds = |outer: &str, inner: &str| {
        format!(":::for {outer} in 1..2\n:::for {inner} in 1..2\n`= 10 * a + b`\n:::\n:::\n\n")
    };
    let english =
        [table("Hit", "n * 1.5"), table("Miss", "n * 7"), rounds("a", "b")].concat() + "```formula\ndef n_max = 2\n```";
    let german = [table("Treffer", "n * 1.5"), table("Fehler", "n * 8"), rounds("b", "a")].concat();
    let wiki = wiki(GERMAN, &[("a.md", &english), ("a.de.md", &german)]);
    wiki.build();
    let text = shown(&wiki, "de/a.html").replace(' ', "");
    ["TrefferTreffer211,523", "FehlerFehler218216", "11211222"].iter().for_each(|part| assert_has(&text, part));
}

#[test]
fn the_work_of_a_page_is_not_done_again_for_its_translations() {
    let calculator = |label: &str| format!("```calculator\ninput \"{label}\": n = 0..9 at 5\ny: 90 / n\n```");
    let wiki = wiki(GERMAN, &[("a.md", &calculator("Count")), ("a.de.md", &calculator("Zahl"))]);
    assert_eq!(wiki.run(&["check"]).succeeds().stderr.matches("can make this calculator fail").count(), 1);
}
