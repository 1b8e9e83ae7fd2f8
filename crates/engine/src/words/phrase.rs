//! Text that is in no language yet.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::Words;

/// It reads as its `text` wherever no language is asked for.
#[derive(Clone, Debug, Default)]
pub struct Phrase {
    /// In the notation of results.
    pub text: String,
    pub wording: Wording,
}

/// How a text in the notation was made.
#[derive(Clone, Debug, Default)]
pub enum Wording {
    /// A label or a cell, which is the same in every language.
    #[default]
    Typed,
    /// A number, or two with a dash between.
    Number,
    /// A key of the notation, and the values of its placeholders.
    Word(Arc<(&'static str, Vec<(&'static str, Phrase)>)>),
    List(Arc<Vec<Phrase>>),
}

impl Phrase {
    pub fn typed(text: impl Into<String>) -> Self {
        Self { text: text.into(), wording: Wording::Typed }
    }

    pub fn number(text: impl Into<String>) -> Self {
        Self { text: text.into(), wording: Wording::Number }
    }

    pub fn word(key: &'static str, values: impl Into<Vec<(&'static str, Self)>>) -> Self {
        Self::made(Wording::Word(Arc::new((key, values.into()))))
    }

    pub fn list(items: Vec<Self>) -> Self {
        Self::made(Wording::List(Arc::new(items)))
    }

    /// Such as `Favor 200`, or the value alone where there is no name.
    pub fn named(name: Self, value: Self) -> Self {
        if name.is_empty() { value } else { Self::word("result.named", [("name", name), ("value", value)]) }
    }

    /// A dash between signed numbers would read as a subtraction.
    pub fn range(low: Self, high: Self) -> Self {
        let is_signed = low.starts_with(['−', '+']) || high.starts_with(['−', '+']);
        match (&low.wording, &high.wording) {
            (Wording::Number, Wording::Number) if !is_signed => Self::number([&*low, "–", &*high].concat()),
            _ => Self::word(
                if is_signed { "result.signed_range" } else { "number.range" },
                [("low", low), ("high", high)],
            ),
        }
    }

    pub fn shown(&self, words: &Words) -> Cow<'_, str> {
        self.wording.show(&self.text, words)
    }

    /// The same, with each number in it respelled.
    pub fn with_numbers(self, respell: &dyn Fn(String) -> String) -> Self {
        let inner = |phrase: &Self| phrase.clone().with_numbers(respell);
        match &self.wording {
            Wording::Typed => self,
            Wording::Number => Self::number(respell(self.text)),
            Wording::Word(word) => {
                Self::word(word.0, Vec::from_iter(word.1.iter().map(|(name, value)| (*name, inner(value)))))
            }
            Wording::List(items) => Self::list(items.iter().map(inner).collect()),
        }
    }

    fn made(wording: Wording) -> Self {
        Self { text: wording.reword("", &Words::default()).into_owned(), wording }
    }
}

impl Wording {
    /// `text` is what it gives in the notation.
    pub fn show<'a>(&self, text: &'a str, words: &Words) -> Cow<'a, str> {
        if words.changes == 0 { text.into() } else { self.reword(text, words) }
    }

    fn reword<'a>(&self, text: &'a str, words: &Words) -> Cow<'a, str> {
        match self {
            Self::Typed => text.into(),
            Self::Number => words.number(text),
            Self::Word(word) => {
                let shown = Vec::from_iter(word.1.iter().map(|(name, value)| (*name, value.shown(words))));
                words.fill(word.0, &Vec::from_iter(shown.iter().map(|(name, value)| (*name, &**value)))).into()
            }
            Self::List(items) => words.list(&Vec::from_iter(items.iter().map(|item| item.shown(words)))).into(),
        }
    }
}

impl Deref for Phrase {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl Borrow<str> for Phrase {
    fn borrow(&self) -> &str {
        self
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}
