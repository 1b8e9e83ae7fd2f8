//! The versions and arguments at which a definition is rolled.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::diagnostic::Diagnostic;
use crate::formula::exact::Evaluator;
use crate::formula::resolve::{Definition, Program, VersionPair};
use crate::formula::value::{Domain, Value};

pub(super) const SEEDED_POINTS: usize = 3;

/// One game in one of its versions, and every other in its default.
#[derive(Clone, Copy)]
pub(super) struct VersionSetting<'p> {
    program: &'p Program,
    /// The places of the game and of its version.
    version: Option<(usize, usize)>,
}

impl<'p> VersionSetting<'p> {
    /// The defaults, and then each other version that may change the definition.
    pub(super) fn all(program: &'p Program, definition: &Definition) -> Vec<Self> {
        let games = program.versions();
        let has_own = games.iter().any(|game| game.game == definition.game);
        let others = (0..games.len())
            .filter(|&game| definition.versioned && (!has_own || games[game].game == definition.game))
            .flat_map(|game| (0..games[game].versions.len()).map(move |version| (game, version)))
            .filter(|&(game, version)| version != games[game].default);
        [None].into_iter().chain(others.map(Some)).map(|version| Self { program, version }).collect()
    }

    /// Whether a definition runs the same code in an `earlier` setting, though perhaps on other tables.
    pub(super) fn repeats(self, earlier: Self, definition: &Definition) -> bool {
        let Some((game, version)) = self.version else { return false };
        let before = match earlier.version {
            None => self.program.versions()[game].default,
            Some((own, version)) if own == game => version,
            Some(_) => return false,
        };
        let pair = VersionPair { game, versions: [before, version] };
        let (mut waiting, mut seen) = (vec![definition.id], BTreeSet::from([definition.id]));
        while let Some(id) = waiting.pop() {
            let contrast = self.program.contrast_of_formula(self.program.definition(id), pair);
            if contrast.differs || contrast.may_differ {
                return false;
            }
            waiting.extend(contrast.calls.into_iter().filter(|&called| seen.insert(called)));
        }
        true
    }

    pub(super) fn evaluator(self) -> Evaluator<'p> {
        let mut evaluator = Evaluator::new(self.program);
        if let Some((game, version)) = self.version {
            evaluator.set_version(&self.program.versions()[game].game, version);
        }
        evaluator
    }

    /// What follows a call in a message.
    pub(super) fn suffix(self) -> String {
        let games = self.program.versions();
        let named =
            |(game, version): (usize, usize)| format!(" in {} {}", games[game].game, games[game].versions[version]);
        self.version.map(named).unwrap_or_default()
    }
}

/// Each parameter's default, or else the middle of its domain. `Err` holds why there is none.
pub(super) fn usual_point(evaluator: &mut Evaluator, definition: &Definition) -> Result<Vec<Value>, Diagnostic> {
    let usual = definition.parameters.iter().enumerate().map(|(position, parameter)| {
        let domain = evaluator.parameter_domain(definition.id, position)?;
        let middle = domain.map(|domain| domain.nth(domain.count() / 2));
        evaluator.parameter_default(definition.id, position)?.or(middle).ok_or_else(|| {
            let message = format!("`{}` has no domain and no default to try, and no page calls it", parameter.name);
            Diagnostic::error(definition.span, message)
        })
    });
    usual.collect()
}

/// The calls that pages made, the usual point, each parameter at its ends in turn, and some points
/// with every parameter seeded.
pub(super) fn points(
    evaluator: &mut Evaluator,
    definition: &Definition,
    calls: Vec<Vec<Value>>,
    rng: &mut ChaCha8Rng,
) -> Result<Vec<Vec<Value>>, Diagnostic> {
    let usual = usual_point(evaluator, definition).or_else(|reason| calls.first().cloned().ok_or(reason))?;
    let domains = (0..usual.len()).map(|position| evaluator.parameter_domain(definition.id, position));
    let domains = domains.collect::<Result<Vec<_>, _>>()?;
    let mut points = calls;
    points.push(usual.clone());
    for (position, domain) in domains.iter().enumerate() {
        for end in domain.iter().flat_map(|domain| [domain.nth(0), domain.nth(u64::MAX)]) {
            let mut point = usual.clone();
            point[position] = end;
            points.push(point);
        }
    }
    for _ in 0..SEEDED_POINTS {
        let mut seeded = |domain: &Domain| domain.nth(rng.random_range(0..domain.count()));
        let values = domains.iter().zip(&usual);
        points.push(values.map(|(domain, usual)| domain.as_ref().map_or_else(|| usual.clone(), &mut seeded)).collect());
    }
    points.sort();
    points.dedup();
    Ok(points)
}
