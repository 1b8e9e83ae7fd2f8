//! The one hash for contents. Maps use `rustc_hash`, which is faster on small keys but collides too easily for this.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// The same on every platform and in every run, so it may go into the output.
pub fn content_hash(bytes: &[u8]) -> u64 {
    xxh3_64(bytes)
}

/// Comparable within one program only, since [`Hash`] differs between platforms.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}
