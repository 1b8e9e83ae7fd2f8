//! Definitions and expressions, with what pages need to know of them.

use super::syntax::DefinitionSyntax;
use super::tree::Body;
use super::{Citation, DomainSyntax, parser};
use crate::diagnostic::{Diagnostic, Excerpt, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DefId(pub(crate) u32);

/// One `formula` block, parsed.
#[derive(Debug)]
pub(crate) struct Block {
    pub(super) game: String,
    pub(super) text: Excerpt,
    pub(super) definitions: Vec<DefinitionSyntax>,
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
    pub(super) body: Body,
}

impl Definition {
    pub(crate) fn qualified_name(&self) -> String {
        if self.game.is_empty() { self.name.clone() } else { format!("{}.{}", self.game, self.name) }
    }
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(super) domain: Option<DomainSyntax>,
    pub(super) default: Option<Body>,
    /// As `Binding::read_once`.
    pub(super) read_once: bool,
}

/// The definitions and data tables that some text names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    /// With the span of the name in each call.
    pub(crate) calls: Vec<(Span, DefId)>,
    pub(crate) tables: Vec<usize>,
}

/// An expression whose variables get their values from a directive.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) text: Excerpt,
    pub(crate) uses: Uses,
    pub(super) body: Body,
    /// A variable, and a definition and parameter that takes it unchanged.
    pub(super) passes: Vec<(usize, DefId, usize)>,
}

impl Expression {
    /// The parameters that get this variable as their whole argument.
    pub(crate) fn passed_to(&self, variable: usize) -> Vec<(DefId, usize)> {
        self.passes.iter().filter(|pass| pass.0 == variable).map(|&(_, id, position)| (id, position)).collect()
    }
}
