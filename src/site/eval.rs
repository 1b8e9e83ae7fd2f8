//! One expression, evaluated apart from any page, and its result as the library gives it.

use std::fmt;

use dashu_ratio::RBig;

use super::{Error, Report, Resolved, Wiki, with_stack};
use crate::diagnostic::{Diagnostic, Excerpt, LocatedDiagnostic};
use crate::formula::{self, Evaluator, Expression};

/// Stands where a diagnostic has a file's path.
const PATH: &str = "<expression>";

/// Every outcome of an expression, with its exact probability.
#[derive(Clone, Debug)]
pub struct Distribution {
    outcomes: Vec<(Value, Probability)>,
    warnings: Vec<LocatedDiagnostic>,
}

impl Distribution {
    /// Evaluates an expression that needs no wiki.
    ///
    /// ```
    /// let distribution = sourcedive::Distribution::of("2d6 == 7")?;
    /// let (value, probability) = &distribution.outcomes()[1];
    /// assert_eq!(value.as_bool(), Some(true));
    /// assert_eq!(probability.to_string(), "1/6");
    /// # Ok::<(), sourcedive::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the expression has an error.
    pub fn of(expression: &str) -> Result<Self, Error> {
        eval(None, expression)
    }

    /// In ascending order: `false`, `true`, numbers, labels. None has probability 0.
    pub fn outcomes(&self) -> &[(Value, Probability)] {
        &self.outcomes
    }

    /// What is doubtful in the expression.
    pub fn warnings(&self) -> &[LocatedDiagnostic] {
        &self.warnings
    }
}

/// An outcome: a bool, a number or a label. It displays as `true`, `-3`, `1/3`, `0.6` or its text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) formula::Value);

impl Value {
    /// The value, if it is a bool.
    pub fn as_bool(&self) -> Option<bool> {
        if let formula::Value::Bool(value) = self.0 { Some(value) } else { None }
    }

    /// The value, if it is an int.
    pub fn as_i64(&self) -> Option<i64> {
        if let formula::Value::Int(value) = self.0 { Some(value) } else { None }
    }

    /// The text, if it is a label.
    pub fn as_str(&self) -> Option<&str> {
        if let formula::Value::Label(text) = &self.0 { Some(text) } else { None }
    }

    /// The nearest `f64`, unless it is a label. A bool counts as 0 or 1.
    pub fn to_f64(&self) -> Option<f64> {
        self.0.to_f64()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An exact fraction above 0 and at most 1. It displays in lowest terms, as `1/6` or `1`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probability(pub(crate) RBig);

impl Probability {
    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) fn eval(wiki: Option<&Wiki>, text: &str) -> Result<Distribution, Error> {
    with_stack(|| {
        let mut attempt = Attempt::new(Resolved::empty(), text);
        // A definition cannot take a built-in's name, so what compiles alone means the same in any
        // wiki. It gets its answer at once, whatever the size and the state of the pages.
        if let (None, Some(wiki)) = (&attempt.expression, wiki) {
            attempt = Attempt::new(wiki.resolve()?, text);
        }
        attempt.evaluate()
    })
}

struct Attempt {
    resolved: Resolved,
    text: Excerpt,
    expression: Option<Expression>,
    diagnostics: Vec<Diagnostic>,
}

impl Attempt {
    fn new(mut resolved: Resolved, text: &str) -> Self {
        let text = Excerpt::new(resolved.loaded.sources.add(PATH, text), 0, text);
        let mut diagnostics = Vec::new();
        let expression = resolved.program.compile("", &text, &[], &mut diagnostics);
        Self { resolved, text, expression, diagnostics }
    }

    fn evaluate(mut self) -> Result<Distribution, Error> {
        let mut evaluator = Evaluator::new(&self.resolved.program);
        let outcomes = self.expression.as_ref().and_then(|expression| {
            let odds = evaluator.eval(expression, &[]);
            let outcomes = odds.and_then(|odds| evaluator.outcomes(&odds, self.text.whole()));
            outcomes.map_err(|diagnostic| self.diagnostics.push(diagnostic)).ok()
        });
        // Paths stay as they are in the wiki, since the expression is in no folder.
        let diagnostics = self.resolved.loaded.sources.diagnose(self.diagnostics);
        let Some(outcomes) = outcomes else {
            return Err(Error::Invalid(Report::new(diagnostics, self.resolved.loaded.files.len())));
        };
        let outcomes = outcomes.into_iter().map(|(value, probability)| (Value(value), Probability(probability)));
        Ok(Distribution { outcomes: outcomes.collect(), warnings: diagnostics })
    }
}
