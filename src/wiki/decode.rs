//! From a file's bytes to text with line feeds.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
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
    /// `before` is the text ahead of the first doubtful character.
    fn new(guess: &str, before: &str, message: String) -> Self {
        Self { guess: line_feeds(guess), at: line_feeds(before).len(), message }
    }

    pub(super) fn diagnostic(&self, file: FileId) -> Diagnostic {
        Diagnostic::error(Span::new(file, self.at..self.at + 1), &self.message).help("save the file as UTF-8")
    }
}

/// Reads UTF-8, or UTF-16 with a byte order mark.
pub(super) fn unicode(bytes: &[u8]) -> Result<String, DecodeError> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if text.contains('\0') {
        let message = "this is not UTF-8 text: it looks like UTF-16 without a byte order mark, UTF-32 or a binary file";
        return Err(DecodeError::new("", "", message.into()));
    }
    if !damaged {
        return Ok(line_feeds(text.trim_start_matches('\u{feff}')));
    }
    let before = text.split('\u{fffd}').next().unwrap_or_default();
    if mark > 0 || is_partly_utf8(&text) {
        return Err(DecodeError::new(&text, before, format!("this text is not valid {}", encoding.name())));
    }
    let likely = likely_encoding(bytes);
    let message = format!("this file is not UTF-8: it looks like {}", likely.name());
    Err(DecodeError::new(&likely.decode_without_bom_handling(bytes).0, before, message))
}

/// Also reads Windows-1252, in which spreadsheets save, unless another encoding is likelier.
pub(super) fn spreadsheet(bytes: &[u8]) -> Result<String, DecodeError> {
    unicode(bytes).or_else(|mut error| {
        let western = line_feeds(&WINDOWS_1252.decode_without_bom_handling(bytes).0);
        if western != error.guess {
            Err(error)
        } else if has_stray_signs(&western) {
            error.message = "this file is not UTF-8: it looks like a Macintosh or DOS encoding".into();
            Err(error)
        } else {
            Ok(western)
        }
    })
}

/// Joins accents to their letters, so that labels which look the same are equal. Normalizing would
/// also change the shape of the compatibility ideographs, which are left as they are.
pub(super) fn composed(text: String) -> String {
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

/// Legacy text forms a valid UTF-8 sequence now and then, but far less often than a broken one.
fn is_partly_utf8(lossy: &str) -> bool {
    let broken = lossy.matches('\u{fffd}').count();
    lossy.chars().filter(|c| !c.is_ascii()).count() - broken >= broken
}

fn likely_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// The detector knows neither Mac Roman nor the DOS code pages, whose accented letters turn into these.
fn has_stray_signs(text: &str) -> bool {
    text.chars()
        .zip(text.chars().skip(1))
        .any(|(before, c)| ('\u{80}'..='\u{9f}').contains(&c) || before.is_lowercase() && "‚ƒ„‡ˆ‰Š‹ŽŸ¤".contains(c))
}

fn line_feeds(text: &str) -> String {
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
    fn only_a_spreadsheet_may_be_windows_1252() {
        let bytes = b"name\r\n\xc9p\xe9e tr\xe8s l\xe9g\xe8re\r\n";
        assert_eq!(spreadsheet(bytes).unwrap(), "name\nÉpée très légère\n");
        let error = unicode(bytes).unwrap_err();
        assert!(error.message.contains("windows-1252"));
        assert_eq!(error.at, 5);
    }

    #[test]
    fn other_encodings_are_named_and_refused() {
        for (encoding, text) in
            [(encoding_rs::SHIFT_JIS, "name\nつるぎ\n細剣の重さ\n"), (encoding_rs::WINDOWS_1251, "name\nдлинный меч\n")]
        {
            assert!(spreadsheet(&encoding.encode(text).0).unwrap_err().message.contains(encoding.name()));
        }
        assert!(spreadsheet(b"name\n\x83p\x8ee\n").is_err());
        assert!(spreadsheet(b"name\n\xc3\x89p\xe9e\n").is_err());
        assert!(unicode(b"a\0b\0").unwrap_err().message.contains("UTF-16"));
    }
}
