//! What a line's value may be: an expression with its suffix, a variable, a `let` or a `for`.

use super::block::BlockLine;
use crate::diagnostic::{Diagnostic, Excerpt, Span, Suggestion, abridge};
use crate::directive::format::Format;
use crate::formula::Value;
use crate::formula::syntax::line::{self, EachSyntax, VariableSyntax};
use crate::formula::syntax::{Argument, Form, Name, Syntax, parser};

const SUFFIXES: [(&str, Format); 11] = [
    ("percent", Format::Percent(None)),
    ("decimal", Format::Decimal(None)),
    ("odds", Format::Odds),
    ("fraction", Format::Fraction),
    ("range", Format::Range),
    ("mean", Format::Mean),
    ("signed", Format::Signed),
    ("yesno", Format::YesNo),
    ("list", Format::List),
    ("link", Format::Link),
    ("image", Format::Image),
];
const MOST_PLACES: i64 = 30;

pub fn suffix_names() -> Vec<&'static str> {
    SUFFIXES.iter().map(|suffix| suffix.0).collect()
}

/// An expression with its label and its `as` suffix.
pub struct LineSpec {
    pub label: Option<Excerpt>,
    pub expression: Syntax,
    pub expression_text: String,
    /// With the suffix.
    pub source: String,
    pub format: Format,
    /// What a `text` line shows, whose expression is a blank.
    pub prose: Option<Excerpt>,
}

impl LineSpec {
    pub fn parse(text: &Excerpt) -> Result<Self, Diagnostic> {
        let line::ShownSyntax { expression, suffix, expression_text, text } = line::shown(text)?;
        let format = suffix.as_ref().map_or(Ok(Format::Auto), format)?;
        Ok(Self { label: None, expression, expression_text, source: text, format, prose: None })
    }

    pub(super) fn of(line: BlockLine) -> Result<Self, Diagnostic> {
        if line.key == super::keys::TEXT {
            let (prose, blank) = (line.text(), Excerpt::new(line.span.file, line.span.start as usize, "\"\""));
            let (source, expression_text) = (prose.text().to_owned(), String::new());
            return Ok(Self { label: line.label, source, expression_text, prose: Some(prose), ..Self::parse(&blank)? });
        }
        Ok(Self { label: line.label, ..Self::parse(&line.value)? })
    }
}

fn format(suffix: &Syntax) -> Result<Format, Diagnostic> {
    let malformed = || {
        Diagnostic::error(suffix.span, "one suffix ends the line, and covers the whole expression")
            .help("only `percent` and `decimal` take decimal places, as in `mean(3d6) as decimal(2)`")
    };
    let places = |argument: &Argument| match argument.value.form {
        Form::Literal(Value::Int(places @ 0..=MOST_PLACES)) => Ok(Some(places as usize)),
        _ => Err(Diagnostic::error(suffix.span, format!("decimal places are a whole number from 0 to {MOST_PLACES}"))),
    };
    match &suffix.form {
        Form::Name(name) => named_format(name, suffix.span),
        Form::Call { game: None, name, arguments } => match (named_format(&name.text, name.span)?, &arguments[..]) {
            (Format::Percent(_), [only]) => places(only).map(Format::Percent),
            (Format::Decimal(_), [only]) => places(only).map(Format::Decimal),
            (Format::Signed, [only]) => match format(&only.value)? {
                Format::Percent(places) => Ok(Format::SignedPercent(places)),
                _ => Err(Diagnostic::error(suffix.span, "`signed` stands alone, or before `percent`")
                    .help("write `as signed` or `as signed percent`")),
            },
            _ => Err(malformed()),
        },
        _ => Err(malformed()),
    }
}

fn named_format(name: &str, span: Span) -> Result<Format, Diagnostic> {
    SUFFIXES.iter().find(|suffix| suffix.0 == name).map(|suffix| suffix.1).ok_or_else(|| {
        let names = SUFFIXES.map(|suffix| suffix.0);
        Diagnostic::error(span, format!("unknown suffix `{}`", abridge(name)))
            .help(format!("the suffixes are {}", names.join(", ")))
            .suggest(Suggestion::nearest(name, names))
    })
}

/// An `x`, `rows` or `input` line.
pub struct VariableSpec {
    pub label: Option<Excerpt>,
    pub syntax: VariableSyntax,
}

impl Clone for VariableSpec {
    fn clone(&self) -> Self {
        let VariableSyntax { name, domain, span } = &self.syntax;
        Self {
            label: self.label.clone(),
            syntax: VariableSyntax { name: name.clone(), domain: domain.clone(), span: *span },
        }
    }
}

impl VariableSpec {
    pub(super) fn of(line: BlockLine) -> Result<Self, Diagnostic> {
        let example = || format!("write `{0}: level` or `{0}: level = 1..20`", line.key.name);
        let syntax = line::variable(&line.value).map_err(|error| or_help(error, example()))?;
        Ok(Self { label: line.label, syntax })
    }

    pub fn name(&self) -> &str {
        &self.syntax.name.text
    }
}

/// `let: name = expression`.
pub type LetSpec = (Name, Syntax);

pub(super) fn binding(line: &BlockLine) -> Result<LetSpec, Diagnostic> {
    parser::binding(&line.value).map_err(|error| or_help(error, "write `let: roll = d6`"))
}

pub fn each(text: &Excerpt) -> Result<EachSyntax, Diagnostic> {
    line::each(text).map_err(|error| or_help(error, "write `item in items` or `item in items if item.price > 0`"))
}

pub(super) fn expression(line: Option<BlockLine>) -> Result<Option<Syntax>, Diagnostic> {
    line.map(|line| parser::expression(&line.value)).transpose()
}

/// Shows how the line reads, unless the parser knows better what was meant.
pub(super) fn or_help(error: Diagnostic, example: impl Into<String>) -> Diagnostic {
    if error.help.is_some() { error } else { error.help(example) }
}
