//! An editor that talks to `sourcedive lsp`.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{BINARY, TestWiki};

/// Only keeps a test that fails from hanging.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Paths are under `content/`.
pub(super) struct Editor {
    pub(super) wiki: TestWiki,
    server: Child,
    messages: Receiver<Message>,
    /// Counts both requests and versions.
    count: i32,
    texts: BTreeMap<String, String>,
    /// The latest that were published for each file.
    diagnostics: BTreeMap<String, Value>,
}

impl Editor {
    pub(super) fn new(wiki: TestWiki) -> Self {
        let mut server = wiki.command(BINARY).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).ok()?).try_for_each(|it| sender.send(it))
        });
        let mut editor =
            Self { wiki, server, messages, count: 0, texts: BTreeMap::new(), diagnostics: BTreeMap::new() };
        editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub(super) fn uri(&self, path: &str) -> String {
        let root = self.wiki.root().to_string_lossy().replace('\\', "/");
        let path = format!("content/{path}").replace("content/../", "").replace(' ', "%20");
        format!("file:///{}/{path}", root.trim_start_matches('/'))
    }

    pub(super) fn path(&self, uri: &Value) -> String {
        let root = format!("/{}/", self.wiki.root().file_name().unwrap().display());
        let path = format!("../{}", uri.as_str().unwrap().split_once(&root).unwrap().1);
        path.replace("../content/", "").replace("%20", " ")
    }

    pub(super) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub(super) fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.count += 1;
        let request = Request::new(self.count.into(), method.into(), params);
        Message::from(request).write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.message);
            }
        }
    }

    fn receive(&mut self) -> Message {
        let message = self.messages.recv_timeout(LONGEST_WAIT).unwrap_or_else(|_| panic!("{:#?}", self.diagnostics));
        if let Message::Notification(Notification { params, .. }) = &message {
            self.diagnostics.insert(self.path(&params["uri"]), params.clone());
        }
        message
    }

    /// Opens the file or changes it, and saves nothing.
    pub(super) fn write(&mut self, path: &str, text: &str) {
        self.count += 1;
        let document = json!({ "uri": self.uri(path), "version": self.count, "languageId": "markdown", "text": text });
        let is_open = self.texts.insert(path.into(), text.into()).is_some();
        let method = if is_open { "textDocument/didChange" } else { "textDocument/didOpen" };
        self.notify(method, json!({ "textDocument": document, "contentChanges": [{ "text": text }] }));
    }

    /// Writes `marked` without its `‸`, and asks with the cursor there.
    pub(super) fn ask(&mut self, method: &str, path: &str, marked: &str) -> Result<Value, String> {
        let (before, text) = (marked.split_once('‸').unwrap().0, marked.replace('‸', ""));
        if self.texts.get(path) != Some(&text) {
            self.write(path, &text);
        }
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": column });
        let params = json!({
            "textDocument": { "uri": self.uri(path) },
            "position": position,
            "range": { "start": { "line": 0, "character": 0 }, "end": position },
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1 },
            "newName": "gnaws",
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Writes a text, and gives its diagnostics once there are so many. Those of an earlier text may still be under way.
    pub(super) fn diagnose(&mut self, path: &str, text: &str, count: usize) -> Vec<Value> {
        self.write(path, text);
        while self.diagnostics.get(path).is_none_or(|published| published["version"] != self.count) {
            self.receive();
        }
        self.wait_for(path, count)
    }

    pub(super) fn wait_for(&mut self, path: &str, count: usize) -> Vec<Value> {
        loop {
            match self.diagnostics.get(path).map(|published| published["diagnostics"].as_array().unwrap()) {
                Some(all) if all.len() == count => return all.clone(),
                _ => _ = self.receive(),
            }
        }
    }

    /// The text that a range covers.
    pub(super) fn covered(&self, path: &str, range: &Value) -> String {
        let text = self.texts.get(path).cloned().unwrap_or_else(|| self.wiki.read(&format!("content/{path}")));
        let [line, start, end] = ["/start/line", "/start/character", "/end/character"]
            .map(|at| range.pointer(at).unwrap().as_u64().unwrap() as usize);
        let units = Vec::from_iter(text.trim_start_matches('\u{feff}').lines().nth(line).unwrap().encode_utf16());
        String::from_utf16(&units[start..end]).unwrap()
    }

    /// Each as `path:line text`.
    pub(super) fn locations(&mut self, method: &str, path: &str, marked: &str) -> Vec<String> {
        let found = self.ask(method, path, marked).unwrap();
        let show = |location: &Value| {
            let (path, range) = (self.path(&location["uri"]), &location["range"]);
            format!("{path}:{} {}", range["start"]["line"].as_u64().unwrap() + 1, self.covered(&path, range))
        };
        found.as_array().into_iter().flatten().map(show).collect()
    }

    pub(super) fn quit(mut self) -> Option<i32> {
        self.request("shutdown", Value::Null).unwrap();
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}
