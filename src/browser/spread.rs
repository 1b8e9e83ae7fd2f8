//! A distribution as bars. Where outcomes are many, neighbours share a bar; its chance stays exact.

use dashu_int::UBig;
use dashu_ratio::RBig;
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Span};
use crate::directive::{format_number, format_percent, format_range, with_places};
use crate::formula::{Evaluator, Odds, Query, Value};

const MOST_BARS: usize = 120;
/// Up to this many outcomes that fit no scale are each written beside their bar.
const MOST_NAMED: usize = 20;
const LONGEST_FRACTION: usize = 200;

type Entry = (Value, UBig);

#[derive(Serialize)]
pub(super) struct Spread {
    /// The mean, for bars on a scale.
    summary: String,
    /// Whether the bars stand on a scale of numbers. A gap in it is a bar without a label.
    ordered: bool,
    bars: Vec<Bar>,
}

#[derive(Default, Serialize)]
struct Bar {
    label: String,
    chance: String,
    exact: String,
    /// In percent of the tallest.
    height: u8,
}

impl Spread {
    /// `None` where there is only one outcome.
    pub(super) fn of(odds: &Odds, span: Span, evaluator: &mut Evaluator) -> Result<Option<Self>, Diagnostic> {
        let held = evaluator.distribution(odds, span)?;
        let entries = held.entries();
        if held.lowest().canonical() == held.highest().canonical() {
            return Ok(None);
        }
        let (ordered, groups) = match on_a_scale(entries) {
            Some(groups) => (true, groups),
            None => (false, one_by_one(entries)),
        };
        let weights: Vec<UBig> = groups.iter().map(|group| group.iter().map(|entry| &entry.1).sum()).collect();
        let tallest = weights.iter().max().cloned().unwrap_or(UBig::ONE);
        let mut bars = Vec::new();
        for (group, weight) in groups.into_iter().zip(weights) {
            // A possible outcome, however unlikely, gets a bar that can be seen.
            let height = u8::try_from(&weight * 100u8 / &tallest).unwrap_or(100).max(1);
            let chance =
                held.chance(weight, evaluator.budget()).map_err(|limit| Diagnostic::error(span, limit.to_string()))?;
            bars.push(label(group, ordered).map_or_else(Bar::default, |label| Bar {
                label,
                chance: format_percent(&chance),
                exact: Some(chance.to_string()).filter(|text| text.len() <= LONGEST_FRACTION).unwrap_or_default(),
                height,
            }));
        }
        let mean = ordered.then(|| evaluator.query(Query::Mean, odds, span)).transpose()?;
        let in_percent = matches!(held.highest(), Value::Chance(_));
        let rounded = mean.and_then(|mean| mean.decimal()).map(|mean| with_places(&mean, 0, in_percent));
        let summary = rounded.map(|mean| format!("mean {mean}")).unwrap_or_default();
        Ok(Some(Self { summary, ordered, bars }))
    }
}

/// Groups numbers into bars of one width, unless they are few and read better by name.
fn on_a_scale(entries: &[Entry]) -> Option<Vec<&[Entry]>> {
    let number = |value: &Value| value.decimal().filter(|_| !matches!(value, Value::Bool(_)));
    let numbers: Vec<RBig> = entries.iter().map(|entry| number(&entry.0)).collect::<Option<_>>()?;
    let (low, high) = (numbers.first()?, numbers.last()?);
    // Bars are a whole number of the smallest gap wide, or evenly spaced outcomes would look jagged.
    let gap = numbers.windows(2).map(|pair| &pair[1] - &pair[0]).filter(|gap| *gap > RBig::ZERO).min()?;
    let gaps_per_bar = (((high - low) / &gap + RBig::ONE) / RBig::from(MOST_BARS)).ceil();
    let is_even = gaps_per_bar.is_one() && numbers.iter().all(|number| ((number - low) / &gap).denominator().is_one());
    if entries.len() <= 2 || (entries.len() <= MOST_NAMED && !is_even) {
        return None;
    }
    let width = gap * RBig::from(gaps_per_bar);
    let mut groups = Vec::new();
    let (mut start, mut edge) = (0, low.clone());
    while start < entries.len() {
        edge += &width;
        let end = start + numbers[start..].partition_point(|number| *number < edge);
        groups.push(&entries[start..end]);
        start = end;
    }
    Some(groups)
}

/// A bar for each outcome, and past the limit one for all the rest.
fn one_by_one(entries: &[Entry]) -> Vec<&[Entry]> {
    let mut groups: Vec<_> = entries.chunk_by(|a, b| a.0.canonical() == b.0.canonical()).take(MOST_BARS).collect();
    let rest = &entries[groups.iter().map(|group| group.len()).sum()..];
    groups.extend(Some(rest).filter(|rest| !rest.is_empty()));
    groups
}

fn label(group: &[Entry], ordered: bool) -> Option<String> {
    let (first, last) = (&group.first()?.0, &group.last()?.0);
    Some(match ordered {
        _ if first.canonical() == last.canonical() => format_number(first),
        true => format_range(&format_number(first), &format_number(last)),
        false => format!("{} others", group.len()),
    })
}
