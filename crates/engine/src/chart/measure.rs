//! Inputs and results as the floats at which they are drawn.

use super::axis::{Unit, finite};
use crate::directive::{self, Formatted};
use crate::formula::Value;

/// One chance among them makes an axis of percentages, since a branch may give a plain 0 or 1.
pub(super) fn unit_of<'a>(mut results: impl Iterator<Item = &'a Formatted> + Clone) -> Unit {
    if results.clone().any(|formatted| formatted.percent) {
        Unit::Percent
    } else if results.all(|formatted| height(formatted).fract() == 0.0 && band(formatted).1.fract() == 0.0) {
        Unit::Whole
    } else {
        Unit::Fractional
    }
}

pub(super) fn input_unit(first: &Value, points: impl IntoIterator<Item = f64>) -> Unit {
    if matches!(first, Value::Chance(_)) {
        Unit::Percent
    } else if points.into_iter().all(|point| point.fract() == 0.0) {
        Unit::Whole
    } else {
        Unit::Fractional
    }
}

/// A point that needs a blank cell, or at which a calculator fails, is left out.
pub(super) fn is_drawn(formatted: &Formatted) -> bool {
    formatted.number().is_some()
}

pub(super) fn height(formatted: &Formatted) -> f64 {
    finite(formatted.number().unwrap_or_default())
}

pub(super) fn band(formatted: &Formatted) -> (f64, f64) {
    formatted.band().unwrap_or_else(|| (height(formatted), height(formatted)))
}

pub(super) fn place(value: &Value) -> f64 {
    finite(value.to_f64().unwrap_or_default())
}

pub(super) fn point(axis: &directive::Axis, at: usize) -> f64 {
    place(&axis.value(at))
}

pub(super) fn points(axis: &directive::Axis) -> impl Iterator<Item = f64> {
    (0..axis.len()).map(|at| point(axis, at))
}

pub(super) fn axis_unit(axis: &directive::Axis) -> Unit {
    match axis.value(0) {
        Value::Int(_) if axis.is_range() => Unit::Whole,
        first => input_unit(&first, points(axis)),
    }
}

/// Whether inputs stand on a line of numbers. A list does only if that line is logarithmic, and it ascends.
pub(super) fn is_numbered(axis: &directive::Axis, is_log: bool) -> bool {
    axis.is_range() || is_log && points(axis).is_sorted_by(|earlier, later| 0.0 < *earlier && earlier < later)
}

/// The lowest and the highest, or twice 1 if there are none.
pub(super) fn extent(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    let ends = numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    ends.unwrap_or((1.0, 1.0))
}

/// The least distance between ascending points, or 1 if there is no distance.
pub(super) fn spacing(points: &[f64]) -> f64 {
    points.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
}
