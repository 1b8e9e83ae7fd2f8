//! Which odds stand for a name of `named`, and how often each name has been used.

use std::rc::Rc;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::choices::NamedChoice;
use super::named::{Cut, NamePiece};
use crate::formula::exact::Odds;

/// The names of this kind that are in scope, the innermost last.
#[derive(Default)]
pub(crate) struct UnlistedNames {
    pub(super) names: Vec<UnlistedName>,
}

/// A number of uses for each name in scope.
pub(super) type UseCounts = SmallVec<[u32; 2]>;

pub(super) struct UnlistedName {
    /// The odds that stand for the name, shifted and scaled, each known by its id.
    pub(super) views: FxHashMap<Odds, NameView>,
    /// How often it has been read, less the reads that a comparison or another name has taken.
    pub(super) uses: u32,
    pub(super) piece: NamePiece,
    /// Of the roundings that the piece leaves open, the one with the fewest outcomes: their number, and a cut between them.
    pub(super) open_rounding: Option<(usize, Cut)>,
    /// Where choices are followed, those that were made while this was the innermost name.
    pub(super) choices: Option<FxHashMap<Odds, Rc<NamedChoice>>>,
}

/// A real view is `factor * name + shift`. A count knows its own changes.
#[derive(Clone)]
pub(super) struct NameView {
    pub(super) factor: RBig,
    pub(super) shift: RBig,
}

/// The uses of each name in some branches that exclude each other.
#[derive(Default)]
pub(crate) struct Branches {
    pub(super) most: UseCounts,
    /// Only where choices are followed.
    pub(super) each: Vec<UseCounts>,
}

impl UnlistedNames {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn find(&self, odds: &Odds) -> Option<(usize, &NameView)> {
        if odds.can_list() {
            return None;
        }
        self.names.iter().enumerate().rev().find_map(|(place, name)| Some((place, name.views.get(odds)?)))
    }

    pub(crate) fn has(&self, odds: &Odds) -> bool {
        self.find(odds).is_some()
    }

    pub(crate) fn count_read(&mut self, odds: &Odds) {
        if let Some((place, _)) = self.find(odds) {
            self.names[place].uses += 1;
        }
    }

    /// For odds that are about to get a name: if they stand for one already, they need no other.
    #[inline]
    pub(crate) fn pass_on(&mut self, odds: &Odds) -> bool {
        let Some((place, _)) = (!self.is_empty()).then(|| self.find(odds)).flatten() else { return false };
        self.names[place].uses = self.names[place].uses.saturating_sub(1);
        true
    }

    /// Changes with the uses of any name. What has used one must not be remembered, since a second use has to be counted.
    #[inline]
    pub(crate) fn total_uses(&self) -> u64 {
        self.names.iter().fold(0, |total, name| total.wrapping_mul(1 << 16 | 1).wrapping_add(name.uses.into()))
    }

    pub(super) fn uses(&self) -> UseCounts {
        self.names.iter().map(|name| name.uses).collect()
    }

    /// Takes back the uses since `before`, and notes them as those of one branch.
    pub(super) fn leave_branch(&mut self, before: &[u32], branches: &mut Branches) {
        let since = |(name, &before): (&mut UnlistedName, &u32)| {
            std::mem::replace(&mut name.uses, before).saturating_sub(before)
        };
        let own: UseCounts = self.names.iter_mut().zip(before).map(since).collect();
        branches.most.resize(before.len(), 0);
        branches.most.iter_mut().zip(&own).for_each(|(most, own)| *most = (*own).max(*most));
        branches.each.extend(self.follows_choices().then_some(own));
    }

    #[inline]
    pub(crate) fn join(&mut self, branches: Branches) {
        self.add_uses(&branches.most);
    }

    #[inline]
    pub(super) fn add_uses(&mut self, uses: &[u32]) {
        self.names.iter_mut().zip(uses).for_each(|(name, more)| name.uses += more);
    }

    pub(super) fn take_back(&mut self, uses: &[u32]) {
        self.names.iter_mut().zip(uses).for_each(|(name, fewer)| name.uses = name.uses.saturating_sub(*fewer));
    }

    #[inline]
    pub(super) fn follows_choices(&self) -> bool {
        self.names.last().is_some_and(|name| name.choices.is_some())
    }

    pub(super) fn choice(&self, odds: &Odds) -> Option<&Rc<NamedChoice>> {
        self.names.iter().rev().find_map(|name| name.choices.as_ref()?.get(odds))
    }

    pub(super) fn add_choice(&mut self, whole: &Odds, choice: NamedChoice) {
        if let Some(choices) =
            self.names.last_mut().and_then(|name| name.choices.as_mut()).filter(|_| !whole.can_list())
        {
            choices.insert(whole.clone(), Rc::new(choice));
        }
    }

    /// Whether the odds stand for a name, or are a choice that is followed.
    #[inline]
    pub(super) fn follows(&self, odds: &Odds) -> bool {
        !self.is_empty() && (self.has(odds) || self.choice(odds).is_some())
    }
}
