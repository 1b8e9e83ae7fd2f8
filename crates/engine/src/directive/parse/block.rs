//! The lines of a block: `key: value` or `key "Label": value`. A line that is indented further goes on with the value.

use std::ops::Range;

use super::keys::{self, BlockKind, Key, Kind, Trait};
use crate::diagnostic::{Diagnostic, Excerpt, Span, Suggestion, abridge};
use crate::directive::errors::{Checked, all};
use crate::formula::syntax::without_comments;

const MOST_LINES: usize = 200;

pub(super) struct BlockLine {
    pub(super) key: Key,
    /// The key's.
    pub(super) span: Span,
    pub(super) label: Option<Excerpt>,
    pub(super) value: Excerpt,
    /// The key, the label and the colon, as bytes of the block.
    head: Range<usize>,
}

impl BlockLine {
    /// The value as one line of plain text.
    pub(super) fn text(&self) -> Excerpt {
        let mut joined = self.value.slice(0..0);
        let text = self.value.text();
        for bytes in trimmed_lines(text).filter(|bytes| bytes.start == 0 || !text[bytes.clone()].starts_with("//")) {
            if !joined.text().is_empty() {
                joined.push(joined.whole().end as usize, " ");
            }
            append(&mut joined, &self.value, bytes);
        }
        joined
    }
}

/// A block's parser takes the lines that it has a use for. Any that are left do not go with them.
pub(super) struct Block {
    kind: BlockKind,
    /// The block's first line.
    pub(super) span: Span,
    lines: Vec<BlockLine>,
}

impl Block {
    /// Fails if any line does, since what is then missing would only raise more errors.
    pub(super) fn parse(kind: BlockKind, text: &Excerpt) -> Checked<Self> {
        let lines = logical_lines(text.text(), kind);
        if let Some(extra) = lines.get(MOST_LINES) {
            let message = format!("this {} passes the limit of {MOST_LINES} lines", kind.name());
            return Err(Diagnostic::error(text.span(extra.clone()), message).into());
        }
        let mut block = Self { kind, span: text.span(lines.first().cloned().unwrap_or(0..0)), lines: Vec::new() };
        all(lines
            .into_iter()
            .map(|bytes| block.line(&text.slice(bytes.clone()), bytes.start).map(|line| block.lines.push(line))))?;
        Ok(block)
    }

    /// The block without its comments, which are not published. `text` is what it was parsed from.
    pub(super) fn without_comments(&self, text: &str) -> String {
        let value = |line: &BlockLine| match line.key.is(Trait::Prose) {
            true => line.text().text().to_owned(),
            false => without_comments(line.value.text()),
        };
        self.lines.iter().map(|line| format!("{} {}\n", &text[line.head.clone()], value(line))).collect()
    }

    /// Each key and value, without the labels and the lines of words.
    pub(super) fn rule(&self) -> Vec<(&str, String)> {
        // A character's name stands for its inputs, which `show` only relabels.
        let is_sheet = self.kind == BlockKind::Computed(Kind::Character);
        let is_words = |key: Key| key.is(Trait::Prose) || key == keys::CHOICE || is_sheet && key == keys::INPUT;
        let lines = self.lines.iter().filter(|line| !is_words(line.key));
        let name = |key: Key| if key == keys::SHOW { keys::NAME.name } else { key.name };
        lines.map(|line| (name(line.key), without_comments(line.value.text()))).collect()
    }

    pub(super) fn first_of(&self, keys: &[Key]) -> Option<&BlockLine> {
        self.lines.iter().find(|line| keys.contains(&line.key))
    }

    pub(super) fn all_of(&self, key: Key) -> impl Iterator<Item = &BlockLine> {
        self.lines.iter().filter(move |line| line.key == key)
    }

    pub(super) fn take(&mut self, key: Key) -> Option<BlockLine> {
        self.take_all(&[key]).pop()
    }

    pub(super) fn take_all(&mut self, keys: &[Key]) -> Vec<BlockLine> {
        self.lines.extract_if(.., |line| keys.contains(&line.key)).collect()
    }

    pub(super) fn require(&mut self, key: Key, example: &str) -> Result<BlockLine, Diagnostic> {
        self.take(key).ok_or_else(|| self.missing(key, example))
    }

    pub(super) fn require_all(&mut self, key: Key, example: &str) -> Result<Vec<BlockLine>, Diagnostic> {
        Some(self.take_all(&[key])).filter(|lines| !lines.is_empty()).ok_or_else(|| self.missing(key, example))
    }

    /// Refuses the lines that were not taken. `shown` is the key that settled what the block shows.
    pub(super) fn finish(self, shown: Key) -> Checked<()> {
        let refuse = |line: &BlockLine| {
            let message = format!("`{}` does not go with `{}`", line.key.name, shown.name);
            let help = format!("remove it, or give it a {} of its own", self.kind.name());
            Err::<(), _>(Diagnostic::error(line.span, message).help(help))
        };
        all(self.lines.iter().map(refuse)).map(drop)
    }

    pub(super) fn missing(&self, key: Key, example: &str) -> Diagnostic {
        Diagnostic::error(self.span, format!("this {} has no `{}` line", self.kind.name(), key.name))
            .help(format!("add one, such as `{}: {example}`", key.name))
    }

    /// `start` is where the line starts in the block.
    fn line(&self, line: &Excerpt, start: usize) -> Result<BlockLine, Diagnostic> {
        let text = line.text();
        let name = first_word(text);
        let span = line.span(0..name.len());
        let malformed = || Diagnostic::error(line.whole(), "expected `key: value` or `key \"Label\": value`");
        let rest = text[name.len()..].trim_start();
        let Some(&key) = self.kind.keys().find(|key| key.name == name) else {
            if name.is_empty() || !rest.starts_with([':', '"']) {
                return Err(malformed().help(match self.kind {
                    BlockKind::Include => {
                        "name the part as in `page: _drops.md`, or give a block of code another language"
                    }
                    BlockKind::Computed(_) => "to go on with the line above, indent this one",
                }));
            }
            let names: Vec<&str> = self.kind.keys().map(|key| key.name).collect();
            let message = format!("unknown key `{}` in this {}", abridge(name), self.kind.name());
            return Err(Diagnostic::error(span, message)
                .help(format!("the keys are {}", names.join(", ")))
                .suggest(Suggestion::nearest(name, names)));
        };
        let (label, rest) = match rest.strip_prefix('"') {
            Some(quoted) => {
                let start = text.len() - quoted.len();
                let found = label(line, start, true).or_else(|| label(line, start, false));
                found.map(|(label, rest)| (Some(label), rest)).ok_or_else(malformed)?
            }
            None => (None, rest),
        };
        let value = rest.strip_prefix(':').ok_or_else(malformed)?;
        let head = start..start + text.len() - value.len();
        let value = line.slice(text.len() - value.len()..text.len()).trimmed();
        if label.is_some() && !key.is(Trait::Labelled) {
            return Err(Diagnostic::error(span, format!("`{name}` takes no label")).help(format!("write `{name}: …`")));
        }
        if value.text().is_empty() && !key.is(Trait::MayBeEmpty) {
            return Err(Diagnostic::error(line.whole(), format!("`{name}` has no value")));
        }
        if let Some(first) = self.first_of(&[key]).filter(|_| !key.is(Trait::Repeated)) {
            let message = format!("this {} already has a `{name}` line", self.kind.name());
            return Err(Diagnostic::error(span, message).related(first.span, "the first is here"));
        }
        Ok(BlockLine { key, span, label, value, head })
    }
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '-')).next().unwrap_or("")
}

/// Whether a line starts with a key, and its label or its colon.
fn has_key(line: &str, kind: BlockKind) -> bool {
    let (name, rest) = line.split_at(first_word(line).len());
    let is_labelled = rest.strip_prefix(char::is_whitespace).is_some_and(|rest| rest.starts_with('"'));
    (is_labelled || rest.starts_with(':')) && kind.keys().any(|key| key.name == name)
}

fn trimmed_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        let start = *offset + line.len() - line.trim_start().len();
        *offset += line.len();
        Some(start..start + line.trim().len())
    })
}

/// The bytes of each line with those that go on with it, without blank lines and comments between them.
fn logical_lines(text: &str, kind: BlockKind) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut open_indent = 0;
    for bytes in trimmed_lines(text) {
        let content = &text[bytes.clone()];
        if content.is_empty() || content.starts_with("//") {
            continue;
        }
        let indent = text[..bytes.start].chars().rev().take_while(|&letter| letter != '\n').count();
        // A stray space before a key must not turn its line into part of a title.
        match lines.last_mut().filter(|_| indent > open_indent && !has_key(content, kind)) {
            Some(last) => last.end = bytes.end,
            None => {
                lines.push(bytes);
                open_indent = indent;
            }
        }
    }
    lines
}

/// Reads up to the quote mark that a colon follows, so one inside a label needs no backslash.
/// With `skips_braces`, none inside `{…}` ends the label.
fn label(line: &Excerpt, start: usize, skips_braces: bool) -> Option<(Excerpt, &str)> {
    let text = line.text();
    let (mut label, mut copied, mut depth) = (line.slice(start..start), start, 0usize);
    let mut letters = text[start..].char_indices().map(|(at, letter)| (start + at, letter));
    loop {
        let (at, letter) = letters.next()?;
        let rest = &text[at + letter.len_utf8()..];
        match letter {
            '\\' if rest.starts_with(['"', '\\']) => {
                append(&mut label, line, copied..at);
                copied = letters.next()?.0;
            }
            '{' if depth == 0 && rest.starts_with('{') => _ = letters.next(),
            '{' if skips_braces => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            '"' if depth == 0 && rest.trim_start().starts_with(':') => {
                append(&mut label, line, copied..at);
                return Some((label, rest.trim_start()));
            }
            _ => {}
        }
    }
}

fn append(to: &mut Excerpt, from: &Excerpt, bytes: Range<usize>) {
    to.push(from.span(bytes.clone()).start as usize, &from.text()[bytes]);
}
