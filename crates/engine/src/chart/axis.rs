//! An axis as plotters sees it: its range, and its round ticks.
//!
//! A tick is a whole number times a power of ten and is written from those, so no label shows a
//! rounding error. The ticks and logarithms of plotters' own coordinates depend on the platform.

use std::borrow::Cow;
use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::text::columns;
use crate::directive::group_thousands;
use crate::words::Words;

/// How many characters of labels fit side by side under a chart.
pub(super) const PHONE_COLUMNS: usize = 33;
const DESKTOP_COLUMNS: usize = 72;
/// On a logarithmic axis of up to this many powers of ten, 2 and 5 get ticks too.
const FEW_DECADES: f64 = 2.5;
const MOST_DECADE_TICKS: f64 = 8.0;

/// Keeps the width of every range finite.
const LARGEST: f64 = 1e300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Whole,
    Fractional,
    /// 1 is labelled 100%.
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    Linear,
    Log,
    /// The nth name has the slot from n to n + 1.
    Names,
}

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) title: String,
    pub(super) range: Range<f64>,
    pub(super) scale: Scale,
    pub(super) ticks: Vec<Tick>,
}

#[derive(Clone, Debug)]
pub(super) struct Tick {
    value: f64,
    pub(super) text: String,
    /// Left out where the chart is narrow.
    pub(super) minor: bool,
}

impl Axis {
    /// Spans exactly the inputs from `low` to `high`.
    pub(super) fn input(title: &str, low: f64, high: f64, unit: Unit, is_log: bool) -> Self {
        if is_log {
            let range = positive(low, high);
            let rounds = log_steps(&range).into_iter().filter(|step| spans(&range, step.times(1)));
            let axis = Self::logarithmic(title, range.clone(), rounds.collect(), unit);
            if axis.ticks.len() >= 3 {
                return axis;
            }
            // Within one power of ten, evenly spaced ticks say more.
            let unit = if unit == Unit::Whole && range.end < 2.0 { Unit::Fractional } else { unit };
            let step = Step::dividing(&range, 5.0, unit);
            return Self { scale: Scale::Log, ..Self::linear(title, range, step, unit) };
        }
        let range = with_width(low, high);
        let fits = |axis: &Self| axis.ticks.len() * (axis.columns() + 2) <= DESKTOP_COLUMNS;
        let with = |gaps| Self::linear(title, range.clone(), Step::dividing(&range, gaps, unit), unit);
        [12.0, 8.0, 5.0].into_iter().map(with).find(fits).unwrap_or_else(|| with(3.0))
    }

    /// Spans results and 0, so that heights compare. A logarithmic one starts below the lowest.
    pub(super) fn result(title: &str, low: f64, high: f64, unit: Unit, is_log: bool) -> Self {
        if is_log {
            let steps = log_steps(&positive(low * 0.99, high));
            let range = steps[0].times(1)..steps[steps.len() - 1].times(1);
            return Self::logarithmic(title, range, steps, unit);
        }
        let (low, high) = (low.min(0.0), high.max(0.0));
        Self::around(title, low, if high - low < 1.0 / LARGEST { 1.0 } else { high }, unit)
    }

    /// Spans results from the tick below them to the tick above.
    pub(super) fn around(title: &str, low: f64, high: f64, unit: Unit) -> Self {
        let range = with_width(low, high);
        let step = Step::dividing(&range, 6.0, unit);
        let size = step.times(1);
        let (first, last) = ((range.start / size + 1e-9).floor(), (range.end / size - 1e-9).ceil());
        Self::linear(title, step.times(first as i64)..step.times(last as i64), step, unit)
    }

    /// A name stands at `within` of its slot. Of more than `most` names, only some are written.
    pub(super) fn names(title: &str, names: &[Cow<str>], within: f64, most: usize) -> Self {
        let written = names.iter().enumerate().step_by(names.len().div_ceil(most).max(1));
        let tick = |(slot, name): (usize, &Cow<str>)| Tick {
            value: slot as f64 + within,
            text: name.to_string(),
            minor: false,
        };
        let range = 0.0..names.len().max(1) as f64;
        Self { title: title.to_owned(), range, scale: Scale::Names, ticks: written.map(tick).collect() }
    }

    pub(super) fn worded(mut self, thousands: Option<char>, words: &Words) -> Self {
        for tick in self.ticks.iter_mut().filter(|_| self.scale != Scale::Names) {
            tick.text = words.number(&group_thousands(std::mem::take(&mut tick.text), thousands)).into_owned();
        }
        self
    }

    /// The width of the longest label.
    pub(super) fn columns(&self) -> usize {
        self.ticks.iter().map(|tick| columns(&tick.text)).max().unwrap_or(0)
    }

    /// How far along the axis a value is, from 0 to 1.
    pub(super) fn share(&self, value: f64) -> f64 {
        let value = value.clamp(self.range.start, self.range.end);
        let [start, at, end] = [self.range.start, value, self.range.end].map(|number| self.straightened(number));
        (at - start) / (end - start)
    }

    pub(super) fn value_at(&self, share: f64) -> f64 {
        let [start, end] = [self.range.start, self.range.end].map(|number| self.straightened(number));
        let at = start + share * (end - start);
        if self.scale == Scale::Log { power_of_ten(at) } else { at }
    }

    fn straightened(&self, value: f64) -> f64 {
        if self.scale == Scale::Log { libm::log10(value) } else { value }
    }

    fn linear(title: &str, range: Range<f64>, step: Step, unit: Unit) -> Self {
        let size = step.times(1);
        let counts = (range.start / size - 1e-9).ceil() as i64..=(range.end / size + 1e-9).floor() as i64;
        let ticks = counts.clone().map(|count| step.tick(count, unit)).collect();
        let mut axis = Self { title: title.to_owned(), range, scale: Scale::Linear, ticks };
        let stride = axis.phone_stride() as i64;
        for (count, tick) in counts.zip(&mut axis.ticks) {
            tick.minor = count % stride != 0;
        }
        axis
    }

    fn logarithmic(title: &str, range: Range<f64>, steps: Vec<Step>, unit: Unit) -> Self {
        let ticks = steps.iter().map(|step| step.tick(1, unit)).collect();
        let mut axis = Self { title: title.to_owned(), range, scale: Scale::Log, ticks };
        let (stride, has_halves) = (axis.phone_stride(), steps.iter().any(|step| step.digit > 1));
        for (place, (step, tick)) in steps.iter().zip(&mut axis.ticks).enumerate() {
            tick.minor = if has_halves { stride > 1 && step.digit > 1 } else { place % stride != 0 };
        }
        axis
    }

    fn phone_stride(&self) -> usize {
        (self.ticks.len() * (self.columns() + 1)).div_ceil(PHONE_COLUMNS).max(1)
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (self.share(*value) * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.iter().map(|tick| tick.value).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.value == *value).map(|tick| tick.text.clone()).unwrap_or_default()
    }
}

pub(super) fn finite(value: f64) -> f64 {
    value.clamp(-LARGEST, LARGEST)
}

fn spans(range: &Range<f64>, value: f64) -> bool {
    range.start * (1.0 - 1e-9) <= value && value <= range.end * (1.0 + 1e-9)
}

/// Widens a range whose ends a float can hardly tell apart.
fn with_width(low: f64, high: f64) -> Range<f64> {
    let (low, high) = (finite(low), finite(high));
    let least = (low.abs().max(high.abs()) * 1e-13).max(1.0 / LARGEST);
    if high - low >= least { low..high } else { low - least.max(1.0)..high + least.max(1.0) }
}

/// The same for a logarithmic axis, which also needs both ends above 0.
fn positive(low: f64, high: f64) -> Range<f64> {
    let [low, high] = [low, high].map(|end| end.clamp(1.0 / LARGEST, LARGEST));
    if high > low * (1.0 + 1e-9) { low..high } else { high / 2.0..high * 2.0 }
}

/// Round numbers from the last that is not above a range to the first that is not below it.
fn log_steps(range: &Range<f64>) -> Vec<Step> {
    let (low, high) = (libm::log10(range.start), libm::log10(range.end));
    let (first, last) = ((low + 1e-12).floor() as i32, (high - 1e-12).ceil() as i32);
    if high - low > FEW_DECADES {
        let stride = (f64::from(last - first) / MOST_DECADE_TICKS).ceil() as i32;
        let counts = first.div_euclid(stride)..=(last + stride - 1).div_euclid(stride);
        return counts.map(|count| Step { digit: 1, power: (count * stride).clamp(-301, 301) }).collect();
    }
    let mut steps: Vec<Step> = (first..=last).flat_map(|power| [1, 2, 5].map(|digit| Step { digit, power })).collect();
    steps.truncate(steps.partition_point(|step| step.times(1) < range.end * (1.0 - 1e-12)) + 1);
    steps.split_off(steps.partition_point(|step| step.times(1) <= range.start).saturating_sub(1))
}

/// The distance between ticks: 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy)]
struct Step {
    digit: i64,
    power: i32,
}

impl Step {
    /// The least step that cuts a range into at most `gaps` parts.
    fn dividing(range: &Range<f64>, gaps: f64, unit: Unit) -> Self {
        let least = (range.end - range.start) / gaps;
        let least = if unit == Unit::Whole { least.max(1.0) } else { least };
        let power = libm::log10(least).floor() as i32;
        let mut steps = [1, 2, 5].into_iter().map(|digit| Self { digit, power });
        steps.find(|step| step.times(1) >= least * (1.0 - 1e-9)).unwrap_or(Self { digit: 1, power: power + 1 })
    }

    fn times(self, count: i64) -> f64 {
        let (digits, ten) = ((count * self.digit) as f64, power_of_ten(f64::from(self.power.abs())));
        if self.power < 0 { digits / ten } else { digits * ten }
    }

    fn tick(self, count: i64, unit: Unit) -> Tick {
        let (power, percent) = if unit == Unit::Percent { (self.power + 2, "%") } else { (self.power, "") };
        let sign = if count < 0 { "−" } else { "" };
        let digits = (count * self.digit).abs().to_string();
        let number = match power {
            _ if count == 0 => digits,
            0..=6 => digits + &"0".repeat(power as usize),
            -6..0 => with_point(&digits, -power as usize),
            _ => format!("{}e{}", with_point(&digits, digits.len() - 1), power + digits.len() as i32 - 1)
                .replace('-', "−"),
        };
        Tick { value: self.times(count), text: [sign, &number, percent].concat(), minor: false }
    }
}

/// Divides by a power of ten, and leaves no zeros at the end.
pub(super) fn with_point(digits: &str, places: usize) -> String {
    let mut text = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    text.insert(text.len() - places, '.');
    text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    text
}

/// `exp10` would add a table of 4 KB to the browser's download.
fn power_of_ten(exponent: f64) -> f64 {
    libm::pow(10.0, exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.iter().map(|tick| tick.text.as_str()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_chance_axis_is_in_percent_from_zero() {
        assert_eq!(labels(Axis::result("", 0.1, 0.2, Unit::Percent, false)), "0% 5% 10% 15% 20%");
        assert_eq!(labels(Axis::result("", 0.3, 0.97, Unit::Percent, false)), "0% 20% 40% 60% 80% 100%");
    }

    #[test]
    fn ticks_are_round_at_any_size() {
        assert_eq!(labels(Axis::result("", 0.0, 0.3, Unit::Fractional, false)), "0 0.05 0.1 0.15 0.2 0.25 0.3");
        assert_eq!(labels(Axis::result("", 0.0, 4e-13, Unit::Fractional, false)), "0 1e−13 2e−13 3e−13 4e−13");
        assert_eq!(labels(Axis::result("", 0.0, 1.9e9, Unit::Whole, false)), "0 5e8 1e9 1.5e9 2e9");
        assert_eq!(labels(Axis::input("", -1.0, 2.0, Unit::Whole, false)), "−1 0 1 2");
        assert_eq!(labels(Axis::input("", -250.0, 1050.0, Unit::Whole, false)), "−200 0 200 400 600 800 1000");
    }

    #[test]
    fn a_logarithmic_axis_has_powers_of_ten_and_more_where_they_are_few() {
        assert_eq!(labels(Axis::result("", 7.0, 7e4, Unit::Whole, true)), "1 10 100 1000 10000 100000");
        assert_eq!(labels(Axis::result("", 0.03, 0.5, Unit::Percent, true)), "2% 5% 10% 20% 50%");
        assert_eq!(labels(Axis::input("", 1.0, 100.0, Unit::Whole, true)), "1 2 5 10 20 50 100");
        assert_eq!(labels(Axis::input("", 41.0, 44.0, Unit::Whole, true)), "41 42 43 44");
        assert_eq!(Axis::input("", 1.0, 100.0, Unit::Whole, true).share(10.0), 0.5);
    }

    #[test]
    fn any_range_gets_a_few_ticks_in_order() {
        let ends = [f64::NEG_INFINITY, -1e308, -9e18, -1.0, 0.0, 5e-324, 1e-299, 0.1, 9e18, 9e18 + 1024.0, f64::MAX];
        for (index, &low) in ends.iter().enumerate() {
            for &high in &ends[index..] {
                for unit in [Unit::Whole, Unit::Fractional, Unit::Percent] {
                    for is_log in [false, low > 0.0] {
                        for make in [Axis::input, Axis::result] {
                            let axis = make("", low, high, unit, is_log);
                            let shares: Vec<f64> = axis.ticks.iter().map(|tick| axis.share(tick.value)).collect();
                            assert!((1..=14).contains(&shares.len()), "{low:e}..{high:e}: {axis:?}");
                            assert!(shares.is_sorted_by(|a, b| a < b), "{low:e}..{high:e}: {axis:?}");
                        }
                    }
                }
            }
        }
    }
}
