//! A wiki as it is published, and as it would be with its drafts. A draft is edited like any page, but what it
//! defines must not change the meaning of the others.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Refusal;
use crate::diagnostic::FileId;
use crate::site::{Error, Resolved, Wiki};
use crate::wiki::{Files, PageFile};

pub(crate) struct Views {
    pub(crate) files: Files,
    pub(crate) published: Resolved,
    with_drafts: OnceLock<Option<Resolved>>,
}

impl Views {
    /// Takes from `earlier` the files that have not changed since.
    pub(crate) fn read(files: Files, earlier: Option<&Self>) -> Result<Self, Error> {
        let nothing = Resolved::default();
        let published = Wiki::of(files.clone())?.read(Some(earlier.map_or(&nothing, |earlier| &earlier.published)));
        Ok(Self { files, published, with_drafts: OnceLock::new() })
    }

    /// Settings with an error may have lost `exclude` or `translations`, so an edit would touch the wrong files.
    pub(super) fn check_settings(&self) -> Result<(), Refusal> {
        let errors = self.published.locate(self.published.errors_in_settings());
        let refusal = Refusal::new("nothing was changed, since sourcedive.toml has an error");
        if errors.is_empty() { Ok(()) } else { Err(refusal.showing(errors)) }
    }

    pub(crate) fn with_drafts(&self) -> &Resolved {
        let read = || {
            let has_drafts = !self.published.loaded.withheld.is_empty();
            Some(Wiki::of(has_drafts.then(|| self.files.clone().showing_drafts())?).ok()?.read(None))
        };
        self.with_drafts.get_or_init(read).as_ref().unwrap_or(&self.published)
    }

    /// A Markdown or HTML file, and the view that it is read in.
    pub(crate) fn page_file(&self, id: FileId) -> Option<(&Resolved, &Arc<PageFile>)> {
        fn find(view: &Resolved, id: FileId) -> Option<(&Resolved, &Arc<PageFile>)> {
            Some((view, view.loaded.files.iter().find(|file| file.file == id)?))
        }
        let is_asset = || self.published.loaded.assets.iter().any(|asset| asset.file == id);
        find(&self.published, id).or_else(|| if is_asset() { None } else { find(self.with_drafts(), id) })
    }

    /// Every such file once.
    pub(crate) fn page_files(&self) -> Vec<(&Resolved, Vec<&Arc<PageFile>>)> {
        let published = Vec::from_iter(&self.published.loaded.files);
        let ids = FxHashSet::from_iter(published.iter().map(|file| file.file));
        let drafts = Vec::from_iter(self.with_drafts().loaded.files.iter().filter(|file| !ids.contains(&file.file)));
        let views = [(&self.published, published), (self.with_drafts(), drafts)];
        views.into_iter().filter(|(_, files)| !files.is_empty()).collect()
    }
}
