//! Text with `{expression}` in it. `{{` and `}}` stand for one brace.

use super::line::LineSpec;
use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::syntax::closing_brace;

pub enum Piece<L> {
    Text(String),
    Hole(L),
}

pub fn template(excerpt: &Excerpt) -> Result<Vec<Piece<LineSpec>>, Diagnostic> {
    let text = excerpt.text();
    let (mut pieces, mut plain, mut at) = (Vec::new(), String::new(), 0);
    while let Some(letter) = text[at..].chars().next() {
        let is_doubled = text[at..].starts_with("{{") || text[at..].starts_with("}}");
        if letter != '{' || is_doubled {
            plain.push(letter);
            at += letter.len_utf8() + usize::from(is_doubled);
            continue;
        }
        let error = |bytes, message| Diagnostic::error(excerpt.span(bytes), message).help("write `{{` to show a brace");
        let end = at + closing_brace(&text[at..]).ok_or_else(|| error(at..at + 1, "this `{` is never closed"))?;
        if text[at + 1..end].trim().is_empty() {
            return Err(error(at..end + 1, "expected an expression between the braces"));
        }
        pieces.extend((!plain.is_empty()).then(|| Piece::Text(std::mem::take(&mut plain))));
        pieces.push(Piece::Hole(LineSpec::parse(&excerpt.slice(at + 1..end))?));
        at = end + 1;
    }
    pieces.extend((!plain.is_empty()).then_some(Piece::Text(plain)));
    Ok(pieces)
}
