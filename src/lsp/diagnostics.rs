//! After each edit: the diagnostics of the edited file at once, and after a pause those of the whole wiki.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, DiagnosticRelatedInformation, DiagnosticSeverity,
    PublishDiagnosticsParams, TextEdit, Uri, WorkspaceEdit,
};

use super::LspResult;
use super::positions::{Positions, uri_of};
use super::snapshot::{Snapshot, WikiState, lock};
use crate::diagnostic::{Diagnostic, FileId, Severity, Span};
use crate::edit::is_name_letter;
use crate::site::in_pool;

/// A page that takes longer shows the mistakes in its text first.
const MOMENT: Duration = Duration::from_millis(50);
/// Of typing, before the whole wiki is checked.
const PAUSE: Duration = Duration::from_millis(300);

type WithFix = (lsp_types::Diagnostic, Option<TextEdit>);

/// What the editor has for one file.
pub(super) struct ShownDiagnostics {
    uri: Uri,
    version: Option<i32>,
    all: Vec<WithFix>,
    /// The messages of those that took no computing.
    mistakes: Vec<String>,
}

/// `edited` has paths from the wiki's root.
pub(super) fn start(snapshot: Arc<Snapshot>, edited: Vec<String>) {
    thread::spawn(move || {
        let files = edited.iter().filter_map(|path| snapshot.wiki().sources.find(path));
        files.for_each(|file| _ = snapshot.check_edited(file));
        thread::sleep(PAUSE);
        let _turn = lock(&snapshot.state.wiki_turn);
        if !snapshot.is_outdated() {
            in_pool(|| snapshot.check_wiki());
        }
    });
}

pub(super) fn fixes(
    snapshot: &Arc<Snapshot>,
    file: FileId,
    asked: CodeActionParams,
) -> LspResult<Option<CodeActionResponse>> {
    let (path, shown) = (snapshot.wiki().sources.path(file), lock(&snapshot.state.shown));
    let version = snapshot.open.get(path).map(|open| open.version);
    let all = shown.get(path).filter(|shown| shown.version == version).into_iter().flat_map(|shown| &shown.all);
    let near = all.filter(|(it, _)| it.range.start <= asked.range.end && asked.range.start <= it.range.end);
    let action = |(diagnostic, fix): &WithFix| {
        let fix = fix.clone()?;
        let action = CodeAction {
            title: format!("Write `{}`", fix.new_text),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic.clone()]),
            edit: Some(WorkspaceEdit::new(HashMap::from([(asked.text_document.uri.clone(), vec![fix])]))),
            is_preferred: Some(true),
            ..CodeAction::default()
        };
        Some(action.into())
    };
    Ok(Some(near.filter_map(action).collect()))
}

impl WikiState {
    /// Why the wiki cannot be read takes the place of all other diagnostics, and stands in its settings.
    pub(super) fn show_failure(&self, root: &Path, message: String) {
        self.outdate_snapshots();
        let (path, mut shown) = ("sourcedive.toml", lock(&self.shown));
        std::mem::take(&mut *shown).values().for_each(|earlier| self.publish(&earlier.uri, None, &[]));
        let (uri, severity) = (uri_of(&root.join(path)), Some(DiagnosticSeverity::ERROR));
        let all = vec![(lsp_types::Diagnostic { message, severity, ..Default::default() }, None)];
        self.publish(&uri, None, &all);
        shown.insert(path.to_owned(), ShownDiagnostics { uri, version: None, all, mistakes: Vec::new() });
    }

    fn publish(&self, uri: &Uri, version: Option<i32>, all: &[WithFix]) {
        let diagnostics = all.iter().map(|(diagnostic, _)| diagnostic.clone()).collect();
        self.client.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri.clone(), diagnostics, version));
    }
}

impl Snapshot {
    /// A file that is no page, or a draft, is left to the check of the whole wiki.
    fn check_edited(self: &Arc<Self>, file: FileId) -> Option<()> {
        let view = &self.views.published;
        let page_file = view.loaded.files.iter().find(|it| it.file == file)?;
        let (computing, mistakes) = (self.check_file(file), in_pool(|| view.mentions(&[page_file]).mistakes));
        let messages = Vec::from_iter(mistakes.iter().map(|mistake| mistake.message.clone()));
        let show = |all: Vec<Diagnostic>| {
            let sorted = view.locate(all).into_iter().map(|it| it.found().clone());
            self.show(file, &Vec::from_iter(sorted), Some(messages.clone()));
        };
        let checked = computing.recv_timeout(MOMENT).or_else(|_| {
            let shown = lock(&self.state.shown).get(view.loaded.sources.path(file)).map(|it| it.mistakes.clone());
            if shown.unwrap_or_default() != messages {
                show(mistakes.clone());
            }
            computing.recv()
        });
        show([mistakes, checked.ok()?.diagnostics.clone()].concat());
        Some(())
    }

    fn check_wiki(&self) -> Option<()> {
        let (client, sources, mut by_file) = (&self.state.client, &self.wiki().sources, BTreeMap::new());
        for diagnostic in self.with_site(&self.views.published, |site| site.diagnostics())? {
            by_file.entry(diagnostic.found().span.file).or_insert_with(Vec::new).push(diagnostic.found().clone());
        }
        lock(&self.state.shown).retain(|path, shown| match sources.find(path) {
            Some(file) => {
                by_file.entry(file).or_default();
                true
            }
            None if self.is_outdated() => true,
            None => {
                self.state.publish(&shown.uri, None, &[]);
                false
            }
        });
        by_file.into_iter().for_each(|(file, all)| self.show(file, &all, None));
        if client.can("/workspace/inlayHint/refreshSupport") {
            client.ask("workspace/inlayHint/refresh", self.number, serde_json::Value::Null);
        }
        Some(())
    }

    /// `mistakes` come with the answer to an edit. Otherwise only a change is worth telling.
    fn show(&self, file: FileId, all: &[Diagnostic], mistakes: Option<Vec<String>>) {
        let path = self.wiki().sources.path(file);
        let all =
            self.with_positions(file, |positions| Vec::from_iter(all.iter().map(|it| self.for_editor(it, positions))));
        let (uri, version) = (self.uri(path), self.open.get(path).map(|open| open.version));
        let mut shown = lock(&self.state.shown);
        let same = shown.get(path).filter(|it| (&it.uri, it.version, &it.all) == (&uri, version, &all));
        if !self.is_outdated() && (mistakes.is_some() || same.is_none()) {
            self.state.publish(&uri, version, &all);
            let mistakes = mistakes.or_else(|| Some(shown.remove(path)?.mistakes)).unwrap_or_default();
            shown.insert(path.to_owned(), ShownDiagnostics { uri, version, all, mistakes });
        }
    }

    fn for_editor(&self, diagnostic: &Diagnostic, positions: &Positions) -> WithFix {
        let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
        let more: String = notes.chain(diagnostic.help.iter().map(|help| format!("\nhelp: {help}"))).collect();
        let related = diagnostic.related.iter().flat_map(|(span, label)| {
            let locations = self.locations(&[*span]).into_iter();
            locations.map(|location| DiagnosticRelatedInformation { location, message: label.clone() })
        });
        let shown = lsp_types::Diagnostic {
            range: positions.range(diagnostic.span),
            severity: Some(match diagnostic.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                _ => DiagnosticSeverity::INFORMATION,
            }),
            source: Some("sourcedive".to_owned()),
            message: diagnostic.message.clone() + &more,
            related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
            ..lsp_types::Diagnostic::default()
        };
        let fix = fix(diagnostic, self.read(diagnostic.span.file).1);
        (shown, fix.map(|(span, text)| positions.edit(span, text)))
    }
}

/// The last place in the span where the mistaken text stands as a whole word, since a link's text comes before its
/// address, and a table before its key. Between double brackets it is the first.
fn fix<'d>(diagnostic: &'d Diagnostic, text: &str) -> Option<(Span, &'d str)> {
    let (suggestion, Span { file, start, end }) = (diagnostic.suggestion.as_ref()?, diagnostic.span);
    let (marked, typed) = (text.get(start as usize..end as usize)?, &suggestion.typed);
    let is_whole = |&at: &usize| {
        let is_joined = marked[..at].ends_with(is_name_letter) && typed.starts_with(is_name_letter);
        !is_joined && !marked[at + typed.len()..].starts_with(is_name_letter)
    };
    let found = Vec::from_iter(marked.match_indices(typed.as_str()).map(|(at, _)| at).filter(is_whole));
    let at = start as usize + if marked.starts_with("[[") { found.first() } else { found.last() }?;
    Some((Span::new(file, at..at + typed.len()), &suggestion.meant))
}
