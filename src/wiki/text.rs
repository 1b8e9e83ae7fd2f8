//! Plain text, made fit for a line or for markup that is written without a template.

use pulldown_cmark_escape::escape_html;

/// In characters: about what a search engine or a link preview shows.
const LONGEST_SUMMARY: usize = 200;

/// Safe in an element and in an attribute.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    _ = escape_html(&mut escaped, text);
    escaped
}

/// A no-break space stays.
pub(crate) fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cuts between words, so that no number loses digits.
pub(crate) fn shorten(text: &str) -> String {
    let Some((limit, _)) = text.char_indices().nth(LONGEST_SUMMARY) else { return text.to_owned() };
    let kept = &text[..limit];
    let kept = kept.rsplit_once(' ').map_or(kept.trim_end_matches(|c: char| c.is_ascii()), |(words, _)| words);
    format!("{kept}…")
}

/// Refuses a title or other setting that is too long for every page to repeat.
pub(crate) fn setting(text: &str) -> Result<&str, &'static str> {
    if text.len() > 4000 { Err("is longer than the limit of 4000 bytes") } else { Ok(text) }
}
