//! Reads every file of a wiki, in parallel, each as its kind.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::asset::{Asset, Content};
use super::decode::{self, DecodeError};
use super::page::{PageFile, is_home, syntax_of};
use super::path::stem;
use super::walk::{self, Found, LARGEST_ASSET, LARGEST_TEXT};
use super::{Config, Dialect, Loaded, ThemeFile, data, markdown, svg};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::formula::TableData;

const CONFIG: &str = "sourcedive.toml";

/// What cannot be read is left out, with a diagnostic.
pub(crate) fn load(root: &Path, diagnostics: &mut Vec<Diagnostic>) -> Loaded {
    let root = std::fs::canonicalize(root).unwrap_or_else(|_| root.to_owned());
    let config = Config::peek(&root);
    let found = find(&root, &config);
    let is_home = |path: &str| is_home(path, config.dialect);
    let has_home = found.iter().any(|(_, found)| config.within_content(&found.path).is_some_and(is_home));
    let read: Vec<_> = found
        .par_iter()
        .enumerate()
        .map(|(index, (role, found))| {
            let file = FileId(index as u32);
            let diagnostics = Vec::from_iter(found.name_warning(file));
            let mut reader = Reader { file, config: &config, has_home, text: Arc::default(), diagnostics };
            let item = reader.item(*role, found).unwrap_or_else(|diagnostic| {
                reader.diagnostics.push(diagnostic);
                Item::Nothing
            });
            (reader, item)
        })
        .collect();

    let mut wiki = Loaded::default();
    for ((_, found), (mut reader, item)) in found.into_iter().zip(read) {
        if matches!(item, Item::Config(_) | Item::Asset(..)) {
            wiki.texts.push((reader.file, found.path.clone(), reader.text.clone()));
        }
        wiki.sources.add(found.path, reader.text);
        diagnostics.append(&mut reader.diagnostics);
        match item {
            Item::Nothing => {}
            Item::Config(config) => wiki.config = *config,
            Item::Withheld(path) => _ = wiki.withheld.insert(stem(&path).to_lowercase()),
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
    wiki.assets.sort_by(|a, b| a.path.cmp(&b.path));
    let workbooks = data::workbooks(wiki.assets.iter().map(|asset| (asset.file, &*asset.path)), &wiki.tables);
    wiki.tables.extend(workbooks);
    diagnostics.extend(unexplained_mark(&wiki));
    diagnostics.extend(markdown::unknown_components(wiki.files.iter().map(|file| &file.document)));
    wiki
}

/// A vault whose author marks some pages has others that they never meant to publish.
fn unexplained_mark(wiki: &Loaded) -> Option<Diagnostic> {
    let mark = wiki.files.iter().find_map(|file| file.front.mark).filter(|_| wiki.config.pages.is_none())?;
    let help = "in sourcedive.toml, write `pages = \"marked\"` to publish only such pages, or `pages = \"all\"`";
    Some(
        Diagnostic::error(mark, "this page is marked to be published, so those without a mark may be private")
            .help(help),
    )
}

/// Why a file is read.
#[derive(Clone, Copy)]
enum Role {
    Config,
    Content,
    Theme,
    /// In the folder that Docusaurus keeps its images in, beside the folder of pages.
    Static,
}

fn find(root: &Path, config: &Config) -> Vec<(Role, Found)> {
    let (mut content, mut theme) = (walk::find(root, &config.content, config), walk::find(root, "templates", config));
    if config.content.is_empty() {
        content.retain(|found| !walk::is_of_theme(&found.path, config));
        theme.retain(|found| walk::is_of_theme(&found.path, config) || found.location.is_err());
    }
    let is_static = |found: &Found| config.within_content(&found.path).is_some_and(|path| path.starts_with("static/"));
    let has_static = config.dialect == Dialect::Docusaurus && !content.iter().any(is_static);
    let roles = [
        (Role::Config, walk::find(root, CONFIG, config)),
        (Role::Content, content),
        (Role::Theme, theme),
        (Role::Static, if has_static { walk::find(root, "static", config) } else { Vec::new() }),
    ];
    roles.into_iter().flat_map(|(role, found)| found.into_iter().map(move |found| (role, found))).collect()
}

enum Item {
    Nothing,
    Config(Box<Config>),
    Page(Arc<PageFile>),
    /// The path of a page that is left out.
    Withheld(String),
    Asset(Asset, Option<TableData>),
    Theme(String, ThemeFile),
}

struct Reader<'a> {
    file: FileId,
    config: &'a Config,
    /// Whether a `Home.md` is the front page.
    has_home: bool,
    /// What the spans of `diagnostics` point into.
    text: Arc<str>,
    diagnostics: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn item(&mut self, role: Role, found: &Found) -> Result<Item, Diagnostic> {
        let location = found.location.as_ref().map_err(|reason| Diagnostic::error(self.start(), reason))?;
        let no_folder = Diagnostic::error(self.start(), "this must be a folder");
        match role {
            Role::Config if found.path == CONFIG => {
                self.read_prose(location)?;
                Ok(Item::Config(Box::new(Config::parse(self.file, &self.text, &mut self.diagnostics))))
            }
            Role::Config => Err(Diagnostic::error(self.start(), format!("`{CONFIG}` must be a file"))),
            Role::Content => self.content(self.config.within_content(&found.path).ok_or(no_folder)?, location),
            Role::Theme => self.theme_file(found.path.strip_prefix("templates/").ok_or(no_folder)?, location),
            Role::Static if syntax_of(&found.path).is_some() => Ok(Item::Nothing),
            Role::Static => self.asset(&found.path, location),
        }
    }

    fn content(&mut self, path: &str, location: &Path) -> Result<Item, Diagnostic> {
        if syntax_of(path).is_some() { Ok(self.page(path, location)) } else { self.asset(path, location) }
    }

    /// A page that cannot be read still exists, so that links to it are not reported as well.
    fn page(&mut self, path: &str, location: &Path) -> Item {
        let unreadable = self.read_prose(location).err();
        let mut found = Vec::new();
        let page = PageFile::parse(self.file, path, self.text.clone(), self.config, self.has_home, &mut found);
        self.diagnostics.extend(unreadable.map_or(found, |diagnostic| vec![diagnostic]));
        page.map_or_else(|| Item::Withheld(path.to_owned()), |page| Item::Page(Arc::new(page)))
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
            "json" | "yaml" | "yml" => {
                let text = self.read_text(location).map(|()| &*self.text);
                table = Some(data::parse_structured(self.file, path, text));
                Content::OnDisk(location.to_owned())
            }
            extension if svg::cannot_be_cleaned(extension) => {
                let message = format!("a `.{extension}` file could run a script, so it cannot be published");
                Content::Refused(Diagnostic::error(self.start(), message))
            }
            extension if svg::is_xml(extension) => {
                let mut dropped = Vec::new();
                let cleaned = self.read_text(location).and_then(|()| svg::clean(self.file, &self.text, &mut dropped));
                cleaned.map_or_else(Content::Refused, |text| Content::Checked(text, dropped))
            }
            _ => Content::OnDisk(location.to_owned()),
        };
        Ok(Item::Asset(Asset { file: self.file, path: path.to_owned(), content }, table))
    }

    fn theme_file(&mut self, path: &str, location: &Path) -> Result<Item, Diagnostic> {
        let bytes = if walk::is_theme_text(path) {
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
