//! Fills in the `{expression}` of titles and labels.

use std::sync::Arc;

use super::line::blame;
use super::names::names;
use crate::diagnostic::Diagnostic;
use crate::directive::format::{Format, Formatted};
use crate::directive::parse::Piece;
use crate::directive::resolve::{LabelledLine, Line, LineText, Template};
use crate::formula::{Evaluator, Value};
use crate::words::{Phrase, Wording, Words, in_order};

impl Template {
    /// In the evaluator's language.
    pub fn shown(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<String, Diagnostic> {
        let words = evaluator.words.clone();
        self.worded(evaluator, values, words.as_deref().unwrap_or(&Words::default()))
    }

    /// For addresses, and so the same in every language. A template that is only a list gives a text for each item.
    pub fn texts(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Vec<String>, Diagnostic> {
        match &self.0[..] {
            [Piece::Hole(line)] => Ok(fill(line, evaluator, values)?.into_iter().map(|item| item.text).collect()),
            _ => Ok(vec![self.worded(evaluator, values, &Words::default())?]),
        }
    }

    pub fn worded(&self, evaluator: &mut Evaluator, values: &[Value], words: &Words) -> Result<String, Diagnostic> {
        let mut text = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(plain) => text.push_str(plain),
                Piece::Hole(line) => {
                    let items = fill(line, evaluator, values)?;
                    let list = words.list(&Vec::from_iter(items.iter().map(|item| item.shown(words))));
                    // A label may be the title that a link looks for, so it gets no marks.
                    let has_numbers = items.iter().any(|item| !matches!(item.wording, Wording::Typed));
                    text.push_str(&if has_numbers && words.is_right_to_left() {
                        in_order(&list)
                    } else {
                        (&list).into()
                    });
                }
            }
        }
        Ok(text)
    }
}

pub(super) fn optional_text(
    template: Option<&Template>,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<Option<String>, Diagnostic> {
    template.map(|template| template.shown(evaluator, values)).transpose()
}

/// Unlike an inline value, it needs no suffix to show a list or a row.
fn fill(line: &Line, evaluator: &mut Evaluator, values: &[Value]) -> Result<Vec<Phrase>, Diagnostic> {
    let texts = |evaluator: &mut Evaluator| {
        let odds = evaluator.eval_value(&line.expression, values)?;
        match odds.constant() {
            Some(value @ (Value::List(_) | Value::Record(_))) if line.format == Format::Auto => {
                let names = names(value, Format::List, evaluator.program(), line.thousands);
                let names = names.map_err(|message| Diagnostic::error(line.span(), message))?;
                let paid = |text| Ok(line.charged(Formatted::words(text), evaluator)?.phrase());
                names.into_iter().map(|name| name.text).map(paid).collect()
            }
            Some(Value::List(_) | Value::Record(_) | Value::Table(_)) | None => {
                Ok(vec![line.evaluate(evaluator, values)?.phrase()])
            }
            Some(_) => Ok(vec![line.format(&odds, evaluator, values)?.phrase()]),
        }
    };
    texts(evaluator).map_err(|diagnostic| blame(diagnostic, line.span(), &[], &[]))
}

impl LabelledLine {
    /// Pages share the line unless its label differs between them.
    pub(super) fn filled(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Arc<Line>, Diagnostic> {
        match &self.label {
            Some(label) if label.constant() != Some(&self.line.text.label) => {
                Ok(self.relabelled(label.shown(evaluator, values)?))
            }
            _ => Ok(self.line.clone()),
        }
    }

    pub(super) fn relabelled(&self, label: String) -> Arc<Line> {
        let text = Arc::new(LineText { label, ..LineText::clone(&self.line.text) });
        Arc::new(Line { text, ..Line::clone(&self.line) })
    }
}
