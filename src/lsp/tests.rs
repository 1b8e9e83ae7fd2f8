//! What needs a page that takes exactly as long as the test wants. The other tests are in `tests/suite/lsp.rs`.

use std::sync::mpsc;

use super::positions::uri_of;
use super::snapshot::lock;
use super::*;

#[test]
fn a_hover_is_answered_while_a_long_formula_is_computed() {
    let (root, (sender, messages)) = (tempfile::tempdir().unwrap(), mpsc::channel());
    std::fs::create_dir(root.path().join("content")).unwrap();
    let client = Client { connection: Arc::new(move |it| _ = sender.send(it)), capabilities: Arc::default() };
    let (mut workspace, uri) = (Workspace::new(client.clone()), uri_of(&root.path().join("content/a.md")));
    workspace.set_text(uri.clone(), 1, String::new());
    let (first, _) = workspace.snapshot(&uri).unwrap();
    let long_formula = lock(&first.state.file_turn);

    workspace.set_text(uri.clone(), 2, "`= bites()`\n\n```formula\ndef bites() = one_in(4)\n```\n".into());
    let at = |line| json!({ "line": line, "character": 4 });
    let params =
        json!({ "textDocument": { "uri": uri }, "position": at(0), "range": { "start": at(0), "end": at(1) } });
    for (id, method) in [(1, InlayHintRequest::METHOD), (2, HoverRequest::METHOD)] {
        answer(Request::new(id.into(), method.into(), &params), &mut workspace, &client);
    }
    let mut answers = messages.iter().filter_map(|message| match message {
        Message::Response(response) => Some(response.response_result.unwrap().to_string()),
        Message::Request(_) | Message::Notification(_) => None,
    });
    let hover = answers.next().unwrap();
    assert!(hover.contains("still being computed") && hover.contains("def bites()"), "{hover}");
    drop(long_formula);
    assert!(answers.next().unwrap().contains("25%"));
}
