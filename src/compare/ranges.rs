//! Sums up two sets of results by the ranges of input at which they differ.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;
use sourcedive_engine::hash::fingerprint;

use super::Difference;
use super::outcome::ShownOutcome;
use crate::directive::{Formatted, format_number, format_range};
use crate::formula::Value;

const MOST_RANGES: usize = 12;

pub(super) struct ResultPoints {
    pub(super) axis: String,
    /// Only a heat map has a second axis, and more than one row.
    pub(super) rows_axis: String,
    pub(super) rows: Vec<PointRow>,
    pub(super) gap: Gap,
}

pub(super) struct PointRow {
    pub(super) at: Option<PointKey>,
    pub(super) points: Vec<ResultPoint>,
}

pub(super) struct ResultPoint {
    pub(super) at: Option<PointKey>,
    pub(super) outcome: ShownOutcome,
}

/// An input, such as a point of an axis or the key of a table's row.
#[derive(Hash)]
pub(super) struct PointKey {
    pub(super) value: Value,
    /// As it is shown, which tells `1.1` from `1.10`. Only numbers without a name form ranges.
    pub(super) name: Option<String>,
}

/// What stands at an input that only the other side lists.
#[derive(Clone, Copy)]
pub(super) enum Gap {
    Nothing,
    /// An outcome that a distribution does not have.
    Impossible,
    /// The chance of at least this outcome is that of at least the next.
    AsNext,
    AsPrevious,
}

/// Numbers by value, whatever their type, and then labels. The last part counts the repeats of one key.
type Order = (Option<Result<RBig, String>>, Option<String>, usize);

fn ordered<'a, T>(items: impl IntoIterator<Item = &'a T>, key: fn(&T) -> &Option<PointKey>) -> BTreeMap<Order, &'a T> {
    let mut repeats = BTreeMap::new();
    let entry = |item| {
        let at = key(item).as_ref();
        let value = at.map(|at| at.value.decimal().ok_or_else(|| at.value.to_string()));
        let name = at.map(PointKey::text).filter(|text| at.is_some_and(|at| *text != format_number(&at.value)));
        let count = repeats.entry((value.clone(), name.clone())).or_insert(0);
        *count += 1;
        ((value, name, *count), item)
    };
    items.into_iter().map(entry).collect()
}

impl PointKey {
    pub(super) fn of(value: Value) -> Self {
        Self { name: value.to_f64().is_none().then(|| format_number(&value)), value }
    }

    fn text(&self) -> String {
        self.name.clone().unwrap_or_else(|| format_number(&self.value))
    }
}

fn in_range(at: &Option<PointKey>) -> bool {
    at.as_ref().is_some_and(|at| at.name.is_none())
}

impl ResultPoint {
    pub(super) fn named(value: Value, name: String, formatted: &Formatted) -> Self {
        Self { at: Some(PointKey { value, name: Some(name) }), outcome: ShownOutcome::of(formatted) }
    }
}

impl ResultPoints {
    pub(super) fn single(outcome: ShownOutcome) -> Self {
        Self::along("", vec![ResultPoint { at: None, outcome }])
    }

    pub(super) fn along(axis: &str, points: Vec<ResultPoint>) -> Self {
        Self {
            axis: axis.to_owned(),
            rows_axis: String::new(),
            rows: vec![PointRow { at: None, points }],
            gap: Gap::Nothing,
        }
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let points = self.rows.iter().flat_map(|row| row.points.iter().map(move |point| (row, point)));
        fingerprint(points.map(|(row, point)| (&row.at, &point.at, point.outcome.fingerprint)).collect::<Vec<_>>())
    }
}

/// One input, as both sides have it.
struct PairedPoint<'a> {
    point: &'a ResultPoint,
    old: Option<ShownOutcome>,
    new: Option<ShownOutcome>,
}

impl PairedPoint<'_> {
    fn fingerprints(&self) -> [Option<u64>; 2] {
        [&self.old, &self.new].map(|side| side.as_ref().map(|outcome| outcome.fingerprint))
    }

    fn differs(&self) -> bool {
        let [old, new] = self.fingerprints();
        old != new
    }

    fn joins(&self, next: &Self) -> bool {
        let shape = |cell: &Self| (cell.differs(), cell.old.is_some(), cell.new.is_some());
        in_range(&self.point.at) && in_range(&next.point.at) && shape(self) == shape(next)
    }
}

/// Past `most_steps`, a curve is told by the two ends of each range that differs.
pub(super) fn differences(old: &ResultPoints, new: &ResultPoints, most_steps: usize) -> Vec<Difference> {
    let (old_rows, new_rows) = (ordered(&old.rows, |row| &row.at), ordered(&new.rows, |row| &row.at));
    let keys: BTreeSet<&Order> = old_rows.keys().chain(new_rows.keys()).collect();
    let rows: Vec<(&PointRow, Vec<PairedPoint>)> = (keys.into_iter())
        .filter_map(|key| {
            let (before, after) = (old_rows.get(key).copied(), new_rows.get(key).copied());
            Some((after.or(before)?, cells((before, old.gap), (after, new.gap))))
        })
        .collect();

    let mut found = Vec::new();
    let extent = |cells: &[PairedPoint]| -> Vec<String> { ranges(cells).map(|range| format_cells(range)).collect() };
    for band in rows.chunk_by(|a, b| in_range(&a.0.at) && extent(&a.1) == extent(&b.1)) {
        let ((top, first), (bottom, last)) = (&band[0], &band[band.len() - 1]);
        let prefix = top.at.as_ref().map(|_| format!("{} {}, ", new.rows_axis, format_keys(&top.at, &bottom.at)));
        let inputs = |cells| format!("{}{} {}", prefix.as_deref().unwrap_or(""), new.axis, format_cells(cells));
        let steps = ranges(first).flat_map(|range| range.chunk_by(|a, b| a.fingerprints() == b.fingerprints()));
        let steps: Vec<&[PairedPoint]> = steps.collect();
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

/// Every input of either side, ascending.
fn cells<'a>(old: (Option<&'a PointRow>, Gap), new: (Option<&'a PointRow>, Gap)) -> Vec<PairedPoint<'a>> {
    let index = |row: Option<&'a PointRow>| ordered(row.into_iter().flat_map(|row| &row.points), |point| &point.at);
    let (before, after) = (index(old.0), index(new.0));
    let outcome = |points: &BTreeMap<Order, &ResultPoint>, gap: Gap, key: &Order| {
        let point = match gap {
            Gap::Nothing => return points.get(key).map(|point| point.outcome.clone()),
            Gap::Impossible => points.get(key),
            Gap::AsNext => points.range(key..).next().map(|(_, point)| point),
            Gap::AsPrevious => points.range(..=key).next_back().map(|(_, point)| point),
        };
        let possible = point.map(|point| &point.outcome).filter(|outcome| !outcome.is_zero());
        Some(possible.cloned().unwrap_or_else(|| ShownOutcome::words("0%")))
    };
    let all: BTreeMap<&Order, &&ResultPoint> = before.iter().chain(&after).collect();
    let cell = |(key, point): (&Order, &&'a ResultPoint)| PairedPoint {
        point,
        old: outcome(&before, old.1, key),
        new: outcome(&after, new.1, key),
    };
    all.into_iter().map(cell).collect()
}

fn ranges<'c, 'a>(cells: &'c [PairedPoint<'a>]) -> impl Iterator<Item = &'c [PairedPoint<'a>]> {
    cells.chunk_by(PairedPoint::joins).filter(|range| range[0].differs())
}

/// The results at a range's two ends, or at one if they read the same.
fn ends(inputs: String, first: &PairedPoint, last: &PairedPoint) -> Difference {
    let [from, to] = [first, last].map(|cell| Difference::between(String::new(), cell.old.as_ref(), cell.new.as_ref()));
    let join = |from: Option<String>, to| match (from, to) {
        (Some(from), Some(to)) if from != to => Some(format!("{from} … {to}")),
        (from, _) => from,
    };
    Difference { inputs: inputs.trim().to_owned(), old: join(from.old, to.old), new: join(from.new, to.new) }
}

fn format_cells(cells: &[PairedPoint]) -> String {
    format_keys(&cells[0].point.at, &cells[cells.len() - 1].point.at)
}

fn format_keys(first: &Option<PointKey>, last: &Option<PointKey>) -> String {
    let [first, last] = [first, last].map(|at| at.as_ref().map(PointKey::text).unwrap_or_default());
    if first == last { first } else { format_range(&first, &last) }
}
