//! The HTML of each directive, through the templates in `widgets/`.

mod calculator;
mod figure;
mod formula;
mod markup;
mod result;

use std::cell::RefCell;

use serde::Serialize;
use tera::Context;

use super::Theme;
use crate::diagnostic::{Diagnostic, Span};
use crate::directive::{Computed, Link};
use crate::distribution::Budget;
use crate::formula::{DefId, Program, Uses};
use crate::render::browser_data::Publisher;
use crate::wiki::Config;
use crate::wiki::routes::Version;

/// What the directives of one page are rendered with.
pub(super) struct Widgets<'a> {
    theme: &'a Theme,

    program: &'a Program,
    config: &'a Config,
    publisher: &'a Publisher<'a>,
    place: Place<'a>,
    /// Calculators share no cache with the page or with each other, so their work is counted again.
    calculator_budget: RefCell<Budget>,
}

/// What widgets need to know of the page that they stand in.
pub(super) struct Place<'a> {
    /// The address of a definition, from this page.
    pub(super) href: &'a dyn Fn(DefId) -> String,
    /// The address of a page or an image, from this page, if there is one.
    pub(super) link: &'a dyn Fn(&Link) -> Option<String>,
    /// The title of a row's page, if it has one.
    pub(super) title: &'a dyn Fn(&Link) -> Option<String>,
    pub(super) root: &'a str,
    /// Its address from this page, unless the page keeps its formulas out of it.
    pub(super) playground: Option<&'a str>,
    pub(super) version: Option<&'a Version>,
    /// Whether formulas have their anchors elsewhere, as in an embedded page.
    pub(super) is_repeat: bool,
}

pub(super) enum WidgetError {
    Template(Diagnostic),
    Calculator(String),
}

impl WidgetError {
    /// `directive` is the place of the directive that could not be shown.
    pub(super) fn at(self, directive: Span) -> Diagnostic {
        match self {
            Self::Template(diagnostic) => diagnostic,
            Self::Calculator(reason) => Diagnostic::error(directive, format!("cannot show this calculator: {reason}")),
        }
    }
}

/// The id of a definition in its page. No heading's can hold the dot.
pub(super) fn anchor(name: &str) -> String {
    format!("def.{name}")
}

#[derive(Serialize)]
struct FormulaLink<'a> {
    name: &'a str,
    href: String,
}

impl<'a> Widgets<'a> {
    pub(super) fn new(
        theme: &'a Theme,
        program: &'a Program,
        config: &'a Config,
        publisher: &'a Publisher<'a>,
        place: Place<'a>,
    ) -> Self {
        Self { theme, program, config, publisher, place, calculator_budget: RefCell::default() }
    }

    /// `in_link` says that the author made it part of a link, which cannot hold another.
    pub(super) fn directive(&self, computed: &Computed, in_link: bool) -> Result<String, WidgetError> {
        let (template, context) = match computed {
            _ if computed.is_empty() => return Ok(String::new()),
            Computed::Inline(result) => ("widgets/number.html", self.inline(result, in_link)),
            Computed::Infobox(infobox) => ("widgets/infobox.html", self.infobox(infobox)),
            Computed::Claim(claim) => ("widgets/claim.html", self.claim(claim)),
            Computed::Table(table) => ("widgets/table.html", self.table(table, &self.formulas(computed.uses()))),
            Computed::Chart(chart) => ("widgets/chart.html", self.chart(chart, &self.formulas(computed.uses()))),
            Computed::Calculator(calculator) => return calculator::render(self, calculator),
        };
        self.render(template, context)
    }

    fn render(&self, template: &str, mut context: Context) -> Result<String, WidgetError> {
        context.insert("root", self.place.root);
        let mut html = self.theme.render(template, &context).map_err(WidgetError::Template)?;
        // A template's last line break would put a space between a number and its full stop.
        html.truncate(html.trim_end().len());
        Ok(html)
    }

    /// The definitions that some expressions call, each once and in the order written.
    fn formulas<'u>(&self, uses: impl IntoIterator<Item = &'u Uses>) -> Vec<FormulaLink<'_>> {
        let mut calls: Vec<_> = uses.into_iter().flat_map(|uses| uses.calls.iter().copied()).collect();
        calls.sort_by_key(|&(span, id)| (id, span));
        calls.dedup_by_key(|(_, id)| *id);
        calls.sort_by_key(|&(span, _)| span);
        calls
            .into_iter()
            .map(|(_, id)| FormulaLink { name: &self.program.definition(id).name, href: (self.place.href)(id) })
            .collect()
    }
}
