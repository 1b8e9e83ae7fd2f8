//! Definitions and expressions, with what pages need to know of them.

use super::reads::Reads;
use super::tree::{Body, DefId, Part};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::syntax::{Citation, DefinitionSyntax, DomainForm, parser};

/// One `formula` block, parsed.
#[derive(Debug)]
pub struct Block {
    pub game: String,
    pub text: Excerpt,
    pub definitions: Vec<DefinitionSyntax>,
}

impl Block {
    pub fn parse(game: &str, text: Excerpt, diagnostics: &mut Vec<Diagnostic>) -> Self {
        Self { game: game.to_owned(), definitions: parser::definitions(&text, diagnostics), text }
    }
}

#[derive(Debug)]
pub struct Definition {
    pub id: DefId,
    pub game: String,
    pub name: String,
    /// Of the name.
    pub span: Span,
    pub doc: String,
    pub citations: Vec<Citation>,
    /// From `def` to the end.
    pub text: Excerpt,
    pub parameters: Vec<Parameter>,
    pub uses: Uses,
    /// Whether it may draw, outside of queries.
    pub random: bool,
    /// Whether it, or something that it calls, has a mistake that is reported already.
    pub broken: bool,
    /// Whether its result may differ between versions of a game.
    pub versioned: bool,
    pub body: Body,
}

impl Definition {
    pub fn qualified_name(&self) -> String {
        if self.game.is_empty() { self.name.clone() } else { format!("{}.{}", self.game, self.name) }
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub domain: Option<DomainSyntax>,
    pub default: Option<Body>,
    /// As `Binding::read_once`.
    pub read_once: bool,
}

/// The definitions and data tables that some text names.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    /// With the span of the name in each call.
    pub calls: Vec<(Span, DefId)>,
    /// With each version of a table that has several.
    pub tables: Vec<usize>,
    /// Whether the text itself asks for a game's version, or names a table that has versions.
    pub version: bool,
    /// What it reads of records and rows.
    pub reads: Reads,
}

/// A domain whose names are resolved, and whose ends are not yet computed.
#[derive(Clone, Debug)]
pub struct DomainSyntax {
    pub uses: Uses,
    pub form: DomainForm<Body>,
    pub span: Span,
}

/// What stands around an expression on a page.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    pub game: &'a str,
    pub variables: &'a [&'a str],
    /// Whether the result is shown as a percentage, odds, a fraction or a decimal.
    pub is_fraction: bool,
}

/// An expression whose variables get their values from a directive.
#[derive(Clone, Debug)]
pub struct Expression {
    pub uses: Uses,
    pub body: Body,
    pub whole: Part,
    /// Where the expression is only a cell, this gives the cell as it was typed.
    pub typed: Option<Body>,
    /// A variable, and a definition and parameter that takes it unchanged.
    pub passes: Vec<(usize, DefId, usize)>,
}

impl Expression {
    pub fn span(&self) -> Span {
        self.body.root.span
    }

    /// The parameters that get this variable as their whole argument.
    pub fn passed_to(&self, variable: usize) -> Vec<(DefId, usize)> {
        self.passes.iter().filter(|pass| pass.0 == variable).map(|&(_, id, position)| (id, position)).collect()
    }
}
