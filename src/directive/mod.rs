//! Directives: the text of a code span or fenced block goes in, computed data comes out.

mod axis;
mod bars;
mod binomial;
mod calculator;
mod claim;
mod entries;
mod figure;
mod formatted;
mod grid;
mod infobox;
mod line;
mod number;
mod selection;
mod stated;
mod sweep;
#[cfg(test)]
mod tests;
mod variable;

pub(crate) use axis::Axis;
pub(crate) use bars::Bars;
pub(crate) use calculator::{Calculator, Input};
pub(crate) use claim::Claim;
pub(crate) use figure::{Body, Figure};
pub(crate) use formatted::{Formatted, fingerprint};
pub(crate) use grid::Grid;
pub(crate) use infobox::Infobox;
pub(crate) use line::{Line, LineResult, words};
pub(crate) use number::{format_number, format_percent, range as format_range, with_places};
pub(crate) use sweep::{Run, Series};

use crate::diagnostic::{Diagnostic, Excerpt};
use crate::formula::{Evaluator, Program, Uses};

/// Every directive but `formula`, whose blocks make up the `Program`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Inline,
    Table,
    Chart,
    Infobox,
    Calculator,
    Claim,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Inline => "inline value",
            Self::Table => "table",
            Self::Chart => "chart",
            Self::Infobox => "infobox",
            Self::Calculator => "calculator",
            Self::Claim => "claim",
        }
    }
}

pub(crate) enum Computed {
    Inline(LineResult),
    Table(Figure),
    Chart(Figure),
    Infobox(Infobox),
    Calculator(Calculator),
    Claim(Box<Claim>),
}

impl Computed {
    pub(crate) fn overturned(&self) -> Option<&Diagnostic> {
        if let Self::Claim(claim) = self { claim.overturned.as_ref() } else { None }
    }

    /// The definitions and data tables that the directive names.
    pub(crate) fn uses(&self) -> Vec<&Uses> {
        match self {
            Self::Inline(result) => vec![&result.line.expression.uses],
            Self::Table(figure) | Self::Chart(figure) => {
                figure.lines().into_iter().map(|line| &line.expression.uses).chain(&figure.other_uses).collect()
            }
            Self::Infobox(Infobox { results, .. }) | Self::Calculator(Calculator { results, .. }) => {
                results.iter().map(|result| &result.line.expression.uses).collect()
            }
            Self::Claim(claim) => vec![&claim.computed.line.expression.uses],
        }
    }

    /// The words that a search should find: an inline value's text, or a block's title and labels.
    pub(crate) fn text(&self) -> String {
        let (title, lines) = match self {
            Self::Inline(result) => return result.formatted.text.clone(),
            Self::Claim(claim) => return claim.says.clone(),
            Self::Table(figure) | Self::Chart(figure) => (&figure.title, figure.lines()),
            Self::Infobox(Infobox { title, results }) | Self::Calculator(Calculator { title, results, .. }) => {
                (title, results.iter().map(|result| &result.line).collect())
            }
        };
        let mut words: Vec<&str> =
            title.iter().chain(lines.iter().map(|line| &line.label)).map(|text| &**text).collect();
        if let Self::Table(Figure { body: Body::Data { rows, .. }, .. }) = self {
            words.extend(rows.iter().filter_map(|row| row.first()).map(|key| &*key.text));
        }
        words.join(" · ")
    }
}

/// What the directives of one page are computed with.
pub(crate) struct Context<'a, 'p> {
    pub(crate) program: &'p Program,
    pub(crate) game: &'a str,
    pub(crate) evaluator: &'a mut Evaluator<'p>,
    pub(crate) diagnostics: &'a mut Vec<Diagnostic>,
}

impl Context<'_, '_> {
    /// `text` is a block's body, or a span's text with or without its `= `. `None` comes with an error.
    pub(crate) fn compute(&mut self, kind: Kind, text: &Excerpt) -> Option<Computed> {
        let before = self.diagnostics.len();
        let computed = match kind {
            Kind::Inline => LineResult::inline(self, text).map(Computed::Inline),
            Kind::Table => Figure::compute(self, kind, text).map(Computed::Table),
            Kind::Chart => Figure::compute(self, kind, text).map(Computed::Chart),
            Kind::Infobox => Infobox::compute(self, text).map(Computed::Infobox),
            Kind::Calculator => Calculator::compute(self, text).map(Computed::Calculator),
            Kind::Claim => Claim::compute(self, text).map(|claim| Computed::Claim(Box::new(claim))),
        };
        let is_sound = !self.diagnostics[before..].iter().any(Diagnostic::is_error);
        // An overturned claim is an error and still a result, which `diff` lists.
        self.diagnostics.extend(computed.as_ref().and_then(Computed::overturned).cloned());
        computed.filter(|_| is_sound)
    }

    fn report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.diagnostics.push(diagnostic)).ok()
    }

    fn fail<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.report(Err(diagnostic))
    }
}

/// Like collecting into an `Option`, but goes on after a failure so that every diagnostic is reported.
fn all<T>(items: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.into_iter().collect::<Vec<_>>().into_iter().collect()
}
