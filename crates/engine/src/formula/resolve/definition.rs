//! Definitions and expressions, with what pages need to know of them.

use super::reads::Reads;
use super::tree::{Body, DefId, Part};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::syntax::{Citation, DefinitionSyntax, DomainForm, FormulaName, Name, Syntax, parse_block};
use crate::formula::value::TableId;

const MAX_PARAMETERS: usize = 100;

/// The `formula` blocks of one file, and the names that they define. Their trees are made when they are needed.
#[derive(Debug)]
pub struct FormulaFile {
    pub(super) game: String,
    pub(super) blocks: Vec<Excerpt>,
    /// In the order of the text.
    pub(super) declarations: Vec<Declaration>,
    /// The names after `show:`, likewise.
    pub(super) shown: Vec<FormulaName>,
}

#[derive(Debug)]
pub(super) struct Declaration {
    pub(super) id: DefId,
    pub(super) name: Name,
    pub(super) is_constant: bool,
    /// Names, and whether each has a default. Unknown for a definition with a mistake in its text.
    pub(super) parameters: Option<Vec<(String, bool)>>,
}

impl FormulaFile {
    pub fn parse(game: &str, mut blocks: Vec<Excerpt>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        blocks.sort_by_key(Excerpt::whole);
        let (mut declarations, mut shown) = (Vec::new(), Vec::new());
        for block in &blocks {
            let mut block = parse_block(block, diagnostics);
            shown.append(&mut block.shown);
            for DefinitionSyntax { name, is_constant, mut parts, .. } in block.definitions {
                if parts.take_if(|(parameters, _)| parameters.len() > MAX_PARAMETERS).is_some() {
                    let message = format!("this passes the limit of {MAX_PARAMETERS} parameters");
                    diagnostics.push(Diagnostic::error(name.span, message));
                }
                let parameters = parts
                    .map(|(written, _)| written.into_iter().map(|it| (it.name.text, it.default.is_some())).collect());
                declarations.push(Declaration { id: DefId::of(game, &name.text), name, is_constant, parameters });
            }
        }
        Self { game: game.to_owned(), blocks, declarations, shown }
    }

    pub fn is_empty(&self) -> bool {
        self.declarations.is_empty() && self.shown.is_empty()
    }

    /// The name after each `def`, in the order of the text.
    pub fn defined_names(&self) -> impl Iterator<Item = &Name> {
        self.declarations.iter().map(|declaration| &declaration.name)
    }
}

#[derive(Debug)]
pub struct Definition {
    pub id: DefId,
    pub game: String,
    pub name: String,
    /// Of the name.
    pub span: Span,
    /// Whether it is written and read without brackets. It is evaluated as a call with no arguments is.
    pub is_constant: bool,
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
    pub tables: Vec<TableId>,
    /// Whether the text itself asks for a game's version, or names a table that has versions.
    pub version: bool,
    /// What it reads of records and rows.
    pub reads: Reads,
}

impl Uses {
    /// Of what each of its names turned out to mean.
    pub fn names(&self) -> u64 {
        let calls = self.calls.iter().map(|(_, id)| id);
        crate::hash::fingerprint((Vec::from_iter(calls), &self.tables, self.version))
    }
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
    /// In a calculator, its character's constant, and the record of the reader's values, which reads `variables`.
    pub character: Option<(DefId, &'a Syntax)>,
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
