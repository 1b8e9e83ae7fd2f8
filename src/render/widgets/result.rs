//! Single results, each with its working: in a sentence, an infobox or a claim.

use std::borrow::Cow;

use serde::Serialize;
use tera::Context;

use super::markup::Piece;
use super::{FormulaLink, Widgets};
use crate::directive::{Claim, Infobox, LineResult};
use crate::formula::Value;

#[derive(Serialize)]
struct Number<'a> {
    label: &'a str,
    text: Cow<'a, str>,
    exact: String,
    mean: Option<String>,
    expression: &'a str,
    formulas: Vec<FormulaLink<'a>>,
    pieces: Vec<Piece>,
    /// A blank, or words from a data table, which have no working to show.
    is_prose: bool,
    is_approximate: bool,
    in_link: bool,
}

impl Widgets<'_> {
    pub(super) fn inline(&self, result: &LineResult, in_link: bool) -> Context {
        let mut context = Context::new();
        context.insert("number", &self.number(result, in_link));
        context
    }

    pub(super) fn infobox(&self, infobox: &Infobox) -> Context {
        let mut context = Context::new();
        context.insert("title", &infobox.title);
        context.insert("numbers", &infobox.results.iter().map(|result| self.number(result, false)).collect::<Vec<_>>());
        context
    }

    pub(super) fn claim(&self, claim: &Claim) -> Context {
        let mut context = Context::new();
        context.insert("says", &claim.says);
        context.insert("source", &claim.source);
        context.insert("reported", &claim.reported.shown(&self.theme.words));
        context.insert("p_value", &claim.p_value.as_ref().map(|chance| chance.shown(&self.theme.words)));
        context.insert("holds", &claim.holds);
        context.insert("number", &self.number(&claim.computed, false));
        context
    }

    fn number<'a>(&'a self, LineResult { line, formatted, .. }: &'a LineResult, in_link: bool) -> Number<'a> {
        let formulas = self.formulas([&line.uses]);
        let is_cell = matches!(&formatted.value, Value::Label(label) if label.cell.is_some());
        Number {
            label: &line.label,
            text: formatted.shown(&self.theme.words),
            exact: formatted.exact(),
            mean: formatted.mean().map(|mean| self.theme.words.number(&mean).into_owned()),
            expression: &line.source,
            pieces: self.pieces(formatted, in_link),
            is_prose: formatted.value.is_blank() || (is_cell && formulas.is_empty()),
            is_approximate: formatted.approximate,
            formulas,
            in_link,
        }
    }
}
