//! One published result, in a form that two revisions or versions can compare.

use sourcedive_engine::hash::fingerprint;

use crate::directive::{Claim, Formatted};

/// Past this, a double's digits are noise.
const MOST_PLACES: usize = 12;

#[derive(Clone)]
pub(super) struct ShownOutcome {
    pub(super) text: String,
    formatted: Option<Formatted>,
    pub(super) fingerprint: u64,
}

impl ShownOutcome {
    pub(super) fn of(formatted: &Formatted) -> Self {
        Self {
            text: formatted.text.clone(),
            formatted: Some(formatted.clone()),
            fingerprint: fingerprint_of(formatted),
        }
    }

    pub(super) fn of_claim(claim: &Claim) -> Self {
        let computed = Self::of(&claim.computed.formatted);
        let text =
            format!("{} against {}: {}", computed.text, claim.reported, if claim.holds { "holds" } else { "wrong" });
        Self { fingerprint: fingerprint((computed.fingerprint, &text)), text, ..computed }
    }

    pub(super) fn words(text: &str) -> Self {
        Self { text: text.to_owned(), formatted: None, fingerprint: fingerprint(text) }
    }

    pub(super) fn is_zero(&self) -> bool {
        self.formatted.as_ref().is_some_and(|formatted| formatted.value.truth() == Some(false))
    }

    /// The text, with as much detail as it takes to differ from the other's.
    pub(super) fn told_from(&self, other: Option<&Self>) -> String {
        let alike = other.filter(|other| other.text == self.text).and_then(|other| other.formatted.as_ref());
        let Some((ours, theirs)) = self.formatted.as_ref().zip(alike) else { return self.text.clone() };
        let places = (1..=MOST_PLACES).find(|&places| rounded(ours, places) != rounded(theirs, places));
        let detail = match places.and_then(|places| rounded(ours, places)) {
            Some(number) if ours.is_random_number() => format!("mean {number}"),
            Some(number) => number,
            None if ours.value.canonical() == theirs.value.canonical() => "the odds within it differ".to_owned(),
            None => format!("differs only past {MOST_PLACES} decimal places"),
        };
        format!("{} ({detail})", self.text)
    }
}

fn rounded(formatted: &Formatted, places: usize) -> Option<String> {
    let number = formatted.number()?;
    Some(if formatted.percent { format!("{:.places$}%", number * 100.0) } else { format!("{number:.places$}") })
}

pub(super) fn fingerprint_of(formatted: &Formatted) -> u64 {
    // Under `as range` a result's own fingerprint leaves out the mean, which a chart still draws.
    let mean = (!formatted.approximate).then(|| formatted.value.canonical());
    // The value's own fingerprint has its decimal point, and a change of `thousands` moves no number.
    let shown: String = formatted.text.chars().filter(|&c| c.is_alphanumeric() || c == '%').collect();
    fingerprint((formatted.fingerprint, shown, mean))
}
