//! Ivan.
