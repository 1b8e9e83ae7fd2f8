//! One expression, evaluated apart from any page, and its result as the library gives it.

use std::fmt;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{Error, Report, Resolved, Wiki, in_pool, with_stack};
use crate::diagnostic::{Diagnostic, Excerpt, LocatedDiagnostic, abridge};
use crate::directive::{Line, Scope};
use crate::formula::syntax::line;
use crate::formula::{self, Context, Evaluator, Expression};

/// Stands where a diagnostic has a file's path.
const PATH: &str = "<expression>";
/// Below this, an approximate probability has no digits that can be trusted.
const LEAST_PROBABILITY: f64 = 1e-60;
/// The same for the answer of `p`, which gets more digits where it is tiny.
const LEAST_ANSWER: f64 = 1e-300;

/// Every outcome of an expression, with its probability. That is exact, unless the expression asks
/// for `approx`.
#[derive(Clone, Debug)]
pub struct Distribution {
    outcomes: Vec<(Value, Probability)>,
    is_approximate: bool,
    /// As a page would show it, where the expression has a suffix.
    pub(crate) shown: Option<String>,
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

    /// With every game that lists `version` set to it.
    pub(crate) fn in_version(wiki: Option<&Wiki>, expression: &str, version: Option<&str>) -> Result<Self, Error> {
        eval_in(wiki, expression, version)
    }

    /// In ascending order: `false`, `true`, numbers, labels. None has probability 0.
    pub fn outcomes(&self) -> &[(Value, Probability)] {
        &self.outcomes
    }

    /// Whether an `approx` had a part in the result.
    pub fn is_approximate(&self) -> bool {
        self.is_approximate
    }

    /// Always empty, since what is doubtful in an expression is an error.
    pub fn warnings(&self) -> &[LocatedDiagnostic] {
        &[]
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

/// A fraction above 0 and at most 1. An exact one displays in lowest terms, as `1/6` or `1`. An
/// approximate one displays as a decimal, which is `1` only for a certainty.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probability {
    pub(crate) fraction: RBig,
    is_approximate: bool,
}

impl Probability {
    /// The nearest `f64`.
    pub fn to_f64(&self) -> f64 {
        if self.is_approximate {
            approximate_chance(&self.fraction, LEAST_PROBABILITY)
        } else {
            self.fraction.to_f64().value()
        }
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_approximate { formula::Value::Double(self.to_f64()).fmt(f) } else { self.fraction.fmt(f) }
    }
}

/// What may go either way stays between 0 and 1.
fn approximate_chance(chance: &RBig, least: f64) -> f64 {
    let nearest = chance.to_f64().value();
    if RBig::ZERO < *chance && *chance < RBig::ONE { nearest.clamp(least, 1f64.next_down()) } else { nearest }
}

/// The answer of an approximate query is a long fraction that would pass for exact.
fn approximate_value(value: formula::Value) -> formula::Value {
    let decimal = if let formula::Value::Chance(chance) = &value {
        Some(approximate_chance(chance, LEAST_ANSWER))
    } else if let formula::Value::Ratio(ratio) = &value {
        (*ratio.denominator() > UBig::from(u32::MAX)).then(|| ratio.to_f64().value())
    } else {
        None
    };
    decimal.filter(|decimal| decimal.is_finite()).map_or(value, formula::Value::Double)
}

pub(super) fn eval(wiki: Option<&Wiki>, text: &str) -> Result<Distribution, Error> {
    eval_in(wiki, text, None)
}

fn eval_in(wiki: Option<&Wiki>, text: &str, version: Option<&str>) -> Result<Distribution, Error> {
    with_stack(|| {
        let typed = TypedExpression::new(wiki, text, version)?;
        typed.run(|expression, evaluator| {
            let shown = typed.line.as_ref().map(|line| line.evaluate(evaluator, &[])).transpose()?;
            let outcomes = match shown.as_ref().filter(|shown| !shown.is_random_number()) {
                Some(shown) => vec![(shown.value.clone(), RBig::ONE)],
                None => {
                    let odds = evaluator.eval(expression, &[])?;
                    evaluator.outcomes(&odds, typed.text.whole())?
                }
            };
            let is_approximate = evaluator.is_approximate();
            let outcomes = outcomes.into_iter().map(|(value, fraction)| {
                let value = if is_approximate { approximate_value(value) } else { value };
                (Value(value), Probability { fraction, is_approximate })
            });
            Ok(Distribution { outcomes: outcomes.collect(), is_approximate, shown: shown.map(|shown| shown.text) })
        })
    })
}

/// An expression from the command line, and the wiki that it may use.
pub(super) struct TypedExpression<'v> {
    pub(super) resolved: Resolved,
    pub(super) text: Excerpt,
    version: Option<&'v str>,
    expression: Option<Arc<Expression>>,
    /// Where it has a suffix.
    pub(super) line: Option<Line>,
    diagnostics: Vec<Diagnostic>,
}

impl<'v> TypedExpression<'v> {
    pub(super) fn new(wiki: Option<&Wiki>, text: &str, version: Option<&'v str>) -> Result<Self, Error> {
        let mut resolved = wiki.map_or_else(Resolved::default, |wiki| in_pool(|| wiki.read(None)));
        let (text, mut diagnostics) = (Excerpt::new(resolved.loaded.sources.add(PATH, text), 0, text), Vec::new());
        let (program, thousands) = (&resolved.program, resolved.loaded.config.thousands);
        let (expression, line) = match line::shown(&text) {
            Ok(shown) if shown.suffix.is_some() => {
                let line = Line::new(&text, Scope { program, game: "", variables: &[], thousands }, &mut diagnostics);
                (line.as_ref().map(|line| line.expression.clone()), line)
            }
            _ => (program.compile(&text, Context::default(), &mut diagnostics).map(Arc::new), None),
        };
        // The mistakes of the wiki do not touch an expression that takes nothing from it.
        let uses = expression.as_ref().map(|expression| &expression.uses);
        if version.is_some() || uses.is_none_or(|uses| !uses.calls.is_empty() || !uses.tables.is_empty()) {
            resolved.check()?;
        }
        Ok(Self { resolved, text, version, expression, line, diagnostics })
    }

    pub(super) fn run<T>(
        &self,
        work: impl FnOnce(&Expression, &mut Evaluator) -> Result<T, Diagnostic>,
    ) -> Result<T, Error> {
        let (mut evaluator, mut diagnostics) = (Evaluator::new(&self.resolved.program), self.diagnostics.clone());
        let result = self.expression.as_ref().map(|expression| {
            self.version.map_or(Ok(()), |version| self.check_version(version))?;
            self.version.into_iter().for_each(|version| evaluator.set_version_everywhere(version));
            work(expression, &mut evaluator)
        });
        result.and_then(|result| result.map_err(|error| diagnostics.push(error)).ok()).ok_or_else(|| {
            // Paths stay as they are in the wiki, since the expression is in no folder.
            let diagnostics = self.resolved.loaded.sources.diagnose(diagnostics);
            Error::Invalid(Report::new(diagnostics, self.resolved.loaded.files.len()))
        })
    }

    fn check_version(&self, version: &str) -> Result<(), Diagnostic> {
        let games = self.resolved.program.versions();
        let listed: Vec<_> = games.iter().flat_map(|game| &game.versions).map(String::as_str).collect();
        if listed.contains(&version) {
            return Ok(());
        }
        let help = (!listed.is_empty()).then(|| format!("the versions are {}", listed.join(", ")));
        let message = format!("no game in sourcedive.toml lists the version \"{}\"", abridge(version));
        Err(Diagnostic::error(self.text.whole(), message).maybe_help(help))
    }
}
