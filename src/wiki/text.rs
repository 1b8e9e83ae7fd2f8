//! Plain text, made fit for a line or for markup that is written without a template.

use std::borrow::Cow;

/// Safe in an element, and in an attribute between double quotes.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    // A fold does not stop early, which lets the compiler test many bytes at once.
    if !text.bytes().fold(false, |found, byte| found | matches!(byte, b'&' | b'<' | b'>' | b'"')) {
        return text.into();
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").into()
}

/// A no-break space stays.
pub(crate) fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}
