//! Fills in the `{expression}` of titles and labels.

use std::sync::Arc;

use super::line::blame;
use super::names::names;
use crate::diagnostic::Diagnostic;
use crate::directive::format::{Format, Formatted};
use crate::directive::parse::Piece;
use crate::directive::resolve::{LabelledLine, Line, LineText, Template};
use crate::formula::{Evaluator, Value};

impl Template {
    pub fn text(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(plain) => text.push_str(plain),
                Piece::Hole(line) => text.push_str(&fill(line, evaluator, values)?.join(", ")),
            }
        }
        Ok(text)
    }

    /// A template that is only a list gives a text for each item.
    pub fn texts(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Vec<String>, Diagnostic> {
        match &self.0[..] {
            [Piece::Hole(line)] => fill(line, evaluator, values),
            _ => Ok(vec![self.text(evaluator, values)?]),
        }
    }
}

pub(super) fn optional_text(
    template: Option<&Template>,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<Option<String>, Diagnostic> {
    template.map(|template| template.text(evaluator, values)).transpose()
}

/// Unlike an inline value, it needs no suffix to show a list or a row.
fn fill(line: &Line, evaluator: &mut Evaluator, values: &[Value]) -> Result<Vec<String>, Diagnostic> {
    let texts = |evaluator: &mut Evaluator| {
        let odds = evaluator.eval_value(&line.expression, values)?;
        match odds.constant() {
            Some(value @ (Value::List(_) | Value::Record(_))) if line.format == Format::Auto => {
                let names = names(value, Format::List, evaluator.program(), line.thousands);
                let names = names.map_err(|message| Diagnostic::error(line.span(), message))?;
                let paid = |text| Ok(line.charged(Formatted::words(text), evaluator)?.text);
                names.into_iter().map(|name| name.text).map(paid).collect()
            }
            Some(Value::List(_) | Value::Record(_) | Value::Table(_)) | None => {
                Ok(vec![line.evaluate(evaluator, values)?.text])
            }
            Some(_) => Ok(vec![line.format(&odds, evaluator, values)?.text]),
        }
    };
    texts(evaluator).map_err(|diagnostic| blame(diagnostic, line.span(), &[], &[]))
}

impl LabelledLine {
    /// Pages share the line unless its label differs between them.
    pub(super) fn filled(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Arc<Line>, Diagnostic> {
        match &self.label {
            Some(label) if label.constant() != Some(&self.line.text.label) => {
                Ok(self.relabelled(label.text(evaluator, values)?))
            }
            _ => Ok(self.line.clone()),
        }
    }

    pub(super) fn relabelled(&self, label: String) -> Arc<Line> {
        let text = Arc::new(LineText { label, ..LineText::clone(&self.line.text) });
        Arc::new(Line { text, ..Line::clone(&self.line) })
    }
}
