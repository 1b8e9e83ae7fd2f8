//! A wiki as the editor has it at one moment.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use lsp_types::Uri;
use rustc_hash::FxHashMap;

use super::Client;
use super::diagnostics::ShownDiagnostics;
use crate::diagnostic::FileId;
use crate::edit::Views;
use crate::site::{CheckedFile, Followers, Memo, Resolved, Site, in_pool};
use crate::wiki::Loaded;

#[derive(Clone)]
pub(super) struct OpenFile {
    pub(super) uri: Uri,
    pub(super) version: i32,
    pub(super) text: Arc<str>,
}

/// What outlasts an edit.
pub(super) struct WikiState {
    pub(super) client: Client,
    pub(super) memo: Memo,
    /// By each file's path from the wiki's root.
    pub(super) shown: Mutex<BTreeMap<String, ShownDiagnostics>>,
    /// A page cannot be stopped halfway. With one file and one whole check at a time, those that wait become outdated
    /// and never start.
    pub(super) file_turn: Mutex<()>,
    pub(super) wiki_turn: Mutex<()>,
    /// The number of the latest snapshot.
    latest: AtomicU64,
}

pub(super) struct Snapshot {
    pub(super) views: Views,
    /// By their paths from the wiki's root.
    pub(super) open: BTreeMap<String, OpenFile>,
    pub(super) state: Arc<WikiState>,
    pub(super) number: u64,
    checked: Mutex<FxHashMap<FileId, Arc<CheckedFile>>>,
}

impl WikiState {
    pub(super) fn new(client: Client) -> Self {
        let (shown, file_turn, wiki_turn, latest) = Default::default();
        Self { client, memo: Memo::lasting(), shown, file_turn, wiki_turn, latest }
    }

    /// Gives the number of the next.
    pub(super) fn outdate_snapshots(&self) -> u64 {
        self.latest.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Snapshot {
    /// Outdates the earlier ones.
    pub(super) fn new(views: Views, open: BTreeMap<String, OpenFile>, state: Arc<WikiState>) -> Self {
        let number = state.outdate_snapshots();
        Self { views, open, state, number, checked: Mutex::default() }
    }

    /// The same unsaved text over another reading of the disk.
    pub(super) fn with_views(&self, views: Views) -> Self {
        let (open, state) = (self.open.clone(), self.state.clone());
        Self { views, open, state, number: self.number, checked: Mutex::default() }
    }

    pub(super) fn wiki(&self) -> &Loaded {
        &self.views.published.loaded
    }

    /// The view that a file is read in, and its text.
    pub(super) fn read(&self, file: FileId) -> (&Resolved, &str) {
        let view = self.views.page_file(file).map_or(&self.views.published, |(view, _)| view);
        (view, view.loaded.sources.text(file))
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.state.latest.load(Ordering::Relaxed) != self.number
    }

    pub(super) fn with_site<T>(&self, view: &Resolved, work: impl FnOnce(&Site) -> T) -> T {
        let followers = Followers { is_outdated: Some(&|| self.is_outdated()), ..Followers::default() };
        view.with_site(&self.state.memo, followers, work)
    }

    /// Computes a file's page in the background, once. Nothing comes if the snapshot is outdated by its turn.
    pub(super) fn check_file(self: &Arc<Self>, file: FileId) -> mpsc::Receiver<Arc<CheckedFile>> {
        let ((sender, receiver), snapshot) = (mpsc::channel(), self.clone());
        if let Some(checked) = self.checked(file) {
            sender.send(checked).ok();
            return receiver;
        }
        thread::spawn(move || {
            let _turn = lock(&snapshot.state.file_turn);
            let compute = || (!snapshot.is_outdated()).then(|| in_pool(|| snapshot.compute(file)));
            snapshot.checked(file).or_else(compute).map(|checked| sender.send(checked))
        });
        receiver
    }

    fn checked(&self, file: FileId) -> Option<Arc<CheckedFile>> {
        lock(&self.checked).get(&file).cloned()
    }

    fn compute(&self, file: FileId) -> Arc<CheckedFile> {
        let checked = self.views.page_file(file).map(|(view, file)| self.with_site(view, |site| site.check_file(file)));
        lock(&self.checked).entry(file).or_insert(Arc::new(checked.unwrap_or_default())).clone()
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
