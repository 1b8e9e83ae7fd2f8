//! Which version of a game, in one revision, is which in the next.

use super::Side;
use crate::formula::GameVersions;
use crate::wiki::routes::Page;

/// A game whose own addresses show another version than they did.
pub(crate) struct MovedDefault<'a> {
    pub(crate) game: &'a str,
    pub(crate) old: &'a str,
    pub(crate) new: &'a str,
}

pub(super) fn moved_defaults<'a>(old: &Side<'a>, new: &Side<'a>) -> Vec<MovedDefault<'a>> {
    let moved = |after: &'a GameVersions| {
        let (old, new) = (default(of_game(old, &after.game)?), default(after));
        (old != new).then_some(MovedDefault { game: &after.game, old, new })
    };
    new.program.versions().iter().filter_map(moved).collect()
}

/// The versions of `new` that a page of `side` is compared with. `None` is the default, or a game without versions.
///
/// A version is compared with itself. A default that is new is compared with the old default, whose place it takes.
pub(super) fn counterparts<'p>(page: &'p Page, side: &Side, new: &Side) -> Vec<Option<&'p str>> {
    let Some(version) = &page.version else { return vec![None] };
    let label = version.label.as_str();
    match of_game(side, &version.game).zip(of_game(new, &version.game)) {
        None => vec![Some(label).filter(|_| !version.is_default)],
        Some((_, after)) if default(after) == label => vec![None],
        Some((before, after)) if version.is_default && before.position(default(after)).is_none() => {
            after.position(label).map(|_| Some(label)).into_iter().chain([None]).collect()
        }
        Some(_) => vec![Some(label)],
    }
}

fn of_game<'a>(side: &Side<'a>, game: &str) -> Option<&'a GameVersions> {
    side.program.versions().iter().find(|versions| versions.game == game)
}

fn default(game: &GameVersions) -> &str {
    &game.versions[game.default]
}
