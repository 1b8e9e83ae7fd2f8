//! Reads every file of a wiki, in parallel, each as its kind.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::asset::{Asset, Content};
use super::decode::{self, DecodeError};
use super::page::{PageFile, syntax_of};
use super::walk::{self, Found, LARGEST_ASSET, LARGEST_TEXT};
use super::{Config, Loaded, ThemeFile, data, svg};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::formula::Table;

const CONFIG: &str = "sourcedive.toml";

/// What cannot be read is left out, with a diagnostic.
pub(crate) fn load(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Loaded {
    let root = std::fs::canonicalize(root).unwrap_or_else(|_| root.to_owned());
    let found: Vec<Found> = [CONFIG, "content", "templates"].iter().flat_map(|name| walk::find(&root, name)).collect();
    let read: Vec<_> = found
        .par_iter()
        .enumerate()
        .map(|(index, found)| {
            let mut reader = Reader { file: FileId(index as u32), text: Arc::default(), diagnostics: Vec::new() };
            let item = reader.item(found).unwrap_or_else(|diagnostic| {
                reader.diagnostics.push(diagnostic);
                Item::Nothing
            });
            (reader, item)
        })
        .collect();

    let mut wiki = Loaded::default();
    for (found, (mut reader, item)) in found.into_iter().zip(read) {
        wiki.sources.add(found.path, reader.text);
        diagnostics.append(&mut reader.diagnostics);
        match item {
            Item::Nothing => {}
            Item::Config(config) => wiki.config = *config,
            Item::Page(page) => wiki.files.push(page),
            Item::Asset(asset, table) => {
                wiki.assets.push(asset);
                wiki.tables.extend(table);
            }
            Item::Theme(path, file) => {
                wiki.templates.insert(path, file);
            }
        }
    }
    wiki.pages = wiki.files.clone();
    wiki.folders = folders(&wiki.files);
    wiki
}

fn folders(pages: &[Arc<PageFile>]) -> Vec<String> {
    let above = pages.iter().flat_map(|page| page.path.match_indices('/').map(|(at, _)| &page.path[..at]));
    above.chain([""]).collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

enum Item {
    Nothing,
    Config(Box<Config>),
    Page(Arc<PageFile>),
    Asset(Asset, Option<Table>),
    Theme(String, ThemeFile),
}

struct Reader {
    file: FileId,
    /// What the spans of `diagnostics` point into.
    text: Arc<str>,
    diagnostics: Vec<Diagnostic>,
}

impl Reader {
    fn item(&mut self, found: &Found) -> Result<Item, Diagnostic> {
        let location = found.location.as_ref().map_err(|reason| Diagnostic::error(self.start(), reason))?;
        match found.path.split_once('/') {
            None if found.path == CONFIG => {
                self.read_prose(location)?;
                Ok(Item::Config(Box::new(Config::parse(self.file, &self.text, &mut self.diagnostics))))
            }
            None => Err(Diagnostic::error(self.start(), "this must be a folder")),
            Some(("templates", path)) => self.theme_file(path, location),
            Some(("content", path)) if syntax_of(path).is_some() => Ok(self.page(path, location)),
            Some(("content", path)) => self.asset(path, location),
            Some(_) => Err(Diagnostic::error(self.start(), format!("`{CONFIG}` must be a file"))),
        }
    }

    /// A page that cannot be read still exists, so that links to it are not reported as well.
    fn page(&mut self, path: &str, location: &Path) -> Item {
        let page = match self.read_prose(location) {
            Ok(()) => PageFile::parse(self.file, path, self.text.clone(), &mut self.diagnostics),
            Err(diagnostic) => {
                self.diagnostics.push(diagnostic);
                PageFile::parse(self.file, path, self.text.clone(), &mut Vec::new())
            }
        };
        page.map_or(Item::Nothing, |page| Item::Page(Arc::new(page)))
    }

    fn asset(&mut self, path: &str, location: &Path) -> Result<Item, Diagnostic> {
        let mut table = None;
        let content = match walk::extension(path).as_str() {
            "csv" | "tsv" => {
                let bytes = walk::read(location, LARGEST_TEXT, self.start())?;
                if let Err(diagnostic) = self.keep(decode::spreadsheet(&bytes).map(decode::composed)) {
                    self.diagnostics.push(diagnostic);
                }
                table = data::parse(self.file, path, &self.text, &mut self.diagnostics);
                Content::OnDisk(location.to_owned())
            }
            extension if svg::cannot_be_cleaned(extension) => {
                let message = format!("a `.{extension}` file could run a script, so it is not published");
                return Err(Diagnostic::warning(self.start(), message));
            }
            extension if svg::is_xml(extension) => {
                self.read_text(location)?;
                Content::Checked(svg::clean(self.file, &self.text, &mut self.diagnostics)?.into_bytes())
            }
            _ => {
                walk::open(location, LARGEST_ASSET, self.start())?;
                Content::OnDisk(location.to_owned())
            }
        };
        Ok(Item::Asset(Asset { file: self.file, path: path.to_owned(), content }, table))
    }

    fn theme_file(&mut self, path: &str, location: &Path) -> Result<Item, Diagnostic> {
        let bytes = if matches!(walk::extension(path).as_str(), "html" | "xml" | "css" | "js") {
            self.read_text(location)?;
            self.text.as_bytes().to_vec()
        } else {
            walk::read(location, LARGEST_ASSET, self.start())?
        };
        Ok(Item::Theme(path.to_owned(), ThemeFile { file: self.file, bytes }))
    }

    fn read_text(&mut self, location: &Path) -> Result<(), Diagnostic> {
        self.keep(decode::unicode(&walk::read(location, LARGEST_TEXT, self.start())?))
    }

    fn read_prose(&mut self, location: &Path) -> Result<(), Diagnostic> {
        self.keep(decode::unicode(&walk::read(location, LARGEST_TEXT, self.start())?).map(decode::composed))
    }

    fn keep(&mut self, decoded: Result<String, DecodeError>) -> Result<(), Diagnostic> {
        self.text = decoded.as_ref().unwrap_or_else(|error| &error.guess).as_str().into();
        decoded.map(drop).map_err(|error| error.diagnostic(self.file))
    }

    fn start(&self) -> Span {
        Span::new(self.file, 0..0)
    }
}
