//! Where a folder keeps its pages, and which tool they were written for.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::exclusions::Exclusions;
use super::old_site::{OldSite, STARLIGHT_PAGES, Tool};
use super::{Failure, Setting, left_list};
use crate::wiki::path::{file_name, stem, within};
use crate::wiki::{Loaded, is_markdown, is_marked, is_skipped};

/// Any repository may have these at its root, without being a wiki.
const ABOUT_A_REPOSITORY: [&str; 7] =
    ["readme", "license", "contributing", "changelog", "code_of_conduct", "security", "agents"];
const USUAL_FOLDERS: [&str; 6] = ["docs", "doc", "wiki", "pages", "src", "notes"];
const MOST_PAGES_READ: usize = 200;

pub(super) struct Survey {
    title: Setting,
    /// The folder of pages, and why.
    content: (String, String),
    dialect: Option<Setting>,
    /// Whether a page says `publish: true`.
    are_marked: bool,
    pub(super) site: Option<OldSite>,
    /// Of all Markdown files, from the wiki's root.
    paths: Vec<String>,
}

impl Survey {
    /// Nothing where the folder has no pages.
    pub(super) fn of(root: &Path) -> Option<Self> {
        let pages = Pages::find(root);
        let has_content = fs::read_dir(root.join("content")).is_ok_and(|mut entries| entries.next().is_some());
        if pages.paths.is_empty() && !has_content {
            return None;
        }
        let sites = OldSite::all(root, &pages.tops());
        let (content, why) = pages.content(&sites, has_content);
        let is_its_own = |site: &OldSite| site.content().map_or(content.starts_with(&site.project), |it| it == content);
        let site = sites.into_iter().find(is_its_own);
        let name = root.canonicalize().ok().and_then(|root| Some(root.file_name()?.to_string_lossy().into_owned()));
        let name = name.unwrap_or_else(|| "Wiki".into());
        let dialect = pages.dialect(&content, &name, site.as_ref().map(|site| site.tool));
        let title = match site.as_ref().and_then(|site| Some((site.title()?, &site.file))) {
            Some((title, file)) => Setting::new("title", title, format!("as in {file}")),
            None => Setting::new("title", name.trim_end_matches(".wiki").replace(['-', '_'], " "), "the folder's name"),
        };
        let is_marked = |path: &String| fs::read(root.join(path)).is_ok_and(|bytes| is_marked(&bytes));
        let are_marked = pages.under(&content).any(is_marked);
        Some(Self { title, content: (content, why), dialect, are_marked, site, paths: pages.paths })
    }

    pub(super) fn settings(&self, root: &Path) -> Result<Vec<Setting>, Failure> {
        let (content, why) = &self.content;
        let mut exclusions = Exclusions::find(root, content, self.are_marked)?;
        if let Some(site) = &self.site {
            exclusions.of_site(site, &self.paths)?;
        }
        let Exclusions { patterns, files, .. } = exclusions;
        let exclude =
            (!patterns.is_empty()).then(|| Setting::new("exclude", patterns, format!("as in {}", files.join(", "))));
        let pages = self.are_marked.then(|| Setting::new("pages", "marked", "some pages say `publish: true`"));
        let content = Setting::new("content", if content.is_empty() { "." } else { content }, why);
        let languages = self.site.iter().flat_map(|site| {
            let (original, others): (Vec<_>, Vec<_>) = site.languages().into_iter().partition(|it| it.is_default);
            let (others, why) = (Vec::from_iter(others.iter().map(|it| it.tag)), format!("as in {}", site.file));
            let original = original.first().map(|original| Setting::new("language", original.tag, &why));
            original.into_iter().chain((!others.is_empty()).then(|| Setting::new("translations", others, &why)))
        });
        let settings = [self.title.clone(), content].into_iter().chain(self.dialect.clone()).chain(languages);
        Ok(settings.chain(pages).chain(exclude).collect())
    }

    /// What the old site may have shown, and this one will not.
    pub(super) fn left_behind(&self, root: &Path, wiki: &Loaded) -> Vec<String> {
        let content = &wiki.config.content;
        // The highest folder above a file that does not hold the folder of pages.
        let holds_pages = |folder: &str| within(content, "").starts_with(folder);
        let outside = self.paths.iter().filter(|path| !path.starts_with(&within(content, ""))).map(|path| {
            path.match_indices('/').map(|(at, _)| &path[..=at]).find(|it| !holds_pages(it)).unwrap_or(path).to_owned()
        });
        let outside = left_list("Markdown outside the folder of pages", &Vec::from_iter(BTreeSet::from_iter(outside)));
        let files = ["_Footer.md", ".pages", ".nav.yml"].map(|name| within(content, name));
        let files = files.into_iter().filter(|file| root.join(file).exists());
        let has_no_parts = self.site.as_ref().is_some_and(|site| matches!(site.tool, Tool::MkDocs | Tool::VitePress));
        let parts = wiki.files.iter().filter(|file| has_no_parts && file.is_part() && file.path.contains('_'));
        let parts =
            Vec::from_iter(parts.map(|file| file.path.clone()).filter(|path| !file_name(path).starts_with("_menu.")));
        let parts = left_list("pages with a name that starts with `_`, which make none here", &parts);
        self.site.iter().flat_map(OldSite::left_behind).chain(outside).chain(parts).chain(files).collect()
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

    /// The folders that another tool may run in.
    fn tops(&self) -> Vec<&str> {
        let tops = self.paths.iter().map(|path| path.split_once('/').map_or("", |(top, _)| top));
        let of_starlight = self.paths.iter().filter_map(|path| path.split_once(STARLIGHT_PAGES)?.0.strip_suffix('/'));
        BTreeSet::from_iter(tops.chain(of_starlight).chain([""])).into_iter().collect()
    }

    /// The first folder that has pages, of those that a tool's own files name.
    fn content(&self, sites: &[OldSite], has_content: bool) -> (String, String) {
        let found = |folder: &str| (folder.to_owned(), "the pages are there".to_owned());
        let mut named =
            Vec::from_iter(sites.iter().filter_map(|it| Some((it.content()?, format!("as {} has it", it.file)))));
        for top in self.tops() {
            named.extend(self.has(top, ".vitepress").then(|| (top.to_owned(), "it has .vitepress/".into())));
            named.extend(self.has(top, ".obsidian").then(|| (top.to_owned(), "it is an Obsidian vault".into())));
        }
        named.push(found("content"));
        let has_most =
            |folder: &&str| self.under(folder).count() * 10 >= self.paths.len() * 8 && !self.paths.is_empty();
        named.extend(USUAL_FOLDERS.into_iter().filter(has_most).map(found));
        let named = named.into_iter().find(|(folder, _)| self.under(folder).next().is_some());
        named.unwrap_or_else(|| found(if has_content && self.paths.is_empty() { "content" } else { "" }))
    }

    fn dialect(&self, content: &str, name: &str, tool: Option<Tool>) -> Option<Setting> {
        let named = |file: &str| self.under(content).any(|path| file_name(path) == file);
        let texts = self.under(content).take(MOST_PAGES_READ).flat_map(|path| fs::read_to_string(self.root.join(path)));
        let texts: Vec<String> = texts.collect();
        let holds = |part: &str| texts.iter().any(|text| text.contains(part));
        let has_home = self.has(content, "Home.md") && !self.has(content, "index.md");
        let (dialect, why) = if tool == Some(Tool::Starlight) {
            ("starlight", "it has Astro's configuration")
        } else if self.is_vault(content) {
            ("obsidian", "this is an Obsidian vault")
        } else if tool == Some(Tool::MkDocs) {
            ("mkdocs", "it has MkDocs's configuration")
        } else if tool == Some(Tool::Docusaurus) || self.under(content).any(|path| path.ends_with(".mdx")) {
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
