//! What another tool's settings keep out of its site, as the patterns of `exclude`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value as Json;

use super::Failure;
use super::old_site::{OldSite, SCRIPT_EXTENSIONS, Tool, docusaurus_docs};
use super::script::Data;
use crate::wiki::holds_markdown;
use crate::wiki::path::{normal, within};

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
        found.read("quartz.config.ts", |text| listed_in_script(text, "ignorePatterns"))?;
        let vault = if root.join(content).join(".obsidian").exists() { content } else { "" };
        found.obsidian(vault, are_marked)?;
        Ok(found)
    }

    /// `paths` has every Markdown file, from the wiki's root.
    pub(super) fn of_site(&mut self, site: &OldSite, paths: &[String]) -> Result<(), Failure> {
        let (root, content, file) = (self.root, self.content, &site.file);
        let in_content = |path: &str| path.strip_prefix(&within(content, "")).map(str::to_owned);
        match site.tool {
            Tool::MkDocs => {
                // MkDocs leaves this folder out unasked.
                let usual = root.join(content).join("templates").is_dir().then(|| "/templates/".to_owned());
                self.read(file, |text| Some(usual.clone().into_iter().chain(mkdocs(text)?).collect()))
            }
            Tool::Docusaurus => self.read(file, docusaurus),
            // A loader of its own may choose among the files.
            Tool::Starlight => SCRIPT_EXTENSIONS.iter().try_for_each(|extension| {
                let name = within(&site.project, &format!("src/content.config.{extension}"));
                self.read(&name, |text| (!text.contains("pattern")).then(Vec::new))
            }),
            Tool::VitePress => self.read(file, |text| listed_in_script(text, "srcExclude")),
            // mdBook publishes only the pages that its menu names.
            Tool::MdBook => self.read(&within(content, "SUMMARY.md"), |text| {
                let text = percent_decode_str(text).decode_utf8_lossy().replace("./", "");
                let is_named = |path: &str| ['(', '<', ' '].iter().any(|sign| text.contains(&format!("{sign}{path}")));
                let pages = paths.iter().filter_map(|path| in_content(path));
                let unnamed = pages.filter(|path| path != "SUMMARY.md" && !is_named(path));
                Some(unnamed.map(|path| format!("/{}", escaped(&path))).collect())
            }),
            Tool::Jekyll => self.read(file, |text| {
                let listed =
                    if text.contains("exclude") { Data::of_yaml(text)?.get("exclude").texts()? } else { vec![] };
                let pattern = |path: String| match path.starts_with('*') {
                    true => Some(path),
                    false => Some(format!("/{}", in_content(&normal(&within(&site.project, &path))?)?)),
                };
                Some(listed.into_iter().filter_map(pattern).collect())
            }),
        }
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

fn docusaurus(text: &str) -> Option<Vec<String>> {
    if !text.contains("exclude") && !text.contains("include") {
        return Some(Vec::new());
    }
    let settings = Data::of_script(text)?;
    let docs = docusaurus_docs(&settings);
    let is_plain = matches!(docs, Data::Object(_)) && docs.get("").is_absent() && docs.get("include").is_absent();
    globs(docs.get("exclude")).filter(|_| is_plain)
}

/// A setting of a configuration in JavaScript, if it is a list of plain strings.
fn listed_in_script(text: &str, key: &str) -> Option<Vec<String>> {
    if !text.contains(key) {
        return Some(Vec::new());
    }
    Some(Data::of_script(text)?.find(key)).filter(|list| !list.is_absent()).and_then(globs)
}

fn globs(list: &Data) -> Option<Vec<String>> {
    let patterns = Vec::from_iter(list.texts()?.iter().map(|pattern| pattern.trim_start_matches("./").to_owned()));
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
