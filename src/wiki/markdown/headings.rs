//! The anchors of headings, which are the ones that GitHub makes.

use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;

use super::tree::{contents, source_text};
use super::{Attribute, Piece};

pub(crate) fn slug(text: &str) -> String {
    // Superscripts, fractions and circled numbers are numeric, but no digits.
    let is_digit = |c: char| c.is_numeric() && !matches!(c, '²'..='¾' | '\u{2070}'..='\u{2bff}');
    let is_kept = |&c: &char| c.is_alphabetic() || is_digit(c) || is_combining_mark(c) || matches!(c, ' ' | '-' | '_');
    text.to_lowercase().chars().filter(is_kept).map(|c| if c == ' ' { '-' } else { c }).collect()
}

/// Gives an id to each heading that has none.
pub(super) fn name(pieces: &mut [Piece]) {
    let mut repeats = FxHashMap::<String, usize>::default();
    for at in 0..pieces.len() {
        if !matches!(&pieces[at], Piece::Open(element) if element.heading_level().is_some() && element.get("id").is_none())
        {
            continue;
        }
        let stem = slug(&source_text(contents(&pieces[at..])));
        let mut id = if stem.is_empty() { "section".to_owned() } else { stem.clone() };
        while repeats.contains_key(&id) {
            let count = repeats.entry(stem.clone()).or_default();
            *count += 1;
            id = format!("{stem}-{count}");
        }
        repeats.insert(id.clone(), 0);
        if let Piece::Open(element) = &mut pieces[at] {
            element.attributes.push(("id", Attribute::Text(id.into())));
        }
    }
}
