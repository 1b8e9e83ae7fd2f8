//! Which version of a game, in one revision, is which in the next.

use super::RevisionResults;
use crate::formula::GameVersions;
use crate::wiki::routes::Page;

/// A game whose own addresses show another version than they did.
pub(crate) struct MovedDefault<'a> {
    pub(crate) game: &'a str,
    pub(crate) old: &'a str,
    pub(crate) new: &'a str,
}

pub(super) fn moved_defaults<'a>(old: &RevisionResults<'a>, new: &RevisionResults<'a>) -> Vec<MovedDefault<'a>> {
    let moved = |after: &'a GameVersions| {
        let (old, new) = (default(of_game(old, &after.game)?), default(after));
        (old != new).then_some(MovedDefault { game: &after.game, old, new })
    };
    new.program.versions().iter().filter_map(moved).collect()
}

/// The versions of `new` that a page of `side` is compared with. `None` is the default, or a game without versions.
///
/// A version is compared with itself. One that is new is compared with the old default.
pub(super) fn counterparts<'a>(
    page: &'a Page,
    side: &RevisionResults<'a>,
    new: &RevisionResults<'a>,
) -> Vec<Option<&'a str>> {
    let own = page.version.as_ref().map(|version| version.label.as_str());
    let is_default = page.version.as_ref().is_none_or(|version| version.is_default);
    let Some(after) = of_game(new, &page.file.game) else { return vec![own.filter(|_| !is_default)] };
    let before = of_game(side, &page.file.game);
    let is_new = |label: &&str| is_default && before.is_none_or(|before| before.position(label).is_none());
    let mut labels = Vec::from_iter(after.versions.iter().map(String::as_str).filter(is_new));
    labels.extend(own.filter(|own| labels.is_empty() || after.position(own).is_some()));
    labels.into_iter().map(|label| (label != default(after)).then_some(label)).collect()
}

fn of_game<'a>(side: &RevisionResults<'a>, game: &str) -> Option<&'a GameVersions> {
    side.program.versions().iter().find(|versions| versions.game == game)
}

fn default(game: &GameVersions) -> &str {
    &game.versions[game.default]
}
