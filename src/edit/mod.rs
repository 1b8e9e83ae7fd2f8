//! Changes to a wiki's files.
