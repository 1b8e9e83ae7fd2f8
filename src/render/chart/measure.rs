//! Inputs and results as the floats at which they are drawn.

use super::axis::{Scale, finite};
use crate::directive::{self, Formatted, Grid};
use crate::formula::Value;

/// One chance among them makes a scale of percentages, since a branch may give a plain 0 or 1.
pub(super) fn scale_of<'a>(mut results: impl Iterator<Item = &'a Formatted> + Clone) -> Scale {
    if results.clone().any(|formatted| formatted.percent) {
        Scale::Percent
    } else if results.all(|formatted| height(formatted).fract() == 0.0 && band(formatted).1.fract() == 0.0) {
        Scale::Whole
    } else {
        Scale::Fractional
    }
}

pub(super) fn input_scale(first: &Value, points: &[f64]) -> Scale {
    match first {
        Value::Chance(_) => Scale::Percent,
        _ if points.iter().all(|point| point.fract() == 0.0) => Scale::Whole,
        _ => Scale::Fractional,
    }
}

/// A directive refuses to chart a result that is no number.
pub(super) fn height(formatted: &Formatted) -> f64 {
    formatted.number().unwrap_or_default()
}

pub(super) fn band(formatted: &Formatted) -> (f64, f64) {
    formatted.band().unwrap_or_else(|| (height(formatted), height(formatted)))
}

pub(super) fn place(value: &Value) -> f64 {
    finite(value.to_f64().unwrap_or_default())
}

pub(super) fn points(axis: &directive::Axis) -> Vec<f64> {
    (0..axis.len()).map(|point| place(&axis.value(point))).collect()
}

pub(super) fn extent(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    numbers.fold((f64::MAX, f64::MIN), |(low, high), number| (low.min(number), high.max(number)))
}

/// The least distance between ascending points, or 1 if there is no distance.
pub(super) fn spacing(points: &[f64]) -> f64 {
    points.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).reduce(f64::min).unwrap_or(1.0)
}

/// The first and last of a range's points in each row of a grid.
pub(super) fn row_ends(grid: &Grid, points: &[f64]) -> Vec<(f64, f64)> {
    let first_of = |order: Option<f64>| points.partition_point(|&point| point < finite(order.unwrap_or_default()));
    let starts: Vec<usize> = grid.rows.iter().map(|row| first_of(row.order)).chain([points.len()]).collect();
    starts.windows(2).map(|pair| (points[pair[0]], points[pair[1].max(pair[0] + 1) - 1])).collect()
}
