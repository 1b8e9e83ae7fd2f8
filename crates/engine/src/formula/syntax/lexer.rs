//! Splits a formula into tokens, and reads literals.

use std::ops::Range;

use crate::diagnostic::{Excerpt, Span};
use crate::formula::value::Value;
use crate::formula::value::error::EvalError;
use crate::formula::value::label::with_plain_spaces;
use crate::formula::value::literal::{DiceNotation, number_length, starts_number};

const KEYWORDS: [&str; 10] = ["def", "let", "if", "then", "else", "not", "and", "or", "true", "false"];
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
    let text = excerpt.text();
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest);
        tokens.push(Token { kind, bytes: start..start + length, span: excerpt.span(start..start + length) });
        rest = rest[length..].trim_start();
    }
    tokens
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
    } else if "+-*/%<>&|!?:;,.=()[]{}".contains(first) {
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
