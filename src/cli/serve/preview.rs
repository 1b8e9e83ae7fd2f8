//! The last good site, and the state of the latest build.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

pub(super) type Files = HashMap<String, Vec<u8>>;

#[derive(Clone, Default)]
pub(super) struct Snapshot {
    pub(super) files: Arc<Files>,
    /// A page reloads when this differs from the one that it was served with.
    pub(super) version: u128,
    /// Why the latest build failed.
    pub(super) error: Option<Arc<str>>,
}

pub(super) struct Preview {
    /// With the number of builds so far.
    state: Mutex<(u64, Snapshot)>,
    changed: Condvar,
}

impl Preview {
    pub(super) fn new() -> Self {
        // Starting from the clock makes the pages of an earlier server reload.
        let version = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        Self { state: Mutex::new((0, Snapshot { version, ..Snapshot::default() })), changed: Condvar::new() }
    }

    pub(super) fn succeed(&self, files: Files) {
        let last = self.current();
        let version = last.version + u128::from(*last.files != files);
        self.set(Snapshot { files: Arc::new(files), version, error: None });
    }

    pub(super) fn fail(&self, error: String) {
        self.set(Snapshot { error: Some(error.into()), ..self.current() });
    }

    fn set(&self, snapshot: Snapshot) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        *state = (state.0 + 1, snapshot);
        self.changed.notify_all();
    }

    pub(super) fn current(&self) -> Snapshot {
        self.after(0).1
    }

    /// Waits for a later build than `seen`.
    pub(super) fn after(&self, seen: u64) -> (u64, Snapshot) {
        let state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let is_old = |state: &mut (u64, Snapshot)| seen > 0 && state.0 == seen;
        self.changed.wait_while(state, is_old).unwrap_or_else(PoisonError::into_inner).clone()
    }
}
