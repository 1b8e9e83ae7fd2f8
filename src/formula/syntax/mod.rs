//! From a formula's text to its tree.

mod citation;
mod lexer;
pub(crate) mod parser;
mod tree;

pub(crate) use citation::{Citation, read_doc};
pub(crate) use lexer::{Token, TokenKind, label as label_literal, tokens};
pub(crate) use tree::{
    Argument, ClauseSyntax, DefinitionSyntax, DomainForm, Form, Link, Name, ParameterSyntax, SourceSyntax, Syntax,
};
