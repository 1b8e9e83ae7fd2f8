//! An infobox becomes a block, and a row that the block reads.

use super::server::OldWiki;
use super::{body, imported, link};
use crate::rows::shown;
use crate::support::{assert_has, assert_lacks};

fn infobox(fields: &[(&str, &str)]) -> String {
    let rows: String =
        fields.iter().map(|(label, value)| format!("<tr><th>{label}</th><td>{value}</td></tr>")).collect();
    format!("<table class=\"infobox\"><tbody>{rows}</tbody></table>")
}

#[test]
fn a_value_stands_once_and_each_field_reads_its_own_cell() {
    let weapon = |old: OldWiki, title, [attack, defence, weight]: [&str; 3]| {
        let found = format!("By the {}", link("Axe", "axe"));
        let fields =
            [("Attack:", attack), ("Defence", defence), ("Weight", &format!("{weight} kg")), ("Found", &found)];
        let call = format!("Infobox weapon|id=w-{title}|b={defence}|a={attack}|weight={weight}|found=By the [[axe]]");
        old.page_with_calls(title, &infobox(&fields), &[&call])
    };
    let wiki = imported(weapon(weapon(OldWiki::default(), "Axe", ["9", "2", "1,250"]), "Mace", ["5", "5", "1.50"]));
    let csv = "content/wiki/_data/infobox_weapon.csv";
    assert_eq!(wiki.read(csv), "page,id,b,a,weight\nAxe,w-Axe,2,9,\"1,250\"\nMace,w-Mace,5,5,1.50\n");
    let lines =
        "y \"Attack\": row.a\ny \"Defence\": row.b\ntext \"Weight\": {row.weight} kg\ntext \"Found\": By the [[axe]]";
    assert_eq!(body(&wiki, "Mace"), format!("```infobox\nlet: row = infobox_weapon[\"Mace\"]\n{lines}\n```"));
    wiki.replace(csv, "5,5", "5,7").build();
    assert_has(&shown(&wiki, "wiki/Mace.html").replace(' ', ""), "Attack7Defence5Weight1.50kgFoundBytheaxe");
}

#[test]
fn a_portable_infobox_keeps_its_title_picture_headings_and_groups() {
    let html = r#"<aside class="portable-infobox pi-background"><h2 class="pi-item pi-title">Troll</h2>
        <figure class="pi-item pi-image"><a href="//cdn.example.org/T.png" class="image"><img data-image-key="T.png" width="270"></a></figure>
        <section class="pi-item pi-group"><h2 class="pi-item pi-header">Stats</h2>
        <div class="pi-item pi-data"><h3 class="pi-data-label">HP</h3><div class="pi-data-value">48</div></div>
        <table class="pi-horizontal-group"><thead><tr><th class="pi-data-label">Fire</th><th class="pi-data-label">Ice</th></tr></thead>
        <tbody><tr><td class="pi-data-value">150%</td><td class="pi-data-value">50%</td></tr></tbody></table>
        <section class="pi-smart-group-head"><h3 class="pi-smart-data-label">Gold</h3><h3 class="pi-smart-data-label">Drops</h3></section>
        <section class="pi-smart-group-body"><div class="pi-smart-data-value">12</div>
        <div class="pi-smart-data-value"><ul><li>Hide</li><li>Club</li></ul></div></section></section></aside>"#;
    let wiki =
        imported(OldWiki::default().file("T.png", "").page_with_calls("Troll", html, &["Enemy|hp=48|fire=150%"]));
    let expected = "```infobox\nlet: row = enemy_infobox[\"Troll\"]\ntitle: Troll\ntext: ![[T.png|270]]\ntext \"Stats\":\n\
        y \"HP\": row.hp\ny \"Fire\": row.fire\ny \"Ice\": row.ice\ny \"Gold\": row.gold\ntext \"Drops\": Hide<br>Club\n```";
    assert_eq!(body(&wiki, "Troll"), expected);
    assert_eq!(wiki.read("content/wiki/_data/enemy_infobox.csv"), "page,hp,fire,ice,gold\nTroll,48,150%,50%,12\n");
}

#[test]
fn an_infobox_of_a_section_stays_there_and_a_footnote_goes_below() {
    let note = r##"8<sup class="reference"><a href="#cite_note-1">[1]</a></sup>"##;
    let html = format!(
        "{}<h2>Elder</h2>{}<ol><li id=\"cite_note-1\">At night.</li></ol>",
        infobox(&[("HP", note)]),
        infobox(&[("HP", "20")])
    );
    let wiki = imported(OldWiki::default().page_with_calls("Wolf", &html, &["Infobox|hp=20", "Infobox|hp=8"]));
    assert_eq!(wiki.read("content/wiki/_data/infobox.csv"), "page,hp\nWolf,8\nWolf #2,20\n");
    assert_has(&shown(&wiki, "wiki/Wolf.html").replace(' ', ""), "HP8HP1ElderHP20Atnight.");
}

#[test]
fn a_value_that_a_table_would_change_or_refuse_shows_as_it_did() {
    let values = ["true", "1,5", "15,000", "0.6f", "#N/A", "=1+1", "(3)", "007", "1.234.567", "a; b; c", "-5", "1e3"];
    let page = |old: OldWiki, value: &&str| {
        old.page_with_calls(
            value.trim_start_matches('#'),
            &infobox(&[("A", value), ("B", "1")]),
            &[&format!("Infobox|a={value}|b=1")],
        )
    };
    let wiki = imported(values.iter().fold(OldWiki::default(), page));
    for value in values {
        let text = shown(&wiki, &format!("wiki/{}.html", value.trim_start_matches('#').replace(' ', "_")));
        assert_has(&text.replace('−', "-").replace(' ', ""), &format!("A{}B1", value.replace(' ', "")));
    }
    assert!(!wiki.read("content/wiki/_data/infobox.csv").contains(",="));
    assert!(!wiki.read("IMPORT.md").contains("Tables that formulas cannot read"));
}

#[test]
fn a_wiki_with_decimal_commas_gets_the_numbers_that_it_means() {
    let html = infobox(&[("Preis", "1.200"), ("Gewicht", "1,5")]);
    let mut old = OldWiki::default().page_with_calls("Axt", &html, &["Infobox|preis=1.200|gewicht=1,5"]);
    old.has_decimal_comma = true;
    let wiki = imported(old);
    assert_eq!(wiki.read("content/wiki/_data/infobox.csv"), "page,preis,gewicht\nAxt,1200,1.5\n");
    assert_has(&shown(&wiki, "wiki/Axt.html").replace(' ', ""), "Preis1.200Gewicht1,5");
}

#[test]
fn a_box_without_a_class_is_an_infobox_only_if_it_shows_one_template() {
    let row = |tag, cells: [&str; 4]| format!("<tr>{}</tr>", cells.map(|it| format!("<{tag}>{it}</{tag}>")).concat());
    let (head, bus) = (row("th", ["Cost", "Speed", "Life", "Seats"]), row("td", ["400", "56", "15", "31"]));
    let (card, list) =
        (format!("<h2>Stats</h2><table>{head}{bus}</table>"), format!("<table>{head}{bus}{bus}</table>"));
    let call = ["Vehicle|cost=400|speed=56|life=15|seats=31"];
    let old = OldWiki::default().page_with_calls("Bus", &card, &call).page_with_calls("Buses", &list, &call);
    let wiki = imported(old.page("Typed", &card));
    assert_has(
        &body(&wiki, "Bus"),
        "## Stats\n\n:::for row in [vehicle_infobox[\"Bus\"]]\n```infobox\ny \"Cost\": row.cost",
    );
    assert_eq!(wiki.read("content/wiki/_data/vehicle_infobox.csv"), "page,cost,speed,life,seats\nBus,400,56,15,31\n");
    for table in ["Buses", "Typed"] {
        assert_has(&body(&wiki, table), "| 400 | 56 | 15 | 31 |");
    }
}

#[test]
fn infoboxes_stay_in_their_tabs_and_cells() {
    let [easy, hard, boss] = ["8", "20", "99"].map(|hp| infobox(&[("HP", hp)]));
    let html = format!(
        "<div class=\"tabbertab\" title=\"Easy\">{easy}</div><div class=\"tabbertab\" title=\"Hard\">{hard}</div>\
         <table><tr><th>Boss</th><td>{boss}</td></tr><tr><th>Lair</th><td>Cave</td></tr></table>"
    );
    let wiki = imported(OldWiki::default().page("Wolf", &html));
    assert_eq!(body(&wiki, "Wolf").matches("row.hp").count(), 3);
    assert_has(&shown(&wiki, "wiki/Wolf.html").replace(' ', ""), "EasyHP8HardHP20BossHP99LairCave");
}

#[test]
fn each_label_keeps_its_own_value() {
    let field = |label, value| {
        format!(
            "<div class=\"pi-data\"><h3 class=\"pi-data-label\">{label}</h3><div class=\"pi-data-value\">{value}</div></div>"
        )
    };
    let with_table =
        [field("Recipe", "<table><tr><td>Ore</td><td>3</td></tr></table>"), field("HP", "10"), field("MP", "5")];
    let unmarked = "<div class=\"infobox-label\">HP</div> <div class=\"infobox-content\">10</div>\
                    <div class=\"infobox-label\">MP</div><div class=\"infobox-content\">5</div>";
    let columns = "<tr><th>Stat</th><th>Value</th></tr><tr><td>HP</td><td>10</td></tr><tr><td>MP</td><td>5</td></tr>";
    let pages = [
        ("A", format!("<aside class=\"portable-infobox\">{}</aside>", with_table.concat())),
        ("B", format!("<div class=\"infobox\">{unmarked}</div>")),
        ("C", format!("<table class=\"infobox\">{columns}</table>")),
    ];
    let add = |old: OldWiki, (title, html): &(&str, String)| old.page_with_calls(title, html, &["Infobox|hp=10|mp=5"]);
    let wiki = imported(pages.iter().fold(OldWiki::default(), add));
    pages.iter().for_each(|(title, _)| assert_has(&body(&wiki, title), "y \"HP\": row.hp\ny \"MP\": row.mp"));
    assert_has(&body(&wiki, "A"), "Ore");
}

#[test]
fn a_wrapper_a_grid_a_sprite_and_a_heading_keep_what_they_say() {
    let grid = "<table class=\"infobox\"><tr><th></th><th>Easy</th><th>Hard</th></tr><tr><th>HP</th><td>10</td><td>20</td></tr></table>";
    let wrapper =
        format!("<div class=\"infobox-wrapper\">{}{}</div>", infobox(&[("HP", "8")]), infobox(&[("HP", "20")]));
    let text = "<h3 id=\"White_label\">White label</h3><p>5<span class=\"sprite\" title=\"Gold\"></span></p>";
    let old = OldWiki::default().page_with_calls("Grid", grid, &[]).page_with_calls("Text", text, &[]);
    let wiki = imported(old.page_with_calls("Two", &wrapper, &["Infobox|hp=8", "Infobox|hp=20"]));
    assert_has(&body(&wiki, "Grid"), "Easy · Hard\ntext \"HP\": 10 · 20");
    assert_eq!(body(&wiki, "Text"), "### White label\n\n5 Gold");
    assert_eq!(body(&wiki, "Two").matches("```infobox").count(), 2);
}

#[test]
fn a_table_that_opens_the_page_is_an_infobox_though_a_module_has_the_values() {
    let pairs = "<tr><td>HP</td><td>39</td><td>Armor</td><td>20</td></tr>\
                 <tr><td>Luck</td><td><b>5</b></td><td>Speed</td><td><b>Fast</b></td></tr>";
    let card = format!("<table>{pairs}<tr><td colspan=\"4\"><b>Scrap value: 8</b></td></tr></table>");
    let old = OldWiki::default()
        .page_with_calls("Boat", &format!("<h2>Stats</h2>{card}{card}"), &["ShipInfo|id=b1", "ShipInfo|id=b2"])
        .page_with_calls("Raft", &card, &["Vessel|id=r"])
        .page_with_calls("Rug", "<p>A rug</p>", &["RugInfo|a=1|b=2|c=3|d=4", "Info|text=Old"])
        .page_with_calls("Guide", &format!("<p>For example:</p>{card}"), &["Vessel|id=r"]);
    let wiki = imported(old);
    let rows = "page,id,hp,armor,luck,speed,scrap_value\nBoat,b1,39,20,5,Fast,8\nBoat #2,b2,39,20,5,Fast,8\n";
    assert_eq!(wiki.read("content/wiki/_data/shipinfo_infobox.csv"), rows);
    assert_has(&body(&wiki, "Raft"), "y \"Armor\": row.armor");
    assert_lacks(&body(&wiki, "Guide"), "infobox");
    assert_eq!(wiki.read("content/wiki/_data/ruginfo_infobox.csv"), "page,a,b,c,d\nRug,1,2,3,4\n");
    assert!(!wiki.exists("content/wiki/_data/info_infobox.csv"));
}

#[test]
fn a_list_in_two_columns_makes_no_fields_and_a_table_of_many_calls_no_infobox() {
    let names: String = ('a'..'i').map(|it| format!("<tr><td>Left {it}</td><td>Right {it}</td></tr>")).collect();
    let list = format!("<table class=\"infobox\"><tr><th>HP</th><td>9</td></tr>{names}</table>");
    let lines: String = (0..40).map(|at| format!("<tr><td>Hour {at}</td><td>Line {at}</td></tr>")).collect();
    let call = "Quote|a=Line 1|b=Line 2|c=Line 3|d=Line 4";
    let quotes = format!("<p>Text</p><table>{lines}</table>");
    let wiki = imported(OldWiki::default().page("Gun", &list).page_with_calls("Quotes", &quotes, &[call]));
    assert_has(&body(&wiki, "Gun"), "row.hp\ntext: Left a · Right a\n");
    assert_has(&body(&wiki, "Quotes"), "| Hour 1 | Line 1 |");
}

#[test]
fn labels_that_each_page_has_for_itself_leave_room_for_the_columns() {
    let page = |old: OldWiki, at: usize| {
        let labels: Vec<_> = (0..30).map(|drop| format!("Drop {at} {drop}")).collect();
        let fields = labels.iter().map(|label| (&**label, "1")).chain((at > 10).then_some(("Weight", "7")));
        old.page(&format!("Foe {at:02}"), &infobox(&fields.collect::<Vec<_>>()))
    };
    let wiki = imported((0..13).fold(OldWiki::default(), page));
    assert_has(&wiki.read("content/wiki/_data/infobox.csv"), "page,weight,name\n");
    assert_has(&body(&wiki, "Foe_12"), "text \"Drop 12 29\": 1\ny \"Weight\": row.weight");
}
