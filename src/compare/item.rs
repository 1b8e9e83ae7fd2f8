//! Everything that a wiki publishes, as one flat list.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sourcedive_engine::hash::fingerprint;

use super::RevisionResults;
use super::calculator::CalculatorLine;
use super::figure_rows::{self, FigureRows, PairedFigures};
use super::outcome::{ShownOutcome, fingerprint_of};
use super::ranges::{Gap, PointKey, PointRow, ResultPoint, ResultPoints};
use super::rows::RowPair;
use crate::diagnostic::{Sources, Span};
use crate::directive::{
    Axis, Bars, Body, Computed, Figure, Formatted, Kind, LineResult, LineText, Run, Series, Tally, format_number,
    format_range,
};
use crate::formula::{Program, Table, Value};
use crate::page::Published;
use crate::wiki::text::one_line;

/// An inline value, or one line of a block.
pub(super) struct ComparedItem<'a> {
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
    pub(super) results: ItemResults<'a>,
    /// Of the inputs and results alone, whatever they are called.
    pub(super) fingerprint: u64,
}

impl ComparedItem<'_> {
    pub(super) fn is_repeated(&self) -> bool {
        self.published.page.row.is_some() || !self.scope.is_empty()
    }
}

/// A `place` is a figure, and which of its lines or columns this is.
pub(super) enum ItemResults<'a> {
    One(&'a Formatted),
    Words(String),
    Claim(Box<ShownOutcome>),
    Curve { x: &'a Axis, series: &'a Series, place: (&'a Figure, usize) },
    Bars { figure: &'a Figure, axis: &'a str, outcomes: &'a [Value], bars: &'a Bars },
    Heat { x: &'a Axis, rows: &'a Axis, cells: &'a [Formatted] },
    Column { axis: &'a str, rows: &'a [Vec<Formatted>], place: (&'a Figure, usize) },
    Calculator(CalculatorLine<'a>),
}

/// `programs` are those of both revisions.
pub(super) fn items<'a>(side: &RevisionResults<'a>, programs: [&Program; 2]) -> Vec<ComparedItem<'a>> {
    let of_directive = |&published: &Published<'a>| {
        let ((kind, parts), title) = (parts(published, side.program), title(published.computed));
        let scope = scope(published, side.program, programs);
        let headings = parts.iter().map(|(name, _)| name.label.unwrap_or(&name.expression));
        let block = headings.chain(axis_label(published.computed)).map(fingerprint).fold(0, u64::wrapping_add);
        parts.into_iter().map(move |(PartName { span, label, expression }, results)| {
            let (span, sources, kind) = (span.unwrap_or(published.directive.span), side.sources, kind.name());
            let (scope, fingerprint) = (scope.clone(), results.fingerprint());
            ComparedItem {
                published,
                sources,
                span,
                kind,
                title,
                label,
                block,
                expression,
                scope,
                results,
                fingerprint,
            }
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
fn scope(published: Published, program: &Program, programs: [&Program; 2]) -> String {
    let own = published.scope.iter().filter(|value| published.page.row.as_ref().is_none_or(|row| row.value != **value));
    let names = own.flat_map(|value| [Some(name_of(value, program)), telling_cell(value, program, programs)]);
    names.flatten().collect::<Vec<_>>().join(", ")
}

/// For a row whose key repeats in either revision, its first label that the rows of that key do not all share.
fn telling_cell(value: &Value, program: &Program, programs: [&Program; 2]) -> Option<String> {
    let (Value::Record(record), Some(row)) = (value, value.row()) else { return None };
    let table = &program.tables()[row.table];
    let tables = programs.into_iter().filter_map(|program| program.tables().find(row.table));
    let groups =
        tables.map(|it| (it, it.rows_of_key(table.cell(row.position, 0)).to_vec())).filter(|(_, rows)| rows.len() > 1);
    let groups = Some(Vec::from_iter(groups)).filter(|groups| !groups.is_empty())?;
    table.column_names().iter().enumerate().skip(1).find_map(|(column, name)| {
        let own = record.get(name)?.as_label().filter(|_| !table.is_source(column))?;
        let varies = |(table, rows): &(&Arc<Table>, Vec<u32>)| {
            let mut cells = rows
                .iter()
                .map(|&row| if let Value::Record(it) = &table.rows()[row as usize] { it.get(name) } else { None });
            cells.next().is_some_and(|first| cells.any(|cell| cell != first))
        };
        groups.iter().any(varies).then(|| own.to_owned())
    })
}

pub(super) fn title(computed: &Computed) -> Option<&str> {
    match computed {
        Computed::Inline(_) => None,
        Computed::Infobox(infobox) => infobox.title.as_deref(),
        Computed::Claim(claim) => Some(&claim.says),
        Computed::Table(figure) | Computed::Chart(figure) => figure.title.as_deref(),
        Computed::Calculator(calculator) => calculator.title.as_deref(),
    }
}

/// One for each line of a directive. They are equal where its results are.
pub(super) fn fingerprints(published: Published, program: &Program) -> Vec<u64> {
    parts(published, program).1.iter().map(|(_, results)| results.fingerprint()).collect()
}

/// A line without a label shows its expression, up to the suffix.
pub(super) fn own_label(line: &LineText) -> Option<&str> {
    let expression = one_line(&line.source);
    let rest = expression.strip_prefix(&line.label);
    rest.is_none_or(|rest| !rest.is_empty() && !rest.starts_with(" as ")).then_some(&line.label)
}

/// Where keys repeat, rows are paired by all that their table shows, and named by what tells them apart.
pub(super) fn paired_points(results: [&ItemResults; 2]) -> [ResultPoints; 2] {
    let [Some(old), Some(new)] = results.map(ItemResults::place) else { return results.map(ItemResults::points) };
    if !results.iter().any(|results| results.has_repeated_keys()) {
        return results.map(ItemResults::points);
    }
    let (places, sheets) = ([old, new], [old.0, new.0].map(FigureRows::of));
    let PairedFigures { columns, rows } = figure_rows::pair([&sheets[0], &sheets[1]]);
    [0, 1].map(|side| {
        let point = |pair: &RowPair| {
            let row = &sheets[side].rows[pair.rows[side]?];
            let cells = pair.told_by.iter().filter_map(|&column| Some(&*row.cells[columns[column][side]?].text));
            let name = [&*row.name.text].into_iter().chain(cells).collect::<Vec<_>>().join(", ");
            Some(ResultPoint::named(row.key.clone(), name, row.cells[places[side].1]))
        };
        ResultPoints::along(sheets[side].axis, rows.iter().filter_map(point).collect())
    })
}

struct PartName<'a> {
    span: Option<Span>,
    label: Option<&'a str>,
    expression: String,
}

impl<'a> PartName<'a> {
    fn line(line: &'a LineText) -> Self {
        Self { span: Some(line.span), label: own_label(line), expression: one_line(&line.source) }
    }

    fn words(words: &str) -> Self {
        Self { span: None, label: None, expression: words.to_owned() }
    }
}

type ItemPart<'a> = (PartName<'a>, ItemResults<'a>);

fn parts<'a>(published: Published<'a>, program: &'a Program) -> (Kind, Vec<ItemPart<'a>>) {
    let one = |result: &'a LineResult| (PartName::line(&result.line), ItemResults::One(&result.formatted));
    match published.computed {
        Computed::Inline(result) => (Kind::Inline, vec![one(result)]),
        Computed::Infobox(infobox) => (Kind::Infobox, infobox.results.iter().map(one).collect()),
        Computed::Claim(claim) => {
            let outcome = ItemResults::Claim(Box::new(ShownOutcome::of_claim(claim)));
            (Kind::Claim, vec![(PartName::line(&claim.computed.line), outcome)])
        }
        Computed::Table(figure) => (Kind::Table, figure_parts(figure)),
        Computed::Chart(figure) => (Kind::Chart, figure_parts(figure)),
        Computed::Calculator(calculator) => {
            let version = published.page.version.as_deref();
            let parts = calculator.form.lines().zip(&calculator.results).map(|(line, result)| {
                (
                    PartName::line(&result.line),
                    ItemResults::Calculator(CalculatorLine { program, version, calculator, line, result }),
                )
            });
            (Kind::Calculator, parts.collect())
        }
    }
}

fn figure_parts(figure: &Figure) -> Vec<ItemPart<'_>> {
    let mut parts: Vec<ItemPart> = match &figure.body {
        Body::Lines { x, series } => series
            .iter()
            .zip(0..)
            .map(|(series, nth)| (PartName::line(&series.line), ItemResults::Curve { x, series, place: (figure, nth) }))
            .collect(),
        Body::Distributions { label: axis, outcomes, series } => series
            .iter()
            .map(|bars| (PartName::line(&bars.line), ItemResults::Bars { figure, axis, outcomes, bars }))
            .collect(),
        Body::Heat { x, rows, line, cells } => vec![(PartName::line(line), ItemResults::Heat { x, rows, cells })],
        // The keys are compared with each other column, where there is one.
        Body::Data { columns, rows } => (usize::from(columns.len() > 1)..columns.len())
            .map(|column| {
                (
                    PartName::words(&columns[column]),
                    ItemResults::Column { axis: &columns[0], rows, place: (figure, column) },
                )
            })
            .collect(),
    };
    if !figure.notes.is_empty() {
        parts.push((PartName::words("its note"), ItemResults::Words(figure.notes.join(" "))));
    }
    parts
}

impl ItemResults<'_> {
    fn place(&self) -> Option<(&Figure, usize)> {
        if let Self::Curve { place, .. } | Self::Column { place, .. } = self { Some(*place) } else { None }
    }

    pub(super) fn has_repeated_keys(&self) -> bool {
        let mut seen = FxHashSet::default();
        if let Self::Curve { x, .. } = self {
            !x.is_range() && !(0..x.len()).all(|at| seen.insert(x.name(at)))
        } else {
            matches!(self, Self::Column { rows, .. } if !rows.iter().all(|row| seen.insert(row[0].text.clone())))
        }
    }

    /// Every input with its result.
    pub(super) fn points(&self) -> ResultPoints {
        match *self {
            Self::One(formatted) => ResultPoints::single(ShownOutcome::of(formatted)),
            Self::Words(ref words) => ResultPoints::single(ShownOutcome::words(words)),
            Self::Claim(ref outcome) => ResultPoints::single(ShownOutcome::clone(outcome)),
            Self::Calculator(ref live) => ResultPoints::single(ShownOutcome::of(&live.result.formatted)),
            Self::Curve { x, series, .. } => ResultPoints::along(&x.label, on_axis(x, |point| series.at(point))),
            Self::Heat { x, rows, cells } => {
                let points = |row| on_axis(x, |at| &cells[row * x.len() + at]);
                let all = (0..rows.len()).map(|row| PointRow { at: Some(key(rows, row)), points: points(row) });
                ResultPoints {
                    rows_axis: rows.label.clone(),
                    rows: all.collect(),
                    ..ResultPoints::along(&x.label, Vec::new())
                }
            }
            Self::Bars { figure, axis, outcomes, bars } => {
                let point = |(nth, (at, formatted)): (usize, (&Value, _))| match figure.bins.get(nth) {
                    Some((low, high)) => {
                        let name = format_range(&format_number(low), &format_number(high));
                        ResultPoint::named(at.clone(), name, formatted)
                    }
                    None => ResultPoint { at: Some(PointKey::of(at.clone())), outcome: ShownOutcome::of(formatted) },
                };
                let gap = match bars.tally {
                    _ if figure.window.is_some() || !figure.bins.is_empty() || !figure.notes.is_empty() => Gap::Nothing,
                    Tally::Exactly => Gap::Impossible,
                    Tally::AtLeast => Gap::AsNext,
                    Tally::AtMost => Gap::AsPrevious,
                };
                ResultPoints {
                    gap,
                    ..ResultPoints::along(axis, outcomes.iter().zip(&bars.chances).enumerate().map(point).collect())
                }
            }
            Self::Column { axis, rows, place: (_, column) } => {
                let point =
                    |row: &Vec<Formatted>| ResultPoint::named(row[0].value.clone(), row[0].text.clone(), &row[column]);
                ResultPoints::along(axis, rows.iter().map(point).collect())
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
            Self::Curve { x, series, .. } if x.is_range() => {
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

fn key(axis: &Axis, point: usize) -> PointKey {
    PointKey { value: axis.value(point), name: (!axis.is_range()).then(|| axis.name(point)) }
}

fn on_axis<'a>(x: &Axis, result: impl Fn(usize) -> &'a Formatted) -> Vec<ResultPoint> {
    (0..x.len()).map(|at| ResultPoint { at: Some(key(x, at)), outcome: ShownOutcome::of(result(at)) }).collect()
}
