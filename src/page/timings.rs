//! How long each directive takes, over all the pages that show it.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timing {
    pub(crate) time: Duration,
    pub(crate) evaluations: usize,
}

#[derive(Default)]
pub(crate) struct Timings(Mutex<FxHashMap<Span, Timing>>);

impl Timings {
    pub(super) fn add(&self, at: Span, time: Duration) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let timing = all.entry(at).or_default();
        (timing.time, timing.evaluations) = (timing.time + time, timing.evaluations + 1);
    }

    /// The slowest first.
    pub(crate) fn sorted(self) -> Vec<(Span, Timing)> {
        let mut all = Vec::from_iter(self.0.into_inner().unwrap_or_else(PoisonError::into_inner));
        all.sort_by_key(|&(span, timing)| (std::cmp::Reverse(timing.time), span));
        all
    }
}
