//! The documentation's examples hold, and its links lead somewhere.
//!
//! Each document is followed from its top, in a wiki of its own.

use std::collections::BTreeMap;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::rows::shown;
use crate::support::{BINARY, Run, TestWiki, assert_has, files_under, project_root};

/// Each by its path.
fn documents() -> BTreeMap<String, String> {
    let manual = files_under(&project_root().join("docs")).into_keys().map(|name| format!("docs/{name}"));
    let others = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(String::from);
    let paths = manual.filter(|path| path.ends_with(".md")).chain(others);
    paths.map(|path| (path.clone(), std::fs::read_to_string(project_root().join(path)).unwrap())).collect()
}

enum Step {
    /// A `markdown`, `csv`, `toml` or `yaml` fence of four backticks, whose path may follow the language.
    File(String, String),
    /// What a page then says.
    Quotation(String),
    /// A `console` fence: each command after its `$`, with some lines of what it prints.
    Commands(String),
}

fn steps(document: &str) -> Vec<Step> {
    let (mut steps, mut events) = (Vec::new(), Parser::new(document).into_offset_iter());
    while let Some((event, bytes)) = events.next() {
        let info = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => info.into_string(),
            Event::Start(Tag::BlockQuote(_)) => ">".into(),
            _ => continue,
        };
        let text = text_until_end(events.by_ref().map(|(event, _)| event));
        steps.push(match info.split_whitespace().collect::<Vec<_>>()[..] {
            [">"] => Step::Quotation(text),
            ["console"] => Step::Commands(text),
            _ if !document[bytes].starts_with("````") => continue,
            ["markdown" | "csv" | "toml" | "yaml", path] => Step::File(path.to_owned(), text),
            ["markdown"] => Step::File(format!("content/example{}.md", steps.len() + 1), text),
            _ => continue,
        });
    }
    steps
}

fn text_until_end<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let is_end =
        |event: &Event| matches!(event, Event::End(TagEnd::CodeBlock | TagEnd::Paragraph | TagEnd::Heading(_)));
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::SoftBreak => " ".into(),
        _ => String::new(),
    };
    events.take_while(|event| !is_end(event)).map(text).collect()
}

fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn run_commands(wiki: &TestWiki, commands: &str) {
    let programs = "sourcedive() { \"$BINARY\" \"$@\"; }; git() { command git -c user.name=A -c user.email=a@example.org \"$@\"; }";
    for command in format!("\n{commands}").split("\n$ ").skip(1) {
        let (line, printed) = command.split_once('\n').unwrap_or((command, ""));
        let run = Run::of(wiki.command("sh").args(["-c", &format!("{programs}; {line}")]).env("BINARY", BINARY));
        assert_eq!(run.code, Some(0), "{line}\n{}", run.stderr);
        printed
            .lines()
            .for_each(|expected| assert_has(&spaced(&[&*run.stdout, &run.stderr].concat()), &spaced(expected)));
    }
}

#[test]
fn the_examples_build_without_a_warning_and_say_what_is_quoted() {
    let mut quoted = BTreeMap::<String, usize>::new();
    for (name, document) in documents() {
        let (wiki, mut has_files) = (TestWiki::new(), false);
        let build = || {
            let run = wiki.run(&["build", "--strict"]);
            assert_eq!(run.code, Some(0), "the examples of {name}:\n{}", run.stderr);
        };
        for step in steps(&document) {
            match step {
                Step::File(path, text) => {
                    std::fs::create_dir_all(wiki.path("content")).unwrap();
                    wiki.write(&path, text);
                    has_files = true;
                }
                Step::Commands(commands) => run_commands(&wiki, &commands),
                Step::Quotation(text) => {
                    build();
                    let pages = files_under(&wiki.path("site")).into_keys().filter(|path| path.ends_with(".html"));
                    let pages = Vec::from_iter(pages.map(|page| shown(&wiki, &page)));
                    assert!(pages.iter().any(|page| page.contains(&spaced(&text))), "{name}: no page says {text}");
                    *quoted.entry(name.clone()).or_default() += 1;
                }
            }
        }
        has_files.then(build);
    }
    assert!(quoted["docs/guide.md"] >= 6 && quoted["docs/reference/cookbook.md"] >= 6, "{quoted:?}");
}

/// As GitHub makes them.
fn anchors(document: &str) -> Vec<String> {
    let (mut anchors, mut events) = (Vec::new(), Parser::new(document));
    while events.any(|event| matches!(event, Event::Start(Tag::Heading { .. }))) {
        let heading = text_until_end(events.by_ref()).to_lowercase().replace(' ', "-");
        anchors.push(heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
    }
    anchors
}

#[test]
fn links_between_documents_resolve() {
    let mut dead = Vec::new();
    for (name, document) in documents() {
        for event in Parser::new(&document) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let own = project_root().join(&name);
            let file = if path.is_empty() { own } else { own.parent().unwrap().join(path) };
            let has_anchor = || anchors(&std::fs::read_to_string(&file).unwrap()).iter().any(|it| it == anchor);
            if !path.contains(':') && !(file.exists() && (anchor.is_empty() || has_anchor())) {
                dead.push(format!("{name}: {dest_url}"));
            }
        }
    }
    assert!(dead.is_empty(), "dead links: {dead:#?}");
}
