//! When each file of a wiki last changed, and by whom.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::git::{GitError, Repository};
use crate::diagnostic::{Diagnostic, FileId, Severity, Span};
use crate::wiki::Loaded;
use crate::wiki::text::{one_line, shorten};

/// A commit, as far as a page may tell of it. Its message could name what is not published.
pub(crate) struct LastChange {
    /// In seconds since 1970.
    pub(crate) time: i64,
    /// In the author's time zone: `2026-01-31`.
    pub(crate) date: String,
    pub(crate) author: String,
}

/// The last change to each file, or `None` where a shallow clone cannot tell it.
#[derive(Default)]
pub(crate) struct History(FxHashMap<FileId, Option<Arc<LastChange>>>);

impl History {
    /// Reads one log for the whole wiki, if it has `history = true`. What git cannot tell is left out, with a note.
    pub(crate) fn read(wiki: &Loaded, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Some(setting) = wiki.config.history else { return Self::default() };
        let (history, fault) = match Repository::open(&wiki.root).and_then(|repository| repository.history(wiki)) {
            Ok(history) if history.0.values().all(Option::is_some) => (history, None),
            Ok(history) => (history, Some(shallow(setting))),
            Err(error) => {
                (Self::default(), Some(Diagnostic::warning(setting, "no page has a date").note(error.to_string())))
            }
        };
        // No date is wrong, so a strict build from an archive or a shallow clone still passes.
        diagnostics.extend(fault.map(|fault| fault.with_severity(Severity::Note)));
        history
    }

    /// The latest change to any of the files. One that was never committed has none.
    pub(crate) fn last(&self, files: impl Iterator<Item = FileId>) -> Option<&LastChange> {
        let changes: Option<Vec<_>> = files.filter_map(|file| self.0.get(&file)).map(Option::as_deref).collect();
        changes?.into_iter().max_by_key(|change| change.time)
    }
}

fn shallow(setting: Span) -> Diagnostic {
    Diagnostic::warning(setting, "some pages have no date, since this shallow clone lacks their last change")
        .note("run `git fetch --unshallow`, or in a workflow give actions/checkout `fetch-depth: 0`")
}

impl Repository {
    fn history(&self, wiki: &Loaded) -> Result<History, GitError> {
        let is_shallow = self.is_shallow()?;
        let folder = format!(":(literal)./{}", wiki.config.content);
        // Spelled out, so that the user's settings cannot change the answer. `-c` counts what a merge itself changed.
        let plain = ["-c", "log.follow=false", "log", "--no-show-signature", "--no-color", "--encoding=UTF-8"];
        let files = ["--root", "-c", "--name-only", "--no-renames", "--relative", "-z", "--date-order", "--date=short"];
        let commits = ["--format=%x01%at%x02%ad%x02%P%x02%aN", "--ignore-missing", "HEAD", "--", &folder];
        let log = self.text(&[&plain[..], &files, &commits].concat())?;

        let sources = wiki.files.iter().map(|page| page.file).chain(wiki.assets.iter().map(|asset| asset.file));
        let mut unseen: FxHashMap<&str, FileId> = sources.map(|file| (wiki.sources.path(file), file)).collect();
        let (mut history, mut change) = (History::default(), None);
        for field in log.split('\0').map(|field| field.trim_start_matches('\n')) {
            if let Some(commit) = field.strip_prefix('\u{1}') {
                change = LastChange::parse(commit, is_shallow).map(Arc::new);
            } else if let Some(file) = unseen.remove(&*field.nfc().collect::<String>()) {
                history.0.insert(file, change.clone());
            }
        }
        Ok(history)
    }
}

impl LastChange {
    fn parse(commit: &str, is_shallow: bool) -> Option<Self> {
        let [time, date, parents, name] = Vec::from_iter(commit.splitn(4, '\u{2}'))[..] else { return None };
        // The oldest commit of a shallow clone seems to add every file.
        if is_shallow && parents.is_empty() {
            return None;
        }
        // Some people give git their e-mail address as their name.
        let words = Vec::from_iter(name.split(' ').filter(|word| !word.trim_start_matches('@').contains('@')));
        Some(Self { time: time.parse().ok()?, date: date.to_owned(), author: shorten(&one_line(&words.join(" "))) })
    }
}
