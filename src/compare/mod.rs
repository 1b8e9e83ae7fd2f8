//! Which published numbers differ between two revisions of a wiki, or between two versions of a game.

mod calculator;
mod domains;
mod item;
mod outcome;
mod pairing;
mod ranges;
mod rules;
mod surroundings;
mod titles;
mod versions;

use rayon::prelude::*;

use self::calculator::Effort;
use self::item::{Item, Results};
use self::outcome::Outcome;
use self::pairing::Pair;
pub(crate) use self::versions::MovedDefault;
use crate::diagnostic::{Sources, Span};
use crate::formula::Program;
use crate::page::Published;
use crate::wiki::routes::Page;

const MOST_STEPS: usize = 12;

/// What one revision or version publishes, in the order of its pages. A page that is the same on both sides may be
/// left out of both.
pub(crate) struct Side<'a> {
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
    /// The block's title and the line's label, where the author gave them.
    pub(crate) title: Option<&'a str>,
    pub(crate) label: Option<&'a str>,
    pub(crate) expression: String,
    /// The values that the sections and includes around it were repeated for.
    pub(crate) scope: String,
    pub(crate) status: Status,
    pub(crate) differences: Vec<Difference>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Status {
    Changed,
    Added,
    Removed,
    /// A calculator's rule differs, and a sample of its settings showed no difference.
    Sampled,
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
    fn between(inputs: String, old: Option<&Outcome>, new: Option<&Outcome>) -> Self {
        Self { inputs, old: old.map(|old| old.told_from(new)), new: new.map(|new| new.told_from(old)) }
    }

    fn of_texts(inputs: impl Into<String>, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self { inputs: inputs.into(), old: Some(old.into()), new: Some(new.into()) }
    }
}

pub(crate) struct Comparison<'a> {
    pub(crate) changes: Vec<Change<'a>>,
    pub(crate) moved_defaults: Vec<MovedDefault<'a>>,
}

pub(crate) fn between_revisions<'a>(old: Side<'a>, new: Side<'a>) -> Comparison<'a> {
    let sides = [&old, &new];
    let [before, after] = sides.map(item::items);
    let filled_in = titles::changes(sides, |page, side| versions::counterparts(page, side, &new));
    let changes = compare_all(pairing::across_edits([&before, &after], sides), Effort::THOROUGH, filled_in);
    Comparison { changes, moved_defaults: versions::moved_defaults(&old, &new) }
}

/// `old` and `new` are the results of one page in two versions of its game.
pub(crate) fn between_versions<'a>(
    program: &'a Program,
    sources: &'a Sources,
    old: Vec<Published<'a>>,
    new: Vec<Published<'a>>,
) -> Vec<Change<'a>> {
    let [old, new] = [old, new].map(|published| {
        let pages = published.chunk_by(|a, b| a.page.id == b.page.id).map(|results| results[0].page).collect();
        Side { program, sources, pages, published, headings: Vec::new() }
    });
    let sides = [&old, &new];
    let [before, after] = sides.map(item::items);
    compare_all(
        pairing::in_same_text([&before, &after]),
        Effort::EVERY_BUILD,
        titles::changes(sides, |_, _| vec![None]),
    )
}

/// With the changes of `filled_in` texts, in the order of pages and places.
fn compare_all<'a>(pairs: Vec<Pair<'_, 'a>>, effort: Effort, filled_in: Vec<Change<'a>>) -> Vec<Change<'a>> {
    let mut changes: Vec<_> = pairs.into_par_iter().filter_map(|pair| compare(pair, effort)).chain(filled_in).collect();
    changes.sort_by_key(|change| (&change.page.path, &change.page.output, change.path, change.span.start));
    changes
}

fn compare<'a>((old, new): Pair<'_, 'a>, effort: Effort) -> Option<Change<'a>> {
    let item = new.or(old)?;
    let whole = |old, new| vec![Difference { inputs: String::new(), old, new }];
    let (status, differences) = match (old, new) {
        (Some(old), Some(new)) => differences(old, new, effort),
        (Some(_), None) => (Status::Removed, whole(Some(item.results.summary()), None)),
        (None, _) => (Status::Added, whole(None, Some(item.results.summary()))),
    };
    (!differences.is_empty()).then(|| Change {
        page: item.published.page,
        span: item.span,
        path: item.sources.path(item.span.file),
        line: item.sources.line(item.span),
        kind: item.kind,
        title: item.title,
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

fn differences(old: &Item, new: &Item, effort: Effort) -> (Status, Vec<Difference>) {
    let (status, mut found) = match (&old.results, &new.results) {
        (Results::Calculator(before), Results::Calculator(after)) => {
            let is_repeated = new.published.page.row.is_some() || !new.scope.is_empty();
            calculator::differences([before, after], if is_repeated { Effort::EVERY_ROW } else { effort })
        }
        _ if old.fingerprint == new.fingerprint => (Status::Changed, Vec::new()),
        (before, after) => (Status::Changed, ranges::differences(&before.points(), &after.points(), MOST_STEPS)),
    };
    let words = [("its title", old.title, new.title), ("its label", old.label, new.label)];
    let texts = [old, new].map(|item| item.published.directive.text.text());
    let filled_in = words.into_iter().filter(|(_, before, after)| {
        before.zip(*after).is_some_and(|(before, after)| titles::is_filled_in_otherwise(texts, [before, after]))
    });
    let results = found.len();
    found.extend(filled_in.filter_map(|(what, before, after)| Some(Difference::of_texts(what, before?, after?))));
    (if found.len() > results { Status::Changed } else { status }, found)
}
