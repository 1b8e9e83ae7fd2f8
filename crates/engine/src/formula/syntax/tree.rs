//! A formula as it was written, before its names are resolved.

use crate::diagnostic::Span;
use crate::formula::value::Value;
use crate::formula::value::arithmetic::Operator;
use crate::formula::value::functions::Function;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Syntax {
    pub form: Form,
    pub span: Span,
}

impl Syntax {
    pub fn as_name(&self) -> Option<&str> {
        if let Form::Name(name) = &self.form { Some(name) } else { None }
    }

    /// The two sides of `name.field`.
    pub fn as_field(&self) -> Option<(&Self, &str)> {
        if let Form::Field(record, field) = &self.form { Some((record, &field.text)) } else { None }
    }

    /// The two parts of `list[index]`.
    pub fn as_item(&self) -> Option<(&Self, &Self)> {
        if let Form::Apply(Function::Index, parts) = &self.form { Some((&parts[0], &parts[1])) } else { None }
    }

    pub fn and(self, other: Self) -> Self {
        self.joined(Operator::And, other)
    }

    pub fn equals(self, other: Self) -> Self {
        self.joined(Operator::Equal, other)
    }

    fn joined(self, operator: Operator, other: Self) -> Self {
        Self { span: other.span, form: Form::Chain(Box::new(self), vec![(operator, other)]) }
    }

    /// Reads each of `columns` from the record `row`, wherever it is an operand that no other name can hide.
    pub fn read_from_row(&mut self, row: &str, columns: &[&str]) {
        let (span, read) = (self.span, |operand: &mut Self| operand.read_from_row(row, columns));
        if let Some(column) = self.as_name().filter(|name| columns.contains(name)) {
            let row = Self { form: Form::Name(row.to_owned()), span };
            self.form = Form::Field(Box::new(row), Name { text: column.to_owned(), span });
        } else if let Form::Chain(first, rest) = &mut self.form {
            rest.iter_mut().map(|next| &mut next.1).chain([&mut **first]).for_each(read);
        } else if let Form::Apply(_, operands) = &mut self.form {
            operands.iter_mut().for_each(read);
        } else if let Form::In(wanted, _) = &mut self.form {
            read(wanted);
        }
    }

    /// The sides of each `==` without which this condition cannot hold, both ways round.
    pub fn equalities(&self) -> Vec<(&Self, &Self)> {
        let Form::Chain(first, rest) = &self.form else { return Vec::new() };
        let (leading, conjuncts) = rest.split_at(rest.iter().take_while(|next| next.0 != Operator::And).count());
        let own = match leading {
            _ if conjuncts.iter().any(|next| next.0 != Operator::And) => return Vec::new(),
            [] => first.equalities(),
            [(Operator::Equal, second)] => vec![(&**first, second), (second, &**first)],
            _ => Vec::new(),
        };
        own.into_iter().chain(conjuncts.iter().flat_map(|next| next.1.equalities())).collect()
    }
}

/// Runs of operators, of `else if` and of `let` are flat, so that their length costs no stack.
#[derive(Clone, Debug)]
pub enum Form {
    Literal(Value),
    Name(String),
    /// Applied from left to right. Operators that bind more tightly are inside the operands.
    Chain(Box<Syntax>, Vec<(Operator, Syntax)>),
    /// `!`, `-`, indexing or a list.
    Apply(Function, Vec<Syntax>),
    /// An index that is a number with a point, and that number as it was typed.
    NumberedRow(Box<Syntax>, Box<Syntax>, String),
    Field(Box<Syntax>, Name),
    /// The record after `...`, if there is one, and the fields.
    Record(Option<Box<Syntax>>, Vec<(Name, Syntax)>),
    Comprehension(Box<Syntax>, Vec<ClauseSyntax>),
    In(Box<Syntax>, Box<SourceSyntax>),
    If(Vec<(Syntax, Syntax)>, Box<Syntax>),
    Let(Vec<(Name, Syntax)>, Box<Syntax>),
    Call {
        game: Option<Box<Name>>,
        name: Name,
        arguments: Vec<Argument>,
    },
}

#[derive(Clone, Debug)]
pub enum ClauseSyntax {
    For(Name, SourceSyntax),
    If(Syntax),
}

/// What follows an `in`.
#[derive(Clone, Debug)]
pub enum SourceSyntax {
    Items(Syntax),
    /// The two ends, and perhaps a step.
    Range(Vec<Syntax>),
}

/// `value`, `name = value`, `value => second` or `name = value..second`, perhaps with a `for` after it.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Syntax,
    pub second: Option<(Link, Box<Syntax>)>,
    pub clauses: Vec<ClauseSyntax>,
}

impl Argument {
    /// Its two sides, if it is `name = value`.
    pub fn named(mut self) -> Option<(Name, Syntax)> {
        self.name.take().zip(self.plain())
    }

    /// Its value, if that is all that it has.
    pub fn plain(self) -> Option<Syntax> {
        (self.name.is_none() && self.second.is_none() && self.clauses.is_empty()).then_some(self.value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Arrow,
    Dots,
}

/// A domain whose parts are syntax, or resolved, or values.
#[derive(Clone, Debug)]
pub enum DomainForm<T> {
    Bool,
    Range {
        low: T,
        high: T,
        step: Option<T>,
    },
    /// A list or a data table.
    Choices(T),
}

impl<T> DomainForm<T> {
    pub fn map<U>(&self, mut part: impl FnMut(&T) -> U) -> DomainForm<U> {
        match self {
            Self::Bool => DomainForm::Bool,
            Self::Range { low, high, step } => {
                DomainForm::Range { low: part(low), high: part(high), step: step.as_ref().map(part) }
            }
            Self::Choices(choices) => DomainForm::Choices(part(choices)),
        }
    }
}

#[derive(Debug)]
pub struct ParameterSyntax {
    pub name: Name,
    pub domain: Option<Box<(DomainForm<Syntax>, Span)>>,
    pub default: Option<Syntax>,
}

/// `steals` or `ivan.steals`.
#[derive(Debug)]
pub struct FormulaName {
    pub game: Option<Box<Name>>,
    pub name: Name,
}

#[derive(Debug, Default)]
pub struct BlockSyntax {
    pub definitions: Vec<DefinitionSyntax>,
    /// The names after `show:`.
    pub shown: Vec<FormulaName>,
}

#[derive(Debug)]
pub struct DefinitionSyntax {
    pub name: Name,
    /// Whether it has no brackets.
    pub is_constant: bool,
    /// Each `///` line, and the whole definition, in the block's text.
    pub doc: Vec<std::ops::Range<usize>>,
    pub bytes: std::ops::Range<usize>,
    /// Missing after a mistake, which is reported already. The name stays known to its callers.
    pub parts: Option<(Vec<ParameterSyntax>, Syntax)>,
}
