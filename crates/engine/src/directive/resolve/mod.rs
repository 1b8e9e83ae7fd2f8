//! The second step: a spec's names are looked up, once for a file, however many pages it makes.

mod calculator;
mod character;
mod dependencies;
mod figure;
mod resolver;
mod selection;

use std::sync::Arc;

pub(super) use calculator::ResolvedInput;
pub use calculator::{Form, FormCharacter, SentSheet};
pub use character::Characters;
pub(super) use character::STARTING_VALUES;
pub(super) use figure::{ResolvedBody, ResolvedData, ResolvedDistributions, ResolvedFigure};
use resolver::Resolver;
pub(super) use resolver::{LabelledLine, Variable};
pub use resolver::{Line, LineText, Scope, Template};
pub use selection::Each;
pub(super) use selection::{Lookup, Repeat, Selection};

use super::errors::{Checked, all, both, report};
use super::parse::{self, ClaimSpec, ContentSpec, Evidence, Include, Kind, Piece, SelectionSpec, Spec};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::syntax::parser;
use crate::formula::{Expression, Uses};

/// A directive that is ready to be evaluated, for any values of its scope's variables.
pub struct Compiled {
    pub(super) title: Option<Template>,
    pub(super) content: Content,
    pub(super) thousands: Option<char>,
    uses: Vec<Uses>,
}

pub(super) enum Content {
    Inline(Arc<Line>),
    Table(Box<ResolvedFigure>),
    Chart(Box<ResolvedFigure>),
    Infobox { repeat: Option<Box<Repeat>>, lines: Vec<LabelledLine> },
    Calculator(Arc<Form>),
    Claim(Box<ResolvedClaim>),
}

pub(super) struct ResolvedClaim {
    pub(super) says: Template,
    pub(super) source: Option<Template>,
    pub(super) value: Arc<Line>,
    pub(super) evidence: (Evidence, Span),
    pub(super) holds: bool,
}

impl Compiled {
    /// `text` is a block's body, or a span's text with or without its `= `.
    /// `None` comes with an error, unless that lies in a definition and is reported there.
    pub fn new(kind: Kind, text: &Excerpt, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        Self::with_characters(kind, text, scope, &Characters::default(), diagnostics)
    }

    pub fn with_characters(
        kind: Kind,
        text: &Excerpt,
        scope: Scope,
        characters: &Characters,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let Spec { title, mut lets, mut content } = report(Spec::parse(kind, text), diagnostics)?;
        if let ContentSpec::Calculator(calculator) = &mut content {
            report(characters.bind(calculator, &mut lets, text, scope), diagnostics)?;
        }
        Resolver::run(scope, &lets, diagnostics, |resolver| {
            // A calculator tells the resolver of its character, which the title may not read.
            let content = resolver.content(content);
            let title = resolver.with_outer(scope.variables.to_vec(), |resolver| resolver.text(title.as_ref(), &[]));
            let (title, content) = both(title, content)?;
            if let Content::Calculator(form) = &content {
                characters.refuse_starting_values(form, scope.program)?;
            }
            Ok(Self { title, content, thousands: scope.thousands, uses: std::mem::take(&mut resolver.uses) })
        })
    }

    pub fn has_character(&self) -> bool {
        matches!(&self.content, Content::Calculator(form) if form.character.is_some())
    }

    /// All that the directive names, in its title and its `for` too.
    pub fn uses(&self) -> &[Uses] {
        &self.uses
    }
}

impl Resolver<'_> {
    fn content(&mut self, spec: ContentSpec) -> Checked<Content> {
        self.is_drawn = matches!(spec, ContentSpec::Chart(_));
        Ok(match spec {
            ContentSpec::Inline(line) => Content::Inline(Arc::new(self.line(&line, &[])?)),
            ContentSpec::Table(figure) => Content::Table(Box::new(self.figure(&figure)?)),
            ContentSpec::Chart(figure) => Content::Chart(Box::new(self.figure(&figure)?)),
            ContentSpec::Infobox { each, lines } => {
                let repeat = each.as_ref().map(|each| self.repeat(each, &SelectionSpec::default())).transpose();
                let own: Vec<&str> = each.iter().map(|each| &*each.name.text).collect();
                let (repeat, lines) = both(repeat, self.lines(&lines, &own, &own))?;
                Content::Infobox { repeat: repeat.map(Box::new), lines }
            }
            ContentSpec::Calculator(calculator) => Content::Calculator(Arc::new(self.calculator(&calculator)?)),
            ContentSpec::Claim(claim) => Content::Claim(Box::new(self.claim(claim)?)),
        })
    }

    fn claim(&mut self, ClaimSpec { says, source, value, evidence, holds }: ClaimSpec) -> Checked<ResolvedClaim> {
        let texts = both(self.text(Some(&says), &[]), self.text(source.as_ref(), &[]));
        let ((says, source), value) = both(texts, self.line(&value, &[]))?;
        let says = says.unwrap_or(Template(Vec::new()));
        Ok(ResolvedClaim { says, source, value: Arc::new(value), evidence, holds })
    }
}

impl Line {
    /// An expression with its suffix, as an inline value has them.
    pub fn new(text: &Excerpt, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        Resolver::run(scope, &[], diagnostics, |resolver| resolver.line(&parse::inline(text)?, &[]))
    }
}

impl Template {
    pub fn new(text: &Excerpt, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        Resolver::run(scope, &[], diagnostics, |resolver| resolver.template(text, &[]))
    }

    pub fn uses(&self) -> Vec<&Uses> {
        let lines = self.0.iter().filter_map(|piece| if let Piece::Hole(line) = piece { Some(line) } else { None });
        lines.map(|line| &line.expression.uses).collect()
    }
}

impl Each {
    pub fn new(text: &Excerpt, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        Resolver::run(scope, &[], diagnostics, |resolver| resolver.each(&parse::each(text)?, None))
    }

    pub fn variable(&self) -> &str {
        &self.name
    }

    pub fn uses(&self) -> Vec<&Uses> {
        vec![&self.source.uses]
    }
}

/// What decides whether a section is shown.
pub struct Condition(pub(super) Expression);

impl Condition {
    pub fn new(text: &Excerpt, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        Resolver::run(scope, &[], diagnostics, |resolver| {
            resolver.expression(&parser::expression(text)?, &[]).map(Self)
        })
    }

    pub fn uses(&self) -> Vec<&Uses> {
        vec![&self.0.uses]
    }
}

/// The `let` lines of an `include` block.
pub struct Bindings(pub(super) Vec<Expression>);

impl Include {
    pub fn resolve(&self, scope: Scope, diagnostics: &mut Vec<Diagnostic>) -> Option<Bindings> {
        Resolver::run(scope, &self.lets, diagnostics, |resolver| {
            let value = |place: usize| resolver.before_let(place, |before| before.expression(&self.lets[place].1, &[]));
            all((0..self.lets.len()).map(value)).map(Bindings)
        })
    }
}

impl Bindings {
    pub fn uses(&self) -> Vec<&Uses> {
        self.0.iter().map(|expression| &expression.uses).collect()
    }
}
