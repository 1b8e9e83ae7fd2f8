//! What went wrong in an operation on values. The evaluator adds the place.

use super::Value;
use crate::diagnostic::{Cause, Diagnostic, Span, abridge};
use crate::distribution::Limit;

#[derive(Clone, Debug)]
pub(super) struct EvalError(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    message: String,
    help: Option<String>,
    cause: Cause,
    related: Option<(Span, &'static str)>,
}

impl EvalError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), help: None, cause: Cause::Other, related: None }))
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub(super) fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help;
        self
    }

    pub(super) fn with_cause(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    pub(super) fn related(mut self, span: Span, label: &'static str) -> Self {
        self.0.related = Some((span, label));
        self
    }

    pub(super) fn at(self, span: Span) -> Diagnostic {
        let Details { message, help, cause, related } = *self.0;
        let diagnostic = Diagnostic::error(span, message).maybe_help(help).with_cause(cause);
        related.into_iter().fold(diagnostic, |diagnostic, (span, label)| diagnostic.related(span, label))
    }
}

impl From<Limit> for EvalError {
    fn from(limit: Limit) -> Self {
        let (cause, help) = match limit {
            Limit::Work => (
                Cause::WorkLimit,
                "a page's formulas share this limit; use fewer or smaller draws, or a `step` in a range",
            ),
            Limit::Outcomes | Limit::NumberSize | Limit::Memory => {
                (Cause::SizeLimit, "use fewer or smaller draws and numbers")
            }
        };
        Self::new(limit.to_string()).help(help).with_cause(cause)
    }
}

pub(super) trait At<T> {
    fn at(self, span: Span) -> Result<T, Diagnostic>;
}

impl<T, E: Into<EvalError>> At<T> for Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Result<T, Diagnostic> {
        self.map_err(|error| error.into().at(span))
    }
}

/// A value as a message shows it.
pub(super) fn quote(value: &Value) -> String {
    abridge(&match value {
        Value::Ratio(_) => value.to_string(),
        _ => value.source(),
    })
}
