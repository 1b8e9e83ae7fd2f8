//! Values as the text that a reader sees. Nothing here evaluates.

mod formatted;
pub(super) mod number;
mod order;

pub use formatted::{Formatted, Link, Markup, Name};
pub(super) use number::{Format, format_grouped};
pub use number::{format_chance, format_number, format_percent, group_thousands, range as format_range};
pub use order::SortOrder;
