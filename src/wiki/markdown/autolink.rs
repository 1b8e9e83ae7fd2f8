//! Bare URLs and mail addresses in running text.

use std::borrow::Cow;

use linkify::{LinkFinder, LinkKind};

use super::Element;
use super::tree::Tree;
use crate::diagnostic::Span;

pub(super) fn text<'a>(text: Cow<'a, str>, span: Span, tree: &mut Tree<'a>) {
    let may_link = text.contains("://") || text.contains("www.") || text.contains('@');
    if !may_link || tree.is_within(&["a", "code", "pre"]) {
        return tree.text(text);
    }
    let mut done = 0;
    for found in LinkFinder::new().url_must_have_scheme(false).links(&text) {
        // Japanese and Chinese put no space between an address and the punctuation after it.
        let written = found.as_str().split(['。', '、', '，', '）', '（', '」', '；']).next().unwrap_or_default();
        let starts_with =
            |prefix: &str| written.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        let scheme = match found.kind() {
            LinkKind::Email => "mailto:",
            _ if starts_with("http://") || starts_with("https://") => "",
            _ if starts_with("www.") => "http://",
            _ => continue,
        };
        tree.text(text[done..found.start()].to_owned());
        tree.leaf(Element::new("a").with("href", format!("{scheme}{written}")), written.to_owned(), span);
        done = found.start() + written.len();
    }
    tree.text(text[done..].to_owned());
}
