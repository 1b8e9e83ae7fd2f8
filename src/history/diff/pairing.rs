//! Finds which old item became which new one. Places in a page play no part, so prose can move freely.

use std::collections::{HashMap, VecDeque};

use super::published::Item;
use crate::directive::{Kind, fingerprint};

type Pair<'a> = (Option<&'a Item<'a>>, Option<&'a Item<'a>>);

/// From the surest likeness to the loosest. Each pairs what the earlier ones left over.
const LIKENESSES: [fn(&Item) -> Option<u64>; 11] = [
    |item| Some(fingerprint((item.page, item.label, &item.expression, item.fingerprint))),
    // A label goes first, so that two lines which trade expressions count as changed.
    |item| item.label.map(|label| fingerprint((item.page, label, item.fingerprint))),
    |item| item.label.map(|label| fingerprint((item.page, label, &item.expression))),
    |item| item.label.map(|label| fingerprint((item.page, label))),
    |item| Some(fingerprint((item.page, &item.expression, item.fingerprint))),
    // Moved to another page, or its page was renamed.
    |item| Some(fingerprint((item.game, &item.expression, item.fingerprint))),
    |item| Some(fingerprint((item.page, &item.expression))),
    |item| Some(fingerprint((&item.expression, item.fingerprint))),
    |item| Some(fingerprint((item.game, &item.expression))),
    // Written another way, as after a formula is renamed.
    |item| Some(fingerprint((item.page, item.fingerprint))),
    // Its arguments were edited.
    |item| item.expression.split_once('(').map(|(callee, _)| fingerprint((item.page, callee))),
];

/// Every item is in one pair. One that was added or removed has no partner.
pub(super) fn pair<'a>(old: &'a [Item<'a>], new: &'a [Item<'a>]) -> Vec<Pair<'a>> {
    let (mut old, mut new): (Vec<_>, Vec<_>) = (old.iter().map(Some).collect(), new.iter().map(Some).collect());
    let mut pairs = Vec::new();
    for likeness in LIKENESSES {
        pair_by(likeness, &mut old, &mut new, &mut pairs);
    }
    // The only one of its kind to leave a page was replaced by the only one to arrive.
    let mut left: HashMap<(&str, Kind), [usize; 2]> = HashMap::new();
    for (side, items) in [&old, &new].into_iter().enumerate() {
        items.iter().flatten().for_each(|item| left.entry((item.page, item.kind)).or_default()[side] += 1);
    }
    let alone = |item: &Item| (left[&(item.page, item.kind)] == [1, 1]).then(|| fingerprint(item.page));
    pair_by(alone, &mut old, &mut new, &mut pairs);

    pairs.extend(old.into_iter().flatten().map(|item| (Some(item), None)));
    pairs.extend(new.into_iter().flatten().map(|item| (None, Some(item))));
    pairs
}

fn pair_by<'a>(
    likeness: impl Fn(&Item) -> Option<u64>,
    old: &mut [Option<&'a Item<'a>>],
    new: &mut [Option<&'a Item<'a>>],
    pairs: &mut Vec<Pair<'a>>,
) {
    let key = |item: Option<&Item>| item.and_then(|item| Some((item.kind, likeness(item)?)));
    let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
    for slot in old {
        if let Some(key) = key(*slot) {
            waiting.entry(key).or_default().push_back(slot);
        }
    }
    for slot in new {
        if let Some(partner) = key(*slot).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
            pairs.push((partner.take(), slot.take()));
        }
    }
}
