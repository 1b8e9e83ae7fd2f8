//! A MediaWiki, written as one of our wikis.
//!
//! MediaWiki expands the templates and runs the Lua, so we read the HTML that it renders and no wikitext. Each article
//! is fetched into `.import/` and then read twice, one at a time: first for what other pages need to know of it, and
//! then to be written.

mod addresses;
mod client;
mod colours;
mod data;
mod folder;
mod html;
mod icons;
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

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use sourcedive_engine::hash::id_of;

use self::addresses::{Addresses, FreePaths};
pub(crate) use self::client::FetchError;
use self::client::{Fetched, WikiClient, absolute};
use self::colours::SeenColours;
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
    NoWiki(String),
    #[error("{0}")]
    Fetch(#[from] FetchError),
    #[error("{0}")]
    Disk(#[from] io::Error),
}

pub(crate) struct Imported {
    /// Each with what it counts.
    pub(crate) counts: [(usize, &'static str); 4],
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
    let mut wiki = wiki.map_err(|error| match error {
        FetchError::Passing(why) | FetchError::Lasting(why) if !folder.has("pages") => ImportError::NoWiki(why),
        error => error.into(),
    })?;
    folder.claim(api)?;
    wiki.list(&client)?;
    let (addresses, tables, shared, colours, losses) = Default::default();
    let mut importer = Importer { client, folder, wiki: &wiki, addresses, tables, shared, colours, losses };
    importer.fetch_pages()?;
    importer.compare_colours()?;
    let files = importer.survey()?;
    importer.copy_files(&files)?;
    importer.write_tables()?;
    importer.write_pages()?;
    importer.finish(api).map(Some)
}

struct Importer<'a> {
    client: WikiClient<'a>,
    folder: ImportFolder,
    wiki: &'a MediaWiki,
    addresses: Addresses,
    tables: InfoboxTables,
    shared: SharedBlocks,
    colours: SeenColours,
    losses: Losses,
}

impl Importer<'_> {
    fn fetch_pages(&mut self) -> Result<(), ImportError> {
        let missing = Vec::from_iter(self.wiki.articles.iter().filter(|(_, id)| !self.folder.has(&stored_page(id))));
        (self.client.tell)(Event::Step("Fetching pages", missing.len()));
        for (title, id) in missing {
            match mediawiki::page(&self.client, self.wiki, *id) {
                Ok(page) => {
                    self.folder.store(&stored_page(id), &serde_json::to_vec(&page).map_err(io::Error::from)?)?
                }
                Err(FetchError::Lasting(why)) => self.losses.add(Loss::PAGE, &format!("{title}: {why}"), ""),
                Err(FetchError::Passing(why)) => {
                    // One page may fail for good, but if the wiki answers nothing, the rest can wait.
                    self.client.ask("query", &[("meta", "siteinfo")])?;
                    self.losses.add(Loss::NOT_FETCHED, &format!("{title}: {why}"), "");
                }
                Err(error @ (FetchError::Refused(_) | FetchError::Busy(_) | FetchError::Insecure(..))) => Err(error)?,
            }
            (self.client.tell)(Event::Advanced);
        }
        Ok(())
    }

    /// Nothing for a page that was not fetched.
    fn fetched(&self, id: &u64) -> io::Result<Option<FetchedPage>> {
        (self.client.tell)(Event::Advanced);
        Ok(self.folder.stored(&stored_page(id))?.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
    }

    fn compare_colours(&mut self) -> io::Result<()> {
        (self.client.tell)(Event::Step("Comparing colours", self.wiki.articles.len()));
        for id in self.wiki.articles.values() {
            self.fetched(id)?.inspect(|page| self.colours.note(&HtmlNode::parse(&page.html)));
        }
        Ok(())
    }

    fn read(&self, title: &str, id: &u64) -> io::Result<Option<(FetchedPage, Article, Vec<OldInfobox>)>> {
        let Some(page) = self.fetched(id)? else { return Ok(None) };
        let mut article = read::read(self.wiki, title, &page, &self.colours);
        let infoboxes = infobox::take(&mut article.body, self.wiki, &page);
        Ok(Some((page, article, infoboxes)))
    }

    /// Settles each page's address, anchors and rows, and gives the files that pages use.
    fn survey(&mut self) -> io::Result<BTreeSet<String>> {
        let (mut files, mut anchors) = (BTreeSet::new(), BTreeSet::new());
        (self.client.tell)(Event::Step("Reading pages", self.wiki.articles.len()));
        for (title, id) in &self.wiki.articles {
            let Some((page, article, infoboxes)) = self.read(title, id)? else { continue };
            let fields = infoboxes.iter().flat_map(|infobox| &infobox.fields).map(|field| &field.value);
            for passages in fields.chain(article.notes.values()).chain([&article.body]) {
                visit(passages, &mut |passage| match &passage.kind {
                    PassageKind::Image { file, .. } | PassageKind::Link(LinkedThing::File(file)) => {
                        _ = files.insert(file.clone())
                    }
                    PassageKind::MissingIcon(name) => _ = self.addresses.icons.insert(name.clone(), String::new()),
                    PassageKind::Link(LinkedThing::Page { title: linked, fragment }) if !fragment.is_empty() => {
                        anchors.insert((if linked.is_empty() { title } else { linked }.clone(), fragment.clone()));
                    }
                    _ => {}
                });
            }
            self.addresses.has_categories |= !page.categories.is_empty();
            self.shared.count(&article.body, &page.parse_tree);
            data::add_rows(&mut self.tables, title, &infoboxes, self.wiki.has_decimal_comma);
            let shown = single_spaced(&HtmlNode::parse(&page.display_title).text());
            self.addresses.add(title, shorten(if shown.is_empty() { title } else { &shown }), article.anchors);
        }
        anchors.iter().for_each(|(title, fragment)| _ = self.addresses.keep_anchor(self.wiki.follow(title, fragment)));
        self.addresses.add_aliases(self.wiki, &mut self.losses);
        Ok(files)
    }

    fn copy_files(&mut self, names: &BTreeSet<String>) -> Result<(), ImportError> {
        (self.client.tell)(Event::Step("Fetching files", names.len()));
        let uploads = mediawiki::uploads(&self.client, names)?;
        let (mut paths, mut credits, mut failures) = (FreePaths::default(), String::new(), 0);
        for name in names {
            (self.client.tell)(Event::Advanced);
            let stored = format!("files/{:x}", id_of(&[name]));
            let fetched = match (uploads.get(name), self.folder.stored(&stored)?) {
                (None, _) => Err(FetchError::Lasting("the API does not know it".into())),
                (Some(_), Some(bytes)) => Ok(bytes),
                _ if failures >= MOST_FAILED_FILES => Err(FetchError::Passing("others had failed before it".into())),
                (Some((address, _)), None) => self.download(name, address).inspect(|_| failures = 0),
            };
            match fetched {
                Ok(bytes) => {
                    let path = paths.take("files", &stem(name).replace('/', "_"), &name[stem(name).len()..]);
                    self.folder.store(&stored, &bytes)?;
                    self.folder.write(&format!("content/{path}"), bytes)?;
                    let link = inline::web_link(&path, &self.wiki.old_address(&format!("File:{name}")));
                    credits += &format!("- {link}, uploaded by {}\n", inline::escaped(&uploads[name].1));
                    self.addresses.files.insert(name.clone(), path);
                }
                Err(FetchError::Lasting(why)) => self.losses.add(Loss::FILE, &format!("{name}: {why}"), ""),
                Err(error @ FetchError::Busy(_)) => Err(error)?,
                Err(error @ (FetchError::Passing(_) | FetchError::Refused(_) | FetchError::Insecure(..))) => {
                    failures += 1;
                    self.losses.add(Loss::NOT_FETCHED, &format!("{name}: {error}"), "");
                }
            }
        }
        for (name, path) in &mut self.addresses.icons {
            *path = paths.take("files", name, ".svg");
            self.folder.write(&format!("content/{path}"), icons::stand_in(name))?;
        }
        let head = "# Credits for files\n\nEach file's page on the old wiki gives its source and its licence.\n\n";
        if !credits.is_empty() {
            self.folder.write("content/file-credits.md", head.to_owned() + &credits)?;
        }
        Ok(())
    }

    /// Only a file that a build would do nothing with but copy it.
    fn download(&self, name: &str, address: &str) -> Fetched<Vec<u8>> {
        let kind = mime_guess::from_path(name).first_or_octet_stream();
        let is_media = ["image", "audio", "video", "font"].contains(&kind.type_().as_str());
        if !is_media && ![".pdf", ".zip", ".gz", ".7z", ".txt"].iter().any(|end| name.to_lowercase().ends_with(end)) {
            return Err(FetchError::Lasting("it could be read as a page or as data".into()));
        }
        self.client.get(&absolute(address, &self.wiki.server), trial::LARGEST_FILE, |reply| match reply.bytes {
            _ if reply.is_html => Err(FetchError::Passing("the reply is a web page".into())),
            bytes if trial::is_publishable(name, &bytes) => Ok(bytes),
            _ => Err(FetchError::Lasting("it cannot be checked for scripts".into())),
        })
    }

    fn write_tables(&mut self) -> io::Result<()> {
        for (name, table) in &mut self.tables {
            let (path, (text, is_readable)) = (format!("content/wiki/_data/{name}.csv"), table.csv());
            self.folder.write(&path, text)?;
            if !is_readable {
                self.losses.add(Loss::TABLE, &path, "");
            }
        }
        Ok(())
    }

    fn write_pages(&mut self) -> io::Result<()> {
        (self.client.tell)(Event::Step("Writing pages", self.wiki.articles.len()));
        for (title, id) in &self.wiki.articles {
            let Some((fetched, article, infoboxes)) = self.read(title, id)? else { continue };
            article.losses.iter().for_each(|(loss, what)| self.losses.add(*loss, what, title));
            let page = &self.addresses.pages[title];
            let mut writer = PageWriter {
                wiki: self.wiki,
                addresses: &self.addresses,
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
                self.losses.add(Loss::MARKUP, title, "");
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
            if self.wiki.follow(&self.wiki.main_page, "").0 == title {
                let (name, path) = (quoted(&self.wiki.name), &page.path);
                let include = markdown::fenced("include", &format!("page: {}", path.replace('%', "%25")));
                self.folder.write("content/index.md", format!("---\ntitle: {name}\n{credit}---\n\n{include}\n"))?;
            }
        }
        Ok(())
    }

    /// As front matter.
    fn credit(&self, title: &str, page: &FetchedPage) -> String {
        let history = format!("{}&action=history", self.wiki.old_address(title));
        let MediaWiki { name, licence, licence_url, .. } = self.wiki;
        let texts = [("wiki", name), ("history", &history), ("licence", licence), ("licence_url", licence_url)];
        let lines =
            texts.iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| format!("  {key}: {}\n", quoted(text)));
        let others = if page.has_other_authors { "  and_others: true\n" } else { "" };
        format!("credit:\n{}{}{others}", lines.collect::<String>(), list("  authors", &page.authors))
    }

    fn finish(mut self, api: &str) -> Result<Imported, ImportError> {
        let setting = |key: &str, text: &str| format!("{key} = {}\n", toml::Value::from(text));
        let language = Some(setting("language", &self.wiki.language)).filter(|line| trial::are_settings(line));
        self.folder.write("sourcedive.toml", setting("title", &self.wiki.name) + &language.unwrap_or_default())?;
        self.folder.write(".gitignore", "/site/\n/.import/\n")?;
        self.folder.write("templates/footer.html", include_str!("footer.html"))?;
        if self.addresses.pages.is_empty() {
            self.folder.write("content/index.md", "")?;
        }
        if self.wiki.licence.is_empty() && self.wiki.licence_url.is_empty() {
            self.losses.add(Loss::LICENCE, "The wiki's API names none", "");
        }
        let counts = [
            (self.addresses.pages.len(), "page"),
            (self.tables.values().map(|table| table.rows.len()).sum(), "infobox row"),
            (self.shared.written.len(), "shared part"),
            (self.addresses.files.len(), "file"),
        ];
        let is_complete = !self.losses.has(Loss::NOT_FETCHED);
        self.folder.write(report::NAME, self.losses.markdown(api))?;
        self.folder.finish(is_complete)?;
        Ok(Imported { counts, is_complete })
    }
}

/// Whether a build reads Markdown without an error, and finds no section and no directive in it but ours.
fn is_only_text(markdown: &str, infoboxes: usize) -> bool {
    let outline = trial::page(markdown).map(|document| document.outline);
    outline
        .is_some_and(|it| it.directives.len() == infoboxes && it.sections.len() <= infoboxes && it.includes.is_empty())
}

fn stored_page(id: &u64) -> String {
    format!("pages/{id}")
}

/// For YAML, which reads JSON's strings but takes a few more characters for ends of lines or refuses them.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(['\u{2028}', '\u{2029}', '\u{fffe}', '\u{ffff}'], " ")).to_string()
}

fn list(key: &str, texts: &[String]) -> String {
    let texts: Vec<_> = texts.iter().map(|text| quoted(text)).collect();
    if texts.is_empty() { String::new() } else { format!("{key}: [{}]\n", texts.join(", ")) }
}
