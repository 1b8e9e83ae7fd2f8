//! Where a folder keeps its pages, and which tool they were written for.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use walkdir::{DirEntry, WalkDir};

use super::exclusions::Exclusions;
use super::{Failure, Setting};
use crate::wiki::path::{file_name, folder_of, stem, within};
use crate::wiki::{is_markdown, is_marked, is_skipped};

/// Any repository may have these at its root, without being a wiki.
const ABOUT_A_REPOSITORY: [&str; 7] =
    ["readme", "license", "contributing", "changelog", "code_of_conduct", "security", "agents"];
const USUAL_FOLDERS: [&str; 6] = ["docs", "doc", "wiki", "pages", "src", "notes"];
const MOST_PAGES_READ: usize = 200;

pub(super) struct Survey {
    title: Setting,
    /// The folder of pages, and why.
    content: (String, &'static str),
    dialect: Option<Setting>,
    /// Whether a page says `publish: true`.
    are_marked: bool,
}

#[derive(Default, Deserialize)]
struct MkDocs {
    site_name: Option<String>,
    docs_dir: Option<String>,
}

impl Survey {
    /// Nothing where the folder has no pages.
    pub(super) fn of(root: &Path) -> Option<Self> {
        let pages = Pages::find(root);
        let has_content = fs::read_dir(root.join("content")).is_ok_and(|mut entries| entries.next().is_some());
        if pages.paths.is_empty() && !has_content {
            return None;
        }
        let mkdocs = ["mkdocs.yml", "mkdocs.yaml"].iter().find_map(|name| fs::read_to_string(root.join(name)).ok());
        let mkdocs = mkdocs.map(|text| serde_saphyr::from_str::<MkDocs>(&text).unwrap_or_default());
        let (content, why) = pages.content(mkdocs.as_ref(), has_content);
        let name = root.canonicalize().ok().and_then(|root| Some(root.file_name()?.to_string_lossy().into_owned()));
        let name = name.unwrap_or_else(|| "Wiki".into());
        let dialect = pages.dialect(&content, &name).filter(|_| mkdocs.is_none() || pages.is_vault(&content));
        let title = match mkdocs.and_then(|mkdocs| mkdocs.site_name).filter(|title| !title.trim().is_empty()) {
            Some(title) => Setting::new("title", title, "as in mkdocs.yml"),
            None => Setting::new("title", name.trim_end_matches(".wiki").replace(['-', '_'], " "), "the folder's name"),
        };
        let is_marked = |path: &String| fs::read(root.join(path)).is_ok_and(|bytes| is_marked(&bytes));
        let are_marked = pages.under(&content).any(is_marked);
        Some(Self { title, content: (content, why), dialect, are_marked })
    }

    pub(super) fn settings(self, root: &Path) -> Result<Vec<Setting>, Failure> {
        let (content, why) = &self.content;
        let Exclusions { patterns, files, .. } = Exclusions::find(root, content, self.are_marked)?;
        let exclude =
            (!patterns.is_empty()).then(|| Setting::new("exclude", patterns, format!("as in {}", files.join(", "))));
        let pages = self.are_marked.then(|| Setting::new("pages", "marked", "some pages say `publish: true`"));
        let content = Setting::new("content", if content.is_empty() { "." } else { content }, *why);
        Ok([self.title, content].into_iter().chain(self.dialect).chain(pages).chain(exclude).collect())
    }
}

struct Pages<'a> {
    root: &'a Path,
    paths: Vec<String>,
}

impl<'a> Pages<'a> {
    fn find(root: &'a Path) -> Self {
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(is_skipped(&name) || ["node_modules", "target"].contains(&&*name))
        };
        let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched).flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        let paths = files.filter_map(|file| Some(file.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/")));
        let is_page = |path: &String| is_markdown(path) && !ABOUT_A_REPOSITORY.contains(&&*stem(path).to_lowercase());
        Self { root, paths: paths.filter(is_page).collect() }
    }

    fn under(&self, folder: &str) -> impl Iterator<Item = &String> {
        let prefix = within(folder, "");
        self.paths.iter().filter(move |path| path.starts_with(&prefix))
    }

    fn has(&self, folder: &str, name: &str) -> bool {
        self.root.join(folder).join(name).exists()
    }

    fn is_vault(&self, folder: &str) -> bool {
        self.has(folder, ".obsidian") || self.has("", ".obsidian") || self.has("", "quartz.config.ts")
    }

    fn is_docusaurus(&self, folder: &str) -> bool {
        ["js", "ts", "mjs", "cjs"].iter().any(|extension| self.has(folder, &format!("docusaurus.config.{extension}")))
    }

    /// The first folder that has pages, of those that a tool's own files name.
    fn content(&self, mkdocs: Option<&MkDocs>, has_content: bool) -> (String, &'static str) {
        let mut tops: Vec<&str> =
            self.paths.iter().map(|path| path.split_once('/').map_or("", |(top, _)| top)).collect();
        tops.push("");
        tops.sort_unstable();
        tops.dedup();
        let mut named: Vec<(String, &str)> = Vec::new();
        let docs_dir = mkdocs.map(|mkdocs| mkdocs.docs_dir.as_deref().unwrap_or("docs"));
        named.extend(docs_dir.map(|it| (it.trim_start_matches("./").trim_end_matches('/').into(), "as in mkdocs.yml")));
        for &top in &tops {
            named.extend(self.is_docusaurus(top).then(|| (within(top, "docs"), "where Docusaurus keeps them")));
            named.extend(self.has(top, ".vitepress").then(|| (top.to_owned(), "it has .vitepress/")));
            named.extend(self.has(top, ".obsidian").then(|| (top.to_owned(), "it is an Obsidian vault")));
        }
        named.extend(self.has("", "book.toml").then(|| ("src".to_owned(), "where mdBook keeps them")));
        named.push(("content".into(), "the pages are there"));
        let has_most =
            |folder: &&str| self.under(folder).count() * 10 >= self.paths.len() * 8 && !self.paths.is_empty();
        named.extend(USUAL_FOLDERS.into_iter().filter(has_most).map(|folder| (folder.into(), "the pages are there")));
        let found = named.into_iter().find(|(folder, _)| self.under(folder).next().is_some());
        let is_still_empty = has_content && self.paths.is_empty();
        found.unwrap_or_else(|| (if is_still_empty { "content".into() } else { String::new() }, "the pages are there"))
    }

    fn dialect(&self, content: &str, name: &str) -> Option<Setting> {
        let named = |file: &str| self.under(content).any(|path| file_name(path) == file);
        let texts = self.under(content).take(MOST_PAGES_READ).flat_map(|path| fs::read_to_string(self.root.join(path)));
        let texts: Vec<String> = texts.collect();
        let holds = |part: &str| texts.iter().any(|text| text.contains(part));
        let has_home = self.has(content, "Home.md") && !self.has(content, "index.md");
        let (dialect, why) = if self.is_vault(content) {
            ("obsidian", "this is an Obsidian vault")
        } else if self.is_docusaurus(folder_of(content)) || self.under(content).any(|path| path.ends_with(".mdx")) {
            ("docusaurus", "it has Docusaurus's configuration, or .mdx pages")
        } else if name.ends_with(".wiki") || named("_Sidebar.md") || named("_Footer.md") || has_home && !holds("![[") {
            ("github-wiki", "its files are named as in a wiki on GitHub")
        } else if !holds("```formula") && (holds("![[") || holds("[[") && (holds("%%") || holds("> [!"))) {
            ("obsidian", "the pages have Obsidian's links and marks")
        } else {
            return None;
        };
        Some(Setting::new("dialect", dialect, why))
    }
}
