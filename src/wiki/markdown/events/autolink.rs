//! Bare URLs and mail addresses in running text.

use linkify::{LinkFinder, LinkKind};

use crate::diagnostic::Span;
use crate::wiki::markdown::Element;
use crate::wiki::markdown::builder::TreeBuilder;
use crate::wiki::markdown::scan::{is_cjk, is_wide_punctuation};

pub(super) fn may_have_address(text: &str) -> bool {
    text.contains("://") || text.contains("www.") || text.contains('@')
}

pub(super) fn text(text: &str, span: Span, builder: &mut TreeBuilder) {
    if !may_have_address(text) || builder.innermost(&["a", "code", "pre"]).is_some() {
        return builder.text(text);
    }
    // Japanese and Chinese put no space between an address and the punctuation around it.
    for part in text.split_inclusive(ends_address) {
        let words = part.trim_end_matches(ends_address);
        link_addresses(words, span, builder);
        builder.text(&part[words.len()..]);
    }
}

fn ends_address(c: char) -> bool {
    // The middle dot joins the parts of a foreign name, also in the address of its page.
    is_wide_punctuation(c) && c != '・' || matches!(c, '“' | '”' | '«' | '»' | '‹' | '›' | '„' | '…' | '\u{a0}')
}

fn link_addresses(text: &str, span: Span, builder: &mut TreeBuilder) {
    let mut done = 0;
    // A scheme that follows a Chinese word at once would be taken for the end of that word.
    let spaced = text.replace(|c: char| is_cjk(c) && c.len_utf8() == 3, "   ");
    let mut finder = LinkFinder::new();
    finder.url_must_have_scheme(false);
    for found in finder.links(&spaced) {
        if found.start() < done {
            continue;
        }
        let rest = &text[found.start()..];
        // Such words may still be part of a path.
        let has_path = found.as_str().split_once("://").is_some_and(|(_, after)| after.contains('/'));
        let whole = has_path.then(|| finder.links(rest).next()).flatten().filter(|whole| whole.start() == 0);
        let written =
            whole.map_or(&rest[..found.as_str().len()], |whole| whole.as_str()).trim_end_matches(['’', '‘', '—']);
        let starts_with =
            |prefix: &str| written.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        let scheme = match found.kind() {
            LinkKind::Email => "mailto:",
            _ if starts_with("http://") || starts_with("https://") => "",
            _ if starts_with("www.") => "http://",
            _ => continue,
        };
        builder.text(&text[done..found.start()]);
        builder.leaf(Element::new("a").with("href", format!("{scheme}{written}")), written, span);
        done = found.start() + written.len();
    }
    builder.text(&text[done..]);
}
