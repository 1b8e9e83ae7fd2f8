//! Sums up two sets of results by the ranges of input at which they differ.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use super::Difference;
use super::outcome::Outcome;
use crate::directive::{Formatted, fingerprint, format_number, format_range};
use crate::formula::Value;

const MOST_RANGES: usize = 12;

pub(super) struct Points {
    pub(super) axis: String,
    /// Only a heat map has a second axis, and more than one row.
    pub(super) rows_axis: String,
    pub(super) rows: Vec<Row>,
    pub(super) gap: Gap,
}

pub(super) struct Row {
    pub(super) at: Option<Value>,
    pub(super) points: Vec<Point>,
}

pub(super) struct Point {
    pub(super) at: Option<Value>,
    /// Whether it may form a range with its neighbours.
    pub(super) in_range: bool,
    pub(super) outcome: Outcome,
}

/// What stands at an input that only the other version lists.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    Nothing,
    /// An outcome that a distribution does not have.
    Impossible,
    /// The chance of at least this outcome is that of at least the next.
    AsNext,
}

/// Numbers by value, whatever their type, and then labels.
type Key = Option<Result<RBig, String>>;

fn key(at: &Option<Value>) -> Key {
    at.as_ref().map(|value| value.decimal().ok_or_else(|| value.to_string()))
}

impl Point {
    pub(super) fn new(at: Value, in_range: bool, formatted: &Formatted) -> Self {
        Self { at: Some(at), in_range, outcome: Outcome::of(formatted) }
    }
}

impl Points {
    pub(super) fn single(outcome: Outcome) -> Self {
        Self::along("", vec![Point { at: None, in_range: false, outcome }])
    }

    pub(super) fn along(axis: &str, points: Vec<Point>) -> Self {
        Self {
            axis: axis.to_owned(),
            rows_axis: String::new(),
            rows: vec![Row { at: None, points }],
            gap: Gap::Nothing,
        }
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let points = self.rows.iter().flat_map(|row| row.points.iter().map(move |point| (row, point)));
        fingerprint(points.map(|(row, point)| (&row.at, &point.at, point.outcome.fingerprint)).collect::<Vec<_>>())
    }

    fn by_row(&self) -> BTreeMap<Key, &Row> {
        self.rows.iter().map(|row| (key(&row.at), row)).collect()
    }
}

/// One input, as both versions have it.
struct Cell<'a> {
    point: &'a Point,
    old: Option<Outcome>,
    new: Option<Outcome>,
}

impl Cell<'_> {
    fn fingerprints(&self) -> [Option<u64>; 2] {
        [&self.old, &self.new].map(|side| side.as_ref().map(|outcome| outcome.fingerprint))
    }

    fn differs(&self) -> bool {
        let [old, new] = self.fingerprints();
        old != new
    }

    fn joins(&self, next: &Self) -> bool {
        let shape = |cell: &Self| (cell.differs(), cell.old.is_some(), cell.new.is_some());
        self.point.in_range && next.point.in_range && shape(self) == shape(next)
    }
}

/// Past `most_steps`, a curve is told by the two ends of each range that differs.
pub(super) fn differences(old: &Points, new: &Points, most_steps: usize) -> Vec<Difference> {
    let (old_rows, new_rows) = (old.by_row(), new.by_row());
    let keys: BTreeSet<&Key> = old_rows.keys().chain(new_rows.keys()).collect();
    let rows: Vec<(&Row, Vec<Cell>)> = (keys.into_iter())
        .filter_map(|key| {
            let (before, after) = (old_rows.get(key).copied(), new_rows.get(key).copied());
            Some((after.or(before)?, cells((before, old.gap), (after, new.gap))))
        })
        .collect();

    let mut found = Vec::new();
    let extent = |cells: &[Cell]| -> Vec<String> { ranges(cells).map(|range| spell_cells(range)).collect() };
    for band in rows.chunk_by(|a, b| a.0.at.as_ref().and_then(Value::to_f64).is_some() && extent(&a.1) == extent(&b.1))
    {
        let ((top, first), (bottom, last)) = (&band[0], &band[band.len() - 1]);
        let prefix = top.at.as_ref().map(|_| format!("{} {}, ", new.rows_axis, spell_span(&top.at, &bottom.at)));
        let inputs = |cells| format!("{}{} {}", prefix.as_deref().unwrap_or(""), new.axis, spell_cells(cells));
        let steps = ranges(first).flat_map(|range| range.chunk_by(|a, b| a.fingerprints() == b.fingerprints()));
        let steps: Vec<&[Cell]> = steps.collect();
        if prefix.is_none() && steps.len() <= most_steps {
            found.extend(steps.into_iter().map(|step| ends(inputs(step), &step[0], &step[0])));
        } else {
            let corners = ranges(first).zip(ranges(last));
            found.extend(corners.map(|(first, last)| ends(inputs(first), &first[0], &last[last.len() - 1])));
        }
    }
    if found.len() > MOST_RANGES {
        let rest = found.split_off(MOST_RANGES - 1);
        let inputs = format!("and {} more, the last at {}", rest.len(), rest[rest.len() - 1].inputs);
        found.push(Difference { inputs, old: None, new: None });
    }
    found
}

/// Every input of either version, ascending.
fn cells<'a>(old: (Option<&'a Row>, Gap), new: (Option<&'a Row>, Gap)) -> Vec<Cell<'a>> {
    let index = |row: Option<&'a Row>| -> BTreeMap<Key, &'a Point> {
        row.into_iter().flat_map(|row| &row.points).map(|point| (key(&point.at), point)).collect()
    };
    let (before, after) = (index(old.0), index(new.0));
    let outcome = |points: &BTreeMap<Key, &Point>, gap: Gap, key: &Key| {
        let point = if matches!(gap, Gap::AsNext) {
            points.range(key..).next().map(|(_, point)| point)
        } else {
            points.get(key)
        };
        let outcome = point.map(|point| point.outcome.clone());
        match gap {
            Gap::Nothing => outcome,
            Gap::Impossible | Gap::AsNext => {
                outcome.filter(|outcome| !outcome.is_zero()).or(Some(Outcome::words("0%")))
            }
        }
    };
    let all: BTreeMap<&Key, &&Point> = before.iter().chain(&after).collect();
    let cell = |(key, point): (&Key, &&'a Point)| Cell {
        point,
        old: outcome(&before, old.1, key),
        new: outcome(&after, new.1, key),
    };
    all.into_iter().map(cell).collect()
}

fn ranges<'c, 'a>(cells: &'c [Cell<'a>]) -> impl Iterator<Item = &'c [Cell<'a>]> {
    cells.chunk_by(Cell::joins).filter(|range| range[0].differs())
}

/// The results at a range's two ends, or at one if they read the same.
fn ends(inputs: String, first: &Cell, last: &Cell) -> Difference {
    let [from, to] = [first, last].map(|cell| Difference::between(String::new(), cell.old.as_ref(), cell.new.as_ref()));
    let join = |from: Option<String>, to| match (from, to) {
        (Some(from), Some(to)) if from != to => Some(format!("{from} … {to}")),
        (from, _) => from,
    };
    Difference { inputs: inputs.trim().to_owned(), old: join(from.old, to.old), new: join(from.new, to.new) }
}

fn spell_cells(cells: &[Cell]) -> String {
    spell_span(&cells[0].point.at, &cells[cells.len() - 1].point.at)
}

fn spell_span(first: &Option<Value>, last: &Option<Value>) -> String {
    match (first, last) {
        (Some(first), Some(last)) if first != last => format_range(&format_number(first), &format_number(last)),
        _ => first.as_ref().map(format_number).unwrap_or_default(),
    }
}
