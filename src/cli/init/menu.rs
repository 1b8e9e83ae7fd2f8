//! Another tool's menu as `_menu.md`.

use std::path::Path;

use super::addresses::{OldAddresses, is_index};
use super::left_list;
use super::old_site::{OldSite, Tool};
use super::script::Data;
use crate::wiki::links::encode;
use crate::wiki::text::one_line;

/// An object with one of these is an entry. Any other has labels for keys.
const ENTRY_KEYS: [&str; 7] = ["type", "label", "text", "link", "slug", "items", "autogenerate"];

/// Each menu's path under the folder of pages, and its text. A language with labels of its own gets one too.
pub(super) fn menus(
    root: &Path,
    site: &OldSite,
    pages: &OldAddresses,
    left: &mut Vec<String>,
) -> Vec<(String, String)> {
    let (lists, file) = site.menu(root);
    let languages = site.languages();
    let others = languages.iter().filter(|it| !it.is_default && !it.translations.is_absent());
    let others = others.map(|it| (format!("_menu.{}.md", it.tag), it.translations));
    let mut menus = Vec::new();
    for (nth, (path, translations)) in [("_menu.md".into(), &Data::Absent)].into_iter().chain(others).enumerate() {
        let (missing, computed) = Default::default();
        let mut reader = SidebarReader { tool: site.tool, pages, translations, missing, computed };
        let mut text = String::new();
        lists.iter().flat_map(|list| reader.entries(list, "")).for_each(|entry| entry.write(0, &mut text));
        menus.extend((!text.is_empty()).then_some((path, text)));
        if nth == 0 {
            left.extend(left_list(&format!("parts of the menu that {file} computes"), &reader.computed));
            left.extend(left_list(
                &format!("entries of the menu in {file} that name no published page"),
                &reader.missing,
            ));
        }
    }
    menus
}

struct SidebarEntry {
    /// Where it is empty, the page's title shows.
    label: String,
    link: Option<String>,
    entries: Vec<SidebarEntry>,
    /// Whether a group that opens with it may be its link.
    is_index: bool,
}

impl SidebarEntry {
    fn write(&self, depth: usize, text: &mut String) {
        let label = escaped(&self.label);
        let line = self.link.as_ref().map_or_else(|| label.clone(), |link| format!("[{label}]({link})"));
        text.extend([&"  ".repeat(depth), "- ", &line, "\n"]);
        self.entries.iter().for_each(|entry| entry.write(depth + 1, text));
    }
}

struct SidebarReader<'a> {
    tool: Tool,
    pages: &'a OldAddresses<'a>,
    translations: &'a Data,
    missing: Vec<String>,
    computed: Vec<String>,
}

impl SidebarReader<'_> {
    /// `base` opens each link in VitePress.
    fn entries(&mut self, data: &Data, base: &str) -> Vec<SidebarEntry> {
        match data {
            Data::Absent => Vec::new(),
            Data::Text(page) => self.entry("", Some(page), Vec::new()),
            Data::List(items) => items.iter().flat_map(|item| self.entries(item, base)).collect(),
            Data::Object(keys) if self.tool != Tool::MkDocs && keys.iter().any(|it| ENTRY_KEYS.contains(&&*it.0)) => {
                self.object(data, data.get("base").text().unwrap_or(base))
            }
            Data::Object(keys) => {
                let labelled = |(label, value): &(String, Data)| {
                    let entries = if value.text().is_some() { Vec::new() } else { self.entries(value, base) };
                    self.entry(label, value.text(), entries)
                };
                keys.iter().flat_map(labelled).collect()
            }
            Data::Code(code, _) => {
                self.computed.push(one_line(code));
                Vec::new()
            }
        }
    }

    fn object(&mut self, data: &Data, base: &str) -> Vec<SidebarEntry> {
        for key in ["", "label", "text", "link", "href", "slug", "id"] {
            if let Data::Code(code, _) = data.get(key) {
                self.computed.push(one_line(code));
            }
        }
        // Docusaurus's entry of raw HTML.
        self.computed.extend(data.get("value").text().map(one_line));
        let label = data.text_at(&["label", "text"]).unwrap_or_default();
        match data.text_at(&["autogenerate.directory", "dirName"]) {
            // The pages that a menu leaves out follow it anyway.
            Some("." | "" | "/") => Vec::new(),
            Some(folder) => self.entry(label, Some(&format!("{folder}/index")), Vec::new()),
            None => {
                let page = data.text_at(&["link", "link.id", "href", "slug", "id"]);
                let page =
                    page.map(|page| if page.contains("://") { page.to_owned() } else { format!("{base}{page}") });
                let entries = self.entries(data.get("items"), base);
                self.entry(label, page.as_deref(), entries)
            }
        }
    }

    /// Without a label or a link, what it holds takes its place.
    fn entry(&mut self, label: &str, page: Option<&str>, mut entries: Vec<SidebarEntry>) -> Vec<SidebarEntry> {
        let translated = self.translations.entries().iter().find(|it| it.0 == label).and_then(|it| it.1.text());
        let label = one_line(translated.unwrap_or(label));
        let link = page.and_then(|page| self.link(page));
        self.missing.extend(page.filter(|_| link.is_none()).map(str::to_owned));
        if link.is_some() {
            let is_index = label.is_empty() && page.is_some_and(is_index);
            return vec![SidebarEntry { label, link, entries, is_index }];
        } else if label.is_empty() || entries.is_empty() {
            return entries;
        }
        let link = entries[0].is_index.then(|| entries.remove(0).link).flatten();
        vec![SidebarEntry { label, link, entries, is_index: false }]
    }

    fn link(&self, written: &str) -> Option<String> {
        if written.starts_with("https://") || written.starts_with("http://") || written.starts_with("mailto:") {
            return Some(format!("<{}>", one_line(written).replace('<', "%3C").replace('>', "%3E")));
        }
        let (name, anchor) = written.split_once('#').map_or((written, None), |(name, anchor)| (name, Some(anchor)));
        let path = self.pages.page(name)?;
        let path = path.strip_suffix("index.html").filter(|folder| folder.ends_with('/')).unwrap_or(path);
        Some(encode(path) + &anchor.map(|anchor| format!("#{}", encode(anchor))).unwrap_or_default())
    }
}

/// A label as Markdown that shows just that text.
fn escaped(label: &str) -> String {
    let sign = |(at, sign): (usize, char)| {
        let opens_block = label[..at].bytes().all(|byte| byte.is_ascii_digit()) && sign.is_ascii_punctuation();
        let is_entity = sign == '&' && !label[at + 1..].starts_with(' ');
        let is_markup = opens_block || is_entity || "\\`*_[]<$~{%=^".contains(sign);
        if is_markup { format!("&#{};", u32::from(sign)) } else { sign.into() }
    };
    label.char_indices().map(sign).collect()
}
