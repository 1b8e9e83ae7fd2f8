//! Splits text into the terms of the index.
//!
//! `templates/scripts/site/search-words.js` does the same to a query. Both are held to
//! `tests/cases/search-words.json`.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are cut to this many characters, and still match as prefixes.
const LONGEST: usize = 32;

/// How many bytes are looked at in one go.
const WINDOW: usize = size_of::<u128>();

/// A term of the index. Nearly all are short enough to be a number, which is quick to hash and compare.
#[derive(Clone, Copy)]
pub(super) enum Term<'a> {
    /// Fewer than [`WINDOW`] bytes, the first lowest, and then zeros.
    Packed(u128),
    Long(&'a str),
}

impl<'a> Term<'a> {
    fn of(text: &'a str) -> Self {
        if text.len() < WINDOW { Self::Packed(window(text.as_bytes())) } else { Self::Long(text) }
    }

    pub(super) fn text(self) -> String {
        match self {
            Self::Packed(bytes) => String::from_utf8_lossy(&bytes.to_le_bytes()).trim_end_matches('\0').to_owned(),
            Self::Long(text) => text.to_owned(),
        }
    }
}

/// Calls `found` with each term, in order.
pub(super) fn split(text: &str, mut found: impl FnMut(Term)) {
    let (mut rest, mut folded) = (text.as_bytes(), String::new());
    while !rest.is_empty() {
        // Most of a wiki is short words in ASCII, which need no tables and no look at each byte.
        let ahead = window(rest);
        let mut length = leading_alphanumerics(ahead as u64);
        if length == WINDOW / 2 {
            length += leading_alphanumerics((ahead >> 64) as u64);
        }
        if length == WINDOW || matches!(rest[length..], [0x80..=0xff, ..] | [b'.', b'0'..=b'9' | 0x80..=0xff, ..]) {
            let goes_on = |&&byte: &&u8| byte.is_ascii_alphanumeric() || byte == b'.' || !byte.is_ascii();
            length = rest.iter().take_while(goes_on).count();
            fold(&text[text.len() - rest.len()..][..length], &mut folded);
            split_folded(&folded, &mut |term| found(Term::of(term)));
        } else if length > 0 {
            found(Term::Packed((ahead | u128::from_le_bytes([LOWER_CASE; WINDOW])) & ((1 << (8 * length)) - 1)));
        }
        rest = rest.get(length + 1..).unwrap_or_default();
    }
}

/// The bit that makes a letter small. Digits have it too.
const LOWER_CASE: u8 = 0x20;

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The first bytes, with zeros where there are too few.
fn window(bytes: &[u8]) -> u128 {
    u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; WINDOW];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    }))
}

/// How many ASCII letters and digits `bytes` start with.
fn leading_alphanumerics(bytes: u64) -> usize {
    // Adding `0x80 - n` to seven bits sets the eighth where they are at least n.
    let within = |bits: u64, low: u8, high: u8| (bits + each(0x80 - low)) & !(bits + each(0x7f - high));
    let bits = bytes & each(0x7f);
    let alphanumeric = (within(bits | each(LOWER_CASE), b'a', b'z') | within(bits, b'0', b'9')) & !bytes;
    (!alphanumeric & each(0x80)).trailing_zeros() as usize / 8
}

/// Drops the differences that a reader does not type: case, accents, width and the kind of kana.
fn fold(text: &str, folded: &mut String) {
    folded.clear();
    if text.is_ascii() {
        folded.push_str(text);
        return folded.make_ascii_lowercase();
    }
    let bare = text.nfkd().filter(|&letter| !is_optional(letter)).nfc();
    for letter in bare.flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded.extend(['s', 's']),
            'æ' => folded.extend(['a', 'e']),
            'œ' => folded.extend(['o', 'e']),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            // Arabic and Persian keyboards have different codes for these letters.
            '\u{64a}' | '\u{649}' => folded.push('\u{6cc}'),
            '\u{643}' => folded.push('\u{6a9}'),
            'ァ'..='ヶ' => folded.extend(char::from_u32(u32::from(letter) - 0x60)),
            _ => folded.push(letter),
        }
    }
}

/// An accent, a Hebrew or Arabic vowel mark, or the stroke that stretches an Arabic word.
fn is_optional(letter: char) -> bool {
    matches!(u32::from(letter), 0x300..=0x36f | 0x591..=0x5bd | 0x5c1 | 0x5c2 | 0x640 | 0x64b..=0x65f)
}

fn split_folded(mut text: &str, found: &mut impl FnMut(&str)) {
    let is_letter = |letter: char| letter.is_alphanumeric() || is_combining_mark(letter);
    while let Some(start) = text.find(is_letter) {
        text = &text[start..];
        let mut letters = text.chars();
        if let Some(first) = letters.next().filter(|&letter| is_unspaced(letter)) {
            // Every pair, and the last letter alone, so that each letter starts a term.
            let second = letters.next().filter(|&letter| is_unspaced(letter) && is_letter(letter));
            found(&text[..first.len_utf8() + second.map_or(0, char::len_utf8)]);
            text = &text[first.len_utf8()..];
            continue;
        }
        let end = dotted_number(text.as_bytes()).unwrap_or_else(|| {
            let end = text.find(|letter| !is_letter(letter) || is_unspaced(letter)).unwrap_or(text.len());
            // The digits that end a word may start such a number, as in `v1.2`.
            let before_digits = text[..end].trim_end_matches(|letter: char| letter.is_ascii_digit()).len();
            dotted_number(&text.as_bytes()[before_digits..]).map_or(end, |_| before_digits)
        });
        let word = &text[..end];
        found(if end <= LONGEST { word } else { word.char_indices().nth(LONGEST).map_or(word, |(at, _)| &word[..at]) });
        text = &text[end..];
    }
}

/// The length of the number with dots, such as `5.3.2`, that `bytes` start with.
fn dotted_number(bytes: &[u8]) -> Option<usize> {
    let digits_end = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits_end(0);
    let mut end = whole;
    while end > 0 && matches!(bytes[end..], [b'.', b'0'..=b'9', ..]) {
        end = digits_end(end + 1);
    }
    (end > whole).then_some(end)
}

/// Thai, Lao, Burmese, Khmer, kana, Chinese characters and Hangul, whose words run together.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x9fff | 0xac00..=0xd7af | 0x20000..=0x3ffff
    )
}
