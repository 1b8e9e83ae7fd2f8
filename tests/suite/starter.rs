//! `sourcedive init`, and the workflow that it writes.

use crate::support::{TestWiki, assert_has, files_under, project_root};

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
    assert!(files_under(wiki.root()) == shipped, "init and starter/ differ");
    wiki.build();
    assert_has(&wiki.read("site/index.html"), r#"<data value="1/6">16.7%</data>"#);
    assert_has(&wiki.read("site/dungeon/combat.html"), r#"<data value="3/4">75%</data>"#);
    assert_has(&wiki.read(WORKFLOW), concat!("SOURCEDIVE_VERSION: v", env!("CARGO_PKG_VERSION"), " "));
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
        Run::of(wiki.command("bash").args(["-e", "-c", script]).env("PATH", path).envs(variables.iter().copied()))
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

    #[test]
    fn the_install_step_asks_for_the_address() {
        let run = step(&starter(), "Install sourcedive", &[("SOURCEDIVE_REPOSITORY", "")]);
        run.fails().stdout_has("::error::Set SOURCEDIVE_REPOSITORY");
    }
}
