//! The mechanics library of sourcedive: formulas and directives go in as text, and exact odds come out.
//!
//! It reads no file, starts no thread and knows nothing of pages, so the browser runs it too.
//! It is a part of the `sourcedive` crate, and its items change without notice.

// The browser's build uses only a part of it.
#![cfg_attr(not(feature = "native"), allow(dead_code, unused_imports))]
// `clippy.toml` holds the library to that promise. Its tests read the manual, and need a thread with a deep stack.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

// A module uses only those above it.
pub mod hash;

pub mod diagnostic;

pub mod words;

pub mod distribution;

pub mod formula;

pub mod directive;

pub mod chart;

pub mod browser;
