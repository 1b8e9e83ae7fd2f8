//! A result as the reader sees it.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::number::{self, Format, group_thousands};
use crate::formula::TableId;
use crate::formula::{Value, parse_decimal};
use crate::hash::fingerprint;
use crate::words::{Phrase, Wording, Words};

/// Of a value from `approx`.
const KNOWN_DIGITS: usize = 10;

#[derive(Clone, Debug)]
pub struct Formatted {
    /// In the notation of results. A reader gets `shown`.
    pub text: String,
    pub wording: Wording,
    /// The value itself, a bool's chance, or a random number's mean.
    pub value: Value,
    /// The lowest and highest outcomes of a random number.
    pub range: Option<Box<(Value, Value)>>,
    /// Whether it belongs on an axis of percentages.
    pub percent: bool,
    /// Whether it is a count with no highest outcome. It then has a mean, and no `range`.
    pub endless: bool,
    /// Whether it comes from `approx`, so that the later digits of `value` mean nothing.
    pub approximate: bool,
    /// Whether it is a cell, spelled as its table spells it.
    pub typed: bool,
    pub thousands: Option<char>,
    pub markup: Option<Arc<Markup>>,
    /// Equal for results that are exactly the same, however they are rounded. Comparable within one run only.
    pub fingerprint: u64,
}

/// What a page shows in place of a result's plain text.
#[derive(Debug)]
pub enum Markup {
    /// To be joined with commas.
    Names(Vec<Name>),
    /// The runs of a `text` line, with nothing between them.
    Prose(Vec<Name>),
    /// A cell of a column `source`, which links to the game's code if it reads as a citation.
    Source,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Phrase,
    pub link: Option<Link>,
}

/// What a result leads to. The site's routes turn it into an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// As `[[label]]`.
    Page(String),
    /// As `![[label]]`.
    Image(String),
    /// As `[text](https://…)`.
    Web(String),
    /// A row `as link`.
    Row { table: TableId, row: usize },
    /// A key that heads a row. It is no dead link where the row has no page.
    Key { table: TableId, row: usize },
}

impl Formatted {
    pub fn shown(&self, words: &Words) -> Cow<'_, str> {
        self.wording.show(&self.text, words)
    }

    pub fn phrase(&self) -> Phrase {
        Phrase { text: self.text.clone(), wording: self.wording.clone() }
    }

    /// Where a chart draws it and a table sorts it. A label has no place.
    pub fn number(&self) -> Option<f64> {
        self.value.to_f64()
    }

    pub fn band(&self) -> Option<(f64, f64)> {
        let (low, high) = self.range.as_deref()?;
        low.to_f64().zip(high.to_f64())
    }

    pub fn is_random_number(&self) -> bool {
        self.range.is_some() || self.endless
    }

    /// A random number's mean, by the inline rules.
    pub fn mean(&self) -> Option<String> {
        let mean = self.is_random_number().then(|| self.value.decimal())??;
        Some(group_thousands(number::with_places(&mean, 0, self.percent), self.thousands))
    }

    /// The unrounded value: `1/5`, or `5..10` for a range.
    pub fn exact(&self) -> String {
        match self.range.as_deref() {
            Some((low, high)) => format!("{low}..{high}"),
            None if self.endless => self.text.clone(),
            None => match self.number().filter(|_| self.approximate) {
                Some(number) => Value::Double(to_known_digits(number)).to_string(),
                None => self.value.to_string(),
            },
        }
    }

    pub fn names(&self) -> &[Name] {
        match self.markup.as_deref() {
            Some(Markup::Names(names) | Markup::Prose(names)) => names,
            Some(Markup::Source) | None => &[],
        }
    }

    pub(in crate::directive) fn new(Phrase { text, wording }: Phrase, value: Value) -> Self {
        Self {
            text,
            wording,
            range: None,
            percent: false,
            endless: false,
            approximate: false,
            typed: false,
            thousands: None,
            markup: None,
            fingerprint: fingerprint(value.canonical()),
            value,
        }
    }

    pub(in crate::directive) fn constant(value: Value, format: Format) -> Result<Self, String> {
        let value = match value {
            Value::Bool(holds) if format != Format::YesNo => Value::Chance(RBig::from(u8::from(holds)).into()),
            other => other,
        };
        Ok(Self { percent: format.is_percent(&value), ..Self::new(number::format(&value, format)?, value) })
    }

    pub fn cell(mut typed: String, value: Value) -> Self {
        // The `f` of `2.1f` gives its type, which means nothing to a reader.
        if matches!(value, Value::Float(_) | Value::Double(_)) && !typed.contains(['x', 'X']) {
            typed.truncate(typed.trim_end_matches('f').trim_end_matches('.').len());
        }
        let typed = if typed.contains('-') { typed.replace('-', "−") } else { typed };
        let (percent, fingerprint) = (matches!(value, Value::Chance(_)), fingerprint((value.canonical(), &typed)));
        let phrase = if let Value::Bool(holds) = value { number::yes_or_no(holds) } else { Phrase::typed(typed) };
        Self { percent, fingerprint, typed: true, ..Self::new(phrase, value) }
    }

    pub(in crate::directive) fn words(text: Phrase) -> Self {
        let value = Value::label(&text);
        Self::new(text, value)
    }

    pub(in crate::directive) fn of_names(names: Vec<Name>) -> Self {
        let words = Self::words(Phrase::list(names.iter().map(|name| name.text.clone()).collect()));
        let has_links = names.iter().any(|name| name.link.is_some());
        Self { markup: has_links.then(|| Arc::new(Markup::Names(names))), ..words }
    }

    /// Stands for a result that needs a number from a blank cell.
    pub(in crate::directive) fn missing() -> Self {
        Self { fingerprint: fingerprint("–"), ..Self::new(Phrase::typed("–"), Value::label("")) }
    }

    /// Shows no more of a value from `approx` than is known of it.
    pub(in crate::directive) fn approximated(self, format: Format) -> Result<Self, String> {
        let Some(number) = self.number() else { return Ok(self) };
        if self.is_random_number() {
            let fingerprint = fingerprint((&self.range, to_known_digits(number).to_bits()));
            return Ok(Self { approximate: true, fingerprint, ..self });
        }
        match format {
            Format::Fraction => return Err("an approximate value has no fraction".to_owned()),
            Format::Percent(Some(KNOWN_DIGITS..))
            | Format::SignedPercent(Some(KNOWN_DIGITS..))
            | Format::Decimal(Some(KNOWN_DIGITS..)) => {
                return Err(format!("an approximate value has fewer than {KNOWN_DIGITS} decimal places"));
            }
            _ => {}
        }
        // A signed percentage is a change, for which 100% is no bound.
        let chance = self.value.decimal().filter(|_| self.percent && !matches!(format, Format::SignedPercent(_)));
        let bound = chance.and_then(|chance| number::approximate_bound(&chance, format));
        let Phrase { text, wording } = bound.unwrap_or(Phrase { text: self.text, wording: self.wording });
        let fingerprint = fingerprint((to_known_digits(number).to_bits(), &text));
        Ok(Self { text, wording, approximate: true, fingerprint, ..self })
    }

    /// Cells and labels stay as they are.
    pub(in crate::directive) fn grouped(self, thousands: Option<char>) -> Self {
        if self.typed || matches!(self.value, Value::Label(_)) {
            return self;
        }
        let Phrase { text, wording } = number::grouped(Phrase { text: self.text, wording: self.wording }, thousands);
        Self { text, wording, thousands, ..self }
    }
}

/// The standard library's parser would add 12 KB to the browser's download.
fn to_known_digits(number: f64) -> f64 {
    parse_decimal(&format!("{number:.*e}", KNOWN_DIGITS - 1)).map_or(number, |rounded| rounded.to_f64().value())
}
