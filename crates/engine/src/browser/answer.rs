//! Results and messages, as text that is ready to show.

use serde::Serialize;

use super::field::Field;
use crate::chart;
use crate::diagnostic::{Cause, Diagnostic};
use crate::directive::{Formatted, LineResult, format_number};
use crate::formula::Value;
use crate::words::Words;

/// A longer exact value is left out beside a calculator's result, where it would be clutter.
const LONGEST_EXACT_FOR_PLAYERS: usize = 16;
const LONGEST_EXACT_FOR_AUTHORS: usize = 2_000;
/// A result of more characters is set as text, across the whole width.
const LONGEST_FIGURE: usize = 20;

#[derive(Default, Serialize)]
pub(super) struct Reply {
    pub(super) answers: Vec<Answer>,
    pub(super) fields: Vec<Field>,
    /// Which inputs gave way to their bounds.
    pub(super) notes: Vec<String>,
    /// In HTML.
    pub(super) curve: String,
    /// Why there are no answers, or no curve.
    pub(super) error: Option<Message>,
    /// The inputs that cannot be what the reader wants. The error is about the first.
    pub(super) refused: Vec<usize>,
    /// A call of the formula that was asked about.
    pub(super) example: String,
}

impl Reply {
    pub(super) fn failed(error: Message) -> Self {
        Self { error: Some(error), ..Self::default() }
    }
}

#[derive(Default, Serialize)]
pub struct Answer {
    /// As an inline directive shows it.
    text: String,
    is_long: bool,
    /// The unrounded value or the mean, where that says more than `text`.
    exact: String,
    /// The chances of a random result, in HTML.
    chart: String,
    pub(super) error: Option<Message>,
}

impl Answer {
    /// For a calculator, whose reader never sees its expressions.
    pub fn for_player(result: &LineResult, words: &Words) -> Self {
        let formatted = &result.formatted;
        let is_fraction = matches!(formatted.value, Value::Ratio(_) | Value::Chance(_));
        let exact = || exactly(formatted, LONGEST_EXACT_FOR_PLAYERS).filter(|_| is_fraction);
        Self::new(result, formatted.mean(), exact, words)
    }

    /// For the playground.
    pub(super) fn for_author(result: &LineResult, words: &Words) -> Self {
        let formatted = &result.formatted;
        let mean = formatted.mean().map(|rounded| in_full(formatted, LONGEST_EXACT_FOR_AUTHORS).unwrap_or(rounded));
        Self::new(result, mean, || exactly(formatted, LONGEST_EXACT_FOR_AUTHORS), words)
    }

    pub(super) fn failed(error: Message) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    fn new(result: &LineResult, mean: Option<String>, exact: impl Fn() -> Option<String>, words: &Words) -> Self {
        let said = |key, number: String| words.fill(key, &[("number", &words.number(&number))]);
        let exact =
            mean.map(|mean| said("calculator.mean", mean)).or_else(|| Some(said("calculator.exactly", exact()?)));
        let text = result.formatted.shown(words).into_owned();
        Self {
            is_long: text.chars().count() > LONGEST_FIGURE,
            text,
            exact: exact.unwrap_or_default(),
            chart: result.spread.as_deref().map(|spread| chart::live(spread, None, words)).unwrap_or_default(),
            error: None,
        }
    }
}

fn in_full(formatted: &Formatted, longest: usize) -> Option<String> {
    let is_exact = formatted.number().is_some() && !formatted.approximate && !formatted.typed;
    is_exact
        .then(|| formatted.value.to_string())
        .filter(|exact| exact.len() <= longest)
        .map(|exact| exact.replace('-', "−"))
}

fn exactly(formatted: &Formatted, longest: usize) -> Option<String> {
    let exact = in_full(formatted, longest)?;
    let shown: String = formatted.text.chars().filter(|letter| !", '\u{a0}\u{202f}".contains(*letter)).collect();
    let says_more = exact != shown && (exact.contains('/') || format_number(&formatted.value) != shown);
    // A word such as Yes or "never" is exact as it is.
    let has_digits = shown.contains(|letter: char| letter.is_ascii_digit());
    (says_more && has_digits).then_some(exact)
}

/// An error, as a page shows it.
#[derive(Default, Serialize)]
pub(super) struct Message {
    pub(super) message: String,
    pub(super) details: Vec<String>,
    /// In the playground, the line before the fault, the fault, and the rest of the line.
    pub(super) place: Option<[String; 3]>,
    /// Whether the text could not be compiled, which more of the wiki's names might explain.
    pub(super) unresolved: bool,
}

impl Message {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    /// One sentence, with nothing of the calls that led to the error.
    pub(super) fn for_player(diagnostic: &Diagnostic, words: &Words) -> Self {
        let key = match diagnostic.cause {
            Cause::WorkLimit | Cause::SizeLimit | Cause::RecursionLimit => "calculator.too_much_work",
            Cause::DivisionByZero => "calculator.divides_by_zero",
            Cause::BlankCell => "calculator.lacks_figure",
            _ => "calculator.no_result",
        };
        Self::new(words.fill(key, &[("reason", &diagnostic.message)]))
    }
}
