//! The results of expensive calls, shared between the pages of a build.
//!
//! Sharing must not decide whether a page meets its budget, or that would depend on the order of the
//! pages. So a shared result is charged what it cost with nothing cached, which is at least what the
//! page would have paid itself. A page that then runs into a limit is computed again without sharing.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::approx::Accuracy;
use super::{Evaluator, MeteredDist, Odds};
use crate::diagnostic::Diagnostic;
use crate::distribution::budget::MAX_STEPS;
use crate::distribution::{Budget, Dist};
use crate::formula::resolve::{DefId, Definition, Program, VersionChoice};
use crate::formula::value::Value;

/// A call that takes fewer steps is quicker to make again than to share.
const WORTH_SHARING: u64 = 50_000;
const MOST_BYTES: u64 = 64 << 20;
const BYTES_PER_CALL: u64 = 200;
/// Deep in a recursion, a call might pass the limit on depth that it meets alone.
const MOST_CALLS_AROUND: usize = 16;

#[derive(PartialEq, Eq, Hash)]
struct Call {
    definition: DefId,
    /// Empty for a definition that is the same in every version.
    versions: VersionChoice,
    arguments: Box<[Value]>,
}

#[derive(Clone)]
enum Status {
    /// One page has made the call. The next one measures it.
    Seen,
    Known(Arc<Measured>),
    NotShared,
}

struct Measured {
    outcomes: Outcomes,
    is_approximate: bool,
    steps: u64,
    suspects: u64,
}

enum Outcomes {
    Constant(Value),
    Many(Dist<Value>),
}

pub struct SharedCache<'p> {
    program: &'p Program,
    calls: RwLock<FxHashMap<Call, Status>>,
    /// By definition, whether any call of it is in `calls`, which spares the others a lock.
    is_expensive: Vec<AtomicBool>,
    bytes: AtomicU64,
}

/// Makes the evaluators of one page.
#[derive(Clone)]
pub struct Evaluators<'p> {
    cache: &'p SharedCache<'p>,
    is_sharing: bool,
    has_shared: Rc<Cell<bool>>,
}

impl<'p> Evaluators<'p> {
    /// Each has a budget of its own.
    pub fn make(&self) -> Evaluator<'p> {
        Evaluator { sharing: self.is_sharing.then(|| self.clone()), ..Evaluator::new(self.cache.program) }
    }
}

impl<'p> SharedCache<'p> {
    pub fn new(program: &'p Program) -> Self {
        let is_expensive = program.definitions().iter().map(|_| AtomicBool::new(false)).collect();
        Self { program, calls: RwLock::default(), is_expensive, bytes: AtomicU64::new(0) }
    }

    /// Computes a page, perhaps twice. Its result is what it would be without sharing.
    pub fn run<T>(&'p self, page: impl Fn(&Evaluators<'p>) -> (T, Vec<Diagnostic>)) -> (T, Vec<Diagnostic>) {
        let evaluators = Evaluators { cache: self, is_sharing: true, has_shared: Rc::default() };
        let result = page(&evaluators);
        if evaluators.has_shared.get() && result.1.iter().any(|error| error.cause.is_limit()) {
            return page(&Evaluators { is_sharing: false, ..evaluators });
        }
        result
    }

    fn status(&self, call: &Call) -> Option<Status> {
        self.calls.read().unwrap_or_else(PoisonError::into_inner).get(call).cloned()
    }

    fn has_room(&self, bytes: u64) -> bool {
        self.bytes
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |used| {
                Some(used + bytes).filter(|&used| used <= MOST_BYTES)
            })
            .is_ok()
    }
}

impl<'p> Evaluator<'p> {
    /// The browser never shares, and so its module need not carry the code.
    #[inline(always)]
    fn sharing(&self) -> Option<&Evaluators<'p>> {
        if cfg!(feature = "native") { self.sharing.as_ref() } else { None }
    }

    /// The call whose arguments start at `frame`, if it may be shared.
    fn shareable_call(&self, definition: &Definition, frame: usize) -> Option<Call> {
        if self.calls.len() > MOST_CALLS_AROUND || self.calls.contains(&definition.id) {
            return None;
        }
        let arguments = self.stack[frame..].iter().map(|odds| odds.constant().cloned()).collect::<Option<_>>()?;
        let versions = if definition.versioned { self.versions.choice().clone() } else { VersionChoice::new() };
        Some(Call { definition: definition.id, versions, arguments })
    }

    /// Notes a call that this page has just made, at a cost of `steps`.
    #[inline]
    pub(super) fn offer_to_share(&self, definition: &Definition, frame: usize, steps: u64) {
        if let Some(Evaluators { cache, .. }) = self.sharing().filter(|_| steps > WORTH_SHARING)
            && let Some(call) = self.shareable_call(definition, frame)
            && cache.has_room(BYTES_PER_CALL)
        {
            cache.calls.write().unwrap_or_else(PoisonError::into_inner).entry(call).or_insert(Status::Seen);
            cache.is_expensive[definition.id.0 as usize].store(true, Ordering::Relaxed);
        }
    }

    /// The result of a call that another page has made.
    #[inline]
    pub(super) fn take_shared(&mut self, definition: &Definition, frame: usize) -> Option<Odds> {
        let is_expensive = self.sharing()?.cache.is_expensive[definition.id.0 as usize].load(Ordering::Relaxed);
        let is_as_measured = || !self.is_approximate() && self.store.accuracy == Accuracy::default();
        if is_expensive && is_as_measured() { self.take_expensive(definition, frame) } else { None }
    }

    #[inline(never)]
    fn take_expensive(&mut self, definition: &Definition, frame: usize) -> Option<Odds> {
        let (Evaluators { cache, has_shared, .. }, call) =
            (self.sharing.clone()?, self.shareable_call(definition, frame)?);
        let measured = match cache.status(&call)? {
            Status::NotShared => return None,
            Status::Known(measured) => measured,
            Status::Seen => {
                let measured = self.measure(definition, &call.arguments).filter(|measured| match &measured.outcomes {
                    Outcomes::Constant(_) => true,
                    Outcomes::Many(dist) => cache.has_room(MeteredDist::bytes_of(dist)),
                });
                let status = measured.clone().map_or(Status::NotShared, Status::Known);
                cache.calls.write().unwrap_or_else(PoisonError::into_inner).insert(call, status);
                measured?
            }
        };
        // A cache hit has a small cost of its own, so the first shared result also pays a wide margin.
        let margin = if self.has_paid_margin { 0 } else { MAX_STEPS / 2 };
        self.store.budget.spend(measured.steps + margin).ok()?;
        self.has_paid_margin = true;
        has_shared.set(true);
        self.remainders.suspects += measured.suspects;
        if measured.is_approximate {
            self.store.approximate();
        }
        match &measured.outcomes {
            Outcomes::Constant(value) => Some(Odds::Constant(value.clone())),
            Outcomes::Many(dist) => self.store.hold(dist.clone()).ok(),
        }
    }

    fn measure(&self, definition: &Definition, arguments: &[Value]) -> Option<Arc<Measured>> {
        let mut alone = self.fresh(Budget::new(MAX_STEPS / 2));
        alone.calls.push(definition.id);
        let odds =
            alone.run_node(&definition.body.root, definition.body.slots, definition.body.height, arguments).ok()?;
        if alone.store.accuracy != Accuracy::default() {
            return None;
        }
        let outcomes = if let Odds::Many(dist) = &odds {
            Outcomes::Many(Dist::clone(dist))
        } else {
            Outcomes::Constant(odds.constant()?.clone())
        };
        Some(Arc::new(Measured {
            outcomes,
            is_approximate: alone.is_approximate(),
            steps: MAX_STEPS / 2 - alone.store.budget.left(),
            suspects: alone.remainders.suspects,
        }))
    }
}
