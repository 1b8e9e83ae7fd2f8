//! The settings at the top of a page.

mod alias;
mod fence;
mod fields;
mod new_alias;
mod slips;
#[cfg(test)]
mod tests;
pub(super) mod value;

use std::collections::{BTreeMap, HashSet};

pub(crate) use self::alias::Alias;
use self::fence::{Fenced, has_keys};
use self::fields::Keys;
pub(crate) use self::new_alias::new_alias;
use self::value::{Placed, Value};
use super::text::{one_line, setting};
use crate::diagnostic::{Diagnostic, Excerpt, FileId, Span, abridge};

const LARGEST: usize = 256 << 10;

#[derive(Debug, Default)]
pub(crate) struct FrontMatter {
    pub(crate) title: Option<Excerpt>,
    pub(crate) description: Option<Excerpt>,
    pub(crate) order: Option<f64>,
    /// An `order` such as `"{floor.depth}"`, which each row's page fills in.
    pub(crate) row_order: Option<Excerpt>,
    /// From `tags`, where the page has no `categories`.
    pub(crate) categories: Vec<Excerpt>,
    /// Every alias as it is written. A `[[link]]` may call the page by any of them.
    pub(crate) names: Vec<Excerpt>,
    /// The text of the warning, which is empty for `spoiler: true`.
    pub(crate) spoiler: Option<String>,
    pub(super) draft: bool,
    /// Where it says `publish: true`.
    pub(super) mark: Option<Span>,
    /// Whether a mistake may have hidden such a mark.
    pub(super) is_mark_in_doubt: bool,
    pub(crate) unlisted: bool,
    pub(crate) each: Option<Excerpt>,
    /// Only beside `each`.
    pub(crate) slug: Option<Excerpt>,
    /// For the templates: all keys but those of `Fields`.
    pub(crate) extra: BTreeMap<String, serde_json::Value>,
}

impl FrontMatter {
    /// Also gives the offset at which the page's body starts.
    pub(super) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> (Self, usize) {
        let Some(Fenced { fence, opening, inside, end, is_below_comment }) = Fenced::find(text) else {
            return (Self::default(), 0);
        };
        let opening = Span::new(file, opening);
        let (block, offset) = (&text[inside.clone()], inside.start);
        let mut reader = Reader { file, block, offset, diagnostics };
        let front = match end {
            None if is_below_comment => return (Self::default(), 0),
            _ if is_below_comment => Err(Diagnostic::error(opening, "front matter must stand at the top of its file")
                .help("move the comment below it")),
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
        match front {
            Ok(front) => (front, end.unwrap_or(offset)),
            Err(_) if fence == "---" && !has_keys(block, end.is_some()) => (Self::default(), 0),
            Err(error) => {
                diagnostics.push(error);
                let is_mark_in_doubt = block.to_lowercase().contains("publish");
                (Self { is_mark_in_doubt, ..Self::default() }, end.unwrap_or(offset))
            }
        }
    }

    /// A translation is as private as its original, and stands in the same places unless it says otherwise.
    pub(super) fn inherit(&mut self, original: &Self, diagnostics: &mut Vec<Diagnostic>) {
        self.unlisted |= original.unlisted;
        // The original's warning is in another language, so the theme's own takes its place.
        self.spoiler = self.spoiler.take().or(original.spoiler.as_ref().map(|_| String::new()));
        self.order = self.order.or(original.order);
        // A translation often starts as a copy, and the original's aliases redirect in every language.
        self.names.retain(|name| original.names.iter().all(|theirs| theirs.text() != name.text()));
        if let Some(each) = self.each.take_if(|_| original.each.is_none()) {
            diagnostics.push(Diagnostic::error(each.whole(), "the original has no `each`, so it makes only one page"));
        }
        self.each = self.each.take().or_else(|| original.each.clone());
        if self.categories.is_empty() && self.each.is_none() {
            self.categories.clone_from(&original.categories);
        }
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
        let reported = self.diagnostics.len();
        others.iter().for_each(|(key, value)| self.check_slip(&name(key), value));
        let marks = ["publish", "dg-publish"].map(|key| {
            let value = other(key).filter(|value| value.text(block) != Some(""))?;
            self.check(key, value, |reader, value| reader.flag(value).map(Some)).map(|is_on| (is_on, self.span(value)))
        });
        let is_mark_in_doubt = self.diagnostics.len() > reported;
        let is_unpublished = marks.iter().flatten().any(|(is_on, _)| !is_on)
            | other("published").is_some_and(|value| self.check("published", value, Self::is_withheld));
        let each = other("each").and_then(|value| self.check("each", value, Self::each));
        let names = self.lines("aliases", &fields.aliases.into());
        // On a row's page, an alias is checked once its expressions are filled in.
        let fixed = names.iter().filter(|name| each.is_none() || !name.contains('{'));
        self.diagnostics.extend(fixed.filter_map(|name| Alias::parse(name, name.whole()).err()));
        let order: Value = fields.order.into();
        let row_order = self.line(&order).ok().flatten().filter(|order| each.is_some() && order.contains('{'));
        FrontMatter {
            title: self.prose("title", &fields.title.into()),
            description: self.prose("description", &fields.description.into()),
            order: if row_order.is_some() { None } else { self.check("order", &order, Self::number) },
            row_order,
            categories: self.categories(&fields.categories.into(), other("tags")),
            names,
            spoiler: self.check("spoiler", &fields.spoiler.into(), Self::spoiler),
            draft: self.check("draft", &fields.draft.into(), Self::flag) || is_unpublished,
            mark: marks.into_iter().flatten().next().map(|(_, span)| span),
            is_mark_in_doubt,
            unlisted: other("unlisted").is_some_and(|value| self.check("unlisted", value, Self::flag)),
            slug: other("slug").filter(|_| each.is_some()).and_then(|value| self.check("slug", value, Self::line)),
            each,
            extra: others.iter().map(|(key, value)| (name(key), value.json(block))).collect(),
        }
    }

    /// Only a key that is switched on or off can be a slip: `drafts: 3` counts something.
    fn check_slip(&mut self, key: &str, value: &Value) {
        let is_switch = value.text(self.block) != Some("") && self.flag(value).is_ok();
        if let Some(meant) = is_switch.then(|| slips::meant_by(&key.to_lowercase())).flatten() {
            let error = Diagnostic::error(self.span(value), format!("`{key}` looks like a slip for `{meant}`"));
            self.diagnostics.push(error.help(format!("write `{meant}`, or give the key a name that is less like it")));
        }
    }

    /// Refuses `title: Patch #3` and `title: #1 sword`, which mean more than YAML reads.
    fn prose(&mut self, key: &str, value: &Value) -> Option<Excerpt> {
        let line = self.check(key, value, Self::line);
        let after = match &line {
            Some(_) => self.block.split_at_checked(value.bytes.end).filter(|it| !it.0.ends_with(['"', '\'', '\n'])),
            None => {
                self.block.lines().filter_map(|line| line.split_once(':')).find(|it| it.0.eq_ignore_ascii_case(key))
            }
        };
        if let Some(comment) = after.and_then(|(_, after)| after.trim_start_matches([' ', '\t']).strip_prefix('#'))
            && (comment.starts_with(char::is_alphanumeric)
                || comment.trim_start_matches(' ').starts_with(char::is_numeric))
        {
            let at = self.offset + comment.as_ptr().addr() - self.block.as_ptr().addr();
            let message = format!("YAML ends the {key} here, since `#` starts a comment");
            let error = Diagnostic::error(Span::new(self.file, at - 1..at), message);
            self.diagnostics.push(error.help("put the whole text in quotes"));
        }
        line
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

    /// Other tools also keep a date in `published`.
    fn is_withheld(&self, value: &Value) -> Result<bool, &'static str> {
        match value.text(self.block).unwrap_or_default() {
            "" => Ok(false),
            text if slips::is_slip(&text.to_lowercase(), "false") => Err("must be `true`, `false` or a date"),
            _ => Ok(self.flag(value) == Ok(false)),
        }
    }

    fn each(&self, value: &Value) -> Result<Option<Excerpt>, &'static str> {
        let line = self.line(value).ok().flatten().filter(|line| line.split_whitespace().nth(1) == Some("in"));
        line.map(Some)
            .ok_or("makes a page for each row, as in `each: item in items`; give a key of your own another name")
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
