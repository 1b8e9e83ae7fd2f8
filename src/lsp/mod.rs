//! The language server: one more caller of the core, over an editor's unsaved text.
//!
//! This thread only takes in messages. Each edit makes a [`Snapshot`], and each check and each request has a thread of
//! its own, so that none waits for a long formula that it does not need.

mod before_cursor;
mod completion;
mod diagnostics;
mod hover;
mod navigation;
mod positions;
mod snapshot;
mod symbol;
#[cfg(test)]
mod tests;
mod workspace;

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::Uri;
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument,
    Notification as _,
};
use lsp_types::request::{
    CodeActionRequest, Completion, GotoDefinition, HoverRequest, InlayHintRequest, PrepareRenameRequest, References,
    Rename, Request as _,
};
use serde_json::{Value, json};

use self::positions::encode_uris;
use self::snapshot::Snapshot;
use self::workspace::Workspace;
use crate::diagnostic::FileId;
use crate::site::in_pool;

/// The editor.
#[derive(Clone)]
struct Client {
    connection: Arc<dyn Fn(Message) + Send + Sync>,
    capabilities: Arc<Value>,
}

type LspResult<T> = Result<T, (ErrorCode, String)>;

/// Returns when the editor says so. It is an error if it leaves without a word.
pub(crate) fn serve() -> Result<(), Box<dyn Error>> {
    let (connection, _) = Connection::stdio();
    let (id, mut parameters) = connection.initialize_start()?;
    let about = json!({ "name": "sourcedive", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    let sender = connection.sender.clone();
    let client = Client {
        connection: Arc::new(move |message| _ = sender.send(message)),
        capabilities: Arc::new(parameters["capabilities"].take()),
    };
    if client.can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
        let options = json!({ "watchers": [{ "globPattern": "**/*" }] });
        let watch = json!({ "id": "files", "method": DidChangeWatchedFiles::METHOD, "registerOptions": options });
        client.ask("client/registerCapability", 0, json!({ "registrations": [watch] }));
    }
    let mut workspace = Workspace::new(client.clone());
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
            Message::Request(request) => answer(request, &mut workspace, &client),
            Message::Notification(notification) => _ = take_in(notification, &mut workspace),
            Message::Response(_) => {}
        }
        // Keystrokes that come together are checked together.
        if connection.receiver.is_empty() {
            workspace.refresh();
        }
    }
    Err("the editor left without a `shutdown` request".into())
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true },
        "hoverProvider": true,
        "inlayHintProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "completionProvider": { "triggerCharacters": ["(", "[", ".", "\"", "#", "/"] },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "renameProvider": { "prepareProvider": true },
    })
}

fn take_in(Notification { method, mut params }: Notification, workspace: &mut Workspace) -> Option<()> {
    fn read<N: lsp_types::notification::Notification>(params: Value) -> Option<N::Params> {
        serde_json::from_value(params).map_err(|error| eprintln!("cannot read `{}`: {error}", N::METHOD)).ok()
    }
    encode_uris(&mut params);
    match &*method {
        DidOpenTextDocument::METHOD => {
            let opened = read::<DidOpenTextDocument>(params)?.text_document;
            workspace.set_text(opened.uri, opened.version, opened.text)
        }
        DidChangeTextDocument::METHOD => {
            let mut change = read::<DidChangeTextDocument>(params)?;
            let whole = change.content_changes.pop().filter(|change| change.range.is_none())?;
            workspace.set_text(change.text_document.uri, change.text_document.version, whole.text)
        }
        DidCloseTextDocument::METHOD => workspace.close(&read::<DidCloseTextDocument>(params)?.text_document.uri),
        DidSaveTextDocument::METHOD => workspace.touch(&read::<DidSaveTextDocument>(params)?.text_document.uri),
        DidChangeWatchedFiles::METHOD => {
            read::<DidChangeWatchedFiles>(params)?.changes.iter().for_each(|change| _ = workspace.touch(&change.uri));
            Some(())
        }
        _ => None,
    }
}

fn answer(Request { id, method, mut params }: Request, workspace: &mut Workspace, client: &Client) {
    type Handler = Box<dyn FnOnce(&Arc<Snapshot>, FileId, Value) -> LspResult<Value> + Send>;
    type Work<Params, Found> = fn(&Arc<Snapshot>, FileId, Params) -> LspResult<Found>;
    fn handler<R: lsp_types::request::Request<Params: 'static, Result: 'static>>(
        work: Work<R::Params, R::Result>,
    ) -> Handler {
        Box::new(move |snapshot, file, params| {
            let params = serde_json::from_value(params).map_err(|it| (ErrorCode::InvalidParams, it.to_string()))?;
            Ok(json!(work(snapshot, file, params)?))
        })
    }
    let client = client.clone();
    let reply = move |answer: LspResult<Value>| {
        (client.connection)(Message::Response(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }));
    };
    let work = match &*method {
        HoverRequest::METHOD => handler::<HoverRequest>(hover::hover),
        InlayHintRequest::METHOD => handler::<InlayHintRequest>(hover::inlay_hints),
        GotoDefinition::METHOD => handler::<GotoDefinition>(navigation::definition),
        References::METHOD => handler::<References>(navigation::references),
        PrepareRenameRequest::METHOD => handler::<PrepareRenameRequest>(navigation::prepare_rename),
        Rename::METHOD => handler::<Rename>(navigation::rename),
        Completion::METHOD => handler::<Completion>(completion::complete),
        CodeActionRequest::METHOD => handler::<CodeActionRequest>(diagnostics::fixes),
        _ => return reply(Err((ErrorCode::MethodNotFound, format!("sourcedive has no method `{method}`")))),
    };
    encode_uris(&mut params);
    let uri = params["textDocument"]["uri"].as_str().and_then(|uri| uri.parse::<Uri>().ok());
    let Some((snapshot, file)) = uri.and_then(|uri| workspace.snapshot(&uri)) else { return reply(Ok(Value::Null)) };
    thread::spawn(move || {
        let answer = catch_unwind(AssertUnwindSafe(|| in_pool(|| work(&snapshot, file, params))));
        reply(answer.unwrap_or_else(|_| Err((ErrorCode::InternalError, "sourcedive failed; see its log".into()))));
    });
}

impl Client {
    /// `pointer` leads to a flag among its capabilities.
    fn can(&self, pointer: &str) -> bool {
        self.capabilities.pointer(pointer) == Some(&Value::Bool(true))
    }

    fn notify<N: lsp_types::notification::Notification>(&self, params: N::Params) {
        (self.connection)(Notification::new(N::METHOD.to_owned(), params).into());
    }

    /// The answer is of no interest. `number` tells requests of one method apart.
    fn ask(&self, method: &str, number: u64, params: Value) {
        (self.connection)(Request::new(format!("{method} {number}").into(), method.to_owned(), params).into());
    }
}
