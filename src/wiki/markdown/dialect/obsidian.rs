//! Obsidian's `==highlights==`, and what its Admonition and Dataview plug-ins add.

use crate::diagnostic::Span;
use crate::wiki::markdown::Element;
use crate::wiki::markdown::builder::{Opened, TreeBuilder};
use crate::wiki::markdown::scan::Scanner;
use crate::wiki::markdown::scan::markers::{Aside, Extent, Fold, Marker, MarkerKind, Titled};

/// The fence of an `ad-note` block, with the lines of options below it.
pub(crate) fn admonition<'a>(scanner: &Scanner<'a>, kind: &str) -> Titled<'a> {
    let (mut title, mut end) = (None, scanner.line.end);
    for line in scanner.lines_below() {
        match line.text.split_once(':') {
            Some(("title", words)) => title = Some(words.trim()).filter(|words| !words.is_empty()),
            Some(("collapse" | "icon" | "color", _)) => {}
            _ => break,
        }
        end = line.end;
    }
    let kind = MarkerKind::Aside(Aside::new(kind, Fold::Never, title), Extent::Colons);
    (Marker { span: Span::new(scanner.file, scanner.line.at..end), colons: 0, kind }, title)
}

/// Whether a query reads the page's own fields or another page's, or calls one of Dataview's usual functions.
pub(crate) fn is_dataview(query: &str) -> bool {
    let has_word = |word: &str| {
        query.match_indices(word).any(|(at, _)| !query[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
    };
    ["this.", "this[", "date(", "dateformat(", "dur("].into_iter().any(has_word) || query.contains("]].")
}

/// The `==` that no second one has followed yet: its piece, and the element that holds it.
#[derive(Default)]
pub(crate) struct Highlight(Option<(usize, Option<Opened>)>);

impl Highlight {
    /// Hands the text between the marks to `words`. `around` is the source before and after `text`.
    pub(crate) fn text(
        &mut self,
        text: &str,
        around: (&str, &str),
        builder: &mut TreeBuilder,
        words: impl Fn(&str, &mut TreeBuilder),
    ) {
        self.0.take_if(|(_, parent)| parent.is_none_or(|parent| !builder.is_open(parent)));
        let (mut done, is_text) = (0, |c: char| !c.is_whitespace() && c != '=');
        for (at, _) in text.match_indices("==") {
            let (before, after) = (if at == 0 { around.0 } else { &text[..at] }, &text[at + 2..]);
            let after = if after.is_empty() { around.1 } else { after };
            let opening = self.0.filter(|&(_, parent)| parent == builder.parent() && before.ends_with(is_text));
            if before.ends_with('=') || after.starts_with('=') {
                continue;
            } else if let Some((start, _)) = opening {
                words(&text[done..at], builder);
                builder.wrap(start, Element::new("mark"));
                self.0 = None;
            } else if after.starts_with(is_text) && !is_in_address(&text[..at]) {
                words(&text[done..at], builder);
                self.0 = Some((builder.place(), builder.parent()));
                builder.text(&text[at..at + 2]);
            } else {
                continue;
            }
            done = at + 2;
        }
        words(&text[done..], builder);
    }
}

/// Base64 in a query ends in two equals signs.
fn is_in_address(before: &str) -> bool {
    const LONGEST_ADDRESS: usize = 2000;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_ADDRESS))..];
    near.rsplit(|c: char| !c.is_ascii_graphic()).next().is_some_and(|word| word.contains("://"))
}
