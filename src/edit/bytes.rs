//! Makes an edit of a file's text in the file's own bytes.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use super::FileEdit;
use super::lines::TextLines;
use crate::wiki::decode::{encoding_of, line_feeds};

/// `saved` is the file at `path`. The error says why it must stay as it is.
pub(super) fn edited(path: &str, saved: &[u8], edit: &FileEdit) -> Result<Vec<u8>, &'static str> {
    let (encoding, read) = (encoding_of(path, saved), edit.read.as_deref().unwrap_or_default());
    let (text, is_damaged) = encoding.decode_without_bom_handling(saved);
    if is_damaged {
        return Err("some of its bytes are no text");
    } else if !reads_as(&text, read) {
        return Err("it has changed since it was read");
    }
    let (read, typed) = (TextLines::new(read), TextLines::new(&text));
    let (mut decoder, mut decoded, mut fed) = (encoding.new_decoder_without_bom_handling(), 0, 0);
    // Encoding the text again would lose which of two codes for one character the file has.
    let mut offset_in_file = |offset| {
        let wanted = read.carry(offset, &typed);
        while decoded < wanted && fed < saved.len() {
            decoded += decoder.decode_to_utf8(&saved[fed..=fed], &mut [0; 16], false).2;
            fed += 1;
        }
        fed
    };
    let (mut bytes, mut copied) = (Vec::new(), 0);
    for (replaced, text) in edit.replacements() {
        bytes.extend(&saved[copied..offset_in_file(replaced.start)]);
        bytes.extend(encode(encoding, &text.replace('\n', typed.line_ending())));
        copied = offset_in_file(replaced.end);
    }
    bytes.extend(&saved[copied..]);
    let is_right = reads_as(&encoding_of(path, &bytes).decode_without_bom_handling(&bytes).0, &edit.edited());
    is_right.then_some(bytes).ok_or("its encoding cannot hold the new text; save it as UTF-8")
}

fn reads_as(typed: &str, read: &str) -> bool {
    line_feeds(typed.trim_start_matches('\u{feff}')).nfd().eq(read.nfd())
}

/// The library writes no UTF-16.
fn encode(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1252};

    use super::*;
    use crate::wiki::decode::composed;

    /// Replaces each `old` in the text that `saved` is read as.
    fn replace(path: &str, saved: &[u8], old: &str, new: &str) -> Result<Vec<u8>, &'static str> {
        let read = composed(line_feeds(&encoding_of(path, saved).decode(saved).0));
        let replacements = read.match_indices(old).map(|(at, _)| ((at, at + old.len()), new.to_owned())).collect();
        edited(path, saved, &FileEdit { read: Some(read), replacements })
    }

    #[test]
    fn marks_line_endings_and_decomposed_accents_stay() {
        let text = |word: &str| format!("\u{feff}{word} e\u{301}\r\n🗡 é \u{1112}\u{1161}\u{11ab} {word}\rx\n{word}");
        for encoding in [UTF_8, UTF_16LE, UTF_16BE] {
            let edited = replace("a.md", &encode(encoding, &text("e\u{301}pe\u{301}e")), "épée", "a\nb");
            assert_eq!(edited, Ok(encode(encoding, &text("a\r\nb"))));
        }
    }

    #[test]
    fn a_spreadsheet_keeps_its_encoding_and_its_choice_of_codes() {
        // Shift JIS has two codes for `≒`, and an encoder takes the other.
        let sheet =
            |lines| [&*SHIFT_JIS.encode("name,source\r\nつるぎの重さ").0, b"\x87\x90,moss a.c:", lines].concat();
        assert_eq!(replace("a.csv", &sheet(b"7"), "7", "12"), Ok(sheet(b"12")));
        let latin = WINDOWS_1252.encode("name\nÉpée très légère\n").0;
        assert!(replace("a.csv", &latin, "name", "名前").unwrap_err().contains("cannot hold"));
    }

    #[test]
    fn a_file_that_differs_from_what_was_read_is_refused() {
        let edit = FileEdit { read: Some("one".into()), ..FileEdit::default() };
        assert!(edited("a.md", b"two", &edit).unwrap_err().contains("has changed"));
    }
}
