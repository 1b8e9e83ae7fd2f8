//! The lines of a block: `key: value` or `key "Label": value`. A line that is indented further goes on with the value.

use std::ops::Range;

use super::{Context, Kind};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge, did_you_mean};

const MOST_ENTRIES: usize = 200;

/// A key that a block takes.
pub(super) struct Key {
    name: &'static str,
    labelled: bool,
    repeated: bool,
    may_be_empty: bool,
}

impl Key {
    pub(super) const fn plain(name: &'static str) -> Self {
        Self { name, labelled: false, repeated: false, may_be_empty: false }
    }

    pub(super) const fn labelled(name: &'static str) -> Self {
        Self { labelled: true, ..Self::plain(name) }
    }

    pub(super) const fn repeated(name: &'static str) -> Self {
        Self { repeated: true, ..Self::labelled(name) }
    }

    pub(super) const fn or_empty(self) -> Self {
        Self { may_be_empty: true, ..self }
    }
}

pub(super) struct Entry {
    pub(super) key: &'static str,
    /// The key's.
    pub(super) span: Span,
    pub(super) label: Option<String>,
    pub(super) value: Excerpt,
}

impl Entry {
    /// The value as one line of plain text.
    pub(super) fn text(&self) -> String {
        self.value.text().lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}

pub(super) struct Entries {
    kind: Kind,
    /// The block's first line.
    pub(super) span: Span,
    entries: Vec<Entry>,
}

impl Entries {
    /// Fails if any line does, since what is then missing would only raise more errors.
    pub(super) fn parse(context: &mut Context, kind: Kind, text: &Excerpt, keys: &[Key]) -> Option<Self> {
        let lines = logical_lines(text.text(), keys);
        let span = text.span(lines.first().cloned().unwrap_or(0..0));
        if let Some(extra) = lines.get(MOST_ENTRIES) {
            let message = format!("this {} passes the limit of {MOST_ENTRIES} lines", kind.name());
            return context.fail(Diagnostic::error(text.span(extra.clone()), message));
        }
        let mut block = Self { kind, span, entries: Vec::new() };
        for bytes in &lines {
            let entry = block.entry(&text.slice(bytes.clone()), keys);
            block.entries.extend(context.report(entry));
        }
        (block.entries.len() == lines.len()).then_some(block)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    pub(super) fn any_of(&self, keys: &[&str]) -> impl Iterator<Item = &Entry> {
        self.iter().filter(|entry| keys.contains(&entry.key))
    }

    pub(super) fn get(&self, key: &str) -> Option<&Entry> {
        self.iter().find(|entry| entry.key == key)
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(Entry::text)
    }

    pub(super) fn require(&self, context: &mut Context, key: &str, example: &str) -> Option<&Entry> {
        self.get(key).or_else(|| {
            let diagnostic = Diagnostic::error(self.span, format!("this {} has no `{key}` line", self.kind.name()));
            context.fail(diagnostic.help(format!("add one, such as `{key}: {example}`")))
        })
    }

    fn entry(&self, line: &Excerpt, keys: &[Key]) -> Result<Entry, Diagnostic> {
        let text = line.text();
        let name = first_word(text);
        let span = line.span(0..name.len());
        let malformed = || Diagnostic::error(line.whole(), "expected `key: value` or `key \"Label\": value`");
        let Some(key) = keys.iter().find(|key| key.name == name) else {
            if name.is_empty() || !text[name.len()..].trim_start().starts_with([':', '"']) {
                return Err(malformed().help("to go on with the line above, indent this one"));
            }
            let names: Vec<&str> = keys.iter().map(|key| key.name).collect();
            return Err(Diagnostic::error(
                span,
                format!("unknown key `{}` in this {}", abridge(name), self.kind.name()),
            )
            .help(format!("the keys are {}", names.join(", ")))
            .maybe_help(did_you_mean(name, names)));
        };
        let rest = text[name.len()..].trim_start();
        let (label, rest) = match rest.strip_prefix('"') {
            Some(quoted) => label(quoted).map(|(label, rest)| (Some(label), rest)).ok_or_else(malformed)?,
            None => (None, rest),
        };
        let value = rest.strip_prefix(':').ok_or_else(malformed)?;
        let value = line.slice(text.len() - value.len()..text.len()).trimmed();
        if label.is_some() && !key.labelled {
            return Err(Diagnostic::error(span, format!("`{name}` takes no label")).help(format!("write `{name}: …`")));
        }
        if value.text().is_empty() && !key.may_be_empty {
            return Err(Diagnostic::error(line.whole(), format!("`{name}` has no value")));
        }
        if let Some(first) = self.get(name).filter(|_| !key.repeated) {
            let message = format!("this {} already has a `{name}` line", self.kind.name());
            return Err(Diagnostic::error(span, message).related(first.span, "the first is here"));
        }
        Ok(Entry { key: key.name, span, label, value })
    }
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '-')).next().unwrap_or("")
}

/// The bytes of each entry, without blank lines and comments between them.
fn logical_lines(text: &str, keys: &[Key]) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let (mut offset, mut entry_indent) = (0, 0);
    for line in text.split_inclusive('\n') {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        let bytes = offset + indent..offset + indent + content.len();
        offset += line.len();
        if content.is_empty() || content.starts_with("//") {
            continue;
        }
        // A stray space before a key must not turn its line into part of a title.
        let name = first_word(content);
        let has_key = keys.iter().any(|key| key.name == name)
            && (content[name.len()..].starts_with(':') || content[name.len()..].starts_with(" \""));
        match lines.last_mut() {
            Some(last) if indent > entry_indent && !has_key => last.end = bytes.end,
            _ => {
                lines.push(bytes);
                entry_indent = indent;
            }
        }
    }
    lines
}

/// Reads up to the quote mark that a colon follows, so one inside a label needs no backslash.
fn label(quoted: &str) -> Option<(String, &str)> {
    let mut label = String::new();
    let mut letters = quoted.chars();
    loop {
        match letters.next()? {
            '\\' if letters.as_str().starts_with(['"', '\\']) => label.extend(letters.next()),
            '"' if letters.as_str().trim_start().starts_with(':') => {
                return Some((label, letters.as_str().trim_start()));
            }
            letter => label.push(letter),
        }
    }
}
