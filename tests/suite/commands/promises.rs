//! Each flag and each public Rust item of release 1, used as a program written against it would.

use std::collections::HashSet;

use serde_json::json;
use sourcedive::{Diagnostic, Distribution, Error, Probability, Report, Severity, Value, Wiki};

use super::RULE;
use crate::support::{TestWiki, assert_has};

#[test]
fn build_and_check_take_their_flags() {
    let folder = TestWiki::with(&[("w/content/a.md", "[[Unwritten]]")]);
    folder.run(&["build", "w", "--out", "o", "--base-url", "https://example.org/x", "-q"]).succeeds();
    assert_has(&folder.read("o/sitemap.xml"), "https://example.org/x/a.html");
    folder.run(&["build", "w", "--strict"]).fails();
    assert!(folder.run(&["build", "w"]).succeeds().stdout.is_empty() && folder.exists("w/site/a.html"));
    folder.run(&["check", "w", "--format", "human", "--strict"]).fails().stderr_has("w/content/a.md:1:1");
    folder.run(&["check", "w", "--format", "github"]).succeeds().stdout_has("::warning file=");
}

#[test]
fn the_json_of_check_has_its_fields() {
    let wiki = TestWiki::with(&[("content/a.md", "\n`= hist()`"), ("content/b.md", RULE)]);
    let mut report: serde_json::Value = wiki.run(&["check", "--format", "json"]).fails().stdout.parse().unwrap();
    assert_has(report["diagnostics"][0]["message"].take().as_str().unwrap(), "`hist`");
    let expected = json!({
        "severity": "error", "message": null, "path": "content/a.md", "line": 2, "column": 4, "end_line": 2,
        "end_column": 8, "notes": [], "help": "did you mean `hits`?", "related": null
    });
    assert_eq!(report, json!({ "diagnostics": [expected] }));
}

#[test]
fn the_other_commands_take_their_flags() {
    let cited = "```formula\n/// source: game a.c:1\ndef hits() = one_in(3)\n```\n`= hits()`";
    let folder = TestWiki::with(&[("w/content/a.md", cited), ("a.c", "int a;")]);
    let config = format!("[sources.game]\nrepository = 'https://example.org/g'\ncommit = '{}'", folder.commit());
    folder.write("w/sourcedive.toml", config).write("a.c", "int b;").commit();
    folder.run(&["eval", "p(hits())", "--wiki", "w", "--json"]).succeeds().stdout_has(r#"{"value":"1/3","p":"1"}"#);
    folder.run(&["verify", "w", "--seed", "7"]).succeeds();
    folder.run(&["drift", "game", ".", "--wiki", "w"]).fails().stdout_has("changed: hits");
    folder.run(&["drift", "game", ".", "--wiki", "w", "--to", "HEAD~1"]).succeeds().stderr_has("1 unchanged");
    folder.replace("w/content/a.md", "(3)", "(4)");
    folder.run(&["diff", "HEAD", "w", "--format", "human"]).succeeds().stdout_has("33.3% → 25%");
    folder.run(&["diff", "HEAD", "w", "--format", "markdown"]).succeeds().stdout_has("| `33.3%` | `25%` |");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        folder.run(&["completions", shell]).succeeds().stdout_has("base-url");
    }
    folder.run(&["-V"]).succeeds().stdout_has("sourcedive ");
    folder.run(&["-h"]).succeeds().stdout_has("--quiet");
}

#[test]
fn the_library_checks_builds_and_reports() {
    let folder = TestWiki::with(&[("content/a.md", RULE), ("content/b.md", "[[Unwritten]]")]);
    let wiki = Wiki::open(folder.root()).unwrap();
    let report: Report = wiki.build(folder.path("out")).unwrap();
    assert_eq!((report.pages(), report.count(Severity::Warning), report.count(Severity::Error)), (2, 1, 0));
    assert!(folder.exists("out/a.html"));
    assert_eq!(wiki.check().unwrap().diagnostics(), report.diagnostics());
    assert!(matches!(wiki.clone().strict(true).check(), Err(Error::Invalid(_))));

    folder.write("content/b.md", "\n`= hist()`");
    let Err(Error::Invalid(report)) = wiki.check() else { panic!("the check passed") };
    let found: &Diagnostic = &report.diagnostics()[0];
    assert_eq!((found.severity(), found.line(), found.column()), (Severity::Error, 2, 4));
    assert_eq!(found.help(), Some("did you mean `hits`?"));
    assert!(found.path().ends_with("/content/b.md") && found.message().contains("`hist`"));
    assert_has(&found.to_string(), "2 | `= hist()`");
}

#[test]
fn the_library_names_each_failure() {
    let folder = TestWiki::with(&[("content/a.md", ""), ("out/a.html", "mine")]);
    let wiki = Wiki::open(folder.root()).unwrap();
    assert!(matches!(Wiki::open(folder.path("out")), Err(Error::NotAWiki(path)) if path.ends_with("out")));
    assert!(matches!(wiki.build(folder.path("out")), Err(Error::Occupied(paths)) if paths[0].ends_with("a.html")));
    let refused = wiki.build(folder.root());
    assert!(matches!(refused, Err(Error::Refused { path, reason, .. }) if path == folder.root() && !reason.is_empty()));
    let Err(Error::Io { action, path, cause, .. }) = wiki.build(folder.path("out/a.html/x")) else { panic!() };
    assert!(!action.is_empty() && path.ends_with("x") && cause.raw_os_error().is_some());
}

#[test]
fn the_library_evaluates() {
    let folder = TestWiki::with(&[("content/a.md", RULE)]);
    let hits: Distribution = Wiki::open(folder.root()).unwrap().eval("hits(2)").unwrap();
    let (value, chance): &(Value, Probability) = &hits.outcomes()[1];
    assert_eq!((value.as_bool(), chance.to_string(), chance.to_f64()), (Some(true), "1/3".into(), 1.0 / 3.0));
    assert!(hits.warnings().is_empty());

    let only = |expression| Distribution::of(expression).unwrap().outcomes()[0].0.clone();
    assert_eq!((only("-3").as_i64(), only("-3").as_bool(), only("-3").to_string()), (Some(-3), None, "-3".into()));
    assert_eq!((only("\"axe\"").as_str(), only("\"axe\"").to_f64()), (Some("axe"), None));
    assert_eq!((only("0.5").to_f64(), only("true").to_f64()), (Some(0.5), Some(1.0)));
    assert_eq!(HashSet::from([only("1 + 1"), only("2")]).len(), 1);
    assert!(matches!(Distribution::of("1 +"), Err(Error::Invalid(_))));
}

/// Holds when it compiles.
const _: fn() = || {
    fn shared<T: Clone + std::fmt::Debug + Send + Sync + 'static>() {}
    fn error<T: std::error::Error + Send + Sync + 'static>() {}
    shared::<(Wiki, Report, Diagnostic, Severity, Distribution, Value, Probability)>();
    error::<Error>();
    let _: fn() -> std::process::ExitCode = sourcedive::run;
};
