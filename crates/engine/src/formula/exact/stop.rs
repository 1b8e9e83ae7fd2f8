//! Why an evaluation stops before it has a result.

use super::approx;
use super::walk::calls::{self, Postponed};
use super::walk::named::Cut;
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::value::error::EvalError;

/// Only the first is an error. Each of the others unwinds to the code that tries again.
pub(crate) enum Stop {
    Failed(Diagnostic),
    /// A comparison needs a smaller piece of the outcomes of the name that has this place: see `named`.
    Cut(usize, Box<Cut>),
    /// A call does not fit on the native stack, and is to be made first: see `calls`.
    Postponed(Box<Postponed>),
    /// A chance is near enough to the truth, but its logarithm or its inverse would not be: see `approx`.
    TinyChance(Span),
}

impl Stop {
    /// For where nothing is left to try again.
    pub(crate) fn into_error(self) -> Diagnostic {
        match self {
            Self::Failed(error) => error,
            Self::Cut(..) => unreachable!("a name takes the cuts that its scope asks for"),
            Self::Postponed(call) => calls::too_deep(call.span),
            Self::TinyChance(span) => approx::too_few_bits().at(span),
        }
    }
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

pub(crate) trait At<T> {
    /// Gives an error its place.
    fn at(self, span: Span) -> Result<T, Stop>;
}

impl<T, E: Into<EvalError>> At<T> for Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Result<T, Stop> {
        self.map_err(|error| Stop::Failed(error.into().at(span)))
    }
}

pub(crate) trait MapFailure {
    /// Changes an error, and passes any other stop on.
    fn map_failure(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self;
}

impl<T> MapFailure for Result<T, Stop> {
    #[inline]
    fn map_failure(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        self.map_err(|stop| if let Stop::Failed(error) = stop { Stop::Failed(change(error)) } else { stop })
    }
}
