//! The words and number marks of one language.
//!
//! Results are computed in a plain English notation, which `diff`, `eval` and diagnostics print as it is. A [`Phrase`]
//! remembers how such a text was put together, so that it can be shown in any language later.

mod phrase;

use std::borrow::Cow;

pub use phrase::{Phrase, Wording};
use serde::Deserialize;

use crate::hash::fingerprint;

/// The notation of results, which is also what `templates/languages/en.toml` says. All other words come from a list.
pub const NOTATION: [(&str, &str); 29] = [
    ("number.decimal_mark", "."),
    ("number.thousands_mark", ","),
    ("number.percent", "{number}%"),
    ("number.range", "{low}–{high}"),
    ("result.yes", "Yes"),
    ("result.no", "No"),
    ("result.true", "true"),
    ("result.false", "false"),
    ("result.never", "never"),
    ("result.odds", "{count} in {total}"),
    ("result.less_than", "less than {number}"),
    ("result.more_than", "more than {number}"),
    ("result.or_more", "{number} or more"),
    ("result.signed_range", "{low} to {high}"),
    ("result.bin", "{low} to under {high}"),
    ("result.named", "{name} {value}"),
    ("result.bracketed", "({items})"),
    ("result.separator", ", "),
    ("result.outcomes", "{count} outcomes"),
    ("result.others", "… {count} others"),
    ("result.observed", "{count} of {total} ({share})"),
    ("result.under", "under {number}"),
    ("result.outside_window", "The chance of an outcome outside {range} is {chance}."),
    ("result.endless", "It goes on without end: the chance of {outcomes} is {chance}."),
    ("result.for_line", "{chance} for {name}"),
    ("result.at_least", "{name} (at least)"),
    ("result.at_most", "{name} (at most)"),
    ("result.name", "Name"),
    ("result.outcome", "Outcome"),
];

/// Ends the key of a text's form for a count of 1.
pub const SINGULAR: &str = ".one";

/// The default has only the notation of results. In JSON it is a list of pairs, each a key and its text.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<(String, String)>")]
pub struct Words {
    /// In the order of their keys.
    texts: Vec<(String, String)>,
    /// Of what it says in place of the notation. It is 0 where that is nothing, and results then need no work.
    changes: u64,
}

impl From<Vec<(String, String)>> for Words {
    /// `texts` are in the order of their keys.
    fn from(texts: Vec<(String, String)>) -> Self {
        let words = Self { texts, changes: 0 };
        let changed = NOTATION.iter().filter(|&&(key, text)| words.get(key) != text);
        let changes =
            changed.fold(words.is_right_to_left().into(), |all, it| fingerprint((all, it.0, words.get(it.0))));
        Self { changes, ..words }
    }
}

impl Words {
    pub fn find(&self, key: &str) -> Option<&str> {
        match self.texts.binary_search_by(|(known, _)| known.as_str().cmp(key)) {
            Ok(place) => Some(&self.texts[place].1),
            Err(_) => NOTATION.iter().find(|(known, _)| *known == key).map(|(_, text)| *text),
        }
    }

    /// An unknown key shows as itself.
    pub fn get<'a>(&'a self, key: &'a str) -> &'a str {
        self.find(key).unwrap_or(key)
    }

    pub fn texts(&self) -> &[(String, String)] {
        &self.texts
    }

    /// The text for a key, with its placeholders. The value of `count` chooses between the singular and the plural.
    pub fn pattern(&self, key: &str, values: &[(&str, &str)]) -> Option<&str> {
        let singular = values.contains(&("count", "1")).then(|| self.find(&[key, SINGULAR].concat()));
        singular.flatten().or_else(|| self.find(key))
    }

    pub fn fill(&self, key: &str, values: &[(&str, &str)]) -> String {
        fill(self.pattern(key, values).unwrap_or(key), values)
    }

    /// Equal for lists that show every result alike.
    pub fn fingerprint_of_notation(&self) -> u64 {
        self.changes
    }

    pub fn is_right_to_left(&self) -> bool {
        self.find("language.direction") == Some("rtl")
    }

    /// Gives a number in the notation, or two with a dash between, the marks of this language: `7.14%` is `7,14 %`.
    pub fn number<'a>(&self, plain: &'a str) -> Cow<'a, str> {
        if self.changes == 0 || !plain.contains(['.', ',', '%', '–']) {
            return plain.into();
        }
        if let Some((low, high)) = plain.split_once('–') {
            return self.fill("number.range", &[("low", &self.number(low)), ("high", &self.number(high))]).into();
        }
        let (digits, after_percent) = plain.split_once('%').map_or((plain, None), |(a, b)| (a.trim_end(), Some(b)));
        let mut number = String::new();
        for letter in digits.chars() {
            match letter {
                '.' => number.push_str(self.get("number.decimal_mark")),
                ',' => number.push_str(self.get("number.thousands_mark")),
                _ => number.push(letter),
            }
        }
        match after_percent {
            Some(rest) => (self.fill("number.percent", &[("number", &number)]) + rest).into(),
            None => number.into(),
        }
    }

    /// Where a number among them has a decimal comma, semicolons part them.
    pub fn list(&self, items: &[impl AsRef<str>]) -> String {
        let (separator, mut list) = (self.get("result.separator"), String::new());
        let has_comma =
            |item: &str| item.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']));
        let is_unclear =
            self.get("number.decimal_mark") == separator.trim() && items.iter().any(|item| has_comma(item.as_ref()));
        for (place, item) in items.iter().enumerate() {
            list.extend((place > 0).then_some(if is_unclear { "; " } else { separator }));
            list.push_str(item.as_ref());
        }
        list
    }
}

/// The parts of a pattern: each run of text, and the name of the placeholder that follows it.
pub fn parts(mut pattern: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    std::iter::from_fn(move || {
        let placeholder = pattern.split_once('{').and_then(|(text, rest)| Some((text, rest.split_once('}')?)));
        let (part, rest) = placeholder.map_or(((pattern, None), ""), |(text, (name, rest))| ((text, Some(name)), rest));
        (!std::mem::replace(&mut pattern, rest).is_empty()).then_some(part)
    })
}

/// Braces in a value stay as they are.
pub fn fill(pattern: &str, values: &[(&str, &str)]) -> String {
    let is_from_the_right = pattern.contains(is_written_from_the_right);
    let mut filled = String::new();
    for (text, name) in parts(pattern) {
        let value = values.iter().find(|value| Some(value.0) == name).map_or("", |value| value.1);
        filled.extend([text, &if is_from_the_right { in_order(value) } else { value.into() }]);
    }
    filled
}

/// Among letters that run from the right, `3–13` would show as `13–3` and `−2` as `2−`. Invisible marks prevent that.
pub fn in_order(text: &str) -> Cow<'_, str> {
    let is_at_risk = text.contains(|letter: char| letter.is_ascii_digit())
        && !text.contains(is_written_from_the_right)
        && !text.bytes().all(|byte| byte.is_ascii_digit());
    if is_at_risk { ["\u{2066}", text, "\u{2069}"].concat().into() } else { text.into() }
}

/// Hebrew, Arabic, Syriac, Thaana and N'Ko.
pub fn is_written_from_the_right(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(texts: &[(&str, &str)]) -> Words {
        Words::from(Vec::from_iter(texts.iter().map(|&(key, text)| (key.to_owned(), text.to_owned()))))
    }

    #[test]
    fn a_number_takes_the_marks_of_its_language() {
        let german =
            words(&[("number.decimal_mark", ","), ("number.percent", "{number} %"), ("number.thousands_mark", ".")]);
        for (plain, shown) in [
            ("7.14%", "7,14 %"),
            ("−12,345.5", "−12.345,5"),
            ("12'345.5", "12'345,5"),
            ("2.5%–10%", "2,5 %–10 %"),
            (">99.99%", ">99,99 %"),
            ("1.5e−38", "1,5e−38"),
            ("1/3", "1/3"),
        ] {
            assert_eq!(german.number(plain), shown);
        }
        assert_eq!(german.list(&["1,5", "2"]), "1,5; 2");
        assert_eq!(german.list(&["Axt", "Speer"]), "Axt, Speer");
        assert_eq!(words(&[("number.percent", "%{number}")]).number("5%–10%"), "%5–%10");
    }

    #[test]
    fn a_value_is_put_in_once_and_a_count_of_one_has_its_own_form() {
        let list = words(&[("pages", "{count} pages of {name}"), ("pages.one", "a page of {name}")]);
        assert_eq!(list.fill("pages", &[("name", "{count}"), ("count", "2")]), "2 pages of {count}");
        assert_eq!(list.fill("pages", &[("name", "A"), ("count", "1")]), "a page of A");
    }

    #[test]
    fn a_signed_number_keeps_its_order_among_letters_from_the_right() {
        assert_eq!(fill("{low} تا {high}", &[("low", "−2"), ("high", "5")]), "\u{2066}−2\u{2069} تا 5");
        assert_eq!(fill("{low} to {high}", &[("low", "−2"), ("high", "5")]), "−2 to 5");
    }
}
