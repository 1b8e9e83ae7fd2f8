//! Finds which old item became which new one.
//!
//! A reader knows a number by its heading, title, label and the words around it, so these come first, and two
//! numbers that trade places have both changed. What is left is paired by its expression and its value, so that
//! text can move and be reworded.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::item::Item;
use super::surroundings::{Place, Surroundings, Words};
use crate::diagnostic::{FileId, Span};
use crate::directive::{Computed, fingerprint};

pub(super) type Pair<'i, 'a> = (Option<&'i Item<'a>>, Option<&'i Item<'a>>);

/// Below this share of words, two sentences are not one that was reworded.
const LEAST_LIKENESS: f64 = 0.5;
/// Of one page's items that nothing surer has paired. Each is held against each.
const MOST_COMPARISONS: usize = 250_000;

/// All that is known of an item, as fingerprints. A field that it lacks is 0.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Its kind, row and version, which no edit changes.
    identity: u64,
    page: u64,
    scope: u64,
    headings: u64,
    lead_in: u64,
    paragraph: u64,
    block: u64,
    /// Its title and label, or its sentence and its place there.
    name: u64,
    label: u64,
    /// In a block, its title and its label, or the expression that stands for one.
    shown: u64,
    expression: u64,
    callee: u64,
    value: u64,
}

/// Gives nothing for an item that it does not apply to.
type Likeness = fn(&Marks) -> Option<[u64; 6]>;

/// From the surest to the loosest. Items that share one of these have the same meaning, whatever their values.
const SAME_PLACE: [Likeness; 8] = [
    |it| Some([it.page, it.scope, it.name, it.paragraph ^ it.block, it.headings, it.lead_in]),
    // Moved to another heading, with the paragraph that leads to it.
    |it| (it.lead_in != 0).then_some([it.page, it.scope, it.name, it.paragraph ^ it.block, it.value, it.lead_in]),
    |it| (it.name != 0).then_some([it.page, it.scope, it.name, it.paragraph ^ it.block, it.headings, 0]),
    |it| (it.paragraph != 0).then_some([it.page, it.scope, it.name, it.paragraph, 0, 0]),
    // Its paragraph moved to another page.
    |it| (it.paragraph != 0).then_some([it.expression, it.scope, it.name, it.paragraph, it.value, 0]),
    |it| (it.name != 0).then_some([it.page, it.scope, it.name, 0, it.headings, it.lead_in]),
    |it| (it.name != 0).then_some([it.page, it.scope, it.name, 0, it.headings, 0]),
    |it| (it.shown != 0).then_some([it.page, it.scope, it.shown, 0, it.headings, 0]),
];

/// For what is left once similar words have been looked for.
const SAME_NUMBER: [Likeness; 11] = [
    |it| (it.label != 0).then_some([it.page, it.scope, it.label, it.value, 0, 0]),
    |it| (it.label != 0).then_some([it.page, it.scope, it.label, it.expression, 0, 0]),
    |it| (it.label != 0).then_some([it.page, it.scope, it.label, 0, 0, 0]),
    |it| Some([it.page, it.scope, it.expression, it.value, 0, 0]),
    // Moved to another page, or its page was renamed.
    |it| Some([it.scope, it.name, it.headings, it.expression, it.value, 0]),
    |it| Some([it.page, it.scope, it.expression, 0, 0, 0]),
    |it| (it.name != 0).then_some([it.scope, it.name, it.paragraph, it.headings, it.lead_in, 0]),
    |it| Some([it.scope, it.expression, it.value, 0, 0, 0]),
    |it| Some([it.scope, it.expression, 0, 0, 0, 0]),
    // Written another way, as after a formula is renamed.
    |it| Some([it.page, it.scope, it.value, 0, 0, 0]),
    // Its arguments were edited.
    |it| (it.callee != 0).then_some([it.page, it.scope, it.callee, 0, 0, 0]),
];

/// Every item is in one pair. One that was added or removed has no partner.
pub(super) fn across_edits<'i, 'a>(old: &'i [Item<'a>], new: &'i [Item<'a>]) -> Vec<Pair<'i, 'a>> {
    let mut pairing = Pairing { sides: [old, new].map(candidates), pairs: Vec::new() };
    for likeness in SAME_PLACE {
        // Where several share a place, as bare values in a list do, the order does not say which is which.
        let ties: [fn(&Marks) -> [u64; 2]; 5] = [
            |it| [it.expression, it.value],
            |it| [it.expression, 0],
            |it| [it.value, 0],
            |it| [it.callee, 0],
            |_| [0, 0],
        ];
        for tie in ties {
            pairing.by(|it| Some((likeness(&it.marks)?, tie(&it.marks))));
        }
    }
    pairing.by_unique(|it| (it.marks.name != 0).then_some([it.marks.page, it.marks.scope, it.marks.name]));
    pairing.by_words(|it| it.label);
    pairing.by_words(|_| 0);
    for likeness in SAME_NUMBER {
        pairing.by(|it| likeness(&it.marks));
    }
    // The only one of its kind to leave a page was replaced by the only one to arrive.
    pairing.by_unique(|it| Some([it.marks.page, it.marks.scope]));
    pairing.finish()
}

/// For two versions of a game, whose pages come from the same files.
pub(super) fn in_same_text<'i, 'a>(old: &'i [Item<'a>], new: &'i [Item<'a>]) -> Vec<Pair<'i, 'a>> {
    let candidate = |item: &'i Item<'a>| {
        let published = &item.published;
        let identity =
            fingerprint((&published.page.path, published.embedded_at, &item.scope, item.span, &item.expression));
        Candidate {
            item,
            marks: Marks { identity, label: id(item.label), ..Marks::default() },
            place: Place::default(),
        }
    };
    let mut pairing =
        Pairing { sides: [old, new].map(|items| items.iter().map(candidate).collect()), pairs: Vec::new() };
    pairing.by(|it| Some(it.marks.label));
    pairing.by_unique(|_| Some(()));
    pairing.finish()
}

struct Candidate<'i, 'a> {
    item: &'i Item<'a>,
    marks: Marks,
    place: Place,
}

fn id(text: Option<&str>) -> u64 {
    text.map_or(0, fingerprint)
}

fn candidates<'i, 'a>(items: &'i [Item<'a>]) -> Vec<Candidate<'i, 'a>> {
    let spans = |item: &Item| [Some(item.published.directive.span), item.published.embedded_at];
    let files: FxHashSet<FileId> = items.iter().flat_map(spans).flatten().map(|span| span.file).collect();
    let read = |file| (file, Surroundings::of(items[0].sources.text(file)));
    let files: FxHashMap<FileId, Surroundings> = files.into_par_iter().map(read).collect();
    let at = |span: Option<Span>| span.and_then(|span| files[&span.file].at(span.start as usize));
    let candidate = |item: &'i Item<'a>| {
        let [own, host] = spans(item).map(at);
        let mut place = own.cloned().unwrap_or_default();
        if let Some(host) = host {
            (place.headings, place.lead_in) = (place.headings.and(&host.headings), place.lead_in.and(&host.lead_in));
        }
        Candidate { item, marks: marks(item, &place), place }
    };
    items.par_iter().map(candidate).collect()
}

fn marks(item: &Item, place: &Place) -> Marks {
    let page = item.published.page;
    // The default version is the one at the game's own address, which it also had before it had versions.
    let version = page.version.as_ref().filter(|version| !version.is_default).map(|version| &version.label);
    let is_inline = matches!(item.published.computed, Computed::Inline(_));
    let name = [id(item.title), id(item.label), place.sentence.id];
    Marks {
        identity: fingerprint((item.kind, page.row.as_ref().map(|row| &row.key), version)),
        page: fingerprint(&page.path),
        scope: fingerprint(&item.scope),
        headings: place.headings.id,
        lead_in: place.lead_in.id,
        paragraph: place.paragraph,
        block: item.block,
        name: if name == [0; 3] { 0 } else { fingerprint((name, place.nth)) },
        label: id(item.label),
        shown: if is_inline { 0 } else { fingerprint((item.title, item.label.unwrap_or(&item.expression))) },
        expression: fingerprint(&item.expression),
        callee: id(item.expression.split_once('(').map(|(callee, _)| callee)),
        value: item.fingerprint,
    }
}

struct Pairing<'i, 'a> {
    /// The old and the new items that have no partner yet.
    sides: [Vec<Candidate<'i, 'a>>; 2],
    pairs: Vec<Pair<'i, 'a>>,
}

impl<'i, 'a> Pairing<'i, 'a> {
    /// Pairs items that have the same key, in their order.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&Candidate) -> Option<K>) {
        let groups = self.groups(key);
        self.take(groups.into_iter().flat_map(|[old, new]| old.into_iter().zip(new)).collect());
    }

    fn by_unique<K: Hash + Eq>(&mut self, key: impl Fn(&Candidate) -> Option<K>) {
        let groups = self.groups(key).into_iter().filter(|[old, new]| old.len() == 1 && new.len() == 1);
        self.take(groups.map(|[old, new]| (old[0], new[0])).collect());
    }

    /// Pairs the items of a page whose words are most alike, where they were reworded.
    fn by_words(&mut self, key: fn(&Marks) -> u64) {
        let groups = self.groups(|it| Some([it.marks.page, it.marks.scope, key(&it.marks)]));
        let best = |[old, new]: [Vec<usize>; 2]| {
            let described = |side: usize, all: &[usize]| -> Vec<_> {
                all.iter().map(|&at| (at, &self.sides[side][at], self.sides[side][at].words())).collect()
            };
            let (old, new) = (described(0, &old), described(1, &new));
            let mut scores = Vec::new();
            for ((at, ours, words), (to, theirs, others)) in old.iter().flat_map(|a| new.iter().map(move |b| (a, b))) {
                let own = words[0].likeness(&others[0]);
                let bonus = |holds: bool, points: f64| if holds { points } else { 0.0 };
                let score = own
                    + 0.2 * words[1].likeness(&others[1])
                    + bonus(ours.place.neighbours == theirs.place.neighbours, 0.15)
                    + bonus(
                        ours.marks.value == theirs.marks.value || ours.marks.expression == theirs.marks.expression,
                        0.1,
                    );
                scores.extend((own >= LEAST_LIKENESS).then_some((score, *at, *to)));
            }
            scores.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut taken = FxHashSet::default();
            scores.retain(|&(_, at, to)| !taken.contains(&(1, to)) && taken.insert((0, at)) && taken.insert((1, to)));
            scores.into_iter().map(|(_, at, to)| (at, to))
        };
        let feasible =
            groups.into_par_iter().filter(|[old, new]| (1..=MOST_COMPARISONS).contains(&(old.len() * new.len())));
        let found = feasible.flat_map_iter(best).collect();
        self.take(found);
    }

    /// The places of the old and the new items that have each key.
    fn groups<K: Hash + Eq>(&self, key: impl Fn(&Candidate) -> Option<K>) -> Vec<[Vec<usize>; 2]> {
        let mut groups: FxHashMap<_, [Vec<usize>; 2]> = FxHashMap::default();
        for (side, candidates) in self.sides.iter().enumerate() {
            for (at, candidate) in candidates.iter().enumerate() {
                if let Some(key) = key(candidate) {
                    groups.entry((candidate.marks.identity, key)).or_default()[side].push(at);
                }
            }
        }
        groups.into_values().collect()
    }

    fn take(&mut self, mut found: Vec<(usize, usize)>) {
        found.sort_unstable_by_key(|&(_, new)| new);
        let mut is_taken = self.sides.each_ref().map(|side| vec![false; side.len()]);
        for (old, new) in found {
            self.pairs.push((Some(self.sides[0][old].item), Some(self.sides[1][new].item)));
            (is_taken[0][old], is_taken[1][new]) = (true, true);
        }
        for (side, is_taken) in self.sides.iter_mut().zip(is_taken) {
            let mut is_taken = is_taken.into_iter();
            side.retain(|_| is_taken.next() == Some(false));
        }
    }

    fn finish(mut self) -> Vec<Pair<'i, 'a>> {
        let [old, new] = self.sides;
        self.pairs.extend(old.into_iter().map(|it| (Some(it.item), None)));
        self.pairs.extend(new.into_iter().map(|it| (None, Some(it.item))));
        self.pairs
    }
}

impl Candidate<'_, '_> {
    /// The words that say most about it, and those further away.
    fn words(&self) -> [Words; 2] {
        let Place { headings, lead_in, sentence, .. } = &self.place;
        let (title, further) = (Words::of(self.item.title.unwrap_or_default()), headings.and(lead_in));
        let own = [sentence.clone(), title, headings.clone(), lead_in.clone()].into_iter().find(|words| words.id != 0);
        [own.unwrap_or_default(), further]
    }
}
