//! What went wrong in an operation on values. The evaluator adds the place.

use super::Value;
use crate::diagnostic::{Cause, Diagnostic, Span, Suggestion, abridge, did_you_mean};
use crate::distribution::Limit;

#[derive(Clone, Debug)]
pub struct EvalError(Box<EvalErrorDetails>);

#[derive(Clone, Debug)]
struct EvalErrorDetails {
    message: String,
    note: Option<String>,
    help: Option<String>,
    suggestion: Option<Suggestion>,
    cause: Cause,
    related: Option<(Span, &'static str)>,
}

impl EvalError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(EvalErrorDetails {
            message: message.into(),
            note: None,
            help: None,
            suggestion: None,
            cause: Cause::Other,
            related: None,
        }))
    }

    /// For what C computes one way, and its writer almost surely meant another.
    pub fn trap(message: impl Into<String>) -> Self {
        Self::new(message).with_cause(Cause::Trap)
    }

    pub fn note(mut self, note: String) -> Self {
        self.0.note = Some(note);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    /// Where there is a suggestion, it takes the place of the help.
    pub fn suggest(mut self, suggestion: Option<Suggestion>) -> Self {
        self.0.suggestion = suggestion;
        self
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn with_cause(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    pub fn related(mut self, span: Span, label: &'static str) -> Self {
        self.0.related = Some((span, label));
        self
    }

    /// Points at the cell that a label was read from, if there is one.
    pub fn in_cell(self, value: &Value) -> Self {
        let cell = if let Value::Label(label) = value { label.cell } else { None };
        cell.into_iter().fold(self, |error, cell| error.related(cell, "this cell"))
    }

    pub fn at(self, span: Span) -> Diagnostic {
        let EvalErrorDetails { message, note, help, suggestion, cause, related } = *self.0;
        let diagnostic = Diagnostic::error(span, message).maybe_help(help).suggest(suggestion).with_cause(cause);
        let diagnostic = note.into_iter().fold(diagnostic, Diagnostic::note);
        related.into_iter().fold(diagnostic, |diagnostic, (span, label)| diagnostic.related(span, label))
    }
}

impl From<Limit> for EvalError {
    fn from(limit: Limit) -> Self {
        let (cause, help) = match limit {
            Limit::Work => (
                Cause::WorkLimit,
                "a page's formulas share this limit; use fewer or smaller draws, a `step` in a range, \
                 or `approx(…)` around a long run of draws",
            ),
            Limit::NumberSize | Limit::Memory => {
                (Cause::SizeLimit, "use fewer or smaller draws and numbers, or `approx(…)` around a long run of draws")
            }
            Limit::Outcomes => (Cause::SizeLimit, "use fewer or smaller draws and numbers"),
        };
        Self::new(limit.to_string()).help(help).with_cause(cause)
    }
}

pub trait At<T> {
    fn at(self, span: Span) -> Result<T, Diagnostic>;
}

impl<T, E: Into<EvalError>> At<T> for Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Result<T, Diagnostic> {
        self.map_err(|error| error.into().at(span))
    }
}

/// A value as a message shows it.
pub fn quote(value: &Value) -> String {
    /// A message shows no more than this anyway.
    const MOST_SPELLED: u64 = 1000;
    let is_huge = value.contents().is_some_and(|contents| contents.size() > MOST_SPELLED);
    abridge(&if is_huge || matches!(value, Value::Ratio(_)) { value.to_string() } else { value.source() })
}

pub fn nearest_label<'v>(typed: &Value, choices: impl Iterator<Item = &'v Value>) -> Option<Suggestion> {
    Suggestion::nearest(&typed.to_string(), choices.filter_map(Value::as_label))
}

pub fn unknown_version<'v>(version: &Value, listed: impl Iterator<Item = &'v str> + Clone) -> EvalError {
    let all: Vec<_> = listed.clone().take(20).map(|listed| format!("\"{listed}\"")).collect();
    let help = match version.as_label() {
        _ if all.is_empty() => "list a game's versions in sourcedive.toml, under `[games.NAME]`".to_owned(),
        Some(label) if all.len() == 20 => did_you_mean(label, listed).unwrap_or_default(),
        Some(_) => format!("the versions are {}", all.join(", ")),
        None => format!("a version is a label, such as {}", all[0]),
    };
    EvalError::new(format!("{} is not a listed version", quote(version))).help(help).in_cell(version)
}
