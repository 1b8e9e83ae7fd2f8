//! `sourcedive drift`, on a game whose history the test makes.

use crate::support::{Run, TestWiki, assert_lacks};

const WHIP: &str = "bool whip(int favor)\n{\n  int sides = 10 - favor / 200;\n  if (rand() % sides)\n    return false;\n  return steal();\n}\n";
const MACE: &str = "bool mace()\n{\n  crush();\n  if (rand() % 5)\n    return false;\n  return explode();\n}\n";
const SPEAR: &str = "bool spear()\n{\n  pierce();\n  if (rand() % 5)\n    return false;\n  return teleport();\n}\n";
const PAGE: &str = "```formula
/// source: game src/gear.c:3-4
def whip(favor: 0..1000 = 0) = one_in(10 - favor / 200)
/// source: game src/gear.c:11
def mace() = one_in(5)
```
";

struct Project {
    game: TestWiki,
    wiki: TestWiki,
}

impl Project {
    fn new() -> Self {
        let game = TestWiki::with(&[("src/gear.c", &[WHIP, MACE, SPEAR].concat())]);
        let config =
            format!("[sources.game]\nrepository = \"https://example.org/game\"\ncommit = \"{}\"\n", game.commit());
        Self { game, wiki: TestWiki::with(&[("sourcedive.toml", &config), ("content/gear.md", PAGE)]) }
    }

    fn release(&self, parts: &[&str]) -> &Self {
        self.game.write("src/gear.c", parts.concat()).commit();
        self
    }

    fn drift(&self, options: &[&str]) -> Run {
        self.wiki.run(&[&["drift", "game", self.game.root().to_str().unwrap()], options].concat())
    }
}

#[test]
fn a_changed_line_is_shown_with_its_formula() {
    let project = Project::new();
    project.release(&[&WHIP.replace("200", "250"), MACE, SPEAR]);
    let run = project.drift(&[]).fails().stdout_has("changed: whip (content/gear.md:2)");
    let run = run.stdout_has("-  int sides = 10 - favor / 200;").stdout_has("+  int sides = 10 - favor / 250;");
    assert_lacks(&run.stdout, "mace");
    project.drift(&["--to", "HEAD~1"]).succeeds().stderr_has("0 changed, 0 moved, 2 unchanged");
}

#[test]
fn a_line_added_among_the_cited_ones_is_a_change() {
    let project = Project::new();
    project.release(&[&WHIP.replace("  if", "  sides *= 2;\n  if"), MACE, SPEAR]);
    project.drift(&[]).fails().stdout_has("+  sides *= 2;").stdout_has("moved: mace");
}

#[test]
fn lines_that_were_pushed_down_and_respaced_only_moved() {
    let project = Project::new();
    project.release(&["// one\n// two\n", &WHIP.replace("  ", "\t").replace('\n', "\r\n"), MACE, SPEAR]);
    project.drift(&[]).succeeds().stdout_has("src/gear.c:3-4 is now src/gear.c:5-6").stdout_has("is now src/gear.c:13");
}

#[test]
fn a_function_is_followed_within_its_file_and_to_another() {
    let project = Project::new();
    project.release(&[MACE, SPEAR, WHIP]).drift(&[]).succeeds().stdout_has("is now src/gear.c:17-18");
    project.game.write("src/maces.c", MACE);
    project.release(&[WHIP, SPEAR]).drift(&[]).succeeds().stdout_has("src/gear.c:11 is now src/maces.c:4");
}

#[test]
fn the_same_line_in_another_function_does_not_hide_a_change() {
    let project = Project::new();
    project.release(&[WHIP, &MACE.replace('5', "3"), SPEAR]);
    project.drift(&[]).fails().stdout_has("changed: mace").stdout_has("+  if (rand() % 3)");
    project.release(&[WHIP, SPEAR]).drift(&[]).fails().stdout_has("changed: mace");
}

#[test]
fn a_renamed_file_moved_and_a_deleted_one_changed() {
    let project = Project::new();
    project.game.git(&["mv", "src/gear.c", "src/new gear.c"]);
    project.game.commit();
    project.drift(&[]).succeeds().stdout_has("is now src/new gear.c:3-4");
    project.game.git(&["rm", "src/new gear.c"]);
    project.game.commit();
    project.drift(&[]).fails().stdout_has("the file is gone");
}

#[test]
fn a_citation_that_never_fitted_fails() {
    let project = Project::new();
    project.wiki.replace("content/gear.md", "gear.c:11", "gear.c:99").replace(
        "content/gear.md",
        "gear.c:3",
        "gone.c:3",
    );
    project.drift(&[]).fails().stdout_has("has 21 lines").stdout_has("no such file");
}

#[test]
fn wrong_arguments_get_advice() {
    let project = Project::new();
    project.wiki.run(&["drift", "gane", "."]).fails().stderr_has("did you mean `game`?");
    project.wiki.run(&["drift", "game", "."]).fails().stderr_has("as a git repository");
    project.drift(&["--to", "v9"]).fails().stderr_has("no revision `v9`");
}

#[test]
fn an_edited_function_has_changed_wherever_a_copy_of_the_old_one_is() {
    let project = Project::new();
    let (edited, copy) = (WHIP.replace("200", "250"), WHIP.replace("whip", "old_whip"));
    let rewritten = "bool whip(int favor)\n{\n  return lucky(favor);\n}\n";
    for parts in [
        [&edited, MACE, SPEAR, &copy],
        [&copy, &edited, MACE, SPEAR],
        [&copy, MACE, SPEAR, &edited],
        [WHIP, MACE, SPEAR, &edited],
        [rewritten, MACE, SPEAR, &copy],
    ] {
        project.release(&parts).drift(&[]).fails().stdout_has("changed: whip");
    }
    project.game.write("src/legacy.c", WHIP);
    project.release(&[&edited, MACE, SPEAR]).drift(&[]).fails().stdout_has("+  int sides = 10 - favor / 250;");
    project.game.write("src/whips.c", &edited);
    project.release(&[MACE, SPEAR]).drift(&[]).fails().stdout_has("changed: whip");
}

#[test]
fn tokens_are_compared_and_not_their_spacing() {
    let project = Project::new();
    let wrapped = WHIP.replace("10 - favor", "10\n    -favor").replace("  if (", "\n  if(");
    project.release(&[&wrapped, MACE, SPEAR]).drift(&[]).succeeds().stdout_has("gear.c:3-4 is now src/gear.c:3-6");
    project.release(&[&WHIP.replace("int sides", "intsides"), MACE, SPEAR]).drift(&[]).fails();
    project.release(&["/*\n", WHIP, "*/\n", MACE, SPEAR]).drift(&[]).fails().stdout_has("changed: whip");
}

#[test]
fn a_later_version_is_followed_from_its_own_citations() {
    let project = Project::new();
    project.release(&[MACE, &WHIP.replace("200", "250"), SPEAR]).drift(&[]).fails();
    let pin = format!("[sources.'game@2']\ncommit = '{}'\n[games.game]\nversions = [1, 2]\n", project.game.commit());
    project.wiki.write("sourcedive.toml", project.wiki.read("sourcedive.toml") + &pin);
    let cited = "/// source: game@2 src/gear.c:10-11\ndef whip";
    project.wiki.replace("content/gear.md", "def whip", cited).write("content/game/index.md", "");
    project.drift(&[]).succeeds().stderr_has("2 formulas").stderr_has("0 changed");
    project.release(&[MACE, &WHIP.replace("200", "300"), SPEAR]);
    let run = project.drift(&[]).fails().stdout_has("changed: whip (content/gear.md:3), since game@2");
    run.stdout_has("-  int sides = 10 - favor / 250;");
}

#[test]
fn the_citations_of_a_tables_rows_are_followed() {
    let project = Project::new();
    let table = "name,source\nWhip,game src/gear.c:3\nSpear,game src/gear.c:18-19\nClub,a forum\nNet,\n";
    project.wiki.write("content/arms.csv", table);
    project.release(&[WHIP, MACE, &SPEAR.replace('5', "6")]);
    let run = project.drift(&[]).fails().stdout_has("changed: arms[\"Spear\"] (content/arms.csv:3)");
    run.stderr_has("2 formulas and 2 table rows").stderr_has("1 changed, 0 moved, 3 unchanged");
}

impl Project {
    /// Commits the game as it stands, pins that, and cites only `cited`.
    fn cite(&self, cited: &str) {
        self.pin(&self.game.commit());
        self.wiki.write("content/gear.md", format!("```formula\n/// source: game {cited}\ndef rule() = 1\n```\n"));
    }

    fn pin(&self, pin: &str) -> &Self {
        let config = format!("[sources.game]\nrepository = \"https://example.org/game\"\ncommit = \"{pin}\"\n");
        self.wiki.write("sourcedive.toml", config);
        self
    }
}

#[test]
fn a_long_patch_shows_the_cited_lines_old_and_new() {
    let project = Project::new();
    let code = |is_edited: fn(usize) -> bool| -> String {
        (1..=300).map(|n| format!("int hp{n} = {};\n", if is_edited(n) { 2 } else { 1 })).collect()
    };
    let (old, new) = (code(|_| false), code(|n| (20..=200).contains(&n)));
    let padded = new.replace("int hp21 ", &("pad();\n".repeat(120) + "int hp21 "));
    for (cited, new) in [
        ("src/gear.c:150-151", &new),
        ("src/gear.c:150-151", &padded),
        ("src/gear.c", &code(|n| n == 150 || n == 151)),
        ("src/gear.c:30-160", &code(|n| (30..=160).contains(&n))),
    ] {
        project.release(&[&old]).cite(cited);
        let run = project.release(&[new]).drift(&[]).fails();
        let run =
            run.stdout_has("-int hp150 = 1;\n    -int hp151 = 1;").stdout_has("+int hp150 = 2;\n    +int hp151 = 2;");
        assert_lacks(&run.stdout, "hp100");
    }
}

#[test]
fn a_file_in_git_lfs_is_compared_and_not_its_pointer() {
    let project = Project::new();
    let pointer = |oid: &str| format!("version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\nsize 9\n");
    project.game.write(".gitattributes", "*.dat filter=lfs\n").write("items.dat", pointer("aa"));
    project.cite("items.dat:1");
    project.drift(&[]).succeeds();
    project.game.write("items.dat", pointer("bb")).commit();
    project.drift(&[]).fails().stdout_has("changed: rule").stdout_has("Git LFS");

    // Stands in for Git LFS: it gives a line of text for a pointer.
    project.game.git(&["config", "filter.lfs.smudge", "sed -n 's/oid sha256:/price /p'"]);
    project.drift(&[]).fails().stdout_has("-price aa\n    +price bb");
}

#[test]
fn a_file_in_a_submodule_needs_a_pin_of_its_own() {
    let (project, engine) = (Project::new(), TestWiki::with(&[("dice.c", WHIP)]));
    let (hash, source) = (engine.commit(), engine.root().to_str().unwrap());
    project.game.git(&["-c", "protocol.file.allow=always", "submodule", "--quiet", "add", source, "lib/engine"]);
    project.cite("lib/engine/dice.c:3");
    let run = project.drift(&[]).fails().stdout_has("`lib/engine` is a submodule; pin that repository");
    run.stdout_has(&hash);
    project.cite("src");
    project.drift(&[]).fails().stdout_has("it is a folder");
}

#[test]
fn a_pin_is_a_hash_or_a_tag() {
    let project = Project::new();
    let hash = project.game.commit();
    project.game.git(&["tag", "--annotate", "--message", "One", "v1"]);
    project.game.git(&["branch", "stable"]);
    project.game.git(&["branch", "cafe"]);
    project.game.git(&["update-ref", "refs/remotes/origin/next", "HEAD"]);
    for pin in ["v1", &hash[..8]] {
        project.pin(pin).drift(&[]).succeeds();
    }
    for pin in ["stable", "cafe", "next"] {
        project.pin(pin).drift(&[]).fails().stderr_has("neither a hash nor a tag").stderr_has(&hash);
    }
}

#[test]
fn write_moves_the_citations_and_the_pin_and_no_other_byte() {
    let project = Project::new();
    let page =
        format!("\u{feff}Lines 3-4 of src/gear.c:3-4.\n\n{}", PAGE.replace(":11", ":1, 11 – 12")).replace('\n', "\r\n");
    let table = "name;source;size\r\nMace;game src/gear.c:11;11\r\n";
    project.wiki.write("content/gear.md", &page).write("content/arms.csv", table);
    let (settings, pinned) = (project.wiki.read("sourcedive.toml"), project.game.git(&["rev-parse", "HEAD"]));
    project.release(&[WHIP, "\n\n", MACE, SPEAR]);
    project.drift(&["--write"]).succeeds().stderr_has("Rewrote 2 citations");
    assert_eq!(project.wiki.read("content/gear.md"), page.replace("11 – 12", "13 – 14"));
    assert_eq!(project.wiki.read("content/arms.csv"), table.replace(":11", ":13"));
    let head = project.game.git(&["rev-parse", "HEAD"]);
    assert_eq!(project.wiki.read("sourcedive.toml"), settings.replace(&pinned, &head));
    project.drift(&["--write"]).succeeds().stderr_has("0 changed, 0 moved, 3 unchanged");
}

#[test]
fn write_follows_a_file_that_was_renamed() {
    let project = Project::new();
    project.game.git(&["mv", "src/gear.c", "src/arms.c"]);
    project.game.commit();
    project.drift(&["--write"]).succeeds();
    assert_eq!(project.wiki.read("content/gear.md"), PAGE.replace("gear.c", "arms.c"));
}

#[test]
fn write_leaves_a_changed_citation_and_its_pin_and_moves_nothing_twice() {
    let project = Project::new();
    let pinned = project.game.git(&["rev-parse", "HEAD"]);
    project.release(&[&WHIP.replace("200", "250"), "\n", MACE, SPEAR]);
    project.drift(&["--write"]).fails().stdout_has("changed: whip").stderr_has("Mend the other 1");
    project.drift(&["--write"]).fails().stderr_has("an earlier `--write`");
    assert_eq!(project.wiki.read("content/gear.md"), PAGE.replace(":11", ":12"));
    project.drift(&[]).fails().stdout_has("changed: whip");
    project.wiki.replace("sourcedive.toml", &pinned, &project.game.git(&["rev-parse", "HEAD"]));
    project.drift(&["--write"]).succeeds().stderr_has("0 changed, 0 moved, 2 unchanged");
}

#[test]
fn write_takes_the_citations_of_a_draft_along() {
    let project = Project::new();
    let draft =
        "---\ndraft: true\n---\n`= unfinished(`\n\n```formula\n/// source: game src/gear.c:11\ndef club() = 1\n```\n";
    project.wiki.write("content/draft.md", draft);
    project.release(&["\n", WHIP, MACE, SPEAR]).drift(&["--write"]).succeeds().stderr_has("Rewrote 3 citations");
    assert_eq!(project.wiki.read("content/draft.md"), draft.replace(":11", ":12"));
}
