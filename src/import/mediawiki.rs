//! The questions that we put to MediaWiki's API, and what we keep of its answers.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::client::{FetchError, Fetched, WikiClient, absolute, encoded, is_web, origin};
use crate::wiki::links::below;
use crate::wiki::text::shorten;

/// How many titles or ids the API takes at once, and how many bytes of them fit in an address.
const LARGEST_BATCH: (usize, usize) = (50, 2000);
const MOST_AUTHORS: usize = 500;
pub(super) const FILES: i64 = 6;
pub(super) const TEMPLATES: i64 = 10;
pub(super) const CATEGORIES: i64 = 14;

#[derive(Default)]
pub(super) struct MediaWiki {
    /// The id of each, by its title. The main page counts as one.
    pub(super) articles: BTreeMap<String, u64>,
    /// Where each leads: a title, and a fragment that may be empty.
    pub(super) redirects: BTreeMap<String, (String, String)>,
    pub(super) name: String,
    pub(super) language: String,
    pub(super) has_decimal_comma: bool,
    pub(super) main_page: String,
    pub(super) licence: String,
    pub(super) licence_url: String,
    /// The full address of `index.php`, where readers find the old wiki.
    pub(super) old_wiki: String,
    /// Those that MediaWiki itself adds, such as "Pages with broken file links".
    tracking_categories: BTreeSet<String>,
    pub(super) server: String,
    /// What stands before a title in a link: `/wiki/`.
    article_path: String,
    script_path: String,
    /// By name, each with whether it holds articles.
    namespaces: BTreeMap<String, (i64, bool)>,
}

/// What is stored of an article until the import ends.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct FetchedPage {
    pub(super) html: String,
    /// In HTML.
    pub(super) display_title: String,
    /// XML of the templates that the page calls, and their parameters.
    pub(super) parse_tree: String,
    /// Also those that other templates call.
    pub(super) templates: Vec<String>,
    pub(super) categories: Vec<String>,
    pub(super) files: BTreeSet<String>,
    pub(super) authors: Vec<String>,
    pub(super) has_other_authors: bool,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().replace(char::is_control, " ")
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Who made a revision or an upload. One from a dump has `imported>` before the name.
fn user(deed: &Value) -> String {
    text(&deed["user"]).rsplit('>').next().unwrap_or_default().to_owned()
}

impl MediaWiki {
    pub(super) fn ask(client: &WikiClient, api: &str, old_wiki: Option<&str>) -> Fetched<Self> {
        let asked = [("meta", "siteinfo|allmessages"), ("siprop", "general|namespaces|rightsinfo")];
        let answer = client.ask("query", &[asked[0], asked[1], ("amfilter", "-category")])?;
        let (query, general) = (&answer["query"], &answer["query"]["general"]);
        let spaces = query["namespaces"].as_object().filter(|spaces| spaces.values().any(|it| it["name"] == ""));
        let spaces = spaces.ok_or_else(|| FetchError::Lasting("this is no API of MediaWiki 1.26 or later".into()))?;
        let namespace = |space: &Value| {
            let id = space["id"].as_i64()?;
            Some((text(&space["name"]), (id, id == 0 || space["content"] == true)))
        };
        let server = Some(absolute(&text(&general["server"]), api)).filter(|server| is_web(server));
        let (server, script_path) = (server.unwrap_or_else(|| origin(api).to_owned()), text(&general["script"]));
        let messages = items(&query["allmessages"]).iter().filter(|it| text(&it["name"]).ends_with("-category"));
        let licence_url = Some(absolute(&text(&query["rightsinfo"]["url"]), &server)).filter(|url| is_web(url));
        let number = match client.ask("expandtemplates", &[("text", "{{formatnum:1.5}}"), ("prop", "wikitext")]) {
            Err(FetchError::Lasting(_)) => Value::Null,
            answer => answer?,
        };
        Ok(Self {
            has_decimal_comma: number["expandtemplates"]["wikitext"] == "1,5",
            name: Some(shorten(text(&general["sitename"]).trim())).filter(|it| !it.is_empty()).unwrap_or("Wiki".into()),
            language: text(&general["lang"]),
            main_page: text(&general["mainpage"]),
            licence: text(&query["rightsinfo"]["text"]),
            licence_url: licence_url.unwrap_or_default(),
            old_wiki: old_wiki.map_or_else(|| format!("{server}{script_path}"), str::to_owned),
            tracking_categories: messages.map(|message| text(&message["content"])).collect(),
            article_path: text(&general["articlepath"]).replace("$1", ""),
            namespaces: spaces.values().filter_map(namespace).collect(),
            server,
            script_path,
            ..Self::default()
        })
    }

    /// Asks for the articles and the redirects.
    pub(super) fn list(&mut self, client: &WikiClient) -> Fetched<()> {
        let mut moved = BTreeMap::new();
        let named = |page: &Value| Some((text(&page["title"]), page["pageid"].as_u64()?));
        for (id, _) in self.namespaces.values().filter(|(_, has_articles)| *has_articles) {
            for (kind, found) in [("nonredirects", &mut self.articles), ("redirects", &mut moved)] {
                let id = id.to_string();
                let asked = [("list", "allpages"), ("aplimit", "max"), ("apnamespace", &id), ("apfilterredir", kind)];
                client.query(&asked, |batch| found.extend(items(&batch["allpages"]).iter().filter_map(named)))?;
            }
        }
        let mut follow = |batch: &Value| {
            for step in items(&batch["redirects"]).iter().filter(|step| step["tointerwiki"].is_null()) {
                self.redirects.insert(text(&step["from"]), (text(&step["to"]), text(&step["tofragment"])));
            }
        };
        for ids in batches(moved.values().map(u64::to_string)) {
            client.query(&[("pageids", &ids), ("redirects", "1")], &mut follow)?;
        }
        client.query(&[("titles", &self.main_page), ("redirects", "1")], |batch| {
            follow(batch);
            self.articles.extend(items(&batch["pages"]).iter().filter_map(named));
        })
    }

    /// The title and the fragment that a link ends at, past any redirects.
    pub(super) fn follow<'a>(&'a self, mut title: &'a str, mut fragment: &'a str) -> (&'a str, &'a str) {
        for _ in 0..10 {
            let Some((next, anchor)) = self.redirects.get(title) else { break };
            (title, fragment) = (next, if fragment.is_empty() { anchor } else { fragment });
        }
        (title, fragment)
    }

    /// The page that a link's address names, with its fragment. Nothing for another site, or for an action on a page.
    pub(super) fn page_at(&self, address: &str) -> Option<(String, String)> {
        let (address, fragment) = address.split_once('#').unwrap_or((address, ""));
        let path = below(address, &self.server).map_or_else(|| address.to_owned(), |path| format!("/{path}"));
        let title = match path.strip_prefix(&self.script_path).and_then(|rest| rest.strip_prefix("?title=")) {
            Some(title) => Some(title.trim_end_matches("&action=edit&redlink=1")).filter(|it| !it.contains('&'))?,
            None if path.is_empty() => "",
            None => path.strip_prefix(&self.article_path).filter(|it| !it.contains('?') && !path.starts_with("//"))?,
        };
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().replace(char::is_control, " ");
        Some((decoded(title).replace('_', " "), decoded(fragment)))
    }

    pub(super) fn old_address(&self, title: &str) -> String {
        format!("{}?title={}", self.old_wiki, encoded(&title.replace(' ', "_")))
    }

    /// A title's namespace, whether that holds articles, and the rest of the title.
    pub(super) fn namespace<'t>(&self, title: &'t str) -> (i64, bool, &'t str) {
        let prefixed = title.split_once(':').and_then(|(prefix, rest)| Some((*self.namespaces.get(prefix)?, rest)));
        prefixed.map_or((0, true, title), |((id, has_articles), rest)| (id, has_articles, rest))
    }
}

pub(super) fn page(client: &WikiClient, wiki: &MediaWiki, id: u64) -> Fetched<FetchedPage> {
    let id = id.to_string();
    let parse = |wanted| client.ask("parse", &[("pageid", &id), ("prop", wanted), ("disablelimitreport", "1")]);
    // A page that is not wikitext has no parse tree, and asking for one is an error.
    let answer = match parse("text|displaytitle|categories|images|templates|parsetree") {
        Err(FetchError::Lasting(_)) => parse("text|displaytitle|categories|images")?,
        answer => answer?,
    };
    let parsed = &answer["parse"];
    let categories = items(&parsed["categories"]).iter().filter(|category| category["hidden"] != true);
    let mut page = FetchedPage {
        html: parsed["text"].as_str().ok_or_else(|| FetchError::Passing("the reply has no text".into()))?.to_owned(),
        display_title: text(&parsed["displaytitle"]),
        parse_tree: parsed["parsetree"].as_str().unwrap_or_default().to_owned(),
        templates: items(&parsed["templates"]).iter().map(|template| text(&template["title"])).collect(),
        categories: categories.map(|category| text(&category["category"]).replace('_', " ")).collect(),
        files: items(&parsed["images"]).iter().map(text).collect(),
        ..FetchedPage::default()
    };
    page.categories.retain(|name| !wiki.tracking_categories.contains(name));
    // `prop=contributors` would not name those whose edits came from a dump.
    let asked = [("pageids", &*id), ("prop", "revisions"), ("rvprop", "user"), ("rvlimit", "max"), ("rvdir", "newer")];
    client.query(&asked, |batch| {
        for name in items(&batch["pages"][0]["revisions"]).iter().map(user) {
            let is_anonymous = name.is_empty() || name.parse::<std::net::IpAddr>().is_ok();
            match page.authors.contains(&name) {
                true => {}
                false if is_anonymous || page.authors.len() == MOST_AUTHORS => page.has_other_authors = true,
                false => page.authors.push(name),
            }
        }
    })?;
    Ok(page)
}

/// The address and the uploader of those files that exist, by their names with `_` for a space.
pub(super) fn uploads(client: &WikiClient, names: &BTreeSet<String>) -> Fetched<BTreeMap<String, (String, String)>> {
    let mut found = BTreeMap::new();
    for titles in batches(names.iter().map(|name| format!("File:{name}"))) {
        client.query(&[("titles", &titles), ("prop", "imageinfo"), ("iiprop", "url|user")], |batch| {
            for page in items(&batch["pages"]).iter().filter(|page| page["imageinfo"][0]["url"].is_string()) {
                let (title, info) = (text(&page["title"]), &page["imageinfo"][0]);
                let name = title.split_once(':').map_or(&*title, |(_, name)| name).replace(' ', "_");
                found.insert(name, (text(&info["url"]), user(info)));
            }
        })?;
    }
    Ok(found)
}

fn batches(values: impl Iterator<Item = String>) -> Vec<String> {
    let mut batches: Vec<String> = Vec::new();
    for value in values {
        let has_room =
            |batch: &&mut String| batch.split('|').count() < LARGEST_BATCH.0 && batch.len() < LARGEST_BATCH.1;
        match batches.last_mut().filter(has_room) {
            Some(batch) => batch.extend(["|", &value]),
            None => batches.push(value),
        }
    }
    batches
}
