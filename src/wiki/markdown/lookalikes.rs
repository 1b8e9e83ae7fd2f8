//! Text that the parser takes for mathematics or a `[[link]]`, and GitHub does not: `$5-$10`, `[[1]](notes.md)`.
//!
//! Such a mistake swallows the markup around it, so it cannot be mended afterwards. Instead the misleading
//! characters are masked in a copy of the same length, which is parsed; text is still read from the original.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag};

use super::events::parser;

/// Punctuation, as what it hides is, but with no meaning in Markdown.
const MASK: &str = "%";
/// Masking one dollar sign can pair two others.
const MOST_ROUNDS: usize = 4;

pub(super) fn mask(body: &str) -> Option<String> {
    if body.matches('$').nth(1).is_none() && !body.contains("]](") {
        return None;
    }
    let mut masked: Option<String> = None;
    for _ in 0..MOST_ROUNDS {
        let places = misleading(masked.as_deref().unwrap_or(body));
        if places.is_empty() {
            break;
        }
        let text = masked.get_or_insert_with(|| body.to_owned());
        places.into_iter().for_each(|at| text.replace_range(at..=at, MASK));
    }
    masked
}

fn misleading(text: &str) -> Vec<usize> {
    let mut places = Vec::new();
    for (event, bytes) in parser(text) {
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
