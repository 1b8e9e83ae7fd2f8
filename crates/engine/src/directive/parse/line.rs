//! What a line's value may be: an expression with its suffix, a variable, a `let` or a `for`.

use super::block::BlockLine;
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge, did_you_mean};
use crate::directive::format::Format;
use crate::formula::{Token, TokenKind, tokens};

const SUFFIXES: [(&str, Format); 11] = [
    ("percent", Format::Percent(None)),
    ("decimal", Format::Decimal(None)),
    ("odds", Format::Odds),
    ("fraction", Format::Fraction),
    ("range", Format::Range),
    ("mean", Format::Mean),
    ("signed", Format::Signed),
    ("yesno", Format::YesNo),
    ("list", Format::List),
    ("link", Format::Link),
    ("image", Format::Image),
];
const MOST_PLACES: usize = 30;

/// An expression with its label and its `as` suffix.
pub struct LineSpec {
    pub label: Option<Excerpt>,
    /// With the suffix.
    pub source: String,
    pub expression: Excerpt,
    pub format: Format,
}

impl LineSpec {
    pub fn parse(text: &Excerpt) -> Result<Self, Diagnostic> {
        let words = if text.text().contains("as") { words(text) } else { Vec::new() };
        // A variable may be called `as`, but then no name follows it, `in` and `for` aside.
        let is_suffix = |pair: &[Word]| {
            pair[0].0 == "as" && pair[1].1.kind == TokenKind::Name && !matches!(pair[1].0, "in" | "for" | "step")
        };
        let (expression, format) = match words.windows(2).position(is_suffix) {
            Some(at) => (text.slice(0..words[at].1.bytes.start).trimmed(), suffix(&words[at + 1..])?),
            None => (text.trimmed(), Format::Auto),
        };
        Ok(Self { label: None, source: text.text().trim().to_owned(), expression, format })
    }

    pub(super) fn of(line: BlockLine) -> Result<Self, Diagnostic> {
        Ok(Self { label: line.label, ..Self::parse(&line.value)? })
    }
}

fn suffix(words: &[Word]) -> Result<Format, Diagnostic> {
    let (name, span) = (words[0].0, words[0].1.span.to(words[words.len() - 1].1.span));
    let Some(&(_, format)) = SUFFIXES.iter().find(|suffix| suffix.0 == name) else {
        let names = SUFFIXES.map(|suffix| suffix.0);
        return Err(Diagnostic::error(words[0].1.span, format!("unknown suffix `{}`", abridge(name)))
            .help(format!("the suffixes are {}", names.join(", ")))
            .maybe_help(did_you_mean(name, names)));
    };
    let places = |digits: &str| match digits.parse() {
        Ok(places @ ..=MOST_PLACES) => Ok(Some(places)),
        _ => Err(Diagnostic::error(span, format!("decimal places are a whole number from 0 to {MOST_PLACES}"))),
    };
    match words.iter().map(|word| word.0).collect::<Vec<_>>()[..] {
        [_] => Ok(format),
        ["percent", "(", digits, ")"] => places(digits).map(Format::Percent),
        ["decimal", "(", digits, ")"] => places(digits).map(Format::Decimal),
        _ => Err(Diagnostic::error(span, "one suffix ends the line, and covers the whole expression")
            .help("only `percent` and `decimal` take decimal places, as in `mean(3d6) as decimal(2)`")),
    }
}

/// `favor` or `favor = -200..1000`, as an `x`, `rows` or `input` line has it.
pub struct VariableSpec {
    pub name: String,
    pub label: Option<Excerpt>,
    pub span: Span,
    pub domain: Option<Excerpt>,
}

impl VariableSpec {
    pub(super) fn of(line: BlockLine) -> Result<Self, Diagnostic> {
        let text = &line.value;
        let (name, domain) = match &words(text)[..] {
            [(name, token)] if token.kind == TokenKind::Name => (*name, None),
            [(name, token), ("=", equals), _, ..] if token.kind == TokenKind::Name => {
                (*name, Some(after(text, equals)))
            }
            _ => {
                return Err(Diagnostic::error(text.whole(), "expected a name, or a name and its domain")
                    .help(format!("write `{0}: level` or `{0}: level = 1..20`", line.key.name)));
            }
        };
        Ok(Self { name: name.to_owned(), label: line.label, span: text.whole(), domain })
    }
}

/// `let: name = expression`.
pub struct LetSpec {
    pub name: Excerpt,
    pub value: Excerpt,
    /// `name = expression`.
    pub text: Excerpt,
}

impl LetSpec {
    pub(super) fn of(line: BlockLine) -> Result<Self, Diagnostic> {
        let text = &line.value;
        match &words(text)[..] {
            [(name, token), ("=", equals), _, ..] if is_name(name, token) => {
                Ok(Self { name: text.slice(token.bytes.clone()), value: after(text, equals), text: text.clone() })
            }
            _ => Err(Diagnostic::error(text.whole(), "expected a name and its value").help("write `let: roll = d6`")),
        }
    }
}

/// `x in source if condition`.
pub struct EachSpec {
    pub name: String,
    pub text: Excerpt,
    /// `x in source`.
    pub unfiltered: Excerpt,
    pub condition: Option<Excerpt>,
}

impl EachSpec {
    pub fn parse(text: &Excerpt) -> Result<Self, Diagnostic> {
        let words = words(text);
        let (name, rest) = match &words[..] {
            [(name, token), ("in", _), _, rest @ ..] if is_name(name, token) => (*name, rest),
            _ => {
                return Err(Diagnostic::error(
                    text.whole(),
                    "expected a name, `in` and a list, a range or a data table",
                )
                .help("write `item in items` or `item in items if item.price > 0`"));
            }
        };
        let mut depth = nesting(words[2].0);
        let filter = rest.iter().find(|(word, _)| {
            depth += nesting(word);
            depth == 0 && *word == "if"
        });
        let end = filter.map_or(text.text().len(), |(_, token)| token.bytes.start);
        Ok(Self {
            name: name.to_owned(),
            text: text.trimmed(),
            unfiltered: text.slice(0..end).trimmed(),

            condition: filter.map(|(_, token)| after(text, token)),
        })
    }
}

fn nesting(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[" | "{")) - i32::from(matches!(word, ")" | "]" | "}"))
}

pub(super) type Word<'a> = (&'a str, Token);

/// An expression's tokens without its comments, each with its text.
pub fn words(text: &Excerpt) -> Vec<(&str, Token)> {
    let code = tokens(text).into_iter().filter(|token| !token.is_comment());
    code.map(|token| (&text.text()[token.bytes.clone()], token)).filter(|(word, _)| !word.is_empty()).collect()
}

/// The names whose values an expression may read: no fields, no calls, and none that is being given a value.
pub fn names_read(text: &Excerpt) -> Vec<&str> {
    let words = words(text);
    let is_read = |&at: &usize| {
        is_name(words[at].0, &words[at].1)
            && (at == 0 || words[at - 1].0 != "." || (at > 1 && words[at - 2].0 == ".."))
            && words.get(at + 1).is_none_or(|next| !matches!(next.0, "=" | "("))
    };
    (0..words.len()).filter(is_read).map(|at| words[at].0).collect()
}

/// A word such as `d1` is a die unless something has that name.
fn is_name(word: &str, token: &Token) -> bool {
    token.kind == TokenKind::Name || (token.kind == TokenKind::Dice && word.starts_with(char::is_alphabetic))
}

pub(super) fn after(text: &Excerpt, token: &Token) -> Excerpt {
    text.slice(token.bytes.end..text.text().len()).trimmed()
}
