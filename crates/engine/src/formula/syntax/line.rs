//! The parser's rules for the lines of directives. A `let` line is a `binding`, and a `where` an `expression`.
//!
//! ```text
//! shown    = expression ["as" ["signed"] expression]
//! variable = name ["=" domain]
//! input    = variable ["at" expression]
//! each     = name "in" source ["if" expression]
//! names    = name {[","] name}
//! ```

use super::parser::{Parsed, Parser};
use super::tree::{Argument, DomainForm, Form, Name, SourceSyntax, Syntax};
use crate::diagnostic::{Excerpt, Span};

/// `mean(3d6) as decimal(2)`.
pub struct ShownSyntax {
    pub expression: Syntax,
    pub suffix: Option<Syntax>,
    /// The expression as it was typed, without comments.
    pub expression_text: String,
    /// The same with the suffix.
    pub text: String,
}

/// `favor` or `favor = -200..1000`.
pub struct VariableSyntax {
    pub name: Name,
    pub domain: Option<(DomainForm<Syntax>, Span)>,
    pub span: Span,
}

/// `item in items if item.price > 0`.
pub struct EachSyntax {
    pub name: Name,
    pub source: SourceSyntax,
    pub condition: Option<Syntax>,
    pub span: Span,
}

pub fn shown(text: &Excerpt) -> Parsed<ShownSyntax> {
    Parser::of(text).all(|parser| {
        let (expression, expression_text) = (parser.expression()?, parser.text_read());
        let suffix = parser.eat("as").then(|| parser.suffix()).transpose()?;
        Ok(ShownSyntax { expression, suffix, expression_text, text: parser.text_read() })
    })
}

pub fn variable(text: &Excerpt) -> Parsed<VariableSyntax> {
    Parser::of(text).all(Parser::variable)
}

/// A variable, and the value at which it starts.
pub fn input(text: &Excerpt) -> Parsed<(VariableSyntax, Option<Syntax>)> {
    Parser::of(text).all(|parser| Ok((parser.variable()?, parser.after("at")?)))
}

pub fn each(text: &Excerpt) -> Parsed<EachSyntax> {
    Parser::of(text).all(|parser| {
        let (name, source) = parser.for_clause()?;
        let condition = parser.after("if")?;
        Ok(EachSyntax { span: parser.since(name.span), name, source, condition })
    })
}

pub fn names(text: &Excerpt) -> Parsed<Vec<Name>> {
    Parser::of(text).all(|parser| {
        let mut names = Vec::new();
        while !parser.peek().is_empty() {
            names.push(parser.name("a name")?);
            parser.eat(",");
        }
        Ok(names)
    })
}

impl Parser<'_> {
    /// The expression that follows `word`, if that comes next.
    fn after(&mut self, word: &str) -> Parsed<Option<Syntax>> {
        self.eat(word).then(|| self.expression()).transpose()
    }

    /// `signed percent` is given as the call `signed(percent)`.
    fn suffix(&mut self) -> Parsed<Syntax> {
        let first = self.expression()?;
        if first.as_name() != Some("signed") || !self.peek().starts_with(char::is_alphabetic) {
            return Ok(first);
        }
        let name = Name { text: "signed".to_owned(), span: first.span };
        let arguments = vec![Argument { name: None, value: self.expression()?, second: None, clauses: Vec::new() }];
        Ok(Syntax { form: Form::Call { game: None, name, arguments }, span: self.since(first.span) })
    }

    fn variable(&mut self) -> Parsed<VariableSyntax> {
        let name = self.name("a name")?;
        let domain = self.eat("=").then(|| self.domain()).transpose()?;
        Ok(VariableSyntax { span: self.since(name.span), name, domain })
    }
}
