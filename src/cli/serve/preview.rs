//! The last good site, and the state of the latest build.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use axum::body::Bytes;
use tokio::sync::watch;

pub(super) type Files = HashMap<String, Bytes>;

#[derive(Clone, Default)]
pub(super) struct Snapshot {
    pub(super) files: Arc<Files>,
    /// A page reloads when this differs from the one that it was served with.
    pub(super) version: u128,
    /// Why the latest build failed.
    pub(super) error: Option<Arc<str>>,
}

pub(super) struct Preview(watch::Sender<Snapshot>);

impl Preview {
    pub(super) fn new() -> Self {
        // Starting from the clock makes the pages of an earlier server reload.
        let version = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        Self(watch::Sender::new(Snapshot { version, ..Snapshot::default() }))
    }

    pub(super) fn succeed(&self, files: Files) {
        let last = self.current();
        let version = last.version + u128::from(*last.files != files);
        self.0.send_replace(Snapshot { files: Arc::new(files), version, error: None });
    }

    pub(super) fn fail(&self, error: String) {
        self.0.send_modify(|snapshot| snapshot.error = Some(error.into()));
    }

    pub(super) fn current(&self) -> Snapshot {
        self.0.borrow().clone()
    }

    /// The current snapshot counts as the first change.
    pub(super) fn subscribe(&self) -> watch::Receiver<Snapshot> {
        let mut receiver = self.0.subscribe();
        receiver.mark_changed();
        receiver
    }
}
