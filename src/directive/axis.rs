//! The inputs that a directive runs over: a variable, its domain, and what `where` and `sort` make of it.

use std::ops::Range;

use super::entries::{Entries, Entry};
use super::line::{blame, words};
use super::shown::charge;
use super::{Context, Line, number};
use crate::diagnostic::{Excerpt, Problem, Span, abridge};
use crate::formula::{DefId, Domain, Expression, Odds, Query, TokenKind, Uses, Value};

const MOST_POINTS: u64 = 100_000;
const STEPS_PER_SELECTED_VALUE: u64 = 100;

pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) variable: String,
    domain: Domain,
    /// The places in the domain that `where` and `sort` leave, in their order.
    kept: Option<Vec<usize>>,
    sorted: bool,
}

impl Axis {
    pub(crate) fn len(&self) -> usize {
        self.kept.as_ref().map_or(self.domain.count() as usize, Vec::len)
    }

    pub(crate) fn value(&self, point: usize) -> Value {
        self.domain.nth(self.kept.as_ref().map_or(point, |kept| kept[point]) as u64)
    }

    /// Whether the points are ascending numbers. Otherwise they are categories.
    pub(crate) fn is_range(&self) -> bool {
        matches!(self.domain, Domain::Range(_)) && !self.sorted
    }

    /// Whether a point follows the one before it in a range, with none left out between.
    pub(crate) fn continues(&self, point: usize) -> bool {
        point > 0 && self.is_range() && self.kept.as_ref().is_none_or(|kept| kept[point - 1] + 1 == kept[point])
    }

    /// Some neighbouring points in words: `5`, `0–199`, `−200 to −1`.
    pub(crate) fn spell(&self, points: Range<usize>) -> String {
        let first = number::spell(&self.value(points.start));
        if points.len() > 1 { number::range(&first, &number::spell(&self.value(points.end - 1))) } else { first }
    }

    pub(super) fn select(&mut self, context: &mut Context, selection: &Selection) -> Option<()> {
        if selection.condition.is_some() || selection.order.is_some() {
            self.kept = Some(selection.apply(context, &[&self.variable], self.len(), |point| vec![self.value(point)])?);
            self.sorted = selection.order.is_some();
        }
        Some(())
    }
}

/// `favor` or `favor = -200..1000`, as an `x`, `rows` or `input` line has it.
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) label: String,
    pub(super) span: Span,
    domain: Option<Excerpt>,
}

impl Variable {
    pub(super) fn parse(entry: &Entry, text: &Excerpt) -> Result<Self, Problem> {
        let (name, domain) = match &words(text)[..] {
            [(name, token)] if matches!(token.kind, TokenKind::Name) => (*name, None),
            [(name, token), ("=", equals), _, ..] if matches!(token.kind, TokenKind::Name) => {
                (*name, Some(text.slice(equals.bytes.end..text.text().len()).trimmed()))
            }
            _ => {
                return Err(Problem::error(text.whole(), "expected a name, or a name and its domain")
                    .help(format!("write `{0}: level` or `{0}: level = 1..20`", entry.key)));
            }
        };
        let label = entry.label.clone().unwrap_or_else(|| name.to_owned());
        Ok(Self { name: name.to_owned(), label, span: text.whole(), domain })
    }

    pub(super) fn has_domain(&self) -> bool {
        self.domain.is_some()
    }

    /// `place` is the variable's among those of `lines`, and each point has `results` results.
    pub(super) fn axis(
        self,
        context: &mut Context,
        lines: &[Line],
        place: usize,
        results: usize,
        uses: &mut Vec<Uses>,
    ) -> Option<Axis> {
        let domain = self.domain(context, lines, place, uses)?;
        let help = format!("narrow the range or give it a `step`, as in `{} = 0..1000000 step 1000`", self.name);
        context.report(check_points(domain.count(), results, self.span).map_err(|problem| problem.help(help)))?;
        Some(Axis { label: self.label, variable: self.name, domain, kept: None, sorted: false })
    }

    pub(super) fn domain(
        &self,
        context: &mut Context,
        lines: &[Line],
        place: usize,
        uses: &mut Vec<Uses>,
    ) -> Option<Domain> {
        let domain = match &self.domain {
            Some(text) => {
                let syntax = context.program.compile_domain(context.game, text, context.problems)?;
                uses.push(syntax.uses.clone());
                context.evaluator.domain(&syntax)
            }
            None => self.inferred_domain(context, lines, place),
        };
        let domain = context.report(domain)?;
        let is_compound = |choice: &Value| matches!(choice, Value::List(_) | Value::Table(_) | Value::Row(_));
        if matches!(&domain, Domain::Choices(choices) if choices.iter().any(is_compound)) {
            let problem = Problem::error(self.span, "the choices of an input are numbers, bools or labels");
            return context.fail(problem.help("run over positions or keys, and look the rest up with `[…]`"));
        }
        Some(domain)
    }

    fn inferred_domain(&self, context: &mut Context, lines: &[Line], place: usize) -> Result<Domain, Problem> {
        let name = abridge(&self.name);
        let help = format!("give it one here, as in `{name} = 0..100`");
        let mut found: Option<(DefId, Domain)> = None;
        for (definition, parameter) in parameters(lines, place) {
            match (context.evaluator.parameter_domain(definition, parameter)?, &found) {
                (Some(domain), None) => found = Some((definition, domain)),
                (Some(domain), Some((other, first))) if domain != *first => {
                    let [a, b] = [*other, definition].map(|id| &context.program.definition(id).name);
                    let message = format!("`{name}` has one domain in `{a}` and another in `{b}`");
                    return Err(Problem::error(self.span, message).help(help));
                }
                _ => {}
            }
        }
        let message = format!("`{name}` is not passed to a parameter that has a domain");
        found.map(|(_, domain)| domain).ok_or_else(|| Problem::error(self.span, message).help(help))
    }
}

/// The parameters that the lines pass one of their variables to.
pub(super) fn parameters(lines: &[Line], place: usize) -> impl Iterator<Item = (DefId, usize)> {
    lines.iter().flat_map(move |line| line.expression.passed_to(place))
}

pub(super) fn check_points(points: u64, results: usize, span: Span) -> Result<(), Problem> {
    match points.saturating_mul(results.max(1) as u64) {
        ..=MOST_POINTS => Ok(()),
        total => Err(Problem::error(span, format!("this makes {total} points, past the limit of {MOST_POINTS}"))),
    }
}

/// The `where` and `sort` lines.
pub(super) struct Selection {
    condition: Option<Expression>,
    order: Option<Expression>,
}

impl Selection {
    pub(super) fn compile(
        context: &mut Context,
        entries: &Entries,
        variables: &[&str],
        uses: &mut Vec<Uses>,
    ) -> Option<Self> {
        let [condition, order] = ["where", "sort"].map(|key| {
            let Some(entry) = entries.get(key) else { return Some(None) };
            let expression = context.program.compile(context.game, &entry.value, variables, context.problems)?;
            uses.push(expression.uses.clone());
            Some(Some(expression))
        });
        Some(Self { condition: condition?, order: order? })
    }

    /// The rows that are kept, in order. Ties stay as they were.
    pub(super) fn apply(
        &self,
        context: &mut Context,
        variables: &[&str],
        rows: usize,
        values_of: impl Fn(usize) -> Vec<Value>,
    ) -> Option<Vec<usize>> {
        let mut kept = Vec::new();
        for row in 0..rows {
            let values = values_of(row);
            let point = &values;
            let blamed = |expression| move |problem| blame(problem, expression, variables, point);
            if let Some(condition) = &self.condition {
                let holds = holds(context, condition, &values).map_err(blamed(condition));
                if !context.report(holds)? {
                    continue;
                }
            }
            let key = self.order.as_ref().map(|order| sort_key(context, order, &values).map_err(blamed(order)));
            kept.push((context.report(key.transpose())?, row));
        }
        if let Some(condition) = self.condition.as_ref().filter(|_| kept.is_empty()) {
            return context.fail(Problem::error(condition.text.whole(), "`where` keeps no row"));
        }
        kept.sort();
        Some(kept.into_iter().map(|(_, row)| row).collect())
    }
}

fn evaluate(context: &mut Context, expression: &Expression, values: &[Value]) -> Result<Odds, Problem> {
    charge(STEPS_PER_SELECTED_VALUE * values.len() as u64, expression.text.whole(), context.evaluator)?;
    context.evaluator.eval(expression, values)
}

fn holds(context: &mut Context, condition: &Expression, values: &[Value]) -> Result<bool, Problem> {
    let span = condition.text.whole();
    match evaluate(context, condition, values)? {
        Odds::Sure(value) => value.truth().ok_or_else(|| Problem::error(span, "`where` takes a condition")),
        _ => Err(Problem::error(span, "`where` cannot be random").help("ask about its chance, as in `p(…) > 0`")),
    }
}

/// A random number sorts by its mean, and a bool by its chance.
fn sort_key(context: &mut Context, order: &Expression, values: &[Value]) -> Result<Value, Problem> {
    Ok(match evaluate(context, order, values)? {
        Odds::Sure(label @ Value::Label(_)) => label,
        odds => context.evaluator.query(Query::Mean, &odds, order.text.whole())?.canonical(),
    })
}
