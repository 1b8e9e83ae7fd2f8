//! Number formats. All rounding is done on exact values, with halves away from zero.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::diagnostic::abridge;
use crate::formula::Value;
use crate::words::Phrase;

/// Past this, a small number gets an exponent and one that is nearly whole gets `<` or `>`.
const MOST_PLACES: usize = 30;
const FEWEST_GROUPED_DIGITS: usize = 5;

/// What an `as` suffix asks for. The numbers are decimal places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Auto,
    Percent(Option<usize>),
    Decimal(Option<usize>),
    Odds,
    Fraction,
    Range,
    Mean,
    Signed,
    SignedPercent(Option<usize>),
    YesNo,
    List,
    Link,
    Image,
}

impl Format {
    pub fn is_percent(self, value: &Value) -> bool {
        match self {
            Self::Percent(_) | Self::SignedPercent(_) | Self::Odds => true,
            Self::Decimal(_) => false,
            Self::YesNo | Self::List | Self::Link | Self::Image => false,
            Self::Auto | Self::Fraction | Self::Range | Self::Mean | Self::Signed => matches!(value, Value::Chance(_)),
        }
    }

    /// Whether the writer expects a part of a whole, which an int division would lose.
    pub fn shows_a_share(self) -> bool {
        matches!(self, Self::Percent(_) | Self::SignedPercent(_) | Self::Decimal(_) | Self::Odds | Self::Fraction)
    }

    /// Whether it takes labels, lists and rows, where the others take numbers.
    pub fn shows_names(self) -> bool {
        matches!(self, Self::List | Self::Link | Self::Image)
    }
}

pub fn format(value: &Value, format: Format) -> Result<Phrase, String> {
    if let (Value::Int(_), Format::Auto) = (value, format) {
        return Ok(value_phrase(value));
    }
    let Some(number) = value.decimal() else {
        return match format {
            Format::Auto => Ok(Phrase::typed(value.to_string())),
            _ => Err(format!("this suffix takes a number, and this is `{}`", abridge(&value.to_string()))),
        };
    };
    let plain = || with_places(&number, 0, matches!(value, Value::Chance(_)));
    let percent =
        |places: Option<usize>| places.map_or_else(|| format_percent(&number), |it| fixed_percent(&number, it));
    let signed = |text: String| if number < RBig::ZERO { text } else { format!("+{text}") };
    Ok(Phrase::number(match format {
        Format::Auto | Format::Range | Format::Mean | Format::List | Format::Link | Format::Image => plain(),
        Format::YesNo => return Ok(yes_or_no(!number.is_zero())),
        Format::Signed => signed(plain()),
        Format::Percent(places) => percent(places),
        Format::SignedPercent(places) => signed(percent(places)),
        Format::Decimal(None) => with_places(&number, 0, false),
        Format::Decimal(Some(places)) => pointed(&rounded(&number, places), places),
        Format::Fraction => number.to_string().replace('-', "−"),
        Format::Odds if number.is_zero() => return Ok(Phrase::word("result.never", [])),
        Format::Odds if number < RBig::ZERO || number > RBig::ONE => {
            return Err(format!("`as odds` takes a chance from 0 to 1, and this is {}", abridge(&plain())));
        }
        Format::Odds => return Ok(odds("1", &significant(&(RBig::ONE / &number), 0, Some(1)))),
    }))
}

pub fn yes_or_no(holds: bool) -> Phrase {
    Phrase::word(if holds { "result.yes" } else { "result.no" }, [])
}

pub fn odds(count: &str, total: &str) -> Phrase {
    Phrase::word("result.odds", [("count", Phrase::number(count)), ("total", Phrase::number(total))])
}

/// What `format_number` gives, for any language.
pub fn value_phrase(value: &Value) -> Phrase {
    match value {
        Value::Bool(holds) => Phrase::word(if *holds { "result.true" } else { "result.false" }, []),
        Value::Label(_) | Value::List(_) | Value::Record(_) | Value::Table(_) => Phrase::typed(format_number(value)),
        _ => Phrase::number(format_number(value)),
    }
}

/// An input or an outcome, in full, since rounding could make two of them read the same.
pub fn format_number(value: &Value) -> String {
    let in_full = |number: &RBig| {
        let ends = (0..=MOST_PLACES).find(|&places| (power_of_ten(places) % number.denominator()).is_zero());
        ends.map(|places| pointed(&rounded(number, places), places))
    };
    let decimal = match value {
        Value::Label(_) => return value.to_string(),
        Value::Int(int @ 0..) => return int.to_string(),
        Value::Chance(chance) => in_full(&(&**chance * RBig::from(100u8))).map(|digits| digits + "%"),
        Value::Ratio(ratio) => in_full(ratio),
        _ => None,
    };
    decimal.unwrap_or_else(|| value.to_string().replace('-', "−"))
}

pub fn format_percent(chance: &RBig) -> String {
    with_places(chance, 0, true)
}

/// What an approximate chance shows as, where it is too near 0 or 1 for its digits to be known.
pub(super) fn approximate_bound(chance: &RBig, format: Format) -> Option<Phrase> {
    let one_in = |exponent| RBig::from_parts(IBig::ONE, power_of_ten(exponent));
    // A suffix may ask for more places than the usual two.
    let places = if let Format::Percent(Some(places)) = format { places.max(2) } else { 2 };
    let (key, tries, percent) = if *chance > RBig::ZERO && *chance < one_in(60) {
        ("result.less_than", "1e60", "<1e−58%")
    } else if *chance < RBig::ONE && *chance > RBig::ONE - one_in(places + 2) {
        ("result.more_than", "1.0001", ">99.99%")
    } else {
        return None;
    };
    Some(if format == Format::Odds {
        Phrase::word(key, [("number", odds("1", tries))])
    } else {
        Phrase::number(percent)
    })
}

pub fn format_chance(chance: &RBig, is_approximate: bool) -> String {
    let bound = is_approximate.then(|| approximate_bound(chance, Format::Auto)).flatten();
    bound.map_or_else(|| format_percent(chance), |bound| bound.text)
}

pub fn range(low: &str, high: &str) -> String {
    Phrase::range(Phrase::number(low), Phrase::number(high)).text
}

/// Groups each run of five or more whole digits in a number, a range or odds. A space becomes one that never breaks.
pub fn group_thousands(text: String, separator: Option<char>) -> String {
    let Some(separator) = separator.filter(|_| text.len() >= FEWEST_GROUPED_DIGITS) else { return text };
    let separator = if separator == ' ' { '\u{a0}' } else { separator };
    let letters: Vec<char> = text.chars().collect();
    let mut grouped = String::new();
    for run in letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let is_whole = !grouped.ends_with(['.', 'e']) && !grouped.ends_with("e−");
        let is_grouped = is_whole && run[0].is_ascii_digit() && run.len() >= FEWEST_GROUPED_DIGITS;
        for (at, &letter) in run.iter().enumerate() {
            grouped.extend((is_grouped && at > 0 && (run.len() - at) % 3 == 0).then_some(separator));
            grouped.push(letter);
        }
    }
    grouped
}

pub fn grouped(phrase: Phrase, thousands: Option<char>) -> Phrase {
    if thousands.is_some() { phrase.with_numbers(&|number| group_thousands(number, thousands)) } else { phrase }
}

/// As `value_phrase`, with its thousands grouped.
pub fn grouped_phrase(value: &Value, thousands: Option<char>) -> Phrase {
    grouped(value_phrase(value), thousands)
}

/// Three significant digits, or `places` decimal places where that is more.
pub fn with_places(number: &RBig, places: usize, percent: bool) -> String {
    if percent {
        significant(&(number * RBig::from(100u8)), places, Some(100)) + "%"
    } else {
        significant(number, places, None)
    }
}

/// `reserved` is a whole number that only shows when it is exact.
fn significant(number: &RBig, least_places: usize, reserved: Option<u8>) -> String {
    if number.denominator().is_one() {
        return pointed(number.numerator(), 0);
    }
    let needed = places_for_three_digits(number);
    if needed > MOST_PLACES {
        return format!("{}e−{}", trimmed(pointed(&rounded(number, needed), 2)), needed - 2);
    }
    trimmed(apart_from(number, needed.max(least_places), reserved))
}

fn fixed_percent(chance: &RBig, places: usize) -> String {
    let percent = chance * RBig::from(100u8);
    if !percent.is_zero() && rounded(&percent, places).is_zero() {
        return format_percent(chance);
    }
    apart_from(&percent, places, Some(100)) + "%"
}

/// Adds places for as long as the number would pass for `reserved`.
fn apart_from(number: &RBig, least_places: usize, reserved: Option<u8>) -> String {
    let is_near = |&reserved: &u8| number.trunc() >= IBig::from(reserved - 1);
    let Some(reserved) = reserved.filter(is_near).map(RBig::from).filter(|reserved| reserved != number) else {
        return pointed(&rounded(number, least_places), least_places);
    };
    (least_places..=MOST_PLACES.max(least_places))
        .map(|places| (rounded(number, places), places))
        .find(|(digits, places)| *digits != rounded(&reserved, *places))
        .map(|(digits, places)| pointed(&digits, places))
        .unwrap_or_else(|| if *number < reserved { format!("<{reserved}") } else { format!(">{reserved}") })
}

fn places_for_three_digits(number: &RBig) -> usize {
    let (numerator, denominator) = (number.numerator().unsigned_abs(), number.denominator());
    // A bit is a little over 0.3 digits, so this never overshoots.
    let mut places = denominator.bit_len().saturating_sub(numerator.bit_len()) * 30_102 / 100_000;
    let mut scaled = numerator * power_of_ten(places);
    let enough = denominator * 100u8;
    while scaled < enough {
        scaled *= 10u8;
        places += 1;
    }
    places
}

pub fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10u8).pow(exponent)
}

/// The number's digits up to a decimal place. No fraction is reduced, which would cost more than the rest.
fn rounded(number: &RBig, places: usize) -> IBig {
    let doubled = number.numerator().unsigned_abs() * power_of_ten(places) * 2u8;
    IBig::from_parts(number.numerator().sign(), (doubled + number.denominator()) / (number.denominator() * 2u8))
}

pub fn pointed(digits: &IBig, places: usize) -> String {
    let size = digits.unsigned_abs();
    let mut text = u64::try_from(&size).map_or_else(|_| size.to_string(), |small| small.to_string());
    if text.len() <= places {
        text.insert_str(0, &"0".repeat(places + 1 - text.len()));
    }
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    if *digits < IBig::ZERO {
        text.insert(0, '−');
    }
    text
}

fn trimmed(mut text: String) -> String {
    if text.contains('.') {
        text.truncate(text.trim_end_matches('0').trim_end_matches('.').len());
    }
    text
}
