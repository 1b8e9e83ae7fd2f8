//! A MediaWiki, written as one of our wikis.
//!
//! MediaWiki expands the templates and runs the Lua, so we read the HTML that it renders and no wikitext. Each article
//! is fetched into `.import/` and then read twice, one at a time: first for what other pages need to know of it, and
//! then to be written.

mod addresses;
mod client;
mod data;
mod folder;
mod html;
mod infobox;
mod inline;
mod markdown;
mod mediawiki;
mod parts;
mod passage;
mod read;
mod report;
mod robots;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use sourcedive_engine::hash::id_of;

use self::addresses::{Addresses, FreePaths};
use self::client::{FetchError, WikiClient, absolute};
use self::data::InfoboxTables;
use self::folder::ImportFolder;
use self::html::HtmlNode;
use self::infobox::OldInfobox;
use self::markdown::PageWriter;
use self::mediawiki::{FetchedPage, MediaWiki};
use self::parts::SharedBlocks;
use self::passage::{LinkedThing, PassageKind, single_spaced, visit};
use self::read::Article;
use self::report::{Loss, Losses};
use crate::wiki::path::stem;
use crate::wiki::text::shorten;
use crate::wiki::trial;

/// After so many files in a row have failed, their host is left in peace.
const MOST_FAILED_FILES: usize = 5;

pub(crate) enum Event {
    /// A step begins, with so many things to do.
    Step(&'static str, usize),
    Advanced,
    /// For so many seconds, since the host has asked for it.
    Waiting(u64),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    #[error("the folder is not empty")]
    Occupied,
    #[error("`{0}` has changed since the last run, and another would replace it")]
    Edited(&'static str),
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    NoWiki(String),
    #[error("{0}")]
    Interrupted(String),
    #[error("{0}")]
    Disk(#[from] io::Error),
}

impl From<FetchError> for ImportError {
    fn from(error: FetchError) -> Self {
        match error {
            FetchError::Refused(_) => Self::Refused(error.to_string()),
            FetchError::Busy(_) | FetchError::Passing(_) | FetchError::Lasting(_) => {
                Self::Interrupted(error.to_string())
            }
        }
    }
}

pub(crate) struct Imported {
    pub(crate) summary: String,
    /// Whether another run could add nothing.
    pub(crate) is_complete: bool,
}

/// `old_wiki` is the `index.php` that links lead to, if that is not the one beside `api`. Gives nothing if the folder
/// holds this import already.
pub(crate) fn import(
    api: &str,
    old_wiki: Option<&str>,
    root: &Path,
    tell: &dyn Fn(Event),
) -> Result<Option<Imported>, ImportError> {
    let Some(folder) = ImportFolder::open(root, api)? else { return Ok(None) };
    let client = WikiClient::new(api, tell);
    let wiki = client.check_robots().and_then(|()| MediaWiki::ask(&client, api, old_wiki));
    let wiki = wiki.map_err(|error| match error {
        FetchError::Passing(why) | FetchError::Lasting(why) if !folder.has("pages") => ImportError::NoWiki(why),
        error => error.into(),
    })?;
    folder.claim(api)?;
    let (listed, redirects) = wiki.list(&client)?;
    let (addresses, (tables, shared, losses, has_categories)) = (Addresses::new(redirects), Default::default());
    let mut importer = Importer {
        client,
        folder,
        tell,
        wiki: &wiki,
        listed: &listed,
        addresses,
        tables,
        shared,
        losses,
        has_categories,
    };
    importer.fetch_pages()?;
    let files = importer.survey()?;
    importer.copy_files(&files)?;
    importer.write_tables()?;
    importer.write_pages()?;
    importer.finish(api).map(Some)
}

struct Importer<'a> {
    client: WikiClient<'a>,
    folder: ImportFolder,
    tell: &'a dyn Fn(Event),
    wiki: &'a MediaWiki,
    /// The id of each article, by its title.
    listed: &'a BTreeMap<String, u64>,
    addresses: Addresses,
    tables: InfoboxTables,
    shared: SharedBlocks,
    losses: Losses,
    has_categories: bool,
}

impl Importer<'_> {
    fn fetch_pages(&mut self) -> Result<(), ImportError> {
        let missing: Vec<_> = self.listed.iter().filter(|(_, id)| !self.folder.has(&format!("pages/{id}"))).collect();
        (self.tell)(Event::Step("Fetching pages", missing.len()));
        for (title, &id) in missing {
            match mediawiki::page(&self.client, id) {
                Ok(page) => {
                    self.folder.store(&format!("pages/{id}"), &serde_json::to_vec(&page).map_err(io::Error::from)?)?
                }
                Err(FetchError::Lasting(why)) => self.losses.add(Loss::Page, &format!("{title}: {why}"), ""),
                Err(FetchError::Passing(why)) => {
                    // One page may fail for good, but if the wiki answers nothing, the rest can wait.
                    self.client.ask("query", &[("meta", "siteinfo")])?;
                    self.losses.add(Loss::NotFetched, &format!("{title}: {why}"), "");
                }
                Err(error @ (FetchError::Refused(_) | FetchError::Busy(_))) => return Err(error.into()),
            }
            (self.tell)(Event::Advanced);
        }
        Ok(())
    }

    /// Nothing for a page that was not fetched.
    fn read(&self, title: &str, id: u64) -> io::Result<Option<(FetchedPage, Article, Vec<OldInfobox>)>> {
        (self.tell)(Event::Advanced);
        let Some(bytes) = self.folder.stored(&format!("pages/{id}"))? else { return Ok(None) };
        let mut page: FetchedPage = serde_json::from_slice(&bytes)?;
        page.categories.retain(|name| !self.wiki.tracking_categories.contains(name));
        let mut article = read::read(self.wiki, title, &page);
        let infoboxes = infobox::take(&mut article.body, self.wiki, &page);
        Ok(Some((page, article, infoboxes)))
    }

    /// Settles each page's address, anchors and rows, and gives the files that pages use.
    fn survey(&mut self) -> io::Result<BTreeSet<String>> {
        let (mut files, mut anchors) = (BTreeSet::new(), BTreeSet::new());
        (self.tell)(Event::Step("Reading pages", self.listed.len()));
        for (title, &id) in self.listed {
            let Some((page, article, infoboxes)) = self.read(title, id)? else { continue };
            let fields = infoboxes.iter().flat_map(|infobox| &infobox.fields).map(|field| &field.value);
            for passages in fields.chain(article.notes.values()).chain([&article.body]) {
                visit(passages, &mut |passage| match &passage.kind {
                    PassageKind::Image { file, .. } | PassageKind::Link(LinkedThing::File(file)) => {
                        _ = files.insert(file.clone())
                    }
                    PassageKind::Link(LinkedThing::Page { title: linked, fragment }) if !fragment.is_empty() => {
                        anchors.insert((if linked.is_empty() { title } else { linked }.clone(), fragment.clone()));
                    }
                    _ => {}
                });
            }
            self.has_categories |= !page.categories.is_empty();
            self.shared.count(&article.body, &page.parse_tree);
            data::add_rows(&mut self.tables, title, &infoboxes, self.wiki.has_decimal_comma);
            let shown = single_spaced(&HtmlNode::parse(&page.display_title).text());
            self.addresses.add(title, shorten(if shown.is_empty() { title } else { &shown }), article.anchors);
        }
        anchors.iter().for_each(|(title, fragment)| _ = self.addresses.keep_anchor(title, fragment));
        self.addresses.add_aliases(&mut self.losses);
        Ok(files)
    }

    fn copy_files(&mut self, names: &BTreeSet<String>) -> Result<(), ImportError> {
        (self.tell)(Event::Step("Fetching files", names.len()));
        let uploads = mediawiki::uploads(&self.client, names)?;
        let (mut paths, mut credits, mut failures) = (FreePaths::default(), String::new(), 0);
        for name in names {
            (self.tell)(Event::Advanced);
            let (extension, stored) = (&name[stem(name).len()..], format!("files/{:x}", id_of(&[name])));
            let fetched = match (uploads.get(name), self.folder.stored(&stored)?) {
                (None, _) => Err(FetchError::Lasting("the API does not know it".into())),
                _ if !is_download(extension) => {
                    Err(FetchError::Lasting("it could be read as a page or as data".into()))
                }
                (_, Some(bytes)) => Ok(bytes),
                _ if failures >= MOST_FAILED_FILES => {
                    Err(FetchError::Passing("not tried, as others had failed".into()))
                }
                (Some(upload), None) => {
                    self.client.get(&absolute(&upload.url, &self.wiki.server), trial::LARGEST_FILE, |reply| match reply
                        .is_html
                    {
                        true => Err(FetchError::Passing("the reply is a web page".into())),
                        false => Ok(reply.bytes),
                    })
                }
            };
            match fetched {
                Ok(bytes) if trial::is_publishable(name, &bytes) => {
                    if !self.folder.has(&stored) {
                        self.folder.store(&stored, &bytes)?;
                        failures = 0;
                    }
                    let path = paths.take("files", &stem(name).replace('/', "_"), extension);
                    self.folder.write(&format!("content/{path}"), bytes)?;
                    let link = inline::web_link(&path, &self.wiki.old_address(&format!("File:{name}")));
                    let uploader = uploads[name].uploader.rsplit('>').next().unwrap_or_default();
                    credits += &format!("- {link}, uploaded by {}\n", inline::escaped(uploader));
                    self.addresses.files.insert(name.clone(), path);
                }
                Ok(_) => self.losses.add(Loss::File, &format!("{name}: it cannot be checked for scripts"), ""),
                Err(FetchError::Lasting(why)) => self.losses.add(Loss::File, &format!("{name}: {why}"), ""),
                Err(error @ FetchError::Busy(_)) => return Err(error.into()),
                Err(error @ (FetchError::Passing(_) | FetchError::Refused(_))) => {
                    failures += 1;
                    self.losses.add(Loss::NotFetched, &format!("{name}: {error}"), "");
                }
            }
        }
        let head = "# Credits for files\n\nEach file's page on the old wiki gives its source and its licence.\n\n";
        if !credits.is_empty() {
            self.folder.write("content/file-credits.md", head.to_owned() + &credits)?;
        }
        Ok(())
    }

    fn write_tables(&mut self) -> io::Result<()> {
        for (name, table) in &mut self.tables {
            let (path, (text, is_readable)) = (format!("content/wiki/_data/{name}.csv"), table.csv());
            self.folder.write(&path, text)?;
            if !is_readable {
                self.losses.add(Loss::Table, &path, "");
            }
        }
        Ok(())
    }

    fn write_pages(&mut self) -> io::Result<()> {
        (self.tell)(Event::Step("Writing pages", self.listed.len()));
        for (title, &id) in self.listed {
            let Some((fetched, article, infoboxes)) = self.read(title, id)? else { continue };
            article.losses.iter().for_each(|(loss, what)| self.losses.add(*loss, what, title));
            let page = &self.addresses.pages[title];
            let mut writer = PageWriter {
                wiki: self.wiki,
                addresses: &self.addresses,
                listed: self.listed,
                has_categories: self.has_categories,
                shared: &mut self.shared,
                losses: &mut self.losses,
                title,
                article: &article,
                anchors: page.linked_anchors.clone(),
                notes: Vec::new(),
                is_in_part: false,
                infoboxes: Vec::new(),
            };
            writer.infoboxes = writer.infoboxes(&infoboxes, &self.tables);
            let (directives, mut body) = (writer.infoboxes.len(), writer.body());
            if !is_only_text(&body, directives) {
                self.losses.add(Loss::Markup, title, "");
                let anchors: String = page.linked_anchors.iter().map(|id| format!("<a id=\"{id}\"></a>")).collect();
                let link = format!("\n{anchors}{}\n", inline::web_link(title, &self.wiki.old_address(title)));
                let plain = format!("{link}\n{}\n", markdown::fenced("", &HtmlNode::parse(&fetched.html).text()));
                body = if is_only_text(&plain, 0) { plain } else { link };
            }
            let credit = self.credit(title, &fetched);
            let (categories, aliases) = (list("categories", &fetched.categories), list("aliases", &page.aliases));
            let front = format!("---\ntitle: {}\n{categories}{aliases}{credit}---\n", quoted(&page.title));
            self.folder.write(&format!("content/{}", page.path), front + &body)?;
            for (path, text) in self.shared.new.drain(..) {
                self.folder.write(&format!("content/{path}"), text)?;
            }
            if self.addresses.follow(&self.wiki.main_page, "").0 == title {
                let (name, path) = (quoted(&self.site_title()), &page.path);
                let include = markdown::fenced("include", &format!("page: {}", path.replace('%', "%25")));
                self.folder.write("content/index.md", format!("---\ntitle: {name}\n{credit}---\n\n{include}\n"))?;
            }
        }
        Ok(())
    }

    /// As front matter.
    fn credit(&self, title: &str, page: &FetchedPage) -> String {
        let history = format!("{}&action=history", self.wiki.old_address(title));
        let (name, wiki) = (self.site_title(), self.wiki);
        let texts =
            [("wiki", &name), ("history", &history), ("licence", &wiki.licence), ("licence_url", &wiki.licence_url)];
        let lines =
            texts.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!("  {key}: {}\n", quoted(text)));
        let others = if page.has_other_authors { "  and_others: true\n" } else { "" };
        format!("credit:\n{}{}{others}", lines.collect::<String>(), list("  authors", &page.authors))
    }

    fn site_title(&self) -> String {
        Some(shorten(self.wiki.name.trim())).filter(|name| !name.is_empty()).unwrap_or("Wiki".into())
    }

    fn finish(mut self, api: &str) -> Result<Imported, ImportError> {
        let mut settings = format!("title = {}\n", toml::Value::from(self.site_title()));
        let mut tag = self.wiki.language.split('-');
        let is_part = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if tag.next().is_some_and(|first| is_part(first) && (2..=3).contains(&first.len())) && tag.all(is_part) {
            settings += &format!("language = \"{}\"\n", self.wiki.language);
        }
        self.folder.write("sourcedive.toml", settings)?;
        self.folder.write(".gitignore", "/site/\n/.import/\n")?;
        self.folder.write("templates/footer.html", include_str!("footer.html"))?;
        if self.addresses.pages.is_empty() {
            self.folder.write("content/index.md", "")?;
        }
        if self.wiki.licence.is_empty() && self.wiki.licence_url.is_empty() {
            self.losses.add(Loss::Licence, "The wiki's API names none", "");
        }
        let rows: usize = self.tables.values().map(|table| table.rows()).sum();
        let counts = [
            (self.addresses.pages.len(), "page"),
            (rows, "infobox row"),
            (self.shared.parts(), "shared part"),
            (self.addresses.files.len(), "file"),
        ];
        let [pages, rows, parts, files] =
            counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        let (summary, is_complete) =
            (format!("Imported {pages}, {rows}, {parts} and {files}"), !self.losses.has(Loss::NotFetched));
        self.folder.write(report::NAME, self.losses.markdown(api, &summary))?;
        self.folder.finish(is_complete)?;
        Ok(Imported { summary, is_complete })
    }
}

/// Whether a build reads Markdown without an error, and finds no section and no directive in it but ours.
fn is_only_text(markdown: &str, infoboxes: usize) -> bool {
    let outline = trial::page(markdown).map(|document| document.outline);
    outline
        .is_some_and(|it| it.directives.len() == infoboxes && it.sections.len() <= infoboxes && it.includes.is_empty())
}

/// Whether a build would only copy a file with this extension, which has its dot.
fn is_download(extension: &str) -> bool {
    let kind = mime_guess::from_ext(extension.trim_start_matches('.')).first();
    kind.is_some_and(|kind| ["image", "audio", "video", "font"].contains(&kind.type_().as_str()))
        || [".pdf", ".zip", ".gz", ".7z", ".txt"].contains(&&*extension.to_lowercase())
}

/// For YAML, which reads JSON's strings but takes a few more characters for ends of lines or refuses them.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(['\u{2028}', '\u{2029}', '\u{fffe}', '\u{ffff}'], " ")).to_string()
}

fn list(key: &str, texts: &[String]) -> String {
    let texts: Vec<_> = texts.iter().map(|text| quoted(text)).collect();
    if texts.is_empty() { String::new() } else { format!("{key}: [{}]\n", texts.join(", ")) }
}
