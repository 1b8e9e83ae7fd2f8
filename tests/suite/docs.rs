//! The documentation's examples build, and its links lead somewhere.
//!
//! A `markdown`, `csv`, `toml` or `yaml` fence of four backticks is a file, whose path may follow the language.
//! The files of one document make one wiki.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{TestWiki, files_under, project_root};

fn documents() -> Vec<(String, String)> {
    let manual = files_under(&project_root().join("docs")).into_keys().map(|name| format!("docs/{name}"));
    let paths = manual.filter(|path| path.ends_with(".md")).chain(["README.md".into(), "CONTRIBUTING.md".into()]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(project_root().join(path)).unwrap())).collect()
}

/// The path and text of each example file.
fn examples(document: &str) -> Vec<(String, String)> {
    let mut files = Vec::new();
    let mut events = Parser::new(document).into_offset_iter();
    while let Some((event, bytes)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let path = match info.split_whitespace().collect::<Vec<_>>()[..] {
            _ if !document[bytes].starts_with("````") => continue,
            ["markdown" | "csv" | "toml" | "yaml", path] => path.to_owned(),
            ["markdown"] => format!("content/example{}.md", files.len() + 1),
            _ => continue,
        };
        let text = events.by_ref().map_while(|(event, _)| match event {
            Event::Text(text) => Some(text.into_string()),
            _ => None,
        });
        files.push((path, text.collect()));
    }
    files
}

#[test]
fn the_examples_build_without_a_warning() {
    let mut built = Vec::new();
    for (name, document) in documents() {
        let files = examples(&document);
        if files.is_empty() {
            continue;
        }
        let wiki = TestWiki::new();
        if name == "docs/tutorial.md" {
            wiki.run(&["init", "."]).succeeds();
        }
        std::fs::create_dir_all(wiki.path("content")).unwrap();
        for (path, text) in files {
            wiki.write(&path, text);
        }
        let run = wiki.run(&["build", "--strict"]);
        assert_eq!(run.code, Some(0), "the examples of {name}:\n{}", run.stderr);
        built.push(name);
    }
    assert!(built.iter().any(|name| name == "docs/tutorial.md"), "found examples only in {built:?}");
}

#[test]
fn links_between_documents_resolve() {
    let mut dead = Vec::new();
    for (name, document) in documents() {
        for event in Parser::new(&document) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let path = dest_url.split('#').next().unwrap();
            if !path.contains(':') && !project_root().join(&name).parent().unwrap().join(path).exists() {
                dead.push(format!("{name}: {dest_url}"));
            }
        }
    }
    assert!(dead.is_empty(), "dead links: {dead:#?}");
}
