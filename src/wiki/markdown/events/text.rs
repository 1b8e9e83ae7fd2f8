//! Running text, the `{expression}`s of a heading, and the `{#id}` or `^id` that may end it.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{EventReader, autolink};
use crate::diagnostic::Excerpt;
use crate::wiki::markdown::builder::{HEADINGS, TreeBuilder, add};
use crate::wiki::markdown::dialect::{github_wiki, mkdocs};
use crate::wiki::markdown::scan::source::mask;
use crate::wiki::markdown::{Attribute, Fill, Piece, attributes};

impl<'a> EventReader<'a, '_> {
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
        let (source, written) = (self.source, self.written(&bytes));
        let mut text = if matches!(text, Cow::Owned(_)) && text == written { written } else { &text };
        self.html.leftovers.in_markdown(&source.text, &bytes, &|bytes| source.span(&bytes), self.builder);
        match &self.ahead {
            Some((Event::End(TagEnd::Heading(_)), _)) => {
                if let Some((heading, (words, id))) =
                    self.builder.innermost(&HEADINGS).zip(attributes::heading_id(text))
                {
                    self.builder.set(heading, "id", Attribute::Anchor(source.unmask(id).into()));
                    text = &text[..words];
                }
            }
            Some((Event::End(TagEnd::Paragraph | TagEnd::Item) | Event::Start(Tag::List(_)), _)) => {
                if attributes::is_class_list(text)
                    && self.builder.parent().is_some_and(|it| it.0 + 1 < self.builder.place())
                {
                    return;
                }
                if let Some(id) = self.block_id(&bytes) {
                    self.builder.innermost(&["p", "li"]).map(|block| self.builder.name_block(block, id));
                    text = text.strip_suffix(id).unwrap_or(text).trim_end_matches('^').trim_end();
                }
            }
            _ => {}
        }
        let text = self.fills(attributes::without_icon(text).unwrap_or(text), &bytes);
        self.words(text, &bytes);
    }

    /// The scan has masked the braces of each `{expression}`. Gives the text after the last.
    fn fills<'t>(&mut self, mut text: &'t str, bytes: &Range<usize>) -> &'t str {
        if !self.builder.is_repeated() || self.builder.innermost(&HEADINGS).is_none() {
            return text;
        }
        for (at, _) in self.written(bytes).match_indices(mask(b'{')) {
            let Some((words, rest)) = text.split_once(mask(b'{')) else { break };
            let Some((expression, rest)) = rest.split_once(mask(b'}')) else { break };
            self.words(words, bytes);
            let written = format!("{{{}}}", self.source.unmask(expression));
            let fill = Excerpt::new(self.source.file, self.source.offset(bytes.start + at), &written);
            let fill = Fill { text: fill, section: self.builder.section() };
            let number = add(&mut self.builder.outline.fills, fill);
            self.builder.push(Piece::Fill(number));
            text = rest;
        }
        text
    }

    fn words(&mut self, text: &str, bytes: &Range<usize>) {
        let (source, has_addresses, text) = (self.source, self.has_addresses, self.source.unmask(text));
        let words = |text: &str, builder: &mut TreeBuilder| match has_addresses {
            true => autolink::text(text, source.span(bytes), builder),
            false => builder.text(text),
        };
        let escape = usize::from(source.text[..bytes.start].ends_with('\\'));
        if self.options.has_highlights && !self.written(&(bytes.start - escape..bytes.end)).contains("\\=") {
            self.highlight.text(&text, (&source.text[..bytes.start], &source.text[bytes.end..]), self.builder, words);
        } else if self.options.has_keys && !self.written(&(bytes.start - escape..bytes.end)).contains("\\+") {
            let words = |text: &str, builder: &mut TreeBuilder| github_wiki::text_with_emoji(text, builder, words);
            mkdocs::text_with_keys(&text, source.span(bytes), self.builder, words);
        } else if self.options.has_emoji_codes {
            github_wiki::text_with_emoji(&text, self.builder, words);
        } else {
            words(&text, self.builder);
        }
    }

    /// The `id` of a `^id` that ends these bytes. `x ^2` and `2 ^n` may be powers.
    fn block_id(&self, bytes: &Range<usize>) -> Option<&'a str> {
        let written = self.written(bytes).trim_end();
        let before = written.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let (id, start) = (&written[before.len()..], bytes.start + before.strip_suffix('^')?.len());
        let text = &self.source.text[..start];
        let is_apart = text.is_empty() || text.ends_with(char::is_whitespace) || text.ends_with("]]");
        let is_power = id.len() == 1 || id.len() < 5 && id.parse::<i32>().is_ok();
        (!id.is_empty() && is_apart && (!is_power || self.options.has_short_block_names)).then_some(id)
    }

    pub(super) fn lone_block_id(&self, bytes: &Range<usize>) -> Option<&'a str> {
        let written = self.written(bytes).trim_ascii().strip_prefix('^')?;
        self.block_id(bytes).filter(|&id| id == written)
    }

    pub(super) fn is_before_block_id(&self) -> bool {
        matches!(&self.ahead, Some((Event::Text(_), bytes)) if self.lone_block_id(bytes).is_some())
    }

    /// `^id` alone below a block. Without a blank line, it is one more row of a table.
    pub(super) fn name_block_above(&mut self, id: &str, bytes: &Range<usize>) {
        let is_row = matches!(self.ahead, Some((Event::Start(Tag::TableCell), _)));
        self.skip_construct();
        if is_row && self.next_if(|event| matches!(event, Event::End(TagEnd::Table))).is_none() {
            return;
        } else if is_row {
            self.end(TagEnd::Table, bytes);
        }
        self.builder.name_last_block(id, self.source.span(bytes));
    }
}
