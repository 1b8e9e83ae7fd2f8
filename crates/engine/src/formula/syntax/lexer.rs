//! Splits a formula into tokens, and reads literals.

use std::ops::Range;

use crate::diagnostic::{Excerpt, Span};
use crate::formula::value::Value;
use crate::formula::value::error::EvalError;
use crate::formula::value::label::with_plain_spaces;
use crate::formula::value::literal::{DiceNotation, number_length, starts_number};

/// After a dot each is a name, since a table's columns may be called anything.
const KEYWORDS: [&str; 13] =
    ["def", "let", "if", "then", "else", "not", "and", "or", "true", "false", "for", "in", "as"];
const PAIRS: [&str; 10] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "=>", ".."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Keyword,
    Number,
    /// Also a name, where a parameter or `let` is called `d1`.
    Dice,
    Label,
    Symbol,
    Comment,
    Doc,
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// In the excerpt's text.
    pub bytes: Range<usize>,
    pub span: Span,
}

impl Token {
    pub fn is_comment(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::Doc)
    }
}

pub fn tokens(excerpt: &Excerpt) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(excerpt.len() / 3 + 2);
    tokens.extend(scan(excerpt).map(|(kind, bytes)| Token { kind, span: excerpt.span(bytes.clone()), bytes }));
    tokens
}

/// The tokens without the comments, each with its text.
pub fn words(text: &Excerpt) -> Vec<(&str, Token)> {
    let code = tokens(text).into_iter().filter(|token| !token.is_comment());
    code.map(|token| (&text.text()[token.bytes.clone()], token)).collect()
}

/// Code as it was typed, less each comment and the space before it.
pub fn without_comments(text: &str) -> String {
    let (mut code, mut copied) = (String::new(), 0);
    if text.contains("//") {
        for (_, bytes) in scan(text).filter(|(kind, _)| matches!(kind, TokenKind::Comment | TokenKind::Doc)) {
            code.push_str(text[copied..bytes.start].trim_end());
            copied = bytes.end;
        }
    }
    code + &text[copied..]
}

/// Where the brace that `text` starts with is closed.
pub fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    scan(text).map(|(_, bytes)| bytes).find_map(|bytes| {
        let word = &text[bytes.clone()];
        depth += i32::from(word == "{") - i32::from(word == "}");
        (depth == 0).then_some(bytes.start)
    })
}

fn scan(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let (mut rest, mut follows_dot) = (text, false);
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start()).filter(|rest| !rest.is_empty())?;
        let (start, (kind, length)) = (text.len() - rest.len(), first_token(rest));
        let kind = if follows_dot && kind == TokenKind::Keyword { TokenKind::Name } else { kind };
        (follows_dot, rest) = (&rest[..length] == ".", &rest[length..]);
        Some((kind, start..start + length))
    })
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn first_token(text: &str) -> (TokenKind, usize) {
    let first = text.chars().next().unwrap_or_default();
    if text.starts_with("//") {
        let is_doc = text.starts_with("///") && !text.starts_with("////");
        (if is_doc { TokenKind::Doc } else { TokenKind::Comment }, run(text, |c| c != '\n'))
    } else if first == '"' {
        label_length(text).map_or_else(|| (TokenKind::Invalid, run(text, |c| c != '\n')), |n| (TokenKind::Label, n))
    } else if starts_number(text) {
        let word = run(text, is_name_part);
        if DiceNotation::read(&text[..word]).is_some() {
            (TokenKind::Dice, word)
        } else {
            (TokenKind::Number, number_length(text))
        }
    } else if is_name_part(first) {
        let word = &text[..run(text, is_name_part)];
        match DiceNotation::read(word) {
            Some(_) => (TokenKind::Dice, word.len()),
            None if KEYWORDS.contains(&word) => (TokenKind::Keyword, word.len()),
            None => (TokenKind::Name, word.len()),
        }
    } else if text.starts_with("...") && !starts_number(&text[2..]) {
        (TokenKind::Symbol, 3)
    } else if PAIRS.iter().any(|pair| text.starts_with(pair)) {
        (TokenKind::Symbol, 2)
    } else if b"(),=+-*/%<>&|!?:;.[]{}".iter().any(|&symbol| char::from(symbol) == first) {
        (TokenKind::Symbol, 1)
    } else {
        (TokenKind::Invalid, first.len_utf8())
    }
}

fn label_length(text: &str) -> Option<usize> {
    let mut escaped = true;
    for (at, byte) in text.bytes().enumerate().take_while(|&(_, byte)| byte != b'\n') {
        if byte == b'"' && !escaped {
            return Some(at + 1);
        }
        escaped = byte == b'\\' && !escaped;
    }
    None
}

/// The text of a label token, without its quotes and escapes.
pub fn label(token: &str) -> Result<Value, EvalError> {
    let mut text = String::new();
    let mut characters = token[1..token.len() - 1].chars();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some(escaped @ ('"' | '\\')) => escaped,
                _ => return Err(EvalError::new(r#"a label knows only the escapes \", \\ and \n"#)),
            },
            plain => plain,
        });
    }
    Ok(Value::label(&with_plain_spaces(&text)))
}
