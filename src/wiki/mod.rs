//! The only reader of a wiki's files: configuration, pages, data tables, assets and templates.

mod asset;
pub(crate) mod columns;
mod config;
mod data;
pub(crate) mod decode;
mod files;
mod front_matter;
mod language;
pub(crate) mod links;
mod load;
pub(crate) mod markdown;
mod menu;
mod page;
mod page_id;
pub(crate) mod path;
mod publication;
pub(crate) mod reach;
mod redirects;
pub(crate) mod routes;
mod svg;
pub(crate) mod text;
pub(crate) mod trial;
mod walk;
mod word_lists;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use asset::Asset;
pub(crate) use config::{Config, Dialect};
pub(crate) use files::Files;
pub(crate) use front_matter::new_alias;
pub(crate) use language::{Language, Languages};
pub(crate) use load::load;
pub(crate) use menu::{MenuFiles, MenuItem};
pub(crate) use page::{PageFile, is_markdown, is_marked};
pub(crate) use publication::{Exposure, PageUses, Publication};
pub(crate) use redirects::{REDIRECTS, Redirect};
pub(crate) use walk::{holds_markdown, is_device_name, is_skipped};

use crate::diagnostic::{FileId, Sources};
use crate::formula::Table;
use crate::words::Words;

/// All that was read from a wiki. Paths have `/` between their folders and are in NFC.
#[derive(Default)]
pub(crate) struct Loaded {
    /// The wiki's folder.
    pub(crate) root: PathBuf,
    pub(crate) config: Config,
    pub(crate) sources: Sources,
    /// In the order of their paths. Drafts are left out.
    pub(crate) files: Vec<Arc<PageFile>>,
    /// The drafts and the pages that lack their mark, by their paths in lower case and without the extension.
    pub(crate) withheld: BTreeSet<String>,
    /// Every other file of `content/`, data tables included, in the order of their paths.
    pub(crate) assets: Vec<Asset>,
    pub(crate) tables: Vec<Arc<Table>>,
    pub(crate) redirects: Arc<[Redirect]>,
    /// The wiki's own theme files, by their path under `templates/`.
    pub(crate) templates: BTreeMap<String, ThemeFile>,
    /// Of each of its languages, in their order.
    words: Vec<Arc<Words>>,
    /// What the next load takes over, where a file has not changed.
    read: FxHashMap<FileId, Arc<load::ReadFile>>,
}

#[derive(Clone)]
pub(crate) struct ThemeFile {
    /// Has the file's text, if it is a template, a style sheet, a script or a word list.
    pub(crate) file: FileId,
    /// UTF-8 with line feeds for those, and otherwise as saved.
    pub(crate) bytes: Vec<u8>,
}
