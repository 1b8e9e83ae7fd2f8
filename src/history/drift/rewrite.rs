//! The places in a wiki's text that must change when cited lines have moved.

use crate::diagnostic::{Sources, Span};
use crate::formula::Citation;

/// What to write where, so that a citation names `path` and `lines`, which has one range for each of its own.
///
/// Nothing where its text has escapes, or where the new path might need some.
pub(crate) fn rewritten(
    sources: &Sources,
    citation: &Citation,
    path: &str,
    lines: &[(usize, usize)],
) -> Option<Vec<(Span, String)>> {
    let Span { file, start, end } = citation.span;
    let text = &sources.text(file)[..end as usize];
    let is_its_path =
        |&at: &usize| text[..at].ends_with(char::is_whitespace) && text[..at].trim_end().ends_with(&citation.source);
    let found = text[start as usize..].match_indices(&citation.path).map(|(at, _)| start as usize + at);
    let path_start = found.into_iter().find(is_its_path)?;
    let (mut edits, mut at) = (Vec::new(), path_start + citation.path.len());
    if path != citation.path {
        let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || " /._-+()@".contains(letter));
        edits.push((Span::new(file, path_start..at), is_plain.then(|| path.to_owned())?));
    }
    let mut number = || {
        let start = at + text[at..].find(|letter: char| letter.is_ascii_digit())?;
        at = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
        Some((start..at, text[at..].trim_start().starts_with(['-', '–'])))
    };
    for (&(old_first, old_last), &(first, last)) in citation.lines.iter().zip(lines) {
        let (first_bytes, has_last) = number()?;
        let last_bytes = if has_last { Some(number()?.0) } else { None };
        if (old_first as usize, old_last as usize) == (first, last) {
            continue;
        }
        let is_longer = last_bytes.is_none() && last > first;
        edits.push((
            Span::new(file, first_bytes),
            if is_longer { format!("{first}-{last}") } else { first.to_string() },
        ));
        edits.extend(last_bytes.map(|bytes| (Span::new(file, bytes), last.to_string())));
    }
    Some(edits)
}
