//! The command line: `check`, `eval`, help, exit status and streams.

mod promises;

use std::process::Stdio;

use crate::support::{BINARY, Run, TestWiki, assert_lacks};

const RULE: &str = "```formula\ndef hits(skill = 1) = d6 <= skill\n```\n";

#[test]
fn every_command_has_help_with_examples() {
    let folder = TestWiki::new();
    for command in ["init", "serve", "build", "check", "eval", "verify", "diff", "drift", "completions"] {
        folder.run(&[command, "--help"]).succeeds().stdout_has(&format!("  sourcedive {command}"));
    }
    folder.run(&["--version"]).succeeds().stdout_has(env!("CARGO_PKG_VERSION"));
    folder.run(&["completions", "bash"]).succeeds().stdout_has("--base-url");
}

#[test]
fn wrong_usage_exits_2_and_a_missing_wiki_1() {
    let folder = TestWiki::new();
    folder.run(&["biuld"]).exits(2).stderr_has("build");
    folder.run(&["build", "--base-url", "javascript:1"]).exits(2);
    folder.run(&["build"]).fails().stderr_has("not a wiki").stderr_has("sourcedive init");
    folder.run(&["eval", "1", "--wiki", "nowhere"]).fails().stderr_has("`nowhere` is not a wiki");
}

#[test]
fn one_run_reports_the_errors_of_every_phase_in_order() {
    let cited = "```formula\n/// source: gmae a.c:1\ndef f() = 1\n```\n";
    let wiki = TestWiki::with(&[("content/a.md", "`= 1 / 0`\n\n[x](gone.md)\n\n`= hist()`"), ("content/b.md", cited)]);
    let run = wiki.write("content/c.md", RULE).run(&["check", "--format", "json"]).fails().stderr_has("4 errors");
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let place = |each: &serde_json::Value| format!("{}:{}", each["path"].as_str().unwrap(), each["line"]);
    let places: Vec<_> = report["diagnostics"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(places, ["content/a.md:1", "content/a.md:3", "content/a.md:5", "content/b.md:2"]);
    assert!(!wiki.exists("site"));
}

#[test]
fn annotations_name_files_from_the_root_of_the_repository() {
    let repository = TestWiki::with(&[(".git/HEAD", ""), ("wiki/content/a.md", "one\n\n`= nope`")]);
    let mut command = repository.command(BINARY);
    command.current_dir(repository.path("wiki")).args(["check", "--format", "github"]);
    Run::of(&mut command).fails().stdout_has("::error file=wiki/content/a.md,line=3,endLine=3,col=4,endColumn=7");
}

#[test]
fn strict_makes_a_warning_fail() {
    let wiki = TestWiki::with(&[("content/a.md", "[[Unwritten]]")]);
    wiki.run(&["check"]).succeeds().stderr_has("with 1 warning");
    wiki.run(&["check", "--strict"]).fails();
    wiki.run(&["build", "--strict"]).fails().stderr_has("`--strict`");
    assert!(!wiki.exists("site"));
}

#[test]
fn quiet_drops_the_summary_and_keeps_diagnostics() {
    let wiki = TestWiki::with(&[("content/a.md", "a")]);
    wiki.run(&["build"]).succeeds().stderr_has("Built 1 page in");
    assert_eq!(wiki.run(&["build", "--quiet"]).succeeds().stderr, "");
    let run = wiki.write("content/a.md", "`= nope`").run(&["--quiet", "build"]).fails().stderr_has("content/a.md:1:4");
    assert_lacks(&run.stderr, "\u{1b}");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = TestWiki::new();
    let mut command = folder.command(BINARY);
    let mut child =
        command.args(["eval", "rand(50000)"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn eval_prints_a_table_or_json() {
    let folder = TestWiki::new();
    let json = folder.run(&["eval", "-d2", "--json"]).succeeds().stdout;
    assert_eq!(json, "{\"outcomes\":[{\"value\":\"-2\",\"p\":\"1/2\"},{\"value\":\"-1\",\"p\":\"1/2\"}]}\n");
    let table = folder.run(&["eval", "2d2"]).succeeds().stdout;
    let (half, whole) = ("█".repeat(20), "█".repeat(40));
    let rows = format!("    2     25%    1/4  {half}\n    3     50%    1/2  {whole}\n    4     25%    1/4  {half}\n");
    assert_eq!(table, format!("value  chance  exact\n{rows}"));
    folder.run(&["eval", "1 + 1 / 0"]).fails().stderr_has("<expression>:1:");
}

#[test]
fn eval_uses_the_wiki_only_when_it_must() {
    let wiki = TestWiki::with(&[("content/game/a.md", RULE)]);
    wiki.run(&["eval", "p(game.hits(2))"]).succeeds().stdout_has("1/3");
    wiki.write("content/game/b.md", RULE).run(&["eval", "game.hits()"]).fails().stderr_has("content/game/b.md");
    wiki.run(&["eval", "d6"]).succeeds();
}

/// What a workflow's runner would obey in a run's output.
fn workflow_commands(run: &Run) -> Vec<&str> {
    let lines = run.stdout.split(['\n', '\r']).chain(run.stderr.split(['\n', '\r']));
    lines.filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
}

#[cfg(unix)]
#[test]
fn no_text_of_a_wiki_becomes_a_workflow_command() {
    let forged = "a\n::error::forged\r::error::forged\n \u{1b}[0m::error::forged ##[error]forged";
    let wiki = TestWiki::with(&[("content/a.md", "```table\ndata: t\n```\n`= t[\"k\"].note`")]);
    wiki.write("content/t.csv", "key,note\nk,plain\n").commit();
    wiki.write("content/t.csv", format!("key,note\nk,\"{forged}\"\n\"{forged}\",x\n"));
    let quiet = |arguments: &[&str]| {
        let run = wiki.run(arguments);
        assert!(format!("{run:?}").contains("forged"), "{arguments:?}: {run:?}");
        assert_eq!(workflow_commands(&run), [""; 0], "{arguments:?}");
        run
    };
    quiet(&["diff", "HEAD"]);
    quiet(&["diff", "HEAD", "--format", "markdown"]);
    quiet(&["eval", "t[\"k\"].note"]);
    quiet(&["eval", "t[\"k\"].note", "--json"]);

    wiki.write(&format!("content/{forged}.md"), "").write("content/b.md", "`= t[\"k\"].note + 1` ##[error]\n");
    quiet(&["check"]);
    quiet(&["build"]);
    let report: serde_json::Value = serde_json::from_str(&quiet(&["check", "--format", "json"]).stdout).unwrap();
    assert_eq!(report["diagnostics"][0]["path"], format!("content/{forged}.md"));
    let run = wiki.run(&["check", "--format", "github"]);
    let commands = workflow_commands(&run);
    assert_eq!(commands.len(), report["diagnostics"].as_array().unwrap().len());
    assert!(commands.iter().all(|line| line.contains(" file=content/") && !line.contains("##[")), "{commands:?}");
}

#[test]
fn hundreds_of_one_kind_are_summed_up_for_people_and_kept_for_programs() {
    let links: String = (0..300).map(|n| format!("[x](gone{n}.md)\n\n")).collect();
    let wiki = TestWiki::with(&[("content/a.md", &links), ("content/z.md", "`= nope`")]);
    let run = wiki.run(&["check"]).fails().stderr_has("295 more errors").stderr_has("Failed with 301 errors");
    let run = run.stderr_has("dead_links = \"warn\"").stderr_has("gone4.md").stderr_has("`nope`");
    assert_lacks(&run.stderr, "gone5.md");
    wiki.run(&["check", "--format", "json"]).stdout_has("gone299.md");

    let mut command = wiki.command(BINARY);
    Run::of(command.args(["check", "--format", "github"]).env("GITHUB_STEP_SUMMARY", "summary")).fails();
    assert_eq!(wiki.read("summary").matches("\n| error | `content/").count(), 301);
}
