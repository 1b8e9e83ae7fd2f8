//! Text in markup: escaped, and broken into lines, which SVG does not do by itself.

use crate::words::is_written_from_the_right;

/// Safe between tags and inside a quoted attribute.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    push_escaped(&mut escaped, text);
    escaped
}

/// A drawing runs from the left in every language, so a label that runs from the right is set apart in it.
pub(super) fn label(text: &str) -> String {
    if text.contains(is_written_from_the_right) { format!("\u{2067}{}\u{2069}", escape(text)) } else { escape(text) }
}

pub(super) fn push_escaped(html: &mut String, text: &str) {
    let _ = pulldown_cmark_escape::escape_html(html, text);
}

/// The width in digits. East Asian letters and emoji take two.
pub(super) fn columns(text: &str) -> usize {
    text.chars().map(letter_columns).sum()
}

fn letter_columns(letter: char) -> usize {
    if letter >= '\u{2e80}' { 2 } else { 1 }
}

/// Breaks after spaces where it can. What does not fit in `most_lines` gives way to an ellipsis.
pub(super) fn wrap(text: &str, width: usize, most_lines: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text;
    while columns(rest) > width {
        let mut used = 0;
        let fitting = rest.chars().take_while(|&letter| {
            used += letter_columns(letter);
            used < width
        });
        let end = fitting.map(char::len_utf8).sum();
        if lines.len() + 1 == most_lines {
            lines.push(format!("{}…", &rest[..end]));
            return lines;
        }
        let (line, after) = rest.split_at(rest[..end].rfind(' ').map_or(end, |space| space + 1));
        lines.push(line.to_owned());
        rest = after;
    }
    lines.extend((!rest.is_empty()).then(|| rest.to_owned()));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_text_breaks_at_spaces_and_then_ends_in_an_ellipsis() {
        assert_eq!(wrap("chance to hit", 13, 2), ["chance to hit"]);
        assert_eq!(wrap("chance to hit a troll", 12, 2), ["chance to ", "hit a troll"]);
        assert_eq!(wrap("chance to hit a troll", 12, 1), ["chance to h…"]);
        assert_eq!(wrap("命中率と回避率", 9, 2), ["命中率と", "回避率"]);
    }
}
