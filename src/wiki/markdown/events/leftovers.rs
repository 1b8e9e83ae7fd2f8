//! Markup that is left in plain text because it was not closed, or stands where it is not read.
//!
//! As text it would show a reader a formula in place of its number, or a private note, so it is an error.

use std::ops::Range;

use super::code::{block_kind, directive_text};
use crate::diagnostic::Span;
use crate::wiki::markdown::builder::{Holds, TreeBuilder};
use crate::wiki::markdown::dialect::Options;
use crate::wiki::markdown::scan::markers::split_word;

/// Gives the place of some bytes of the text at hand.
type Locate<'p> = &'p dyn Fn(Range<usize>) -> Span;

pub(crate) struct Leftovers {
    options: Options,
    /// A `%%` that no second one has followed yet, and whether it has been reported.
    open_note: Option<(Span, bool)>,
}

impl Leftovers {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, open_note: None }
    }

    /// `text` is the source, and `bytes` a whole run of text in it.
    pub(super) fn in_markdown(&mut self, text: &str, bytes: &Range<usize>, locate: Locate, builder: &mut TreeBuilder) {
        let written = &text[bytes.clone()];
        // A fold does not stop early, which lets the compiler test many bytes at once.
        if !written.bytes().fold(false, |found, byte| found | matches!(byte, b'%' | b'`' | b'<' | b':')) {
            return;
        }
        let unescaped = |mark| {
            let places = written.match_indices(mark).map(|(at, _)| bytes.start + at);
            places.filter(|&at| !text[..at].ends_with('\\'))
        };
        if let Some(at) = unescaped("`=").find(|&at| self.starts_directive(&text[at..bytes.end])) {
            let help = "end it with a backtick; in a table, write `|` as `\\|`";
            builder.refuse(locate(at..bytes.end), "this directive is never closed", help);
        }
        if let Some(at) = unescaped("<!--").next() {
            let help = "end it with `-->`; to show it as text, put it in backticks";
            builder.refuse(locate(at..at + 4), "this HTML comment is never closed", help);
        }
        let is_condition = written.trim_start_matches(':').trim_start().starts_with("if ");
        if is_condition && written.starts_with("::") && !text[..bytes.start].ends_with('\\') {
            let help = "write `:::if` on a line of its own, indented by less than four spaces";
            builder.refuse(locate(bytes.clone()), "this opens no section, so what follows would show", help);
        }
        unescaped("%%").for_each(|at| self.percent_signs(&text[..at], &text[at + 2..], locate(at..at + 2), builder));
    }

    /// Markdown is not read within a block of HTML, which surprises those who put a directive in `<details>`.
    pub(crate) fn in_html(&mut self, text: &str, locate: Locate, builder: &mut TreeBuilder) {
        let is_hidden = builder.conditions().any(|(_, holds)| holds == Holds::Hidden);
        if is_hidden || builder.innermost(&["code", "pre"]).is_some() {
            return;
        }
        let help = "put a blank line between the HTML and the Markdown";
        let starts_directive = |&at: &usize| match text[at..].strip_prefix("```") {
            Some(info) => block_kind(split_word(info).0).is_some(),
            None => !text[..at].ends_with('`') && self.starts_directive(&text[at..]),
        };
        if let Some(at) = text.match_indices('`').map(|(at, _)| at).find(starts_directive) {
            builder.refuse(locate(at..at + 2), "this directive is not read within a block of HTML", help);
        } else if let Some(at) = text.find("```") {
            builder.warn(locate(at..at + 3), "this stands within a block of HTML, and shows as text", help);
        }
        for (at, _) in text.match_indices("%%") {
            self.percent_signs(&text[..at], &text[at + 2..], locate(at..at + 2), builder);
        }
    }

    fn starts_directive(&self, rest: &str) -> bool {
        directive_text(rest[1..].split('`').next().unwrap_or_default(), self.options).is_some()
    }

    /// The scan has taken out the closed comments of a dialect that has them.
    fn percent_signs(&mut self, before: &str, after: &str, span: Span, builder: &mut TreeBuilder) {
        // As in `100%% sure` and `%.1f%%`.
        let is_digit = |c: char| c.is_ascii_digit() || c == '.';
        let placeholder = before.strip_suffix(['d', 'f', 'i', 's']).map(|it| it.trim_end_matches(is_digit));
        let follows_number = before.ends_with(char::is_numeric) || placeholder.is_some_and(|it| it.ends_with('%'));
        let is_format = follows_number && !after.starts_with(char::is_alphabetic);
        let margin = before.trim_end_matches([' ', '\t', '>']);
        let starts_note = margin.is_empty() || margin.ends_with('\n') || after.starts_with(char::is_alphabetic);
        let place = match self.open_note.take() {
            Some((opening, was_reported)) => Some(opening).filter(|_| !was_reported),
            None if is_format => None,
            None => {
                let is_certain = starts_note || self.options.has_percent_comments;
                self.open_note = Some((span, is_certain));
                is_certain.then_some(span)
            }
        };
        let (message, help) = match self.options.has_percent_comments {
            true => ("this comment is never closed", "end it with `%%`; to show it as text, write `\\%\\%`"),
            false => (
                "this looks like a private note, and would be published",
                "to leave it out, write `<!-- … -->` or set `dialect = \"obsidian\"`; to show it, write `\\%\\%`",
            ),
        };
        place.into_iter().for_each(|place| builder.refuse(place, message, help));
    }
}
