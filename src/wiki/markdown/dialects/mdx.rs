//! Docusaurus's MDX: Markdown with JavaScript's imports and JSX's components, and without indented code.
//!
//! No JavaScript is run. Tabs, links, images and imported pages become what they mean here, and any other component leaves
//! only what it holds.

use std::collections::BTreeMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use rustc_hash::FxHashMap;

use super::jsx::{JsxTag, Value, first_string};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::wiki::markdown::Document;
use crate::wiki::markdown::source::{Edit, Ranges, Source, lines};
use crate::wiki::text::escape;

/// Each round takes one level off the indented text.
const DEEPEST_INDENT: usize = 6;
/// A `<` that opens no tag must not cost a search through the rest of the page. After many, the search gets shorter.
const LONGEST_TAG: usize = 20_000;
/// Elements within which MDX reads Markdown from the next line on, where CommonMark needs a blank line.
const CONTAINERS: [&str; 7] = ["blockquote", "center", "details", "div", "section", "summary", "td"];

/// Gives the first use of each component that is left out.
pub(in crate::wiki::markdown) fn rewrite(source: &mut Source) -> Vec<(String, Span)> {
    let (fenced, edits) = fences(source.text());
    let (imports, components) = Default::default();
    let mut reader = Reader { source, text: source.text(), fenced, edits, imports, components };
    reader.statements();
    reader.tags();
    let Reader { edits, components, .. } = reader;
    let components = components.into_iter().map(|(name, span)| (name.to_owned(), span)).collect();
    source.apply(edits);
    for _ in 0..DEEPEST_INDENT {
        let edits = indented_code(source);
        if edits.is_empty() {
            break;
        }
        source.apply(edits);
    }
    components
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

/// The fenced blocks, however they are indented. The fences around an `mdx-code-block` only hide it from editors.
fn fences(text: &str) -> (Ranges, Vec<Edit>) {
    let (mut fenced, mut edits, mut open, mut wrapper) = (Vec::new(), Vec::new(), None, None);
    for (start, line) in lines(text) {
        let rest = line.trim_start_matches([' ', '\t', '>']);
        let info = rest.trim_start_matches(if rest.starts_with('~') { '~' } else { '`' });
        let (fence, info) = (&rest[..rest.len() - info.len()], info.trim());
        let closes = |opening: &str| info.is_empty() && fence.starts_with(opening);
        match open {
            _ if fence.len() < 3 || info.contains('`') => {}
            Some((first, opening)) if closes(opening) => {
                fenced.push(first..start + line.len());
                open = None;
            }
            Some(_) => {}
            None if info == "mdx-code-block" || wrapper.is_some_and(closes) => {
                wrapper = Some(fence).filter(|_| !info.is_empty());
                edits.push(Edit::replace(start..start + line.len(), ""));
            }
            None => open = Some((start, fence)),
        }
    }
    fenced.extend(open.map(|(first, _)| first..text.len()));
    (Ranges(fenced), edits)
}

struct Reader<'a> {
    source: &'a Source,
    text: &'a str,
    fenced: Ranges,
    edits: Vec<Edit>,
    /// The path behind each name that is imported alone.
    imports: FxHashMap<&'a str, &'a str>,
    components: FxHashMap<&'a str, Span>,
}

impl<'a> Reader<'a> {
    /// An `import` or `export` opens a block, and runs to a blank line outside any brackets.
    fn statements(&mut self) {
        let (mut open, mut may_start, mut statements) = (None::<(usize, isize)>, true, Vec::new());
        for (start, line) in lines(self.text).chain([(self.text.len(), "")]) {
            let is_blank = line.trim().is_empty() || line.starts_with("```");
            if open.is_none() && may_start && is_statement(line) && !self.fenced.contains(start) {
                open = Some((start, 0));
            }
            if let Some((first, depth)) = open {
                let count = |marks: [char; 3]| line.matches(marks).count() as isize;
                open = Some((first, depth + count(['{', '(', '[']) - count(['}', ')', ']'])));
                let words: Vec<_> = line.split_whitespace().take(3).collect();
                if let (["import", name, "from"], Some(path)) = (words.as_slice(), first_string(line)) {
                    self.imports.insert(name, path);
                }
                let has_ended = is_blank || line.starts_with(['#', '<']);
                if has_ended && depth <= 0 || start == self.text.len() {
                    statements.push(first..start);
                    open = None;
                }
            }
            may_start = is_blank || line.starts_with('#');
        }
        self.edits.extend(statements.iter().map(|bytes| Edit::replace(bytes.clone(), "")));
        self.fenced.0.extend(statements);
        self.fenced.0.sort_by_key(|bytes| bytes.start);
    }

    fn tags(&mut self) {
        let (mut done, mut misses) = (0, 0);
        while let Some(at) = self.text[done..].find(['<', '{', '`', '\\']).map(|at| done + at) {
            let rest = &self.text[at..];
            done = at + 1;
            if self.fenced.contains(at) {
                continue;
            }
            if let Some(escaped) = rest.strip_prefix('\\') {
                done += escaped.chars().next().map_or(0, char::len_utf8);
            } else if rest.starts_with('`') {
                done = at + code_span_length(rest);
            } else if rest.starts_with("<!--") {
                done = rest.find("-->").map_or(self.text.len(), |end| at + end);
            } else if rest.starts_with("{/*") && !rest.starts_with("{/* #") {
                let Some(length) = rest.find("*/}") else { break };
                done = at + length + 3;
                self.edits.push(Edit::replace(at..done, ""));
            } else if rest.starts_with('<') && !self.text[..at].ends_with("](") {
                let Some(tag) = JsxTag::read(&rest[..rest.floor_char_boundary(LONGEST_TAG / (1 + misses / 1000))])
                else {
                    misses += 1;
                    continue;
                };
                done = at + tag.length;
                self.tag(&tag, at..done);
            }
        }
    }

    fn tag(&mut self, tag: &JsxTag<'a>, bytes: Range<usize>) {
        let before = self.text[..bytes.start].trim_end_matches([' ', '\t']);
        let after = self.text[bytes.end..].trim_start_matches([' ', '\t']);
        let (opens_line, ends_line) =
            (before.is_empty() || before.ends_with('\n'), after.is_empty() || after.starts_with('\n'));
        let margin = if opens_line { &self.text[before.len()..bytes.start] } else { "" };
        let block = |html: &str| {
            format!(
                "{}{html}\n{}",
                if opens_line { format!("\n{margin}") } else { String::new() },
                if ends_line { "" } else { "\n" }
            )
        };
        let attribute =
            |keys: [&str; 2]| keys.into_iter().find_map(|key| self.text_of(tag.get(key)?)).unwrap_or_default();
        let image =
            Some(attribute(["img", "src"])).filter(|path| !path.is_empty()).unwrap_or(attribute(["sources", "light"]));
        let page = self.imports.get(tag.name).filter(|path| path.ends_with(".md") || path.ends_with(".mdx"));
        let rewritten = match (tag.name, page) {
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
                escape(attribute(["label", "value"]))
            )),
            ("Admonition", _) if !tag.is_empty => {
                let title = escape(attribute(["title", "type"]));
                block(&format!("<div class=\"alert alert-note\"><p class=\"alert-title\">{title}</p>"))
            }
            ("Image" | "ThemedImage", _) if tag.is_empty && !image.is_empty() => {
                let alt = attribute(["alt", "title"]).replace(['[', ']', '\n'], " ");
                // Alone on its line, a tag would open a block of HTML. Within such a block, only a tag is read.
                if opens_line && ends_line {
                    format!("\n{margin}![{alt}](<{image}>)")
                } else {
                    format!("<img src=\"{}\" alt=\"{}\">", escape(image), escape(&alt))
                }
            }
            ("Link", _) if tag.is_end => "</a>".to_owned(),
            ("Link", _) if !tag.is_empty => format!("<a href=\"{}\">", escape(attribute(["to", "href"]))),
            (name, _) if name.starts_with(|c: char| c.is_ascii_uppercase()) => {
                if !tag.is_end {
                    self.components.entry(name).or_insert(self.source.span(&bytes));
                }
                String::new()
            }
            (name, _) => {
                let is_html =
                    tag.attributes.iter().all(|(key, value)| matches!(value, Value::Text(_)) && *key != "className");
                if !is_html {
                    self.edits.push(Edit::replace(bytes.clone(), self.html(tag)));
                }
                if ends_line && CONTAINERS.contains(&name) && !after.trim_start().starts_with('<') {
                    self.edits.push(Edit::insert(bytes.end, "\n"));
                }
                return;
            }
        };
        self.edits.push(Edit::replace(bytes, rewritten));
    }

    fn text_of(&self, value: Value<'a>) -> Option<&'a str> {
        let imported = if let Value::Code(name) = value { self.imports.get(name.trim()).copied() } else { None };
        imported.or(value.text())
    }

    /// An element of HTML, with what can be told of its attributes without running them.
    fn html(&self, tag: &JsxTag<'a>) -> String {
        let mut html = format!("<{}", tag.name);
        for &(key, value) in &tag.attributes {
            let (key, value) = match (key, value) {
                ("style", Value::Code(rules)) => {
                    (key, rules.replace(['{', '}', '"', '\'', '\n'], "").replace(',', ";"))
                }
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

/// Up to the matching backticks in the same paragraph, or else just the opening ones.
fn code_span_length(text: &str) -> usize {
    const LONGEST_SPAN: usize = 2000;
    let opening = text.len() - text.trim_start_matches('`').len();
    let rest = &text[opening..text.floor_char_boundary(opening + LONGEST_SPAN)];
    let paragraph = rest.split("\n\n").next().unwrap_or_default();
    opening + paragraph.find(&text[..opening]).map_or(0, |length| length + opening)
}

/// Takes the indentation off what the parser would show as code.
fn indented_code(source: &Source) -> Vec<Edit> {
    let (text, mut edits, mut is_indented) = (source.text(), Vec::new(), false);
    for (event, bytes) in source.events() {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => is_indented = kind == CodeBlockKind::Indented,
            Event::End(TagEnd::CodeBlock) => is_indented = false,
            Event::Text(_) if is_indented && !bytes.is_empty() => {
                let before = &text[..bytes.start];
                let kept = before.strip_suffix("    ").or(before.strip_suffix('\t'));
                edits.extend(kept.map(|kept| Edit::replace(kept.len()..bytes.start, "")));
            }
            _ => {}
        }
    }
    edits
}
