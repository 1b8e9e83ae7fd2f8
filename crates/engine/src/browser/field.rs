//! A calculator's input: the field that a page shows for it, and how that field's text is read.

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

use crate::directive::{Input, MOST_REPEATED_CHOICES, format_number, nearest_in, value_phrase};
use crate::formula::{Domain, Range, Value};
use crate::words::Words;

/// A number field cannot hold thirds, so a range of them is a drop-down up to this length.
const MOST_LISTED_FRACTIONS: u64 = 1_000;

#[derive(Default, Serialize)]
pub struct Field {
    /// `range`, `checkbox` or `select`.
    kind: &'static str,
    name: String,
    label: String,
    /// The text of the input's `start`.
    value: String,
    is_dependent: bool,
    low: String,
    high: String,
    step: String,
    unit: &'static str,
    is_signed: bool,
    /// Each with how it shows. Where a page lacks them, its script asks the engine.
    choices: Option<Vec<(String, String)>>,
    /// How the `value` of a drop-down shows.
    shown: String,
}

impl Field {
    /// `is_repeated` says that the calculator stands on many pages.
    pub fn of(input: &Input, is_repeated: bool, words: &Words) -> Self {
        Self::new(input, !is_repeated || input.domain.count() <= MOST_REPEATED_CHOICES, words)
    }

    /// Without the choices, unless they may have changed or the page may lack them.
    pub(super) fn changing(input: &Input, words: &Words) -> Self {
        Self::new(input, input.is_dependent || input.domain.count() > MOST_REPEATED_CHOICES, words)
    }

    fn new(input: &Input, with_choices: bool, words: &Words) -> Self {
        let field = Self {
            name: input.variable.rsplit('.').next().unwrap_or_default().to_owned(),
            label: input.label.clone(),
            value: text_of(input, &input.start),
            is_dependent: input.is_dependent,
            ..Self::default()
        };
        if let Some(range) = typed_range(input) {
            let unit = if matches!(range.low, Value::Chance(_)) { "%" } else { "" };
            let [low, high, step] = [&range.low, &range.high, &range.step].map(|number| digits(number, &range.low));
            Self { kind: "range", is_signed: low.starts_with('-'), low, high, step, unit, ..field }
        } else if input.domain == Domain::Bool {
            Self { kind: "checkbox", ..field }
        } else {
            let texts = || choices(input).iter().map(|it| (text_of(input, it), shown(input, it, words))).collect();
            Self {
                kind: "select",
                choices: with_choices.then(texts),
                shown: shown(input, &input.start, words),
                ..field
            }
        }
    }
}

/// The range of an input that has a number field. One whose bounds move always has.
fn typed_range(input: &Input) -> Option<&Range> {
    let Domain::Range(range) = &input.domain else { return None };
    let has_fractions = [&range.low, &range.high, &range.step].iter().any(|number| format_number(number).contains('/'));
    (input.is_dependent || !has_fractions || input.domain.count() > MOST_LISTED_FRACTIONS).then_some(range)
}

fn choices(input: &Input) -> Vec<Value> {
    let mut choices: Vec<Value> = (0..input.domain.count()).map(|place| input.domain.nth(place)).collect();
    if !choices.contains(&input.start) {
        choices.insert(choices.partition_point(|choice| *choice < input.start), input.start.clone());
    }
    choices
}

/// A value as the input's field holds it. A table's key is written as the table has it.
fn text_of(input: &Input, value: &Value) -> String {
    if let Some(range) = typed_range(input) {
        return digits(value, &range.low);
    }
    let table = if let Domain::Choices(choices) = &input.domain { choices.table() } else { None };
    let key = table.and_then(|table| Some(table.key_text(table.position(value).ok()?)));
    key.unwrap_or_else(|| format_number(value))
}

/// The same in the reader's language.
fn shown(input: &Input, value: &Value, words: &Words) -> String {
    match &input.domain {
        _ if let Some(label) = input.choice_labels.get(value) => label.clone(),
        Domain::Choices(choices) if choices.table().is_some() => text_of(input, value),
        _ if typed_range(input).is_some() => words.number(&text_of(input, value)).into_owned(),
        _ => value_phrase(value).shown(words).into_owned(),
    }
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

/// What a reader has entered for an input.
#[derive(Deserialize)]
pub(super) struct Wanted {
    text: String,
    /// Whether it is an error outside the input's bounds, and does not give way to them.
    firm: bool,
}

pub(super) enum Reading {
    Taken(Value),
    /// Another value stands in, and a sentence says so.
    Moved(Value, String),
    Refused(String),
}

impl Wanted {
    pub(super) fn read(&self, input: &Input, words: &Words) -> Reading {
        let (text, label) = (self.text.as_str(), ("label", input.label.as_str()));
        let (nearest, reason) = match typed_range(input) {
            Some(range) => {
                // A third has no digits that give it back.
                let mut known = [&input.start, &range.low, &range.high].into_iter();
                if let Some(value) = known.find(|value| digits(value, &range.low) == text) {
                    return Reading::Taken(value.clone());
                }
                let numbers = numbers(text, &range.low);
                let is_inside =
                    |number: &&Value| (range.low.decimal()..=range.high.decimal()).contains(&number.decimal());
                let reason = match numbers.iter().filter(is_inside).collect::<Vec<_>>()[..] {
                    [only] => return Reading::Taken(only.clone()),
                    [one, other, ..] => {
                        let [one, other] = [one, other].map(|number| shown(input, number, words));
                        words.fill("calculator.ambiguous", &[label, ("one", &one), ("other", &other)])
                    }
                    [] => {
                        let is_whole = matches!(range.low, Value::Int(_));
                        let key = if is_whole { "calculator.takes_whole_number" } else { "calculator.takes_number" };
                        let [low, high] = [&range.low, &range.high].map(value_phrase);
                        words.fill(key, &[label, ("low", &low.shown(words)), ("high", &high.shown(words))])
                    }
                };
                (numbers.first().map(|number| nearest_in(&input.domain, number)), reason)
            }
            None => {
                let choices = choices(input);
                let as_bool =
                    |choice: &&Value| matches!((choice, text), (Value::Bool(true), "1") | (Value::Bool(false), "0"));
                let found = choices.iter().find(|choice| text_of(input, choice) == text);
                let spelled = || choices.iter().find(|choice| format_number(choice).replace('−', "-") == text);
                if let Some(choice) = found.or_else(spelled).or_else(|| choices.iter().find(as_bool)) {
                    return Reading::Taken(choice.clone());
                }
                (None, words.fill("calculator.needs_choice", &[label]))
            }
        };
        if self.firm {
            return Reading::Refused(reason);
        }
        let value = nearest.unwrap_or_else(|| input.start.clone());
        let wanted = if typed_range(input).is_some() { words.number(text) } else { text.into() };
        let note =
            words.fill("calculator.moved", &[label, ("wanted", &wanted), ("value", &shown(input, &value, words))]);
        Reading::Moved(value, note)
    }
}

/// The numbers that a text may mean, with the type of `like`. They need not lie on a step.
///
/// A comma is a decimal point, as in `0,9`. In `1,500` it may also part the thousands, and for a
/// whole number a point may too.
fn numbers(text: &str, like: &Value) -> Vec<Value> {
    let text = text.trim().replace('−', "-");
    let text = if matches!(like, Value::Chance(_)) { text.trim_end_matches(['%', ' ']) } else { &text };
    let (sign, unsigned) =
        text.strip_prefix('-').map_or(("", text.strip_prefix('+').unwrap_or(text)), |rest| ("-", rest));
    let is_whole = matches!(like, Value::Int(_));
    let is_grouped = |separator: &char| {
        let (first, rest) = unsigned.split_once(*separator).unwrap_or_default();
        let rest = if *separator == '.' { rest } else { rest.split('.').next().unwrap_or_default() };
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.split(*separator).all(|group| group.len() == 3)
    };
    let separator = [',', ' ', '\''].into_iter().chain(is_whole.then_some('.')).find(is_grouped);
    let grouped = separator.map(|separator| unsigned.replace(separator, ""));
    let pointed = (grouped.is_none() || !is_whole).then(|| unsigned.replace(',', "."));
    let number = |digits: String| {
        // A reader also types `.5`, `5.` and `007`, which are not literals of the language.
        let is_number = digits.contains(|letter: char| letter.is_ascii_digit())
            && digits.chars().all(|letter| letter.is_ascii_digit() || ".eE+-".contains(letter));
        let bare = digits.strip_suffix('.').unwrap_or(&digits).trim_start_matches('0');
        let zero = if bare.starts_with(|letter: char| letter.is_ascii_digit()) { "" } else { "0" };
        let number = Value::literal(&format!("{sign}{zero}{bare}")).filter(|_| is_number)?.decimal()? / scale(like);
        if is_whole {
            i64::try_from(number.numerator()).ok().filter(|_| number.denominator().is_one()).map(Value::Int)
        } else {
            Some(Value::like(like, number))
        }
    };
    pointed.into_iter().chain(grouped).filter_map(number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, like: &Value) -> String {
        numbers(text, like).iter().map(format_number).collect::<Vec<_>>().join(" or ")
    }

    #[test]
    fn a_number_is_read_as_people_type_it() {
        let (whole, fractional, chance) = (Value::Int(0), Value::Double(0.0), Value::chance(RBig::ZERO));
        for (text, meant) in [("0,9", "0.9"), (",5", "0.5"), ("5.", "5.0"), ("−1,25", "−1.25"), ("1.500", "1.5")] {
            assert_eq!(numbers(text, &fractional), [Value::Double(meant.replace('−', "-").parse().unwrap())]);
        }
        assert_eq!(numbers("1,500", &fractional), [Value::Double(1.5), Value::Double(1500.0)]);
        for (text, meant) in
            [("007", "7"), ("+5", "5"), ("1,000", "1000"), ("1.000", "1000"), ("12 345 678", "12345678")]
        {
            assert_eq!(read(text, &whole), meant);
        }
        for text in ["", "-", ".", "0,9", "1 2", "1,2,3", "0x10", "5%", "d6", "--1"] {
            assert_eq!(read(text, &whole), "", "{text}");
        }
        assert_eq!(read("12,5 %", &chance), "12.5%");
    }
}
