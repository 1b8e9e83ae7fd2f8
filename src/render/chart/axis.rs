//! The reach of an axis, and its round ticks.
//!
//! A tick is a whole number times a power of ten and is spelled from those, so no label shows a
//! rounding error. The ticks of plotters are floats, and depend on the platform's `powf`.

use std::ops::Range;

use serde::Serialize;

/// How many characters of labels fit side by side under a chart.
const PHONE_CHARACTERS: usize = 37;
const DESKTOP_CHARACTERS: usize = 80;

/// Keeps the width of every range finite.
const LARGEST: f64 = 1e300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    Whole,
    Fractional,
    /// 1 is labelled 100%.
    Percent,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Axis {
    pub(super) title: String,
    #[serde(skip)]
    pub(super) range: Range<f64>,
    pub(super) ticks: Vec<Tick>,
    /// Whether the ticks are names, which take the width of their slot.
    pub(super) named: bool,
    /// The characters in the longest label.
    pub(super) width: usize,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Tick {
    #[serde(skip)]
    pub(super) value: f64,
    /// Percent of the way along the axis.
    pub(super) at: f64,
    pub(super) text: String,
    /// Left out where the chart is narrow.
    pub(super) minor: bool,
}

impl Axis {
    /// Spans exactly the inputs from `low` to `high`.
    pub(super) fn input(title: &str, low: f64, high: f64, scale: Scale) -> Self {
        let range = with_width(low, high);
        let fits = |axis: &Self| axis.ticks.len() * (axis.width + 2) <= DESKTOP_CHARACTERS;
        let with = |gaps| Self::numbered(title, range.clone(), Step::dividing(&range, gaps, scale), scale);
        [12.0, 8.0, 5.0].into_iter().map(with).find(fits).unwrap_or_else(|| with(3.0))
    }

    /// Spans results and 0, so that heights compare.
    pub(super) fn result(title: &str, low: f64, high: f64, scale: Scale) -> Self {
        let (low, high) = (low.min(0.0), high.max(0.0));
        Self::around(title, low, if high - low < 1.0 / LARGEST { 1.0 } else { high }, scale)
    }

    /// Spans results from the tick below them to the tick above.
    pub(super) fn around(title: &str, low: f64, high: f64, scale: Scale) -> Self {
        let range = with_width(low, high);
        let step = Step::dividing(&range, 6.0, scale);
        let size = step.times(1);
        let (first, last) = ((range.start / size + 1e-9).floor(), (range.end / size - 1e-9).ceil());
        Self::numbered(title, step.times(first as i64)..step.times(last as i64), step, scale)
    }

    /// Gives the nth name the slot from n to n + 1. Of more than `most` names, only some are written.
    pub(super) fn names(title: &str, names: &[&str], most: usize) -> Self {
        let range = 0.0..names.len().max(1) as f64;
        let formatted = names.iter().enumerate().step_by(names.len().div_ceil(most).max(1));
        let ticks = formatted.map(|(slot, name)| Tick::new(&range, slot as f64 + 0.5, (*name).to_owned())).collect();
        Self { named: true, ..Self::new(title, range, ticks) }
    }

    /// Percent of the way along the axis, to two places.
    pub(super) fn position(&self, value: f64) -> f64 {
        position(&self.range, value)
    }

    fn new(title: &str, range: Range<f64>, ticks: Vec<Tick>) -> Self {
        let width = ticks.iter().map(|tick| tick.text.chars().count()).max().unwrap_or(0);
        Self { title: title.to_owned(), range, ticks, named: false, width }
    }

    fn numbered(title: &str, range: Range<f64>, step: Step, scale: Scale) -> Self {
        let size = step.times(1);
        let counts = (range.start / size - 1e-9).ceil() as i64..=(range.end / size + 1e-9).floor() as i64;
        let ticks = counts.clone().map(|count| Tick::new(&range, step.times(count), step.format_number(count, scale)));
        let mut axis = Self::new(title, range.clone(), ticks.collect());
        let stride = (axis.ticks.len() * (axis.width + 1)).div_ceil(PHONE_CHARACTERS).max(1) as i64;
        for (count, tick) in counts.zip(&mut axis.ticks) {
            tick.minor = count % stride != 0;
        }
        axis
    }
}

impl Tick {
    fn new(range: &Range<f64>, value: f64, text: String) -> Self {
        Self { value, at: position(range, value), text, minor: false }
    }
}

fn position(range: &Range<f64>, value: f64) -> f64 {
    let share = ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0);
    (share * 10_000.0).round() / 100.0
}

pub(super) fn finite(value: f64) -> f64 {
    value.clamp(-LARGEST, LARGEST)
}

/// Widens a range whose ends a float can hardly tell apart.
fn with_width(low: f64, high: f64) -> Range<f64> {
    let (low, high) = (finite(low), finite(high));
    let least = (low.abs().max(high.abs()) * 1e-13).max(1.0 / LARGEST);
    if high - low >= least { low..high } else { low - least.max(1.0)..high + least.max(1.0) }
}

/// The distance between ticks: 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy)]
struct Step {
    digit: i64,
    power: i32,
}

impl Step {
    /// The least step that cuts a range into at most `gaps` parts.
    fn dividing(range: &Range<f64>, gaps: f64, scale: Scale) -> Self {
        let least = (range.end - range.start) / gaps;
        let least = if scale == Scale::Whole { least.max(1.0) } else { least };
        let power = libm::log10(least).floor() as i32;
        let mut steps = [1, 2, 5].into_iter().map(|digit| Self { digit, power });
        steps.find(|step| step.times(1) >= least * (1.0 - 1e-9)).unwrap_or(Self { digit: 1, power: power + 1 })
    }

    fn times(self, count: i64) -> f64 {
        let (digits, ten) = ((count * self.digit) as f64, libm::exp10(f64::from(self.power.abs())));
        if self.power < 0 { digits / ten } else { digits * ten }
    }

    fn format_number(self, count: i64, scale: Scale) -> String {
        let (power, unit) = if scale == Scale::Percent { (self.power + 2, "%") } else { (self.power, "") };
        let sign = if count < 0 { "−" } else { "" };
        let digits = (count * self.digit).abs();
        // Reading the decimal gives the float that prints as that decimal.
        let number: f64 = format!("{digits}e{power}").parse().unwrap_or_default();
        if digits == 0 || (-6..=6).contains(&power) {
            format!("{sign}{number}{unit}")
        } else {
            format!("{sign}{number:e}{unit}").replace('-', "−")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks.iter().map(|tick| tick.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_chance_axis_is_in_percent_from_zero() {
        assert_eq!(labels(&Axis::result("", 0.1, 0.2, Scale::Percent)), "0% 5% 10% 15% 20%");
        assert_eq!(labels(&Axis::result("", 0.3, 0.97, Scale::Percent)), "0% 20% 40% 60% 80% 100%");
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        assert_eq!(labels(&Axis::result("", 0.0, 0.3, Scale::Fractional)), "0 0.05 0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(&Axis::result("", 0.0, 4e-13, Scale::Fractional)), "0 1e−13 2e−13 3e−13 4e−13");
        assert_eq!(labels(&Axis::input("", -1.0, 2.0, Scale::Whole)), "−1 0 1 2");
        assert_eq!(labels(&Axis::input("", -250.0, 1050.0, Scale::Whole)), "−200 0 200 400 600 800 1000");
    }

    #[test]
    fn any_range_gets_a_few_ticks_in_order() {
        let ends = [f64::NEG_INFINITY, -1e308, -9e18, -1.0, 0.0, 5e-324, 1e-299, 0.1, 9e18, 9e18 + 1024.0, f64::MAX];
        for (index, &low) in ends.iter().enumerate() {
            for &high in &ends[index..] {
                for scale in [Scale::Whole, Scale::Fractional, Scale::Percent] {
                    for axis in [Axis::input("", low, high, scale), Axis::result("", low, high, scale)] {
                        assert!((1..=14).contains(&axis.ticks.len()), "{low:e}..{high:e}: {axis:?}");
                        assert!(axis.ticks.is_sorted_by(|a, b| a.at < b.at), "{low:e}..{high:e}: {axis:?}");
                    }
                }
            }
        }
    }
}
