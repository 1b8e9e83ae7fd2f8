//! What went wrong in an operation on values. The evaluator adds the place.

use super::Value;
use crate::diagnostic::{Problem, Span, abridge};
use crate::distribution::Limit;

#[derive(Clone, Debug)]
pub(super) struct Flaw(Box<(String, Option<String>)>);

impl Flaw {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Box::new((message.into(), None)))
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub(super) fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.1 = help;
        self
    }

    pub(super) fn at(self, span: Span) -> Problem {
        let (message, help) = *self.0;
        Problem::error(span, message).maybe_help(help)
    }
}

impl From<Limit> for Flaw {
    fn from(limit: Limit) -> Self {
        let help = match limit {
            Limit::Work => "a page's formulas share this limit; use fewer or smaller draws, or a `step` in a range",
            _ => "use fewer or smaller draws and numbers",
        };
        Self::new(limit.to_string()).help(help)
    }
}

pub(super) trait At<T> {
    fn at(self, span: Span) -> Result<T, Problem>;
}

impl<T, E: Into<Flaw>> At<T> for Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Result<T, Problem> {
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
