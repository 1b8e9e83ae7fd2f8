//! Text as a value.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::diagnostic::Span;

/// Two labels with the same text are the same value, wherever they came from.
#[derive(Debug)]
pub struct Label {
    pub(super) text: Box<str>,
    /// The cell that it was read from, for an error to point at.
    pub cell: Option<Span>,
    /// Where it is the value of `version`, all the versions of its game.
    pub(super) versions: Option<Arc<Vec<String>>>,
}

impl Label {
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

/// A no-break space looks like a space, so a label that someone typed or pasted must not differ by one.
pub fn with_plain_spaces(text: &str) -> String {
    text.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")
}

impl Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}
