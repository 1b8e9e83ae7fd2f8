//! Splits a formula into tokens, and reads literals.

use std::ops::Range;

use dashu_ratio::RBig;

use super::error::EvalError;
use super::value::parse_decimal;
use super::{Value, arithmetic, functions};
use crate::diagnostic::{Excerpt, Span, abridge};

const KEYWORDS: [&str; 10] = ["def", "let", "if", "then", "else", "not", "and", "or", "true", "false"];
const PAIRS: [&str; 10] = ["<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "=>", ".."];
const LONGEST_NUMBER: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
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
pub(crate) struct Token {
    pub(crate) kind: TokenKind,
    /// In the excerpt's text.
    pub(crate) bytes: Range<usize>,
    pub(crate) span: Span,
}

impl Token {
    pub(crate) fn is_comment(&self) -> bool {
        matches!(self.kind, TokenKind::Comment | TokenKind::Doc)
    }
}

pub(crate) fn tokens(excerpt: &Excerpt) -> Vec<Token> {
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
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
        let word = run(text, is_name_part);
        if dice(&text[..word]).is_some() { (TokenKind::Dice, word) } else { (TokenKind::Number, number_length(text)) }
    } else if is_name_part(first) {
        let word = &text[..run(text, is_name_part)];
        match dice(word) {
            Some(_) => (TokenKind::Dice, word.len()),
            None if KEYWORDS.contains(&word) => (TokenKind::Keyword, word.len()),
            None => (TokenKind::Name, word.len()),
        }
    } else if PAIRS.iter().any(|pair| text.starts_with(pair)) {
        (TokenKind::Symbol, 2)
    } else if "+-*/%<>&|!?:;,.=()[]".contains(first) {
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

/// Takes any letters that touch the digits too, so that `3x` is one bad number.
fn number_length(text: &str) -> usize {
    let digits = |from: usize| from + run(&text[from..], |c| c.is_ascii_digit());
    let mut end = digits(0);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = digits(end + 1);
    }
    if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = text.as_bytes()[end..] {
        end += 2;
    }
    end += run(&text[end..], is_name_part);
    end + usize::from(text[end..].starts_with('%'))
}

/// The digits before and after the `d` of `3d6`.
pub(super) fn dice(word: &str) -> Option<(&str, &str)> {
    let (count, sides) = word.split_once('d')?;
    let all_digits = count.bytes().chain(sides.bytes()).all(|byte| byte.is_ascii_digit());
    (all_digits && !sides.is_empty()).then_some((if count.is_empty() { "1" } else { count }, sides))
}

pub(super) fn number(text: &str) -> Result<Value, EvalError> {
    let malformed = || EvalError::new(format!("`{}` is not a number", abridge(text)));
    let too_large = || EvalError::new("this number is too large for an int of 64 bits");
    if text.len() > LONGEST_NUMBER {
        Err(EvalError::new(format!("this number passes the limit of {LONGEST_NUMBER} digits")))
    } else if let Some(hex) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        i64::from_str_radix(hex, 16).map(Value::Int).map_err(|_| malformed())
    } else if text.contains('_') {
        Err(malformed().help("write it without separators"))
    } else if let Some(percent) = text.strip_suffix('%') {
        Ok(Value::chance(parse_decimal(percent).ok_or_else(malformed)? / RBig::from(100)))
    } else if let Some(float) = text.strip_suffix(['f', 'F']) {
        arithmetic::float(parse_decimal(float).ok_or_else(malformed)?.to_f32().value())
    } else if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        arithmetic::double(parse_decimal(text).ok_or_else(malformed)?.to_f64().value())
    } else if text.len() > 1 && text.starts_with('0') {
        Err(EvalError::new(format!("`{text}` starts with 0, which C reads as octal"))
            .help("write it in decimal, or as `0x…`"))
    } else {
        text.parse().map(Value::Int).map_err(|_| too_large())
    }
}

/// The text of a label token, without its quotes and escapes.
pub(super) fn label(token: &str) -> Result<Value, EvalError> {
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
    Ok(Value::label(&text))
}

pub(super) fn literal(text: &str) -> Option<Value> {
    if let Ok(truth) = text.parse() {
        return Some(Value::Bool(truth));
    }
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_number = !unsigned.is_empty() && first_token(unsigned) == (TokenKind::Number, unsigned.len());
    let value = number(is_number.then_some(unsigned)?).ok()?;
    if text.starts_with('-') { functions::negate(&value).ok() } else { Some(value) }
}
