//! Which published numbers differ between two revisions of a wiki. `patch` has what differs between two versions of a
//! game.

mod calculator;
mod domains;
mod figure_rows;
mod item;
mod outcome;
mod pairing;
mod patch;
mod ranges;
mod rows;
mod rules;
mod surroundings;
mod titles;
mod versions;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

use self::calculator::TrialEffort;
use self::item::{ComparedItem, ItemResults};
use self::outcome::ShownOutcome;
use self::pairing::Pair;
pub(crate) use self::patch::{
    ChangedKey, NoteCause, NoteForm, NotePart, PageNotes, Patch, PatchNote, PlacedNote, RuleInCalculator,
};
pub(crate) use self::versions::MovedDefault;
use crate::diagnostic::{Sources, Span};
use crate::formula::Program;
use crate::page::Published;
use crate::wiki::routes::Page;

/// Of a curve that are listed one by one.
const MOST_LISTED_STEPS: usize = 12;

/// What one revision publishes, in the order of its pages. A page that is the same on both sides may be
/// left out of both.
pub(crate) struct RevisionResults<'a> {
    pub(crate) program: &'a Program,
    pub(crate) sources: &'a Sources,
    pub(crate) pages: Vec<&'a Page>,
    pub(crate) published: Vec<Published<'a>>,
    /// What `{…}` gives in each page's headings.
    pub(crate) headings: Vec<(&'a Page, &'a [String])>,
}

/// An inline value, or one line of a block, whose results differ. What was removed has its old page and place.
pub(crate) struct Change<'a> {
    pub(crate) page: &'a Page,
    /// In another file than the page's where that file is embedded.
    pub(crate) span: Span,
    pub(crate) path: &'a str,
    pub(crate) line: usize,
    /// `inline value`, `table` and so on.
    pub(crate) kind: &'static str,
    /// Where the author gave the line one.
    pub(crate) label: Option<&'a str>,
    pub(crate) expression: String,
    /// The values that the sections and includes around it were repeated for.
    pub(crate) scope: String,
    pub(crate) status: ChangeStatus,
    pub(crate) differences: Vec<Difference>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ChangeStatus {
    Changed,
    Removed,
    Added,
    /// A calculator's rule differs, and a sample of its settings showed no difference.
    Sampled,
}

impl ChangeStatus {
    fn of<T>(sides: &[Option<T>; 2]) -> Self {
        match sides {
            [Some(_), Some(_)] => Self::Changed,
            [Some(_), None] => Self::Removed,
            [None, _] => Self::Added,
        }
    }

    /// In JSON and in templates.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Removed => "removed",
            Self::Added => "added",
            Self::Sampled => "sampled",
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Difference {
    /// The inputs at which it differs, such as `Favor 200–249`. Empty for a single value.
    pub(crate) inputs: String,
    /// A side is `None` where it publishes nothing.
    pub(crate) old: Option<String>,
    pub(crate) new: Option<String>,
}

impl Difference {
    fn between(inputs: String, old: Option<&ShownOutcome>, new: Option<&ShownOutcome>) -> Self {
        Self { inputs, old: old.map(|old| old.told_from(new)), new: new.map(|new| new.told_from(old)) }
    }

    fn of_texts(inputs: impl Into<String>, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self { inputs: inputs.into(), old: Some(old.into()), new: Some(new.into()) }
    }
}

pub(crate) struct Comparison<'a> {
    pub(crate) changes: Vec<Change<'a>>,
    pub(crate) moved_defaults: Vec<MovedDefault<'a>>,
    /// The outputs that only the old revision has, in order.
    pub(crate) lost_addresses: Vec<String>,
}

pub(crate) fn between_revisions<'a>(
    old: RevisionResults<'a>,
    new: RevisionResults<'a>,
    lost_addresses: Vec<String>,
) -> Comparison<'a> {
    let sides = [&old, &new];
    let [before, after] = sides.map(|side| item::items(side, [old.program, new.program]));
    let pairs = pairing::across_edits([&before, &after], sides);
    let is_live = |item: &&ComparedItem| matches!(item.results, ItemResults::Calculator(_)) && !item.is_repeated();
    let effort = TrialEffort::thorough(after.iter().filter(is_live).count());
    let changes = pairs.into_par_iter().filter_map(|pair| compare(pair, effort));
    let mut changes: Vec<_> = changes.chain(titles::changes(sides)).collect();
    changes.sort_by_key(|change| {
        let Change { page, path, span, .. } = *change;
        (&page.path, page.language().number, &page.output, path, span.start)
    });
    drop_translated(&mut changes);
    Comparison { changes, moved_defaults: versions::moved_defaults(&old, &new), lost_addresses }
}

/// Keeps a number that moves alike in several languages in the first of them.
fn drop_translated(changes: &mut Vec<Change>) {
    let mut first_languages = FxHashMap::default();
    changes.retain(|Change { page, expression, scope, status, differences, kind, .. }| {
        // Labels and titles are in the page's language, and the numbers in them are not.
        let numbers = |text: &Option<String>| {
            let numbers = Vec::from_iter(text.iter().flat_map(|text| titles::numbers(text)));
            fingerprint((numbers.is_empty().then_some(text), numbers))
        };
        let values = Vec::from_iter(differences.iter().map(|it| [&it.old, &it.new].map(numbers)));
        let is_text = ["title", "description"].contains(kind);
        let version = page.version.as_ref().map(|version| &version.label);
        let what = fingerprint((&page.path, version, (!is_text).then_some(expression), scope, status, values));
        *first_languages.entry(what).or_insert(&page.language().tag) == &page.language().tag
    });
}

fn compare<'a>((old, new): Pair<'_, 'a>, effort: TrialEffort) -> Option<Change<'a>> {
    let item = new.or(old)?;
    let whole = |old, new| vec![Difference { inputs: String::new(), old, new }];
    let (status, differences) = match (old, new) {
        (Some(old), Some(new)) => differences(old, new, effort),
        (Some(_), None) => (ChangeStatus::Removed, whole(Some(item.results.summary()), None)),
        (None, _) => (ChangeStatus::Added, whole(None, Some(item.results.summary()))),
    };
    (!differences.is_empty()).then(|| Change {
        page: item.published.page,
        span: item.span,
        path: item.sources.path(item.span.file),
        line: item.sources.line(item.span),
        kind: item.kind,
        label: item.label,
        expression: match old.filter(|old| old.expression != item.expression) {
            Some(old) => format!("{} → {}", old.expression, item.expression),
            None => item.expression.clone(),
        },
        scope: item.scope.clone(),
        status,
        differences,
    })
}

fn differences(old: &ComparedItem, new: &ComparedItem, effort: TrialEffort) -> (ChangeStatus, Vec<Difference>) {
    let (status, mut found) = match (&old.results, &new.results) {
        (ItemResults::Calculator(before), ItemResults::Calculator(after)) => {
            calculator::differences([before, after], if new.is_repeated() { TrialEffort::EVERY_ROW } else { effort })
        }
        _ if old.fingerprint == new.fingerprint && !new.results.has_repeated_keys() => {
            (ChangeStatus::Changed, Vec::new())
        }
        (before, after) => {
            let [before, after] = item::paired_points([before, after]);
            (ChangeStatus::Changed, ranges::differences(&before, &after, MOST_LISTED_STEPS))
        }
    };
    let words = [("its title", old.title, new.title), ("its label", old.label, new.label)];
    let texts = [old, new].map(|item| item.published.directive.text.text());
    let filled_in = words.into_iter().filter(|(_, before, after)| {
        before.zip(*after).is_some_and(|(before, after)| titles::is_filled_in_otherwise(texts, [before, after]))
    });
    let results = found.len();
    found.extend(filled_in.filter_map(|(what, before, after)| Some(Difference::of_texts(what, before?, after?))));
    (if found.len() > results { ChangeStatus::Changed } else { status }, found)
}
