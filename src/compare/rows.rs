//! Finds which old row of a table became which new one, also where keys repeat.
//!
//! Rows that share a key are told apart by their first column of labels that varies, such as the material of a weapon,
//! and then by the next. What is still alike is paired by its other cells. Their order plays no part.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

use crate::directive::{Formatted, Markup};

/// Of rows that no label tells apart. Each is held against each, and past this they are paired in their order.
const MOST_COMPARISONS: usize = 250_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct RowCell {
    pub(super) fingerprint: u64,
    pub(super) is_label: bool,
}

impl RowCell {
    pub(super) fn key(key: impl Hash) -> Self {
        Self { fingerprint: fingerprint(key), is_label: true }
    }

    /// A citation moves with every version of the game's code, so it tells nothing of its row.
    pub(super) fn of(result: &Formatted) -> Self {
        let own = Self { fingerprint: result.fingerprint, is_label: result.value.as_label().is_some() };
        if matches!(result.markup.as_deref(), Some(Markup::Source)) { Self::default() } else { own }
    }
}

/// Every row is in one pair. One that came or went has no partner.
pub(super) struct RowPair {
    /// The places of the old and the new row.
    pub(super) rows: [Option<usize>; 2],
    /// The columns that tell it from the other rows with its key.
    pub(super) told_by: Vec<usize>,
}

/// The places of some old and some new rows.
type RowGroup = [Vec<usize>; 2];

/// All rows have the same columns, and the key first. Keys come in the order of the new rows, and then of the old.
pub(super) fn pair(sides: [&[Vec<RowCell>]; 2]) -> Vec<RowPair> {
    let mut pending =
        Vec::from_iter(split(sides, &sides.map(|rows| (0..rows.len()).collect()), 0).map(|it| (it, vec![])));
    let mut pairs = Vec::with_capacity(pending.len());
    while let Some((group, told_by)) = pending.pop() {
        match telling_column(sides, &group) {
            Some(column) => {
                pending.extend(split(sides, &group, column).map(|part| (part, [&told_by[..], &[column]].concat())));
            }
            None => pairs.extend(alike(sides, group).map(|rows| RowPair { rows, told_by: told_by.clone() })),
        }
    }
    pairs
}

/// The first column of labels in which the rows of one side differ.
fn telling_column(sides: [&[Vec<RowCell>]; 2], group: &RowGroup) -> Option<usize> {
    let side = (0..2).find(|&side| group[side].len() > 1)?;
    (1..sides[side][group[side][0]].len()).find(|&column| {
        let cells = |side: usize| group[side].iter().map(move |&row| sides[side][row][column]);
        let varies = |side| cells(side).zip(cells(side).skip(1)).any(|(a, b)| a != b);
        cells(0).chain(cells(1)).all(|cell| cell.is_label) && (varies(0) || varies(1))
    })
}

/// By the cell in one column, the last group first.
fn split(sides: [&[Vec<RowCell>]; 2], group: &RowGroup, column: usize) -> impl Iterator<Item = RowGroup> + use<> {
    let (mut parts, mut places) = (Vec::<RowGroup>::new(), FxHashMap::default());
    for side in [1, 0] {
        for &row in &group[side] {
            let place = *places.entry(sides[side][row][column].fingerprint).or_insert(parts.len());
            parts.resize_with(parts.len().max(place + 1), RowGroup::default);
            parts[place][side].push(row);
        }
    }
    parts.into_iter().rev()
}

/// Equal rows first, then those with the most equal cells, of which the earlier count more.
fn alike(
    sides: [&[Vec<RowCell>]; 2],
    [mut old, mut new]: RowGroup,
) -> impl Iterator<Item = [Option<usize>; 2]> + use<> {
    let mut pairs = Vec::new();
    if old.len().max(new.len()) > 1 {
        let mut equal = FxHashMap::<&[RowCell], Vec<usize>>::default();
        old.iter().rev().for_each(|&row| equal.entry(&sides[0][row]).or_default().push(row));
        new.retain(|&row| {
            let twin = equal.get_mut(&sides[1][row][..]).and_then(Vec::pop);
            pairs.extend(twin.map(|twin| [Some(twin), Some(row)]));
            twin.is_none()
        });
        old = equal.into_values().flatten().collect();
        old.sort_unstable();
    }
    if (2..=MOST_COMPARISONS).contains(&(old.len() * new.len())) {
        let mut all = Vec::from_iter(old.iter().flat_map(|&before| new.iter().map(move |&after| (before, after))));
        all.sort_by_cached_key(|&(before, after)| {
            let is_equal = Vec::from_iter(sides[0][before].iter().zip(&sides[1][after]).map(|(a, b)| a == b));
            Reverse((is_equal.iter().filter(|&&is| is).count(), is_equal))
        });
        for (before, after) in all {
            if let (Ok(at), Ok(to)) = (old.binary_search(&before), new.binary_search(&after)) {
                pairs.push([Some(old.remove(at)), Some(new.remove(to))]);
            }
        }
    }
    let rest = (0..old.len().max(new.len())).map(move |nth| [old.get(nth).copied(), new.get(nth).copied()]);
    pairs.into_iter().chain(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair that is not equal, from rows such as `Rat Pelt 5`.
    fn differences(old: &[&str], new: &[&str]) -> Vec<String> {
        let cell = |text: &str| RowCell { fingerprint: fingerprint(text), is_label: text.parse::<u32>().is_err() };
        let [before, after] =
            [old, new].map(|rows| Vec::from_iter(rows.iter().map(|row| row.split(' ').map(cell).collect())));
        let texts = pair([&before, &after])
            .into_iter()
            .map(|RowPair { rows, .. }| (rows[0].map_or("", |row| old[row]), rows[1].map_or("", |row| new[row])));
        texts.filter(|(old, new)| old != new).map(|(old, new)| format!("{old}>{new}")).collect()
    }

    #[test]
    fn labels_tell_the_rows_of_one_key_apart() {
        let old = ["Axe copper 50", "Axe bronze 30", "Axe iron 20", "Bow yew 9"];
        let new = ["Bow ash 9", "Axe bronze 30", "Axe iron 25", "Axe steel 50"];
        let expected = ["Bow yew 9>Bow ash 9", "Axe iron 20>Axe iron 25", ">Axe steel 50", "Axe copper 50>"];
        assert_eq!(differences(&old, &new), expected);
    }

    #[test]
    fn a_label_that_all_rows_of_a_key_share_tells_nothing() {
        let found = differences(&["Axe pine tin", "Axe pine iron"], &["Axe oak iron", "Axe oak tin"]);
        assert_eq!(found, ["Axe pine iron>Axe oak iron", "Axe pine tin>Axe oak tin"]);
    }

    #[test]
    fn rows_of_numbers_are_paired_with_the_most_alike() {
        let found = differences(&["Mage 1 10", "Mage 2 20", "Mage 3 30"], &["Mage 3 30", "Mage 2 10", "Mage 1 5"]);
        assert_eq!(found, ["Mage 1 10>Mage 1 5", "Mage 2 20>Mage 2 10"]);
        assert_eq!(differences(&["Rat 1", "Rat 1"], &["Rat 1"]), ["Rat 1>"]);
    }
}
