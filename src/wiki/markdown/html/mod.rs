//! Turns raw HTML into pieces, keeping what the allowlist names.

pub(super) mod allowlist;
pub(super) mod style;

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use rustc_hash::FxHashMap;

use self::allowlist::{ARGUMENTS, ATTRIBUTES, ELEMENTS, FRAME, OPAQUE, is_element};
use super::builder::{Holds, Opened, TreeBuilder};
use super::dialect::{Options, github_wiki};
use super::events::leftovers::Leftovers;
use super::{Attribute, Element, Link, LinkKind, Piece};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};

/// Elements that have no end tag.
const EMPTY: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];
/// Elements whose end tag may be left out.
const SELF_ENDING: &[&str] = &["dd", "dt", "li", "p", "tbody", "td", "tfoot", "th", "thead", "tr"];
/// Attributes that are not on the allowlist and need no value.
const FLAGS: &[&str] = &["download", "hidden", "href", "markdown", "name", "style"];

/// Reads the blocks and the single tags of one file.
pub(super) struct HtmlReader {
    options: Options,
    pub(super) leftovers: Leftovers,
    /// The start tags whose end tag needs more than closing an element, by name and with the latest last.
    waiting: FxHashMap<String, Vec<Waiting>>,
}

enum Waiting {
    /// A tag that shows as text, unless an end tag makes an element of it.
    Text {
        pieces: Range<usize>,
        parent: Option<Opened>,
        span: Span,
    },
    Hidden(Opened, Span),
    /// An element that is left out, and what stands in for it to carry its `style`.
    LeftOut(Option<Opened>),
}

impl HtmlReader {
    pub(super) fn new(options: Options) -> Self {
        Self { options, leftovers: Leftovers::new(options), waiting: FxHashMap::default() }
    }

    pub(super) fn block(&mut self, markup: &Excerpt, builder: &mut TreeBuilder) {
        if let Some((name @ ("script" | "style" | "textarea"), span)) = self.read(markup, false, builder) {
            let message = format!("this `<{name}>` is never closed, and hides all that follows");
            builder.refuse(span, message, &format!("end it with `</{name}>`; to show it as text, put it in backticks"));
        }
    }

    /// Gives the element with code in it, such as `script`, that the markup leaves open.
    pub(super) fn read(
        &mut self,
        markup: &Excerpt,
        is_inline: bool,
        builder: &mut TreeBuilder,
    ) -> Option<(&'static str, Span)> {
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        let (mut opaque, mut done) = (None, 0);
        for Ok(token) in Tokenizer::new_with_emitter(markup.text(), emitter) {
            match (token, opaque) {
                (Token::EndTag(tag), Some((name, _))) if text(&tag.name) == name => opaque = None,
                (Token::StartTag(tag), None) => {
                    done = tag.span.end;
                    opaque = self.start(&tag, markup, is_inline, builder);
                }
                (Token::EndTag(tag), None) => {
                    done = tag.span.end;
                    self.end(&text(&tag.name), markup.get(tag.span.start..tag.span.end).unwrap_or_default(), builder);
                }
                (Token::String(string), None) => {
                    let (written, start) =
                        (markup.get(string.span.start..string.span.end).unwrap_or_default(), string.span.start);
                    let place = |bytes: Range<usize>| markup.span(start + bytes.start..start + bytes.end);
                    self.leftovers.in_html(written, &place, builder);
                    match self.options.has_emoji_codes {
                        true => github_wiki::text_with_emoji(&text(&string.value), builder, |text, it| it.text(text)),
                        false => builder.text(&text(&string.value)),
                    }
                }
                (Token::Comment(comment), None) => {
                    done = comment.span.end;
                    refuse_include(&text(&comment.value), span_in(markup, comment.span.start..done, builder), builder);
                }
                (Token::Error(error), None)
                    if matches!(error.value, html5gum::Error::EofInComment | html5gum::Error::EofInTag) =>
                {
                    let rest = markup.get(done..).unwrap_or_default();
                    let is_tag = |&(at, _): &(usize, &str)| {
                        rest[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c))
                    };
                    let start = done + rest.match_indices('<').find(is_tag).map_or(0, |(at, _)| at);
                    let what = if error.value == html5gum::Error::EofInTag { ("tag", ">") } else { ("comment", "-->") };
                    let help = format!("end it with `{}`; to show a `<` as text, write `&lt;`", what.1);
                    builder.refuse(
                        span_in(markup, start..start + 1, builder),
                        format!("this HTML {} is never closed", what.0),
                        &help,
                    );
                }
                _ => {}
            }
        }
        opaque
    }

    fn start(
        &mut self,
        tag: &StartTag<usize>,
        markup: &Excerpt,
        is_inline: bool,
        builder: &mut TreeBuilder,
    ) -> Option<(&'static str, Span)> {
        builder.tree.has_html = true;
        let (name, bytes) = (text(&tag.name), tag.span.start..tag.span.end);
        let (written, span) = (markup.get(bytes.clone()).unwrap_or_default(), span_in(markup, bytes, builder));
        let style = tag.attributes.get(&b"style"[..]).map(|style| text(&style.value)).unwrap_or_default();
        let is_hidden = name == "template" || tag.attributes.contains_key(&b"hidden"[..]) || style::hides(&style);
        let (holds, style) = if is_hidden { (Holds::Hidden, None) } else { (Holds::Shown, style::kept_style(&style)) };
        let has_contents = !EMPTY.contains(&name.as_str());
        let opaque = listed(OPAQUE, &name).filter(|&name| !(name == "svg" && tag.self_closing));
        let waiting = if !is_hidden && style.is_none() && !tag.self_closing && is_prose(&name, tag, is_inline) {
            let (first, parent) = (builder.place(), builder.parent());
            builder.text(written);
            if name.len() > 1 || !is_element(&name) {
                self.waiting.entry(name).or_default().push(Waiting::Text {
                    pieces: first..builder.place(),
                    parent,
                    span,
                });
            }
            return None;
        } else if let Some(name) = listed(ELEMENTS, &name) {
            let element =
                style.into_iter().fold(element(name, tag, markup, builder), |it, style| it.with("style", style));
            let opened = builder.open_element(element, holds, span);
            // `<a name="x"/>` would otherwise make a link of the rest of its block.
            if tag.self_closing && name == "a" {
                builder.close(opened);
            }
            (is_hidden && builder.is_open(opened) && !SELF_ENDING.contains(&name))
                .then_some(Waiting::Hidden(opened, span))
        } else {
            if !FRAME.contains(&name.as_str()) && !is_hidden {
                warn_left_out(written, span, builder);
            }
            let in_line = is_inline || builder.innermost(&["p"]).is_some();
            let stand_in = style
                .iter()
                .fold(Element::new(if in_line { "span" } else { "div" }), |it, style| it.with("style", style.clone()));
            match has_contents && !tag.self_closing && opaque.is_none() {
                true if is_hidden => Some(Waiting::Hidden(builder.open_element(stand_in, holds, span), span)),
                true => Some(Waiting::LeftOut(style.map(|_| builder.open(stand_in, span)))),
                false => None,
            }
        };
        if let Some(waiting) = waiting {
            self.waiting.entry(name).or_default().push(waiting);
        }
        opaque.map(|name| (name, span))
    }

    fn end(&mut self, name: &str, written: &str, builder: &mut TreeBuilder) {
        let (allowed, innermost) = (listed(ELEMENTS, name), builder.innermost(&[name]));
        let is_innermost = |waiting: &mut Waiting| match waiting {
            Waiting::Text { pieces, .. } => innermost < Some(Opened(pieces.start)),
            &mut Waiting::Hidden(opened, _) => innermost <= Some(opened),
            Waiting::LeftOut(_) => true,
        };
        match self.waiting.get_mut(name).and_then(|waiting| waiting.pop_if(is_innermost)) {
            Some(Waiting::Text { pieces, parent, span }) => {
                pieces.clone().for_each(|at| builder.tree.pieces[at] = Piece::Text { start: 0, length: 0 });
                match allowed {
                    Some(name) if parent == builder.parent() => builder.wrap(pieces.start, Element::new(name)),
                    Some(_) => {}
                    None => warn_left_out(written, span, builder),
                }
            }
            Some(Waiting::Hidden(opened, span)) if !builder.is_open(opened) => {
                let message = "this hidden element ends with the paragraph or item that holds it, before its end tag";
                builder.refuse(
                    span,
                    message,
                    "to hide several paragraphs, put `<div hidden>` on a line of its own above them",
                );
            }
            Some(Waiting::Hidden(opened, _) | Waiting::LeftOut(Some(opened))) => builder.close(opened),
            Some(Waiting::LeftOut(None)) => {}
            None if allowed.is_some() => {
                let is_table_part =
                    matches!(name, "table" | "thead" | "tbody" | "tfoot" | "tr" | "td" | "th" | "caption");
                builder.close_named(&[name], if is_table_part { &["table"] } else { &["table", "td", "th"] });
            }
            None if is_element(name) => {}
            None => builder.text(written),
        }
    }
}

/// `/give <item>` and `a<b and c>d` only look like tags.
fn is_prose(name: &str, tag: &StartTag<usize>, is_inline: bool) -> bool {
    let is_word = |key: &str| listed(ATTRIBUTES, key).is_none() && !key.contains('-') && !FLAGS.contains(&key);
    let has_only_words = tag.attributes.iter().all(|(key, value)| value.value.is_empty() && is_word(&text(key)));
    let may_be_word = is_inline && ARGUMENTS.contains(&name) || name.len() == 1 && !tag.attributes.is_empty();
    !is_element(name) || may_be_word && has_only_words
}

fn element(name: &'static str, tag: &StartTag<usize>, markup: &Excerpt, builder: &mut TreeBuilder) -> Element {
    let mut element = Element::new(name);
    for (key, value) in &tag.attributes {
        let (key, span) = (text(key), span_in(markup, value.span.start..value.span.end.max(value.span.start), builder));
        let value = text(&value.value);
        if let Some((key, kind)) = address_attribute(name, &key) {
            // Of the candidates in a `srcset`, the first serves every screen.
            let first = value.split_whitespace().next().unwrap_or_default().trim_end_matches(',');
            let target = if key == "srcset" { first } else { value.trim() }.to_owned();
            builder.link(&mut element, key, Link { kind, target, span });
        } else if key == "id" || (name == "a" && key == "name") {
            element.attributes.push((if key == "id" { "id" } else { "name" }, Attribute::Anchor(value.into())));
        } else if let Some(key) = listed(ATTRIBUTES, &key) {
            element = element.with(key, value);
        } else if key.starts_with("on") {
            let message = format!("`{}` could run a script, and is left out", abridge(&key));
            builder.diagnostics.push(Diagnostic::warning(span, message));
        }
    }
    if name == "img" && element.get("alt").is_none() { element.with("alt", "") } else { element }
}

/// `tag` is its start or its end, as written.
fn warn_left_out(tag: &str, span: Span, builder: &mut TreeBuilder) {
    let name = tag.trim_start_matches(['<', '/']).split(|c: char| c.is_whitespace() || "/>".contains(c)).next();
    let message =
        format!("`<{}>` is not among the allowed HTML elements, and is left out", abridge(name.unwrap_or(tag)));
    builder.warn(span, message, "to show it as text, put it in backticks");
}

fn refuse_include(comment: &str, span: Span, builder: &mut TreeBuilder) {
    if let Some(path) = comment.trim().strip_prefix("@include").and_then(|rest| rest.trim_start().strip_prefix(':')) {
        let path = abridge(path.split('{').next().unwrap_or_default().trim());
        let help = format!("write this in its place:\n```include\npage: {path}\n```");
        builder.refuse(span, "VitePress's `@include` is a comment here, so the file would not show", &help);
    }
}

/// What stands in for a JSX tag may be longer than that tag, so a place within it is brought back into the file.
fn span_in(markup: &Excerpt, bytes: Range<usize>, builder: &TreeBuilder) -> Span {
    let (span, file) = (markup.span(bytes), &builder.tree.file_text);
    Span::new(span.file, file.floor_char_boundary(span.start as usize)..file.floor_char_boundary(span.end as usize))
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
