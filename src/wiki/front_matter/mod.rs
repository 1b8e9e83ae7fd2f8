//! The settings at the top of a page.

mod alias;
mod fields;
#[cfg(test)]
mod tests;
pub(super) mod value;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

pub(crate) use self::alias::Alias;
use self::fields::Keys;
use self::value::{Placed, Value};
use super::text::{one_line, setting};
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span, abridge};

const LARGEST: usize = 256 << 10;

#[derive(Debug, Default)]
pub(crate) struct FrontMatter {
    pub(crate) title: Option<Excerpt>,
    pub(crate) description: Option<Excerpt>,
    pub(crate) order: Option<f64>,
    /// From `tags`, where the page has no `categories`.
    pub(crate) categories: Vec<Excerpt>,
    /// Every alias as it is written. A `[[link]]` may call the page by any of them.
    pub(crate) names: Vec<Excerpt>,
    /// The text of the warning, which is empty for `spoiler: true`.
    pub(crate) spoiler: Option<String>,
    pub(super) draft: bool,
    /// Only in the form `x in ...`.
    pub(crate) each: Option<Excerpt>,
    /// Only beside `each`.
    pub(crate) slug: Option<Excerpt>,
    /// For the templates: the keys that have no meaning, and those that have one only in a certain form.
    pub(crate) extra: BTreeMap<String, serde_json::Value>,
}

impl FrontMatter {
    /// Also gives the offset at which the page's body starts.
    pub(super) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> (Self, usize) {
        let Some(Fenced { fence, opening, inside, end }) = Fenced::find(text) else { return (Self::default(), 0) };
        let opening = Span::new(file, opening);
        let (block, offset) = (&text[inside.clone()], inside.start);
        let mut reader = Reader { file, block, offset, diagnostics };
        let front = match end {
            None => {
                Err(Diagnostic::error(opening, "this front matter never ends").help(format!("add a line `{fence}`")))
            }
            _ if block.len() > LARGEST => Err(Diagnostic::error(
                opening,
                format!("this front matter is larger than the limit of {} KiB", LARGEST >> 10),
            )),
            _ if fence == "+++" => fields::toml(file, block, offset).map(|keys| reader.front_matter(keys)),
            _ => fields::yaml(file, block, offset).map(|keys| reader.front_matter(keys)),
        };
        // `---` is also a rule in Markdown, and what follows one need not be YAML.
        if front.is_err() && fence == "---" && !starts_with_key(block) {
            return (Self::default(), 0);
        }
        (front.map_err(|error| diagnostics.push(error)).unwrap_or_default(), end.unwrap_or(offset))
    }
}

struct Reader<'a> {
    file: FileId,
    block: &'a str,
    /// Where `block` starts in the file.
    offset: usize,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn front_matter<V: Placed>(&mut self, Keys { fields, others, repeated }: Keys<V>) -> FrontMatter {
        let block = self.block;
        let name = |key: &Value| key.text(block).unwrap_or_default().to_owned();
        for key in &repeated {
            self.report(key, &abridge(&name(key)), "is given twice");
        }
        let other = |key: &str| others.iter().find(|it| name(&it.0).eq_ignore_ascii_case(key)).map(|it| &it.1);
        let is_off = |key| other(key).is_some_and(|it| it.text(block) != Some("") && self.flag(it) == Ok(false));
        let is_unpublished = is_off("published") || is_off("publish");
        let each = other("each").and_then(|it| self.line(it).ok()?).filter(|line| is_each(line));
        let names = self.lines("aliases", &fields.aliases.into());
        // On a row's page, an alias is checked once its expressions are filled in.
        let fixed = names.iter().filter(|name| each.is_none() || !name.contains('{'));
        self.diagnostics.extend(fixed.filter_map(|name| Alias::parse(name, name.whole()).err()));
        FrontMatter {
            title: self.prose("title", &fields.title.into()),
            description: self.prose("description", &fields.description.into()),
            order: self.check("order", &fields.order.into(), Self::number),
            categories: self.categories(&fields.categories.into(), other("tags")),
            names,
            spoiler: self.check("spoiler", &fields.spoiler.into(), Self::spoiler),
            draft: self.check("draft", &fields.draft.into(), Self::flag) || is_unpublished,
            slug: other("slug").filter(|_| each.is_some()).and_then(|it| self.line(it).ok()?),
            each,
            extra: others.iter().map(|(key, value)| (name(key), value.json(block))).collect(),
        }
    }

    /// Warns where `title: Patch #3` means more than YAML reads.
    fn prose(&mut self, key: &str, value: &Value) -> Option<Excerpt> {
        let line = self.check(key, value, Self::line)?;
        let (before, after) = self.block.split_at_checked(value.bytes.end).unwrap_or_default();
        let is_cut = after.strip_prefix(" #").is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if is_cut && !before.ends_with(['"', '\'']) {
            let message = format!("YAML ends the {key} here, since `#` starts a comment");
            self.diagnostics.push(Diagnostic::warning(self.span(value), message).help("put the whole text in quotes"));
        }
        Some(line)
    }

    fn categories(&mut self, categories: &Value, tags: Option<&Value>) -> Vec<Excerpt> {
        let mut names = match tags.filter(|_| categories.text(self.block) == Some("")) {
            None => self.lines("categories", categories),
            Some(tags) => {
                let tags: Result<Vec<_>, _> = tags.items().iter().map(|tag| self.line(tag)).collect();
                let without_hash = |tag: Excerpt| tag.slice(usize::from(tag.starts_with('#'))..tag.len()).trimmed();
                tags.into_iter().flatten().flatten().map(without_hash).collect()
            }
        };
        let mut seen = HashSet::new();
        names.retain(|name| !name.is_empty() && seen.insert(name.text().to_owned()));
        names
    }

    fn lines(&mut self, key: &str, value: &Value) -> Vec<Excerpt> {
        value.items().iter().filter_map(|item| self.check(key, item, Self::line)).collect()
    }

    /// Text on one line, or nothing where it is empty.
    fn line(&self, value: &Value) -> Result<Option<Excerpt>, &'static str> {
        let text = value.text(self.block).ok_or("must be text; put it in quotes if it starts with `[` or `{`")?;
        let written = self.block.get(value.bytes.clone()).unwrap_or_default();
        let line = one_line(setting(text)?);
        Ok((!line.is_empty()).then(|| Excerpt::locate(self.file, self.offset + value.bytes.start, written, &line)))
    }

    fn number(&self, value: &Value) -> Result<Option<f64>, &'static str> {
        let parse = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        match value.text(self.block) {
            Some("") => Ok(None),
            text => text.and_then(parse).map(Some).ok_or("must be a number"),
        }
    }

    fn flag(&self, value: &Value) -> Result<bool, &'static str> {
        match value.text(self.block).map(str::to_ascii_lowercase).as_deref() {
            Some("true" | "yes" | "on") => Ok(true),
            Some("false" | "no" | "off" | "") => Ok(false),
            _ => Err("must be `true` or `false`"),
        }
    }

    fn spoiler(&self, value: &Value) -> Result<Option<String>, &'static str> {
        let warning = |_| Ok(self.line(value)?.map(|line| line.text().to_owned()));
        self.flag(value).map(|on| on.then(String::new)).or_else(warning)
    }

    /// A wrong value is reported, and counts as none.
    fn check<T: Default>(&mut self, key: &str, value: &Value, read: fn(&Self, &Value) -> Result<T, &'static str>) -> T {
        read(self, value).map_err(|why| self.report(value, key, why)).unwrap_or_default()
    }

    fn report(&mut self, value: &Value, key: &str, why: &str) {
        self.diagnostics.push(Diagnostic::error(self.span(value), format!("`{key}` {why}")));
    }

    fn span(&self, value: &Value) -> Span {
        Span::new(self.file, self.offset + value.bytes.start..self.offset + value.bytes.end)
    }
}

/// Whether this has the form `x in ...`.
fn is_each(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(3).collect();
    let is_name =
        |word: &str| word.chars().all(|c| c.is_alphanumeric() || c == '_') && !word.starts_with(char::is_numeric);
    matches!(words[..], [name, "in", _] if is_name(name))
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
