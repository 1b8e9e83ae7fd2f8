//! Everything that a wiki publishes, as one flat list.

use super::calculator::Live;
use super::outcome::{Outcome, fingerprint_of};
use super::ranges::{Gap, Point, Points, Row};
use crate::directive::{Axis, Bars, Body, Computed, Formatted, Kind, Line, LineResult, Run, Series, fingerprint};
use crate::formula::Value;
use crate::site::Computation;

/// An inline value, or one line of a block.
pub(super) struct Item<'a> {
    pub(super) page: &'a str,
    pub(super) game: &'a str,
    pub(super) line: usize,
    pub(super) kind: Kind,
    pub(super) label: Option<&'a str>,
    pub(super) expression: String,
    pub(super) results: Results<'a>,
    /// Of the inputs and results alone, whatever they are called.
    pub(super) fingerprint: u64,
}

pub(super) enum Results<'a> {
    One(Outcome),
    Curve { x: &'a Axis, series: &'a Series },
    Bars { axis: &'a str, outcomes: &'a [Value], bars: &'a Bars },
    Heat { x: &'a Axis, rows: &'a Axis, cells: &'a [Formatted] },
    Column { axis: &'a str, rows: &'a [Vec<Formatted>], column: usize },
    Calculator(Live<'a>),
}

pub(super) fn items(wiki: &Computation) -> Vec<Item<'_>> {
    let loaded = &wiki.resolved.loaded;
    let mut items = Vec::new();
    for crate::wiki::Published { page, directive, computed, .. } in wiki.published() {
        let (kind, parts) = parts(computed, wiki);
        items.extend(parts.into_iter().map(|(name, results)| {
            let (span, label, expression) = match name {
                Name::Line(line) => {
                    let expression = line.source.split_whitespace().collect::<Vec<_>>().join(" ");
                    let label = (!expression.starts_with(&line.label)).then_some(line.label.as_str());
                    (line.expression.text.whole(), label, expression)
                }
                Name::Column(column) => (directive.span, None, column.to_owned()),
            };
            let (line, fingerprint) = (loaded.sources.line(span), results.fingerprint());
            let (page, game) = (loaded.sources.path(page.file.file), page.file.game.as_str());
            Item { page, game, line, kind, label, expression, results, fingerprint }
        }));
    }
    items
}

enum Name<'a> {
    Line(&'a Line),
    Column(&'a str),
}

type Part<'a> = (Name<'a>, Results<'a>);

fn parts<'a>(computed: &'a Computed, wiki: &'a Computation) -> (Kind, Vec<Part<'a>>) {
    let one = |result: &'a LineResult| (Name::Line(&result.line), Results::One(Outcome::of(&result.formatted)));
    match computed {
        Computed::Inline(result) => (Kind::Inline, vec![one(result)]),
        Computed::Infobox(infobox) => (Kind::Infobox, infobox.results.iter().map(one).collect()),
        Computed::Claim(claim) => {
            (Kind::Claim, vec![(Name::Line(&claim.computed.line), Results::One(Outcome::of_claim(claim)))])
        }
        Computed::Table(figure) => (Kind::Table, figure_parts(&figure.body)),
        Computed::Chart(figure) => (Kind::Chart, figure_parts(&figure.body)),
        Computed::Calculator(calculator) => {
            let live = |result| Live { program: &wiki.resolved.program, inputs: &calculator.inputs, result };
            let part = |result: &'a LineResult| (Name::Line(&result.line), Results::Calculator(live(result)));
            (Kind::Calculator, calculator.results.iter().map(part).collect())
        }
    }
}

fn figure_parts(body: &Body) -> Vec<Part<'_>> {
    match body {
        Body::Lines { x, series } => {
            series.iter().map(|series| (Name::Line(&series.line), Results::Curve { x, series })).collect()
        }
        Body::Distributions { label: axis, outcomes, series } => {
            series.iter().map(|bars| (Name::Line(&bars.line), Results::Bars { axis, outcomes, bars })).collect()
        }
        Body::Heat { x, rows, line, cells } => vec![(Name::Line(line), Results::Heat { x, rows, cells })],
        Body::Data { columns, rows } => (1..columns.len())
            .map(|column| (Name::Column(&columns[column]), Results::Column { axis: &columns[0], rows, column }))
            .collect(),
    }
}

impl Results<'_> {
    /// Every input with its result. Only items that differ are spread out so far.
    pub(super) fn points(&self) -> Points {
        match *self {
            Self::One(ref outcome) => Points::single(outcome.clone()),
            Self::Calculator(ref live) => Points::single(Outcome::of(&live.result.formatted)),
            Self::Curve { x, series } => Points::along(&x.label, on_axis(x, |point| series.at(point))),
            Self::Heat { x, rows, cells } => {
                let row = |row| Row { at: Some(rows.value(row)), points: on_axis(x, |at| &cells[row * x.len() + at]) };
                let all = (0..rows.len()).map(row).collect();
                Points { rows_axis: rows.label.clone(), rows: all, ..Points::along(&x.label, Vec::new()) }
            }
            Self::Bars { axis, outcomes, bars } => {
                let point = |(at, formatted): (&Value, _)| Point::new(at.clone(), at.to_f64().is_some(), formatted);
                let gap = if bars.at_least { Gap::AsNext } else { Gap::Impossible };
                Points { gap, ..Points::along(axis, outcomes.iter().zip(&bars.chances).map(point).collect()) }
            }
            Self::Column { axis, rows, column } => Points::along(
                axis,
                rows.iter().map(|row| Point::new(row[0].value.clone(), false, &row[column])).collect(),
            ),
        }
    }

    /// What is said of an item that only one version has.
    pub(super) fn summary(&self) -> String {
        let points = self.points();
        match points.rows.iter().flat_map(|row| &row.points).collect::<Vec<_>>()[..] {
            [only] => only.outcome.text.clone(),
            ref many => format!("{} values", many.len()),
        }
    }

    fn fingerprint(&self) -> u64 {
        match self {
            // By runs, since most of a wiki's points are in curves, and most curves stay as they are.
            Self::Curve { x, series } => {
                let run = |run: &Run| {
                    (
                        x.value(run.points.start),
                        x.value(run.points.end - 1),
                        run.points.len(),
                        fingerprint_of(&run.formatted),
                    )
                };
                fingerprint(series.runs.iter().map(run).collect::<Vec<_>>())
            }
            _ => self.points().fingerprint(),
        }
    }
}

fn on_axis<'a>(x: &Axis, result: impl Fn(usize) -> &'a Formatted) -> Vec<Point> {
    (0..x.len()).map(|point| Point::new(x.value(point), x.is_range(), result(point))).collect()
}
