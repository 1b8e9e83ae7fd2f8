//! Everything that a wiki publishes, as one flat list.

use rayon::prelude::*;

use super::Side;
use super::calculator::Live;
use super::outcome::{Outcome, fingerprint_of};
use super::ranges::{Gap, Key, Point, PointRow, Points};
use crate::diagnostic::{Sources, Span};
use crate::directive::{
    Axis, Bars, Body, Computed, Figure, Formatted, Kind, LineResult, LineText, Run, Series, Tally, fingerprint,
    format_number, format_range,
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

impl Item<'_> {
    /// What a block shows beside it.
    pub(super) fn heading(&self) -> &str {
        self.label.unwrap_or(&self.expression)
    }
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
        let items = parts.into_iter().map(|(name, results)| {
            let (span, label, expression) = match name {
                Name::Line(line) => {
                    let expression = line.source.split_whitespace().collect::<Vec<_>>().join(" ");
                    // A line without a label shows its expression, up to the suffix.
                    let is_own = expression
                        .strip_prefix(&line.label)
                        .is_none_or(|rest| !rest.is_empty() && !rest.starts_with(" as "));
                    let label = is_own.then_some(line.label.as_str());
                    (line.span, label, expression)
                }
                Name::Words(words) => (published.directive.span, None, words.to_owned()),
            };
            let (sources, scope, fingerprint) = (side.sources, scope.clone(), results.fingerprint());
            let kind = kind.name();
            Item { published, sources, span, kind, title, label, block: 0, expression, scope, results, fingerprint }
        });
        let mut items: Vec<Item> = items.collect();
        let labels = items.iter().map(Item::heading).chain(axis_label(published.computed));
        let block = labels.map(fingerprint).fold(0, u64::wrapping_add);
        items.iter_mut().for_each(|item| item.block = block);
        items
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

enum Name<'a> {
    Line(&'a LineText),
    Words(&'a str),
}

type Part<'a> = (Name<'a>, Results<'a>);

/// Also gives the block's title.
fn parts<'a>(published: Published<'a>, program: &'a Program) -> (Kind, Option<&'a str>, Vec<Part<'a>>) {
    let one = |result: &'a LineResult| (Name::Line(&result.line), Results::One(&result.formatted));
    match published.computed {
        Computed::Inline(result) => (Kind::Inline, None, vec![one(result)]),
        Computed::Infobox(infobox) => {
            (Kind::Infobox, infobox.title.as_deref(), infobox.results.iter().map(one).collect())
        }
        Computed::Claim(claim) => {
            let outcome = Results::Claim(Box::new(Outcome::of_claim(claim)));
            (Kind::Claim, Some(&claim.says), vec![(Name::Line(&claim.computed.line), outcome)])
        }
        Computed::Table(figure) => (Kind::Table, figure.title.as_deref(), figure_parts(figure)),
        Computed::Chart(figure) => (Kind::Chart, figure.title.as_deref(), figure_parts(figure)),
        Computed::Calculator(calculator) => {
            let version = published.page.version.as_deref();
            let parts = calculator.form.lines().zip(&calculator.results).map(|(line, result)| {
                (Name::Line(&result.line), Results::Calculator(Live { program, version, calculator, line, result }))
            });
            (Kind::Calculator, calculator.title.as_deref(), parts.collect())
        }
    }
}

fn figure_parts(figure: &Figure) -> Vec<Part<'_>> {
    let mut parts: Vec<Part> = match &figure.body {
        Body::Lines { x, series } => {
            series.iter().map(|series| (Name::Line(&series.line), Results::Curve { x, series })).collect()
        }
        Body::Distributions { label: axis, outcomes, series } => {
            series.iter().map(|bars| (Name::Line(&bars.line), Results::Bars { figure, axis, outcomes, bars })).collect()
        }
        Body::Heat { x, rows, line, cells } => vec![(Name::Line(line), Results::Heat { x, rows, cells })],
        // The keys are compared with each other column, where there is one.
        Body::Data { columns, rows } => (usize::from(columns.len() > 1)..columns.len())
            .map(|column| (Name::Words(&columns[column]), Results::Column { axis: &columns[0], rows, column }))
            .collect(),
    };
    if !figure.notes.is_empty() {
        parts.push((Name::Words("its note"), Results::Words(figure.notes.join(" "))));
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
