//! `sourcedive diff`.

mod addresses;
mod calculators;
mod pairing;
mod rows;

use crate::support::{TestWiki, assert_lacks, files_under};

const RULES: &str = "```formula\ndef steals(favor: 0..1000 = 0) = rand(10 - favor / 500) == 0\n```\n";

/// A committed wiki of the rule and one page.
fn committed(page: &str) -> TestWiki {
    let wiki = TestWiki::with(&[("content/rules.md", RULES), ("content/page.md", page)]);
    wiki.commit();
    wiki
}

#[track_caller]
fn assert_diff(wiki: &TestWiki, parts: &[&str]) {
    parts.iter().fold(wiki.run(&["diff", "HEAD"]).succeeds(), |run, part| run.stdout_has(part));
}

#[track_caller]
fn assert_no_diff(wiki: &TestWiki) {
    assert_eq!(wiki.run(&["diff", "HEAD"]).succeeds().stderr_has("No published number changes").stdout, "");
}

#[test]
fn a_changed_rule_moves_numbers_on_a_page_that_did_not_change() {
    let wiki = committed(
        "`= steals(0)` and `= steals(500)`\n\n```chart\nx \"Favor\": favor\ny \"Whip\": steals(favor)\n```\n",
    );
    wiki.replace("content/rules.md", "500", "600");
    let before = files_under(wiki.root());
    let expected = "content/page.md
  line 1, inline value: steals(500)
    11.1% → 10%
  line 5, chart \"Whip\": steals(favor)
    Favor 500–599: 11.1% → 10%
    Favor 1000: 12.5% → 11.1%

";
    assert_eq!(wiki.run(&["diff", "HEAD"]).succeeds().stderr_has("2 results changed").stdout, expected);
    assert!(files_under(wiki.root()) == before, "diff touched the work tree or the repository");
}

#[test]
fn a_page_that_no_change_reaches_is_not_computed() {
    let wiki = committed("`= steals(0)`");
    // It would stop `diff`, were it computed.
    wiki.write("content/items.csv", "name,size\nAxe,0\nBow,5\n");
    wiki.write("content/item.md", "---\neach: it in items\n---\n`= 100 / it.size`").commit();
    wiki.replace("content/rules.md", "10 -", "20 -").replace("content/items.csv", "5", "4");
    assert_diff(&wiki, &["10% → 5%", "20 → 25"]);
    wiki.replace("content/item.md", "100", "200").run(&["diff", "HEAD"]).fails().stderr_has("does not build at `HEAD`");
}

#[test]
fn rewording_moving_and_renaming_move_no_number() {
    let wiki =
        committed("A `= steals(0)`.\n\nB `= steals(500)`.\n\n```table\nx: favor\ny \"Old\": steals(favor)\n```\n");
    wiki.write(
        "content/page.md",
        "```table\nx \"Favor\": favor\ny \"New\": steals(favor)\n```\n\n`= steals( 500 )`, `= steals(0)`\n",
    );
    assert_no_diff(&wiki);
    std::fs::rename(wiki.path("content/page.md"), wiki.path("content/renamed.md")).unwrap();
    wiki.replace("content/renamed.md", "( 500 )", "(500)");
    wiki.write("content/renamed.md", format!("---\naliases: [/page.html]\n---\n{}", wiki.read("content/renamed.md")));
    assert_no_diff(&wiki);
}

#[test]
fn an_edited_expression_is_a_change_and_others_come_and_go() {
    let wiki = committed("`= steals(0)` `= 2d6`\n");
    wiki.write("content/page.md", "`= steals(1000)`\n").write("content/new.md", "`= 1 + 2`\n");
    assert_diff(&wiki, &["steals(0) → steals(1000)\n    10% → 12.5%", "removed, was 2–12", "added, 3"]);
}

#[test]
fn a_number_that_is_filled_into_a_heading_or_a_label_is_compared() {
    let page =
        ":::for n in 1..2\n## Rank {n * 2}\n:::\n\n```table\nx: a = 0..0\nfor: n in [5]\ny \"At {n * 2}\": a\n```\n";
    let wiki = committed(page);
    wiki.write("content/page.md", page.replace("n * 2", "n * 3"));
    assert_diff(&wiki, &["2, 4 → 3, 6", "At 10 → At 15"]);
    wiki.write("content/page.md", page.replace("Rank", "Grade").replace("At", "By"));
    assert_no_diff(&wiki);
}

#[test]
fn a_change_that_rounding_hides_gets_more_digits() {
    let wiki = committed("`= one_in(30000) || one_in(2)`\n\n```infobox\ny \"Damage\": d11 + 1\n```\n");
    wiki.replace("content/page.md", "30000", "40000").replace("content/page.md", "d11 + 1", "2d6");
    assert_diff(&wiki, &["50% (50.002%) → 50% (50.001%)", "2–12 (the odds within it differ)"]);
}

#[test]
fn claims_distributions_heat_maps_and_data_are_compared() {
    let wiki = committed(
        "```formula\ndef sides() = 4\n```\n
```claim\nsays: Four.\nvalue: sides()\nstated: 4\n```\n
```chart\ndistribution: dice(1, sides())\nat_least: dice(1, sides())\n```\n
```chart\nx: a = 1..9\nrows: b = 1..9\nheat: a > 6 && b > 2 ? sides() : 0\n```\n
```table\ndata: arms\n```\n",
    );
    wiki.write("content/arms.csv", "name,weight\nAxe,5\nBow,2\n").commit();
    wiki.replace("content/page.md", "= 4", "= 5").replace("content/page.md", "stated: 4", "stated: 4\nverdict: wrong");
    wiki.write("content/arms.csv", "name,weight\nBow,2\nAxe,6\n");
    assert_diff(
        &wiki,
        &[
            "4 against 4: holds → 5 against 4: wrong",
            "Outcome 1–4: 25% → 20%\n    Outcome 5: 0% → 20%",
            "Outcome 2: 75% → 80%",
            "b 3–9, a 7–9: 4 → 5",
            "weight\n    name Axe: 5 → 6\n\n",
        ],
    );
}

#[test]
fn a_change_that_overturns_a_claim_is_listed_and_fails() {
    let wiki = committed("```claim\nsays: One in eight.\nvalue: steals(1000)\nstated: 12.5%\n```\n");
    wiki.replace("content/rules.md", "500", "200");
    let run = wiki.run(&["diff", "HEAD"]).fails().stderr_has("this claim is wrong");
    run.stdout_has("12.5% against 12.5%: holds → 20% against 12.5%: wrong");
    wiki.write("content/broken.md", "`= nothing()`\n");
    assert_eq!(wiki.run(&["diff", "HEAD"]).fails().stdout, "");
}

#[test]
fn lines_that_trade_expressions_have_changed() {
    let wiki = committed("```infobox\ny \"Low\": 1\ny \"High\": 2\n```\n");
    wiki.write("content/page.md", "```infobox\ny \"High\": 1\ny \"Low\": 2\n```\n");
    assert_diff(&wiki, &["\"High\": 2 → 1\n    2 → 1", "\"Low\": 1 → 2\n    1 → 2"]);
}

#[test]
fn a_smooth_curve_is_told_by_the_ends_of_its_range() {
    let wiki = committed("```chart\nx: n = 0..100\ny \"Power\": n\n```\n");
    wiki.replace("content/page.md", "\": n", "\": min(n, 50)");
    assert_diff(&wiki, &["n 51–100: 51 … 100 → 50\n"]);
}

#[test]
fn markdown_keeps_labels_as_text_and_fits_a_step_summary() {
    let wiki = committed("");
    wiki.write("content/a.md", "```infobox\ny \"<img> | `x`\": 1\n```\n");
    let many: String = (0..2000).map(|n| format!("`= \"{n}{}\"`\n\n", "x".repeat(280))).collect();
    wiki.write("content/page.md", many);
    let run = wiki.run(&["diff", "HEAD", "--format", "markdown"]).succeeds();
    let run = run.stdout_has("| `` <img> \\| `x` `` |").stdout_has("more results did not fit");
    assert!(run.stdout.len() < 1 << 20);
}

#[test]
fn a_wiki_may_be_in_a_folder_of_its_repository_or_new_to_it() {
    let wiki = TestWiki::with(&[("notes.txt", "")]);
    wiki.commit();
    wiki.write("my wiki/content/a.md", "`= 1 + 1`\n");
    wiki.run(&["diff", "HEAD", "my wiki"]).succeeds().stdout_has("added, 2");
    wiki.commit();
    wiki.write("my wiki/content/a.md", "`= 1 + 2`\n");
    wiki.run(&["diff", "HEAD", "my wiki"]).succeeds().stdout_has("2 → 3");
}

#[test]
fn a_revision_that_cannot_be_compared_gets_advice() {
    let wiki = TestWiki::with(&[("content/a.md", "`= nothing()`\n")]);
    wiki.run(&["diff", "HEAD"]).fails().stderr_has("git init");
    wiki.commit();
    wiki.write("content/a.md", "`= 1`\n").commit();
    wiki.run(&["diff", "nowhere"]).fails().stderr_has("no revision `nowhere`");
    let run =
        wiki.run(&["diff", "HEAD~1"]).fails().stderr_has("content/a.md:1:").stderr_has("does not build at `HEAD~1`");
    assert_lacks(&run.stdout, "→");

    wiki.git(&["clone", "--quiet", "--no-local", "--depth=1", ".", "shallow"]);
    wiki.run(&["diff", "HEAD~1", "shallow"]).fails().stderr_has("fetch-depth: 0");
}

#[test]
fn a_submodule_is_read_as_it_was() {
    let data = TestWiki::with(&[("arms.csv", "name,weight\nAxe,5\n")]);
    data.commit();
    let wiki = committed("`= data.arms[\"Axe\"].weight`\n");
    let source = data.root().to_str().unwrap();
    wiki.git(&["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", source, "content/data"]);
    wiki.git(&["config", "submodule.recurse", "true"]);
    wiki.commit();
    assert_no_diff(&wiki);
    wiki.replace("content/data/arms.csv", "5", "6");
    assert_diff(&wiki, &["5 → 6"]);
}

#[test]
fn the_attributes_above_a_wikis_folder_apply_to_its_old_files() {
    let wiki =
        TestWiki::with(&[(".gitattributes", "wiki/content/*.md filter=swap\n"), ("wiki/content/a.md", "`= 1`\n")]);
    wiki.git(&["init", "--quiet"]);
    wiki.git(&["config", "filter.swap.clean", "tr 1 7"]);
    wiki.git(&["config", "filter.swap.smudge", "tr 7 1"]);
    wiki.commit();
    wiki.write("wiki/content/a.md", "`= 2`\n");
    wiki.run(&["diff", "HEAD", "wiki"]).succeeds().stdout_has("    1 → 2");
}

#[test]
fn every_row_of_a_repeated_key_is_compared() {
    let wiki = committed("```table\ndata: drops\n```\n");
    wiki.write("content/drops.csv", "monster,count\nRat,1\nRat,2\n1.1,3\n1.10,4\n").commit();
    wiki.write("content/drops.csv", "monster,count\nRat,5\nRat,2\n1.1,4\n1.10,3\n");
    assert_diff(&wiki, &["monster Rat: 1 → 5", "monster 1.1: 3 → 4", "monster 1.10: 4 → 3"]);
}

#[test]
fn grouping_the_digits_moves_no_number() {
    let wiki = committed("`= 123456` and `= rand(99999) == 0 as odds`\n");
    assert_no_diff(wiki.write("sourcedive.toml", "thousands = ' '"));
}

#[test]
fn an_old_picture_that_was_never_fetched_does_not_matter() {
    let wiki = committed("![Map](map.png) `= 1`\n");
    wiki.write("content/map.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n").commit();
    wiki.write("content/map.png", "fetched").replace("content/page.md", "= 1", "= 2");
    assert_diff(&wiki, &["1 → 2"]);
}

const ROWS: &str = "---\neach: it in items\ndescription: \"Weighs {it.weight}.\"\n---\nIt costs `= it.weight * 2`, or `= 5` to rent.\n";

#[test]
fn a_change_on_many_rows_pages_is_summed_up() {
    let wiki = TestWiki::with(&[("content/item.md", ROWS)]);
    let rows: String = (1..=60).map(|n| format!("Item {n:02},{n}\n")).collect();
    wiki.write("content/items.csv", format!("name,weight\n{rows}")).commit();
    wiki.replace("content/item.md", "* 2", "* 3").replace("content/item.md", "= 5", "= 6");
    let run =
        wiki.run(&["diff", "HEAD"]).succeeds().stderr_has("120 results changed, 0 added and 0 removed, on 60 pages");
    let run = run.stdout_has("it.weight * 3, on 60 pages\n    Item 01: 2 → 3\n").stdout_has("and 50 more");
    assert_eq!(run.stdout_has("Item 01, Item 02, Item 03 and 57 more: 5 → 6").stdout.lines().count(), 16);
    wiki.run(&["diff", "HEAD", "--all"]).stdout_has("Item 60: 120 → 180");
}

#[test]
fn rows_and_repeated_sections_cannot_trade_numbers_unseen() {
    let section = ":::for it in items\nIt weighs `= it.weight`.\n:::\n";
    let wiki = TestWiki::with(&[("content/item.md", ROWS), ("content/all.md", section)]);
    wiki.write("content/items.csv", "name,weight\nAxe,1\nBow,2\n").commit();
    assert_no_diff(wiki.write("content/items.csv", "name,weight\nBow,2\nAxe,1\n"));
    wiki.write("content/items.csv", "name,weight\nAxe,2\nBow,1\n");
    assert_diff(&wiki, &["it.weight\n    Axe: 1 → 2\n    Bow: 2 → 1", "Axe: 2 → 4", "Axe: Weighs 1. → Weighs 2."]);
}

#[test]
fn each_version_is_compared_with_itself() {
    let rule = "```formula\ndef bonus() = since(\"2\") ? 5 : 4\n```\n`= bonus()`, always `= 7`.\n";
    let calculator = "```calculator\ninput: n = 0..9\ny \"Best\": min(n, bonus())\n```\n";
    let wiki = TestWiki::with(&[("sourcedive.toml", "[games.moss]\nversions = [1, 2, 3]")]);
    wiki.write("content/moss/a.md", [rule, calculator].concat()).commit();
    wiki.replace("content/moss/a.md", ": 4", ": 3").replace("content/moss/a.md", "= 7", "= 8");
    assert_diff(
        &wiki,
        &[
            "bonus()\n    in version 1: 4 → 3\n  line",
            "in versions 1, 2 and 3: 7 → 8",
            "\n    in version 1, N 4–9: 4 → 3\n\n",
        ],
    );
}

#[test]
fn a_default_that_moves_changes_no_number() {
    let page = "---\neach: it in items\ntitle: \"Axe {since('2') ? 5 : 4}\"\n---\nIt deals `= since(\"2\") ? 5 : 4`.\n";
    let wiki = TestWiki::with(&[("sourcedive.toml", "[games.moss]\nversions = [1, 2]\n")]);
    wiki.write("content/moss/items.csv", "name\nAxe\n").write("content/moss/a.md", page.replace("'", "\\\"")).commit();
    wiki.replace("sourcedive.toml", "2]", "2]\ndefault = \"1\"");
    let run = wiki.run(&["diff", "HEAD"]).succeeds().stderr_has("1 default version moved\n");
    assert_eq!(run.stdout, "The default version of moss moved from 2 to 1.\n\n");
    wiki.run(&["diff", "HEAD", "--format", "markdown"]).stdout_has("moved from `2` to `1`");
}

#[test]
fn a_new_default_is_compared_with_the_old_one() {
    let wiki = TestWiki::with(&[("sourcedive.toml", "[games.moss]\nversions = [1, 2]\n")]);
    wiki.write("content/moss/a.md", "It deals `= 5`, and weighs `= 7`.\n").commit();
    wiki.replace("sourcedive.toml", "2]", "2, 3]").replace("content/moss/a.md", "= 5", "= since(\"3\") ? 6 : 5");
    let run = wiki.run(&["diff", "HEAD"]).succeeds().stdout_has("moved from 2 to 3").stdout_has("in version 3: 5 → 6");
    run.stderr_has("1 result changed, 0 added and 0 removed");
}

#[test]
fn the_first_versions_of_a_game_are_compared_with_what_it_was() {
    let wiki = TestWiki::with(&[("content/moss/a.md", "It deals `= 5`, and weighs `= 7`.\n")]);
    wiki.commit();
    wiki.write("sourcedive.toml", "[games.moss]\nversions = [1, 2]\n");
    assert_no_diff(&wiki);
    let run = wiki.replace("content/moss/a.md", "= 5", "= since(\"2\") ? 6 : 5").run(&["diff", "HEAD"]).succeeds();
    run.stdout_has("in version 2: 5 → 6").stderr_has("1 result changed, 0 added and 0 removed");
}

#[test]
fn a_long_fraction_is_not_written_out() {
    let wiki = committed("`= ratio(1, 2) + p(best(400, d6) < 6)`\n");
    let run = wiki.replace("content/page.md", "400", "401").run(&["diff", "HEAD"]).succeeds();
    assert!(run.stdout_has("differs only past 12 decimal places").stdout.len() < 300);
}
