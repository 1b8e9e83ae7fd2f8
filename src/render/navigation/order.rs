//! The order of a folder's pages.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Sorts by `order`, then by the number that opens the file's name, and then by title. What has one comes first.
pub(super) struct Rank {
    order: f64,
    number: Option<String>,
    title: String,
}

impl Rank {
    pub(super) fn new(order: Option<f64>, name: &str, title: &str) -> Self {
        let rest = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = Some(name[..name.len() - rest.len()].trim_end_matches('.')).filter(|number| !number.is_empty());
        Self { order: order.unwrap_or(f64::INFINITY), number: number.map(sort_key), title: sort_key(title) }
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|it| (it.number.is_none(), &it.number, &it.title));
        self.order.total_cmp(&other.order).then_with(|| own.cmp(&others))
    }
}

/// Sorts `Épée` among the Es, and `Level 9` before `Level 10`.
pub(in crate::render) fn sort_key(title: &str) -> String {
    const DIGITS: usize = 12;
    let letters = match title.is_ascii() {
        true => title.to_ascii_lowercase(),
        false => title.nfd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase).collect(),
    };
    let (mut key, mut rest) = (String::with_capacity(letters.len() + DIGITS), letters.as_str());
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let length = rest[start..].bytes().take_while(u8::is_ascii_digit).count();
        key.push_str(&rest[..start]);
        key.extend(std::iter::repeat_n('0', DIGITS.saturating_sub(length)));
        key.push_str(&rest[start..start + length]);
        rest = &rest[start + length..];
    }
    key + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_sort_as_a_reader_expects() {
        let mut titles = ["Zombie", "Level 10", "Épée", "level 9", "axe"];
        titles.sort_by_key(|title| sort_key(title));
        assert_eq!(titles, ["axe", "Épée", "level 9", "Level 10", "Zombie"]);
    }
}
