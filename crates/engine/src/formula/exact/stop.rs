//! Why an evaluation stops before it has a result.

use crate::diagnostic::Diagnostic;
pub(super) use crate::formula::value::error::At;

pub(super) type Stop = Diagnostic;

pub(super) trait MapFailure {
    /// Changes an error, and passes any other stop on.
    fn map_failure(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self;
}

impl<T> MapFailure for Result<T, Stop> {
    #[inline]
    fn map_failure(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        self.map_err(change)
    }
}
