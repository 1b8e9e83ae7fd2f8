//! The diagnostics of many pages from one file, told once with the rows and versions that have them.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Cause, Diagnostic, FileId, Severity, Span, abridge};
use crate::wiki::Config;
use crate::wiki::routes::{Page, Version};

const MOST_ROWS_NAMED: usize = 3;

/// The file, row and version in which something was found.
#[derive(Clone, Copy)]
pub(super) struct Origin<'a> {
    pub(super) file: FileId,
    pub(super) row: Option<&'a str>,
    pub(super) version: Option<&'a Version>,
}

impl<'a> Origin<'a> {
    pub(super) fn of(page: &'a Page) -> Self {
        Self {
            file: page.file.file,
            row: page.row.as_ref().map(|row| row.key.as_str()),
            version: page.version.as_deref(),
        }
    }
}

/// Rows that fail at one place for one cause share an error, though its words may quote their own cells.
type Likeness = (FileId, Span, Severity, Cause, Option<String>);

#[derive(Default)]
pub(super) struct Findings<'a> {
    groups: Vec<Group<'a>>,
    places: FxHashMap<Likeness, usize>,
}

struct Group<'a> {
    first: Diagnostic,
    rows: Vec<&'a str>,
    game: Option<&'a str>,
    versions: BTreeSet<usize>,
}

impl<'a> Findings<'a> {
    pub(super) fn add(&mut self, origin: Origin<'a>, found: impl IntoIterator<Item = Diagnostic>) {
        for mut diagnostic in found {
            if origin.row.is_some() && diagnostic.is_too_costly() {
                diagnostic = diagnostic.note("the later rows are not checked");
            }
            // Each dead link is a page or an image of its own to add.
            let words =
                (origin.row.is_none() || diagnostic.cause == Cause::DeadLink).then(|| diagnostic.message.clone());
            let likeness = (origin.file, diagnostic.span, diagnostic.severity, diagnostic.cause, words);
            let place = *self.places.entry(likeness).or_insert_with(|| {
                let game = origin.version.map(|version| version.game.as_str());
                self.groups.push(Group { first: diagnostic, rows: Vec::new(), game, versions: BTreeSet::new() });
                self.groups.len() - 1
            });
            self.groups[place].rows.extend(origin.row);
            self.groups[place].versions.extend(origin.version.map(|version| version.number));
        }
    }

    pub(super) fn diagnostics(self, config: &Config) -> impl Iterator<Item = Diagnostic> {
        self.groups.into_iter().map(|Group { first, mut rows, game, versions }| {
            let mut seen = FxHashSet::default();
            rows.retain(|&row| seen.insert(row));
            let labels = game.and_then(|game| config.games.get(game)).map_or(&[][..], |game| &game.versions);
            let some: Vec<&str> = versions.iter().map(|&number| labels[number].as_str()).collect();
            let versions = match some[..] {
                _ if some.len() == labels.len() => None,
                [only] => Some(format!("in version {only}")),
                _ => Some(format!("in versions {}", some.join(", "))),
            };
            rows_note(&rows).into_iter().chain(versions).fold(first, Diagnostic::note)
        })
    }
}

fn rows_note(rows: &[&str]) -> Option<String> {
    let named: Vec<String> = rows.iter().take(MOST_ROWS_NAMED).map(|row| format!("`{}`", abridge(row))).collect();
    let more = if rows.len() > named.len() { ", …" } else { "" };
    match &named[..] {
        [] => None,
        [only] => Some(format!("in the row {only}")),
        [first, others @ ..] => {
            Some(format!("in the row {first}, the first of {} rows; then {}{more}", rows.len(), others.join(", ")))
        }
    }
}

/// The first of a file's rows to pass a limit. Each row takes seconds to get there, so later ones are left out.
///
/// A thread may finish a later row before it hears of this one. Dropping that result keeps the report the same.
pub(super) struct FirstExcess(AtomicUsize);

impl Default for FirstExcess {
    fn default() -> Self {
        Self(AtomicUsize::new(usize::MAX))
    }
}

impl FirstExcess {
    pub(super) fn is_before(&self, row: usize) -> bool {
        self.0.load(Ordering::Relaxed) < row
    }

    pub(super) fn record(&self, row: usize, found: &[Diagnostic]) {
        if found.iter().any(Diagnostic::is_too_costly) {
            self.0.fetch_min(row, Ordering::Relaxed);
        }
    }
}
