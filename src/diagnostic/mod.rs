//! The engine's diagnostics with their lines looked up, and the formats that they are printed in.

mod format;
mod located;
mod log;
mod repeats;

pub use located::LocatedDiagnostic;
pub(crate) use located::Sources;
pub(crate) use log::{printable, printable_json, printable_line, without_commands};
pub(crate) use repeats::sum_up;
pub use sourcedive_engine::diagnostic::Severity;
pub(crate) use sourcedive_engine::diagnostic::{
    Cause, Diagnostic, Excerpt, FileId, MOST_ERRORS, Span, Suggestion, abridge, did_you_mean, nearest,
};
