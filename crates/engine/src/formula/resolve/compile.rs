//! Resolves the expressions of pages against the program.

use std::sync::Arc;

use super::definition::{Context, DomainSyntax, Expression};
use super::program::Program;
use super::resolver::{Findings, Resolver};
use super::traps;
use super::tree::{Body, DefId, Kind, Node, Part};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::syntax::{DomainForm, Syntax, parser};
use crate::formula::value::functions::{Function, Gives, Pure};
use crate::formula::value::{Value, lists};

const TYPED: Function = Function::Pure(&Pure { name: "a cell", gives: Gives::NoFloat, apply: lists::typed });

/// Each of these gives nothing after an error, which may be one that was reported for a definition that is called.
impl Program {
    pub fn compile(&self, text: &Excerpt, context: Context, diagnostics: &mut Vec<Diagnostic>) -> Option<Expression> {
        self.resolve(parser::expression(text).map_err(|error| diagnostics.push(error)).ok()?, context, diagnostics)
    }

    /// As `compile`, for a part of a directive's line.
    pub fn resolve(&self, syntax: Syntax, context: Context, diagnostics: &mut Vec<Diagnostic>) -> Option<Expression> {
        let mut resolver = Resolver::new(&self.catalog, context.game);
        let mut body = resolver.body(syntax, context.variables);
        body.character = self.character(&mut resolver, context);
        let Findings { uses, passes, .. } = self.accept(resolver.findings, diagnostics)?;
        let typed = typed_cell(&body.root).map(|root| Body::new(root, body.slots).with_character(&body.character));
        if context.is_fraction {
            traps::watch_share(&mut body.root);
            body.height += 1;
        }
        Some(Expression { whole: Part::of(&body.root), uses, body, typed, passes })
    }

    pub fn resolve_domain(
        &self,
        syntax: (DomainForm<Syntax>, Span),
        context: Context,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<DomainSyntax> {
        let mut resolver = Resolver::new(&self.catalog, context.game);
        let domain = resolver.domain(syntax, context.variables);
        let character = self.character(&mut resolver, context);
        let form = domain.form.map(|part| part.clone().with_character(&character));
        Some(DomainSyntax { uses: self.accept(resolver.findings, diagnostics)?.uses, form, ..domain })
    }

    /// The places of those of the context's variables that an expression reads, whatever mistakes it has.
    pub fn variables_read(&self, syntax: Syntax, context: Context) -> Vec<usize> {
        let mut resolver = Resolver::new(&self.catalog, context.game);
        // The context may lack some of the names around the expression.
        resolver.mention_log = None;
        resolver.body(syntax, context.variables);
        self.character(&mut resolver, context);
        resolver.read_log.into_iter().filter(|&slot| slot < context.variables.len()).collect()
    }

    /// The context's character, if what has been resolved reaches its constant. All else keeps its caches between settings.
    fn character(&self, resolver: &mut Resolver, context: Context) -> Option<Arc<(DefId, Body)>> {
        let is_reached = |(constant, _): &(DefId, _)| self.reach([&resolver.findings.uses]).0.contains(constant);
        let (constant, record) = context.character.filter(is_reached)?;
        Some(Arc::new((constant, resolver.body(record.clone(), context.variables))))
    }
}

impl Body {
    fn with_character(self, character: &Option<Arc<(DefId, Self)>>) -> Self {
        Self { character: character.clone(), ..self }
    }
}

/// Where a node only reads a cell, one that gives that cell as it was typed.
fn typed_cell(node: &Node) -> Option<Node> {
    let kind = if let Kind::Let(bindings, body) = &node.kind {
        Kind::Let(bindings.clone(), Box::new(typed_cell(body)?))
    } else if let Kind::Field(record, name) = &node.kind {
        let name = Node { kind: Kind::Constant(Value::label(name.as_str())), span: node.span };
        Kind::Apply(TYPED, vec![(**record).clone(), name])
    } else if let Kind::Apply(Function::Index, operands) = &node.kind {
        Kind::Apply(TYPED, operands.clone())
    } else {
        return None;
    };
    Some(Node { kind, span: node.span })
}
