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
    let bytes = text.as_bytes();
    let mut start = 0;
    while start < bytes.len() {
        // Most of a wiki is short words in ASCII, which need no tables and no look at each byte.
        let ahead = window(&bytes[start..]);
        let mut length = leading_alphanumerics(ahead);
        if length == WINDOW || bytes.get(start + length).is_some_and(|byte| !byte.is_ascii()) {
            let piece = bytes[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
            length = piece.count();
            split_folded(&fold(&text[start..start + length]), &mut |term| found(Term::of(term)));
        } else if length > 0 {
            found(Term::Packed((ahead | each(LOWER_CASE)) & ((1 << (8 * length)) - 1)));
        }
        start += length + 1;
    }
}

/// The bit that makes a letter small. Digits have it too.
const LOWER_CASE: u8 = 0x20;

const fn each(byte: u8) -> u128 {
    u128::from_le_bytes([byte; WINDOW])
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
fn leading_alphanumerics(bytes: u128) -> usize {
    // Adding `0x80 - n` to seven bits sets the eighth where they are at least n.
    let within = |bits: u128, low: u8, high: u8| (bits + each(0x80 - low)) & !(bits + each(0x7f - high));
    let bits = bytes & each(0x7f);
    let alphanumeric = (within(bits | each(LOWER_CASE), b'a', b'z') | within(bits, b'0', b'9')) & !bytes;
    (!alphanumeric & each(0x80)).trailing_zeros() as usize / 8
}

/// Drops the differences that a reader does not type: case, accents, width and the kind of kana.
fn fold(text: &str) -> Vec<char> {
    let bare = text.nfkd().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)).nfc();
    let mut folded = Vec::new();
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
            'ァ'..='ヶ' => folded.extend(char::from_u32(u32::from(letter) - 0x60)),
            _ => folded.push(letter),
        }
    }
    folded
}

fn split_folded(letters: &[char], found: &mut impl FnMut(&str)) {
    let words = letters.split(|&letter| !letter.is_alphanumeric() && !is_combining_mark(letter));
    for run in words.flat_map(|word| word.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b))) {
        if is_unspaced(run[0]) {
            // Every pair, and the last letter alone, so that each letter starts a term.
            for at in 0..run.len() {
                found(&run[at..].iter().take(2).collect::<String>());
            }
        } else {
            found(&run.iter().take(LONGEST).collect::<String>());
        }
    }
}

/// Thai, Lao, Burmese, Khmer, kana, Chinese characters and Hangul, whose words run together.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x9fff | 0xac00..=0xd7af | 0x20000..=0x3ffff
    )
}
