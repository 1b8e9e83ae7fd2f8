//! Places in source files, and what is wrong at them.

mod excerpt;
mod suggest;

pub use excerpt::Excerpt;
pub use suggest::{Suggestion, did_you_mean, nearest};

/// Of a page's formulas, and of its directives. Each error may search thousands of names for a suggestion.
pub const MOST_ERRORS: usize = 500;

/// Follows from a file's path, so it outlasts an edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: std::ops::Range<usize>) -> Self {
        Self { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }
}

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is published.
    Error,
    /// The site is published, unless the build is strict.
    Warning,
    /// Nothing is known to be wrong, so even a strict build publishes the site.
    Note,
}

/// What a diagnostic is about, for code that treats some of them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// The page's budget is spent.
    WorkLimit,
    /// A limit on outcomes, memory, states or the size of a number.
    SizeLimit,
    RecursionLimit,
    DivisionByZero,
    /// A number is needed from a cell that has none.
    BlankCell,
    /// A formula computes something else than its writer must have meant.
    Trap,
    DeadLink,
    /// A `[[link]]` fits several pages.
    AmbiguousLink,
    /// A calculator was not tried at all its corners.
    UnfinishedCheck,
    Other,
}

impl Cause {
    /// The formula may be right, and only takes too much work or room.
    pub fn is_too_costly(self) -> bool {
        matches!(self, Self::WorkLimit | Self::SizeLimit)
    }

    pub fn is_limit(self) -> bool {
        self.is_too_costly() || self == Self::RecursionLimit
    }
}

/// Something wrong at a span. It becomes a `LocatedDiagnostic` once its lines are looked up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

/// Boxed, since every step of an evaluation returns a `Result` that may hold one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub severity: Severity,
    pub cause: Cause,
    pub span: Span,
    pub message: String,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// What an editor can put right by itself.
    pub suggestion: Option<Suggestion>,
    pub related: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            severity: Severity::Error,
            cause: Cause::Other,
            span,
            message: message.into(),
            notes: Vec::new(),
            help: None,
            suggestion: None,
            related: None,
        }))
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::error(span, message).with_severity(Severity::Warning)
    }

    /// Marks where a page's errors reached [`MOST_ERRORS`].
    pub fn too_many(span: Span) -> Self {
        Self::error(span, format!("after {MOST_ERRORS} errors, the rest of this page is not checked"))
    }

    pub fn with_severity(mut self, severity: Severity) -> Self {
        self.0.severity = severity;
        self
    }

    pub fn at(mut self, span: Span) -> Self {
        self.0.span = span;
        self
    }

    pub fn with_cause(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.0.help = help.or(self.0.help);
        self
    }

    /// Where there is a suggestion, the help becomes "did you mean …?".
    pub fn suggest(mut self, suggestion: Option<Suggestion>) -> Self {
        self = self.maybe_help(suggestion.as_ref().map(Suggestion::to_string));
        self.0.suggestion = suggestion.or(self.0.suggestion);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.related = Some((span, label.into()));
        self
    }

    pub fn is_too_costly(&self) -> bool {
        self.is_error() && self.cause.is_too_costly()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// Cuts text that is quoted in a message to a length that can be read.
pub fn abridge(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}
