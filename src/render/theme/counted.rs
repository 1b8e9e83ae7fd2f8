//! Rewrites a template so that it reports its work to [`super::budget`].
//!
//! Tera has no budget and no hook, so filters that count and change nothing go around what can repeat
//! or grow: `{% for x in xs %}` becomes `{% for x in (xs) | _loop(at=7, bytes=120) %}`. The template
//! has already been parsed, so this need not look for mistakes.

use std::ops::Range;

/// Filters that take the same time for a value of any size.
const CHEAP_FILTERS: [&str; 8] = ["default", "first", "get", "last", "length", "nth", "pluralize", "safe"];

pub(super) struct Counted {
    pub(super) source: String,
    /// False if the template only writes values, each once.
    pub(super) can_grow: bool,
}

/// `place` is given the bytes of each tag, and gives the number by which the tag's filters name it.
/// The number 0 names no place.
pub(super) fn rewrite(source: &str, mut place: impl FnMut(Range<usize>) -> usize) -> Counted {
    let tags = tags(source);
    let mut edits = Edits { edits: Vec::new(), at: 0, can_grow: false };
    for (n, tag) in tags.iter().enumerate() {
        edits.at = place(tag.bytes.clone());
        let tokens = tag.tokens.as_slice();
        let after = |text: &str| tokens.iter().position(|token| token.text == text).map(|n| &tokens[n + 1..]);
        let body = |end: &str| text_inside(&tags[n..], end);
        // What opens here must open before anything inside it, and close after.
        let whole = match tag.keyword() {
            None => Some((tokens, "_write", 0)),
            Some("for") => after("in").map(|list| (list, "_loop", body("endfor"))),
            Some("set" | "set_global") if tokens.get(2).is_some_and(|token| token.text == "=") => {
                Some((&tokens[3..], "_copy", 0))
            }
            Some(_) => None,
        };
        if let Some(([first, ..], ..)) = whole {
            edits.insert(first.start, "(".into());
        }
        edits.expressions(tag);
        if let Some(([.., last], filter, bytes)) = whole {
            edits.count(last.end(), ")", filter, bytes);
        }
        match tag.keyword() {
            Some("component") => edits.step(source, tag, body("endcomponent")),
            Some("include") => edits.step(source, tag, 0),
            _ => {}
        }
    }
    let text = tags.last().map_or(source.len(), |tag| tag.text_before + source.len() - tag.bytes.end);
    // A template's own text counts each time that it is included. A child may hold nothing but blocks.
    if !tags.iter().any(|tag| tag.keyword() == Some("extends")) {
        edits.insert(0, format!("{{{{ \"\" | _write(at=0, bytes={text}) }}}}"));
    }
    edits.apply(source)
}

struct Edits {
    /// Bytes, and what replaces them.
    edits: Vec<(Range<usize>, String)>,
    /// The number of the tag at hand.
    at: usize,
    can_grow: bool,
}

impl Edits {
    fn insert(&mut self, offset: usize, text: String) {
        self.edits.push((offset..offset, text));
    }

    fn count(&mut self, offset: usize, closing: &str, filter: &str, bytes: usize) {
        self.can_grow |= filter != "_write";
        self.insert(offset, format!("{closing} | {filter}(at={}, bytes={bytes}) ", self.at));
    }

    /// Counts one turn after `tag`, and trims the white space that the tag would have.
    fn step(&mut self, source: &str, tag: &Tag, bytes: usize) {
        self.can_grow = true;
        let trim = if source[..tag.bytes.end].ends_with("-%}") { "-" } else { "" };
        self.insert(tag.bytes.end, format!("{{{{ \"\" | _step(at={}, bytes={bytes}) {trim}}}}}", self.at));
    }

    fn expressions(&mut self, tag: &Tag) {
        let tokens = &tag.tokens;
        let text = |n: usize| tokens.get(n).map_or("", |token| token.text);
        let mut brackets: Vec<Bracket> = Vec::new();
        for (n, token) in tokens.iter().enumerate() {
            let before = text(n.wrapping_sub(1));
            let is_filter = before == "|" || (n == 1 && tag.keyword() == Some("filter"));
            let bracket = brackets.last_mut().filter(|_| before != ".");
            match (token.text, bracket) {
                (name, _) if is_filter && !CHEAP_FILTERS.contains(&name) => self.filter(&tokens[n..]),
                ("~", _) => self.count(token.start, "", "_copy", 0),
                ("(", _) if before == "range" && tag.keyword() != Some("component") => {
                    self.insert(tokens[n - 1].start, "(".into());
                    brackets.push(Bracket::Range);
                }
                ("(" | "[" | "{", _) => brackets.push(Bracket::Plain { inside: token.end(), edit: self.edits.len() }),
                ("for", Some(bracket @ &mut Bracket::Plain { inside, edit })) => {
                    self.edits.insert(edit, (inside..inside, "(".into()));
                    self.count(token.start, ")", "_keep", 0);
                    *bracket = Bracket::LoopNames;
                }
                ("in", Some(bracket @ Bracket::LoopNames)) => {
                    self.insert(token.end(), " (".into());
                    *bracket = Bracket::LoopList;
                }
                ("if", Some(bracket @ Bracket::LoopList)) => {
                    self.count(token.start, ")", "_loop", 0);
                    *bracket = Bracket::LoopCondition;
                }
                ("in", _) if tag.keyword() != Some("for") => {
                    let mut last = n + 1;
                    while text(last + 1) == "." {
                        last += 2;
                    }
                    if text(last).starts_with(char::is_alphabetic) && !["(", "[", "?"].contains(&text(last + 1)) {
                        self.count(tokens[last].end(), "", "_copy", 0);
                    }
                }
                (")" | "]" | "}", _) => match brackets.pop() {
                    Some(Bracket::Range) => {
                        self.count(token.end(), "", "_keep", 0);
                        self.insert(token.end(), ")".into());
                    }
                    Some(Bracket::LoopList) => self.count(token.start, ")", "_loop", 0),
                    Some(Bracket::Plain { .. } | Bracket::LoopNames | Bracket::LoopCondition) | None => {}
                },
                _ => {}
            }
        }
    }

    /// Calls the filter that `tokens` start with through `_filter`, which sees its arguments first.
    fn filter(&mut self, tokens: &[Token]) {
        self.can_grow = true;
        let (last, rest) = match tokens {
            [_, open, next, ..] if open.text == "(" => (open, if next.text == ")" { "" } else { ", " }),
            _ => (&tokens[0], ")"),
        };
        let call = format!("_filter(at={}, filter=\"{}\"{rest}", self.at, tokens[0].text);
        self.edits.push((tokens[0].start..last.end(), call));
    }

    fn apply(mut self, original: &str) -> Counted {
        self.edits.sort_by_key(|(bytes, _)| bytes.start);
        let (mut source, mut done) = (String::new(), 0);
        for (bytes, text) in &self.edits {
            source.extend([&original[done..bytes.start], text]);
            done = bytes.end;
        }
        source.push_str(&original[done..]);
        Counted { source, can_grow: self.can_grow }
    }
}

/// An open bracket, and how far a list such as `[x for x in xs if x]` has come in it.
enum Bracket {
    /// Where its contents start, in the source and among the edits.
    Plain {
        inside: usize,
        edit: usize,
    },
    Range,
    LoopNames,
    LoopList,
    LoopCondition,
}

/// A `{{ value }}` or a `{% statement %}`.
struct Tag<'a> {
    bytes: Range<usize>,
    is_statement: bool,
    tokens: Vec<Token<'a>>,
    /// The bytes of all the plain text before it.
    text_before: usize,
}

impl Tag<'_> {
    fn keyword(&self) -> Option<&str> {
        self.tokens.first().filter(|_| self.is_statement).map(|token| token.text)
    }
}

/// A word, a string or one sign.
struct Token<'a> {
    start: usize,
    text: &'a str,
}

impl Token<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The bytes of plain text from the first of `tags` to the `end` that matches it, but for inner loops.
fn text_inside(tags: &[Tag], end: &str) -> usize {
    let (mut depth, mut bytes) = (0, 0);
    for pair in tags.windows(2) {
        match pair[0].keyword() {
            keyword if keyword == tags[0].keyword() => depth += 1,
            keyword if keyword == Some(end) => depth -= 1,
            _ => {}
        }
        match depth {
            0 => break,
            1 => bytes += pair[1].text_before - pair[0].text_before,
            _ => {}
        }
    }
    bytes
}

fn tags(source: &str) -> Vec<Tag<'_>> {
    let mut tags = Vec::new();
    let (mut offset, mut tag_bytes, mut raw) = (0, 0, false);
    while let Some(start) = source[offset..].find('{').map(|n| offset + n) {
        let rest = &source[start..];
        offset = start + 1;
        if raw {
            let inside = rest.strip_prefix("{%").unwrap_or_default();
            raw = !inside.trim_start_matches('-').trim_start().starts_with("endraw");
        } else if let Some(comment) = rest.strip_prefix("{#") {
            let length = comment.find("#}").map_or(rest.len(), |n| n + "{##}".len());
            (offset, tag_bytes) = (start + length, tag_bytes + length);
        } else if rest.starts_with("{{") || rest.starts_with("{%") {
            let tag = tag(source, start, start - tag_bytes);
            (offset, tag_bytes) = (tag.bytes.end, tag_bytes + tag.bytes.len());
            raw = tag.keyword() == Some("raw");
            tags.push(tag);
        }
    }
    tags
}

fn tag(source: &str, start: usize, text_before: usize) -> Tag<'_> {
    let is_statement = source[start..].starts_with("{%");
    let closing = if is_statement { "%}" } else { "}}" };
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut rest = source[start + 2..].strip_prefix('-').unwrap_or(&source[start + 2..]);
    let mut tokens = Vec::new();
    loop {
        rest = rest.trim_start();
        let after = rest.strip_prefix('-').unwrap_or(rest).strip_prefix(closing);
        let (None, Some(first)) = (after, rest.chars().next()) else {
            let end = source.len() - after.unwrap_or_default().len();
            return Tag { bytes: start..end, is_statement, tokens, text_before };
        };
        let length = match first {
            '"' | '\'' | '`' => {
                let mut escaped = false;
                let closes = |letter| {
                    let closes = letter == first && !escaped;
                    escaped = letter == '\\' && !escaped;
                    closes
                };
                rest[1..].find(closes).map_or(rest.len(), |n| n + 2)
            }
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.push(Token { start: source.len() - rest.len(), text: &rest[..length] });
        rest = &rest[length..];
    }
}
