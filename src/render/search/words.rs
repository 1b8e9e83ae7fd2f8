//! Splits text into the terms of the index.
//!
//! `templates/scripts/site/search-words.js` does the same to a query. Both are held to
//! `tests/cases/search-words.json`.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer words are cut to this many characters, and still match as prefixes.
const LONGEST: usize = 32;

/// Calls `found` with each term, in order.
pub(super) fn split(text: &str, mut found: impl FnMut(&str)) {
    let bytes = text.as_bytes();
    let mut lower = String::new();
    let mut start = 0;
    while start < bytes.len() {
        let plain = bytes[start..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let rest = bytes[start + plain..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let end = start + plain + rest.count();
        let piece = &text[start..end];
        start = end + 1;
        // Most of a wiki is ASCII, which needs no tables.
        if piece.is_empty() {
            continue;
        } else if plain == piece.len() {
            found(&piece[..piece.len().min(LONGEST)]);
        } else if piece.is_ascii() {
            piece[..piece.len().min(LONGEST)].clone_into(&mut lower);
            lower.make_ascii_lowercase();
            found(&lower);
        } else {
            split_folded(&fold(piece), &mut found);
        }
    }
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
fn is_unspaced(letter: char) -> bool {
    matches!(
        u32::from(letter),
        0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x9fff | 0xac00..=0xd7af | 0x20000..=0x3ffff
    )
}
