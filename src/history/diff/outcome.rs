//! One published result, in a form that two versions of a wiki can compare.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::directive::{Claim, Shown, spell};

#[derive(Clone)]
pub(super) struct Outcome {
    pub(super) text: String,
    /// What may tell it from a result that reads the same, from the plainest to the most exact.
    details: Vec<String>,
    pub(super) fingerprint: u64,
    pub(super) is_zero: bool,
}

impl Outcome {
    pub(super) fn of(shown: &Shown) -> Self {
        let details = match shown.range {
            Some(_) => vec![format!("mean {}", spell(&shown.value)), format!("mean {}", shown.value)],
            None => vec![format!("exactly {}", shown.value)],
        };
        Self {
            text: shown.text.clone(),
            details,
            fingerprint: fingerprint_of(shown),
            is_zero: shown.value.truth() == Some(false),
        }
    }

    pub(super) fn of_claim(claim: &Claim) -> Self {
        let computed = Self::of(&claim.computed.shown);
        let text =
            format!("{} against {}: {}", computed.text, claim.reported, if claim.holds { "holds" } else { "wrong" });
        Self { fingerprint: fingerprint((computed.fingerprint, &text)), text, ..computed }
    }

    pub(super) fn words(text: &str) -> Self {
        Self { text: text.to_owned(), details: Vec::new(), fingerprint: fingerprint(text), is_zero: false }
    }

    /// The text, with as much detail as it takes to differ from the other's.
    pub(super) fn told_from(&self, other: Option<&Self>) -> String {
        let Some(other) = other.filter(|other| other.text == self.text) else { return self.text.clone() };
        let detail = self.details.iter().find(|detail| !other.details.contains(detail));
        format!("{} ({})", self.text, detail.map_or("the odds within it differ", String::as_str))
    }
}

pub(super) fn fingerprint_of(shown: &Shown) -> u64 {
    // Under `as range` a result's own fingerprint leaves out the mean, which a chart still draws.
    fingerprint((shown.fingerprint, &shown.text, shown.value.canonical()))
}

pub(super) fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
