//! From a file's bytes to text with line feeds.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::diagnostic::{Diagnostic, FileId, Span};

/// Text that cannot be read for certain. The best guess lets the error show its line.
#[derive(Debug)]
pub(super) struct DecodeError {
    pub(super) guess: String,
    at: usize,
    message: String,
}

impl DecodeError {
    /// `at` is where the first doubtful character is.
    fn new(guess: &str, at: usize, message: String) -> Self {
        Self { guess: line_feeds(guess), at: line_feeds(&guess[..at]).len(), message }
    }

    pub(super) fn diagnostic(&self, file: FileId) -> Diagnostic {
        Diagnostic::error(Span::new(file, self.at..self.at + 1), &self.message).help("save the file as UTF-8")
    }
}

/// Reads UTF-8, or UTF-16 with a byte order mark.
pub(super) fn unicode(bytes: &[u8]) -> Result<String, DecodeError> {
    decode(UTF_8, bytes)
}

/// Spreadsheets save in their system's encoding.
pub(super) fn spreadsheet(bytes: &[u8]) -> Result<String, DecodeError> {
    decode(guess(bytes), bytes)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding in which the file at `path` is read.
pub(crate) fn encoding_of(path: &str, bytes: &[u8]) -> &'static Encoding {
    let is_spreadsheet = matches!(super::walk::extension(path).as_str(), "csv" | "tsv");
    Encoding::for_bom(bytes).map_or_else(|| if is_spreadsheet { guess(bytes) } else { UTF_8 }, |(marked, _)| marked)
}

/// A byte order mark overrules `encoding`.
fn decode(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    match if is_damaged { text.find(['\0', char::REPLACEMENT_CHARACTER]) } else { text.find('\0') } {
        None => Ok(line_feeds(text.trim_start_matches('\u{feff}'))),
        Some(at) => Err(DecodeError::new(&text, at, format!("this file is not {} text", encoding.name()))),
    }
}

/// Joins accents to their letters, so that labels which look the same are equal. Normalizing would
/// also change the shape of the compatibility ideographs, which are left as they are.
pub(crate) fn composed(text: String) -> String {
    if text.is_ascii() || is_nfc(&text) {
        return text;
    }
    let is_ideograph = |c: char| matches!(c, '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}');
    let mut joined = String::with_capacity(text.len());
    for piece in text.split_inclusive(is_ideograph) {
        let letters = piece.trim_end_matches(is_ideograph);
        joined.extend(letters.nfc());
        joined.push_str(&piece[letters.len()..]);
    }
    joined
}

pub(crate) fn line_feeds(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_line_endings_leave_no_trace() {
        assert_eq!(unicode(b"\xef\xbb\xbfa\r\nb\rc").unwrap(), "a\nb\nc");
        assert_eq!(unicode(b"\xff\xfe\xe9\0\r\0\n\0").unwrap(), "é\n");
        assert_eq!(unicode(b"\xfe\xff\0\xe9").unwrap(), "é");
    }

    #[test]
    fn only_a_spreadsheet_may_have_another_encoding() {
        let bytes = b"name\r\n\xc9p\xe9e tr\xe8s l\xe9g\xe8re\r\n";
        assert_eq!(spreadsheet(bytes).unwrap(), "name\nÉpée très légère\n");
        let error = unicode(bytes).unwrap_err();
        assert!(error.message.contains("not UTF-8"));
        assert_eq!(error.at, 5);
    }

    #[test]
    fn a_spreadsheet_is_read_in_its_own_encoding() {
        for (encoding, text) in [
            (encoding_rs::SHIFT_JIS, "name\nつるぎ\n細剣の重さ\n"),
            (encoding_rs::WINDOWS_1251, "name\nдлинный меч\n"),
            (UTF_8, "name\nÉpée\n"),
        ] {
            assert_eq!(spreadsheet(&encoding.encode(text).0).unwrap(), text);
        }
        assert_eq!(spreadsheet(b"\xff\xfe\xe9\0\r\0\n\0").unwrap(), "é\n");
        assert!(spreadsheet(b"a\0b\0").unwrap_err().message.contains("not UTF-8"));
    }
}
