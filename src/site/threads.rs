//! Threads whose stacks fit the deepest formula that the limits allow.

use std::{panic, thread};

use crate::formula::STACK_BYTES;

/// Runs `work` on one such thread, which starts much sooner than a pool.
pub(crate) fn with_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.expect("the system can start a thread").join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Runs `work` so that its parallel iterators use such threads. The global pool belongs to the
/// program that uses this library.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.expect("the system can start threads").install(work)
}
