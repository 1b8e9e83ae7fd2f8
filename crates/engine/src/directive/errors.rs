//! Several errors at once, so that one run shows an author every line that is wrong.

use crate::diagnostic::Diagnostic;

/// Empty when the only fault lies in a definition, where it is already reported.
#[derive(Debug, Default)]
pub(super) struct Errors(Vec<Diagnostic>);

pub(super) type Checked<T> = Result<T, Errors>;

impl From<Diagnostic> for Errors {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Errors {
    /// A `let` stands before several expressions, and its mistake is told once.
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        for diagnostic in diagnostics {
            if !self.0.iter().any(|known| known.span == diagnostic.span && known.message == diagnostic.message) {
                self.0.push(diagnostic);
            }
        }
    }
}

impl FromIterator<Diagnostic> for Errors {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        let mut errors = Self::default();
        errors.extend(diagnostics);
        errors
    }
}

impl IntoIterator for Errors {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

/// Like collecting into a `Result`, but goes on after a failure.
pub(super) fn all<T, E: Into<Errors>>(results: impl IntoIterator<Item = Result<T, E>>) -> Checked<Vec<T>> {
    let (mut values, mut errors) = (Vec::new(), None::<Errors>);
    for result in results {
        match result {
            Ok(value) => values.push(value),
            Err(found) => errors.get_or_insert_default().extend(found.into()),
        }
    }
    errors.map_or(Ok(values), Err)
}

/// Both values, or the errors of both.
pub(super) fn both<A, B>(a: Result<A, impl Into<Errors>>, b: Result<B, impl Into<Errors>>) -> Checked<(A, B)> {
    match (a.map_err(Into::into), b.map_err(Into::into)) {
        (Ok(a), Ok(b)) => Ok((a, b)),
        (Err(mut first), Err(second)) => {
            first.extend(second);
            Err(first)
        }
        (Err(errors), Ok(_)) | (Ok(_), Err(errors)) => Err(errors),
    }
}

/// Hands the errors to a caller outside this layer.
pub(super) fn report<T>(result: Result<T, impl Into<Errors>>, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
    result.map_err(|errors| diagnostics.extend(errors.into())).ok()
}
