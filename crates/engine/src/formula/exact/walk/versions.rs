//! Which version of each game an evaluator computes in.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::formula::exact::{At, Evaluated, Evaluator, Odds};
use crate::formula::resolve::tree::Node;
use crate::formula::resolve::{Program, VersionChoice};
use crate::formula::value::Table;

/// The choices of versions that an evaluator has met. A cache key names one by its place.
pub(crate) struct Versions {
    met: Vec<VersionChoice>,
    current: u32,
}

impl Versions {
    pub(crate) fn defaults(program: &Program) -> Self {
        Self { met: vec![program.versions().iter().map(|game| game.default as u32).collect()], current: 0 }
    }

    /// Equal for equal choices, within one evaluator.
    pub(crate) fn id(&self) -> u32 {
        self.current
    }

    pub(crate) fn choice(&self) -> &VersionChoice {
        &self.met[self.current as usize]
    }

    pub(crate) fn choose(&mut self, choice: VersionChoice) {
        self.current = self.met.iter().position(|met| *met == choice).unwrap_or_else(|| {
            self.met.push(choice);
            self.met.len() - 1
        }) as u32;
    }
}

impl<'p> Evaluator<'p> {
    /// Puts a game in one of its versions, by its place in the list. A game without versions stays as it is.
    pub fn set_version(&mut self, game: &str, version: usize) {
        let mut choice = self.versions.choice().clone();
        for (chosen, listed) in choice.iter_mut().zip(self.program.versions()) {
            if listed.game == game && version < listed.versions.len() {
                *chosen = version as u32;
            }
        }
        self.versions.choose(choice);
    }

    /// For each of `Program::versions`, the place of the version that is in force.
    pub fn versions(&self) -> Vec<usize> {
        self.versions.choice().iter().map(|&version| version as usize).collect()
    }

    /// Puts every game that lists a version in it, as `in_version` does.
    pub fn set_version_everywhere(&mut self, version: &str) {
        for game in self.program.versions() {
            game.position(version).into_iter().for_each(|position| self.set_version(&game.game, position));
        }
    }

    /// A table as a formula in `game` would name it, in the version that is in force.
    pub fn table(&self, game: &str, name: &str) -> Option<&'p Arc<Table>> {
        self.program.table_in(game, name, |game| self.versions.choice()[game] as usize)
    }

    pub(crate) fn by_version(&mut self, game: usize, nodes: &[Node]) -> Evaluated {
        self.node(&nodes[self.versions.choice()[game] as usize])
    }

    #[inline(never)]
    pub(crate) fn in_version(&mut self, version: &Node, inside: &Node, span: Span) -> Evaluated {
        let (places, program) = (self.node(version)?, self.program);
        let places = self.store.list(&places).at(span)?;
        let mut results: Vec<Odds> = Vec::new();
        for place in places.outcomes().filter_map(|place| place.int()) {
            let outer = self.versions.current;
            let label = program.versions().iter().flat_map(|game| &game.versions).nth(place as usize);
            self.set_version_everywhere(label.map_or("", String::as_str));
            let result = self.node(inside);
            self.versions.current = outer;
            results.push(result?);
        }
        if results.len() == 1 {
            return Ok(results.swap_remove(0));
        }
        let weights: Vec<_> =
            places.entries().iter().map(|entry| crate::formula::Value::ratio(entry.1.clone().into())).collect();
        self.store.pick(weights.iter().zip(&results)).at(span)
    }
}
