//! Definitions and expressions, with what pages need to know of them.

use super::tree::{Body, DefId};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::syntax::{Citation, DefinitionSyntax, DomainForm, parser};

/// One `formula` block, parsed.
#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) game: String,
    pub(crate) text: Excerpt,
    pub(crate) definitions: Vec<DefinitionSyntax>,
}

impl Block {
    pub(crate) fn parse(game: &str, text: Excerpt, diagnostics: &mut Vec<Diagnostic>) -> Self {
        Self { game: game.to_owned(), definitions: parser::definitions(&text, diagnostics), text }
    }
}

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) id: DefId,
    pub(crate) game: String,
    pub(crate) name: String,
    /// Of the name.
    pub(crate) span: Span,
    pub(crate) doc: String,
    pub(crate) citations: Vec<Citation>,
    /// From `def` to the end.
    pub(crate) text: Excerpt,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) uses: Uses,
    /// Whether it may draw, outside of queries.
    pub(crate) random: bool,
    /// Whether it, or something that it calls, has a mistake that is reported already.
    pub(crate) broken: bool,
    /// Whether its result may differ between versions of a game.
    pub(crate) versioned: bool,
    pub(crate) body: Body,
}

impl Definition {
    pub(crate) fn qualified_name(&self) -> String {
        if self.game.is_empty() { self.name.clone() } else { format!("{}.{}", self.game, self.name) }
    }
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) domain: Option<DomainSyntax>,
    pub(crate) default: Option<Body>,
    /// As `Binding::read_once`.
    pub(crate) read_once: bool,
}

/// The definitions and data tables that some text names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    /// With the span of the name in each call.
    pub(crate) calls: Vec<(Span, DefId)>,
    /// With each version of a table that has several.
    pub(crate) tables: Vec<usize>,
    /// Whether the text itself asks for a game's version, or names a table that has versions.
    pub(crate) version: bool,
    /// Whether it has a built-in name that a wiki's own would take the place of.
    pub(crate) yielding_name: bool,
}

/// A domain whose names are resolved, and whose ends are not yet computed.
#[derive(Clone, Debug)]
pub(crate) struct DomainSyntax {
    pub(crate) uses: Uses,
    pub(crate) form: DomainForm<Body>,
    pub(crate) span: Span,
}

/// What stands around an expression on a page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context<'a> {
    pub(crate) game: &'a str,
    pub(crate) variables: &'a [&'a str],
    /// Each is `name = expression`. Only those that the expression needs are computed.
    pub(crate) lets: &'a [Excerpt],
    /// Whether the result is shown as a percentage, odds, a fraction or a decimal.
    pub(crate) is_fraction: bool,
}

/// An expression whose variables get their values from a directive.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) text: Excerpt,
    pub(crate) uses: Uses,
    pub(crate) body: Body,
    /// Where the expression is only a cell, this gives the cell as it was typed.
    pub(crate) typed: Option<Body>,
    /// Is evaluated for its warnings alone.
    pub(crate) probe: Option<Body>,
    /// A variable, and a definition and parameter that takes it unchanged.
    pub(crate) passes: Vec<(usize, DefId, usize)>,
}

impl Expression {
    /// The parameters that get this variable as their whole argument.
    pub(crate) fn passed_to(&self, variable: usize) -> Vec<(DefId, usize)> {
        self.passes.iter().filter(|pass| pass.0 == variable).map(|&(_, id, position)| (id, position)).collect()
    }
}
