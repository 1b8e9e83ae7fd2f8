//! Finds which old item became which new one.
//!
//! A reader knows a number by its heading, title, label and the words around it, so these come first, and two
//! numbers that trade places have both changed. What is left is paired by its expression and its value, so that
//! text can move and be reworded.

use std::cmp::Reverse;
use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sourcedive_engine::hash::fingerprint;

use super::item::ComparedItem;
use super::surroundings::{FileVicinities, Vicinity, WordSet};
use super::{RevisionResults, versions};
use crate::diagnostic::{FileId, Span};
use crate::directive::Computed;

/// Every item is in a pair. One that was added or removed has no partner.
pub(super) type Pair<'i, 'a> = (Option<&'i ComparedItem<'a>>, Option<&'i ComparedItem<'a>>);

/// Of one page's items that nothing surer has paired. Each is held against each.
const MOST_COMPARISONS: usize = 250_000;

#[derive(Clone)]
struct Candidate<'i, 'a> {
    item: &'i ComparedItem<'a>,
    /// Of what no edit changes. Partners always have the same.
    identity: u64,
    page: u64,
    /// Of its title and label, or of its sentence and its place there.
    name: u64,
    /// Of its name and all its vicinity.
    spot: u64,
    vicinity: Vicinity,
    expression: u64,
    value: u64,
}

pub(super) fn across_edits<'i, 'a>(
    items: [&'i [ComparedItem<'a>]; 2],
    [old, new]: [&RevisionResults<'a>; 2],
) -> Vec<Pair<'i, 'a>> {
    let sides = [candidates(items[0], old, new), candidates(items[1], new, new)];
    let mut pairing = Pairing { sides, pairs: Vec::new() };
    // In the same spot. Where several share one, as bare values in a list do, the order does not say which is which.
    pairing.by(|it| Some((it.page, it.spot, it.expression, it.value)));
    pairing.by(|it| Some((it.page, it.spot, it.expression)));
    pairing.by(|it| Some((it.page, it.spot, it.value)));
    pairing.by(|it| Some((it.page, it.spot, it.callee())));
    pairing.by(|it| Some((it.page, it.spot)));
    // Moved, with its paragraph or with the one that leads to it.
    pairing.by(|it| {
        let Vicinity { lead_in, paragraph, .. } = &it.vicinity;
        (lead_in.id != 0).then_some((it.page, it.name, *paragraph, lead_in.id, it.value))
    });
    pairing.by_unique(|it| it.is_named().then_some((it.page, it.name, it.vicinity.paragraph)));
    pairing.across_pages(|it| it.is_named().then_some((it.name, it.vicinity.paragraph, it.expression, it.value)));
    pairing.by_unique(|it| it.is_named().then_some((it.page, it.name)));
    pairing.by_words();
    // By its number: on its own page, or on another, as after a file is renamed.
    pairing.by(|it| Some((it.page, it.expression, it.value)));
    pairing.by(|it| Some((it.spot, it.expression, it.value)));
    pairing.by(|it| Some((it.page, it.expression)));
    pairing.by(|it| it.is_named().then_some(it.spot));
    pairing.by(|it| Some((it.expression, it.value)));
    pairing.by(|it| Some(it.expression));
    pairing.by(|it| Some((it.page, it.value)));
    pairing.by(|it| Some((it.page, it.item.label.or(it.callee())?)));
    // The only one of its kind to leave a page was replaced by the only one to arrive.
    pairing.by_unique(|it| Some(it.page));
    pairing.finish()
}

/// One for each of the new side's versions that an item is compared with.
fn candidates<'i, 'a>(
    items: &'i [ComparedItem<'a>],
    side: &RevisionResults<'a>,
    new: &RevisionResults<'a>,
) -> Vec<Candidate<'i, 'a>> {
    let spans = |item: &ComparedItem| [Some(item.published.directive.span), item.published.embedded_at];
    let files: FxHashSet<FileId> = items.iter().flat_map(spans).flatten().map(|span| span.file).collect();
    let read = |file| (file, FileVicinities::of(side.sources.text(file)));
    let files: FxHashMap<FileId, FileVicinities> = files.into_par_iter().map(read).collect();
    let at = |span: Option<Span>| span.and_then(|span| files[&span.file].at(span.start as usize));
    let of_item = |item: &'i ComparedItem<'a>| {
        let ([own, host], page) = (spans(item).map(at), item.published.page);
        let mut vicinity = own.cloned().unwrap_or_default();
        if let Some(host) = host {
            vicinity.headings = vicinity.headings.and(&host.headings);
            vicinity.lead_in = vicinity.lead_in.and(&host.lead_in);
        }
        let candidate = Candidate::new(item, vicinity);
        versions::counterparts(page, side, new).into_iter().map(move |version| Candidate {
            identity: fingerprint((
                item.kind,
                &page.language().folder,
                page.row.as_ref().map(|row| &row.key),
                &item.scope,
                version,
            )),
            ..candidate.clone()
        })
    };
    items.par_iter().flat_map_iter(of_item).collect()
}

impl<'i, 'a> Candidate<'i, 'a> {
    fn new(item: &'i ComparedItem<'a>, mut vicinity: Vicinity) -> Self {
        let name = if matches!(item.published.computed, Computed::Inline(_)) {
            fingerprint((vicinity.sentence.id, vicinity.nth))
        } else {
            vicinity = Vicinity { paragraph: item.block, sentence: WordSet::default(), ..vicinity };
            fingerprint((item.title, item.label.unwrap_or(&item.expression)))
        };
        let spot = fingerprint((name, vicinity.paragraph, vicinity.headings.id, vicinity.lead_in.id));
        let (page, expression) = (fingerprint(&item.published.page.path), fingerprint(&item.expression));
        Self { item, identity: 0, page, name, spot, vicinity, expression, value: item.fingerprint }
    }

    fn is_named(&self) -> bool {
        self.item.title.is_some() || self.item.label.is_some() || self.vicinity.sentence.id != 0
    }

    fn callee(&self) -> Option<&'i str> {
        self.item.expression.split_once('(').map(|(callee, _)| callee)
    }

    /// The words that say most about it, and those further away.
    fn words(&self) -> [WordSet; 2] {
        let Vicinity { headings, lead_in, sentence, .. } = &self.vicinity;
        let nearest_first = [sentence, &WordSet::of(self.item.title.unwrap_or_default()), headings, lead_in];
        [nearest_first.into_iter().find(|words| words.id != 0).cloned().unwrap_or_default(), headings.and(lead_in)]
    }
}

struct Pairing<'i, 'a> {
    /// The old and the new items that have no partner yet.
    sides: [Vec<Candidate<'i, 'a>>; 2],
    pairs: Vec<Pair<'i, 'a>>,
}

impl<'i, 'a> Pairing<'i, 'a> {
    /// Pairs items that have the same key, in their order.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&Candidate<'i, 'a>) -> Option<K>) {
        let groups = self.groups(key);
        self.take(groups.into_iter().flat_map(|[old, new]| old.into_iter().zip(new)).collect());
    }

    fn by_unique<K: Hash + Eq>(&mut self, key: impl Fn(&Candidate<'i, 'a>) -> Option<K>) {
        let groups = self.groups(key).into_iter().filter(|[old, new]| old.len() == 1 && new.len() == 1);
        self.take(groups.map(|[old, new]| (old[0], new[0])).collect());
    }

    /// As `by`, where the two are on different pages.
    fn across_pages<K: Hash + Eq>(&mut self, key: impl Fn(&Candidate<'i, 'a>) -> Option<K>) {
        let pairs = self.groups(key).into_iter().flat_map(|[old, new]| old.into_iter().zip(new));
        self.take(pairs.filter(|&(old, new)| self.sides[0][old].page != self.sides[1][new].page).collect());
    }

    fn by_words(&mut self) {
        let is_feasible = |[old, new]: &[Vec<usize>; 2]| (1..=MOST_COMPARISONS).contains(&(old.len() * new.len()));
        let found = self.groups(|it| Some(it.page)).into_par_iter().filter(is_feasible).flat_map_iter(|places| {
            let group = [0, 1].map(|side| places[side].iter().map(|&at| &self.sides[side][at]).collect());
            reworded(group).into_iter().map(move |(old, new)| (places[0][old], places[1][new]))
        });
        self.take(found.collect());
    }

    /// The places of the old and the new items that have each key.
    fn groups<K: Hash + Eq>(&self, key: impl Fn(&Candidate<'i, 'a>) -> Option<K>) -> Vec<[Vec<usize>; 2]> {
        let mut groups: FxHashMap<_, [Vec<usize>; 2]> = FxHashMap::default();
        for (side, candidates) in self.sides.iter().enumerate() {
            for (at, candidate) in candidates.iter().enumerate() {
                if let Some(key) = key(candidate) {
                    groups.entry((candidate.identity, key)).or_default()[side].push(at);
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

/// Pairs the old and the new items of a page by their words.
///
/// A word that only one sentence on each side has, such as a monster's name, counts most. It may also be there by
/// accident, so it pairs sentences that are otherwise unlike only where their numbers went round among such pairs.
fn reworded([old, new]: [Vec<&Candidate>; 2]) -> Vec<(usize, usize)> {
    let words = [&old, &new].map(|side| side.iter().map(|it| it.words()).collect::<Vec<_>>());
    let sentences = words.each_ref().map(|side| {
        let mut seen = FxHashSet::default();
        side.iter().map(|[own, _]| own).filter(|own| seen.insert(own.id)).collect::<Vec<_>>()
    });
    let rare = sentences.each_ref().map(|side| WordSet::in_only_one(side));
    let order = |side: usize, own: &WordSet| sentences[side].iter().position(|other| other.id == own.id);
    let mut ranked = Vec::new();
    for (at, to) in (0..old.len()).flat_map(|at| (0..new.len()).map(move |to| (at, to))) {
        let (before, after, [ours, around], [theirs, further]) = (old[at], new[to], &words[0][at], &words[1][to]);
        let telling = ours.shared(theirs).filter(|word| rare.iter().all(|side| side.contains(word))).count();
        let is_alike = ours.is_like(theirs);
        if is_alike || telling > 0 {
            let in_words = (telling, ours.shared(theirs).count(), before.item.label == after.item.label);
            let nearby = (before.vicinity.neighbours == after.vicinity.neighbours, around.shared(further).count());
            let keeps_order = telling > 0 && order(0, ours) == order(1, theirs);
            let in_number = (before.expression == after.expression, before.value == after.value);
            ranked.push((Reverse((in_words, nearby, keeps_order, in_number)), at, to, is_alike));
        }
    }
    ranked.sort_unstable();
    let mut taken = FxHashSet::default();
    ranked.retain(|&(_, at, to, _)| !taken.contains(&(1, to)) && taken.insert((0, at)) && taken.insert((1, to)));
    loop {
        let (count, values) = (ranked.len(), ranked.iter().map(|&(_, at, to, _)| (old[at].value, new[to].value)));
        let (were, are): (FxHashSet<u64>, FxHashSet<u64>) = values.unzip();
        ranked
            .retain(|&(_, at, to, is_alike)| is_alike || are.contains(&old[at].value) && were.contains(&new[to].value));
        if ranked.len() == count {
            return ranked.into_iter().map(|(_, at, to, _)| (at, to)).collect();
        }
    }
}
