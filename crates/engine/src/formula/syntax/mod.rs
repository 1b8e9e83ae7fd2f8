//! From a formula's text, or a directive's line, to its tree.

mod block;
mod citation;
mod comments;
pub mod foreign;
mod lexer;
pub mod line;
pub mod parser;
mod tree;

pub use block::parse_block;
pub use citation::{Citation, read_doc};
pub use lexer::{Token, TokenKind, closing_brace, label as label_literal, tokens, without_comments, words};
pub use tree::{
    Argument, BlockSyntax, ClauseSyntax, DefinitionSyntax, DomainForm, Form, FormulaName, Link, Name, ParameterSyntax,
    SourceSyntax, Syntax,
};
