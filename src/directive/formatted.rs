//! A result as the reader sees it.

use std::hash::{DefaultHasher, Hash, Hasher};

use dashu_ratio::RBig;

use super::number::{self, Format};
use crate::diagnostic::{Diagnostic, Span, abridge};
use crate::distribution::budget::words;
use crate::formula::{Evaluator, Odds, Query, Value};

/// Every result is held in memory and written to the page, which is work too.
const STEPS_PER_RESULT: u64 = 4000;
const STEPS_PER_BYTE: u64 = 50;
const MOST_LISTED_OUTCOMES: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct Formatted {
    pub(crate) text: String,
    /// The value itself, a bool's chance, or a random number's mean.
    pub(crate) value: Value,
    /// The lowest and highest outcomes of a random number.
    pub(crate) range: Option<(Value, Value)>,
    /// Whether it belongs on an axis of percentages.
    pub(crate) percent: bool,
    /// Equal for results that are exactly the same, however they are rounded. Comparable within one run only.
    pub(crate) fingerprint: u64,
}

impl Formatted {
    /// Where a chart draws it and a table sorts it. A label has no place.
    pub(crate) fn number(&self) -> Option<f64> {
        self.value.to_f64()
    }

    pub(crate) fn band(&self) -> Option<(f64, f64)> {
        let (low, high) = self.range.as_ref()?;
        low.to_f64().zip(high.to_f64())
    }

    /// A random number's mean, by the inline rules.
    pub(crate) fn mean(&self) -> Option<String> {
        self.range.as_ref()?;
        Some(number::with_places(&self.value.decimal()?, 0, self.percent))
    }

    /// The unrounded value: `1/5`, or `5..10` for a range.
    pub(crate) fn exact(&self) -> String {
        match &self.range {
            Some((low, high)) => format!("{low}..{high}"),
            None => self.value.to_string(),
        }
    }

    pub(super) fn of(odds: &Odds, format: Format, span: Span, evaluator: &mut Evaluator) -> Result<Self, Diagnostic> {
        let formatted = match odds {
            _ if format == Format::Mean => Self::constant(evaluator.query(Query::Mean, odds, span)?, format, span),
            Odds::Constant(value) => Self::constant(value.clone(), format, span),
            Odds::Uniform(low, high) => {
                Self::spread(odds, fingerprint((Value::Int(*low), Value::Int(*high))), format, span, evaluator)
            }
            Odds::Many(_) => Self::random(odds, format, span, evaluator),
        }?;
        formatted.charged(span, evaluator)
    }

    pub(super) fn constant(value: Value, format: Format, span: Span) -> Result<Self, Diagnostic> {
        let value = match value {
            Value::Bool(holds) => Value::Chance(RBig::from(u8::from(holds)).into()),
            other => other,
        };
        let text = number::format(&value, format).map_err(|message| Diagnostic::error(span, message))?;
        let percent = format.is_percent(&value);
        Ok(Self { text, percent, range: None, fingerprint: fingerprint(value.canonical()), value })
    }

    /// A data table's cell, where `true` is a word and not a chance.
    pub(super) fn cell(value: &Value, span: Span) -> Result<Self, Diagnostic> {
        let mut formatted = Self::constant(value.clone(), Format::Auto, span)?;
        if let Value::Bool(_) = value {
            formatted = Self { text: value.to_string(), value: value.clone(), percent: false, ..formatted };
        }
        Ok(formatted)
    }

    pub(super) fn charged(self, span: Span, evaluator: &mut Evaluator) -> Result<Self, Diagnostic> {
        let digits = match &self.value {
            Value::Ratio(ratio) | Value::Chance(ratio) => 20 * (words(ratio.numerator()) + words(ratio.denominator())),
            _ => 0,
        };
        charge(STEPS_PER_RESULT + STEPS_PER_BYTE * (self.text.len() as u64 + digits), span, evaluator)?;
        Ok(self)
    }

    fn random(odds: &Odds, format: Format, span: Span, evaluator: &mut Evaluator) -> Result<Self, Diagnostic> {
        let held = evaluator.distribution(odds, span)?;
        if held.outcomes().all(|outcome| matches!(outcome, Value::Bool(_))) {
            let chance = evaluator.query(Query::Chance, odds, span)?;
            if format != Format::Range {
                return Self::constant(chance, format, span);
            }
        }
        charge(held.pass_cost(), span, evaluator)?;
        if held.outcomes().any(|outcome| matches!(outcome, Value::Label(_))) {
            return Self::listed(odds, format, span, evaluator);
        }
        let entries = held.entries();
        let is_run = entries.windows(2).all(|pair| match pair {
            [(Value::Int(a), first), (Value::Int(b), second)] => a.checked_add(1) == Some(*b) && first == second,
            _ => false,
        });
        // A run of equally likely ints may come as `Odds::Uniform` too, and must match itself.
        let mut hasher = DefaultHasher::new();
        if is_run {
            (held.lowest(), held.highest()).hash(&mut hasher);
        } else {
            entries.iter().for_each(|(outcome, weight)| (outcome.canonical(), weight).hash(&mut hasher));
        }
        Self::spread(odds, hasher.finish(), format, span, evaluator)
    }

    fn spread(
        odds: &Odds,
        whole: u64,
        format: Format,
        span: Span,
        evaluator: &mut Evaluator,
    ) -> Result<Self, Diagnostic> {
        let mut end = |query| {
            evaluator.query(query, odds, span).map(|end| match end {
                Value::Bool(holds) => Value::Int(holds.into()),
                other => other,
            })
        };
        let (low, high) = (end(Query::Lowest)?, end(Query::Highest)?);
        if low.canonical() == high.canonical() {
            return Self::constant(low, format, span);
        }
        if format == Format::Odds {
            return Err(Diagnostic::error(span, "`as odds` takes a chance, and this is a random number")
                .help("compare it with something, as in `d6 >= 5 as odds`"));
        }
        let format_number = |end| number::format(end, format).map_err(|message| Diagnostic::error(span, message));
        Ok(Self {
            text: number::range(&format_number(&low)?, &format_number(&high)?),
            value: evaluator.query(Query::Mean, odds, span)?,
            percent: format.is_percent(&low) && format.is_percent(&high),
            fingerprint: if format == Format::Range { fingerprint((low.canonical(), high.canonical())) } else { whole },
            range: Some((low, high)),
        })
    }

    /// Labels have no range, so each is given with its chance.
    fn listed(odds: &Odds, format: Format, span: Span, evaluator: &mut Evaluator) -> Result<Self, Diagnostic> {
        let outcomes = evaluator.outcomes(odds, span)?;
        if outcomes.len() > MOST_LISTED_OUTCOMES {
            let message = format!("this has {} outcomes, too many to list in a line", outcomes.len());
            return Err(Diagnostic::error(span, message).help("use a `table` block with a `distribution` line"));
        }
        let listed: Vec<String> = outcomes
            .iter()
            .map(|(outcome, chance)| format!("{} {}", number::format_number(outcome), number::format_percent(chance)))
            .collect();
        let text = listed.join(", ");
        if format != Format::Auto {
            return Err(Diagnostic::error(span, format!("this suffix takes a number, and this is {}", abridge(&text))));
        }
        Ok(Self { value: Value::label(&text), text, range: None, percent: false, fingerprint: fingerprint(outcomes) })
    }
}

pub(super) fn charge(steps: u64, span: Span, evaluator: &mut Evaluator) -> Result<(), Diagnostic> {
    evaluator.budget().spend(steps).map_err(|limit| {
        Diagnostic::error(span, limit.to_string())
            .help("the limit is for a whole page: show fewer points with a `step`, or split the page")
    })
}

/// Comparable within one run only.
pub(crate) fn fingerprint(result: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    result.hash(&mut hasher);
    hasher.finish()
}
