//! The playground: formulas of the reader's own, if any, and then an expression.

use std::sync::Arc;

use serde::Deserialize;

use super::answer::{Answer, Message, Reply};
use super::bundle::{Bundle, evaluator};
use crate::diagnostic::{Diagnostic, Excerpt, FileId};
use crate::directive::{Line, Scope, answer, nearest_in};
use crate::formula::syntax::words;
use crate::formula::{Evaluator, FormulaFile, Program, TokenKind, Value};
use crate::words::Words;

const TYPED: FileId = FileId(0);
/// The reader's formulas are a game of their own, so that their names come before the wiki's.
const OWN_GAME: &str = "playground_";
/// Each try at where the formulas end reads them all.
const MOST_TRIES: usize = 100;

#[derive(Deserialize)]
pub(super) struct Typed {
    text: String,
    /// A place among its versions for each of the bundle's games.
    versions: Vec<usize>,
    /// The game whose formulas the reader's replace. The reply then has the wiki's own answer as its second.
    changes: Option<String>,
}

pub(super) fn reply(bundle: &Bundle, wiki: &Program, typed: &Typed, language: &Arc<Words>) -> Option<Reply> {
    let (formulas, expression) = split(&Excerpt::new(TYPED, 0, &typed.text));
    let game = typed.changes.as_deref().unwrap_or(if formulas.is_some() { OWN_GAME } else { "" });
    let ask = |program: &Program, mut diagnostics: Vec<Diagnostic>| {
        let scope = Scope { program, game, variables: &[], thousands: bundle.thousands };
        let is_resolved = !diagnostics.iter().any(Diagnostic::is_error);
        let result = (is_resolved && !words(&expression).is_empty())
            .then(|| answer(&expression, scope, &mut evaluator(program, &typed.versions, language), &mut diagnostics))
            .flatten();
        // A change may also break the formulas that call it, but the reader's own text comes first.
        match (diagnostics.iter().filter(|it| it.is_error()).min_by_key(|it| it.span.file != TYPED), result) {
            (Some(error), _) => {
                let unresolved = !is_resolved || Line::new(&expression, scope, &mut Vec::new()).is_none();
                Answer::failed(Message { unresolved, ..message(error, &typed.text) })
            }
            (None, Some(result)) => Answer::for_author(&result, language),
            (None, None) => Answer::failed(Message::new(language.get("playground.needs_expression"))),
        }
    };
    let mut diagnostics = Vec::new();
    let with_own = match formulas {
        Some(text) => Some(bundle.program(Some((game, text)), &mut diagnostics)?),
        None => None,
    };
    let mut answers = vec![ask(with_own.as_ref().unwrap_or(wiki), diagnostics)];
    answers.extend(typed.changes.is_some().then(|| ask(wiki, Vec::new())));
    Some(Reply { answers, ..Reply::default() })
}

/// A call with a value for each parameter that lacks a default. One without a domain is left for the reader to fill in.
pub(super) fn example(wiki: &Program, game: &str, name: &str) -> Option<Reply> {
    let definition = wiki.definitions().find(|it| it.game == game && it.name == name)?;
    let (mut evaluator, mut arguments) = (Evaluator::new(wiki), Vec::new());
    for (place, parameter) in definition.parameters.iter().enumerate().filter(|(_, it)| it.default.is_none()) {
        let domain = evaluator.parameter_domain(definition.id, place).ok().flatten();
        let value = domain.map_or_else(|| "…".to_owned(), |domain| nearest_in(&domain, &Value::Int(1)).source());
        arguments.push(format!("{} = {value}", parameter.name));
    }
    let example = if definition.is_constant { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) };
    Some(Reply { example, ..Reply::default() })
}

/// The expression starts at the first line, or after the first `;`, at which the last formula is whole.
fn split(text: &Excerpt) -> (Option<Excerpt>, Excerpt) {
    let (words, source) = (words(text), text.text());
    let Some(last) = words.iter().rposition(|(word, token)| *word == "def" && token.kind == TokenKind::Keyword) else {
        return (None, text.clone());
    };
    let column = |at: usize| at - source[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let indent = column(words[last].1.bytes.start);
    let cuts = words[last..].windows(2).filter_map(|pair| {
        let ((before, ended), (word, token)) = (&pair[0], &pair[1]);
        let goes_on = match token.kind == TokenKind::Symbol {
            true => !["-", "!", "(", "[", "{", "="].contains(word),
            false => ["then", "else", "and", "or", "in"].contains(word),
        };
        let starts_line =
            source[ended.bytes.end..token.bytes.start].contains('\n') && column(token.bytes.start) <= indent;
        let end = if *before == ";" { ended.bytes.start } else { token.bytes.start };
        ((starts_line || *before == ";") && !goes_on).then_some((end, token.bytes.start, starts_line && *before != ";"))
    });
    let cuts: Vec<_> = cuts.take(MOST_TRIES).collect();
    let is_whole = |end: usize| {
        let errors = &mut Vec::new();
        FormulaFile::parse(OWN_GAME, vec![text.slice(words[last].1.bytes.start..end)], errors);
        !errors.iter().any(Diagnostic::is_error)
    };
    // Where it is never whole, it has a mistake, which shows best without the last line.
    let cut = cuts
        .iter()
        .find(|cut| is_whole(cut.0))
        .or_else(|| cuts.iter().rfind(|cut| cut.2).filter(|_| !is_whole(source.len())));
    let (end, start, _) = cut.copied().unwrap_or((source.len(), source.len(), false));
    (Some(text.slice(0..end)), text.slice(start..source.len()))
}

/// The notes are the calls that led to an error. Only the innermost helps, and at a limit none does.
fn message(diagnostic: &Diagnostic, typed: &str) -> Message {
    let (start, end) = (diagnostic.span.start as usize, diagnostic.span.end as usize);
    let place = || {
        let (before, after) = (typed.get(..start)?.rsplit('\n').next()?, typed.get(end..)?.split('\n').next()?);
        (diagnostic.span.file == TYPED).then_some([before, typed.get(start..end)?, after].map(str::to_owned))
    };
    let details = diagnostic.notes.first().filter(|_| !diagnostic.cause.is_limit()).into_iter().chain(&diagnostic.help);
    Message { details: details.cloned().collect(), place: place(), ..Message::new(&diagnostic.message) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expression_is_what_follows_the_last_whole_formula() {
        for (text, expression) in [
            ("let x = d6;\nx * x", "let x = d6;\nx * x"),
            ("def f(x) = x\n-f(3)", "-f(3)"),
            ("def f(x) = x\n  - 1\nf(3)", "f(3)"),
            ("def f(x) = x\n+ 1\nf(3)", "f(3)"),
            ("def g() = 1\ndef f(x) =\nif x then 1\nelse 2\n\nlet y = d6;\nf(y)", "let y = d6;\nf(y)"),
            ("def f(x) = let y = x; y * y; f(3) as mean", "f(3) as mean"),
            ("def f(x) =\nx + 1", ""),
            ("def f(x = x +\nf(3)", "f(3)"),
        ] {
            assert_eq!(split(&Excerpt::new(TYPED, 0, text)).1.text(), expression);
        }
    }
}
