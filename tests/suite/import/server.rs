//! The few answers of MediaWiki's API that an import asks for, and faults in their place.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::support::{BINARY, Run, TestWiki};

#[derive(Clone, Default)]
pub(super) struct OldWiki {
    /// Each title with its HTML and its parse tree.
    pages: Vec<(String, String, String)>,
    /// Each title with where it leads.
    redirects: Vec<(String, String)>,
    files: BTreeMap<String, String>,
    pub(super) has_decimal_comma: bool,
}

impl OldWiki {
    pub(super) fn page(self, title: &str, html: &str) -> Self {
        self.page_with_calls(title, html, &[])
    }

    /// A call is written as `Template|name=value`.
    pub(super) fn page_with_calls(mut self, title: &str, html: &str, calls: &[&str]) -> Self {
        let part = |text: &str| {
            let (name, value) = text.split_once('=').unwrap();
            format!("<part><name>{name} </name><equals>=</equals><value> {value}\n</value></part>")
        };
        let call = |text: &&str| {
            let (name, parts) = text.split_once('|').unwrap();
            format!("<template><title>{name}\n</title>{}</template>", parts.split('|').map(part).collect::<String>())
        };
        let tree = format!("<root>{}</root>", calls.iter().map(call).collect::<String>());
        self.pages.push((title.into(), format!(r#"<div class="mw-parser-output">{html}</div>"#), tree));
        self
    }

    pub(super) fn redirect(mut self, from: &str, to: &str) -> Self {
        self.redirects.push((from.into(), to.into()));
        self
    }

    pub(super) fn file(mut self, name: &str, contents: &str) -> Self {
        self.files.insert(name.into(), contents.into());
        self
    }

    fn answer(&self, target: &str, server: &str) -> String {
        let decoded = |text| percent_decode_str(text).decode_utf8().unwrap().into_owned();
        let Some(query) = target.strip_prefix("/w/api.php?") else {
            let file = target.strip_prefix("/images/").and_then(|name| self.files.get(&decoded(name)));
            return file.map_or(reply("404 Not Found", "", ""), |contents| reply("200 OK", "", contents));
        };
        let query: BTreeMap<_, _> = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
        let get = |key| decoded(query.get(key).unwrap_or(&""));
        let answer = match &*get("action") {
            "expandtemplates" => {
                json!({"expandtemplates": {"wikitext": if self.has_decimal_comma { "1,5" } else { "1.5" }}})
            }
            "parse" => {
                let (title, html, tree) = &self.pages[get("pageid").parse::<usize>().unwrap()];
                json!({"parse": {
                    "text": html, "parsetree": tree, "displaytitle": title.replace('<', "&lt;"),
                    "images": self.files.keys().collect::<Vec<_>>(),
                    "categories": [
                        {"category": "Old_things"}, {"category": "Stubs", "hidden": true},
                        {"category": "Pages_with_broken_file_links"},
                    ],
                }})
            }
            _ if get("meta").starts_with("siteinfo") => json!({"query": {
                "general": {
                    "sitename": "Moss \"Wiki\" {{ x }}", "lang": "en", "mainpage": self.pages[0].0,
                    "server": "//old.example.org", "script": "/w/index.php", "articlepath": "/wiki/$1",
                },
                "namespaces": {
                    "0": {"id": 0, "name": "", "content": true}, "2": {"id": 2, "name": "User", "content": false},
                    "10": {"id": 10, "name": "Template", "content": false},
                    "3000": {"id": 3000, "name": "Guide", "content": true},
                },
                "rightsinfo": {"text": "CC BY-SA 4.0", "url": "https://example.org/by-sa"},
                "allmessages": [{"name": "broken-file-category", "content": "Pages with broken file links"}],
            }}),
            _ if get("list") == "allpages" => {
                let titles: Vec<_> = match &*get("apfilterredir") {
                    "redirects" => self.redirects.iter().map(|(title, _)| title).zip(1000..).collect(),
                    _ => self.pages.iter().map(|(title, ..)| title).zip(0..).collect(),
                };
                let is_asked =
                    |(title, _): &&(&String, u32)| title.starts_with("Guide:") == (get("apnamespace") == "3000");
                let start = get("apcontinue").parse().unwrap_or(0);
                let batch = titles.iter().filter(is_asked).skip(start).take(2);
                let batch: Vec<_> = batch.map(|(title, id)| json!({"title": title, "pageid": id})).collect();
                let more =
                    (batch.len() == 2).then(|| json!({"apcontinue": (start + 2).to_string(), "continue": "-||"}));
                json!({"query": {"allpages": batch}, "continue": more})
            }
            _ if get("prop") == "revisions" => {
                let revisions =
                    ["Example", "192.0.2.7", "imported>Other example", "Example"].map(|user| json!({"user": user}));
                json!({"query": {"pages": [{"revisions": revisions}]}})
            }
            _ if get("prop") == "imageinfo" => {
                let info = |name: &String| {
                    let url = format!(
                        "{server}/images/{}",
                        percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC)
                    );
                    json!({"title": format!("File:{}", name.replace('_', " ")), "imageinfo": [{"url": url, "user": "Example"}]})
                };
                json!({"query": {"pages": self.files.keys().map(info).collect::<Vec<_>>()}})
            }
            _ => {
                let step = |(from, to): &(String, String)| {
                    let (to, fragment) = to.split_once('#').unwrap_or((to, ""));
                    json!({"from": from, "to": to, "tofragment": fragment})
                };
                json!({"query": {"redirects": self.redirects.iter().map(step).collect::<Vec<Value>>()}})
            }
        };
        reply("200 OK", "Content-Type: application/json\r\n", &answer.to_string())
    }
}

pub(super) fn reply(status: &str, headers: &str, body: &str) -> String {
    format!("HTTP/1.1 {status}\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// Given a request's target, it may send something else than the answer.
type Fault = Box<dyn FnMut(&str) -> Option<String> + Send>;

#[derive(Default)]
struct ServerState {
    fault: Option<Fault>,
    /// The head of each, and when it came.
    requests: Vec<(String, Instant)>,
}

pub(super) struct WikiServer {
    api: String,
    state: Arc<Mutex<ServerState>>,
}

impl WikiServer {
    pub(super) fn start(wiki: OldWiki) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (server, state) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<ServerState>>::default());
        let (api, shared) = (format!("{server}/w/api.php"), state.clone());
        let serve = move |mut stream: TcpStream| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let head = lines.collect::<Vec<_>>().join("\n");
            let (target, mut state) = (head.split(' ').nth(1).unwrap_or_default(), shared.lock().unwrap());
            state.requests.push((head.clone(), Instant::now()));
            let answer = state.fault.as_mut().and_then(|fault| fault(target));
            _ = stream.write_all(answer.unwrap_or_else(|| wiki.answer(target, &server)).as_bytes());
        };
        std::thread::spawn(move || listener.incoming().flatten().for_each(serve));
        Self { api, state }
    }

    pub(super) fn fail(&self, fault: impl FnMut(&str) -> Option<String> + Send + 'static) {
        self.state.lock().unwrap().fault = Some(Box::new(fault));
    }

    /// Ends the fault, and gives the requests since the last call.
    pub(super) fn recover(&self) -> Vec<(String, Instant)> {
        std::mem::take(&mut *self.state.lock().unwrap()).requests
    }

    pub(super) fn command(&self, wiki: &TestWiki) -> Command {
        let mut command = wiki.command(BINARY);
        command.args(["import", "mediawiki", &self.api, "."]);
        command
    }

    pub(super) fn import(&self, wiki: &TestWiki) -> Run {
        Run::of(&mut self.command(wiki))
    }
}
