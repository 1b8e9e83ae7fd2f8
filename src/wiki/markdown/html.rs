//! Turns raw HTML into pieces, keeping what the allowlist names.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::allowlist::{self, ATTRIBUTES, ELEMENTS, OPAQUE};
use super::tree::Tree;
use super::{Anchor, Element, LinkKind, footnotes};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};

/// The frame of a whole HTML file, which the theme replaces.
const FRAME: &[&str] = &["html", "head", "meta", "title", "body", "main"];
/// Elements that are not on the allowlist and have no end tag.
const EMPTY: &[&str] = &["area", "base", "embed", "input", "link", "meta", "param", "track"];
/// Attributes that are not on the allowlist and need no value.
const FLAGS: &[&str] = &["download", "hidden", "href", "markdown", "name", "style"];

/// Returns the name of an element with code in it, such as `script`, that the markup leaves open.
pub(super) fn read(markup: &Excerpt, tree: &mut Tree) -> Option<&'static str> {
    tree.has_html = true;
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut opaque = None;
    for Ok(token) in Tokenizer::new_with_emitter(markup.text(), emitter) {
        match (token, opaque) {
            (Token::EndTag(tag), Some(name)) if text(&tag.name) == name => opaque = None,
            (Token::StartTag(tag), None) => {
                opaque = listed(OPAQUE, &text(&tag.name)).filter(|&name| !(name == "svg" && tag.self_closing));
                start(&tag, markup, tree);
            }
            (Token::EndTag(tag), None) => end(&text(&tag.name), tree),
            (Token::String(string), None) => {
                warn_of_directive(markup, string.span.start..string.span.end, tree);
                tree.text(text(&string.value));
            }
            (Token::Error(error), None) => {
                let what = match error.value {
                    html5gum::Error::EofInComment => "comment",
                    html5gum::Error::EofInTag => "tag",
                    _ => continue,
                };
                let message = format!("an HTML {what} is not closed, and hides the rest of this block");
                tree.diagnostics.push(Diagnostic::warning(markup.whole(), message));
            }
            _ => {}
        }
    }
    opaque
}

fn start(tag: &StartTag<usize>, markup: &Excerpt, tree: &mut Tree) {
    let span = markup.span(tag.span.start..tag.span.end);
    let written = text(&tag.name);
    let Some(name) = listed(ELEMENTS, &written) else {
        if !FRAME.contains(&written.as_str()) {
            let typed = markup.text().get(tag.span.start + 1..).and_then(|rest| rest.get(..written.len()));
            let written = typed.unwrap_or(&written);
            let message = format!("`<{}>` is not among the allowed HTML elements, and is left out", abridge(written));
            tree.diagnostics.push(Diagnostic::warning(span, message).help("to show it as text, put it in backticks"));
        }
        if is_hidden(tag) && !tag.self_closing && listed(OPAQUE, &written).or(listed(EMPTY, &written)).is_none() {
            let stand_in = Element::new(if tree.is_within(&["p"]) { "span" } else { "div" }).with("hidden", "");
            let opened = tree.open(stand_in, span);
            tree.stand_ins.push((written, opened));
        }
        return;
    };
    let mut element = if is_hidden(tag) { Element::new(name).with("hidden", "") } else { Element::new(name) };
    warn_of_comparison(tag, span, tree);
    for (key, value) in &tag.attributes {
        let (key, place) = (text(key), markup.span(value.span.start..value.span.end.max(value.span.start)));
        let value = text(&value.value);
        if let Some((key, kind)) = address_attribute(name, &key) {
            // Of the candidates in a `srcset`, the first serves every screen.
            let first = value.split_whitespace().next().unwrap_or_default().trim_end_matches(',');
            let target = if key == "srcset" { first } else { value.trim() };
            let address = allowlist::address(kind, target.to_owned(), place, &mut tree.diagnostics);
            element.attributes.extend(address.map(|address| (key, address)));
        } else if key == "id" || (name == "a" && key == "name") {
            element = element.with_anchor(if key == "id" { "id" } else { "name" }, Anchor::Written(value));
        } else if let Some(key) = listed(ATTRIBUTES, &key) {
            element = element.with(key, value);
        } else if key.starts_with("on") {
            let message = format!("`{}` could run a script, and is left out", abridge(&key));
            tree.diagnostics.push(Diagnostic::warning(place, message));
        }
    }
    if name == "img" && element.get("alt").is_none() {
        element = element.with("alt", "");
    }
    let opened = tree.open(element, span);
    // `<a name="x"/>` would otherwise make a link of the rest of its block.
    if tag.self_closing && name == "a" {
        tree.close(opened);
    }
}

/// A `style` is left out, so what it hides needs the attribute.
fn is_hidden(tag: &StartTag<usize>) -> bool {
    let hides = |rule: &str| {
        let rule = rule.to_ascii_lowercase().replace(char::is_whitespace, "");
        let rule = rule.trim_end_matches("!important");
        matches!(rule, "display:none" | "visibility:hidden" | "visibility:collapse" | "opacity:0" | "font-size:0")
    };
    let is_hiding = |(key, value): (String, String)| key == "hidden" || key == "style" && value.split(';').any(hides);
    text(&tag.name) == "template"
        || tag.attributes.iter().map(|(key, value)| (text(key), text(&value.value))).any(is_hiding)
}

/// In `a<b and c>d`, the middle is a tag with two attributes.
fn warn_of_comparison(tag: &StartTag<usize>, span: Span, tree: &mut Tree) {
    let is_word = |key: &str| listed(ATTRIBUTES, key).is_none() && !key.contains('-') && !FLAGS.contains(&key);
    let mut attributes = tag.attributes.iter();
    if tag.name.len() == 1
        && attributes.len() > 0
        && attributes.all(|(key, value)| value.value.is_empty() && is_word(&text(key)))
    {
        let warning = Diagnostic::warning(span, "this is read as an HTML tag, so its words are left out");
        tree.diagnostics.push(warning.help("to show it as text, write `\\<` or put spaces around the `<`"));
    }
}

fn end(name: &str, tree: &mut Tree) {
    if let Some((_, opened)) = tree.stand_ins.pop_if(|(written, _)| written == name) {
        return tree.close(opened);
    }
    let is_table_part = matches!(name, "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "caption");
    let barriers = [footnotes::DEFINITION, "table", "td", "th"];
    if ELEMENTS.contains(&name) {
        tree.close_named(&[name], if is_table_part { &barriers[..2] } else { &barriers });
    }
}

/// Markdown is not read within a block of HTML, which surprises those who put a directive in `<details>`.
fn warn_of_directive(markup: &Excerpt, bytes: Range<usize>, tree: &mut Tree) {
    let written = markup.text().get(bytes.clone()).unwrap_or_default();
    let found = written.find("`= ").or_else(|| written.find("```"));
    if let Some(at) = found.filter(|_| !tree.is_within(&["code", "pre"])) {
        let span = markup.span(bytes.start + at..bytes.start + at + 3);
        let diagnostic = Diagnostic::warning(span, "this stands within a block of HTML, and shows as text");
        tree.diagnostics.push(diagnostic.help("put a blank line between the HTML and the Markdown"));
    }
}

fn address_attribute(element: &str, attribute: &str) -> Option<(&'static str, LinkKind)> {
    match (element, attribute) {
        ("a", "href") => Some(("href", LinkKind::Address)),
        ("img" | "source" | "video" | "audio", "src") => Some(("src", LinkKind::Image)),
        ("source", "srcset") => Some(("srcset", LinkKind::Image)),
        ("video", "poster") => Some(("poster", LinkKind::Image)),
        _ => None,
    }
}

fn listed(list: &[&'static str], name: &str) -> Option<&'static str> {
    list.iter().copied().find(|&listed| listed == name)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
