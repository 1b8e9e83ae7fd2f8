//! `special/changes/GAME.html`: every published number that differs between neighbouring versions.

use std::ops::Range;

use rayon::prelude::*;
use tera::Value;

use super::generated::{Written, first_error, special};
use super::lists::Parts;
use super::variables::{list, object};
use super::{Renderer, Sink};
use crate::compare::{Change, Difference, Status};
use crate::wiki::links::encode;
use crate::wiki::routes::{PageId, Target, changes_output};

/// The changes of one page, from the version before `newer` to that one.
pub(crate) struct ChangedPage {
    page: PageId,
    newer: usize,
    /// How much of a list it takes.
    size: usize,
    variable: Value,
}

impl Renderer<'_> {
    /// `changes` are all of one page.
    pub(crate) fn changed_page(&self, newer: usize, mut changes: Vec<Change>) -> Option<ChangedPage> {
        changes.retain(|change| self.wiki.config.sources.is_empty() || !is_citation(change));
        let (routes, page) = (self.routes, changes.first()?.page.id);
        let [old, new] = [newer - 1, newer].map(|number| {
            let mut versions = routes.versions(Target::Page(page)).iter().copied();
            versions.find(|&page| routes.version(page).is_some_and(|it| it.number == number))
        });
        // A page that only one of the two versions has is listed by its name alone.
        changes.retain(|_| old.is_some() && new.is_some());
        let url = |page: Option<Target>| page.map(|page| encode(routes.output(page))).into();
        let variable = object([
            ("title", new.or(old).map(|page| self.navigation.title(page)).into()),
            ("old_url", url(old)),
            ("new_url", url(new)),
            ("changes", list(changes.iter().map(change))),
        ]);
        let size = changes.iter().map(|change| change.differences.len()).sum::<usize>().max(1);
        Some(ChangedPage { page, newer, size, variable })
    }

    pub(super) fn changes(&self, all: &[ChangedPage], sink: Sink) -> Written {
        first_error(self.wiki.config.games.par_iter().map(|(game, listed)| {
            let mut pages = Vec::from_iter(all.iter().filter(|it| self.routes[it.page].file.game == *game));
            pages.retain(|it| self.routes.in_language(Target::Page(it.page), self.language) == Target::Page(it.page));
            pages.sort_by_key(|page| std::cmp::Reverse(page.newer));
            self.changes_of(game, &listed.versions, &pages, sink)
        }))
    }

    fn changes_of(&self, game: &str, labels: &[String], pages: &[&ChangedPage], sink: Sink) -> Written {
        let front = self.routes.folders().iter().find(|it| it.version.as_ref().is_some_and(|it| it.game == game));
        let name = front.map_or(game, |folder| self.navigation.title(folder.index_page()));
        let (output, title) = (self.language.output(&changes_output(game)), format!("{name}: what changed"));
        let frame = special(&output, &title, "Every number that differs between neighbouring versions of the game.");
        let entries = pages.iter().map(|it| (self.navigation.title(Target::Page(it.page)), it.size));
        let step = |pages: &[&ChangedPage]| {
            let newer = pages[0].newer;
            object([
                ("old", labels[newer - 1].as_str().into()),
                ("new", labels[newer].as_str().into()),
                ("pages", list(pages.iter().map(|page| page.variable.clone()))),
            ])
        };
        let steps = |entries: Range<usize>| list(pages[entries].chunk_by(|a, b| a.newer == b.newer).map(step));
        self.write_list("changes.html", frame, Parts::new(&output, entries), ("steps", steps), sink)
    }
}

/// A column `source` cites lines of the game's code, which move with every version.
fn is_citation(change: &Change) -> bool {
    change.expression.rsplit('.').next().is_some_and(|column| column.eq_ignore_ascii_case("source"))
}

fn change(change: &Change) -> Value {
    let names = [change.title, Some(&change.scope), change.label].into_iter().flatten();
    let difference = |Difference { inputs, old, new }: &Difference| {
        object([("inputs", inputs.as_str().into()), ("old", old.as_deref().into()), ("new", new.as_deref().into())])
    };
    object([
        ("name", names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(": ").into()),
        ("expression", change.label.map_or(change.expression.as_str(), |_| "").into()),
        ("sampled", (change.status == Status::Sampled).into()),
        ("differences", list(change.differences.iter().map(difference))),
    ])
}
