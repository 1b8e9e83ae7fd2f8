//! `sourcedive init`, and the workflow that it writes.

#[cfg(unix)]
mod action;

use crate::support::{TestWiki, assert_has, assert_lacks, files_under, project_root};

const WORKFLOW: &str = ".github/workflows/wiki.yml";

fn starter() -> TestWiki {
    let wiki = TestWiki::new();
    wiki.run(&["init", "."]).succeeds().stderr_has("Settings > Pages > Source");
    wiki
}

#[test]
fn the_starter_is_written_whole_and_builds_without_a_warning() {
    let wiki = starter();
    let mut shipped = files_under(&project_root().join("starter"));
    shipped.retain(|path, _| !path.starts_with("site/"));
    shipped.insert(WORKFLOW.into(), wiki.read(WORKFLOW).into());
    assert!(files_under(wiki.root()) == shipped, "init and starter/ differ");
    wiki.build();
    assert_has(&wiki.read("site/index.html"), r#"<data value="1/6">16.7%</data>"#);
    assert_has(&wiki.read("site/dungeon/combat.html"), r#"<data value="3/4">75%</data>"#);
}

#[test]
fn init_overwrites_nothing() {
    let wiki = TestWiki::with(&[("README.md", "mine")]);
    wiki.run(&["init", "."]).succeeds().stderr_has("Kept");
    assert_eq!(wiki.read("README.md"), "mine");

    wiki.write("content/index.md", "edited");
    let before = files_under(wiki.root());
    wiki.run(&["init", "."]).fails().stderr_has("already exists");
    wiki.run(&["init", "README.md"]).fails().stderr_has("cannot write");
    assert!(files_under(wiki.root()) == before);
}

/// Sets up a folder of pages, checks that nothing else was added or changed, and gives the settings after the title.
fn settings_for(files: &[(&str, &str)]) -> String {
    let wiki = TestWiki::with(files);
    let before = files_under(wiki.root());
    let run = wiki.run(&["init", "."]).succeeds();
    let mut after = files_under(wiki.root());
    after.retain(|path, _| !path.ends_with("_redirects.txt"));
    assert!(after.remove(WORKFLOW).is_some() && after.remove("sourcedive.toml").is_some() && after == before);
    wiki.run(&["check"]).succeeds();
    let config = wiki.read("sourcedive.toml");
    config.lines().for_each(|line| assert_has(&run.stderr, line));
    config.lines().skip(1).collect::<Vec<_>>().join(", ").replace('"', "")
}

#[test]
fn a_folder_of_pages_gets_only_the_settings_that_fit_and_the_workflow() {
    for (files, settings) in [
        (&[("content/a.md", "[[a]] %")][..], "content = content"),
        (&[("README.md", ""), ("docs/a.md", "[b](b.md)")], "content = docs, dead_links = warn"),
        (
            &[("mkdocs.yml", "site_name: A\ndocs_dir: text/\nx: !!python/name:a.b"), ("text/a.md", "")],
            "content = text, dialect = mkdocs",
        ),
        (&[(".obsidian/app.json", ""), ("Gear/Axe.md", "[[Bow]]"), ("Bow.md", "")], "content = ., dialect = obsidian"),
        (&[("Home.md", "[[See|Axe]]"), ("Axe.md", ""), ("_Sidebar.md", "")], "content = ., dialect = github-wiki"),
        (&[("docusaurus.config.ts", ""), ("docs/a.md", ""), ("blog/b.md", "")], "content = docs, dialect = docusaurus"),
    ] {
        assert_eq!(settings_for(files), settings);
    }
}

#[test]
fn init_keeps_private_what_the_old_tool_did() {
    let plugin = "plugins:\n  - search\n  - exclude:\n      glob: ['*/b*.md']\nx: !!python/name:a.b";
    for (name, setting, content) in [
        ("mkdocs.yml", "exclude_docs: |\n  # Ours\n  a/  # Staff\n", "docs/"),
        ("mkdocs.yml", "draft_docs: b*.md", "docs/"),
        ("mkdocs.yml", plugin, "docs/"),
        (".obsidian/publish.json", r#"{"excluded": ["a/[x]"]}"#, ""),
        (".obsidian/publish.json", r#"{"included": ["open"]}"#, ""),
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["a/", "art/"]}"#, ""),
        (".obsidian/templates.json", r#"{"folder": "a"}"#, ""),
        ("quartz.config.ts", "config = { ignorePatterns: [\"private\", 'a'], }", "content/"),
        ("docs/.vitepress/config.ts", "export default { srcExclude: ['**/bans.md'] }", "docs/"),
        ("docusaurus.config.js", "a = { presets: [['classic', { docs: { exclude: ['a/**'] } }]] }", "docs/"),
        ("_config.yml", "exclude: [Gemfile, docs/a]", "docs/"),
    ] {
        let wiki = TestWiki::with(&[(name, setting)]);
        wiki.write(&format!("{content}a/[x]/bans.md"), "").write(&format!("{content}art/map.png"), "");
        wiki.write(&format!("{content}open/eels.md"), "![Map](../art/map.png)");
        wiki.run(&["init", "."]).succeeds().stderr_has("exclude = ");
        assert!(wiki.build().exists("site/open/eels.html") && !wiki.exists("site/a"), "{setting}");
    }
    let with_templates = [("mkdocs.yml", ""), ("docs/a.md", ""), ("docs/templates/b.md", "")];
    assert_eq!(settings_for(&with_templates), "content = docs, dialect = mkdocs, exclude = [/templates/]");
    assert_eq!(settings_for(&[("a.md", "---\npublish: true\n---\n")]), "content = ., pages = marked");
}

#[test]
fn init_stops_at_such_a_setting_that_it_cannot_read() {
    for (name, setting) in [
        ("mkdocs.yml", "exclude_docs: !ENV PRIVATE"),
        ("mkdocs.yml", "INHERIT: base.yml"),
        ("mkdocs.yml", "plugins:\n  - exclude:\n      regex: ['.*x']"),
        (".obsidian/publish.json", r#"{"excluded": ["#),
        (".obsidian/app.json", r#"{"userIgnoreFilters": ["/^x/"]}"#),
        ("quartz.config.ts", "config = { ignorePatterns: [hidden] }"),
        ("docusaurus.config.js", "a = { presets: [['classic', { docs: { include: ['a.md'] } }]] }"),
        ("docusaurus.config.js", "docs = { exclude: ['a.md'] }; a = { presets: [['classic', { docs }]] }"),
    ] {
        let wiki = TestWiki::with(&[(name, setting), ("docs/a.md", "")]);
        wiki.run(&["init", "."]).fails().stderr_has(name).stderr_has("nothing was written");
        assert!(!wiki.exists("sourcedive.toml") && !wiki.exists(WORKFLOW));
        wiki.write("sourcedive.toml", "content = 'docs'").run(&["init", "."]).succeeds();
    }
}

#[test]
fn init_writes_the_repositorys_address_and_its_default_branch() {
    let wiki = TestWiki::new();
    wiki.git(&["init", "--quiet", "--initial-branch=trunk"]);
    wiki.git(&["remote", "add", "origin", "git@example.org:owner/notes.git"]);
    wiki.run(&["init", "."]).succeeds().stderr_has("push to the branch trunk");
    assert_has(&wiki.build().read("site/index.html"), "https://example.org/owner/notes/edit/trunk/content/index.md");

    wiki.write("guide/a.md", "").commit();
    wiki.git(&["symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable"]);
    wiki.run(&["init", "guide"]).succeeds().stderr_has("repository's root");
    assert_has(&wiki.read("guide/sourcedive.toml"), "branch = \"stable/guide\"");
    assert_has(&wiki.read(&format!("guide/{WORKFLOW}")), "WIKI: \"guide\"");

    std::fs::create_dir(wiki.path("apart")).unwrap();
    wiki.run(&["init", "apart"]).succeeds();
    assert_lacks(&wiki.read("apart/sourcedive.toml"), "example.org");
}

#[cfg(unix)]
mod workflow {
    use std::path::Path;

    use super::*;
    use crate::support::{BINARY, Run};

    /// Runs a step of the build job as GitHub does, with this sourcedive on the path.
    fn step(wiki: &TestWiki, name: &str, variables: &[(&str, &str)]) -> Run {
        let workflow: serde_json::Value = serde_saphyr::from_str(&wiki.read(WORKFLOW)).unwrap();
        let steps = workflow["jobs"]["build"]["steps"].as_array().unwrap();
        let script = steps.iter().find(|step| step["name"] == name).unwrap()["run"].as_str().unwrap();
        let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        Run::of(
            wiki.command("bash")
                .args(["-e", "-c", script])
                .env("PATH", path)
                .env("WIKI", ".")
                .envs(variables.iter().copied()),
        )
    }

    #[test]
    fn a_pull_request_is_checked_summed_up_and_built() {
        let wiki = starter();
        wiki.commit();
        wiki.git(&["switch", "--quiet", "--create", "edit"]);
        wiki.replace("content/dungeon/combat.md", "skill / 4", "skill / 5").commit();
        wiki.git(&["switch", "--quiet", "--detach", "main"]);
        wiki.git(&["merge", "--quiet", "--no-ff", "--no-edit", "edit"]);

        step(&wiki, "Check the pages", &[]).succeeds();
        step(&wiki, "List the numbers that move", &[("GITHUB_STEP_SUMMARY", "summary.txt")]).succeeds();
        assert_has(&wiki.read("summary.txt"), "| `hits(20)` | `75%` | `70%` |");
        assert_has(&wiki.read("summary.txt"), "content/dungeon/weapons.md");
        step(&wiki, "Build the site", &[("BASE_URL", "")]).succeeds();
        assert_has(&wiki.read("site/dungeon/combat.html"), ">70%</data>");
    }

    #[test]
    fn the_main_branch_is_built_for_its_address() {
        let wiki = starter();
        step(&wiki, "Build the site", &[("BASE_URL", "https://example.org/repo")]).succeeds();
        assert_has(&wiki.read("site/sitemap.xml"), "https://example.org/repo/dungeon/combat.html");
    }

    #[test]
    fn a_mistake_is_annotated_on_its_line() {
        let wiki = starter();
        wiki.write("content/dungeon/new.md", "# New\n\n`= hitz(3)`\n");
        let run = step(&wiki, "Check the pages", &[]).fails();
        assert_has(&(run.stdout + &run.stderr), "::error file=content/dungeon/new.md,line=3,");
    }
}
