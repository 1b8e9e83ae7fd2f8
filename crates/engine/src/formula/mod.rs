//! The formula language, in the order that a formula passes through it.
//!
//! `syntax` turns text into a tree, `resolve` binds its names, and `exact` gives its odds. `sample`
//! rolls the same tree to check them. All of these work on the single outcomes of `value`.

// A new case of an enum must be a compile error in each place that has to handle it.
#![warn(clippy::wildcard_enum_match_arm)]

mod value;

pub mod syntax;

mod resolve;

mod exact;

#[cfg(feature = "native")]
mod sample;

#[cfg(test)]
pub mod tests;

pub use exact::{CallLog, Evaluator, Odds, Plateaus, Recording, SharedCache, spell_apart};
pub(crate) use resolve::tree;
pub use resolve::{
    Context, DefId, Definition, DomainSyntax, Expression, FormulaFile, GameVersions, Mention, Program, Query, Reads,
    Tables, Uses, builtin_signatures,
};
#[cfg(feature = "native")]
pub use resolve::{Contrast, VersionPair};
#[cfg(feature = "native")]
pub use sample::verify;
pub use syntax::{Citation, Token, TokenKind, label_literal, tokens};
pub use value::container::FieldName;
pub(crate) use value::functions::Function;
pub use value::literal::ParsedLabel;
pub use value::{Cell, Domain, Range, RowId, Shape, Table, TableData, TableId, Value, identifier, parse_decimal};

/// The stack that a thread needs to reach the recursion limit. Only what is used is ever touched.
pub const STACK_BYTES: usize = 256 << 20;
