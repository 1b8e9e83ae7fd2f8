//! The elements, attributes and kinds of address that a page may use.

#[rustfmt::skip]
pub(crate) const ELEMENTS: &[&str] = &[
    "a", "abbr", "audio", "b", "bdi", "bdo", "blockquote", "br", "caption", "center", "cite", "code", "col",
    "colgroup", "dd", "del", "details", "dfn", "div", "dl", "dt", "em", "figcaption", "figure", "h1", "h2", "h3",
    "h4", "h5", "h6", "hr", "i", "img", "ins", "kbd", "label", "li", "mark", "meter", "ol", "p", "picture", "pre",
    "progress", "q", "rp", "rt", "ruby", "s", "samp", "section", "small", "source", "span", "strike", "strong", "sub",
    "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "time", "tr", "tt", "u", "ul", "var", "video",
    "wbr",
];

/// Stands on the title of an aside that has none of its own. The title is written in each page's language.
pub(crate) const ASIDE_KIND: &str = "data-aside";

/// Those that hold no address.
#[rustfmt::skip]
pub(crate) const ATTRIBUTES: &[&str] = &[
    "abbr", "align", "alt", "aria-describedby", "aria-hidden", "aria-label", "aria-labelledby", "border", "class",
    "colspan", "controls", ASIDE_KIND, "datetime", "dir", "headers", "height", "high", "id", "lang", "loop", "low",
    "max", "media", "min", "muted", "open", "optimum", "reversed", "role", "rowspan", "scope", "span", "start", "title",
    "type", "valign", "value", "width",
];

pub(crate) const SCHEMES: &[&str] =
    &["ftp", "ftps", "git", "http", "https", "irc", "ircs", "mailto", "matrix", "news", "ssh", "steam", "tel", "xmpp"];

/// Elements whose contents are code, and go with them.
pub(super) const OPAQUE: &[&str] = &["iframe", "noembed", "noscript", "script", "style", "svg", "textarea", "title"];

/// The other elements of HTML, which are left out with a warning.
#[rustfmt::skip]
pub(super) const LEFT_OUT: &[&str] = &[
    "acronym", "address", "applet", "area", "article", "aside", "base", "basefont", "big", "blink", "button", "canvas",
    "data", "datalist", "dialog", "dir", "embed", "fieldset", "font", "footer", "form", "frame", "frameset", "header",
    "hgroup", "input", "legend", "link", "map", "marquee", "math", "menu", "nav", "nobr", "noframes", "object",
    "optgroup", "option", "output", "param", "search", "select", "slot", "template", "track",
];

/// The frame of a whole HTML file, which the theme replaces.
pub(super) const FRAME: &[&str] = &["html", "head", "meta", "title", "body", "main"];

/// Elements whose names also stand for a command's argument, as in `/kick <player> <time>`.
#[rustfmt::skip]
pub(super) const ARGUMENTS: &[&str] = &[
    "address", "area", "base", "body", "data", "dir", "head", "label", "link", "map", "menu", "meta", "object", "option",
    "output", "param", "search", "slot", "source", "time", "title", "track", "var",
];

/// Whether HTML has an element of this name, which is in lower case.
pub(crate) fn is_element(name: &str) -> bool {
    [ELEMENTS, OPAQUE, LEFT_OUT, FRAME].iter().any(|list| list.contains(&name))
}

/// The scheme of an address, read as a browser reads it: past spaces in front, and tabs and line ends within.
pub(crate) fn scheme(address: &str) -> Option<String> {
    let (scheme, _) = address.trim_start_matches(|c| c <= ' ').split_once(':')?;
    let scheme = scheme.replace(['\t', '\n', '\r'], "").to_ascii_lowercase();
    let is_valid = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    is_valid.then_some(scheme)
}
