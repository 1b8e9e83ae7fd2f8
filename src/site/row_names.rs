//! The file names of rows' pages.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::wiki::is_device_name;
use crate::wiki::markdown::slug;

#[rustfmt::skip]
const SIGNS: [(char, &str); 18] = [
    ('+', "plus"), ('-', "dash"), ('*', "star"), ('#', "sharp"), ('!', "bang"), ('?', "query"), ('.', "dot"),
    (',', "comma"), (':', "colon"), ('\'', "quote"), ('/', "slash"), ('&', "and"), ('%', "percent"), ('=', "equals"),
    ('(', "open"), (')', "close"), ('♀', "female"), ('♂', "male"),
];

/// Names the pages of one file, from the keys or slugs of its rows. Their order does not count.
pub(super) struct RowNames {
    /// The plain names that several rows of one version would share. Each has the number of signs in the text that
    /// keeps it, if one has fewer than all others.
    shared: FxHashMap<String, Option<usize>>,
}

impl RowNames {
    /// A row whose signs change from one version to the next, as from `Battle-axe` to `Battle axe`, keeps its page.
    pub(super) fn new<'a>(versions: impl Iterator<Item = impl Iterator<Item = &'a str>>) -> Self {
        let mut rivals = FxHashMap::<String, BTreeSet<(usize, String)>>::default();
        for texts in versions {
            let mut first = FxHashMap::default();
            for text in texts {
                let other = *first.entry(plain(text)).or_insert(text);
                if other != text {
                    rivals
                        .entry(plain(text))
                        .or_default()
                        .extend([other, text].map(|it| (signs(it), it.to_lowercase())));
                }
            }
        }
        let fewest = |texts: BTreeSet<(usize, String)>| {
            let mut counts = texts.into_iter().map(|(signs, _)| signs);
            counts.next().filter(|&fewest| counts.next() != Some(fewest))
        };
        Self { shared: rivals.into_iter().map(|(name, texts)| (name, fewest(texts))).collect() }
    }

    pub(super) fn of(&self, text: &str) -> String {
        let name = plain(text);
        let keeps_it = self.shared.get(&name).is_none_or(|&fewest| fewest == Some(signs(text)));
        let mut name = if keeps_it && !name.is_empty() { name } else { spelled(text) };
        if is_device_name(&name) {
            name.insert(name.find('.').unwrap_or(name.len()), '_');
        }
        name
    }
}

/// As a heading's anchor, but a dot between digits stays.
fn plain(text: &str) -> String {
    let is_between_digits = |&(at, _): &(usize, &str)| {
        text[..at].ends_with(|c: char| c.is_ascii_digit()) && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let (mut name, mut start) = (String::new(), 0);
    for (at, dot) in text.match_indices('.').filter(is_between_digits) {
        name.extend([&slug(&text[start..at]), dot]);
        start = at + 1;
    }
    name + &slug(&text[start..])
}

/// `Jab+` gives `jab_plus`. A sign without a word is written as its number in Unicode.
fn spelled(text: &str) -> String {
    let word = |sign: char| match SIGNS.iter().find(|(known, _)| *known == sign) {
        Some((_, word)) => (*word).to_owned(),
        None => format!("u{:x}", u32::from(sign)),
    };
    let parts = text.split_inclusive(is_sign).flat_map(|part| {
        [
            slug(part.trim_end_matches(is_sign)),
            part.chars().last().filter(|&c| is_sign(c)).map(word).unwrap_or_default(),
        ]
    });
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

fn signs(text: &str) -> usize {
    text.chars().filter(|&c| is_sign(c)).count()
}

fn is_sign(c: char) -> bool {
    matches!(c, '-' | '_') || slug(c.encode_utf8(&mut [0; 4])).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_gets_its_name_in_any_order() {
        let mut rows = [
            ("Jab++", "jab_plus_plus"),
            ("Jab+", "jab_plus"),
            ("+Jab", "plus_jab"),
            ("Jab", "jab"),
            ("Kick+", "kick"),
            ("Rope!", "rope_bang"),
            ("Rope?", "rope_query"),
            ("Half Elf", "half-elf"),
            ("Half-Elf", "half_dash_elf"),
            ("Dr. Hook", "dr-hook"),
            ("Dr. Hook§", "dr_dot_-hook_ua7"),
            ("v1.4.", "v1.4"),
            ("?", "query"),
            ("CON", "con_"),
            ("COM1.5", "com1_.5"),
        ];
        for turn in 0..2 * rows.len() {
            if turn == rows.len() {
                rows.reverse()
            } else {
                rows.rotate_left(1)
            }
            let names = RowNames::new(std::iter::once(rows.iter().map(|(key, _)| *key)));
            rows.iter().for_each(|(key, name)| assert_eq!(names.of(key), *name));
        }
    }

    #[test]
    fn keys_are_rivals_only_within_a_version() {
        let versions = [&["Battle-axe", "Jab+"][..], &["Battle axe", "Jab+", "Jab"]];
        let names = RowNames::new(versions.iter().map(|keys| keys.iter().copied()));
        assert_eq!(
            ["Battle-axe", "Battle axe", "Jab+"].map(|key| names.of(key)),
            ["battle-axe", "battle-axe", "jab_plus"]
        );
    }
}
