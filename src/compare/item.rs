//! Everything that a wiki publishes, as one flat list.

use rayon::prelude::*;
use sourcedive_engine::hash::fingerprint;

use super::Side;
use super::calculator::Live;
use super::outcome::{Outcome, fingerprint_of};
use super::ranges::{Gap, Key, Point, PointRow, Points};
use crate::diagnostic::{Sources, Span};
use crate::directive::{
    Axis, Bars, Body, Computed, Figure, Formatted, Kind, LineResult, LineText, Run, Series, Tally, format_number,
    format_range,
};
use crate::formula::{Program, Value};
use crate::page::Published;

/// An inline value, or one line of a block.
pub(super) struct Item<'a> {
    pub(super) published: Published<'a>,
    pub(super) sources: &'a Sources,
    pub(super) span: Span,
    pub(super) kind: &'static str,
    pub(super) title: Option<&'a str>,
    pub(super) label: Option<&'a str>,
    /// Of all the labels of its block, which tell two blocks apart that share one.
    pub(super) block: u64,
    pub(super) expression: String,
    /// The keys of what the sections and includes around it were repeated for.
    pub(super) scope: String,
    pub(super) results: Results<'a>,
    /// Of the inputs and results alone, whatever they are called.
    pub(super) fingerprint: u64,
}

pub(super) enum Results<'a> {
    One(&'a Formatted),
    Words(String),
    Claim(Box<Outcome>),
    Curve { x: &'a Axis, series: &'a Series },
    Bars { figure: &'a Figure, axis: &'a str, outcomes: &'a [Value], bars: &'a Bars },
    Heat { x: &'a Axis, rows: &'a Axis, cells: &'a [Formatted] },
    Column { axis: &'a str, rows: &'a [Vec<Formatted>], column: usize },
    Calculator(Live<'a>),
}

pub(super) fn items<'a>(side: &Side<'a>) -> Vec<Item<'a>> {
    let of_directive = |&published: &Published<'a>| {
        let (kind, title, parts) = parts(published, side.program);
        let scope = scope(published, side.program);
        let headings = parts.iter().map(|(name, _)| name.label.unwrap_or(&name.expression));
        let block = headings.chain(axis_label(published.computed)).map(fingerprint).fold(0, u64::wrapping_add);
        parts.into_iter().map(move |(PartName { span, label, expression }, results)| {
            let (span, sources, kind) = (span.unwrap_or(published.directive.span), side.sources, kind.name());
            let (scope, fingerprint) = (scope.clone(), results.fingerprint());
            Item { published, sources, span, kind, title, label, block, expression, scope, results, fingerprint }
        })
    };
    side.published.par_iter().flat_map_iter(of_directive).collect()
}

fn axis_label(computed: &Computed) -> Option<&str> {
    let (Computed::Table(figure) | Computed::Chart(figure)) = computed else { return None };
    match &figure.body {
        Body::Lines { x, .. } | Body::Heat { x, .. } => Some(&x.label),
        Body::Distributions { label, .. } => Some(label),
        Body::Data { columns, .. } => columns.first().map(String::as_str),
    }
}

/// A row is known by its key, so that it stays the same row when one of its cells changes.
pub(super) fn name_of(value: &Value, program: &Program) -> String {
    match value {
        Value::Record(record) if let Some(row) = record.row() => program.tables()[row.table].key_text(row.position),
        _ => format_number(value),
    }
}

/// Without the page's own row.
fn scope(published: Published, program: &Program) -> String {
    let own = published.scope.iter().filter(|value| published.page.row.as_ref().is_none_or(|row| row.value != **value));
    own.map(|value| name_of(value, program)).collect::<Vec<_>>().join(", ")
}

struct PartName<'a> {
    span: Option<Span>,
    label: Option<&'a str>,
    expression: String,
}

impl<'a> PartName<'a> {
    fn line(line: &'a LineText) -> Self {
        let expression = line.source.split_whitespace().collect::<Vec<_>>().join(" ");
        // A line without a label shows its expression, up to the suffix.
        let is_own =
            expression.strip_prefix(&line.label).is_none_or(|rest| !rest.is_empty() && !rest.starts_with(" as "));
        Self { span: Some(line.span), label: is_own.then_some(&line.label), expression }
    }

    fn words(words: &str) -> Self {
        Self { span: None, label: None, expression: words.to_owned() }
    }
}

type Part<'a> = (PartName<'a>, Results<'a>);

/// Also gives the block's title.
fn parts<'a>(published: Published<'a>, program: &'a Program) -> (Kind, Option<&'a str>, Vec<Part<'a>>) {
    let one = |result: &'a LineResult| (PartName::line(&result.line), Results::One(&result.formatted));
    match published.computed {
        Computed::Inline(result) => (Kind::Inline, None, vec![one(result)]),
        Computed::Infobox(infobox) => {
            (Kind::Infobox, infobox.title.as_deref(), infobox.results.iter().map(one).collect())
        }
        Computed::Claim(claim) => {
            let outcome = Results::Claim(Box::new(Outcome::of_claim(claim)));
            (Kind::Claim, Some(&claim.says), vec![(PartName::line(&claim.computed.line), outcome)])
        }
        Computed::Table(figure) => (Kind::Table, figure.title.as_deref(), figure_parts(figure)),
        Computed::Chart(figure) => (Kind::Chart, figure.title.as_deref(), figure_parts(figure)),
        Computed::Calculator(calculator) => {
            let version = published.page.version.as_deref();
            let parts = calculator.form.lines().zip(&calculator.results).map(|(line, result)| {
                (PartName::line(&result.line), Results::Calculator(Live { program, version, calculator, line, result }))
            });
            (Kind::Calculator, calculator.title.as_deref(), parts.collect())
        }
    }
}

fn figure_parts(figure: &Figure) -> Vec<Part<'_>> {
    let mut parts: Vec<Part> = match &figure.body {
        Body::Lines { x, series } => {
            series.iter().map(|series| (PartName::line(&series.line), Results::Curve { x, series })).collect()
        }
        Body::Distributions { label: axis, outcomes, series } => series
            .iter()
            .map(|bars| (PartName::line(&bars.line), Results::Bars { figure, axis, outcomes, bars }))
            .collect(),
        Body::Heat { x, rows, line, cells } => vec![(PartName::line(line), Results::Heat { x, rows, cells })],
        // The keys are compared with each other column, where there is one.
        Body::Data { columns, rows } => (usize::from(columns.len() > 1)..columns.len())
            .map(|column| (PartName::words(&columns[column]), Results::Column { axis: &columns[0], rows, column }))
            .collect(),
    };
    if !figure.notes.is_empty() {
        parts.push((PartName::words("its note"), Results::Words(figure.notes.join(" "))));
    }
    parts
}

impl Results<'_> {
    /// Every input with its result.
    pub(super) fn points(&self) -> Points {
        match *self {
            Self::One(formatted) => Points::single(Outcome::of(formatted)),
            Self::Words(ref words) => Points::single(Outcome::words(words)),
            Self::Claim(ref outcome) => Points::single(Outcome::clone(outcome)),
            Self::Calculator(ref live) => Points::single(Outcome::of(&live.result.formatted)),
            Self::Curve { x, series } => Points::along(&x.label, on_axis(x, |point| series.at(point))),
            Self::Heat { x, rows, cells } => {
                let points = |row| on_axis(x, |at| &cells[row * x.len() + at]);
                let all = (0..rows.len()).map(|row| PointRow { at: Some(key(rows, row)), points: points(row) });
                Points { rows_axis: rows.label.clone(), rows: all.collect(), ..Points::along(&x.label, Vec::new()) }
            }
            Self::Bars { figure, axis, outcomes, bars } => {
                let point = |(nth, (at, formatted)): (usize, (&Value, _))| match figure.bins.get(nth) {
                    Some((low, high)) => {
                        let name = format_range(&format_number(low), &format_number(high));
                        Point::named(at.clone(), name, formatted)
                    }
                    None => Point { at: Some(Key::of(at.clone())), outcome: Outcome::of(formatted) },
                };
                let gap = match bars.tally {
                    _ if figure.window.is_some() || !figure.bins.is_empty() || !figure.notes.is_empty() => Gap::Nothing,
                    Tally::Exactly => Gap::Impossible,
                    Tally::AtLeast => Gap::AsNext,
                    Tally::AtMost => Gap::AsPrevious,
                };
                Points {
                    gap,
                    ..Points::along(axis, outcomes.iter().zip(&bars.chances).enumerate().map(point).collect())
                }
            }
            Self::Column { axis, rows, column } => {
                let point =
                    |row: &Vec<Formatted>| Point::named(row[0].value.clone(), row[0].text.clone(), &row[column]);
                Points::along(axis, rows.iter().map(point).collect())
            }
        }
    }

    /// What is said of an item that only one side has.
    pub(super) fn summary(&self) -> String {
        let points = self.points();
        match points.rows.iter().flat_map(|row| &row.points).collect::<Vec<_>>()[..] {
            [only] => only.outcome.text.clone(),
            ref many => format!("{} values", many.len()),
        }
    }

    fn fingerprint(&self) -> u64 {
        match self {
            Self::One(formatted) => fingerprint_of(formatted),
            // By runs, since most of a wiki's points are in curves, and most curves stay as they are.
            Self::Curve { x, series } if x.is_range() => {
                let run = |Run { points, formatted }: &Run| {
                    (x.value(points.start), x.value(points.end - 1), points.len(), fingerprint_of(formatted))
                };
                fingerprint(series.runs.iter().map(run).collect::<Vec<_>>())
            }
            Self::Words(_)
            | Self::Claim(_)
            | Self::Curve { .. }
            | Self::Bars { .. }
            | Self::Heat { .. }
            | Self::Column { .. }
            | Self::Calculator(_) => self.points().fingerprint(),
        }
    }
}

fn key(axis: &Axis, point: usize) -> Key {
    Key { value: axis.value(point), name: (!axis.is_range()).then(|| axis.name(point)) }
}

fn on_axis<'a>(x: &Axis, result: impl Fn(usize) -> &'a Formatted) -> Vec<Point> {
    (0..x.len()).map(|at| Point { at: Some(key(x, at)), outcome: Outcome::of(result(at)) }).collect()
}
