//! Lua divides with `//` and starts a comment with `--`. Here both would parse, and give another number.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::lexer::{self, Token, TokenKind};
use super::parser::{self, Parsed};
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::value::error::EvalError;

/// One formula or one line of a directive, without its comments.
struct Uncommented<'a> {
    text: &'a Excerpt,
    tokens: &'a [Token],
    /// Each word, and whether it only stands where a parameter or a `let` is declared, so that nothing reads it.
    words: OnceCell<FxHashMap<&'a str, bool>>,
}

pub(super) fn refuse_those_of_lua(text: &Excerpt, tokens: &[Token]) -> Parsed<()> {
    let code = Uncommented { text, tokens, words: OnceCell::new() };
    (0..tokens.len()).find_map(|at| code.dashes(at).or_else(|| code.division(at))).map_or(Ok(()), Err)
}

fn is_decimal(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit()) && !word.starts_with('0')
}

impl<'a> Uncommented<'a> {
    fn word(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| &self.text.text()[token.bytes.clone()])
    }

    fn ends_operand(&self, at: usize) -> bool {
        let kind = self.tokens.get(at).map(|token| token.kind);
        matches!(kind, Some(TokenKind::Name | TokenKind::Number | TokenKind::Dice))
            || matches!(self.word(at), ")" | "]")
    }

    /// `x -- bonus` would add the bonus. `5 --3` and `--x` are left to the parser.
    fn dashes(&self, at: usize) -> Option<Diagnostic> {
        let (before, rest) = self.text.text().split_at(self.tokens[at].bytes.start);
        let next = rest.strip_prefix("--")?.chars().next().unwrap_or(' ');
        let is_comment = matches!(next, ' ' | '\t' | '\r' | '\n' | '-' | '[')
            || next.is_alphabetic() && self.ends_operand(at.wrapping_sub(1));
        (is_comment && before.chars().next_back().is_none_or(char::is_whitespace)).then(|| {
            EvalError::trap("`--` is two minus signs here, and no comment")
                .help("a comment starts with `//`; to subtract a negative, write `a - -b`")
                .at(self.text.span(before.len()..before.len() + 2))
        })
    }

    /// For a comment that stands after an operand as an operator would, and reads as the rest of the calculation.
    fn division(&self, at: usize) -> Option<Diagnostic> {
        let rest = &self.text.text()[self.tokens[at].bytes.end..];
        let comment = rest.strip_prefix(" //").or_else(|| rest.strip_prefix("//")).filter(|_| self.ends_operand(at))?;
        let start = self.text.len() - comment.len();
        let comment = ["\n", "//", "--"].iter().fold(comment, |text, end| text.split(end).next().unwrap_or_default());
        let divisor = self.text.slice(start..start + comment.trim_end().trim_end_matches([';', ',']).len());
        (parser::expression(&divisor).is_ok() && self.is_divided_by(at, &lexer::words(&divisor))).then(|| {
            EvalError::trap("`//` starts a comment, so nothing is divided here")
                .help("to divide and round down, write `floor(ratio(a, b))`; for a comment, put two spaces before `//`")
                .at(self.text.span(start - 2..start + divisor.len()))
        })
    }

    /// Comments often restate their line, as in `level >> 1 // level / 2` or `24 * 60 // 1440`, and those must pass.
    fn is_divided_by(&self, at: usize, comment: &[(&str, Token)]) -> bool {
        let word = |at: usize| comment.get(at).map_or("", |(word, _)| *word);
        let is_prose = |(word, token): &(&str, Token)| {
            let is_number = token.kind == TokenKind::Number && !word.ends_with('%');
            !is_number && !matches!(token.kind, TokenKind::Name | TokenKind::Symbol)
        };
        let is_name = |&at: &usize| comment[at].1.kind == TokenKind::Name && word(at.wrapping_sub(1)) != ".";
        let names = Vec::from_iter((0..comment.len()).filter(is_name));
        let is_known = |&at: &usize| word(at + 1) == "(" || self.words().contains_key(word(at));
        if comment.iter().any(is_prose) || !names.iter().all(is_known) {
            false
        } else if names.iter().any(|&at| self.words().get(word(at)) == Some(&true)) {
            // Nothing else reads it.
            true
        } else {
            let is_figure = comment.get(1).is_some_and(|next| next.1.bytes.start == comment[0].1.bytes.end);
            let is_spaced = comment[0].1.bytes.start > 0;
            let is_number = is_decimal(word(0)) && !(is_figure && is_spaced);
            let is_lone_number = is_decimal(self.word(at)) && matches!(self.word(at.wrapping_sub(1)), "" | "=");
            is_number && (self.line_has_name(at) || is_lone_number && comment.len() == 1)
        }
    }

    /// Whether a name or a die stands before the comment, in its line and after any `=`.
    fn line_has_name(&self, at: usize) -> bool {
        let line = self.text.text()[..self.tokens[at].bytes.start].rfind('\n').unwrap_or(0);
        let mut own = (0..=at).rev().take_while(|&at| self.tokens[at].bytes.start >= line && self.word(at) != "=");
        self.word(at) == ")" || own.any(|at| matches!(self.tokens[at].kind, TokenKind::Name | TokenKind::Dice))
    }

    fn words(&self) -> &FxHashMap<&'a str, bool> {
        self.words.get_or_init(|| {
            let (mut words, mut depth, mut is_header) = (FxHashMap::default(), 0, self.word(0) == "def");
            for at in 0..self.tokens.len() {
                let (word, before) = (self.word(at), self.word(at.wrapping_sub(1)));
                depth += i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"));
                is_header &= depth > 0 || word != "=";
                let is_declared = before == "let" || is_header && depth == 1 && matches!(before, "(" | ",");
                *words.entry(word).or_insert(true) &= is_declared;
            }
            words
        })
    }
}
