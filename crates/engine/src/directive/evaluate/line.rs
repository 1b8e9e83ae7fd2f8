//! A line's result: its expression is evaluated, and the odds are put into words.

use std::sync::Arc;

use super::cost::charge;
use super::names::names;
use crate::diagnostic::{Cause, Diagnostic, Span, abridge};
use crate::directive::format::{Format, Formatted, Markup, format_chance, grouped_phrase, number};
use crate::directive::resolve::Line;
use crate::formula::{Evaluator, Expression, Odds, Query, Value};
use crate::hash::fingerprint;
use crate::words::Phrase;

pub(super) const MOST_LISTED_OUTCOMES: usize = 12;

impl Line {
    /// `values` are those of the block's own variables, and then those of the outer ones.
    pub fn evaluate(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Formatted, Diagnostic> {
        if let Some(prose) = &self.prose {
            return self.charged(Formatted::of_prose(&prose.shown(evaluator, values)?), evaluator);
        }
        let odds = self.odds(evaluator, values)?;
        self.format(&odds, evaluator, values)
    }

    pub(super) fn span(&self) -> Span {
        self.text.span
    }

    pub(super) fn odds(&self, evaluator: &mut Evaluator, values: &[Value]) -> Result<Odds, Diagnostic> {
        if self.format.shows_names() {
            return evaluator.eval_value(&self.expression, values);
        }
        evaluator.eval(&self.expression, values).map_err(|diagnostic| {
            let again = (diagnostic.cause == Cause::Other).then(|| evaluator.eval_value(&self.expression, values));
            diagnostic.maybe_help(match again {
                Some(Ok(Odds::Constant(Value::List(_)))) => Some(
                    "join its items with `as list`, take one with `[0]`, or fold it with `sum` or `len`".to_owned(),
                ),
                Some(Ok(Odds::Constant(Value::Record(record)))) if record.row().is_some() => {
                    Some("take one cell, as in `item.price`, or lead to the row's page with `as link`".to_owned())
                }
                _ => None,
            })
        })
    }

    /// `odds` is what the line gave for `values`. A lone cell shows as it was typed.
    pub(super) fn format(
        &self,
        odds: &Odds,
        evaluator: &mut Evaluator,
        values: &[Value],
    ) -> Result<Formatted, Diagnostic> {
        let Some(value) = odds.constant().filter(|_| self.format == Format::Auto) else {
            return self.show(odds, evaluator);
        };
        if let Value::Label(_) = value {
            let markup = self.text.source.ends_with(".source").then(|| Arc::new(Markup::Source));
            return Ok(Formatted { markup, ..self.show(odds, evaluator)? });
        }
        match evaluator.typed(&self.expression, values) {
            Some(typed) => self.charged(Formatted::cell(typed, value.clone()), evaluator),
            None => self.show(odds, evaluator),
        }
    }

    /// `odds` is what the line's expression gave.
    pub fn show(&self, odds: &Odds, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        let (format, span) = (self.format, self.span());
        let is_approximate = evaluator.is_approximate();
        let formatted = match odds.constant() {
            Some(value) if format.shows_names() => names(value, format, evaluator.program(), self.thousands)
                .map(Formatted::of_names)
                .map_err(|message| Diagnostic::error(span, message))?,
            None if format.shows_names() || format == Format::YesNo => {
                return Err(Diagnostic::error(span, "this suffix takes one value, and this is random")
                    .help("leave the suffix out, or ask about a chance, as in `p(d6 > 2) > 50% as yesno`"));
            }
            // The mean of a blank is the error that names its cell.
            value if format == Format::Mean || (format != Format::Auto && value.is_some_and(Value::is_blank)) => {
                self.constant(evaluator.query(Query::Mean, odds, span)?)?
            }
            Some(value) => self.constant(value.clone())?,
            None => self.random(odds, evaluator)?,
        };
        self.charged(self.finished(formatted, is_approximate)?, evaluator)
    }

    pub(super) fn finished(&self, mut formatted: Formatted, is_approximate: bool) -> Result<Formatted, Diagnostic> {
        if is_approximate {
            formatted = formatted.approximated(self.format).map_err(|message| {
                Diagnostic::error(self.span(), message).help("use another suffix, or compute it without `approx`")
            })?;
        }
        Ok(formatted.grouped(self.thousands))
    }

    pub(super) fn constant(&self, value: Value) -> Result<Formatted, Diagnostic> {
        Formatted::constant(value, self.format).map_err(|message| Diagnostic::error(self.span(), message))
    }

    fn random(&self, odds: &Odds, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        let span = self.span();
        if odds.is_endless() {
            return self.endless(odds, evaluator);
        } else if odds.is_range_only() {
            return self.range(odds, evaluator.fingerprint(odds, span)?, evaluator);
        }
        if let Odds::Uniform(low, high) = *odds {
            return self.range(odds, fingerprint((Value::Int(low), Value::Int(high))), evaluator);
        }
        let held = evaluator.distribution(odds, span)?;
        if self.format != Format::Range && held.outcomes().all(|outcome| matches!(outcome, Value::Bool(_))) {
            return self.constant(evaluator.query(Query::Chance, odds, span)?);
        }
        charge(held.pass_cost(), span, evaluator)?;
        if held.outcomes().any(|outcome| matches!(outcome, Value::Label(_))) {
            return self.listed(odds, evaluator);
        }
        let entries = held.entries();
        let is_run = entries.windows(2).all(|pair| match pair {
            [(Value::Int(a), first), (Value::Int(b), second)] => a.checked_add(1) == Some(*b) && first == second,
            _ => false,
        });
        // A run of equally likely ints may come as `Odds::Uniform` too, and must match itself.
        let whole = match is_run {
            true => fingerprint((held.lowest(), held.highest())),
            false => fingerprint(Vec::from_iter(entries.iter().map(|(outcome, weight)| (outcome.canonical(), weight)))),
        };
        self.range(odds, whole, evaluator)
    }

    /// `whole` is the fingerprint of the whole distribution.
    fn range(&self, odds: &Odds, whole: u64, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        let (format, span) = (self.format, self.span());
        let mut end = |query| {
            evaluator.query(query, odds, span).map(|end| match end {
                Value::Bool(holds) => Value::Int(holds.into()),
                other => other,
            })
        };
        let (low, high) = (end(Query::Lowest)?, end(Query::Highest)?);
        if low.canonical() == high.canonical() {
            return self.constant(low);
        }
        let text = Phrase::range(self.end(&low)?, self.end(&high)?);
        Ok(Formatted {
            percent: format.is_percent(&low) && format.is_percent(&high),
            fingerprint: if format == Format::Range { fingerprint((low.canonical(), high.canonical())) } else { whole },
            range: Some(Box::new((low, high))),
            ..Formatted::new(text, evaluator.query(Query::Mean, odds, span)?)
        })
    }

    fn endless(&self, odds: &Odds, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        let span = self.span();
        let (low, mean) = (evaluator.query(Query::Lowest, odds, span)?, evaluator.query(Query::Mean, odds, span)?);
        let whole = (self.format != Format::Range).then(|| mean.canonical());
        Ok(Formatted {
            endless: true,
            percent: self.format.is_percent(&low),
            fingerprint: fingerprint((low.canonical(), whole, "or more")),
            ..Formatted::new(Phrase::word("result.or_more", [("number", self.end(&low)?)]), mean)
        })
    }

    /// One end of a random number.
    fn end(&self, end: &Value) -> Result<Phrase, Diagnostic> {
        if self.format == Format::Odds {
            return Err(Diagnostic::error(self.span(), "`as odds` takes a chance, and this is a random number")
                .help("compare it with something, as in `d6 >= 5 as odds`"));
        }
        number::format(end, self.format).map_err(|message| Diagnostic::error(self.span(), message))
    }

    /// Labels have no range, so each is given with its chance.
    fn listed(&self, odds: &Odds, evaluator: &mut Evaluator) -> Result<Formatted, Diagnostic> {
        let span = self.span();
        let outcomes = evaluator.outcomes(odds, span)?;
        if let Some((blank, _)) = outcomes.iter().find(|pair| pair.0.is_blank() && self.format != Format::Auto) {
            evaluator.query(Query::Mean, &Odds::Constant(blank.clone()), span)?;
        }
        if outcomes.len() > MOST_LISTED_OUTCOMES {
            let message = format!("this has {} outcomes, too many to list in a line", outcomes.len());
            return Err(Diagnostic::error(span, message).help("use a `table` block with a `distribution` line"));
        }
        let listed = outcomes.iter().map(|(outcome, chance)| {
            let chance = Phrase::number(format_chance(chance, evaluator.is_approximate()));
            Phrase::named(grouped_phrase(outcome, self.thousands), chance)
        });
        let text = Phrase::list(listed.collect());
        if self.format != Format::Auto {
            return Err(Diagnostic::error(span, format!("this suffix takes a number, and this is {}", abridge(&text))));
        }
        Ok(Formatted { fingerprint: fingerprint(outcomes), ..Formatted::words(text) })
    }
}

/// `None` where a number was needed from a blank cell.
pub(super) fn unless_blank<T>(result: Result<T, Diagnostic>) -> Result<Option<T>, Diagnostic> {
    match result {
        Err(diagnostic) if diagnostic.cause == Cause::BlankCell => Ok(None),
        other => other.map(Some),
    }
}

/// The values for an expression: those of the block's own variables, and then the outer ones.
pub(super) fn joined<'v>(own: impl IntoIterator<Item = &'v Value>, outer: &'v [Value]) -> Vec<Value> {
    own.into_iter().chain(outer).cloned().collect()
}

/// The one value of an expression that may not be random. `subject` starts the message if it is.
pub(super) fn certain(
    expression: &Expression,
    subject: &str,
    evaluator: &mut Evaluator,
    values: &[Value],
) -> Result<Value, Diagnostic> {
    let odds = evaluator
        .eval_value(expression, values)
        .map_err(|diagnostic| blame(diagnostic, expression.span(), &[], &[]))?;
    odds.constant().cloned().ok_or_else(|| {
        Diagnostic::error(expression.span(), format!("{subject} cannot be random"))
            .help("ask about its chance or its mean, as in `p(…) > 0`")
    })
}

/// Adds the directive and its inputs to an error, which may lie in a formula on another page.
/// `whole` is the place of the expression that was evaluated.
pub(super) fn blame(mut diagnostic: Diagnostic, whole: Span, variables: &[&str], values: &[Value]) -> Diagnostic {
    if !variables.is_empty() {
        diagnostic = diagnostic.note(setting(variables, values));
    }
    let at = diagnostic.span;
    let is_inside = at.file == whole.file && whole.start <= at.start && at.end <= whole.end;
    // An error about a cell keeps pointing to it. A trap shows a cell only as an example.
    if is_inside || (diagnostic.cause != Cause::Trap && diagnostic.related.is_some()) {
        diagnostic
    } else {
        diagnostic.related(whole, "needed here")
    }
}

pub(super) fn setting(variables: &[&str], values: &[Value]) -> String {
    let input = |(name, value): (&&str, &Value)| format!("{name} = {}", abridge(&value.source()));
    format!("with {}", variables.iter().zip(values).map(input).collect::<Vec<_>>().join(", "))
}
