//! The one hash for contents. Maps use `rustc_hash`, which is faster on small keys but collides too easily for this.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

/// The same on every platform and in every run, so it may go into the output.
pub fn content_hash(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// As [`content_hash`], of the names that together tell one thing from all others.
pub fn id_of(names: &[&str]) -> u64 {
    names.iter().fold(0, |earlier, name| xxh3_64_with_seed(name.as_bytes(), earlier))
}

/// Comparable within one program only, since [`Hash`] differs between platforms.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
