//! The addresses that a change takes away, and numbers in several languages.

use super::{assert_no_diff, committed};
use crate::support::{TestWiki, assert_lacks};

#[test]
fn a_page_a_row_an_alias_and_a_category_that_go_are_listed_in_each_format() {
    let wiki = committed("---\naliases: [/old.html]\ncategories: [Odds]\n---\nText.");
    wiki.write("content/items.csv", "name\nAxe\nBow\n")
        .write("content/items/item.md", "---\neach: it in items\n---\n")
        .commit();
    wiki.write("content/items.csv", "name\nAxe\n");
    wiki.git(&["mv", "content/page.md", "content/moved.md"]);
    wiki.write("content/moved.md", "Text.");
    let lost = ["items/bow.html", "old.html", "page.html", "special/categories/odds.html"];
    let run = |format| wiki.run(&["diff", "HEAD", "--format", format]).succeeds().stderr_has("4 addresses are gone");
    run("human").stdout_has(&format!("Addresses that are gone\n  {}\n", lost.join("\n  ")));
    run("markdown").stdout_has(&format!("- `{}`\n", lost.join("`\n- `")));
    let json: serde_json::Value = serde_json::from_str(&run("json").stdout).unwrap();
    assert_eq!(json, serde_json::json!({"changes": [], "moved_defaults": [], "lost_addresses": lost}));
}

#[test]
fn an_address_that_an_alias_keeps_is_not_gone() {
    let wiki = committed("Text.");
    wiki.git(&["mv", "content/page.md", "content/moved.md"]);
    assert_no_diff(wiki.write("content/moved.md", "---\naliases: [/page.html]\n---\nText."));
}

#[test]
fn a_number_is_listed_once_for_all_languages_unless_only_a_translation_shows_it() {
    let table = |label| format!("```table\nx \"{label}\": favor\ny \"{label}\": steals(favor)\n```\n");
    let wiki: TestWiki = committed(&format!("It steals on `= steals(500)`.\n\n{}", table("Favor")));
    wiki.write("sourcedive.toml", "translations = [\"de\", \"ja\"]\n");
    wiki.write(
        "content/page.de.md",
        format!("Sie stiehlt bei `= steals(500)` und `= steals(1000)`.\n\n{}", table("Gunst")),
    );
    wiki.write("content/page.ja.md", "`= steals(500)` と `= steals(1000)`").commit();
    let run = wiki.replace("content/rules.md", "500", "600").run(&["diff", "HEAD"]).succeeds();
    let listed = run
        .stderr_has("3 results changed")
        .stdout_has("content/page.de.md\n  line 1, inline value: steals(1000)")
        .stdout;
    assert_eq!(listed.matches("steals(500)").count(), 1, "{listed}");
    assert_lacks(&listed, "Gunst");
    let json: serde_json::Value =
        serde_json::from_str(&wiki.run(&["diff", "HEAD", "--format", "json"]).stdout).unwrap();
    assert_eq!(json["changes"][0]["differences"][0], serde_json::json!({"inputs": "", "old": "11.1%", "new": "10%"}));
}

#[test]
fn a_part_that_only_a_translation_embeds_is_said_to_be_on_that() {
    let wiki = committed("Text.");
    wiki.write("sourcedive.toml", "translations = [\"de\"]\n");
    wiki.write("content/_odds.md", "`= steals(500)`").write("content/page.de.md", "![[_odds]]").commit();
    wiki.replace("content/rules.md", "500", "600");
    wiki.run(&["diff", "HEAD"]).succeeds().stdout_has("on page.de.md: 11.1% → 10%");
}
