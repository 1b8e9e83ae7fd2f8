//! The results of some branches, of any shape, gathered into one.

use dashu_int::UBig;

use super::{Odds, Store, endless, long_sum, real};
use crate::distribution::Mixture;
use crate::distribution::budget::{bits, check_size};
use crate::formula::Value;
use crate::formula::value::error::EvalError;

pub(crate) struct Blend {
    listed: Mixture<Value>,
    listed_weight: UBig,
    unlisted: Vec<(Odds, UBig)>,
}

impl Blend {
    pub(crate) fn new() -> Self {
        Self { listed: Mixture::new(), listed_weight: UBig::ZERO, unlisted: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.unlisted.is_empty()
    }

    /// `weight` is above 0.
    #[inline]
    pub(crate) fn add(&mut self, store: &mut Store, odds: &Odds, weight: &UBig) -> Result<(), EvalError> {
        if !odds.is_range_only() && !odds.is_endless() {
            self.listed_weight += weight;
            return store.mix(&mut self.listed, odds, weight);
        }
        check_size(self.unlisted.len() as u64, bits(weight))?;
        self.unlisted.push((odds.clone(), weight.clone()));
        Ok(())
    }

    /// The weights count as shares of their sum. The blend must not be empty.
    pub(crate) fn finish(self, store: &mut Store) -> Result<Odds, EvalError> {
        let Self { listed, listed_weight, unlisted: mut parts } = self;
        if parts.is_empty() {
            return store.finish(listed);
        } else if !listed.is_empty() {
            parts.push((store.finish(listed)?, listed_weight));
        }
        if let [(only, _)] = &parts[..] {
            Ok(only.clone())
        } else if parts.iter().any(|(odds, _)| odds.is_endless()) {
            endless::mix(store, parts)
        } else if parts.iter().any(|(odds, _)| matches!(odds, Odds::Real(_))) {
            real::mix(store, parts)
        } else {
            long_sum::mix(store, parts)
        }
    }
}

impl Store {
    /// One of some results, by weight. One weight at least is above 0.
    pub(crate) fn blend(&mut self, parts: impl IntoIterator<Item = (Odds, UBig)>) -> Result<Odds, EvalError> {
        let mut blend = Blend::new();
        for (odds, weight) in parts.into_iter().filter(|(_, weight)| !weight.is_zero()) {
            blend.add(self, &odds, &weight)?;
        }
        blend.finish(self)
    }
}
