//! The formula language: from text to a resolved tree, and from the tree to exact odds.

mod arithmetic;
mod builtin;
mod data;
mod definition;
mod doc;
mod domain;
mod error;
mod exact;
mod functions;
mod lexer;
mod operand;
mod parser;
mod plateau;
mod program;
mod resolve;
#[cfg(feature = "site")]
mod sampler;
mod syntax;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod value;
#[cfg(feature = "site")]
pub(crate) mod verify;

pub(crate) use builtin::Query;
pub(crate) use data::{Table, identifier};
pub(crate) use definition::{Block, DefId, Definition, Expression, Uses};
pub(crate) use doc::Citation;
pub(crate) use domain::{Domain, DomainSyntax, Range};
pub(crate) use exact::{Evaluator, Odds};
pub(crate) use lexer::{Token, TokenKind, tokens};
pub(crate) use plateau::Plateaus;
pub(crate) use program::Program;
pub(crate) use value::Value;

/// The stack that a thread needs to reach the recursion limit. Only what is used is ever touched.
#[cfg(feature = "site")]
pub(crate) const STACK_BYTES: usize = 256 << 20;
