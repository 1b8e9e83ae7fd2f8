//! The name that was probably meant.

/// Keeps a wiki with thousands of names and thousands of mistakes from taking quadratic time.
const MOST_CANDIDATES: usize = 2000;
const LONGEST_NAME: usize = 100;

pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST_NAME {
        return None;
    }
    let typed = typed.to_ascii_lowercase();
    let tolerance = (typed.chars().count() / 3).clamp(1, 4).min(typed.len().saturating_sub(1));
    names
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|name| name.len().abs_diff(typed.len()) <= 2 * tolerance)
        // `Sword +2` is not a misspelling of `Sword +3`, and taking it would give a wrong number.
        .filter(|name| digits(name).eq(digits(&typed)))
        .map(|name| (strsim::osa_distance(&typed, &name.to_ascii_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

fn digits(text: &str) -> impl Iterator<Item = u8> {
    text.bytes().filter(u8::is_ascii_digit)
}

/// Says to write `meant` in place of `typed`, which stands somewhere within a diagnostic's span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub typed: String,
    pub meant: String,
}

impl Suggestion {
    pub fn new(typed: impl Into<String>, meant: impl Into<String>) -> Self {
        Self { typed: typed.into(), meant: meant.into() }
    }

    pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        nearest(typed, names).map(|meant| Self::new(typed, meant))
    }
}

impl std::fmt::Display for Suggestion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "did you mean `{}`?", self.meant)
    }
}

/// For a message that has no place in a file.
pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    Suggestion::nearest(typed, names).as_ref().map(Suggestion::to_string)
}
