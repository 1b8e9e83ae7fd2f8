//! Which published numbers differ between two versions of a wiki.

mod calculator;
mod outcome;
mod pairing;
mod published;
mod ranges;

use rayon::prelude::*;

use self::outcome::Outcome;
use self::published::{Item, Results};
use crate::directive::Kind;
use crate::site::Computation;

const MOST_STEPS: usize = 12;

/// An inline value, or one line of a block, whose results differ.
pub(crate) struct Change {
    /// From the wiki's root. What was removed has its old place.
    pub(crate) page: String,
    pub(crate) line: usize,
    pub(crate) kind: Kind,
    /// The author's label, if there is one.
    pub(crate) label: Option<String>,
    pub(crate) expression: String,
    pub(crate) status: Status,
    pub(crate) differences: Vec<Difference>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Added,
    Removed,
    Changed,
}

pub(crate) struct Difference {
    /// The inputs at which it differs, such as `Favor 200–249`. Empty for a single value.
    pub(crate) inputs: String,
    /// A side is `None` where that version publishes nothing.
    pub(crate) old: Option<String>,
    pub(crate) new: Option<String>,
}

impl Difference {
    fn between(inputs: String, old: Option<&Outcome>, new: Option<&Outcome>) -> Self {
        Self { inputs, old: old.map(|old| old.told_from(new)), new: new.map(|new| new.told_from(old)) }
    }
}

/// In the order of pages and lines. `old` is `None` for a wiki that did not exist.
pub(crate) fn changes(old: Option<&Computation>, new: &Computation) -> Vec<Change> {
    let (old, new) = (old.map(published::items).unwrap_or_default(), published::items(new));
    let mut changes: Vec<Change> = pairing::pair(&old, &new).into_par_iter().filter_map(compare).collect();
    changes.sort_by(|a, b| (&a.page, a.line).cmp(&(&b.page, b.line)));
    changes
}

fn compare((old, new): (Option<&Item>, Option<&Item>)) -> Option<Change> {
    let item = new.or(old)?;
    let whole = |old, new| vec![Difference { inputs: String::new(), old, new }];
    let (status, differences) = match (old, new) {
        (Some(old), Some(new)) => (Status::Changed, differences(old, new)),
        (Some(_), None) => (Status::Removed, whole(Some(item.results.summary()), None)),
        (None, _) => (Status::Added, whole(None, Some(item.results.summary()))),
    };
    let expression = match old.filter(|old| old.expression != item.expression) {
        Some(old) => format!("{} → {}", old.expression, item.expression),
        None => item.expression.clone(),
    };
    (!differences.is_empty()).then(|| Change {
        page: item.page.to_owned(),
        line: item.line,
        kind: item.kind,
        label: item.label.map(str::to_owned),
        expression,
        status,
        differences,
    })
}

fn differences(old: &Item, new: &Item) -> Vec<Difference> {
    match (&old.results, &new.results) {
        (Results::Calculator(before), Results::Calculator(after)) => calculator::differences(before, after),
        _ if old.fingerprint == new.fingerprint => Vec::new(),
        (before, after) => ranges::differences(&before.points(), &after.points(), MOST_STEPS),
    }
}
