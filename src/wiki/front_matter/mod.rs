//! The settings at the top of a page.

#[cfg(test)]
mod tests;
mod tree;

use std::collections::HashSet;
use std::ops::Range;

use percent_encoding::percent_decode_str;

use self::tree::{Kind, Node};
use super::decode::composed;
use super::text::{one_line, setting};
use crate::diagnostic::{Diagnostic, FileId, Span, abridge};

const LARGEST: usize = 256 << 10;

#[derive(Debug, Default)]
pub(crate) struct FrontMatter {
    pub(super) title: Option<String>,
    pub(crate) description: Option<String>,
    pub(crate) order: Option<f64>,
    pub(crate) categories: Vec<String>,
    pub(crate) aliases: Vec<Alias>,
    /// The text of the warning, which is empty for `spoiler: true`.
    pub(crate) spoiler: Option<String>,
    pub(super) draft: bool,
    /// Every other key, for the templates.
    pub(crate) extra: serde_json::Map<String, serde_json::Value>,
}

/// An old address of a page.
#[derive(Debug)]
pub(crate) struct Alias {
    /// Under the output: `old/x.html`.
    pub(crate) output: String,
    pub(crate) span: Span,
}

impl FrontMatter {
    /// Also gives the offset at which the page's body starts.
    pub(super) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> (Self, usize) {
        let mut front = Self::default();
        let Some(Fenced { fence, opening, inside, end }) = Fenced::find(text) else { return (front, 0) };
        let opening = Span::new(file, opening);
        let block = &text[inside.clone()];
        // `---` is also a rule in Markdown, and what follows one need not be YAML.
        let is_certain = fence == "+++" || starts_with_key(block);
        let tree = match end {
            None => {
                Err(Diagnostic::error(opening, "this front matter never ends").help(format!("add a line `{fence}`")))
            }
            _ if block.len() > LARGEST => Err(Diagnostic::error(
                opening,
                format!("this front matter is larger than the limit of {} KiB", LARGEST >> 10),
            )),
            _ if fence == "+++" => tree::toml(file, block, inside.start).map(Some),
            _ => tree::yaml(file, block, inside.start),
        };
        match tree {
            Ok(Some(Node { kind: Kind::Map(entries), .. })) => front.read(&entries, text, diagnostics),
            Ok(None) => {}
            _ if !is_certain => return (front, 0),
            Ok(Some(other)) => diagnostics.push(
                Diagnostic::error(other.span, "front matter must be lines of `key: value`")
                    .help("put a space after the colon"),
            ),
            Err(diagnostic) => diagnostics.push(diagnostic),
        }
        (front, end.unwrap_or(inside.start))
    }

    fn read(&mut self, entries: &[(Node, Node)], text: &str, diagnostics: &mut Vec<Diagnostic>) {
        let mut seen = HashSet::new();
        for (key, value) in entries {
            let name = key.text().unwrap_or_default();
            if !seen.insert(name.to_lowercase()) {
                diagnostics.push(Diagnostic::error(key.span, format!("`{}` is given twice", abridge(name))));
            } else if let Err(why) = self.set(name, value, diagnostics) {
                diagnostics.push(Diagnostic::error(value.span, format!("`{name}` {why}")));
            } else if matches!(name, "title" | "description") && is_cut_by_comment(value, text) {
                let diagnostic =
                    Diagnostic::warning(value.span, format!("YAML ends the {name} here, since `#` starts a comment"));
                diagnostics.push(diagnostic.help("put the whole text in quotes"));
            }
        }
    }

    fn set(&mut self, name: &str, value: &Node, diagnostics: &mut Vec<Diagnostic>) -> Result<(), &'static str> {
        match name.to_ascii_lowercase().as_str() {
            "title" => self.title = line(value)?,
            "description" => self.description = line(value)?,
            "order" if value.text() == Some("") => {}
            "order" => {
                let number = value.text().and_then(|text| text.parse().ok());
                self.order = Some(number.filter(|order: &f64| order.is_finite()).ok_or("must be a number")?);
            }
            "categories" => {
                let names = items(value).iter().map(line).collect::<Result<Vec<_>, _>>()?;
                let mut seen = HashSet::new();
                self.categories = names.into_iter().flatten().filter(|name| seen.insert(name.clone())).collect();
            }
            "aliases" => {
                for item in items(value) {
                    match line(item)?.map(|alias| alias_output(&alias)) {
                        Some(Some(output)) => self.aliases.push(Alias { output, span: item.span }),
                        Some(None) => diagnostics.push(
                            Diagnostic::error(
                                item.span,
                                "an alias must be a path within the site, such as `/old/whips.html`",
                            )
                            .note("it cannot hold `..`, a hidden name, or any of `\\ : * ? \" < > |`"),
                        ),
                        None => {}
                    }
                }
            }
            "spoiler" => self.spoiler = flag(value).map_or_else(|| line(value), |on| Ok(on.then(String::new)))?,
            "draft" => self.draft = flag(value).ok_or("must be `true` or `false`")?,
            _ => {
                self.extra.insert(name.to_owned(), value.json());
            }
        }
        Ok(())
    }
}

struct Fenced {
    fence: &'static str,
    opening: Range<usize>,
    inside: Range<usize>,
    /// Just past the closing fence, if there is one.
    end: Option<usize>,
}

impl Fenced {
    fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches([' ', '\t', '\n']).len();
        let mut lines = text[start..].split_inclusive('\n');
        let first = lines.next()?;
        let fence = ["---", "+++"].into_iter().find(|&fence| first.trim_end() == fence)?;
        let mut inside = start + first.len()..start + first.len();
        let closing = lines.find(|line| {
            let closes = line.trim_end() == fence || fence == "---" && line.trim_end() == "...";
            inside.end += if closes { 0 } else { line.len() };
            closes
        });
        Some(Self {
            fence,
            opening: start..start + fence.len(),
            end: closing.map(|line| inside.end + line.len()),
            inside,
        })
    }
}

fn starts_with_key(block: &str) -> bool {
    let mut lines = block.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let key = lines.next().and_then(|line| line.split_once([':', '='])).map(|(key, _)| key.trim_end());
    key.is_some_and(|key| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-\"'".contains(c)))
}

/// `title: Patch #3` means more than YAML reads.
fn is_cut_by_comment(value: &Node, text: &str) -> bool {
    let after = text.get(value.span.end as usize..).and_then(|rest| rest.strip_prefix(" #"));
    matches!(value.kind, Kind::Scalar { bare: true, .. })
        && after.is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// Text on one line, or nothing where it is empty.
fn line(value: &Node) -> Result<Option<String>, &'static str> {
    let text = value.text().ok_or("must be text; put it in quotes if it starts with `[` or `{`").and_then(setting)?;
    Ok((!text.is_empty()).then(|| one_line(text)))
}

fn flag(value: &Node) -> Option<bool> {
    match value.text()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" | "" => Some(false),
        _ => None,
    }
}

/// One value counts as a list of one.
fn items(value: &Node) -> &[Node] {
    match &value.kind {
        Kind::List(items) => items,
        _ => std::slice::from_ref(value),
    }
}

/// The file that GitHub Pages would serve for an old address.
fn alias_output(alias: &str) -> Option<String> {
    let path = composed(percent_decode_str(alias).decode_utf8().unwrap_or(alias.into()).into_owned());
    let path = path.strip_prefix('/').unwrap_or(&path);
    let output = if path.is_empty() || path.ends_with('/') {
        format!("{path}index.html")
    } else if matches!(super::walk::extension(path).as_str(), "html" | "htm") {
        path.to_owned()
    } else {
        format!("{}.html", path.strip_suffix(".md").unwrap_or(path))
    };
    let is_name = |name: &str| (1..=200).contains(&name.len()) && !name.starts_with('.') && !name.ends_with(['.', ' ']);
    let forbidden = |c: char| c.is_control() || "\\:*?\"<>|".contains(c);
    (output.len() <= 1000 && output.split('/').all(is_name) && !output.contains(forbidden)).then_some(output)
}
