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

pub(crate) use evaluate::{
    Axis, Bars, Body, Calculator, Claim, Computed, Figure, Grid, GridRow, Infobox, Input, LineResult, Run, Series,
    answer, nearest_in,
};
pub(crate) use format::{
    Formatted, Link, Markup, Name, fingerprint, format_chance, format_number, format_percent, format_range,
    group_thousands, with_places,
};
pub(crate) use parse::{Include, Kind, Tally, words};
pub(crate) use resolve::{Bindings, Compiled, Condition, Each, Form, Line, Scope, Template};

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::{Evaluator, Program};

/// All three steps at once, for a page with no variables.
pub(crate) struct Context<'a, 'p> {
    pub(crate) program: &'p Program,
    pub(crate) game: &'a str,
    pub(crate) evaluator: &'a mut Evaluator<'p>,
    pub(crate) diagnostics: &'a mut Vec<Diagnostic>,
}

impl Context<'_, '_> {
    pub(crate) fn compute(&mut self, kind: Kind, text: &Excerpt) -> Option<Computed> {
        let scope = Scope { program: self.program, game: self.game, variables: &[], thousands: None };
        Compiled::new(kind, text, scope, self.diagnostics)?.evaluate(self.evaluator, &[], self.diagnostics)
    }
}

impl Line {
    pub(crate) fn compile(context: &mut Context, text: &Excerpt, variables: &[&str]) -> Option<Self> {
        let scope = Scope { program: context.program, game: context.game, variables, thousands: None };
        Self::new(text, scope, context.diagnostics)
    }
}
