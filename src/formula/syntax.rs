//! A formula as it was written, before its names are resolved.

use super::Value;
use super::arithmetic::Operator;
use super::builtin::Function;
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub(super) struct Name {
    pub(super) text: String,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Syntax {
    pub(super) form: Form,
    pub(super) span: Span,
}

/// Runs of operators, of `else if` and of `let` are flat, so that their length costs no stack.
#[derive(Debug)]
pub(super) enum Form {
    Literal(Value),
    Name(String),
    /// Applied from left to right. Operators that bind more tightly are inside the operands.
    Chain(Box<Syntax>, Vec<(Operator, Syntax)>),
    /// `!`, `-`, indexing or a list.
    Apply(Function, Vec<Syntax>),
    Field(Box<Syntax>, Name),
    If(Vec<(Syntax, Syntax)>, Box<Syntax>),
    Let(Vec<(Name, Syntax)>, Box<Syntax>),
    Call {
        game: Option<Name>,
        name: Name,
        arguments: Vec<Argument>,
    },
}

/// `value`, `name = value`, `value => second` or `name = value..second`.
#[derive(Debug)]
pub(super) struct Argument {
    pub(super) name: Option<Name>,
    pub(super) value: Syntax,
    pub(super) second: Option<(Link, Syntax)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Arrow,
    Dots,
}

/// A domain whose parts are syntax, or resolved, or values.
#[derive(Clone, Debug)]
pub(super) enum DomainForm<T> {
    Bool,
    Range {
        low: T,
        high: T,
        step: Option<T>,
    },
    /// A list or a data table.
    Choices(T),
}

#[derive(Debug)]
pub(super) struct ParameterSyntax {
    pub(super) name: Name,
    pub(super) domain: Option<(DomainForm<Syntax>, Span)>,
    pub(super) default: Option<Syntax>,
}

#[derive(Debug)]
pub(super) struct DefinitionSyntax {
    pub(super) name: Name,
    /// Each `///` line, and the whole definition, in the block's text.
    pub(super) doc: Vec<std::ops::Range<usize>>,
    pub(super) bytes: std::ops::Range<usize>,
    /// Missing after a mistake, which is reported already. The name stays known to its callers.
    pub(super) parts: Option<(Vec<ParameterSyntax>, Syntax)>,
}
