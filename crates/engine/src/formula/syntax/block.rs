//! A `formula` block, as its definitions and its `show:` lines.

use super::lexer::{self, Token, TokenKind};
use super::parser::{Parsed, Parser};
use super::tree::{BlockSyntax, DefinitionSyntax, FormulaName, ParameterSyntax, Syntax};
use crate::diagnostic::{Diagnostic, Excerpt};

/// Goes on at the next `def` or `show:` after a mistake.
pub fn parse_block(text: &Excerpt, diagnostics: &mut Vec<Diagnostic>) -> BlockSyntax {
    let tokens = lexer::tokens(text);
    let (mut block, mut doc, mut start) = (BlockSyntax::default(), Vec::new(), 0);
    for end in (1..=tokens.len()).filter(|&end| end == tokens.len() || starts_item(text, &tokens, end)) {
        let group = &tokens[std::mem::replace(&mut start, end)..end];
        let code = group.iter().rposition(|token| !token.is_comment()).map_or(0, |last| last + 1);
        let (code, comments) = group.split_at(code);
        if let (Some(first), Some(last)) = (code.first(), code.last()) {
            let line_end =
                comments.first().filter(|next| !text.text()[last.bytes.end..next.bytes.start].contains('\n'));
            let bytes = first.bytes.start..line_end.unwrap_or(last).bytes.end;
            let mut parser = Parser::new(text, code.to_vec());
            let read = if parser.eat("show") {
                let names = parser.shown_names().map(|names| block.shown.extend(names));
                names.map_err(|error| {
                    error.help("name formulas without their brackets, as in `show: bite, ivan.steals`")
                })
            } else {
                let name = parser.expect("def").and_then(|()| parser.name("the formula's name"));
                let read = name.map(|name| {
                    let is_constant = parser.peek() == "=";
                    let parts = parser.all(Parser::definition).map_err(|diagnostic| diagnostics.push(diagnostic)).ok();
                    block.definitions.push(DefinitionSyntax { name, is_constant, doc, bytes, parts });
                });
                let help = "a definition reads `def name(parameters) = expression`, and a constant `def NAME = value`";
                read.map_err(|error| if error.help.is_some() { error } else { error.help(help) })
            };
            diagnostics.extend(read.err());
        }
        let lines = comments.iter().filter(|token| token.kind == TokenKind::Doc);
        doc = lines.map(|token| token.bytes.start + "///".len()..token.bytes.end).collect();
    }
    block
}

/// `show` is a name too, so it starts an item only where no name could stand: first, or after a whole operand.
fn starts_item(text: &str, tokens: &[Token], at: usize) -> bool {
    let word = |token: &Token| &text[token.bytes.clone()];
    let ends_operand = |token: &Token| {
        !matches!(token.kind, TokenKind::Symbol | TokenKind::Keyword) && word(token) != "step"
            || matches!(word(token), ")" | "]" | "}" | "true" | "false")
    };
    let (token, next) = (&tokens[at], tokens.get(at + 1));
    let before = || tokens[..at].iter().rfind(|token| !token.is_comment());
    match word(token) {
        // Games have a stat of this name, and one error is enough to say that it cannot be used.
        "def" => {
            next.is_some_and(|next| matches!(next.kind, TokenKind::Name | TokenKind::Dice))
                || before().is_none_or(ends_operand)
        }
        "show" => next.is_some_and(|next| word(next) == ":") && before().is_none_or(ends_operand),
        _ => false,
    }
}

impl Parser<'_> {
    fn definition(&mut self) -> Parsed<(Vec<ParameterSyntax>, Syntax)> {
        let parameters = match self.peek() {
            "=" => Vec::new(),
            _ if self.eat("(") => self.list(")", Self::parameter)?,
            _ => return Err(self.unexpected("`(` or `=`")),
        };
        self.expect("=")?;
        Ok((parameters, self.expression()?))
    }

    fn shown_names(&mut self) -> Parsed<Vec<FormulaName>> {
        self.expect(":")?;
        let mut names = vec![self.formula_name()?];
        while !self.peek().is_empty() {
            self.expect(",")?;
            names.push(self.formula_name()?);
        }
        Ok(names)
    }

    fn parameter(&mut self) -> Parsed<ParameterSyntax> {
        let name = self.name("a parameter's name")?;
        let domain = self.eat(":").then(|| self.domain()).transpose()?;
        let default = self.eat("=").then(|| self.expression()).transpose()?;
        Ok(ParameterSyntax { name, domain: domain.map(Box::new), default })
    }
}
