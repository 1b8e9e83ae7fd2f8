//! From syntax to a tree whose names are bound, and from all of a wiki's formulas to one program.

pub mod builtin;
mod calls;
mod catalog;
mod compile;
mod comprehensions;
#[cfg(feature = "native")]
mod contrast;
mod define;
mod definition;
mod followed;
mod mentions;
mod narrow;
mod parts;
mod program;
mod reads;
mod resolver;
mod tables;
mod traps;
pub mod tree;
mod versions;

pub use builtin::builtin_signatures;
#[cfg(feature = "native")]
pub use contrast::{Contrast, VersionPair};
pub use definition::{Context, Definition, DomainSyntax, Expression, FormulaFile, Uses};
pub use mentions::Mention;
pub use program::Program;
pub use reads::Reads;
pub use tables::Tables;
pub use tree::{DefId, Query};
pub use versions::{GameVersions, VersionChoice};
