//! From a formula's text to its tree.

mod citation;
mod lexer;
pub mod parser;
mod tree;

pub use citation::{Citation, read_doc};
pub use lexer::{Token, TokenKind, label as label_literal, tokens};
pub use tree::{
    Argument, ClauseSyntax, DefinitionSyntax, DomainForm, Form, Link, Name, ParameterSyntax, SourceSyntax, Syntax,
};
