//! The results of expensive calls and parts, shared between the pages of a build. A failure is a result too.
//!
//! Sharing must not decide a page's verdict, or that would depend on the order of the pages. So what is
//! shared is *measured*: computed once more, alone, with nothing cached.
//!
//! - A page is charged what the measuring took, which is at least what it would have paid itself. If it then
//!   runs into a limit, it is computed again without such results.
//! - What passes a limit alone passes it on any page, since a page's caches save no more than it paid to fill
//!   them. Every page gives the measured error for it, also the one that came upon it first.

use std::cell::Cell;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::walk::remainders::Suspects;
use super::{Evaluated, Evaluator, MeteredDist, Odds, Stop};
use crate::diagnostic::{Diagnostic, Span};
use crate::distribution::budget::MAX_STEPS;
use crate::distribution::{Budget, Dist};
use crate::formula::resolve::{DefId, Program, VersionChoice};
use crate::formula::value::Value;

/// What takes fewer steps is quicker to compute again than to share.
const WORTH_SHARING: u64 = 50_000;
const MOST_BYTES: u64 = 64 << 20;
const BYTES_PER_ENTRY: u64 = 500;
/// Deep in a recursion, a call might pass the limit on depth that it meets alone.
const MOST_CALLS_AROUND: usize = 16;
/// A look in a page's own cache has a small cost too, so both kinds of result keep a wide margin.
const MARGIN: u64 = MAX_STEPS / 5 * 3;
const MEASURING_STEPS: u64 = MAX_STEPS / 4 * 5;

/// What is computed, by its id or its fingerprint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Call(DefId),
    Part(u64),
    Expression { fingerprint: u64, is_listed: bool },
}

#[derive(PartialEq, Eq, Hash)]
struct SharedKey {
    subject: Subject,
    /// Empty for a definition that is the same in every version.
    versions: VersionChoice,
    inputs: Box<[Value]>,
}

/// Empty while only one page has asked. The next one measures, and finds `None` for what cannot be shared.
type Entry = Arc<OnceLock<Option<Measured>>>;

struct Measured {
    result: Result<Dist<Value>, Diagnostic>,
    /// Where the subject was written.
    span: Span,
    steps: u64,
    is_approximate: bool,
    has_skipped_outcomes: bool,
    suspects: Suspects,
}

impl Measured {
    /// Whether an error lies in the subject's own text, and not in a definition that it calls.
    fn holds(&self, error: &Diagnostic) -> bool {
        error.span.file == self.span.file && self.span.start <= error.span.start && error.span.end <= self.span.end
    }
}

#[derive(Default)]
struct Entries {
    by_question: FxHashMap<SharedKey, Entry>,
    bytes: u64,
}

impl Entries {
    fn take_room(&mut self, bytes: u64) -> bool {
        let fits = self.bytes + bytes <= MOST_BYTES;
        self.bytes += if fits { bytes } else { 0 };
        fits
    }
}

pub struct SharedCache<'p> {
    program: &'p Program,
    entries: Mutex<Entries>,
    /// By the hash of a subject, whether it may have an entry. That spares the others the lock.
    is_expensive: [AtomicBool; 1024],
}

/// Makes the evaluators of one page.
#[derive(Clone)]
pub struct Evaluators<'p> {
    cache: &'p SharedCache<'p>,
    /// If not, it takes only what passes a limit.
    takes_results: bool,
    has_taken: Rc<Cell<bool>>,
}

impl<'p> Evaluators<'p> {
    /// Each has a budget of its own.
    pub fn make(&self) -> Evaluator<'p> {
        Evaluator { sharing: Some(self.clone()), ..Evaluator::new(self.cache.program) }
    }
}

impl<'p> SharedCache<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, entries: Mutex::default(), is_expensive: [const { AtomicBool::new(false) }; _] }
    }

    /// Computes a page, perhaps twice. Its result is the same whatever other pages have been computed.
    pub fn run<T>(&'p self, page: impl Fn(&Evaluators<'p>) -> (T, Vec<Diagnostic>)) -> (T, Vec<Diagnostic>) {
        let evaluators = Evaluators { cache: self, takes_results: true, has_taken: Rc::default() };
        let result = page(&evaluators);
        if evaluators.has_taken.get() && result.1.iter().any(|error| error.cause.is_limit()) {
            return page(&Evaluators { takes_results: false, ..evaluators });
        }
        result
    }

    fn entries(&self) -> std::sync::MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn is_expensive(&self, subject: Subject) -> &AtomicBool {
        &self.is_expensive[FxBuildHasher.hash_one(subject) as usize % self.is_expensive.len()]
    }

    /// Where there is no room, no other page will find the entry.
    fn enter(&self, question: SharedKey) -> Entry {
        self.is_expensive(question.subject).store(true, Ordering::Relaxed);
        let mut entries = self.entries();
        match entries.by_question.get(&question).cloned() {
            Some(known) => known,
            None if entries.take_room(BYTES_PER_ENTRY) => entries.by_question.entry(question).or_default().clone(),
            None => Entry::default(),
        }
    }
}

/// Whether an error points at the cell that an input was read from.
fn is_blamed(input: &Odds, error: &Diagnostic) -> bool {
    let cell = if let Some(Value::Label(label)) = input.constant() { label.cell } else { None };
    error.related.as_ref().is_some_and(|(blamed, _)| cell == Some(*blamed))
}

impl<'p> Evaluator<'p> {
    /// The steps that it has spent, without those that it was charged for the results of other pages.
    pub fn work(&self) -> u64 {
        self.allowance.saturating_sub(self.store.budget.left() + self.margin + self.taken)
    }

    /// Whether so many steps are left. For up to half of the work limit, that does not depend on other pages.
    pub fn has_left(&self, steps: u64) -> bool {
        self.store.budget.left() + self.margin >= steps
    }

    /// What `compute` gives, or has given on another page. Its inputs are the top of the stack, from `frame` on.
    #[inline]
    pub(super) fn shared(
        &mut self,
        (subject, frame): (Subject, usize),
        span: Span,
        compute: impl Fn(&mut Self) -> Evaluated,
    ) -> Evaluated {
        // A browser has no other pages, and need not download this code.
        let Some(cache) = self.sharing.as_ref().filter(|_| cfg!(feature = "native")).map(|sharing| sharing.cache)
        else {
            return compute(self);
        };
        let (before, is_exact, top) = (self.store.budget.left(), !self.is_approximate(), self.stack.len());
        if cache.is_expensive(subject).load(Ordering::Relaxed)
            && is_exact
            && let Some(entry) =
                self.question(subject, frame).and_then(|own| cache.entries().by_question.get(&own).cloned())
            && let Some(result) = self.take(&entry, span, &compute)
        {
            return result;
        }
        let result = compute(self);
        if is_exact && (result.is_err() || before.saturating_sub(self.store.budget.left()) > WORTH_SHARING) {
            self.stack.truncate(top);
            return self.offer((subject, frame), span, before, result, &compute);
        }
        result
    }

    fn question(&self, subject: Subject, frame: usize) -> Option<SharedKey> {
        let called = if let Subject::Call(id) = subject { Some(self.program.definition(id)) } else { None };
        let is_deep = self.calls.len() > MOST_CALLS_AROUND || called.is_some_and(|own| self.is_under_way(own));
        if is_deep || self.world.character().is_some() || !self.store.accuracy.is_fresh() {
            return None;
        }
        let inputs = self.stack[frame..].iter().map(|odds| odds.constant().cloned()).collect::<Option<_>>()?;
        let is_versioned = called.is_none_or(|called| called.versioned);
        let versions = if is_versioned { self.world.versions().clone() } else { VersionChoice::new() };
        Some(SharedKey { subject, versions, inputs })
    }

    /// For what this page has just computed, from a budget of `before`.
    #[cold]
    fn offer(
        &mut self,
        (subject, frame): (Subject, usize),
        span: Span,
        before: u64,
        result: Evaluated,
        compute: &dyn Fn(&mut Self) -> Evaluated,
    ) -> Evaluated {
        let is_expensive = before.saturating_sub(self.store.budget.left()) > WORTH_SHARING;
        let passes_limit = matches!(&result, Err(Stop::Failed(error)) if error.cause.is_too_costly());
        // A page that has spent much is not the subject's fault, and measuring for each would take long.
        let is_wanted = match &result {
            _ if passes_limit => before >= MAX_STEPS / 2,
            // Another page's input may read the same, and come from another cell.
            Err(Stop::Failed(error)) if self.stack[frame..].iter().any(|input| is_blamed(input, error)) => false,
            Ok(Odds::Constant(_) | Odds::Many(_)) | Err(Stop::Failed(_)) => is_expensive,
            Ok(_) | Err(_) => false,
        };
        let question = is_wanted.then(|| self.question(subject, frame)).flatten();
        let Some((question, sharing)) = question.zip(self.sharing.as_ref()) else { return result };
        let entry = sharing.cache.enter(question);
        let measured = passes_limit.then(|| entry.get_or_init(|| self.measure(span, compute)).as_ref()).flatten();
        measured.and_then(|measured| self.take_excess(measured, span, before)).unwrap_or(result)
    }

    #[inline(never)]
    fn take(&mut self, entry: &Entry, span: Span, compute: &dyn Fn(&mut Self) -> Evaluated) -> Option<Evaluated> {
        let takes_results = self.sharing.as_ref()?.takes_results;
        let measured = if takes_results { entry.get_or_init(|| self.measure(span, compute)) } else { entry.get()? };
        let before = self.store.budget.left();
        if let Some(measured) = measured.as_ref().filter(|_| self.has_left(MAX_STEPS / 2))
            && let Some(excess) = self.take_excess(measured, span, before)
        {
            return Some(excess);
        }
        let result = measured.as_ref().filter(|_| takes_results).and_then(|measured| self.take_result(measured, span));
        // Measuring is not counted, so a page does not go on with it in vain.
        let sharing = self.sharing.as_mut()?;
        sharing.takes_results = result.is_some();
        sharing.has_taken.set(sharing.has_taken.get() || result.is_some());
        result
    }

    /// The error of what passes a limit even alone. The page had a budget of `before` when it came upon that.
    fn take_excess(&mut self, measured: &Measured, span: Span, before: u64) -> Option<Evaluated> {
        let error = measured.result.as_ref().err().filter(|error| error.cause.is_too_costly())?;
        self.store.budget = Budget::new(before.saturating_sub(measured.steps));
        // What lies around the subject fails for the same reason.
        (self.sharing, self.has_skipped_outcomes) = (None, false);
        Some(Err(error.clone().at(if measured.holds(error) { span } else { error.span }).into()))
    }

    fn take_result(&mut self, measured: &Measured, span: Span) -> Option<Evaluated> {
        // The same text elsewhere has its error at another place, and an equal label may be another cell.
        let is_local = |error: &Diagnostic| measured.span != span && measured.holds(error);
        if measured
            .result
            .as_ref()
            .is_err_and(|error| error.cause.is_limit() || error.related.is_some() || is_local(error))
        {
            return None;
        }
        self.store.budget.spend(measured.steps + MARGIN - self.margin).ok()?;
        (self.margin, self.taken) = (MARGIN, self.taken + measured.steps);
        self.has_skipped_outcomes |= measured.has_skipped_outcomes;
        self.remainders.suspects.add(measured.suspects);
        if measured.is_approximate {
            self.store.approximate();
        }
        Some(match &measured.result {
            Ok(dist) => self.store.hold(dist.clone()).map_err(|error| error.at(span).into()),
            Err(error) => Err(error.clone().into()),
        })
    }

    fn measure(&self, span: Span, compute: &dyn Fn(&mut Self) -> Evaluated) -> Option<Measured> {
        let mut alone = self.fresh(Budget::new(MEASURING_STEPS));
        // The subject reads nothing that is random here.
        alone.stack =
            self.stack.iter().map(|odds| odds.constant().cloned().map_or(Odds::ZERO, Odds::Constant)).collect();
        alone.base = self.base;
        let result = match compute(&mut alone) {
            Ok(Odds::Constant(value)) => Ok(Dist::certain(value)),
            Ok(Odds::Many(dist)) => Ok(Dist::clone(&dist)),
            Err(Stop::Failed(error)) => Err(error),
            Ok(_) | Err(_) => return None,
        };
        let cache = self.sharing.as_ref()?.cache;
        let has_room = || result.as_ref().map_or(true, |dist| cache.entries().take_room(MeteredDist::bytes_of(dist)));
        (alone.store.accuracy.is_fresh() && has_room()).then(|| Measured {
            result,
            span,
            steps: alone.work(),
            is_approximate: alone.is_approximate(),
            has_skipped_outcomes: alone.has_skipped_outcomes,
            suspects: alone.remainders.suspects,
        })
    }
}
