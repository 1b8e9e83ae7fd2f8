//! Mends what the parser would misread: `$5-$10`, `[[1]](notes.md)`, `</PRE>`, and bold beside Chinese punctuation.
//!
//! Such a mistake swallows the markup around it, so it cannot be mended after parsing.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::source::{Edit, JOINER, Source, lines};

/// Escaping one dollar sign can pair two others.
const MOST_ROUNDS: usize = 4;

/// The parser ends a block of raw text only at an end tag in lower case.
pub(super) fn rewrite_end_tags(source: &mut Source) {
    let text = source.text();
    if !text.contains("</") {
        return;
    }
    let end_tag = |(at, _): (usize, &str)| {
        let written = |tag: &str| text.get(at..at + tag.len()).filter(|&written| written != tag);
        let mut tags = ["</pre>", "</script>", "</style>", "</textarea>"].into_iter();
        let tag = tags.find(|tag| written(tag).is_some_and(|written| written.eq_ignore_ascii_case(tag)))?;
        Some(Edit::replace(at..at + tag.len(), tag))
    };
    let mut edits: Vec<Edit> = text.match_indices("</").filter_map(end_tag).collect();
    if edits.is_empty() {
        return;
    }
    let mut trial = source.clone();
    trial.apply(edits.clone());
    let html = trial.ranges(|event| matches!(event, Event::Start(Tag::HtmlBlock)));
    edits.retain(|edit| html.contains(edit.bytes.start));
    source.apply(edits);
}

/// The parser takes no tab in the line below a table's header, and GitHub does.
pub(super) fn rewrite_table_tabs(source: &mut Source) {
    if !source.text().contains('\t') {
        return;
    }
    let mut edits = Vec::new();
    for (start, line) in lines(source.text()) {
        let row = line.trim_start_matches([' ', '\t', '>']);
        if is_delimiter_row(row) {
            let tabs = row.match_indices('\t').map(|(at, _)| start + line.len() - row.len() + at);
            edits.extend(tabs.map(|at| Edit::replace(at..at + 1, " ")));
        }
    }
    if !edits.is_empty() {
        let verbatim = source.verbatim();
        edits.retain(|edit| !verbatim.contains(edit.bytes.start));
        source.apply(edits);
    }
}

/// The line below a table's header.
pub(super) fn is_delimiter_row(row: &str) -> bool {
    row.bytes().all(|byte| b"|-: \t".contains(&byte)) && row.contains('|') && row.contains('-')
}

/// Escapes what the parser takes for mathematics or a `[[link]]`, and GitHub does not.
pub(super) fn rewrite_prices_and_brackets(source: &mut Source) {
    if source.text().matches('$').nth(1).is_none() && !source.text().contains("]](") {
        return;
    }
    for _ in 0..MOST_ROUNDS {
        let places = misleading(source);
        if places.is_empty() {
            break;
        }
        source.apply(places.into_iter().map(|at| Edit::insert(at, "\\")).collect());
    }
}

fn misleading(source: &Source) -> Vec<usize> {
    let (text, mut places) = (source.text(), Vec::new());
    for (event, bytes) in source.events() {
        match event {
            Event::InlineMath(_) if !is_math(text, &bytes) => places.push(bytes.start),
            Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. })
                if text[bytes.end..].starts_with('(') =>
            {
                places.extend([bytes.start + 1, bytes.end - 2]);
            }
            _ => {}
        }
    }
    places.retain(|&at| matches!(text.as_bytes().get(at), Some(b'$' | b'[' | b']')));
    places
}

/// Stars between punctuation and a letter open or close only towards the letter, which presumes spaces between words.
/// Beside Chinese, Japanese or Korean text, a letter is slipped in so that they can do both.
pub(super) fn rewrite_cjk_emphasis(source: &mut Source) {
    let text = source.text();
    if text.is_ascii() {
        return;
    }
    let is_punctuation = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    let mut edits = Vec::new();
    for (start, _) in text.match_indices('*').filter(|&(at, _)| !text[..at].ends_with(['*', '\\'])) {
        let rest = text[start..].trim_start_matches('*');
        let (Some(before), Some(after)) = (text[..start].chars().next_back(), rest.chars().next()) else { continue };
        if ![before, after].into_iter().any(|c| is_cjk(c) || is_wide_punctuation(c)) {
            continue;
        }
        if is_punctuation(before) && after.is_alphanumeric() && !starts_block(&text[..start]) {
            edits.push(Edit::insert(start, JOINER));
        } else if before.is_alphanumeric() && is_punctuation(after) && after != '|' {
            edits.push(Edit::insert(text.len() - rest.len(), JOINER));
        }
    }
    if !edits.is_empty() {
        let verbatim = source.verbatim();
        edits.retain(|edit| !verbatim.contains(edit.bytes.start) || !verbatim.contains(edit.bytes.start - 1));
        source.apply(edits);
    }
}

/// Whether the text ends with what opens a cell, a link's text or another emphasis, after which stars only open.
fn starts_block(before: &str) -> bool {
    before.ends_with(['|', '[', '(', '（', '「', '『', '【', '《', '“']) || before.ends_with("\n>")
}

pub(super) fn is_cjk(c: char) -> bool {
    matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
        || matches!(c, '\u{ff66}'..='\u{ff9f}')
}

pub(super) fn is_wide_punctuation(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{303f}' | '・' | '\u{fe30}'..='\u{fe6f}' | '\u{ff01}'..='\u{ff65}')
        && !c.is_alphanumeric()
}

/// `bytes` includes both dollar signs.
pub(super) fn is_math(text: &str, bytes: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let latex = text[bytes.clone()].trim_matches('$');
    if let Some(quoted) = latex.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        return !quoted.contains('`') && !quoted.starts_with("= ");
    }
    let touches_word = text[..bytes.start].ends_with(is_word) || text[bytes.end..].starts_with(is_word);
    let has_markdown = latex.contains('`') || latex.contains("](");
    let is_prose = |word: &str| word.len() >= 2 && word.chars().all(|c| c.is_ascii_lowercase());
    let is_price = latex.starts_with(|c: char| c.is_ascii_digit())
        && !latex.contains(['\\', '^', '=', '+'])
        && latex.split_whitespace().any(is_prose);
    !touches_word && !has_markdown && !is_price
}
