//! The anchors of headings, which are the ones that GitHub makes, and the `{expression}`s in them.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};
use unicode_normalization::char::is_combining_mark;

use super::markers::{Marker, MarkerKind};
use super::source::{Edit, JOINER, Source};

/// Opens the code span that a `{expression}` is rewritten as, and stands for its result in a heading's text.
pub(super) const FILL: &str = "\u{fdd1}";

pub(crate) fn slug(text: &str) -> String {
    // Superscripts, fractions and circled numbers are numeric, but no digits.
    let is_digit = |c: char| c.is_numeric() && !matches!(c, '²'..='¾' | '\u{2070}'..='\u{2bff}');
    let is_kept = |&c: &char| c.is_alphabetic() || is_digit(c) || is_combining_mark(c) || matches!(c, ' ' | '-' | '_');
    text.to_lowercase().chars().filter(is_kept).map(|c| if c == ' ' { '-' } else { c }).collect()
}

/// Makes code of each `{expression}` in the headings below a `:::for`, or its `*` and `[` would be read as Markdown.
pub(super) fn rewrite_fills(source: &mut Source, markers: &[Marker]) {
    let Some(first) = markers.iter().find(|marker| matches!(marker.kind, MarkerKind::For(_))) else { return };
    let (text, mut edits) = (source.text(), Vec::new());
    // What is left to search of the heading that is open.
    let mut heading = 0..0;
    for (event, bytes) in source.events() {
        match event {
            Event::Start(Tag::Heading { .. }) if source.offset(bytes.start) > first.span.start as usize => {
                heading = bytes;
            }
            Event::End(TagEnd::Heading(_)) => heading = 0..0,
            Event::Start(Tag::Image { .. } | Tag::Link { link_type: LinkType::WikiLink { .. }, .. }) => {
                heading.start = heading.start.max(bytes.end);
            }
            Event::Text(_) => {
                while let Some(braces) = next_fill(text, &mut heading, &bytes) {
                    edits.push(Edit::replace(braces.start..braces.start + 1, format!("{JOINER}``{FILL}")));
                    edits.push(Edit::replace(braces.end - 1..braces.end, "``"));
                }
            }
            _ => {}
        }
    }
    source.apply(edits);
}

/// The next braces that open within `words`.
fn next_fill(text: &str, heading: &mut Range<usize>, words: &Range<usize>) -> Option<Range<usize>> {
    loop {
        let from = heading.start.max(words.start);
        let start = from + text.get(from..words.end.min(heading.end))?.find('{')?;
        let Some(length) = braced_length(&text[start..heading.end]) else {
            heading.start = heading.end;
            return None;
        };
        heading.start = start + length;
        let inner = text[start + 1..start + length - 1].trim();
        let is_text = text[..start].ends_with('\\') || inner.is_empty() || inner.contains('`');
        if !is_text && !inner.starts_with(['{', '#', ':']) {
            return Some(start..start + length);
        }
    }
}

/// Records nest, and a label may hold a brace.
fn braced_length(text: &str) -> Option<usize> {
    let (mut depth, mut is_quoted) = (0, false);
    let end = text.bytes().position(|byte| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'{' if !is_quoted => depth += 1,
            b'}' if !is_quoted => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    end.map(|end| end + 1)
}
