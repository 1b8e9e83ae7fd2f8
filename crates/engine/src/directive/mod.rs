//! Directives: the text of a code span or fenced block goes in, computed data comes out.
//!
//! `parse` makes a typed spec of the text, and `resolve` looks up its names. Both happen once for a file.
//! `evaluate` then takes the values of the outer variables, once for each page, and `format` spells its numbers.

mod errors;
mod evaluate;
mod format;
mod parse;
mod resolve;
#[cfg(test)]
mod tests;

pub use evaluate::{
    Axis, Bars, Body, Calculator, Claim, Computed, Figure, Grid, GridRow, Infobox, Input, LineResult,
    MOST_REPEATED_CHOICES, PassedSettings, Run, Series, answer, nearest_in,
};
pub use format::{
    Formatted, Link, Markup, Name, SortOrder, format_chance, format_number, format_range, group_thousands, value_phrase,
};
pub use parse::{CharacterSheet, Include, Kind, Tally, fingerprint_of_rule, key_names, suffix_names};
pub use resolve::{
    Bindings, Characters, Compiled, Condition, Each, Form, FormCharacter, Line, LineText, Scope, SentSheet, Template,
};
