//! The menu: its order, the files that arrange it, and the scripts that hold its large branches.

use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

/// Writes the menu as one line: `*` marks the current page, `( )` an open branch and `[ ]` a closed one.
const OUTLINE: [(&str, &str); 4] = [
    ("templates/menu.html", "MENU:{{ menu.items }}:MENU TURN:{{ previous?.title or '' }}|{{ next?.title or '' }}:TURN"),
    ("templates/menu-item.html", "{% if current %}*{% endif %}{{ link.title }};"),
    (
        "templates/menu-branch.html",
        "{% if current %}*{% endif %}{{ link.title }}\
         {% if open %}({{ items }}){% elif lazy %}[@{{ script }}@]{% else %}[{{ items }}]{% endif %}",
    ),
    ("templates/menu-more.html", "+{{ count }}{% if lazy %}@{{ script }}@{% endif %}"),
];

fn wiki(files: &[(&str, &str)]) -> TestWiki {
    TestWiki::with(&[&OUTLINE, files].concat())
}

fn between(wiki: &TestWiki, page: &str, mark: &str) -> String {
    let html = wiki.read(&format!("site/{page}.html"));
    html.split_once(&format!("{mark}:")).unwrap().1.split_once(&format!(":{mark}")).unwrap().0.to_owned()
}

fn menu(wiki: &TestWiki, page: &str) -> String {
    between(wiki, page, "MENU")
}

/// A folder `fen` with a page for each name.
fn fen(names: &[&str], files: &[(&str, &str)]) -> TestWiki {
    let wiki = wiki(files);
    names.iter().for_each(|name| _ = wiki.write(&format!("content/fen/{name}.md"), ""));
    wiki
}

#[test]
fn pages_follow_order_then_a_leading_number_then_the_title() {
    let wiki = wiki(&[
        ("content/a.md", "# Level 10"),
        ("content/b.md", "# Level 9"),
        ("content/10.end.md", "# End"),
        ("content/2-town/inn.md", "# Inn"),
        ("content/1.10-x.md", "# Later"),
        ("content/1.9-x.md", "# Sooner"),
        ("content/9.md", "---\norder: -1\n---\n# First"),
        ("content/y.md", "---\nsidebar_position: 2\nsidebar_label: Third\n---\n"),
        ("content/z.md", "---\nsidebar:\n  order: 1\n  label: Second\n---\n"),
        ("content/war/_category_.yml", "label: War\nposition: 2.5"),
        ("content/war/a.md", ""),
    ]);
    let expected = "First;Second;Third;War[a;]Sooner;Later;2-town(*Inn;)End;Level 9;Level 10;";
    assert_eq!(menu(wiki.build(), "2-town/inn"), expected);
    assert_eq!(between(&wiki, "2-town/inn", "TURN"), "2-town|End");
    assert_eq!(between(&wiki, "a", "TURN"), "Level 9|");

    wiki.write("content/war/_category_.json", "{\n  \"position\": \"high\"\n}");
    wiki.run(&["check"]).fails().stderr_has("_category_.json:2:");
}

#[test]
fn a_row_gives_its_page_an_order() {
    let wiki = wiki(&[
        ("content/floors.csv", "name,depth\nCaves,1200\nAttic,\nSewers,2\nRoof,-1"),
        ("content/floor.md", "---\neach: floor in floors\norder: \"{floor.depth}\"\n---\n"),
        ("sourcedive.toml", "thousands = \",\""),
    ]);
    assert_eq!(menu(wiki.build(), "index"), "Roof;Sewers;Caves;Attic;");
    wiki.replace("content/floor.md", "depth", "name");
    wiki.run(&["check"]).fails().stderr_has("`order` must be a number, but it is").stderr_has("floor.md:3:");
}

#[test]
fn a_menu_file_arranges_its_folder_and_the_rest_follows() {
    let list = "- Fighting\n  - [[whips]]\n  - [Eels & co](beasts/eel.md)\n- [All](beasts/)\n  - [[whips|Again]]\n\
                - [Map](map.pdf)\n- [Chat](https://example.org/?a&b)\n- [Rules](../rules.md)";
    let files = [("content/fen/_menu.md", list), ("content/fen/map.pdf", ""), ("content/rules.md", "")];
    let wiki = fen(&["axes", "whips", "beasts/eel", "beasts/toad"], &files);
    let expected = "fen(Fighting(*whips;Eels &amp; co;)All[Again;toad;]Map;Chat;Rules;axes;)rules;";
    assert_eq!(menu(wiki.build(), "fen/whips"), expected);
    assert_eq!(between(&wiki, "fen/beasts/toad", "TURN"), "All|axes");
    assert!(wiki.exists("site/fen/map.pdf") && !wiki.exists("site/fen/_menu.html"));

    wiki.write("templates/menu-item.html", "{{ root }}{{ link.url }};");
    assert_has(&menu(wiki.build(), "fen/whips"), "../fen/map.pdf;https://example.org/?a&amp;b;../rules.html;");
}

#[test]
fn the_nearest_menu_file_places_a_page_and_an_emptied_folder_goes() {
    let top = "- [Start](./)\n- Quick\n  - [[whips]]\n  - [[ore]]";
    let files = [("content/_menu.md", top), ("content/fen/_menu.md", "- [[whips]]"), ("content/mine/ore.md", "")];
    let wiki = fen(&["axes", "whips"], &files);
    assert_eq!(menu(wiki.build(), "fen/whips"), "Start;Quick[whips;ore;]fen(*whips;axes;)");
    assert_eq!(menu(&wiki, "index"), "*Start;Quick[whips;ore;]fen[whips;axes;]");
}

#[test]
fn the_menus_of_other_tools_are_read() {
    for (name, text, expected) in [
        (
            "SUMMARY.md",
            "# Summary\n\n[C](c.md)\n\n# Part\n\n- [B](b.md)\n    - [Soon]()\n\n---\n\n[A](a.md)",
            "C;Part[B;]A;",
        ),
        ("_Sidebar.md", "### One\r\n* [[c]] - the last\r\n\r\n**Two**\r\n[[b]] | [[a]]\r\n", "One[c;Two[b;a;]]"),
        ("_Sidebar.md", "<details><summary>Fold</summary>\n\n1. [[c]]\n\n</details>\n\n[[b]]", "Fold[c;]b;a;"),
        ("_Sidebar.md", "[![Chat](https://example.org/a.png)](https://example.org)", "Chat;a;b;c;"),
        ("_menu.md", "# Menu\n\n- *One*\n\n  - [[b]]\n\n- [[c]]", "One[b;]c;a;"),
    ] {
        let wiki = fen(&["a", "b", "c"], &[(&format!("content/fen/{name}"), text)]);
        assert_eq!(menu(wiki.build(), "fen/index"), format!("*fen({expected})"), "{text}");
        assert_eq!(files_under(&wiki.path("site/fen")).len(), 4);
    }
}

#[test]
fn a_mistake_in_a_menu_file_has_its_place() {
    for (line, message, column) in [
        ("- [A](wips.md)", "dead link", 3),
        ("- [A](whips.md#none)", "has no anchor `#none`", 3),
        ("- [[Nothing]]", "no page has the title", 3),
        ("- [Here](#top)", "must name its page", 3),
        ("- Whips", "the menu leaves out `Whips`", 3),
        ("- A `= d6`", "only links and plain text", 5),
    ] {
        let wiki = fen(&["whips"], &[("content/fen/_menu.md", &format!("- [[whips]]\n{line}"))]);
        wiki.run(&["check", "--strict"]).fails().stderr_has(message).stderr_has(&format!("_menu.md:2:{column}"));
    }
    let deep: String = (0..22).map(|depth| format!("{}- [[whips]]\n", "  ".repeat(depth))).collect();
    fen(&["whips"], &[("content/_menu.md", &deep)]).run(&["check"]).fails().stderr_has("nests more than 20 deep");
}

#[test]
fn drafts_and_unlisted_pages_stay_out() {
    let files = [
        ("content/fen/_menu.md", "- Secrets\n  - [Secret plan](plan.md)\n- [Secret door](door.md)\n  - [[b]]"),
        ("content/fen/plan.md", "---\ndraft: true\n---\n"),
        ("content/fen/door.md", "---\nunlisted: true\n---\n"),
    ];
    let wiki = fen(&["a", "b"], &files);
    assert_eq!(menu(wiki.build(), "fen/door"), "fen(b;a;)");
    assert_eq!(between(&wiki, "fen/door", "TURN"), "|");
}

#[test]
fn a_reader_keeps_their_version() {
    let wiki = wiki(&[
        ("sourcedive.toml", "[games.fen]\nversions = [\"1\", \"2\"]"),
        ("templates/menu-item.html", "{{ link.url }};"),
        ("content/_menu.md", "- [[Dodo]]\n- [[Toad]]"),
        ("content/fen/beasts.csv", "name\nDodo\nToad\nEel"),
        ("content/fen/beasts@2.csv", "name\nToad\nEel"),
        ("content/fen/beast.md", "---\neach: beast in beasts\n---\n"),
    ]);
    assert_eq!(menu(wiki.build(), "fen@1/eel"), "fen%401/dodo.html;fen%401/toad.html;fen(fen%401/eel.html;)");
    assert_eq!(menu(&wiki, "fen/eel"), "fen/toad.html;fen(fen/eel.html;)");
}

#[test]
fn a_large_branch_is_a_script_whose_address_follows_its_content() {
    let names: String = (100..200).map(|number| format!("\nb{number}")).collect();
    let rows = ("content/fen/beast.md", "---\neach: beast in beasts\n---\n");
    let wiki = wiki(&[("content/beasts.csv", &format!("name{names}")), rows]);
    let script = |page| menu(wiki.build(), page).split('@').nth(1).unwrap().to_owned();
    let (first, all) = (script("index"), (100..200).map(|number| format!("b{number};")).collect::<String>());
    assert_eq!(menu(&wiki, "index"), format!("fen[@{first}@]"));
    assert_eq!(wiki.read(&format!("site/{first}")), format!("sourcedive.branch(\"{first}\", \"{all}\");\n"));
    let inside = menu(&wiki, "fen/b150");
    assert!(inside.starts_with("fen(b135;") && inside.ends_with(&format!("b164;+70@{first}@)")), "{inside}");

    wiki.write("content/fen/_menu.md", "- [[b100]]").build();
    assert!(menu(&wiki, "fen/b150").starts_with("fen(b100;b135;"));

    wiki.replace("content/beasts.csv", "b199", "b200");
    let second = script("index");
    wiki.write("templates/menu-item.html", "{{ link.title }},");
    assert!(first != second && second != script("index"));
}

#[test]
fn a_template_can_still_list_the_folder_and_the_top_level() {
    let flat = "MENU:{% for menu in menus %}{{ menu.folder.title }}={{ menu.items }}{{ menu.pages | length }} {% endfor %}:MENU";
    let wiki = fen(&["a", "b"], &[("templates/menu.html", flat), ("content/rules.md", "")]);
    assert_eq!(menu(wiki.build(), "fen/b"), "fen=a;*b;2 Wiki=fen;rules;2 ");
    assert_lacks(&menu(&wiki, "rules"), "fen=");
}
