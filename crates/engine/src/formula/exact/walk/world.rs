//! What a result depends on beside its arguments: the version of each game, and the reader's character.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds};
use crate::formula::resolve::tree::Node;
use crate::formula::resolve::{DefId, Program, VersionChoice};
use crate::formula::value::{Table, Value};

/// A character's constant, and what a reader has entered in its place.
type Character = Option<(DefId, Value)>;

pub(crate) struct World {
    current: (VersionChoice, Character),
    id: u32,
    /// Of all that the evaluator has been in.
    ids: FxHashMap<(VersionChoice, Character), u32>,
}

impl World {
    pub(crate) fn new(program: &Program) -> Self {
        let current = (program.versions().iter().map(|game| game.default as u32).collect(), None);
        Self { ids: FxHashMap::from_iter([(current.clone(), 0)]), current, id: 0 }
    }

    /// For the keys of caches. It is equal for equal worlds, within one evaluator.
    pub(crate) fn id(&self) -> u32 {
        self.id
    }

    pub(crate) fn versions(&self) -> &VersionChoice {
        &self.current.0
    }

    pub(crate) fn character(&self) -> Option<&(DefId, Value)> {
        self.current.1.as_ref()
    }

    pub(crate) fn choose(&mut self, versions: VersionChoice) {
        self.enter((versions, self.current.1.clone()));
    }

    pub(crate) fn set_character(&mut self, character: Character) {
        self.enter((self.current.0.clone(), character));
    }

    fn enter(&mut self, world: (VersionChoice, Character)) {
        let unused = self.ids.len() as u32;
        self.id = *self.ids.entry(world.clone()).or_insert(unused);
        self.current = world;
    }
}

impl<'p> Evaluator<'p> {
    /// Puts a game in one of its versions, by its place in the list. A game without versions stays as it is.
    pub fn set_version(&mut self, game: &str, version: usize) {
        let mut choice = self.world.versions().clone();
        for (chosen, listed) in choice.iter_mut().zip(self.program.versions()) {
            if listed.game == game && version < listed.versions.len() {
                *chosen = version as u32;
            }
        }
        self.world.choose(choice);
    }

    /// For each of `Program::versions`, the place of the version that is in force.
    pub fn versions(&self) -> Vec<usize> {
        self.world.versions().iter().map(|&version| version as usize).collect()
    }

    /// Puts every game that lists a version in it, as `in_version` does.
    pub fn set_version_everywhere(&mut self, version: &str) {
        for game in self.program.versions() {
            game.position(version).into_iter().for_each(|position| self.set_version(&game.game, position));
        }
    }

    /// A table as a formula in `game` would name it, in the version that is in force.
    pub fn table(&self, game: &str, name: &str) -> Option<&'p Arc<Table>> {
        self.program.table_in(game, name, |game| self.world.versions()[game] as usize)
    }

    pub(crate) fn by_version(&mut self, game: usize, nodes: &[Node]) -> Evaluated {
        self.node(&nodes[self.world.versions()[game] as usize])
    }

    #[inline(never)]
    pub(crate) fn in_version(&mut self, version: &Node, inside: &Node, span: Span) -> Evaluated {
        let (places, program) = (self.node(version)?, self.program);
        let places = self.store.list(&places).at(span)?;
        let mut results: Vec<Odds> = Vec::new();
        for place in places.outcomes().filter_map(|place| place.int()) {
            let outer = self.world.versions().clone();
            let label = program.versions().iter().flat_map(|game| &game.versions).nth(place as usize);
            self.set_version_everywhere(label.map_or("", String::as_str));
            let result = self.node(inside);
            self.world.choose(outer);
            results.push(result?);
        }
        if results.len() == 1 {
            return Ok(results.swap_remove(0));
        }
        let weights: Vec<_> = places.entries().iter().map(|entry| Value::ratio(entry.1.clone().into())).collect();
        self.store.pick(weights.iter().zip(&results)).at(span)
    }
}
