//! A directive's variable, and the domain that it is given or takes from a parameter.

use super::entries::Entry;
use super::line::words;
use super::{Context, Line};
use crate::diagnostic::{Diagnostic, Excerpt, Span, abridge};
use crate::formula::{DefId, Domain, TokenKind, Uses, Value};

/// `favor` or `favor = -200..1000`, as an `x`, `rows` or `input` line has it.
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) label: String,
    pub(super) span: Span,
    domain: Option<Excerpt>,
}

impl Variable {
    pub(super) fn parse(entry: &Entry, text: &Excerpt) -> Result<Self, Diagnostic> {
        let (name, domain) = match &words(text)[..] {
            [(name, token)] if matches!(token.kind, TokenKind::Name) => (*name, None),
            [(name, token), ("=", equals), _, ..] if matches!(token.kind, TokenKind::Name) => {
                (*name, Some(text.slice(equals.bytes.end..text.text().len()).trimmed()))
            }
            _ => {
                return Err(Diagnostic::error(text.whole(), "expected a name, or a name and its domain")
                    .help(format!("write `{0}: level` or `{0}: level = 1..20`", entry.key)));
            }
        };
        let label = entry.label.clone().unwrap_or_else(|| name.to_owned());
        Ok(Self { name: name.to_owned(), label, span: text.whole(), domain })
    }

    pub(super) fn has_domain(&self) -> bool {
        self.domain.is_some()
    }

    /// `place` is the variable's among those of `lines`.
    pub(super) fn domain(
        &self,
        context: &mut Context,
        lines: &[Line],
        place: usize,
        uses: &mut Vec<Uses>,
    ) -> Option<Domain> {
        let domain = match &self.domain {
            Some(text) => {
                let syntax = context.program.compile_domain(context.game, text, context.diagnostics)?;
                uses.push(syntax.uses.clone());
                context.evaluator.domain(&syntax)
            }
            None => self.inferred_domain(context, lines, place),
        };
        let domain = context.report(domain)?;
        let is_compound = |choice: &Value| matches!(choice, Value::List(_) | Value::Table(_) | Value::Row(_));
        if matches!(&domain, Domain::Choices(choices) if choices.iter().any(is_compound)) {
            let diagnostic = Diagnostic::error(self.span, "the choices of an input are numbers, bools or labels");
            return context.fail(diagnostic.help("run over positions or keys, and look the rest up with `[…]`"));
        }
        Some(domain)
    }

    fn inferred_domain(&self, context: &mut Context, lines: &[Line], place: usize) -> Result<Domain, Diagnostic> {
        let name = abridge(&self.name);
        let help = format!("give it one here, as in `{name} = 0..100`");
        let mut found: Option<(DefId, Domain)> = None;
        for (definition, parameter) in parameters(lines, place) {
            match (context.evaluator.parameter_domain(definition, parameter)?, &found) {
                (Some(domain), None) => found = Some((definition, domain)),
                (Some(domain), Some((other, first))) if domain != *first => {
                    let [a, b] = [*other, definition].map(|id| &context.program.definition(id).name);
                    let message = format!("`{name}` has one domain in `{a}` and another in `{b}`");
                    return Err(Diagnostic::error(self.span, message).help(help));
                }
                _ => {}
            }
        }
        let message = format!("`{name}` is not passed to a parameter that has a domain");
        found.map(|(_, domain)| domain).ok_or_else(|| Diagnostic::error(self.span, message).help(help))
    }
}

/// The parameters that the lines pass one of their variables to.
pub(super) fn parameters(lines: &[Line], place: usize) -> impl Iterator<Item = (DefId, usize)> {
    lines.iter().flat_map(move |line| line.expression.passed_to(place))
}
