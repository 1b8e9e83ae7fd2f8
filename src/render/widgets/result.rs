//! Single results, each with its working: in a sentence, an infobox or a claim.

use serde::Serialize;
use tera::Context;

use super::{Link, Widgets};
use crate::directive::{Claim, Infobox, LineResult};

#[derive(Serialize)]
struct Number<'a> {
    label: &'a str,
    text: &'a str,
    exact: String,
    mean: Option<String>,
    expression: &'a str,
    formulas: Vec<Link<'a>>,
    in_link: bool,
}

impl Widgets<'_> {
    pub(super) fn inline(&self, result: &LineResult, in_link: bool) -> Context {
        let mut context = Context::new();
        context.insert("number", &Number { in_link, ..self.number(result) });
        context
    }

    pub(super) fn infobox(&self, infobox: &Infobox) -> Context {
        let mut context = Context::new();
        context.insert("title", &infobox.title);
        context.insert("numbers", &infobox.results.iter().map(|result| self.number(result)).collect::<Vec<_>>());
        context
    }

    pub(super) fn claim(&self, claim: &Claim) -> Context {
        let mut context = Context::new();
        context.insert("says", &claim.says);
        context.insert("source", &claim.source);
        context.insert("reported", &claim.reported);
        context.insert("p_value", &claim.p_value);
        context.insert("holds", &claim.holds);
        context.insert("number", &self.number(&claim.computed));
        context
    }

    fn number<'a>(&'a self, LineResult { line, formatted, .. }: &'a LineResult) -> Number<'a> {
        Number {
            label: &line.label,
            text: &formatted.text,
            exact: formatted.exact(),
            mean: formatted.mean(),
            expression: &line.source,
            formulas: self.formulas([&line.expression.uses]),
            in_link: false,
        }
    }
}
