//! A calculator's input: the field that a page shows for it, and how that field's text is read.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use super::answer::Failure;
use super::bundle::Datum;
use crate::directive::{self, format_number};
use crate::formula::{Domain, Value};

/// A number field cannot hold thirds, so a range of them is a drop-down up to this length.
const MOST_LISTED_FRACTIONS: u64 = 1_000;

#[derive(Serialize)]
pub(crate) struct Field {
    name: String,
    label: String,
    /// The text that it starts with.
    pub(super) value: String,
    #[serde(flatten)]
    control: Control,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Control {
    Range { low: String, high: String, step: String, unit: &'static str },
    Checkbox,
    Select { choices: Vec<String> },
}

impl Field {
    pub(crate) fn of(input: &directive::Input) -> Self {
        let (value, control) = match &input.domain {
            Domain::Bool => (format_number(&input.start), Control::Checkbox),
            Domain::Range(range) if !is_listed(input) => {
                let unit = if matches!(range.low, Value::Chance(_)) { "%" } else { "" };
                let [start, low, high, step] =
                    [&input.start, &range.low, &range.high, &range.step].map(|number| digits(number, &range.low));
                (start, Control::Range { low, high, step, unit })
            }
            _ => (
                format_number(&input.start),
                Control::Select { choices: choices(input).iter().map(format_number).collect() },
            ),
        };
        Self { name: input.variable.clone(), label: input.label.clone(), value, control }
    }
}

fn is_listed(input: &directive::Input) -> bool {
    let Domain::Range(range) = &input.domain else { return true };
    let has_fractions =
        [&range.low, &range.high, &range.step].into_iter().any(|number| format_number(number).contains('/'));
    has_fractions && input.domain.count() <= MOST_LISTED_FRACTIONS
}

fn choices(input: &directive::Input) -> Vec<Value> {
    let mut choices: Vec<Value> = (0..input.domain.count()).map(|place| input.domain.nth(place)).collect();
    if !choices.contains(&input.start) {
        choices.insert(choices.partition_point(|choice| *choice < input.start), input.start.clone());
    }
    choices
}

/// A number as a number field takes it, in percent where the range is `like` a chance.
fn digits(number: &Value, like: &Value) -> String {
    let scaled = Value::ratio(number.decimal().unwrap_or_default() * scale(like));
    match format_number(&scaled) {
        fraction if fraction.contains('/') => Value::Double(scaled.to_f64().unwrap_or_default()).to_string(),
        decimal => decimal.replace('−', "-"),
    }
}

fn scale(like: &Value) -> RBig {
    RBig::from(if matches!(like, Value::Chance(_)) { 100u8 } else { 1 })
}

#[derive(Serialize, Deserialize)]
pub(super) struct Input {
    pub(super) variable: String,
    label: String,
    /// Texts that stand for a given value: every choice, or the start of a number field.
    known: Vec<(String, Datum)>,
    ends: Option<(Datum, Datum)>,
}

impl Input {
    pub(super) fn of(input: &directive::Input) -> Self {
        let (known, ends) = match &input.domain {
            Domain::Range(range) if !is_listed(input) => (
                vec![(digits(&input.start, &range.low), Datum::of(&input.start))],
                Some((Datum::of(&range.low), Datum::of(&range.high))),
            ),
            _ => (choices(input).iter().map(|choice| (format_number(choice), Datum::of(choice))).collect(), None),
        };
        Self { variable: input.variable.clone(), label: input.label.clone(), known, ends }
    }

    pub(super) fn read(&self, typed: &str) -> Result<Value, Failure> {
        let value = |datum: &Datum| datum.value().ok_or_else(Failure::outdated);
        if let Some((_, known)) = self.known.iter().find(|(text, _)| text == typed) {
            return value(known);
        }
        let Some((low, high)) = &self.ends else {
            return Err(Failure::new(format!("{} needs one of its choices", self.label)));
        };
        let (low, high) = (value(low)?, value(high)?);
        number_between(typed, &low, &high).ok_or_else(|| {
            let kind = if matches!(low, Value::Int(_)) { "a whole number" } else { "a number" };
            Failure::new(format!(
                "{} takes {kind} from {} to {}",
                self.label,
                format_number(&low),
                format_number(&high)
            ))
        })
    }
}

/// The number has the type of `low`, as it does on a chart's axis. It need not lie on a step.
fn number_between(typed: &str, low: &Value, high: &Value) -> Option<Value> {
    // A number field also gives `.5` and `007`, which are not literals of the language.
    let (sign, digits) = typed.strip_prefix('-').map_or(("", typed), |digits| ("-", digits));
    let bare = digits.trim_start_matches('0');
    let zero = if bare.starts_with(|letter: char| letter.is_ascii_digit()) || digits.is_empty() { "" } else { "0" };
    let number = Value::literal(&format!("{sign}{zero}{bare}"))?.decimal()? / scale(low);
    if number < low.decimal()? || number > high.decimal()? {
        return None;
    }
    Some(match low {
        Value::Int(_) => Value::Int(i64::try_from(number.numerator()).ok().filter(|_| number.denominator().is_one())?),
        _ => Value::like(low, number),
    })
}
