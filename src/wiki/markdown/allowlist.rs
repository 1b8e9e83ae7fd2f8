//! The elements, attributes and kinds of address that a page may use.

use super::{Attribute, Link, LinkKind};
use crate::diagnostic::{Diagnostic, Span, abridge};

#[rustfmt::skip]
pub(crate) const ELEMENTS: &[&str] = &[
    "a", "abbr", "audio", "b", "bdi", "bdo", "blockquote", "br", "caption", "center", "cite", "code", "col",
    "colgroup", "dd", "del", "details", "dfn", "div", "dl", "dt", "em", "figcaption", "figure", "h1", "h2", "h3",
    "h4", "h5", "h6", "hr", "i", "img", "ins", "kbd", "label", "li", "mark", "meter", "ol", "p", "picture", "pre",
    "progress", "q", "rp", "rt", "ruby", "s", "samp", "section", "small", "source", "span", "strike", "strong", "sub",
    "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "time", "tr", "tt", "u", "ul", "var", "video",
    "wbr",
];

/// Those that hold no address.
#[rustfmt::skip]
pub(crate) const ATTRIBUTES: &[&str] = &[
    "abbr", "align", "alt", "aria-describedby", "aria-hidden", "aria-label", "aria-labelledby", "border", "class",
    "colspan", "controls", "datetime", "dir", "headers", "height", "high", "id", "lang", "loop", "low", "max", "media",
    "min", "muted", "open", "optimum", "reversed", "role", "rowspan", "scope", "span", "start", "title", "type",
    "valign", "value", "width",
];

pub(crate) const SCHEMES: &[&str] =
    &["ftp", "ftps", "git", "http", "https", "irc", "ircs", "mailto", "matrix", "news", "ssh", "steam", "tel", "xmpp"];

/// Elements whose contents are code, and go with them.
pub(super) const OPAQUE: &[&str] = &["iframe", "noembed", "noscript", "script", "style", "svg", "textarea", "title"];

/// The scheme of an address, read as a browser reads it: past spaces in front, and tabs and line ends within.
pub(crate) fn scheme(address: &str) -> Option<String> {
    let (scheme, _) = address.trim_start_matches(|c| c <= ' ').split_once(':')?;
    let scheme = scheme.replace(['\t', '\n', '\r'], "").to_ascii_lowercase();
    let is_valid = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    is_valid.then_some(scheme)
}

/// The value of an attribute that holds an address, unless it could run a script.
pub(super) fn address<'a>(
    kind: LinkKind,
    target: String,
    span: Span,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Attribute<'a>> {
    let is_address = matches!(kind, LinkKind::Address | LinkKind::Image);
    match scheme(&target) {
        Some(scheme) if is_address && !SCHEMES.contains(&scheme.as_str()) => {
            let message = format!("a `{}:` address is not allowed, and is left out", abridge(&scheme));
            diagnostics.push(
                Diagnostic::warning(span, message).help("link to a file in `content/`, or to an `https:` address"),
            );
            None
        }
        _ => Some(Attribute::Link(Link { kind, target, span })),
    }
}
