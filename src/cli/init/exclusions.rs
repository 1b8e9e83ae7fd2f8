//! What another tool's settings keep out of its site, as the patterns of `exclude`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde_json::Value as Json;

use super::Failure;
use crate::wiki::holds_markdown;
use crate::wiki::path::within;

const MKDOCS_PLUGINS: [&str; 4] = ["exclude", "mkdocs-exclude", "file-filter", "exclude-tagged-files"];

/// The patterns so far, and the files that they come from.
pub(super) struct Exclusions<'a> {
    root: &'a Path,
    /// The folder of pages.
    content: &'a str,
    pub(super) patterns: Vec<String>,
    pub(super) files: Vec<String>,
}

impl<'a> Exclusions<'a> {
    /// Where pages `are_marked`, it does not matter which folders Obsidian would select.
    pub(super) fn find(root: &'a Path, content: &'a str, are_marked: bool) -> Result<Self, Failure> {
        let mut found = Self { root, content, patterns: Vec::new(), files: Vec::new() };
        for name in ["mkdocs.yml", "mkdocs.yaml"] {
            // MkDocs leaves this folder out unasked.
            let usual = root.join(content).join("templates").is_dir().then(|| "/templates/".to_owned());
            found.read(name, |text| Some(usual.clone().into_iter().chain(mkdocs(text)?).collect()))?;
        }
        found.read("quartz.config.ts", |text| listed_in_script(text, "ignorePatterns"))?;
        for extension in ["js", "mjs", "ts", "mts"] {
            let name = within(content, &format!(".vitepress/config.{extension}"));
            found.read(&name, |text| listed_in_script(text, "srcExclude"))?;
        }
        let vault = if root.join(content).join(".obsidian").exists() { content } else { "" };
        found.obsidian(vault, are_marked)?;
        Ok(found)
    }

    fn obsidian(&mut self, vault: &str, are_marked: bool) -> Result<(), Failure> {
        let (root, content) = (self.root, self.content);
        // From the folder of pages, which may lie within the vault.
        let anchored = |path: &String| {
            let path = format!("/{}/", within(vault, path.trim_matches('/')));
            let path = path.strip_prefix(&format!("/{}", within(content, "")))?.trim_end_matches('/');
            Some(format!("/{}", escaped(path))).filter(|_| !path.is_empty())
        };
        self.read(&within(vault, ".obsidian/publish.json"), |text| {
            let included = strings(text, "included")?.iter().filter_map(anchored).collect::<Vec<_>>();
            let mut patterns = Vec::new();
            if !included.is_empty() && !are_marked {
                // The pictures of those notes may lie anywhere.
                patterns.push("*.md".to_owned());
                patterns.extend(included.iter().map(|folder| format!("!{folder}/**/*.md")));
            }
            Some(patterns.into_iter().chain(strings(text, "excluded")?.iter().filter_map(anchored)).collect())
        })?;
        for (name, key) in [
            ("app.json", "userIgnoreFilters"),
            ("templates.json", "folder"),
            ("plugins/templater-obsidian/data.json", "templates_folder"),
        ] {
            self.read(&within(vault, &format!(".obsidian/{name}")), |text| {
                let paths = strings(text, key)?;
                let is_regex = |path: &String| path.len() > 2 && path.starts_with('/') && path.ends_with('/');
                // Such a filter also keeps pictures out of Obsidian's search, and they are published only if shown.
                let has_pages = |path: &&String| {
                    let path = root.join(vault).join(path.trim_matches('/'));
                    !path.is_dir() || holds_markdown(&path)
                };
                (!paths.iter().any(is_regex)).then(|| paths.iter().filter(has_pages).filter_map(anchored).collect())
            })?;
        }
        Ok(())
    }

    /// `patterns` gives nothing for a setting that it cannot read.
    fn read(&mut self, name: &str, patterns: impl Fn(&str) -> Option<Vec<String>>) -> Result<(), Failure> {
        let text = match fs::read_to_string(self.root.join(name)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(()),
            text => text.ok(),
        };
        let found = text.and_then(|text| patterns(text.trim_start_matches('\u{feff}'))).ok_or_else(|| {
            Failure::new(format!("cannot read which pages `{name}` keeps private, so nothing was written")).help(format!(
                "write a sourcedive.toml with `content = \"{}\"` and those pages in `exclude = [\"notes/\"]`, then run \
                 `init` again",
                if self.content.is_empty() { "." } else { self.content }
            ))
        })?;
        self.files.extend((!found.is_empty()).then(|| name.to_owned()));
        self.patterns.extend(found);
        Ok(())
    }
}

fn mkdocs(text: &str) -> Option<Vec<String>> {
    let lines = || text.lines().map(|line| line.trim_start_matches([' ', '-']).split_once(':').unwrap_or((line, "")));
    let is_setting = |key: &str| ["exclude_docs", "draft_docs"].contains(&key);
    // Either takes its value from elsewhere.
    if lines().any(|(key, value)| key == "INHERIT" || is_setting(key) && value.trim_start().starts_with('!')) {
        return None;
    } else if !lines().any(|(key, _)| is_setting(key) || MKDOCS_PLUGINS.contains(&key)) {
        return Some(Vec::new());
    }
    let settings: Json = serde_saphyr::from_str(text).ok()?;
    let mut patterns = Vec::new();
    for key in ["exclude_docs", "draft_docs"] {
        let texts = texts(&settings[key])?;
        let lines =
            texts.iter().flat_map(|text| text.lines()).map(|line| line.split(" #").next().unwrap_or(line).trim());
        patterns.extend(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned));
    }
    let plugins = settings["plugins"].as_array().map_or(std::slice::from_ref(&settings["plugins"]), Vec::as_slice);
    for (name, plugin) in plugins.iter().filter_map(Json::as_object).flatten() {
        if MKDOCS_PLUGINS.contains(&name.as_str()) {
            plugin.as_object().filter(|keys| keys.keys().all(|key| key == "glob"))?;
            // Its `*` also stands for folders.
            let deep = |glob: &String| format!("/{glob}").replace("/*", "/**/*");
            patterns.extend(texts(&plugin["glob"])?.iter().map(deep));
        }
    }
    Some(patterns)
}

/// A setting of a configuration in JavaScript, if it is a list of plain strings.
fn listed_in_script(text: &str, key: &str) -> Option<Vec<String>> {
    let Some((_, rest)) = text.split_once(key) else { return Some(Vec::new()) };
    let list = rest.trim_start().strip_prefix(':')?.split_inclusive(']').next()?;
    let is_quoted = |item: &str| item.trim().is_empty() || item.trim().starts_with(['"', '\'']);
    let items = list.trim().strip_prefix('[')?.strip_suffix(']')?;
    let patterns: Vec<String> = serde_saphyr::from_str(list).ok().filter(|_| items.split(',').all(is_quoted))?;
    // `!(…)` and its like mean something else in `.gitignore`.
    (!patterns.iter().any(|pattern| pattern.contains('('))).then_some(patterns)
}

/// The texts under a key of a JSON file, which may be empty.
fn strings(json: &str, key: &str) -> Option<Vec<String>> {
    if json.contains(key) { texts(&serde_json::from_str::<Json>(json).ok()?[key]) } else { Some(Vec::new()) }
}

/// One text, a list of them, or none.
fn texts(value: &Json) -> Option<Vec<String>> {
    match value {
        Json::Null => Some(Vec::new()),
        Json::Array(items) => items.iter().map(|item| item.as_str().map(str::to_owned)).collect(),
        text => Some(vec![text.as_str()?.to_owned()]),
    }
}

/// A path as a pattern that matches only itself.
fn escaped(path: &str) -> String {
    path.chars().flat_map(|c| "\\*?[]{}".contains(c).then_some('\\').into_iter().chain([c])).collect()
}
