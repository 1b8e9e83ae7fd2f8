//! The word list in which `templates/scripts/site/search-spelling.js` looks up a misspelt word.
//!
//! One mistake leaves one of a word's first two letters among the first two, and two mistakes leave one
//! of three. So a word is listed under each of those letters with its length, as `m06` and `j06` for
//! `mjolak`, and a query loads only the lists for its own letters and nearby lengths.

use rustc_hash::FxHashMap;

use super::terms::NAME_MARK;
use super::words::is_unspaced;
use super::{Listed, runs, script_order};

const SHORTEST: usize = 3;
/// A query of eight letters may have two mistakes, so it can stand for a word of six.
const SHORTEST_WITH_TWO_MISTAKES: usize = 6;
/// A longer list is cut, and its key repeats.
const LIST_BYTES: usize = 3_000;

/// Keys with their words, which spaces separate.
pub(super) fn collect(terms: &[Listed]) -> Vec<Listed> {
    let words = terms.iter().map(|(term, _)| term.trim_start_matches(NAME_MARK));
    // A number that differs by one digit is another number.
    let is_spelled = |word: &&str| !word.contains(|letter: char| letter.is_numeric() || is_unspaced(letter));
    let mut words: Vec<&str> = words.filter(is_spelled).collect();
    words.sort();
    words.dedup();
    let mut lists: FxHashMap<(char, usize), Vec<&str>> = FxHashMap::default();
    for word in words {
        let length = word.chars().count();
        let letters = match length {
            ..SHORTEST => 0,
            SHORTEST..SHORTEST_WITH_TWO_MISTAKES => 2,
            _ => 3,
        };
        for (_, letter) in word.char_indices().take(letters).filter(|&(at, letter)| !word[..at].contains(letter)) {
            lists.entry((letter, length)).or_default().push(word);
        }
    }
    let mut listed = Vec::new();
    for ((letter, length), words) in lists {
        let parts = runs(&words, LIST_BYTES, |word| word.len() + 1);
        listed.extend(parts.iter().map(|part| (format!("{letter}{length:02}"), part.join(" "))));
    }
    listed.sort_by_cached_key(|(key, _)| script_order(key));
    listed
}
