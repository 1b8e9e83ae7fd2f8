//! Values as the text that a reader sees. Nothing here evaluates.

mod formatted;
pub(super) mod number;
mod order;
mod prose;

pub use formatted::{Formatted, Link, Markup, Name};
pub(super) use number::{Format, grouped, grouped_phrase};
pub use number::{format_chance, format_number, format_percent, group_thousands, range as format_range, value_phrase};
pub use order::SortOrder;
