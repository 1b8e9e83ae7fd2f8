//! Resolves the expressions of pages against the program.

use rustc_hash::FxHashSet;

use super::definition::{Context, DomainSyntax, Expression};
use super::program::Program;
use super::resolver::{Findings, Resolver};
use super::traps;
use super::tree::{Body, Kind, Node};
use crate::diagnostic::{Diagnostic, Excerpt, Span};
use crate::formula::syntax::{ClauseSyntax, DomainForm, Form, Syntax, parser, tokens};
use crate::formula::value::functions::{Function, Gives, Pure};
use crate::formula::value::{Value, lists};

const TYPED: Function = Function::Pure(&Pure { name: "a cell", gives: Gives::NoFloat, apply: lists::typed });

/// Each of these gives nothing after an error, which may be one that was reported for a definition that is called.
impl Program {
    pub fn compile(&self, text: &Excerpt, context: Context, diagnostics: &mut Vec<Diagnostic>) -> Option<Expression> {
        let syntax = parser::expression(text).and_then(|syntax| after_lets(context.lets, text, syntax));
        self.expression(text, context, syntax, diagnostics)
    }

    /// As `compile`, for a part of a directive's line.
    pub fn resolve(&self, syntax: Syntax, context: Context, diagnostics: &mut Vec<Diagnostic>) -> Option<Expression> {
        self.expression(&Excerpt::default(), context, Ok(syntax), diagnostics)
    }

    pub fn resolve_domain(
        &self,
        syntax: (DomainForm<Syntax>, Span),
        context: Context,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<DomainSyntax> {
        let mut resolver = Resolver::new(&self.catalog, context.game);
        let domain = resolver.domain(syntax, context.variables);
        Some(DomainSyntax { uses: self.accept(resolver.findings, diagnostics)?.uses, ..domain })
    }

    /// The places of those of the context's variables that an expression reads, whatever mistakes it has.
    pub fn variables_read(&self, syntax: Syntax, context: Context) -> Vec<usize> {
        let mut resolver = Resolver::new(&self.catalog, context.game);
        resolver.body(syntax, context.variables);
        resolver.read_log.into_iter().filter(|&slot| slot < context.variables.len()).collect()
    }

    /// `text` is `x in source if condition`. The expression gives the list of the values that x takes.
    pub fn compile_source(
        &self,
        text: &Excerpt,
        context: Context,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Expression> {
        let clauses = parser::selection(text).map_err(|error| diagnostics.push(error)).ok()?;
        let Some(ClauseSyntax::For(name, _)) = clauses.first() else { return None };
        let item = Syntax { form: Form::Name(name.text.clone()), span: name.span };
        let syntax = after_lets(
            context.lets,
            text,
            Syntax { form: Form::Comprehension(Box::new(item), clauses), span: text.whole() },
        );
        self.expression(text, context, syntax, diagnostics)
    }

    pub fn compile_domain(
        &self,
        text: &Excerpt,
        context: Context,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<DomainSyntax> {
        let part = |syntax| after_lets(context.lets, text, syntax);
        let syntax = parser::domain(text).and_then(|(form, span)| {
            let form = match form {
                DomainForm::Bool => DomainForm::Bool,
                DomainForm::Choices(choices) => DomainForm::Choices(part(choices)?),
                DomainForm::Range { low, high, step } => {
                    DomainForm::Range { low: part(low)?, high: part(high)?, step: step.map(part).transpose()? }
                }
            };
            Ok((form, span))
        });
        let mut resolver = Resolver::new(&self.catalog, context.game);
        let domain = resolver.domain(syntax.map_err(|error| diagnostics.push(error)).ok()?, context.variables);
        Some(DomainSyntax { uses: self.accept(resolver.findings, diagnostics)?.uses, ..domain })
    }

    fn expression(
        &self,
        text: &Excerpt,
        context: Context,
        syntax: Result<Syntax, Diagnostic>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Expression> {
        let mut resolver = Resolver::new(&self.catalog, context.game);
        let mut body = resolver.body(syntax.map_err(|error| diagnostics.push(error)).ok()?, context.variables);
        let Findings { uses, passes, .. } = self.accept(resolver.findings, diagnostics)?;
        let typed = typed_cell(&body.root).map(|root| Body::new(root, body.slots));
        if context.is_fraction {
            traps::watch_share(&mut body.root);
            body.height += 1;
        }
        Some(Expression { text: text.clone(), uses, body, typed, passes })
    }
}

/// Puts the `let` lines that `text` names, directly or not, before its syntax. The others are left
/// out, so that a blank cell or a draw in one of them costs only the lines that need it.
fn after_lets(lets: &[Excerpt], text: &Excerpt, syntax: Syntax) -> Result<Syntax, Diagnostic> {
    fn words(text: &Excerpt) -> impl Iterator<Item = &str> {
        let words: Vec<_> = tokens(text).into_iter().map(|token| &text.text()[token.bytes]).collect();
        (0..words.len()).filter_map(move |at| (at == 0 || words[at - 1] != ".").then_some(words[at]))
    }
    if lets.is_empty() {
        return Ok(syntax);
    }
    let (mut named, mut bindings): (FxHashSet<_>, Vec<_>) = (words(text).collect(), Vec::new());
    for line in lets.iter().rev() {
        if words(line).next().is_some_and(|name| named.remove(name)) {
            named.extend(words(line).skip(1));
            bindings.push(parser::binding(line)?);
        }
    }
    bindings.reverse();
    Ok(if bindings.is_empty() {
        syntax
    } else {
        Syntax { span: syntax.span, form: Form::Let(bindings, Box::new(syntax)) }
    })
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
