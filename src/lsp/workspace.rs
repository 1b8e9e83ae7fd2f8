//! The files that are open, and the wikis that they belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::Uri;

use super::positions::path_of;
use super::snapshot::{OpenFile, Snapshot, WikiState};
use super::{Client, diagnostics};
use crate::diagnostic::FileId;
use crate::edit::Views;
use crate::site::in_pool;
use crate::wiki::decode::composed;
use crate::wiki::{Files, is_skipped};

pub(super) struct Workspace {
    client: Client,
    /// By their folders.
    wikis: BTreeMap<PathBuf, OpenWiki>,
}

struct OpenWiki {
    /// By their paths from the wiki's root.
    open: BTreeMap<String, OpenFile>,
    state: Arc<WikiState>,
    latest: Option<Arc<Snapshot>>,
    has_changed: bool,
}

impl Workspace {
    pub(super) fn new(client: Client) -> Self {
        Self { client, wikis: BTreeMap::new() }
    }

    pub(super) fn set_text(&mut self, uri: Uri, version: i32, text: String) -> Option<()> {
        let (root, path) = locate(&uri)?;
        let state = || Arc::new(WikiState::new(self.client.clone()));
        let new = || OpenWiki { open: BTreeMap::new(), state: state(), latest: None, has_changed: true };
        let file = OpenFile { uri: uri.clone(), version, text: text.into() };
        self.wikis.entry(root).or_insert_with(new).open.insert(path, file);
        self.touch(&uri)
    }

    pub(super) fn close(&mut self, uri: &Uri) -> Option<()> {
        self.wikis.values_mut().for_each(|wiki| wiki.open.retain(|_, file| file.uri != *uri));
        self.touch(uri)
    }

    /// Notes that a file has changed, unless no build reads it.
    pub(super) fn touch(&mut self, uri: &Uri) -> Option<()> {
        let (root, path) = locate(uri)?;
        let (wiki, top) = (self.wikis.get_mut(&root)?, path.split('/').next()?);
        let is_read = wiki.latest.as_ref().is_none_or(|latest| latest.wiki().config.reads(top));
        wiki.has_changed |= is_read && !path.split('/').any(is_skipped);
        Some(())
    }

    /// Starts to check each wiki that has changed.
    pub(super) fn refresh(&mut self) {
        for (root, wiki) in self.wikis.iter_mut().filter(|(_, wiki)| wiki.has_changed) {
            let (mut files, earlier) = (Files::on_disk(root), wiki.latest.take());
            wiki.open.iter().for_each(|(path, file)| files.set_unsaved(path, &file.text));
            wiki.has_changed = false;
            match in_pool(|| Views::read(files, earlier.as_ref().map(|earlier| &earlier.views))) {
                Ok(views) => {
                    let is_edited = |(path, file): &(&String, &OpenFile)| {
                        earlier.as_ref().and_then(|it| it.open.get(*path)).is_none_or(|it| it.version != file.version)
                    };
                    let edited = wiki.open.iter().filter(is_edited).map(|(path, _)| path.clone()).collect();
                    let snapshot = Arc::new(Snapshot::new(views, wiki.open.clone(), wiki.state.clone()));
                    diagnostics::start(snapshot.clone(), edited);
                    wiki.latest = Some(snapshot);
                }
                Err(error) => wiki.state.show_failure(root, error.to_string()),
            }
        }
    }

    /// Nothing for a file that is no part of a wiki.
    pub(super) fn snapshot(&mut self, uri: &Uri) -> Option<(Arc<Snapshot>, FileId)> {
        self.refresh();
        let (root, path) = locate(uri)?;
        let snapshot = self.wikis.get(&root)?.latest.clone()?;
        snapshot.wiki().sources.find(&path).map(|file| (snapshot, file))
    }
}

/// A file's wiki, and its path there. That is the nearest folder with settings, or else the one that holds `content/`.
fn locate(uri: &Uri) -> Option<(PathBuf, String)> {
    let file = path_of(uri)?;
    let folders = || file.ancestors().skip(1);
    let is_wiki = |folder: &&Path| folder.join("sourcedive.toml").is_file();
    let root = folders().find(is_wiki).or_else(|| folders().find(|folder| folder.ends_with("content"))?.parent())?;
    let names = Vec::from_iter(file.strip_prefix(root).ok()?.iter().map(|name| name.to_string_lossy()));
    Some((root.to_owned(), composed(names.join("/"))))
}
