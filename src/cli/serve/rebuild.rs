//! After each edit: reads what changed, renders the pages that are asked for, and builds the rest behind them.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use super::preview::{BuildStatus, DraftRequest, Preview, SiteFiles};
use crate::cli::console::{Console, counted, done, readable};
use crate::cli::failure::Failure;
use crate::diagnostic::Severity;
use crate::render::Overview;
use crate::site::{Error, Followers, Memo, Report, Resolved, Site, Wiki, in_pool, with_stack};

pub(super) struct Rebuilder {
    shared: Arc<RebuildState>,
    /// The files as they were last read.
    earlier: Arc<Resolved>,
}

/// What outlasts a build.
struct RebuildState {
    preview: Arc<Preview>,
    console: Console,
    memo: Memo,
    /// Of the last build without errors.
    overview: Mutex<Arc<Overview>>,
}

#[derive(Clone, Copy)]
struct Build {
    number: u64,
    start: Instant,
}

impl Rebuilder {
    pub(super) fn new(preview: Arc<Preview>, console: Console) -> Self {
        let shared = RebuildState { preview, console, memo: Memo::lasting(), overview: Mutex::default() };
        Self { shared: Arc::new(shared), earlier: Arc::default() }
    }

    /// Returns once the files are read. The build before this one stops by itself.
    pub(super) fn start(&mut self, wiki: Result<Wiki, Error>) {
        let (number, requests) = self.shared.preview.begin();
        let (build, shared) = (Build { number, start: Instant::now() }, Arc::clone(&self.shared));
        let wiki = match wiki {
            Ok(wiki) => wiki,
            Err(error) => return shared.finish(build, Err(error)),
        };
        let resolved = Arc::new(in_pool(|| wiki.read(Some(&self.earlier))));
        // Freeing the last files takes a while, so it waits until the build is on its way.
        let _earlier = std::mem::replace(&mut self.earlier, Arc::clone(&resolved));
        shared.preview.set_assets(resolved.loaded.stamp_of_assets());
        thread::spawn(move || {
            let is_outdated = || shared.preview.is_outdated(number);
            let followers = Followers { is_outdated: Some(&is_outdated), ..Followers::default() };
            in_pool(|| resolved.with_site(&shared.memo, followers, |site| shared.serve(site, build, requests)));
        });
    }
}

impl RebuildState {
    /// Answers requests until the build has succeeded, or the next one begins.
    fn serve(&self, site: &Site, build: Build, requests: Receiver<DraftRequest>) {
        let last = self.overview.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let drafts = &site.drafts(&last);
        let answer = &|DraftRequest { paths, reply }| {
            let find = |path: &String| Some((path.clone(), drafts.as_ref()?.file(path)?.into()));
            // A browser that has gone away needs no answer.
            paths.iter().find_map(find).map(|found| reply.send(found));
        };
        // Those who wait already come before the build, which takes every core.
        Vec::from_iter(requests.try_iter()).into_iter().for_each(answer);
        thread::scope(|scope| {
            scope.spawn(move || requests.into_iter().for_each(|it| _ = scope.spawn(move || with_stack(|| answer(it)))));
            self.build(site, build).into_iter().for_each(|result| self.finish(build, result));
        });
    }

    fn build(&self, site: &Site, build: Build) -> Option<Result<(Report, SiteFiles), Error>> {
        let checked = match site.check(false)? {
            Ok(checked) => checked,
            Err(error) => return Some(Err(error)),
        };
        let (old, files) = (self.preview.last_good(), Mutex::new(SiteFiles::default()));
        let report = site.render(&checked, false, &|path, bytes| {
            // Most files stay as they are, and are then held once.
            let bytes = old.get(path).filter(|old| ***old == *bytes).cloned().unwrap_or_else(|| bytes.into());
            files.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned(), bytes);
        });
        let mut last = self.overview.lock().unwrap_or_else(PoisonError::into_inner);
        // Also where its rendering was cut short, unless a later build has been quicker.
        if !self.preview.has_finished_after(build.number) {
            *last = Arc::new(checked.overview);
        }
        Some(report.map(|report| (report, files.into_inner().unwrap_or_else(PoisonError::into_inner))))
    }

    fn finish(&self, build: Build, result: Result<(Report, SiteFiles), Error>) {
        let (status, took) = (BuildStatus { build: build.number, ..BuildStatus::default() }, build.start.elapsed());
        match result {
            Ok((report, files)) => {
                if self.preview.finish(BuildStatus { warnings: warnings(&report), ..status }, Some((files, took))) {
                    self.console.diagnostics(report.diagnostics());
                    let computed = self.memo.take_count();
                    self.console.summary(&format!("{}; computed {computed}", done("Built", &report, took)));
                }
            }
            Err(error) => {
                let text = match &error {
                    Error::Invalid(report) => readable(report.diagnostics(), false),
                    other => other.to_string(),
                };
                if self.preview.finish(BuildStatus { error: Some(text), ..status }, None) {
                    Failure::from(error).show(&self.console);
                }
            }
        }
    }
}

/// Their number on the first line, and then each.
fn warnings(report: &Report) -> Option<String> {
    let all = report.diagnostics().iter().filter(|diagnostic| diagnostic.severity() == Severity::Warning);
    let all = Some(Vec::from_iter(all.cloned())).filter(|all| !all.is_empty())?;
    Some(format!("{}\n{}", counted(all.len(), "warning"), readable(&all, false)))
}
