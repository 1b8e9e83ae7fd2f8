//! Results and failures, as text that is ready to show.

use serde::Serialize;

use super::ASKED;
use super::spread::Spread;
use crate::diagnostic::Diagnostic;
use crate::directive::{Line, format_number};
use crate::formula::{Evaluator, Odds, Value};

/// A longer exact value is left out beside a calculator's result, where it would be clutter.
const LONGEST_EXACT_FOR_PLAYERS: usize = 16;
const LONGEST_EXACT_FOR_AUTHORS: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Audience {
    /// Uses a calculator, and never sees its expressions.
    Player,
    /// Wrote the expression, in the playground.
    Author,
}

#[derive(Serialize)]
pub(crate) struct Reply {
    pub(crate) answers: Vec<Answer>,
    /// Why there are no answers.
    error: Option<Failure>,
}

impl Reply {
    pub(super) fn of(answers: Result<Vec<Answer>, Failure>) -> Self {
        match answers {
            Ok(answers) => Self { answers, error: None },
            Err(failure) => Self { answers: Vec::new(), error: Some(failure) },
        }
    }

    /// The first thing that went wrong.
    pub(crate) fn failure(&self) -> Option<&str> {
        let mut failures = self.error.iter().chain(self.answers.iter().flat_map(|answer| &answer.error));
        failures.next().map(|failure| failure.message.as_str())
    }
}

#[derive(Default, Serialize)]
pub(crate) struct Answer {
    /// As an inline directive shows it.
    text: String,
    /// The unrounded value, where that says more than `text`.
    exact: String,
    spread: Option<Spread>,
    error: Option<Failure>,
}

impl Answer {
    pub(super) fn of(
        line: &Line,
        values: &[Value],
        evaluator: &mut Evaluator,
        to: Audience,
    ) -> Result<Self, Diagnostic> {
        let odds = evaluator.eval(&line.expression, values)?;
        let span = line.expression.text.whole();
        let formatted = match line.show(&odds, evaluator) {
            Ok(formatted) => formatted,
            Err(diagnostic) => {
                // There may be too many labels for a line of text, but not for bars.
                let is_bare = line.source == line.expression.text.text();
                let spread = Spread::of(&odds, span, evaluator)?.filter(|_| is_bare).ok_or(diagnostic)?;
                return Ok(Self { spread: Some(spread), ..Self::default() });
            }
        };
        let is_label = matches!(formatted.value, Value::Label(_));
        let is_random =
            !matches!(odds, Odds::Constant(_)) && (to == Audience::Author || formatted.range.is_some() || is_label);
        let spread = if is_random { Spread::of(&odds, span, evaluator)? } else { None };

        let exact = formatted.value.to_string().replace('-', "−");
        let (longest, is_plain) = match to {
            Audience::Player => {
                (LONGEST_EXACT_FOR_PLAYERS, !matches!(formatted.value, Value::Ratio(_) | Value::Chance(_)))
            }
            Audience::Author => (LONGEST_EXACT_FOR_AUTHORS, false),
        };
        let exact = match formatted.range {
            _ if is_label || exact.len() > longest => String::new(),
            Some(_) if to == Audience::Author => format!("mean {exact}"),
            None if !is_plain
                && exact != formatted.text
                && (exact.contains('/') || format_number(&formatted.value) != formatted.text) =>
            {
                format!("exactly {exact}")
            }
            _ => String::new(),
        };
        Ok(Self { text: formatted.text, exact, spread, error: None })
    }

    pub(super) fn failed(failure: Failure) -> Self {
        Self { error: Some(failure), ..Self::default() }
    }
}

#[derive(Serialize)]
pub(super) struct Failure {
    message: String,
    details: Vec<String>,
    /// The expression up to the fault, and the fault.
    place: Option<(String, String)>,
}

impl Failure {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), details: Vec::new(), place: None }
    }

    pub(super) fn outdated() -> Self {
        Self::new("this page and its engine do not match; reload the page")
    }

    pub(super) fn of(diagnostic: &Diagnostic, asked: &str, to: Audience) -> Self {
        let is_author = to == Audience::Author;
        let (start, end) = (diagnostic.span.start as usize, diagnostic.span.end as usize);
        let place =
            asked.get(..start).zip(asked.get(start..end)).filter(|_| is_author && diagnostic.span.file == ASKED);
        Self {
            message: diagnostic.message.clone(),
            details: diagnostic.notes.iter().chain(diagnostic.help.iter().filter(|_| is_author)).cloned().collect(),
            place: place.map(|(before, at)| (before.to_owned(), at.to_owned())),
        }
    }
}
