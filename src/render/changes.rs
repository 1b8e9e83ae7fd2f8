//! `special/changes/GAME.html`: every published number that differs between neighbouring versions.

use std::ops::Range;

use rayon::prelude::*;
use tera::Value;

use super::generated::{Written, first_error, special};
use super::lists::Parts;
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
        let Input { wiki, program, routes, contents, .. } = self.input;
        let pages = |number: usize| {
            let is_in =
                move |page: &&Page| page.version.as_ref().is_some_and(|it| it.game == game && it.number == number);
            routes.pages().iter().filter(is_in).filter(|page| page.is_quotable())
        };
        let published = |number| {
            let results = pages(number).flat_map(|page| Published::on(wiki, page, &contents[page.id]));
            results.filter(|result| !result.is_spoiler).collect()
        };
        let step = |newer| {
            let mut changes = between_versions(program, &wiki.sources, published(newer - 1), published(newer));
            changes.retain(|change| wiki.config.sources.is_empty() || !is_citation(change));
            (newer, changes)
        };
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
        let entries = sections.iter().map(|section| {
            let size = self.listed(section).iter().map(|change| change.differences.len()).sum::<usize>();
            (self.navigation.title(Target::Page(section.changes[0].page.id)), size.max(1))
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
        self.write_list("changes.html", frame, Parts::new(&output, entries), ("steps", steps), sink)
    }

    /// The section's page in the older and in the newer version.
    fn sides(&self, &Section { newer, changes }: &Section) -> [Option<Target>; 2] {
        let routes = self.input.routes;
        let versions = routes.versions(Target::Page(changes[0].page.id));
        [newer - 1, newer].map(|number| {
            versions.iter().copied().find(|&page| routes.version(page).is_some_and(|it| it.number == number))
        })
    }

    /// A page that only one of the two versions has is listed by its name alone.
    fn listed<'s>(&self, section: &Section<'s>) -> &'s [Change<'s>] {
        if self.sides(section).contains(&None) { &[] } else { section.changes }
    }

    fn changed_page(&self, section: &Section) -> Value {
        let [old, new] = self.sides(section);
        let url = |page: Option<Target>| page.map(|page| encode(self.input.routes.output(page))).into();
        object([
            ("title", new.or(old).map(|page| self.navigation.title(page)).into()),
            ("old_url", url(old)),
            ("new_url", url(new)),
            ("changes", list(self.listed(section).iter().map(change))),
        ])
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
