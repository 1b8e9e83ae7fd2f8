//! Reads every file of a wiki, in parallel, each as its kind.

use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sourcedive_engine::hash::fingerprint;

use super::asset::{Asset, Content};
use super::decode::{self, DecodeError};
use super::files::{Files, Location, Stamp};
use super::page::{PageFile, PageReading, is_home, output_of, syntax_of};
use super::path::{file_name, stem};
use super::walk::{self, Found, LARGEST_ASSET, LARGEST_TEXT};
use super::{Config, Loaded, REDIRECTS, Redirect, ThemeFile, data, markdown, svg, word_lists};
use crate::diagnostic::{Diagnostic, FileId, Span};
use crate::formula::{Table, TableData};

const CONFIG: &str = "sourcedive.toml";

/// What cannot be read is left out, with a diagnostic. With `earlier`, only the files that differ from it are read.
pub(crate) fn load(files: &Files, earlier: Option<&Loaded>, diagnostics: &mut Vec<Diagnostic>) -> Loaded {
    let (mut wiki, mut settings) = (Loaded { root: files.root().to_owned(), ..Loaded::default() }, Arc::default());
    for found in files.find(CONFIG, &Config::default()) {
        let file = wiki.sources.add(&found.path, "");
        let read = FileReader::new(file, &wiki.config, PageReading::default(), None).read(
            Role::Config,
            &found,
            Stamp::default(),
        );
        wiki.add(file, Arc::new(read), diagnostics);
        settings = wiki.read[&file].text.clone();
    }
    let config = &wiki.config.clone();
    let found = find(files, config);
    let is_home = |path: &str| is_home(&config.languages.split(path).1, config.dialect);
    let has_home = found.iter().any(|(_, found)| config.within_content(&found.path).is_some_and(is_home));
    let ids: Vec<FileId> = found.iter().map(|(_, found)| wiki.sources.add(&found.path, "")).collect();
    let reading = PageReading { has_home, shows_drafts: files.shows_drafts };
    let (settings, now) = (fingerprint((settings, reading)), SystemTime::now());
    let read = |nth: usize, original: Option<&ReadFile>| {
        let ((role, found), file) = (&found[nth], ids[nth]);
        let stamp = earlier.and(found.location.as_ref().ok()).map(|location| location.stamp(now)).unwrap_or_default();
        let inherited = original.map_or(0, |original| fingerprint(&original.text));
        let stamp = Stamp { hash: stamp.hash ^ settings ^ inherited, ..stamp };
        let known = earlier.and_then(|earlier| {
            let known =
                earlier.read.get(&file).filter(|known| known.stamp.is_settled && known.stamp.hash == stamp.hash);
            known.filter(|_| earlier.sources.path(file) == found.path).cloned()
        });
        let reader = || FileReader::new(file, config, reading, original.map(|original| &original.item));
        known.unwrap_or_else(|| Arc::new(reader().read(*role, found, stamp)))
    };
    let output = |(_, found): &(Role, Found)| {
        let path = config.within_content(&found.path).filter(|_| config.languages.len() > 1)?;
        let (language, path) = config.languages.split(path);
        syntax_of(&path).map(|_| (language.is_original(), output_of(&path, has_home, config.dialect).to_lowercase()))
    };
    let all = read_originals_first(&Vec::from_iter(found.iter().map(output)), read);
    ids.into_iter().zip(all).for_each(|(file, read)| wiki.add(file, read, diagnostics));

    let workbooks = data::workbooks(wiki.assets.iter().map(|asset| (asset.file, &*asset.path)), &wiki.tables);
    wiki.tables.extend(workbooks.into_iter().map(|workbook| table(workbook, config, diagnostics)));
    wiki.assets.sort_by(|a, b| a.path.cmp(&b.path));
    wiki.words = word_lists::read(&wiki, diagnostics);
    diagnostics.extend(unexplained_mark(&wiki));
    diagnostics.extend(wiki.logo().and_then(Result::err));
    diagnostics.extend(markdown::unknown_components(wiki.files.iter().map(|file| &file.document)));
    wiki
}

/// A translation inherits from its original, which is the page with the same output. `pages` has for each file that
/// is a page whether it is an original, and that output.
fn read_originals_first(
    pages: &[Option<(bool, String)>],
    read: impl Fn(usize, Option<&ReadFile>) -> Arc<ReadFile> + Sync,
) -> Vec<Arc<ReadFile>> {
    let is_translation = |nth: usize| matches!(pages[nth], Some((false, _)));
    let first: Vec<_> =
        (0..pages.len()).into_par_iter().map(|nth| (!is_translation(nth)).then(|| read(nth, None))).collect();
    let originals: FxHashMap<&String, &ReadFile> =
        pages.iter().zip(&first).filter_map(|(page, read)| Some((&page.as_ref()?.1, read.as_deref()?))).collect();
    let original = |nth: usize| originals.get(&pages[nth].as_ref()?.1).copied();
    (0..pages.len()).into_par_iter().map(|nth| first[nth].clone().unwrap_or_else(|| read(nth, original(nth)))).collect()
}

impl Loaded {
    fn add(&mut self, file: FileId, read: Arc<ReadFile>, diagnostics: &mut Vec<Diagnostic>) {
        self.sources.set_text(file, read.text.clone());
        diagnostics.extend_from_slice(&read.diagnostics);
        match &read.item {
            Item::Nothing => {}
            Item::Config(config) => self.config = Config::clone(config),
            Item::Withheld(path) => {
                let (language, shared) = self.config.languages.split(path);
                self.withheld.extend([path, &language.output(&shared)].map(|path| stem(path).to_lowercase()));
            }
            Item::Page(page) => self.files.push(page.clone()),
            Item::Asset(asset, table) => {
                self.assets.push(asset.clone());
                self.tables.extend(table.clone());
            }
            Item::Redirects(redirects) => self.redirects = redirects.clone(),
            Item::Theme(path, file) => _ = self.templates.insert(path.clone(), file.clone()),
        }
        self.read.insert(file, read);
    }

    /// The Markdown or HTML file that a directive, link or definition stands in.
    pub(crate) fn file(&self, id: FileId) -> &Arc<PageFile> {
        match &self.read[&id].item {
            Item::Page(file) => file,
            _ => unreachable!("only a page's file has directives and links"),
        }
    }

    /// The place in `assets` of the logo, if the configuration names one.
    pub(crate) fn logo(&self) -> Option<Result<usize, Diagnostic>> {
        let (path, span) = self.config.logo.as_ref()?;
        Some(self.assets.binary_search_by(|asset| asset.path.cmp(path)).map_err(|_| {
            let message = format!("the logo `{}` does not exist, or is excluded", self.config.content_path(path));
            let name = file_name(path);
            let namesake = self.assets.iter().find(|asset| file_name(&asset.path).eq_ignore_ascii_case(name));
            Diagnostic::error(*span, message).maybe_help(namesake.map(|it| format!("did you mean `{}`?", it.path)))
        }))
    }

    /// Changes with any file that a page could show as it is, such as an image.
    pub(crate) fn stamp_of_assets(&self) -> u64 {
        let shown = self.read.values().filter(|read| matches!(read.item, Item::Asset(_, None)));
        shown.fold(0, |all, read| all ^ read.stamp.hash)
    }
}

fn table(mut data: TableData, config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Arc<Table> {
    diagnostics.extend(data.in_versions(&config.game_versions()).err());
    Arc::new(Table::new(data))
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
    /// In a folder that the dialect's tool keeps its images in, beside the folder of pages.
    Static,
}

fn find(files: &Files, config: &Config) -> Vec<(Role, Found)> {
    let (mut content, mut theme) = (files.find(&config.content, config), files.find("templates", config));
    if config.content.is_empty() {
        content.retain(|found| !walk::is_of_theme(&found.path, config));
        theme.retain(|found| walk::is_of_theme(&found.path, config) || found.location.is_err());
    }
    // Such a folder's files keep their paths, so one of the same name among the pages takes its place.
    let is_among_pages = |folder: &str| {
        let start = config.content_path(&format!("{folder}/"));
        content.iter().any(|found| found.path.starts_with(&start))
    };
    let is_beside = |folder: &String| config.within_content(folder).is_none() && files.root().join(folder).exists();
    let beside = config.image_folders().into_iter().filter(|folder| is_beside(folder) && !is_among_pages(folder));
    let beside = beside.flat_map(|folder| files.find(&folder, config)).collect();
    let roles = [(Role::Content, content), (Role::Theme, theme), (Role::Static, beside)];
    roles.into_iter().flat_map(|(role, found)| found.into_iter().map(move |found| (role, found))).collect()
}

enum Item {
    Nothing,
    Config(Box<Config>),
    Page(Arc<PageFile>),
    /// The path of a page that is left out.
    Withheld(String),
    Asset(Asset, Option<Arc<Table>>),
    Redirects(Arc<[Redirect]>),
    Theme(String, ThemeFile),
}

pub(super) struct ReadFile {
    stamp: Stamp,
    text: Arc<str>,
    item: Item,
    diagnostics: Vec<Diagnostic>,
}

struct FileReader<'a> {
    file: FileId,
    config: &'a Config,
    reading: PageReading,
    /// What the file translates.
    original: Option<&'a Item>,
    /// What the spans of `diagnostics` point into.
    text: Arc<str>,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> FileReader<'a> {
    fn new(file: FileId, config: &'a Config, reading: PageReading, original: Option<&'a Item>) -> Self {
        Self { file, config, reading, original, text: Arc::default(), diagnostics: Vec::new() }
    }

    fn read(mut self, role: Role, found: &Found, stamp: Stamp) -> ReadFile {
        self.diagnostics.extend(found.name_warning(self.file));
        let item = self.item(role, found).map_err(|error| self.diagnostics.push(error)).unwrap_or(Item::Nothing);
        ReadFile { stamp, text: self.text, item, diagnostics: self.diagnostics }
    }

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

    fn content(&mut self, path: &str, location: &Location) -> Result<Item, Diagnostic> {
        if path == REDIRECTS {
            self.read_prose(location)?;
            return Ok(Item::Redirects(Redirect::parse_all(self.file, &self.text, &mut self.diagnostics).into()));
        }
        if syntax_of(path).is_some() { Ok(self.page(path, location)) } else { self.asset(path, location) }
    }

    /// A page that cannot be read still exists, so that links to it are not reported as well.
    fn page(&mut self, path: &str, location: &Location) -> Item {
        let original = match self.original {
            Some(Item::Withheld(_)) => return Item::Withheld(path.to_owned()),
            Some(Item::Page(original)) => Some(&**original),
            None if self.translates_excluded(path) => return Item::Withheld(path.to_owned()),
            _ => None,
        };
        let unreadable = self.read_prose(location).err();
        let mut found = Vec::new();
        let page =
            PageFile::parse(self.file, path, self.text.clone(), self.config, (self.reading, original), &mut found);
        self.diagnostics.extend(unreadable.map_or(found, |diagnostic| vec![diagnostic]));
        page.map_or_else(|| Item::Withheld(path.to_owned()), |page| Item::Page(Arc::new(page)))
    }

    fn translates_excluded(&self, path: &str) -> bool {
        let Config { languages, language: tag, exclude, .. } = self.config;
        let (language, shared) = languages.split(path);
        let spellings = || [shared.to_string(), format!("{tag}/{shared}"), format!("{}.{tag}.md", stem(&shared))];
        !language.is_original() && spellings().iter().any(|original| exclude.matches(original, false))
    }

    fn asset(&mut self, path: &str, location: &Location) -> Result<Item, Diagnostic> {
        let (language, shared) = self.config.languages.split(path);
        // The folder of the original's language is no game.
        let (mut table, table_path) = (None, if language.is_original() { &shared } else { path });
        let content = match walk::extension(path).as_str() {
            "csv" | "tsv" => {
                let bytes = location.read(LARGEST_TEXT, self.start())?;
                if let Err(diagnostic) = self.keep(decode::spreadsheet(&bytes).map(decode::composed)) {
                    self.diagnostics.push(diagnostic);
                }
                table = data::parse(self.file, table_path, &self.text, &mut self.diagnostics);
                Content::Unread(location.clone())
            }
            "json" | "yaml" | "yml" => {
                let text = self.read_text(location).map(|()| &*self.text);
                table = Some(data::parse_structured(self.file, table_path, text));
                Content::Unread(location.clone())
            }
            extension if svg::cannot_be_cleaned(extension) => {
                let message = format!("a `.{extension}` file could run a script, so it cannot be published");
                Content::Refused(Diagnostic::error(self.start(), message))
            }
            extension if svg::is_xml(extension) => {
                let mut dropped = Vec::new();
                let cleaned = self.read_text(location).and_then(|()| svg::clean(self.file, &self.text, &mut dropped));
                cleaned.map_or_else(Content::Refused, |text| Content::Checked(text.into(), dropped))
            }
            _ => Content::Unread(location.clone()),
        };
        let table = table.map(|data| self::table(data, self.config, &mut self.diagnostics));
        Ok(Item::Asset(Asset { file: self.file, path: path.to_owned(), content }, table))
    }

    fn theme_file(&mut self, path: &str, location: &Location) -> Result<Item, Diagnostic> {
        let bytes = if walk::is_theme_text(path) {
            self.read_text(location)?;
            self.text.as_bytes().to_vec()
        } else {
            location.read(LARGEST_ASSET, self.start())?
        };
        Ok(Item::Theme(path.to_owned(), ThemeFile { file: self.file, bytes }))
    }

    fn read_text(&mut self, location: &Location) -> Result<(), Diagnostic> {
        self.keep(decode::unicode(&location.read(LARGEST_TEXT, self.start())?))
    }

    fn read_prose(&mut self, location: &Location) -> Result<(), Diagnostic> {
        self.keep(decode::unicode(&location.read(LARGEST_TEXT, self.start())?).map(decode::composed))
    }

    fn keep(&mut self, decoded: Result<String, DecodeError>) -> Result<(), Diagnostic> {
        self.text = decoded.as_ref().unwrap_or_else(|error| &error.guess).as_str().into();
        decoded.map(drop).map_err(|error| error.diagnostic(self.file))
    }

    fn start(&self) -> Span {
        Span::new(self.file, 0..0)
    }
}
