//! The MDX of Docusaurus and Starlight: Markdown with JavaScript's imports and JSX's components, and without indented code.
//!
//! No JavaScript is run. Tabs, links, images and imported pages become what they mean here, and any other component leaves
//! only what it holds.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::jsx::{JsxTag, Value, first_string};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::wiki::markdown::ASIDE_KIND;
use crate::wiki::markdown::Document;
use crate::wiki::markdown::events::containers::class_of;
use crate::wiki::markdown::scan::Scanner;
use crate::wiki::markdown::scan::source::Undo;
use crate::wiki::text::{escape, one_line, setting};

/// A `<` that opens no tag must not cost a search through the rest of the page. After many, the search gets shorter.
const LONGEST_TAG: usize = 20_000;
/// Of `{frontMatter.KEY}`s in one file, each of which may stand for thousands of bytes.
const MOST_VALUES: usize = 200;
/// Elements within which MDX reads Markdown from the next line on, where CommonMark needs a blank line.
const CONTAINERS: [&str; 7] = ["blockquote", "center", "details", "div", "section", "summary", "td"];

/// What the scan has met of a file's JavaScript.
#[derive(Default)]
pub(crate) struct Mdx<'a> {
    front_matter: &'a str,
    values: OnceCell<serde_json::Value>,
    values_used: usize,
    /// The path behind each name that is imported alone.
    imports: FxHashMap<&'a str, &'a str>,
    components: FxHashMap<&'a str, Span>,
    /// Whether it imports Starlight's components, whose names a wiki's own may have elsewhere.
    is_starlight: bool,
    /// How often a `<` opened no tag.
    misses: usize,
}

/// One warning for each component, at its first use in the wiki.
pub(crate) fn unknown_components<'d>(documents: impl Iterator<Item = &'d Document>) -> Vec<Diagnostic> {
    let mut uses = BTreeMap::<&str, (Span, usize)>::new();
    for (name, span) in documents.flat_map(|document| &document.components) {
        uses.entry(name).or_insert((*span, 0)).1 += 1;
    }
    let warning = |(name, (span, files)): (&str, (Span, usize))| {
        let message = format!("the component `<{}>` is left out, and only the text within it shows", abridge(name));
        let warning = Diagnostic::warning(span, message);
        if files > 1 { warning.note(format!("{files} files use it")) } else { warning }
    };
    uses.into_iter().map(warning).collect()
}

impl<'a> Scanner<'a> {
    /// An `import` or `export` runs to a blank line outside any brackets. Gives the end of its last line.
    pub(crate) fn mdx_statement(&mut self) -> Option<usize> {
        let first = Some(self.line).filter(|line| line.prefix.is_empty() && is_statement(line.text))?;
        let (mut line, mut depth) = (first, 0);
        loop {
            let words: Vec<_> = line.text.split_whitespace().take(3).collect();
            if let (["import", name, "from"], Some(path)) = (words.as_slice(), first_string(line.text)) {
                self.mdx.imports.insert(name, path);
            }
            self.mdx.is_starlight |= line.text.contains("@astrojs/starlight");
            let count = |marks: [char; 3]| line.text.matches(marks).count() as isize;
            depth += count(['{', '(', '[']) - count(['}', ')', ']']);
            let next = self.line_at(line.end + 1);
            let is_markdown =
                next.prefix.is_empty() && (next.text.starts_with(['#', '<']) || next.text.starts_with("```"));
            if line.end == self.text.len() || depth <= 0 && (next.text.is_empty() || is_markdown) {
                self.replace(first.at..line.end, "", Undo::InCode);
                return Some(line.end);
            }
            line = next;
        }
    }

    /// Gives the end of the tag or the `{frontMatter.KEY}` that starts at `at`.
    pub(crate) fn mdx_code(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let rest = &rest[..rest.floor_char_boundary(LONGEST_TAG / (1 + self.mdx.misses / 1000))];
        if let Some(rest) = rest.strip_prefix("{frontMatter.") {
            let (key, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && !"_.".contains(c))?);
            let end = self.bytes(after.strip_prefix('}')?).start;
            let value = self.mdx.value(key)?;
            self.replace(at..end, value, Undo::InCode);
            return Some(end);
        }
        if !rest.starts_with('<') || self.text[..at].ends_with("](") {
            return None;
        }
        let tag = JsxTag::read(rest);
        self.mdx.misses += usize::from(tag.is_none());
        let end = at + tag.as_ref()?.length;
        self.tag(&tag?, at..end);
        Some(end)
    }

    fn tag(&mut self, tag: &JsxTag<'a>, bytes: Range<usize>) {
        let after = self.text[bytes.end..].trim_start_matches([' ', '\t']);
        let (opens_line, ends_line) = (bytes.start == self.line.at, after.is_empty() || after.starts_with('\n'));
        let margin = if opens_line { self.line.margin() } else { String::new() };
        let block = |html: &str| {
            let before = if opens_line { format!("\n{margin}") } else { String::new() };
            format!("{before}{html}\n{}", if ends_line { "" } else { "\n" })
        };
        let attribute = |keys: &[&str]| keys.iter().find_map(|key| self.mdx.text_of(tag.get(key)?)).unwrap_or_default();
        let image = Some(attribute(&["img", "src"]))
            .filter(|path| !path.is_empty())
            .unwrap_or(attribute(&["sources", "light"]));
        let page = self.mdx.imports.get(tag.name).filter(|path| path.ends_with(".md") || path.ends_with(".mdx"));
        let name = match tag.name {
            "Aside" | "Card" if self.mdx.is_starlight => "Admonition",
            "LinkButton" if self.mdx.is_starlight => "Link",
            name => name,
        };
        let rewritten = match (name, page) {
            (_, Some(path)) if tag.is_empty && opens_line && ends_line => {
                format!(
                    "```include\n{margin}page: {}\n{margin}```",
                    path.strip_prefix("@site").unwrap_or(path).replace('\\', "")
                )
            }
            ("Tabs" | "TabItem" | "Admonition", _) if tag.is_end => block("</div>"),
            ("Tabs", _) if !tag.is_empty => block("<div class=\"tabs\">"),
            ("TabItem", _) if !tag.is_empty => block(&format!(
                "<div class=\"tab\"><p class=\"tab-title\">{}</p>",
                escape(attribute(&["label", "value"]))
            )),
            ("Admonition", _) if !tag.is_empty => {
                let kind = Some(attribute(&["type"])).filter(|kind| !kind.is_empty()).unwrap_or("note");
                let (class, title) = (class_of(kind), escape(attribute(&["title"])));
                let of_kind =
                    if title.is_empty() { format!(" {ASIDE_KIND}=\"{}\"", escape(kind)) } else { String::new() };
                block(&format!("<div class=\"{class}\"><p class=\"alert-title\"{of_kind}>{title}</p>"))
            }
            ("LinkCard", _) if self.mdx.is_starlight && !tag.is_end => {
                let [href, title, about] =
                    ["href", "title", "description"].map(|key| escape(&one_line(attribute(&[key]))));
                block(&format!("<p><a href=\"{href}\">{title}</a><br>{about}</p>"))
            }
            // These only arrange what they hold.
            ("CardGrid" | "FileTree" | "LinkCard" | "Steps", _) if self.mdx.is_starlight => String::new(),
            ("Image" | "ThemedImage", _) if tag.is_empty && !image.is_empty() => {
                let alt = attribute(&["alt", "title"]).replace(['[', ']', '\n'], " ");
                // Alone on its line, a tag would open a block of HTML. Within such a block, only a tag is read.
                if opens_line && ends_line {
                    format!("\n{margin}![{alt}](<{image}>)")
                } else {
                    format!("<img src=\"{}\" alt=\"{}\">", escape(image), escape(&alt))
                }
            }
            ("Link", _) if tag.is_end => "</a>".to_owned(),
            ("Link", _) if !tag.is_empty => format!("<a href=\"{}\">", escape(attribute(&["to", "href"]))),
            (name, _) if name.starts_with(|c: char| c.is_ascii_uppercase()) => {
                if !tag.is_end {
                    self.mdx.components.entry(name).or_insert(Span::new(self.file, bytes.clone()));
                }
                String::new()
            }
            (name, _) => {
                let is_html =
                    tag.attributes.iter().all(|(key, value)| matches!(value, Value::Text(_)) && *key != "className");
                if !is_html {
                    self.replace(bytes.clone(), self.mdx.html(tag), Undo::Nowhere);
                }
                if ends_line && CONTAINERS.contains(&name) && !after.trim_start().starts_with('<') {
                    self.replace(bytes.end..bytes.end, "\n", Undo::Nowhere);
                }
                return;
            }
        };
        self.replace(bytes, rewritten, Undo::Nowhere);
    }
}

impl<'a> Mdx<'a> {
    /// `front_matter` is with its fences.
    pub(crate) fn new(front_matter: &'a str) -> Self {
        Self { front_matter, ..Self::default() }
    }

    /// The first use of each component that is left out.
    pub(crate) fn components(self) -> Vec<(String, Span)> {
        self.components.into_iter().map(|(name, span)| (name.to_owned(), span)).collect()
    }

    /// With entities for its marks, so that it is plain text to both Markdown and HTML. A missing key shows nothing.
    fn value(&mut self, key: &str) -> Option<String> {
        self.values_used += 1;
        let yaml = self.front_matter.trim().trim_matches('-');
        let values = self.values.get_or_init(|| serde_saphyr::from_str(yaml).unwrap_or_default());
        let text = match key.split('.').fold(values, |value, key| &value[key]) {
            serde_json::Value::String(text) => text.trim().to_owned(),
            serde_json::Value::Number(number) => number.to_string(),
            serde_json::Value::Null => String::new(),
            _ => return None,
        };
        let as_text =
            |c: char| if c.is_ascii() && !c.is_ascii_alphabetic() { format!("&#{};", c as u8) } else { c.into() };
        Some(setting(&text).ok().filter(|_| self.values_used <= MOST_VALUES)?.chars().map(as_text).collect())
    }

    fn text_of(&self, value: Value<'a>) -> Option<&'a str> {
        let imported = if let Value::Code(name) = value {
            self.imports.get(name.trim().trim_end_matches(".src")).copied()
        } else {
            None
        };
        imported.or(value.text())
    }

    /// An element of HTML, with what can be told of its attributes without running them.
    fn html(&self, tag: &JsxTag<'a>) -> String {
        let mut html = format!("<{}", tag.name);
        for &(key, value) in &tag.attributes {
            let (key, value) = match (key, value) {
                ("style", Value::Code(rules)) => (key, declarations(rules)),
                ("", _) | ("hidden", Value::Code("false")) => continue,
                ("hidden", _) => (key, String::new()),
                _ => match self.text_of(value) {
                    Some(text) => (if key == "className" { "class" } else { key }, text.replace('\n', " ")),
                    None => continue,
                },
            };
            html.extend([" ", key, "=\"", &value.replace('"', "&quot;"), "\""]);
        }
        html + if tag.is_empty { " />" } else { ">" }
    }
}

/// A sentence may start with these words too.
fn is_statement(line: &str) -> bool {
    match line.split_once(' ') {
        Some(("import", rest)) => {
            rest.starts_with(['{', '*', '"', '\''])
                || rest.contains(", {")
                || rest.contains("from") && first_string(rest).is_some()
        }
        Some(("export", rest)) => ["const ", "let ", "var ", "function ", "default ", "class ", "async ", "{", "*"]
            .iter()
            .any(|word| rest.starts_with(word)),
        _ => false,
    }
}

/// `{{ textAlign: "right", width: 20 }}` as CSS.
fn declarations(object: &str) -> String {
    let (mut css, mut depth, mut is_key) = (String::new(), 0_usize, true);
    for c in object.chars().filter(|c| !"{}\"'\n".contains(*c)) {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        is_key = c == ',' && depth == 0 || is_key && c != ':';
        match c {
            ',' if depth == 0 => css.push(';'),
            'A'..='Z' if is_key => css.extend(['-', c.to_ascii_lowercase()]),
            _ => css.push(c),
        }
    }
    css
}
