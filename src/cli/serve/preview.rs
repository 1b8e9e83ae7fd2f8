//! What the server's threads share: the last good site, and the build that is under way.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A build that is this quick is waited for, since its pages would otherwise load twice.
const MOMENT: Duration = Duration::from_millis(200);

pub(super) type SiteFiles = HashMap<String, Arc<[u8]>>;
/// A path of the site, and what is there.
pub(super) type Served = (String, Arc<[u8]>);

/// Asks for the first of some paths that can be rendered ahead of the build.
pub(super) struct DraftRequest {
    pub(super) paths: Vec<String>,
    pub(super) reply: Sender<Served>,
}

/// What open pages are told.
#[derive(Clone, Default, PartialEq, serde::Serialize)]
pub(super) struct BuildStatus {
    /// Counts the builds that have begun.
    pub(super) build: u64,
    pub(super) building: bool,
    /// Why the latest build failed, with its warnings.
    pub(super) error: Option<String>,
    pub(super) warnings: Option<String>,
}

#[derive(Default)]
struct PreviewState {
    status: BuildStatus,
    /// Of the last build without errors.
    files: Arc<SiteFiles>,
    /// How long that build took.
    took: Duration,
    /// Open while `files` are behind the wiki.
    drafts: Option<Sender<DraftRequest>>,
    /// Changes with the images and other files that a page may show.
    assets: u64,
}

#[derive(Default)]
pub(super) struct Preview {
    state: Mutex<PreviewState>,
    changed: Condvar,
}

impl Preview {
    /// Gives the new build's number, and its requests. Those of the build before come to an end.
    pub(super) fn begin(&self) -> (u64, Receiver<DraftRequest>) {
        let ((sender, requests), mut state) = (channel(), self.lock());
        state.status.build += 1;
        (state.status.building, state.drafts) = (true, Some(sender));
        self.changed.notify_all();
        (state.status.build, requests)
    }

    pub(super) fn is_outdated(&self, build: u64) -> bool {
        self.lock().status.build != build
    }

    pub(super) fn has_finished_after(&self, build: u64) -> bool {
        let status = &self.lock().status;
        status.build > build && !status.building
    }

    pub(super) fn set_assets(&self, assets: u64) {
        self.lock().assets = assets;
    }

    /// Does nothing, and gives `false`, if a later build has begun.
    pub(super) fn finish(&self, status: BuildStatus, site: Option<(SiteFiles, Duration)>) -> bool {
        let mut state = self.lock();
        if state.status.build != status.build {
            return false;
        }
        state.status = status;
        if let Some((files, took)) = site {
            (state.files, state.took, state.drafts) = (Arc::new(files), took, None);
        }
        self.changed.notify_all();
        true
    }

    pub(super) fn last_good(&self) -> Arc<SiteFiles> {
        self.lock().files.clone()
    }

    pub(super) fn assets(&self) -> u64 {
        self.lock().assets
    }

    pub(super) fn wait_for(&self, is_wanted: impl Fn(&BuildStatus) -> bool) -> BuildStatus {
        self.wait(is_wanted).status.clone()
    }

    /// The first of `paths` that the wiki has now. A page with errors is as it was in the last good build.
    pub(super) fn get(&self, paths: &[String]) -> Option<Served> {
        loop {
            let is_nearly_done = |state: &mut PreviewState| state.status.building && state.took < MOMENT;
            let waited = self.changed.wait_timeout_while(self.lock(), MOMENT, is_nearly_done);
            let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let (build, (reply, answer)) = (state.status.build, channel());
            let request = DraftRequest { paths: paths.to_vec(), reply };
            // Without a reply the channel closes, also where no build takes the request.
            state.drafts.as_ref().map(|drafts| drafts.send(request));
            drop(state);
            if let Ok(served) = answer.recv() {
                return Some(served);
            }
            let state = self.wait(|status| !status.building || status.build != build);
            if state.status.build == build {
                return paths.iter().find_map(|path| Some((path.clone(), state.files.get(path)?.clone())));
            }
        }
    }

    fn wait(&self, is_wanted: impl Fn(&BuildStatus) -> bool) -> MutexGuard<'_, PreviewState> {
        self.changed.wait_while(self.lock(), |state| !is_wanted(&state.status)).unwrap_or_else(PoisonError::into_inner)
    }

    fn lock(&self) -> MutexGuard<'_, PreviewState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
