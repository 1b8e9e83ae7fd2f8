//! A page for each row, sections, parts, and lists that are too long for one page.

use crate::support::{TestWiki, assert_has, assert_lacks, files_under};

const ITEMS: (&str, &str) =
    ("content/moss/items.csv", "name,kind,price\n\"Club, oaken\",Weapon,30\nRope,Tool,8\nPebble,Junk,0\n");

/// What a reader sees in a page's `main`, with white space collapsed.
pub(crate) fn shown(wiki: &TestWiki, page: &str) -> String {
    let html = wiki.read(&format!("site/{page}"));
    let main = &html[html.find("<main").unwrap()..html.find("</main>").unwrap()];
    let text: String = main.split('<').map(|tag| tag.split_once('>').map_or("", |(_, text)| text)).collect();
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn with_item_page(page: &str) -> TestWiki {
    TestWiki::with(&[ITEMS, ("content/moss/items/item.md", page)])
}

#[track_caller]
fn errors(wiki: &TestWiki) -> String {
    wiki.run(&["check"]).fails().stderr
}

#[test]
fn each_row_that_passes_the_filter_gets_a_page_and_the_file_none() {
    let wiki = with_item_page(
        "---\neach: item in items if item.price > 0\n---\nIt sells for `= half(item.price)`.\n\n\
         ```formula\ndef half(n) = n / 2\n```\n",
    );
    wiki.build();
    let pages: Vec<String> = files_under(&wiki.path("site/moss/items")).into_keys().collect();
    assert_eq!(pages, ["club-oaken.html", "index.html", "rope.html"]);
    assert_has(&shown(&wiki, "moss/items/club-oaken.html"), "Club, oaken It sells for 15.");
    assert_has(&shown(&wiki, "moss/items/rope.html"), "Rope It sells for 4.");
    assert_eq!(wiki.read("site/special/formulas.html").matches(">moss.half<").count(), 1);
}

#[test]
fn the_front_matter_is_filled_in_as_text() {
    let wiki = with_item_page(
        "---\neach: item in items\nslug: \"{item.kind}/{item.price}\"\ntitle: \"<b>{item.name}\"\n\
         description: \"For {item.price * 2}.\"\ncategories: [\"{[item.kind, \\\"Goods\\\"]}\"]\n\
         aliases: [\"/old/{item.price}.html\"]\n---\n",
    );
    wiki.write("content/index.md", "[[<b>Rope|rope]]").build();
    let page = wiki.read("site/moss/items/tool8.html");
    assert_has(&page, "<title>&lt;b&gt;Rope");
    assert_has(&page, "content=\"For 16.\"");
    assert_has(&wiki.read("site/special/categories/tool.html"), "tool8.html");
    let goods = wiki.read("site/special/categories/goods.html");
    assert_eq!(goods[goods.find("<main").unwrap()..goods.find("</main>").unwrap()].matches("moss/items/").count(), 3);
    assert_has(&wiki.read("site/old/8.html"), "moss/items/tool8.html");
    assert_has(&wiki.read("site/index.html"), "href=\"moss/items/tool8.html\"");
}

#[test]
fn a_written_page_takes_the_place_of_its_row_and_keys_lead_to_both() {
    let wiki = with_item_page("---\neach: item in items if item.price > 0\n---\nMade.");
    wiki.write("content/moss/items/Rope.md", "Written.").write("content/moss/all.md", "```table\ndata: items\n```");
    assert_has(&shown(wiki.build(), "moss/items/Rope.html"), "Written.");
    let all = wiki.read("site/moss/all.html");
    assert_has(&all, "href=\"items/club-oaken.html\"");
    assert_has(&all, "href=\"items/Rope.html\"");
    assert_lacks(&all, "pebble.html");
    assert_has(&shown(&wiki, "moss/items/club-oaken.html"), "What links here: all");
}

#[test]
fn a_row_as_a_link_shows_the_title_of_its_page() {
    let wiki = with_item_page("---\neach: item in items\ntitle: \"{item.kind} for {item.price}\"\n---\n");
    wiki.write("content/moss/shop.md", "Buy a `= items[\"Rope\"] as link`.").build();
    assert_has(&wiki.read("site/moss/shop.html"), "href=\"items/rope.html\">Tool for 8</a>");
}

#[test]
fn each_always_makes_rows_or_an_error() {
    for (each, expected) in [
        ("item in itmes", "did you mean `items`?"),
        ("items", "as in `each: item in items`"),
        ("[a, b]", "as in `each: item in items`"),
        ("n in 1..3", "needs the rows of a data table"),
    ] {
        let errors = errors(&with_item_page(&format!("---\neach: {each}\n---\nText.")));
        assert_has(&errors, "item.md:2:");
        assert_has(&errors, expected);
    }
}

#[test]
fn a_draft_in_the_place_of_a_row_hides_its_page() {
    let wiki = with_item_page("---\neach: item in items\n---\n");
    wiki.write("content/moss/items/Rope.md", "---\ndraft: true\n---\n").build();
    let pages: Vec<String> = files_under(&wiki.path("site/moss/items")).into_keys().collect();
    assert_eq!(pages, ["club-oaken.html", "index.html", "pebble.html"]);
}

#[test]
fn a_row_needs_a_name_of_its_own() {
    let wiki = with_item_page("---\neach: item in items\n---\n");
    wiki.write(ITEMS.0, format!("name\nRope\nROPE\nIndex\n{}\n", "x".repeat(201)));
    insta::assert_snapshot!(errors(&wiki), @r#"
    error: the name of this row's page is longer than 200 bytes
     --> content/moss/items/item.md:2:7
      |
    2 | each: item in items
      |       ^^^^^^^^^^^^^
      |
     --> content/moss/items.csv:5:1
      |
    5 | xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx...
      | ---------------------------------------------------------------------------------------------------------------------------------------------------------------- the row
      |
      = note: in the row `xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx…`
      = help: name the pages with a `slug`, such as `slug: "{item.id}-{item.name}"`

    error: the row `Index` would take the place of its folder's index
     --> content/moss/items/item.md:2:7
      |
    2 | each: item in items
      |       ^^^^^^^^^^^^^
      |
     --> content/moss/items.csv:4:1
      |
    4 | Index
      | ----- the row
      |
      = note: in the row `Index`
      = help: name the pages with a `slug`, such as `slug: "{item.id}-{item.name}"`

    error: the rows `Rope` and `ROPE` both make `moss/items/rope.html`
     --> content/moss/items/item.md:2:7
      |
    2 | each: item in items
      |       ^^^^^^^^^^^^^
      |
     --> content/moss/items.csv:3:1
      |
    3 | ROPE
      | ---- the row
      |
      = note: in the row `ROPE`
      = help: name the pages with a `slug`, such as `slug: "{item.id}-{item.name}"`

    Failed with 3 errors
    "#);
}

#[test]
fn an_error_that_rows_share_is_reported_once_with_their_number() {
    let wiki = with_item_page("---\neach: item in items\n---\n`= 8 / item.price` `= [1, 2][item.price]` `= nothing`");
    wiki.write(ITEMS.0, "name,price\nA,0\nB,0\nC,7\nD,0\nE,0\nF,1\n");
    insta::assert_snapshot!(errors(&wiki), @r#"
    error: division by zero
     --> content/moss/items/item.md:4:4
      |
    4 | `= 8 / item.price` `= [1, 2][item.price]` `= nothing`
      |    ^^^^^^^^^^^^^^
      |
      = note: in the row `A`, the first of 4 rows; then `B`, `D`, …

    error: the index 7 is outside this list of 2
     --> content/moss/items/item.md:4:23
      |
    4 | `= 8 / item.price` `= [1, 2][item.price]` `= nothing`
      |                       ^^^^^^^^^^^^^^^^^^
      |
      = note: in the row `C`
      = help: a list starts at 0

    error: unknown name `nothing`
     --> content/moss/items/item.md:4:46
      |
    4 | `= 8 / item.price` `= [1, 2][item.price]` `= nothing`
      |                                              ^^^^^^^

    Failed with 3 errors
    "#);
}

#[test]
fn rows_after_one_that_passes_the_work_limit_are_not_computed() {
    let wiki = with_item_page("---\neach: item in items\n---\n`= sum(i = 1..900, pow(3, 120000 + item.n)) > 0`");
    wiki.write(ITEMS.0, "name,n\n".to_owned() + &(0..2000).map(|n| format!("r{n:04},{n}\n")).collect::<String>());
    let errors = errors(&wiki);
    assert_has(&errors, "in the row `r0000`");
    assert_has(&errors, "later rows are not checked");
}

#[test]
fn a_hidden_section_is_not_computed_but_its_names_are_checked_and_its_formulas_exist() {
    let page = ":::if 1 > 2\n`= 1 / 0` [dead](nowhere.md)\n\n```formula\ndef hidden() = 7\n```\n:::else\nOther.\n:::\n";
    let wiki = TestWiki::with(&[("content/a.md", page), ("content/b.md", "`= hidden()`")]);
    assert_has(&shown(wiki.build(), "a.html"), "a Other.");
    assert_has(&shown(&wiki, "b.html"), "b 7");
    assert_lacks(&wiki.read("site/b.html"), "#def.hidden");
    wiki.replace("content/a.md", "1 / 0", "nothing");
    assert_has(&errors(&wiki), "a.md:2:4");
}

#[test]
fn sections_repeat_and_nest_with_the_names_around_them() {
    let wiki = with_item_page(
        "---\neach: item in items\n---\n:::for n in 1..3 if n != 2\n## {n} of {item.kind}\n\n\
         :::for m in [n, 10]\n:::if m > 1\n`= m * item.price`\n:::\n:::\n:::\n",
    );
    wiki.write("content/index.md", "[three](moss/items/rope.md#3-of-tool)");
    assert_has(&shown(wiki.build(), "moss/items/rope.html"), "1 of Tool 80 3 of Tool 24 80");
}

#[test]
fn a_part_has_only_the_names_that_it_is_given() {
    let include = "```include\npage: ../_cost.md\nlet: each = item.price\nlet: ten = each * 10\n```\n";
    let wiki = with_item_page(&format!("---\neach: item in items\n---\n{include}"));
    wiki.write("content/moss/_cost.md", "Ten cost `= tax(ten)`.\n\n```formula\ndef tax(n) = n + 1\n```\n");
    wiki.write("content/moss/_notes.md", "Nobody includes this.")
        .write("content/index.md", "![[Rope]]\n\n`= moss.tax(1)`");
    assert_has(&shown(wiki.build(), "moss/items/rope.html"), "Ten cost 81.");
    assert_has(&shown(&wiki, "index.html"), "Ten cost 81.");
    assert!(!wiki.exists("site/moss/_notes.html") && !wiki.exists("site/moss/_cost.html"));
    wiki.replace("content/moss/_cost.md", "tax(ten)", "item.price");
    assert_has(&errors(&wiki), "_cost.md:1:13");
}

fn many_pages() -> TestWiki {
    let wiki = with_item_page("---\neach: item in items\ncategories: [Goods]\n---\n");
    wiki.write(ITEMS.0, "name\n".to_owned() + &(1..=520).map(|n| format!("Item {n}\n")).collect::<String>());
    wiki
}

#[test]
fn a_long_list_is_cut_into_parts_that_reach_every_page() {
    let wiki = many_pages();
    for index in [None, Some("# Things")] {
        index.map(|text| wiki.write("content/moss/items/index.md", text));
        wiki.build();
        for list in ["moss/items/index", "special/categories/goods"] {
            let (first, second) = (shown(&wiki, &format!("{list}.html")), shown(&wiki, &format!("{list}.2.html")));
            assert_has(&first, "Part 1 of 2: Item 1 to Item 500");
            assert_has(&first, "Item 499 Item 500 Next part");
            assert_has(&second, "Item 520 Item 501 Item 502");
            assert_has(&second, "Item 519 Item 520 Previous part");
        }
    }
}

#[test]
fn a_long_list_is_cut_and_linked_under_templates_that_know_nothing_of_parts() {
    let wiki = many_pages();
    wiki.write("templates/cards.html", "{{ pages | length }} pages ");
    wiki.write("templates/base.html", "<main>{% block content %}{% endblock %}</main>").build();
    assert_has(&shown(&wiki, "moss/items/index.html"), "500 pages Part 1 of 2");
    assert_has(&wiki.read("site/moss/items/index.html"), "rel=\"next\" href=\"../../moss/items/index.2.html\"");
    assert_has(&shown(&wiki, "moss/items/index.2.html"), "20 pages Part 2 of 2");
}
