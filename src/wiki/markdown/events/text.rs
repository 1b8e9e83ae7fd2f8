//! Running text, and the `{#id}` or `^id` that may end it.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Reader, autolink};
use crate::wiki::config::Dialect;
use crate::wiki::markdown::attributes;
use crate::wiki::markdown::source::JOINER;

impl<'a> Reader<'a, '_> {
    /// The parser splits text at every character that might have been markup, also within a URL.
    pub(super) fn text(&mut self, mut text: Cow<'a, str>, mut bytes: Range<usize>) {
        if bytes.start < self.skip_until {
            bytes.start = self.skip_until;
            text = self.written(&bytes).into();
        }
        while let Some((Event::Text(next), more)) = self.next_if(|event| matches!(event, Event::Text(_))) {
            text.to_mut().push_str(&next);
            bytes.end = more.end;
        }
        if self.source.is_rewritten() && text.contains(JOINER) {
            text = text.replace(JOINER, "").into();
        }
        if let Some(pitfalls) = &mut self.pitfalls {
            pitfalls.text(&bytes);
        }
        match &self.ahead {
            Some((Event::End(TagEnd::Heading(_)), _)) if self.tree.is_in_heading() => {
                if let Some((words, id)) = attributes::heading_id(&text) {
                    self.words(text[..words].to_owned().into(), &bytes);
                    return self.tree.name_heading(id, &text[words..], self.source.span(&bytes));
                }
            }
            Some((Event::End(TagEnd::Paragraph | TagEnd::Item) | Event::Start(Tag::List(_)), _)) => {
                if let Some(id) = self.block_id(&bytes) {
                    self.tree.name_open_block(id);
                    text = text.strip_suffix(id).unwrap_or(&text).trim_end_matches('^').trim_end().to_owned().into();
                }
            }
            _ => {}
        }
        self.words(text, &bytes);
    }

    fn words(&mut self, text: Cow<'a, str>, bytes: &Range<usize>) {
        if self.has_addresses { autolink::text(text, self.source.span(bytes), self.tree) } else { self.tree.text(text) }
    }

    /// The `id` of a `^id` that ends these bytes. Outside Obsidian's dialect, `x ^2` and `2 ^n` stay powers.
    fn block_id(&self, bytes: &Range<usize>) -> Option<&'a str> {
        let written = self.written(bytes).trim_end();
        let before = written.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let (id, start) = (&written[before.len()..], bytes.start + before.strip_suffix('^')?.len());
        let text = &self.source.text()[..start];
        let is_apart = text.is_empty() || text.ends_with(char::is_whitespace) || text.ends_with("]]");
        let is_power = id.len() == 1 || id.len() < 5 && id.parse::<i32>().is_ok();
        (!id.is_empty() && is_apart && (!is_power || self.dialect == Dialect::Obsidian)).then_some(id)
    }

    pub(super) fn lone_block_id(&self, bytes: &Range<usize>) -> Option<&'a str> {
        let written = self.written(bytes).trim().strip_prefix('^')?;
        self.block_id(bytes).filter(|&id| id == written)
    }

    pub(super) fn is_before_block_id(&self) -> bool {
        matches!(&self.ahead, Some((Event::Text(_), bytes)) if self.lone_block_id(bytes).is_some())
    }

    /// `^id` alone below a block. Without a blank line, it is one more row of a table.
    pub(super) fn name_block_above(&mut self, bytes: &Range<usize>) {
        let is_row = matches!(self.ahead, Some((Event::Start(Tag::TableCell), _)));
        self.skip_construct();
        if is_row && matches!(self.ahead, Some((Event::End(TagEnd::Table), _))) {
            self.next();
            self.end(TagEnd::Table, bytes);
        } else if is_row {
            return;
        }
        self.tree.name_last_block(self.lone_block_id(bytes).unwrap_or_default());
    }
}
