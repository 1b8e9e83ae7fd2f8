//! From syntax to a tree whose names are bound, and from all of a wiki's formulas to one program.

pub(crate) mod builtin;
mod calls;
mod catalog;
mod compile;
mod comprehensions;
mod definition;
mod narrow;
mod program;
mod resolver;
pub(crate) mod traps;
pub(crate) mod tree;
mod versions;

pub(crate) use builtin::builtin_signatures;
pub(crate) use definition::{Block, Context, Definition, DomainSyntax, Expression, Uses};
pub(crate) use program::Program;
pub(crate) use tree::{DefId, Query};
pub(crate) use versions::{GameVersions, VersionChoice};
