//! `special/changes/GAME.html`: every published number that differs between neighbouring versions.

use std::ops::Range;

use rayon::prelude::*;
use tera::Value;

use super::generated::{Written, first_error, special};
use super::variables::{list, object};
use super::{Input, Renderer, Sink};
use crate::compare::{Change, Difference, Status, between_versions};
use crate::wiki::Published;
use crate::wiki::links::encode;
use crate::wiki::routes::{Page, Target, changes_output};

/// The changes of one page, from the version before `newer` to that one.
struct Section<'a> {
    newer: usize,
    changes: &'a [Change<'a>],
}

impl Renderer<'_> {
    pub(super) fn changes(&self, sink: Sink) -> Written {
        let games = self.input.wiki.config.games.par_iter();
        first_error(games.map(|(game, listed)| self.changes_of(game, &listed.versions, sink)))
    }

    fn changes_of(&self, game: &str, labels: &[String], sink: Sink) -> Written {
        const TEMPLATE: &str = "changes.html";
        let Input { wiki, program, routes, contents, .. } = self.input;
        let pages = |number: usize| {
            let is_in =
                move |page: &&Page| page.version.as_ref().is_some_and(|it| it.game == game && it.number == number);
            routes.pages().iter().filter(is_in)
        };
        let published = |number| pages(number).flat_map(|page| Published::on(wiki, page, &contents[page.id])).collect();
        let step = |newer| (newer, between_versions(program, &wiki.sources, published(newer - 1), published(newer)));
        let steps: Vec<(usize, Vec<Change>)> = (1..labels.len()).rev().map(step).collect();
        let sections: Vec<Section> = steps
            .iter()
            .flat_map(|(newer, changes)| {
                changes.chunk_by(|a, b| a.page.path == b.page.path).map(|changes| Section { newer: *newer, changes })
            })
            .collect();

        let front = routes.folders().iter().find(|it| it.version.as_ref().is_some_and(|it| it.game == game));
        let name = front.map_or(game, |folder| self.navigation.title(folder.index_page()));
        let (output, title) = (changes_output(game), format!("{name}: what changed"));
        let frame = special(&output, &title, "Every number that differs between neighbouring versions of the game.");
        let entries = sections.iter().map(|Section { changes, .. }| {
            let size = changes.iter().map(|change| change.differences.len()).sum();
            (self.navigation.title(Target::Page(changes[0].page.id)), size)
        });
        let step = |sections: &[Section]| {
            let newer = sections[0].newer;
            object([
                ("old", labels[newer - 1].as_str().into()),
                ("new", labels[newer].as_str().into()),
                ("pages", list(sections.iter().map(|section| self.changed_page(section)))),
            ])
        };
        let steps = |entries: Range<usize>| list(sections[entries].chunk_by(|a, b| a.newer == b.newer).map(step));
        self.write_list(TEMPLATE, frame, self.parts(&output, &[TEMPLATE], entries), ("steps", steps), sink)
    }

    fn changed_page(&self, &Section { newer, changes }: &Section) -> Value {
        let routes = self.input.routes;
        let any = Target::Page(changes[0].page.id);
        let in_version = |number| {
            routes
                .versions(any)
                .iter()
                .copied()
                .find(|&page| routes.version(page).is_some_and(|it| it.number == number))
        };
        let url = |number| in_version(number).map(|page| encode(routes.output(page))).into();
        object([
            ("title", self.navigation.title(in_version(newer).unwrap_or(any)).into()),
            ("old_url", url(newer - 1)),
            ("new_url", url(newer)),
            ("changes", list(changes.iter().map(change))),
        ])
    }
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
