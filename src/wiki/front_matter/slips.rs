//! Slips of the finger in the keys that keep a page from readers.

/// The keys that a slip would turn into a leak.
pub(super) const GUARDS: [&str; 6] = ["draft", "publish", "published", "dg-publish", "unlisted", "spoiler"];

/// The words that lie one letter from those.
const WORDS: [&str; 15] = [
    "craft",
    "daft",
    "draff",
    "drafty",
    "drat",
    "drift",
    "graft",
    "kraft",
    "raft",
    "publisher",
    "enlisted",
    "unlifted",
    "spoiled",
    "spooler",
    "soiler",
];

/// The key that was meant by one in lower case, if it is a slip.
pub(super) fn meant_by(key: &str) -> Option<&'static str> {
    GUARDS.into_iter().find(|guard| is_slip(key, guard)).filter(|_| !GUARDS.contains(&key) && !WORDS.contains(&key))
}

pub(super) fn is_slip(typed: &str, meant: &str) -> bool {
    typed.len().abs_diff(meant.len()) <= 2 && strsim::osa_distance(typed, meant) == 1
}
