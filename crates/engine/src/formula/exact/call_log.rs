//! A sample of the calls that some evaluators make, from which `verify` takes arguments.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxBuildHasher;

use super::{Evaluator, Odds};
use crate::formula::resolve::{DefId, Definition};
use crate::formula::value::Value;

/// Beside the lowest and the highest arguments.
const SCATTERED_CALLS: usize = 3;

type Arguments = Vec<Value>;

/// What is kept does not depend on the order of the calls, so threads cannot change it.
#[derive(Default)]
struct Sample {
    ends: BTreeSet<Arguments>,
    /// Those with the lowest hashes.
    scattered: BTreeSet<(u64, Arguments)>,
}

impl Sample {
    fn add(&mut self, arguments: &[Value]) {
        let hash = FxBuildHasher.hash_one(arguments);
        if self.scattered.len() < SCATTERED_CALLS || self.scattered.last().is_some_and(|last| hash < last.0) {
            self.scattered.insert((hash, arguments.to_vec()));
            if self.scattered.len() > SCATTERED_CALLS {
                self.scattered.pop_last();
            }
        }
        let ends = self.ends.first().zip(self.ends.last());
        if ends.is_none_or(|(low, high)| arguments < low.as_slice() || arguments > high.as_slice()) {
            self.ends.insert(arguments.to_vec());
            self.ends = self.ends.pop_first().into_iter().chain(self.ends.pop_last()).collect();
        }
    }

    fn calls(&self) -> impl Iterator<Item = &Arguments> {
        self.ends.iter().chain(self.scattered.iter().map(|(_, arguments)| arguments))
    }
}

/// By definition and choice of versions, which is empty for a definition that has none.
type Samples = BTreeMap<(DefId, Vec<usize>), Sample>;

#[derive(Clone, Default)]
pub struct CallLog(Arc<Mutex<Samples>>);

impl CallLog {
    pub fn calls(&self, definition: &Definition, versions: &[usize]) -> Vec<Arguments> {
        let samples = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        samples.get(&key(definition, || versions.to_vec())).into_iter().flat_map(Sample::calls).cloned().collect()
    }
}

fn key(definition: &Definition, versions: impl FnOnce() -> Vec<usize>) -> (DefId, Vec<usize>) {
    (definition.id, if definition.versioned { versions() } else { Vec::new() })
}

/// One evaluator's calls. They join the log at its end, so that a call takes no lock.
pub(crate) struct CallRecorder {
    samples: Samples,
    log: CallLog,
}

#[cfg(feature = "native")]
impl Drop for CallRecorder {
    fn drop(&mut self) {
        let mut logged = self.log.0.lock().unwrap_or_else(PoisonError::into_inner);
        for (key, sample) in std::mem::take(&mut self.samples) {
            let all = logged.entry(key).or_default();
            sample.calls().for_each(|arguments| all.add(arguments));
        }
    }
}

impl Evaluator<'_> {
    pub fn log_calls(&mut self, log: &CallLog) {
        self.store.recorder = Some(Box::new(CallRecorder { samples: Samples::new(), log: log.clone() }));
    }

    /// The call's arguments are on the stack from `frame` on.
    #[inline]
    pub(super) fn note_call(&mut self, definition: &Definition, frame: usize) {
        let is_logged = cfg!(feature = "native") && self.store.recorder.is_some();
        if is_logged && definition.parameters.iter().any(|parameter| parameter.domain.is_none()) {
            self.record_call(definition, frame);
        }
    }

    /// A random argument stands for its lowest and its highest outcome.
    #[cold]
    fn record_call(&mut self, definition: &Definition, frame: usize) {
        let ends = self.stack[frame..].iter().map(|odds| match odds {
            Odds::Constant(value) => Some((value.clone(), value.clone())),
            &Odds::Uniform(low, high) => Some((Value::Int(low), Value::Int(high))),
            Odds::Many(dist) => Some((dist.lowest().clone(), dist.highest().clone())),
            Odds::LongSum(sum) => Some(sum.ends.clone().into()),
            Odds::Deferred(_) | Odds::Real(_) | Odds::Endless(_) => None,
        });
        let ends: Option<(Arguments, Arguments)> = ends.collect();
        let key = key(definition, || self.versions());
        if let (Some((lowest, highest)), Some(recorder)) = (ends, &mut self.store.recorder) {
            let sample = recorder.samples.entry(key).or_default();
            sample.add(&lowest);
            sample.add(&highest);
        }
    }
}
