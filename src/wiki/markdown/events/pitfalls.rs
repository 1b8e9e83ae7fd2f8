//! Warnings where GitHub's reading of a page, which is kept, loses or changes what the author wrote.

use std::ops::Range;

use pulldown_cmark::{CowStr, Event, LinkType, Tag, TagEnd};
use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, abridge};
use crate::wiki::markdown::source::Source;

/// Watches the events of one text.
pub(super) struct Pitfalls<'a> {
    source: &'a Source,
    diagnostics: Vec<Diagnostic>,
    /// The number that the next item of each open list shows, until one has been warned of.
    lists: Vec<Option<u64>>,
    /// The end of the latest table cell.
    cell_end: usize,
    /// A `%%` that no second one has followed yet.
    comment_start: Option<usize>,
    /// The labels of link definitions that a link has used.
    used: FxHashSet<String>,
}

impl<'a> Pitfalls<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        let (diagnostics, lists, used) = Default::default();
        Self { source, diagnostics, lists, cell_end: 0, comment_start: None, used }
    }

    pub(super) fn watch(&mut self, event: &Event, bytes: &Range<usize>) {
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong) => self.stars(bytes),
            Event::Start(Tag::List(first)) => self.lists.push(*first),
            Event::End(TagEnd::List(_)) => _ = self.lists.pop(),
            Event::Start(Tag::Item) => self.item(bytes),
            Event::End(TagEnd::TableCell) => self.cell_end = bytes.end,
            Event::End(TagEnd::TableRow) => self.row(bytes),
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                self.link(*link_type, id)
            }
            _ => {}
        }
    }

    /// `definitions` are the label, address and place of each line such as `[label]: address`.
    pub(super) fn finish(mut self, definitions: Vec<(String, String, Range<usize>)>) -> Vec<Diagnostic> {
        for (label, address, bytes) in definitions {
            let is_address = address.is_empty()
                || address.contains(['#', ':'])
                || address.contains(['/', '.']) && address.contains(char::is_alphabetic) && !address.ends_with('.');
            if !is_address && !label.starts_with("//") && !self.used.contains(&label.to_lowercase()) {
                let message = format!("this line defines the link `[{}]`, so it is left out", abridge(&label));
                self.warn(bytes, message, "to show it as text, write `\\[` for its first bracket");
            }
        }
        self.diagnostics
    }

    fn warn(&mut self, bytes: Range<usize>, message: impl Into<String>, help: &str) {
        self.diagnostics.push(Diagnostic::warning(self.source.span(&bytes), message).help(help));
    }

    fn link(&mut self, link_type: LinkType, label: &CowStr) {
        if matches!(link_type, LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut) {
            self.used.insert(label.to_lowercase());
        }
    }

    /// `10*2*3`, `(a+b)*c*2` and `2**8 to 2**16`, but not `un*believ*able` or `**5**th`.
    fn stars(&mut self, bytes: &Range<usize>) {
        let text = self.source.text();
        let (before, written, after) = (&text[..bytes.start], &text[bytes.clone()], &text[bytes.end..]);
        let inner = written.trim_matches('*');
        let ends_operand = |text: &str| text.ends_with(|c: char| c.is_ascii_alphanumeric() || ")]%".contains(c));
        let starts_operand = |text: &str| text.starts_with(|c: char| c.is_ascii_alphanumeric() || "([".contains(c));
        if !written.starts_with('*') || !ends_operand(before) || !starts_operand(after) {
            return;
        }
        let is_lower = |c: char| c.is_ascii_lowercase();
        let is_within_word =
            before.ends_with(is_lower) && after.starts_with(is_lower) && inner.chars().all(is_lower) && {
                let tail = after.bytes().take(2).filter(u8::is_ascii_lowercase).count();
                inner.len() > 1 || tail > 1 || before[..before.len() - 1].ends_with(is_lower)
            };
        let is_bold_letter = written.starts_with("**") && !before.ends_with(|c: char| c.is_ascii_digit() || c == ')');
        if starts_operand(inner) && ends_operand(inner) && !is_within_word && !is_bold_letter {
            let help = "to multiply, write `\\*` or `×`, or put spaces around each star";
            self.warn(bytes.clone(), "these stars make emphasis, and do not show", help);
        }
    }

    /// A list counts on from its first number, whatever the others are.
    fn item(&mut self, bytes: &Range<usize>) {
        let Some(list @ &mut Some(shown)) = self.lists.last_mut() else { return };
        *list = Some(shown + 1);
        let item = self.source.text()[bytes.clone()].trim_start();
        let digits = &item[..item.bytes().take_while(u8::is_ascii_digit).count()];
        if digits.parse().is_ok_and(|written: u64| written > shown) {
            *list = None;
            let start = bytes.end - item.len();
            let message = format!("this item shows as number {shown}, since a list counts on from its first");
            self.warn(
                start..start + digits.len(),
                message,
                "to keep the numbers, write `\\.` after each, or use a table",
            );
        }
    }

    fn row(&mut self, bytes: &Range<usize>) {
        let rest = self.source.text().get(self.cell_end..bytes.end).unwrap_or_default();
        let lost = rest.trim_start_matches(|c: char| c == '|' || c.is_whitespace());
        let start = bytes.end - lost.len();
        let lost = lost.trim_end_matches(|c: char| c == '|' || c.is_whitespace());
        if !lost.is_empty() {
            let help = "add a column to the header; for a `|` within a cell, write `\\|`";
            self.warn(start..start + lost.len(), "this row has more cells than its header, and loses them", help);
        }
    }

    /// Takes a whole run of text, which the parser gives in parts.
    pub(super) fn text(&mut self, bytes: &Range<usize>) {
        let written = &self.source.text()[bytes.clone()];
        // A fold does not stop early, which lets the compiler test many bytes at once.
        if !written.bytes().fold(false, |found, byte| found | matches!(byte, b'%' | b'`')) {
            return;
        }
        // The parser leaves the backslash of a first escape out of its range.
        let escape = usize::from(self.source.text()[..bytes.start].ends_with('\\'));
        if self.source.text()[bytes.start - escape..bytes.end].replace("\\`", "").replace('\u{a0}', " ").contains("`= ")
        {
            let help = "end it with a backtick; in a table, write `|` as `\\|`";
            self.warn(bytes.clone(), "this directive is not closed, and shows as text", help);
        }
        self.comments(bytes);
    }

    /// Obsidian's dialect has taken its comments out by now.
    fn comments(&mut self, bytes: &Range<usize>) {
        let text = self.source.text();
        for (at, _) in text[bytes.clone()].match_indices("%%") {
            let at = bytes.start + at;
            let is_format = text[..at].ends_with(|c: char| c.is_ascii_digit() || c == '\\');
            match self.comment_start.take() {
                None if is_format => {}
                None => self.comment_start = Some(at),
                Some(start) => {
                    let help =
                        "to leave it out, set `dialect = \"obsidian\"` in sourcedive.toml, or write `<!-- … -->`";
                    self.warn(start..at + 2, "this looks like a private note, and is published", help);
                }
            }
        }
    }
}
