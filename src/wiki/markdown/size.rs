//! Refuses a page before parsing it would take too much memory, which grows with its markup and not with its words.

use crate::diagnostic::{Diagnostic, FileId, Span};

const MOST_MARKUP: usize = 1_000_000;

/// Counts punctuation, lines and table cells, of which a short row has as many as its table's header.
pub(super) fn check(file: FileId, text: &str) -> Result<(), Diagnostic> {
    // Even if every byte were punctuation and every line had a cell for each bar, most pages are far from the limit.
    if text.len().saturating_mul(2 + text.matches('|').count()) <= MOST_MARKUP {
        return Ok(());
    }
    let (mut markup, mut columns, mut start) = (0, 0, 0);
    for line in text.split_inclusive('\n') {
        if line.trim_ascii().is_empty() {
            columns = 0;
        } else if line.bytes().all(|byte| b"|-:> \t\n".contains(&byte)) {
            columns = columns.max(line.matches('|').count());
        }
        markup += 1 + columns + line.bytes().filter(u8::is_ascii_punctuation).count();
        if markup > MOST_MARKUP {
            let message = format!("the page has more than {MOST_MARKUP} punctuation marks, lines and table cells");
            return Err(Diagnostic::error(Span::new(file, start..start), message).help("split it into several pages"));
        }
        start += line.len();
    }
    Ok(())
}
