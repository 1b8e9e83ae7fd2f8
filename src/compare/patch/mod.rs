//! What changed from one version of a game to a later one, and why: its patch notes.
//!
//! Only those two versions are compared, so what changed and changed back between them is not told.
//! The causes are known from the files alone: the formulas whose rule differs, and the rows of data tables that do.
//! The numbers are those that the pages show anyway, so nothing is computed or sampled for them.

mod blocks;
mod causes;
mod page;
mod passages;
mod tables;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sourcedive_engine::hash::fingerprint;

pub(crate) use self::causes::NoteCause;
pub(crate) use self::page::{PageNotes, PlacedNote, RuleInCalculator};
pub(crate) use self::tables::{ChangedKey, ChangedTable};
use super::ChangeStatus;
use crate::diagnostic::Span;
use crate::directive::Formatted;
use crate::formula::{Citation, Contrast, DefId, Uses, VersionPair};
use crate::wiki::Loaded;
use crate::wiki::columns::TableIndex;
use crate::words::Phrase;

/// Up to this many versions, any two are compared. The pairs of more would outgrow the rest of the site, so each is
/// then compared only with the next, the default and the newest.
const MOST_VERSIONS_IN_ALL_PAIRS: usize = 8;

/// From one version of a game to a later one.
pub(crate) struct Patch<'a> {
    wiki: &'a Loaded,
    index: &'a TableIndex<'a>,
    pair: VersionPair,
    /// Of each formula that reads a version, by itself or through others.
    contrasts: FxHashMap<DefId, Contrast>,
    /// Those that have another file in the newer version.
    pub(crate) tables: Vec<ChangedTable<'a>>,
}

impl<'a> Patch<'a> {
    /// Those of each game in turn. Each comes before those that lie within it, so the first spans all versions.
    pub(crate) fn all(wiki: &'a Loaded, index: &'a TableIndex<'a>) -> Vec<Self> {
        let program = index.program;
        let patch = |pair| {
            let versioned = program.definitions().filter(|definition| definition.versioned);
            let contrasts = versioned.map(|it| (it.id, program.contrast_of_formula(it, pair))).collect();
            Self { wiki, index, pair, contrasts, tables: tables::changed(wiki, program, pair) }
        };
        let pairs = program.versions().iter().enumerate().flat_map(|(game, listed)| {
            let count = listed.versions.len();
            let is_compared = move |&[older, newer]: &[usize; 2]| {
                count <= MOST_VERSIONS_IN_ALL_PAIRS
                    || older == listed.default
                    || [older + 1, listed.default, count - 1].contains(&newer)
            };
            let all = (0..count).flat_map(move |older| (older + 1..count).rev().map(move |newer| [older, newer]));
            all.filter(is_compared).map(move |versions| VersionPair { game, versions })
        });
        Vec::from_iter(pairs).into_par_iter().map(patch).collect()
    }

    /// Whether its versions are neighbours.
    pub(crate) fn is_step(&self) -> bool {
        self.pair.versions[0] + 1 == self.pair.versions[1]
    }

    pub(crate) fn has_step(&self, other: &Self) -> bool {
        let [older, newer] = self.pair.versions;
        other.is_step() && other.pair.game == self.pair.game && (older..newer).contains(&other.pair.versions[0])
    }

    pub(crate) fn game(&self) -> &'a str {
        &self.index.program.versions()[self.pair.game].game
    }

    /// Of the older and the newer version.
    pub(crate) fn labels(&self) -> [&'a str; 2] {
        self.pair.versions.map(|number| self.index.program.versions()[self.pair.game].versions[number].as_str())
    }

    /// Whether a formula's own rule is sure to differ.
    fn differs(&self, formula: DefId) -> bool {
        self.contrasts.get(&formula).is_some_and(|contrast| contrast.differs)
    }

    /// The formulas that some text can reach in the two versions, and whose own rule may differ.
    fn rules_behind(&self, uses: &[&Uses]) -> Vec<DefId> {
        let mut pending = Vec::from_iter(uses.iter().flat_map(|uses| &uses.calls).map(|&(_, formula)| formula));
        let (mut rules, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(formula) = pending.pop() {
            if let Some(contrast) = self.contrasts.get(&formula).filter(|_| seen.insert(formula)) {
                rules.extend((contrast.differs || contrast.may_differ).then_some(formula));
                pending.extend(&contrast.calls);
            }
        }
        rules
    }

    /// Whether a reader sees a difference. The version's own label is none, and nor is a cell's `1.50` for `1.5`.
    fn has_moved(&self, [old, new]: [&Formatted; 2]) -> bool {
        let is_other = old.text != new.text || old.fingerprint != new.fingerprint && old.mean() != new.mean();
        let is_version = old.value.as_label().is_some() && [&*old.text, &*new.text] == self.labels();
        let is_retyped = old.typed && new.typed && old.value.canonical() == new.value.canonical();
        let is_cited = || [old, new].iter().any(|side| is_citation(self.wiki, &side.text));
        is_other && !(is_version || is_retyped || is_cited())
    }
}

/// The lines that it cites move with every version.
fn is_citation(wiki: &Loaded, text: &str) -> bool {
    text.split_once(' ').is_some_and(|(source, _)| wiki.config.sources.contains_key(source))
        && Citation::parse(text, Span::default()).is_some()
}

/// A sentence, a line of a block or a row of a table that changed, came or went.
#[derive(Clone)]
pub(crate) struct PatchNote {
    pub(crate) status: ChangeStatus,
    pub(crate) form: NoteForm,
    /// What a row or a line is called. A sentence has no name.
    pub(crate) name: Phrase,
    pub(crate) parts: Vec<NotePart>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NoteForm {
    Sentence,
    Row,
    /// A calculator's result with its inputs where they start.
    AtStart,
    /// A calculator's line that is the same at its start, and follows another rule elsewhere.
    OtherRule,
}

#[derive(Clone)]
pub(crate) enum NotePart {
    Text(Phrase),
    /// A side is `None` where it has nothing.
    Value {
        label: Phrase,
        sides: [Option<Phrase>; 2],
    },
    /// Of two long lists, what went and what came.
    Names {
        label: Phrase,
        sides: [Option<Phrase>; 2],
    },
    /// Of a random number whose range is as it was.
    Means {
        label: Phrase,
        sides: [String; 2],
    },
}

impl NotePart {
    fn between(label: Phrase, sides: [Option<&Formatted>; 2]) -> Self {
        let [Some(old), Some(new)] = sides else {
            return Self::Value { label, sides: sides.map(|side| side.map(Formatted::phrase)) };
        };
        if let (true, Some(old), Some(new)) = (old.text == new.text, old.mean(), new.mean()) {
            return Self::Means { label, sides: [old, new] };
        }
        let only_in = |own: &Formatted, other: &Formatted| {
            let theirs = FxHashSet::from_iter(other.names().iter().map(|name| &name.text.text));
            let only = own.names().iter().filter(|name| !theirs.contains(&name.text.text));
            Some(Phrase::list(only.map(|name| name.text.clone()).collect())).filter(|list| !list.is_empty())
        };
        match (old.names().len().min(new.names().len()) > 2).then(|| [only_in(old, new), only_in(new, old)]) {
            None | Some([None, None]) => Self::Value { label, sides: [Some(old.phrase()), Some(new.phrase())] },
            Some(sides) => Self::Names { label, sides },
        }
    }
}

impl PatchNote {
    /// Equal for notes that say the same.
    pub(crate) fn gist(&self) -> u64 {
        let text = |part: &NotePart| if let NotePart::Text(text) = part { Some(text.text.clone()) } else { None };
        let values = Vec::from_iter(self.values());
        let texts = Vec::from_iter(self.parts.iter().filter(|_| values.is_empty()).filter_map(text));
        fingerprint((texts, values))
    }

    /// The old and the new text of each value.
    pub(crate) fn values(&self) -> impl Iterator<Item = [Option<&str>; 2]> {
        self.parts.iter().filter_map(|part| match part {
            NotePart::Value { sides, .. } | NotePart::Names { sides, .. } => {
                Some(sides.each_ref().map(Option::as_deref))
            }
            NotePart::Means { sides, .. } => Some(sides.each_ref().map(|mean| Some(&**mean))),
            NotePart::Text(_) => None,
        })
    }
}
