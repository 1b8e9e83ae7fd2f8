//! An expression with its label and its `as` suffix.

use super::Context;
use super::entries::Entry;
use super::formatted::Formatted;
use super::number::Format;
use crate::diagnostic::{Diagnostic, Excerpt, abridge, did_you_mean};
use crate::formula::{Evaluator, Expression, Odds, Token, TokenKind, Value, tokens};

const SUFFIXES: [&str; 7] = ["percent", "decimal", "odds", "fraction", "range", "mean", "signed"];
const MOST_PLACES: usize = 30;

pub(crate) struct Line {
    /// The author's label, or else the expression.
    pub(crate) label: String,
    /// The expression as written, with its suffix.
    pub(crate) source: String,
    pub(crate) expression: Expression,
    pub(super) format: Format,
}

/// A line that has one result.
pub(crate) struct LineResult {
    pub(crate) line: Line,
    pub(crate) formatted: Formatted,
}

impl Line {
    pub(crate) fn compile(context: &mut Context, text: &Excerpt, variables: &[&str]) -> Option<Self> {
        let (body, format) = split_suffix(text);
        let format = context.report(format);
        let expression = context.program.compile(context.game, &body, variables, context.diagnostics)?;
        let label = body.text().split_whitespace().collect::<Vec<_>>().join(" ");
        Some(Self { label, source: text.text().trim().to_owned(), expression, format: format? })
    }

    pub(super) fn of_entry(context: &mut Context, entry: &Entry, variables: &[&str]) -> Option<Self> {
        let line = Self::compile(context, &entry.value, variables)?;
        Some(Self { label: entry.label.clone().unwrap_or(line.label), ..line })
    }

    /// `odds` is what the line's expression gave.
    pub(crate) fn show(&self, odds: &Odds, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        Formatted::of(odds, self.format, self.expression.text.whole(), evaluator)
    }

    pub(super) fn read(self, context: &mut Context, variables: &[&str], values: &[Value]) -> Option<LineResult> {
        let odds = context.evaluator.eval(&self.expression, values);
        let formatted = odds.and_then(|odds| self.show(&odds, context.evaluator));
        let formatted =
            context.report(formatted.map_err(|diagnostic| blame(diagnostic, &self.expression, variables, values)))?;
        Some(LineResult { line: self, formatted })
    }
}

impl LineResult {
    pub(super) fn inline(context: &mut Context, text: &Excerpt) -> Option<Self> {
        let start = if text.text().starts_with("= ") { 2 } else { 0 };
        Line::compile(context, &text.slice(start..text.text().len()), &[])?.read(context, &[], &[])
    }
}

/// Adds the directive and its inputs to an error, which may lie in a formula on another page.
pub(super) fn blame(
    mut diagnostic: Diagnostic,
    expression: &Expression,
    variables: &[&str],
    values: &[Value],
) -> Diagnostic {
    let inputs: Vec<String> =
        variables.iter().zip(values).map(|(name, value)| format!("{name} = {}", abridge(&value.source()))).collect();
    if !inputs.is_empty() {
        diagnostic = diagnostic.note(format!("with {}", inputs.join(", ")));
    }
    let (whole, at) = (expression.text.whole(), diagnostic.span);
    if at.file == whole.file && whole.start <= at.start && at.end <= whole.end {
        diagnostic
    } else {
        diagnostic.related(whole, "needed here")
    }
}

/// An expression's tokens without its comments, each with its text.
pub(crate) fn words(text: &Excerpt) -> Vec<(&str, Token)> {
    let code = tokens(text).into_iter().filter(|token| !token.is_comment());
    code.map(|token| (&text.text()[token.bytes.clone()], token)).filter(|(word, _)| !word.is_empty()).collect()
}

fn split_suffix(text: &Excerpt) -> (Excerpt, Result<Format, Diagnostic>) {
    let words = if text.text().contains("as") { words(text) } else { Vec::new() };
    // A variable may be called `as`, but then no name follows it.
    let Some(at) = words.windows(2).position(|pair| pair[0].0 == "as" && matches!(pair[1].1.kind, TokenKind::Name))
    else {
        return (text.trimmed(), Ok(Format::Auto));
    };
    (text.slice(0..words[at].1.bytes.start).trimmed(), suffix(&words[at + 1..]))
}

fn suffix(words: &[(&str, Token)]) -> Result<Format, Diagnostic> {
    let span = words[0].1.span.to(words[words.len() - 1].1.span);
    let places = |digits: &str| {
        let places = digits.parse().ok().filter(|&places| places <= MOST_PLACES);
        places.ok_or_else(|| {
            Diagnostic::error(span, format!("decimal places are a whole number from 0 to {MOST_PLACES}"))
        })
    };
    Ok(match words.iter().map(|word| word.0).collect::<Vec<_>>()[..] {
        ["percent"] => Format::Percent(None),
        ["percent", "(", digits, ")"] => Format::Percent(Some(places(digits)?)),
        ["decimal"] => Format::Decimal(None),
        ["decimal", "(", digits, ")"] => Format::Decimal(Some(places(digits)?)),
        ["odds"] => Format::Odds,
        ["fraction"] => Format::Fraction,
        ["range"] => Format::Range,
        ["mean"] => Format::Mean,
        ["signed"] => Format::Signed,
        _ if SUFFIXES.contains(&words[0].0) => {
            return Err(Diagnostic::error(span, "one suffix ends the line, and covers the whole expression")
                .help("only `percent` and `decimal` take decimal places, as in `mean(3d6) as decimal(2)`"));
        }
        _ => {
            let name = words[0].0;
            return Err(Diagnostic::error(words[0].1.span, format!("unknown suffix `{}`", abridge(name)))
                .help(format!("the suffixes are {}", SUFFIXES.join(", ")))
                .maybe_help(did_you_mean(name, SUFFIXES)));
        }
    })
}
