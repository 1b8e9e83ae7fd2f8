//! From syntax to a tree whose names are bound, and from all of a wiki's formulas to one program.

pub mod builtin;
mod calls;
mod catalog;
mod compile;
mod comprehensions;
mod definition;
mod followed;
mod narrow;
mod parts;
mod program;
mod reads;
mod resolver;
mod traps;
pub mod tree;
mod versions;

pub use builtin::builtin_signatures;
pub use definition::{Block, Context, Definition, DomainSyntax, Expression, Uses};
pub use program::Program;
pub use reads::Reads;
pub use tree::{DefId, Query};
pub use versions::{GameVersions, VersionChoice};
